//! Reads a chain from a file in any of the usual forms.

mod axes;
mod check;
mod kind;
mod layout;
mod matrix;
mod models;
mod names;

use foregone_core::{Budget, InputError, Message, Remedy, excerpt};
use foregone_formats::{
    Delimiter, Edge, Graph, Numbers, ReadError, SAMPLE_ROWS, Span, Table, adjacency, dictionary,
    dot, edges,
};
use rustc_hash::FxHashSet;

use crate::Chain;

/// The most states that a file may declare.
pub const MOST_STATES: u32 = 20_000_000;

/// The kinds of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChainFormat {
    /// A square table.
    Matrix,
    /// A line for each arc.
    Edges,
    /// Graphviz's language.
    Dot,
    /// Matrix Market.
    MatrixMarket,
    /// The explicit transitions of PRISM or Storm.
    Tra,
    /// Storm's direct encoding.
    Drn,
}

/// What the user says of a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// Its kind, where that should not be guessed.
    pub format: Option<ChainFormat>,
    /// Whether the numbers are weights, so that each row is divided by its sum.
    pub are_weights: bool,
    /// Whether every arc also leads back.
    pub is_undirected: bool,
    /// Whether columns are the states left, and rows the states entered.
    pub is_transposed: bool,
    /// Whether the numbers in a list of edges mean nothing.
    pub is_unweighted: bool,
}

/// A chain with a name for each state.
#[derive(Clone, Debug)]
pub struct NamedChain {
    /// The chain.
    pub chain: Chain,
    /// Each state's name.
    pub names: Vec<String>,
    /// Other names, such as a model's `init` and `goal`. One may stand for several states.
    pub labels: Vec<(String, u32)>,
    /// What was assumed or repaired.
    pub notices: Vec<Message>,
}

/// A file's contents, before they are checked as a chain.
struct Draft<'a> {
    graph: Graph<'a>,
    /// The row of each state, if the file gives them one by one.
    rows: Vec<Span<'a>>,
    /// Whether each state has a row, so that one with no arc is a fault and not an ending.
    is_matrix: bool,
    /// The states of a matrix that have no row, and those that have no column.
    absent: [FxHashSet<u32>; 2],
    /// Whether the file itself says that each column is the state left.
    is_transposed: bool,
    labels: Vec<(String, u32)>,
}

impl<'a> Draft<'a> {
    fn new(text: &'a str, reading: Reading, budget: &'a Budget) -> Self {
        let numbers = match reading {
            Reading { is_unweighted: true, .. } => Numbers::Nothing,
            _ if reading.are_weights || reading.is_undirected => Numbers::Weights,
            _ => Numbers::Chances,
        };
        Self {
            graph: Graph::new(text, numbers, budget),
            rows: Vec::new(),
            is_matrix: false,
            absent: Default::default(),
            is_transposed: false,
            labels: Vec::new(),
        }
    }

    /// Points each edge the way that the file and the user say.
    fn orient(&mut self, reading: Reading) {
        self.is_transposed |= reading.is_transposed;
        for edge in &mut self.graph.edges {
            let turned = if self.is_transposed { edge.reversed() } else { *edge };
            *edge = turned.two_way(edge.is_two_way() || reading.is_undirected);
        }
    }
}

/// A graph with a name for each vertex.
#[derive(Clone, Debug)]
pub struct NamedArcs {
    /// Each vertex's name.
    pub names: Vec<String>,
    /// Its arcs and undirected edges.
    pub edges: Vec<Edge>,
    /// What was assumed or repaired.
    pub notices: Vec<Message>,
}

/// Reads a chain.
pub fn read(text: &str, reading: Reading, budget: &Budget) -> Result<NamedChain, ReadError> {
    check::chain(draft(text, reading, budget)?, reading)
}

/// Checks a chain that a program gives. Each arc has the numbers of its ends, which `names` must
/// cover, and its chance or weight as text. In a matrix, a state with no arc is a fault.
pub fn of_arcs(
    names: Vec<String>,
    arcs: &mut dyn Iterator<Item = (u32, u32, &str)>,
    reading: Reading,
) -> Result<NamedChain, ReadError> {
    let (budget, is_matrix) = (Budget::unlimited(), reading.format == Some(ChainFormat::Matrix));
    let mut draft = Draft { is_matrix, ..Draft::new("", reading, &budget) };
    for name in names {
        draft.graph.named(name.into(), Span::whole(""))?;
    }
    for (from, to, weight) in arcs {
        let added = draft.graph.entry([from, to], Span::whole(weight), false);
        if let Err(ReadError::Input(fault)) = added {
            let [from, to] = [from, to].map(|end| excerpt(draft.graph.name(end)));
            Err(InputError {
                cause: format!("from `{from}` to `{to}`: {}", fault.cause),
                ..fault
            })?;
        }
    }
    check::chain(draft, reading)
}

/// Reads the same files as a graph. In a matrix, every number but 0 is an arc.
pub fn read_arcs(text: &str, reading: Reading, budget: &Budget) -> Result<NamedArcs, ReadError> {
    let reading = Reading { are_weights: true, is_unweighted: true, ..reading };
    let mut draft = draft(text, reading, budget)?;
    draft.orient(reading);
    if draft.graph.has_weights() {
        draft
            .graph
            .ledger
            .notice("weights were ignored; for several arcs on one line, write `a: b c`");
    }
    let (edges, (names, ledger)) = (std::mem::take(&mut draft.graph.edges), draft.graph.close());
    Ok(NamedArcs { names, edges, notices: ledger.close() })
}

fn draft<'a>(text: &'a str, reading: Reading, budget: &'a Budget) -> Result<Draft<'a>, ReadError> {
    let mut draft = Draft::new(text, reading, budget);
    draft.graph.spend(0)?;
    let format = reading.format.or_else(|| models::recognise(text));
    match (format, dictionary::find(text)) {
        (Some(ChainFormat::MatrixMarket), _) => models::matrix_market(&mut draft)?,
        (Some(ChainFormat::Tra), _) => models::transitions(&mut draft)?,
        (Some(ChainFormat::Drn), _) => models::direct_encoding(&mut draft)?,
        (Some(ChainFormat::Dot), _) => dot::read(&mut draft.graph)?,
        (None, _) if dot::is_dot(text) => dot::read(&mut draft.graph)?,
        (None, _) if adjacency::is_adjacency(text) => adjacency::read(&mut draft.graph)?,
        (_, Some(found)) => dictionary::read(found, &mut draft.graph)?,
        _ => draft = table(text, reading, budget)?,
    }
    if draft.graph.order() == 0 { Err(nothing(text, reading))? } else { Ok(draft) }
}

fn nothing(text: &str, reading: Reading) -> InputError {
    let (kind, fix) = match reading.is_unweighted {
        true => ("graph", "give a line for each arc: from, to"),
        false => {
            ("chain", "give a square table of chances, or a line for each arc: from, to, chance")
        }
    };
    Span::of(text, 0..0).error(format!("there is no {kind} in this file"), fix)
}

/// A factor for every number changes chances, but not weights.
fn check_scale(table: &Table, graph: &mut Graph) -> Result<(), InputError> {
    let Some(scale) = table.scale() else { return Ok(()) };
    if graph.numbers == Numbers::Chances {
        let fix = Message::from("print the matrix after `format long g`")
            .and(", or use {} to divide each row by its sum", Remedy::Weights);
        return Err(
            scale.refusal("scales every number, so they are not chances as they stand", fix)
        );
    }
    let scale = scale.quoted();
    graph
        .ledger
        .notice(format!("the factor {scale} was left out, as it scales every weight alike"));
    Ok(())
}

/// The first reading of a table that has a sound shape, or else the fault of the likeliest.
fn table<'a>(text: &'a str, reading: Reading, budget: &'a Budget) -> Result<Draft<'a>, ReadError> {
    let mut first_fault = None;
    for table in Table::readings(text) {
        let first: Vec<_> = table.rows().take(SAMPLE_ROWS).collect();
        let (is_list, is_doubtful) = kind::guess(&table, &first, reading);
        // Any line with a comma is two names to a reading by spaces, so a list gets no second chance.
        if is_list && first_fault.is_some() && table.delimiter == Delimiter::Spaces {
            continue;
        }
        if let Err(fault) = table.check_formulas(&first) {
            first_fault.get_or_insert(fault.into());
            continue;
        }
        drop(first);
        let mut draft = Draft::new(text, reading, budget);
        draft.is_transposed = table.is_transposed();
        table.account(&mut draft.graph.ledger);
        check_scale(&table, &mut draft.graph)?;
        let read = match is_list {
            true => edges::read(&table, &mut draft.graph),
            false => matrix::read(&table, &mut draft, reading),
        };
        match read {
            Ok(()) if first_fault.is_none() || draft.graph.order() > 1 => {
                if is_doubtful {
                    let (kind, other) =
                        if is_list { ("a list of edges", "matrix") } else { ("a matrix", "edges") };
                    let notice = Message::from(format!("the table was read as {kind}"));
                    draft
                        .graph
                        .ledger
                        .notice(notice.and("; if it is not one, use {}", Remedy::Format(other)));
                }
                return Ok(draft);
            }
            Err(stop @ ReadError::Stop(_)) => return Err(stop),
            other => first_fault = first_fault.or(other.err()),
        }
    }
    Err(first_fault.unwrap_or_else(|| nothing(text, reading).into()))
}
