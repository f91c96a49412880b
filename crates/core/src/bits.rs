//! Rows of 512 bits, and the instructions that work on them, chosen at run time.
//!
//! The AVX2 type is private, and is reached only through [`Instructions::run_on_bits`], which first
//! asks the processor. So wherever it runs, its instructions exist.

#![allow(unsafe_code)]

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::simd::Instructions;

/// 512 bits in memory. It is also the form of [`Bits`] for any processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Row(pub [u64; 8]);

impl Row {
    /// The bits in a row.
    pub const BITS: usize = 512;
    /// No bit set.
    pub const EMPTY: Self = Self([0; 8]);
    /// Every bit set.
    pub const FULL: Self = Self([u64::MAX; 8]);

    /// Whether a bit is set.
    #[inline(always)]
    pub fn has(&self, bit: usize) -> bool {
        self.0[bit / 64 % 8] >> (bit % 64) & 1 == 1
    }

    /// Sets a bit.
    #[inline(always)]
    pub fn set(&mut self, bit: usize) {
        self.0[bit / 64 % 8] |= 1 << (bit % 64);
    }

    /// The number of bits that are set.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

/// The places of a word's set bits, the lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// A bit for each of up to 64 bytes that are 0 or 1. They must come in eights.
#[inline(always)]
pub fn gathered(flags: &[u8]) -> u64 {
    // The product gathers the lowest bit of each of eight bytes in its top byte.
    let gather = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rfold(0, |all, &eight| all << 8 | gather(eight))
}

/// A [`Row`] in registers.
pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Runs `work` with this type's instructions allowed in all that is inlined into it.
    fn enable<T>(work: impl FnOnce() -> T) -> T;
    /// Reads a row.
    fn load(row: &Row) -> Self;
    /// The row to write.
    fn row(self) -> Row;
    /// The same word in each of the eight places.
    fn splat(word: u64) -> Self;
    /// Whether a bit is set.
    fn any(self) -> bool;
    /// Each word shifted towards its high end.
    fn raised(self, places: u32) -> Self;
    /// Each word shifted towards its low end.
    fn lowered(self, places: u32) -> Self;
    /// The bits of a word that lie under a mask, packed at the low end.
    fn extract(word: u64, mask: u64) -> u64;
    /// The low bits of a word, spread out to lie under a mask.
    fn deposit(word: u64, mask: u64) -> u64;
}

/// Work that can be done with any form of [`Bits`].
pub trait BitsTask {
    /// Its result.
    type Output;

    /// Does the work.
    fn run<B: Bits>(self) -> Self::Output;
}

impl Instructions {
    /// Runs a task with this set, or with the portable one if the processor lacks it.
    pub fn run_on_bits<T: BitsTask>(self, task: T) -> T::Output {
        #[cfg(target_arch = "x86_64")]
        if self != Self::Portable && Self::Avx2.is_available() {
            return task.run::<x86::Avx2>();
        }
        task.run::<Row>()
    }
}

macro_rules! operators {
    ($name:ident, |$a:ident, $b:ident| $and:expr, $or:expr, $xor:expr) => {
        operators!($name, BitAnd, bitand, |$a, $b| $and);
        operators!($name, BitOr, bitor, |$a, $b| $or);
        operators!($name, BitXor, bitxor, |$a, $b| $xor);

        impl Not for $name {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(u64::MAX)
            }
        }
    };
    ($name:ident, $operator:ident, $method:ident, |$a:ident, $b:ident| $result:expr) => {
        impl $operator for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($result)
            }
        }
    };
}

operators!(
    Row,
    |a, b| from_fn(|at| a[at] & b[at]),
    from_fn(|at| a[at] | b[at]),
    from_fn(|at| a[at] ^ b[at])
);

impl Bits for Row {
    #[inline(always)]
    fn enable<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn load(row: &Row) -> Self {
        *row
    }

    #[inline(always)]
    fn row(self) -> Row {
        self
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; 8])
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    fn raised(self, places: u32) -> Self {
        Self(from_fn(|at| self.0[at] << places))
    }

    #[inline(always)]
    fn lowered(self, places: u32) -> Self {
        Self(from_fn(|at| self.0[at] >> places))
    }

    fn extract(word: u64, mask: u64) -> u64 {
        runs(mask).fold(0, |packed, (run, gap)| packed | (word & run) >> gap)
    }

    fn deposit(word: u64, mask: u64) -> u64 {
        runs(mask).fold(0, |spread, (run, gap)| spread | word << gap & run)
    }
}

/// Each run of ones in a mask, with the number of zeros below it.
#[inline(always)]
fn runs(mut mask: u64) -> impl Iterator<Item = (u64, u32)> {
    let mut below = 0;
    std::iter::from_fn(move || {
        let start = (mask != 0).then(|| mask.trailing_zeros())?;
        let (run, gap) = (mask & !mask.wrapping_add(1 << start), start - below);
        (mask, below) = (mask ^ run, below + (mask >> start).trailing_ones());
        Some((run, gap))
    })
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{BitAnd, BitOr, BitXor, Bits, Not, Row};

    #[derive(Clone, Copy)]
    pub(super) struct Avx2([__m256i; 2]);

    /// An instruction on each half.
    macro_rules! halves {
        ($instruction:ident, $a:expr, $b:expr) => {
            // SAFETY: the type is in use, so AVX2 exists.
            unsafe { [$instruction($a[0], $b[0]), $instruction($a[1], $b[1])] }
        };
    }

    operators!(
        Avx2,
        |a, b| halves!(_mm256_and_si256, a, b),
        halves!(_mm256_or_si256, a, b),
        halves!(_mm256_xor_si256, a, b)
    );

    impl Bits for Avx2 {
        #[inline(always)]
        fn enable<T>(work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: the type is in use, so the processor has these features.
            unsafe { enabled(work) }
        }

        #[inline(always)]
        fn load(row: &Row) -> Self {
            // SAFETY: both are 64 bytes, and any bytes are a value of each.
            Self(unsafe { transmute::<Row, [__m256i; 2]>(*row) })
        }

        #[inline(always)]
        fn row(self) -> Row {
            // SAFETY: both are 64 bytes, and any bytes are a value of each.
            unsafe { transmute::<[__m256i; 2], Row>(self.0) }
        }

        #[inline(always)]
        fn splat(word: u64) -> Self {
            // SAFETY: the type is in use, so AVX2 exists.
            Self([unsafe { _mm256_set1_epi64x(word as i64) }; 2])
        }

        #[inline(always)]
        fn any(self) -> bool {
            // SAFETY: the type is in use, so AVX2 exists.
            unsafe {
                let both = _mm256_or_si256(self.0[0], self.0[1]);
                _mm256_testz_si256(both, both) == 0
            }
        }

        #[inline(always)]
        fn raised(self, places: u32) -> Self {
            let places = Self::splat(places.into());
            Self(halves!(_mm256_sllv_epi64, self.0, places.0))
        }

        #[inline(always)]
        fn lowered(self, places: u32) -> Self {
            let places = Self::splat(places.into());
            Self(halves!(_mm256_srlv_epi64, self.0, places.0))
        }

        #[inline(always)]
        fn extract(word: u64, mask: u64) -> u64 {
            // SAFETY: the type is in use, so BMI2 exists.
            unsafe { _pext_u64(word, mask) }
        }

        #[inline(always)]
        fn deposit(word: u64, mask: u64) -> u64 {
            // SAFETY: the type is in use, so BMI2 exists.
            unsafe { _pdep_u64(word, mask) }
        }
    }
}

#[test]
fn every_form_packs_and_spreads_bits_as_a_plain_loop_does() {
    struct Check;
    impl BitsTask for Check {
        type Output = ();

        fn run<B: Bits>(self) {
            let mut random = fastrand::Rng::with_seed(1);
            for mask in [0, u64::MAX, 1 << 63]
                .into_iter()
                .chain((0..200_u64).map(|it| it.wrapping_mul(0x9e37_79b9_7f4a_7c15)))
            {
                let word = random.u64(..);
                let moved = |(packed, place): (usize, usize)| (word >> place & 1) << packed;
                let packed: u64 = ones(mask).enumerate().map(moved).sum();
                assert_eq!(B::extract(word, mask), packed);
                assert_eq!(B::deposit(packed, mask), word & mask);
            }
        }
    }
    Instructions::ALL.into_iter().for_each(|set| set.run_on_bits(Check));
}
