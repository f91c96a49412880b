//! A block: both sides' rows for one placement of the fixed men.

use foregone_core::{Pages, Stage, Stop, parallel};
use foregone_draughts::Side;

use super::ranks::Ranks;
use super::row::SharedCell;

/// The rows that one word of a set of rows covers.
pub(super) const WORD_ROWS: usize = 64;
/// The rows that one thread takes at a time. A block of no more stays on one thread.
pub(super) const TASK_ROWS: usize = 1 << 13;
const TASK_WORDS: usize = TASK_ROWS / WORD_ROWS;

/// One side's half of a block.
pub(super) struct Half<C> {
    lanes: usize,
    /// The rows, between two spare ones that let the lane piece's moves read past either end.
    pub(super) values: Pages<C>,
    /// For each row, the best child outside the block, or the spare cell in a lane that is final.
    floors: Pages<C>,
    /// The set of rows that have a lane that is not final.
    open: Vec<u64>,
    /// The set of rows whose children have changed.
    pub(super) stale: Vec<u64>,
}

/// Some consecutive rows of a [`Half`].
pub(super) struct Part<'a, C> {
    pub(super) first_row: usize,
    pub(super) values: &'a mut [C],
    pub(super) floors: &'a mut [C],
    pub(super) open: &'a mut [u64],
    pub(super) stale: &'a mut [u64],
}

/// How a block's rows are numbered: by the rank of Black's fixed kings, then of White's.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) rows: usize,
    pub(super) white_placements: usize,
    /// Divides by `white_placements` with one multiplication.
    reciprocal: u64,
}

impl Shape {
    /// The shape for so many placements of each side's fixed kings.
    pub(super) fn new([black, white]: [usize; 2]) -> Self {
        let reciprocal = (1 << 63) / white as u64 + 1;
        Self { rows: black * white, white_placements: white, reciprocal }
    }

    /// The rank of one side's fixed kings in a row.
    #[inline(always)]
    pub(super) fn king_rank(self, row: usize, side: Side) -> usize {
        let black = (((2 * row) as u128 * u128::from(self.reciprocal)) >> 64) as usize;
        if side == Side::Black { black } else { row - black * self.white_placements }
    }

    /// The ranks of all the fixed pieces in a row.
    #[inline(always)]
    pub(super) fn ranks(self, men: [u32; 2], row: usize) -> Ranks {
        let rank = |side| self.king_rank(row, side) as u32;
        Ranks::new(men, [rank(Side::Black), rank(Side::White)])
    }

    /// How far apart rows are that differ by one in the rank of a side's kings.
    #[inline(always)]
    pub(super) fn stride(self, side: Side) -> usize {
        if side == Side::Black { self.white_placements } else { 1 }
    }
}

impl<C: SharedCell> Half<C> {
    pub(super) fn new(rows: usize, lanes: usize) -> Result<Self, Stop> {
        let words = rows.div_ceil(WORD_ROWS);
        Ok(Self {
            lanes,
            values: Pages::zeroed((rows + 2) * lanes)?,
            floors: Pages::zeroed(rows * lanes)?,
            open: vec![0; words],
            stale: vec![0; words],
        })
    }

    /// The values, without the spare rows.
    #[inline(always)]
    pub(super) fn rows(&self) -> &[C] {
        &self.values[self.lanes..][..self.floors.len()]
    }

    /// Runs `work` on parts of the half, in parallel if it is large.
    pub(super) fn in_parts(
        &mut self,
        stage: &Stage,
        work: &(dyn Fn(Part<C>) -> Result<(), Stop> + Sync),
    ) -> Result<(), Stop> {
        let (floors, task_cells) = (&mut self.floors[..], TASK_ROWS * self.lanes);
        let values = &mut self.values[self.lanes..][..floors.len()];
        let (open, stale) = (&mut self.open, &mut self.stale);
        if open.len() <= TASK_WORDS {
            return work(Part { first_row: 0, values, floors, open, stale });
        }
        let rows = values.chunks_mut(task_cells).zip(floors.chunks_mut(task_cells));
        let sets = open.chunks_mut(TASK_WORDS).zip(stale.chunks_mut(TASK_WORDS));
        parallel::try_map(
            rows.zip(sets).enumerate(),
            |(number, ((values, floors), (open, stale)))| {
                stage.check()?;
                work(Part { first_row: number * TASK_ROWS, values, floors, open, stale })
            },
        )
        .map(drop)
    }
}
