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

mod campaign;
mod catalogue;
mod construction;
mod families;
mod family;
mod game;
mod handles;
mod hub;
mod labels;
mod mining;
mod problem;
mod proof;
mod reduction;
mod review;
mod solver;
mod study;
mod table_set;
mod tables;

pub use construction::{Claim, Construction, NamedLine, NamedSize};
pub use families::custom::{Ending, Rules};
pub use families::listed::GameGraph;
pub use foregone_chance::report::{
    MethodResult, Passage, Quantile, RaceOdds, Sampled, Simulation, StateTable, StateValues, Within,
};
pub use foregone_chance::{
    Board, Chain, ChainFormat, ChainReading, Finish, Method, Question, Race,
};
pub use foregone_core::{
    Builder, Canceller, Error, ErrorKind, Options, Progress, Remedy, Request, Wording,
};
pub use foregone_formats::Text;
pub use foregone_present::report::{
    Assessment, Campaign, Choice, Comparison, Count, Diagram, Dual, DualKind, Estimate, Finding,
    FoundPosition, GameCounts, GameEntry, GameList, GameReview, LikelyMistake, Mistake, Moment,
    MoveValue, NaiveBounds, Odds, OddsQuestion, OpenJob, OpenMove, Perft, Placements, PlannedJob,
    PositionList, ProblemCheck, Quantity, RandomPlay, Report, Review, ReviewSummary, Rival,
    RivalKind, Scene, SliceStats, Solution, Soundness, Study, Sweep, TableAction, TableEntry,
    TableList, TablePlan, TableStats, Trap, Try, Value, Verdict,
};
pub use foregone_present::{Picture, Tree};
pub use foregone_reduction::construct::Evidence;
pub use foregone_solve::Player;
pub use handles::{Game, Position};
pub use hub::Engine;
pub use labels::{Label, Sampling};
pub use mining::Criteria;
pub use problem::Problem;
pub use proof::Proof;
pub use reduction::Reduction;
pub use review::Reviewer;
pub use solver::Solver;
pub use tables::Tables;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
