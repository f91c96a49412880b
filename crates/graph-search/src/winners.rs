//! Finds who wins a game of geography. Its shortcuts keep the winner, but not the game's length.

use foregone_core::{Budget, Game, Stop};
use foregone_graph::{Geography, Journey, Link, Mode, Vertex};
use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;
use rustc_hash::FxHashMap;

use crate::arcs::Arcs;

/// The search recurses once a ply.
const MOST_DEPTH: usize = 10_000;
/// What the game and one pass over it hold for each vertex, each different arc, and each link.
const PASS_BYTES: [usize; 3] = [270, 48, 32];

/// Solves the positions of one game, and remembers the parts of the graph that it has solved.
pub struct Winners {
    pub(crate) game: Geography,
    /// Whether vertices serve once and every arc has its reverse.
    is_by_matching: bool,
    known: FxHashMap<(Arcs, Vertex), bool>,
    known_bytes: usize,
}

impl Winners {
    /// A solver that knows nothing yet.
    pub fn new(game: &Geography) -> Self {
        let graph = &game.graph;
        let has_reverse =
            |link: &Link| graph.heads(link.ends[1]).binary_search(&link.ends[0]).is_ok();
        let is_by_matching = game.mode == Mode::Vertex && graph.links.iter().all(has_reverse);
        Self { game: game.clone(), is_by_matching, known: FxHashMap::default(), known_bytes: 0 }
    }

    /// Whether the side to move wins.
    pub fn mover_wins(&mut self, journey: &Journey, budget: &Budget) -> Result<bool, Stop> {
        budget.check()?;
        let ([vertices, arcs], links) = (self.game.graph.size(), &self.game.graph.links);
        let bytes = PASS_BYTES.iter().zip([vertices, arcs, links.len()]).map(|it| it.0 * it.1);
        if bytes.sum::<usize>() as u64 > budget.memory {
            return Err(Stop::OutOfMemory);
        }
        let links = (0..).zip(links);
        match (journey.token(), self.game.mode) {
            // The second side wins just if it can always answer along a matching.
            (None, _) if self.is_by_matching => Ok(2 * self.matching(|_| true) < self.game.items()),
            (Some(token), _) if self.is_by_matching => {
                let is_free = |vertex: Vertex| !journey.has_used(vertex);
                Ok(self.matching(|it| it == token || is_free(it)) > self.matching(is_free))
            }
            (None, _) => {
                for step in self.game.moves(journey)? {
                    if !self.mover_wins(&self.game.play(journey, &step), budget)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            (Some(token), Mode::Edge) => {
                let left = links.filter(|it| !journey.has_used(it.0)).map(|it| *it.1);
                self.wins(Arcs::new(left), token, (0, 0), budget)
            }
            (Some(token), Mode::Vertex) => {
                self.wins(self.as_edge_game(journey), 3 * token + 2, (0, 0), budget)
            }
        }
    }

    /// The size of a maximum matching among some vertices.
    fn matching(&self, is_kept: impl Fn(Vertex) -> bool) -> usize {
        let edges = self.game.graph.links.iter().map(|link| link.ends);
        let edges = edges.filter(|&[tail, head]| tail != head && is_kept(tail) && is_kept(head));
        maximum_matching(&UnGraph::<(), ()>::from_edges(edges.map(<(_, _)>::from))).len()
    }

    /// Makes each vertex a path of three. Whoever enters it must make the second step along it,
    /// which can be made only once.
    fn as_edge_game(&self, journey: &Journey) -> Arcs {
        let graph = &self.game.graph;
        let is_free = |vertex: &Vertex| !journey.has_used(*vertex);
        let arcs = (0..graph.size()[0] as Vertex).flat_map(|vertex| {
            let [door, hall, exit] = [0, 1, 2].map(|step| 3 * vertex + step);
            let inside = [[door, hall], [door, hall], [hall, exit]]
                .into_iter()
                .filter(move |_| is_free(&vertex));
            inside.chain(
                graph
                    .heads(vertex)
                    .iter()
                    .copied()
                    .filter(is_free)
                    .map(move |head| [exit, 3 * head]),
            )
        });
        Arcs::new(arcs.map(|ends| Link { ends, is_two_way: false }))
    }

    /// `held` is the depth of the search, and the links that it holds on the way.
    fn wins(
        &mut self,
        mut arcs: Arcs,
        token: Vertex,
        held: (usize, usize),
        budget: &Budget,
    ) -> Result<bool, Stop> {
        budget.check()?;
        let held = (held.0 + 1, held.1 + arcs.0.len());
        if held.0 == MOST_DEPTH {
            return Err(Stop::TooDeep);
        } else if (4 * held.1 * size_of::<Link>()) as u64 > budget.memory / 2 {
            return Err(Stop::OutOfMemory);
        }
        let mut settled = arcs.settle();
        if let Some(&wins) = settled.get(&token) {
            return Ok(wins);
        }
        // An arc to a vertex that wins is no better than no arc.
        arcs.0.retain(|link| !link.ends.iter().any(|end| settled.contains_key(end)));
        // On a large graph each of these passes takes seconds.
        budget.check()?;
        let mut parts = arcs.parts(token);
        if parts.len() == 1 {
            return self.search(Arcs(parts.swap_remove(0).0), token, held, budget);
        }
        // Play never returns to a part, so it finds each one whole.
        for (mut links, entries) in parts {
            links.retain(|link| settled.get(&link.ends[1]) != Some(&true));
            for entry in entries {
                settled.insert(entry, self.wins(Arcs(links.clone()), entry, held, budget)?);
            }
        }
        Ok(settled[&token])
    }

    fn search(
        &mut self,
        arcs: Arcs,
        token: Vertex,
        held: (usize, usize),
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let key = (arcs, token);
        if let Some(&wins) = self.known.get(&key) {
            return Ok(wins);
        }
        let (arcs, mut wins) = (&key.0, false);
        let mut moves = arcs.moves(token);
        moves
            .sort_by_cached_key(|&(_, to)| arcs.0.iter().filter(|link| link.ends[0] == to).count());
        for (at, to) in moves {
            wins = wins || !self.wins(arcs.without(at), to, held, budget)?;
        }
        self.known_bytes += 128 + arcs.0.capacity() * size_of::<Link>();
        if self.known_bytes as u64 > budget.memory / 2 {
            (self.known, self.known_bytes) = Default::default();
        }
        self.known.insert(key, wins);
        Ok(wins)
    }
}
