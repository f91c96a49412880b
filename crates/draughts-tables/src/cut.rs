//! A material is cut by the placements of Black's men and of White's, as a step raises their rank.

use foregone_core::ranking::choose_approx;
use foregone_draughts::{Board, Piece, Side};

use crate::{Material, Slice};
pub(crate) use foregone_tablebase::{Window, share_of};

pub(crate) type Cut = foregone_tablebase::Cut<Material>;
pub(crate) type Part = foregone_tablebase::Part<Material>;

/// A side with more placements is not cut, since planning lists where each of them leads.
const MOST_CUT_PLACEMENTS: u64 = 1 << 19;

/// The number of placements of so many men.
pub(crate) fn men_placements(board: Board, side: Side, men: u32) -> u64 {
    choose_approx(board.man_squares(side), men.into()).round() as u64
}

/// The window of a whole table.
pub(crate) fn whole_window(board: Board, slice: Slice) -> Window {
    [slice.to_move.other(), slice.to_move]
        .map(|side| 0..men_placements(board, side, slice.material.count(Piece::man(side))))
}

/// Whether a table's index starts with White's men, as it does when Black is to move.
pub(crate) fn is_turned(board: Board, material: Material, slice: Slice) -> bool {
    material.with_turn(Side::Black).stored(board) == slice
}

/// What a part holds of one of its material's tables.
pub(crate) fn window_of(part: Part, board: Board, slice: Slice) -> Window {
    part.window(is_turned(board, part.cut.material, slice))
}

fn is_symmetric(cut: Cut, board: Board) -> bool {
    cut.material.slices(board).len() == 1
}

/// Whether rows may run over a kind of piece. A row must stay within one part.
pub(crate) fn allows_lane(cut: Cut, board: Board, lane: Piece) -> bool {
    cut.material.count(lane) > 0
        && (lane.king || cut.counts[lane.side as usize] == 1)
        && (lane.side == Side::Black || !is_symmetric(cut, board))
}

/// Whether the kernel can solve the parts.
pub(crate) fn allows(cut @ Cut { counts, ranks, .. }: Cut, board: Board) -> bool {
    // Where one table serves both sides, parts also read their mirror images.
    let is_ordered = !is_symmetric(cut, board) || counts[0] == counts[1] || counts[0] == 1;
    is_ordered
        && (0..2).all(|side| counts[side] == 1 || ranks[side] <= MOST_CUT_PLACEMENTS)
        && Piece::ALL.into_iter().any(|lane| allows_lane(cut, board, lane))
}
