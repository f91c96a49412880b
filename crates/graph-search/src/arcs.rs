//! The arcs that are left in edge geography, and the changes to them that keep the winner.

use foregone_core::Arrange;
use foregone_graph::{Link, Vertex};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

/// Links in ascending order, with repeats. An undirected edge has its lesser end first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Arcs(pub(super) Vec<Link>);

/// The ways along a link, as tail and head.
fn ways(link: &Link) -> impl Iterator<Item = [Vertex; 2]> + use<> {
    let [tail, head] = link.ends;
    [[tail, head], [head, tail]].into_iter().take(1 + usize::from(link.is_two_way && tail != head))
}

impl Arcs {
    /// Drops opposite arcs, and equal loops or edges, in pairs. If the loser takes one of a pair,
    /// the winner takes the other and nothing has changed.
    pub(super) fn new(links: impl IntoIterator<Item = Link>) -> Self {
        let mut surplus: FxHashMap<Link, i64> = FxHashMap::default();
        for Link { ends: [tail, head], is_two_way } in links {
            let key = Link {
                ends: [tail.min(head), tail.max(head)],
                is_two_way: is_two_way && tail != head,
            };
            *surplus.entry(key).or_default() += if tail < head { 1 } else { -1 };
        }
        let mut links = Vec::new();
        for (link @ Link { ends: [low, high], is_two_way }, count) in surplus {
            let (link, count) = match count {
                _ if is_two_way || low == high => (link, count.abs() % 2),
                ..0 => (Link { ends: [high, low], is_two_way }, -count),
                _ => (link, count),
            };
            links.extend(std::iter::repeat_n(link, count as usize));
        }
        links.arrange();
        Self(links)
    }

    /// Each move from a vertex, as a link's place and where it leads.
    pub(super) fn moves(&self, from: Vertex) -> Vec<(usize, Vertex)> {
        let is_new = |&(at, link): &(usize, &Link)| at == 0 || self.0[at - 1] != *link;
        let all = self
            .0
            .iter()
            .enumerate()
            .filter(is_new)
            .flat_map(|(at, link)| ways(link).map(move |way| (at, way)));
        all.filter(|(_, way)| way[0] == from).map(|(at, way)| (at, way[1])).collect()
    }

    pub(super) fn without(&self, at: usize) -> Self {
        Self([&self.0[..at], &self.0[at + 1..]].concat())
    }

    /// The vertices whose winner needs no search, and whether that is the mover.
    ///
    /// A vertex wins if it has an arc to one that loses. It loses if all its arcs lead to ones that
    /// win, unless it has a loop, which hands that fate to the opponent.
    pub(super) fn settle(&self) -> FxHashMap<Vertex, bool> {
        #[derive(Default)]
        struct Open {
            exits: u32,
            has_loop: bool,
            tails: Vec<Vertex>,
        }
        let mut open: FxHashMap<Vertex, Open> = FxHashMap::default();
        for [tail, head] in self.0.iter().flat_map(ways) {
            let from = open.entry(tail).or_default();
            from.has_loop |= tail == head;
            from.exits += u32::from(tail != head);
            open.entry(head).or_default().tails.extend((tail != head).then_some(tail));
        }
        let ends = open.iter().filter(|it| it.1.exits == 0);
        let mut waiting: Vec<_> = ends.map(|(&vertex, it)| (vertex, it.has_loop)).collect();
        let mut settled: FxHashMap<_, _> = waiting.iter().copied().collect();
        while let Some((vertex, wins)) = waiting.pop() {
            for tail in open.remove(&vertex).map(|it| it.tails).unwrap_or_default() {
                let Some(from) = open.get_mut(&tail).filter(|_| !settled.contains_key(&tail))
                else {
                    continue;
                };
                from.exits -= 1;
                if !wins || from.exits == 0 {
                    waiting.push((tail, !wins || from.has_loop));
                    settled.insert(tail, !wins || from.has_loop);
                }
            }
        }
        settled
    }

    /// The strongly connected parts that a vertex reaches, each after those that it leads to. A
    /// part is the links that leave its vertices, and the vertices at which play can enter it.
    pub(super) fn parts(&self, start: Vertex) -> Vec<(Vec<Link>, Vec<Vertex>)> {
        let (mut graph, mut nodes) = (DiGraph::<Vertex, ()>::new(), FxHashMap::default());
        nodes.insert(start, graph.add_node(start));
        for way in self.0.iter().flat_map(ways) {
            let [tail, head] =
                way.map(|end| *nodes.entry(end).or_insert_with(|| graph.add_node(end)));
            graph.add_edge(tail, head, ());
        }
        let components = kosaraju_scc(&graph);
        let mut numbers = vec![0; graph.node_count()];
        for (number, members) in components.iter().enumerate() {
            members.iter().for_each(|node| numbers[node.index()] = number);
        }
        let part = |vertex: Vertex| numbers[nodes[&vertex].index()];
        let mut parts = vec![(Vec::new(), Vec::new()); components.len()];
        self.0.iter().for_each(|&link| parts[part(link.ends[0])].0.push(link));
        parts[part(start)].1.push(start);
        let mut entered = FxHashSet::default();
        for number in (0..parts.len()).rev() {
            let (later, rest) = parts.split_at_mut(number);
            let heads = rest[0].0.iter().map(|link| link.ends[1]).filter(|_| !rest[0].1.is_empty());
            for head in heads.filter(|&head| part(head) != number && entered.insert(head)) {
                later[part(head)].1.push(head);
            }
        }
        parts.retain(|part| !part.1.is_empty());
        parts
    }
}
