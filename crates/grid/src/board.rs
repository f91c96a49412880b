//! The cells of a board, their names, and where they lie.

use std::ops::Range;

use foregone_core::{InputError, closest, excerpt};
use foregone_formats::Span;
use rustc_hash::FxHashMap;

/// A square or a point. Squares are numbered up each column, from the left.
pub type Cell = u16;

/// The most squares or points on a board, holes included.
pub const MOST_CELLS: usize = 1024;

/// Squares in a rectangle that may have holes, or else named points.
#[derive(Clone, Debug)]
pub struct Board {
    /// The width and height, unless the board is named points.
    pub size: Option<[usize; 2]>,
    /// Whether a step off the side, and off the top or bottom, comes back on the other.
    pub wraps: [bool; 2],
    /// Each cell's x and y, with y going up. A square's are whole numbers from 0.
    pub places: Vec<[f64; 2]>,
    names: Vec<String>,
    by_name: FxHashMap<String, Cell>,
    /// The cell at each place of the rectangle, a column at a time.
    by_place: Vec<Option<Cell>>,
}

/// `a` to `z`, then `aa`.
pub fn column_letters(x: usize) -> String {
    let before = (x / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'a' + (x % 26) as u8))
}

/// The x and y of a name such as `b2`.
pub fn square_place(name: &str) -> Option<[usize; 2]> {
    let (letters, digits) = name.split_at(name.find(|it: char| !it.is_ascii_lowercase())?);
    let letters = Some(letters).filter(|letters| (1..=3).contains(&letters.len()))?;
    let x = letters.bytes().fold(0, |x, letter| 26 * x + usize::from(letter - b'a') + 1);
    let y: u16 = digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))?;
    Some([x - 1, usize::from(y) - 1])
}

impl Board {
    /// The squares of a rectangle that pass a test.
    pub fn of_squares([width, height]: [usize; 2], is_square: impl Fn([usize; 2]) -> bool) -> Self {
        let all = (0..width * height).map(|at| [at / height, at % height]);
        let point =
            |[x, y]: [usize; 2]| (format!("{}{}", column_letters(x), y + 1), [x as f64, y as f64]);
        let mut board =
            Self::of_points(all.clone().filter(|&place| is_square(place)).map(point).collect());
        let mut cells = 0..;
        board.by_place =
            all.map(|place| is_square(place).then(|| cells.next()).flatten()).collect();
        board.size = Some([width, height]);
        board
    }

    /// Points with different names in lower case.
    pub(crate) fn of_points(points: Vec<(String, [f64; 2])>) -> Self {
        let (names, places): (Vec<_>, _) = points.into_iter().unzip();
        let by_name = names.iter().cloned().zip(0..).collect();
        Self { size: None, wraps: [false; 2], places, names, by_name, by_place: Vec::new() }
    }

    /// Every cell.
    pub fn cells(&self) -> Range<Cell> {
        0..self.names.len() as Cell
    }

    /// The squares a row at a time from the top, or the points as they are listed.
    pub fn in_reading_order(&self) -> impl Iterator<Item = Cell> {
        let [width, height] = self.size.unwrap_or([0; 2]);
        let row = move |y: usize| (0..width).filter_map(move |x| self.by_place[x * height + y]);
        (0..height).rev().flat_map(row).chain(self.cells().filter(|_| self.size.is_none()))
    }

    /// A cell's name.
    pub fn name(&self, cell: Cell) -> &str {
        &self.names[usize::from(cell)]
    }

    /// Whether the board is a whole rectangle.
    pub fn is_rectangle(&self) -> bool {
        self.size.is_some_and(|[width, height]| width * height == self.names.len())
    }

    /// A square's x and y.
    pub fn place(&self, cell: Cell) -> [i64; 2] {
        self.places[usize::from(cell)].map(|along| along as i64)
    }

    /// The square at a place, going round the board if it wraps.
    pub fn at(&self, place: [i64; 2]) -> Option<Cell> {
        let size = self.size?;
        let along = |axis: usize| match self.wraps[axis] {
            true => Some(place[axis].rem_euclid(size[axis] as i64) as usize),
            false => usize::try_from(place[axis]).ok().filter(|&along| along < size[axis]),
        };
        self.by_place[along(0)? * size[1] + along(1)?]
    }

    /// Where each square goes under one of the eight turns and reflections and then a shift, if all stay on the board.
    pub fn motion(&self, turn: usize, shift: [i64; 2]) -> Option<Vec<Cell>> {
        let size = self.size?.map(|side| side as i64);
        let image = |cell: Cell| {
            let place = self.place(cell);
            let along = |axis: usize| {
                let along = place[axis ^ turn >> 2];
                shift[axis] + if turn >> axis & 1 == 1 { size[axis] - 1 - along } else { along }
            };
            self.at([0, 1].map(along))
        };
        self.cells().map(image).collect()
    }

    /// The squares met by repeating a step, until an edge, a hole, or the start.
    pub(crate) fn ray(&self, from: Cell, [dx, dy]: [i64; 2]) -> impl Iterator<Item = Cell> {
        let [x, y] = self.place(from);
        (1..).map_while(move |steps| {
            self.at([x + steps * dx, y + steps * dy]).filter(|&cell| cell != from)
        })
    }

    /// The squares of each column, from the bottom.
    pub(crate) fn columns(&self) -> Vec<Range<Cell>> {
        let mut end = 0;
        let column = |places: &[Option<Cell>]| {
            let start = end;
            end += places.iter().flatten().count() as Cell;
            start..end
        };
        self.by_place.chunks(self.size.map_or(1, |size| size[1])).map(column).collect()
    }

    /// Reads a name, or `x,y` counted from 1.
    pub fn parse_cell(&self, text: Span) -> Result<Cell, InputError> {
        let name = text.text.trim_matches(['(', ')']).to_lowercase();
        let numbered = || {
            let (x, y) = name.split_once(',')?;
            let [x, y] = [x, y].map(|along| along.trim().parse::<usize>().ok()?.checked_sub(1));
            let ([width, height], x, y) = (self.size?, x?, y?);
            self.at([x as i64, y as i64]).filter(|_| x < width && y < height)
        };
        self.by_name.get(&name).copied().or_else(numbered).ok_or_else(|| {
            let names = self.names.iter().map(String::as_str);
            let (kind, fix) = match (self.size, closest(&name, names.clone())) {
                (Some([width, height]), _) => {
                    let holes = if self.is_rectangle() { "" } else { ", but for the holes" };
                    let last = format!("{}{height}", column_letters(width - 1));
                    ("square", format!("squares run from a1 at the bottom left to {last}{holes}"))
                }
                (None, Some(name)) => ("point", format!("did you mean `{name}`?")),
                (None, None) => (
                    "point",
                    format!("the points are: {}", excerpt(&names.collect::<Vec<_>>().join(" "))),
                ),
            };
            text.error(format!("there is no {kind} `{}`", excerpt(text.text)), fix)
        })
    }
}
