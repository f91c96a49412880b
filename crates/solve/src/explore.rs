//! Solves everything reachable from one position. It needs nothing of a game but its moves.

use foregone_core::{Budget, Outcome, Stop, Symmetric};

use crate::graph::{Graph, Limits, Positions, reach};
use crate::retrograde::Node;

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
) -> Result<Explored<G::Position>, Stop> {
    let (positions, graph) = reach(game, root, Limits { depth: None, ..limits }, budget)?;
    Ok(Explored { positions, outcomes: graph.outcomes(budget)? })
}

/// As [`explore`], but it goes no further than the positions whose outcomes are `known`, and
/// leaves those out.
pub fn explore_above<G: Symmetric>(
    game: &G,
    root: &G::Position,
    known: impl Fn(&G::Position) -> Result<Option<Outcome>, Stop>,
    budget: &Budget,
) -> Result<Explored<G::Position>, Stop> {
    let [node_bytes, arc_bytes] = Limits::default().bytes::<G::Position>();
    let mut positions = Positions::from_iter([game.representative(root.clone())]);
    let (mut graph, mut nodes, mut arcs) = (Graph::new(Vec::new()), Vec::new(), 0);
    while let Some(position) = positions.get_index(nodes.len()).cloned() {
        budget.check()?;
        if (positions.len() * node_bytes + arcs * arc_bytes) as u64 > budget.memory {
            return Err(Stop::OutOfMemory);
        }
        let (moves, mut children) = (game.moves(&position)?, Vec::new());
        let mut best_exit = moves.is_empty().then(|| game.ending(&position));
        for child in moves.iter().map(|chosen| game.play(&position, chosen)) {
            match known(&child)? {
                Some(outcome) => best_exit = best_exit.max(Some(outcome.for_parent())),
                None => children.push(positions.insert_full(game.representative(child)).0 as u32),
            }
        }
        arcs += children.len();
        nodes.push(Node::new(best_exit, children.len() as u32));
        graph.push(children, None);
    }
    Ok(Explored { positions, outcomes: graph.settle(nodes, budget)? })
}
