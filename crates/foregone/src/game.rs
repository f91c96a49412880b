//! Handles on a game and a position, which hide the family's own types.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use foregone_core::Halt;

use crate::erased::{AnyGame, AnyPosition, Named};
use crate::error::Fault;
use crate::family::{Family, Names};
use crate::report::{Count, Diagram, Odds, Perft, Placements, Scene, ending_sentence};
use crate::{Error, OddsQuestion, Options, Picture, Tables, Text, catalogue};

/// Far past what can be counted, unless nearly every move is forced.
const MOST_DEPTH: u32 = 1000;

/// A game with all its rules decided. It is cheap to clone.
#[derive(Clone)]
pub struct Game(pub(crate) Arc<dyn AnyGame>);

/// A legal position of one game. It prints in the game's notation, and is cheap to clone.
#[derive(Clone)]
pub struct Position(pub(crate) Arc<dyn AnyPosition>);

impl Game {
    /// The game called `NAME[:WIDTHxHEIGHT][,option=value…]`.
    ///
    /// The path of a `.toml` rules file, and `graph:FILE`, make it read that file.
    pub fn new(name: &str) -> Result<Self, Error> {
        catalogue::find(name, |path| Text::read(path))
    }

    /// As [`Game::new`], but it opens no file: `text` stands for the one that the name gives.
    pub fn from_text(name: &str, text: &str) -> Result<Self, Error> {
        catalogue::find(name, |path| Text::from_reader(path, text.as_bytes()))
    }

    /// As [`Game::new`], but it refuses a name that needs a file. Use it for names from strangers.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        catalogue::find(name, |_| {
            Err(Error::input(
                "this game needs a file, and none is opened here",
                "give the file's contents",
            ))
        })
    }

    pub(crate) fn of(family: impl Family, names: Names) -> Self {
        Self(Arc::new(Named { names, family }))
    }

    /// The built-in games.
    pub fn names() -> Vec<&'static str> {
        catalogue::built_in().collect()
    }

    /// What was assumed in reading the game's file.
    pub fn notices(&self) -> &[String] {
        &self.0.names().notices
    }

    /// The full name, with every option.
    pub fn name(&self) -> &str {
        &self.0.names().full
    }

    /// The rules in a sentence.
    pub fn rules(&self) -> &str {
        &self.0.names().rules
    }

    /// The starting position.
    pub fn start(&self) -> Result<Position, Error> {
        self.0.clone().start()
    }

    /// Reads a position in any form that people use.
    pub fn position(&self, text: &str) -> Result<Position, Error> {
        self.0.clone().position(text).map_err(|fault| Error::at(text, fault))
    }

    /// Reads a position in the form of [`Position::to_array`].
    pub fn position_from_array(&self, cells: &[i8]) -> Result<Position, Error> {
        self.0.clone().read_array(cells)
    }

    /// The game's tables, in the folder that `options` give.
    pub fn tables(&self, options: &Options) -> Result<Tables, Error> {
        Ok(Tables { game: self.clone(), set: self.0.tables(options)? })
    }

    /// Counts by formula the arrangements of pieces, whether or not play can reach them.
    pub fn placements(&self, options: &Options) -> Result<Placements, Error> {
        let (placements, meaning) = self.0.placements(&options.budget(None))?;
        Ok(Placements {
            game: self.name().to_owned(),
            rules: self.rules().to_owned(),
            placements,
            meaning,
        })
    }
}

impl Position {
    /// The game that it belongs to.
    pub fn game(&self) -> Game {
        self.0.game()
    }

    /// The side to move, such as `white`.
    pub fn to_move(&self) -> &str {
        self.0.sides()[0]
    }

    /// The legal moves. There are none once the game is over.
    pub fn moves(&self) -> Result<Vec<String>, Error> {
        self.0.moves()
    }

    /// The position after each of [`Position::moves`].
    pub fn children(&self) -> Result<Vec<Self>, Error> {
        self.0.children()
    }

    /// A number for each square in reading order, and then one for the side to move.
    ///
    /// The side that starts the game is positive, and an empty square is 0. A piece is 1, a
    /// draughts king is 2, and pieces that vanish are numbered from the oldest. In chess, a pawn to
    /// a king are 1 to 6, a rook that may castle is 7, and a pawn that can be taken en passant is 8.
    pub fn to_array(&self) -> Result<Vec<i8>, Error> {
        self.0.array()
    }

    /// The position after some moves, such as `11-15 23-19`.
    pub fn after(&self, moves: &str) -> Result<Self, Error> {
        self.0.after(moves).map_err(|fault| Error::at(moves, fault))
    }

    /// The board and the legal moves.
    pub fn diagram(&self) -> Result<Diagram, Error> {
        let game = self.game();
        Ok(Diagram {
            game: game.name().to_owned(),
            rules: game.rules().to_owned(),
            position: self.to_string(),
            to_move: self.to_move().to_owned(),
            board: self.0.draw(),
            legal_moves: self.moves()?,
            ending: self.0.ending().map(|ending| ending_sentence(self.0.sides(), ending)),
        })
    }

    /// A picture of the board.
    pub fn picture(&self) -> Result<Picture, Error> {
        self.0.picture(None)
    }

    /// The board of [`Position::picture`] in parts, for a front that lets people point at it.
    pub fn scene(&self) -> Result<Scene, Error> {
        Scene::new(self, self.0.lay_out()?)
    }

    /// Counts the positions that play can reach from here, and the games.
    ///
    /// With a `depth` of up to 1,000, it counts only what lies within that many plies.
    pub fn count(&self, depth: impl Into<Option<u32>>, options: &Options) -> Result<Count, Error> {
        let mut count = Count::unknown(self, depth.into().map(checked_depth).transpose()?);
        options.on_threads(|| self.0.count(&mut count, options))??;
        Ok(count)
    }

    /// The chance of each result from here, when one side or both move at random.
    pub fn odds(&self, question: &OddsQuestion, options: &Options) -> Result<Odds, Error> {
        let mut odds = Odds::unknown(self, question);
        options.on_threads(|| self.0.odds(&mut odds, options))??;
        Ok(odds)
    }

    /// Counts the lines of play of `depth` plies, up to 1,000.
    pub fn perft(&self, depth: u32, options: &Options) -> Result<Perft, Error> {
        self.count_lines(depth, false, options)
    }

    /// As [`Position::perft`], but each route of a capture counts as a move of its own.
    pub fn perft_paths(&self, depth: u32, options: &Options) -> Result<Perft, Error> {
        self.count_lines(depth, true, options)
    }

    fn count_lines(&self, depth: u32, paths: bool, options: &Options) -> Result<Perft, Error> {
        checked_depth(depth)?;
        let (game, budget) = (self.game(), options.budget(None));
        let nodes = options.on_threads(|| self.0.perft(depth, paths, &budget))?;
        if nodes == Err(Halt::Cancelled) {
            return Err(Halt::Cancelled.into_error());
        }
        Ok(Perft {
            game: game.name().to_owned(),
            rules: game.rules().to_owned(),
            position: self.to_string(),
            depth,
            paths,
            nodes: nodes.ok(),
            reason: nodes.err().map(|halt| halt.to_string()),
        })
    }
}

pub(crate) fn checked_depth(depth: u32) -> Result<u32, Error> {
    match depth {
        ..=MOST_DEPTH => Ok(depth),
        _ => Err(Error::input(format!("the depth {depth} is too great"), "use at most 1,000")),
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::new(name)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.names().short)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({self})")
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.text())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({}, {self})", self.game())
    }
}
