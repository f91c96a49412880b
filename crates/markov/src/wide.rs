//! Floats with 128 bits of precision and no practical limit of range, which are never negative.
//!
//! Each operation is within one part in 2^124 of the truth.

use std::cmp::Ordering;
use std::ops::{Add, Mul};

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::Bounds;

/// `mantissa * 2^exponent`. The mantissa has its top bit set, unless the number is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wide {
    mantissa: u128,
    exponent: i64,
}

impl Wide {
    /// Its exponent is below any other, so zero needs no special case in a sum.
    pub(crate) const ZERO: Self = Self { mantissa: 0, exponent: i64::MIN / 4 };
    pub(crate) const ONE: Self = Self { mantissa: 1 << 127, exponent: -127 };

    #[inline(always)]
    fn new(mantissa: u128, exponent: i64) -> Self {
        if mantissa == 0 || exponent < Self::ZERO.exponent / 2 {
            return Self::ZERO;
        }
        let shift = mantissa.leading_zeros();
        Self { mantissa: mantissa << shift, exponent: exponent - i64::from(shift) }
    }

    pub(crate) fn of(number: &UBig) -> Self {
        let dropped = number.bit_len().saturating_sub(128);
        Self::new(u128::try_from(number >> dropped).unwrap_or(u128::MAX), dropped as i64)
    }

    /// The size of a finite float. One below the normal range counts as zero.
    #[inline(always)]
    pub(crate) fn size_of(float: f64) -> Self {
        let (bits, exponent) = (float.to_bits(), (float.to_bits() >> 52 & 0x7ff) as i64);
        let mantissa = if exponent == 0 { 0 } else { bits << 11 | 1 << 63 };
        Self::new(mantissa.into(), exponent - 1086)
    }

    /// About the same number. It may overflow to infinity or underflow to zero.
    #[inline(always)]
    pub(crate) fn to_f64(self) -> f64 {
        match self.exponent + 127 + 1023 {
            ..=0 => 0.0,
            2047.. => f64::INFINITY,
            biased => f64::from_bits((biased as u64) << 52 | (self.mantissa << 1 >> 76) as u64),
        }
    }

    pub(crate) fn to_fraction(self) -> RBig {
        let (mantissa, shift) = (UBig::from(self.mantissa), self.exponent.unsigned_abs() as usize);
        match self.exponent {
            _ if self.mantissa == 0 => RBig::ZERO,
            0.. => (mantissa << shift).into(),
            _ => RBig::from_parts(mantissa.into(), UBig::ONE << shift),
        }
    }

    /// The least and most that a result can be, if it is within one part in 2^60 of this.
    pub(crate) fn range(self) -> [Self; 2] {
        // Twice the error covers these two roundings as well.
        let error = Self::new(self.mantissa, self.exponent - 59);
        [self.distance(error), self + error]
    }

    /// [`Wide::range`] as fractions.
    pub(crate) fn bounds(self) -> Bounds {
        let [low, high] = self.range().map(Self::to_fraction);
        Bounds::Between(low, high)
    }

    /// One over the number, unless it is zero.
    pub(crate) fn inverse(self) -> Option<Self> {
        let quotient = || Self::of(&((UBig::ONE << 255) / self.mantissa));
        (self.mantissa != 0)
            .then(quotient)
            .map(|it| Self::new(it.mantissa, it.exponent - 255 - self.exponent))
    }

    /// The greater number, and the mantissa of the lesser at the same exponent.
    #[inline(always)]
    fn aligned(self, other: Self) -> (Self, u128) {
        let (large, small) = if self >= other { (self, other) } else { (other, self) };
        let gap = large.exponent - small.exponent;
        (large, if gap < 128 { small.mantissa >> gap } else { 0 })
    }

    /// The size of the difference, to within one part in 2^124 of the greater number.
    #[inline(always)]
    pub(crate) fn distance(self, other: Self) -> Self {
        let (large, small) = self.aligned(other);
        Self::new(large.mantissa - small, large.exponent)
    }
}

impl Ord for Wide {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.exponent, self.mantissa).cmp(&(other.exponent, other.mantissa))
    }
}

impl PartialOrd for Wide {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (large, small) = self.aligned(other);
        match large.mantissa.overflowing_add(small) {
            (sum, false) => Self { mantissa: sum, ..large },
            (sum, true) => Self { mantissa: sum >> 1 | 1 << 127, exponent: large.exponent + 1 },
        }
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let halves = |number: Self| (number.mantissa >> 64, u128::from(number.mantissa as u64));
        let ((a, b), (c, d)) = (halves(self), halves(other));
        Self::new(a * c + ((a * d) >> 64) + ((b * c) >> 64), self.exponent + other.exponent + 128)
    }
}

#[cfg(test)]
mod tests {
    use dashu_base::Abs;

    use super::*;
    use crate::bounds::fraction;

    #[test]
    fn each_operation_is_as_close_as_promised() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any = || Wide::new(random.u128(..) >> random.u32(0..128), random.i64(-200..200));
        let is_close = |found: Wide, truth: RBig, scale: &RBig| {
            (found.to_fraction() - truth).abs() * (UBig::ONE << 124) <= *scale
        };
        for _ in 0..3000 {
            let (a, b) = (any(), any());
            let (x, y) = (a.to_fraction(), b.to_fraction());
            assert_eq!(a.cmp(&b), x.cmp(&y));
            assert!(is_close(a + b, &x + &y, &(&x + &y)) && is_close(a * b, &x * &y, &(&x * &y)));
            assert!(is_close(a.distance(b), (&x - &y).abs(), (&x).max(&y)));
            assert!(a.inverse().map_or(x.is_zero(), |it| is_close(
                it,
                RBig::ONE / &x,
                &(RBig::ONE / &x)
            )));
            assert_eq!(Wide::size_of(-a.to_f64()).to_fraction(), fraction(a.to_f64()));
            assert!(fraction(a.to_f64()) <= x && x <= fraction(a.to_f64().next_up()));
        }
    }
}
