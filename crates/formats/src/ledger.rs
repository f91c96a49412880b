//! The rule for every reader: what a file says is used, named in a notice, or refused.

use foregone_core::{Message, excerpt};

use crate::Span;

const MOST_NAMED: usize = 3;
const MOST_NOTICES: usize = 20;

/// The bytes of a text that a reader has accounted for. It names all the rest, so that no guess of
/// a reader's can drop anything unseen.
#[derive(Clone, Debug)]
pub struct Ledger<'a> {
    text: &'a str,
    /// A bit for each byte.
    is_used: Vec<u64>,
    notices: Vec<Message>,
}

impl<'a> Ledger<'a> {
    /// Nothing of the text is accounted for yet.
    pub fn new(text: &'a str) -> Self {
        Self { text, is_used: vec![0; text.len().div_ceil(64)], notices: Vec::new() }
    }

    /// All of the text.
    pub fn whole(&self) -> Span<'a> {
        Span::whole(self.text)
    }

    /// Records that a part was understood.
    pub fn used(&mut self, part: Span) {
        let (mut at, end) = (part.range().start, part.range().end);
        while at < end {
            let bits = (end - at).min(64 - at % 64);
            self.is_used[at / 64] |= u64::MAX >> (64 - bits) << (at % 64);
            at += bits;
        }
    }

    /// Says what was assumed or left out, unless that has been said.
    pub fn notice(&mut self, notice: impl Into<Message>) {
        let notice = notice.into();
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Says that the field of some name, such as a column or an attribute, is not used.
    pub fn left_out(&mut self, kind: &str, name: Span) {
        // A file may have a name of its own for every edge.
        match self.notices.len() < MOST_NOTICES {
            true => self.notice(format!("the {kind} `{}` was left out", excerpt(&name.unquoted()))),
            false => self.notice("further fields were left out"),
        }
    }

    /// Some parts by their lines and words, as in ``line 3 `a,b` and 2 more``.
    pub fn name(&self, mut parts: impl Iterator<Item = Span<'a>>) -> Option<String> {
        let name = |part: Span| {
            let line = 1 + self.text[..part.range().start].matches('\n').count();
            format!("line {line} `{}`", excerpt(part.trim().text))
        };
        let named: Vec<_> = parts.by_ref().take(MOST_NAMED).map(name).collect();
        match parts.count() {
            _ if named.is_empty() => None,
            0 => Some(named.join(", ")),
            more => Some(format!("{} and {more} more", named.join(", "))),
        }
    }

    /// The notices, and one for whatever has not been accounted for.
    pub fn close(mut self) -> Vec<Message> {
        let unused = self.whole().lines().filter_map(|line| {
            let is_used = |at: usize| self.is_used[at / 64] >> (at % 64) & 1 == 1;
            let mut letters = (line.text.char_indices())
                .filter(|&(at, it)| !is_used(line.range().start + at) && it.is_alphanumeric());
            let first = letters.next()?;
            let last = letters.next_back().unwrap_or(first);
            Some(line.part(first.0..last.0 + last.1.len_utf8()))
        });
        let notice = self.name(unused).map(|it| format!("this was not read as data: {it}").into());
        self.notices.extend(notice);
        self.notices
    }
}
