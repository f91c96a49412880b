//! Chess.

use foregone_chess::{Chess, Position, array};
use foregone_chess_tables::Endgames;
use foregone_core::{Budget, Error, GameName, InputError, Options, Stop};
use foregone_engine::Oracle;
use foregone_markov::UBig;
use foregone_present::report::PositionList;
use foregone_solve::Fastest;
use foregone_tablebase::{Citations, Cited, Folder};

use crate::family::{Family, Figure, breach};
use crate::handles::Game;
use crate::mining::{self, Criteria};
use crate::table_set::{TableSet, table_set};

pub(crate) fn game(name: &GameName) -> Result<Game, InputError> {
    let mut game = Chess::PLAIN;
    for option in &name.options {
        (option.key == "draws").then_some(()).ok_or_else(|| option.unknown(&["draws"]))?;
        game.has_rule = option.choice(&[("fifty", true), ("official", true), ("none", false)])?;
    }
    match name.size {
        None | Some((8, 8)) => Ok(Game::of(game, game.names())),
        _ => Err(InputError::new(
            name.size_span.clone(),
            "chess is played on 8x8 only",
            "write just `chess`",
        )),
    }
}

impl Family for Chess {
    fn start(&self) -> Result<Position, Error> {
        Ok(self.adopt(Position::start()))
    }

    fn oracle(&self, options: &Options) -> Result<Oracle<Position>, Stop> {
        foregone_chess_search::oracle(*self, options)
    }

    fn fastest(&self, _: bool) -> Box<dyn Fastest<Position>> {
        foregone_chess_search::fastest()
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        table_set(Endgames(*self), options)
    }

    fn find(
        &self,
        game: &Game,
        (material, criteria): (&str, &Criteria),
        options: &Options,
    ) -> Result<PositionList, Error> {
        mining::find((game, self, Endgames(*self)), material, criteria, options)
    }

    fn cite(
        &self,
        which: Citations<Position>,
        options: &Options,
        budget: &Budget,
    ) -> Result<Box<dyn Cited<Position>>, Stop> {
        Folder::new(Endgames(*self), options)?.cite(which, options, budget)
    }

    fn write_array(&self, position: &Position) -> Result<Vec<i8>, Error> {
        let is_fresh = !self.has_rule || position.quiet_plies() == 0;
        let counted = || {
            Error::input(
                "an array cannot hold the count of a drawing rule",
                "give the position as text",
            )
        };
        is_fresh.then(|| array::write(position)).ok_or_else(counted)
    }

    fn read_array(&self, cells: &[i8]) -> Result<Position, Error> {
        array::read(cells).map(|it| self.adopt(it))
    }

    fn scatter(&self, pieces: u32, random: &mut fastrand::Rng) -> Result<Option<Position>, Error> {
        array::scatter(pieces, random).map(|it| Some(self.adopt(it)))
    }

    fn warning(
        &self,
        root: &Position,
        plies: u32,
        line: impl FnOnce() -> Vec<String>,
    ) -> Option<String> {
        let ruled = Some(Self { has_rule: true }).filter(|_| !self.has_rule)?;
        breach(
            (&ruled, ruled.adopt(root.clone())),
            plies,
            line,
            ["the fifty-move rule", Self::NAME],
        )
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
