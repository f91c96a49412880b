//! Bounds for a large system, from any guess and its residual.
//!
//! The inverse of `A = D - W` has no negative entry. Let `y = A⁻¹ s` for some positive `s`, the
//! **yardstick**. If a guess leaves a residual of at most `e s` in every row, it is within `e y` of
//! the truth. That bounds `y` itself too. Multigrid only makes the guesses: no bound depends on it.

use dashu_int::UBig;
use foregone_core::Stop;

use super::matrix::Matrix;
use super::multigrid::Multigrid;
use super::{Request, Values};
use crate::Bounds;
use crate::bounds::fraction;
use crate::wide::Wide;

/// Covers the rounding of the few float operations that make a bound.
const SLACK: f64 = 1.0 + 1e-9;
/// A row's wide sum is within this share of the truth: 2^-124 for each of under 2^28 roundings.
const SUM_ERROR: f64 = 1.0 / (1_u128 << 96) as f64;
/// The most that one round of floats can shrink a residual by.
const MOST_GAIN: f64 = 1e-7;
const MOST_ROUNDS: usize = 12;
/// The multigrid and the vectors, for each arc and each state.
const BYTES: [u64; 2] = [36, 320];

/// Values that are each within their radius of the truth.
#[derive(Clone)]
struct Guess {
    centres: Vec<Wide>,
    radii: Vec<f64>,
}

struct Solver<'a> {
    request: &'a Request<'a>,
    weights: Vec<Wide>,
    multigrid: Multigrid,
    /// What turns the system's right side and unknowns into the multigrid's.
    row_scales: Vec<f64>,
    tolerance: f64,
}

pub(super) fn solve(request: &Request, tolerance: f64) -> Result<Values, Stop> {
    let chain = &request.system.chain;
    if BYTES[0] * chain.arc_count() as u64 + BYTES[1] * u64::from(chain.states())
        > request.budget.memory
    {
        return Err(Stop::OutOfMemory);
    }
    let (matrix, row_scales) = Matrix::of(chain, request.is_transposed);
    let multigrid = Multigrid::new(matrix, chain.is_symmetric, request.budget)?;
    let mut solver =
        Solver { request, weights: chain.palette(Wide::of), multigrid, row_scales, tolerance };

    let one = UBig::ONE;
    let yard = |state: u32| if request.is_transposed { &one } else { chain.total(state) };
    let is_yardstick = (0..).zip(&request.right_side).all(|(state, entry)| entry == yard(state));
    let yards: Vec<_> = (0..chain.states()).map(|state| Wide::of(yard(state))).collect();
    let (centres, error) = solver.refine(&yards, &yards, |_| tolerance)?;
    if error > 0.5 {
        return Err(Stop::NotConverged);
    }
    let yardstick: Vec<_> =
        centres.iter().map(|centre| SLACK * centre.to_f64() / (1.0 - error)).collect();
    let radii = |error: f64| yardstick.iter().map(|length| SLACK * error * length).collect();
    let mut guess = |right_side: &[Wide]| {
        let relative = |centres: &[Wide]| {
            let ratios = request
                .wanted
                .iter()
                .map(|&at| centres[at as usize].to_f64() / yardstick[at as usize]);
            tolerance * ratios.fold(f64::INFINITY, f64::min)
        };
        let (centres, error) = solver.refine(right_side, &yards, relative)?;
        Ok::<_, Stop>(Guess { centres, radii: radii(error) })
    };
    let plain = match is_yardstick {
        true => Guess { centres, radii: radii(error) },
        false => guess(&request.right_side.iter().map(Wide::of).collect::<Vec<_>>())?,
    };
    let mut values = Values { plain: plain.wanted(request)?, summed: Vec::new() };
    if request.is_summed {
        let right_side: Vec<_> =
            yards.iter().zip(&plain.centres).map(|(&total, &value)| total * value).collect();
        let mut summed = guess(&right_side)?;
        // The right side was itself in doubt, by at most an amount and by at most a share.
        let amount = plain.radii.iter().fold(0.0, |most: f64, &radius| most.max(radius));
        let shares =
            plain.radii.iter().zip(&plain.centres).map(|(radius, centre)| radius / centre.to_f64());
        let share = shares.fold(0.0, f64::max);
        for ((radius, centre), length) in
            summed.radii.iter_mut().zip(&summed.centres).zip(&yardstick)
        {
            *radius =
                SLACK * (*radius + (amount * length).min(share * (centre.to_f64() + *radius)));
        }
        values.summed = summed.wanted(request)?;
    }
    Ok(values)
}

impl Guess {
    fn wanted(&self, request: &Request) -> Result<Vec<Bounds>, Stop> {
        let bounds = |&state: &u32| {
            let (centre, radius) = (self.centres[state as usize], self.radii[state as usize]);
            radius.is_normal().then(|| Bounds::around(&centre.to_fraction(), &fraction(radius)))
        };
        request.wanted.iter().map(bounds).collect::<Option<_>>().ok_or(Stop::NotConverged)
    }
}

impl Solver<'_> {
    /// Improves a guess until its residual, measured in `yards`, is down to `goal` or will fall no
    /// further. Returns the guess and a bound on that residual.
    fn refine(
        &mut self,
        right_side: &[Wide],
        yards: &[Wide],
        goal: impl Fn(&[Wide]) -> f64,
    ) -> Result<(Vec<Wide>, f64), Stop> {
        let mut centres = vec![Wide::ZERO; right_side.len()];
        let mut residual: Vec<_> = right_side.iter().map(|entry| entry.to_f64()).collect();
        let (mut error, mut gain) = (f64::INFINITY, MOST_GAIN.max(self.tolerance.sqrt() / 10.0));
        let is_transposed = self.request.is_transposed;
        for _ in 0..MOST_ROUNDS {
            let scaled = |vector: &mut [f64]| {
                vector.iter_mut().zip(&self.row_scales).for_each(|(entry, scale)| *entry *= scale)
            };
            if !is_transposed {
                scaled(&mut residual);
            }
            let mut correction = self.multigrid.solve(residual, gain, self.request.budget)?;
            if is_transposed {
                scaled(&mut correction);
            }
            for (centre, change) in centres.iter_mut().zip(correction) {
                let size = Wide::size_of(change);
                *centre =
                    if change >= 0.0 { *centre + size } else { centre.distance(size.min(*centre)) };
            }
            let before = error;
            (residual, error) =
                self.residual(right_side, &centres, yards).ok_or(Stop::NotConverged)?;
            if error <= goal(&centres) || error > before / 4.0 {
                break;
            }
            gain = MOST_GAIN.max(goal(&centres) / error / 4.0);
        }
        Ok((centres, error))
    }

    /// The residual of a guess, and a bound on its greatest ratio to `yards`. None on overflow.
    fn residual(
        &self,
        right_side: &[Wide],
        centres: &[Wide],
        yards: &[Wide],
    ) -> Option<(Vec<f64>, f64)> {
        let chain = &self.request.system.chain;
        let mut gains = right_side.to_vec();
        for state in 0..chain.states() {
            for arc in chain.row(state).iter().filter(|arc| arc.to < chain.states()) {
                let (equation, unknown) =
                    if self.request.is_transposed { (arc.to, state) } else { (state, arc.to) };
                let gain = &mut gains[equation as usize];
                *gain = *gain + *arc.weight.pick(&self.weights) * centres[unknown as usize];
            }
        }
        let (mut residual, mut error) = (Vec::with_capacity(gains.len()), f64::MIN_POSITIVE.sqrt());
        for (state, (gain, yard)) in (0..).zip(gains.into_iter().zip(yards)) {
            let loss = *chain.total_weight(state).pick(&self.weights) * centres[state as usize];
            let size = gain.distance(loss).to_f64();
            residual.push(if gain >= loss { size } else { -size });
            let bound = SLACK * (size + SUM_ERROR * (gain + loss).to_f64()) / yard.to_f64();
            error = error
                .max(Some(bound).filter(|bound| bound.is_finite() && yard.to_f64().is_finite())?);
        }
        Some((residual, error))
    }
}
