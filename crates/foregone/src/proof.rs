//! Proofs that anyone can check.

use std::fmt;

use foregone_core::Halt;
use foregone_proof::{Goal, Rejection, Tally, Unreadable, check_policy, check_tree};

use crate::error::Fault;
use crate::family::Family;
use crate::report::{Value, Verdict};
use crate::words::counted;
use crate::{Error, ErrorKind, Game, Options, Text};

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

    /// Checks it against every defence, with the rules and the tables that it names. Any of those
    /// that are missing are built.
    pub fn verify(&self, options: &Options) -> Result<Verdict, Error> {
        self.check(false, options)
    }

    /// As [`Proof::verify`], and also rechecks every value in those tables and all below them.
    pub fn verify_deeply(&self, options: &Options) -> Result<Verdict, Error> {
        self.check(true, options)
    }

    fn check(&self, is_deep: bool, options: &Options) -> Result<Verdict, Error> {
        let game = Game::from_text(&self.0.game, self.0.file.as_deref().unwrap_or_default())?;
        let position = game.position(&self.0.position)?;
        let mut verdict = Verdict {
            game: game.name().to_owned(),
            rules: game.rules().to_owned(),
            to_move: position.to_move().to_owned(),
            valid: None,
            value: Value::Unknown,
            positions: 0,
            shortcuts: Vec::new(),
            tables: Vec::new(),
            deep: is_deep,
            reason: None,
        };
        options.on_threads(|| position.0.check(&self.0, &mut verdict, options))??;
        Ok(verdict)
    }
}

/// Fills in an empty `verdict`.
pub(crate) fn check<F: Family>(
    game: &F,
    root: &F::Position,
    proof: &foregone_proof::Proof,
    verdict: &mut Verdict,
    options: &Options,
) -> Result<(), Error> {
    let budget = &options.budget(None);
    let (mut cited, mut fault) = (game.cited(&proof.tables, options, budget)?, None);
    let mut check_all = || {
        let goals = Goal::for_value(&proof.value)
            .ok_or(Rejection::Flaw("its value is not win, draw or loss".to_owned()))?;
        let mut tally = Tally::default();
        for goal in goals {
            if goal.must_win && !proof.tree.is_empty() {
                let check_mill = |position: &_, mill: &_| game.check_mill(position, mill, budget);
                return check_tree(game, (root, goal.is_mover), &proof.tree, check_mill, budget);
            }
            let known = |position: &_| {
                cited.outcome(position, true).map_err(|error| {
                    fault = Some(error);
                    Halt::Cancelled.into()
                })
            };
            tally.positions += check_policy(game, (root, goal), proof.moves(goal), known, budget)?;
        }
        Ok(tally)
    };
    let mut checked = check_all();
    fault.map_or(Ok(()), Err)?;
    if checked.is_ok() && verdict.deep {
        checked = match cited.recheck(options, budget) {
            Err(error) if error.kind() == ErrorKind::Table => {
                Err(Rejection::Flaw(error.to_string()))
            }
            other => other.map(|()| checked)?,
        };
    }
    verdict.tables = cited.names();
    match checked {
        Ok(Tally { positions, mills }) => {
            (verdict.valid, verdict.positions) = (Some(true), positions);
            verdict.value = [Value::Win, Value::Draw]
                .into_iter()
                .find(|it| it.to_string() == proof.value)
                .unwrap_or(Value::Loss);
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
    Ok(())
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.write())
    }
}
