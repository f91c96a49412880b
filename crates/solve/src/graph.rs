//! Lists all that play can reach as a numbered graph, on which the other solvers need no rules.

use std::cmp::Ordering;
use std::ops::Range;

use foregone_core::{Budget, Outcome, Stop, Symmetric};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::retrograde::{Node, settle};

/// Positions numbered in the order in which they were found.
pub type Positions<P> = IndexSet<P, FxBuildHasher>;

/// A node for each class of equivalent positions, and an arc for each move. Node 0 is the root.
#[derive(Clone, Debug)]
pub struct Graph {
    starts: Vec<usize>,
    children: Vec<u32>,
    /// For a finished game, how it ended for the side to move.
    endings: Vec<Option<Ordering>>,
    /// The nodes that are first reached at each ply.
    pub(crate) plies: Vec<Range<u32>>,
}

/// How far to list a game.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// The last ply to reach.
    pub depth: Option<u32>,
    /// What one position holds outside itself.
    pub heap_bytes: usize,
}

impl Limits {
    /// What a node and an arc need. Vectors grow in steps, and solvers add arrays of their own.
    pub fn bytes<P>(self) -> [usize; 2] {
        [3 * size_of::<P>() / 2 + 56 + self.heap_bytes, 10]
    }
}

/// The representatives that play can reach from `root`, and their graph.
pub fn reach<G: Symmetric>(
    game: &G,
    root: &G::Position,
    limits: Limits,
    budget: &Budget,
) -> Result<(Positions<G::Position>, Graph), Stop> {
    let [node_bytes, arc_bytes] = limits.bytes::<G::Position>();
    let mut positions = Positions::default();
    positions.insert(game.representative(root.clone()));
    let mut graph = Graph::new(Vec::new());
    while graph.nodes() < positions.len() as u32 {
        let is_last = limits.depth == Some(graph.plies.len() as u32);
        graph.plies.push(graph.nodes()..positions.len() as u32);
        for node in graph.nodes() as usize..positions.len() {
            if node % 4096 == 4095 {
                budget.note("listing", positions.len() as u64);
            }
            let position = positions[node].clone();
            let moves = game.moves(&position)?;
            if is_last && node.is_multiple_of(64) {
                budget.check()?;
            }
            for chosen in moves.iter().filter(|_| !is_last) {
                if limits.heap_bytes > 0 || graph.children.len().is_multiple_of(64) {
                    budget.check()?;
                }
                let bytes = positions.len() * node_bytes + graph.children.len() * arc_bytes;
                if bytes as u64 > budget.memory || positions.len() == i32::MAX as usize {
                    return Err(Stop::OutOfMemory);
                }
                let child = game.representative(game.play(&position, chosen));
                graph.children.push(positions.insert_full(child).0 as u32);
            }
            graph.push([], moves.is_empty().then(|| game.ending(&position).sign()));
        }
    }
    Ok((positions, graph))
}

impl Graph {
    /// One with no node yet, which will first reach these at each ply.
    pub fn new(plies: Vec<Range<u32>>) -> Self {
        Self { starts: vec![0], children: Vec::new(), endings: Vec::new(), plies }
    }

    /// Adds the next node.
    pub fn push(&mut self, children: impl IntoIterator<Item = u32>, ending: Option<Ordering>) {
        self.children.extend(children);
        self.starts.push(self.children.len());
        self.endings.push(ending);
    }

    pub(crate) fn nodes(&self) -> u32 {
        self.endings.len() as u32
    }

    /// Where each move leads. Moves to equivalent positions repeat a node.
    pub(crate) fn children(&self, node: u32) -> &[u32] {
        &self.children[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    pub(crate) fn ending(&self, node: u32) -> Option<Ordering> {
        self.endings[node as usize]
    }

    /// The same nodes with every arc turned round.
    pub(crate) fn reversed(&self) -> Self {
        let mut starts = vec![0; self.starts.len()];
        self.children.iter().for_each(|&child| starts[child as usize] += 1);
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut children = vec![0; self.children.len()];
        for parent in 0..self.nodes() {
            for &child in self.children(parent) {
                starts[child as usize] -= 1;
                children[starts[child as usize]] = parent;
            }
        }
        Self { starts, children, endings: self.endings.clone(), plies: Vec::new() }
    }

    /// The nodes in stages, each after all of its parents. One that a cycle leads to is left out.
    pub(crate) fn stages(&self) -> Vec<Vec<u32>> {
        let mut waiting = vec![0_u32; self.nodes() as usize];
        self.children.iter().for_each(|&child| waiting[child as usize] += 1);
        let mut stage: Vec<_> =
            (0..self.nodes()).filter(|&node| waiting[node as usize] == 0).collect();
        let mut stages = Vec::new();
        while !stage.is_empty() {
            let children = stage.iter().flat_map(|&node| self.children(node)).copied();
            let is_ready = |&child: &u32| {
                waiting[child as usize] -= 1;
                waiting[child as usize] == 0
            };
            let next = children.filter(is_ready).collect();
            stages.push(std::mem::replace(&mut stage, next));
        }
        stages
    }

    /// The outcome of each node of a graph that was listed to the end.
    pub(crate) fn outcomes(&self, budget: &Budget) -> Result<Vec<Outcome>, Stop> {
        let node = |node: u32| {
            Node::new(self.ending(node).map(Outcome::ended), self.children(node).len() as u32)
        };
        self.settle((0..self.nodes()).map(node).collect(), budget)
    }

    /// The outcome of each node, from what is known of it at first.
    pub(crate) fn settle(
        &self,
        mut nodes: Vec<Node>,
        budget: &Budget,
    ) -> Result<Vec<Outcome>, Stop> {
        let reversed = self.reversed();
        let parents = |child: usize, found: &mut Vec<usize>| {
            found.extend(reversed.children(child as u32).iter().map(|&parent| parent as usize));
        };
        settle(&mut nodes, parents, budget)?;
        Ok(nodes.into_iter().map(Node::outcome).collect())
    }
}
