//! What a user can do about an error or an unknown answer. Each front has its own words for that.

use std::fmt;
use std::path::PathBuf;

use crate::words::quoted;

/// A setting or a call that a message suggests.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// The time limit.
    Time,
    /// A memory limit of so many bytes.
    Memory(u64),
    /// The folder of tables.
    Tables,
    /// The pieces in the largest table.
    Pieces,
    /// Building some tables.
    Build(Request),
    /// Solving a position with no time limit.
    Solve(Request),
    /// The depth of a count.
    Depth,
    /// The count of placements.
    Placements,
    /// Moves to play from a position.
    Moves,
    /// Giving many positions at once.
    Batch,
    /// Writing a proof.
    Proof,
    /// Rechecking the tables of a proof.
    Deep,
    /// The rules of the games under review.
    Game,
    /// The start of a walk.
    From,
    /// Asking about every start.
    AllStarts,
    /// Insisting on fractions.
    Exact,
    /// The kind of a chain's file, such as `edges`.
    Format(&'static str),
    /// Reading a chain's numbers as weights.
    Weights,
    /// Dividing each row by its sum.
    Normalize,
    /// Reading each arc as leading both ways.
    Undirected,
    /// Reading columns as rows.
    Transpose,
    /// The fields of a report, as opposed to its text.
    Fields,
}

/// What to build or to solve.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The game's name.
    pub game: String,
    /// The position to solve, or whose tables to build.
    pub position: Option<String>,
    /// The pieces in the largest table.
    pub pieces: Option<u32>,
    /// The bytes of memory to allow, if the limit was too low.
    pub memory: Option<u64>,
    /// The folder of tables, unless it is the usual one.
    pub tables: Option<PathBuf>,
    /// Whether the tables hold win, draw or loss alone.
    pub wdl: bool,
    /// The most pieces that a side has in them.
    pub per_side: Option<u32>,
}

/// A front's name for a remedy, such as `--time`. With none, a message leaves that advice out.
pub type Wording = fn(&Remedy) -> Option<String>;

#[doc(hidden)]
impl Remedy {
    /// A memory limit as people type it, rounded up.
    pub fn size(bytes: u64) -> String {
        match bytes.div_ceil(1 << 20) {
            mebibytes @ ..1024 => format!("{mebibytes}MiB"),
            mebibytes => format!("{}GiB", mebibytes.div_ceil(1024)),
        }
    }

    /// The shell command for a call. Every front's estimates hold it as a field.
    pub fn command(&self) -> Option<String> {
        let (Self::Build(request) | Self::Solve(request)) = self else { return None };
        let (game, position) = (quoted(&request.game), request.position.as_deref().map(quoted));
        let mut command = match (self, position) {
            (Self::Solve(_), position) => {
                format!("foregone solve {game} {} --time none", position?)
            }
            (_, Some(position)) => format!("foregone tables build {game} --for {position}"),
            (_, None) => format!("foregone tables build {game}"),
        };
        let folder = request.tables.as_ref().map(|path| quoted(&path.to_string_lossy()));
        command.extend(request.pieces.map(|pieces| format!(" --pieces {pieces}")));
        command.extend(request.wdl.then_some(" --wdl"));
        command.extend(request.per_side.map(|pieces| format!(" --per-side {pieces}")));
        command.extend(request.memory.map(|bytes| format!(" --memory {}", Self::size(bytes))));
        command.extend(folder.map(|folder| format!(" --tables={folder}")));
        Some(command)
    }
}

/// The wording for a Rust program, which is the default.
pub fn in_rust(remedy: &Remedy) -> Option<String> {
    let name = match remedy {
        Remedy::Memory(bytes) => return Some(format!("Options::memory({bytes})")),
        Remedy::Build(_) | Remedy::Solve(_) => return remedy.command(),
        Remedy::Time => "Options::time",
        Remedy::Tables => "Options::tables",
        Remedy::Pieces => "`pieces`",
        Remedy::Depth => "`depth`",
        Remedy::Placements => "Game::placements",
        Remedy::Moves => "Position::after",
        Remedy::Batch => "Solver::label",
        Remedy::Proof => "Solver::prove or Reduction::certify",
        Remedy::Deep => "Proof::verify_deeply",
        Remedy::Game => "Reviewer::game",
        Remedy::From => "Question::from",
        Remedy::AllStarts => "Chain::every_start",
        Remedy::Exact => "`exact`",
        Remedy::Format(_) => "ChainReading::format",
        Remedy::Weights | Remedy::Normalize => "ChainReading::weights",
        Remedy::Undirected => "ChainReading::undirected",
        Remedy::Transpose => "ChainReading::transpose",
        Remedy::Fields => "Report::to_json",
    };
    Some(name.to_owned())
}

/// Some words, and then clauses that each suggest a remedy. Those are worded by a front.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    /// What every front says.
    pub text: String,
    clauses: Vec<(&'static str, Remedy)>,
}

impl Message {
    /// A clause alone. `{}` in it stands for the remedy.
    pub fn advice(clause: &'static str, remedy: Remedy) -> Self {
        Self::default().and(clause, remedy)
    }

    /// The same with another clause.
    #[must_use]
    pub fn and(mut self, clause: &'static str, remedy: Remedy) -> Self {
        self.clauses.push((clause, remedy));
        self
    }

    /// What it suggests.
    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.clauses.iter().map(|clause| &clause.1)
    }

    /// The message in a front's words.
    pub fn worded(&self, wording: Wording) -> String {
        let word = |(clause, remedy): &(&str, _)| Some(clause.replace("{}", &wording(remedy)?));
        [self.text.clone()].into_iter().chain(self.clauses.iter().filter_map(word)).collect()
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(text: T) -> Self {
        Self { text: text.into(), clauses: Vec::new() }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(in_rust))
    }
}
