//! Finds the numbers of a matrix among its titles, names, margins and totals.

use dashu_ratio::RBig;
use foregone_core::Message;
use foregone_formats::number::{self, is_blank, is_number};
use foregone_formats::{Delimiter, Row, Span, Table};

/// The most rows with a name and no number that are looked for below the last number.
const MOST_BLANK_ROWS: usize = 100;

fn is_word(cell: &Span) -> bool {
    !is_blank(*cell) && !is_number(*cell)
}

fn is_word_at(row: &Row, column: usize) -> bool {
    row.cells.get(column).is_some_and(is_word)
}

fn is_whole(cell: &Span) -> bool {
    cell.unquoted().bytes().all(|it| it.is_ascii_digit())
}

fn is_total(cell: &Span) -> bool {
    ["total", "totals", "sum", "all", "row sum", "row total", "grand total"]
        .contains(&&*cell.unquoted().to_lowercase())
}

fn first_filled<'a, 'b>(row: &'b Row<'a>) -> Option<&'b Span<'a>> {
    row.cells.iter().find(|cell| !is_blank(**cell))
}

fn numbers(row: &Row) -> usize {
    row.cells.iter().filter(|&&cell| is_number(cell)).count()
}

/// Whether a table is more like a matrix than a list of edges.
pub(super) fn is_likely(table: &Table) -> bool {
    if !table.rows.iter().any(|row| numbers(row) > 0) {
        return false;
    }
    let Layout { mut rows, .. } = Layout::without_titles(table);
    Table::drop_margin(&mut rows, usize::MAX);
    let (width, last) = (rows.iter().map(Row::used).max().unwrap_or(0), &rows[rows.len() - 1]);
    let second_is_word = |row: &Row| is_word_at(row, 1);
    if second_is_word(last) {
        // A name with a space makes two words, but so does an edge.
        return width > 3 && rows.iter().all(|row| numbers(row) > 1);
    }
    let mut ends = rows.iter().flat_map(|row| row.cells.iter().take(2).copied());
    let has_chance_as_end =
        ends.any(|cell| is_blank(cell) || (is_number(cell) && !is_whole(&cell)));
    let states = width - usize::from(is_word(&last.cells[0]));
    let is_square = rows.len() == states || (rows.len() == states + 1 && counts_up(&rows[0]));
    !matches!(width, 2 | 3)
        || has_chance_as_end
        || (is_square && states > 1 && !rows.iter().any(second_is_word))
}

/// Whether a row is `0 1 2 …` or `1 2 3 …`, as pandas names columns.
fn counts_up(row: &Row) -> bool {
    let cells = || row.cells.iter().map(|cell| cell.unquoted()).filter(|cell| !cell.is_empty());
    [0, 1]
        .into_iter()
        .any(|first| cells().zip(first..).all(|(cell, number)| cell == number.to_string()))
}

/// A table cut into its heading, its rows and their names.
pub(super) struct Layout<'a> {
    pub(super) heading: Option<Row<'a>>,
    /// The numbers alone.
    pub(super) rows: Vec<Row<'a>>,
    /// Empty if the rows have no names.
    pub(super) row_names: Vec<Span<'a>>,
    pub(super) notices: Vec<Message>,
}

impl<'a> Layout<'a> {
    /// The table must have a row.
    pub(super) fn new(table: &Table<'a>) -> Self {
        let mut layout = Self::without_titles(table);
        layout.take_numbered_heading();
        layout.drop_notes();
        layout.drop_total_column();
        layout.take_row_names(table.delimiter);
        layout
    }

    fn without_titles(table: &Table<'a>) -> Self {
        let last = table.rows.iter().rposition(|row| numbers(row) > 0).unwrap_or(0);
        // Text may stand above and below the table, and a title may hold a number.
        let words = |row: &Row| row.cells.iter().filter(|cell| is_word(cell)).count();
        let is_data = |row: &Row| {
            let is_as_wide = row.cells.len() >= table.rows[last].cells.len();
            numbers(row) > 1
                || (numbers(row) == 1 && (words(row) == 0 || is_as_wide && !is_word_at(row, 1)))
        };
        let first = table.rows.iter().position(is_data).unwrap_or(last);
        let mut rows = table.rows[first..=last].to_vec();
        let mut heading = first.checked_sub(1).map(|above| table.rows[above].clone());
        // pandas puts the name of its index on a line of its own.
        if heading.as_ref().is_some_and(|row| row.used() == 1)
            && first > 1
            && table.rows[first - 2].cells.len() >= rows.len()
        {
            heading = Some(table.rows[first - 2].clone());
        }
        // A state's row may be all blanks.
        let is_state = |name: &Span| {
            heading.iter().flat_map(|row| &row.cells).any(|it| it.unquoted() == name.unquoted())
        };
        let below = table.rows[last + 1..].iter().take(MOST_BLANK_ROWS);
        rows.extend(below.take_while(|row| first_filled(row).is_some_and(is_state)).cloned());
        let mut notices = Vec::new();
        if rows.len() > 1 && rows.last().and_then(first_filled).is_some_and(is_total) {
            rows.pop();
            notices.push("the row of totals was left out".into());
        }
        Self { heading, rows, row_names: Vec::new(), notices }
    }

    /// Takes a first row of numbers as the heading, if the table is square only without it.
    fn take_numbered_heading(&mut self) {
        let [first, rest @ ..] = &self.rows[..] else { return };
        let labels: Vec<_> =
            first.cells.iter().filter(|cell| !cell.unquoted().is_empty()).collect();
        let labels = &labels[usize::from(labels.len() == rest.len() + 1 && is_word(labels[0]))..];
        let is_repeated = |row: &Row| {
            first_filled(row)
                .is_some_and(|name| labels.iter().any(|label| name.unquoted() == label.unquoted()))
        };
        let is_beside = rest.iter().all(|row| row.cells.len() > labels.len() && is_repeated(row));
        let is_above = counts_up(first) && rest.iter().all(|row| row.used() <= first.used());
        let is_distinct = labels.windows(2).all(|pair| pair[0].text != pair[1].text);
        let has_heading = self.heading.as_ref().is_some_and(|row| row.used() > rest.len());
        if labels.len() == rest.len()
            && !rest.is_empty()
            && is_distinct
            && !has_heading
            && (is_beside || is_above)
        {
            self.heading = Some(self.rows.remove(0));
        }
    }

    /// Drops the words under a last heading that is one too many.
    fn drop_notes(&mut self) {
        let Some(heading) = self.heading.as_mut().filter(|row| row.used() > self.rows.len()) else {
            return;
        };
        let column = heading.used() - 1;
        let has_number = |row: &Row| row.cells.iter().skip(column).any(|&cell| is_number(cell));
        if self.rows.iter().any(|row| is_word_at(row, column)) && !self.rows.iter().any(has_number)
        {
            self.rows.iter_mut().chain([heading]).for_each(|row| row.cells.truncate(column));
            self.notices.push("the last column has no numbers, and was left out".into());
        }
    }

    fn drop_total_column(&mut self) {
        let size = self.rows.len();
        let Some(heading) = self
            .heading
            .as_mut()
            .filter(|row| row.used() > size && is_total(&row.cells[row.used() - 1]))
        else {
            return;
        };
        let is_a_state = self.rows.iter().any(|row| row.cells.iter().any(is_total));
        if !is_a_state {
            heading.cells.truncate(heading.used() - 1);
            self.rows.iter_mut().for_each(|row| row.cells.truncate(row.used().saturating_sub(1)));
            self.notices.push("the column of totals was left out".into());
        }
    }

    /// Whether a first column of numbers names the rows.
    fn has_numbered_rows(&self) -> bool {
        let (rows, size) = (&self.rows, self.rows.len());
        if rows.iter().any(|row| row.cells.len() <= size || is_blank(row.cells[0])) {
            return false;
        }
        if let Some(heading) = &self.heading {
            return rows.iter().chain([heading]).any(|row| row.used() > size);
        }
        let first_column =
            Row { line: rows[0].line, cells: rows.iter().map(|row| row.cells[0]).collect() };
        size > 1 && counts_up(&first_column) && rows.iter().all(|row| sums_to_one(&row.cells[1..]))
    }

    fn take_row_names(&mut self, delimiter: Delimiter) {
        let (size, is_spaced) = (self.rows.len(), delimiter == Delimiter::Spaces);
        // An empty first column may be a margin, or a column of zeros.
        let aligned = self.rows.iter().chain(self.heading.iter().filter(|_| !is_spaced));
        let spare = aligned.map(Row::used).max().unwrap_or(0).saturating_sub(size);
        Table::drop_margin(&mut self.rows, spare);
        let worded = self.rows.iter().filter(|row| is_word_at(row, 0)).count();
        if 2 * worded <= size && !self.has_numbered_rows() {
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

fn sums_to_one(cells: &[Span]) -> bool {
    let sum = cells
        .iter()
        .filter_map(|&cell| number::weight(cell).ok())
        .fold(RBig::ZERO, |sum, it| sum + it);
    (sum.to_f64().value() - 1.0).abs() < 1e-3
}

/// Whether a table is so small, and so bare of names and decimals, that it could be either kind.
pub(super) fn is_doubtful(table: &Table) -> bool {
    let is_bare = |row: &Row| row.used() <= 3 && row.cells.iter().all(is_whole);
    table.rows.len() <= 4 && table.rows.iter().skip(1).all(is_bare) && table.rows.len() > 1
}
