//! Kings on an endless board that is turned by 45 degrees, so that they move along its axes.

use foregone_core::{Notation, Stop};
use foregone_draughts::{
    Board, Form, MOST_PIECES, Piece, Position, Rules, Side, Sparse, Square, VARIANTS,
};
use rustc_hash::FxHashMap;

use crate::refusal;

/// A dark square as u and v. On the true board, u runs down to the right and v up to the right.
pub(crate) type Point = [i32; 2];
pub(crate) type Kings = FxHashMap<Point, Side>;

pub(crate) const STEPS: [Point; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
/// Empty squares around the pieces, for the moves that pass them.
const MARGIN: i32 = 16;

pub(crate) fn step([u, v]: Point, [du, dv]: Point, times: i32) -> Point {
    [u + times * du, v + times * dv]
}

/// The dark square at a true x and y, with y going up. Their sum is even.
pub(crate) fn from_true([x, y]: [i32; 2]) -> Point {
    [(x - y) / 2, (x + y) / 2]
}

pub(crate) fn to_true([u, v]: Point) -> [i32; 2] {
    [u + v, v - u]
}

/// Lays the kings that `jumper` takes along a path of straight legs.
pub(crate) fn lay_wire(kings: &mut Kings, path: &[Point], jumper: Side) {
    for leg in path.windows(2) {
        let gap = [0, 1].map(|axis| leg[1][axis] - leg[0][axis]);
        let victims = (1..gap[0].abs() + gap[1].abs()).step_by(2);
        kings.extend(victims.map(|far| (step(leg[0], gap.map(i32::signum), far), jumper.other())));
    }
}

/// Some kings on a true checkers board.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The game.
    pub game: Sparse,
    /// The position.
    pub position: Position,
    /// The true x and y of the top left corner.
    corner: [i32; 2],
}

impl Stage {
    /// The least square board that has a margin around the kings.
    pub(crate) fn new(kings: &Kings, to_move: Side) -> Result<Self, Stop> {
        Self::with_margin(kings, to_move, MARGIN)
    }

    pub(crate) fn with_margin(kings: &Kings, to_move: Side, margin: i32) -> Result<Self, Stop> {
        let along = |axis: usize| kings.keys().map(move |&point| to_true(point)[axis]);
        let [left, bottom] = [0, 1].map(|axis| along(axis).min().unwrap_or(0) - margin);
        // The bottom left square must be dark.
        let left = left - (left + bottom).rem_euclid(2);
        let extent =
            |(axis, least): (usize, i32)| along(axis).max().unwrap_or(0) + margin + 1 - least;
        let side = extent((0, left)).max(extent((1, bottom))).max(4);
        Self::check_size(side as u64, kings.len() as u64)?;
        let board = Board { width: side as u32, height: side as u32, dark_corner: true };
        let game = Sparse::new(Rules { board, ..VARIANTS[0] });
        let mut stage =
            Self { game, position: Position::new([], to_move), corner: [left, bottom + side - 1] };
        let pieces = kings.iter().map(|(&point, &side)| (stage.square(point), Piece::king(side)));
        stage.position = Position::new(pieces, to_move);
        Ok(stage)
    }

    pub(crate) fn check_size(side: u64, kings: u64) -> Result<(), Stop> {
        match side <= *Board::SIDES.end() && kings <= MOST_PIECES {
            true => Ok(()),
            false => Err(refusal(
                format!(
                    "this needs about {kings} kings on a board of side {side}, and the limits are 5,000,000 and 1,000,000"
                ),
                "use a smaller size",
            )),
        }
    }

    /// The square of a point that is on the board.
    pub(crate) fn square(&self, point: Point) -> Square {
        let [x, y] = to_true(point);
        Square { row: (self.corner[1] - y) as u32, column: (x - self.corner[0]) as u32 }
    }

    pub(crate) fn point(&self, square: Square) -> Point {
        from_true([self.corner[0] + square.column as i32, self.corner[1] - square.row as i32])
    }

    pub(crate) fn kings(&self, position: &Position) -> Kings {
        position.pieces().iter().map(|&(square, piece)| (self.point(square), piece.side)).collect()
    }

    /// A move by its ends.
    pub(crate) fn move_name(&self, [from, to]: [Point; 2]) -> String {
        let is_step = from[0].abs_diff(to[0]) + from[1].abs_diff(to[1]) == 1;
        let [from, to] = [from, to].map(|point| self.game.rules().square_name(self.square(point)));
        format!("{from}{}{to}", if is_step { "-" } else { "x" })
    }

    /// The same board with another position.
    #[must_use]
    pub fn with_position(&self, position: Position) -> Self {
        Self { position, ..*self }
    }

    /// The game's name, as a user would type it.
    pub fn game_name(&self) -> String {
        self.game.rules().short_name()
    }

    /// The position as a FEN.
    pub fn fen(&self) -> String {
        self.game.write_position(&self.position)
    }
}
