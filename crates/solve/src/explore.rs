//! Solves everything reachable from one position. It needs nothing of a game but its moves.

use foregone_core::{Budget, Halt, Outcome, Symmetric};

use crate::graph::{Limits, Positions, reach};

/// The exact outcome of every position reachable from a root.
pub struct Explored<P> {
    positions: Positions<P>,
    outcomes: Vec<Outcome>,
}

impl<P: Ord + std::hash::Hash> Explored<P> {
    /// The outcome of a position, if it or an equivalent one is reachable.
    pub fn outcome(&self, game: &impl Symmetric<Position = P>, position: P) -> Option<Outcome> {
        let number = self.positions.get_index_of(&game.representative(position))?;
        Some(self.outcomes[number])
    }

    /// The representative of every reachable position with its outcome, the root's first.
    pub fn iter(&self) -> impl Iterator<Item = (&P, Outcome)> {
        self.positions.iter().zip(self.outcomes.iter().copied())
    }
}

/// Solves the positions reachable from `root`.
pub fn explore<G: Symmetric>(
    game: &G,
    root: &G::Position,
    limits: Limits,
    budget: &Budget,
) -> Result<Explored<G::Position>, Halt> {
    let (positions, graph) = reach(game, root, Limits { depth: None, ..limits }, budget)?;
    Ok(Explored { positions, outcomes: graph.outcomes(budget)? })
}
