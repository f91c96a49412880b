//! networkx's lists of neighbours, whose lines may look just like weighted edges.

use foregone_core::{Message, Remedy};

use crate::table::cells;
use crate::{Delimiter, Graph, ReadError, SAMPLE_ROWS, Span, dictionary};

/// The comments that give the command, the time and the graph's name.
const HEADER_LINES: usize = 3;

/// Whether a text has the header that only `write_adjlist` and `write_multiline_adjlist` write.
pub fn is_adjacency(text: &str) -> bool {
    let mut lines = text.lines();
    let time = lines.next().filter(|it| it.starts_with('#')).and_then(|_| lines.next());
    time.is_some_and(|it| it.starts_with("# GMT ") && it.matches(':').count() == 2)
}

/// Reads a line for each vertex and its neighbours, or a line for each of them.
pub fn read(graph: &mut Graph) -> Result<(), ReadError> {
    let whole = graph.ledger.whole();
    let is_comment = |line: &Span| line.text.starts_with('#');
    whole.lines().take(HEADER_LINES).filter(is_comment).for_each(|it| graph.ledger.used(it));
    let notice = Message::from("the file was read as networkx's list of each vertex's neighbours");
    graph.ledger.notice(notice.and("; if it is not one, use {}", Remedy::Format("edges")));
    let lines =
        || whole.lines().map(Span::trim).filter(|it| !it.text.is_empty() && !is_comment(it));
    let is_used = |&mark: &Delimiter| lines().take(SAMPLE_ROWS).any(|it| cells(it, mark).len() > 1);
    let delimiter = ['\t', ';', '|', ','].map(Delimiter::Mark).into_iter().find(is_used);
    let is_multiline = lines().any(|line| line.text.ends_with('}'));
    let mut rows = lines().map(|line| (line, cells(line, delimiter.unwrap_or(Delimiter::Spaces))));
    while let Some((line, row)) = rows.next() {
        let Some((&name, rest)) = row.split_first() else { continue };
        let from = graph.vertex(name)?;
        graph.ledger.used(line);
        if !is_multiline {
            for &cell in rest.iter().filter(|cell| !cell.text.is_empty()) {
                let ends = [from, graph.vertex(cell)?];
                graph.link(ends, None, cell, false)?;
            }
            continue;
        }
        let misshapen = |line: Span, cause: &str| {
            let fix = "give a vertex and its count of neighbours, then a line like `b {}` for each";
            line.error(cause, Message::from(fix).and(", or use {}", Remedy::Format("edges")))
        };
        let count = rest.first().filter(|_| rest.len() == 1).and_then(|it| it.text.parse().ok());
        for _ in 0_u32..count.ok_or_else(|| misshapen(line, "this is not a vertex and a count"))? {
            let (line, row) =
                rows.next().ok_or_else(|| misshapen(line, "the file ends too soon"))?;
            let [to, attributes] = row[..] else {
                return Err(misshapen(line, "this is not a neighbour").into());
            };
            let (ends, weight) =
                ([from, graph.vertex(to)?], dictionary::weight(attributes, graph)?);
            graph.link(ends, weight, line, false)?;
            graph.ledger.used(line);
        }
    }
    Ok(())
}
