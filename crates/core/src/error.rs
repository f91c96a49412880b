//! The error that users see.

use std::fmt;
use std::ops::Range;

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::{InputError, Message, Remedy, Wording, in_rust};

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name, position or option cannot be used as it is written.
    Input,
    /// A file could not be read or written.
    File,
    /// A table is missing, damaged, or not the one that its name promises.
    Table,
    /// The work does not fit the time or memory allowed.
    Budget,
    /// A [`Canceller`](crate::Canceller) stopped the work.
    Cancelled,
}

impl ErrorKind {
    /// The name that JSON uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::File => "file",
            Self::Table => "table",
            Self::Budget => "budget",
            Self::Cancelled => "cancelled",
        }
    }
}

/// Why there is no answer. It prints as the cause, the place and the fix.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    cause: String,
    fix: Message,
    wording: Wording,
    file: Option<String>,
    place: Option<Place>,
}

/// The offending part of a user's text, with a little of its line on each side.
#[derive(Clone, Debug)]
struct Place {
    line: usize,
    column: usize,
    is_only_line: bool,
    before: String,
    offending: String,
    after: String,
}

impl Place {
    fn new(text: &str, span: Range<usize>) -> Self {
        const CONTEXT: usize = 50;
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = text.ceil_char_boundary(span.end.clamp(start, line_end));
        let column = text[line_start..start].chars().count();
        let shown = |part: &str, skip: usize| {
            let mut rest = part.chars().skip(skip).map(|it| if it.is_control() { ' ' } else { it });
            let kept: String = rest.by_ref().take(CONTEXT).collect();
            let dots = |is_cut: bool| if is_cut { "..." } else { "" };
            format!("{}{kept}{}", dots(skip > 0), dots(rest.next().is_some()))
        };
        Self {
            line: 1 + text[..start].matches('\n').count(),
            column: column + 1,
            is_only_line: !text.trim_end().contains('\n'),
            before: shown(&text[line_start..start], column.saturating_sub(CONTEXT)),
            offending: shown(&text[start..end], 0),
            after: shown(&text[end..line_end], 0),
        }
    }
}

impl Error {
    /// An error that a front end has found for itself.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        let (cause, fix) = (cause.into(), Message::default());
        Self(Box::new(Details { kind, cause, fix, wording: in_rust, file: None, place: None }))
    }

    /// The same error, with what to do about it.
    #[must_use]
    pub fn with_fix(self, fix: impl Into<String>) -> Self {
        self.with_advice(fix)
    }

    /// The same error, with its remedies in a front's own words.
    #[must_use]
    pub fn worded(mut self, wording: Wording) -> Self {
        self.0.wording = wording;
        self
    }

    /// The settings and calls that the fix suggests.
    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.0.fix.remedies()
    }

    /// The same error, for text that starts on a line of a file. Lines count from 1.
    #[must_use]
    pub fn in_file(mut self, name: &str, first_line: usize) -> Self {
        self.0.file = Some(name.to_owned());
        if let Some(place) = &mut self.0.place {
            place.line = place.line.saturating_add(first_line.saturating_sub(1));
        }
        self
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the offending text, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// The column of the offending text, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.column)
    }

    /// `{"error": {"kind", "message"}}`, with `line` and `column` where there is a place.
    pub fn to_json(&self) -> String {
        let mut fields = json!({ "kind": self.0.kind.name(), "message": self.to_string() });
        if let Some(place) = &self.0.place {
            fields["line"] = place.line.into();
            fields["column"] = place.column.into();
        }
        json!({ "error": fields }).to_string()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { cause, fix, wording, file, place, .. } = &*self.0;
        match (file, place) {
            (Some(file), Some(place)) => write!(f, "{file}, line {}: ", place.line)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(place)) if !place.is_only_line => write!(f, "line {}: ", place.line)?,
            (None, _) => {}
        }
        f.write_str(cause)?;
        if let Some(Place { before, offending, after, .. }) = place {
            let line = format!("{before}{offending}{after}");
            if !line.trim().is_empty() {
                let (indent, marks) =
                    (" ".repeat(before.width()), "^".repeat(offending.width().max(1)));
                write!(f, "\n    {}\n    {indent}{marks}", line.trim_end())?;
            }
        }
        let fix = fix.worded(*wording);
        if fix.is_empty() { Ok(()) } else { write!(f, "\nhelp: {fix}") }
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl Error {
    pub fn input(cause: impl Into<String>, fix: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Input, cause).with_advice(fix)
    }

    /// A fault in `text`.
    pub fn at(text: &str, fault: InputError) -> Self {
        let mut error = Self::input(fault.cause, fault.fix);
        error.0.place = Some(Place::new(text, fault.span));
        error
    }

    /// As [`Error::with_fix`], for a fix that may hold remedies.
    #[must_use]
    pub fn with_advice(mut self, fix: impl Into<Message>) -> Self {
        self.0.fix = fix.into();
        self
    }
}
