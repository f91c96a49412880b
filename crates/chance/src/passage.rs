//! Answers a question about one start.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use foregone_core::{Budget, Error, Options, Stop, words};
use foregone_markov::{Bounds, Detail, FirstPassage, RBig};
use foregone_present::report::Quantity;

use crate::report::{MethodResult, Passage, Quantile, Simulation, Within};
use crate::{Chain, Method, Question, Source, equations};

const USUAL_WALKS: u64 = 100_000;
/// A simulation of more steps than this would take days.
const MOST_SIMULATED_STEPS: f64 = 1e14;

struct Asked<'a> {
    source: &'a Source,
    question: &'a Question,
    budget: Budget,
    start: u32,
    targets: Vec<u32>,
    levels: Vec<RBig>,
    limits: Vec<u64>,
}

impl Chain {
    /// How long a walk takes from the question's start to a target, or back to the start.
    pub fn passage(&self, question: &Question, options: &Options) -> Result<Passage, Error> {
        let source = &*self.0;
        let (start, mut targets) = (source.start(question)?, source.targets(question)?);
        if targets.is_empty() || targets == [start] {
            targets = vec![start];
            source.check_can_move(start)?;
        }
        if question.walks == Some(0) {
            return Err(Error::input(
                "there are no walks to simulate",
                "give a number such as 100000",
            ));
        }
        let mut report = Passage::unknown(self, start, &targets, question, options);

        let (levels, limits) = (question.levels(report.has_spread)?, question.limits()?);
        let asked = Asked {
            source,
            question,
            budget: options.budget(None),
            start,
            targets,
            levels,
            limits,
        };
        if let Err(stop) = options.on_threads(|| asked.fill(&mut report)) {
            report.reason = Some(reason(stop, &asked.budget)?);
        } else if question.method == Method::Reversible && report.mean.is_none() {
            let cause = "the shortcut gives only the return time of a reversible chain";
            return Err(Error::input(cause, "use another method, or leave the targets out"));
        }
        Ok(report)
    }
}

/// Why an answer is unknown. Cancelling is an error instead.
pub(crate) fn reason(stop: Stop, budget: &Budget) -> Result<String, Error> {
    match stop {
        Stop::OutOfMemory => Ok(format!(
            "the equations need more than the memory limit of {}",
            words::memory(budget.memory as f64)
        )),
        _ => Ok(stop.shortfall()?.reason.text),
    }
}

impl Asked<'_> {
    /// Fills in the report as far as the budget allows.
    fn fill(&self, report: &mut Passage) -> Result<(), Stop> {
        let Self { source, question, budget, start, targets, .. } = self;
        let method = question.method;
        if *targets == [*start] && !matches!(method, Method::Linear | Method::Simulation) {
            self.take_shortcut(report)?;
        }
        let walks = question
            .walks
            .or(matches!(method, Method::Simulation | Method::All).then_some(USUAL_WALKS));
        let wants_distribution = !self.limits.is_empty() || !self.levels.is_empty();
        let wants_equations = match method {
            Method::Auto => report.mean.is_none() || report.has_spread,
            Method::Linear | Method::All => true,
            Method::Reversible | Method::Simulation => false,
        };
        if !(wants_equations || wants_distribution || walks.is_some() || question.shows_equations) {
            return Ok(());
        }

        let chain = source.chain(budget)?;
        let passage = FirstPassage::new(&chain, vec![*start], targets, question.precision());
        if question.shows_equations {
            report.equations =
                equations::write(source, &chain, &passage, *start, targets, &mut report.notices);
        }
        // Quantiles need no more than a bound from above.
        let mut overall = Bounds::ONE;
        if wants_equations {
            overall = self.solve(&passage, report)?;
        }
        if wants_distribution {
            let distribution = passage.distribution().with_mean(report.length());
            for &steps in &self.limits {
                let chance = distribution.within(steps, question.precision(), budget)?;
                report.within.push(Within { steps, chance: Quantity::of(&chance) });
            }
            report.quantiles = Quantile::find(&distribution, &self.levels, &overall, budget)?;
        }
        walks.map_or(Ok(()), |walks| self.simulate(&passage, walks, report))
    }

    fn take_shortcut(&self, report: &mut Passage) -> Result<(), Stop> {
        if let Some((mean, reason)) = self.source.shortcut(self.start, &self.budget)? {
            let mean = Quantity::of(&Bounds::Exact(mean));
            report.methods.push(MethodResult::new("reversible", &mean));
            (report.probability, report.mean, report.explanation) =
                (Some(Quantity::of(&Bounds::ONE)), Some(mean), Some(reason));
            report.mean_given_arrival = report.mean.clone().filter(|_| report.has_spread);
        }
        Ok(())
    }

    /// Returns the chance of arrival.
    fn solve(&self, passage: &FirstPassage, report: &mut Passage) -> Result<Bounds, Stop> {
        let detail = if report.has_spread { Detail::Variance } else { Detail::Mean };
        let moments = passage.moments(detail, &self.budget)?.swap_remove(0);
        let mean = Quantity::or_infinite(moments.mean.as_ref());
        if report.mean.is_none() || self.question.method == Method::All {
            report.methods.insert(0, MethodResult::new("linear", &mean));
        }
        report.variance =
            report.has_spread.then(|| Quantity::or_infinite(moments.variance.as_ref()));
        if report.mean.is_none() {
            report.explanation = Some(match moments.mean {
                None => self.source.why_infinite(
                    self.start,
                    &self.targets,
                    moments.probability != Bounds::ZERO,
                    passage.trap(),
                ),
                Some(_) => equations::summary(passage, &mean),
            });
            (report.probability, report.mean) =
                (Some(Quantity::of(&moments.probability)), Some(mean));
            report.mean_given_arrival = moments.mean_given_arrival.as_ref().map(Quantity::of);
        }
        Ok(moments.probability)
    }

    fn simulate(
        &self,
        passage: &FirstPassage,
        walks: u64,
        report: &mut Passage,
    ) -> Result<(), Stop> {
        let length = report.length();
        if let Some(steps) =
            length.map(|length| length * walks as f64).filter(|&steps| steps > MOST_SIMULATED_STEPS)
        {
            report.reason =
                Some(format!("the simulation would take about {} steps", words::rough(steps)));
            return Ok(());
        }
        let (started, done) = (Instant::now(), AtomicU64::new(0));
        let advance = |batch: u64| {
            let fraction = (done.fetch_add(batch, Ordering::Relaxed) + batch) as f64 / walks as f64;
            self.budget.advance("simulating", fraction, started);
        };
        let sample = passage.simulate(walks, self.question.seed, advance, &self.budget)?;
        report.simulation = Some(Simulation::of(&sample, self.question.seed));
        Ok(())
    }
}
