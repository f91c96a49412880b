//! The distribution of a first passage: the chance within so many steps, and the quantiles.
//!
//! Chances are only added and multiplied, so their relative errors just add up. Floats decide
//! nearly every comparison, and whole numbers decide a tie.

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;
use dashu_ratio::RBig;
use foregone_core::{Budget, Stop};

use crate::bounds::fraction;
use crate::powers::Powers;
use crate::solver::{Effort, Precision, QUICK_WORK};
use crate::system::System;
use crate::wide::Wide;
use crate::{Bounds, Chain};

/// The greatest number of steps that a float, and so any JSON reader, holds exactly.
pub const MOST_STEPS: u64 = 1 << 53;
/// Floats this small are dropped, since they are slow and far below any error that is allowed for.
const NEGLIGIBLE: f64 = 1e-280;

/// A number that a chance can be held in.
pub(crate) trait Mass: Clone {
    const ZERO: Self;
    const ONE: Self;

    fn sum_of_products<'a>(pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self
    where
        Self: 'a;
}

impl Mass for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    #[inline(always)]
    fn sum_of_products<'a>(pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self {
        let sum: f64 = pairs.map(|(a, b)| a * b).sum();
        if sum < NEGLIGIBLE { 0.0 } else { sum }
    }
}

impl Mass for Wide {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;

    #[inline(always)]
    fn sum_of_products<'a>(pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self {
        pairs.fold(Self::ZERO, |sum, (&a, &b)| sum + a * b)
    }
}

impl Mass for UBig {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;

    fn sum_of_products<'a>(pairs: impl Iterator<Item = (&'a Self, &'a Self)>) -> Self {
        pairs.map(|(a, b)| a * b).sum()
    }
}

/// Yields the chance of arriving at exactly the first step, the second, and so on.
pub(crate) struct Arrivals<'a, M> {
    rows: Vec<&'a [crate::chain::Arc]>,
    /// The chance of each arc in turn.
    chances: Vec<M>,
    /// For each state, the chance of arriving in exactly the steps taken so far.
    now: Vec<M>,
    next: Vec<M>,
}

impl<M: Mass> Iterator for Arrivals<'_, M> {
    type Item = M;

    fn next(&mut self) -> Option<M> {
        let (mut chances, target) = (&self.chances[..], self.rows.len() - 1);
        for (row, next) in self.rows.iter().zip(&mut self.next) {
            let own = chances.split_off(..row.len())?;
            *next = M::sum_of_products(
                own.iter().zip(row.iter().map(|arc| &self.now[arc.to as usize])),
            );
        }
        std::mem::swap(&mut self.now, &mut self.next);
        // The start's row is last, in the target's place, where a walk is only at step 0.
        Some(std::mem::replace(&mut self.now[target], M::ZERO))
    }
}

/// The steps that a walk from one start takes to arrive.
pub struct Distribution<'a> {
    pub(crate) system: &'a System,
    /// One row: where the start leads.
    first_step: Chain,
    /// About the mean steps of the walks that arrive, or 0 if that is not known.
    mean: f64,
}

pub(crate) fn wide_chance(weight: &UBig, total: &UBig) -> Wide {
    Wide::of(weight) * Wide::of(total).inverse().unwrap_or(Wide::ZERO)
}

impl<'a> Distribution<'a> {
    pub(crate) fn new(system: &'a System, arcs: impl Iterator<Item = (u32, UBig)>) -> Self {
        let mut first_step = Chain::default();
        first_step.push(arcs);
        Self { system, first_step, mean: 0.0 }
    }

    /// Tells it the mean, so that it soon gives up on quantiles that are likely out of reach.
    #[must_use]
    pub fn with_mean(self, mean: Option<f64>) -> Self {
        Self { mean: mean.unwrap_or(0.0), ..self }
    }

    /// Each state of the system and then the start, as a chain and a state of it.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (&Chain, u32)> {
        (0..self.system.target())
            .map(|state| (&self.system.chain, state))
            .chain([(&self.first_step, 0)])
    }

    /// The work of one step in floats.
    pub(crate) fn step_work(&self) -> f64 {
        (self.system.chain.arc_count()
            + self.first_step.arc_count()
            + 4 * self.system.target() as usize
            + 10) as f64
    }

    fn arrivals<M: Mass>(&self, chance: impl Fn(&UBig, &UBig) -> M) -> Arrivals<'_, M> {
        let mut chances = Vec::new();
        for (chain, state) in self.rows() {
            let mut last: Option<(&UBig, M)> = None;
            for (_, weight) in chain.arcs(state) {
                let same = last.take().filter(|last| last.0 == weight);
                chances.push(
                    last.insert(
                        same.unwrap_or_else(|| (weight, chance(weight, chain.total(state)))),
                    )
                    .1
                    .clone(),
                );
            }
        }
        let next = vec![M::ZERO; self.system.target() as usize + 2];
        let mut now = next.clone();
        now[self.system.target() as usize] = M::ONE;
        Arrivals {
            rows: self.rows().map(|(chain, state)| chain.row(state)).collect(),
            chances,
            now,
            next,
        }
    }

    pub(crate) fn wide_arrivals(&self) -> Arrivals<'_, Wide> {
        self.arrivals(wide_chance)
    }

    /// About the chance of arriving at each step from the first, for as long as that is quick.
    pub fn chances(&self) -> impl Iterator<Item = f64> {
        self.float_arrivals().take((QUICK_WORK / self.step_work()) as usize)
    }

    fn float_arrivals(&self) -> Arrivals<'_, f64> {
        self.arrivals(|weight, total| wide_chance(weight, total).to_f64())
    }

    /// How far a sum of the first `steps` float chances can be from the truth, as a share of it.
    fn float_error(&self) -> impl Fn(u64) -> f64 {
        let longest = self.rows().map(|(chain, state)| chain.row(state).len()).max().unwrap_or(0);
        move |steps| (steps as f64 + 2.0) * (longest as f64 + 4.0) * f64::EPSILON
    }

    /// The chance of arriving within `steps`, which is at most [`MOST_STEPS`].
    pub fn within(
        &self,
        steps: u64,
        precision: Precision,
        budget: &Budget,
    ) -> Result<Bounds, Stop> {
        let steps = if self.system.has_cycle() {
            steps
        } else {
            steps.min(u64::from(self.system.target()) + 1)
        };
        let exact_work = match precision {
            Precision::Automatic => QUICK_WORK,
            Precision::Exact => f64::INFINITY,
            Precision::Direct | Precision::Iterative => 0.0,
        };
        match self.exactly_within(steps, &mut Effort::new(budget, exact_work)) {
            Ok(chance) => return Ok(Bounds::Exact(chance)),
            Err(Stop::OutOfSteps | Stop::OutOfMemory) if precision != Precision::Exact => {}
            Err(stop) => return Err(stop),
        }
        let size = f64::from(self.system.target() + 1);
        let is_far = steps as f64 * self.step_work() > size.powi(3) * (steps as f64).log2();
        if let Some(mut powers) =
            Powers::new(self).filter(|_| is_far || precision == Precision::Direct)
        {
            return Ok(powers.within(steps, budget)?.bounds().at_most_one());
        }
        let error = self.float_error()(steps);
        if error < 2e-11 {
            let chance = self
                .float_arrivals()
                .take(steps as usize)
                .try_fold(0.0, |sum, chance| budget.check().map(|()| sum + chance))?;
            if chance > NEGLIGIBLE.sqrt() {
                return Ok(
                    Bounds::around(&fraction(chance), &fraction(chance * error)).at_most_one()
                );
            }
        }
        let (mut arrivals, mut chance) = (self.wide_arrivals(), Wide::ZERO);
        for taken in 1..=steps {
            budget.check()?;
            chance = chance + arrivals.next().unwrap_or(Wide::ZERO);
            // No later step brings more than the greatest of these, and there are under 2^53.
            let negligible = chance * Wide::size_of(1e-36);
            if taken.is_multiple_of(64) && arrivals.now.iter().all(|&later| later <= negligible) {
                break;
            }
        }
        Ok(if chance == Wide::ZERO { Bounds::ZERO } else { chance.bounds().at_most_one() })
    }

    fn exactly_within(&self, steps: u64, effort: &mut Effort) -> Result<RBig, Stop> {
        let mut scale = UBig::ONE;
        for total in
            self.rows().map(|(chain, state)| chain.total(state)).filter(|total| !total.is_zero())
        {
            effort.spend(60.0 + 10.0 * scale.as_words().len() as f64)?;
            scale *= total / (&scale).gcd(total);
        }
        let (short, long) =
            (scale.as_words().len() as f64, steps as f64 * scale.bit_len() as f64 / 64.0);
        let step_work = self.step_work() * (20.0 + short * long / 2.0);
        let bytes =
            8.0 * (2.0 * long * f64::from(self.system.target() + 2) + short * self.step_work());
        effort.reserve(steps as f64 * step_work + 10.0 * long * long, bytes)?;
        let mut sum = UBig::ZERO;
        for arrival in self.arrivals(|weight, total| &scale / total * weight).take(steps as usize) {
            effort.spend(step_work)?;
            sum = sum * &scale + arrival;
        }
        Ok(RBig::from_parts(sum.into(), scale.pow(steps as usize)))
    }

    /// For each of some chances in rising order, the fewest steps that reach it. None where that
    /// never happens, or is too far to prove. `overall` is the chance of ever arriving.
    pub fn quantiles(
        &self,
        levels: &[RBig],
        overall: &Bounds,
        budget: &Budget,
    ) -> Result<Vec<Option<u64>>, Stop> {
        let has_cycle = self.system.has_cycle();
        let is_reached =
            |level: &&RBig| *level < overall.high() || (*level == overall.high() && !has_cycle);
        let mut powers = Powers::new(self);
        let is_far = self.mean * self.step_work() > 40.0 * QUICK_WORK;
        let work = if powers.is_some() || is_far { QUICK_WORK / 10.0 } else { 2.0 * QUICK_WORK };
        let longest = if has_cycle { u64::MAX } else { u64::from(self.system.target()) + 1 };
        let most_steps = longest.min((work / self.step_work()) as u64);

        let (mut arrivals, error) = (self.float_arrivals(), self.float_error());
        let (mut steps, mut chance, mut found) = (0, 0.0, Vec::new());
        for level in levels.iter().take_while(is_reached) {
            let [low, high] = Bounds::Exact(level.clone()).floats();
            let mut first = None;
            // Whether the chance so far is still to be compared with this level.
            let mut is_new = true;
            while first.is_none() {
                if is_new && chance * (1.0 + error(steps)) + NEGLIGIBLE.sqrt() >= low {
                    let reaches = if chance * (1.0 - error(steps)) >= high {
                        Some(true)
                    } else {
                        self.reaches(steps, level, budget)?
                    };
                    let Some(reaches) = reaches else { break };
                    first = reaches.then_some(steps);
                    is_new = false;
                } else if steps < most_steps {
                    let arrival = arrivals.next().unwrap_or(0.0);
                    (steps, chance, is_new) = (steps + 1, chance + arrival, true);
                    if steps % 64 == 0 || most_steps < 1 << 14 {
                        budget.check()?;
                    }
                } else {
                    break;
                }
            }
            if let Some(powers) = powers.as_mut().filter(|_| first.is_none()) {
                first = powers.quantile(level, budget)?;
            }
            found.push(first);
        }
        found.resize(levels.len(), None);
        Ok(found)
    }

    /// Whether the chance within `steps` is at least `level`, if exact arithmetic says so quickly.
    fn reaches(&self, steps: u64, level: &RBig, budget: &Budget) -> Result<Option<bool>, Stop> {
        match self.exactly_within(steps, &mut Effort::new(budget, QUICK_WORK / 10.0)) {
            Ok(chance) => Ok(Some(chance >= *level)),
            Err(Stop::OutOfSteps | Stop::OutOfMemory) => Ok(None),
            Err(stop) => Err(stop),
        }
    }
}
