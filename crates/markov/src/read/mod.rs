//! Reads a chain from a file in any of the usual forms.

mod check;
mod layout;
mod listed;
mod matrix;
mod models;
mod names;

use dashu_ratio::RBig;
use foregone_core::{InputError, Message, Remedy, excerpt};
use foregone_formats::{Span, Table, dot, edges};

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

/// A number in the file, as an arc.
struct Entry<'a> {
    from: u32,
    to: u32,
    /// None in a graph that has no weights.
    value: Option<RBig>,
    is_two_way: bool,
    place: Span<'a>,
}

/// A file's contents, before they are checked as a chain.
#[derive(Default)]
struct Draft<'a> {
    names: Vec<String>,
    /// Where each state is introduced, if the file introduces them one by one.
    places: Vec<Span<'a>>,
    entries: Vec<Entry<'a>>,
    /// Whether each state has a row, so that one with no arc is a fault and not an ending.
    is_matrix: bool,
    labels: Vec<(String, u32)>,
    notices: Vec<Message>,
}

impl<'a> Draft<'a> {
    /// Reads the number in a cell as an arc.
    fn add(
        &mut self,
        from: u32,
        to: u32,
        cell: Span<'a>,
        reading: Reading,
    ) -> Result<(), InputError> {
        let value = foregone_formats::number::weight(cell)?;
        if (reading.are_weights || reading.is_undirected)
            && foregone_formats::number::has_doubtful_comma(cell)
        {
            let cause =
                format!("the comma in `{}` may mark thousands or decimals", cell.unquoted());
            return Err(cell.error(
                cause,
                "save the numbers without a thousands mark, or with a decimal point",
            ));
        }
        if !value.is_zero() {
            self.entries.push(Entry {
                from,
                to,
                value: Some(value),
                is_two_way: false,
                place: cell,
            });
        }
        Ok(())
    }
}

/// A graph with a name for each vertex.
#[derive(Clone, Debug)]
pub struct NamedArcs {
    /// Each vertex's name.
    pub names: Vec<String>,
    /// The ends of each arc, and whether it is an undirected edge.
    pub arcs: Vec<([u32; 2], bool)>,
    /// What was assumed or repaired.
    pub notices: Vec<Message>,
}

/// Reads a chain.
pub fn read(text: &str, reading: Reading) -> Result<NamedChain, InputError> {
    check::chain(draft(text, reading)?, reading, text)
}

/// Checks a chain that a program gives. Each arc has the numbers of its ends, which `names` must
/// cover, and its chance or weight as text. In a matrix, a state with no arc is a fault.
pub fn of_arcs(
    names: Vec<String>,
    arcs: &[(u32, u32, impl AsRef<str>)],
    is_matrix: bool,
    reading: Reading,
) -> Result<NamedChain, InputError> {
    let mut draft = Draft { names, is_matrix, ..Draft::default() };
    for (from, to, weight) in arcs {
        draft.add(*from, *to, Span::whole(weight.as_ref()), reading).map_err(|mut fault| {
            let [from, to] = [from, to].map(|&end| excerpt(&draft.names[end as usize]));
            fault.cause = format!("from `{from}` to `{to}`: {}", fault.cause);
            fault
        })?;
    }
    check::chain(draft, reading, "")
}

/// Reads the same files as a graph. In a matrix, every number but 0 is an arc.
pub fn read_arcs(text: &str, reading: Reading) -> Result<NamedArcs, InputError> {
    let reading = Reading { are_weights: true, is_unweighted: true, ..reading };
    let Draft { names, entries, notices, .. } = draft(text, reading)?;
    let arc = |it: &Entry| ([it.from, it.to], it.is_two_way || reading.is_undirected);
    Ok(NamedArcs { names, arcs: entries.iter().map(arc).collect(), notices })
}

fn draft(text: &str, reading: Reading) -> Result<Draft<'_>, InputError> {
    let draft = match reading.format.or_else(|| models::recognise(text)) {
        Some(ChainFormat::MatrixMarket) => models::matrix_market(text, reading)?,
        Some(ChainFormat::Tra) => models::transitions(text, reading)?,
        Some(ChainFormat::Drn) => models::direct_encoding(text, reading)?,
        Some(ChainFormat::Dot) => listed::draft(dot::read(text)?, reading)?,
        None if dot::is_dot(text) => listed::draft(dot::read(text)?, reading)?,
        _ => table(text, reading)?,
    };
    if draft.names.is_empty() { Err(nothing(text, reading)) } else { Ok(draft) }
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

/// The first reading of a table that has a sound shape, or else the fault of the likeliest.
fn table(text: &str, reading: Reading) -> Result<Draft<'_>, InputError> {
    let mut first_fault = None;
    for table in Table::readings(text) {
        let is_list = match reading.format {
            Some(format) => format == ChainFormat::Edges,
            None => {
                edges::heading_row(&table).is_some()
                    || edges::has_edge_marks(&table)
                    || !layout::is_likely(&table)
            }
        };
        // Any line with a comma is two names to a reading by spaces, so a list gets no second chance.
        if is_list
            && first_fault.is_some()
            && table.delimiter == foregone_formats::Delimiter::Spaces
        {
            continue;
        }
        let draft = match is_list {
            true => edges::read(&table).and_then(|graph| listed::draft(graph, reading)),
            false => matrix::draft(&table, reading),
        };
        match draft {
            Ok(mut draft) if first_fault.is_none() || draft.names.len() > 1 => {
                // Rows of chances confirm the guess by summing to 1, but weights do not.
                let is_unchecked = is_list || reading.are_weights || reading.is_undirected;
                let is_guess = reading.format.is_none() && edges::heading_row(&table).is_none();
                if is_unchecked && is_guess && layout::is_doubtful(&table) {
                    let (kind, other) =
                        if is_list { ("a list of edges", "matrix") } else { ("a matrix", "edges") };
                    let notice = Message::from(format!("the table was read as {kind}"));
                    draft
                        .notices
                        .push(notice.and("; if it is not one, use {}", Remedy::Format(other)));
                }
                return Ok(draft);
            }
            other => first_fault = first_fault.or(other.err()),
        }
    }
    Err(first_fault.unwrap_or_else(|| nothing(text, reading)))
}
