//! The move that a perfect opponent plays.

use std::fmt;

use foregone_core::Wording;
use foregone_core::words::{capitalised, counted};
use foregone_engine::Pick;
use serde::Serialize;

use super::{Assessment, MoveValue, Value, in_men, side_does};
use crate::Subject;
use crate::layout::paragraph;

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
    #[doc(hidden)]
    pub fn new(subject: &dyn Subject, pick: Pick, wording: Wording) -> Self {
        let [game, rules, position, to_move] = subject.heading();
        Self {
            game,
            rules,
            position,
            to_move,
            chosen: MoveValue {
                assessment: pick.guess.as_ref().map(Assessment::new),
                ..MoveValue::new(pick.name, pick.worth)
            },
            is_proved: pick.is_proved,
            replies: pick.replies.map(|it| it[1]),
            mistaken_replies: pick.replies.map(|it| it[0]),
            reason: pick.shortfall.map(|it| it.reason.worded(wording)),
        }
    }
}

crate::report!(Choice, |it| it.is_proved);

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plays = format!("{} {}", side_does(&self.to_move, "plays", "play"), self.chosen.name);
        let worth = match (self.chosen.value, self.chosen.plies.or(self.chosen.plies_at_most)) {
            (Value::Unknown, _) | (_, Some(1)) => String::new(),
            (Value::Draw, _) | (_, None) => format!(": a {}", self.chosen.value),
            _ => format!(": a {} plies", self.chosen.worth()),
        };
        let remark = match (&self.reason, self.mistaken_replies.zip(self.replies)) {
            _ if let Some(it) = &self.chosen.assessment => {
                format!(" Estimate, not proved: {}.", in_men(it.score))
            }
            (Some(reason), _) if self.chosen.value == Value::Win && reason.contains("progress") => {
                format!(" {}.", capitalised(reason))
            }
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
