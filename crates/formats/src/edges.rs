//! Graphs as lists of edges: `a b`, `a,b,0.5`, `a -> b`, and as networkx writes them.

use std::borrow::Cow;

use foregone_core::InputError;
use rustc_hash::FxHashMap;

use crate::number::is_number;
use crate::{Delimiter, Row, Span, Table};

/// An arc, or with `is_two_way` an edge.
#[derive(Clone, Copy, Debug)]
pub struct Edge<'a> {
    /// Its first vertex.
    pub from: u32,
    /// Its second.
    pub to: u32,
    /// The text of its weight, if it has one.
    pub weight: Option<Span<'a>>,
    /// Whether it was written as undirected.
    pub is_two_way: bool,
    /// Where it was written.
    pub place: Span<'a>,
}

/// Named vertices, in order of first mention, and their edges.
#[derive(Clone, Debug, Default)]
pub struct Graph<'a> {
    /// Each vertex's name, and where it is first mentioned.
    pub vertices: Vec<(String, Span<'a>)>,
    /// The edges in the order written.
    pub edges: Vec<Edge<'a>>,
    numbers: FxHashMap<Cow<'a, str>, u32>,
}

impl<'a> Graph<'a> {
    /// The number of the vertex that a cell names, which is added if it is new.
    pub fn vertex(&mut self, cell: Span<'a>) -> u32 {
        *self.numbers.entry(cell.unquoted()).or_insert_with_key(|name| {
            self.vertices.push((name.to_string(), cell));
            self.vertices.len() as u32 - 1
        })
    }
}

const FROM_WORDS: [&str; 12] = [
    "from", "source", "src", "t0", "start", "origin", "tail", "current", "state", "u", "i", "node1",
];
const TO_WORDS: [&str; 12] =
    ["to", "target", "dst", "dest", "t1", "end", "destination", "head", "next", "v", "j", "node2"];
const WEIGHT_WORDS: [&str; 13] = [
    "probability",
    "prob",
    "p",
    "weight",
    "w",
    "chance",
    "value",
    "count",
    "n",
    "freq",
    "frequency",
    "rate",
    "x",
];
/// networkx's attributes and DOT's may hold a weight under these keys, the first preferred.
pub(crate) const WEIGHT_KEYS: [&str; 6] = ["probability", "prob", "p", "weight", "label", "value"];
const ARROWS: [(&str, bool); 6] =
    [("<->", true), ("-->", false), ("->", false), ("=>", false), ("→", false), (" -- ", true)];

/// Which cells hold an edge's ends and weight.
#[derive(Clone, Copy)]
struct Columns {
    from: usize,
    to: usize,
    weight: Option<usize>,
}

/// The columns that a row names, if it is a heading.
fn heading(row: &Row) -> Option<Columns> {
    let find = |words: &[&str], taken: Option<usize>| {
        let names = |word: &str, cell: &Span| {
            let text = cell.unquoted().to_lowercase();
            text == word || (word.len() > 1 && text.split([' ', '_', '.']).any(|part| part == word))
        };
        words.iter().find_map(|word| {
            (0..row.cells.len()).find(|&at| Some(at) != taken && names(word, &row.cells[at]))
        })
    };
    let to = find(&TO_WORDS, None)?;
    let from = find(&FROM_WORDS, Some(to))?;
    let others: Vec<_> = (0..row.used())
        .filter(|&at| at != from && at != to && !row.cells[at].unquoted().is_empty())
        .collect();
    let weight =
        find(&WEIGHT_WORDS, None).filter(|at| others.contains(at)).or(others.last().copied());
    // Vertices may well be called `start` and `end`, but no weight is a word.
    let is_plain =
        |at: usize| ["from", "source", "src"].contains(&&*row.cells[at].unquoted().to_lowercase());
    let is_heading = weight.map_or(is_plain(from), |at| {
        !is_number(row.cells[at]) && !row.cells[at].text.starts_with('{')
    });
    is_heading.then_some(Columns { from, to, weight })
}

/// The row that heads a list of edges, below any title.
pub fn heading_row(table: &Table) -> Option<usize> {
    let row = table.rows.iter().take(10).position(|row| heading(row).is_some())?;
    let has_number = |row: &Row| row.cells.iter().skip(1).any(|&cell| is_number(cell));
    (!table.rows[..row].iter().any(has_number)).then_some(row)
}

/// Whether the last edge is written with an arrow or with networkx's braces.
pub fn has_edge_marks(table: &Table) -> bool {
    table.rows.last().is_some_and(|row| {
        row.line.trim().text.ends_with('}') || split_at_arrow(row.line).is_some()
    })
}

fn split_at_arrow(line: Span<'_>) -> Option<(Span<'_>, Span<'_>, bool)> {
    let (at, arrow, is_two_way) = ARROWS
        .iter()
        .find_map(|&(arrow, is_two_way)| Some((line.text.find(arrow)?, arrow, is_two_way)))?;
    let is_quoted = line.text[..at].matches('"').count() % 2 == 1;
    (!is_quoted).then(|| {
        (line.part(0..at).trim(), line.part(at + arrow.len()..line.text.len()).trim(), is_two_way)
    })
}

/// Reads each row as an edge.
pub fn read<'a>(table: &Table<'a>) -> Result<Graph<'a>, InputError> {
    let heading_row = heading_row(table);
    let mut columns = heading_row.and_then(|row| heading(&table.rows[row]));
    let mut rows = table.rows[heading_row.map_or(0, |row| row + 1)..].to_vec();
    let mut width = heading_row.map(|row| table.rows[row].cells.len());
    if let (Some(columns), Some(width)) = (&mut columns, &mut width) {
        // R leaves the heading of its row numbers out.
        if table.delimiter == Delimiter::Spaces
            && rows.iter().zip(1..).all(|(row, number)| {
                row.used() == *width + 1 && row.cells[0].unquoted() == number.to_string()
            })
        {
            *columns = Columns {
                from: columns.from + 1,
                to: columns.to + 1,
                weight: columns.weight.map(|at| at + 1),
            };
            *width += 1;
        }
    } else {
        Table::drop_margin(&mut rows, usize::MAX);
        let is_weighted = |row: &Row| row.used() == 3 && is_number(row.cells[2]);
        if rows.len() > 1
            && rows[0].used() == 3
            && !is_weighted(&rows[0])
            && rows[1..].iter().all(is_weighted)
            && split_at_arrow(rows[0].line).is_none()
        {
            rows.remove(0);
        }
    }

    if let Some((row, column)) = heading_row.zip(columns.and_then(|columns| columns.weight)) {
        let is_empty =
            |row: &Row| row.cells.get(column).is_none_or(|cell| cell.unquoted().is_empty());
        if !rows.is_empty() && rows.iter().all(is_empty) {
            let fix = "fill it in, or remove it to make all edges alike";
            return Err(table.rows[row].line.trim().error("the column of weights is empty", fix));
        }
    }

    let mut graph = Graph::default();
    for row in &rows {
        let ([from, to], weight, is_two_way) = match (split_at_arrow(row.line), columns) {
            (Some((from, rest, is_two_way)), None) => {
                let (to, weight) = split_weight(rest);
                ([from, to], weight, is_two_way)
            }
            (_, Some(columns))
                if row.used() > columns.from.max(columns.to) && Some(row.used()) <= width =>
            {
                let weight = columns.weight.and_then(|at| row.cells.get(at).copied());
                ([row.cells[columns.from], row.cells[columns.to]], weight, false)
            }
            (None, None)
                if row.used() == 2
                    || (row.used() == 3 && is_weight(row.cells[2], table.delimiter)) =>
            {
                ([row.cells[0], row.cells[1]], row.cells.get(2).copied().and_then(weight_in), false)
            }
            _ => return Err(misshapen(row, table.delimiter)),
        };
        if from.unquoted().is_empty() || to.unquoted().is_empty() {
            return Err(row.line.trim().error("this edge lacks one of its ends", "name both"));
        }
        let (from, to, weight) = (
            graph.vertex(from),
            graph.vertex(to),
            weight.filter(|cell| !cell.unquoted().is_empty()),
        );
        graph.edges.push(Edge { from, to, weight, is_two_way, place: row.line.trim() });
    }
    Ok(graph)
}

/// With spaces between cells, a third word is more likely part of a name than a bad number.
fn is_weight(cell: Span, delimiter: Delimiter) -> bool {
    delimiter != Delimiter::Spaces
        || cell.text.starts_with('{')
        || cell.text.contains(char::is_numeric)
}

fn misshapen(row: &Row, delimiter: Delimiter) -> InputError {
    let fix = match delimiter {
        Delimiter::Spaces if row.used() > 2 => {
            "put quotes around a name that has a space, or use commas between the fields"
        }
        _ => "write each edge as: from, to, and a weight if it has one; start a comment with #",
    };
    let fields = if row.used() == 1 { "field" } else { "fields" };
    row.line
        .trim()
        .error(format!("this line has {} {fields}, so its edge is not clear", row.used()), fix)
}

/// A cell itself, or the weight among networkx's attributes.
fn weight_in(cell: Span<'_>) -> Option<Span<'_>> {
    if !cell.text.starts_with('{') {
        return Some(cell);
    }
    let is_wrapping = |it: char| it.is_whitespace() || "{}'\"".contains(it);
    WEIGHT_KEYS.iter().find_map(|key| {
        let at = ['\'', '"']
            .iter()
            .find_map(|quote| cell.text.find(&format!("{quote}{key}{quote}:")))?
            + key.len()
            + 3;
        let value = cell.skip(at).split(',').next()?.trim_by(is_wrapping);
        // NumPy's numbers print as `np.float64(0.5)`.
        value
            .words(|it| it == '(' || it == ')')
            .last()
            .filter(|&value| *key != "label" || is_number(value))
    })
}

/// Splits `b 0.5`, `b: 0.5` or `b (0.5)` into a name and a weight.
fn split_weight(rest: Span<'_>) -> (Span<'_>, Option<Span<'_>>) {
    let is_padding = |it: char| it.is_whitespace() || ":,;=".contains(it);
    let rest = rest.trim_by(is_padding);
    let gap = rest
        .text
        .rfind(|it: char| it.is_whitespace() || it == ':')
        .or_else(|| rest.text.find([',', ';']));
    let parts =
        gap.map(|at| (rest.part(0..at).trim_by(is_padding), rest.part(at..rest.text.len())));
    let parts = parts
        .map(|(name, weight)| (name, weight.trim_by(|it| is_padding(it) || "()[]".contains(it))));
    parts
        .filter(|&(name, weight)| is_number(weight) && !name.text.starts_with('('))
        .map_or((rest, None), |(name, weight)| (name, Some(weight)))
}
