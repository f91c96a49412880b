//! Cuts text into rows and cells, as a spreadsheet, R, NumPy or a person lays a table out.

use std::collections::VecDeque;

use foregone_core::InputError;
use rustc_hash::FxHashSet;

use crate::lines::{Lines, is_filler, uncommented};
use crate::number::{self, is_number};
use crate::{Ledger, Span};

/// So many rows are enough to tell what kind of table a text is.
pub const SAMPLE_ROWS: usize = 300;

/// What stands between cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// One character for each gap, so that a cell can be empty.
    Mark(char),
    /// Any run of white space.
    Spaces,
}

/// The cells of one line. They are trimmed, and keep their quotes.
#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// The whole line.
    pub line: Span<'a>,
    /// Its cells.
    pub cells: Vec<Span<'a>>,
}

/// The rows of a table, without comments, rules or empty rows. They are cut as they are asked for.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    /// How it is cut.
    pub delimiter: Delimiter,
    lines: Lines<'a>,
    /// Where the lines start that look like comments, and are rows.
    marked_rows: FxHashSet<usize>,
    /// The lines that could be either, and were taken for comments, and for rows.
    doubtful: [Vec<Span<'a>>; 2],
}

impl<'a> Table<'a> {
    /// The table as each delimiter that occurs in it would cut it, the likeliest first.
    pub fn readings(text: &'a str) -> impl Iterator<Item = Self> {
        let lines = Lines::new(text);
        let sample = last_lines(lines);
        let parts = |line: Span, delimiter| cells(line, delimiter).len();
        let is_used = |&mark: &Delimiter| {
            2 * sample.iter().filter(|&&line| parts(line, mark) > 1).count() >= sample.len()
        };
        let is_padding = |mark: Delimiter| {
            mark == Delimiter::Mark('\t')
                && sample.iter().all(|line| !line.trim().text.contains('\t'))
        };
        let mut delimiters: Vec<_> =
            ['\t', ';', '|', ','].map(Delimiter::Mark).into_iter().filter(is_used).collect();
        // In `0,5 0,5` the commas mark decimals.
        let has_spaced_digits = |line: &Span| {
            line.text
                .as_bytes()
                .windows(3)
                .any(|it| it[0].is_ascii_digit() && it[1] == b' ' && it[2].is_ascii_digit())
        };
        let commas_are_decimal =
            delimiters == [Delimiter::Mark(',')] && sample.iter().any(has_spaced_digits);
        let comes_first = commas_are_decimal || delimiters.iter().all(|&mark| is_padding(mark));
        delimiters.insert(if comes_first { 0 } else { delimiters.len() }, Delimiter::Spaces);
        delimiters.into_iter().map(move |delimiter| {
            let mut table = Self {
                delimiter,
                lines,
                marked_rows: Default::default(),
                doubtful: Default::default(),
            };
            let widths = sample.iter().map(|&line| table.cut(line).used()).collect();
            table.sift_comments(&widths);
            table
        })
    }

    fn cut(&self, line: Span<'a>) -> Row<'a> {
        let mut cells = cells(line, self.delimiter);
        if self.delimiter == Delimiter::Mark('|') {
            cells.pop_if(|last| last.text.is_empty());
            cells.drain(..usize::from(cells.first().is_some_and(|it| it.text.is_empty())));
        }
        Row { line, cells }
    }

    /// Tells comments from rows whose first name starts with a comment's mark, such as `#1`.
    fn sift_comments(&mut self, widths: &FxHashSet<usize>) {
        let marked = self.lines.all().filter(|&line| uncommented(line).is_some());
        let fits = |row: &Row| row.used() > 1 && widths.contains(&row.used());
        let rows: Vec<_> = marked.map(|line| self.cut(line)).filter(fits).collect();
        let bare = |row: &Row<'a>| uncommented(row.cells[0]).unwrap_or(row.cells[0]);
        let mut wanted = FxHashSet::default();
        for row in &rows {
            wanted.extend(row.cells.iter().take(3).chain([&bare(row)]).map(|it| it.trim().name()));
        }
        let mut known = FxHashSet::default();
        if !rows.is_empty() {
            let others = rows.iter().flat_map(|row| row.cells[1..].to_vec());
            let named = others.filter(|&cell| uncommented(cell).is_some());
            let names = self.rows().flat_map(|row| row.cells).chain(named).map(Span::name);
            known.extend(names.filter(|name| !name.is_empty() && wanted.contains(name)));
        }
        for row in &rows {
            let is_known = |cell: Span| known.contains(&cell.trim().name());
            let (first, bare) = (row.cells[0], bare(row));
            let is_spaced = !bare.text.starts_with(|it: char| !it.is_whitespace())
                && (self.delimiter == Delimiter::Spaces || !bare.text.is_empty());
            let is_struck_out =
                is_known(bare) || (is_number(bare) && bare.text.contains(['.', '/']));
            let is_like_data = row.cells[1..].iter().any(|&it| is_known(it) || is_number(it));
            let is_row = is_known(first) || (is_like_data && !is_spaced && !is_struck_out);
            self.marked_rows.extend(is_row.then_some(row.line.range().start));
            if is_like_data && !is_known(first) {
                self.doubtful[usize::from(is_row)].push(row.line);
            }
        }
    }

    fn is_row(&self, line: Span) -> bool {
        match uncommented(line) {
            Some(_) => self.marked_rows.contains(&line.range().start),
            None => !is_filler(line),
        }
    }

    /// Its rows.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        let rows = self.lines.all().filter(|&line| self.is_row(line)).map(|line| self.cut(line));
        rows.filter(|row| row.used() > 0)
    }

    /// The comment just above the first row, as a row. NumPy writes a heading so.
    pub fn caption(&self) -> Option<Row<'a>> {
        let comment = self.lines.all().take_while(|&line| !self.is_row(line)).last()?;
        Some(self.cut(uncommented(comment)?.trim()))
    }

    /// Whether the text around the table says that each column is the state left.
    pub fn is_transposed(&self) -> bool {
        self.lines.is_transposed
    }

    /// MATLAB's line with a factor for every number, such as `1.0e+03 *`.
    pub fn scale(&self) -> Option<Span<'a>> {
        self.lines.scale()
    }

    /// Refuses a formula such as `1 - p` in a program's list, where it would pass for a name.
    pub fn check_formulas(&self, rows: &[Row]) -> Result<(), InputError> {
        let is_formula = |&&cell: &&Span| {
            let text = cell.text;
            let is_numeric = text.starts_with(char::is_numeric) && text.contains(['.', '/', '-']);
            (is_numeric || text.contains(['*', '^', '+', '`']) || text.contains(" - "))
                && !text.starts_with(['"', '\'', '“', '{'])
                && !is_number(cell)
        };
        let mut cells = rows.iter().filter(|_| self.lines.is_list()).flat_map(|row| &row.cells);
        cells.find(is_formula).map_or(Ok(()), |&cell| number::weight(cell).map(drop))
    }

    /// Accounts for all that is not a row.
    pub fn account(&self, ledger: &mut Ledger<'a>) {
        let others = self.lines.all().filter(|&line| !self.is_row(line));
        others.chain(self.lines.frame).for_each(|line| ledger.used(line));
        let advice = [
            ("a comment", "put quotes around a first name that starts with such a mark"),
            ("data", "put a space after the mark of a comment"),
        ];
        for (lines, (kind, fix)) in self.doubtful.iter().zip(advice) {
            if let Some(named) = ledger.name(lines.iter().copied()) {
                ledger.notice(format!("this was taken as {kind}: {named}; if it is not, {fix}"));
            }
        }
    }
}

/// The lines that decide how a table is cut. They are its last, as a title may hold any mark.
fn last_lines(lines: Lines<'_>) -> VecDeque<Span<'_>> {
    let mut last = [VecDeque::new(), VecDeque::new()];
    for line in lines.all().filter(|&line| !is_filler(line)) {
        let kind = &mut last[usize::from(uncommented(line).is_some())];
        kind.push_back(line);
        kind.drain(..kind.len().saturating_sub(SAMPLE_ROWS));
    }
    let [plain, marked] = last;
    let mut lines = if plain.is_empty() { marked } else { plain };
    lines.split_off(lines.len() / 3)
}

impl Row<'_> {
    /// The number of cells up to the last that is not empty.
    pub fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.unquoted().is_empty()).map_or(0, |last| last + 1)
    }

    /// The number of columns on the left that are empty in every row.
    pub fn margin<'r>(rows: impl IntoIterator<Item = &'r Row<'r>>) -> usize {
        let indent =
            |row: &Row| row.cells.iter().take_while(|cell| cell.unquoted().is_empty()).count();
        rows.into_iter().map(indent).min().unwrap_or(0)
    }
}

/// Cuts a line at each delimiter outside quotes and brackets.
pub(crate) fn cells(line: Span<'_>, delimiter: Delimiter) -> Vec<Span<'_>> {
    let mut cells = Vec::new();
    let (mut start, mut is_fresh) = (0, true);
    // The character that ends the quotation or bracket that is open.
    let mut closer: Option<char> = None;
    let mut never_closed = Vec::new();
    let mut characters = line.text.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        let is_gap = match delimiter {
            Delimiter::Mark(mark) => character == mark,
            Delimiter::Spaces => character.is_whitespace(),
        };
        match closer {
            Some('"')
                if matches!(character, '"' | '\\')
                    && characters.next_if(|next| next.1 == '"').is_some() => {}
            Some(end) => closer = (character != end).then_some(end),
            None if is_gap => {
                cells.push(line.part(start..at).trim());
                (start, is_fresh) = (at + character.len_utf8(), true);
            }
            None if character.is_whitespace() => is_fresh = true,
            None if std::mem::take(&mut is_fresh) => {
                let pair = [('"', '"'), ('“', '”'), ('(', ')'), ('{', '}')]
                    .into_iter()
                    .find(|pair| pair.0 == character);
                closer = pair.map(|pair| pair.1).filter(|end| !never_closed.contains(end));
                never_closed.extend(
                    closer.take_if(|end| !line.text[at + character.len_utf8()..].contains(*end)),
                );
            }
            None => {}
        }
    }
    cells.push(line.skip(start).trim());
    if delimiter == Delimiter::Spaces {
        cells.retain(|cell| !cell.text.is_empty());
    }
    cells
}
