//! A part of the user's text that remembers where it stands.

use std::borrow::Cow;
use std::ops::Range;

use foregone_core::{InputError, Message, excerpt};
use unicode_normalization::{UnicodeNormalization, is_nfc};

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
    #[inline]
    #[must_use]
    pub fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, text: &self.text[range] }
    }

    /// All but its first bytes.
    #[inline]
    #[must_use]
    pub fn skip(self, bytes: usize) -> Self {
        Self { start: self.start + bytes, text: &self.text[bytes..] }
    }

    /// Takes some bytes off its front.
    #[inline]
    pub fn take(&mut self, bytes: usize) -> Self {
        std::mem::replace(self, self.skip(bytes)).part(0..bytes)
    }

    /// Splits after the longest prefix whose characters all pass.
    pub fn take_while(mut self, passes: impl Fn(char) -> bool) -> (Self, Self) {
        (self.take(self.text.find(|next| !passes(next)).unwrap_or(self.text.len())), self)
    }

    /// What follows `prefix`, in either case.
    #[inline]
    pub fn after(self, prefix: &str) -> Option<Self> {
        let head = self.text.get(..prefix.len())?;
        head.eq_ignore_ascii_case(prefix).then(|| self.skip(prefix.len()))
    }

    /// Its bytes in the whole.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Without the characters at each end that pass a test.
    #[must_use]
    pub fn trim_by(self, is_padding: impl Fn(char) -> bool) -> Self {
        let rest = self.take_while(&is_padding).1;
        Self { text: rest.text.trim_end_matches(is_padding), ..rest }
    }

    /// Without white space, or the invisible marks that come along with pasted text.
    #[inline]
    #[must_use]
    pub fn trim(self) -> Self {
        self.trim_by(|it| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}'..='\u{200f}'))
    }

    /// The parts between the characters that pass a test, empty ones included.
    pub fn split_by(self, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let (part, tail) = rest?.take_while(|next| !is_separator(next));
            rest = tail.text.chars().next().map(|separator| tail.skip(separator.len_utf8()));
            Some(part)
        })
    }

    /// The parts between one character.
    pub fn split(self, separator: char) -> impl Iterator<Item = Self> {
        self.split_by(move |it| it == separator)
    }

    /// Its lines, without their ends.
    pub fn lines(self) -> impl Iterator<Item = Self> {
        let mut rest = self;
        self.text.split('\n').map(move |line| {
            let taken = rest.take((line.len() + 1).min(rest.text.len()));
            taken.part(0..line.len())
        })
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

    /// The name that it spells. An accent is the same whether or not it is a character of its own.
    pub fn name(self) -> Cow<'a, str> {
        let name = self.unquoted();
        if name.is_ascii() || is_nfc(&name) { name } else { name.nfc().collect::<String>().into() }
    }

    /// The text as a message shows it.
    pub fn quoted(self) -> String {
        format!("`{}`", excerpt(self.text))
    }

    /// A fault whose cause quotes the text, and goes on as in `is not a square`.
    pub fn refusal(self, predicate: &str, fix: impl Into<Message>) -> InputError {
        self.error(format!("{} {predicate}", self.quoted()), fix)
    }

    /// A fault that was found in this text alone, placed within the whole.
    pub fn placed(self, error: InputError) -> InputError {
        let start = self.range().start;
        InputError { span: start + error.span.start..start + error.span.end, ..error }
    }

    /// A fault here.
    pub fn error(self, cause: impl Into<String>, fix: impl Into<Message>) -> InputError {
        InputError::new(self.range(), cause, fix)
    }
}
