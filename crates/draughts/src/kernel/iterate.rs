//! Solves the cycles inside a block: the sides take turns to recompute their rows from the
//! other's, until nothing changes. A win may shorten later, so a row always reads all its children.

use foregone_core::{Cell, Halt};

use super::block::{Half, WORD_ROWS};
use super::context::Context;
use super::row::Row;
use crate::bitboard::Word;
use crate::board::Side;
use crate::form::Form;
use crate::tables::meter::Stage;

/// When more than one row in this many has changed, marking their parents costs more than it saves.
const MARKING_LIMIT: usize = 3;

impl<R: Row> Context<'_, R> {
    /// Brings both halves of an opened block to their true values.
    pub(super) fn iterate(
        &self,
        halves: &mut [Half<R::Cell>; 2],
        stage: &Stage,
    ) -> Result<(), Halt> {
        let [black, white] = halves;
        let mut mover = self.layout.lane.side;
        let (mut own, mut other) =
            if mover == Side::Black { (black, white) } else { (white, black) };
        own.stale.fill(u64::MAX);
        let mut other_is_new = true;
        loop {
            self.sweep(own, &other.values, mover, stage)?;
            let changed: usize = own.stale.iter().map(|word| word.count_ones() as usize).sum();
            if !self.layout.moves_within_block(mover.other()) || (changed == 0 && !other_is_new) {
                return Ok(());
            }
            if std::mem::take(&mut other_is_new) || changed * MARKING_LIMIT > self.shape.rows {
                other.stale.fill(u64::MAX);
            } else {
                R::enable(
                    #[inline(always)]
                    || self.mark_parents(&own.stale, &mut other.stale, mover.other()),
                );
            }
            (own, other, mover) = (other, own, mover.other());
        }
    }

    /// Recomputes the stale rows, and leaves in `stale` those that changed.
    fn sweep(
        &self,
        own: &mut Half<R::Cell>,
        other: &[R::Cell],
        mover: Side,
        stage: &Stage,
    ) -> Result<(), Halt> {
        own.in_parts(R::LANES, stage, |first, values, floors, open, stale| {
            R::enable(
                #[inline(always)]
                || {
                    for (word, (stale, open)) in stale.iter_mut().zip(open).enumerate() {
                        let mut changed = 0;
                        for bit in (*stale & *open).places() {
                            let offset = word * WORD_ROWS + bit as usize;
                            let at = offset * R::LANES;
                            let best = self
                                .best_child(other, mover, first + offset)
                                .max(R::load(floors, at));
                            // The parent of a final lane's spare cell is a hole, so it keeps its value.
                            let (old, fresh) = (R::load(values, at), best.parent());
                            let new = fresh.select_filled(fresh, old);
                            new.store(values, at);
                            changed |= u64::from(new.differing(old).any()) << bit;
                        }
                        *stale = changed;
                    }
                    Ok(())
                },
            )
        })
    }

    /// The best child of each lane among the moves that stay inside the block.
    #[inline(always)]
    fn best_child(&self, other: &[R::Cell], mover: Side, row: usize) -> R {
        let at = (row + 1) * R::LANES;
        let mut best = match mover == self.layout.lane.side {
            true => self.lane_moves.best_child(other, at),
            false => R::holes(),
        };
        let rank = self.shape.king_ranks(row)[mover as usize];
        let stride = self.shape.stride(mover) * R::LANES;
        let (moves, line) =
            (self.king_moves[mover as usize].from(rank), &other[at - rank * stride..]);
        if self.game.rules().flying_kings {
            let mut previous = R::holes();
            for step in moves {
                // A slide goes on only in the lanes where the square before was free.
                let is_clear = previous.max(R::splat(R::Cell::truncate(step.first_step())));
                previous = R::load(line, step.rank() * stride).select_filled(is_clear, R::holes());
                best = best.max(previous);
            }
        } else {
            for step in moves {
                best = best.max(R::load(line, step.rank() * stride));
            }
        }
        best
    }

    /// Sets `stale` to the rows of `mover` with a child in `changed`. King moves can be undone, so
    /// a row's parents are its neighbours.
    #[inline(always)]
    fn mark_parents(&self, changed: &[u64], stale: &mut [u64], mover: Side) {
        match mover == self.layout.lane.side {
            true => stale.copy_from_slice(changed),
            false => stale.fill(0),
        }
        let stride = self.shape.stride(mover);
        for (word, bits) in changed.iter().enumerate() {
            for row in bits.places().map(|bit| word * WORD_ROWS + bit as usize) {
                let rank = self.shape.king_ranks(row)[mover as usize];
                for step in self.king_moves[mover as usize].from(rank) {
                    let parent = row - rank * stride + step.rank() * stride;
                    stale[parent / WORD_ROWS] |= 1 << (parent % WORD_ROWS);
                }
            }
        }
    }
}
