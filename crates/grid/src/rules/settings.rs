//! Keys and values from a rules file and from the game's name, each with its place.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use foregone_core::{Arrange, InputError, Message, closest, excerpt};
use foregone_formats::Span;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const MOST_FILE_BYTES: usize = 1 << 20;

/// In the order in which a full name lists them.
pub(super) const KEYS: [&str; 15] = [
    "format", "title", "board", "points", "lines", "start", "place", "supply", "then", "moves",
    "line", "misere", "wrap", "reach", "stuck",
];
pub(super) const SIDES: [&str; 2] = ["first", "second"];
const SIDE_KEYS: [&str; 5] = ["name", "supply", "moves", "reach", "stuck"];
/// Words that people try, and the keys that they mean.
const OTHER_WORDS: [(&str, &str); 13] = [
    ("size", "board"),
    ("width", "board"),
    ("height", "board"),
    ("name", "title"),
    ("gravity", "place"),
    ("pieces", "supply"),
    ("win", "line"),
    ("length", "line"),
    ("connect", "line"),
    ("goal", "reach"),
    ("avoid", "misere"),
    ("vanish", "then"),
    ("setup", "start"),
];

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

#[derive(Clone, Debug)]
pub(super) enum Value {
    Text(String),
    Number(i64),
    Flag(bool),
    List(Vec<Item>),
    Table(Vec<(String, Item)>),
}

/// A value, and where it was written.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub(super) value: Value,
    key: String,
    source: Source,
    span: Range<usize>,
    /// Where the contents of a text start, if they stand there as they are.
    contents: Option<usize>,
}

/// Every setting by its key. A side's keys are dotted, as in `first.moves`.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings(BTreeMap<String, Item>);

impl Settings {
    pub(super) fn from_toml(text: &str) -> Result<Self, Fault> {
        let fault =
            |span, cause: String, fix: &str| Fault(Source::File, InputError::new(span, cause, fix));
        if text.len() > MOST_FILE_BYTES {
            return Err(fault(0..0, "a rules file holds at most 1 MiB".to_owned(), "shorten it"));
        }
        let table = DeTable::parse(text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line =
                text.get(span.start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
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
        })?;
        let mut settings = Self::default();
        for (key, value) in table.get_ref() {
            let name = tidy(key.get_ref());
            match value.get_ref() {
                DeValue::Table(side) if SIDES.contains(&name.as_str()) => {
                    for (inner, value) in side {
                        let name = format!("{name}.{}", tidy(inner.get_ref()));
                        settings.add(
                            Item::of(&name, value, Source::File, Span::whole(text))?,
                            inner.span(),
                        )?;
                    }
                }
                _ => settings
                    .add(Item::of(&name, value, Source::File, Span::whole(text))?, key.span())?,
            }
        }
        Ok(settings)
    }

    /// Reads `[:SIZE][,key=value…]`. A value is TOML, or else bare text.
    pub(super) fn from_options(options: Span) -> Result<Self, Fault> {
        let mut settings = Self::default();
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
            settings.add(item, part.range())?;
        }
        Ok(settings)
    }

    fn add(&mut self, item: Item, key_span: Range<usize>) -> Result<(), Fault> {
        let (key, source) = (item.key.clone(), item.source);
        let fault =
            |cause: String, fix: String| Err(Fault(source, InputError::new(key_span, cause, fix)));
        let (side, name) = match key.split_once('.') {
            Some((side, name)) if SIDES.contains(&side) => (Some(side), name),
            _ => (None, key.as_str()),
        };
        let known = if side.is_some() { &SIDE_KEYS[..] } else { &KEYS[..] };
        if !known.contains(&name) {
            let other_word =
                OTHER_WORDS.iter().find(|word| word.0 == name && known.contains(&word.1));
            let near =
                closest(name, known.iter().chain(SIDES.iter().filter(|_| side.is_none())).copied());
            let fix = match (side, other_word.map(|word| word.1).or(near)) {
                (Some(side), _) if KEYS.contains(&name) => {
                    format!("it is for both sides, so put it above [{side}]")
                }
                (None, _) if SIDES.contains(&name) => {
                    format!("give that side's own keys, such as {name}.moves")
                }
                (_, Some(near)) => format!("did you mean `{near}`?"),
                (Some(_), None) => format!("a side's keys are: {}", known.join(", ")),
                (None, None) => format!(
                    "the keys are: {}; and each side's own, under first and second",
                    known.join(", ")
                ),
            };
            let kind = if source == Source::File { "key" } else { "option" };
            return fault(format!("there is no {kind} `{}`", excerpt(&key)), fix);
        }
        match self.0.insert(key.clone(), item) {
            Some(_) => fault(format!("`{key}` is given twice"), "keep one of them".to_owned()),
            None => Ok(()),
        }
    }

    /// These settings, with others in their place. A key for both sides replaces each side's own.
    pub(super) fn overridden(mut self, others: Self) -> Self {
        self.0.retain(|key, _| {
            key.split_once('.').is_none_or(|(_, name)| !others.0.contains_key(name))
        });
        self.0.extend(others.0);
        self
    }

    pub(super) fn get(&self, key: &str) -> Option<&Item> {
        self.0.get(key)
    }

    /// A side's own setting, or else the one for both.
    pub(super) fn for_side(&self, side: usize, key: &str) -> Option<&Item> {
        self.get(&format!("{}.{key}", SIDES[side])).or(self.get(key))
    }

    /// Each setting that `shows`, as it would be written in a name.
    pub(super) fn written(&self, shows: impl Fn(&str, &Item) -> bool) -> String {
        let mut items: Vec<_> = self.0.iter().filter(|(key, item)| shows(key, item)).collect();
        items.arrange_by(|(key, _)| {
            KEYS.iter().position(|known| known == key).unwrap_or(KEYS.len())
        });
        let option = |(key, item): (&String, &Item)| match &item.value {
            Value::Text(size) if key == "board" && super::shape::parse_size(size).is_some() => {
                format!(":{}", tidy(size).replace(' ', ""))
            }
            Value::Text(text)
                if !text.is_empty() && text.chars().all(|it| it.is_ascii_alphabetic()) =>
            {
                format!(",{key}={text}")
            }
            Value::Flag(flag) => format!(",{key}={}", if *flag { "yes" } else { "no" }),
            _ => format!(",{key}={item}"),
        };
        items.into_iter().map(option).collect()
    }
}

fn tidy(word: &str) -> String {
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
    /// A value that was parsed from `text`.
    fn of(key: &str, parsed: &Spanned<DeValue>, source: Source, text: Span) -> Result<Self, Fault> {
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
    pub(super) fn fault(&self, cause: impl Into<String>, fix: impl Into<Message>) -> Fault {
        Fault(self.source, InputError::new(self.span.clone(), cause, fix))
    }

    /// The fault of a value of the wrong kind.
    pub(super) fn misfit(&self, fix: impl Into<String>) -> Fault {
        self.fault(
            format!("{} is not a value that `{}` can have", excerpt(&self.to_string()), self.key),
            fix,
        )
    }

    /// Reads a text with `parse`, whose faults are then placed within it.
    pub(super) fn parse<T>(
        &self,
        example: &str,
        parse: impl FnOnce(&str) -> Result<T, InputError>,
    ) -> Result<T, Fault> {
        let Value::Text(text) = &self.value else {
            return Err(self.misfit(format!("write it in quotes, as in \"{example}\"")));
        };
        parse(text).map_err(|error| {
            let span = self
                .contents
                .map_or(self.span.clone(), |at| at + error.span.start..at + error.span.end);
            Fault(self.source, InputError { span, ..error })
        })
    }

    /// The items of a list, or else this one.
    pub(super) fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn number(&self, range: std::ops::RangeInclusive<i64>) -> Result<i64, Fault> {
        let number = match &self.value {
            Value::Number(number) => Some(*number),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        let fix = || format!("use a whole number from {} to {}", range.start(), range.end());
        number.filter(|number| range.contains(number)).ok_or_else(|| self.misfit(fix()))
    }

    /// Reads one of some words. `yes` and `no` also stand for true and false.
    pub(super) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Fault> {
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
