//! Lists every position that play can reach, or says early that there are too many.

use std::time::Duration;

use foregone_core::{Budget, Halt, Symmetric};
use foregone_solve::{Limits, least_positions};

use crate::family::{Shortfall, Stop};
use crate::proving::within;
use crate::words;

/// Games that fit this are listed sooner than their size could be judged.
const SMALL_BYTES: u64 = 192 << 20;
const JUDGING_TIME: Duration = Duration::from_secs(2);

/// How many positions a game has.
#[derive(Clone, Copy)]
pub(crate) enum Size {
    About(f64),
    AtLeast(f64),
}

impl Size {
    pub(crate) fn of_plies(plies: &[f64]) -> Self {
        Self::About(plies.iter().sum())
    }

    pub(crate) fn positions(self) -> f64 {
        let (Self::About(positions) | Self::AtLeast(positions)) = self;
        positions.min(1e300)
    }

    /// Gives the size, and then the rest of the reason.
    pub(crate) fn explains(self, rest: &str) -> Stop {
        let (positions, figure) = (self.positions(), words::rough(self.positions()));
        let lead = match self {
            _ if positions >= 1e300 => "",
            Self::About(_) => "about ",
            Self::AtLeast(_) => "over ",
        };
        let reason = format!("play can reach {lead}{figure} positions{rest}");
        Stop::Undecided(Shortfall { positions: Some(positions), ..Shortfall::new(reason) })
    }

    /// Fails if the work is thought to need clearly more than the memory allowed.
    pub(crate) fn check_fits(self, bytes: f64, budget: &Budget) -> Result<(), Stop> {
        let [needed, limit] = [bytes.min(1e300), budget.memory as f64].map(words::memory);
        let lead = if matches!(self, Self::About(_)) { "about" } else { "over" };
        match bytes > 1.1 * budget.memory as f64 {
            true if bytes > 1e21 => {
                Err(self.explains(", which is far more than any machine can hold"))
            }
            true => Err(self.explains(&format!(
                ", which need {lead} {needed}, and the memory limit is {limit}"
            ))),
            false => Ok(()),
        }
    }

    pub(crate) fn halted(self, halt: Halt) -> Stop {
        match halt {
            Halt::OutOfTime | Halt::OutOfMemory => self.explains(&format!(", and {halt}")),
            _ => halt.into(),
        }
    }
}

/// A budget for judging a game's size.
pub(crate) fn judging(budget: &Budget) -> Budget {
    within(budget, JUDGING_TIME)
}

/// Runs `list`, which lists the game within a budget, unless the game is seen to be too large.
pub(crate) fn unless_too_large<G: Symmetric, T>(
    (game, root): (&G, &G::Position),
    limits: Limits,
    size: Option<Size>,
    budget: &Budget,
    list: impl Fn(&Budget) -> Result<T, Halt>,
) -> Result<T, Stop> {
    let [node_bytes, arc_bytes] = limits.bytes::<G::Position>();
    let bytes_each = (node_bytes + 2 * arc_bytes) as f64 / game.symmetries() as f64;
    let size = match size {
        Some(size) => size,
        None => match list(&Budget { memory: budget.memory.min(SMALL_BYTES), ..budget.clone() }) {
            Err(Halt::OutOfMemory) => {
                Size::AtLeast(least_positions(game, root, limits, &judging(budget))?)
            }
            listed => return Ok(listed?),
        },
    };
    size.check_fits(size.positions() * bytes_each, budget)?;
    list(budget).map_err(|halt| size.halted(halt))
}
