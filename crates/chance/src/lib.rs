//! Random walks: on a board, on a chain from a file, and in a dice race.
//! This crate is internal: use `foregone`.

mod board;
mod equations;
mod every_state;
mod heat_map;
mod passage;
mod plot;
mod question;
mod race;
pub mod report;
mod source;

use std::fmt;
use std::sync::Arc;

use foregone_core::{Error, Options, excerpt};
use foregone_formats::{ReadError, Text};
pub use foregone_markov::race::Finish;
use foregone_markov::read;
pub use foregone_markov::read::ChainFormat;
use foregone_markov::walk::{Piece, Walk};
use rustc_hash::FxHashSet;
use source::Source;

pub use board::Board;
pub use question::{Method, Question};
pub use race::Race;

const MOST_RIDE: u64 = 1_000_000;

/// A Markov chain with named states. It is cheap to clone.
///
/// ```
/// # mod foregone { pub use {foregone_chance::*, foregone_core::{Error, Options}}; }
/// use foregone::{Board, Chain, Options, Question};
///
/// let knight = Chain::walk("knight", &Board::new("8x8")?)?;
/// let passage = knight.passage(&Question::new().from("a1"), &Options::new())?;
/// assert_eq!(passage.mean.and_then(|mean| mean.exact).as_deref(), Some("168"));
/// # Ok::<(), foregone::Error>(())
/// ```
#[derive(Clone)]
pub struct Chain(pub(crate) Arc<Source>, Arc<[String]>);

/// How to read a chain's file. Each method returns it with one thing changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChainReading(read::Reading);

impl ChainReading {
    /// The kind of file is found from its contents, and each row must sum to 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// The kind of file.
    #[must_use]
    pub fn format(self, format: ChainFormat) -> Self {
        Self(read::Reading { format: Some(format), ..self.0 })
    }

    /// Whether the numbers are weights, so that each row is divided by its sum.
    #[must_use]
    pub fn weights(self, are_weights: bool) -> Self {
        Self(read::Reading { are_weights, ..self.0 })
    }

    /// Whether every arc also leads back, with the same weight.
    #[must_use]
    pub fn undirected(self, is_undirected: bool) -> Self {
        Self(read::Reading { is_undirected, ..self.0 })
    }

    /// Whether columns are the states left, and rows the states entered.
    #[must_use]
    pub fn transpose(self, is_transposed: bool) -> Self {
        Self(read::Reading { is_transposed, ..self.0 })
    }
}

impl Chain {
    fn of(source: Source) -> Self {
        let notices = source.notices(foregone_core::in_rust).into();
        Self(Arc::new(source), notices)
    }

    /// A piece that moves at random: a name, `leaper:A,B`, `rider:A,B`, or several joined by `+`.
    pub fn walk(piece: &str, board: &Board) -> Result<Self, Error> {
        let parsed = Piece::parse(piece).map_err(|fault| Error::at(piece, fault))?;
        let walk = Walk::new(parsed, board.shape, board.wraps, &board.blocked);
        if walk.longest_ride() > MOST_RIDE {
            return Err(Error::input(
                "a rider's line has at most a million squares",
                "use a smaller board",
            ));
        }
        Ok(Self::of(Source::Walk(walk)))
    }

    /// The pieces that have names.
    pub fn piece_names() -> Vec<&'static str> {
        Piece::names().collect()
    }

    /// The chain in a file.
    pub fn read(file: &Text, reading: ChainReading) -> Result<Self, Error> {
        Self::read_within(file, reading, &Options::new().memory(u64::MAX))
    }

    /// As [`Chain::read`], but it keeps to the options' time and memory, and can be cancelled.
    pub fn read_within(
        file: &Text,
        reading: ChainReading,
        options: &Options,
    ) -> Result<Self, Error> {
        let budget = options.budget(None);
        let chain = read::read(file.content(), reading.0, &budget);
        let chain = chain.map_err(|fault| fault.in_file(file, &budget))?;
        Ok(Self::of(Source::File { name: file.name().to_owned(), chain }))
    }

    /// The chain of some states, and of arcs between their numbers. An arc's chance or weight is
    /// text, such as `0.1` or `1/3`, to be exact. A walk stays in a state with no arc, unless the
    /// reading's format is [`ChainFormat::Matrix`], where that is a fault.
    pub fn from_arcs(
        name: &str,
        states: Vec<String>,
        arcs: &[(u32, u32, impl AsRef<str>)],
        reading: ChainReading,
    ) -> Result<Self, Error> {
        let mut seen = FxHashSet::default();
        if !(1..=read::MOST_STATES as usize).contains(&states.len()) {
            return Err(Error::input(
                format!("the chain has {} states", states.len()),
                "give from 1 to 20 million",
            ));
        } else if let Some(twice) = states.iter().find(|&state| !seen.insert(state)) {
            return Err(Error::input(
                format!("two states are called `{}`", excerpt(twice)),
                "rename one",
            ));
        } else if arcs.iter().any(|arc| arc.0.max(arc.1) as usize >= states.len()) {
            return Err(Error::input(
                "an arc has an end that is no state",
                "number the states from 0",
            ));
        }
        let arcs = &mut arcs.iter().map(|arc| (arc.0, arc.1, arc.2.as_ref()));
        let chain = read::of_arcs(states, arcs, reading.0).map_err(|fault| match fault {
            ReadError::Input(fault) => Error::input(fault.cause, fault.fix),
            ReadError::Stop(stop) => stop.into(),
        })?;
        Ok(Self::of(Source::File { name: name.to_owned(), chain }))
    }

    /// What was assumed or repaired in reading it.
    pub fn notices(&self) -> &[String] {
        &self.1
    }
}

impl fmt::Debug for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Chain({})", self.0.name())
    }
}
