//! Tic-tac-toe, Connect Four and the games of rules files.

use foregone_core::{Budget, Error, Names, Options, Stop, split_array};
use foregone_engine::Oracle;
use foregone_grid::{Plain, Position, Rules};
use foregone_grid_search::{count_quickly, estimate_plies, table};
use foregone_solve::{Census, Fastest, Size};

use crate::family::{Family, Figure};
use crate::handles::Game;
use crate::table_set::{TableSet, table_set};

pub(crate) fn game(rules: Rules) -> Game {
    let names = Names::new(rules.names.clone(), rules.sentence());
    Game::of(Plain::new(rules), names)
}

impl Family for Plain {
    fn start(&self) -> Result<Position, Error> {
        Ok(Self::start(self))
    }

    fn oracle(&self, options: &Options) -> Result<Oracle<Position>, Stop> {
        foregone_grid_search::oracle(self, options)
    }

    fn fastest(&self, _: bool) -> Box<dyn Fastest<Position>> {
        foregone_grid_search::fastest(self)
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        table_set(table(self)?, options)
    }

    fn write_array(&self, position: &Position) -> Result<Vec<i8>, Error> {
        Ok(self.numbers(position))
    }

    fn read_array(&self, cells: &[i8]) -> Result<Position, Error> {
        let (cells, is_first) = split_array(cells, self.rules().board.cells().len() as u64)?;
        self.read_numbers(cells, is_first).map_err(|fault| Error::input(fault.cause, fault.fix))
    }

    fn size(&self, root: &Position, depth: Option<u32>, budget: &Budget) -> Option<Size> {
        estimate_plies(self, root, depth, budget).as_deref().map(Size::of_plies)
    }

    fn count_quickly(
        &self,
        root: &Position,
        depth: Option<u32>,
        budget: &Budget,
    ) -> Result<Option<Census>, Stop> {
        count_quickly(self, root, depth, budget)
    }

    fn placements(&self, _budget: &Budget) -> Result<Figure, Error> {
        let resting =
            if self.rules().has_gravity() { ", each resting on the one below" } else { "" };
        let meaning = format!(
            "the boards with at least one piece, and as many of each side's as play can leave{resting}"
        );
        Ok((Self::placements(self), meaning))
    }

    fn naive_bounds(&self, root: &Position) -> [Option<Figure>; 2] {
        let meaning = if self.rules().only_places() {
            "each square is empty or has either side's piece"
        } else {
            "the pieces' places alone, with no turn or ages"
        };
        let boards = (self.naive_boards(root), meaning.to_owned());
        let orderings = self
            .naive_orderings(root)
            .map(|it| (it, "ways to fill the board, ignoring wins".to_owned()));
        [Some(boards), orderings]
    }
}
