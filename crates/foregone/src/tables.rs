//! Work on a game's tables.

use std::fmt;

use foregone_core::{Error, Options};
use foregone_present::report::{TableList, TablePlan, TableStats};

use crate::handles::{Game, Position};
use crate::table_set::{Inner, Scope, TableSet};

/// The tables of one game in one folder, from [`Game::tables`].
///
/// `pieces` means every table of 2 up to that many. Planning and building need it; for the rest,
/// `None` means every table on disk. A game with no material, such as Connect Four, has one table
/// and takes `None`.
pub struct Tables {
    pub(crate) game: Game,
    pub(crate) set: Box<dyn TableSet>,
}

impl Game {
    /// The game's tables, in the folder that `options` give.
    pub fn tables(&self, options: &Options) -> Result<Tables, Error> {
        Ok(Tables { game: self.clone(), set: self.0.tables(options)? })
    }

    /// A draughts game's tables of win, draw or loss alone, which are far smaller and quicker to
    /// build. `per_side` leaves out those in which a side has more pieces.
    pub fn wdl_tables(
        &self,
        per_side: impl Into<Option<u32>>,
        options: &Options,
    ) -> Result<Tables, Error> {
        Ok(Tables { game: self.clone(), set: self.0.wdl_tables(per_side.into(), options)? })
    }
}

impl Tables {
    fn inner<'a>(&self, position: &'a Position) -> Result<Inner<'a>, Error> {
        (position.game() == self.game).then(|| position.0.inner()).ok_or_else(|| {
            Error::input("the position belongs to another game", "use its own game's tables")
        })
    }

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
        self.set.plan(Scope::Reach(self.inner(position)?, &position.to_string()))
    }

    /// As [`Tables::build`], for just the tables that play can reach from a position.
    pub fn build_for(&self, position: &Position) -> Result<TableList, Error> {
        self.set.build(Scope::Reach(self.inner(position)?, &position.to_string()))
    }

    /// Does one job of a plan, unless it is done. The jobs that it comes after must be done.
    pub fn build_slice(&self, name: &str) -> Result<TableList, Error> {
        self.build_slice_of(name, None)
    }

    /// The same, for the plan of so many `pieces`. A job of [`Game::wdl_tables`] then keeps what
    /// larger ones need, so that they do not have to solve it again.
    pub fn build_slice_of(
        &self,
        name: &str,
        pieces: impl Into<Option<u32>>,
    ) -> Result<TableList, Error> {
        let mut built = self.set.build_slice(name, pieces.into())?;
        built.slice = Some(name.to_owned());
        Ok(built)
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
