//! A number that is known exactly, or known to lie between two fractions.

use std::ops::{Add, Div, Mul, Sub};

use dashu_base::{Approximation, Sign};
use dashu_int::UBig;
use dashu_ratio::RBig;

/// A number that is not negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bounds {
    /// The number itself.
    Exact(RBig),
    /// The least and the most that it can be.
    Between(RBig, RBig),
}

impl Bounds {
    /// Exactly 0.
    pub const ZERO: Self = Self::Exact(RBig::ZERO);
    /// Exactly 1.
    pub const ONE: Self = Self::Exact(RBig::ONE);

    /// One whole number over another that is not zero.
    pub fn ratio(numerator: &UBig, denominator: &UBig) -> Self {
        Self::Exact(RBig::from_parts(numerator.clone().into(), denominator.clone()))
    }

    /// Everything within `radius` of `centre`.
    pub(crate) fn around(centre: &RBig, radius: &RBig) -> Self {
        Self::Between((centre - radius).max(RBig::ZERO), centre + radius)
    }

    /// The least that the number can be.
    pub fn low(&self) -> &RBig {
        match self {
            Self::Exact(low) | Self::Between(low, _) => low,
        }
    }

    /// The most that the number can be.
    pub fn high(&self) -> &RBig {
        match self {
            Self::Exact(high) | Self::Between(_, high) => high,
        }
    }

    /// The number, if it is known exactly.
    pub fn exact(&self) -> Option<&RBig> {
        match self {
            Self::Exact(number) => Some(number),
            Self::Between(..) => None,
        }
    }

    /// Whether the bounds differ by less than one part in 2 * 10^10.
    pub fn has_ten_digits(&self) -> bool {
        const PARTS: u64 = 20_000_000_000;
        let (low, high) = (self.low().as_relaxed(), self.high().as_relaxed());
        self.exact().is_some() || high * UBig::from(PARTS) <= low * UBig::from(PARTS + 1)
    }

    /// The bounds as floats, rounded outwards.
    pub fn floats(&self) -> [f64; 2] {
        let low = match self.low().to_f64() {
            Approximation::Inexact(above, Sign::Positive) => above.next_down(),
            other => other.value(),
        };
        let high = match self.high().to_f64() {
            Approximation::Inexact(below, Sign::Negative) => below.next_up(),
            other => other.value(),
        };
        [low, high]
    }

    /// The nearest float to the number, or to the middle of the bounds.
    pub fn approx(&self) -> f64 {
        self.low().to_f64().value().midpoint(self.high().to_f64().value())
    }

    /// The same bounds on a number that cannot be over 1.
    #[must_use]
    pub(crate) fn at_most_one(self) -> Self {
        match self {
            Self::Between(low, high) => Self::Between(low, high.min(RBig::ONE)),
            exact => exact,
        }
    }

    /// Applies an operation that rises with its first number, and rises or falls with its second.
    fn combine(&self, other: &Self, rises: bool, operation: impl Fn(&RBig, &RBig) -> RBig) -> Self {
        if let (Self::Exact(a), Self::Exact(b)) = (self, other) {
            return Self::Exact(operation(a, b));
        }
        let (least, most) =
            if rises { (other.low(), other.high()) } else { (other.high(), other.low()) };
        Self::Between(operation(self.low(), least).max(RBig::ZERO), operation(self.high(), most))
    }
}

impl Add for &Bounds {
    type Output = Bounds;

    fn add(self, other: Self) -> Bounds {
        self.combine(other, true, |a, b| a + b)
    }
}

/// The true difference must not be negative.
impl Sub for &Bounds {
    type Output = Bounds;

    fn sub(self, other: Self) -> Bounds {
        self.combine(other, false, |a, b| a - b)
    }
}

impl Mul for &Bounds {
    type Output = Bounds;

    fn mul(self, other: Self) -> Bounds {
        self.combine(other, true, |a, b| a * b)
    }
}

/// There is no quotient if the divisor may be zero.
impl Div for &Bounds {
    type Output = Option<Bounds>;

    fn div(self, other: Self) -> Option<Bounds> {
        (!other.low().is_zero()).then(|| self.combine(other, false, |a, b| a / b))
    }
}

impl std::iter::Sum for Bounds {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| &sum + &term)
    }
}

/// The exact value of a finite float.
pub(crate) fn fraction(float: f64) -> RBig {
    RBig::try_from(float).unwrap_or(RBig::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_hold_the_number_between_them() {
        let power = UBig::from(10_u8).pow(400);
        for number in [
            Bounds::ratio(&1_u8.into(), &3_u8.into()),
            Bounds::ratio(&1_u8.into(), &10_u8.into()),
            Bounds::ratio(&UBig::ONE, &power),
        ] {
            let [low, high] = number.floats();
            assert!(fraction(low) < *number.low() && *number.high() < fraction(high));
            assert_eq!(low.next_up(), high);
        }
        assert_eq!(Bounds::ratio(&power, &UBig::ONE).floats(), [f64::MAX, f64::INFINITY]);
        assert_eq!(Bounds::ONE.floats(), [1.0, 1.0]);
    }
}
