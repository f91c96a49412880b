//! The finish that turns one free move into a win. It is drawn for Black, and is the same for
//! White in a mirror.
//!
//! ```text
//!  u= -2 -1  0  1  2  3  4  5  6  7
//!  2k  .  .  .  B  .  .  W  .  .  .
//!      .  .  B  B  W  B  W  W  .  .     rows at v = 0, 2, ..., 2k - 2
//!  -2  .  B  .  .  .  .  .  .  W  .
//!  -3  .  .  W  W  .  .  B  B  .  .
//!  -4  .  .  .  W  .  .  B  .  .  .
//!  -5  W  .  .  .  .  .  .  .  .  B
//! ```
//!
//! Black gives a king away, and takes column 4 in return. White then owes a capture in every row.

use foregone_draughts::Side::{self, Black, White};

use crate::plane::{Kings, Point};

/// The highest level that the core may reach.
pub(crate) const CORE_TOP: i32 = -10;
pub(crate) const BAIT: [Point; 2] = [[5, -3], [5, -2]];

/// A point as `side` sees the mill.
pub(crate) fn seen_by(side: Side, [u, v]: Point) -> Point {
    if side == Black { [u, v] } else { [5 - u, v] }
}

pub(crate) fn kings(rows: i32) -> Kings {
    let foot = [
        ([4, -3], Black),
        ([4, -4], Black),
        ([5, -3], Black),
        ([7, -5], Black),
        ([6, -2], White),
        ([4, 2 * rows], White),
    ];
    let row = |row: i32| [([0, 2 * row], Black), ([1, 2 * row], Black), ([2, 2 * row], White)];
    let half = foot.into_iter().chain((0..rows).flat_map(row));
    half.flat_map(|(point, side)| [(point, side), (seen_by(White, point), side.other())]).collect()
}

/// The winner's capture up a column, from just below the rows.
pub(crate) fn sweep(column: i32, rows: i32) -> [Point; 2] {
    [[column, -1], [column, 2 * rows - 1]]
}

/// A step for the king that took the first column.
pub(crate) fn wait(rows: i32) -> [Point; 2] {
    [[4, 2 * rows + 1], [4, 2 * rows + 2]]
}

/// The step that readies the last sweep.
pub(crate) const LAST: [Point; 2] = [[5, -1], [4, -1]];
