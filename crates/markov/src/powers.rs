//! Goes very many steps at once in a small system, by squaring its matrix.

use std::cmp::Ordering;

use dashu_ratio::RBig;
use foregone_core::{Budget, Stop};

use crate::Chain;
use crate::distribution::{Distribution, MOST_STEPS, wide_chance};
use crate::wide::Wide;

/// The most states for which squaring a dense matrix is quick.
const MOST_SQUARED_STATES: usize = 160;

/// The chances of going from each state to each in 1, 2, 4, … steps, with the target last and
/// never left. An error doubles with each squaring, which still leaves 2^-60 at [`MOST_STEPS`].
pub(crate) struct Powers {
    first_step: Vec<Wide>,
    matrices: Vec<Vec<Vec<Wide>>>,
}

fn times(vector: &[Wide], matrix: &[Vec<Wide>]) -> Vec<Wide> {
    let mut product = vec![Wide::ZERO; vector.len()];
    for (&share, row) in vector.iter().zip(matrix).filter(|pair| *pair.0 != Wide::ZERO) {
        product.iter_mut().zip(row).for_each(|(sum, &chance)| *sum = *sum + share * chance);
    }
    product
}

fn arrived(vector: &[Wide]) -> Wide {
    vector[vector.len() - 1]
}

impl Powers {
    pub(crate) fn new(distribution: &Distribution) -> Option<Self> {
        let size = Some(distribution.system.target() as usize + 1)
            .filter(|&size| size <= MOST_SQUARED_STATES)?;
        let dense = |(chain, state): (&Chain, u32)| {
            let weights = (0..size as u32).map(|column| chain.weight_to(state, |to| to == column));
            weights.map(|weight| wide_chance(&weight, chain.total(state))).collect::<Vec<_>>()
        };
        let mut matrix: Vec<_> = distribution.rows().map(dense).collect();
        let mut staying = vec![Wide::ZERO; size];
        staying[size - 1] = Wide::ONE;
        let first_step = std::mem::replace(&mut matrix[size - 1], staying);
        Some(Self { first_step, matrices: vec![matrix] })
    }

    /// Where a walk is 2^`bit` steps after `vector`.
    fn advance(&mut self, vector: &[Wide], bit: usize, budget: &Budget) -> Result<Vec<Wide>, Stop> {
        while self.matrices.len() <= bit {
            budget.check()?;
            let last = &self.matrices[self.matrices.len() - 1];
            self.matrices.push(last.iter().map(|row| times(row, last)).collect());
        }
        Ok(times(vector, &self.matrices[bit]))
    }

    pub(crate) fn within(&mut self, steps: u64, budget: &Budget) -> Result<Wide, Stop> {
        let Some(rest) = steps.checked_sub(1) else { return Ok(Wide::ZERO) };
        let mut vector = self.first_step.clone();
        for bit in (0..64).filter(|bit| rest >> bit & 1 == 1) {
            vector = self.advance(&vector, bit, budget)?;
        }
        Ok(arrived(&vector))
    }

    pub(crate) fn quantile(&mut self, level: &RBig, budget: &Budget) -> Result<Option<u64>, Stop> {
        let compare = |vector: &[Wide]| match arrived(vector).bounds() {
            bounds if bounds.high() < level => Some(Ordering::Less),
            bounds => (bounds.low() >= level).then_some(Ordering::Greater),
        };
        let (mut vector, mut steps, mut bits) = (self.first_step.clone(), 1, 0);
        if compare(&vector) != Some(Ordering::Less) {
            return Ok(compare(&vector).map(|_| 1));
        }
        while compare(&self.advance(&vector, bits, budget)?) == Some(Ordering::Less) {
            bits += 1;
            if 1 << bits > MOST_STEPS {
                return Ok(None);
            }
        }
        for bit in (0..bits).rev() {
            let later = self.advance(&vector, bit, budget)?;
            if compare(&later) == Some(Ordering::Less) {
                (vector, steps) = (later, steps + (1 << bit));
            }
        }
        let is_proved = compare(&self.advance(&vector, 0, budget)?) == Some(Ordering::Greater);
        Ok((is_proved && steps < MOST_STEPS).then_some(steps + 1))
    }
}
