//! Handles on a game and a position, which hide the family's own types.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use foregone_core::{GameName, Halt, InputError, closest, excerpt};
use foregone_draughts::{Rules, Sparse};

use crate::error::Fault;
use crate::family::{Family, Names};
use crate::report::{Diagram, Perft, Solution};
use crate::solver::{self, Memory};
use crate::tables::TableSet;
use crate::{Error, Options, Picture, Tables};

/// Far past what can be counted, unless nearly every move is forced.
const MOST_DEPTH: u32 = 1000;

/// A game with all its rules decided. It is cheap to clone.
#[derive(Clone)]
pub struct Game(Arc<dyn AnyGame>);

/// A legal position of one game. It prints in the game's notation, and is cheap to clone.
#[derive(Clone)]
pub struct Position(pub(crate) Arc<dyn AnyPosition>);

impl Game {
    /// The game called `NAME[:WIDTHxHEIGHT][,option=value…]`.
    pub fn new(name: &str) -> Result<Self, Error> {
        let find = || {
            check_is_not_position(name)?;
            let parts = GameName::parse(name)?;
            match Rules::from_name(&parts)? {
                Some(rules) => Ok(Self::of(Sparse::new(rules))),
                None => Err(unknown_game(&parts)),
            }
        };
        find().map_err(|fault| Error::at(name, fault))
    }

    fn of(family: impl Family) -> Self {
        Self(Arc::new(Named { names: family.names(), family }))
    }

    /// The names that [`Game::new`] knows.
    pub fn names() -> Vec<&'static str> {
        Rules::names().collect()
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

    /// The game's tables, in the folder that `options` give.
    pub fn tables(&self, options: &Options) -> Result<Tables, Error> {
        Ok(Tables::new(self.0.tables(options)?))
    }
}

/// A FEN starts with one letter and a colon, and no name does.
fn check_is_not_position(name: &str) -> Result<(), InputError> {
    let fix = "name the game first, as in: checkers \"W:WK27,K23:BK28,12\"";
    match name.trim().as_bytes() {
        [_, b':', ..] | [b'[' | b'@', ..] => {
            Err(InputError::new(0..name.len(), "this is a position, where a game belongs", fix))
        }
        _ => Ok(()),
    }
}

fn unknown_game(parts: &GameName) -> InputError {
    let fix = match closest(&parts.base, Game::names()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the games are: {}", Game::names().join(", ")),
    };
    InputError::new(
        parts.base_span.clone(),
        format!("there is no game called `{}`", excerpt(&parts.base)),
        fix,
    )
}

impl Position {
    /// The game that it belongs to.
    pub fn game(&self) -> Game {
        self.0.game()
    }

    /// The side to move, such as `white`.
    pub fn to_move(&self) -> &'static str {
        self.0.sides()[0]
    }

    /// The legal moves. There are none once the game is over.
    pub fn moves(&self) -> Result<Vec<String>, Error> {
        self.0.moves()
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
        })
    }

    /// A picture of the board.
    pub fn picture(&self) -> Result<Picture, Error> {
        self.0.picture(None)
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
        if depth > MOST_DEPTH {
            return Err(Error::input(
                format!("the depth {depth} is too great"),
                "use at most 1,000",
            ));
        }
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

trait AnyGame: Send + Sync {
    fn names(&self) -> &Names;
    fn start(self: Arc<Self>) -> Result<Position, Error>;
    fn position(self: Arc<Self>, text: &str) -> Result<Position, InputError>;
    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error>;
}

pub(crate) trait AnyPosition: Send + Sync {
    fn game(&self) -> Game;
    fn text(&self) -> String;
    fn sides(&self) -> [&'static str; 2];
    fn draw(&self) -> Option<String>;
    fn moves(&self) -> Result<Vec<String>, Error>;
    fn after(&self, moves: &str) -> Result<Position, InputError>;
    fn picture(&self, solution: Option<&Solution>) -> Result<Picture, Error>;
    fn perft(&self, depth: u32, paths: bool, budget: &foregone_core::Budget) -> Result<u128, Halt>;
    fn solve(
        &self,
        solution: &mut Solution,
        memory: &mut Memory,
        options: &Options,
    ) -> Result<(), Error>;
}

struct Named<F> {
    family: F,
    names: Names,
}

struct Placed<F: Family> {
    game: Arc<Named<F>>,
    position: F::Position,
}

fn place<F: Family>(game: Arc<Named<F>>, position: F::Position) -> Position {
    Position(Arc::new(Placed { game, position }))
}

impl<F: Family> AnyGame for Named<F> {
    fn names(&self) -> &Names {
        &self.names
    }

    fn start(self: Arc<Self>) -> Result<Position, Error> {
        self.family.start().map(|position| place(self, position))
    }

    fn position(self: Arc<Self>, text: &str) -> Result<Position, InputError> {
        self.family.parse_position(text).map(|position| place(self, position))
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        self.family.tables(options)
    }
}

impl<F: Family> AnyPosition for Placed<F> {
    fn game(&self) -> Game {
        Game(self.game.clone())
    }

    fn text(&self) -> String {
        self.game.family.write_position(&self.position)
    }

    fn sides(&self) -> [&'static str; 2] {
        self.game.family.sides(&self.position)
    }

    fn draw(&self) -> Option<String> {
        self.game.family.draw(&self.position)
    }

    fn moves(&self) -> Result<Vec<String>, Error> {
        let family = &self.game.family;
        Ok(family.write_moves(&family.moves(&self.position).map_err(Fault::into_error)?))
    }

    fn after(&self, moves: &str) -> Result<Position, InputError> {
        Ok(place(self.game.clone(), self.game.family.play_text(&self.position, moves)?))
    }

    fn picture(&self, solution: Option<&Solution>) -> Result<Picture, Error> {
        self.game.family.picture(&self.position, solution)
    }

    fn perft(&self, depth: u32, paths: bool, budget: &foregone_core::Budget) -> Result<u128, Halt> {
        self.game.family.perft(&self.position, depth, paths, budget)
    }

    fn solve(
        &self,
        solution: &mut Solution,
        memory: &mut Memory,
        options: &Options,
    ) -> Result<(), Error> {
        solver::solve(&self.game.family, &self.position, solution, memory, options)
    }
}
