//! What a family of games supplies, so that one solver and one set of reports serve them all.

use foregone_core::{Budget, Halt, Notation, Outcome};

use crate::error::Fault;
use crate::report::{Estimate, Solution};
use crate::tables::TableSet;
use crate::{Error, Options, Picture};

/// What every answer says of its game.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    /// With every option.
    pub(crate) full: String,
    /// As a user would type it.
    pub(crate) short: String,
    /// The rules in a sentence.
    pub(crate) rules: String,
}

/// One game, with all that the reports need beyond its moves and notation.
pub(crate) trait Family: Notation + Send + Sized + 'static {
    type Oracle: Oracle<Self>;

    fn names(&self) -> Names;

    fn start(&self) -> Result<Self::Position, Error>;

    /// The name of the side to move, then of its opponent.
    fn sides(&self, position: &Self::Position) -> [&'static str; 2];

    /// The board in text, unless it is too large.
    fn draw(&self, position: &Self::Position) -> Option<String>;

    fn picture(
        &self,
        position: &Self::Position,
        solution: Option<&Solution>,
    ) -> Result<Picture, Error>;

    /// With `paths`, each route of a move counts by itself.
    fn perft(
        &self,
        position: &Self::Position,
        depth: u32,
        paths: bool,
        budget: &Budget,
    ) -> Result<u128, Halt>;

    fn oracle(&self, options: &Options) -> Result<Self::Oracle, Error>;

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error>;
}

/// Knows the outcomes of some positions, and can learn more.
pub(crate) trait Oracle<F: Family>: Send + 'static {
    /// The outcome of a position, if that needs no real work.
    fn outcome(&mut self, position: &F::Position, budget: &Budget)
    -> Result<Option<Outcome>, Stop>;

    /// Does the work that gives the outcome of every position reachable from `root`.
    fn learn(&mut self, root: &F::Position, options: &Options, budget: &Budget)
    -> Result<(), Stop>;
}

/// Why work ended early.
pub(crate) enum Stop {
    /// The answer is unknown for a reason, and the estimate is of the work that would give it.
    Undecided(String, Option<Estimate>),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Cancelled => Self::Failed(halt.into_error()),
            _ => Self::Undecided(halt.to_string(), None),
        }
    }
}
