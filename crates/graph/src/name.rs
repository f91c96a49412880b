//! The form `KIND:FILE[,option=value…]`.

use foregone_core::{InputError, closest, excerpt};
use foregone_formats::Span;
use foregone_markov::read::ChainFormat;

const KINDS: [&str; 2] = ["graph", "geography"];
const OPTIONS: [&str; 3] = ["format", "undirected", "mode"];
/// The last is a list of words.
const FORMATS: [(&str, Option<ChainFormat>); 5] = [
    ("edges", Some(ChainFormat::Edges)),
    ("dot", Some(ChainFormat::Dot)),
    ("matrix", Some(ChainFormat::Matrix)),
    ("mtx", Some(ChainFormat::MatrixMarket)),
    ("words", None),
];

/// What serves only once in a game of geography.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Each arc.
    Edge,
    /// Each vertex, the start included.
    Vertex,
}

/// The parts of a graph game's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GraphName {
    /// The file.
    pub path: String,
    /// None unless the game is geography.
    pub mode: Option<Mode>,
    pub(crate) format: Option<(&'static str, Option<ChainFormat>)>,
    pub(crate) is_undirected: bool,
}

impl GraphName {
    /// The names of the games that are played on a file's graph.
    pub fn kinds() -> [&'static str; 2] {
        KINDS
    }

    /// None if this names another kind of game.
    pub fn parse(name: &str) -> Result<Option<Self>, InputError> {
        let end = name.find([':', ',']).unwrap_or(name.len());
        if !KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(name[..end].trim())) {
            return Ok(None);
        }
        let mode = name[..end].trim().eq_ignore_ascii_case(KINDS[1]).then_some(Mode::Edge);
        let mut parsed = Self { path: String::new(), mode, format: None, is_undirected: false };
        let (mut rest, mut seen) = (Span::of(name, end..name.len()), Vec::new());
        // A path may hold commas, so options are taken from the end.
        while let Some(at) = rest.text.rfind(',') {
            let option = rest.skip(at + 1).trim();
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
                let formats = &FORMATS[..FORMATS.len() - usize::from(self.mode.is_none())];
                let names: Vec<_> = formats.iter().map(|format| format.0).collect();
                let format = formats.iter().find(|format| format.0 == value);
                self.format = Some(*format.ok_or_else(|| misfit(&names.join(", ")))?);
            }
            ("mode", _) if self.mode.is_none() => {
                return Err(
                    option.error("only geography has a mode", "name the game as geography:FILE")
                );
            }
            ("mode", "edge" | "arc") => self.mode = Some(Mode::Edge),
            ("mode", "vertex" | "node") => self.mode = Some(Mode::Vertex),
            ("mode", _) => return Err(misfit("edge, vertex")),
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
        let kind = KINDS[usize::from(self.mode.is_some())];
        let mode = match self.mode {
            Some(Mode::Edge) => [",mode=edge", ""],
            Some(Mode::Vertex) => [",mode=vertex"; 2],
            None => [""; 2],
        };
        let undirected =
            if self.is_undirected { [",undirected=yes"; 2] } else { [",undirected=no", ""] };
        [0, 1].map(|at| format!("{kind}:{}{}{format}{}", self.path, mode[at], undirected[at]))
    }
}
