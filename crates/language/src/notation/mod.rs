//! Reads and writes positions and moves.

mod arrays;
mod moves;
pub(crate) mod positions;

use std::collections::VecDeque;

use foregone_core::{InputError, Notation};
use foregone_formats::Span;
use rustc_hash::FxHashMap;

pub use self::moves::Named;
pub use self::positions::Contents;
use crate::{Move, Position, Scripted};

impl Notation for Scripted {
    fn parse_position(&self, text: &str) -> Result<Position, InputError> {
        let whole = Span::whole(text);
        self.read_position(whole).or_else(|fault| {
            let (start, first) = (self.start(), text.split_whitespace().next().unwrap_or("."));
            let is_play =
                first.contains(char::is_alphabetic) && self.play_text(&start, first).is_ok();
            match self.play_text(&start, text) {
                played if is_play || (played.is_ok() && !text.trim().is_empty()) => played,
                _ => Err(fault),
            }
        })
    }

    fn write_position(&self, position: &Position) -> String {
        self.text_of(position)
    }

    fn play_text(&self, from: &Position, moves: &str) -> Result<Position, InputError> {
        let words = Span::whole(moves).words(|it| it.is_whitespace() || it == ',');
        let mut words = words.map(foregone_grid::bare_move).filter(|it| !it.text.is_empty());
        words.try_fold(from.clone(), |position, word| self.play_word(&position, word))
    }

    fn write_moves(&self, from: &Position, moves: &[Move]) -> Vec<String> {
        let mut names = FxHashMap::<_, VecDeque<_>>::default();
        for Named { child, name, .. } in self.named(from).unwrap_or_default() {
            names.entry(child).or_default().push_back(name);
        }
        moves
            .iter()
            .map(|it| names.get_mut(&it.child).and_then(VecDeque::pop_front).unwrap_or_default())
            .collect()
    }
}
