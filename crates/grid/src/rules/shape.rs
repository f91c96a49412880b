//! Reads the board and its lines.

use foregone_core::{Arrange, InputError, excerpt};
use foregone_formats::Span;
use rustc_hash::FxHashSet;

use super::item::{Fault, Item, Source, Value};
use super::settings::Settings;
use crate::board::{Board, Cell, MOST_CELLS, square_place};

const MOST_LINES: usize = 4096;

/// `3x4`, or `3` for a square.
pub fn parse_size(text: &str) -> Option<[usize; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    Some([width.trim().parse().ok()?, height.trim().parse().ok()?])
}

fn check_size([width, height]: [usize; 2], text: Span) -> Result<[usize; 2], InputError> {
    match width.checked_mul(height) {
        Some(1..=MOST_CELLS) => Ok([width, height]),
        _ => Err(text.error(
            format!("a board cannot be {width}x{height}"),
            "it must have from 1 to 1,024 squares",
        )),
    }
}

/// Reads a size, or a drawing with `.` for each square.
pub fn parse_board(text: &str) -> Result<Board, InputError> {
    let whole = Span::whole(text);
    if let Some(size) = parse_size(text) {
        return Ok(Board::of_squares(check_size(size, whole)?, |_| true));
    }
    let fix = "give a size such as 4x3, or draw the board with . for a square and # for a hole";
    if let Some((at, mark)) = text.char_indices().find(|(_, it)| !".#/ \n".contains(*it)) {
        return Err(match text.starts_with(char::is_numeric) {
            true => whole.error(format!("`{}` is not a board size", excerpt(text)), fix),
            false => whole
                .part(at..at + mark.len_utf8())
                .error(format!("{mark:?} is not a square or a hole"), fix),
        });
    }
    let rows = text.split(['\n', '/']).filter(|row| !row.trim().is_empty()).rev();
    let marks = rows.enumerate().flat_map(|(y, row)| {
        row.match_indices(['.', '#']).map(move |(x, mark)| ([x, y], mark == "."))
    });
    let marks: Vec<_> = marks.collect();
    let left = marks.iter().map(|mark| mark.0[0]).min().unwrap_or(0);
    // People often put a space between squares.
    let step = if marks.iter().all(|mark| (mark.0[0] - left).is_multiple_of(2)) { 2 } else { 1 };
    let squares = marks.iter().filter(|mark| mark.1).map(|&([x, y], _)| [(x - left) / step, y]);
    of_places(&squares.collect::<Vec<_>>(), true, whole)?
        .ok_or_else(|| whole.error("this board has no square", fix))
}

/// The board of some squares. With `crops`, empty rows and columns at its edges are left out.
fn of_places(places: &[[usize; 2]], crops: bool, text: Span) -> Result<Option<Board>, InputError> {
    let along = |axis: usize| places.iter().map(move |place| place[axis]);
    let (Some(right), Some(top)) = (along(0).max(), along(1).max()) else { return Ok(None) };
    let [left, bottom] = [0, 1].map(|axis| along(axis).min().filter(|_| crops).unwrap_or(0));
    let size = check_size([right + 1 - left, top + 1 - bottom], text)?;
    Ok(Some(Board::of_squares(size, |[x, y]| places.contains(&[x + left, y + bottom]))))
}

/// Hands over each name in a text or a list of texts.
pub(super) fn visit_names(
    item: &Item,
    mut visit: impl FnMut(Span) -> Result<(), InputError>,
) -> Result<(), Fault> {
    item.items().iter().try_for_each(|item| match &item.value {
        Value::Number(number) => visit(Span::whole(&number.to_string()))
            .map_err(|error| item.fault(error.cause, error.fix)),
        _ => item.parse("a1 b2 c3", |text| {
            Span::whole(text)
                .words(|it| it.is_whitespace() || ",-".contains(it))
                .try_for_each(&mut visit)
        }),
    })
}

/// The board that `points` or `lines` name.
pub fn named_points(points: Option<&Item>, lines: &Item) -> Result<Board, Fault> {
    let mut names: Vec<String> = Vec::new();
    let mut add = |name: Span| {
        let tidy = name.text.to_lowercase();
        if tidy.is_empty()
            || tidy.len() > 20
            || !tidy.chars().all(|it| it.is_alphanumeric() || it == '_')
        {
            return Err(name.refusal("cannot name a point", "use up to 20 letters and digits"));
        }
        match names.contains(&tidy) {
            true if points.is_some() => {
                return Err(name.error(format!("the point `{tidy}` is listed twice"), "keep one"));
            }
            true => {}
            false if names.len() == MOST_CELLS => {
                return Err(name.error("there are over 1,024 points", "use fewer"));
            }
            false => names.push(tidy),
        }
        Ok(())
    };
    let mut places = Vec::new();
    match points.map(|item| (item, &item.value)) {
        Some((_, Value::Table(entries))) => {
            for (name, item) in entries {
                add(Span::whole(name)).map_err(|error| item.fault(error.cause, error.fix))?;
                let [x, y] = item.items() else {
                    return Err(item.misfit("give each point's place as [x, y]"));
                };
                let place = [x.number(-1000..=1000)? as f64, y.number(-1000..=1000)? as f64];
                if places.contains(&place) {
                    return Err(item.fault("two points have this place", "move one of them"));
                }
                places.push(place);
            }
        }
        Some((item, _)) => visit_names(item, &mut add)?,
        None => lines.items().iter().try_for_each(|line| visit_names(line, &mut add))?,
    }
    if names.is_empty() {
        return Err(points
            .unwrap_or(lines)
            .fault("the board has no point", "name some, as in lines = [\"a b c\"]"));
    }
    let squares: Option<Vec<_>> =
        names.iter().map(|name| square_place(name).filter(|_| places.is_empty())).collect();
    if let Some(Ok(Some(board))) =
        squares.map(|squares| of_places(&squares, false, Span::whole("")))
    {
        return Ok(board);
    }
    let turn = std::f64::consts::TAU / names.len() as f64;
    let round = (0..).map(|at| [(turn * f64::from(at)).sin(), (turn * f64::from(at)).cos()]);
    Ok(Board::of_points(names.into_iter().zip(places.into_iter().chain(round)).collect()))
}

pub(super) fn board(settings: &Settings) -> Result<Board, Fault> {
    match (settings.get("board"), settings.get("points"), settings.get("lines")) {
        (Some(_), Some(points), _) => {
            Err(points.fault("a game has a `board` or `points`, not both", "remove one"))
        }
        (Some(item), ..) => match &item.value {
            Value::Number(_) | Value::List(_) => {
                let sides = item.items().iter().map(|side| side.number(1..=MOST_CELLS as i64));
                let sides: Vec<_> =
                    sides.map(|side| Ok(side?.to_string())).collect::<Result<_, _>>()?;
                parse_board(&sides.join("x")).map_err(|error| item.fault(error.cause, error.fix))
            }
            _ => item.parse("3x3", parse_board),
        },
        (None, points, Some(lines)) => named_points(points, lines),
        (None, Some(points), None) => named_points(Some(points), points),
        (None, None, None) => {
            let fix = "add a line such as: board = \"3x3\"";
            Err(Fault(Source::File, InputError::new(0..0, "the rules give no board", fix)))
        }
    }
}

/// The lines that the rules list.
pub fn listed_lines(board: &Board, lines: &Item) -> Result<Vec<Vec<Cell>>, Fault> {
    if let Value::Number(_) = lines.value {
        return Err(lines.misfit("did you mean `line`, the number in a row that wins?"));
    } else if lines.items().len() > MOST_LINES {
        return Err(lines.fault("there are over 4,096 lines", "use fewer"));
    }
    let read = |item: &Item| {
        let mut line = Vec::new();
        visit_names(item, |name| {
            line.push(board.parse_cell(name)?);
            // A ring names its first point again at the end.
            match line[1..].iter().rev().skip(1).any(|cell| Some(cell) == line.last()) {
                true => {
                    Err(name.error(format!("this line has `{}` twice", name.text), "name it once"))
                }
                false => Ok(()),
            }
        })?;
        let inner = line.get(1..line.len().saturating_sub(1)).unwrap_or_default();
        match line[..] {
            [] | [_] => {
                Err(item
                    .fault("a line needs two points or more", "write each as one text: \"a b c\""))
            }
            [first, .., last] if inner.contains(&first) || (first == last && line.len() < 4) => {
                Err(item.fault(
                    "this line meets itself",
                    "name each point once; a ring of three or more ends where it began",
                ))
            }
            _ => Ok(line),
        }
    };
    lines.items().iter().map(read).collect()
}

/// Every run of `length` cells along the listed lines, or else along rows, columns and diagonals.
pub fn runs(board: &Board, listed: Option<&[Vec<Cell>]>, length: usize) -> Vec<Vec<Cell>> {
    let mut runs: Vec<Vec<Cell>> = Vec::new();
    for line in listed.unwrap_or_default() {
        let is_ring = line.first() == line.last();
        let cells = line.len() - usize::from(is_ring);
        let starts =
            if is_ring && length <= cells { cells } else { (cells + 1).saturating_sub(length) };
        runs.extend(
            (0..starts).map(|start| (start..start + length).map(|at| line[at % cells]).collect()),
        );
        if runs.len() > MOST_RUNS {
            break;
        }
    }
    for from in board.cells().filter(|_| listed.is_none()) {
        let run =
            |step| [from].into_iter().chain(board.ray(from, step)).take(length).collect::<Vec<_>>();
        runs.extend(
            [[0, 1], [1, 0], [1, 1], [1, -1]]
                .map(run)
                .into_iter()
                .filter(|run| run.len() == length),
        );
    }
    runs
}

/// As many as a wrapped board of the greatest size has, with room to spare.
pub(super) const MOST_RUNS: usize = 8192;

/// The different sets of cells among some runs.
pub(super) fn as_sets(runs: &[Vec<Cell>]) -> Vec<Vec<Cell>> {
    let sorted = |run: &Vec<Cell>| {
        let mut cells = run.clone();
        cells.arrange();
        cells
    };
    let mut sets: Vec<_> = runs.iter().map(sorted).collect::<FxHashSet<_>>().into_iter().collect();
    sets.arrange();
    sets
}
