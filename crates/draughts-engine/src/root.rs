//! Searches a position ever deeper, on every thread. The threads share only what they remember.

use std::sync::atomic::Ordering::Relaxed;

use foregone_core::{Arrange, Stop, parallel};
use foregone_draughts::Form;
use foregone_draughts_tables::Material;
use foregone_draughts_values::Tiers;
use foregone_engine::{Request, Thought, Thoughts};

use crate::Evaluation;
use crate::memory::{Memory, key};
use crate::search::{MOST_PLIES, Place, SLOTS, Search, Shared, WIN};

const MOST_DEPTH: u32 = MOST_PLIES as u32 / 2;
const MOST_LINE: usize = 20;
/// The memory that a thread fills in a second, and the most that a search with no end takes.
const BYTES_A_SECOND: f64 = 32e6;
const MOST_BYTES: u64 = 1 << 30;
/// A pass first expects a score within this of the last.
const ASPIRATION: i32 = 12;

/// The engine for one form of a game.
pub struct Engine<F> {
    form: F,
    evaluation: Evaluation,
    /// The tables that it reads.
    pub tiers: Tiers,
    /// Whether it keeps to one thread, so that a search with no time limit always goes the same way.
    pub is_alone: bool,
    memory: Option<Memory>,
    successes: Vec<[i32; SLOTS]>,
}

/// A move of the root, and its last score unless that was only a bound.
#[derive(Clone, Copy)]
struct Choice {
    at: usize,
    score: Option<i32>,
}

struct Root<'a, F: Form> {
    shared: &'a Shared<'a, F>,
    request: &'a Request<'a, F::Position>,
    search: Search<'a, F>,
    /// The best is first.
    choices: Vec<Choice>,
    depth: u32,
}

impl<F: Form> Engine<F> {
    /// One with no tables.
    pub fn new(form: F, evaluation: Evaluation) -> Self {
        let (tiers, memory, successes) = Default::default();
        Self { form, evaluation, tiers, is_alone: false, memory, successes }
    }

    /// Forgets its earlier searches.
    pub fn forget(&mut self) {
        (self.memory, self.successes) = Default::default();
    }

    /// Makes a search.
    pub fn think(&mut self, request: &Request<F::Position>) -> Result<Thoughts<F::Position>, Stop> {
        let (threads, budget) =
            (if self.is_alone { 1 } else { rayon::current_num_threads() }, request.budget);
        let for_time = (BYTES_A_SECOND * threads as f64 * (budget.seconds_left() + 0.1)) as u64;
        let for_work =
            request.nodes.saturating_mul(64).min(1 << request.depth.saturating_add(14).min(40));
        let bytes = for_time.min(for_work).min(budget.memory / 8).min(MOST_BYTES);
        let kept = self.memory.take().filter(|it| it.bytes() >= bytes / 4);
        let memory = self.memory.insert(kept.map_or_else(|| Memory::new(bytes), Ok)?);
        memory.age();
        self.successes.resize(threads, [0; SLOTS]);
        let material = Material(F::counts(request.root));
        let known = self.tiers.bounds(&self.form, request.root, material)?;
        let shared = &Shared {
            form: &self.form,
            evaluation: &self.evaluation,
            memory,
            tiers: &self.tiers,
            inside: known.is_unmeasured().then_some(material),
            budget,
            stride: (request.nodes / 8).clamp(1, if F::heap_bytes(1) > 0 { 4 } else { 1024 }),
            most_nodes: request.nodes,
            nodes: 0.into(),
            is_over: false.into(),
        };
        let keys = Vec::from_iter(request.history.iter().chain([request.root]).map(key));
        let work = |(successes, thread)| {
            let choices =
                (0..request.candidates.len()).map(|at| Choice { at, score: None }).collect();
            let search = Search::new(shared, keys.clone(), successes);
            let mut root = Root { shared, request, search, choices, depth: 0 };
            let deepened = root.deepen(thread);
            shared.is_over.fetch_or(thread == 0, Relaxed);
            match deepened {
                Err(Stop::Fault(fault)) => Err(fault.into()),
                _ => root.thoughts(),
            }
        };
        Ok(parallel::try_map(self.successes.iter_mut().zip(0..), work)?.swap_remove(0))
    }
}

impl<F: Form> Root<'_, F> {
    fn deepen(&mut self, thread: u32) -> Result<(), Stop> {
        self.search.has_answer = thread > 0;
        // Helpers that keep ahead leave more that is of use.
        for depth in 1 + thread % 2..=self.request.depth.clamp(1, MOST_DEPTH) {
            self.pass(depth as i32)?;
            (self.depth, self.search.has_answer) = (depth, true);
            let listener = self.request.listener.filter(|_| thread == 0);
            let is_enough =
                listener.map(|it| Ok::<_, Stop>(it(&self.thoughts()?).is_break())).transpose()?;
            // A win or a loss that is nearer than the horizon will stay as it is.
            let is_seen =
                |it: &Choice| it.score.is_none_or(|it| 2 * (WIN - it.abs()) < depth as i32);
            if is_enough == Some(true) || self.choices.iter().all(is_seen) {
                break;
            }
        }
        Ok(())
    }

    fn score(&mut self, choice: usize, [alpha, beta]: [i32; 2], depth: i32) -> Result<i32, Stop> {
        let place = Place {
            depth: depth - 1,
            ply: 1,
            shuffled: self.request.history.len() + 1,
            may_prune: true,
        };
        let child = &self.request.candidates[self.choices[choice].at];
        Ok(-self.search.score(child, [-beta, -alpha], place)?)
    }

    /// A move's true score, found in ever wider windows around a guess.
    fn exact_score(&mut self, choice: usize, guess: Option<i32>, depth: i32) -> Result<i32, Stop> {
        let mut slack = ASPIRATION;
        let mut window =
            guess.filter(|_| depth > 3).map_or([-WIN, WIN], |it| [it - slack, it + slack]);
        loop {
            window = window.map(|it| it.clamp(-WIN - 1, WIN + 1));
            slack *= 3;
            match self.score(choice, window, depth)? {
                score if score <= window[0] => window[0] = score - slack,
                score if score >= window[1] => window[1] = score + slack,
                score => return Ok(score),
            }
        }
    }

    /// Searches every move to one depth. What it has finished stands if it is stopped.
    fn pass(&mut self, depth: i32) -> Result<(), Stop> {
        for choice in 0..self.choices.len() {
            let (mut guess, best) =
                (self.choices[choice].score, self.choices[0].score.unwrap_or(-WIN));
            if choice > 0 && !self.request.scores_all {
                self.choices[choice].score = None;
                let reduced = depth - i32::from(choice > 2 && depth > 2);
                if self.score(choice, [best, best + 1], reduced)? <= best
                    || (reduced < depth && self.score(choice, [best, best + 1], depth)? <= best)
                {
                    continue;
                }
                guess = Some(best + ASPIRATION);
            }
            let score = self.exact_score(choice, guess, depth)?;
            self.choices[choice].score = Some(score);
            if choice > 0 && score > best {
                self.choices[..=choice].rotate_right(1);
            }
        }
        Ok(())
    }

    /// The positions that the search expects to follow one.
    fn line(&self, first: &F::Position) -> Result<Vec<F::Position>, Stop> {
        let Shared { form, memory, .. } = *self.shared;
        let mut line = vec![first.clone()];
        while line.len() < MOST_LINE.min(2 * self.depth as usize) {
            let (position, moves) = (&line[line.len() - 1], form.moves(&line[line.len() - 1])?);
            let best = memory
                .get(key(position))
                .and_then(|it| it.best)
                .or((moves.len() == 1).then_some(0));
            let next =
                best.and_then(|it| moves.get(usize::from(it))).map(|it| form.play(position, it));
            let Some(next) = next.filter(|it| !line.contains(it)) else { break };
            line.push(next);
        }
        Ok(line)
    }

    fn thoughts(&self) -> Result<Thoughts<F::Position>, Stop> {
        let mut moves = Vec::new();
        for &Choice { at, score } in
            self.choices.iter().take(if self.request.scores_all { usize::MAX } else { 1 })
        {
            if let Some(score) = score {
                moves.push(Thought { score, line: self.line(&self.request.candidates[at])? });
            }
        }
        moves.arrange_by(|it| -it.score);
        Ok(Thoughts {
            moves,
            depth: self.depth,
            nodes: self.shared.nodes.load(Relaxed) + self.search.nodes,
        })
    }
}
