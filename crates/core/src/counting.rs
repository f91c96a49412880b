//! Drawing rules. Each has up to three counts of plies, and the game is drawn when one runs out,
//! unless the last ply has ended it. Some moves *reset* a count.
//!
//! A table of resets holds the plies until the next reset that keeps the value, or until the end.
//! Cells tie a win to an odd number, so d such plies are stored as `Win(2d + 1)` or `Loss(2d)`.

use std::cmp::Ordering;

use crate::{Game, Outcome};

/// The plies that are left on each count.
pub type Left = [u32; 3];

/// What is left on a count that is not running.
pub const NO_LIMIT: u32 = 1 << 29;

/// A game that may have a drawing rule.
pub trait Counted: Game + Clone + Send + 'static {
    /// The game without it.
    #[must_use]
    fn plain(&self) -> Self;

    /// The position as that game has it. Under the rule, its counts have just begun.
    fn uncounted(&self, position: &Self::Position) -> Self::Position;

    /// What a position has left.
    fn left(&self, position: &Self::Position) -> Left;

    /// The counts that the move between two positions resets.
    fn resets(&self, parent: &Self::Position, child: &Self::Position) -> [bool; 3];

    /// The fewest plies that any count starts with.
    fn least_limit(&self) -> u32;

    /// The count that a position's table of resets is for.
    fn tabled(&self, _position: &Self::Position) -> usize {
        0
    }

    /// The plies of a game that no count can cut short.
    fn safe_plies(&self, left: Left) -> u32 {
        left.into_iter().fold(self.least_limit(), u32::min)
    }

    /// What a table of resets holds for a move, given what it holds for the position after it.
    fn stored_worth(&self, [parent, child]: [&Self::Position; 2], stored: Outcome) -> Outcome {
        let count = self.tabled(parent);
        let is_reset = self.resets(parent, child)[count] || self.tabled(child) != count;
        let plies = plies_to_reset(stored).map(|it| if is_reset { 1 } else { it + 1 });
        match plies.filter(|&it| it <= self.left(parent)[count]) {
            Some(plies) if stored < Outcome::Draw => Outcome::Win(2 * plies + 1),
            Some(plies) => Outcome::Loss(2 * plies),
            None => Outcome::Draw,
        }
    }
}

/// What is left after a move, given what the next position would start with.
pub fn after(left: Left, resets: [bool; 3], fresh: Left) -> Left {
    std::array::from_fn(|count| match resets[count] || left[count] == NO_LIMIT {
        true => fresh[count],
        false => fresh[count].min(left[count].saturating_sub(1)),
    })
}

/// The plies that a table of resets stores, unless the position is drawn.
pub fn plies_to_reset(stored: Outcome) -> Option<u32> {
    stored.plies().map(|it| it / 2)
}

/// The value that follows from that, with so many plies left on its count.
pub fn value_within(stored: Outcome, left: u32) -> Ordering {
    if plies_to_reset(stored) <= Some(left) { stored.sign() } else { Ordering::Equal }
}
