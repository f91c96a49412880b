//! Shows progress on standard error: one changing line on a terminal, and a few lines in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use foregone::Progress;

/// Work that is quicker than this needs no display.
const LEAST_SECONDS: f64 = 0.25;
const REDRAW_EVERY: Duration = Duration::from_millis(100);
/// A log gets a line each time the work has run a fifth longer, within these bounds.
const LOG_EVERY: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(60)];
const BAR_WIDTH: usize = 20;
/// Narrower than any usual terminal, since a line that wraps cannot be redrawn.
const LINE_WIDTH: usize = 78;

pub(crate) struct ProgressLine {
    is_quiet: bool,
    is_terminal: bool,
    state: Mutex<Option<Timing>>,
}

struct Timing {
    started: Instant,
    last_shown: Option<Instant>,
}

impl ProgressLine {
    pub(crate) fn new(is_quiet: bool) -> Self {
        Self { is_quiet, is_terminal: io::stderr().is_terminal(), state: Mutex::new(None) }
    }

    pub(crate) fn show(&self, progress: Progress<'_>) {
        let Some(mut state) = self.state.try_lock().ok().filter(|_| !self.is_quiet) else { return };
        let now = Instant::now();
        let timing = state.get_or_insert(Timing { started: now, last_shown: None });
        let elapsed = now - timing.started;
        let is_due = match timing.last_shown {
            None => elapsed.as_secs_f64() + progress.seconds_left.unwrap_or(0.0) > LEAST_SECONDS,
            Some(last) if self.is_terminal => now - last > REDRAW_EVERY,
            Some(last) => now - last > (elapsed / 5).clamp(LOG_EVERY[0], LOG_EVERY[1]),
        };
        if !is_due {
            return;
        }
        timing.last_shown = Some(now);
        let text = match self.is_terminal {
            true => {
                let bar =
                    progress.fraction.map(|done| "#".repeat((done * BAR_WIDTH as f64) as usize));
                let bar = bar.map(|bar| format!("[{bar:-<BAR_WIDTH$}] ")).unwrap_or_default();
                format!("\r{:LINE_WIDTH$.LINE_WIDTH$}", format!("{bar}{progress}"))
            }
            false => format!("{progress}\n"),
        };
        let _ = io::stderr().write_all(text.as_bytes());
    }

    /// Makes way for an answer.
    pub(crate) fn clear(&self) {
        let timing = self.state.lock().unwrap_or_else(PoisonError::into_inner).take();
        if self.is_terminal && timing.is_some_and(|timing| timing.last_shown.is_some()) {
            let _ = write!(io::stderr(), "\r{:LINE_WIDTH$}\r", "");
        }
    }
}
