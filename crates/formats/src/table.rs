//! Cuts text into rows and cells, as a spreadsheet, R, NumPy or a person lays a table out.

use crate::Span;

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

/// The rows of a table, without comments, rules, or empty rows and margins.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    /// How it was cut.
    pub delimiter: Delimiter,
    /// Its rows.
    pub rows: Vec<Row<'a>>,
}

impl<'a> Table<'a> {
    /// The table as each delimiter that occurs in it would cut it, the likeliest first.
    pub fn readings(text: &'a str) -> impl Iterator<Item = Self> {
        let lines = lines(text);
        // A title may hold any mark, so the last lines decide.
        let sample = &lines[lines.len() - (lines.len() * 2).div_ceil(3).min(200)..];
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
        delimiters.into_iter().map(move |delimiter| Self::cut(&lines, delimiter))
    }

    fn cut(lines: &[Span<'a>], delimiter: Delimiter) -> Self {
        let is_empty = |cell: &Span| cell.unquoted().is_empty();
        let mut rows: Vec<_> =
            lines.iter().map(|&line| Row { line, cells: cells(line, delimiter) }).collect();
        rows.retain(|row| !row.cells.iter().all(is_empty));
        if delimiter == Delimiter::Mark('|') {
            for row in &mut rows {
                row.cells.pop_if(|last| last.text.is_empty());
                row.cells.drain(..usize::from(row.cells[0].text.is_empty()));
            }
        }
        Self { delimiter, rows }
    }

    /// Drops up to `most` columns on the left that are empty in every row.
    pub fn drop_margin(rows: &mut [Row], most: usize) {
        let indent =
            |row: &Row| row.cells.iter().take_while(|cell| cell.unquoted().is_empty()).count();
        let margin = rows.iter().map(indent).min().unwrap_or(0).min(most);
        rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin)));
    }
}

impl Row<'_> {
    /// The number of cells up to the last that is not empty.
    pub fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.unquoted().is_empty()).map_or(0, |last| last + 1)
    }
}

/// The lines that may hold cells. In a nested list such as `[[0, 1], [1, 0]]`, each inner list is one.
fn lines(text: &str) -> Vec<Span<'_>> {
    let is_content = |line: &Span| {
        let text = line.trim().text;
        let is_rule = text.contains("---") && text.chars().all(|it| "-+|:= \t".contains(it));
        let is_comment =
            ["#", "%", "//", "```", "sep=", "\"sep="].iter().any(|mark| text.starts_with(mark));
        let is_failed_cell = ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"]
            .iter()
            .any(|it| text.starts_with(it));
        !text.is_empty() && !is_rule && (!is_comment || is_failed_cell)
    };
    let lines: Vec<_> = Span::whole(text).split('\n').filter(is_content).collect();
    let Some(first) = lines.first() else { return lines };
    let opening = first.text.find('[').filter(|&at| {
        let (before, after) = (first.text[..at].trim_end(), first.text[at + 1..].trim_start());
        let is_bare = before.is_empty() || before.ends_with(['=', '(']);
        // R prints `[,1]` above a column and `[1,]` beside a row.
        is_bare
            && !after.starts_with(',')
            && !after.trim_start_matches(char::is_numeric).starts_with(",]")
    });
    let (Some(opening), Some(closing)) =
        (opening.map(|at| first.range().start + at), text.rfind(']'))
    else {
        return lines;
    };
    let inside = Span::of(text, opening + 1..closing.max(opening + 1));
    let is_padding = |it: char| it.is_whitespace() || "[,;".contains(it);
    let is_nested = inside.text.contains(']');
    let rows = inside.split_by(|it| if is_nested { it == ']' } else { it == ';' || it == '\n' });
    rows.map(|row| row.trim_by(is_padding)).filter(|row| !row.text.is_empty()).collect()
}

/// Cuts a line at each delimiter outside quotes and brackets.
fn cells(line: Span<'_>, delimiter: Delimiter) -> Vec<Span<'_>> {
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
