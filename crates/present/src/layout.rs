//! Text in lines and columns that fit a terminal.

use std::fmt;

use unicode_width::UnicodeWidthStr;

/// A name that can stand in a list with spaces between.
pub fn one_word(name: &str) -> String {
    if name.contains([' ', ',', ';']) { format!("\"{name}\"") } else { name.to_owned() }
}

/// Writes pieces of text with spaces between them, in lines that fit a terminal.
pub fn fill<T: AsRef<str>>(
    f: &mut fmt::Formatter<'_>,
    pieces: impl IntoIterator<Item = T>,
) -> fmt::Result {
    const WIDTH: usize = 80;
    let mut used = 0;
    for piece in pieces {
        let width = piece.as_ref().width();
        if used > 0 {
            let fits = used + 1 + width <= WIDTH;
            f.write_str(if fits { " " } else { "\n" })?;
            used = if fits { used + 1 } else { 0 };
        }
        f.write_str(piece.as_ref())?;
        used += width;
    }
    writeln!(f)
}

/// Writes some text, wrapped.
pub fn paragraph(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    fill(f, text.split(' '))
}

/// Writes rows in columns. The first `labels` columns are set to the left, and the rest right.
pub fn columns(
    f: &mut fmt::Formatter<'_>,
    labels: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> fmt::Result {
    /// A longer cell overflows, so that one long route does not widen every row.
    const MOST_WIDTH: usize = 40;
    let rows = Vec::from_iter(rows);
    let mut widths = vec![0; rows.first().map_or(0, Vec::len)];
    for (width, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[width] = cell.width().min(MOST_WIDTH).max(widths[width]);
    }
    for row in rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column].saturating_sub(cell.width()));
            line.extend(if column < labels {
                [cell, &padding, "  "]
            } else {
                [&padding, cell, "  "]
            });
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}
