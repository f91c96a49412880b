//! How far a stored proof has come.

use std::fmt;

use foregone_core::words::{capitalised, counted};
use serde::Serialize;

use super::count;
use crate::layout::{columns, paragraph};

/// The work that a campaign's folder holds, and what is open for one position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Campaign {
    /// The jobs that were finished.
    pub jobs: u64,
    /// The lemmas that they proved.
    pub lemmas: u64,
    /// The positions in those.
    #[serde(serialize_with = "count")]
    pub positions: u64,
    /// The steps of their searches.
    #[serde(serialize_with = "count")]
    pub steps: u64,
    /// Jobs that together are likely to settle the position, the hardest first.
    pub open: Vec<OpenJob>,
}

/// A question that a proof needs the answer to: can one side win from a position?
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OpenJob {
    /// The position.
    pub position: String,
    /// The moves that lead to it.
    pub moves: Vec<String>,
    /// That side.
    pub attacker: String,
    /// A rough estimate of the positions that its proof will have.
    pub estimated_positions: f64,
}

#[doc(hidden)]
impl Campaign {
    pub fn new([jobs, lemmas, positions, steps]: [u64; 4], open: Vec<OpenJob>) -> Self {
        Self { jobs, lemmas, positions, steps, open }
    }
}

#[doc(hidden)]
impl OpenJob {
    pub fn new(
        position: String,
        moves: Vec<String>,
        attacker: &str,
        estimated_positions: f64,
    ) -> Self {
        Self { position, moves, attacker: attacker.to_owned(), estimated_positions }
    }
}

crate::report!(Campaign, |it| it.open.is_empty());

impl fmt::Display for Campaign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (jobs, lemmas) =
            (counted(self.jobs, "job", "jobs"), counted(self.lemmas, "lemma", "lemmas"));
        let (positions, rest) = (
            counted(self.positions, "position", "positions"),
            if self.open.is_empty() { "" } else { " These are open:" },
        );
        paragraph(
            f,
            &format!(
                "The campaign has finished {jobs}, and holds {lemmas} with {positions}.{rest}"
            ),
        )?;
        if self.open.is_empty() {
            return Ok(());
        }
        let row = |it: &OpenJob| {
            let moves = if it.moves.is_empty() {
                "the position itself".to_owned()
            } else {
                it.moves.join(" ")
            };
            vec![
                format!("Can {} win?", capitalised(&it.attacker)),
                format!("{:.0e}", it.estimated_positions),
                moves,
            ]
        };
        let heading = ["Question", "Estimated positions", "After"].map(str::to_owned).to_vec();
        writeln!(f)?;
        columns(f, 3, [heading].into_iter().chain(self.open.iter().map(row)))
    }
}
