//! What is asked of a chain or a race.

use std::collections::BTreeSet;

use foregone_core::{Error, excerpt};
use foregone_formats::number;
use foregone_markov::{MOST_STEPS, Precision, RBig};

/// The way to find a mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The shortcut where it applies, and the equations for the rest.
    #[default]
    Auto,
    /// The first-passage equations.
    Linear,
    /// The shortcut for the return time of a reversible chain.
    Reversible,
    /// Simulation, which estimates and proves nothing.
    Simulation,
    /// Each that applies, side by side.
    All,
}

/// A question about a chain. Each method returns it with one thing changed or added.
#[derive(Clone, Debug, Default)]
pub struct Question {
    pub(crate) from: Option<String>,
    pub(crate) to: Vec<String>,
    pub(crate) is_mean_only: bool,
    pub(crate) is_exact: bool,
    within: Vec<u64>,
    quantiles: Vec<String>,
    pub(crate) method: Method,
    pub(crate) walks: Option<u64>,
    pub(crate) seed: u64,
    pub(crate) shows_equations: bool,
}

impl Question {
    /// The time to return to the start: `a1` on a board, or a model's `init` state.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where the walk starts.
    #[must_use]
    pub fn from(self, state: &str) -> Self {
        Self { from: Some(state.to_owned()), ..self }
    }

    /// Adds a target. A walk takes at least one step, even from a target.
    #[must_use]
    pub fn to(mut self, state: &str) -> Self {
        self.to.push(state.to_owned());
        self
    }

    /// Whether to find only the chance of arrival and the mean, which is quicker.
    #[must_use]
    pub fn mean_only(self, is_mean_only: bool) -> Self {
        Self { is_mean_only, ..self }
    }

    /// Whether to insist on fractions, however long they take.
    #[must_use]
    pub fn exact(self, is_exact: bool) -> Self {
        Self { is_exact, ..self }
    }

    /// Adds the chance of arriving within so many steps.
    #[must_use]
    pub fn within(mut self, steps: u64) -> Self {
        self.within.push(steps);
        self
    }

    /// Adds a quantile to those at 0.5 and 0.9. It is text, such as `0.99` or `2/3`, to be exact.
    #[must_use]
    pub fn quantile(mut self, chance: &str) -> Self {
        self.quantiles.push(chance.to_owned());
        self
    }

    /// The way to find the mean.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Also runs so many walks. The simulating methods run 100,000 by default.
    #[must_use]
    pub fn simulate(self, walks: u64) -> Self {
        Self { walks: Some(walks), ..self }
    }

    /// The seed of the simulation. It is 0 by default.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether to write out the first-passage equations.
    #[must_use]
    pub fn equations(self, shows_equations: bool) -> Self {
        Self { shows_equations, ..self }
    }

    pub(crate) fn precision(&self) -> Precision {
        if self.is_exact { Precision::Exact } else { Precision::Automatic }
    }

    /// The numbers of steps to find the chance within, in order.
    pub(crate) fn limits(&self) -> Result<Vec<u64>, Error> {
        if let Some(steps) = self.within.iter().find(|&&steps| steps > MOST_STEPS) {
            return Err(Error::input(format!("{steps} steps are too many"), "use at most 2^53"));
        }
        Ok(Vec::from_iter(BTreeSet::from_iter(self.within.iter().copied())))
    }

    /// The chances to find quantiles at, in order.
    pub(crate) fn levels(&self, with_usual: bool) -> Result<Vec<RBig>, Error> {
        let usual = ["0.5", "0.9"].into_iter().filter(|_| with_usual);
        let level = |text: &str| {
            let cause = format!("`{}` is not a chance for a quantile", excerpt(text));
            let fix = "give a number above 0 and up to 1, such as 0.99 or 99%";
            let level =
                number::parse(text).filter(|level| *level > RBig::ZERO && *level <= RBig::ONE);
            level.ok_or_else(|| Error::input(cause, fix))
        };
        let texts = usual.chain(self.quantiles.iter().map(String::as_str));
        texts.map(level).collect::<Result<BTreeSet<_>, _>>().map(Vec::from_iter)
    }
}
