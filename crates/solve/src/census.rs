//! Counts positions and games.

use std::ops::AddAssign;

use foregone_core::{Budget, Stop, Symmetric};
use foregone_markov::UBig;

use crate::graph::{Graph, Limits, reach};
use crate::turns::{Turns, result};

/// A number of games.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    /// So many.
    Finite(UBig),
    /// No end of them.
    Infinite,
}

impl Count {
    /// None at all.
    pub const ZERO: Self = Self::Finite(UBig::ZERO);

    fn bytes(&self) -> usize {
        match self {
            Self::Finite(number) => size_of_val(number.as_words()),
            Self::Infinite => 0,
        }
    }
}

impl AddAssign<&Self> for Count {
    fn add_assign(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Finite(sum), Self::Finite(more)) => *sum += more,
            _ => *self = Self::Infinite,
        }
    }
}

/// What play can reach from one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    /// The positions that are first reached at each ply.
    pub positions: Vec<u64>,
    /// The same, with equivalent positions counted once.
    pub classes: Vec<u64>,
    /// The positions in which the game is over.
    pub terminal: u64,
    /// The games that the root's mover wins, draws and loses. Endless ones are drawn.
    pub games: [Count; 3],
    /// All games, with moves to equivalent positions counted as one.
    pub merged_games: Count,
}

impl Census {
    /// Counts by listing every position. With a depth, the games are those that end within it.
    pub fn take<G: Symmetric>(
        game: &G,
        root: &G::Position,
        limits: Limits,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let list = |game: &G| -> Result<_, Stop> {
            let (positions, graph) = reach(game, root, limits, budget)?;
            let sizes: Vec<_> =
                positions.iter().map(|position| game.class_size(position)).collect();
            Ok((graph, sizes))
        };
        let narrower = game.fixing(root);
        let mut lists = [Some(game), narrower.as_ref()].into_iter().flatten().map(list);
        Self::of_lists(&mut lists, limits.depth, budget)
    }

    /// Counts from a listing, with the size of each class. Not every image of a reachable position
    /// is reachable, so unless every symmetry fixes the root, a second listing has only those that do.
    pub fn of_lists(
        lists: &mut dyn Iterator<Item = Result<(Graph, Vec<u32>), Stop>>,
        depth: Option<u32>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut census = None;
        for list in lists {
            let (graph, sizes) = list?;
            let mut whole = census.map_or_else(|| Self::of_games(&graph, depth, budget), Ok)?;
            let size = |node: u32| u64::from(sizes[node as usize]);
            whole.positions =
                graph.plies.iter().map(|nodes| nodes.clone().map(size).sum()).collect();
            whole.terminal =
                (0..graph.nodes()).filter(|&node| graph.ending(node).is_some()).map(size).sum();
            census = Some(whole);
        }
        census.ok_or(Stop::OutOfSteps)
    }

    fn of_games(graph: &Graph, depth: Option<u32>, budget: &Budget) -> Result<Self, Stop> {
        let count = |is_merged: bool| {
            let turns = Turns::new(graph, |_, _, children| {
                if is_merged {
                    children.sort_unstable();
                    children.dedup();
                }
            });
            match depth {
                Some(depth) => games_within(&turns.graph, depth, budget),
                None => all_games(&turns, budget),
            }
        };
        let mut merged_games = Count::ZERO;
        count(true)?.iter().for_each(|games| merged_games += games);
        let classes = graph.plies.iter().map(|nodes| nodes.len() as u64).collect();
        Ok(Self { positions: Vec::new(), classes, terminal: 0, games: count(false)?, merged_games })
    }
}

/// The number of lines of play that lead to each node.
struct Paths<'a> {
    counts: Vec<Count>,
    bytes: usize,
    steps: usize,
    budget: &'a Budget,
}

impl<'a> Paths<'a> {
    fn new(graph: &Graph, budget: &'a Budget) -> Self {
        let mut counts = vec![Count::ZERO; graph.nodes() as usize];
        counts[0] = Count::Finite(UBig::ONE);
        Self { counts, bytes: size_of::<u64>(), steps: 0, budget }
    }

    fn take(&mut self, node: u32) -> Count {
        let count = std::mem::replace(&mut self.counts[node as usize], Count::ZERO);
        self.bytes = self.bytes.saturating_sub(count.bytes());
        count
    }

    fn add(&mut self, nodes: &[u32], more: &Count) -> Result<(), Stop> {
        for &node in nodes {
            let count = &mut self.counts[node as usize];
            self.bytes = self.bytes.saturating_sub(count.bytes());
            *count += more;
            self.bytes += count.bytes();
        }
        self.steps += 1;
        match self.bytes as u64 > self.budget.memory {
            true => Err(Stop::OutOfMemory),
            false if self.steps.is_multiple_of(1024) => self.budget.check(),
            false => Ok(()),
        }
    }
}

fn all_games(turns: &Turns, budget: &Budget) -> Result<[Count; 3], Stop> {
    let graph = &turns.graph;
    let (mut paths, mut games) = (Paths::new(graph, budget), [Count::ZERO; 3]);
    let mut follows_cycle = vec![true; graph.nodes() as usize];
    for node in graph.stages().into_iter().flatten() {
        follows_cycle[node as usize] = false;
        let count = paths.take(node);
        match turns.result(node) {
            Some(result) => games[result] += &count,
            None => paths.add(graph.children(node), &count)?,
        }
    }
    for node in (0..graph.nodes()).filter(|&node| follows_cycle[node as usize]) {
        games[turns.result(node).unwrap_or(1)] = Count::Infinite;
    }
    Ok(games)
}

fn games_within(graph: &Graph, depth: u32, budget: &Budget) -> Result<[Count; 3], Stop> {
    let (mut paths, mut games) = (Paths::new(graph, budget), [Count::ZERO; 3]);
    let mut nodes = vec![0];
    for ply in 0..=depth as usize {
        let reached: Vec<_> = nodes.drain(..).map(|node| (node, paths.take(node))).collect();
        for (node, count) in &reached {
            match graph.ending(*node) {
                Some(ending) => games[result(ending, ply)] += count,
                None => {
                    let is_new = |&&child: &&u32| paths.counts[child as usize] == Count::ZERO;
                    nodes.extend(graph.children(*node).iter().filter(is_new));
                    paths.add(graph.children(*node), count)?;
                }
            }
        }
        nodes.sort_unstable();
        nodes.dedup();
        if nodes.is_empty() {
            break;
        }
    }
    Ok(games)
}
