//! The form `KIND:FILE[,option=value…]`.

use foregone_core::{InputError, closest, excerpt};
use foregone_formats::Span;
use foregone_markov::read::Format;

const KINDS: [&str; 1] = ["graph"];
const OPTIONS: [&str; 2] = ["format", "undirected"];
const FORMATS: [(&str, Format); 4] = [
    ("edges", Format::Edges),
    ("dot", Format::Dot),
    ("matrix", Format::Matrix),
    ("mtx", Format::MatrixMarket),
];

/// The parts of a graph game's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GraphName {
    /// The file.
    pub path: String,
    pub(crate) format: Option<(&'static str, Format)>,
    pub(crate) is_undirected: bool,
}

impl GraphName {
    /// The names of the games that are played on a file's graph.
    pub fn kinds() -> [&'static str; 1] {
        KINDS
    }

    /// None if this names another kind of game.
    pub fn parse(name: &str) -> Result<Option<Self>, InputError> {
        let end = name.find([':', ',']).unwrap_or(name.len());
        if !KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(name[..end].trim())) {
            return Ok(None);
        }
        let mut parsed = Self { path: String::new(), format: None, is_undirected: false };
        let (mut rest, mut seen) = (Span::of(name, end..name.len()), Vec::new());
        // A path may hold commas, so options are taken from the end.
        while let Some(at) = rest.text.rfind(',') {
            let option = rest.part(at + 1..rest.text.len()).trim();
            let lower = option.text.to_lowercase();
            let (key, value) = lower.split_once('=').unwrap_or((&lower, "yes"));
            if !key.trim().chars().all(char::is_alphabetic) {
                break;
            } else if seen.contains(&key.trim().to_owned()) {
                return Err(option.error(format!("`{key}` is given twice"), "keep one of them"));
            }
            parsed.set(key.trim(), value.trim(), option)?;
            seen.push(key.trim().to_owned());
            rest = rest.part(0..at);
        }
        parsed.path = rest.text.get(1..).unwrap_or_default().trim().to_owned();
        match parsed.path.is_empty() {
            true => Err(Span::whole(name).error(
                "this game needs a file",
                format!("name it, as in: {}:moves.txt", &name[..end]),
            )),
            false => Ok(Some(parsed)),
        }
    }

    fn set(&mut self, key: &str, value: &str, option: Span) -> Result<(), InputError> {
        let misfit = |choices: &str| {
            let cause = format!("`{}` is not a value that `{key}` can have", excerpt(value));
            option.error(cause, format!("use one of: {choices}"))
        };
        match (key, value) {
            ("", _) => {}
            ("format", _) => {
                let format = FORMATS.into_iter().find(|format| format.0 == value);
                self.format =
                    Some(format.ok_or_else(|| misfit(&FORMATS.map(|it| it.0).join(", ")))?);
            }
            ("undirected", "yes" | "true" | "on" | "1") => self.is_undirected = true,
            ("undirected", "no" | "false" | "off" | "0") => self.is_undirected = false,
            ("undirected", _) => return Err(misfit("yes, no")),
            _ => {
                let fix = match closest(key, OPTIONS) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("the options are: {}", OPTIONS.join(", ")),
                };
                return Err(option.error(format!("there is no option `{}`", excerpt(key)), fix));
            }
        }
        Ok(())
    }

    /// The name with every option, and with only those that are not the default.
    pub fn written(&self) -> [String; 2] {
        let format = self.format.map(|format| format!(",format={}", format.0)).unwrap_or_default();
        let base = format!("graph:{}{format}", self.path);
        match self.is_undirected {
            true => [0, 1].map(|_| format!("{base},undirected=yes")),
            false => [format!("{base},undirected=no"), base],
        }
    }
}
