//! A row: one cell for each square that the lane piece can stand on.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU8, AtomicU16, Ordering};

use foregone_core::Cell;
use foregone_core::simd::{Vector, WIDTH};
use foregone_draughts::Word;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// The lanes of the widest row.
pub(super) const MOST_LANES: usize = 128;

/// A cell that threads can write side by side.
pub(super) trait SharedCell: Cell + FromBytes + IntoBytes + Immutable + KnownLayout {
    type Atomic: FromBytes + IntoBytes + KnownLayout + Sync;

    fn put(self, place: &Self::Atomic);
    fn get(place: &Self::Atomic) -> Self;
}

impl SharedCell for u8 {
    type Atomic = AtomicU8;

    #[inline(always)]
    fn put(self, place: &AtomicU8) {
        place.store(self, Ordering::Relaxed);
    }

    #[inline(always)]
    fn get(place: &AtomicU8) -> Self {
        place.load(Ordering::Relaxed)
    }
}

impl SharedCell for u16 {
    type Atomic = AtomicU16;

    #[inline(always)]
    fn put(self, place: &AtomicU16) {
        place.store(self, Ordering::Relaxed);
    }

    #[inline(always)]
    fn get(place: &AtomicU16) -> Self {
        place.load(Ordering::Relaxed)
    }
}

/// The operations of a [`Vector`] on a whole row. In a mask, bit `n` stands for lane `n`.
pub(super) trait Row: Copy + Send + Sync {
    type Cell: SharedCell;
    /// Holds a mask of lanes, or a bitboard.
    type Word: Word;
    /// A row in memory.
    type Cells: Copy + Send + Sync;
    const LANES: usize;

    /// Cuts cells into rows.
    fn rows(cells: &[Self::Cell]) -> &[Self::Cells];
    fn rows_mut(cells: &mut [Self::Cell]) -> &mut [Self::Cells];
    /// The cells of some rows.
    fn cells(rows: &[Self::Cells]) -> &[Self::Cell];
    fn read(row: &Self::Cells) -> Self;
    fn write(self, row: &mut Self::Cells);
    fn enable<T>(work: impl FnOnce() -> T) -> T;
    /// The row that starts at cell `at`.
    #[inline(always)]
    fn load(cells: &[Self::Cell], at: usize) -> Self {
        Self::read(&Self::rows(&cells[at..at + Self::LANES])[0])
    }

    fn splat(cell: Self::Cell) -> Self;
    fn max(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn differing(self, other: Self) -> Self::Word;
    fn select(self, mask: Self::Word, other: Self) -> Self;
    fn select_filled(self, test: Self, other: Self) -> Self;
    fn parent(self) -> Self;
    /// Works on each pair of cells, in a loop that the compiler makes vectors of.
    fn mix(self, other: Self, work: impl Fn(Self::Cell, Self::Cell) -> Self::Cell) -> Self;

    #[inline(always)]
    fn holes() -> Self {
        Self::splat(Self::Cell::HOLE)
    }

    /// The row with holes outside `mask`.
    #[inline(always)]
    fn keep(self, mask: Self::Word) -> Self {
        self.select(mask, Self::holes())
    }
}

/// A row made of `N` vectors.
#[derive(Clone, Copy)]
pub(super) struct Vectors<V, W, const N: usize>([V; N], PhantomData<W>);

/// Builds a row vector by vector. A closure would not inherit the enabled instructions.
macro_rules! each_vector {
    (|$at:ident| $vector:expr) => {{
        let mut row = Self::holes();
        for ($at, vector) in row.0.iter_mut().enumerate() {
            *vector = $vector;
        }
        row
    }};
}

/// Implements operations that only hand each vector to the operation of the same name.
macro_rules! cell_by_cell {
    ($($name:ident($($other:ident),*))*) => {$(
        #[inline(always)]
        fn $name(self $(, $other: Self)*) -> Self {
            each_vector!(|at| self.0[at].$name($($other.0[at]),*))
        }
    )*};
}

impl<V: Vector<Cell: SharedCell>, W: Word, const N: usize> Row for Vectors<V, W, N> {
    type Cell = V::Cell;
    type Word = W;
    type Cells = [[V::Cell; WIDTH]; N];
    const LANES: usize = N * WIDTH;

    #[inline(always)]
    fn enable<T>(work: impl FnOnce() -> T) -> T {
        V::enable(work)
    }

    #[inline(always)]
    fn rows(cells: &[V::Cell]) -> &[Self::Cells] {
        cells.as_chunks().0.as_chunks().0
    }

    #[inline(always)]
    fn rows_mut(cells: &mut [V::Cell]) -> &mut [Self::Cells] {
        cells.as_chunks_mut().0.as_chunks_mut().0
    }

    #[inline(always)]
    fn cells(rows: &[Self::Cells]) -> &[V::Cell] {
        rows.as_flattened().as_flattened()
    }

    #[inline(always)]
    fn read(row: &Self::Cells) -> Self {
        each_vector!(|at| V::load(&row[at]))
    }

    #[inline(always)]
    fn write(self, row: &mut Self::Cells) {
        for (vector, part) in self.0.into_iter().zip(row) {
            vector.store(part);
        }
    }

    #[inline(always)]
    fn splat(cell: V::Cell) -> Self {
        Self([V::splat(cell); N], PhantomData)
    }

    cell_by_cell! { max(other) and(other) select_filled(test, other) parent() }

    #[inline(always)]
    fn mix(self, other: Self, work: impl Fn(V::Cell, V::Cell) -> V::Cell) -> Self {
        each_vector!(|at| {
            let [mut own, mut others] = [[V::Cell::HOLE; WIDTH]; 2];
            self.0[at].store(&mut own);
            other.0[at].store(&mut others);
            for lane in 0..WIDTH {
                own[lane] = work(own[lane], others[lane]);
            }
            V::load(&own)
        })
    }

    #[inline(always)]
    fn differing(self, other: Self) -> W {
        let mut mask = W::EMPTY;
        for at in 0..N {
            mask |= W::from(!self.0[at].equal(other.0[at])) << (at * WIDTH) as u32;
        }
        mask
    }

    #[inline(always)]
    fn select(self, mask: W, other: Self) -> Self {
        let part = |at: usize| (mask >> (at * WIDTH) as u32).low_u32();
        each_vector!(|at| self.0[at].select(part(at), other.0[at]))
    }
}
