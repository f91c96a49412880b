//! Reads a board that is written or drawn in rows, from the top.

use foregone_core::InputError;
use foregone_formats::Span;

use crate::board::{Board, Cell, column_letters};
use crate::game::Plain;

const EMPTY: &str = "._-·*– \u{a0}";
const BARS: &str = "|│┃";

/// A mark and its place in the text. A cell with nothing in it has a space.
type Mark<'a> = (char, Span<'a>);

fn marks(row: Span<'_>) -> impl Iterator<Item = Mark<'_>> {
    row.text.char_indices().map(move |(at, mark)| (mark, row.part(at..at + mark.len_utf8())))
}

fn is_gap(mark: char) -> bool {
    mark.is_whitespace() || ",;[]\"'\u{feff}".contains(mark)
}

/// Each side's pieces.
pub(super) fn read<'a>(
    game: &Plain,
    text: Span<'a>,
) -> Result<[Vec<(Cell, Span<'a>)>; 2], InputError> {
    let example = || {
        game.rows(&game.start(), '#').iter().map(String::from_iter).collect::<Vec<_>>().join("/")
    };
    let mut sides = [Vec::new(), Vec::new()];
    read_rows(&game.rules().board, text, &example, &mut |cell, (mark, span)| {
        let side = game.side_called(&mark.to_string()).ok_or_else(|| {
            let [first, second] = game.rules().sides.each_ref().map(|side| side.mark);
            let fix = format!(
                "use {first} for the side that moves first, {second} for the other, and . for an empty square"
            );
            span.error(format!("{mark:?} is not a piece or an empty square"), fix)
        })?;
        sides[side].push((cell, span));
        Ok(())
    })?;
    Ok(sides)
}

/// Hands over each square that is not empty, with its mark.
pub fn read_rows<'a>(
    board: &Board,
    text: Span<'a>,
    example: &dyn Fn() -> String,
    visit: &mut dyn FnMut(Cell, Mark<'a>) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let [width, height] = board.size.unwrap_or_default();
    let form = || {
        format!(
            "give the rows from the top, as in {}, or name the board's size",
            foregone_core::excerpt(&example())
        )
    };
    let rows = rows(text, [width, height]);
    if rows.len() != height {
        let cause = format!("this has {} of the board's {height} rows", rows.len());
        let cause = if rows.len() < height {
            cause
        } else {
            format!("this has {} rows, but the board has {height}", rows.len())
        };
        return Err(text.trim().error(cause, form()));
    }
    for (row, y) in rows.into_iter().zip((0..height).rev()) {
        let places: Vec<_> = (0..width).map(|x| board.at([x as i64, y as i64])).collect();
        let cells: Vec<_> = places.iter().copied().filter(Option::is_some).collect();
        let found = row_marks(without_label(row, y + 1), width, cells.len());
        let places = if found.len() == width { places } else { cells };
        if found.len() != places.len() {
            let cause = format!(
                "this row has {} squares, but the board's has {}",
                found.len(),
                places.len()
            );
            return Err(row.trim().error(cause, form()));
        }
        for ((mark, span), cell) in found.into_iter().zip(places) {
            let letter = match mark {
                '0' | '○' | '◯' | 'о' | 'О' => 'o',
                '×' | '✕' | 'х' | 'Х' => 'x',
                other => other,
            };
            match cell {
                _ if EMPTY.contains(mark) || (mark == '#' && cell.is_none()) => {}
                Some(cell) => visit(cell, (letter, span))?,
                None => return Err(span.error("this piece is in a hole", "move it to a square")),
            }
        }
    }
    Ok(())
}

/// The parts of a text that are rows, without rules, blank lines and the columns' names.
fn rows(text: Span<'_>, [width, height]: [usize; 2]) -> Vec<Span<'_>> {
    let text = text.trim_by(|it| "\n\u{feff}\"'".contains(it));
    let is_one_line = !text.text.trim().contains('\n');
    let separator = ['/', ';'].into_iter().find(|&mark| is_one_line && text.text.contains(mark));
    let mut rows: Vec<_> =
        text.split_by(|it| it == '\n' || it == '/' || Some(it) == separator).collect();
    let is_rule = |row: &Span| {
        let is_drawn = |it: char| "-+=:| ".contains(it) || ('\u{2500}'..='\u{257f}').contains(&it);
        let has_joint = row.text.contains(['+', '=', '─', '━'])
            || (row.text.contains('|') && row.text.contains("--"));
        (row.text.chars().all(is_drawn) && has_joint) || row.text.trim().starts_with("```")
    };
    let names = |name: fn(usize) -> String| (0..width).map(name).collect::<String>();
    let names = [names(column_letters), names(|x| (x + 1).to_string())];
    let is_names = |row: &Span| {
        names.contains(&row.text.replace(|it| is_gap(it) || BARS.contains(it), "").to_lowercase())
    };
    rows.retain(|row| !is_rule(row));
    // Some games have pieces that are called by letters such as those.
    if rows.len() != height {
        rows.retain(|row| !is_names(row));
    }
    // A line of blanks or dashes is a row of empty squares only if the board needs it.
    let is_dashes = |row: &Span| row.text.trim().chars().all(|it| "-_".contains(it));
    let is_blank = |row: &Span| row.trim().text.is_empty();
    for is_spare in
        [&(|row: &Span| row.text.is_empty()) as &dyn Fn(&Span) -> bool, &is_blank, &is_dashes]
    {
        if rows.len() > height {
            rows.retain(|row| !is_spare(row));
        }
    }
    // All the rows may be on one line, with or without gaps between them.
    if let ([row], 2..) = (&rows[..], height) {
        let solid: Vec<_> = marks(*row)
            .filter(|mark| !is_gap(mark.0) && !BARS.contains(mark.0))
            .map(|mark| mark.1.range())
            .collect();
        if solid.len() == width * height {
            let start = row.range().start;
            return solid
                .chunks(width)
                .map(|part| row.part(part[0].start - start..part[width - 1].end - start))
                .collect();
        }
    }
    rows
}

/// A row without its own number at either end.
fn without_label(row: Span<'_>, number: usize) -> Span<'_> {
    let (bare, label) = (row.trim(), number.to_string());
    let is_edge = |it: char| it.is_whitespace() || BARS.contains(it);
    let start = if bare
        .text
        .strip_prefix(&label)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(is_edge))
    {
        label.len()
    } else {
        0
    };
    let end = if bare.text[start..].strip_suffix(&label).is_some_and(|rest| rest.ends_with(is_edge))
    {
        label.len()
    } else {
        0
    };
    if start + end == 0 { row } else { bare.part(start..bare.text.len() - end).trim() }
}

/// The marks of a row that is `width` wide and has so many `cells`.
fn row_marks(row: Span<'_>, width: usize, cells: usize) -> Vec<Mark<'_>> {
    let solid: Vec<_> =
        marks(row).filter(|mark| !is_gap(mark.0) && !BARS.contains(mark.0)).collect();
    if solid.len() == width {
        return solid;
    }
    for separator in [BARS, ",", ";", "\t"] {
        let mut parts: Vec<_> =
            row.split_by(|it| separator.contains(it)).map(|part| part.trim_by(is_gap)).collect();
        if parts.len() == width + 2 && parts[0].text.is_empty() && parts[width + 1].text.is_empty()
        {
            parts = parts[1..=width].to_vec();
        }
        let is_one_mark = |part: &Span| {
            part.text.chars().all(|it| {
                part.text.starts_with(it) && (it == '_' || part.text.len() == it.len_utf8())
            })
        };
        if parts.len() > 1 && parts.iter().all(is_one_mark) {
            return parts
                .into_iter()
                .map(|part| (part.text.chars().next().unwrap_or(' '), part))
                .collect();
        }
    }
    // Where spaces are the empty squares, they must all be there, or a short row could be misread.
    let written: Vec<_> = marks(row).collect();
    if solid.len() != cells && written.len() == width { written } else { solid }
}
