//! Alpha-beta search with a null window, on every thread, for an outcome or a margin.
//!
//! It proves only bounds that hold however a position was reached. Where play can cycle, a target
//! of a set length ends every line, and any other soon gives [`Stop::TooDeep`].

mod batches;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError};

use foregone_core::{Stop, parallel};
use foregone_solve::search::Poll;

use self::batches::{Thread, Unwind};
use crate::guess::Guesser;
use crate::memory::{Memory, Range};
use crate::score::{ANY_WIN, WIN};
use crate::{Folding, Mover, Programs, Status, score};

const ANYTHING: Range = [-WIN, WIN];
/// The positions that one thread searches before others join, and before each round of learning.
const FIRST_POSITIONS: u64 = 1 << 14;
/// So many positions are searched for each that is learnt from.
const LESSONS: u64 = 12;
const BUSY_SLOTS: usize = 1 << 12;

/// A search that remembers what it has proved, and learns to order its moves as it goes.
pub struct Search {
    shared: Shared,
    threads: Vec<Thread>,
    most_bytes: u64,
    searched: u64,
    learnt: u64,
}

struct Shared {
    guesser: Guesser,
    memory: Memory,
    /// The hashes of heavy positions that are being searched.
    busy: Vec<AtomicU64>,
    is_over: AtomicBool,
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

    /// Keeps a bound that was found for a target, in a search of so many positions.
    #[inline(always)]
    fn remember(&self, key: &[u64], bound: i16, target: i16, positions: f32) {
        let range = if bound >= target { [bound, WIN] } else { [-WIN, bound] };
        self.memory.add(key, range, (positions as u64).max(1).ilog2() as u8);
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

impl Search {
    /// One for the outcomes of a game with keys of so many bits. If it is given the size of a large
    /// score, it is for the margins.
    pub fn new(
        (programs, folding): (&Arc<Programs>, &Arc<Folding>),
        bits: usize,
        scale: Option<f32>,
        most_bytes: u64,
    ) -> Result<Self, Stop> {
        let is_cheap = 2 * folding.least[0].length < programs.sides[0].moves.length;
        let guesser = Guesser::new((programs, Some(folding).filter(|_| is_cheap)), bits, scale);
        let thread = |_| Thread::new(Mover::new(programs, Some(folding)));
        let shared = Shared {
            guesser,
            memory: Memory::new(programs.words, most_bytes.min(1 << 20))?,
            busy: (0..BUSY_SLOTS).map(|_| 0.into()).collect(),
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
        let (mut row, mut guesses) = (self.row(key), Vec::new());
        self.shared.guesser.folds().then(|| self.threads[0].mover.fold(&mut row, 0));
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
    fn learn(&mut self, key: &[u64], plies: u64, poll: Poll) -> Result<(), Stop> {
        let (last, poll) = (self.learnt + plies, Mutex::new(poll));
        let check = || poll.lock().unwrap_or_else(PoisonError::into_inner)(0);
        while self.learnt < last {
            self.learnt += self.shared.guesser.learn(key, &check)?;
        }
        Ok(())
    }

    /// Each round is half as long again as all before it. Between them it learns, and its memory grows.
    fn prepare(&mut self, key: &[u64], poll: Poll) -> Result<u64, Stop> {
        let (positions, memory) = (FIRST_POSITIONS.max(self.searched / 2), &mut self.shared.memory);
        let wanted = (self.searched + positions) / 4 * (memory.bytes() / memory.entries());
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
        let owed =
            (self.searched / LESSONS).saturating_sub(self.learnt + FIRST_POSITIONS / LESSONS);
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
                let found = own.prove(shared, (key, target), positions / count as u64, poll);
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
