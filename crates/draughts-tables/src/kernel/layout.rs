//! Chooses the lane piece for a material, and says what solving it will need.

use foregone_core::simd::WIDTH;
use foregone_draughts::{Bitboards, Piece, Rules, Side};
use foregone_tablebase::rates::{DRAUGHTS_BLOCK, DRAUGHTS_ROW};

use super::captures::landing_materials;
use super::row::MOST_LANES;
use super::sheet::{placements, sheet_cells};
use crate::Material;

/// How a material is cut into blocks and rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// In the colours that it is solved in.
    pub(super) material: Material,
    /// The kind of piece that a row runs over.
    pub(super) lane: Piece,
}

/// Whether the kernel can hold a game's board.
pub(crate) fn holds(rules: &Rules) -> bool {
    vectors_per_row(rules).is_some()
}

/// The vectors in a row, if the kernel can hold the board.
pub(super) fn vectors_per_row(rules: &Rules) -> Option<usize> {
    let needed = (rules.board.squares() as usize).div_ceil(WIDTH);
    match Bitboards::<u64>::new(*rules) {
        Some(_) => Some(needed),
        None => Bitboards::<u128>::new(*rules).map(|_| MOST_LANES / WIDTH),
    }
}

/// The cells in a row.
pub(super) fn lanes(rules: &Rules) -> f64 {
    (vectors_per_row(rules).unwrap_or(1) * WIDTH) as f64
}

impl Layout {
    /// The layout with the least work.
    pub(super) fn choose(rules: &Rules, material: Material) -> Self {
        Self::among(rules, material, |lane| material.count(lane) > 0)
    }

    /// The layout with the least work, of those with some lanes.
    pub(super) fn among(
        rules: &Rules,
        material: Material,
        may_be_lane: impl Fn(Piece) -> bool,
    ) -> Self {
        let lanes = Piece::ALL.into_iter().filter(|&lane| may_be_lane(lane));
        let layouts = lanes.map(|lane| Self { material, lane });
        let best = layouts.min_by(|a, b| a.work(rules).total_cmp(&b.work(rules)));
        let best = best.unwrap_or(Self { material, lane: Piece::king(Side::Black) });
        // A black lane runs in the order of the sheets, which makes rows cheap to copy.
        match best.lane.side == Side::White && rules.board.swaps_colours() {
            true => Self {
                material: material.with_colours_swapped(),
                lane: Piece { side: Side::Black, ..best.lane },
            },
            false => best,
        }
    }

    /// The number of pieces of a kind, not counting the lane piece.
    pub(super) fn fixed(self, piece: Piece) -> u32 {
        self.material.count(piece) - u32::from(piece == self.lane)
    }

    /// The most pieces of a kind in any position that one move leads to.
    pub(super) fn most(self, piece: Piece) -> u32 {
        let can_grow = piece.king && self.material.count(Piece::man(piece.side)) > 0;
        self.material.count(piece) + u32::from(can_grow)
    }

    /// Whether each block has the positions of another, with the colours swapped.
    pub(super) fn has_twins(self, rules: &Rules) -> bool {
        let has_men = self.material.count(Piece::man(Side::Black)) > 0;
        self.lane.king && has_men && self.material.slices(rules.board).len() == 1
    }

    /// Whether a side has moves that stay inside a block.
    pub(super) fn moves_within_block(self, side: Side) -> bool {
        side == self.lane.side || self.fixed(Piece::king(side)) > 0
    }

    /// Whether ranks, and the distances between rows, fit 32 bits.
    pub(super) fn has_short_ranks(self, rules: &Rules) -> bool {
        let ranks = Piece::ALL.map(|piece| placements(rules.board, piece, self.most(piece)));
        ranks.into_iter().fold(self.placements(rules, Piece::king), f64::max) < f64::from(i32::MAX)
    }

    pub(super) fn placements(self, rules: &Rules, piece: fn(Side) -> Piece) -> f64 {
        Side::BOTH
            .iter()
            .map(|&side| placements(rules.board, piece(side), self.fixed(piece(side))))
            .product()
    }

    /// The rows of both sides, each weighted by how often it tends to be visited.
    fn work(self, rules: &Rules) -> f64 {
        let visits = match (self.moves_within_block(self.lane.side.other()), self.lane.king) {
            (false, true) => 1.0,
            (false, false) => 1.2,
            (true, true) => 1.6,
            (true, false) => 3.0,
        };
        // Among equals, fewer pieces on the lane's side make for fewer captures to look up.
        let tie_break = 1.0 + 0.01 * f64::from(self.material.side_pieces(self.lane.side));
        2.0 * self.placements(rules, Piece::man)
            * self.placements(rules, Piece::king)
            * visits
            * tie_break
    }
}

/// How much of a material is solved.
pub(super) struct Extent {
    /// Of its blocks.
    pub(super) share: f64,
    /// The blocks in memory at once. One that is being solved counts twice.
    pub(super) held_blocks: f64,
    pub(super) landing_rows: f64,
}

/// What the kernel needs for one material.
pub(crate) struct Needs {
    /// On one thread, without writing.
    pub(crate) seconds: f64,
    cells: f64,
    other_bytes: f64,
}

impl Needs {
    pub(crate) fn of(rules: &Rules, material: Material) -> Self {
        let sheets = [material.slices(rules.board), material.stored_exits(rules.board)].concat();
        let sheet_cells: f64 = sheets.iter().map(|&slice| sheet_cells(rules.board, slice)).sum();
        /// Half of the blocks, those that are their own twins, and the copying of some others.
        const WITH_TWINS: f64 = 0.65;
        let working = Self::of_share(rules, material, 1.0);
        let share = if Layout::choose(rules, material).has_twins(rules) { WITH_TWINS } else { 1.0 };
        Self { seconds: share * working.seconds, cells: working.cells + sheet_cells, ..working }
    }

    /// What a share of the blocks needs, without the sheets.
    pub(crate) fn of_share(rules: &Rules, material: Material, share: f64) -> Self {
        let (board, layout) = (rules.board, Layout::choose(rules, material));
        let blocks = share * layout.placements(rules, Piece::man);
        // Two levels are kept, and none holds a greater share of the blocks than one row of men.
        let kept =
            if blocks > 1.0 { (2.4 * blocks / f64::from(board.height - 1)).ceil() } else { 0.0 };
        let held_blocks = kept + 2.0 * blocks.min(rayon::current_num_threads() as f64);
        let rows_of = |others: Material| {
            Piece::ALL
                .iter()
                .map(|&piece| placements(board, piece, others.count(piece)))
                .product::<f64>()
        };
        let landing_rows =
            landing_materials(rules, layout).into_iter().map(|table| rows_of(table.1)).sum();
        let working = Self::of_extent(rules, layout, Extent { share, held_blocks, landing_rows });
        Self { cells: working.cells + landing_rows * lanes(rules), ..working }
    }

    /// What some blocks need, without the memory of the sheets and landing tables.
    pub(super) fn of_extent(rules: &Rules, layout: Layout, extent: Extent) -> Self {
        const FLYING_FACTOR: f64 = 5.5;
        /// A block with cycles is read many times, so it slows once it outgrows the cache.
        const CACHED_CELLS: f64 = 2e6;
        const SLOWING_POWER: f64 = 0.3;

        let (board, lanes, Extent { share, held_blocks, landing_rows }) =
            (rules.board, lanes(rules), extent);
        let blocks = share * layout.placements(rules, Piece::man);
        let block_cells = 2.0 * lanes * layout.placements(rules, Piece::king);
        let reach =
            if rules.flying_kings { 2.0 * f64::from(board.width.min(board.height)) } else { 4.0 };
        let group_bytes = |piece: Piece| {
            let additions = (0..layout.most(piece)).map(|size| placements(board, piece, size));
            let (fixed, sets) =
                (layout.fixed(piece), placements(board, piece, layout.fixed(piece)));
            4.0 * lanes * additions.sum::<f64>()
                + sets * (48.0 + f64::from(fixed) * (8.0 + 4.0 * reach))
        };
        let flying = if rules.flying_kings { FLYING_FACTOR } else { 1.0 };
        let has_cycles = layout.moves_within_block(layout.lane.side.other());
        let slowing = if has_cycles {
            (block_cells / CACHED_CELLS).max(1.0).powf(SLOWING_POWER)
        } else {
            1.0
        };
        Self {
            seconds: (share * slowing * layout.work(rules) + (1.0 - share) * landing_rows)
                * (lanes / WIDTH as f64)
                * flying
                * DRAUGHTS_ROW.seconds(1.0)
                + DRAUGHTS_BLOCK.seconds(blocks),
            cells: held_blocks * block_cells,
            other_bytes: Piece::ALL.into_iter().map(group_bytes).sum::<f64>() + 12.0 * blocks,
        }
    }

    /// The memory, with cells of a given width.
    pub(crate) fn bytes(&self, cell_bytes: usize) -> f64 {
        self.cells * cell_bytes as f64 + self.other_bytes
    }
}
