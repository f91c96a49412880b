//! The first passage of a walk to some targets: its chance, mean and variance.

use dashu_int::UBig;
use foregone_core::{Arrange, Budget, Stop};

use crate::distribution::Distribution;
use crate::solver::{self, Precision, Request, Values};
use crate::system::{Fate, Reduction};
use crate::{Bounds, Chain};

/// Above this, looking for states that are alike takes longer than it saves.
const MOST_LUMPED_STATES: u32 = 200_000;
/// The arcs to read in that search, without and with fractions to find. Only speed depends on it.
const LUMPING_WORK: [usize; 2] = [15_000_000, 300_000_000];

/// How much to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The chance of arrival and the mean.
    Mean,
    /// Also the mean given arrival.
    MeanGivenArrival,
    /// Also the variance. It is for one start only.
    Variance,
}

/// What is known of the steps from one start to a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moments {
    /// The chance of ever arriving.
    pub probability: Bounds,
    /// None if it is infinite, as it is exactly when arrival is not sure.
    pub mean: Option<Bounds>,
    /// None if it is infinite, or was not asked for.
    pub variance: Option<Bounds>,
    /// None if arrival is impossible, or this was not asked for.
    pub mean_given_arrival: Option<Bounds>,
}

impl Moments {
    /// A walk that cannot arrive.
    pub const NEVER: Self =
        Self { probability: Bounds::ZERO, mean: None, variance: None, mean_given_arrival: None };

    fn has_ten_digits(&self) -> bool {
        // A variance of zero has no digits to agree on.
        let is_nothing = |variance: &Bounds| {
            self.mean
                .as_ref()
                .is_some_and(|mean| variance.floats()[1] < 1e-16 * mean.approx().powi(2))
        };
        let variance = self.variance.iter().filter(|variance| !is_nothing(variance));
        self.mean
            .iter()
            .chain(&self.mean_given_arrival)
            .chain(variance)
            .chain([&self.probability])
            .all(Bounds::has_ten_digits)
    }
}

/// Walks from some starts until they first stand on a target, after at least one step.
pub struct FirstPassage<'a> {
    pub(crate) chain: &'a Chain,
    pub(crate) starts: Vec<u32>,
    pub(crate) reduction: Reduction,
    pub(crate) precision: Precision,
}

/// For one start, with T its steps: the chance that T is finite, and the sums of T and of T²
/// over the walks that arrive.
struct Sums([Bounds; 3]);

impl<'a> FirstPassage<'a> {
    /// Settles all that follows from the graph alone.
    pub fn new(chain: &'a Chain, starts: Vec<u32>, targets: &[u32], precision: Precision) -> Self {
        let mut is_target = vec![false; chain.states() as usize];
        targets.iter().for_each(|&target| is_target[target as usize] = true);
        let mut reduction = Reduction::new(chain, &starts, |state| is_target[state as usize]);
        if precision == Precision::Exact || reduction.system.target() <= MOST_LUMPED_STATES {
            reduction = reduction.lumped(LUMPING_WORK[usize::from(precision == Precision::Exact)]);
        }
        Self { chain, starts, reduction, precision }
    }

    /// A state that a start can lead to, and from which no target can be reached.
    pub fn trap(&self) -> Option<u32> {
        self.reduction.trap
    }

    /// The states that have an unknown in the equations, in their own order.
    pub fn unknowns(&self) -> impl Iterator<Item = u32> {
        (0..self.chain.states()).filter(|&state| {
            matches!(self.reduction.fates[state as usize], Fate::Sure | Fate::Open)
        })
    }

    /// The unknowns that are left once states with the same future are merged.
    pub fn distinct_unknowns(&self) -> u32 {
        self.reduction.system.target()
    }

    /// The distribution of the steps from the first start.
    pub fn distribution(&self) -> Distribution<'_> {
        let places = &self.reduction.places;
        let first_step = self
            .chain
            .arcs(self.starts[0])
            .map(|(to, weight)| (places[to as usize], weight.clone()));
        Distribution::new(&self.reduction.system, first_step)
    }

    /// What becomes of a walk from a start, which is never that it has arrived already.
    fn fate(&self, start: u32) -> Fate {
        let next = self.chain.arcs(start).map(|arc| self.reduction.fates[arc.0 as usize]);
        match self.reduction.fates[start as usize] {
            Fate::Arrived if next.clone().all(|fate| fate == Fate::Lost) => Fate::Lost,
            Fate::Arrived
                if next.clone().all(|fate| matches!(fate, Fate::Arrived | Fate::Sure)) =>
            {
                Fate::Sure
            }
            Fate::Arrived => Fate::Open,
            fate => fate,
        }
    }

    /// Solves the equations for each start.
    pub fn moments(&self, detail: Detail, budget: &Budget) -> Result<Vec<Moments>, Stop> {
        let Reduction { system, places, fates, .. } = &self.reduction;
        let mut wanted = Vec::new();
        for &start in &self.starts {
            match fates[start as usize] {
                Fate::Arrived => {
                    wanted.extend(self.chain.arcs(start).map(|arc| places[arc.0 as usize]))
                }
                _ => wanted.push(places[start as usize]),
            }
        }
        wanted.retain(|&place| place < system.target());
        wanted.arrange();
        wanted.dedup();

        // Where arrival is sure its chance is known, and the two solves can go one moment further.
        let all_are_sure = !fates.contains(&Fate::Open);
        let any_is_sure = self.starts.iter().any(|&start| self.fate(start) == Fate::Sure);
        let right_side = |state: u32| match all_are_sure {
            true => system.chain.total(state).clone(),
            false => system.chain.weight_to(state, |to| to == system.target()),
        };
        let is_summed = match all_are_sure {
            true => detail == Detail::Variance && any_is_sure,
            false => detail != Detail::Mean || any_is_sure,
        };
        let right_side = (0..system.target()).map(right_side).collect();
        let request = Request {
            system,
            right_side,
            is_transposed: false,
            is_summed,
            wanted: &wanted,
            budget,
        };
        solver::solve(&request, self.precision, |Values { plain, summed }| {
            let sums_at = |state: u32| {
                let Ok(at) = wanted.binary_search(&places[state as usize]) else {
                    let has_arrived = fates[state as usize] == Fate::Arrived;
                    let chance = if has_arrived { Bounds::ONE } else { Bounds::ZERO };
                    return Sums([chance, Bounds::ZERO, Bounds::ZERO]);
                };
                let (plain, summed) = (plain[at].clone(), summed.get(at));
                Sums(match all_are_sure {
                    true => {
                        let squares =
                            summed.map_or(Bounds::ZERO, |summed| &(summed + summed) - &plain);
                        [Bounds::ONE, plain, squares]
                    }
                    false => [plain, summed.cloned().unwrap_or(Bounds::ZERO), Bounds::ZERO],
                })
            };
            let moments = self.starts.iter().map(|&start| self.finish(start, detail, sums_at));
            let moments = moments.collect::<Option<Vec<_>>>()?;
            let is_precise = moments.iter().all(Moments::has_ten_digits);
            Some((moments, is_precise))
        })
    }

    /// None if the bounds are too loose to divide by.
    fn finish(&self, start: u32, detail: Detail, sums_at: impl Fn(u32) -> Sums) -> Option<Moments> {
        let fate = self.fate(start);
        if fate == Fate::Lost {
            return Some(Moments::NEVER);
        }
        let Sums([chance, steps, squares]) = match self.reduction.fates[start as usize] {
            Fate::Arrived => self.after_one_step(start, sums_at),
            _ => sums_at(start),
        };
        if fate == Fate::Open {
            let mean_given_arrival =
                if detail == Detail::Mean { None } else { Some((&steps / &chance)?) };
            let probability = chance.at_most_one();
            return Some(Moments { probability, mean_given_arrival, ..Moments::NEVER });
        }
        Some(Moments {
            probability: Bounds::ONE,
            variance: (detail == Detail::Variance).then(|| &squares - &(&steps * &steps)),
            mean_given_arrival: (detail != Detail::Mean).then(|| steps.clone()),
            mean: Some(steps),
        })
    }

    fn after_one_step(&self, start: u32, sums_at: impl Fn(u32) -> Sums) -> Sums {
        // States that share a place share their sums, which may be long fractions.
        let mut by_place = std::collections::BTreeMap::<u32, (u32, UBig)>::new();
        for (to, weight) in self.chain.arcs(start) {
            by_place.entry(self.reduction.places[to as usize]).or_insert((to, UBig::ZERO)).1 +=
                weight;
        }
        let mut averages = [Bounds::ZERO; 3];
        for (to, weight) in by_place.into_values() {
            let share = Bounds::ratio(&weight, self.chain.total(start));
            for (average, term) in averages.iter_mut().zip(sums_at(to).0) {
                *average = &*average + &(&share * &term);
            }
        }
        let [chance, steps, squares] = averages;
        let one_more = &chance + &steps;
        let squares = &(&one_more + &steps) + &squares;
        Sums([chance, one_more, squares])
    }
}
