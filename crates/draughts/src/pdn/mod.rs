//! Portable Draughts Notation, as people and programs really write it.

mod game_type;
mod inference;
mod replay;
mod syntax;
mod write;

use foregone_core::InputError;
use foregone_formats::Span;
pub(crate) use game_type::read_variant;
pub use inference::infer_rules;
pub use replay::{Ply, Replay};
pub use syntax::{OwnWord, read, read_with};
pub(crate) use syntax::{move_length, result_at, starts_game};
pub use write::{Movetext, Notes};

/// One game's text, cut into its parts.
#[derive(Clone, Debug)]
pub struct Record<'a> {
    /// All of it.
    pub text: Span<'a>,
    /// Each tag's name, and its value as it stands between the quotes.
    pub tags: Vec<(Span<'a>, Span<'a>)>,
    /// The position that a `/FEN "…"/` command sets up, in place of any in a tag.
    command: Option<Span<'a>>,
    /// The moves, and what stands among them.
    pub items: Vec<Item<'a>>,
    /// The result that ends the moves.
    pub ending: Option<Span<'a>>,
    /// What was repaired, and where.
    pub repairs: Vec<(Span<'a>, &'static str)>,
    /// The first thing that could not be read.
    pub fault: Option<InputError>,
}

/// A part of a game's moves.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    /// A move of the main line.
    Move(Span<'a>),
    /// Such as `!?`, just after a move.
    Mark(Span<'a>),
    /// The text of a comment.
    Comment(Span<'a>),
    /// A variation or a numbered glyph, which is kept as it is.
    Aside(Span<'a>),
}

impl<'a> Record<'a> {
    /// A position with no play, from some text of another form.
    pub fn of_position(text: Span<'a>, tags: Vec<(Span<'a>, Span<'a>)>) -> Self {
        let (items, ending, repairs, fault) = Default::default();
        Self { text, tags, command: Some(text), items, ending, repairs, fault }
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<Span<'a>> {
        self.tags.iter().find(|tag| tag.0.text.eq_ignore_ascii_case(name)).map(|tag| tag.1.trim())
    }

    /// The set-up position, if there is one.
    pub fn setup(&self) -> Option<Span<'a>> {
        self.command.or(self.tag("FEN")).filter(|fen| !fen.text.is_empty())
    }

    /// The main line.
    pub fn moves(&self) -> impl Iterator<Item = Span<'a>> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Move(text) = item { Some(*text) } else { None })
    }
}

/// The text that a tag's value stands for.
pub fn unescaped(value: &str) -> String {
    value.replace("\\\"", "\"")
}
