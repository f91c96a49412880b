//! Alpha-beta search with a null window, on every thread, for an outcome or a margin.
//!
//! It proves only bounds that hold however a position was reached. Where play can cycle, a target
//! of a set length ends every line, and any other soon gives [`Stop::TooDeep`].

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError};

use foregone_core::{Arrange, Stop, parallel};
use foregone_solve::search::Poll;

use crate::memory::{Memory, Range};
use crate::mover::push_row;
use crate::score::{ANY_WIN, WIN};
use crate::{Folding, Guesser, Mover, Programs, Status, hash, score};

const MOST_PLIES: usize = 700;
const ANYTHING: Range = [-WIN, WIN];
/// The positions between looks at the clock, and at what other threads have proved.
const POLL: u64 = 512;
/// Where so many positions lie below each, moves are ordered by their replies.
const LOOKS_AHEAD: f32 = 12.0;
/// Where so many do, threads keep out of each other's way, and positions are folded.
const HEAVY: f32 = 200.0;
/// The positions that one thread searches before others join, and before each round of learning.
const FIRST_POSITIONS: u64 = 1 << 14;
/// So many positions are searched for each that is learnt from.
const LESSONS: u64 = 8;
const BUSY_SLOTS: usize = 1 << 12;

fn knob(name: &str, usual: f32) -> f32 {
    std::env::var(name).ok().and_then(|it| it.parse().ok()).unwrap_or(usual)
}

/// A search that remembers what it has proved, and learns to order its moves as it goes.
pub struct Search {
    shared: Shared,
    threads: Vec<Thread>,
    most_bytes: u64,
    searched: u64,
    learnt: u64,
}

struct Shared {
    knobs: [f32; 4],
    guesser: Guesser,
    memory: Memory,
    /// The hashes of heavy positions that are being searched.
    busy: Vec<AtomicU64>,
    /// Whether it is worth folding every position.
    folds_all: bool,
    is_over: AtomicBool,
}

struct Thread {
    mover: Mover,
    /// The rows of the line, each followed by its children.
    rows: Vec<u64>,
    /// The children that are still to be searched: a guess, and the place of the row.
    order: Vec<(f32, usize)>,
    /// The place of each row of the line, and its target.
    line: Vec<(usize, i16)>,
    /// For each ply, the mean number of positions below one.
    work: Vec<f32>,
    spare: [Vec<u64>; 2],
    guesses: Vec<f32>,
    searched: u64,
    /// It stops when it has searched so many.
    last: u64,
}

/// Why a search returns with no bound.
enum Unwind {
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

fn settled([least, most]: Range, target: i16) -> Option<i16> {
    (least >= target).then_some(least).or((most < target).then_some(most))
}

impl Shared {
    fn is_margin(&self) -> bool {
        self.guesser.scale().is_some()
    }

    fn result(&self, status: Status) -> i16 {
        if self.is_margin() { status.result() } else { score::ended(status.result()) }
    }

    fn for_parent(&self, score: i16) -> i16 {
        if self.is_margin() { -score } else { score::for_parent(score) }
    }

    /// A move reaches a target unless the position after it reaches this.
    fn for_child(&self, target: i16) -> i16 {
        match target {
            _ if self.is_margin() || target.abs() <= ANY_WIN => 1 - target,
            _ => 1 - target - target.signum(),
        }
    }
}

/// One thread's part of a search.
struct Work<'a, 'b> {
    shared: &'a Shared,
    own: &'a mut Thread,
    poll: &'a Mutex<Poll<'b>>,
    width: usize,
}

impl Work<'_, '_> {
    fn key(&self, at: usize) -> &[u64] {
        &self.own.rows[at + 1..at + self.width]
    }

    #[cold]
    fn look_round(&mut self) -> Result<(), Unwind> {
        self.poll.lock().unwrap_or_else(PoisonError::into_inner)(POLL)?;
        if self.shared.is_over.load(Relaxed) || self.own.searched >= self.own.last {
            return Err(Unwind::Pause);
        }
        for (ply, &(at, target)) in self.own.line.iter().enumerate() {
            if let Some(bound) =
                self.shared.memory.find(self.key(at)).and_then(|it| settled(it, target))
            {
                return Err(Unwind::To(ply, bound));
            }
        }
        Ok(())
    }

    /// A lower bound on a row's score that reaches the target, or else an upper bound below it.
    fn search(&mut self, at: usize, target: i16) -> Result<i16, Unwind> {
        let own = &mut *self.own;
        let (ply, rows, order, before) =
            (own.line.len(), own.rows.len(), own.order.len(), own.searched);
        if ply == MOST_PLIES {
            return Err(Stop::TooDeep.into());
        }
        own.line.push((at, target));
        let found = self.search_children(at, target, ply);
        let own = &mut *self.own;
        own.line.truncate(ply);
        own.rows.truncate(rows);
        own.order.truncate(order);
        let bound = match found {
            Err(Unwind::To(to, bound)) if to == ply => bound,
            other => other?,
        };
        let work = own.searched - before;
        own.work[ply] += (work as f32 - own.work[ply]) / 32.0;
        let range = if bound >= target { [bound, WIN] } else { [-WIN, bound] };
        self.shared.memory.add(self.key(at), range, (work + 1).ilog2() as u8);
        Ok(bound)
    }

    /// Copies the open children to be parents, tagged by their places in the order.
    fn gather(&mut self, first: usize) {
        let Thread { rows, order, spare, .. } = &mut *self.own;
        spare.iter_mut().for_each(Vec::clear);
        for (number, &(_, at)) in order[first..].iter().enumerate() {
            push_row(&mut spare[0], Status::tag(number), &rows[at + 1..at + self.width]);
        }
    }

    /// Guesses each open child by its best reply. One with few replies is cheap to prove.
    fn look_ahead(&mut self, first: usize) -> Result<(), Unwind> {
        self.gather(first);
        let Thread { mover, order, spare: [parents, replies], guesses, .. } = &mut *self.own;
        mover.children(parents, replies)?;
        guesses.clear();
        guesses.extend(order[first..].iter().flat_map(|_| [f32::MIN, 0.0]));
        let count = guesses.len();
        self.shared.guesser.guess(replies, guesses);
        let (children, guesses) = guesses.split_at_mut(count);
        for (status, &mut guess) in
            replies.iter().step_by(self.width).map(|&it| Status(it)).zip(guesses)
        {
            let child = &mut children[2 * status.parent()..][..2];
            child[0] = child[0].max(if status.has(Status::STUCK) { guess } else { -guess });
            child[1] += 1.0;
        }
        for (entry, child) in order[first..].iter_mut().zip(children.chunks_exact(2)) {
            entry.0 = 0.4 * entry.0 + 0.6 * child[0] + self.shared.knobs[0] * child[1].ln();
        }
        Ok(())
    }

    fn search_children(&mut self, at: usize, target: i16, ply: usize) -> Result<i16, Unwind> {
        let (shared, width) = (self.shared, self.width);
        self.own.searched += 1;
        if self.own.searched.is_multiple_of(POLL) {
            self.look_round()?;
        }
        let Thread { mover, rows, order, spare, guesses, work, .. } = &mut *self.own;
        let (start, first, work) = (rows.len(), order.len(), work[ply]);
        spare[0].clear();
        push_row(&mut spare[0], 0, &rows[at + 1..at + width]);
        mover.children(&spare[0], rows)?;
        if Status(rows[start]).has(Status::STUCK) {
            return Ok(shared.result(Status(rows[start])));
        } else if let Some(bound) = settled([1 - WIN, WIN - 1], target) {
            return Ok(bound);
        }
        let (mut best, reply, is_heavy) = (-WIN, shared.for_child(target), work > shared.knobs[2]);
        (is_heavy || shared.folds_all).then(|| mover.fold(rows, start));
        for (row, at) in rows[start..].chunks_exact(width).zip((start..).step_by(width)) {
            match Status(row[0]) {
                status if status.has(Status::OVER) => {
                    best = best.max(shared.for_parent(shared.result(status)))
                }
                _ => {
                    shared.memory.prefetch(&row[1..]);
                    order.push((0.0, at));
                }
            }
        }
        if best >= target || order.len() == first {
            return Ok(best);
        } else if let Some(bound) = settled([1 - WIN, WIN - 1], reply) {
            // All that matters of a child is whether it has a move, which is mostly plain at a glance.
            self.gather(first);
            let Thread { mover, order, spare: [parents, tags], .. } = &mut *self.own;
            mover.mobile(parents, tags);
            for &tag in tags.iter().rev() {
                order.swap_remove(first + Status(tag).parent());
                best = best.max(shared.for_parent(bound));
            }
        } else if order.len() > first + 1 {
            guesses.clear();
            shared.guesser.guess(&rows[start..], guesses);
            let mut open = guesses
                .iter()
                .zip(rows[start..].iter().step_by(width))
                .filter(|it| !Status(*it.1).has(Status::OVER));
            order[first..]
                .iter_mut()
                .zip(&mut open)
                .for_each(|(entry, (guess, _))| entry.0 = *guess);
        }
        for place in (first..self.own.order.len()).rev() {
            let known = shared.memory.find(self.key(self.own.order[place].1));
            if let Some(bound) = known.and_then(|it| settled(it, reply)) {
                best = best.max(shared.for_parent(bound));
                self.own.order.swap_remove(place);
            }
        }
        if best >= target {
            return Ok(best);
        } else if work > shared.knobs[1] && self.own.order.len() > first + 1 {
            self.look_ahead(first)?;
        }
        self.own.order[first..].arrange_with(|a, b| a.0 < b.0);
        let (mut place, count) = (first, self.own.order.len());
        while let Some(&entry) = self.own.order.get(place).filter(|_| best < target) {
            place += 1;
            let (key, is_first) = (self.key(entry.1), place == first + 1);
            let mark = if is_heavy { hash(key) } else { 0 };
            let busy = is_heavy.then(|| &shared.busy[mark as usize % BUSY_SLOTS]);
            if !is_first && place <= count && busy.is_some_and(|it| it.load(Relaxed) == mark) {
                self.own.order.push(entry);
                continue;
            }
            let known = (!is_first).then(|| shared.memory.find(key)).flatten();
            busy.iter().for_each(|it| it.store(mark, Relaxed));
            let bound = known
                .and_then(|it| settled(it, reply))
                .map_or_else(|| self.search(entry.1, reply), Ok);
            busy.iter().for_each(|it| it.store(0, Relaxed));
            best = best.max(shared.for_parent(bound?));
        }
        Ok(best)
    }
}

impl Search {
    /// One for the outcomes of a game, or for its margins if that is what `guesser` guesses.
    pub fn new(
        (programs, folding): (&Arc<Programs>, &Arc<Folding>),
        guesser: Guesser,
        most_bytes: u64,
    ) -> Result<Self, Stop> {
        let thread = |_| Thread {
            mover: Mover::new(programs, Some(folding)),
            rows: Vec::new(),
            order: Vec::new(),
            line: Vec::new(),
            work: vec![0.0; MOST_PLIES],
            spare: Default::default(),
            guesses: Vec::new(),
            searched: 0,
            last: 0,
        };
        let shared = Shared {
            knobs: [
                knob("K0", 0.1),
                knob("K1", LOOKS_AHEAD),
                knob("K2", HEAVY),
                knob("K3", LESSONS as f32),
            ],
            guesser,
            memory: Memory::new(programs.words, most_bytes.min(1 << 20))?,
            busy: (0..BUSY_SLOTS).map(|_| 0.into()).collect(),
            folds_all: 2 * folding.least[0].length < programs.sides[0].moves.length,
            is_over: false.into(),
        };
        let threads = (0..rayon::current_num_threads()).map(thread).collect();
        Ok(Self { shared, threads, most_bytes, searched: 0, learnt: 0 })
    }

    /// Lets its memory grow to so many bytes.
    pub fn allow(&mut self, most_bytes: u64) {
        self.most_bytes = most_bytes;
    }

    /// The bytes that it holds.
    pub fn bytes(&self) -> u64 {
        self.shared.memory.bytes()
    }

    /// The positions that it has searched.
    pub fn searched(&self) -> u64 {
        self.searched
    }

    fn row(&mut self, key: &[u64]) -> Vec<u64> {
        let mut row = Vec::new();
        self.threads[0].mover.endings(&[&[0], key].concat(), &mut row);
        row
    }

    /// What it guesses of a position, as a margin if it has those.
    pub fn guess(&mut self, key: &[u64]) -> f32 {
        let (row, mut guesses) = (self.row(key), Vec::new());
        self.shared.guesser.guess(&row, &mut guesses);
        guesses[0] * self.shared.guesser.scale().unwrap_or(1.0)
    }

    /// The least and the most that it has proved a position's score to be.
    pub fn known(&mut self, key: &[u64]) -> [i16; 2] {
        let mut row = self.row(key);
        if Status(row[0]).has(Status::OVER) {
            return [self.shared.result(Status(row[0])); 2];
        }
        self.threads[0].mover.fold(&mut row, 0);
        let [a, b] = [key, &row[1..]].map(|it| self.shared.memory.find(it).unwrap_or(ANYTHING));
        [a[0].max(b[0]), a[1].min(b[1])]
    }

    /// Learns from so many more plies of games from a position that is not over.
    pub fn learn(&mut self, key: &[u64], plies: u64, poll: Poll) -> Result<(), Stop> {
        let (last, budget) = (self.learnt + plies, foregone_core::Budget::unlimited());
        while self.learnt < last {
            let plies = self.shared.guesser.learn(key, &budget)?;
            self.learnt += plies;
            poll(0)?;
        }
        Ok(())
    }

    /// Each round is half as long again as all before it. Between them it learns, and its memory grows.
    fn prepare(&mut self, key: &[u64], poll: Poll) -> Result<u64, Stop> {
        let (positions, memory) = (FIRST_POSITIONS.max(self.searched / 2), &mut self.shared.memory);
        let wanted = (self.searched + positions) * 2 * (memory.bytes() / memory.entries());
        let bytes = (4 * wanted).min(self.most_bytes.saturating_sub(memory.bytes()));
        // The last step is a long one, so that the old memory takes little from the new.
        let bytes = if bytes > self.most_bytes / 8 {
            self.most_bytes.saturating_sub(memory.bytes())
        } else {
            bytes
        };
        if wanted > memory.bytes() && bytes > 2 * memory.bytes() {
            *memory = memory.grown(bytes)?;
        }
        let owed = ((self.searched as f32 / self.shared.knobs[3]) as u64)
            .saturating_sub(self.learnt + FIRST_POSITIONS / LESSONS);
        self.learn(key, owed, poll).map(|()| positions)
    }

    /// A lower bound on a position's score that reaches a target, or else an upper bound below it.
    pub fn bound(&mut self, key: &[u64], target: i16, poll: Poll) -> Result<i16, Stop> {
        for round in 0.. {
            if let Some(bound) = settled(self.known(key), target) {
                return Ok(bound);
            }
            let positions = if round == 0 { FIRST_POSITIONS } else { self.prepare(key, poll)? };
            let (count, shared) = (if round == 0 { 1 } else { self.threads.len() }, &self.shared);
            shared.is_over.store(false, Relaxed);
            let poll: &Mutex<Poll> = &Mutex::new(&mut *poll);
            let found = parallel::map(&mut self.threads[..count], |own| {
                (own.rows, own.last) =
                    ([&[0], key].concat(), own.searched + positions / count as u64);
                let found = Work { shared, own, poll, width: key.len() + 1 }.search(0, target);
                shared.is_over.store(true, Relaxed);
                found
            });
            self.searched = self.threads.iter().map(|it| it.searched).sum();
            let mut stop = None;
            for found in found {
                match found {
                    Ok(bound) => return Ok(bound),
                    Err(Unwind::Stop(it)) => stop = Some(*it),
                    Err(_) => {}
                }
            }
            stop.map_or(Ok(()), Err)?;
        }
        Err(Stop::OutOfSteps)
    }
}
