//! Labels such as `to` and `from` on a matrix's axes, which may say that it is transposed.

use foregone_core::{InputError, Message, Remedy};
use foregone_formats::{Delimiter, Edge, Ledger, Span, ends_named};

use super::layout::Layout;
use super::{Draft, Reading};

/// A label by which each column is, or may be, the state left.
pub(super) struct Axes<'a> {
    label: Span<'a>,
    kind: Label,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    /// Its axis is known.
    Placed,
    /// Alone in the corner, where pandas writes the rows' name and people write the columns'.
    Corner,
    /// Alone in the corner of a print, where pandas puts the columns' name.
    PrintedCorner,
}

impl<'a> Axes<'a> {
    /// None unless the labels speak against reading each row as the state left.
    pub(super) fn new(
        layout: &Layout<'a>,
        delimiter: Delimiter,
        ledger: &mut Ledger,
    ) -> Option<Self> {
        let heading = layout.heading.as_ref().filter(|_| !layout.row_names.is_empty())?;
        let is_spaced = delimiter == Delimiter::Spaces;
        let filled: Vec<_> = heading.cells.iter().filter(|it| !it.unquoted().is_empty()).collect();
        // Without quotes, a name with spaces takes several cells.
        let words = |name: &Span| name.text.split_whitespace().count();
        let has_long_names = is_spaced
            && layout.row_names.iter().any(|it| words(it) > 1 && it.unquoted() == it.text);
        let names =
            if has_long_names { layout.row_names.iter().map(words).sum() } else { layout.width };
        let start = heading.line.range().start;
        let corner = filled.len().checked_sub(names + 1).map(|last| {
            heading.line.part(filled[0].range().start - start..filled[last].range().end - start)
        });
        let is_padding = |it: char| it.is_whitespace() || ",;|".contains(it);
        let above = layout.above.map(|it| it.trim_by(is_padding)).filter(|it| words(it) == 1);
        let ends = |label: Option<Span>| label.map_or(Vec::new(), |it| ends_named(&it.unquoted()));
        let (rows, columns) = match layout.index {
            Some(index) => (Some(index.trim()), corner),
            None => (corner, above),
        };
        let kind = match (&ends(rows)[..], &ends(columns)[..]) {
            ([true], []) if layout.index.is_none() && is_spaced && above.is_none() => {
                Label::PrintedCorner
            }
            ([true], []) if layout.index.is_none() && !is_spaced => Label::Corner,
            ([true, false], _) | ([true], [] | [false]) | ([], [false]) => Label::Placed,
            ([false], [true]) => {
                ledger.used(columns?);
                return None;
            }
            _ => return None,
        };
        let by_columns = columns.filter(|_| ends(columns) == [false]);
        by_columns.into_iter().for_each(|label| ledger.used(label));
        Some(Self { label: by_columns.or(rows)?, kind })
    }

    /// Transposes the matrix, or asks whether to.
    pub(super) fn follow(self, draft: &mut Draft, reading: Reading) -> Result<(), InputError> {
        if reading.is_transposed || reading.is_undirected || draft.is_transposed {
            return Ok(());
        }
        let graph = &draft.graph;
        let sum_to_one = |end: fn(&Edge) -> u32| {
            let mut sums = vec![0.0; graph.order()];
            for edge in &graph.edges {
                sums[end(edge) as usize] += graph.weight(*edge).to_f64().value();
            }
            sums.iter().all(|&sum| sum == 0.0 || (sum - 1.0).abs() < 1e-3)
        };
        let label = self.label.quoted();
        let ask = |text: &str| match reading.is_unweighted {
            true => Message::from(format!("{text}; if each column is, write `to\\from` there")),
            false => {
                Message::from(text.to_owned()).and("; if each column is, use {}", Remedy::Transpose)
            }
        };
        // Chances that sum to 1 along the rows outweigh a label.
        let are_rows = sum_to_one(|edge| edge.from);
        if self.kind == Label::Placed && (!are_rows || sum_to_one(|edge| edge.to)) {
            draft.is_transposed = true;
            draft.graph.ledger.notice(format!("the label {label} says that each column is the state left, so the matrix was transposed"));
        } else if self.kind == Label::Corner && !are_rows {
            let fix = ask("if each row is the state left, write `from` in the corner");
            return Err(self.label.refusal("may label the rows or the columns", fix));
        } else {
            let notice =
                format!("despite {label} by the corner, each row was taken as the state left");
            draft.graph.ledger.notice(ask(&notice));
        }
        Ok(())
    }
}
