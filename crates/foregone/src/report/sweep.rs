//! Whether one move takes every enemy piece.

use std::fmt;

use foregone_draughts::Sparse;
use foregone_reduction::Marks;
use serde::Serialize;

use super::{Report, json, write_rules};
use crate::words::{capitalised, counted, paragraph};
use crate::{Error, Picture, Position, draughts};

/// A move that takes every enemy piece, or why there is none.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// The side to move.
    pub to_move: String,
    /// Whether there is one. None if a search was needed, and could not be finished.
    pub possible: Option<bool>,
    /// The move, with every landing.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub route: Option<String>,
    /// Why there is none, or why that is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    pub(crate) marks: Marks,
    #[serde(skip)]
    source: Position,
}

impl Sweep {
    pub(crate) fn unknown(position: &Position) -> Self {
        let game = position.game();
        Self {
            game: game.name().to_owned(),
            rules: game.rules().to_owned(),
            to_move: position.to_move().to_owned(),
            possible: None,
            route: None,
            reason: None,
            marks: Marks::default(),
            source: position.clone(),
        }
    }

    /// The board with the move traced, or with the squares that the reason names.
    pub fn picture(&self) -> Result<Picture, Error> {
        match self.source.in_family::<Sparse>() {
            Some((game, position)) => draughts::picture::draw_marked(game, position, &self.marks),
            None => self.source.picture(),
        }
    }
}

impl Report for Sweep {
    fn to_json(&self) -> String {
        json(self)
    }

    fn is_decided(&self) -> bool {
        self.possible.is_some()
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.0.draw().iter().try_for_each(|board| writeln!(f, "{board}"))?;
        let (mover, reason) =
            (capitalised(&self.to_move), self.reason.as_deref().unwrap_or_default());
        match (&self.route, self.possible) {
            (Some(route), _) => {
                let jumps = counted(self.marks.route.len() - 1, "jump", "jumps");
                writeln!(f, "{mover} takes every piece in one move of {jumps}:\n{route}")?;
            }
            (_, Some(_)) => {
                paragraph(f, &format!("{mover} cannot take every piece in one move: {reason}."))?
            }
            _ => paragraph(
                f,
                &format!("It is unknown whether {mover} can take every piece: {reason}."),
            )?,
        }
        write_rules(f, &self.rules)
    }
}
