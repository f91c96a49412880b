//! A part of the user's text that remembers where it stands.

use std::borrow::Cow;
use std::ops::Range;

use foregone_core::{InputError, Message};

/// Some text and its place in the whole.
#[derive(Clone, Copy, Debug)]
pub struct Span<'a> {
    /// The text itself.
    pub text: &'a str,
    start: usize,
}

impl<'a> Span<'a> {
    /// All of a text.
    pub fn whole(text: &'a str) -> Self {
        Self { text, start: 0 }
    }

    /// Some bytes of a text.
    pub fn of(text: &'a str, range: Range<usize>) -> Self {
        Self::whole(text).part(range)
    }

    /// Some bytes of this span, counted from its start.
    #[must_use]
    pub fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, text: &self.text[range] }
    }

    /// Its bytes in the whole.
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Without the characters at each end that pass a test.
    #[must_use]
    pub fn trim_by(self, is_padding: impl Fn(char) -> bool) -> Self {
        let rest = self.text.trim_start_matches(&is_padding);
        Self {
            start: self.start + self.text.len() - rest.len(),
            text: rest.trim_end_matches(is_padding),
        }
    }

    /// Without white space, or the invisible marks that come along with pasted text.
    #[must_use]
    pub fn trim(self) -> Self {
        self.trim_by(|it| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}'..='\u{200f}'))
    }

    /// The parts between the characters that pass a test, empty ones included.
    pub fn split_by(self, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let span = rest.take()?;
            let Some((at, separator)) = span.text.char_indices().find(|it| is_separator(it.1))
            else {
                return Some(span);
            };
            rest = Some(span.part(at + separator.len_utf8()..span.text.len()));
            Some(span.part(0..at))
        })
    }

    /// The parts between one character.
    pub fn split(self, separator: char) -> impl Iterator<Item = Self> {
        self.split_by(move |it| it == separator)
    }

    /// The parts that are not empty.
    pub fn words(self, is_gap: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        self.split_by(is_gap).filter(|word| !word.text.is_empty())
    }

    /// The text without the quotes around it, if it has any, and trimmed.
    pub fn unquoted(self) -> Cow<'a, str> {
        let inside = |open: char, close: char| self.text.strip_prefix(open)?.strip_suffix(close);
        match inside('"', '"').or_else(|| inside('“', '”')) {
            Some(text) if text.contains('"') => {
                text.replace("\\\"", "\"").replace("\"\"", "\"").trim().to_owned().into()
            }
            Some(text) => text.trim().into(),
            None => self.text.into(),
        }
    }

    /// A fault here.
    pub fn error(self, cause: impl Into<String>, fix: impl Into<Message>) -> InputError {
        InputError::new(self.range(), cause, fix)
    }
}
