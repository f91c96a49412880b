//! The positions of the paper's own finish, and checks of what can be checked about them.

mod danger;
mod phalanx;
mod spiral;

pub use danger::{dangerous_king, nested};
use foregone_core::{Game, Notation, Stop};
use foregone_draughts::{Marks, Position};
use serde::Serialize;

use crate::Stage;
use crate::plane::Point;
pub use phalanx::Phalanx;
pub use spiral::{pickets, spiral};

/// What stands behind a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// The rules engine has just checked it on this position.
    Checked,
    /// That check failed.
    Refuted,
    /// That check did not fit the budget.
    Unchecked,
    /// It rests on the paper's argument.
    Paper,
}

#[doc(hidden)]
impl From<bool> for Evidence {
    fn from(holds: bool) -> Self {
        if holds { Self::Checked } else { Self::Refuted }
    }
}

/// A position, and what can be said of it.
#[derive(Clone, Debug)]
pub struct Built {
    /// The board and the position.
    pub stage: Stage,
    /// How to draw it.
    pub picture: Marks,
    /// Each claim in a sentence.
    pub claims: Vec<(String, Evidence)>,
    /// Named lines of play.
    pub lines: Vec<(String, Vec<String>)>,
    /// Named sizes.
    pub sizes: Vec<(String, u128)>,
}

impl Built {
    fn new(stage: Stage) -> Self {
        Self {
            stage,
            picture: Marks::default(),
            claims: Vec::new(),
            lines: Vec::new(),
            sizes: Vec::new(),
        }
    }

    fn claim(&mut self, sentence: impl Into<String>, evidence: impl Into<Evidence>) {
        self.claims.push((sentence.into(), evidence.into()));
    }

    fn label(&mut self, point: Point, name: &str) {
        self.picture.labels.push((self.stage.square(point), name.to_owned()));
    }
}

/// The same pieces with the other side to move.
fn passed(position: &Position) -> Position {
    Position::new(position.pieces().iter().copied(), position.to_move().other())
}

impl Stage {
    /// A legal step, and then captures for as long as there is just one. It gives their names and
    /// the position after them, or None if the step is not legal.
    fn forced_line(
        &self,
        from: &Position,
        [start, end]: [Point; 2],
    ) -> Result<Option<(Vec<String>, Position)>, Stop> {
        let mut moves = self.game.moves(from)?;
        moves.retain(|found| found.ends() == (self.square(start), self.square(end)));
        let (mut names, mut position) = (Vec::new(), from.clone());
        while let [only] = &moves[..] {
            names.extend(self.game.write_moves(&position, &moves));
            position = self.game.play(&position, only);
            moves = if self.game.must_capture(&position) {
                self.game.moves(&position)?
            } else {
                Vec::new()
            };
        }
        Ok((!names.is_empty()).then_some((names, position)))
    }
}
