//! Reads and writes squares, positions and moves.

mod diagram;
mod fen;
pub mod hub;
mod moves;
mod squares;
mod wrapping;

use foregone_core::{InputError, Notation};
use foregone_formats::Span;

use crate::form::Form;
use crate::sparse::{Move, Position, Sparse};

pub use diagram::{Marks, draw};

impl Notation for Sparse {
    fn parse_position(&self, text: &str) -> Result<Position, InputError> {
        match Span::whole(text) {
            link if wrapping::is_link(link) => wrapping::read_link(self, link.trim()),
            game if wrapping::is_game(game) => wrapping::read_game(self, text),
            _ if diagram::is_drawing(text) => diagram::parse(self.rules(), text),
            fen => fen::parse(self.rules(), fen),
        }
    }

    fn write_position(&self, position: &Position) -> String {
        fen::write(self.rules(), position)
    }

    fn play_text(&self, from: &Position, moves: &str) -> Result<Position, InputError> {
        match crate::pdn::starts_game(Span::whole(moves).trim().text) {
            true => wrapping::play_game(self, from, moves),
            false => moves::play(self, from, moves),
        }
    }

    fn write_moves(&self, _from: &Position, moves: &[Move]) -> Vec<String> {
        moves::write_all(self.rules(), moves)
    }
}

/// White space, and the invisible marks that come along with pasted text.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}'..='\u{200f}')
}

/// A hyphen, or what a word processor makes of one.
pub(crate) fn is_dash(character: char) -> bool {
    matches!(character, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}
