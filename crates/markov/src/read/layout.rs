//! Finds the numbers of a matrix among its titles, names, margins and totals.

use dashu_ratio::RBig;
use foregone_formats::number::{self, is_blank, is_missing, is_number};
use foregone_formats::{Delimiter, Ledger, Row, Span};
use rustc_hash::FxHashSet;

use super::names::key;

/// The most rows with a name and no number that are looked for beyond the numbers.
const MOST_BLANK_ROWS: usize = 100;

fn is_word(cell: &Span) -> bool {
    !is_blank(*cell) && !is_number(*cell)
}

/// A mark such as `NA` stands for a number, except where it could be a row's name.
pub(super) fn is_word_at(row: &Row, column: usize) -> bool {
    row.cells.get(column).is_some_and(|cell| is_word(cell) && (column == 0 || !is_missing(*cell)))
}

pub(super) fn is_whole(cell: &Span) -> bool {
    cell.unquoted().bytes().all(|it| it.is_ascii_digit())
}

fn is_total(cell: &Span) -> bool {
    ["total", "totals", "sum", "all", "row sum", "row total", "grand total"]
        .contains(&&*cell.unquoted().to_lowercase())
}

fn first_filled<'a, 'b>(row: &'b Row<'a>) -> Option<&'b Span<'a>> {
    row.cells.iter().find(|cell| !is_blank(**cell))
}

/// Whether a row's name is one of a heading's.
pub(super) fn is_named_in(row: &Row, heading: &Row) -> bool {
    first_filled(row).is_some_and(|name| heading.cells.iter().any(|it| it.name() == name.name()))
}

pub(super) fn numbers(row: &Row) -> usize {
    row.cells.iter().filter(|&&cell| is_number(cell)).count()
}

/// Whether some cells are `0 1 2 …` or `1 2 3 …`, as pandas names columns.
pub(super) fn counts_up(cells: &[Span]) -> bool {
    let cells = || cells.iter().map(|cell| cell.unquoted()).filter(|cell| !cell.is_empty());
    [0, 1]
        .into_iter()
        .any(|first| cells().zip(first..).all(|(cell, number)| cell == number.to_string()))
}

/// The names in some cells, unless one is blank or two are the same.
fn distinct<'r>(cells: impl IntoIterator<Item = &'r Span<'r>>) -> Option<FxHashSet<String>> {
    let mut names = FxHashSet::default();
    let is_new = |&cell: &Span| !is_blank(cell) && names.insert(key(&cell.name()));
    cells.into_iter().all(is_new).then_some(names)
}

fn sums_to_one(cells: &[Span]) -> bool {
    let sum = cells
        .iter()
        .filter_map(|&cell| number::weight(cell).ok())
        .fold(RBig::ZERO, |sum, it| sum + it);
    (sum.to_f64().value() - 1.0).abs() < 1e-3
}

/// A table cut into its heading, its rows and their names.
pub(super) struct Layout<'a> {
    pub(super) heading: Option<Row<'a>>,
    /// The numbers alone.
    pub(super) rows: Vec<Row<'a>>,
    /// Empty if the rows have no names.
    pub(super) row_names: Vec<Span<'a>>,
    /// The number of columns. Only with names on both axes may it differ from that of the rows.
    pub(super) width: usize,
    /// The name of pandas's index, which it prints on a line of its own.
    pub(super) index: Option<Span<'a>>,
    /// The line above the heading, where R's `table` prints the name of the columns.
    pub(super) above: Option<Span<'a>>,
}

impl<'a> Layout<'a> {
    /// There must be a row.
    pub(super) fn new(rows: Vec<Row<'a>>, delimiter: Delimiter, ledger: &mut Ledger) -> Self {
        let mut layout = Self::without_titles(rows);
        layout.index.into_iter().for_each(|index| ledger.used(index));
        layout.take_numbered_heading(delimiter);
        layout.drop_totals(ledger);
        layout.drop_notes(ledger);
        let named_width = layout.named_width(delimiter);
        layout.width = named_width.unwrap_or(layout.rows.len());
        layout.take_row_names(delimiter, named_width.is_some());
        layout
    }

    pub(super) fn without_titles(mut rows: Vec<Row<'a>>) -> Self {
        let is_unknown =
            |row: &Row| row.used() > 1 && row.cells[1..row.used()].iter().all(|&it| is_missing(it));
        let last = rows.iter().rposition(|row| is_unknown(row) || numbers(row) > 0).unwrap_or(0);
        // Text may stand above and below the table, and a title may hold a number.
        let words = |row: &Row| row.cells.iter().filter(|cell| is_word(cell)).count();
        let is_as_wide = |row: &Row| row.cells.len() >= rows[last].cells.len();
        let is_data = |row: &Row| match numbers(row) {
            0 => is_unknown(row) && !is_blank(row.cells[0]),
            1 => words(row) == 0 || is_as_wide(row) && !is_word_at(row, 1),
            _ => true,
        };
        let mut first = rows.iter().position(is_data).unwrap_or(last);
        // A state's row may have no number that can be read.
        let heads = |&top: &usize| {
            rows[top + 1..first].iter().all(|row| is_as_wide(row) && is_named_in(row, &rows[top]))
        };
        let top = (first.saturating_sub(MOST_BLANK_ROWS)..first.saturating_sub(1)).rfind(heads);
        first = top.map_or(first, |top| top + 1);
        let is_index = |&at: &usize| {
            let is_below_heading = || {
                rows[at - 1].used() > 1 && rows[at - 1].cells.len() + 1 >= rows[last].cells.len()
            };
            (1..last).contains(&at)
                && rows[at].cells.len() == 1
                && is_word_at(&rows[at], 0)
                && is_below_heading()
                && (at < first
                    || numbers(&rows[at - 1]) == 0
                    || rows[at - 1].cells[1..]
                        .iter()
                        .all(|it| is_whole(it) || is_word(it) || it.text.ends_with(".0")))
                && !is_named_in(&rows[at], &rows[at - 1])
        };
        let index = [first.saturating_sub(1), first + 1].into_iter().find(is_index);
        let heading = index.unwrap_or(first).checked_sub(1).map(|above| rows[above].clone());
        let above = index.unwrap_or(first).checked_sub(2).map(|above| rows[above].line);
        first = index.map_or(first, |index| index + 1);
        let is_state = |row: &&Row| heading.as_ref().is_some_and(|it| is_named_in(row, it));
        let below = rows[last + 1..].iter().take(MOST_BLANK_ROWS).take_while(is_state).count();
        let index = index.map(|at| rows[at].line);
        rows.truncate(last + 1 + below);
        rows.drain(..first);
        Self { heading, width: rows.len(), rows, row_names: Vec::new(), index, above }
    }

    /// Takes a first row that has numbers as the heading, if those are names.
    fn take_numbered_heading(&mut self, delimiter: Delimiter) {
        let [first, rest @ ..] = &self.rows[..] else { return };
        let has_heading = self.heading.as_ref().is_some_and(|row| row.used() > rest.len());
        if rest.is_empty() || has_heading || self.index.is_some() {
            return;
        }
        let margin = Row::margin(&self.rows);
        let cells = &first.cells[margin..first.used()];
        let is_short = delimiter == Delimiter::Spaces
            && rest.iter().all(|row| row.cells.len() == cells.len() + 1);
        let has_corner = !is_short && !is_number(cells[0]);
        let labels = &cells[usize::from(has_corner)..];
        let Some(above) = distinct(labels) else { return };
        let is_counted = counts_up(labels)
            && labels.len() == rest.len()
            && rest.iter().all(|row| row.used() <= first.used() + usize::from(is_short));
        let are_names = |beside: FxHashSet<String>| {
            let is_summed =
                |row: &Row| sums_to_one(row.cells.get(margin + 1..).unwrap_or_default());
            is_short
                || !above.is_disjoint(&beside)
                || match is_blank(cells[0]) {
                    true => rest.iter().all(is_summed),
                    false => {
                        rest.iter().all(|row| !is_word_at(row, margin)) && !is_missing(cells[0])
                    }
                }
        };
        let beside = distinct(rest.iter().filter_map(|row| row.cells.get(margin)));
        if is_counted
            || ((is_short || has_corner) && !sums_to_one(cells) && beside.is_some_and(are_names))
        {
            self.above = self.heading.replace(self.rows.remove(0)).map(|row| row.line);
        }
    }

    fn drop_totals(&mut self, ledger: &mut Ledger) {
        let is_totals = |row: &mut Row| first_filled(row).is_some_and(is_total);
        if self.rows.len() > 1
            && let Some(row) = self.rows.pop_if(is_totals)
        {
            ledger.used(row.line);
            ledger.notice("the row of totals was left out");
        }
        let Some(heading) = self.heading.as_mut().filter(|row| row.used() > 1) else { return };
        let is_a_state = self.rows.iter().any(|row| row.cells.iter().any(is_total));
        let width = self.rows.iter().map(Row::used).max().unwrap_or(0);
        if is_total(&heading.cells[heading.used() - 1]) && !is_a_state && width >= heading.used() {
            // A row may lack its total, so cells are counted from the left.
            heading.cells.truncate(heading.used() - 1);
            self.rows.iter_mut().for_each(|row| row.cells.truncate(width - 1));
            ledger.notice("the column of totals was left out");
        }
    }

    /// Drops the words under a last heading that is no state.
    fn drop_notes(&mut self, ledger: &mut Ledger) {
        let Some(heading) = self.heading.as_mut().filter(|row| row.used() > self.rows.len()) else {
            return;
        };
        let (column, name) = (heading.used() - 1, heading.cells[heading.used() - 1]);
        let is_numeric =
            |cell: &Span| cell.unquoted().starts_with(|it: char| it.is_numeric() || it == '.');
        let is_data = |row: &Row| {
            row.cells.iter().skip(column).any(is_numeric)
                || first_filled(row).is_some_and(|it| it.name() == name.name())
        };
        if self.rows.iter().any(|row| is_word_at(row, column)) && !self.rows.iter().any(is_data) {
            self.rows.iter_mut().chain([heading]).for_each(|row| row.cells.truncate(column));
            ledger.left_out("column", name);
        }
    }

    /// The number of columns, if the heading plainly names them and the first column names the rows.
    fn named_width(&self, delimiter: Delimiter) -> Option<usize> {
        let (heading, margin) = (self.heading.as_ref()?, Row::margin(&self.rows));
        let beside = distinct(self.rows.iter().filter_map(|row| row.cells.get(margin)))?;
        let longest = self.rows.iter().map(Row::used).max()?;
        let is_even = |row: &Row| row.cells.len() == longest && !is_word_at(row, 1);
        let is_cornerless = self.rows.iter().all(|row| row.cells.len() == heading.cells.len() + 1);
        let has_corner = match delimiter {
            Delimiter::Spaces if !self.rows.iter().all(is_even) => return None,
            Delimiter::Spaces if !is_cornerless && heading.used() != longest => return None,
            _ => !is_cornerless,
        };
        let above = heading.cells.get(margin + usize::from(has_corner)..heading.used())?;
        let is_shared = above.iter().any(|&name| beside.contains(&key(&name.name())));
        let is_numbered = above.iter().all(|&it| is_number(it));
        let is_named = match heading.cells.get(margin).filter(|_| has_corner) {
            Some(&corner) if is_number(corner) => false,
            Some(&corner) if is_blank(corner) => true,
            // Chances in a first column may look like names by chance.
            Some(_) if !self.rows.iter().any(|row| is_word_at(row, margin)) => {
                is_numbered || (is_shared && above.len() + 1 != self.rows.len())
            }
            _ => is_shared || is_numbered,
        };
        (is_named && !above.is_empty()).then_some(above.len())
    }

    /// Whether a first column of numbers names the rows.
    fn has_numbered_rows(&self) -> bool {
        let (rows, size) = (&self.rows, self.width);
        if rows.iter().any(|row| row.cells.len() <= size || is_blank(row.cells[0])) {
            return false;
        }
        if let Some(heading) = &self.heading {
            return rows.iter().chain([heading]).any(|row| row.used() > size);
        }
        let first_column: Vec<_> = rows.iter().map(|row| row.cells[0]).collect();
        size > 1 && counts_up(&first_column) && rows.iter().all(|row| sums_to_one(&row.cells[1..]))
    }

    fn take_row_names(&mut self, delimiter: Delimiter, are_named: bool) {
        let (size, is_spaced) = (self.width, delimiter == Delimiter::Spaces);
        // An empty first column may be a margin, or a column of zeros.
        let aligned = self.rows.iter().chain(self.heading.iter().filter(|_| !is_spaced));
        let spare = aligned.map(Row::used).max().unwrap_or(0).saturating_sub(size);
        let margin = Row::margin(&self.rows).min(spare);
        self.rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin.min(row.cells.len()))));
        let is_name =
            |row: &&Row| is_word_at(row, 0) && (spare > margin || !is_missing(row.cells[0]));
        let worded = self.rows.iter().filter(is_name).count();
        if !are_named && 2 * worded <= self.rows.len() && !self.has_numbered_rows() {
            return;
        }
        let has_long_names = self.heading.as_ref().is_some_and(|row| row.cells.len() > size + 1);
        for row in &mut self.rows {
            // Without quotes, a name with spaces is all that comes before the numbers.
            let extra = row.cells.len().saturating_sub(size).max(1);
            let words =
                if is_spaced && (has_long_names || is_word_at(row, extra - 1)) { extra } else { 1 };
            let line_start = row.line.range().start;
            let name = row
                .cells
                .drain(..words.min(row.cells.len()))
                .map(Span::range)
                .reduce(|a, b| a.start..b.end);
            self.row_names.push(
                row.line.part(name.map_or(0..0, |it| it.start - line_start..it.end - line_start)),
            );
        }
    }
}
