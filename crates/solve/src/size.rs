//! Judges a game's size, to say early that it has too many positions to list.

use foregone_core::{Budget, Shortfall, Stop, Symmetric, words};

use crate::Limits;
use crate::sample::least_positions;

/// Games that fit this are listed sooner than their size could be judged.
const SMALL_BYTES: u64 = 192 << 20;
const JUDGING_SECONDS: f64 = 2.0;

/// How many positions a game has.
#[derive(Clone, Copy)]
pub enum Size {
    /// An estimate.
    About(f64),
    /// A floor.
    AtLeast(f64),
}

impl Size {
    /// The sum of an estimate for each ply.
    pub fn of_plies(plies: &[f64]) -> Self {
        Self::About(plies.iter().sum())
    }

    /// The figure.
    pub fn positions(self) -> f64 {
        let (Self::About(positions) | Self::AtLeast(positions)) = self;
        positions.min(1e300)
    }

    /// Gives the size, and then the rest of the reason.
    pub fn explains(self, rest: &str) -> Stop {
        let (positions, figure) = (self.positions(), words::rough(self.positions()));
        let lead = match self {
            _ if positions >= 1e300 => "",
            Self::About(_) => "about ",
            Self::AtLeast(_) => "over ",
        };
        let reason = format!("play can reach {lead}{figure} positions{rest}");
        Shortfall { reason: reason.into(), positions: Some(positions), tables: None }.into()
    }

    /// Fails if the work is thought to need clearly more than the memory allowed.
    pub fn check_fits(self, bytes: f64, budget: &Budget) -> Result<(), Stop> {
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

    /// Adds the size to the end of the time or the memory.
    pub fn stopped(self, stop: Stop) -> Stop {
        match stop {
            Stop::OutOfTime | Stop::OutOfMemory => self.explains(&format!(", and {stop}")),
            _ => stop,
        }
    }
}

/// A budget for judging a game's size.
pub fn judging(budget: &Budget) -> Budget {
    budget.within(JUDGING_SECONDS)
}

/// Runs `list`, which lists the game within a budget, unless the game is seen to be too large.
pub fn unless_too_large<G: Symmetric, T>(
    (game, root): (&G, &G::Position),
    limits: Limits,
    size: Option<Size>,
    budget: &Budget,
    list: impl Fn(&Budget) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let [node_bytes, arc_bytes] = limits.bytes::<G::Position>();
    let bytes_each = (node_bytes + 2 * arc_bytes) as f64 / game.symmetries() as f64;
    let size = match size {
        Some(size) => size,
        None => match list(&budget.holding(SMALL_BYTES)) {
            Err(Stop::OutOfMemory) => {
                Size::AtLeast(least_positions(game, root, limits, &judging(budget))?)
            }
            listed => return listed,
        },
    };
    size.check_fits(size.positions() * bytes_each, budget)?;
    list(budget).map_err(|stop| size.stopped(stop))
}
