//! Vectors of 32 cells for each instruction set, chosen at run time.
//!
//! The AVX types are private, and are reached only through [`Instructions::run`] and
//! [`accelerated`], which first ask the processor. So wherever they run, their instructions exist.

#![allow(unsafe_code)]

use crate::Cell;
use crate::bits::gathered;

/// The cells in a [`Vector`].
pub const WIDTH: usize = 32;

/// Cells that are worked on together. In a mask, bit `n` stands for cell `n`.
pub trait Vector: Copy + Send + Sync {
    /// `u8` or `u16`.
    type Cell: Cell;
    /// The same without AVX-512, for code that gains too little to be compiled for both.
    type Basic: Vector<Cell = Self::Cell>;
    /// The same in the form that is quickest to compile, for code that is long and seldom run.
    type Compact: Vector<Cell = Self::Cell>;

    /// Runs `work` with this vector's instructions allowed in all that is inlined into it.
    fn enable<T>(work: impl FnOnce() -> T) -> T;
    /// Reads a vector from memory.
    fn load(cells: &[Self::Cell; WIDTH]) -> Self;
    /// Writes it to memory.
    fn store(self, cells: &mut [Self::Cell; WIDTH]);
    /// The same cell in every place.
    fn splat(cell: Self::Cell) -> Self;
    /// The greater of each pair of cells.
    fn max(self, other: Self) -> Self;
    /// The bits that each pair of cells shares.
    fn and(self, other: Self) -> Self;
    /// The mask of the cells that are equal.
    fn equal(self, other: Self) -> u32;
    /// `self` where the mask is set, and `other` elsewhere.
    fn select(self, mask: u32, other: Self) -> Self;
    /// `self` where `test` is not a hole, and `other` elsewhere.
    fn select_filled(self, test: Self, other: Self) -> Self;
    /// [`Cell::parent`] of each cell.
    fn parent(self) -> Self;
    /// Writes the cells that are not holes to the front of `out`, and returns their number.
    fn store_filled(self, out: &mut [Self::Cell; WIDTH]) -> usize;
}

/// Work that can be done with any vector of byte cells.
pub trait VectorTask {
    /// Its result.
    type Output;

    /// Does the work.
    fn run<V: Vector<Cell = u8>>(self) -> Self::Output;
}

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    /// Plain code that the compiler vectorises for any processor.
    Portable,
    /// x86-64 with AVX2.
    Avx2,
    /// x86-64 with AVX-512 F, BW and VL.
    Avx512,
}

impl Instructions {
    /// Every set, the slowest first.
    pub const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    /// The fastest set that this processor has.
    pub fn best() -> Self {
        Self::ALL.into_iter().rfind(|set| set.is_available()).unwrap_or(Self::Portable)
    }

    /// Whether this processor has the set.
    #[inline]
    pub fn is_available(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
            match self {
                Self::Portable => true,
                Self::Avx2 => avx2,
                Self::Avx512 => avx2 && has!("avx512f") && has!("avx512bw") && has!("avx512vl"),
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            self == Self::Portable
        }
    }

    /// Runs a task with this set, or with the portable one if the processor lacks it.
    pub fn run<T: VectorTask>(self, task: T) -> T::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 if self.is_available() => task.run::<x86::Avx512>(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if self.is_available() => task.run::<x86::Avx2>(),
            _ => task.run::<Portable<u8>>(),
        }
    }
}

/// Runs `work` with the processor's best instructions allowed in all that is inlined into it.
#[inline(always)]
pub fn accelerated<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if Instructions::Avx512.is_available() {
        return x86::Avx512::enable(work);
    } else if Instructions::Avx2.is_available() {
        return x86::Avx2::enable(work);
    }
    work()
}

/// Starts to bring something into the cache, and does not wait for it.
#[inline(always)]
pub fn prefetch<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch reads and writes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(place).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}

/// The vector for any processor and either width of cell. Inlined, it is faster but slow to compile.
#[derive(Clone, Copy)]
pub struct Portable<C, const IS_INLINED: bool = true>([C; WIDTH]);

impl<C: Cell, const IS_INLINED: bool> Portable<C, IS_INLINED> {
    #[inline(always)]
    fn each(make: impl Fn(usize) -> C) -> Self {
        if IS_INLINED { Self::fill(make) } else { Self::fill_out_of_line(make) }
    }

    #[inline(never)]
    fn fill_out_of_line(make: impl Fn(usize) -> C) -> Self {
        Self::fill(make)
    }

    #[inline(always)]
    fn fill(make: impl Fn(usize) -> C) -> Self {
        let mut cells = [C::HOLE; WIDTH];
        for (at, cell) in cells.iter_mut().enumerate() {
            *cell = make(at);
        }
        Self(cells)
    }
}

impl<C: Cell, const IS_INLINED: bool> Vector for Portable<C, IS_INLINED> {
    type Cell = C;
    type Basic = Self;
    type Compact = Portable<C, false>;

    #[inline(always)]
    fn enable<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn load(cells: &[C; WIDTH]) -> Self {
        Self(*cells)
    }

    #[inline(always)]
    fn store(self, cells: &mut [C; WIDTH]) {
        *cells = self.0;
    }

    #[inline(always)]
    fn splat(cell: C) -> Self {
        Self([cell; WIDTH])
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::each(|at| self.0[at].max(other.0[at]))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self::each(|at| C::truncate(self.0[at].into() & other.0[at].into()))
    }

    // The work on masks is out of line, as it is slow to compile and has many callers.
    #[inline(never)]
    fn equal(self, other: Self) -> u32 {
        gathered(&Portable::<u8>::fill(|at| u8::from(self.0[at] == other.0[at])).0) as u32
    }

    #[inline(never)]
    fn select(self, mask: u32, other: Self) -> Self {
        let mut flags = [0; WIDTH];
        for (eight, byte) in flags.as_chunks_mut().0.iter_mut().zip(mask.to_le_bytes()) {
            // Copy the byte to eight cells, and let each keep its own bit.
            let copies = u64::from(byte) * 0x0101_0101_0101_0101;
            *eight = (copies & 0x8040_2010_0804_0201).to_le_bytes();
        }
        Self::fill(|at| if flags[at] != 0 { self.0[at] } else { other.0[at] })
    }

    #[inline(always)]
    fn select_filled(self, test: Self, other: Self) -> Self {
        Self::each(|at| if test.0[at] != C::HOLE { self.0[at] } else { other.0[at] })
    }

    #[inline(always)]
    fn parent(self) -> Self {
        Self::each(|at| self.0[at].parent())
    }

    #[inline(always)]
    fn store_filled(self, out: &mut [C; WIDTH]) -> usize {
        let mut filled = 0;
        for cell in self.0 {
            out[filled % WIDTH] = cell;
            filled += usize::from(cell != C::HOLE);
        }
        filled
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Vector, WIDTH};

    /// For each mask of eight cells, the places of its set bits.
    static FRONT: [[u8; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut entry = 0;
        while entry < 256 * 8 {
            let (mask, place) = (entry / 8, entry % 8);
            if mask >> place & 1 == 1 {
                table[mask][(mask & ((1_usize << place) - 1)).count_ones() as usize] = place as u8;
            }
            entry += 1;
        }
        table
    };

    /// Implements [`Vector`] on one 256-bit register. The sets differ in how they handle masks.
    macro_rules! vector {
        ($name:ident, $features:literal, |$mask:ident, $set:ident, $clear:ident| $select:expr) => {
            #[derive(Clone, Copy)]
            pub(super) struct $name(__m256i);

            impl Vector for $name {
                type Cell = u8;
                type Basic = Avx2;
                type Compact = Avx2;

                #[inline(always)]
                fn enable<T>(work: impl FnOnce() -> T) -> T {
                    #[target_feature(enable = $features)]
                    fn enabled<T>(work: impl FnOnce() -> T) -> T {
                        work()
                    }
                    // SAFETY: the type is in use, so the processor has these features.
                    unsafe { enabled(work) }
                }

                #[inline(always)]
                fn load(cells: &[u8; WIDTH]) -> Self {
                    // SAFETY: AVX2 exists, and `cells` is the 32 bytes read, at any alignment.
                    Self(unsafe { _mm256_loadu_si256(cells.as_ptr().cast()) })
                }

                #[inline(always)]
                fn store(self, cells: &mut [u8; WIDTH]) {
                    // SAFETY: AVX2 exists, and `cells` is the 32 bytes written, at any alignment.
                    unsafe { _mm256_storeu_si256(cells.as_mut_ptr().cast(), self.0) }
                }

                #[inline(always)]
                fn splat(cell: u8) -> Self {
                    // SAFETY: the type is in use, so AVX2 exists.
                    Self(unsafe { _mm256_set1_epi8(cell as i8) })
                }

                #[inline(always)]
                fn max(self, other: Self) -> Self {
                    // SAFETY: the type is in use, so AVX2 exists.
                    Self(unsafe { _mm256_max_epu8(self.0, other.0) })
                }

                #[inline(always)]
                fn and(self, other: Self) -> Self {
                    // SAFETY: the type is in use, so AVX2 exists.
                    Self(unsafe { _mm256_and_si256(self.0, other.0) })
                }

                #[inline(always)]
                fn equal(self, other: Self) -> u32 {
                    // SAFETY: the type is in use, so AVX2 exists.
                    unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, other.0)) as u32 }
                }

                #[inline(always)]
                fn select(self, $mask: u32, other: Self) -> Self {
                    let ($set, $clear) = (self.0, other.0);
                    // SAFETY: the type is in use, so its own instructions exist.
                    Self(unsafe { $select })
                }

                #[inline(always)]
                fn select_filled(self, test: Self, other: Self) -> Self {
                    // SAFETY: the type is in use, so AVX2 exists.
                    Self(unsafe {
                        let holes = _mm256_cmpeq_epi8(test.0, _mm256_setzero_si256());
                        _mm256_blendv_epi8(self.0, other.0, holes)
                    })
                }

                #[inline(always)]
                fn parent(self) -> Self {
                    // SAFETY: the type is in use, so AVX2 exists.
                    Self(unsafe {
                        // A loss is negative as a signed byte, and the comparison gives -1.
                        let is_loss = _mm256_cmpgt_epi8(_mm256_setzero_si256(), self.0);
                        _mm256_sub_epi8(_mm256_sub_epi8(Self::splat(254).0, self.0), is_loss)
                    })
                }

                #[inline(always)]
                fn store_filled(self, out: &mut [u8; WIDTH]) -> usize {
                    let masks = (!self.equal(Self::splat(0))).to_le_bytes();
                    let mut cells = [0; WIDTH];
                    self.store(&mut cells);
                    let mut filled = 0;
                    for (eight, mask) in cells.as_chunks().0.iter().zip(masks) {
                        let (eight, order) = (i64::from_le_bytes(*eight), FRONT[usize::from(mask)]);
                        // SAFETY: the type is in use, so AVX2 exists.
                        let packed = unsafe {
                            let order = _mm_cvtsi64_si128(i64::from_le_bytes(order));
                            _mm_cvtsi128_si64(_mm_shuffle_epi8(_mm_cvtsi64_si128(eight), order))
                        };
                        out[filled..filled + 8].copy_from_slice(&packed.to_le_bytes());
                        filled += mask.count_ones() as usize;
                    }
                    filled
                }
            }
        };
    }

    vector!(Avx512, "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl", |mask, set, clear| {
        _mm256_mask_blend_epi8(mask, clear, set)
    });

    vector!(Avx2, "avx2,bmi1,bmi2,popcnt", |mask, set, clear| {
        // Copy each byte of the mask to eight cells, and let each cell test its own bit.
        const ONES: i64 = 0x0101_0101_0101_0101;
        let which_byte = _mm256_setr_epi64x(0, ONES, 2 * ONES, 3 * ONES);
        let spread = _mm256_shuffle_epi8(_mm256_set1_epi32(mask as i32), which_byte);
        let own_bit = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
        let is_set = _mm256_cmpeq_epi8(_mm256_and_si256(spread, own_bit), own_bit);
        _mm256_blendv_epi8(clear, set, is_set)
    });
}
