//! The keys of format 1, from a rules file and from the game's name.

use std::collections::BTreeMap;
use std::ops::Range;

use foregone_core::{Arrange, InputError, closest, excerpt};
use foregone_formats::Span;
use toml::de::DeValue;

use super::item::{Fault, Item, Source, Value, parse_toml, tidy};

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

/// Every setting by its key. A side's keys are dotted, as in `first.moves`.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings(BTreeMap<String, Item>);

impl Settings {
    pub(super) fn from_toml(text: &str) -> Result<Self, Fault> {
        let (table, mut settings) = (parse_toml(text)?, Self::default());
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
        for (item, span) in Item::options(options)? {
            settings.add(item, span)?;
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
