//! Chess.

use foregone_chess::{Chess, Position, array};
use foregone_chess_tables::Endgames;
use foregone_core::{Budget, Error, GameName, InputError, Notation, Options, Stop};
use foregone_engine::Oracle;
use foregone_markov::UBig;
use foregone_solve::Fastest;
use foregone_tablebase::{Citations, Cited, Folder, Scheme};

use crate::family::{Family, Figure};
use crate::handles::Game;
use crate::table_set::{TableSet, table_set};

/// The plies with no capture or move of a pawn after which a draw can be claimed.
const FIFTY_MOVES: u32 = 100;

pub(crate) fn game(name: &GameName) -> Result<Game, InputError> {
    let fix = "write just `chess`";
    match (name.size, name.options.first()) {
        (_, Some(option)) => Err(InputError::new(option.span.clone(), "chess has no options", fix)),
        (None | Some((8, 8)), _) => Ok(Game::of(Chess, Endgames.names())),
        _ => Err(InputError::new(name.size_span.clone(), "chess is played on 8x8 only", fix)),
    }
}

impl Family for Chess {
    fn start(&self) -> Result<Position, Error> {
        Ok(Position::start())
    }

    fn oracle(&self, options: &Options) -> Result<Oracle<Position>, Stop> {
        foregone_chess_search::oracle(options)
    }

    fn fastest(&self, _: bool) -> Box<dyn Fastest<Position>> {
        foregone_chess_search::fastest()
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        table_set(Endgames, options)
    }

    fn cite(
        &self,
        which: Citations<Position>,
        options: &Options,
        budget: &Budget,
    ) -> Result<Box<dyn Cited<Position>>, Stop> {
        Folder::new(Endgames, options)?.cite(which, options, budget)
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

    fn placements(&self, _budget: &Budget) -> Result<Figure, Error> {
        let meaning = "the boards with a king a side, no pawn on an end rank, and no more promoted \
                       pieces than missing pawns; checks are ignored";
        Ok((Self::placements(), meaning.to_owned()))
    }

    fn naive_bounds(&self, _root: &Position) -> [Option<Figure>; 2] {
        [
            Some((
                UBig::from(13_u8).pow(64),
                "13^64: a square is empty or has one of 12 men".to_owned(),
            )),
            None,
        ]
    }
}
