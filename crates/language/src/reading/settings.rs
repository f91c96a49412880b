//! Decides a file's options and variants, which leaves one value for each key.

use std::fmt;

use foregone_core::{Arrange, InputError, closest, excerpt};
use foregone_formats::Span;
use foregone_grid::{Fault, Item, Source, Value as Toml, parse_size};

use super::{MOST_ENTRIES, MOST_SQUARES, Rules, entries, in_file};
use crate::compile::values::{Evaluator, Value};

/// A variant may give all but the first five.
const KEYS: [&str; 23] = [
    "format", "size", "options", "require", "variant", "title", "about", "sides", "look", "board",
    "holes", "lines", "view", "names", "let", "pieces", "state", "start", "setup", "move", "end",
    "stuck", "score",
];
/// Those that can change a value, besides the size and the options.
const FIRST_RULE: usize = 9;
const MOST_NUMBER: i64 = 1_000_000;

/// The value of an option.
#[derive(Clone, PartialEq)]
pub(crate) enum Parameter {
    Flag(bool),
    Number(i64),
    List(Vec<i64>),
}

impl Parameter {
    /// Reads a value of the same kind as `usual`.
    fn read(item: &Item, usual: &Toml) -> Result<Self, Fault> {
        let range = || -MOST_NUMBER..=MOST_NUMBER;
        let numbers = match (usual, &item.value) {
            (Toml::Flag(_), _) => {
                return item.choice(&[("yes", true), ("no", false)]).map(Self::Flag);
            }
            (Toml::Number(_), _) => return item.number(range()).map(Self::Number),
            (Toml::List(_), Toml::Text(text)) => text
                .split(['-', ' '])
                .map(|it| it.parse().ok().filter(|it| range().contains(it)))
                .collect(),
            (Toml::List(_), _) => {
                item.items().iter().map(|it| it.number(0..=MOST_NUMBER).ok()).collect()
            }
            _ => return Err(item.misfit("give a number, a list of numbers, true or false")),
        };
        let numbers: Option<Vec<_>> = numbers;
        let numbers = numbers.filter(|it| (1..=MOST_SQUARES).contains(&it.len()));
        numbers.map(Self::List).ok_or_else(|| item.misfit("give some numbers from 0, as in: 3-4-5"))
    }

    pub(crate) fn value(&self, evaluator: &mut Evaluator) -> Value {
        match self {
            Self::Flag(flag) => Value::Truth((*flag).into()),
            Self::Number(number) => Value::Number(evaluator.terms.number(*number)),
            Self::List(numbers) => evaluator.list(numbers),
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Self::Number(number) => number.fmt(f),
            Self::List(numbers) => {
                Vec::from_iter(numbers.iter().map(i64::to_string)).join("-").fmt(f)
            }
        }
    }
}

fn suggestion(key: &str, known: &[&str], kind: &str) -> String {
    match closest(key, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the {kind} are: {}", known.join(", ")),
    }
}

/// A table within the file.
pub(super) struct Table<'a> {
    item: &'a Item,
    example: &'a str,
    pub(super) entries: &'a [(String, Item)],
}

impl<'a> Table<'a> {
    /// One with keys of the file's own.
    pub(super) fn open(item: &'a Item, example: &'a str) -> Result<Self, Fault> {
        let Toml::Table(entries) = &item.value else {
            return Err(item.misfit(format!("write it as in: {example}")));
        };
        for (at, (key, inner)) in entries.iter().enumerate() {
            if at == MOST_ENTRIES {
                return Err(
                    inner.fault(format!("`{}` has over 200 entries", item.key), "use fewer")
                );
            } else if entries[..at].iter().any(|it| it.0 == *key) {
                return Err(
                    inner.fault(format!("`{}` is given twice", excerpt(key)), "keep one of them")
                );
            }
        }
        Ok(Self { item, example, entries })
    }

    /// One that may have only some keys.
    pub(super) fn of(item: &'a Item, keys: &[&str], example: &'a str) -> Result<Self, Fault> {
        let table = Self::open(item, example)?;
        let Some((key, inner)) = table.entries.iter().find(|it| !keys.contains(&it.0.as_str()))
        else {
            return Ok(table);
        };
        let fix = match KEYS.contains(&key.as_str()) {
            true => format!("move `{key}` above the first heading in square brackets"),
            false => suggestion(key, keys, "keys here"),
        };
        Err(inner.fault(format!("`{}` has no key `{}`", item.key, excerpt(key)), fix))
    }

    pub(super) fn get(&self, key: &str) -> Option<&'a Item> {
        self.entries.iter().find(|it| it.0 == key).map(|it| &it.1)
    }

    pub(super) fn need(&self, key: &str) -> Result<&'a Item, Fault> {
        self.get(key).ok_or_else(|| {
            self.item
                .fault(format!("this has no `{key}`"), format!("write it as in: {}", self.example))
        })
    }
}

/// The keys of a file. The last of a name stands.
pub(super) struct Settings(Vec<(String, Item)>);

fn read_size(item: &Item) -> Result<[i64; 2], Fault> {
    let size = match &item.value {
        Toml::Text(text) => parse_size(text),
        _ => parse_size(&item.to_string()),
    };
    let fits = |size: &[usize; 2]| {
        size[0].checked_mul(size[1]).is_some_and(|it| (1..=MOST_SQUARES).contains(&it))
    };
    let fault = || {
        item.fault(
            format!("{} is not a size", excerpt(&item.to_string())),
            "write WIDTHxHEIGHT, for up to 400 squares",
        )
    };
    size.filter(fits).map(|it| it.map(|side| side as i64)).ok_or_else(fault)
}

impl Settings {
    pub(super) fn get(&self, key: &str) -> Option<&Item> {
        self.0.iter().rfind(|it| it.0 == key).map(|it| &it.1)
    }

    fn of_file(text: &str) -> Result<Self, Fault> {
        let mut settings = Self(Vec::new());
        for (item, place) in Item::entries(text)? {
            let (cause, fix) = match item.key.as_str() {
                key if settings.get(key).is_some() => {
                    (format!("`{key}` is given twice"), "keep one of them".to_owned())
                }
                key if !KEYS.contains(&key) => (
                    format!("format 2 has no key `{}`", excerpt(key)),
                    suggestion(key, &KEYS, "keys"),
                ),
                key => {
                    settings.0.push((key.to_owned(), item));
                    continue;
                }
            };
            return Err(in_file(InputError::new(place, cause, fix)));
        }
        let fault = || {
            in_file(InputError::new(
                0..0,
                "these rules are of format 2, but do not say so",
                "start the file with: format = 2",
            ))
        };
        settings.get("format").is_some().then_some(settings).ok_or_else(fault)
    }

    /// Takes a plain `board` for the `size`, unless something is drawn on it.
    fn size_from_board(&mut self) {
        let is_plain = ["size", "start", "lines"].iter().all(|it| self.get(it).is_none());
        if let Some(board) =
            self.0.iter_mut().find(|it| is_plain && it.0 == "board" && read_size(&it.1).is_ok())
        {
            board.0 = "size".to_owned();
        }
    }

    /// Gives `rules` its size and its options, and writes those in full and in short.
    fn choose(&mut self, typed: Span, rules: &mut Rules) -> Result<[String; 2], Fault> {
        let (typed, mut written) = (Item::options(typed)?, [String::new(), String::new()]);
        let declared =
            self.get("options").map(|it| Table::open(it, "options.line = 3")).transpose()?;
        let declared = declared.map_or(&[][..], |it| it.entries);
        let mut known = Vec::from_iter(declared.iter().map(|it| it.0.as_str()).chain(["stuck"]));
        known.extend(self.get("size").map(|_| "size"));
        let key_of = |item: &Item| {
            if item.key == "board" { "size".to_owned() } else { item.key.replace('-', "_") }
        };
        let own_size = self.get("board").and_then(|it| read_size(it).ok());
        for (at, (item, place)) in typed.iter().enumerate() {
            let key = key_of(item);
            let (cause, fix) = match key.as_str() {
                _ if typed[..at].iter().any(|it| key_of(&it.0) == key) => {
                    (format!("`{key}` is given twice"), "keep one of them".to_owned())
                }
                key if known.contains(&key) => continue,
                "size" if matches!(item.value, Toml::Number(_)) && at > 0 => (
                    "this number belongs to no option".to_owned(),
                    "join the numbers of a list with dashes, as in: 3-4-5".to_owned(),
                ),
                "size" if own_size == Some(read_size(item)?) => continue,
                "size" => ("this game takes no size".to_owned(), suggestion("", &known, "options")),
                key => (
                    format!("this game has no option `{}`", excerpt(key)),
                    suggestion(key, &known, "options"),
                ),
            };
            return Err(Fault(Source::Name, InputError::new(place.clone(), cause, fix)));
        }
        let given = |key: &str| typed.iter().map(|it| &it.0).find(|it| key_of(it) == key);
        let mut write = |text: String, differs: bool| {
            written[..1 + usize::from(differs)].iter_mut().for_each(|it| *it += &text)
        };
        if let Some(usual) = self.get("size") {
            rules.size = read_size(given("size").unwrap_or(usual))?;
            write(format!(":{}x{}", rules.size[0], rules.size[1]), rules.size != read_size(usual)?);
        }
        for (name, item) in declared {
            rules.check_new(name, item)?;
            if ["size", "board", "stuck"].contains(&name.as_str()) {
                return Err(item.fault(
                    format!("`{name}` is a key of the file"),
                    "give the option another name",
                ));
            }
            let usual = Parameter::read(item, &item.value)?;
            let chosen = Parameter::read(given(name).unwrap_or(item), &item.value)?;
            write(format!(",{name}={chosen}"), chosen != usual);
            rules.options.push((name.clone(), chosen));
        }
        if let Some(item) = given("stuck") {
            let words = super::VERDICTS.map(|it| (it.0, it.0));
            write(format!(",stuck={}", item.choice(&words)?), true);
            self.0.push(("stuck".to_owned(), item.clone()));
        }
        Ok(written)
    }

    /// The settings, and the options as [`Self::choose`] writes them.
    pub(super) fn read(
        text: &str,
        typed: Span,
        rules: &mut Rules,
    ) -> Result<(Self, [String; 2]), Fault> {
        let mut settings = Self::of_file(text)?;
        settings.size_from_board();
        let own = settings.0.len();
        let written = settings.choose(typed, rules)?;
        for item in entries(settings.get("require"))? {
            if !rules.holds(item)? {
                let (cause, fix) = (
                    format!("this game needs: {}", super::words(item)?),
                    "choose another size, or other options",
                );
                return Err(match written[1].is_empty() {
                    true => item.fault(cause, fix),
                    false => Fault(Source::Name, typed.error(cause, fix)),
                });
            }
        }
        let mut chosen = Vec::new();
        for item in entries(settings.get("variant"))? {
            let keys = [&["if"], &KEYS[5..]].concat();
            let variant = Table::of(item, &keys, "{ if = \"men == 6\", stuck = \"draw\" }")?;
            if rules.holds(variant.need("if")?)? {
                chosen.extend(variant.entries.iter().cloned());
            }
        }
        settings.0.splice(own..own, chosen);
        Ok((settings, written))
    }

    /// Whether any rule has a word.
    pub(super) fn mentions(&self, word: &str) -> bool {
        let has = |item: &Item| {
            item.to_string()
                .to_lowercase()
                .replace("\\n", " ")
                .split(|it: char| !it.is_alphanumeric())
                .any(|it| it == word)
        };
        KEYS[FIRST_RULE..].iter().filter_map(|it| self.get(it)).any(has)
    }

    pub(super) fn table_key(&self, rules: &Rules) -> String {
        let mut parts = Vec::from_iter(
            KEYS[FIRST_RULE..].iter().filter_map(|key| Some(format!("{key}={}", self.get(key)?))),
        );
        parts.extend(rules.options.iter().map(|(name, value)| format!("options.{name}={value}")));
        parts.arrange();
        format!("format=2;size={}x{};{}", rules.size[0], rules.size[1], parts.join(";"))
    }
}
