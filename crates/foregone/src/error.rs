//! The one error type.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use foregone_core::{Halt, InputError, TooManyMoves};
use foregone_store::StoreError;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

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
    fix: Option<String>,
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
        Self(Box::new(Details { kind, cause: cause.into(), fix: None, file: None, place: None }))
    }

    /// The same error, with what to do about it.
    #[must_use]
    pub fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fix = Some(fix.into());
        self
    }

    pub(crate) fn input(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, cause).with_fix(fix)
    }

    /// A fault in `text`.
    pub(crate) fn at(text: &str, fault: InputError) -> Self {
        let mut error = Self::input(fault.cause, fault.fix);
        error.0.place = Some(Place::new(text, fault.span));
        error
    }

    pub(crate) fn reading(path: &Path, reason: std::io::Error) -> Self {
        Self::new(ErrorKind::File, format!("cannot read {}: {reason}", path.display()))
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
        let Details { cause, fix, file, place, .. } = &*self.0;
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
        fix.iter().try_for_each(|fix| write!(f, "\nhelp: {fix}"))
    }
}

impl std::error::Error for Error {}

/// Converts the inner crates' errors without naming them in the public interface.
pub(crate) trait Fault {
    fn into_error(self) -> Error;
}

impl Fault for Halt {
    fn into_error(self) -> Error {
        let kind = if self == Self::Cancelled { ErrorKind::Cancelled } else { ErrorKind::Budget };
        Error::new(kind, self.to_string())
    }
}

impl Fault for TooManyMoves {
    fn into_error(self) -> Error {
        Halt::from(self).into_error()
    }
}

impl Fault for StoreError {
    fn into_error(self) -> Error {
        let is_io = matches!(self, Self::Read { .. } | Self::Write { .. });
        Error::new(if is_io { ErrorKind::File } else { ErrorKind::Table }, self.to_string())
    }
}
