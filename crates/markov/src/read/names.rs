//! Makes one list of states from the names above a matrix and those beside it.

use foregone_core::{InputError, excerpt, is_one_slip};
use foregone_formats::number::is_number;
use foregone_formats::{Delimiter, Ledger, Row, Span, uncommented};
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::listed;
use super::layout::Layout;

pub(super) struct Names {
    /// The state of each row, and then those that have only a column.
    pub(super) names: Vec<String>,
    /// The state of each column.
    pub(super) columns: Vec<u32>,
}

/// Whether names only count, as `0 1 2`, `V1 V2` or `[1,] [2,]` do.
fn are_automatic(names: &[String]) -> bool {
    let number = |name: &String| name.trim_matches(|it| "[],VX".contains(it)).parse::<usize>().ok();
    [0, 1]
        .into_iter()
        .any(|first| names.iter().map(number).eq((first..first + names.len()).map(Some)))
}

/// What is left of a name when R has made it safe, or pandas has made it a float.
pub(super) fn key(name: &str) -> String {
    let is_unsafe = |rest: &&str| rest.starts_with(|it: char| !it.is_alphabetic());
    let name = name.strip_prefix('X').filter(is_unsafe).unwrap_or(name);
    let name = name.strip_suffix(".0").filter(|rest| rest.parse::<i64>().is_ok()).unwrap_or(name);
    name.chars().map(|it| if it.is_alphanumeric() || it == '_' { it } else { '.' }).collect()
}

fn check_distinct(names: &[String], cells: &[Span]) -> Result<(), InputError> {
    let mut seen = FxHashSet::default();
    let odd = names.iter().zip(cells).find(|it| it.0.is_empty() || !seen.insert(it.0));
    let Some((name, cell)) = odd else { return Ok(()) };
    let cause = match name.is_empty() {
        true => "this state has no name".to_owned(),
        false => format!("two states are called `{}`", excerpt(name)),
    };
    Err(cell.error(cause, "give each state a name of its own"))
}

/// The row of each column's name: spelt the same, or else as R would, or else in another case.
fn matches(rows: &[String], columns: &[String]) -> Vec<Option<u32>> {
    let mut places = vec![None; columns.len()];
    let spellings: [fn(&str) -> String; 3] = [str::to_owned, key, str::to_lowercase];
    for spelt in spellings {
        let taken: FxHashSet<u32> = places.iter().flatten().copied().collect();
        let mut free = FxHashMap::default();
        for (row, name) in (0..).zip(rows).filter(|row| !taken.contains(&row.0)) {
            free.entry(spelt(name)).and_modify(|it| *it = None).or_insert(Some(row));
        }
        for (place, name) in places.iter_mut().zip(columns) {
            *place = place.or_else(|| free.remove(&spelt(name))?);
        }
    }
    places
}

/// Whether a line that has a word for each column is still a title.
fn is_title(heading: &Row, first: &Row, is_spaced: bool, ledger: &Ledger) -> bool {
    const TITLE_WORDS: [&str; 5] =
        ["matrix", "transition", "transitions", "probabilities", "markov"];
    let is_title_word =
        |cell: &Span| TITLE_WORDS.iter().any(|it| it.eq_ignore_ascii_case(cell.text));
    // MATLAB's `P =` and Julia's `2×2 Matrix{Float64}:` stand just above the numbers.
    let lines = ledger.whole().part(heading.line.range().start..first.line.range().start).lines();
    let is_rule = |line: Span| !line.text.contains(char::is_alphanumeric);
    lines
        .filter(|&it| uncommented(it).is_none() && !is_rule(it))
        .any(|it| it.trim().text.ends_with([':', '=']))
        || (is_spaced && heading.cells.iter().any(is_title_word))
}

/// Whether names read like a sentence, as `Weather model` does.
fn is_like_prose(cells: &[Span]) -> bool {
    let is_lower = |cell: &Span| cell.text.starts_with(char::is_lowercase);
    matches!(cells, [first, rest @ ..] if first.text.starts_with(char::is_uppercase) && rest.iter().any(is_lower))
}

pub(super) fn reconcile(
    layout: &Layout,
    delimiter: Delimiter,
    ledger: &mut Ledger,
) -> Result<Names, InputError> {
    let text =
        |cells: &[Span]| cells.iter().map(|cell| cell.name().into_owned()).collect::<Vec<_>>();
    let (size, rows) = (layout.width, text(&layout.row_names));
    check_distinct(&rows, &layout.row_names)?;
    let in_order = |mut names: Vec<String>| {
        if names.is_empty() || (are_automatic(&names) && names[0].len() > 1) {
            names = (1..=size).map(|number| number.to_string()).collect();
        }
        Ok(Names { names, columns: (0..size as u32).collect() })
    };
    let Some(heading) = &layout.heading else { return in_order(rows) };
    let cells = &heading.cells[..heading.used()];
    let filled = cells.iter().filter(|cell| !cell.unquoted().is_empty()).count();
    let (is_square, is_spaced) = (layout.rows.len() == size, delimiter == Delimiter::Spaces);
    let is_spelt_out =
        || format!(" {}", text(cells).join(" ")).ends_with(&format!(" {}", rows.join(" ")));
    if is_spaced && is_square && !rows.is_empty() && is_spelt_out() {
        ledger.used(heading.line);
        return in_order(rows);
    }
    let has_state = || text(cells).iter().any(|cell| rows.contains(cell));
    if is_square && !has_state() && is_title(heading, &layout.rows[0], is_spaced, ledger) {
        return in_order(rows);
    }
    if filled < size || filled > size + usize::from(!rows.is_empty()) {
        // A line with about a name for each state was meant as a heading, and any other as a title.
        let is_title = filled <= 1 || (!has_state() && (is_spaced || filled.abs_diff(size) > 2));
        if is_square && (is_title || (rows.is_empty() && filled == size + 1)) {
            return in_order(rows);
        }
        let cause = format!("the heading names {filled} states, but the rows have {size} entries");
        return Err(heading
            .line
            .trim()
            .error(cause, "give each state one column; start a title with #"));
    }
    ledger.used(heading.line);
    let above = &cells[cells.len() - size..];
    let columns = text(above);
    check_distinct(&columns, above)?;
    if rows.is_empty() {
        if is_spaced && is_like_prose(above) {
            let line = heading.line.trim().quoted();
            ledger.notice(format!("{line} was taken as the states' names; start a title with #"));
        }
        return in_order(columns);
    }
    let places = matches(&rows, &columns);
    let are_numbers =
        |names: &[String]| names.iter().all(|name| is_number(Span::whole(&key(name))));
    if is_square
        && places.iter().all(Option::is_none)
        && !(are_numbers(&rows) && are_numbers(&columns))
    {
        return match (are_automatic(&rows), are_automatic(&columns)) {
            (_, true) => in_order(rows),
            (true, _) => in_order(columns),
            _ => {
                ledger.notice("the columns have other names than the rows, and were taken to be in the same order");
                in_order(rows)
            }
        };
    }
    join(rows, above, &places, ledger)
}

/// Adds the states that have a column and no row, unless a name looks like a slip.
fn join(
    mut names: Vec<String>,
    above: &[Span],
    places: &[Option<u32>],
    ledger: &mut Ledger,
) -> Result<Names, InputError> {
    let taken: FxHashSet<_> = places.iter().flatten().collect();
    let rows = (0..).zip(&names).filter(|row| !taken.contains(&row.0));
    let mut lone: Vec<_> = rows.map(|row| row.1.clone()).collect();
    let (lone_rows, mut columns) = (lone.len().min(1000), Vec::new());
    let are_numbered = names.iter().all(|name| is_number(Span::whole(name)));
    let mut known: FxHashSet<_> = names.iter().cloned().collect();
    for (&place, &cell) in places.iter().zip(above) {
        columns.push(place.unwrap_or(names.len() as u32));
        if place.is_some() {
            continue;
        }
        let mut name = cell.name().into_owned();
        let is_wordy = name.len() > 3 && name.chars().all(char::is_alphabetic);
        if let Some(meant) =
            lone[..lone_rows].iter().find(|row| is_wordy && is_one_slip(&name, row))
        {
            let fix = format!(
                "did you mean `{}`? If both are states, give each a row and a column",
                excerpt(meant)
            );
            return Err(cell.error(format!("no row is called `{}`", excerpt(&name)), fix));
        } else if are_numbered && key(&name).parse::<u64>().is_ok() {
            name = key(&name);
        }
        if !known.insert(name.clone()) {
            let cause = format!("two columns stand for `{}`", excerpt(&name));
            return Err(cell.error(cause, "give each state one column"));
        }
        lone.push(name.clone());
        names.push(name);
    }
    if !lone.is_empty() {
        let lone = listed(lone.iter().map(String::as_str));
        ledger.notice(format!(
            "columns were matched to rows by name, and these have only one of the two: {lone}"
        ));
    }
    Ok(Names { names, columns })
}
