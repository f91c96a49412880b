//! The games of rules files of format 2.

use foregone_core::{Error, Options, Stop};
use foregone_engine::Oracle;
use foregone_language::{Position, Scripted};
use foregone_language_search::{Columns, oracle, table};
use foregone_solve::Fastest;

use crate::family::Family;
use crate::handles::Game;
use crate::table_set::{TableSet, table_set};

pub(crate) fn game(game: Scripted) -> Game {
    let names = game.names().clone();
    Game::of(game, names)
}

impl Family for Scripted {
    fn start(&self) -> Result<Position, Error> {
        Ok(Self::start(self))
    }

    fn oracle(&self, options: &Options) -> Result<Oracle<Position>, Stop> {
        Ok(oracle(self, options))
    }

    fn fastest(&self, _: bool) -> Box<dyn Fastest<Position>> {
        Box::new(Columns(self.clone()))
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        table_set(table(self)?, options)
    }

    fn write_array(&self, position: &Position) -> Result<Vec<i8>, Error> {
        Self::write_array(self, position)
    }

    fn read_array(&self, cells: &[i8]) -> Result<Position, Error> {
        Self::read_array(self, cells)
    }

    fn fault(&self, root: &Position) -> Option<Error> {
        Self::fault(self, root)
    }
}
