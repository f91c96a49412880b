//! A graph as it is read from any kind of file, within a budget.

use std::borrow::Cow;
use std::hash::BuildHasher;

use dashu_ratio::RBig;
use foregone_core::{Budget, InputError, Stop};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Ledger, ReadError, Row, Span, number};

/// What a vertex takes apart from its name's letters, here and in what is made of the graph.
const VERTEX_BYTES: usize = 130;
/// The same for an edge, one way.
const EDGE_BYTES: usize = 28;
/// The same for a weight.
const WEIGHT_BYTES: usize = 120;
/// Most files have few different weights, and each of the first so many is parsed only once.
const MOST_SHARED_WEIGHTS: usize = 1 << 14;
const NO_WEIGHT: u32 = u32::MAX;
const TWO_WAY: u32 = 1 << 31;

/// Enough memory to read a text as a table, a list or words. It keeps none of the text.
pub(crate) fn bytes_to_read(text: &str) -> u64 {
    const BITS: usize = 1 << 24;
    let (mut seen, mut cells, mut marks) = (vec![0_u64; BITS / 64], 0, 0);
    let (mut lines, mut short_lines, mut weighted_lines) = (0, 0, 0);
    for line in text.lines() {
        let mut words = 0;
        for word in line.as_bytes().split(|it| b" \t,;|".contains(it)) {
            let bit = FxBuildHasher.hash_one(word) as usize % BITS;
            seen[bit / 64] |= 1 << (bit % 64);
            words += usize::from(!word.is_empty());
        }
        // A line of a list is one edge, but each cell of a matrix may be one.
        if words > 4 {
            cells += words;
        } else {
            short_lines += 1;
            weighted_lines += usize::from(words > 2);
        }
        let gaps = line.bytes().filter(|it| b"\t,;|".contains(it)).count();
        if words.max(gaps) > 4 {
            (lines, marks) = (lines + 1, marks + words.max(gaps + 1));
        }
    }
    // The bits that stay clear tell how many different words there are.
    let clear = seen.iter().map(|it| it.count_zeros()).sum::<u32>().max(1);
    let different = (1.02 * BITS as f64 * (BITS as f64 / f64::from(clear)).ln()) as usize;
    let weights = if different > MOST_SHARED_WEIGHTS { cells + weighted_lines } else { different };
    let parts = [
        (text.len(), 3),
        (lines, size_of::<Row>() + VERTEX_BYTES),
        (marks, size_of::<Span>()),
        (cells, 2 * EDGE_BYTES),
        // Each pair of repeated edges gets a weight for its sum.
        (short_lines, 2 * EDGE_BYTES + WEIGHT_BYTES / 2),
        (different, VERTEX_BYTES),
        (weights, WEIGHT_BYTES),
    ];
    parts.iter().map(|&(count, bytes)| count as u64 * bytes as u64).sum()
}

/// An arc, or an undirected edge. It is small, as a file may have many millions.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Its first vertex.
    pub from: u32,
    /// Its second.
    pub to: u32,
    weight: u32,
    /// The first byte of its weight or its line, and [`TWO_WAY`].
    place: u32,
}

impl Edge {
    /// Whether it is undirected.
    pub fn is_two_way(self) -> bool {
        self.place & TWO_WAY != 0
    }

    /// The same edge, directed or not.
    #[must_use]
    pub fn two_way(self, is_two_way: bool) -> Self {
        Self { place: self.place & !TWO_WAY | if is_two_way { TWO_WAY } else { 0 }, ..self }
    }

    /// The same edge from its other end.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    /// Whether the file gives it a number.
    pub fn has_weight(self) -> bool {
        self.weight != NO_WEIGHT
    }

    /// Where it was written.
    pub fn start(self) -> usize {
        (self.place & !TWO_WAY) as usize
    }
}

/// What the numbers on edges mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbers {
    /// Chances.
    #[default]
    Chances,
    /// Weights, which may run to thousands.
    Weights,
    /// Nothing, except that 0 in a matrix is no arc.
    Nothing,
}

/// Named vertices, in order of first mention, and their edges.
pub struct Graph<'a> {
    /// The edges in the order written.
    pub edges: Vec<Edge>,
    /// What has been made of the file.
    pub ledger: Ledger<'a>,
    /// What the numbers mean.
    pub numbers: Numbers,
    /// The limits on reading it, and on what is made of it.
    pub budget: &'a Budget,
    names: IndexSet<Cow<'a, str>, FxBuildHasher>,
    /// Where each vertex is first mentioned.
    places: Vec<u32>,
    weights: Vec<RBig>,
    shared: FxHashMap<&'a str, u32>,
    /// The first edge of a list that has no number, and whether any has one.
    bare: Option<Span<'a>>,
    has_weights: bool,
    bytes: usize,
    steps: usize,
}

impl<'a> Graph<'a> {
    /// An empty graph, to be read from a text.
    pub fn new(text: &'a str, numbers: Numbers, budget: &'a Budget) -> Self {
        Self {
            edges: Vec::new(),
            ledger: Ledger::new(text),
            numbers,
            budget,
            names: IndexSet::default(),
            places: Vec::new(),
            weights: Vec::new(),
            shared: FxHashMap::default(),
            bare: None,
            has_weights: false,
            bytes: text.len() + text.len() / 8,
            steps: 0,
        }
    }

    /// Counts some bytes against the budget, and now and then looks at the clock.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Stop> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.steps += 1 + bytes / 256;
        if self.bytes as u64 > self.budget.memory {
            Err(Stop::OutOfMemory)
        } else if self.steps > 4096 {
            self.steps = 0;
            self.budget.check()
        } else {
            Ok(())
        }
    }

    /// The number of the vertex that a cell names, which is added if it is new.
    pub fn vertex(&mut self, cell: Span<'a>) -> Result<u32, Stop> {
        self.named(cell.name(), cell)
    }

    /// The same for a name that is not spelt out at its place.
    pub fn named(&mut self, name: Cow<'a, str>, place: Span) -> Result<u32, Stop> {
        let letters = name.len();
        let (number, is_new) = self.names.insert_full(name);
        if is_new {
            self.places.push(place.range().start as u32);
            self.spend(VERTEX_BYTES + letters)?;
        }
        Ok(number as u32)
    }

    /// Adds an edge of a list, where either all have a number or none has.
    pub fn link(
        &mut self,
        ends: [u32; 2],
        weight: Option<Span<'a>>,
        place: Span<'a>,
        is_two_way: bool,
    ) -> Result<(), ReadError> {
        match weight {
            Some(_) if self.numbers == Numbers::Nothing => self.has_weights = true,
            Some(cell) => {
                self.has_weights = true;
                self.entry(ends, cell, is_two_way)?;
            }
            None => self.bare = self.bare.or(Some(place)),
        }
        if weight.is_none() || self.numbers == Numbers::Nothing {
            self.push(ends, NO_WEIGHT, place, is_two_way)?;
        }
        match self.bare.filter(|_| self.has_weights && self.numbers != Numbers::Nothing) {
            Some(bare) => Err(bare.error(
                "this edge has no number, but others have",
                "give every edge its chance or weight, or none",
            ))?,
            None => Ok(()),
        }
    }

    /// Adds an edge for the number in a cell, unless that is 0.
    pub fn entry(
        &mut self,
        ends: [u32; 2],
        cell: Span<'a>,
        is_two_way: bool,
    ) -> Result<(), ReadError> {
        if (self.numbers != Numbers::Chances || is_two_way) && number::has_doubtful_comma(cell) {
            Err(cell.error(
                format!("the comma in `{}` may mark thousands or decimals", cell.unquoted()),
                "save the numbers without a thousands mark, or with a decimal point",
            ))?;
        }
        let weight = match self.shared.get(cell.text) {
            Some(&known) => known,
            None => self.add_weight(number::weight(cell)?)?,
        };
        if self.shared.len() < MOST_SHARED_WEIGHTS {
            self.shared.insert(cell.text, weight);
        }
        if !self.weights[weight as usize].is_zero() {
            self.push(ends, weight, cell, is_two_way)?;
        }
        Ok(())
    }

    fn add_weight(&mut self, weight: RBig) -> Result<u32, Stop> {
        self.spend(WEIGHT_BYTES + number::heap_bytes(&weight))?;
        self.weights.push(weight);
        Ok(self.weights.len() as u32 - 1)
    }

    fn push(
        &mut self,
        [from, to]: [u32; 2],
        weight: u32,
        place: Span,
        is_two_way: bool,
    ) -> Result<(), Stop> {
        let place = place.range().start as u32;
        self.edges.push(Edge { from, to, weight, place }.two_way(is_two_way));
        self.spend(EDGE_BYTES << usize::from(is_two_way))
    }

    /// Whether a list gave its edges numbers.
    pub fn has_weights(&self) -> bool {
        self.has_weights
    }

    /// An edge's number, or 1 if it has none.
    pub fn weight(&self, edge: Edge) -> &RBig {
        static ONE: RBig = RBig::ONE;
        self.weights.get(edge.weight as usize).unwrap_or(&ONE)
    }

    /// The same edge with another number.
    pub fn reweighed(&mut self, edge: Edge, weight: RBig) -> Result<Edge, Stop> {
        Ok(Edge { weight: self.add_weight(weight)?, ..edge })
    }

    /// The number of vertices.
    pub fn order(&self) -> usize {
        self.names.len()
    }

    /// A vertex's name.
    pub fn name(&self, vertex: u32) -> &str {
        &self.names[vertex as usize]
    }

    /// A fault where a vertex is first mentioned.
    pub fn vertex_error(&self, vertex: u32, cause: String, fix: String) -> InputError {
        self.word_at(self.places[vertex as usize] as usize).error(cause, fix)
    }

    /// The word that starts at a byte of the text.
    pub fn word_at(&self, start: usize) -> Span<'a> {
        let rest = self.ledger.whole().skip(start);
        rest.take_while(|it| !it.is_whitespace() && !",;|]})".contains(it)).0
    }

    /// The names, and the account of the file.
    pub fn close(self) -> (Vec<String>, Ledger<'a>) {
        drop((self.edges, self.weights, self.places));
        (self.names.into_iter().map(Cow::into_owned).collect(), self.ledger)
    }
}
