//! The draughts family behind the common interface.

mod array;
mod drawing_rule;
mod means;
mod oracle;
pub(crate) mod picture;
pub(crate) mod scene;
mod sweep;
mod tables;

use foregone_core::{Budget, Halt};
use foregone_draughts::tables::{Folder, Method};
use foregone_draughts::{Form, FormTask, MOST_PIECES, Position, Rules, Sparse};
use foregone_markov::UBig;
use foregone_proof::{Mill, Rejection};

use crate::endgames::{CitedTables, Commands, instructions};
use crate::error::Fault;
use crate::family::{Cited, Family, MOST_BOUND_CELLS, Names, Task};
use crate::report::{Layout, Solution};
use crate::tables::TableSet;
use crate::{Error, Game, Options, Picture, words};

pub(crate) fn game(rules: Rules) -> Game {
    Game::of(
        Sparse::new(rules),
        Names::new([rules.full_name(), rules.short_name()], rules.sentence()),
    )
}

impl Family for Sparse {
    type Oracle = drawing_rule::AnyRuleOracle;

    fn start(&self) -> Result<Position, Error> {
        Self::start(self).ok_or_else(|| {
            let cause =
                format!("this board starts with over {} pieces", words::grouped(MOST_PIECES));
            Error::input(cause, "give a position")
        })
    }

    fn sides(&self, position: &Position) -> [&str; 2] {
        [position.to_move().name(), position.to_move().other().name()]
    }

    fn draw(&self, position: &Position) -> Option<String> {
        foregone_draughts::draw(self.rules(), position)
    }

    fn picture(&self, position: &Position, solution: Option<&Solution>) -> Result<Picture, Error> {
        picture::draw(self, position, solution)
    }

    fn is_starter_to_move(&self, position: &Position) -> bool {
        position.to_move() == self.rules().first
    }

    fn lay_out(&self, position: &Position) -> Result<Layout, Error> {
        scene::lay_out(self, position)
    }

    fn write_array(&self, position: &Position) -> Result<Vec<i8>, Error> {
        array::write(self, position)
    }

    fn read_array(&self, cells: &[i8]) -> Result<Position, Error> {
        array::read(self, cells)
    }

    fn scatter(&self, pieces: u32, random: &mut fastrand::Rng) -> Result<Option<Position>, Error> {
        array::scatter(self, pieces, random).map(Some)
    }

    fn perft(
        &self,
        position: &Position,
        depth: u32,
        paths: bool,
        budget: &Budget,
    ) -> Result<u128, Halt> {
        self.rules().run_fastest(CountLines { position, depth, paths, budget })
    }

    fn run_fastest<T: Task>(&self, root: &Position, task: T) -> T::Output {
        self.rules().run_fastest(OnForm { root, task })
    }

    fn placements(&self, budget: &Budget) -> Result<(UBig, String), Error> {
        let board = self.rules().board;
        if board.width.max(board.height) > Rules::MOST_COUNTED_SIDE {
            let fix = format!("use a board of up to {0}x{0}", Rules::MOST_COUNTED_SIDE);
            return Err(Error::input(
                "this board is too large for its placements to be counted",
                fix,
            ));
        }
        let meaning = "the boards with at least one piece, no more pieces a side than the start has, \
                       and no man on its crowning row";
        Ok((self.rules().placements(budget).map_err(Fault::into_error)?, meaning.to_owned()))
    }

    fn naive_bounds(&self, _root: &Position) -> [Option<(UBig, String)>; 2] {
        let squares = self.rules().board.squares() as usize;
        let meaning = || format!("5^{squares}: a dark square is empty or has one of 4 pieces");
        [(squares <= MOST_BOUND_CELLS).then(|| (UBig::from(5_u8).pow(squares), meaning())), None]
    }

    fn citable(
        &self,
        root: &Position,
        may_hold_root: bool,
        options: &Options,
    ) -> Result<Box<dyn Cited<Position>>, Error> {
        let pieces = root.pieces().len() as u32 + u32::from(may_hold_root);
        CitedTables::below(folder(self, options)?, pieces, options)
    }

    fn cited(
        &self,
        names: &[String],
        options: &Options,
        budget: &Budget,
    ) -> Result<Box<dyn Cited<Position>>, Error> {
        CitedTables::named(folder(self, options)?, names, options, budget)
    }

    fn check_mill(
        &self,
        position: &Position,
        mill: &Mill,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        foregone_proof::check_mill(self, position, mill, budget)
    }

    fn oracle(&self, options: &Options) -> Result<Self::Oracle, Error> {
        Ok(Self::Oracle::new(*self, oracle::DraughtsOracle::new(folder(self, options)?, options)))
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        Ok(Box::new(Commands { folder: folder(self, options)?, options: options.clone() }))
    }
}

struct OnForm<'a, T> {
    root: &'a Position,
    task: T,
}

impl<T: Task> FormTask for OnForm<'_, T> {
    type Output = T::Output;

    fn run<F: Form>(self, form: F) -> T::Output {
        self.task.run(&form, &form.pack(self.root), F::heap_bytes(self.root.pieces().len()))
    }
}

struct CountLines<'a> {
    position: &'a Position,
    depth: u32,
    paths: bool,
    budget: &'a Budget,
}

impl FormTask for CountLines<'_> {
    type Output = Result<u128, Halt>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        let form = form.with_each_route(self.paths);
        foregone_solve::perft(&form, &form.pack(self.position), self.depth, self.budget)
    }
}

fn folder(game: &Sparse, options: &Options) -> Result<Folder, Error> {
    Ok(Folder::new(&options.table_root()?, *game.rules()))
}

fn method(options: &Options) -> Result<Method, Error> {
    Ok(instructions(options)?.map_or(Method::General, Method::Rows))
}
