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

use foregone_core::{Budget, Layered, Stop};

pub use count::count;
pub use solve::{MOST_KEY_BITS, Solved, solve};

/// The limits of one job.
pub struct Job<'a> {
    budget: &'a Budget,
    expected: f64,
    started: Instant,
    done: AtomicU64,
    bytes: AtomicU64,
}

impl<'a> Job<'a> {
    /// A job that is thought to have `expected` representatives.
    pub fn new(budget: &'a Budget, expected: f64) -> Self {
        let (done, bytes) = Default::default();
        Self { budget, expected, started: Instant::now(), done, bytes }
    }

    fn advance(&self, positions: usize, ply: usize) -> Result<(), Stop> {
        let done = self.done.fetch_add(positions as u64, Ordering::Relaxed) as f64;
        // The first few positions say nothing of the pace.
        if done > 1e5 {
            self.budget.advance(
                &format!("ply {ply}"),
                (done / self.expected).min(0.99),
                self.started,
            );
        }
        self.budget.check()
    }

    fn hold(&self, bytes: usize) -> Result<(), Stop> {
        let held = self.bytes.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64;
        // The allocator wastes a little.
        if held + held / 8 > self.budget.memory { Err(Stop::OutOfMemory) } else { Ok(()) }
    }

    fn free(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes as u64, Ordering::Relaxed);
    }
}
