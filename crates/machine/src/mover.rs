//! Makes whole turns from a game's programs: extra moves, passes, and the ends of games.

use std::mem::{swap, take};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use foregone_core::TooManyMoves;

use crate::program::Program;
use crate::{Runner, hash, side_of};

/// The most words of children that one call gives.
const MOST_WORDS: usize = 1 << 24;
/// The most moves in one turn.
const MOST_ROUNDS: usize = 1000;

/// The first word of a row.
#[derive(Clone, Copy)]
pub struct Status(pub u64);

impl Status {
    /// The game is over in this position. The low 16 bits are then the result for its mover.
    pub const OVER: u64 = 1 << 16;
    /// The same side moves again.
    pub const AGAIN: u64 = 1 << 17;
    /// The row is no child, but gives the result of a parent that has none.
    pub const STUCK: u64 = 1 << 18;
    /// The turn never ends.
    pub const ENDLESS: u64 = 1 << 19;
    /// From this bit up, one for each number that has left its range.
    pub const FIRST_FAULT: u32 = 20;
    /// From this bit up, the number of the parent. A program's input has nothing else.
    pub const FIRST_TAG: u32 = 40;
    const FAULTS: u64 = (1 << Self::FIRST_TAG) - Self::ENDLESS;

    /// That of the parent with a number.
    #[inline(always)]
    pub fn tag(parent: usize) -> u64 {
        (parent as u64) << Self::FIRST_TAG
    }

    /// That number.
    #[inline(always)]
    pub fn parent(self) -> usize {
        (self.0 >> Self::FIRST_TAG) as usize
    }

    /// Whether it has any of some flags.
    #[inline(always)]
    pub fn has(self, flags: u64) -> bool {
        self.0 & flags != 0
    }

    /// The score, or else 1, 0 or -1.
    #[inline(always)]
    pub fn result(self) -> i16 {
        self.0 as i16
    }
}

/// The programs of one side, for positions in which it is to move.
#[derive(Debug)]
pub struct Side {
    /// Gives each row its status.
    pub ending: Program,
    /// Gives the row after each move.
    pub moves: Program,
    /// Gives only a tag, for each move that ends the game with a win or a fault.
    pub wins: Program,
    /// The same for only some of them, if that is much quicker.
    pub quick_wins: Option<Program>,
    /// Gives only a tag, for some of the positions that have a move.
    pub mobile: Program,
    /// Gives the row after no move.
    pub pass: Program,
    /// Gives each row the status that it has if there is no move.
    pub stuck: Program,
}

/// A compiled game.
#[derive(Debug)]
pub struct Programs {
    /// The words in a key.
    pub words: usize,
    /// Each side's.
    pub sides: [Side; 2],
    /// Whether a turn may have several moves.
    pub has_again: bool,
    /// Whether a side with no move passes, if its opponent then has one.
    pub passes: bool,
    /// Whether results are scores.
    pub has_score: bool,
    /// The last position from which the rules went wrong, and the status that says how.
    pub fault: Mutex<Option<(Vec<u64>, u64)>>,
}

/// Turns each position into the one that stands for all that are equivalent to it.
#[derive(Debug)]
pub struct Folding {
    /// For each side to move. It keeps the status, and the order of the rows.
    pub least: [Program; 2],
    /// Gives for each row the number of symmetries that leave it as it is.
    pub fixing: Program,
    /// The number of symmetries that keep the colours.
    pub symmetries: u32,
}

#[derive(Default)]
struct Runners {
    ending: Runner,
    moves: Runner,
    wins: Runner,
    quick_wins: Runner,
    mobile: Runner,
    pass: Runner,
    stuck: Runner,
    least: Runner,
}

/// One thread's means of moving. The rows of one call all have the same side to move.
pub struct Mover {
    /// The game.
    pub programs: Arc<Programs>,
    folding: Option<Arc<Folding>>,
    runners: [Runners; 2],
    spare: [Vec<u64>; 3],
    has_child: Vec<bool>,
}

/// Whether the words of a key are these.
#[inline(always)]
pub(crate) fn is_key(words: &[AtomicU64], key: &[u64]) -> bool {
    key.iter().zip(words).all(|(word, held)| held.load(Relaxed) == *word)
}

/// Appends a row.
#[inline(always)]
pub(crate) fn push_row(rows: &mut Vec<u64>, status: u64, key: &[u64]) {
    rows.push(status);
    key.iter().for_each(|&word| rows.push(word));
}

/// Leaves one of each row.
fn distinct(rows: &mut Vec<u64>, width: usize) {
    let (mut slots, mut end) = (vec![u32::MAX; (2 * rows.len() / width).next_power_of_two()], 0);
    for at in (0..rows.len()).step_by(width) {
        let row = &rows[at..at + width];
        let mut slot = (hash(row) >> 32) as usize & (slots.len() - 1);
        while rows.get(slots[slot] as usize..).is_some_and(|it| it[..width].iter().ne(row)) {
            slot = (slot + 1) & (slots.len() - 1);
        }
        if slots[slot] == u32::MAX {
            rows.copy_within(at..at + width, end);
            (slots[slot], end) = (end as u32, end + width);
        }
    }
    rows.truncate(end);
}

impl Mover {
    /// One that folds positions in some way, if it is asked to.
    pub fn new(programs: &Arc<Programs>, folding: Option<&Arc<Folding>>) -> Self {
        let (runners, spare, has_child) = Default::default();
        Self { programs: programs.clone(), folding: folding.cloned(), runners, spare, has_child }
    }

    /// The words in a row.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.programs.words + 1
    }

    fn run(
        &mut self,
        which: for<'a> fn(&'a Side, &'a mut Runners) -> (&'a Program, &'a mut Runner),
        rows: &[u64],
        output: &mut Vec<u64>,
    ) {
        if !rows.is_empty() {
            let side = side_of(&rows[1..]);
            let (program, runner) = which(&self.programs.sides[side], &mut self.runners[side]);
            runner.run(program, rows, output, output.len() + MOST_WORDS);
        }
    }

    /// Appends some tagged positions, each with its status.
    pub fn endings(&mut self, rows: &[u64], output: &mut Vec<u64>) {
        self.run(|side, it| (&side.ending, &mut it.ending), rows, output);
    }

    /// Appends the tags of positions that an `end` lets win at once. It finds none in a game with
    /// extra moves.
    pub fn wins(&mut self, rows: &[u64], tags: &mut Vec<u64>) -> Result<(), TooManyMoves> {
        let first = tags.len();
        let (side, mut rest) = (rows.get(1..2).map_or(0, side_of), take(&mut self.spare[1]));
        if let Some(quick) = &self.programs.sides[side].quick_wins {
            self.runners[side].quick_wins.run(quick, rows, tags, usize::MAX);
            self.childless(rows, (&tags[first..], 1), &mut rest);
            self.run(|side, it| (&side.wins, &mut it.wins), &rest, tags);
        } else {
            self.run(|side, it| (&side.wins, &mut it.wins), rows, tags);
        }
        self.spare[1] = rest;
        self.check(rows, &tags[first..], 1)
    }

    /// Appends the tags of some of those that have a move.
    pub(crate) fn mobile(&mut self, rows: &[u64], tags: &mut Vec<u64>) {
        self.run(|side, it| (&side.mobile, &mut it.mobile), rows, tags);
    }

    /// Folds the rows from some word on.
    pub fn fold(&mut self, rows: &mut Vec<u64>, first: usize) {
        if let Some(folding) = self.folding.as_ref().filter(|_| rows.len() > first) {
            let (side, spare) = (side_of(&rows[first + 1..]), &mut self.spare[0]);
            spare.clear();
            self.runners[side].least.run(&folding.least[side], &rows[first..], spare, usize::MAX);
            match first {
                0 => swap(rows, spare),
                _ => rows[first..].copy_from_slice(spare),
            }
        }
    }

    /// Folds the rows that [`Mover::children`] has given, but for those that are no children.
    pub(crate) fn fold_children(&mut self, rows: &mut Vec<u64>) {
        let stuck = rows
            .rchunks_exact(self.width())
            .take_while(|it| Status(it[0]).has(Status::STUCK))
            .count();
        let stuck = rows.split_off(rows.len() - stuck * self.width());
        self.fold(rows, 0);
        rows.extend(stuck);
    }

    /// Fails if the children of some parents are too many, or show a fault, which is then kept.
    fn check(&self, parents: &[u64], children: &[u64], width: usize) -> Result<(), TooManyMoves> {
        let statuses = || children.iter().step_by(width).map(|&it| Status(it));
        if let Some(status) = statuses().find(|it| it.has(Status::FAULTS)) {
            let is_parent = |row: &&[u64]| Status(row[0]).parent() == status.parent();
            let parent = parents.chunks_exact(self.width()).find(is_parent);
            *self.programs.fault.lock().unwrap_or_else(PoisonError::into_inner) =
                parent.map(|row| (row[1..].to_vec(), status.0));
            return Err(TooManyMoves);
        }
        (children.len() <= MOST_WORDS).then_some(()).ok_or(TooManyMoves)
    }

    fn moves(&mut self, parents: &[u64], output: &mut Vec<u64>) {
        self.run(|side, it| (&side.moves, &mut it.moves), parents, output);
    }

    /// Copies the parents that have no row among some children of a width.
    fn childless(
        &mut self,
        parents: &[u64],
        (children, step): (&[u64], usize),
        output: &mut Vec<u64>,
    ) {
        let width = self.width();
        let last = parents.len().checked_sub(width).map_or(0, |at| Status(parents[at]).parent());
        self.has_child.clear();
        self.has_child.resize(last + 1, false);
        children.iter().step_by(step).for_each(|&it| self.has_child[Status(it).parent()] = true);
        output.clear();
        for row in parents.chunks_exact(width).filter(|it| !self.has_child[Status(it[0]).parent()])
        {
            output.extend_from_slice(row);
        }
    }

    /// Goes on with the turns among some rows that are not finished. Routes to one position are one move.
    fn finish_turns(
        &mut self,
        parents: &[u64],
        mut rows: Vec<u64>,
    ) -> Result<Vec<u64>, TooManyMoves> {
        let (width, mut done, mut ended) = (self.width(), Vec::new(), Vec::new());
        for round in 1.. {
            self.check(parents, &rows, width)?;
            distinct(&mut rows, width);
            let (mut open, mut origins) = (Vec::new(), Vec::new());
            for row in take(&mut rows).chunks_exact(width) {
                match Status(row[0]) {
                    status if !status.has(Status::AGAIN) => done.extend_from_slice(row),
                    status if round == MOST_ROUNDS => {
                        self.check(parents, &[status.0 | Status::ENDLESS], 1)?
                    }
                    status => {
                        push_row(&mut open, Status::tag(origins.len()), &row[1..]);
                        origins.push(Status::tag(status.parent()));
                    }
                }
            }
            if open.is_empty() {
                break;
            }
            self.moves(&open, &mut rows);
            self.childless(&open, (&rows, width), &mut ended);
            self.run(|side, it| (&side.pass, &mut it.pass), &ended, &mut rows);
            for status in rows.iter_mut().step_by(width) {
                *status = *status % Status::tag(1) + origins[Status(*status).parent()];
            }
            self.check(parents, &done, width)?;
        }
        distinct(&mut done, width);
        Ok(done)
    }

    /// Appends a row for each turn from some positions whose games are not over, in no order.
    /// Their tags must rise. One that has no turn gets a [`Status::STUCK`] row, after all the others.
    pub fn children(&mut self, parents: &[u64], output: &mut Vec<u64>) -> Result<(), TooManyMoves> {
        let (first, width) = (output.len(), self.width());
        self.moves(parents, output);
        if self.programs.has_again {
            let turns = self.finish_turns(parents, output.split_off(first))?;
            output.extend(turns);
        }
        self.check(parents, &output[first..], width)?;
        if parents.len() == width && output.len() > first {
            return Ok(());
        }
        let [mut stuck, mut passed, mut replies] = take(&mut self.spare);
        self.childless(parents, (&output[first..], width), &mut stuck);
        if self.programs.passes && !stuck.is_empty() {
            passed.clear();
            self.run(|side, it| (&side.pass, &mut it.pass), &stuck, &mut passed);
            // The statuses wait in the place of the tags, which the opponent's moves need.
            for (own, handed) in stuck.iter_mut().zip(&mut passed).step_by(width) {
                swap(own, handed);
            }
            replies.clear();
            self.moves(&passed, &mut replies);
            self.has_child.fill(false);
            replies
                .iter()
                .step_by(width)
                .for_each(|&it| self.has_child[Status(it).parent()] = true);
            replies.clear();
            for (own, handed) in stuck.chunks_exact(width).zip(passed.chunks_exact(width)) {
                match self.has_child[Status(own[0]).parent()] {
                    true => push_row(output, own[0], &handed[1..]),
                    false => push_row(&mut replies, handed[0], &own[1..]),
                }
            }
            swap(&mut stuck, &mut replies);
        }
        self.run(|side, it| (&side.stuck, &mut it.stuck), &stuck, output);
        self.spare = [stuck, passed, replies];
        Ok(())
    }
}
