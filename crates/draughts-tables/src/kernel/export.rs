//! Copies finished blocks into the sheets, and back.
//!
//! A block holds a position once for each piece of the lane's kind, so only the copy where the
//! lane piece is the first of them is taken.

use std::ops::Range;

use foregone_draughts::{Piece, Side, Word};

use super::block::Part;
use super::context::Context;
use super::row::SharedCell;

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

impl<C: SharedCell, W: Word> Context<'_, C, W> {
    /// Copies some rows of the block with some fixed men.
    pub(super) fn export(&self, men: [u32; 2], part: Part<C>, target: &Target<C>) {
        let (mut first_row, mut rows) = (part.first_row, &*part.values);
        let (lane, stride) = (self.layout.lane, target.strides[self.layout.lane.kind()]);
        // The rows of a run differ only in White's kings, or in Black's if White has none.
        let (along, run_rows) = match self.shape.white_placements {
            1 => (Piece::king(Side::Black), self.shape.rows),
            placements => (Piece::king(Side::White), placements),
        };
        let is_in_order = stride == 1 && lane.side == Side::Black;
        // Where a run lies side by side in the sheet, it is copied a lane at a time.
        if lane != along && target.strides[along.kind()] == 1 && run_rows > 1 {
            while !rows.is_empty() {
                let count =
                    TILE_ROWS.min(run_rows - first_row % run_rows).min(rows.len() / self.lanes);
                let (tile, rest) = rows.split_at(count * self.lanes);
                let to = self.destination(men, first_row, target);
                for lane in to.lanes {
                    let cells = &to.cells[stride * to.ranks[lane] as usize..];
                    for (row, cell) in tile.chunks_exact(self.lanes).zip(cells) {
                        row[lane].put(cell);
                    }
                }
                (first_row, rows) = (first_row + count, rest);
            }
            return;
        }
        for (number, row) in (first_row..).zip(rows.chunks_exact(self.lanes)) {
            let to = self.destination(men, number, target);
            let values = &row[to.lanes.clone()];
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

    /// Fills one side's rows of a block from a sheet that has all its positions.
    pub(super) fn import(&self, men: [u32; 2], rows: &mut [C], source: &Target<C>) {
        let (lane, stride) = (self.layout.lane, source.strides[self.layout.lane.kind()]);
        for (number, row) in rows.chunks_exact_mut(self.lanes).enumerate() {
            let from = self.destination(men, number, source);
            row.fill(C::HOLE);
            for lane in self.lane_moves.range.clone() {
                row[lane] = C::get(&from.cells[stride * from.ranks[lane] as usize]);
            }
            let rank = self.shape.ranks(men, number).of(lane);
            let taken = self.group(self.fixed, lane).placements[rank as usize].lanes;
            taken.places().for_each(|lane| row[lane as usize] = C::HOLE);
        }
    }

    #[inline(always)]
    fn destination<'a>(
        &'a self,
        men: [u32; 2],
        row: usize,
        target: &Target<'a, C>,
    ) -> Destination<'a, C> {
        let (lane, all_lanes) = (self.layout.lane, &self.lane_moves.range);
        let (group, ranks) = (self.group(self.fixed, lane), self.shape.ranks(men, row));
        let rank = ranks.of(lane);
        let others = group.placements[rank as usize].lanes;
        let start = ranks.with(lane, 0).offset(&target.strides);
        let end = if others.any() { others.lowest() as usize } else { all_lanes.end };
        let (cells, ranks) = (&target.cells[start..], group.additions(rank));
        Destination { lanes: all_lanes.start..end, cells, ranks }
    }
}
