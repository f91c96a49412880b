//! One thread's alpha-beta search.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use foregone_core::{Budget, Outcome, Stop};
use foregone_draughts::Form;
use foregone_draughts_tables::Material;
use foregone_draughts_values::Tiers;
use foregone_engine::Thought;

use crate::Evaluation;
use crate::evaluation::MOST_SCORE;
use crate::memory::{Entry, Memory, key};

pub(crate) const WIN: i32 = Thought::<()>::WIN;
/// A win that a table of values holds. Some of the evaluation is added, to prefer the easier one.
const TABLE_WIN: i32 = 7000;
pub(crate) const MOST_PLIES: usize = 200;
/// A position whose shallow search beats the window by this for each ply is taken to beat it.
const MARGIN: i32 = 9;
/// How often a move has proved best lately, out of this.
const ALWAYS: i32 = 1 << 12;
pub(crate) const SLOTS: usize = 1 << 13;

/// What the threads of a search share.
pub(crate) struct Shared<'a, F> {
    pub(crate) form: &'a F,
    pub(crate) evaluation: &'a Evaluation,
    pub(crate) memory: &'a Memory,
    pub(crate) tiers: &'a Tiers,
    /// The root's material, if a table of values holds it. Only a search finds progress within that.
    pub(crate) inside: Option<Material>,
    pub(crate) budget: &'a Budget,
    /// The positions that a thread visits between looks at the clock.
    pub(crate) stride: u64,
    pub(crate) most_nodes: u64,
    pub(crate) nodes: AtomicU64,
    pub(crate) is_over: AtomicBool,
}

pub(crate) struct Search<'a, F: Form> {
    shared: &'a Shared<'a, F>,
    /// The keys of the game and the line so far.
    keys: Vec<u64>,
    /// The moves of each position of the line, and for each its merit and its place.
    moves: Vec<F::Move>,
    order: Vec<u64>,
    successes: &'a mut [i32; SLOTS],
    /// The positions that have not yet been added to the shared count.
    pub(crate) nodes: u64,
    /// Whether it may be stopped by the count of positions or by another thread.
    pub(crate) has_answer: bool,
}

/// Where a position stands in a search.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) depth: i32,
    pub(crate) ply: i32,
    /// The plies since the last conversion, among which it could repeat.
    pub(crate) shuffled: usize,
    pub(crate) may_prune: bool,
}

impl Place {
    fn less(self, plies: i32) -> Self {
        Self { depth: self.depth - plies, ..self }
    }
}

/// A score as it is some plies nearer the root: a win is that much further off.
#[inline(always)]
fn delayed(score: i32, plies: i32) -> i32 {
    if score.abs() > MOST_SCORE { score - score.signum() * plies } else { score }
}

fn score_of(outcome: Outcome, ply: i32) -> i32 {
    outcome.sign() as i32 * (WIN - ply - outcome.plies().unwrap_or(0).min(700) as i32)
}

impl<'a, F: Form> Search<'a, F> {
    pub(crate) fn new(
        shared: &'a Shared<'a, F>,
        keys: Vec<u64>,
        successes: &'a mut [i32; SLOTS],
    ) -> Self {
        Self {
            shared,
            keys,
            moves: Vec::new(),
            order: Vec::new(),
            successes,
            nodes: 0,
            has_answer: false,
        }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stop> {
        let Shared { budget, most_nodes, nodes, is_over, .. } = self.shared;
        let is_spent = nodes.fetch_add(self.nodes, Relaxed) + self.nodes >= *most_nodes;
        self.nodes = 0;
        if self.has_answer && (is_spent || is_over.load(Relaxed)) {
            Err(Stop::OutOfSteps)
        } else {
            budget.check()
        }
    }

    /// The score that the tables give a position.
    #[inline(always)]
    fn stored(
        &self,
        position: &F::Position,
        material: Material,
        ply: i32,
    ) -> Result<Option<i32>, Stop> {
        let Shared { form, evaluation, tiers, inside, .. } = *self.shared;
        if material.pieces() > tiers.reach() || inside == Some(material) {
            return Ok(None);
        }
        let bounds = tiers.bounds(form, position, material)?;
        Ok(bounds.exact().map(|it| score_of(it, ply)).or_else(|| {
            let sign = bounds.value()? as i32;
            // With fewer pieces the win is nearer its end.
            let ease = (evaluation.score(form, position, material) / 4).clamp(-400, 400);
            Some(sign * (TABLE_WIN - ply - 60 * material.pieces() as i32) + ease)
        }))
    }

    /// The score of a position if it lies within a window, and otherwise a bound on it.
    pub(crate) fn score(
        &mut self,
        position: &F::Position,
        window: [i32; 2],
        place: Place,
    ) -> Result<i32, Stop> {
        self.nodes += 1;
        if self.nodes >= self.shared.stride {
            self.poll()?;
        }
        let Shared { form, evaluation, memory, .. } = *self.shared;
        let key = key(position);
        if place.depth > 0 {
            memory.prefetch(key);
        }
        if place.shuffled >= 4 && self.keys.iter().rev().take(place.shuffled).any(|&it| it == key) {
            return Ok(0);
        }
        let (material, must_capture) = (Material(F::counts(position)), form.must_capture(position));
        if !must_capture && let Some(score) = self.stored(position, material, place.ply)? {
            return Ok(score);
        }
        // A threat at the horizon gets one more ply, to be met or to stand.
        let is_quiet = || place.depth < 0 || !form.is_threatened(position);
        if (place.depth <= 0 && !must_capture && is_quiet()) || place.ply as usize >= MOST_PLIES {
            return Ok(match form.ending_if_over(position) {
                Some(ending) => score_of(ending, place.ply),
                None => evaluation.score(form, position, material),
            });
        }
        let (entry, [alpha, beta]) = ((place.depth > 0).then(|| memory.get(key)).flatten(), window);
        if let Some(Entry { score, depth, bounds: [is_least, is_most], .. }) = entry {
            let score = delayed(score.into(), place.ply);
            let is_enough = (is_least && score >= beta) || (is_most && score <= alpha);
            if i32::from(depth) >= place.depth && beta - alpha == 1 && is_enough {
                return Ok(score);
            }
        }
        if place.may_prune
            && place.depth >= 3
            && beta - alpha == 1
            && beta.abs() < MOST_SCORE - 1000
        {
            let margin = MARGIN * place.depth;
            let shallow = Place { depth: place.depth * 2 / 5, may_prune: false, ..place };
            let score = self.score(position, [beta + margin - 1, beta + margin], shallow)?;
            if score >= beta + margin {
                return Ok(if score > MOST_SCORE { score } else { score - margin });
            }
        }
        let (first, hinted) = (self.moves.len(), entry.and_then(|it| it.best));
        self.keys.push(key);
        let found = self.best_move(position, window, place, (must_capture, hinted));
        self.keys.pop();
        self.moves.truncate(first);
        self.order.truncate(first);
        let (score, best) = found?;
        if place.depth > 0 {
            let (bounds, best) =
                ([score > alpha, score < beta], if score > alpha { best } else { hinted });
            let entry = Entry {
                score: delayed(score, -place.ply) as i16,
                depth: place.depth as u8,
                bounds,
                best,
            };
            memory.put(key, entry);
        }
        Ok(score)
    }

    #[inline(always)]
    fn success(&mut self, position: &F::Position, at: usize) -> &mut i32 {
        let slot = 2 * usize::from(F::slot(&self.moves[at])) + F::to_move(position) as usize;
        &mut self.successes[slot % SLOTS]
    }

    #[inline(always)]
    fn best_move(
        &mut self,
        position: &F::Position,
        [mut alpha, beta]: [i32; 2],
        place: Place,
        (is_capture, hinted): (bool, Option<u16>),
    ) -> Result<(i32, Option<u16>), Stop> {
        let (form, first, is_exact) = (self.shared.form, self.moves.len(), beta - alpha > 1);
        form.visit_moves(position, |chosen| {
            self.moves.push(chosen);
            ControlFlow::Continue(())
        })?;
        let count = self.moves.len() - first;
        for at in 0..count {
            let is_hinted = hinted.is_some_and(|it| usize::from(it) == at);
            let merit = if is_hinted {
                2 * ALWAYS
            } else {
                *self.success(position, first + at) + ALWAYS / 2
            };
            self.order.push((merit as u64) << 32 | at as u64);
        }
        // A forced move costs no depth, and nor does a capture at the horizon.
        let is_free = (count == 1 && place.depth > 0) || (is_capture && place.depth <= 0);
        let next = Place { ply: place.ply + 1, may_prune: true, ..place }.less(i32::from(!is_free));
        // The ply that is added for a threat is added once.
        let next =
            Place { depth: if place.depth > 0 { next.depth.max(0) } else { next.depth }, ..next };
        let mut best =
            (if count == 0 { score_of(form.ending(position), place.ply) } else { -WIN }, None);
        for tried in 0..count {
            let order = &mut self.order[first + tried..first + count];
            order.swap(0, (0..order.len()).max_by_key(|&it| order[it]).unwrap_or(0));
            let at = order[0] as u32 as usize;
            let chosen = &self.moves[first + at];
            let shuffled = if F::converts(position, chosen) { 0 } else { place.shuffled + 1 };
            let (child, next) = (form.play(position, chosen), Place { shuffled, ..next });
            let reduction = match tried.saturating_sub(2 * usize::from(is_exact)) {
                _ if is_capture || place.depth < 2 => 0,
                0 => 0,
                1..4 => 1,
                _ => 1 + i32::from(!is_exact) + i32::from(place.depth > 8),
            };
            let mut score = alpha + 1;
            if reduction > 0 {
                score = -self.score(
                    &child,
                    [-alpha - 1, -alpha],
                    next.less(reduction.min(next.depth)),
                )?;
            }
            if score > alpha && tried > 0 && is_exact && place.depth > 0 {
                score = -self.score(&child, [-alpha - 1, -alpha], next)?;
            }
            if score > alpha {
                score = -self.score(&child, [-beta, -alpha], next)?;
            }
            if score > best.0 {
                (best, alpha) = ((score, u16::try_from(at).ok()), alpha.max(score));
            }
            if score >= beta {
                if count > 1 && place.depth > 0 {
                    self.reward(position, first, tried);
                }
                break;
            }
        }
        Ok(best)
    }

    /// Notes that the moves before one did not cut the search off, and that it did.
    fn reward(&mut self, position: &F::Position, first: usize, tried: usize) {
        for earlier in 0..=tried {
            let success =
                self.success(position, first + self.order[first + earlier] as u32 as usize);
            *success += (if earlier == tried { ALWAYS / 2 } else { -ALWAYS / 2 } - *success) / 32;
        }
    }
}
