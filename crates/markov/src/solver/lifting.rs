//! Solves one block exactly by Dixon's method. One elimination modulo a prime gives the solution
//! a digit at a time in that base, until the digits spell fractions that satisfy every equation.

use dashu_base::{BitTest, DivRem, DivRemAssign, Gcd};
use dashu_int::{IBig, UBig};
use foregone_core::Stop;

use super::Effort;
use super::factors::{Block, Factors, Rows};
use super::prime::{BITS, Prime};

/// Digits spell a fraction by chance about once in two to this power.
const MARGIN_BITS: usize = 40;

/// An eliminated block, ready for any right side.
pub(super) struct Lifter {
    pub(super) block: Block,
    factors: Factors<Prime>,
    is_transposed: bool,
    diagonal: Vec<UBig>,
    /// The same equations in single words, if they fit.
    small: Option<(Vec<u64>, Rows<u64>)>,
    /// The denominator of the last solution, which the next is likely to share.
    known_factor: UBig,
}

impl Lifter {
    pub(super) fn new(
        block: Block,
        is_transposed: bool,
        effort: &mut Effort,
    ) -> Result<Self, Stop> {
        let size = block.states.len();
        let diagonal: Vec<_> = (0..size).map(|place| block.diagonal(place)).collect();
        let small = diagonal.iter().sum::<UBig>().bit_len() <= 64;
        let word = |number: &UBig| u64::try_from(number).unwrap_or(0);
        let small = small.then(|| {
            let mut rows = Rows::new();
            for place in 0..size {
                block
                    .weights
                    .row(place)
                    .for_each(|(column, weight)| rows.push(column as u32, word(weight)));
                rows.end_row();
            }
            (diagonal.iter().map(word).collect(), rows)
        });
        for prime in Prime::all() {
            if let Some(factors) = Factors::new(&block, prime, effort)? {
                return Ok(Self {
                    block,
                    factors,
                    is_transposed,
                    diagonal,
                    small,
                    known_factor: UBig::ONE,
                });
            }
        }
        Err(Stop::OutOfSteps)
    }

    /// The numerators of the solution, and their common denominator.
    pub(super) fn solve(
        &mut self,
        right_side: &[UBig],
        effort: &mut Effort,
    ) -> Result<(Vec<UBig>, UBig), Stop> {
        let right_side: Vec<_> =
            right_side.iter().map(|entry| entry * &self.known_factor).collect();
        let (prime, size) = (self.factors.arithmetic.value(), right_side.len());
        let entry_work = if self.small.is_some() { 2 } else { 60 };
        let digit_work = self.factors.solving_work()
            + (entry_work * (self.block.weights.entries() + 10 * size)) as f64;
        let work_for = |digits: f64| digits * (digit_work + 2.0 * digits * size as f64);
        // The product of the diagonal bounds the denominator. Some systems need far less, but
        // seldom only a little less, so a long shot is given up early.
        let most_digits =
            2 * self.diagonal.iter().map(BitTest::bit_len).sum::<usize>() / BITS as usize;
        let patience = if work_for(most_digits as f64 / 2.0) > effort.left {
            effort.left / 20.0
        } else {
            effort.left
        };

        let mut residual = Residual::new(self, &right_side);
        let (mut digits, mut next_try): (Vec<Vec<u64>>, usize) = (Vec::new(), 2);
        loop {
            effort.spend(digit_work)?;
            effort.reserve(0.0, (24 * size * digits.len()) as f64)?;
            if work_for(digits.len() as f64) > patience {
                return Err(Stop::OutOfSteps);
            }
            let mut digit = residual.modulo(prime);
            self.factors.solve(&mut digit, self.is_transposed);
            residual.take(self, &digit);
            digits.push(digit);
            if digits.len() < next_try {
                continue;
            }
            next_try += 1 + next_try / 8;
            if let Some((numerators, denominator)) = spell(&digits, prime, effort)?
                && self.satisfies(&numerators, &denominator, &right_side)
            {
                self.known_factor *= denominator;
                return Ok((numerators, self.known_factor.clone()));
            }
        }
    }

    /// Hands over each weight between places as its equation, its unknown and itself.
    fn visit_terms<'a, N>(&self, rows: &'a Rows<N>, mut visit: impl FnMut(usize, usize, &'a N)) {
        for place in 0..self.diagonal.len() {
            for (column, weight) in rows.row(place) {
                if self.is_transposed {
                    visit(column, place, weight)
                } else {
                    visit(place, column, weight)
                }
            }
        }
    }

    fn satisfies(&self, numerators: &[UBig], denominator: &UBig, right_side: &[UBig]) -> bool {
        let mut sums: Vec<_> = right_side.iter().map(|entry| entry * denominator).collect();
        self.visit_terms(&self.block.weights, |equation, unknown, weight| {
            sums[equation] += weight * &numerators[unknown]
        });
        sums.iter()
            .zip(&self.diagonal)
            .zip(numerators)
            .all(|((sum, leaving), value)| *sum == leaving * value)
    }
}

/// What the digits so far leave of the right side, over the power of the prime that they reach.
enum Residual {
    /// The right side is fed in a digit at a time, so that the rest stays in machine words.
    Small {
        words: Vec<i128>,
        unfed: Vec<UBig>,
    },
    Large(Vec<IBig>),
}

impl Residual {
    fn new(lifter: &Lifter, right_side: &[UBig]) -> Self {
        match lifter.small {
            Some(_) => Self::Small { words: vec![0; right_side.len()], unfed: right_side.to_vec() },
            None => Self::Large(right_side.iter().cloned().map(IBig::from).collect()),
        }
    }

    fn modulo(&mut self, prime: u64) -> Vec<u64> {
        let wrap = |remainder: i128| remainder.rem_euclid(prime.into()) as u64;
        match self {
            Self::Small { words, unfed } => {
                let feed = |(word, unfed): (&mut i128, &mut UBig)| {
                    *word += i128::from(unfed.div_rem_assign(prime));
                    wrap(*word)
                };
                words.iter_mut().zip(unfed).map(feed).collect()
            }
            Self::Large(numbers) => {
                numbers.iter().map(|number| wrap(number % i128::from(prime))).collect()
            }
        }
    }

    /// Subtracts what a digit accounts for, which leaves a multiple of the prime, and divides.
    fn take(&mut self, lifter: &Lifter, digit: &[u64]) {
        let prime = lifter.factors.arithmetic.value();
        match (self, &lifter.small) {
            (Self::Small { words, .. }, Some((diagonal, rows))) => {
                let product = |a: u64, b: u64| i128::from(a) * i128::from(b);
                lifter.visit_terms(rows, |equation, unknown, &weight| {
                    words[equation] += product(weight, digit[unknown])
                });
                for ((word, &leaving), &value) in words.iter_mut().zip(diagonal).zip(digit) {
                    *word = (*word - product(leaving, value)) / i128::from(prime);
                }
            }
            (Self::Large(numbers), _) => {
                lifter.visit_terms(&lifter.block.weights, |equation, unknown, weight| {
                    numbers[equation] += weight * digit[unknown]
                });
                for ((number, leaving), &value) in
                    numbers.iter_mut().zip(&lifter.diagonal).zip(digit)
                {
                    *number -= leaving * value;
                    *number /= prime;
                }
            }
            (Self::Small { .. }, None) => {
                unreachable!("the residual is small only if the block is")
            }
        }
    }
}

/// The fractions that some digits stand for, over one denominator, if there are enough digits.
fn spell(
    digits: &[Vec<u64>],
    prime: u64,
    effort: &mut Effort,
) -> Result<Option<(Vec<UBig>, UBig)>, Stop> {
    let (modulus, size) = (UBig::from(prime).pow(digits.len()), digits[0].len());
    let square = (digits.len() * digits.len()) as f64;
    let number = |place: usize| {
        digits.iter().rev().fold(UBig::ZERO, |high, digit| high * prime + digit[place])
    };
    let (mut numerators, mut denominator): (Vec<UBig>, UBig) = (Vec::new(), UBig::ONE);
    // The first fraction nearly always has the whole denominator, so the rest are whole multiples.
    for place in (0..size).rev() {
        effort.spend(2.0 * square)?;
        let mut numerator = number(place) * &denominator % &modulus;
        if numerator.bit_len() + MARGIN_BITS > modulus.bit_len() {
            effort.spend(100.0 * square)?;
            let Some((above, factor)) = fraction(&numerator, &modulus) else { return Ok(None) };
            numerators.iter_mut().for_each(|earlier| *earlier *= &factor);
            (numerator, denominator) = (above, denominator * factor);
        }
        numerators.push(numerator);
    }
    numerators.reverse();
    Ok(Some((numerators, denominator)))
}

/// The small positive fraction that equals `residue` modulo `modulus`. It shows as a huge quotient
/// in Euclid's algorithm.
fn fraction(residue: &UBig, modulus: &UBig) -> Option<(UBig, UBig)> {
    let (mut previous, mut remainder) = (modulus.clone(), residue.clone());
    // The remainder is the residue times the multiplier, whose sign alternates.
    let (mut earlier, mut multiplier, mut is_positive) = (UBig::ZERO, UBig::ONE, true);
    while !remainder.is_zero() {
        if is_positive && previous.bit_len() > remainder.bit_len() + MARGIN_BITS {
            return Some((remainder, multiplier));
        }
        let (quotient, next) = previous.div_rem(&remainder);
        previous = std::mem::replace(&mut remainder, next);
        earlier += quotient * &multiplier;
        std::mem::swap(&mut earlier, &mut multiplier);
        is_positive = !is_positive;
    }
    None
}

/// Divides some numerators and their denominator by all that they share.
pub(super) fn reduce(numerators: &mut [UBig], denominator: &mut UBig) {
    let mut shared = denominator.clone();
    for numerator in numerators.iter() {
        if shared.is_one() {
            return;
        }
        shared = shared.gcd(numerator);
    }
    numerators.iter_mut().chain([denominator]).for_each(|number| *number /= &shared);
}
