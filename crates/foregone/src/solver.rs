//! Turns what an oracle knows into a solution: the value, each move's value, and the best line.

use std::any::Any;
use std::cmp::Reverse;
use std::time::{Duration, Instant};

use foregone_core::{Budget, Halt, Outcome};
use rustc_hash::FxHashSet;

use crate::family::{Family, Oracle, Stop};
use crate::report::{MoveValue, Solution, Value};
use crate::{Error, Options, Position};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Enough to read an ordinary answer from tables on disk, however little time was given.
const LEAST_TIME: Duration = Duration::from_millis(100);
/// The time to read an answer once the work is over.
const READING_TIME: Duration = Duration::from_millis(500);
/// A drawn game never ends, so its line stops at a repetition or at this length.
const MOST_DRAWN_PLIES: usize = 20;

/// The full name of the last game solved, and its oracle.
pub(crate) type Memory = Option<(String, Box<dyn Any + Send>)>;

/// Solves positions, building the tables that it lacks. Keep one for many positions: it holds
/// tables open between them.
#[derive(Debug)]
pub struct Solver {
    options: Options,
    memory: Memory,
}

impl Solver {
    /// A solver that gives each position the time and memory of `options`.
    pub fn new(options: Options) -> Self {
        Self { options, memory: None }
    }

    /// The value of a position and of each move, and the best line.
    pub fn solve(&mut self, position: &Position) -> Result<Solution, Error> {
        self.answer(Solution::unknown(position, true))
    }

    /// The value of a position alone. The solution has no moves and no line.
    pub fn value(&mut self, position: &Position) -> Result<Solution, Error> {
        self.answer(Solution::unknown(position, false))
    }

    fn answer(&mut self, mut solution: Solution) -> Result<Solution, Error> {
        let position = solution.source.clone();
        position.0.solve(&mut solution, &mut self.memory, &self.options)?;
        Ok(solution)
    }
}

/// Fills in an unknown `solution`.
pub(crate) fn solve<F: Family>(
    game: &F,
    root: &F::Position,
    solution: &mut Solution,
    memory: &mut Memory,
    options: &Options,
) -> Result<(), Error> {
    let mut budget = options.budget(Some(DEFAULT_TIME));
    budget.deadline = budget.deadline.map(|deadline| deadline.max(Instant::now() + LEAST_TIME));
    let kept = memory.take().filter(|kept| kept.0 == solution.game);
    let mut oracle: Box<F::Oracle> = match kept.and_then(|kept| kept.1.downcast().ok()) {
        Some(oracle) => oracle,
        None => Box::new(game.oracle(options)?),
    };
    let mut reader = Reader { game, oracle: &mut *oracle, budget };
    let finished = reader.finish(root, solution, options);
    *memory = Some((solution.game.clone(), oracle));
    match finished {
        Ok(()) => Ok(()),
        Err(Stop::Failed(error)) => Err(error),
        Err(Stop::Undecided(reason, estimate)) => {
            (solution.reason, solution.estimate) = (Some(reason), estimate);
            Ok(())
        }
    }
}

/// Reads answers off an oracle.
struct Reader<'a, F: Family> {
    game: &'a F,
    oracle: &'a mut F::Oracle,
    budget: Budget,
}

impl<F: Family> Reader<'_, F> {
    fn finish(
        &mut self,
        root: &F::Position,
        solution: &mut Solution,
        options: &Options,
    ) -> Result<(), Stop> {
        if self.oracle.outcome(root, &self.budget)?.is_some() && self.read(root, solution)? {
            return Ok(());
        }
        let learnt = self.oracle.learn(root, options, &self.budget);
        if let Err(Stop::Failed(_)) = learnt {
            return learnt;
        }
        // Where nothing was learnt the moves may still tell something, but are worth only a glance.
        let glance = Instant::now() + READING_TIME;
        self.budget.deadline = match learnt {
            Ok(()) => self.budget.deadline.map(|deadline| deadline.max(glance)),
            Err(_) => Some(glance),
        };
        match self.read(root, solution) {
            Ok(true) => Ok(()),
            Ok(false) => {
                learnt?;
                self.budget.check()?;
                Err(Stop::Undecided("a table was removed while it was in use".to_owned(), None))
            }
            Err(undecided @ Stop::Undecided(..)) => learnt.and(Err(undecided)),
            Err(failed) => Err(failed),
        }
    }

    /// Records all that is known now, and says whether that is all that was asked.
    fn read(&mut self, root: &F::Position, solution: &mut Solution) -> Result<bool, Stop> {
        let mut outcome = self.oracle.outcome(root, &self.budget)?;
        solution.set(outcome);
        if outcome.is_some() && !solution.has_moves {
            return Ok(true);
        }
        let choices = self.choices(root)?;
        let best_known = choices.iter().filter_map(|choice| choice.1).max();
        let knows_all = choices.iter().all(|choice| choice.1.is_some());
        if knows_all || best_known == Some(Outcome::Win(1)) {
            outcome = outcome.or(best_known);
            solution.set(outcome);
        } else if outcome.is_none() {
            solution.set_floor(best_known);
        }
        if !solution.has_moves {
            return Ok(outcome.is_some());
        }
        let value = |(name, outcome): (String, Option<Outcome>)| MoveValue {
            name,
            value: Value::of(outcome),
            plies: outcome.and_then(Outcome::plies),
        };
        solution.moves = choices.into_iter().map(value).collect();
        let Some(outcome) = outcome else { return Ok(false) };
        Ok(self.follow_best(root, outcome, &mut solution.line)? && knows_all)
    }

    /// The moves of a position in the order of their names.
    fn named_moves(&self, position: &F::Position) -> Result<Vec<(String, F::Move)>, Halt> {
        let moves = self.game.moves(position)?;
        let mut named: Vec<_> = self.game.write_moves(&moves).into_iter().zip(moves).collect();
        named.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
        Ok(named)
    }

    /// Where a move leads and what it is worth to its player, if that can be found in time.
    fn try_move(
        &mut self,
        from: &F::Position,
        chosen: &F::Move,
    ) -> Result<Option<(F::Position, Outcome)>, Stop> {
        match self.budget.check() {
            Err(Halt::OutOfTime) => return Ok(None),
            other => other?,
        }
        let child = self.game.play(from, chosen);
        Ok(self.oracle.outcome(&child, &self.budget)?.map(|outcome| (child, outcome.for_parent())))
    }

    /// Each move's name and worth, best first. An unknown one comes between draws and losses.
    fn choices(&mut self, position: &F::Position) -> Result<Vec<(String, Option<Outcome>)>, Stop> {
        let mut choices = Vec::new();
        for (name, chosen) in self.named_moves(position)? {
            choices.push((name, self.try_move(position, &chosen)?.map(|known| known.1)));
        }
        choices.sort_by_key(|&(_, outcome)| Reverse((outcome.unwrap_or(Outcome::Draw), outcome)));
        Ok(choices)
    }

    /// Sets `line` to best play, and says whether it could be followed as far as it should go.
    fn follow_best(
        &mut self,
        root: &F::Position,
        mut outcome: Outcome,
        line: &mut Vec<String>,
    ) -> Result<bool, Stop> {
        line.clear();
        let length = outcome.plies().map_or(MOST_DRAWN_PLIES, |plies| plies as usize);
        let (mut position, mut seen) = (root.clone(), FxHashSet::default());
        while line.len() < length && (outcome != Outcome::Draw || seen.insert(position.clone())) {
            let (moves, mut best) = (self.named_moves(&position)?, None);
            let is_over = moves.is_empty();
            for (name, chosen) in moves {
                if let Some((child, _)) =
                    self.try_move(&position, &chosen)?.filter(|known| known.1 == outcome)
                {
                    best = Some((name, child));
                    break;
                }
            }
            let Some((name, child)) = best else { return Ok(is_over) };
            position = child;
            outcome = match outcome {
                Outcome::Win(plies) => Outcome::Loss(plies - 1),
                Outcome::Draw => Outcome::Draw,
                Outcome::Loss(plies) => Outcome::Win(plies - 1),
            };
            line.push(name);
        }
        Ok(true)
    }
}
