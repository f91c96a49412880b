//! Finds the lines of a table in what a program has printed.

use crate::Span;

const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];

/// The part of a text that holds a table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lines<'a> {
    body: Span<'a>,
    /// What ends a row.
    ends: &'static [char],
    /// What was understood before the table, and after it.
    pub(crate) frame: [Span<'a>; 2],
    /// Whether the frame says that each column is the state left.
    pub(crate) is_transposed: bool,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let (mut body, nothing) = (Span::whole(text), Span::of(text, 0..0));
        // R's markovchain package describes a chain before it prints the matrix.
        let is_r = |line: &Span| line.text.trim_start().starts_with("The transition matrix  (by ");
        let preface = body.lines().take(1000).find(is_r);
        let before = body.take(preface.map_or(0, |line| line.range().end));
        let is_transposed = preface.is_some_and(|line| line.text.contains("(by col"));
        let plain = Self { body, ends: &['\n'], frame: [before, nothing], is_transposed };
        plain.in_brackets().unwrap_or(plain)
    }

    /// In a nested list such as `[[0, 1], [1, 0]]` or `{{0, 1}, {1, 0}}`, each inner list is a row.
    fn in_brackets(self) -> Option<Self> {
        let first = self.all().find(|line| !is_filler(*line) && uncommented(*line).is_none())?;
        let at = first.text.find(['[', '{'])?;
        let (before, after) = (first.text[..at].trim_end(), first.text[at + 1..].trim_start());
        let inside = self.body.skip(first.range().start - self.body.range().start + at + 1);
        let closer: &[char] = if first.text[at..].starts_with('[') { &[']'] } else { &['}'] };
        let is_bare = before.is_empty() || before.ends_with(['=', '(']);
        // R prints `[,1]` above a column and `[1,]` beside a row.
        let is_r =
            after.trim_start_matches(char::is_numeric).starts_with(",]") || after.starts_with(',');
        let is_set = closer == ['}'] && !inside.trim().text.starts_with('{');
        let end = inside.text.rfind(closer).filter(|_| is_bare && !is_r && !is_set)?;
        let (body, tail) = (inside.part(0..end), inside.skip(end + 1));
        let marks = tail.take_while(|it| ").'T".contains(it)).0;
        let is_transposed = marks.text.contains('\'') || marks.text.ends_with(".T");
        Some(Self {
            body,
            ends: if body.text.contains(closer) { closer } else { &[';', '\n'] },
            frame: [self.body.part(0..body.range().start - self.body.range().start), marks],
            is_transposed,
        })
    }

    /// Every line that is not empty.
    pub(crate) fn all(self) -> impl Iterator<Item = Span<'a>> {
        let is_list = self.ends != ['\n'];
        let is_padding = move |it: char| is_list && (it.is_whitespace() || "[{,;".contains(it));
        let lines = self.body.split_by(move |it| self.ends.contains(&it));
        lines.map(move |line| line.trim_by(is_padding)).filter(|line| !line.trim().text.is_empty())
    }
}

/// Whether a line only frames a table: a rule, a fence, or what MATLAB and Julia print above one.
pub(crate) fn is_filler(line: Span) -> bool {
    let text = line.trim().text;
    let is_name = |name: &str| name.chars().all(|it| it.is_alphanumeric() || "_[]".contains(it));
    match text.as_bytes() {
        [b'`' | b's' | b'"', ..]
            if ["```", "sep=", "\"sep="].iter().any(|it| text.starts_with(it)) =>
        {
            true
        }
        [b'-' | b'+' | b'|' | b':' | b'=', ..] => {
            text.contains("---") && text.chars().all(|it| "-+|:= \t".contains(it))
        }
        [.., b'='] => is_name(text[..text.len() - 1].trim_end()),
        [.., b':'] => text.trim_start_matches(char::is_numeric).starts_with('×'),
        _ => false,
    }
}

/// What follows the marks of a line that starts as a comment does.
pub fn uncommented(line: Span<'_>) -> Option<Span<'_>> {
    let line = line.trim();
    let mark = COMMENT_MARKS.iter().find(|mark| line.text.starts_with(**mark))?;
    let is_failed_cell = |error: &&str| line.text.starts_with(error);
    let errors = ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"];
    (!errors.iter().any(is_failed_cell)).then(|| line.take_while(|it| mark.contains(it)).1)
}
