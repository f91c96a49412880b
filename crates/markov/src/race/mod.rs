//! Snakes and ladders: players throw a die in turn, and the first to the goal wins.

mod file;
mod wins;

use std::collections::BTreeMap;

use dashu_int::UBig;
use foregone_core::{Budget, Stop};

use crate::Chain;

pub use file::{Die, parse};
pub use wins::wins;

/// The greatest square, and the greatest throw.
pub const MOST_SQUARES: u32 = 1_000_000;

/// What a throw past the goal does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// It wastes the turn.
    #[default]
    Stay,
    /// It counts back from the goal, and then takes any snake or ladder.
    Bounce,
    /// It wins.
    Pass,
}

impl Finish {
    /// Each rule with its name.
    const NAMED: [(&str, Self); 3] =
        [("stay", Self::Stay), ("bounce", Self::Bounce), ("pass", Self::Pass)];
}

/// A board, a die and a finish.
#[derive(Clone, Debug)]
pub struct Race {
    /// Where each player starts. It is below the goal.
    pub start: u32,
    /// The last square.
    pub goal: u32,
    /// Where each ladder and snake leads. A turn takes at most one.
    pub jumps: BTreeMap<u32, u32>,
    /// The die.
    pub die: Die,
    /// What a throw past the goal does.
    pub finish: Finish,
}

impl Race {
    /// Milton Bradley's Chutes and Ladders.
    pub fn chutes() -> Self {
        let ladders = [
            (1, 38),
            (4, 14),
            (9, 31),
            (21, 42),
            (28, 84),
            (36, 44),
            (51, 67),
            (71, 91),
            (80, 100),
        ];
        let chutes = [
            (16, 6),
            (47, 26),
            (49, 11),
            (56, 53),
            (62, 19),
            (64, 60),
            (87, 24),
            (93, 73),
            (95, 75),
            (98, 78),
        ];
        let jumps = ladders.into_iter().chain(chutes).collect();
        Self { start: 0, goal: 100, jumps, die: Die::plain(6), finish: Finish::Stay }
    }

    /// Where a throw from a square ends.
    fn after(&self, square: u32, throw: u32) -> u32 {
        let landing = match (square + throw, self.finish) {
            (reached, _) if throw > 0 && reached <= self.goal => reached,
            (reached, Finish::Bounce) if throw > 0 => (2 * self.goal).saturating_sub(reached),
            (_, Finish::Pass) if throw > 0 => self.goal,
            _ => return square,
        };
        self.jumps.get(&landing).copied().unwrap_or(landing)
    }

    /// One player's chain, with a state for each square.
    pub fn chain(&self, budget: &Budget) -> Result<Chain, Stop> {
        if 24 * u64::from(self.goal) * self.die.throws.len() as u64 > budget.memory {
            return Err(Stop::OutOfMemory);
        }
        let mut chain = Chain::default();
        for square in 0..self.goal {
            budget.check()?;
            chain.push(
                self.die
                    .throws
                    .iter()
                    .map(|(throw, ways)| (self.after(square, *throw), ways.clone())),
            );
        }
        chain.push([(self.goal, UBig::ONE)]);
        Ok(chain)
    }
}
