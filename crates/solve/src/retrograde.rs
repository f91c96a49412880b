//! Plain retrograde analysis: settle the quickest wins and losses first, then their parents.

use foregone_core::{Budget, Outcome, Stop};

/// How many nodes to handle between looks at the clock.
pub(crate) const CHECK_EVERY: usize = 1 << 12;

/// What is known of one node before its children in the graph are settled.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// The best that any move is known to give.
    best: Outcome,
    /// Moves to nodes of the graph that are not settled yet.
    open_moves: u32,
}

impl Node {
    /// A node with `open_moves` inside the graph; `best_exit` covers all its other moves.
    pub(crate) fn new(best_exit: Option<Outcome>, open_moves: u32) -> Self {
        Self { best: best_exit.unwrap_or(Outcome::Loss(0)), open_moves }
    }

    /// The distance at which the node would be settled if nothing else were learnt.
    fn due(self) -> Option<usize> {
        let decided = self.open_moves == 0 || self.best > Outcome::Draw;
        self.best.plies().filter(|_| decided).map(|plies| plies as usize)
    }

    /// The value once the analysis is over: a move that was never settled leads to a draw.
    pub(crate) fn outcome(self) -> Outcome {
        if self.open_moves > 0 { self.best.max(Outcome::Draw) } else { self.best }
    }
}

/// Settles every node. `parents` lists a node's parents, once for each move to it.
pub(crate) fn settle(
    nodes: &mut [Node],
    mut parents: impl FnMut(usize, &mut Vec<usize>),
    budget: &Budget,
) -> Result<(), Stop> {
    let mut by_distance: Vec<Vec<usize>> = Vec::new();
    let schedule = |by_distance: &mut Vec<Vec<usize>>, distance: usize, node: usize| {
        if by_distance.len() <= distance {
            by_distance.resize_with(distance + 1, Vec::new);
        }
        by_distance[distance].push(node);
    };
    for (number, node) in nodes.iter().enumerate() {
        if let Some(distance) = node.due() {
            schedule(&mut by_distance, distance, number);
        }
    }
    let mut found = Vec::new();
    let mut distance = 0;
    while let Some(batch) = by_distance.get_mut(distance).map(std::mem::take) {
        for (count, child) in batch.into_iter().enumerate() {
            if count % CHECK_EVERY == 0 {
                budget.check()?;
            }
            // A win that has been shortened since it was scheduled is settled already.
            if nodes[child].due() != Some(distance) {
                continue;
            }
            let offer = nodes[child].best.for_parent();
            parents(child, &mut found);
            for parent in found.drain(..) {
                let node = &mut nodes[parent];
                let was_due = node.due();
                node.open_moves -= 1;
                node.best = node.best.max(offer);
                if let Some(due) = node.due().filter(|&due| Some(due) != was_due) {
                    schedule(&mut by_distance, due, parent);
                }
            }
        }
        distance += 1;
    }
    Ok(())
}
