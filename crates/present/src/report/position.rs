//! Answers that need nothing but a position's moves.

use std::fmt;

use foregone_core::words::counted;
use foregone_core::{Error, Stop};
use serde::Serialize;

use super::{ending_sentence, optional_count, write_board, write_rules};
use crate::Subject;
use crate::layout::{fill, one_word, paragraph};

/// A position and its moves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagram {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// The position in its clean form.
    pub position: String,
    /// The side to move.
    pub to_move: String,
    /// The board drawn in text, unless it is too large.
    pub board: Option<String>,
    #[serde(skip)]
    exported: String,
    /// Empty once the game is over.
    pub legal_moves: Vec<String>,
    /// Once the game is over, a sentence that says how it ended.
    pub ending: Option<String>,
}

impl Diagram {
    #[doc(hidden)]
    pub fn new(subject: &dyn Subject) -> Result<Self, Error> {
        let ([game, rules, position, to_move], board) = (subject.heading(), subject.draw());
        let ending = subject.ending().map(|ending| ending_sentence(subject.sides(), ending));
        Ok(Self {
            exported: subject.exported(),
            game,
            rules,
            position,
            to_move,
            board,
            legal_moves: subject.moves()?,
            ending,
        })
    }
}

crate::report!(Diagram);

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_board(f, self.board.as_deref(), &self.to_move, &self.exported)?;
        writeln!(f)?;
        match &self.ending {
            Some(ending) => writeln!(f, "{ending}")?,
            None => {
                let heading = counted(self.legal_moves.len(), "legal move:", "legal moves:");
                fill(
                    f,
                    [heading].into_iter().chain(self.legal_moves.iter().map(|name| one_word(name))),
                )?;
            }
        }
        write_rules(f, &self.rules)
    }
}

/// The number of lines of play of one length.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Perft {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// Where the lines start.
    pub position: String,
    /// Their length in plies.
    pub depth: u32,
    /// Whether each route of a capture counted by itself.
    pub paths: bool,
    /// Their number, unless the counting was stopped.
    #[serde(serialize_with = "optional_count")]
    pub nodes: Option<u128>,
    /// Why it was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Perft {
    #[doc(hidden)]
    pub fn new(
        subject: &dyn Subject,
        depth: u32,
        paths: bool,
        nodes: Result<u128, Stop>,
    ) -> Result<Self, Error> {
        let [game, rules, position, _] = subject.heading();
        let reason = nodes.clone().err().map(Stop::shortfall).transpose()?.map(|it| it.reason.text);
        Ok(Self { game, rules, position, depth, paths, nodes: nodes.ok(), reason })
    }
}

crate::report!(Perft, |it| it.nodes.is_some());

impl fmt::Display for Perft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plies = counted(self.depth, "ply", "plies");
        let routes = if self.paths { ", counting each route of a capture" } else { "" };
        let answer = match self.nodes {
            Some(nodes) => format!("{} of {plies}{routes}.", counted(nodes, "line", "lines")),
            None => {
                let reason = self.reason.as_deref().unwrap_or_default();
                format!("The number of lines of {plies} is unknown: {reason}.")
            }
        };
        paragraph(f, &answer)?;
        write_rules(f, &self.rules)
    }
}
