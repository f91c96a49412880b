//! Places a board of squares or points on a page, and draws it empty.

use foregone_grid::{Board, Cell};

use crate::picture::pieces::SHADOW;
use crate::picture::values::MARGIN;
use crate::picture::{Canvas, Escaped, FAINT, INK};

/// The face of each side's pieces, and the ink on it.
pub(super) const FACES: [[&str; 2]; 2] = [["#2b2b31", "#fff"], ["#fdfcf7", INK]];
pub(super) const WOOD: &str = "#f0dfc0";
pub(super) const EDGE: &str = "#b98d62";

/// A side's round piece, with some text on it.
pub(super) fn disc(side: usize, label: &str) -> String {
    let [face, ink] = FACES[side];
    // Browsers space very small text badly, so it is drawn large and scaled down.
    format!(
        r##"{SHADOW}<circle r=".38" fill="{face}" stroke="#111" stroke-width=".022"/><text y="12" transform="scale(.01)" font-size="34" fill="{ink}" text-anchor="middle">{}</text>"##,
        Escaped(label)
    )
}

/// Where the cells lie on the page.
pub(super) struct Page {
    /// The width of a square.
    pub(super) scale: f64,
    pub(super) size: [f64; 2],
    /// The place at the top left, and the distance between places that is one square.
    corner: [f64; 2],
    unit: f64,
    /// How far a row lies to the right of the one below, and above it.
    rise: [f64; 2],
    centres: Vec<[f64; 2]>,
}

impl Page {
    pub(super) fn of(board: &Board) -> Self {
        Self::rising(board, [0.0, 1.0])
    }

    pub(super) fn of_hexagons(board: &Board) -> Self {
        Self::rising(board, [0.5, 0.75_f64.sqrt()])
    }

    fn rising(board: &Board, rise: [f64; 2]) -> Self {
        let places = &board.places;
        let gaps = places
            .iter()
            .enumerate()
            .flat_map(|(at, a)| places[..at].iter().map(|b| (a[0] - b[0]).hypot(a[1] - b[1])));
        let unit =
            gaps.reduce(f64::min).filter(|_| board.size.is_none()).map_or(1.0, |least| least / 1.4);
        let along = |axis: usize| places.iter().map(move |place| place[axis] / unit);
        let [least, most] = match board.size {
            Some(size) => [[0.0; 2], size.map(|side| side as f64 - 1.0)],
            None => [f64::min, f64::max]
                .map(|end| [0, 1].map(|axis| along(axis).reduce(end).unwrap_or(0.0))),
        };
        let rows = most[1] - least[1];
        let squares = [most[0] - least[0] + rows * rise[0] + 1.0, rows * rise[1] + 1.0];
        let side = squares[0].max(squares[1]);
        let scale = (600.0 / side).clamp(20.0, 80.0).floor().min(4000.0 / side);
        let size = squares.map(|it| (it * scale).ceil());
        let page =
            Self { scale, size, corner: [least[0], most[1]], unit, rise, centres: Vec::new() };
        Self { centres: places.iter().map(|&it| page.point(it)).collect(), ..page }
    }

    /// Where a place of the board lies.
    pub(super) fn point(&self, place: [f64; 2]) -> [f64; 2] {
        let ([x, y], [left, top]) = (place.map(|it| it / self.unit), self.corner);
        [x - left + y * self.rise[0], (top - y) * self.rise[1]]
            .map(|it| MARGIN + (it + 0.5) * self.scale)
    }

    pub(super) fn centre(&self, cell: Cell) -> [f64; 2] {
        self.centres[usize::from(cell)]
    }

    /// Draws squares, or points on some lines.
    pub(super) fn draw_board(
        &self,
        canvas: &mut Canvas,
        board: &Board,
        lines: Option<&[Vec<Cell>]>,
        is_goal: &dyn Fn(Cell) -> bool,
    ) {
        let (scale, has_squares) = (self.scale, lines.is_none() && board.size.is_some());
        for line in lines.into_iter().flatten() {
            let points =
                line.iter().map(|&cell| self.centre(cell)).map(|[x, y]| format!("{x:.1},{y:.1}"));
            canvas.add(format_args!(
                r#"<polyline points="{}" fill="none" stroke="{EDGE}" stroke-width="3"/>"#,
                Vec::from_iter(points).join(" ")
            ));
        }
        for cell in board.cells() {
            let ([x, y], fill) = (self.centre(cell), if is_goal(cell) { "#dcc08f" } else { WOOD });
            let paint = format!(r#"fill="{fill}" stroke="{EDGE}""#);
            match has_squares {
                true => canvas.add(format_args!(
                    r#"<rect x="{:.1}" y="{:.1}" width="{scale:.1}" height="{scale:.1}" {paint}/>"#,
                    x - scale / 2.0,
                    y - scale / 2.0
                )),
                false => canvas.add(format_args!(
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" {paint}/>"#,
                    0.16 * scale
                )),
            }
            if board.size.is_none() {
                canvas.centred([x, y - 0.44 * scale], 12.0, FAINT, board.name(cell));
            }
        }
    }

    /// Names the columns, and the rows unless pieces fall.
    pub(super) fn name_edges(&self, canvas: &mut Canvas, board: &Board, has_gravity: bool) {
        let Some([_, height]) = board.size else { return };
        let size = (0.5 * self.scale).min(12.0);
        for (x, name) in board.column_names(has_gravity).iter().enumerate() {
            canvas.centred(
                [self.point([x as f64, self.corner[1]])[0], MARGIN - 7.0],
                size,
                FAINT,
                name,
            );
        }
        for row in (0..height).rev().filter(|_| !has_gravity) {
            let [x, y] = self.point([0.0, row as f64]);
            canvas.centred(
                [x - (self.scale + MARGIN) / 2.0, y + 0.36 * size],
                size,
                FAINT,
                &(row + 1).to_string(),
            );
        }
    }
}
