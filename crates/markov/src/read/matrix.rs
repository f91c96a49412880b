//! A chain from a square table, with names above it, beside it, both or neither.

use foregone_core::{InputError, Message, Remedy};
use foregone_formats::{Delimiter, Row, Table};

use super::layout::Layout;
use super::names::{self, Names};
use super::{Draft, Reading};

pub(super) fn draft<'a>(table: &Table<'a>, reading: Reading) -> Result<Draft<'a>, InputError> {
    if table.rows.is_empty() {
        return Ok(Draft::default());
    }
    let Layout { heading, rows, row_names, notices } = Layout::new(table);
    let size = rows.len();
    check_shape(&rows, table.delimiter, !row_names.is_empty() || heading.is_some())?;
    let Names { names, columns, notice } =
        names::reconcile(heading.as_ref(), &row_names, size, table.delimiter)?;
    let places = rows.iter().map(|row| row.line.trim()).collect();
    let mut draft = Draft { names, places, is_matrix: true, notices, ..Draft::default() };
    draft.notices.extend(notice.map(Message::from));
    for (from, row) in (0..).zip(&rows) {
        for (&to, &cell) in columns.iter().zip(&row.cells).filter(|entry| entry.1.text != "0") {
            draft.add(from, to, cell, reading)?;
        }
    }
    Ok(draft)
}

fn check_shape(rows: &[Row], delimiter: Delimiter, has_names: bool) -> Result<(), InputError> {
    let size = rows.len();
    // A tab that would end a line is often lost, and the sum of the row will tell.
    let fits = |row: &&Row| {
        row.used() <= size && (row.cells.len() >= size || delimiter == Delimiter::Mark('\t'))
    };
    let Some(odd) = rows.iter().find(|row| !fits(row)) else { return Ok(()) };
    let length = |row: &Row| if row.used() > size { row.used() } else { row.cells.len() };
    let entries =
        |count: usize| format!("{count} {}", if count == 1 { "entry" } else { "entries" });
    let usual = length(&rows[size / 2]);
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
                "the table is not square: it has {size} {} of {}",
                if size == 1 { "row" } else { "rows" },
                entries(usual)
            );
            odd.line.trim().error(cause, fix)
        }
    })
}
