//! A set of cells in a fixed number of words.

use std::ops::{BitAnd, BitOr};

use foregone_core::Word;

use crate::board::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cells<const N: usize>([u64; N]);

impl<const N: usize> Cells<N> {
    pub(crate) const EMPTY: Self = Self([0; N]);

    #[inline(always)]
    pub(crate) fn has(&self, cell: Cell) -> bool {
        self.0[usize::from(cell) / 64 % N] >> (cell % 64) & 1 == 1
    }

    /// Adds a cell that is missing, or removes one that is there.
    #[inline(always)]
    pub(crate) fn flip(&mut self, cell: Cell) {
        self.0[usize::from(cell) / 64 % N] ^= 1 << (cell % 64);
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, cell: Cell) {
        self.0[usize::from(cell) / 64 % N] |= 1 << (cell % 64);
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// The cells in ascending order.
    #[inline(always)]
    pub(crate) fn iter(self) -> impl Iterator<Item = Cell> {
        (0..N).flat_map(move |at| {
            self.0[at].places().map(move |place| (64 * at) as Cell + place as Cell)
        })
    }

    /// The same cells in another number of words, which hold them all.
    pub(crate) fn resized<const M: usize>(self) -> Cells<M> {
        Cells(std::array::from_fn(|at| self.0.get(at).copied().unwrap_or(0)))
    }
}

impl<const N: usize> FromIterator<Cell> for Cells<N> {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

impl<const N: usize> BitAnd for Cells<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl<const N: usize> BitOr for Cells<N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}
