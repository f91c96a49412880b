//! Arithmetic modulo a prime just under 2^56. Thousands of products then fit one `u128`.

use dashu_int::UBig;

use super::Arithmetic;

/// About how much each digit in the prime's base holds.
pub(super) const BITS: u32 = 56;
const MASK: u128 = (1 << BITS) - 1;

/// The prime `2^56 - gap`.
#[derive(Clone, Copy)]
pub(crate) struct Prime {
    gap: u64,
}

impl Prime {
    /// Thousands of such primes, the greatest first.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (1..1 << 18).step_by(2).map(|gap| Self { gap }).filter(|candidate| candidate.is_prime())
    }

    #[inline(always)]
    pub(super) fn value(self) -> u64 {
        (1 << BITS) - self.gap
    }

    fn power(self, base: u64, exponent: u64) -> u64 {
        (0..BITS).rev().fold(1, |power, bit| {
            let square = self.product(power, power);
            if exponent >> bit & 1 == 1 { self.product(square, base) } else { square }
        })
    }

    /// The Miller-Rabin test, with bases that decide every number of this size.
    fn is_prime(self) -> bool {
        let last = self.value() - 1;
        let twos = last.trailing_zeros() as usize;
        [2, 3, 5, 7, 11, 13, 17, 19, 23].into_iter().all(|base| {
            let first = self.power(base, last >> twos);
            let mut squares =
                std::iter::successors(Some(first), |&it| Some(self.product(it, it))).take(twos);
            first == 1 || squares.any(|square| square == last)
        })
    }
}

impl Arithmetic for Prime {
    type Number = u64;
    type Sum = u128;
    const ZERO: u128 = 0;
    const COST: f64 = 1.0;

    fn convert(&self, number: &UBig) -> u64 {
        number % self.value()
    }

    #[inline(always)]
    fn add(&self, sum: &mut u128, term: u64) {
        *sum += u128::from(term);
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut u128, a: u64, b: u64) {
        *sum += u128::from(a) * u128::from(b);
        if *sum >> 127 == 1 {
            std::hint::cold_path();
            *sum = self.finish(*sum).into();
        }
    }

    #[inline(always)]
    fn finish(&self, sum: u128) -> u64 {
        let fold = |number: u128| (number >> BITS) * u128::from(self.gap) + (number & MASK);
        let folded = fold(fold(sum)) as u64;
        if folded >= self.value() { folded - self.value() } else { folded }
    }

    fn inverse(&self, number: u64) -> Option<u64> {
        (number != 0).then(|| self.power(number, self.value() - 2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_sums_reduce_as_plain_division_does() {
        let gaps: Vec<_> = Prime::all().take(4).map(|prime| prime.gap).collect();
        assert_eq!(gaps, [5, 27, 47, 57]);
        for prime in [Prime { gap: 5 }, Prime { gap: (1 << 18) - 1 }] {
            let (last, mut sum) = (prime.value() - 1, 0);
            (0..200_000).for_each(|_| prime.add_product(&mut sum, last, last));
            assert_eq!(prime.finish(sum), 200_000);
            assert_eq!(u128::from(prime.finish(u128::MAX)), u128::MAX % u128::from(prime.value()));
        }
    }
}
