//! Checks a strategy that gives one side's move in each position.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use foregone_core::{Budget, Notation, Outcome, excerpt};
use rustc_hash::FxHashMap;

use crate::tree::after;
use crate::{Rejection, flaw};

/// What one side's strategy must achieve.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// Whether that side is to move in the first position.
    pub is_mover: bool,
    /// Whether it must win. Otherwise it must not lose, so play may go on for ever.
    pub must_win: bool,
}

impl Goal {
    /// What proves a value for the side to move. None if that is not `win`, `draw` or `loss`.
    pub fn for_value(value: &str) -> Option<Vec<Self>> {
        match value {
            "win" | "loss" => Some(vec![Self { is_mover: value == "win", must_win: true }]),
            "draw" => {
                Some([true, false].map(|is_mover| Self { is_mover, must_win: false }).to_vec())
            }
            _ => None,
        }
    }
}

enum Task<P> {
    Enter(P, bool),
    /// Everything after this position has been checked.
    Leave(P, bool),
}

/// Follows `moves` against every defence, and gives the number of positions that it met.
///
/// A line ends when the game does, or where `known` gives the outcome.
pub fn check_policy<G: Notation>(
    game: &G,
    (root, goal): (&G::Position, Goal),
    moves: &BTreeMap<String, String>,
    mut known: impl FnMut(&G::Position) -> Result<Option<Outcome>, Rejection>,
    budget: &Budget,
) -> Result<u64, Rejection> {
    let least = if goal.must_win { Ordering::Greater } else { Ordering::Equal };
    // For each position and whose turn it is, whether the current line passes through it.
    let mut seen = FxHashMap::default();
    let mut tasks = vec![Task::Enter(root.clone(), goal.is_mover)];
    while let Some(task) = tasks.pop() {
        let (position, is_own) = match task {
            Task::Enter(position, is_own) => (position, is_own),
            Task::Leave(position, is_own) => {
                seen.insert((position, is_own), false);
                continue;
            }
        };
        let name = || excerpt(&game.write_position(&position));
        match seen.get(&(position.clone(), is_own)) {
            Some(true) if goal.must_win => {
                return flaw(format!("play can go round for ever through {}", name()));
            }
            Some(_) => continue,
            None => budget.check()?,
        }
        let legal = game.moves(&position)?;
        let outcome =
            if legal.is_empty() { Some(game.ending(&position)) } else { known(&position)? };
        if let Some(sign) = outcome.map(Outcome::sign) {
            if (if is_own { sign } else { sign.reverse() }) < least {
                return flaw(format!("play can reach {}, which is not good enough", name()));
            }
            continue;
        }
        seen.insert((position.clone(), is_own), true);
        tasks.push(Task::Leave(position.clone(), is_own));
        if !is_own {
            tasks.extend(legal.iter().map(|reply| Task::Enter(game.play(&position, reply), true)));
        } else if let Some(chosen) = moves.get(&game.write_position(&position)) {
            tasks.push(Task::Enter(after(game, &position, chosen)?, false));
        } else {
            return flaw(format!("no move is given for {}", name()));
        }
    }
    Ok(seen.len() as u64)
}
