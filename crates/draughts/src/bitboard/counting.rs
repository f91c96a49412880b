//! Counts the moves of many positions without listing any. The loops have no branch that depends
//! on a position, so the compiler gives each position a lane of a vector.

use foregone_core::{Game, TooManyMoves};

use super::{BitPosition, Bitboards, Word};
use crate::board::{Direction, Side};
use crate::rules::{LastRow, Priority};

/// The positions that are counted together.
const BATCH: usize = 64;

impl<W: Word> Bitboards<W> {
    #[inline(always)]
    pub(super) fn count_side_by_side(
        &self,
        positions: &[BitPosition<W>],
    ) -> Result<u64, TooManyMoves> {
        let mut total = 0;
        for batch in positions.chunks(BATCH) {
            let side = batch[0].to_move;
            let [mut men, mut kings, mut prey, mut empty] = [[W::EMPTY; BATCH]; 4];
            // The positions that are left to the move generator.
            let mut is_hard = 0_u64;
            for (at, position) in batch.iter().enumerate() {
                (men[at], kings[at]) =
                    (position.mover & !position.kings, position.mover & position.kings);
                (prey[at], empty[at]) = (self.prey_of_men(position), self.empty(position));
                let has_prize = self.rules.ranks_kings() && (prey[at] & position.kings).any();
                is_hard |=
                    u64::from(has_prize | kings[at].any() | (position.to_move != side)) << at;
            }
            let (mut counts, mut doubts) = ([0_u64; BATCH], [W::EMPTY; BATCH]);
            for at in 0..BATCH {
                (counts[at], doubts[at]) = self.count_men_moves(side, men[at], prey[at], empty[at]);
            }
            for at in 0..BATCH {
                is_hard |= u64::from(doubts[at].any()) << at;
                total += if is_hard >> at & 1 == 0 { counts[at] } else { 0 };
            }
            for at in is_hard.places() {
                total += self.count_moves(&batch[at as usize])?;
            }
        }
        Ok(total)
    }

    /// The number of moves of some men, unless the second result has a square in it.
    ///
    /// Every man makes its first jump at once, then every second jump. Captures of three pieces,
    /// and routes that meet, are left in doubt.
    #[inline(always)]
    fn count_men_moves(&self, side: Side, men: W, prey: W, empty: W) -> (u64, W) {
        let (rules, last_row) = (&self.rules, self.last_row(side));
        let [left, right] = side.forward();
        let directions = [left, right, right.reverse(), left.reverse()];
        let backward = (!W::EMPTY).when(rules.backward_capture);
        let going_on = !last_row.when(rules.last_row == LastRow::Stop);
        let launch = |direction: Direction| {
            self.step(self.step(empty, direction.reverse()) & prey, direction.reverse())
        };
        let launches = [
            launch(left),
            launch(right),
            launch(directions[2]) & backward,
            launch(directions[3]) & backward,
        ];
        let jump = |from: W, way: usize| {
            self.step(self.step(from & launches[way], directions[way]), directions[way])
        };
        // Each bit is one route, kept under the direction of its last jump. None may turn back.
        let first = [jump(men, 0), jump(men, 1), jump(men, 2), jump(men, 3)];
        let ([mut firsts, mut seconds, mut stopped], mut doubt) = ([0; 3], W::EMPTY);
        for way in 0..4 {
            let [a, b, c] = [first[way], first[way ^ 1], first[way ^ 2]];
            let second = jump((a | b | c) & going_on, way);
            let onward = (launches[way] | launches[way ^ 1] | launches[way ^ 2]) & going_on;
            doubt |= (a & b | (a | b) & c) & launches[way] | second & onward;
            doubt |= (a | second) & last_row.when(rules.last_row == LastRow::King);
            firsts += u64::from(a.count());
            stopped += u64::from((a & !onward).count());
            seconds += u64::from(second.count());
        }
        let steps =
            (self.step(men, left) & empty).count() + (self.step(men, right) & empty).count();
        let captures = if seconds == 0 || rules.priority == Priority::Free {
            seconds + stopped
        } else {
            seconds
        };
        (if firsts == 0 { steps.into() } else { captures }, doubt)
    }
}
