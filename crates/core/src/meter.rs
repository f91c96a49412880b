//! Turns work done into progress reports, and notices when to stop.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use crate::{Budget, Stop};

/// Measures a whole run. Work is counted in the seconds that it was estimated to take.
pub struct Meter<'a> {
    budget: &'a Budget,
    started: Instant,
    total_seconds: f64,
    done_nanoseconds: AtomicU64,
}

/// One step of a run, such as the solving of one material.
pub struct Stage<'a> {
    meter: &'a Meter<'a>,
    task: String,
    /// The bits of a float.
    seconds: AtomicU64,
}

impl<'a> Meter<'a> {
    /// A run that is estimated to take so long.
    pub fn new(total_seconds: f64, budget: &'a Budget) -> Self {
        let done_nanoseconds = AtomicU64::new(0);
        Self { budget, started: Instant::now(), total_seconds, done_nanoseconds }
    }

    /// A step that is estimated to take `seconds` of the total.
    pub fn stage(&'a self, task: String, seconds: f64) -> Stage<'a> {
        Stage { meter: self, task, seconds: seconds.to_bits().into() }
    }
}

impl Stage<'_> {
    fn seconds(&self) -> f64 {
        f64::from_bits(self.seconds.load(Ordering::Relaxed))
    }

    /// A step that comes before this one's own work, and takes some of its estimated seconds.
    #[must_use]
    pub fn split_off(&self, task: String, seconds: f64) -> Self {
        self.seconds.store((self.seconds() - seconds).max(0.0).to_bits(), Ordering::Relaxed);
        self.meter.stage(task, seconds)
    }

    /// Reports that another `share` of this step is done.
    pub fn advance(&self, share: f64) {
        /// The estimate counts for this many seconds of measurement, which steadies early reports.
        const PRIOR_SECONDS: f64 = 0.5;
        let meter = self.meter;
        let added = (share * self.seconds() * 1e9) as u64;
        let done =
            (meter.done_nanoseconds.fetch_add(added, Ordering::Relaxed) + added) as f64 / 1e9;
        let pace = (meter.started.elapsed().as_secs_f64() + PRIOR_SECONDS) / (done + PRIOR_SECONDS);
        let left = (meter.total_seconds - done).max(0.0) * pace;
        meter.budget.tell(&self.task, Some((done / meter.total_seconds).min(1.0)), Some(left));
    }

    /// Fails once the run should stop.
    pub fn check(&self) -> Result<(), Stop> {
        self.meter.budget.check()
    }

    /// The budget of the run.
    pub fn budget(&self) -> &Budget {
        self.meter.budget
    }
}
