//! A chain from a square table, with names above it, beside it, both or neither.

use foregone_core::words::counted;
use foregone_core::{InputError, Message, Remedy};
use foregone_formats::number::weight;
use foregone_formats::{Delimiter, ReadError, Row, Span, Table};

use super::axes::Axes;
use super::layout::Layout;
use super::names::{self, Names};
use super::{Draft, Reading};

pub(super) fn read<'a>(
    table: &Table<'a>,
    draft: &mut Draft<'a>,
    reading: Reading,
) -> Result<(), ReadError> {
    let (graph, mut rows) = (&mut draft.graph, Vec::new());
    for mut row in table.rows() {
        row.cells.shrink_to_fit();
        graph.spend(size_of::<Row>() + row.cells.len() * size_of::<Span>())?;
        rows.push(row);
    }
    if rows.is_empty() {
        return Ok(());
    }
    let layout = Layout::new(rows, table.delimiter, &mut graph.ledger);
    if let Err(fault) = check_shape(&layout, table.delimiter) {
        // A slip in a number may be what hid the shape.
        let is_slip = |cell: &&Span| {
            cell.text.starts_with(char::is_numeric) && !cell.text.contains([' ', ',', ';', '\t'])
        };
        let cells = layout.rows.iter().flat_map(|row| row.cells.iter().skip(1)).filter(is_slip);
        return Err(cells.copied().find_map(|it| weight(it).err()).unwrap_or(fault).into());
    }
    let Names { names, columns } = names::reconcile(&layout, table.delimiter, &mut graph.ledger)?;
    let (size, states) = (layout.rows.len() as u32, names.len() as u32);
    draft.absent = [(size..states).collect(), (0..states).collect()];
    columns.iter().for_each(|state| _ = draft.absent[1].remove(state));
    for name in names {
        graph.named(name.into(), layout.rows[0].line)?;
    }
    let axes = Axes::new(&layout, table.delimiter, &mut graph.ledger);
    for (from, row) in (0..).zip(layout.rows) {
        for (&to, &cell) in columns.iter().zip(&row.cells).filter(|entry| entry.1.text != "0") {
            graph.entry([from, to], cell, false)?;
        }
        graph.ledger.used(row.line);
        draft.rows.push(row.line.trim());
    }
    draft.is_matrix = true;
    Ok(axes.map_or(Ok(()), |axes| axes.follow(draft, reading))?)
}

fn check_shape(layout: &Layout, delimiter: Delimiter) -> Result<(), InputError> {
    let (rows, size) = (&layout.rows, layout.width);
    let has_names = !layout.row_names.is_empty() || layout.heading.is_some();
    // A tab that would end a line is often lost, and the sum of the row will tell.
    let fits = |row: &&Row| {
        row.used() <= size && (row.cells.len() >= size || delimiter == Delimiter::Mark('\t'))
    };
    let Some(odd) = rows.iter().find(|row| !fits(row)) else { return Ok(()) };
    let length = |row: &Row| if row.used() > size { row.used() } else { row.cells.len() };
    let entries = |count: usize| counted(count, "entry", "entries");
    let usual = length(&rows[rows.len() / 2]);
    if let Some(ragged) =
        rows.iter().find(|row| length(row) != usual).filter(|_| !rows.iter().any(|row| fits(&row)))
    {
        return Err(ragged.line.trim().error(
            format!("this row has {}, but others have {usual}", entries(length(ragged))),
            "give each state one row and one column",
        ));
    }
    Err(match rows.iter().any(|row| fits(&row)) {
        true => {
            let fix = if length(odd) < size {
                "add the missing entry, with 0 for no chance"
            } else {
                "remove the extra entry, or check for a stray separator"
            };
            odd.line.trim().error(
                format!("this row has {}, but there are {size} states", entries(length(odd))),
                fix,
            )
        }
        false => {
            let mut fix = Message::from("give each state one row and one column");
            if !has_names && usual <= 3 {
                fix = fix.and("; for a list of edges, use {}", Remedy::Format("edges"));
            }
            let cause = format!(
                "the table is not square: it has {} of {}",
                counted(rows.len(), "row", "rows"),
                entries(usual)
            );
            odd.line.trim().error(cause, fix)
        }
    })
}
