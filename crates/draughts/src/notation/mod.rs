//! Reads and writes squares, positions and moves.

mod diagram;
mod fen;
mod moves;
mod squares;

use foregone_core::{InputError, Notation};

use crate::form::Form;
use crate::sparse::{Move, Position, Sparse};

pub use diagram::{Marks, draw};

impl Notation for Sparse {
    fn parse_position(&self, text: &str) -> Result<Position, InputError> {
        match diagram::is_drawing(text) {
            true => diagram::parse(self.rules(), text),
            false => fen::parse(self.rules(), text, 0..text.len()),
        }
    }

    fn write_position(&self, position: &Position) -> String {
        fen::write(self.rules(), position)
    }

    fn play_text(&self, from: &Position, moves: &str) -> Result<Position, InputError> {
        moves::play(self, from, moves)
    }

    fn write_moves(&self, _from: &Position, moves: &[Move]) -> Vec<String> {
        moves::write_all(self.rules(), moves)
    }
}

/// A part of the user's text that remembers where it stands.
#[derive(Clone, Copy)]
struct Snippet<'a> {
    text: &'a str,
    start: usize,
}

impl<'a> Snippet<'a> {
    fn whole(text: &'a str) -> Self {
        Self { text, start: 0 }
    }

    fn span(self) -> std::ops::Range<usize> {
        self.start..self.start + self.text.len()
    }

    fn split_at(self, at: usize) -> (Self, Self) {
        let (left, right) = self.text.split_at(at);
        (Self { text: left, ..self }, Self { text: right, start: self.start + at })
    }

    /// Splits after the longest prefix whose characters all pass.
    fn take_while(self, passes: impl Fn(char) -> bool) -> (Self, Self) {
        self.split_at(self.text.find(|next| !passes(next)).unwrap_or(self.text.len()))
    }

    fn trim_by(self, is_padding: impl Fn(char) -> bool) -> Self {
        let rest = self.take_while(&is_padding).1;
        Self { text: rest.text.trim_end_matches(is_padding), ..rest }
    }

    fn trim(self) -> Self {
        self.trim_by(is_blank)
    }

    fn split(self, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let (part, tail) = rest?.take_while(|next| !is_separator(next));
            rest = tail.text.chars().next().map(|first| tail.split_at(first.len_utf8()).1);
            Some(part)
        })
    }

    /// What follows `prefix`, in either case.
    fn after(self, prefix: &str) -> Option<Self> {
        let head = self.text.get(..prefix.len())?;
        head.eq_ignore_ascii_case(prefix).then(|| self.split_at(prefix.len()).1)
    }

    fn quoted(self) -> String {
        format!("`{}`", foregone_core::excerpt(self.text))
    }

    fn error(self, cause: impl Into<String>, fix: impl Into<String>) -> InputError {
        InputError::new(self.span(), cause, fix)
    }
}

/// White space, and the invisible marks that come along with pasted text.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}'..='\u{200f}')
}

/// A hyphen, or what a word processor makes of one.
fn is_dash(character: char) -> bool {
    matches!(character, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}
