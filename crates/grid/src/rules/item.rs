//! Values from a rules file of any format and from the game's name, each with its place.

use std::fmt;
use std::ops::Range;

use foregone_core::{Arrange, InputError, Message, closest, excerpt};
use foregone_formats::Span;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const MOST_FILE_BYTES: usize = 1 << 20;

/// The text that a setting was written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The rules file.
    File,
    /// The game's name.
    Name,
}

/// A fault in a game's settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(pub Source, pub InputError);

/// What TOML can hold, but for dates and fractions. Keys are in lower case.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "they are the types of TOML")]
pub enum Value {
    Text(String),
    Number(i64),
    Flag(bool),
    List(Vec<Item>),
    Table(Vec<(String, Item)>),
}

/// A value, and where it was written.
#[derive(Clone, Debug)]
pub struct Item {
    /// What it is.
    pub value: Value,
    /// Its key, or the first part of that.
    pub key: String,
    pub(super) source: Source,
    span: Range<usize>,
    /// Where the contents of a text start, if they stand there as they are.
    contents: Option<usize>,
}

pub(super) fn parse_toml(text: &str) -> Result<Spanned<DeTable<'_>>, Fault> {
    let fault =
        |span, cause: String, fix: &str| Fault(Source::File, InputError::new(span, cause, fix));
    if text.len() > MOST_FILE_BYTES {
        return Err(fault(0..0, "a rules file holds at most 1 MiB".to_owned(), "shorten it"));
    }
    DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        let line = text.get(span.start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
        let fix = match error.message() {
            message if message.contains("duplicate") => "keep one of them",
            _ if line.contains(['“', '”', '‘', '’']) => "use straight quotes: \"",
            _ if line.contains(['\u{a0}', '\u{200b}']) => {
                "retype the spaces on this line: one is not a plain space"
            }
            _ if ["true", "false"].iter().any(|it| line.to_lowercase().starts_with(it)) => {
                "write true and false in lower case"
            }
            _ => "write each setting as key = value, with quotes around words: board = \"3x3\"",
        };
        fault(span, format!("this is not TOML: {}", excerpt(error.message())), fix)
    })
}

pub(super) fn tidy(word: &str) -> String {
    word.trim().to_lowercase().replace('è', "e")
}

/// The parts between commas, outside brackets and quotes. A colon may stand for a comma before any `=`.
fn split_options(options: Span<'_>) -> impl Iterator<Item = Span<'_>> {
    let (mut parts, mut start, mut depth, mut quote) = (Vec::new(), 0, 0_usize, None);
    let mut characters = options.text.char_indices();
    let mut is_value = false;
    while let Some((at, character)) = characters.next() {
        match (character, quote) {
            ('\\', Some('"')) => drop(characters.next()),
            (_, Some(open)) => quote = quote.filter(|_| character != open),
            ('"' | '\'', _) if options.text[..at].trim_end().ends_with(['=', '[', ',', '{']) => {
                quote = Some(character)
            }
            ('[' | '{', _) => depth += 1,
            (']' | '}', _) => depth = depth.saturating_sub(1),
            ('=', _) => is_value = true,
            // The comma of `leaper:2,1` is part of the value.
            (',', _)
                if is_value
                    && options.text[start..at].contains(':')
                    && options.text[at + 1..].starts_with(char::is_numeric) => {}
            (',' | ':', _) if depth == 0 && (character == ',' || !is_value) => {
                parts.push(options.part(start..at));
                (start, is_value) = (at + 1, false);
            }
            _ => {}
        }
    }
    parts.push(options.skip(start));
    parts.into_iter().map(Span::trim).filter(|part| !part.text.is_empty())
}

impl Item {
    /// The entries of a file in their order, each with the bytes of its key.
    pub fn entries(text: &str) -> Result<Vec<(Self, Range<usize>)>, Fault> {
        let table = parse_toml(text)?;
        let entry = |(key, value): (&Spanned<std::borrow::Cow<str>>, _)| {
            Ok((
                Self::of(&tidy(key.get_ref()), value, Source::File, Span::whole(text))?,
                key.span(),
            ))
        };
        let mut entries = table.get_ref().iter().map(entry).collect::<Result<Vec<_>, _>>()?;
        entries.arrange_by(|it| it.1.start);
        Ok(entries)
    }

    /// The same for `[:SIZE][,key=value…]`. A value is TOML, or else bare text.
    pub fn options(options: Span) -> Result<Vec<(Self, Range<usize>)>, Fault> {
        let mut items = Vec::new();
        for part in split_options(options) {
            let (key, value) = match part.text.find('=') {
                Some(at) => (tidy(&part.text[..at]), part.skip(at + 1).trim()),
                None if part.text.starts_with(|it: char| it.is_ascii_digit()) => {
                    ("board".to_owned(), part)
                }
                None => (tidy(part.text), part.part(0..0)),
            };
            let bare = |value| Item {
                value,
                key: key.clone(),
                source: Source::Name,
                span: part.range(),
                contents: None,
            };
            let item = match DeValue::parse(value.text) {
                _ if !part.text.contains('=') && value.text.is_empty() => bare(Value::Flag(true)),
                Ok(parsed) if key != "board" || value.text.starts_with(['"', '\'']) => {
                    Item::of(&key, &parsed, Source::Name, value)?
                }
                _ => Item {
                    contents: Some(value.range().start),
                    ..bare(Value::Text(value.text.to_owned()))
                },
            };
            items.push((item, part.range()));
        }
        Ok(items)
    }

    /// Where some bytes of its text stand, or else all of it.
    pub fn locate(&self, bytes: Range<usize>) -> Range<usize> {
        self.contents.map_or(self.span.clone(), |at| at + bytes.start..at + bytes.end)
    }

    /// A value that was parsed from `text`.
    pub(super) fn of(
        key: &str,
        parsed: &Spanned<DeValue>,
        source: Source,
        text: Span,
    ) -> Result<Self, Fault> {
        let written = text.text.get(parsed.span()).map_or(text, |_| text.part(parsed.span()));
        let inner = |value| Self::of(key, value, source, text);
        let value = match parsed.get_ref() {
            DeValue::String(text) => Some(Value::Text(text.to_string())),
            DeValue::Integer(number) => {
                i64::from_str_radix(number.as_str(), number.radix()).ok().map(Value::Number)
            }
            DeValue::Boolean(flag) => Some(Value::Flag(*flag)),
            DeValue::Array(items) => {
                Some(Value::List(items.iter().map(inner).collect::<Result<_, _>>()?))
            }
            DeValue::Table(table) => {
                let mut entries: Vec<_> = table.iter().collect();
                entries.arrange_by(|entry| entry.0.span().start);
                let entries = entries
                    .into_iter()
                    .map(|(name, value)| Ok((tidy(name.get_ref()), inner(value)?)));
                Some(Value::Table(entries.collect::<Result<_, _>>()?))
            }
            DeValue::Float(_) | DeValue::Datetime(_) => None,
        };
        let cause = || {
            format!("`{}` is not a value that `{}` can have", excerpt(written.text), excerpt(key))
        };
        let value = value.ok_or_else(|| {
            Fault(source, written.error(cause(), "use a small whole number, or put text in quotes"))
        })?;
        let contents = match &value {
            Value::Text(contents) => {
                written.text.find(contents).map(|at| written.range().start + at)
            }
            _ => None,
        };
        Ok(Self { value, key: key.to_owned(), source, span: written.range(), contents })
    }

    pub(super) fn is_from_name(&self) -> bool {
        self.source == Source::Name
    }

    /// A fault in this value.
    pub fn fault(&self, cause: impl Into<String>, fix: impl Into<Message>) -> Fault {
        Fault(self.source, InputError::new(self.span.clone(), cause, fix))
    }

    /// Whether it comes from the game's name.
    pub fn is_typed(&self) -> bool {
        matches!(self.source, Source::Name)
    }

    /// The fault of a value of the wrong kind.
    pub fn misfit(&self, fix: impl Into<String>) -> Fault {
        self.fault(
            format!("{} is not a value that `{}` can have", excerpt(&self.to_string()), self.key),
            fix,
        )
    }

    /// Reads a text with `parse`, whose faults are then placed within it.
    pub fn parse<T>(
        &self,
        example: &str,
        parse: impl FnOnce(&str) -> Result<T, InputError>,
    ) -> Result<T, Fault> {
        let Value::Text(text) = &self.value else {
            return Err(self.misfit(format!("write it in quotes, as in \"{example}\"")));
        };
        parse(text).map_err(|error| {
            let span = self.locate(error.span.clone());
            Fault(self.source, InputError { span, ..error })
        })
    }

    /// The items of a list, or else this one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Reads a whole number.
    pub fn number(&self, range: std::ops::RangeInclusive<i64>) -> Result<i64, Fault> {
        let number = match &self.value {
            Value::Number(number) => Some(*number),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        let fix = || format!("use a whole number from {} to {}", range.start(), range.end());
        number.filter(|number| range.contains(number)).ok_or_else(|| self.misfit(fix()))
    }

    /// Reads one of some words. `yes` and `no` also stand for true and false.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Fault> {
        let word = match &self.value {
            Value::Text(text) => tidy(text),
            _ => self.to_string(),
        };
        let word = match word.as_str() {
            "true" | "on" | "1" => "yes",
            "false" | "off" | "0" => "no",
            word => word,
        };
        let names = choices.iter().map(|choice| choice.0);
        choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).ok_or_else(|| {
            self.misfit(match closest(word, names.clone()) {
                Some(near) => format!("did you mean \"{near}\"?"),
                None => format!("use one of: {}", names.collect::<Vec<_>>().join(", ")),
            })
        })
    }
}

/// As TOML, on one line.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| {
            let escape = |it: char| match it {
                '"' | '\\' | '\n' => it.escape_default().to_string(),
                _ if it.is_control() => format!("\\u{:04x}", u32::from(it)),
                _ => it.to_string(),
            };
            format!("\"{}\"", text.chars().map(escape).collect::<String>())
        };
        match &self.value {
            Value::Text(text) => f.write_str(&quoted(text)),
            Value::Number(number) => write!(f, "{number}"),
            Value::Flag(flag) => write!(f, "{flag}"),
            Value::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(","))
            }
            Value::Table(entries) => {
                let entries: Vec<_> =
                    entries.iter().map(|(key, item)| format!("{}={item}", quoted(key))).collect();
                write!(f, "{{{}}}", entries.join(","))
            }
        }
    }
}
