//! Work on a game's tables.

use std::fmt;

use foregone_core::Budget;

use crate::Error;
use crate::report::{TableList, TablePlan, TableStats};

/// One family's tables. Each method is that of [`Tables`].
pub(crate) trait TableSet: Send + Sync {
    fn plan(&self, pieces: Option<u32>) -> Result<TablePlan, Error>;
    fn build(&self, pieces: Option<u32>) -> Result<TableList, Error>;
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
pub struct Tables(Box<dyn TableSet>);

impl Tables {
    pub(crate) fn new(set: Box<dyn TableSet>) -> Self {
        Self(set)
    }

    /// What [`Tables::build`] would do, and what that would cost.
    pub fn plan(&self, pieces: impl Into<Option<u32>>) -> Result<TablePlan, Error> {
        self.0.plan(pieces.into())
    }

    /// Builds the missing tables, and lists those that it wrote.
    ///
    /// Each is kept as soon as it is finished, so a build that is stopped can be run again.
    pub fn build(&self, pieces: impl Into<Option<u32>>) -> Result<TableList, Error> {
        self.0.build(pieces.into())
    }

    /// The tables on disk.
    pub fn list(&self, pieces: impl Into<Option<u32>>) -> Result<TableList, Error> {
        self.0.list(pieces.into())
    }

    /// The wins, draws and losses in each table.
    pub fn stats(&self, pieces: impl Into<Option<u32>>) -> Result<TableStats, Error> {
        self.0.stats(pieces.into())
    }

    /// Rechecks every value against its children, and lists the tables. A wrong one is an error.
    pub fn verify(&self, pieces: impl Into<Option<u32>>) -> Result<TableList, Error> {
        self.0.verify(pieces.into())
    }

    /// Deletes tables, and lists them.
    pub fn remove(&self, pieces: impl Into<Option<u32>>) -> Result<TableList, Error> {
        self.0.remove(pieces.into())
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
