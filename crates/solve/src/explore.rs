//! Solves everything reachable from one position. It needs nothing of a game but its moves.

use foregone_core::{Budget, Game, Halt, Outcome};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::retrograde::{Node, settle};

/// The exact outcome of every position reachable from a root.
pub struct Explored<P> {
    positions: IndexSet<P, FxBuildHasher>,
    nodes: Vec<Node>,
}

impl<P: Eq + std::hash::Hash> Explored<P> {
    /// The outcome of a position, if it is reachable.
    pub fn outcome(&self, position: &P) -> Option<Outcome> {
        self.positions.get_index_of(position).map(|number| self.nodes[number].outcome())
    }

    /// Every reachable position with its outcome, the root first.
    pub fn iter(&self) -> impl Iterator<Item = (&P, Outcome)> {
        self.positions.iter().zip(self.nodes.iter().map(|node| node.outcome()))
    }
}

/// Solves the positions reachable from `root`. `heap_bytes` is what one holds outside itself.
pub fn explore<G: Game>(
    game: &G,
    root: &G::Position,
    heap_bytes: usize,
    budget: &Budget,
) -> Result<Explored<G::Position>, Halt> {
    // Growing vectors may hold twice what they use.
    let position_bytes = 2 * (size_of::<G::Position>() + 48) + heap_bytes;
    let move_bytes = 2 * size_of::<(u32, u32)>();

    let mut positions = IndexSet::with_hasher(FxBuildHasher);
    positions.insert(root.clone());
    let mut nodes = Vec::new();
    let mut child_and_parent: Vec<(u32, u32)> = Vec::new();
    while let Some(position) = positions.get_index(nodes.len()).cloned() {
        let moves = game.moves(&position)?;
        for chosen in &moves {
            if heap_bytes > 0 || child_and_parent.len().is_multiple_of(64) {
                budget.check()?;
            }
            let bytes = positions.len() * position_bytes + child_and_parent.len() * move_bytes;
            if bytes as u64 > budget.memory || positions.len() == u32::MAX as usize {
                return Err(Halt::OutOfMemory);
            }
            let (child, _) = positions.insert_full(game.play(&position, chosen));
            child_and_parent.push((child as u32, nodes.len() as u32));
        }
        let ending = moves.is_empty().then(|| game.ending(&position));
        nodes.push(Node::new(ending, moves.len() as u32));
    }

    child_and_parent.sort_unstable();
    let parents = |child: usize, found: &mut Vec<usize>| {
        let first = child_and_parent.partition_point(|arc| (arc.0 as usize) < child);
        let arcs = child_and_parent[first..].iter().take_while(|arc| arc.0 as usize == child);
        found.extend(arcs.map(|arc| arc.1 as usize));
    };
    settle(&mut nodes, parents, budget)?;
    Ok(Explored { positions, nodes })
}
