//! Limits on a job, what a job is expected to need, and reports of how it is going.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::{Stop, words};

/// How far a long job has come. It prints as one line.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done now.
    pub task: &'a str,
    /// The share of the job that is done, from 0 to 1, if its size is known.
    pub fraction: Option<f64>,
    /// An estimate of the seconds still needed, if there is one.
    pub seconds_left: Option<f64>,
}

impl fmt::Display for Progress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((fraction, left)) = self.fraction.zip(self.seconds_left) {
            write!(f, "{:3.0}%  about {} left  ", 100.0 * fraction, words::duration(left))?;
        }
        f.write_str(self.task)
    }
}

pub(crate) type Listener = Arc<dyn Fn(Progress<'_>) + Send + Sync>;

/// The time and memory that one job may use, and whom it tells of its progress.
#[derive(Clone)]
pub struct Budget {
    /// When to give up.
    pub deadline: Option<Instant>,
    /// The most bytes to hold at once.
    pub memory: u64,
    /// Set from another thread to stop the job.
    pub cancelled: Arc<AtomicBool>,
    /// Called often, and from any thread.
    pub listener: Option<Listener>,
}

impl Budget {
    /// No limit at all.
    pub fn unlimited() -> Self {
        Self { deadline: None, memory: u64::MAX, cancelled: Arc::default(), listener: None }
    }

    /// Fails once the job should stop. It reads the clock, so call it every millisecond or so.
    pub fn check(&self) -> Result<(), Stop> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Stop::Cancelled)
        } else if self.time_left() == Some(Duration::ZERO) {
            Err(Stop::OutOfTime)
        } else {
            Ok(())
        }
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The same in seconds, which may be infinite.
    pub fn seconds_left(&self) -> f64 {
        self.time_left().map_or(f64::INFINITY, |left| left.as_secs_f64())
    }

    /// The same budget, but over after some seconds.
    #[must_use]
    pub fn within(&self, seconds: f64) -> Self {
        let time = Duration::try_from_secs_f64(seconds).ok();
        let limit = time.and_then(|time| Instant::now().checked_add(time));
        Self { deadline: self.deadline.into_iter().chain(limit).min(), ..self.clone() }
    }

    /// The same budget, with no more than so much memory.
    #[must_use]
    pub fn holding(&self, bytes: u64) -> Self {
        Self { memory: self.memory.min(bytes), ..self.clone() }
    }

    /// The same budget with no deadline.
    #[must_use]
    pub fn untimed(&self) -> Self {
        Self { deadline: None, ..self.clone() }
    }

    /// The same budget, but it tells of one task whatever is being done.
    #[must_use]
    pub fn doing(&self, task: String) -> Self {
        let tell = |listener: Listener| -> Listener {
            Arc::new(move |it| listener(Progress { task: &task, ..it }))
        };
        Self { listener: self.listener.clone().map(tell), ..self.clone() }
    }

    pub(crate) fn tell(&self, task: &str, fraction: Option<f64>, seconds_left: Option<f64>) {
        self.listener.iter().for_each(|it| it(Progress { task, fraction, seconds_left }));
    }

    /// Tells of a task that began at some time, and of which a share is done.
    pub fn advance(&self, task: &str, fraction: f64, started: Instant) {
        let left = || started.elapsed().as_secs_f64() * (1.0 - fraction) / fraction;
        self.tell(task, Some(fraction), (fraction > 0.0).then(left));
    }

    /// Tells of a task whose size is not known.
    pub fn note(&self, task: &str, positions: u64) {
        if self.listener.is_some() {
            self.tell(
                &format!("{task}: {} positions so far", words::grouped(positions)),
                None,
                None,
            );
        }
    }
}

/// What some work is expected to need. The figures are floats, as they can be astronomical.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// Cells in the tables.
    pub cells: f64,
    /// Time on the current threads.
    pub seconds: f64,
    /// The size of the files.
    pub disk_bytes: f64,
    /// The least memory that will do.
    pub memory_bytes: f64,
}

impl Cost {
    /// Whether the work fits some seconds, and the memory of a budget.
    pub fn fits(self, seconds: f64, budget: &Budget) -> bool {
        self.seconds <= seconds && self.memory_bytes <= budget.memory as f64
    }

    /// Whether anyone would do the work: it takes under a month, and fits a large machine.
    pub fn is_within_reach(self) -> bool {
        self.seconds < 30.0 * 86_400.0 && self.disk_bytes < 20e12 && self.memory_bytes < 2e12
    }

    /// The figures in words. They are only a floor for tables that cannot exist.
    pub fn in_words(self, can_exist: bool) -> String {
        if self.seconds >= 1e300 {
            return "more time, disk and memory than can be written down".to_owned();
        }
        let lead = if can_exist { "about" } else { "at least" };
        let (time, disk) = (words::duration(self.seconds), words::disk(self.disk_bytes.ceil()));
        format!("{lead} {time}, {disk} of disk and {} of memory", words::memory(self.memory_bytes))
    }
}
