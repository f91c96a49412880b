//! The work of the four things that a search may have to show of a position.

use foregone_core::Outcome;

/// The logarithm of the work to show what a table already shows.
const LEAST: f32 = -2.0;
/// The logarithm of the work to show what is false, or far out of reach.
const MOST: f32 = 20.0;
/// Lines transpose, so all but the hardest move count for only this share of their work.
const SIBLING_SHARE: f32 = 0.5;

/// The logarithms of the work to show that the mover wins, does not win, loses and does not lose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Work(pub [f32; 4]);

impl Work {
    /// The work for a position whose outcome is known.
    pub fn known(outcome: Outcome) -> Self {
        let sign = outcome.sign() as i8;
        Self(
            [sign > 0, sign <= 0, sign < 0, sign >= 0]
                .map(|holds| if holds { LEAST } else { MOST }),
        )
    }

    /// The work that a network's outputs stand for.
    pub fn from_outputs(outputs: [f32; 4]) -> Self {
        Self(outputs.map(|output| (LEAST + (MOST - LEAST) * output).clamp(LEAST, MOST)))
    }

    /// The work for a position, from that of each move's. The mover needs one good move, and its
    /// opponent an answer to all.
    pub fn above(children: &[Self]) -> Self {
        let each = |goal: usize| children.iter().map(move |child| child.0[goal ^ 2]);
        let one = |goal| each(goal).fold(MOST, f32::min).exp();
        let all = |goal| {
            let works = each(goal).map(f32::exp);
            let (most, sum) = works.fold((0.0, 0.0), |(most, sum), it| (it.max(most), sum + it));
            most + (sum - most) * SIBLING_SHARE
        };
        Self([one(0), all(1), all(2), one(3)].map(|work| (1.0 + work).ln().min(MOST)))
    }
}
