//! Counts and solves a game one ply at a time, where each position is one word and belongs to one
//! ply, as in Connect Four.
//!
//! The children of a layer are dealt into buckets by hash, each small enough for the cache, and
//! repeats are then merged a bucket at a time. Threads share no table, so they never wait.

mod count;
mod deal;
mod solve;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

pub use count::count;
use foregone_core::{Budget, Halt, Outcome, Progress, Status};
pub use solve::{MOST_KEY_BITS, Solved, solve};

/// Room for the children of one position.
pub type Children = [u64; 64];

/// A game of under 100 plies whose positions are keys. Only representatives are handed over.
pub trait Layered: Sync {
    /// The first position.
    fn root(&self) -> u64;

    /// Writes a child for each move and returns their number, or else how the game has ended.
    fn expand(&self, key: u64, ply: usize, children: &mut Children) -> Result<usize, Outcome>;

    /// The number of positions that a key stands for.
    fn class_size(&self, key: u64) -> u32;
}

/// The limits of one job, and who to tell of its progress.
pub struct Job<'a> {
    budget: &'a Budget,
    progress: &'a dyn Progress,
    expected: f64,
    started: Instant,
    done: AtomicU64,
    bytes: AtomicU64,
}

impl<'a> Job<'a> {
    /// A job that is thought to have `expected` representatives.
    pub fn new(budget: &'a Budget, progress: &'a dyn Progress, expected: f64) -> Self {
        let (done, bytes) = Default::default();
        Self { budget, progress, expected, started: Instant::now(), done, bytes }
    }

    fn advance(&self, positions: usize, ply: usize) -> Result<(), Halt> {
        let done = self.done.fetch_add(positions as u64, Ordering::Relaxed) as f64;
        // The first few positions say nothing of the pace.
        if done > 1e5 {
            let fraction = (done / self.expected).min(0.99);
            let seconds_left = self.started.elapsed().as_secs_f64() * (1.0 - fraction) / fraction;
            self.progress.update(Status { task: &format!("ply {ply}"), fraction, seconds_left });
        }
        self.budget.check()
    }

    fn hold(&self, bytes: usize) -> Result<(), Halt> {
        let held = self.bytes.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64;
        // The allocator wastes a little.
        if held + held / 8 > self.budget.memory { Err(Halt::OutOfMemory) } else { Ok(()) }
    }

    fn free(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes as u64, Ordering::Relaxed);
    }
}
