//! Copies finished blocks into the sheets.
//!
//! A block holds a position once for each piece of the lane's kind, so only the copy where the
//! lane piece is the first of them is taken.

use std::ops::Range;

use super::context::Context;
use super::row::{Row, SharedCell};
use crate::bitboard::Word;
use crate::board::{Piece, Side};

/// So few rows that they stay in the nearest cache while each of their lanes is read in turn.
const TILE_ROWS: usize = 256;

/// A sheet being filled, with the side whose rows it takes.
pub(super) struct Target<'a, C: SharedCell> {
    pub(super) side: Side,
    pub(super) cells: &'a [C::Atomic],
    pub(super) strides: [usize; 4],
}

/// Where the lanes of one row go.
struct Destination<'a, C: SharedCell> {
    lanes: Range<usize>,
    cells: &'a [C::Atomic],
    /// For each lane, the rank of the lane piece's whole group.
    ranks: &'a [u32],
}

impl<R: Row> Context<'_, R> {
    /// Copies one half of the block with some fixed men.
    pub(super) fn export(&self, men: [u32; 2], rows: &[R::Cells], target: &Target<R::Cell>) {
        let (lane, stride) = (self.layout.lane, target.strides[self.layout.lane.kind()]);
        // The rows of a run differ only in White's kings, or in Black's if White has none.
        let along = if self.shape.white_placements > 1 { Side::White } else { Side::Black };
        let is_in_order = stride == 1 && lane.side == Side::Black;
        let has_runs = lane != Piece::king(along) && target.strides[Piece::king(along).kind()] == 1;
        if has_runs && !is_in_order && rows.len() > 1 {
            let run_rows =
                if along == Side::White { self.shape.white_placements } else { rows.len() };
            for (number, run) in rows.chunks(run_rows).enumerate() {
                let to = self.destination(men, number * run_rows, target);
                for (first, tile) in (0..).step_by(TILE_ROWS).zip(run.chunks(TILE_ROWS)) {
                    for lane in to.lanes.clone() {
                        let cells = &to.cells[stride * to.ranks[lane] as usize + first..];
                        for (row, cell) in tile.iter().zip(cells) {
                            R::cells(std::slice::from_ref(row))[lane % R::LANES].put(cell);
                        }
                    }
                }
            }
            return;
        }
        for (number, row) in rows.iter().enumerate() {
            let to = self.destination(men, number, target);
            let values = &R::cells(std::slice::from_ref(row))[to.lanes.clone()];
            if is_in_order {
                let cells = &to.cells[to.ranks[0] as usize..];
                values.iter().zip(cells).for_each(|(value, cell)| value.put(cell));
            } else {
                for (value, &rank) in values.iter().zip(&to.ranks[to.lanes]) {
                    value.put(&to.cells[stride * rank as usize]);
                }
            }
        }
    }

    #[inline(always)]
    fn destination<'a>(
        &'a self,
        men: [u32; 2],
        row: usize,
        target: &Target<'a, R::Cell>,
    ) -> Destination<'a, R::Cell> {
        let (lane, all_lanes) = (self.layout.lane, &self.lane_moves.range);
        let (group, ranks) = (self.group(self.fixed, lane), self.shape.ranks(men, row));
        let rank = ranks.of(lane);
        let others = group.placements[rank as usize].lanes;
        let start = ranks.with(lane, 0).offset(&target.strides);
        Destination {
            lanes: all_lanes.start..if others.any() {
                others.lowest() as usize
            } else {
                all_lanes.end
            },
            cells: &target.cells[start..],
            ranks: group.additions(rank),
        }
    }
}
