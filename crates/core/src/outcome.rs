//! The exact value of a position.

use std::cmp::Ordering;

/// The result of perfect play for the side to move, with the plies until the game ends.
///
/// Outcomes are ordered by the mover's preference: a quick win is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The mover wins in this many plies.
    Win(u32),
    /// Neither side can force a win.
    Draw,
    /// The mover loses in this many plies.
    Loss(u32),
}

impl Outcome {
    /// Below every real win and above a draw, so that reaching it means to win at all.
    pub const ANY_WIN: Self = Self::Win(1 << 30);
    /// Above every real loss and below a draw.
    pub const ANY_LOSS: Self = Self::Loss(1 << 30);

    /// Stands for the plies of a win whose length is not known, as a bound that is never shown. A
    /// search adds its own plies, so that its bounds still fall along a proof.
    pub const UNMEASURED: u32 = 1 << 28;

    /// The outcome of a game that is over, from its [`Outcome::sign`].
    #[inline]
    pub fn ended(sign: Ordering) -> Self {
        match sign {
            Ordering::Greater => Self::Win(0),
            Ordering::Equal => Self::Draw,
            Ordering::Less => Self::Loss(0),
        }
    }

    /// The slowest outcome of a value whose length is not known.
    #[inline]
    pub fn unmeasured(sign: Ordering) -> Self {
        match sign {
            Ordering::Greater => Self::Win(Self::UNMEASURED),
            Ordering::Equal => Self::Draw,
            Ordering::Less => Self::Loss(Self::UNMEASURED),
        }
    }

    /// The least outcome that is better than this.
    #[must_use]
    pub fn just_above(self) -> Self {
        match self {
            Self::Win(plies) => Self::Win(plies.saturating_sub(1)),
            Self::Draw => Self::ANY_WIN,
            _ if self >= Self::ANY_LOSS => Self::Draw,
            Self::Loss(plies) => Self::Loss(plies + 1),
        }
    }

    /// The outcome of the position after a move that is worth this, which is not over in 0 plies.
    #[must_use]
    pub fn for_child(self) -> Self {
        match self {
            _ if self == Self::ANY_WIN => Self::ANY_LOSS,
            _ if self == Self::ANY_LOSS => Self::ANY_WIN,
            Self::Win(plies) => Self::Loss(plies.saturating_sub(1)),
            Self::Draw => Self::Draw,
            Self::Loss(plies) => Self::Win(plies.saturating_sub(1)),
        }
    }

    /// Greater, equal or less for a win, a draw or a loss, however long it takes.
    #[inline]
    pub fn sign(self) -> Ordering {
        self.cmp(&Self::Draw)
    }

    /// What a move to this position is worth to the player who makes it.
    #[must_use]
    #[inline]
    pub fn for_parent(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Draw => Self::Draw,
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }

    /// The plies to the end, unless the game is drawn.
    #[inline]
    pub fn plies(self) -> Option<u32> {
        match self {
            Self::Win(plies) | Self::Loss(plies) => Some(plies),
            Self::Draw => None,
        }
    }

    #[inline]
    fn preference(self) -> i64 {
        const HORIZON: i64 = 1 << 32;
        match self {
            Self::Win(plies) => HORIZON - i64::from(plies),
            Self::Draw => 0,
            Self::Loss(plies) => i64::from(plies) - HORIZON,
        }
    }
}

impl Ord for Outcome {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.preference().cmp(&other.preference())
    }
}

impl PartialOrd for Outcome {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Win(plies) => write!(f, "a win in {plies}"),
            Self::Draw => write!(f, "a draw"),
            Self::Loss(plies) => write!(f, "a loss in {plies}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Outcome::{Draw, Loss, Win};

    #[test]
    fn the_winner_hurries_and_the_loser_delays() {
        assert!([Loss(0), Loss(40), Draw, Win(41), Win(1)].is_sorted());
    }
}
