//! Says whose turn it is at each node, for answers that follow one player through a game.

use std::cmp::Ordering;

use crate::graph::Graph;

/// A graph in which each node belongs to one player.
pub(crate) struct Turns {
    pub(crate) graph: Graph,
    /// 0 where the root's mover is to move, and 1 where its opponent is.
    pub(crate) players: Vec<u8>,
    /// The node that each came from.
    pub(crate) sources: Vec<u32>,
}

impl Turns {
    /// Follows the arcs that `keep` leaves, given a player and a node. A node that both players can
    /// meet, as a vertex on an odd cycle is, becomes two.
    pub(crate) fn new(source: &Graph, keep: impl Fn(u8, u32, &mut Vec<u32>)) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let mut numbers = vec![[UNSEEN; 2]; source.nodes() as usize];
        numbers[0][0] = 0;
        let (mut graph, mut players, mut sources) = (Graph::new(Vec::new()), vec![0], vec![0]);
        let mut children = Vec::new();
        while let Some(&node) = sources.get(graph.nodes() as usize) {
            let player = players[graph.nodes() as usize];
            children.extend(source.children(node));
            keep(player, node, &mut children);
            let number = |child: u32| {
                let number = &mut numbers[child as usize][usize::from(1 - player)];
                if *number == UNSEEN {
                    *number = sources.len() as u32;
                    sources.push(child);
                    players.push(1 - player);
                }
                *number
            };
            graph.push(children.drain(..).map(number), source.ending(node));
        }
        Self { graph, players, sources }
    }

    /// For a finished game, 0, 1 or 2 as the root's mover has won, drawn or lost it.
    pub(crate) fn result(&self, node: u32) -> Option<usize> {
        Some(result(self.graph.ending(node)?, self.players[node as usize].into()))
    }
}

/// 0, 1 or 2 as the root's mover has won, drawn or lost a game that has an ending after some plies.
pub(crate) fn result(ending: Ordering, plies: usize) -> usize {
    let for_root = if plies.is_multiple_of(2) { ending } else { ending.reverse() };
    (1 - for_root as i8) as usize
}
