//! An outcome packed in one or two bytes, for games where the last player to move wins.
//!
//! ```text
//! byte      0     1    2   ...  126    127    128  ...  253   254    255
//! meaning  hole  W1   W3   ...  W251   draw   L252 ...  L2    L0    spare
//! ```
//!
//! A greater cell is a better position to leave the opponent in, so the best move is an unsigned
//! maximum, and a hole never wins that maximum. Two-byte cells follow the same pattern.

use crate::Outcome;

/// A table cell: `u8` or `u16`.
pub trait Cell: Copy + Ord + Default + Send + Sync + Into<u32> + std::fmt::Debug + 'static {
    /// No position, or no move.
    const HOLE: Self;
    /// A draw.
    const DRAW: Self;
    /// Never an outcome. Its parent is a hole.
    const SPARE: Self;
    /// The greatest distance that fits. It is a loss, and the win above it does not fit.
    const MAX_PLIES: u32;

    /// Keeps the low bits.
    fn truncate(value: u32) -> Self;

    /// The cell of a position whose greatest child is `self`.
    #[inline(always)]
    fn parent(self) -> Self {
        let (child, draw): (u32, u32) = (self.into(), Self::DRAW.into());
        Self::truncate((2 * draw + u32::from(child > draw)).wrapping_sub(child))
    }

    /// Packs an outcome, unless its distance is too long or has the wrong parity.
    #[inline]
    fn pack(outcome: Outcome) -> Option<Self> {
        match outcome {
            Outcome::Draw => Some(Self::DRAW),
            Outcome::Win(plies) if plies % 2 == 1 && plies < Self::MAX_PLIES => {
                Some(Self::truncate(1 + plies / 2))
            }
            Outcome::Loss(plies) if plies % 2 == 0 && plies <= Self::MAX_PLIES => {
                Some(Self::truncate(2 * Self::DRAW.into() - plies / 2))
            }
            _ => None,
        }
    }

    /// Unpacks the cell, unless it is a hole or spare.
    #[inline]
    fn outcome(self) -> Option<Outcome> {
        let (cell, draw): (u32, u32) = (self.into(), Self::DRAW.into());
        match cell.cmp(&draw) {
            _ if self == Self::HOLE || self == Self::SPARE => None,
            std::cmp::Ordering::Less => Some(Outcome::Win(2 * cell - 1)),
            std::cmp::Ordering::Equal => Some(Outcome::Draw),
            std::cmp::Ordering::Greater => Some(Outcome::Loss(2 * (2 * draw - cell))),
        }
    }

    /// The same outcome in another width. The distance must fit there.
    #[inline(always)]
    fn resize<To: Cell>(self) -> To {
        let (cell, draw, new_draw): (u32, u32, u32) =
            (self.into(), Self::DRAW.into(), To::DRAW.into());
        To::truncate(match cell.cmp(&draw) {
            std::cmp::Ordering::Less => cell,
            std::cmp::Ordering::Equal => new_draw,
            std::cmp::Ordering::Greater => (cell + 2 * new_draw).wrapping_sub(2 * draw),
        })
    }
}

macro_rules! impl_cell {
    ($word:ty) => {
        impl Cell for $word {
            const HOLE: Self = 0;
            const DRAW: Self = <$word>::MAX / 2;
            const SPARE: Self = <$word>::MAX;
            const MAX_PLIES: u32 = <$word>::MAX as u32 - 3;

            #[inline(always)]
            fn truncate(value: u32) -> Self {
                value as $word
            }
        }
    };
}

impl_cell!(u8);
impl_cell!(u16);

#[cfg(test)]
mod tests {
    use super::*;

    fn check_every_cell<C: Cell>() {
        let mut previous = None;
        for cell in (1..C::SPARE.into()).map(C::truncate) {
            let outcome = cell.outcome().unwrap();
            assert_eq!(C::pack(outcome), Some(cell));
            assert_eq!(cell.resize::<u16>().outcome(), Some(outcome));
            assert_eq!(cell.resize::<u16>().resize::<C>(), cell);
            assert!(previous < Some(outcome.for_parent()));
            previous = Some(outcome.for_parent());
            if outcome != Outcome::Loss(C::MAX_PLIES) {
                assert_eq!(cell.parent().outcome(), Some(outcome.for_parent()));
            }
        }
        assert_eq!(C::HOLE.parent().outcome(), Some(Outcome::Loss(0)));
        assert_eq!(C::SPARE.parent(), C::HOLE);
        assert_eq!(C::pack(Outcome::Win(C::MAX_PLIES + 1)), None);
    }

    #[test]
    fn cells_agree_with_outcomes() {
        check_every_cell::<u8>();
        check_every_cell::<u16>();
    }
}
