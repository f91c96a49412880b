//! The work of the four things that a search may have to show of a position.

use foregone_core::{Bounds, Outcome};
use foregone_draughts_engine::{OUTPUTS, UNIT};

/// Lines transpose, so in a network's targets all but the hardest move count for only this share.
const TAUGHT_SHARE: f32 = 0.9;

/// A search gives a logarithm the first of these weights up to [`NEAR`], and the second beyond.
/// Large works are less sure, and far too large, as they count a position once for each way to it.
const TRUST: [f32; 2] = [0.55, 0.22];
const NEAR: f32 = 6.0;

/// The logarithms of the work to show that the mover wins, does not win, loses and does not lose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Work(pub [f32; 4]);

impl Work {
    /// The logarithm of the work to show what a table already shows.
    pub const LEAST: f32 = -2.0;
    /// The logarithm of the work to show what is false, or far out of reach.
    pub const MOST: f32 = 26.0;
    /// That of a position of which nothing can be shown.
    pub const HARD: Self = Self([Self::MOST; 4]);
    /// A network's output of 1 stands for this much more than one of 0, which is half of the most.
    pub const SCALE: f32 = 6.0;

    /// The same, with what some bounds settle.
    #[inline]
    #[must_use]
    pub fn within(self, bounds: Bounds) -> Self {
        let [wins, holds] = [Outcome::ANY_WIN, Outcome::Draw]
            .map(|target| bounds.settle(target).map(|it| it >= target));
        let is_true = [wins, wins.map(|it| !it), holds.map(|it| !it), holds];
        Self(std::array::from_fn(|at| {
            is_true[at].map_or(self.0[at], |it| if it { Self::LEAST } else { Self::MOST })
        }))
    }

    /// The logarithms that a search goes by. The closer they are, the sooner it tries a move that
    /// looks worse.
    #[inline]
    pub fn trusted(self) -> [f32; 4] {
        self.0.map(|log| TRUST[0] * log.min(NEAR) + TRUST[1] * (log - NEAR).max(0.0))
    }

    /// The work that is trusted as some logarithms.
    pub fn from_trusted(logs: [f32; 4]) -> Self {
        Self(logs.map(|it| (it / TRUST[0]).min(NEAR) + (it - TRUST[0] * NEAR).max(0.0) / TRUST[1]))
    }

    /// The work that a network's outputs stand for.
    #[inline]
    pub fn from_outputs(outputs: [i32; OUTPUTS]) -> Self {
        let log =
            |output: i32| Self::MOST / 2.0 + output as f32 * (Self::SCALE / (UNIT * UNIT) as f32);
        Self(outputs.map(|it| log(it).clamp(0.0, Self::MOST)))
    }

    /// The work for a position, from that of each move's. The mover needs one good move, and its
    /// opponent an answer to all.
    pub fn above(children: &[Self]) -> Self {
        if let &[Self([wins, does_not_win, loses, does_not_lose])] = children {
            return Self([loses, does_not_lose, wins, does_not_win]);
        }
        let each = |goal: usize| children.iter().map(move |child| child.0[goal ^ 2]);
        let one = |goal| each(goal).fold(Self::MOST, f32::min).exp();
        let all = |goal| {
            let works = each(goal).map(f32::exp);
            let (most, sum) = works.fold((0.0, 0.0), |(most, sum), it| (it.max(most), sum + it));
            most + (sum - most) * TAUGHT_SHARE
        };
        Self([one(0), all(1), all(2), one(3)].map(|work| (1.0 + work).ln().min(Self::MOST)))
    }
}
