//! Solves the cycles inside a block: the sides take turns to recompute their rows from the
//! other's, until nothing changes. A win may shorten later, so a row always reads all its children.

use foregone_core::{Stage, Stop};
use foregone_draughts::{Form, Side, Word};

use super::block::{Half, Part, WORD_ROWS};
use super::context::Context;
use super::levels::Movers;
use super::row::{Row, SharedCell};

/// When more than one row in this many has changed, marking their parents costs more than it saves.
const MARKING_LIMIT: usize = 3;

impl<C: SharedCell, W: Word> Context<'_, C, W> {
    /// Brings both halves of an opened block to their true values.
    pub(super) fn iterate(
        &self,
        (halves, men): (&mut [Half<C>; 2], [u32; 2]),
        movers: Movers<C>,
        stage: &Stage,
    ) -> Result<(), Stop> {
        let [black, white] = halves;
        let mut mover = self.layout.lane.side;
        let (mut own, mut other) =
            if mover == Side::Black { (black, white) } else { (white, black) };
        own.stale.fill(u64::MAX);
        let mut other_is_new = true;
        loop {
            own.in_parts(stage, &|part| {
                // Small blocks often have no open row, and a sweep takes a while to set up.
                match part.open.iter().any(|&rows| rows != 0) {
                    true => movers[mover as usize].sweep(part, &other.values, men),
                    false => part.stale.fill(0),
                }
                Ok(())
            })?;
            let changed: usize = own.stale.iter().map(|word| word.count_ones() as usize).sum();
            if !self.layout.moves_within_block(mover.other()) || (changed == 0 && !other_is_new) {
                return Ok(());
            }
            if std::mem::take(&mut other_is_new) || changed * MARKING_LIMIT > self.shape.rows {
                other.stale.fill(u64::MAX);
            } else {
                self.mark_parents(&own.stale, &mut other.stale, mover.other());
            }
            (own, other, mover) = (other, own, mover.other());
        }
    }

    /// Recomputes the stale rows of `mover`. `other_side` starts with its spare row.
    #[inline(always)]
    pub(super) fn sweep<R: Row<Cell = C, Word = W>>(
        &self,
        part: Part<C>,
        other_side: &[C],
        (mover, men): (Side, [u32; 2]),
    ) {
        let other_side = R::rows(other_side);
        let (shape, lane, kings) = (self.shape, self.layout.lane, &self.king_moves[mover as usize]);
        let (lane_moves, king_steps) = (&self.lane_moves, kings.steps());
        let rank = |row: usize| shape.king_rank(row, mover);
        let window = |row: usize| &other_side[row..row + 3].as_chunks().0[0];
        let (flies, moves_lane) = (self.game.rules().flying_kings, mover == lane.side);
        if let Some(count) = &self.count {
            let groups = self.groups(self.fixed);
            return recompute(
                part,
                #[inline(always)]
                |row, floor: R| {
                    let by_lane = match moves_lane {
                        true if lane.king && flies => lane_moves.best_slide(window(row)),
                        true => lane_moves.best_step::<R>(window(row)),
                        false => R::holes(),
                    };
                    let by_lane = if lane.king { by_lane } else { count.converted(by_lane) };
                    let by_kings = match flies {
                        true => kings.best_slide(other_side, row + 1, rank(row)),
                        false => king_steps.best(other_side, row + 1, rank(row)),
                    };
                    count.parents(by_lane.max(by_kings).max(floor), || {
                        groups.place(shape.ranks(men, row))
                    })
                },
            );
        }
        // Each kind of game gets a loop of its own, with no test inside it.
        match (flies, moves_lane) {
            (false, false) => recompute::<R>(
                part,
                #[inline(always)]
                |row, floor| floor.max(king_steps.best(other_side, row + 1, rank(row))).parent(),
            ),
            (false, true) => recompute(
                part,
                #[inline(always)]
                |row, floor| {
                    let by_lane = lane_moves.best_step::<R>(window(row));
                    by_lane.max(king_steps.best(other_side, row + 1, rank(row))).max(floor).parent()
                },
            ),
            (true, moves_lane) => recompute(
                part,
                #[inline(always)]
                |row, floor| {
                    let by_lane = match moves_lane {
                        true if lane.king => lane_moves.best_slide(window(row)),
                        true => lane_moves.best_step::<R>(window(row)),
                        false => R::holes(),
                    };
                    by_lane
                        .max(kings.best_slide(other_side, row + 1, rank(row)))
                        .max(floor)
                        .parent()
                },
            ),
        }
    }

    /// Sets `stale` to the rows of `mover` with a child in `changed`. King moves can be undone, so
    /// a row's parents are its neighbours.
    fn mark_parents(&self, changed: &[u64], stale: &mut [u64], mover: Side) {
        match mover == self.layout.lane.side {
            true => stale.copy_from_slice(changed),
            false => stale.fill(0),
        }
        for (word, bits) in changed.iter().enumerate() {
            for row in bits.places().map(|bit| word * WORD_ROWS + bit as usize) {
                let rank = self.shape.king_rank(row, mover);
                for &shift in self.king_moves[mover as usize].shifts(rank) {
                    let parent = row.wrapping_add_signed(shift as isize);
                    stale[parent / WORD_ROWS] |= 1 << (parent % WORD_ROWS);
                }
            }
        }
    }
}

/// Recomputes the stale rows from each one's number and floor, and leaves in `stale` those
/// that changed.
#[inline(always)]
fn recompute<R: Row>(part: Part<R::Cell>, cells: impl Fn(usize, R) -> R) {
    let Part { first_row, values, floors, open, stale } = part;
    let values = R::rows_mut(values);
    let floors = &R::rows(floors)[..values.len()];
    for (word, (stale, open)) in stale.iter_mut().zip(open).enumerate() {
        let mut changed = 0;
        for bit in (*stale & *open).places() {
            let offset = word * WORD_ROWS + bit as usize;
            let fresh = cells(first_row + offset, R::read(&floors[offset]));
            // The parent of a final lane's spare cell is a hole, so it keeps its value.
            let old = R::read(&values[offset]);
            let new = fresh.select_filled(fresh, old);
            new.write(&mut values[offset]);
            changed |= u64::from(new.differing(old).any()) << bit;
        }
        *stale = changed;
    }
}
