//! Chess behind the common interface.

mod array;
mod oracle;
mod picture;
mod tables;

use foregone_chess::tables::Folder;
use foregone_chess::{Chess, Color, Position};
use foregone_core::{Budget, GameName, Halt, InputError, Notation};
use foregone_markov::UBig;

use crate::endgames::{CitedTables, Commands};
use crate::family::{Cited, Family, Names, Task};
use crate::report::{Layout, Solution};
use crate::tables::TableSet;
use crate::{Error, Game, Options, Picture};

/// The plies with no capture or move of a pawn after which a draw can be claimed.
const FIFTY_MOVES: u32 = 100;

fn names() -> Names {
    Names::new([Chess::NAME; 2].map(str::to_owned), Chess::RULES.to_owned())
}

pub(crate) fn game(name: &GameName) -> Result<Game, InputError> {
    let fix = "write just `chess`";
    match (name.size, name.options.first()) {
        (_, Some(option)) => Err(InputError::new(option.span.clone(), "chess has no options", fix)),
        (None | Some((8, 8)), _) => Ok(Game::of(Chess, names())),
        _ => Err(InputError::new(name.size_span.clone(), "chess is played on 8x8 only", fix)),
    }
}

fn folder(options: &Options) -> Result<Folder, Error> {
    Ok(Folder::new(&options.table_root()?))
}

impl Family for Chess {
    type Oracle = oracle::ChessOracle;

    fn start(&self) -> Result<Position, Error> {
        Ok(Position::start())
    }

    fn sides(&self, position: &Position) -> [&str; 2] {
        [position.to_move(), !position.to_move()].map(|color| Self::SIDES[color as usize])
    }

    fn draw(&self, position: &Position) -> Option<String> {
        Some(position.draw())
    }

    fn picture(&self, position: &Position, solution: Option<&Solution>) -> Result<Picture, Error> {
        Ok(picture::draw(position, solution))
    }

    fn is_starter_to_move(&self, position: &Position) -> bool {
        position.to_move() == Color::White
    }

    fn lay_out(&self, position: &Position) -> Result<Layout, Error> {
        Ok(picture::lay_out(position))
    }

    fn write_array(&self, position: &Position) -> Result<Vec<i8>, Error> {
        Ok(array::write(position))
    }

    fn read_array(&self, cells: &[i8]) -> Result<Position, Error> {
        array::read(cells)
    }

    fn scatter(&self, pieces: u32, random: &mut fastrand::Rng) -> Result<Option<Position>, Error> {
        array::scatter(pieces, random).map(Some)
    }

    fn perft(
        &self,
        position: &Position,
        depth: u32,
        _paths: bool,
        budget: &Budget,
    ) -> Result<u128, Halt> {
        foregone_solve::perft(self, position, depth, budget)
    }

    fn run_fastest<T: Task>(&self, root: &Position, task: T) -> T::Output {
        task.run(self, root, 0)
    }

    fn placements(&self, _budget: &Budget) -> Result<(UBig, String), Error> {
        let meaning = "the boards with a king a side, no pawn on an end rank, and no more promoted \
                       pieces than missing pawns; checks are ignored";
        Ok((Self::placements(), meaning.to_owned()))
    }

    fn naive_bounds(&self, _root: &Position) -> [Option<(UBig, String)>; 2] {
        [
            Some((
                UBig::from(13_u8).pow(64),
                "13^64: a square is empty or has one of 12 men".to_owned(),
            )),
            None,
        ]
    }

    fn warning(
        &self,
        root: &Position,
        plies: u32,
        line: impl FnOnce() -> Vec<String>,
    ) -> Option<String> {
        let line = if root.quiet_plies() + plies > FIFTY_MOVES { line() } else { return None };
        let mut position = root.clone();
        // A mate on the hundredth ply stands, so the last position is not looked at.
        for (played, name) in line.iter().enumerate() {
            if position.quiet_plies() >= FIFTY_MOVES {
                let when =
                    if played == 0 { "at once".to_owned() } else { format!("after ply {played}") };
                return Some(format!(
                    "the best line breaks the fifty-move rule {when}, so under that rule the position may be a draw"
                ));
            }
            position = self.play_text(&position, name).ok()?;
        }
        None
    }

    fn oracle(&self, options: &Options) -> Result<Self::Oracle, Error> {
        oracle::ChessOracle::new(folder(options)?, options)
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        Ok(Box::new(Commands { folder: folder(options)?, options: options.clone() }))
    }

    fn citable(
        &self,
        root: &Position,
        may_hold_root: bool,
        options: &Options,
    ) -> Result<Box<dyn Cited<Position>>, Error> {
        // No table has castling rights, so those of as many men do not hold such a root.
        let is_as_large = may_hold_root || !root.castling_rooks().is_empty();
        CitedTables::below(folder(options)?, root.men() + u32::from(is_as_large), options)
    }

    fn cited(
        &self,
        names: &[String],
        options: &Options,
        budget: &Budget,
    ) -> Result<Box<dyn Cited<Position>>, Error> {
        CitedTables::named(folder(options)?, names, options, budget)
    }
}
