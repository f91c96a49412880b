//! Named vertices and their arcs. As a game, its position is the token's vertex alone.

use std::ops::Range;

use foregone_core::{
    Budget, Game, InputError, Message, Outcome, Remedy, Symmetric, Visit, Visited, closest, excerpt,
};
use foregone_formats::{Edge, ReadError, Span};
use foregone_markov::read::{ChainFormat, NamedArcs, Reading, read_arcs};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::{GraphName, lists, successors};

/// A vertex's number, in order of first mention.
pub type Vertex = u32;

/// An arc as its file lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link {
    /// Its tail and its head.
    pub ends: [Vertex; 2],
    /// Whether it is an undirected edge.
    pub is_two_way: bool,
}

/// A position of a game that a program has listed.
#[derive(Clone, Debug)]
pub struct Node {
    /// What it is called.
    pub name: String,
    /// The name of each move, and where it leads.
    pub moves: Vec<(String, Vertex)>,
    /// The result if it has no move.
    pub ending: Outcome,
}

/// A graph with at least one vertex.
#[derive(Debug)]
pub struct Digraph {
    names: IndexSet<String, FxBuildHasher>,
    starts: Vec<usize>,
    heads: Vec<Vertex>,
    /// The name of each arc and the ending of each vertex, in a game that a program has listed.
    labels: Vec<String>,
    endings: Vec<Outcome>,
    /// In the order of the file, with any repeats.
    pub links: Vec<Link>,
    /// What was assumed in reading it.
    pub notices: Vec<String>,
}

impl Digraph {
    /// How the game ends at a vertex with no arc.
    pub(crate) fn ending(&self, vertex: Vertex) -> Outcome {
        self.endings.get(vertex as usize).copied().unwrap_or(Outcome::Loss(0))
    }

    /// Reads the contents of the file that a game's name gives.
    pub fn read(name: &GraphName, text: &str, budget: &Budget) -> Result<Self, ReadError> {
        let format = name.format.and_then(|format| format.1);
        let listed = match format {
            None | Some(ChainFormat::Edges) => successors::read(text, name.is_undirected, budget)?,
            _ => None,
        };
        let reading = Reading { format, is_undirected: name.is_undirected, ..Reading::default() };
        let read = listed.map_or_else(|| read_arcs(text, reading, budget), Ok);
        let NamedArcs { names, edges, notices } =
            read.map_err(|error| error.with_fix(|fix| as_options(&fix).into()))?;
        let link = |edge: Edge| Link { ends: [edge.from, edge.to], is_two_way: edge.is_two_way() };
        let graph = Self::new(names, edges.into_iter().map(link).collect());
        Ok(Self { notices: notices.iter().map(as_options).collect(), ..graph })
    }

    /// The graph of some links. The names must differ.
    pub fn new(names: Vec<String>, mut links: Vec<Link>) -> Self {
        links.shrink_to_fit();
        let backs =
            links.iter().filter(|link| link.is_two_way).map(|link| [link.ends[1], link.ends[0]]);
        let mut arcs: Vec<_> = links.iter().map(|link| link.ends).chain(backs).collect();
        arcs.sort_unstable();
        arcs.dedup();
        let start = |vertex: usize| arcs.partition_point(|arc| (arc[0] as usize) < vertex);
        Self {
            starts: (0..=names.len()).map(start).collect(),
            heads: arcs.iter().map(|arc| arc[1]).collect(),
            names: names.into_iter().collect(),
            links,
            labels: Vec::new(),
            endings: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// The graph of a game. The names must differ, and every move must lead to one of the nodes.
    pub fn of_game(nodes: Vec<Node>) -> Self {
        let mut graph = Self::new(nodes.iter().map(|node| node.name.clone()).collect(), Vec::new());
        for (Node { mut moves, ending, .. }, next) in nodes.into_iter().zip(1..) {
            moves.sort_by_key(|arc| arc.1);
            graph.heads.extend(moves.iter().map(|arc| arc.1));
            graph.labels.extend(moves.into_iter().map(|arc| arc.0));
            graph.endings.push(ending);
            graph.starts[next] = graph.heads.len();
        }
        graph
    }

    /// The numbers of a vertex's arcs.
    pub(crate) fn arcs(&self, vertex: Vertex) -> Range<usize> {
        self.starts[vertex as usize]..self.starts[vertex as usize + 1]
    }

    /// Where an arc leads.
    pub fn head(&self, arc: usize) -> Vertex {
        self.heads[arc]
    }

    /// The name of the move along an arc.
    pub(crate) fn label(&self, arc: usize) -> &str {
        self.labels.get(arc).map_or(self.name(self.heads[arc]), String::as_str)
    }

    /// Whether moves have names of their own.
    pub(crate) fn has_labels(&self) -> bool {
        !self.endings.is_empty()
    }

    /// The numbers of vertices and of different arcs.
    pub fn size(&self) -> [usize; 2] {
        [self.names.len(), self.heads.len()]
    }

    /// Whether the file lists some arc more than once.
    pub fn has_repeats(&self) -> bool {
        let ways = |it: &Link| 1 + usize::from(it.is_two_way && it.ends[0] != it.ends[1]);
        self.links.iter().map(ways).sum::<usize>() > self.heads.len()
    }

    /// A vertex's name.
    pub fn name(&self, vertex: Vertex) -> &str {
        &self.names[vertex as usize]
    }

    /// Where a vertex's arcs lead, in ascending order.
    pub fn heads(&self, vertex: Vertex) -> &[Vertex] {
        &self.heads[self.arcs(vertex)]
    }

    /// The vertex of a name, with or without its quotes.
    pub(crate) fn find(&self, name: Span) -> Option<Vertex> {
        let name = name.trim();
        let found = self.names.get_index_of(name.text);
        found.or_else(|| self.names.get_index_of(&*name.name())).map(|at| at as Vertex)
    }

    /// As [`Digraph::find`], but the case may differ if that leaves no doubt.
    pub(crate) fn parse_vertex(&self, name: Span) -> Result<Vertex, InputError> {
        if let Some(vertex) = self.find(name) {
            return Ok(vertex);
        }
        let lower = name.trim().name().to_lowercase();
        let mut alike = (0..).zip(&self.names).filter(|(_, known)| known.to_lowercase() == lower);
        if let (Some((vertex, _)), None) = (alike.next(), alike.next()) {
            return Ok(vertex);
        }
        let near = closest(&lower, self.names.iter().take(100_000).map(String::as_str));
        let fix = match near.filter(|near| near.len() > 2) {
            Some(near) => format!("did you mean `{}`?", excerpt(near)),
            None => lists::choose_from(self.names.iter()),
        };
        Err(name.trim().error(format!("there is no vertex {}", name.trim().quoted()), fix))
    }
}

/// A token on a graph with no turn, since the value depends on the vertex alone.
#[derive(Clone, Debug)]
pub struct Vertices(pub std::sync::Arc<Digraph>);

impl Game for Vertices {
    type Position = Vertex;
    type Move = Vertex;

    fn visit_moves(&self, &vertex: &Vertex, visit: impl Visit<Vertex>) -> Visited {
        let _ = self.0.heads(vertex).iter().copied().try_for_each(visit);
        Ok(())
    }

    fn play(&self, _from: &Vertex, &to: &Vertex) -> Vertex {
        to
    }

    fn ending(&self, &vertex: &Vertex) -> Outcome {
        self.0.ending(vertex)
    }
}

impl Symmetric for Vertices {}

/// A graph's settings are part of its name, and so are the same in every front.
fn as_options(message: &Message) -> String {
    message.worded(|remedy| match remedy {
        Remedy::Format(format) => Some(format!("format={format}")),
        _ => None,
    })
}
