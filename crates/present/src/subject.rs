//! What reports and pictures need to know of a game and of a position.

use std::fmt;

use foregone_core::{Error, Names, Notation, Outcome};

use crate::Picture;
use crate::report::{Layout, Solution};

/// A game whose positions can be shown.
pub trait Depicted: Notation {
    /// The name of the side to move, then of its opponent.
    fn sides(&self, position: &Self::Position) -> [&str; 2];

    /// Whether the side that starts the game is to move.
    fn is_starter_to_move(&self, position: &Self::Position) -> bool;

    /// The position as other programs need it, where that is more than what makes it the same.
    fn exported(&self, position: &Self::Position) -> String {
        self.write_position(position)
    }

    /// The board in text, unless there is none or it is too large.
    fn draw(&self, _position: &Self::Position) -> Option<String> {
        None
    }

    /// The board, with the best moves of a solution.
    fn picture(&self, _: &Self::Position, _: Option<&Solution>) -> Result<Picture, Error> {
        Err(no_picture())
    }

    /// The empty board of the picture, and where each piece and move lies on it.
    fn lay_out(&self, _position: &Self::Position) -> Result<Layout, Error> {
        Err(no_picture())
    }
}

fn no_picture() -> Error {
    Error::input("this game has no picture", "print the position")
}

/// A position of any [`Depicted`] game, whose methods these are.
#[allow(missing_docs, reason = "each is a method of the game")]
pub trait Subject: Send + Sync {
    fn names(&self) -> &Names;
    fn text(&self) -> String;
    fn exported(&self) -> String;
    fn moves(&self) -> Result<Vec<String>, Error>;
    fn ending(&self) -> Option<Outcome>;
    fn sides(&self) -> [&str; 2];
    fn is_starter_to_move(&self) -> bool;
    fn draw(&self) -> Option<String>;
    fn picture(&self, solution: Option<&Solution>) -> Result<Picture, Error>;
    fn lay_out(&self) -> Result<Layout, Error>;
}

impl dyn Subject + '_ {
    /// What most reports start with: the game, its rules, the position and the side to move.
    pub(crate) fn heading(&self) -> [String; 4] {
        [
            self.names().full.clone(),
            self.names().rules.clone(),
            self.text(),
            self.sides()[0].to_owned(),
        ]
    }
}

impl fmt::Debug for dyn Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({}, {})", self.names().short, self.text())
    }
}
