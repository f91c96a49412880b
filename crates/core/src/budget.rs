//! Limits on a job, and reports of how it is going.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::TooManyMoves;

/// Why a job stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// The deadline passed.
    #[error("the time limit was reached")]
    OutOfTime,
    /// The job needs more memory than it may use.
    #[error("the memory limit was reached")]
    OutOfMemory,
    /// The caller asked it to stop.
    #[error("the job was cancelled")]
    Cancelled,
    /// A distance does not fit in the widest cell.
    #[error("a win takes more than 65,531 plies, which is the longest that a table holds")]
    TooLong,
    /// A position's moves could not be listed.
    #[error(transparent)]
    TooManyMoves(#[from] TooManyMoves),
}

/// The time and memory that one job may use.
#[derive(Clone, Debug)]
pub struct Budget {
    /// When to give up.
    pub deadline: Option<Instant>,
    /// The most bytes to hold at once.
    pub memory: u64,
    /// Set from another thread to stop the job.
    pub cancelled: Arc<AtomicBool>,
}

impl Budget {
    /// No limit at all.
    pub fn unlimited() -> Self {
        Self { deadline: None, memory: u64::MAX, cancelled: Arc::default() }
    }

    /// Fails once the job should stop. It reads the clock, so call it every millisecond or so.
    pub fn check(&self) -> Result<(), Halt> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Halt::Cancelled)
        } else if self.time_left() == Some(Duration::ZERO) {
            Err(Halt::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

/// How far a job has come.
#[derive(Clone, Copy, Debug)]
pub struct Status<'a> {
    /// What is being done now.
    pub task: &'a str,
    /// The share of the whole job that is done, from 0 to 1.
    pub fraction: f64,
    /// An estimate of the seconds still needed.
    pub seconds_left: f64,
}

/// Receives a job's status, from any of its threads.
pub trait Progress: Sync {
    /// Called often, so it should be cheap.
    fn update(&self, status: Status<'_>);

    /// The same for a job whose size is not known.
    fn note(&self, _task: &str, _positions: u64) {}
}

/// Ignores progress.
pub struct Silent;

impl Progress for Silent {
    fn update(&self, _status: Status<'_>) {}
}
