//! A chain from a square table, with names above it, beside it, both or neither.

use dashu_ratio::RBig;
use foregone_core::InputError;
use foregone_formats::number::{self, is_blank, is_number};
use foregone_formats::{Delimiter, Row, Span, Table};

use super::names::{self, Names};
use super::{Draft, Reading};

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

fn numbers(row: &Row) -> usize {
    row.cells.iter().filter(|&&cell| is_number(cell)).count()
}

/// Whether a table is more like a matrix than a list of edges.
pub(super) fn is_likely(table: &Table) -> bool {
    if !table.rows.iter().any(|row| numbers(row) > 0) {
        return false;
    }
    let Layout { mut rows, .. } = Layout::of(table);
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

/// A table cut into its heading and its rows.
struct Layout<'a> {
    heading: Option<Row<'a>>,
    rows: Vec<Row<'a>>,
    notices: Vec<String>,
}

impl<'a> Layout<'a> {
    fn of(table: &Table<'a>) -> Self {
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
        let mut notices = Vec::new();
        if rows.len() > 1
            && rows[rows.len() - 1]
                .cells
                .iter()
                .find(|cell| !is_blank(**cell))
                .is_some_and(is_total)
        {
            rows.pop();
            notices.push("the row of totals was left out".to_owned());
        }
        Self { heading, rows, notices }
    }

    /// Takes a first row of numbers as the heading, if the table is square only without it.
    fn take_numbered_heading(&mut self) {
        let [first, rest @ ..] = &self.rows[..] else { return };
        let labels: Vec<_> =
            first.cells.iter().filter(|cell| !cell.unquoted().is_empty()).collect();
        let labels = &labels[usize::from(labels.len() == rest.len() + 1 && is_word(labels[0]))..];
        let is_repeated = |row: &Row| {
            labels.iter().any(|label| {
                row.cells
                    .iter()
                    .find(|cell| !is_blank(**cell))
                    .is_some_and(|name| name.unquoted() == label.unquoted())
            })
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
            self.notices.push("the last column has no numbers, and was left out".to_owned());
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
            self.notices.push("the column of totals was left out".to_owned());
        }
    }
}

pub(super) fn draft<'a>(table: &Table<'a>, reading: Reading) -> Result<Draft<'a>, InputError> {
    if table.rows.is_empty() {
        return Ok(Draft::default());
    }
    let mut layout = Layout::of(table);
    layout.take_numbered_heading();
    layout.drop_notes();
    layout.drop_total_column();
    let Layout { heading, mut rows, notices } = layout;
    let size = rows.len();

    // An empty first column may be a margin, or a column of zeros.
    let used = rows
        .iter()
        .map(Row::used)
        .chain(heading.iter().map(Row::used).filter(|_| table.delimiter != Delimiter::Spaces))
        .max()
        .unwrap_or(0);
    Table::drop_margin(&mut rows, used.saturating_sub(size));
    let has_words =
        rows.iter().filter(|row| row.cells.first().is_some_and(is_word)).count() * 2 > size;
    let has_numbered_rows =
        rows.iter().all(|row| row.cells.len() > size && !is_blank(row.cells[0]))
            && match &heading {
                Some(heading) => {
                    rows.iter().any(|row| row.used() > size)
                        || heading.cells.len() > size && heading.used() > size
                }
                None => {
                    size > 1
                        && counts_up(&Row {
                            line: rows[0].line,
                            cells: rows.iter().map(|row| row.cells[0]).collect(),
                        })
                        && rows.iter().all(|row| sums_to_one(&row.cells[1..]))
                }
            };
    let mut row_names = Vec::new();
    for row in rows.iter_mut().filter(|_| has_words || has_numbered_rows) {
        // Without quotes, a name with spaces is all that comes before the numbers.
        let is_spaced = table.delimiter == Delimiter::Spaces
            && row.cells.len() > size
            && (row.cells[..row.cells.len() - size].last().is_some_and(is_word)
                || heading.as_ref().is_some_and(|it| it.cells.len() > size + 1));
        let words = if is_spaced { row.cells.len() - size } else { row.cells.len().min(1) };
        let (start, end) =
            (row.line.range().start, row.cells[..words].last().map(|cell| cell.range().end));
        row_names.push(row.line.part(
            row.cells.first().map_or(0, |cell| cell.range().start - start)
                ..end.map_or(0, |end| end - start),
        ));
        row.cells.drain(..words);
    }

    check_shape(&rows, table.delimiter, !row_names.is_empty() || heading.is_some())?;
    let Names { names, columns, notice } =
        names::reconcile(heading.as_ref(), &row_names, size, table.delimiter)?;
    let places = rows.iter().map(|row| row.line.trim()).collect();
    let mut draft = Draft { names, places, is_matrix: true, notices, ..Draft::default() };
    draft.notices.extend(notice);
    for (from, row) in (0..).zip(&rows) {
        for (&to, &cell) in columns.iter().zip(&row.cells).filter(|entry| entry.1.text != "0") {
            draft.add(from, to, cell, reading)?;
        }
    }
    Ok(draft)
}

fn sums_to_one(cells: &[Span]) -> bool {
    let sum = cells
        .iter()
        .filter_map(|&cell| number::weight(cell).ok())
        .fold(RBig::ZERO, |sum, it| sum + it);
    (sum.to_f64().value() - 1.0).abs() < 1e-3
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
            let hint = if has_names || usual > 3 {
                ""
            } else {
                "; for a list of edges, use --format edges"
            };
            let cause = format!(
                "the table is not square: it has {size} {} of {}",
                if size == 1 { "row" } else { "rows" },
                entries(usual)
            );
            odd.line.trim().error(cause, format!("give each state one row and one column{hint}"))
        }
    })
}
