//! Tables by material. A family says what its own are, and the commands and proofs are shared.

mod cited;
mod commands;

use std::hash::Hash;
use std::path::Path;

use foregone_core::simd::Instructions;
use foregone_core::{Budget, Halt, Outcome, Progress};
use foregone_store::shelf::Cost;
use foregone_store::{StoreError, TableError, TableFile};

pub(crate) use self::cited::CitedTables;
pub(crate) use self::commands::Commands;
use crate::error::Fault;
use crate::family::{Family, Names, Shortfall, Stop};
use crate::report::Estimate;
use crate::tables::memory_argument;
use crate::{Builder, Error, Options, words};

/// Estimates are rough and finished tables are kept, so a build may start with this much less
/// time than it is thought to need.
pub(crate) const OPTIMISM: f64 = 1.5;

pub(crate) type PositionOf<E> = <<E as Endgames>::Family as foregone_core::Game>::Position;

/// One job of a plan.
pub(crate) struct Step<S> {
    pub(crate) name: String,
    /// The jobs for parts of a table that must come first.
    pub(crate) parts: Vec<String>,
    pub(crate) reads: Vec<S>,
    pub(crate) writes: Vec<S>,
    pub(crate) cost: Cost,
}

/// The folder of one game's tables. A slice is one table.
pub(crate) trait Endgames: Clone + Send + Sync + 'static {
    type Family: Family;
    type Slice: Copy + Eq + Hash + Send + Sync;
    /// The missing tables among some, in building order.
    type Plan: Send + Sync;
    /// Some tables, open for probing.
    type Reader;

    const MOST_PIECES: u32;

    /// The full name and the rules are those of the tables, and the short name is the user's game.
    fn names(&self) -> Names;
    fn path(&self) -> &Path;

    /// Whether the tables hold the game's own values, and not only bounds on them.
    fn is_exact(&self) -> bool {
        true
    }

    fn name(&self, slice: Self::Slice) -> String;
    fn slice_called(&self, name: &str) -> Option<Self::Slice>;
    fn pieces(slice: Self::Slice) -> u32;
    fn up_to(&self, pieces: u32) -> Vec<Self::Slice>;
    /// The slice itself, and each that a move can lead to.
    fn needed_to_verify(&self, slice: Self::Slice) -> Vec<Self::Slice>;

    fn has(&self, slice: Self::Slice) -> bool;
    fn list(&self) -> Result<Vec<Self::Slice>, StoreError>;
    fn open(&self, slice: Self::Slice) -> Result<TableFile, StoreError>;
    fn remove(&self, most_pieces: u32) -> Result<Vec<(Self::Slice, u64)>, StoreError>;
    fn verify(
        &self,
        slices: &[Self::Slice],
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<(), TableError>;

    fn plan_up_to(
        &self,
        pieces: u32,
        options: &Options,
        budget: &Budget,
    ) -> Result<Self::Plan, Error>;
    /// Plans the tables that play can reach from a position.
    fn plan_from(
        &self,
        root: &PositionOf<Self>,
        options: &Options,
        budget: &Budget,
    ) -> Result<Self::Plan, Error>;
    /// Plans some tables, and those that they lead to.
    fn plan_slices(&self, slices: &[Self::Slice], options: &Options) -> Result<Self::Plan, Error>;
    /// Plans one job by its name. It also gives the tables that are then finished, or on their way.
    fn plan_job(
        &self,
        name: &str,
        options: &Options,
        budget: &Budget,
    ) -> Result<(Self::Plan, Vec<Self::Slice>), Error>;
    /// Plans the tables for as many of some positions as the budget allows.
    fn plan_many(
        &self,
        positions: &[&PositionOf<Self>],
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Self::Plan>, Error>;
    fn steps(&self, plan: &Self::Plan) -> Vec<Step<Self::Slice>>;
    /// What a plan needs, and whether tables can be that large.
    fn cost(plan: &Self::Plan) -> (Cost, bool);
    fn build(
        &self,
        plan: &Self::Plan,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Vec<Self::Slice>, TableError>;

    fn reader(&self, slices: Vec<Self::Slice>, most_bytes: u64) -> Self::Reader;
    fn probe(
        reader: &Self::Reader,
        position: &PositionOf<Self>,
    ) -> Result<Option<(Outcome, Self::Slice)>, StoreError>;
    /// The outcome of each position whose table is on disk.
    fn look_up(
        &self,
        positions: &[&PositionOf<Self>],
        budget: &Budget,
    ) -> Result<Vec<Option<Outcome>>, TableError>;
}

/// The instructions for a kernel, or none for the general solver.
pub(crate) fn instructions(options: &Options) -> Result<Option<Instructions>, Error> {
    let instructions = match options.builder {
        Builder::Auto => Instructions::best(),
        Builder::Avx512 => Instructions::Avx512,
        Builder::Avx2 => Instructions::Avx2,
        Builder::Portable => Instructions::Portable,
        Builder::General => return Ok(None),
    };
    match instructions.is_available() {
        true => Ok(Some(instructions)),
        false => Err(Error::input(
            format!("this processor cannot run the {instructions:?} builder"),
            "leave the choice of builder to foregone",
        )),
    }
}

pub(crate) fn estimate(cost: Cost, command: Option<String>) -> Estimate {
    let Cost { seconds, disk_bytes, memory_bytes, .. } = cost;
    Estimate { seconds, disk_bytes: disk_bytes.ceil(), memory_bytes: memory_bytes.ceil(), command }
}

pub(crate) fn seconds_left(budget: &Budget) -> f64 {
    budget.time_left().map_or(f64::INFINITY, |left| left.as_secs_f64())
}

pub(crate) fn fits(cost: Cost, seconds: f64, budget: &Budget) -> bool {
    cost.seconds <= seconds && cost.memory_bytes <= budget.memory as f64
}

/// Says why the work stopped, what whole tables would need, and which command would try again.
pub(crate) fn undecided(
    [game, position, cause]: [&str; 3],
    (cost, is_possible): (Cost, bool),
    options: &Options,
    budget: &Budget,
) -> Stop {
    let command = is_possible.then(|| {
        let (memory, tables) =
            (memory_argument(cost.memory_bytes, budget), options.tables_argument());
        format!("foregone solve {game} {} --time none{memory}{tables}", words::quoted(position))
    });
    let estimate = estimate(cost, command);
    let reason = format!("{cause}; the tables that would settle it need {}", estimate.in_words());
    Stop::Undecided(Shortfall { estimate: Some(estimate), ..Shortfall::new(reason) })
}

/// Sets the end of the time or memory apart from a fault.
pub(crate) fn unless_halted<T>(result: Result<T, TableError>) -> Result<Result<T, Halt>, Stop> {
    match result {
        Err(TableError::Halt(halt)) if halt != Halt::Cancelled => Ok(Err(halt)),
        other => Ok(Ok(other?)),
    }
}

impl Fault for TableError {
    fn into_error(self) -> Error {
        match self {
            Self::Store(fault) => fault.into_error(),
            Self::Halt(halt) => halt.into_error(),
        }
    }
}

impl From<TableError> for Stop {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Store(fault) => Self::Failed(fault.into_error()),
            TableError::Halt(halt) => halt.into(),
        }
    }
}
