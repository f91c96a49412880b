//! Opens a block: gives each row all that is known from captures and from the steps of men.

use foregone_core::{Cell, Stop};
use foregone_draughts::{Piece, Side, Word};

use super::block::{Part, WORD_ROWS};
use super::captures::{Hunt, Landings};
use super::context::{Fixed, Groups, Lines, RowContext};
use super::levels::Mover;
use super::row::Row;

/// The moves of one side's fixed men. Each leaves the block.
pub(super) struct MenMoves<'a, C> {
    /// The rank of each side's fixed men, before the move.
    pub(super) men: [u32; 2],
    /// For each step, the other side's rows in the finished block that it leads to.
    pub(super) steps: Vec<&'a [C]>,
    /// For each step out of the part being solved, the rank of the men after it.
    pub(super) departures: Vec<u32>,
    /// For each crowning, the rank of the other men and the lane of the last square.
    pub(super) crownings: Vec<(u32, u32)>,
}

/// Opens the halves of one side.
pub(super) struct Opener<'a, R: Row> {
    context: &'a RowContext<'a, R>,
    groups: Groups<'a, R::Word>,
    hunt: Hunt<'a, R>,
    mover: Side,
    /// The sheet after a step out of the part, along the lane piece.
    after_departure: Lines<'a, R::Cell, R::Word>,
    /// The sheet after a fixed man is crowned, along the lane piece.
    after_crowning: Option<Lines<'a, R::Cell, R::Word>>,
    /// The sheet after the lane piece is crowned, along the new king.
    after_lane_crowning: Option<Lines<'a, R::Cell, R::Word>>,
}

impl<'a, R: Row> Opener<'a, R> {
    pub(super) fn new(context: &'a RowContext<R>, landings: &'a Landings<R>, mover: Side) -> Self {
        let (groups, hunt) = (context.groups(context.fixed), Hunt::new(context, landings, mover));
        let (lane, enemy) = (context.layout.lane, mover.other());
        let after_crowning =
            context.fixed.promoted(mover).map(|others| context.lines(others, lane, enemy));
        let after_lane_crowning = (lane == Piece::man(mover))
            .then(|| context.lines(context.fixed, Piece::king(mover), enemy));
        let after_departure = context.lines(context.fixed, lane, enemy);
        Self { context, groups, hunt, mover, after_departure, after_crowning, after_lane_crowning }
    }

    #[inline(always)]
    fn open_part(&self, part: Part<R::Cell>, men_moves: &MenMoves<R::Cell>) -> Result<(), Stop> {
        let (context, groups, shape) = (self.context, self.groups, self.context.shape);
        let lanes = context.lane_moves.lanes;
        let can_cycle = context.layout.moves_within_block(self.mover);
        part.open.fill(0);
        let rows = R::rows_mut(part.values).iter_mut().zip(R::rows_mut(part.floors));
        for (offset, (value, floor)) in rows.enumerate() {
            let row = part.first_row + offset;
            let Some(fixed) = groups.place(shape.ranks(men_moves.men, row)) else {
                R::holes().write(value);
                continue;
            };
            let open_lanes = fixed.empty_lanes & lanes;
            let captures = self.hunt.best_child(&fixed, open_lanes)?;
            let quiet = open_lanes & !captures.differing(R::holes());
            let steps = self.best_step(&fixed, row, men_moves);
            let (captures, steps) = match &context.count {
                Some(count) => (count.converted(captures), count.converted(steps)),
                None => (captures, steps),
            };
            let best = if can_cycle { captures } else { steps.select(quiet, captures) };
            let settled = match &context.count {
                Some(count) => count.parents(best, || Some(fixed)),
                None => best.parent(),
            };
            if can_cycle {
                // Starting from a draw, values only move towards the truth.
                R::splat(R::Cell::DRAW).select(quiet, settled).keep(open_lanes).write(value);
                steps.select(quiet, R::splat(R::Cell::SPARE)).write(floor);
                part.open[offset / WORD_ROWS] |= u64::from(quiet.any()) << (offset % WORD_ROWS);
            } else {
                settled.keep(open_lanes).write(value);
            }
        }
        Ok(())
    }

    /// The best child of each lane among the steps that leave the block.
    #[inline(always)]
    fn best_step(&self, fixed: &Fixed<R::Word>, row: usize, men_moves: &MenMoves<R::Cell>) -> R {
        let (context, man, king) = (self.context, Piece::man(self.mover), Piece::king(self.mover));
        let mut best = R::holes();
        for rows in &men_moves.steps {
            best = best.max(R::read(&R::rows(rows)[row]));
        }
        for &men in &men_moves.departures {
            best = best.max(self.after_departure.at(fixed.ranks.with(man, men)).row());
        }
        for &(other_men, to) in &men_moves.crownings {
            if let Some(after) = self.after_crowning.as_ref().filter(|_| fixed.empty_lanes.has(to))
            {
                let kings =
                    context.group(context.fixed, king).add(fixed.ranks.of(king), to as usize);
                let row: R = after.at(fixed.ranks.with(man, other_men).with(king, kings)).row();
                best = best.max(row.keep(!R::Word::bit(to)));
            }
        }
        if let Some(after) = &self.after_lane_crowning {
            let crowned = after.at(fixed.ranks);
            for &(to, from_lanes) in &context.lane_moves.crownings {
                let from_lanes = from_lanes.when(fixed.empty_lanes.has(to as u32));
                best = best.max(R::splat(crowned.cell(to)).keep(from_lanes));
            }
        }
        best
    }
}

impl<R: Row> Mover<R::Cell> for Opener<'_, R> {
    fn open(&self, part: Part<R::Cell>, men_moves: &MenMoves<R::Cell>) -> Result<(), Stop> {
        R::enable(
            #[inline(always)]
            || self.open_part(part, men_moves),
        )
    }

    fn sweep(&self, part: Part<R::Cell>, other_side: &[R::Cell], men: [u32; 2]) {
        R::enable(
            #[inline(always)]
            || self.context.sweep::<R>(part, other_side, (self.mover, men)),
        );
    }
}
