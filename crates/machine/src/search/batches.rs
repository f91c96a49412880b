//! One thread's part of a search. It searches many positions of one ply side by side, so that the
//! machine has whole columns to work on.
//!
//! Each round takes the next move of every position that is still open, which is alpha-beta for
//! each of them. Where two moves have failed the rest mostly do, so small ones are taken together.

use std::mem::take;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use foregone_core::Stop;
use foregone_solve::search::Poll;

use super::{BUSY_SLOTS, Shared, settled};
use crate::mover::push_row;
use crate::score::WIN;
use crate::{Mover, Status, hash};

const MOST_PLIES: usize = 700;
/// The positions between looks at the clock, and at what other threads have proved.
const POLL: u64 = 1024;
/// The most children that one batch should have.
const MOST_CHILDREN: f32 = 1500.0;
/// Where so many positions lie below each: a move's replies are counted; they are guessed at too;
/// moves are taken strictly in turn, and threads keep out of each other's way; and they are folded.
const COUNTS_REPLIES: f32 = 8.0;
const LOOKS_AHEAD: f32 = 60.0;
const HEAVY: f32 = 150.0;
const FOLDS: f32 = 2000.0;
/// Fewer positions than this are too few for a round of their own.
const FEW: usize = 32;
/// Added to the guess of a move that another thread is searching.
const PUT_OFF: f32 = 1e4;

/// Why a search returns with no bound.
pub(super) enum Unwind {
    /// Another thread has found the one for this ply.
    To(usize, i16),
    Pause,
    Stop(Box<Stop>),
}

impl<E: Into<Stop>> From<E> for Unwind {
    fn from(stop: E) -> Self {
        Self::Stop(Box::new(stop.into()))
    }
}

/// A move that is still to be searched.
#[derive(Clone, Copy, Default)]
struct Open {
    /// The lower, the better it looks.
    guess: f32,
    parent: u32,
    /// The place of its row among the children.
    at: u32,
}

/// The positions of one ply that are being searched.
#[derive(Default)]
struct Batch {
    parents: Vec<u64>,
    /// For each, a lower bound that reaches the target, or else the best of its moves so far.
    best: Vec<i16>,
    /// For each, where its open moves start and end.
    ranges: Vec<[u32; 2]>,
    children: Vec<u64>,
    /// Far from the end, the same after folding. They serve only the memory, as the guesser does not know them.
    folded: Vec<u64>,
    open: Vec<Open>,
    /// Those that this round takes.
    taken: Vec<Open>,
}

/// The means for one position of a ply.
#[derive(Clone, Copy)]
struct Habit {
    positions: f32,
    moves: f32,
}

pub(super) struct Thread {
    pub(super) mover: Mover,
    pub(super) searched: u64,
    batches: Vec<Batch>,
    habits: Vec<Habit>,
    /// The plies of the line that have one position, each with its target and its key.
    line: Vec<(usize, i16, Vec<u64>)>,
    spare: [Vec<u64>; 2],
    guesses: Vec<f32>,
}

impl Thread {
    pub(super) fn new(mover: Mover) -> Self {
        let (batches, line, spare, guesses) = Default::default();
        Self {
            mover,
            searched: 0,
            batches,
            habits: vec![Habit { positions: 100.0, moves: 10.0 }; MOST_PLIES + 1],
            line,
            spare,
            guesses,
        }
    }

    /// A lower bound on a position's score that reaches a target, or else an upper bound below it.
    /// It pauses after about so many positions.
    pub(super) fn prove(
        &mut self,
        shared: &Shared,
        (key, target): (&[u64], i16),
        positions: u64,
        poll: &Mutex<Poll>,
    ) -> Result<i16, Unwind> {
        let mut batch = Batch { parents: [&[0], key].concat(), ..Batch::default() };
        let (width, polled, last) = (key.len() + 1, self.searched, self.searched + positions);
        Work { shared, own: self, poll, width, polled, last }.search(&mut batch, target, 0)?;
        Ok(batch.best[0])
    }
}

struct Work<'a, 'b> {
    shared: &'a Shared,
    own: &'a mut Thread,
    poll: &'a Mutex<Poll<'b>>,
    width: usize,
    polled: u64,
    last: u64,
}

impl Batch {
    #[inline(always)]
    fn key(&self, open: Open, width: usize) -> &[u64] {
        &self.children[open.at as usize..][1..width]
    }

    #[inline(always)]
    fn folded_key(&self, open: Open, width: usize) -> Option<&[u64]> {
        self.folded.get(open.at as usize + 1..open.at as usize + width)
    }

    /// Copies some moves' rows, tagged by their places among them.
    fn copy(&self, moves: &[Open], width: usize, rows: &mut Vec<u64>) {
        rows.clear();
        moves
            .iter()
            .enumerate()
            .for_each(|(at, &it)| push_row(rows, Status::tag(at), self.key(it, width)));
    }

    #[inline(always)]
    fn offer(&mut self, parent: usize, worth: i16) {
        self.best[parent] = self.best[parent].max(worth);
    }

    /// Sorts `taken` by parents into `open`, without the moves of those that reach a target.
    fn group(&mut self, target: i16) {
        let Self { best, ranges, open, taken, .. } = self;
        ranges.clear();
        ranges.resize(best.len(), [0; 2]);
        taken.retain(|it| best[it.parent as usize] < target);
        taken.iter().for_each(|it| ranges[it.parent as usize][1] += 1);
        let mut end = 0;
        for range in ranges.iter_mut() {
            (*range, end) = ([end; 2], end + range[1]);
        }
        open.resize(taken.len(), Open::default());
        for it in taken.drain(..) {
            let end = &mut ranges[it.parent as usize][1];
            open[*end as usize] = it;
            *end += 1;
        }
    }

    /// Brings the best of a position's open moves to their front.
    #[inline(always)]
    fn choose(&mut self, [first, end]: [u32; 2]) -> Open {
        let open = &mut self.open[first as usize..end as usize];
        let best = (1..open.len())
            .fold(0, |best, at| if open[at].guess < open[best].guess { at } else { best });
        open.swap(0, best);
        open[0]
    }
}

impl Work<'_, '_> {
    #[cold]
    fn look_round(&mut self) -> Result<(), Unwind> {
        let more = self.own.searched - std::mem::replace(&mut self.polled, self.own.searched);
        self.poll.lock().unwrap_or_else(PoisonError::into_inner)(more)?;
        if self.shared.is_over.load(Relaxed) || self.own.searched >= self.last {
            return Err(Unwind::Pause);
        }
        let known = |(ply, target, key): &(_, _, Vec<u64>)| {
            Some(Unwind::To(*ply, settled(self.shared.memory.find(key)?, *target)?))
        };
        self.own.line.iter().find_map(known).map_or(Ok(()), Err)
    }

    /// Gives each of a batch a lower bound that reaches the target, or else an upper bound below it.
    fn search(&mut self, batch: &mut Batch, target: i16, ply: usize) -> Result<(), Unwind> {
        if ply == MOST_PLIES {
            return Err(Stop::TooDeep.into());
        }
        let (count, before, line) =
            (batch.parents.len() / self.width, self.own.searched, self.own.line.len());
        let usual = self.own.habits[ply].positions;
        if count == 1 && usual > HEAVY {
            self.own.line.push((ply, target, batch.parents[1..].to_vec()));
        }
        self.own.searched += count as u64;
        let found = self.open(batch, target, usual).and_then(|()| self.rounds(batch, target, ply));
        self.own.line.truncate(line);
        let (positions, habit) =
            ((self.own.searched - before) as f32 / count as f32, &mut self.own.habits[ply]);
        match found {
            Ok(()) => {}
            Err(Unwind::To(to, bound)) if to == ply => batch.best = vec![bound],
            Err(unwind) => {
                // The plies near the root may never finish before they are wanted again.
                habit.positions = habit.positions.max(positions);
                return Err(unwind);
            }
        }
        let share = count as f32 / (count as f32 + 31.0);
        habit.positions += share * (positions - habit.positions);
        habit.moves +=
            share * ((batch.children.len() / self.width) as f32 / count as f32 - habit.moves);
        for (row, &bound) in batch.parents.chunks_exact(self.width).zip(&batch.best) {
            self.shared.remember(&row[1..], bound, target, positions);
        }
        Ok(())
    }

    /// Makes the moves of a batch, settles those that need no search, and guesses at the rest.
    fn open(&mut self, batch: &mut Batch, target: i16, usual: f32) -> Result<(), Unwind> {
        if self.own.searched >= self.polled + POLL {
            self.look_round()?;
        }
        let (shared, width, reply) = (self.shared, self.width, self.shared.for_child(target));
        let (Thread { mover, spare: [rows, tags], .. }, plain) =
            (&mut *self.own, settled([1 - WIN, WIN - 1], target));
        batch.children.clear();
        batch.taken.clear();
        batch.best.clear();
        batch.best.resize(batch.parents.len() / width, plain.unwrap_or(-WIN));
        mover.children(&batch.parents, &mut batch.children)?;
        while let Some(last) = batch
            .children
            .len()
            .checked_sub(width)
            .filter(|&at| Status(batch.children[at]).has(Status::STUCK))
        {
            let status = Status(batch.children[last]);
            batch.best[status.parent()] = shared.result(status);
            batch.children.truncate(last);
        }
        batch.folded.clear();
        if shared.guesser.folds() {
            mover.fold(&mut batch.children, 0);
        } else if usual > FOLDS {
            batch.folded.extend(&batch.children);
            mover.fold(&mut batch.folded, 0);
        }
        for at in (0..batch.children.len()).step_by(width).filter(|_| plain.is_none()) {
            match Status(batch.children[at]) {
                status if status.has(Status::OVER) => {
                    batch.offer(status.parent(), shared.for_parent(shared.result(status)))
                }
                status => {
                    let open = Open { guess: 0.0, parent: status.parent() as u32, at: at as u32 };
                    shared.memory.prefetch(batch.key(open, width));
                    batch.taken.push(open);
                }
            }
        }
        let mut taken = take(&mut batch.taken);
        if let Some(bound) = settled([1 - WIN, WIN - 1], reply) {
            // All that matters of a child is whether it has a move, which is mostly plain at a glance.
            taken.retain(|it| batch.best[it.parent as usize] < target);
            batch.copy(&taken, width, rows);
            tags.clear();
            mover.mobile(rows, tags);
            for &tag in tags.iter().rev() {
                batch.offer(
                    taken.swap_remove(Status(tag).parent()).parent as usize,
                    shared.for_parent(bound),
                );
            }
        } else {
            taken.retain(|&it| {
                batch.best[it.parent as usize] < target && !self.recall(batch, it, reply)
            });
        }
        batch.taken = taken;
        batch.group(target);
        if batch.ranges.iter().any(|it| it[1] - it[0] > 1) {
            self.guess(batch, reply, usual)
        } else {
            Ok(())
        }
    }

    /// Whether the memory settles a move, which is then counted.
    #[inline(always)]
    fn recall(&self, batch: &mut Batch, open: Open, reply: i16) -> bool {
        let find = |key| settled(self.shared.memory.find(key)?, reply);
        let known =
            find(batch.key(open, self.width)).or_else(|| find(batch.folded_key(open, self.width)?));
        known
            .map(|bound| batch.offer(open.parent as usize, self.shared.for_parent(bound)))
            .is_some()
    }

    /// Guesses at each open move. Far from the end it looks at the replies too: a move that leaves
    /// few is cheap to prove.
    fn guess(&mut self, batch: &mut Batch, reply: i16, usual: f32) -> Result<(), Unwind> {
        let (Thread { mover, spare: [rows, replies], guesses, .. }, shared) =
            (&mut *self.own, self.shared);
        batch.copy(&batch.open, self.width, rows);
        guesses.clear();
        shared.guesser.guess(rows, guesses);
        batch.open.iter_mut().zip(&*guesses).for_each(|(open, &guess)| open.guess = guess);
        if usual <= COUNTS_REPLIES {
            return Ok(());
        }
        replies.clear();
        mover.children(rows, replies)?;
        (shared.guesser.folds() && usual > LOOKS_AHEAD).then(|| mover.fold_children(replies));
        guesses.clear();
        guesses.extend(
            batch
                .open
                .iter()
                .flat_map(|it| [if usual > LOOKS_AHEAD { f32::MIN } else { it.guess }, 0.0]),
        );
        (usual > LOOKS_AHEAD).then(|| shared.guesser.guess(replies, guesses));
        let (children, guesses) = guesses.split_at_mut(2 * batch.open.len());
        for (at, status) in replies.iter().step_by(self.width).map(|&it| Status(it)).enumerate() {
            let child = &mut children[2 * status.parent()..][..2];
            if let Some(&guess) = guesses.get(at) {
                child[0] = child[0].max(if status.has(Status::STUCK) { guess } else { -guess });
            }
            child[1] += 1.0;
        }
        for (open, child) in batch.open.iter_mut().zip(children.chunks_exact(2)) {
            let guess = 0.4 * open.guess + 0.6 * child[0];
            let excess =
                guess - shared.guesser.scale().map_or(0.0, |scale| f32::from(reply) / scale);
            // Among moves that look good enough, the cheap one matters more than the best.
            open.guess = guess + 2.0 * (excess + 0.1).max(0.0) + 0.4 * child[1].ln();
        }
        Ok(())
    }

    /// Takes the moves of a round. It says whether that is one move that other threads should avoid.
    fn take_round(&self, batch: &mut Batch, target: i16, round: u32, positions: f32) -> bool {
        let (shared, width) = (self.shared, self.width);
        let is_open = |batch: &Batch, at: usize| {
            batch.best[at] < target && batch.ranges[at][0] < batch.ranges[at][1]
        };
        let is_heavy = positions > HEAVY;
        let takes_all = !is_heavy
            && round >= 2
            && (0..batch.best.len()).filter(|&at| is_open(batch, at)).count() < FEW;
        let (recalls, is_shared) =
            (round > 0 && positions > COUNTS_REPLIES, is_heavy && batch.best.len() == 1);
        batch.taken.clear();
        for at in 0..batch.best.len() {
            while is_open(batch, at) {
                let range @ [first, _] = batch.ranges[at];
                let open = if takes_all { batch.open[first as usize] } else { batch.choose(range) };
                let mark = if is_shared && round > 0 && open.guess < PUT_OFF / 2.0 {
                    hash(batch.key(open, width))
                } else {
                    0
                };
                if mark != 0 && shared.busy[mark as usize % BUSY_SLOTS].load(Relaxed) == mark {
                    batch.open[first as usize].guess = PUT_OFF + open.guess.max(-PUT_OFF / 4.0);
                    continue;
                }
                batch.ranges[at][0] += 1;
                if !(recalls && self.recall(batch, open, shared.for_child(target))) {
                    batch.taken.push(open);
                    if !takes_all {
                        break;
                    }
                }
            }
        }
        is_shared
    }

    fn rounds(&mut self, batch: &mut Batch, target: i16, ply: usize) -> Result<(), Unwind> {
        let (shared, width, before) = (self.shared, self.width, self.own.searched);
        let mut below = self.own.batches.pop().unwrap_or_default();
        for round in 0.. {
            let spent = (self.own.searched - before) as f32 / batch.best.len() as f32;
            let is_shared =
                self.take_round(batch, target, round, spent.max(self.own.habits[ply].positions));
            let (taken, moves) = (take(&mut batch.taken), self.own.habits[ply + 1].moves);
            for some in taken.chunks(1 + (MOST_CHILDREN / moves.max(4.0)) as usize) {
                batch.copy(some, width, &mut below.parents);
                let mark = if is_shared { hash(&below.parents[1..]) } else { 0 };
                let busy = is_shared.then(|| &shared.busy[mark as usize % BUSY_SLOTS]);
                busy.iter().for_each(|it| it.store(mark, Relaxed));
                let found = self.search(&mut below, shared.for_child(target), ply + 1);
                busy.iter().for_each(|it| it.store(0, Relaxed));
                found?;
                for (&open, &bound) in some.iter().zip(&below.best) {
                    batch.offer(open.parent as usize, shared.for_parent(bound));
                    if let Some(key) = batch.folded_key(open, width) {
                        shared.remember(
                            key,
                            bound,
                            shared.for_child(target),
                            self.own.habits[ply + 1].positions,
                        );
                    }
                }
            }
            batch.taken = taken;
            if batch.taken.is_empty() {
                break;
            }
        }
        self.own.batches.push(below);
        Ok(())
    }
}
