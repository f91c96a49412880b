//! Names points on a board, and puts each name where it hides the least.

use std::collections::HashSet;

use super::values::MARGIN;
use super::{Canvas, INK, text_width};

const TEXT: f64 = 15.0;
const HEIGHT: f64 = 1.3 * TEXT;
/// The side of the cells in which the page is marked as taken.
const CELL: f64 = 6.0;
/// The ways from a point to its name, the most natural first.
const SIDES: [[f64; 2]; 8] =
    [[0., -1.], [0., 1.], [1., 0.], [-1., 0.], [1., -1.], [-1., -1.], [1., 1.], [-1., 1.]];

pub(crate) struct Labels {
    board: [f64; 2],
    taken: HashSet<[i32; 2]>,
}

/// The cells under a box.
fn cells([x, y]: [f64; 2], [width, height]: [f64; 2]) -> impl Iterator<Item = [i32; 2]> {
    let span = |middle: f64, length: f64| {
        ((middle - length / 2.0) / CELL) as i32..=((middle + length / 2.0) / CELL) as i32
    };
    span(x, width).flat_map(move |column| span(y, height).map(move |row| [column, row]))
}

impl Labels {
    /// For a board of some size on the page, with points that should stay in sight.
    pub(crate) fn new(board: [f64; 2], points: impl Iterator<Item = [f64; 2]>) -> Self {
        Self { board, taken: points.flat_map(|point| cells(point, [CELL; 2])).collect() }
    }

    pub(crate) fn draw(&mut self, canvas: &mut Canvas, point: [f64; 2], name: &str) {
        let size = [text_width(name, TEXT) + 6.0, HEIGHT];
        let place = |gap: f64, side: [f64; 2]| {
            [0, 1].map(|axis| {
                let half = size[axis] / 2.0;
                let middle = point[axis] + side[axis] * (gap * TEXT + half);
                middle.min(self.board[axis] + MARGIN - half).max(half)
            })
        };
        let places = [1.2, 3.0].into_iter().flat_map(|gap| SIDES.map(|side| place(gap, side)));
        let hidden = |middle: &_| cells(*middle, size).filter(|it| self.taken.contains(it)).count();
        let middle = places.min_by_key(hidden).unwrap_or(point);
        self.taken.extend(cells(middle, size));
        let ([x, y], [left, top]) = (point, [0, 1].map(|axis| middle[axis] - size[axis] / 2.0));
        let [near_x, near_y] = [x.clamp(left, left + size[0]), y.clamp(top, top + HEIGHT)];
        canvas.add(format_args!(
            r##"<path d="M{x:.1} {y:.1}L{near_x:.1} {near_y:.1}" stroke="{INK}"/><circle cx="{x:.1}" cy="{y:.1}" r="2" fill="#b3261e"/><rect x="{left:.1}" y="{top:.1}" width="{}" height="{HEIGHT}" rx="4" fill="#fff" fill-opacity=".85" stroke="{INK}" stroke-width=".5"/>"##,
            size[0],
        ));
        canvas.centred([middle[0], top + TEXT], TEXT, INK, name);
    }
}
