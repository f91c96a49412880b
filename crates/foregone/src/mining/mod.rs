//! Picks positions from the tables: the longest wins, zugzwangs, only moves and puzzles.

mod lines;
mod picking;

use std::ops::{Bound, RangeBounds, RangeInclusive};

use foregone_core::{Error, Options, words};
use foregone_present::report::{PositionList, Value};
pub(crate) use picking::find;

use crate::handles::Game;

/// The positions that a list has unless it is given a limit, and the most that it can have.
const USUAL_LIMIT: usize = 10_000;
const MOST_POSITIONS: usize = 1_000_000;

/// Which positions [`Game::find`] lists. A position must meet all that is set.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Criteria {
    is_longest: bool,
    is_zugzwang: bool,
    has_only_move: bool,
    is_puzzle: bool,
    has_solutions: bool,
    value: Option<Value>,
    plies: Option<RangeInclusive<u32>>,
    limit: Option<usize>,
    seed: Option<u64>,
}

impl Criteria {
    /// Any position, in the order of the table.
    pub fn new() -> Self {
        Self::default()
    }

    /// The longest wins first, or the longest losses where no win could match. With no limit, it
    /// lists all of the greatest length.
    pub fn longest(self, is_longest: bool) -> Self {
        Self { is_longest, ..self }
    }

    /// Positions in which whoever moves does worse than if the other side had to.
    pub fn zugzwang(self, is_zugzwang: bool) -> Self {
        Self { is_zugzwang, ..self }
    }

    /// Wins and draws that one of several moves keeps.
    pub fn only_move(self, has_only_move: bool) -> Self {
        Self { has_only_move, ..self }
    }

    /// Positions with a value for the side to move.
    pub fn value(self, value: impl Into<Option<Value>>) -> Self {
        Self { value: value.into(), ..self }
    }

    /// Wins and losses of so many plies.
    pub fn plies(self, plies: impl RangeBounds<u32>) -> Self {
        let first = match plies.start_bound() {
            Bound::Included(&first) => Some(first),
            Bound::Excluded(before) => before.checked_add(1),
            Bound::Unbounded => Some(0),
        };
        let last = match plies.end_bound() {
            Bound::Included(&last) => Some(last),
            Bound::Excluded(after) => after.checked_sub(1),
            Bound::Unbounded => Some(u32::MAX),
        };
        let (first, last) = first.zip(last).unwrap_or((1, 0));
        Self { plies: Some(first..=last), ..self }
    }

    /// So many wins, with their solutions, that have one winning move at each turn and a key that
    /// is not the natural move. They are picked at random, by the seed or else by 0.
    pub fn puzzles(self, count: usize) -> Self {
        Self { is_puzzle: true, has_solutions: true, limit: Some(count), ..self }
    }

    /// The most positions, up to a million. It is otherwise 10,000.
    pub fn limit(self, limit: impl Into<Option<usize>>) -> Self {
        Self { limit: limit.into(), ..self }
    }

    /// Takes the positions in a random order, which is the same for the same seed.
    pub fn seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Whether each position gets its line of best play.
    pub fn solutions(self, has_solutions: bool) -> Self {
        Self { has_solutions, ..self }
    }
}

impl Game {
    /// Lists positions of a material in draughts or chess, one for each class of symmetric ones.
    /// The material has the side to move first, as in `KKvKM` or `KQvKR`. Missing tables are built,
    /// unless the options forbid it.
    pub fn find(
        &self,
        material: &str,
        criteria: &Criteria,
        options: &Options,
    ) -> Result<PositionList, Error> {
        let (cause, fix) = match criteria {
            Criteria { limit: Some(limit), .. } if !(1..=MOST_POSITIONS).contains(limit) => (
                format!("a list cannot have {} positions", words::grouped(limit)),
                format!("ask for from 1 to {}", words::grouped(MOST_POSITIONS)),
            ),
            Criteria { plies: Some(plies), .. } if plies.is_empty() => {
                ("the range of plies is empty".to_owned(), "give the lower end first".to_owned())
            }
            Criteria { value: Some(Value::Unknown), .. } => (
                "a table has no unknown value".to_owned(),
                "ask for a win, a draw or a loss".to_owned(),
            ),
            _ => return self.0.clone().find(material, criteria, options),
        };
        Err(Error::input(cause, fix))
    }
}
