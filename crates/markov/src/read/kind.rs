//! Tells a matrix from a list of edges.

use foregone_formats::edges::Frame;
use foregone_formats::number::{is_blank, is_number};
use foregone_formats::{Row, Table, edges};

use super::layout::{Layout, counts_up, is_named_in, is_whole, is_word_at, numbers};
use super::{ChainFormat, Reading};

/// Whether a table with these first rows is a list, and whether it could as well be the other kind.
pub(super) fn guess<'a>(table: &Table<'a>, first: &[Row<'a>], reading: Reading) -> (bool, bool) {
    if let Some(format) = reading.format {
        return (format == ChainFormat::Edges, false);
    } else if edges::has_heading(table, first) || first.last().is_some_and(edges::has_marks) {
        return (true, false);
    }
    match edges::frame(first) {
        Some(Frame::ListOrCounts) if reading.are_weights && !reading.is_unweighted => {
            return (false, true);
        }
        Some(frame) => return (true, frame != Frame::List),
        None => {}
    }
    let is_bare = |row: &Row| row.used() <= 3 && row.cells.iter().all(is_whole);
    let is_small = (2..=4).contains(&first.len()) && first[1..].iter().all(is_bare);
    // Where numbers mean nothing, a matrix has only 0 and 1.
    let is_flag = |row: &Row| row.cells.iter().all(|cell| ["0", "1"].contains(&cell.text));
    let are_pairs =
        first.iter().all(|row| is_bare(row) && row.used() == 2 && !is_blank(row.cells[0]));
    let needs_flags = reading.is_unweighted || (reading.is_undirected && !reading.are_weights);
    let is_list = (are_pairs && (first.len() > 2 || needs_flags && !first.iter().all(is_flag)))
        || !is_like_matrix(first);
    // Rows of chances confirm the guess by summing to 1, but weights do not.
    let is_unchecked = is_list || reading.are_weights || reading.is_undirected;
    let could_be_matrix =
        || !is_list || first.len() == first[0].used() || counts_up(&first[0].cells);
    (is_list, is_small && is_unchecked && could_be_matrix())
}

fn is_like_matrix(first: &[Row]) -> bool {
    if !first.iter().any(|row| numbers(row) > 0) {
        return false;
    }
    let Layout { heading, mut rows, .. } = Layout::without_titles(first.to_vec());
    let margin = Row::margin(&rows);
    rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin)));
    let (width, last) = (rows.iter().map(Row::used).max().unwrap_or(0), &rows[rows.len() - 1]);
    let second_is_word = |row: &&Row| is_word_at(row, 1);
    if 2 * rows.iter().filter(second_is_word).count() > rows.len() {
        // A name with a space makes two words, but so does an edge.
        return width > 3 && rows.iter().all(|row| numbers(row) > 1);
    }
    // Names above that are also names beside make a matrix of any shape.
    let is_crossed = match &heading {
        Some(heading) => rows.iter().any(|row| is_named_in(row, heading)),
        None => {
            is_word_at(&rows[0], 0)
                && rows[1..].iter().all(|row| !is_word_at(row, 0))
                && rows[1..].iter().any(|row| is_named_in(row, &rows[0]))
        }
    };
    let mut ends = rows.iter().flat_map(|row| row.cells.iter().take(2).copied());
    let has_chance_as_end =
        ends.any(|cell| is_blank(cell) || (is_number(cell) && !is_whole(&cell)));
    let states = width - usize::from(is_word_at(last, 0));
    let is_square = rows.len() == states || (rows.len() == states + 1 && counts_up(&rows[0].cells));
    !matches!(width, 2 | 3)
        || has_chance_as_end
        || (is_crossed && !rows.iter().any(|row| second_is_word(&row)))
        || heading.is_some_and(|row| row.used() == 3 && is_blank(row.cells[0]))
        || (is_square && states > 1 && !rows.iter().any(|row| second_is_word(&row)))
}
