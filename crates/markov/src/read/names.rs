//! Makes one list of states from the names above a matrix and those beside it.

use foregone_core::{InputError, closest, excerpt};
use foregone_formats::{Delimiter, Row, Span};
use rustc_hash::FxHashMap;

pub(super) struct Names {
    /// The state of each row.
    pub(super) names: Vec<String>,
    /// The row whose state each column stands for.
    pub(super) columns: Vec<u32>,
    pub(super) notice: Option<String>,
}

/// Whether names only count, as `0 1 2`, `V1 V2` or `[1,] [2,]` do.
fn are_automatic(names: &[String]) -> bool {
    let number = |name: &String| name.trim_matches(|it| "[],VX".contains(it)).parse::<usize>().ok();
    [0, 1]
        .into_iter()
        .any(|first| names.iter().map(number).eq((first..first + names.len()).map(Some)))
}

/// Whether R would turn a row's name into a column's.
fn is_mangled(row: &str, column: &str) -> bool {
    let safe: String =
        row.chars().map(|it| if it.is_alphanumeric() || it == '_' { it } else { '.' }).collect();
    column == safe || column.strip_prefix('X') == Some(&safe)
}

fn numbered<'a>(
    names: &'a [String],
    cells: &[Span],
) -> Result<FxHashMap<&'a str, u32>, InputError> {
    let mut numbers = FxHashMap::default();
    for ((number, name), cell) in (0..).zip(names).zip(cells) {
        if name.is_empty() || numbers.insert(name.as_str(), number).is_some() {
            let cause = if name.is_empty() {
                "this state has no name".to_owned()
            } else {
                format!("two states are called `{}`", excerpt(name))
            };
            return Err(cell.error(cause, "give each state a name of its own"));
        }
    }
    Ok(numbers)
}

pub(super) fn reconcile(
    heading: Option<&Row>,
    beside: &[Span],
    size: usize,
    delimiter: Delimiter,
) -> Result<Names, InputError> {
    let text =
        |cells: &[Span]| cells.iter().map(|cell| cell.unquoted().into_owned()).collect::<Vec<_>>();
    let in_order = |names: Vec<String>, notice| {
        Ok(Names { names, columns: (0..size as u32).collect(), notice })
    };
    let counting = || (1..=size).map(|number| number.to_string()).collect();
    let rows = text(beside);
    let row_numbers = numbered(&rows, beside)?;
    let own_or_counting = |names: Vec<String>| {
        if names.is_empty() || (are_automatic(&names) && names[0].len() > 1) {
            counting()
        } else {
            names
        }
    };

    let Some(heading) = heading else { return in_order(own_or_counting(rows), None) };
    let cells = &heading.cells[..heading.used()];
    let filled = cells.iter().filter(|cell| !cell.unquoted().is_empty()).count();
    let is_spelt_out = delimiter == Delimiter::Spaces
        && !rows.is_empty()
        && text(cells).join(" ").ends_with(&rows.join(" "));
    if is_spelt_out {
        return in_order(own_or_counting(rows), None);
    }
    if filled < size || filled > size + 1 {
        // A line with about a name for each state was meant as a heading, and any other as a title.
        let has_state = text(cells).iter().any(|cell| row_numbers.contains_key(cell.as_str()));
        if filled > 1 && (delimiter != Delimiter::Spaces || has_state) && filled.abs_diff(size) <= 2
        {
            let cause = format!("the heading names {filled} states, but the table has {size} rows");
            return Err(heading
                .line
                .trim()
                .error(cause, "give each state one row and one column; start a title with #"));
        }
        return in_order(own_or_counting(rows), None);
    }
    let above = &cells[cells.len() - size..];
    let columns = text(above);
    if rows.is_empty() && filled > size {
        return in_order(
            counting(),
            Some("the line above the table was taken as a title".to_owned()),
        );
    }
    numbered(&columns, above)?;
    let places: Vec<_> =
        columns.iter().map(|name| row_numbers.get(name.as_str()).copied()).collect();
    if let Some(places) = places.iter().copied().collect() {
        return Ok(Names { names: rows, columns: places, notice: None });
    }
    if rows.is_empty()
        || (are_automatic(&rows)
            && !are_automatic(&columns)
            && !rows.iter().zip(&columns).all(|(row, column)| is_mangled(row, column)))
    {
        return in_order(own_or_counting(columns), None);
    }
    if are_automatic(&columns)
        || rows.iter().zip(&columns).all(|(row, column)| row == column || is_mangled(row, column))
    {
        return in_order(own_or_counting(rows), None);
    }
    match places.iter().position(Option::is_none).filter(|_| places.iter().any(Option::is_some)) {
        None => in_order(rows, Some("the columns have other names than the rows, and were taken to be in the same order".to_owned())),
        Some(stray) => {
            let unmatched = rows.iter().filter(|name| !columns.contains(name)).map(String::as_str);
            let meant = closest(&columns[stray], unmatched.clone()).or(unmatched.clone().next()).unwrap_or_default();
            let cause = format!("no row is called `{}`", excerpt(&columns[stray]));
            Err(above[stray].error(cause, format!("did you mean `{}`? Rows and columns need the same names", excerpt(meant))))
        }
    }
}
