//! Solves a system's equations: exactly where that is quick, and otherwise with proved bounds.
//!
//! | Module | Job |
//! | --- | --- |
//! | `factors` | sparse elimination without subtraction, in any arithmetic |
//! | `exact`, `lifting`, `prime` | exact fractions, from elimination modulo a prime |
//! | `direct` | bounds, from elimination in wide floats |
//! | `iterative`, `multigrid`, `matrix` | bounds for large systems, from a guess and its residual |

mod direct;
mod exact;
mod factors;
mod iterative;
mod lifting;
mod matrix;
mod multigrid;
mod prime;

use dashu_int::UBig;
use foregone_core::{Budget, Stop};

use crate::Bounds;
use crate::system::System;

pub(crate) use factors::Arithmetic;
pub(crate) use prime::Prime;

/// Work is counted in multiplications of words, so that no answer depends on a clock. This many
/// take a second or two.
pub(crate) const QUICK_WORK: f64 = 1.5e9;

/// How to solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// Exactly if that is quick, and otherwise with bounds.
    #[default]
    Automatic,
    /// Exactly, however long it takes.
    Exact,
    /// With bounds from elimination. This and the next are for tests.
    Direct,
    /// With bounds from iteration.
    Iterative,
}

/// The equations to solve, and what is wanted of them.
pub(crate) struct Request<'a> {
    pub(crate) system: &'a System,
    pub(crate) right_side: Vec<UBig>,
    /// Whether to solve `x (D - W) = b` instead. The system must then be one block.
    pub(crate) is_transposed: bool,
    /// Whether to solve again with `D x` on the right, which sums `x` along the walk.
    pub(crate) is_summed: bool,
    /// The states whose values are wanted.
    pub(crate) wanted: &'a [u32],
    pub(crate) budget: &'a Budget,
}

/// The value of each wanted state, and its sum along the walk if that was asked for.
pub(crate) struct Values {
    pub(crate) plain: Vec<Bounds>,
    pub(crate) summed: Vec<Bounds>,
}

/// The work that a solver may still do.
pub(crate) struct Effort<'a> {
    budget: &'a Budget,
    pub(crate) left: f64,
    since_check: f64,
}

impl<'a> Effort<'a> {
    pub(crate) fn new(budget: &'a Budget, work: f64) -> Self {
        Self { budget, left: work, since_check: 0.0 }
    }

    pub(crate) fn spend(&mut self, work: f64) -> Result<(), Stop> {
        const CHECK_EVERY: f64 = 1e6;
        self.left -= work;
        self.since_check += work;
        if self.since_check > CHECK_EVERY {
            self.since_check = 0.0;
            self.budget.check()?;
        }
        if self.left < 0.0 { Err(Stop::OutOfSteps) } else { Ok(()) }
    }

    /// Fails unless so much work and memory are to be had. Half the memory is left for the chain.
    pub(crate) fn reserve(&self, work: f64, bytes: f64) -> Result<(), Stop> {
        if work > self.left {
            return Err(Stop::OutOfSteps);
        }
        if 2.0 * bytes > self.budget.memory as f64 { Err(Stop::OutOfMemory) } else { Ok(()) }
    }
}

#[derive(Clone, Copy)]
enum Attempt {
    /// With a limit of work.
    Exact(f64),
    Direct(f64),
    /// With a relative error to aim for.
    Iterative(f64),
}

fn attempts(request: &Request, precision: Precision) -> Vec<Attempt> {
    /// Even choosing an order of elimination is slow for a block with more arcs.
    const MOST_QUICK_ARCS: usize = 500_000;
    let chain = &request.system.chain;
    let arcs =
        |block: std::ops::Range<u32>| block.map(|state| chain.row(state).len()).sum::<usize>();
    let is_small = request.system.blocks().all(|block| arcs(block) <= MOST_QUICK_ARCS);
    let iterative = [if request.is_summed { 2e-13 } else { 2e-11 }, 1e-24].map(Attempt::Iterative);
    match precision {
        Precision::Exact => vec![Attempt::Exact(f64::INFINITY)],
        Precision::Direct => vec![Attempt::Direct(f64::INFINITY)],
        Precision::Iterative => iterative.to_vec(),
        Precision::Automatic => {
            let quick = [Attempt::Exact(QUICK_WORK), Attempt::Direct(QUICK_WORK / 4.0)];
            let quick = quick.into_iter().filter(|_| is_small);
            quick.chain(iterative).chain([Attempt::Direct(f64::INFINITY)]).collect()
        }
    }
}

/// Tries one solver after another until `finish` makes an answer that has ten digits, which it
/// says with `true`. If none does, the answer is the last that it made.
pub(crate) fn solve<T>(
    request: &Request,
    precision: Precision,
    finish: impl Fn(Values) -> Option<(T, bool)>,
) -> Result<T, Stop> {
    /// With a rough answer in hand, a better one is worth no more than this.
    const POLISHING_WORK: f64 = 20.0 * QUICK_WORK;
    let (mut rough, mut has_stalled, mut failure) = (None, false, Stop::NotConverged);
    for attempt in attempts(request, precision) {
        let most = if rough.is_some() { POLISHING_WORK } else { f64::INFINITY };
        let effort = |work: f64| Effort::new(request.budget, work.min(most));
        let values = match attempt {
            Attempt::Exact(work) => exact::solve(request, &mut effort(work)),
            Attempt::Direct(work) => direct::solve(request, &mut effort(work)),
            Attempt::Iterative(_) if has_stalled => continue,
            Attempt::Iterative(tolerance) => {
                iterative::solve(request, tolerance).inspect_err(|_| has_stalled = true)
            }
        };
        match values.map(&finish) {
            Ok(Some((answer, true))) => return Ok(answer),
            Ok(answer) => rough = answer.map(|answer| answer.0).or(rough),
            Err(Stop::OutOfMemory) => failure = Stop::OutOfMemory,
            Err(Stop::OutOfSteps | Stop::NotConverged) => {}
            Err(Stop::OutOfTime) if rough.is_some() => break,
            Err(stop) => return Err(stop),
        }
    }
    rough.ok_or(failure)
}
