//! The one oracle, and the answers that are read from it. This crate is internal: use `foregone`.
//!
//! A family of games supplies [`Source`]s, and the [`Step`]s in which they are tried.

mod analysis;
mod checking;
mod drawing_rule;
mod estimates;
mod kinship;
mod opponent;
mod oracle;
mod player;
mod playing;
mod searches;
mod soundness;
mod source;
mod strategy;
mod tables;

pub use analysis::{Analysis, Answer, DEFAULT_TIME};
pub use checking::{Checked, check_proof};
pub use drawing_rule::DrawingRule;
pub use estimates::Guess;
pub use kinship::Kinship;
pub use opponent::Pick;
pub use oracle::Oracle;
pub use player::{Player, Request, Thought, Thoughts};
pub use playing::TOP_LEVEL;
pub use searches::{Endings, Listing, Proving, Reach, for_any_game};
pub use soundness::{Alternative, Examination, Stipulation};
pub use source::{Aim, Lesson, Query, Role, Source, SourceId, Step, Turn};
pub use tables::{Library, Settling, SmallerTables, WholeTables};
