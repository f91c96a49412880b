//! What simulated walks came to.

use foregone_core::words::{grouped, significant};
use foregone_markov::Sample;
use foregone_present::report::count;
use serde::Serialize;

/// An estimate from a sample, with its 95% confidence interval. It is not proved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sampled {
    /// The estimate.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// What some simulated walks came to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The walks that were run.
    #[serde(serialize_with = "count")]
    pub walks: u64,
    /// Those that arrived. The others reached a state from which they never could.
    #[serde(serialize_with = "count")]
    pub arrivals: u64,
    /// The seed that repeats them.
    #[serde(serialize_with = "count")]
    pub seed: u64,
    /// The chance of arrival.
    pub probability: Sampled,
    /// The mean steps of those that arrived, if at least two did.
    pub mean_given_arrival: Option<Sampled>,
}

impl Simulation {
    pub(crate) fn of(sample: &Sample, seed: u64) -> Self {
        let sampled = |[low, estimate, high]: [f64; 3]| Sampled { estimate, low, high };
        let Sample { walks, arrivals, .. } = *sample;
        let (probability, mean) = (sampled(sample.probability()), sample.mean().map(sampled));
        Self { walks, arrivals, seed, probability, mean_given_arrival: mean }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let row = |label: &str, Sampled { estimate, low, high }: Sampled| {
            let interval =
                format!("95% confidence: {} to {}", significant(low, 5), significant(high, 5));
            vec![label.to_owned(), significant(estimate, 5), interval]
        };
        let all_arrived = self.arrivals == self.walks;
        let walks =
            vec!["Simulated walks".to_owned(), grouped(self.walks), format!("seed {}", self.seed)];
        let chance = (!all_arrived).then(|| row("Simulated chance", self.probability));
        let mean = self.mean_given_arrival.map(|mean| {
            row(if all_arrived { "Simulated mean" } else { "Simulated mean given arrival" }, mean)
        });
        mean.into_iter().chain(chance).chain([walks])
    }
}
