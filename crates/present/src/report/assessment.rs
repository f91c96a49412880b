//! What an engine makes of a position that is not proved.

use std::fmt;

use foregone_core::Bounds;
use foregone_core::words::capitalised;
use foregone_engine::Guess;
use serde::Serialize;

use super::{MoveValue, Value};

/// Beyond this score, the engine has seen the end of the game or a table.
const DECISIVE: i32 = 5000;
/// Within this, a position looks even.
const EVEN: i32 = 10;

/// An engine's estimate. It is not proved, and may be wrong. In JSON it is under `estimate`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// The lead of the side that makes the move, in hundredths of a man. Over 5,000 it expects to win.
    pub score: i32,
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
    /// That move, and the play that it expects to follow.
    pub line: Vec<String>,
}

/// A score in men, such as `+0.35`.
pub(crate) fn in_men(score: i32) -> String {
    match score {
        _ if score > DECISIVE => "winning".to_owned(),
        _ if score < -DECISIVE => "losing".to_owned(),
        0 => "0.00".to_owned(),
        _ => format!("{:+.2}", f64::from(score) / 100.0),
    }
}

impl Assessment {
    pub(crate) fn new(Guess { score, line }: &Guess) -> Self {
        Self { score: *score, name: line.first().cloned().unwrap_or_default(), line: line.clone() }
    }

    /// It in a sentence, given the side to move and its opponent.
    pub(crate) fn sentence(&self, sides: [&str; 2]) -> String {
        let (ahead, lead) = (capitalised(sides[usize::from(self.score < 0)]), self.score.abs());
        let standing = match lead {
            ..EVEN => "the game looks even".to_owned(),
            EVEN..=DECISIVE => {
                format!("{ahead} seems to lead by {:.2} men", f64::from(lead) / 100.0)
            }
            _ => format!("{ahead} looks to be winning"),
        };
        format!("Estimate, not proved: {standing}, and {} looks best.", self.name)
    }
}

/// A move that an engine takes for a mistake. That is an estimate, and is not proved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LikelyMistake {
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
    /// Its place in the game, from 1.
    pub ply: u32,
    /// The side that made it.
    pub side: String,
    /// Its score for that side, in hundredths of a man.
    pub score: i32,
    /// The move that looks better.
    pub better: Assessment,
}

impl LikelyMistake {
    #[doc(hidden)]
    pub fn new(name: String, ply: u32, side: &str, score: i32, better: Guess) -> Self {
        Self { name, ply, side: side.to_owned(), score, better: Assessment::new(&better) }
    }
}

impl fmt::Display for LikelyMistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, side, score, better, .. } = self;
        let (side, [own, best]) = (capitalised(side), [*score, better.score].map(in_men));
        write!(
            f,
            "Estimate, not proved: {name} ({own}) looks like a mistake by {side}; {} ({best}) looks better.",
            better.name
        )
    }
}

/// How a game stood after some plies, for the side to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Moment {
    /// The plies that had been played.
    pub ply: u32,
    /// The side to move.
    pub to_move: String,
    /// The value, if it was proved.
    pub value: Value,
    /// Otherwise an estimate, in hundredths of a man.
    pub score: Option<i32>,
}

impl Moment {
    #[doc(hidden)]
    pub fn new(ply: u32, to_move: &str, known: Bounds, score: Option<i32>) -> Self {
        Self {
            ply,
            to_move: to_move.to_owned(),
            value: MoveValue::new(String::new(), known).value,
            score,
        }
    }
}
