//! Runs a game's sources in order, and joins what they prove.

use std::collections::VecDeque;
use std::hash::Hash;
use std::time::Instant;

use foregone_core::{Bounds, Budget, Error, ErrorKind, Outcome, Shortfall, Stop, in_limits};
use foregone_solve::search::allowing;
use rustc_hash::FxHashMap;

use crate::{Lesson, Player, Query, Role, Source, SourceId, Step, Turn};

/// The first turn of sources that alternate.
const FIRST_SECONDS: f64 = 0.005;
const GROWTH: f64 = 1.22;
/// The positions that each move gets at first, when any one that is good enough will do.
const FIRST_ALLOWANCE: u64 = 1 << 14;
/// The longest step for a root whose value is known at once, unless the caller gave a time.
const DETAIL_SECONDS: f64 = 3.0;
const MOST_KEPT: usize = 1 << 14;

/// Knows bounds on the outcomes of one game's positions, and can learn more.
pub struct Oracle<P> {
    sources: Vec<Box<dyn Source<P>>>,
    /// The work for a position that is asked about.
    pub root_steps: Vec<Step>,
    /// The work for a position that the root leads to.
    pub move_steps: Vec<Step>,
    /// The time for all of that.
    pub move_turn: Turn,
    /// Whether that work is done even if the root's has not succeeded.
    pub always_values_moves: bool,
    /// Whether the game has a score, and so margins.
    pub has_score: bool,
    /// Why an answer may lack some detail although the work was finished.
    pub gap: &'static str,
    /// The engine that estimates what is not proved. Its scores never become bounds.
    pub player: Option<Box<dyn Player<P>>>,
    /// The latest positions of a game that the engine is playing.
    pub(crate) played: Vec<P>,
    /// What sources have added to their lessons.
    proved: FxHashMap<P, Bounds>,
    /// The seconds that the last root took, unless it failed.
    spent: Option<f64>,
}

impl<P> Default for Oracle<P> {
    fn default() -> Self {
        Self {
            sources: Vec::new(),
            root_steps: Vec::new(),
            move_steps: Vec::new(),
            move_turn: Turn::ALL,
            always_values_moves: false,
            has_score: false,
            gap: "the memory limit was reached, or a table was removed while it was in use",
            player: None,
            played: Vec::new(),
            proved: FxHashMap::default(),
            spent: None,
        }
    }
}

/// Whether there is time left. It fails if the work was cancelled.
pub(crate) fn has_time(budget: &Budget) -> Result<bool, Stop> {
    Ok(in_limits(budget.check())?.is_some())
}

/// What two proofs give together. If they differ, one rests on a wrong table.
fn joined(first: Bounds, second: Bounds) -> Result<Bounds, Stop> {
    Some(first.and(second)).filter(|both| both.least <= both.most).ok_or_else(|| {
        let error = Error::new(ErrorKind::Table, "two proofs of one position disagree");
        error.with_fix("verify the game's tables").into()
    })
}

/// The reason to give when one method has stopped, and then another.
fn reason(earlier: Option<Stop>, stop: Stop) -> Stop {
    match (earlier, &stop) {
        (Some(Stop::Undecided(first)), _) if !matches!(stop, Stop::Undecided(_)) => {
            let reason = match first.reason.text.contains(&stop.to_string()) {
                true => first.reason.clone(),
                false => format!("{}; a search then ended as {stop}", first.reason.text).into(),
            };
            Shortfall { reason, ..*first }.into()
        }
        _ => stop,
    }
}

impl<P: Clone + Eq + Hash + Send + Sync> Oracle<P> {
    /// Adds a source. The earlier ones are asked first.
    pub fn add(&mut self, source: impl Source<P> + 'static) -> SourceId {
        self.sources.push(Box::new(source));
        SourceId(self.sources.len() - 1)
    }

    /// The parts of its sources that have a type.
    pub(crate) fn parts<T: 'static>(&mut self) -> impl Iterator<Item = &mut T> {
        self.sources.iter_mut().filter_map(|it| it.part()?.downcast_mut())
    }

    /// What is proved of a position already.
    pub fn bounds(&mut self, position: &P, budget: &Budget) -> Result<Bounds, Stop> {
        let mut known = Bounds::UNKNOWN;
        for source in &mut self.sources {
            known = joined(known, source.bounds(position, budget)?)?;
            if known.is_exact() {
                return Ok(known);
            }
        }
        joined(known, self.proved.get(position).copied().unwrap_or(Bounds::UNKNOWN))
    }

    /// Adds bounds that were proved elsewhere to what is known of a position, and gives the two together.
    pub(crate) fn accept(
        &mut self,
        position: &P,
        bounds: Bounds,
        budget: &Budget,
    ) -> Result<Bounds, Stop> {
        let known = joined(self.bounds_now(position, budget)?, bounds)?;
        self.record(position, known);
        Ok(known)
    }

    fn record(&mut self, position: &P, bounds: Bounds) {
        if self.proved.len() == MOST_KEPT {
            self.proved.clear();
        }
        self.proved.insert(position.clone(), bounds);
    }

    /// What is proved after some work, which may have used all the time.
    pub(crate) fn bounds_now(&mut self, position: &P, budget: &Budget) -> Result<Bounds, Stop> {
        Ok(in_limits(self.bounds(position, &budget.untimed().within(0.5)))?
            .unwrap_or(Bounds::UNKNOWN))
    }

    /// Gives the step's sources their turns, and says why one of them gave up.
    fn run(&mut self, step: &Step, lesson: &mut Lesson<P>) -> Result<(), Stop> {
        let (mut waiting, mut result) = (VecDeque::from(step.sources.clone()), Ok(()));
        let (mut seconds, mut given_up) = (FIRST_SECONDS, None);
        while let Some(id) = waiting.pop_front() {
            let budget =
                &lesson.budget.within(if waiting.is_empty() { f64::INFINITY } else { seconds });
            let mut turn = Lesson { budget, ..*lesson };
            result = self.sources[id.0].learn(&mut turn);
            if turn.known != lesson.known {
                self.record(lesson.position, joined(turn.known, lesson.known)?);
            }
            in_limits(result.clone())?;
            lesson.known = self.bounds_now(lesson.position, &lesson.query.budget)?;
            if step.aim.is_met(lesson.known, lesson.query) || !has_time(lesson.budget)? {
                break;
            } else if result == Err(Stop::OutOfTime) && !waiting.is_empty() {
                waiting.push_back(id);
                seconds *= GROWTH;
            } else {
                given_up = given_up.or(result.clone().err());
            }
        }
        result.map_err(|stop| given_up.unwrap_or(stop))
    }

    /// Takes some steps in order. It fails if what the last of them is for is not proved.
    fn work(&mut self, position: &P, role: Role, query: &Query) -> Result<(), Stop> {
        let steps = if role == Role::Root { &self.root_steps } else { &self.move_steps }.clone();
        let (started, mut failure, whole) = (Instant::now(), None, &query.budget);
        let mut known = self.bounds_now(position, whole)?;
        let is_detail = known.is_decided() && !query.options.has_time();
        for step in &steps {
            if step.aim.is_met(known, query) {
                continue;
            }
            let seconds = step.turn.seconds(started.elapsed().as_secs_f64(), query);
            let seconds = if is_detail { seconds.min(DETAIL_SECONDS) } else { seconds };
            let budget = &whole.within(seconds);
            let mut lesson = Lesson { position, known, role, query, seconds, budget };
            let result = self.run(step, &mut lesson);
            known = lesson.known;
            match result {
                Err(stop) if stop.is_limit() => failure = Some(reason(failure, stop)),
                // A folder that cannot be used costs only the length of a value that is proved.
                Err(Stop::Fault(it)) if it.kind() == ErrorKind::File && known.is_decided() => {
                    failure = Some(Stop::undecided(it.to_string()));
                }
                Err(stop) => return Err(stop),
                Ok(()) if known.is_exact() && step.aim.is_final() => break,
                Ok(()) => {}
            }
            if !has_time(whole)? {
                // A step that did not fit the memory is not why the later ones were left out.
                failure = failure.filter(|it| *it != Stop::OutOfMemory).or(Some(Stop::OutOfTime));
                break;
            }
        }
        let needs_length = steps.last().is_some_and(|step| step.aim.is_final());
        let is_done = if needs_length { known.is_exact() } else { known.is_decided() };
        is_done.then_some(()).ok_or_else(|| failure.unwrap_or(Stop::undecided(self.gap)))
    }

    /// Does the work that gives the outcome of `root`, and prepares for those that it leads to.
    pub fn learn(&mut self, root: &P, query: &Query) -> Result<(), Stop> {
        let (started, before) = (Instant::now(), self.bounds_now(root, &query.budget)?);
        self.spent = None;
        // What is kept must be what the searches can still back with moves.
        self.proved.retain(|_, _| query.is_neighbour);
        let worked = query.options.on_threads(|| {
            self.sources.iter_mut().try_for_each(|source| source.begin(root, query))?;
            self.work(root, Role::Root, query).or_else(|stop| Err(self.explain(root, stop, query)?))
        });
        // The root's own value must outlast the searches, as there may be no time to prove it again.
        let after = self.proved.get(root).copied().unwrap_or(Bounds::UNKNOWN);
        self.record(root, joined(before, after)?);
        worked.map(|()| self.spent = Some(started.elapsed().as_secs_f64()))
    }

    /// A limit that was met, with all that the sources can add.
    pub fn explain(&self, root: &P, stop: Stop, query: &Query) -> Result<Stop, Stop> {
        let stop = if stop.is_limit() { stop } else { return Err(stop) };
        self.sources.iter().try_fold(stop, |stop, source| source.explain(root, stop, query))
    }

    /// Narrows the bounds of a position that the last root leads to, as far as its turn allows.
    pub fn narrow(&mut self, position: &P, query: &Query) -> Result<Bounds, Stop> {
        let (known, budget) = (self.bounds(position, &query.budget)?, &query.budget);
        let role = if self.spent.is_some() { Role::Move } else { Role::MoveOfUnsolvedRoot };
        if known.is_exact() || !(role == Role::Move || self.always_values_moves) {
            return Ok(known);
        }
        let seconds = self.move_turn.seconds(self.spent.unwrap_or(0.0), query);
        let turn = &Query { budget: budget.within(seconds), ..query.clone() };
        in_limits(query.options.on_threads(|| self.work(position, role, turn)))?;
        self.bounds_now(position, budget)
    }

    /// As [`Source::progress`], from the first source that has it.
    pub(crate) fn progress(&mut self, position: &P, query: &Query) -> Result<Option<P>, Stop> {
        self.sources.iter_mut().find_map(|it| it.progress(position, query).transpose()).transpose()
    }

    /// The same for [`Source::margin`]. One of a move gets only the turn of a move.
    pub(crate) fn margin(
        &mut self,
        position: &P,
        role: Role,
        query: &Query,
    ) -> Result<Option<i32>, Stop> {
        let turn = if role == Role::Root { Turn::ALL } else { self.move_turn };
        let turn = &Query {
            budget: query.budget.within(turn.seconds(self.spent.unwrap_or(0.0), query)),
            ..query.clone()
        };
        let mut margins = self.sources.iter_mut().map(|it| it.margin(position, turn));
        query.options.on_threads(|| margins.find_map(Result::transpose).transpose())
    }

    /// The same for [`Source::approach`].
    pub(crate) fn approach(&mut self, position: &P) -> Result<Option<P>, Stop> {
        self.sources.iter_mut().find_map(|it| it.approach(position).transpose()).transpose()
    }

    /// The same for [`Source::bound_within`].
    pub(crate) fn bound_within(
        &mut self,
        position: &P,
        target: Outcome,
        query: &Query,
    ) -> Result<Option<Outcome>, Stop> {
        let mut bounds = self.sources.iter_mut().map(|it| it.bound_within(position, target, query));
        bounds.find_map(Result::transpose).transpose()
    }

    /// Which of some children makes its move `worth` so much or more, unless time runs out.
    pub fn best_child(
        &mut self,
        (count, child): (usize, &dyn Fn(usize) -> P),
        worth: Outcome,
        query: &Query,
    ) -> Result<Option<usize>, Stop> {
        let budget = &query.budget;
        let prover = self.sources.iter_mut().position(|source| source.prover(worth).is_some());
        let passes = if prover.is_some() { 1 } else { 2 };
        for turn in 0..passes * count {
            if !has_time(budget)? {
                return Ok(None);
            }
            let (at, position) = (turn % count, child(turn % count));
            let known = if turn < count {
                self.bounds(&position, budget)
            } else {
                self.narrow(&position, query)
            }?;
            if known.for_parent().least >= worth {
                return Ok(Some(at));
            }
        }
        let Some(prover) = prover else { return Ok(None) };
        let open = (0..count).map(|at| (at, child(at))).collect();
        query.options.on_threads(|| self.search_children(prover, open, worth, budget))
    }

    /// One child's proof is usually in the search's memory, and another's may take minutes. So all
    /// are tried in turn, each time for longer.
    fn search_children(
        &mut self,
        source: usize,
        mut open: Vec<(usize, P)>,
        worth: Outcome,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        let (target, mut allowance) = (worth.for_child().just_above(), FIRST_ALLOWANCE);
        while !open.is_empty() && has_time(budget)? {
            for (at, child) in std::mem::take(&mut open) {
                let mut known = self.bounds(&child, budget)?;
                let prover = self.sources[source].prover(worth);
                let Some(prover) = prover.filter(|_| known.settle(target).is_none()) else {
                    continue;
                };
                match prover.bound(&child, target, &mut allowing(allowance, budget)) {
                    Ok(bound) if bound < target => {
                        known.tighten(bound, target);
                        self.record(&child, known);
                        return Ok(Some(at));
                    }
                    Err(Stop::OutOfSteps) => open.push((at, child)),
                    other => drop(in_limits(other)?),
                }
            }
            allowance = allowance.saturating_mul(4);
        }
        Ok(None)
    }
}
