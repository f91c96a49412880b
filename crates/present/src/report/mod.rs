//! The answers. Every front shows these same values.

mod assessment;
mod campaign;
mod choice;
mod count;
mod found;
mod games;
mod odds;
mod position;
mod quantity;
mod review;
mod scene;
mod solution;
mod soundness;
mod study;
mod sweep;
mod tables;
mod verdict;

use std::fmt::{self, Display};

use foregone_core::{Outcome, words};
use serde::{Serialize, Serializer};

pub(crate) use assessment::in_men;
pub use assessment::{Assessment, LikelyMistake, Moment};
pub use campaign::{Campaign, OpenJob};
pub use choice::Choice;
pub use count::{Count, GameCounts, NaiveBounds, Placements};
pub use found::{FoundPosition, PositionList};
pub use games::{GameEntry, GameList};
pub use odds::{Odds, OddsQuestion};
pub use position::{Diagram, Perft};
pub use quantity::{Fractions, Quantity};
pub use review::{Finding, GameReview, Mistake, Review, ReviewSummary, Rival, RivalKind};
pub use scene::Layout;
pub use scene::Scene;
pub(crate) use scene::{Caption, Route, Spot, Surface};
pub use solution::{Estimate, MoveValue, Solution, Value};
pub use soundness::{Dual, DualKind, OpenMove, ProblemCheck, Soundness, Try};
pub use study::{Comparison, RandomPlay, Study, Trap};
pub use sweep::Sweep;
pub use tables::{
    PlannedJob, SliceStats, TableAction, TableEntry, TableList, TablePlan, TableStats,
};
pub use verdict::Verdict;

/// An answer. It prints as text for a person, ending in a new line.
pub trait Report: Display + Sealed {
    /// One JSON object on one line.
    fn to_json(&self) -> String;

    /// Whether the question was answered within the budget.
    fn is_decided(&self) -> bool {
        true
    }

    /// What was assumed or repaired on the way. The text of the report leaves these out.
    fn notices(&self) -> &[String] {
        &[]
    }
}

/// Keeps [`Report`] to foregone, so that it can gain methods.
pub trait Sealed {}

/// Makes a type a [`Report`]. It may say when that is decided, and which field has its notices.
#[macro_export]
macro_rules! report {
    ($name:ty $(, |$it:ident| $is_decided:expr)? $(; notices: $notices:ident)?) => {
        impl $crate::report::Sealed for $name {}

        impl $crate::report::Report for $name {
            fn to_json(&self) -> String {
                $crate::report::json(self)
            }
            $(fn is_decided(&self) -> bool {
                let $it = self;
                $is_decided
            })?
            $(fn notices(&self) -> &[String] {
                &self.$notices
            })?
        }
    };
}

/// A report on one line.
pub fn json(report: &impl Serialize) -> String {
    serde_json::to_string(report).unwrap_or_else(|_| unreachable!("every key of a report is text"))
}

/// Counts are decimal strings, as JSON readers round large numbers.
pub fn count<S: Serializer>(number: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

fn optional_count<S: Serializer>(
    number: &Option<impl Display>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    number.as_ref().map(ToString::to_string).serialize(serializer)
}

/// Ends a report with the rules that it holds for.
pub fn write_rules(f: &mut fmt::Formatter<'_>, rules: &str) -> fmt::Result {
    writeln!(f)?;
    crate::layout::paragraph(f, &format!("Rules: {rules}"))
}

/// Writes a position so that it reads back.
pub(crate) fn write_board(
    f: &mut fmt::Formatter<'_>,
    board: Option<&str>,
    to_move: &str,
    position: &str,
) -> fmt::Result {
    match board {
        Some(board) => writeln!(f, "{board}{} to move\n{position}", words::capitalised(to_move)),
        None => writeln!(f, "{position}"),
    }
}

/// A side as the subject of a verb: `White wins`, but `Hounds win`.
fn side_does(side: &str, for_one: &str, for_many: &str) -> String {
    let is_many = side.len() > 3 && side.ends_with('s') && !side.ends_with("ss");
    format!("{} {}", words::capitalised(side), if is_many { for_many } else { for_one })
}

/// Says how a game has ended, given the side to move and its opponent.
pub(crate) fn ending_sentence([mover, opponent]: [&str; 2], ending: Outcome) -> String {
    match ending {
        Outcome::Win(_) => format!("The game is over: {} won.", side_does(mover, "has", "have")),
        Outcome::Draw => "The game is over: it is a draw.".to_owned(),
        Outcome::Loss(_) => {
            format!("The game is over: {} won.", side_does(opponent, "has", "have"))
        }
    }
}
