//! Graphs as lists of edges: `a b`, `a,b,0.5`, `a -> b`, and as networkx writes them.

use foregone_core::InputError;

use crate::columns::{Columns, counting, is_two_way, made_up, without_size};
use crate::number::{is_blank, is_missing, is_number};
use crate::{Delimiter, Graph, Numbers, ReadError, Row, SAMPLE_ROWS, Span, Table, dictionary};

const MOST_TITLE_ROWS: usize = 10;
const ARROWS: [(&str, bool); 6] =
    [("<->", true), ("-->", false), ("->", false), ("=>", false), ("→", false), (" -- ", true)];

/// Whether one of a row's names is also a vertex in the rows below it.
fn recurs(table: &Table, at: usize, names: [Span; 2]) -> bool {
    let names = names.map(Span::name);
    table.rows().skip(at + 1).any(|row| row.cells.iter().any(|cell| names.contains(&cell.name())))
}

/// The heading that names an edge's ends, and the number of rows down to it.
fn heading<'a>(table: &Table<'a>, first: &[Row<'a>]) -> Option<(Columns<'a>, usize)> {
    let has_number = |row: &&Row| without_size(row).iter().skip(1).any(|&cell| is_number(cell));
    let above = first.iter().take(MOST_TITLE_ROWS).take_while(|row| !has_number(row));
    let is_heading = |columns: &Columns, at: usize| {
        let is_as_wide =
            first.get(at + 1).is_none_or(|row| row.used() <= columns.heading.cells.len() + 1);
        let names = columns.ends.map(|end| columns.heading.cells[end]);
        // `source,target,0` may be an edge.
        let has_size = without_size(&columns.heading).len() < columns.heading.cells.len();
        // Lower down, only plain words make a heading of what would else be an edge or a title.
        is_as_wide
            && split_at_arrow(columns.heading.line).is_none()
            && (columns.is_plain
                || at == 0 && first.get(1).is_some_and(|row| row.used() == columns.heading.used()))
            && (columns.is_sure() && !has_size
                || (at == 0 || columns.heading.used() > 2)
                    && at + 1 < first.len()
                    && !recurs(table, at, names))
    };
    let found = above.enumerate().find_map(|(at, row)| {
        Columns::new(row).filter(|columns| is_heading(columns, at)).map(|columns| (columns, at + 1))
    });
    let fits = |row: &Row| first.first().is_some_and(|below| below.used() == row.used());
    let caption =
        || Columns::new(&table.caption().filter(fits)?).filter(|it| it.is_plain && it.is_sure());
    found.or_else(|| Some((caption()?, 0)))
}

/// Whether a table's first rows have the heading of a list of edges.
pub fn has_heading<'a>(table: &Table<'a>, first: &[Row<'a>]) -> bool {
    heading(table, first).is_some()
}

/// What a table whose rows are numbered says of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// It can only be a list of edges.
    List,
    /// Its columns are named unlike its rows, and are not as many.
    LikelyList,
    /// It may as well be a crosstab in which some states have no column.
    ListOrCounts,
}

/// Whether a table's first rows fit a list of edges with a column of row numbers.
pub fn frame<'a>(first: &[Row<'a>]) -> Option<Frame> {
    let columns = Columns::of_frame(first)?;
    let (heading, rows) = (&columns.heading.cells, &first[1..]);
    let (width, shift) = (rows[0].used() - 1, rows[0].used() - heading.len());
    let ends = |row: &Row<'a>| columns.ends.map(|at| row.cells[at + shift]);
    let is_word = |cell: &Span| !is_number(*cell) && !is_missing(*cell) && !is_blank(*cell);
    let is_whole = |cell: &Span| cell.unquoted().parse::<i64>().is_ok();
    let is_flag = |cell: &Span| ["0", "1"].contains(&cell.text);
    if 2 * rows.iter().filter(|row| ends(row).iter().all(is_word)).count() > rows.len() {
        return Some(Frame::List);
    } else if !rows.iter().flat_map(ends).all(|end| is_whole(&end)) {
        return None;
    }
    match counting(&heading[heading.len() - width..]) {
        _ if columns.weight.is_some() => Some(Frame::List),
        _ if rows.len() == width => None,
        Some("" | "X") => {
            let are_flags = rows.iter().flat_map(|row| &row.cells[1..]).all(is_flag);
            (rows.len() > width && !are_flags).then_some(Frame::ListOrCounts)
        }
        _ => Some(Frame::LikelyList),
    }
}

/// Whether a row is an edge with an arrow, or with networkx's braces.
pub fn has_marks(row: &Row) -> bool {
    row.line.trim().text.ends_with('}') || split_at_arrow(row.line).is_some()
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
pub fn read<'a>(table: &Table<'a>, graph: &mut Graph<'a>) -> Result<(), ReadError> {
    let first: Vec<_> = table.rows().take(SAMPLE_ROWS).collect();
    let numbered = || Some((Columns::of_frame(&first)?, 1));
    if let Some((columns, above)) = heading(table, &first).or_else(numbered) {
        return read_columns(table, columns, &first[above..], above, graph);
    }
    let margin = Row::margin(&first);
    let above = usize::from(has_unknown_heading(table, &first, margin, graph));
    for mut row in table.rows().skip(above) {
        if row.cells.iter().take(margin).all(|cell| cell.unquoted().is_empty()) {
            row.cells.drain(..margin);
        }
        let (ends, weight, is_two_way) = match (split_at_arrow(row.line), &row.cells[..row.used()])
        {
            (Some((from, rest, is_two_way)), _) => {
                let (to, weight) = split_weight(rest);
                ([from, to], weight, is_two_way)
            }
            (None, &[from, to]) => ([from, to], None, false),
            (None, &[from, to, weight]) if weight.text.starts_with('{') => {
                ([from, to], dictionary::weight(weight, graph)?, false)
            }
            (None, &[from, to, weight]) if is_weight(weight, table.delimiter) => {
                ([from, to], Some(weight), false)
            }
            _ => Err(misshapen(&row, table.delimiter))?,
        };
        let ends = vertices(ends, &row, graph)?;
        graph.link(ends, weight, row.line.trim(), is_two_way)?;
    }
    Ok(())
}

/// Whether the first row is a heading in words of its own, and if it may be one, says so.
fn has_unknown_heading<'a>(
    table: &Table<'a>,
    first: &[Row<'a>],
    margin: usize,
    graph: &mut Graph,
) -> bool {
    let [top, below @ ..] = first else { return false };
    let (cells, line) = (&top.cells[margin..top.used()], top.line.trim().quoted());
    let is_numbered = |at: usize| {
        below.iter().all(|row| row.cells.get(margin + at).is_some_and(|&it| is_number(it)))
    };
    // A slip in a number, such as `1O`, keeps a digit, and so does not pass for a heading.
    let is_word = |&cell: &Span| {
        !cell.text.contains(char::is_numeric) && !is_missing(cell) && !cell.text.starts_with('{')
    };
    // pandas heads the counts of `groupby(…).size()` with a 0.
    let is_size = |&cell: &Span| cell.unquoted() == "0" && cells[..2].iter().all(is_word);
    let is_heading = match *cells {
        _ if below.is_empty() || split_at_arrow(top.line).is_some() => return false,
        [_, _] | [_, _, _] if let Some(letters) = counting(cells) => {
            let mut ends = below.iter().flat_map(|row| row.cells.iter().skip(margin).take(2));
            let is_like_edge = ends.any(|&end| made_up(end).is_some_and(|it| it.0 == letters));
            // pandas starts a file with `0,1,2`, and 2 is no chance.
            let is_csv = top.line.range().start == 0 && table.delimiter != Delimiter::Spaces;
            let is_no_chance = cells.len() == 3 && graph.numbers == Numbers::Chances;
            let is_heading = !is_like_edge || (is_csv && is_no_chance);
            if !is_heading && is_csv && letters.is_empty() {
                graph.ledger.notice(format!(
                    "line 1, {line}, was taken as an arc; if it is a heading, as pandas writes one, put # and a space before it"
                ));
            }
            is_heading
        }
        [from, to, weight] if (is_word(&weight) || is_size(&weight)) && is_numbered(2) => {
            !recurs(table, 0, [from, to])
        }
        [from, to] if cells.iter().all(is_word) && !recurs(table, 0, [from, to]) => {
            let is_heading = is_numbered(0) && is_numbered(1);
            if !is_heading {
                let notice = "meets no other; if it is a heading, put # before it";
                graph.ledger.notice(format!("the first arc, {line}, {notice}"));
            }
            is_heading
        }
        _ => false,
    };
    if is_heading {
        graph.ledger.used(top.line);
        graph.ledger.notice(format!(
            "{line} was taken as a heading, with arcs from its first column to its second"
        ));
    }
    is_heading
}

fn read_columns<'a>(
    table: &Table<'a>,
    mut columns: Columns<'a>,
    first: &[Row<'a>],
    above: usize,
    graph: &mut Graph<'a>,
) -> Result<(), ReadError> {
    // R and pandas leave out the heading of their row numbers.
    let is_numbered =
        |row: &Row| row.cells.len() == columns.heading.cells.len() + 1 && is_number(row.cells[0]);
    if !first.is_empty() && first.iter().all(is_numbered) {
        columns.shift();
    }
    let (is_guess, heading) = (!columns.is_sure() | columns.settle(first)?, &columns.heading);
    graph.ledger.used(heading.line);
    if is_guess {
        let [from, to] = columns.ends.map(|at| heading.cells[at].quoted());
        let weight =
            columns.weight.map(|at| format!(", weighted by {}", heading.cells[at].quoted()));
        graph.ledger.notice(format!(
            "the heading was read as arcs from {from} to {to}{}",
            weight.unwrap_or_default()
        ));
    }
    let mut spare: Vec<_> =
        columns.spare().filter(|&at| at > 0 || !heading.cells[0].unquoted().is_empty()).collect();
    for row in table.rows().skip(above) {
        if row.used() <= columns.ends[0].max(columns.ends[1]) || row.used() > heading.cells.len() {
            Err(misshapen(&row, table.delimiter))?;
        }
        let cell = |at: usize| row.cells.get(at).copied().filter(|it| !it.unquoted().is_empty());
        for at in spare.extract_if(.., |at| cell(*at).is_some()) {
            match heading.cells[at] {
                name if name.unquoted().is_empty() => graph
                    .ledger
                    .notice(format!("column {} has no heading, and was left out", at + 1)),
                name => graph.ledger.left_out("column", name),
            }
        }
        let is_two_way = match columns.direction.and_then(cell) {
            Some(kind) => is_two_way(kind).ok_or_else(|| {
                kind.refusal("is not a type of edge", "write Directed or Undirected")
            })?,
            None => false,
        };
        let [from, to] = vertices(columns.ends.map(|at| row.cells[at]), &row, graph)?;
        // Each row is an edge of its own, so it is never the way back along another.
        let ends = if is_two_way { [from.min(to), from.max(to)] } else { [from, to] };
        graph.link(ends, columns.weight.and_then(cell), row.line.trim(), is_two_way)?;
    }
    if columns.weight.is_some() && !first.is_empty() && !graph.has_weights() {
        let fix = "fill it in, or remove it to make all edges alike";
        Err(heading.line.trim().error("the column of weights is empty", fix))?;
    }
    Ok(())
}

fn vertices<'a>(
    ends: [Span<'a>; 2],
    row: &Row,
    graph: &mut Graph<'a>,
) -> Result<[u32; 2], ReadError> {
    if ends.iter().any(|end| end.unquoted().is_empty()) {
        Err(row.line.trim().error("this edge lacks one of its ends", "name both"))?;
    }
    graph.ledger.used(row.line);
    Ok([graph.vertex(ends[0])?, graph.vertex(ends[1])?])
}

/// With spaces between cells, a third word is more likely part of a name than a bad number.
fn is_weight(cell: Span, delimiter: Delimiter) -> bool {
    delimiter != Delimiter::Spaces || cell.text.contains(char::is_numeric) || is_missing(cell)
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
