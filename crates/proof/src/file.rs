//! The proof file, which is JSON.

use std::collections::BTreeMap;

use foregone_core::{Error, ErrorKind, Message, Remedy};
use serde::{Deserialize, Serialize};

use crate::Goal;

const FORMAT: &str = "foregone-proof";
const VERSION: u32 = 1;

/// A claim and its evidence. An unknown field may change the claim, so it is refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    format: String,
    version: u32,
    /// The game's full name.
    pub game: String,
    /// `win`, `draw` or `loss`, for the side to move.
    pub value: String,
    /// The position.
    pub position: String,
    /// The text of the file that the game's name gives, if it needs one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The tables at which lines end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<String>,
    /// The move of the side that is to move first, in each position.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    mover: BTreeMap<String, String>,
    /// The same for its opponent.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    opponent: BTreeMap<String, String>,
    /// In place of those, the winner's strategy by the moves played. The first node is for the position.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tree: Vec<Node>,
}

/// The winner's move in one position, and what follows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    /// None only at the first node, if the loser is to move there.
    #[serde(rename = "move", default, skip_serializing_if = "Option::is_none")]
    pub chosen: Option<String>,
    /// The node that answers each reply. It comes later in the list.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub replies: BTreeMap<String, usize>,
    /// In place of replies, the play while the loser is tied to a mill.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mill: Option<Mill>,
}

/// The winner's moves while the loser makes one capture from each row, in any order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mill {
    /// The first moves, each written by its ends, with spaces between.
    pub script: String,
    /// A step to make back and forth after those.
    pub wait: String,
    /// The move when one row is left.
    pub last: String,
    /// The capture that ends the game.
    pub sweep: String,
}

/// Why a file is not a proof that this release can read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// It is of a later version.
    TooNew(u32),
    /// The cause, with its place.
    Malformed(String),
    /// The system could not read it, for this reason.
    Failed(String),
}

impl From<Unreadable> for Error {
    fn from(fault: Unreadable) -> Self {
        match fault {
            Unreadable::TooNew(version) => Self::input(
                format!("this release cannot read version {version} of proofs"),
                "upgrade foregone",
            ),
            Unreadable::Malformed(cause) => Self::input(
                format!("this is not a whole proof: {cause}"),
                Message::advice("give a file that {} wrote", Remedy::Proof),
            ),
            Unreadable::Failed(reason) => {
                Self::new(ErrorKind::File, format!("cannot read the proof: {reason}"))
            }
        }
    }
}

impl Proof {
    /// A claim with no evidence yet, in the format that this release writes.
    pub fn new(game: String, position: String, value: &str) -> Self {
        let (file, tables, mover, opponent, tree) = Default::default();
        let (format, value) = (FORMAT.to_owned(), value.to_owned());
        Self {
            format,
            version: VERSION,
            game,
            value,
            position,
            file,
            tables,
            mover,
            opponent,
            tree,
        }
    }

    /// The moves of the side that has a goal.
    pub fn moves(&self, goal: Goal) -> &BTreeMap<String, String> {
        if goal.is_mover { &self.mover } else { &self.opponent }
    }

    /// The same, to be filled in.
    pub fn moves_mut(&mut self, goal: Goal) -> &mut BTreeMap<String, String> {
        if goal.is_mover { &mut self.mover } else { &mut self.opponent }
    }

    /// Reads a file's text.
    pub fn parse(text: &str) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u32,
        }
        let malformed = |error: serde_json::Error| Unreadable::Malformed(error.to_string());
        match serde_json::from_str(text).map_err(malformed)? {
            Label { format, .. } if format != FORMAT => {
                Err(Unreadable::Malformed(format!("its format is not {FORMAT}")))
            }
            Label { version: VERSION, .. } => serde_json::from_str(text).map_err(malformed),
            Label { version, .. } => Err(Unreadable::TooNew(version)),
        }
    }

    /// The file's text.
    pub fn write(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_else(|_| unreachable!("every key is text"))
            + "\n"
    }
}
