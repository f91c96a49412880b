//! A block: both sides' rows for one placement of the fixed men, and their first values.

use foregone_core::{Cell, Halt};
use rayon::prelude::*;

use super::context::{Context, Fixed, Ranks};
use super::pages::Pages;
use super::row::{Row, SharedCell};
use crate::bitboard::Word;
use crate::board::{Piece, Side};
use crate::tables::meter::Stage;

/// The rows that one word of a set of rows covers.
pub(super) const WORD_ROWS: usize = 64;
/// The words of rows that one thread takes at a time. A block of no more stays on one thread.
pub(super) const TASK_WORDS: usize = 128;

/// One side's half of a block.
pub(super) struct Half<C> {
    /// The rows, between two spare ones that let the lane piece's moves read past either end.
    pub(super) values: Pages<C>,
    /// For each row, the best child outside the block, or the spare cell in a lane that is final.
    pub(super) floors: Pages<C>,
    /// The set of rows that have a lane that is not final.
    pub(super) open: Vec<u64>,
    /// The set of rows whose children have changed.
    pub(super) stale: Vec<u64>,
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
        Self {
            rows: black * white,
            white_placements: white,
            reciprocal: (1 << 63) / white as u64 + 1,
        }
    }

    /// The rank of each side's fixed kings in a row.
    #[inline(always)]
    pub(super) fn king_ranks(self, row: usize) -> [usize; 2] {
        let black = ((row as u128 * u128::from(self.reciprocal)) >> 63) as usize;
        [black, row - black * self.white_placements]
    }

    /// The ranks of all the fixed pieces in a row.
    #[inline(always)]
    pub(super) fn ranks(self, men: [u32; 2], row: usize) -> Ranks {
        let kings = self.king_ranks(row);
        [men[0], kings[0] as u32, men[1], kings[1] as u32]
    }

    /// How far apart rows are that differ by one in the rank of a side's kings.
    #[inline(always)]
    pub(super) fn stride(self, side: Side) -> usize {
        if side == Side::Black { self.white_placements } else { 1 }
    }
}

/// The moves of one side's fixed men. Each leaves the block.
#[derive(Default)]
pub(super) struct MenMoves<'a, C> {
    /// For each step, the other side's rows in the finished block that it leads to.
    pub(super) steps: Vec<&'a [C]>,
    /// For each crowning, the rank of the other men and the bit of the last square.
    pub(super) crownings: Vec<(u32, u32)>,
}

impl<C: SharedCell> Half<C> {
    pub(super) fn new(rows: usize, lanes: usize) -> Result<Self, Halt> {
        let words = rows.div_ceil(WORD_ROWS);
        Ok(Self {
            values: Pages::zeroed((rows + 2) * lanes)?,
            floors: Pages::zeroed(rows * lanes)?,
            open: vec![0; words],
            stale: vec![0; words],
        })
    }

    /// Runs `work` on parts of the half, in parallel if it is large. Each call is given its first
    /// row, its values and floors, and its words of `open` and `stale`.
    #[inline(always)]
    pub(super) fn in_parts(
        &mut self,
        lanes: usize,
        stage: &Stage,
        work: impl Fn(usize, &mut [C], &mut [C], &mut [u64], &mut [u64]) -> Result<(), Halt> + Sync,
    ) -> Result<(), Halt> {
        let cells = self.floors.len();
        let values = &mut self.values[lanes..lanes + cells];
        if self.open.len() <= TASK_WORDS {
            return work(0, values, &mut self.floors, &mut self.open, &mut self.stale);
        }
        let part = TASK_WORDS * WORD_ROWS * lanes;
        let cells = values.par_chunks_mut(part).zip(self.floors.par_chunks_mut(part));
        let sets = self.open.par_chunks_mut(TASK_WORDS).zip(self.stale.par_chunks_mut(TASK_WORDS));
        cells.zip(sets).enumerate().try_for_each(|(number, ((values, floors), (open, stale)))| {
            stage.check()?;
            work(number * TASK_WORDS * WORD_ROWS, values, floors, open, stale)
        })
    }
}

impl<R: Row> Context<'_, R> {
    /// Gives each row of `mover` all that is known from outside the block.
    pub(super) fn open_half(
        &self,
        half: &mut Half<R::Cell>,
        mover: Side,
        men: [u32; 2],
        men_moves: &MenMoves<R::Cell>,
        stage: &Stage,
    ) -> Result<(), Halt> {
        let shape = self.shape;
        half.in_parts(R::LANES, stage, |first, values, floors, open, _| {
            R::enable(
                #[inline(always)]
                || {
                    open.fill(0);
                    for offset in 0..values.len() / R::LANES {
                        let (row, at) = (first + offset, offset * R::LANES);
                        let Some(fixed) = self.fixed(shape.ranks(men, row)) else {
                            R::holes().store(values, at);
                            continue;
                        };
                        let captures = self.captures(&fixed, mover)?;
                        let quiet = fixed.open_lanes & !captures.differing(R::holes());
                        let floor = self.best_exit(&fixed, mover, row, men_moves);
                        if quiet.any() && self.layout.moves_within_block(mover) {
                            // Starting from a draw, values only move towards the truth.
                            let value = R::splat(R::Cell::DRAW).select(quiet, captures.parent());
                            value.keep(fixed.open_lanes).store(values, at);
                            floor.select(quiet, R::splat(R::Cell::SPARE)).store(floors, at);
                            open[offset / WORD_ROWS] |= 1 << (offset % WORD_ROWS);
                        } else {
                            floor
                                .select(quiet, captures)
                                .parent()
                                .keep(fixed.open_lanes)
                                .store(values, at);
                        }
                    }
                    Ok(())
                },
            )
        })
    }

    /// The best child of each lane among the steps that leave the block.
    #[inline(always)]
    fn best_exit(
        &self,
        fixed: &Fixed<R::Word>,
        mover: Side,
        row: usize,
        men_moves: &MenMoves<R::Cell>,
    ) -> R {
        let (man, king, lane) = (Piece::man(mover), Piece::king(mover), self.layout.lane);
        let (kings, exit) = (self.group(king), &self.after_promotion[mover as usize]);
        let mut best = R::holes();
        for rows in &men_moves.steps {
            best = best.max(R::load(rows, row * R::LANES));
        }
        for &(other_men, place) in &men_moves.crownings {
            if fixed.empty.has(place) {
                let to = self.game.index_of(place);
                let mut ranks = fixed.ranks;
                ranks[man.kind()] = other_men;
                ranks[king.kind()] = kings.add(kings.size, ranks[king.kind()], to);
                let size =
                    self.group(lane).size + usize::from(lane == king) - usize::from(lane == man);
                best = best.max(self.gather(exit, ranks, size).keep(!R::Word::bit(to as u32)));
            }
        }
        if lane == man {
            let (cells, stride) = exit.line(fixed.ranks, king);
            let additions = kings.additions(kings.size, fixed.ranks[king.kind()]);
            for &(to, from_lanes) in &self.lane_moves.crownings {
                let child = R::splat(cells[stride * additions[to] as usize]);
                best =
                    best.max(child.keep(from_lanes.when(fixed.empty.has(self.game.place_of(to)))));
            }
        }
        best
    }
}
