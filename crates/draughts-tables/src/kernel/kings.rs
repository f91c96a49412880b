//! Moves of the fixed kings. A move leaves the lane alone, so it leads to another row of the block.

use foregone_core::Cell;
use foregone_draughts::{Bitboards, Direction, Form, Word};

use super::group::Group;
use super::row::Row;

/// For each placement of one side's fixed kings, the rows that one move leads to.
pub(super) struct KingMoves {
    kings: usize,
    starts: Vec<usize>,
    /// How many rows away each move leads.
    shifts: Vec<i32>,
    /// For flying kings, whether each move is the first step along its diagonal.
    first_steps: Vec<bool>,
}

/// The moves of kings that do not fly: four for each king, some of them repeats.
#[derive(Clone, Copy)]
pub(super) struct KingSteps<'a> {
    kings: usize,
    shifts: &'a [[i32; 4]],
}

impl KingMoves {
    /// `groups` ends with the side's fixed kings, whose ranks lie `stride` rows apart.
    ///
    /// Only those kings block here. A move onto any other piece reads a hole.
    pub(super) fn new<W: Word>(game: &Bitboards<W>, groups: &[Group<W>], stride: usize) -> Self {
        let (kings, flies) = (&groups[groups.len() - 1], game.rules().flying_kings);
        let (mut starts, mut shifts, mut first_steps) = (vec![0], Vec::new(), Vec::new());
        for (rank, placement) in (0..).zip(&kings.placements) {
            let (start, empty) = (shifts.len(), game.squares() & !placement.bits);
            for king in kings.members(rank) {
                for direction in Direction::ALL {
                    let (mut to, mut is_first) = (game.step(W::bit(king.place), direction), true);
                    while (to & empty).any() && (is_first || flies) {
                        let after =
                            groups[kings.size - 1].add(king.rest, game.index_of(to.lowest()));
                        shifts.push((after as i32 - rank as i32) * stride as i32);
                        first_steps.extend(flies.then_some(is_first));
                        (to, is_first) = (game.step(to, direction), false);
                    }
                }
            }
            // Kings that leave a square empty always have a step to repeat.
            if let Some(&repeat) = shifts.get(start).filter(|_| !flies) {
                shifts.resize(start + 4 * kings.size, repeat);
            }
            starts.push(shifts.len());
        }
        Self { kings: kings.size, starts, shifts, first_steps }
    }

    /// How many rows away each move from a placement leads.
    #[inline(always)]
    pub(super) fn shifts(&self, rank: usize) -> &[i32] {
        &self.shifts[self.starts[rank]..self.starts[rank + 1]]
    }

    #[inline(always)]
    pub(super) fn steps(&self) -> KingSteps<'_> {
        KingSteps { kings: self.kings, shifts: self.shifts.as_chunks().0 }
    }

    /// The best child of each lane of `row`, whose flying kings have `rank`.
    #[inline(always)]
    pub(super) fn best_slide<R: Row>(&self, other_side: &[R::Cells], row: usize, rank: usize) -> R {
        let (mut best, mut previous) = (R::holes(), R::holes());
        for (&shift, &is_first) in
            self.shifts(rank).iter().zip(&self.first_steps[self.starts[rank]..])
        {
            // A slide goes on only in the lanes where the square before was free.
            let is_clear = previous.max(R::splat(R::Cell::truncate(is_first.into())));
            let child = R::read(&other_side[row.wrapping_add_signed(shift as isize)]);
            previous = child.select_filled(is_clear, R::holes());
            best = best.max(previous);
        }
        best
    }
}

impl KingSteps<'_> {
    /// The best child of each lane of `row`, whose kings have `rank`.
    #[inline(always)]
    pub(super) fn best<R: Row>(self, other_side: &[R::Cells], row: usize, rank: usize) -> R {
        let after = |shift: i32| &other_side[row.wrapping_add_signed(shift as isize)];
        let mut best = R::holes();
        for &[a, b, c, d] in &self.shifts[rank * self.kings..][..self.kings] {
            best = best.max(R::read(after(a)).max(R::read(after(b))));
            best = best.max(R::read(after(c)).max(R::read(after(d))));
        }
        best
    }
}
