//! A set of squares in one machine word or two.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Add, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Shl, Shr};

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// `u64` or `u128`.
pub trait Word:
    Copy
    + Default
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + 'static
    + From<u32>
    + FromBytes
    + IntoBytes
    + Immutable
    + KnownLayout
    + Add<Output = Self>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The width of the word.
    const BITS: u32;
    /// No squares.
    const EMPTY: Self;

    /// The set of one square.
    fn bit(place: u32) -> Self;
    /// The number of squares.
    fn count(self) -> u32;
    /// The lowest square of a set that is not empty.
    fn lowest(self) -> u32;
    /// The set without its lowest square.
    fn without_lowest(self) -> Self;
    /// Moves every bit up, wrapping round.
    fn rotate(self, places: u32) -> Self;
    /// The lowest 32 bits.
    fn low_u32(self) -> u32;
    /// The low bits of a wider word.
    fn truncate(wide: u128) -> Self;
    /// The low half of the product.
    fn times(self, other: Self) -> Self;

    /// Whether there is any square.
    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    /// Whether a square is in the set.
    #[inline(always)]
    fn has(self, place: u32) -> bool {
        (self & Self::bit(place)).any()
    }

    /// The set itself if `condition` holds, and otherwise the empty set.
    #[inline(always)]
    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::EMPTY }
    }

    /// The squares in ascending order.
    #[inline(always)]
    fn places(self) -> Places<Self> {
        Places(self)
    }
}

/// The members of a [`Word`].
#[derive(Clone)]
pub struct Places<W>(W);

impl<W: Word> Iterator for Places<W> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if !self.0.any() {
            return None;
        }
        let place = self.0.lowest();
        self.0 = self.0.without_lowest();
        Some(place)
    }
}

macro_rules! impl_word {
    ($word:ty) => {
        impl Word for $word {
            const BITS: u32 = <$word>::BITS;
            const EMPTY: Self = 0;

            #[inline(always)]
            fn bit(place: u32) -> Self {
                1 << place
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn rotate(self, places: u32) -> Self {
                self.rotate_left(places)
            }

            #[inline(always)]
            fn low_u32(self) -> u32 {
                self as u32
            }

            #[inline(always)]
            fn truncate(wide: u128) -> Self {
                wide as $word
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    };
}

impl_word!(u64);
impl_word!(u128);
