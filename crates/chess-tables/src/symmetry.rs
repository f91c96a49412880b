//! The eight ways to turn or reflect the board.

use cozy_chess::Square;

/// Bit 0 exchanges the wings, bit 1 the sides' ends, and then bit 2 reflects in a1-h8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Symmetry(pub(crate) u8);

impl Symmetry {
    pub(crate) const IDENTITY: Self = Self(0);

    /// Pawns leave only the exchange of the wings.
    pub(crate) fn all(has_pawns: bool) -> impl Iterator<Item = Self> + Clone {
        (0..if has_pawns { 2 } else { 8 }).map(Self)
    }

    /// The bits of a square's number that it flips.
    #[inline(always)]
    pub(crate) fn flips(self) -> usize {
        [0, 0o07, 0o70, 0o77][usize::from(self.0 & 3)]
    }

    #[inline(always)]
    pub(crate) fn transposes(self) -> bool {
        self.0 & 4 != 0
    }

    #[inline(always)]
    pub(crate) fn of_number(self, square: usize) -> usize {
        let flipped = square ^ self.flips();
        (if self.transposes() { flipped >> 3 | flipped << 3 } else { flipped }) & 63
    }

    #[inline(always)]
    pub(crate) fn of(self, square: Square) -> Square {
        Square::ALL[self.of_number(square as usize)]
    }

    /// Only the two quarter turns are not their own inverses.
    pub(crate) fn inverse(self) -> Self {
        if matches!(self.0, 5 | 6) { Self(self.0 ^ 3) } else { self }
    }
}
