//! Exact answers about board games. An answer is proved, or it is [`Value::Unknown`].
//!
//! ```
//! use foregone::{Game, Options, Solver, Value};
//!
//! # let folder = tempfile::tempdir()?;
//! let position = Game::new("checkers")?.position("W:WK27,K23:BK28,12")?;
//! let solution = Solver::new(Options::new().tables(folder.path())).solve(&position)?;
//! assert_eq!((solution.value, solution.plies), (Value::Win, Some(57)));
//! assert_eq!(solution.line[0], "27-32");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every answer is a [`Report`]: it has fields, prints as text, and converts to JSON.

mod catalogue;
mod chance;
mod chess;
mod construction;
mod counting;
mod draughts;
mod endgames;
mod erased;
mod error;
mod family;
mod game;
mod graph;
mod grid;
mod labels;
mod listing;
mod odds;
mod opponent;
mod options;
mod picture;
mod proof;
mod proving;
mod reduction;
mod report;
mod review;
mod searching;
mod solver;
mod strategy;
mod tables;
mod text;
mod tree;
mod words;

pub use chance::{Board, Chain, ChainFormat, ChainReading, Finish, Method, Question, Race};
pub use construction::{Claim, Construction, Evidence, NamedLine, NamedSize};
pub use error::{Error, ErrorKind};
pub use game::{Game, Position};
pub use graph::GameGraph;
pub use labels::{Label, Sampling};
pub use odds::{OddsQuestion, Player};
pub use options::{Builder, Canceller, Options, Progress};
pub use picture::Picture;
pub use proof::Proof;
pub use reduction::Reduction;
pub use report::{
    Choice, Count, Diagram, Estimate, GameCounts, MethodResult, MoveValue, NaiveBounds, Odds,
    Passage, Perft, Placements, PlannedJob, Quantile, Quantity, RaceOdds, Report, Sampled, Scene,
    Simulation, SliceStats, Solution, StateTable, StateValues, Sweep, TableAction, TableEntry,
    TableList, TablePlan, TableStats, Value, Verdict, Within,
};
pub use report::{Finding, GameReview, Mistake, Review, ReviewSummary, Rival, RivalKind};
pub use review::Reviewer;
pub use solver::Solver;
pub use tables::Tables;
pub use text::Text;
pub use tree::Tree;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
