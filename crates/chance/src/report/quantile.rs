//! The steps by which a walk has arrived with some chance.

use foregone_core::words::grouped;
use foregone_core::{Budget, Stop};
use foregone_formats::number;
use foregone_markov::{Bounds, Distribution, RBig};
use serde::Serializer;

/// The fewest steps that give a chance of having arrived.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quantile {
    /// The chance, as a decimal or a fraction.
    pub chance: String,
    /// None if the chance is never reached, or too far to prove.
    pub steps: Option<u64>,
    is_never_reached: bool,
}

impl Quantile {
    pub(crate) fn find(
        distribution: &Distribution,
        levels: &[RBig],
        overall: &Bounds,
        budget: &Budget,
    ) -> Result<Vec<Self>, Stop> {
        let quantile = |(level, steps): (&RBig, _)| Self {
            chance: number::write(level),
            steps,
            is_never_reached: level >= overall.high(),
        };
        let steps = distribution.quantiles(levels, overall, budget)?;
        Ok(levels.iter().zip(steps).map(quantile).collect())
    }

    pub(super) fn row(&self) -> Vec<String> {
        let steps = match self.steps {
            Some(steps) => grouped(steps),
            None if self.is_never_reached => "never".to_owned(),
            None => "too far to compute".to_owned(),
        };
        let label = match &*self.chance {
            "0.5" => "Median".to_owned(),
            chance => format!("Quantile {chance}"),
        };
        vec![label, steps, String::new()]
    }
}

pub(super) fn by_chance<S: Serializer>(
    quantiles: &[Quantile],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(quantiles.iter().map(|quantile| (&quantile.chance, quantile.steps)))
}
