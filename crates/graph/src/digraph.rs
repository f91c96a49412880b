//! Named vertices and their arcs. As a game, its position is the token's vertex alone.

use std::ops::ControlFlow;

use foregone_core::{Game, InputError, Symmetric, TooManyMoves, closest, excerpt};
use foregone_formats::Span;
use foregone_markov::read::{Reading, read_arcs};
use rustc_hash::FxHashMap;

use crate::GraphName;

/// A vertex's number, in order of first mention.
pub type Vertex = u32;

/// A graph with at least one vertex.
#[derive(Debug)]
pub struct Digraph {
    names: Vec<String>,
    numbers: FxHashMap<String, Vertex>,
    starts: Vec<usize>,
    heads: Vec<Vertex>,
    /// What was assumed in reading it.
    pub notices: Vec<String>,
}

impl Digraph {
    /// Reads the contents of the file that a game's name gives.
    pub fn read(name: &GraphName, text: &str) -> Result<Self, InputError> {
        let format = name.format.map(|format| format.1);
        let read = read_arcs(
            text,
            Reading { format, is_undirected: name.is_undirected, ..Reading::default() },
        )?;
        let notices =
            read.notices.iter().map(|notice| notice.replace("--format ", "format=")).collect();
        Ok(Self { notices, ..Self::new(read.names, read.arcs) })
    }

    /// The graph of some arcs. One that is repeated counts once.
    pub fn new(names: Vec<String>, mut arcs: Vec<[Vertex; 2]>) -> Self {
        arcs.sort_unstable();
        arcs.dedup();
        let start = |vertex: usize| arcs.partition_point(|arc| (arc[0] as usize) < vertex);
        Self {
            numbers: names.iter().cloned().zip(0..).collect(),
            starts: (0..=names.len()).map(start).collect(),
            heads: arcs.iter().map(|arc| arc[1]).collect(),
            names,
            notices: Vec::new(),
        }
    }

    /// The numbers of vertices and of arcs.
    pub fn size(&self) -> [usize; 2] {
        [self.names.len(), self.heads.len()]
    }

    /// A vertex's name.
    pub fn name(&self, vertex: Vertex) -> &str {
        &self.names[vertex as usize]
    }

    /// Where a vertex's arcs lead, in ascending order.
    pub fn heads(&self, vertex: Vertex) -> &[Vertex] {
        &self.heads[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    /// The vertex of a name, with or without its quotes.
    pub(crate) fn find(&self, name: Span) -> Option<Vertex> {
        let name = name.trim();
        self.numbers.get(name.text).or_else(|| self.numbers.get(&*name.unquoted())).copied()
    }

    /// As [`Digraph::find`], but the case may differ if that leaves no doubt.
    pub(crate) fn parse_vertex(&self, name: Span) -> Result<Vertex, InputError> {
        if let Some(vertex) = self.find(name) {
            return Ok(vertex);
        }
        let lower = name.trim().unquoted().to_lowercase();
        let mut alike = (0..).zip(&self.names).filter(|(_, known)| known.to_lowercase() == lower);
        if let (Some((vertex, _)), None) = (alike.next(), alike.next()) {
            return Ok(vertex);
        }
        let near = closest(&lower, self.names.iter().take(100_000).map(String::as_str));
        let fix = match near.filter(|near| near.len() > 2) {
            Some(near) => format!("did you mean `{}`?", excerpt(near)),
            None => self.choose_from(0..self.names.len() as Vertex),
        };
        Err(name.trim().error(format!("there is no vertex `{}`", excerpt(name.trim().text)), fix))
    }

    pub(crate) fn choose_from(&self, mut vertices: impl Iterator<Item = Vertex>) -> String {
        let shown: Vec<_> = vertices.by_ref().take(12).map(|it| excerpt(self.name(it))).collect();
        format!("choose from: {}{}", shown.join(", "), vertices.next().map_or("", |_| ", ..."))
    }

    /// The names in a list of moves. One with a space needs quotes, or commas between all.
    pub(crate) fn split_moves<'a>(&self, text: Span<'a>) -> Vec<Span<'a>> {
        if self.find(text).is_some() {
            return vec![text.trim()];
        }
        let split = |text: Span<'a>, is_gap: fn(char) -> bool| {
            let is_quoted = std::cell::Cell::new(false);
            let parts = text.split_by(move |it| {
                is_quoted.set(is_quoted.get() ^ (it == '"'));
                !is_quoted.get() && is_gap(it)
            });
            parts.map(Span::trim).filter(|part| !part.text.is_empty()).collect::<Vec<_>>()
        };
        let words = |part: Span<'a>| match self.parse_vertex(part) {
            Ok(_) => vec![part],
            Err(_) => split(part, char::is_whitespace),
        };
        let is_arrow = |word: &Span| ["->", "→"].contains(&word.text) && self.find(*word).is_none();
        let parts = split(text, |it| ",;\n".contains(it)).into_iter();
        parts.flat_map(words).filter(|word| !is_arrow(word)).collect()
    }
}

impl Game for Digraph {
    type Position = Vertex;
    type Move = Vertex;

    fn visit_moves(
        &self,
        &vertex: &Vertex,
        visit: impl FnMut(Vertex) -> ControlFlow<()>,
    ) -> Result<(), TooManyMoves> {
        let _ = self.heads(vertex).iter().copied().try_for_each(visit);
        Ok(())
    }

    fn play(&self, _from: &Vertex, &to: &Vertex) -> Vertex {
        to
    }
}

impl Symmetric for Digraph {}
