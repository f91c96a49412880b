//! Work on a game's tables.

use std::fmt;

use foregone_core::{Budget, Outcome};

use crate::report::{TableList, TablePlan, TableStats};
use crate::{Error, Game, Label, Options, Position, words};

/// Which tables to plan or build.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    Pieces(Option<u32>),
    /// All that play can reach from a position of the same game.
    Reach(&'a Position),
}

impl Scope<'_> {
    pub(crate) fn pieces(self) -> Option<u32> {
        match self {
            Self::Pieces(pieces) => pieces,
            Self::Reach(_) => None,
        }
    }

    /// The command that builds these tables of a game.
    pub(crate) fn command(self, game: &str, memory_argument: &str, options: &Options) -> String {
        let which = match self {
            Self::Pieces(pieces) => pieces.map(|it| format!(" --pieces {it}")).unwrap_or_default(),
            Self::Reach(position) => format!(" --for {}", words::quoted(&position.to_string())),
        };
        format!("foregone tables build {game}{which}{memory_argument}{}", options.tables_argument())
    }
}

/// One family's tables. Each method is that of [`Tables`].
pub(crate) trait TableSet: Send + Sync {
    fn plan(&self, scope: Scope) -> Result<TablePlan, Error>;
    fn build(&self, scope: Scope) -> Result<TableList, Error>;
    fn build_slice(&self, name: &str) -> Result<TableList, Error>;
    /// With `may_build`, it first builds those of the missing tables that fit the budget.
    fn look_up(
        &self,
        positions: &[Position],
        may_build: bool,
    ) -> Result<Vec<Option<Outcome>>, Error>;
    fn list(&self, pieces: Option<u32>) -> Result<TableList, Error>;
    fn stats(&self, pieces: Option<u32>) -> Result<TableStats, Error>;
    fn verify(&self, pieces: Option<u32>) -> Result<TableList, Error>;
    fn remove(&self, pieces: Option<u32>) -> Result<TableList, Error>;
}

/// The tables of one game in one folder, from [`Game::tables`](crate::Game::tables).
///
/// `pieces` means every table of 2 up to that many. Planning and building need it; for the rest,
/// `None` means every table on disk. A game with no material, such as Connect Four, has one table
/// and takes `None`.
pub struct Tables {
    pub(crate) game: Game,
    pub(crate) set: Box<dyn TableSet>,
}

impl Tables {
    /// What [`Tables::build`] would do, and what that would cost.
    pub fn plan(&self, pieces: impl Into<Option<u32>>) -> Result<TablePlan, Error> {
        self.set.plan(Scope::Pieces(pieces.into()))
    }

    /// Builds the missing tables, and lists those that it wrote.
    ///
    /// Each is kept as soon as it is finished, so a build that is stopped can be run again.
    pub fn build(&self, pieces: impl Into<Option<u32>>) -> Result<TableList, Error> {
        self.set.build(Scope::Pieces(pieces.into()))
    }

    /// As [`Tables::plan`], for just the tables that play can reach from a position.
    pub fn plan_for(&self, position: &Position) -> Result<TablePlan, Error> {
        self.check_game(position)?;
        self.set.plan(Scope::Reach(position))
    }

    /// As [`Tables::build`], for just the tables that play can reach from a position.
    pub fn build_for(&self, position: &Position) -> Result<TableList, Error> {
        self.check_game(position)?;
        self.set.build(Scope::Reach(position))
    }

    fn check_game(&self, position: &Position) -> Result<(), Error> {
        match position.0.game_name() == self.game.name() {
            true => Ok(()),
            false => Err(Error::input(
                "the position belongs to another game",
                "use its own game's tables",
            )),
        }
    }

    /// Does one job of a plan, unless it is done. The jobs that it comes after must be done.
    pub fn build_slice(&self, name: &str) -> Result<TableList, Error> {
        Ok(TableList { slice: Some(name.to_owned()), ..self.set.build_slice(name)? })
    }

    /// What the tables on disk say of many positions. It builds and searches nothing.
    pub fn look_up(&self, positions: &[Position]) -> Result<Vec<Label>, Error> {
        self.labels(positions, false)
    }

    /// The tables on disk.
    pub fn list(&self, pieces: impl Into<Option<u32>>) -> Result<TableList, Error> {
        self.set.list(pieces.into())
    }

    /// The wins, draws and losses in each table.
    pub fn stats(&self, pieces: impl Into<Option<u32>>) -> Result<TableStats, Error> {
        self.set.stats(pieces.into())
    }

    /// Rechecks every value against its children, and lists the tables. A wrong one is an error.
    pub fn verify(&self, pieces: impl Into<Option<u32>>) -> Result<TableList, Error> {
        self.set.verify(pieces.into())
    }

    /// Deletes tables, and lists them.
    pub fn remove(&self, pieces: impl Into<Option<u32>>) -> Result<TableList, Error> {
        self.set.remove(pieces.into())
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").finish_non_exhaustive()
    }
}

/// The words that give a suggested command enough memory, if `budget` has too little.
pub(crate) fn memory_argument(bytes: f64, budget: &Budget) -> String {
    let mebibytes = (bytes / f64::from(1 << 20)).ceil();
    match mebibytes {
        _ if bytes <= budget.memory as f64 => String::new(),
        ..1024.0 => format!(" --memory {mebibytes}MiB"),
        _ => format!(" --memory {}GiB", (mebibytes / 1024.0).ceil()),
    }
}

pub(crate) fn no_job(name: &str, fix: &str) -> Error {
    Error::input(format!("there is no job called `{}`", foregone_core::excerpt(name)), fix)
}
