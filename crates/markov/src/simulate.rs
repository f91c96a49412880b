//! Estimates a first passage by running walks. The result depends on the seed, never on threads.

use foregone_core::{Budget, Stop};

use crate::FirstPassage;
use crate::system::Fate;
use crate::wide::Wide;
use rayon::prelude::*;

/// The walks that share one stream of random numbers.
const BATCH: u64 = 256;
/// The normal quantile for 95% confidence.
const Z: f64 = 1.959_963_984_540_054;

/// What some walks came to. A walk is stopped once it can no longer arrive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    /// The walks that were run.
    pub walks: u64,
    /// Those that arrived.
    pub arrivals: u64,
    steps: u128,
    squares: u128,
}

impl Sample {
    /// The share that arrived, between the ends of Wilson's 95% interval.
    pub fn probability(&self) -> [f64; 3] {
        let (walks, share) = (self.walks as f64, self.arrivals as f64 / self.walks as f64);
        let centre = (share + Z * Z / (2.0 * walks)) / (1.0 + Z * Z / walks);
        let radius = Z * (share * (1.0 - share) / walks + (Z / walks).powi(2) / 4.0).sqrt()
            / (1.0 + Z * Z / walks);
        [(centre - radius).clamp(0.0, share), share, (centre + radius).clamp(share, 1.0)]
    }

    /// The mean steps of those that arrived, between the ends of its 95% interval. It takes two.
    pub fn mean(&self) -> Option<[f64; 3]> {
        let (count, mean) = (self.arrivals as f64, self.steps as f64 / self.arrivals as f64);
        let variance = (self.squares as f64 - mean * self.steps as f64).max(0.0) / (count - 1.0);
        let radius = Z * (variance / count).sqrt();
        (self.arrivals > 1).then_some([(mean - radius).max(1.0), mean, mean + radius])
    }
}

impl FirstPassage<'_> {
    /// Runs `walks` from the first start, at least one. It tells `advance` of each batch.
    pub fn simulate(
        &self,
        walks: u64,
        seed: u64,
        advance: impl Fn(u64) + Sync,
        budget: &Budget,
    ) -> Result<Sample, Stop> {
        const CHECK_EVERY: u64 = 1 << 16;
        let (chain, fates) = (self.chain, &self.reduction.fates);
        // For each state whose arcs differ, the running sum of their chances.
        let thresholds = |state: u32| {
            let (row, mut sum) = (chain.row(state), Wide::ZERO);
            if row.iter().all(|arc| arc.weight == row[0].weight) {
                return Box::default();
            }
            let scale = Wide::of(chain.total(state)).inverse().unwrap_or(Wide::ZERO);
            let running = chain.arcs(state).take(row.len() - 1).map(|arc| {
                sum = sum + Wide::of(arc.1) * scale;
                (sum.to_f64() * 2.0_f64.powi(64)) as u64
            });
            running.collect()
        };
        let thresholds: Vec<Box<[u64]>> = (0..chain.states()).map(thresholds).collect();

        let run_batch = |batch: u64| {
            let mut random =
                fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..) ^ batch).fork();
            let mut sample =
                Sample { walks: BATCH.min(walks - batch * BATCH), ..Sample::default() };
            for _ in 0..sample.walks {
                let (mut state, mut steps) = (self.starts[0], 0_u64);
                while let row @ [_, ..] = chain.row(state) {
                    let choice = match &*thresholds[state as usize] {
                        [] => random.usize(..row.len()),
                        sums => {
                            let draw = random.u64(..);
                            sums.partition_point(|&sum| sum <= draw)
                        }
                    };
                    (state, steps) = (row[choice].to, steps + 1);
                    match fates[state as usize] {
                        Fate::Arrived => {
                            sample.arrivals += 1;
                            sample.steps += u128::from(steps);
                            sample.squares += u128::from(steps).pow(2);
                            break;
                        }
                        Fate::Lost => break,
                        _ if steps.is_multiple_of(CHECK_EVERY) => budget.check()?,
                        _ => {}
                    }
                }
            }
            advance(sample.walks);
            budget.check().map(|()| sample)
        };
        (0..walks.div_ceil(BATCH)).into_par_iter().map(run_batch).try_reduce(
            Sample::default,
            |a, b| {
                Ok(Sample {
                    walks: a.walks + b.walks,
                    arrivals: a.arrivals + b.arrivals,
                    steps: a.steps + b.steps,
                    squares: a.squares + b.squares,
                })
            },
        )
    }
}
