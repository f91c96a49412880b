//! The move that a perfect opponent plays.

use std::fmt;

use serde::Serialize;

use super::{MoveValue, Report, Value, json, side_does};
use crate::Position;
use crate::words::{counted, paragraph};

/// A move to play, and what is proved of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// The position before the move.
    pub position: String,
    /// The side that makes it.
    pub to_move: String,
    /// The move and its worth.
    #[serde(flatten)]
    pub chosen: MoveValue,
    /// Whether it is proved to keep the position's value.
    pub is_proved: bool,
    /// In a drawn or lost position, the number of replies to it.
    pub replies: Option<u32>,
    /// How many of those throw the opponent's value away.
    pub mistaken_replies: Option<u32>,
    /// Why its worth is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Choice {
    pub(crate) fn unknown(position: &Position) -> Self {
        let game = position.game();
        Self {
            game: game.name().to_owned(),
            rules: game.rules().to_owned(),
            position: position.to_string(),
            to_move: position.to_move().to_owned(),
            chosen: MoveValue::new(String::new(), foregone_solve::search::UNKNOWN),
            is_proved: false,
            replies: None,
            mistaken_replies: None,
            reason: None,
        }
    }
}

impl Report for Choice {
    fn to_json(&self) -> String {
        json(self)
    }

    fn is_decided(&self) -> bool {
        self.is_proved
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plays = format!("{} {}", side_does(&self.to_move, "plays", "play"), self.chosen.name);
        let worth = match (self.chosen.value, self.chosen.plies.or(self.chosen.plies_at_most)) {
            (Value::Unknown, _) | (_, Some(1)) => String::new(),
            (Value::Draw, _) | (_, None) => format!(": a {}", self.chosen.value),
            _ => format!(": a {} plies", self.chosen.worth()),
        };
        let remark = match (&self.reason, self.mistaken_replies.zip(self.replies)) {
            (Some(reason), _) if !self.is_proved => format!(" It may be a mistake: {reason}."),
            (_, Some((mistakes @ 1.., replies))) => {
                format!(
                    " Of {}, {} wrong.",
                    counted(replies, "reply", "replies"),
                    counted(mistakes, "is", "are")
                )
            }
            _ => String::new(),
        };
        paragraph(f, &format!("{plays}{worth}.{remark}"))
    }
}
