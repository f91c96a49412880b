//! Proofs that anyone can check.

use std::fmt;

use foregone_core::{Budget, Halt};
use foregone_proof::{Rejection, Tally, Unreadable, check_tree};

use crate::error::Fault;
use crate::family::Family;
use crate::report::{Value, Verdict};
use crate::words::counted;
use crate::{Error, Game, Options, Text};

/// A position's value, with the evidence for it. It prints as the text of a proof file.
#[derive(Clone, Debug)]
pub struct Proof(pub(crate) foregone_proof::Proof);

impl Proof {
    /// Reads a proof file.
    pub fn read(file: &Text) -> Result<Self, Error> {
        foregone_proof::Proof::parse(file.content()).map(Self).map_err(|fault| {
            let error = match fault {
                Unreadable::TooNew(version) => Error::input(
                    format!("this release cannot read version {version} of proofs"),
                    "upgrade foregone",
                ),
                Unreadable::Malformed(cause) => Error::input(
                    format!("this is not a whole proof: {cause}"),
                    "give a file that --proof wrote",
                ),
            };
            error.in_file(file.name(), 1)
        })
    }

    /// Checks it against every defence, with nothing but the rules.
    pub fn verify(&self, options: &Options) -> Result<Verdict, Error> {
        let game = Game::from_text(&self.0.game, "")?;
        let (position, budget) = (game.position(&self.0.position)?, options.budget(None));
        let mut verdict = Verdict {
            game: game.name().to_owned(),
            rules: game.rules().to_owned(),
            to_move: position.to_move().to_owned(),
            valid: None,
            value: Value::Unknown,
            positions: 0,
            shortcuts: Vec::new(),
            reason: None,
        };
        match options.on_threads(|| position.0.check(&self.0, &budget))? {
            Ok(Tally { positions, mills }) => {
                (verdict.valid, verdict.positions) = (Some(true), positions);
                verdict.value = if self.0.value == "win" { Value::Win } else { Value::Loss };
                verdict.shortcuts.extend((mills > 0).then(|| {
                    format!(
                        "In {}, the loser owes a capture in each row of a mill, in any order. The rows were \
                         checked to be equal and out of each other's reach, so three stood for all. The \
                         winner's play was checked in each of their eight states.",
                        counted(mills, "line", "lines")
                    )
                }));
            }
            Err(Rejection::Flaw(reason)) => {
                (verdict.valid, verdict.reason) = (Some(false), Some(reason))
            }
            Err(Rejection::Halt(Halt::Cancelled)) => return Err(Halt::Cancelled.into_error()),
            Err(Rejection::Halt(halt)) => verdict.reason = Some(halt.to_string()),
        }
        Ok(verdict)
    }
}

pub(crate) fn check<F: Family>(
    game: &F,
    root: &F::Position,
    proof: &foregone_proof::Proof,
    budget: &Budget,
) -> Result<Tally, Rejection> {
    if !["win", "loss"].contains(&&*proof.value) {
        return Err(Rejection::Flaw("a strategy proves only a win or a loss".to_owned()));
    }
    let check_mill = |position: &_, mill: &_| game.check_mill(position, mill, budget);
    check_tree(game, (root, proof.value == "win"), &proof.tree, check_mill, budget)
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.write())
    }
}
