//! Examines a problem: its key, the other moves that do as well, and the tries that just fail.

use std::cmp::Reverse;

use foregone_core::{
    Arrange, Bounds, Budget, Error, Notation, Outcome, Shortfall, Stop, in_limits,
};

use crate::Analysis;
use crate::kinship::Kinship;
use crate::oracle::has_time;

/// The first turn of each open move. Later ones are longer by [`GROWTH`].
const FIRST_SECONDS: f64 = 0.05;
const GROWTH: f64 = 4.0;
/// A move that is still open after a turn of this length has met another limit than time.
const MOST_SECONDS: f64 = 1e7;
/// The least time to tell how the winning moves differ.
const SORTING_SECONDS: f64 = 1.0;

/// What is asked of a position.
pub struct Stipulation<'a, P> {
    /// The moves in which to win. With none, the aim is to win at all, or else to draw.
    pub mate: Option<u32>,
    /// The position after each ply of the composer's own solution.
    pub written: &'a [&'a P],
    /// Whether to look for duals and tries, and to spend all the time on open moves.
    pub is_thorough: bool,
}

/// A move that could be played in place of one of the main line.
#[derive(Clone, Debug)]
pub struct Alternative {
    /// Its place in the line, from 1.
    pub ply: u32,
    /// Its name.
    pub name: String,
    /// What it is worth to its player.
    pub worth: Bounds,
    /// How it differs from the main line, unless it may not meet the aim at all.
    pub kind: Option<Kinship>,
}

/// What was proved of a problem.
#[derive(Clone, Debug)]
pub struct Examination {
    /// The outcome of its position.
    pub bounds: Bounds,
    /// Whether the aim can be met.
    pub is_solvable: Option<bool>,
    /// Best play, or else play that keeps the value.
    pub best_line: Vec<String>,
    /// The main line, which starts with the key.
    pub line: Vec<String>,
    /// The other moves that meet the aim, or that may.
    pub alternatives: Vec<Alternative>,
    /// The first moves that only one defence refutes, each with that.
    pub tries: Vec<[String; 2]>,
    /// Why something is missing.
    pub shortfall: Option<Shortfall>,
}

/// A move of the solver's, and what it must be worth to meet the aim.
pub(crate) struct Choice<P> {
    pub(crate) ply: usize,
    pub(crate) name: String,
    pub(crate) child: P,
    pub(crate) worth: Bounds,
    aim: Outcome,
}

impl<P> Choice<P> {
    pub(crate) fn succeeds(&self) -> bool {
        self.worth.least >= self.aim
    }

    fn fails(&self) -> bool {
        self.worth.most < self.aim
    }

    fn is_open(&self) -> bool {
        !self.succeeds() && !self.fails()
    }
}

fn has_length(aim: Outcome) -> bool {
    aim.plies().is_some_and(|plies| plies < Outcome::UNMEASURED)
}

/// A share of the time that a budget has left.
fn share(budget: &Budget, share: f64) -> Budget {
    budget.within(share * budget.seconds_left())
}

impl<G: Notation> Analysis<'_, G> {
    /// Examines a problem in the time that is left.
    pub fn examine(
        &mut self,
        root: &G::Position,
        asked: &Stipulation<G::Position>,
    ) -> Result<Examination, Error> {
        let mut found = Examination {
            bounds: Bounds::UNKNOWN,
            is_solvable: None,
            best_line: Vec::new(),
            line: Vec::new(),
            alternatives: Vec::new(),
            tries: Vec::new(),
            shortfall: None,
        };
        let query = self.query.clone();
        self.query.wants_length = false;
        let done = self.solve_problem(root, asked, &mut found).and_then(|aim| {
            aim.map_or(Ok(()), |aim| self.compare_moves(root, (asked, aim), &mut found))
        });
        self.query = query;
        found.shortfall = done.err().map(Stop::shortfall).transpose()?;
        Ok(found)
    }

    /// Finds the outcome and the best line. It gives the aim, if the moves are worth comparing.
    fn solve_problem(
        &mut self,
        root: &G::Position,
        asked: &Stipulation<G::Position>,
        found: &mut Examination,
    ) -> Result<Option<Outcome>, Stop> {
        let whole = self.query.budget.clone();
        let aim = match asked.mate {
            Some(moves) => {
                let aim = Outcome::Win(2 * moves - 1);
                self.test(root, aim, &mut found.bounds)?;
                aim
            }
            None => {
                found.bounds = self.known(root)?;
                if !found.bounds.is_decided() {
                    found.bounds = self.decide(root)??;
                }
                found.bounds.least.clamp(Outcome::Draw, Outcome::ANY_WIN)
            }
        };
        let is_solvable = found.bounds.least >= aim && self.game.ending_if_over(root).is_none();
        (found.is_solvable, self.query.is_neighbour) = (Some(is_solvable), true);
        // The verdict is in hand, so its line gets some time even if none is left.
        let part = || whole.untimed().within((whole.seconds_left() / 5.0).max(0.1));
        self.query.budget = part();
        match asked.mate {
            Some(_) if is_solvable => drop(in_limits(self.shorten(root, &mut found.bounds))?),
            Some(_) => {
                // With no key there may still be tries.
                self.query.budget = whole;
                return Ok(asked.is_thorough.then_some(aim));
            }
            None if !asked.is_thorough && !found.bounds.is_unmeasured() => {}
            None => found.bounds = self.measure(root, found.bounds)?,
        }
        self.query.budget = part();
        in_limits(self.follow(root, found.bounds, &mut found.best_line))?;
        self.query.budget = if asked.is_thorough || asked.mate.is_some() { whole } else { part() };
        Ok(is_solvable.then_some(aim).filter(|&it| asked.is_thorough || it > Outcome::Draw))
    }

    /// Whether the side to move loses within so many plies, or why that is not known. It narrows `known`.
    pub fn is_lost_within(
        &mut self,
        position: &G::Position,
        plies: u32,
        known: &mut Bounds,
    ) -> Result<Result<bool, Shortfall>, Error> {
        match self.test(position, Outcome::Loss(plies + 1), known) {
            Ok(()) => Ok(Ok(known.most <= Outcome::Loss(plies))),
            Err(stop) => stop.shortfall().map(Err),
        }
    }

    /// Spends the time that is left on the length of a win, which picks the move to show.
    pub fn measure(&mut self, position: &G::Position, mut known: Bounds) -> Result<Bounds, Stop> {
        if known.least > Outcome::Draw && !known.is_exact() {
            (self.query.wants_length, self.query.is_neighbour) = (true, true);
            let measured = self.finish(position, |it| {
                known = known.and(it.known(position)?);
                Ok(known.is_exact())
            });
            self.query.wants_length = false;
            measured?;
        }
        Ok(known)
    }

    fn compare_moves(
        &mut self,
        root: &G::Position,
        (asked, aim): (&Stipulation<G::Position>, Outcome),
        found: &mut Examination,
    ) -> Result<(), Stop> {
        let whole = self.query.budget.clone();
        let mut choices = self.choices(root, 0, aim)?;
        for choice in choices.iter_mut().filter(|it| found.best_line.first() == Some(&it.name)) {
            choice.worth = choice.worth.and(found.bounds);
        }
        if asked.is_thorough || asked.mate.is_some() {
            self.settle_choices(&mut choices, &share(&whole, 0.6))?;
        } else {
            for choice in choices.iter_mut().filter(|it| !it.worth.is_decided()) {
                choice.worth = choice.worth.and(self.bounds(&choice.child)?.for_parent());
            }
        }
        choices
            .arrange_by(|it| Reverse((it.worth.rank(), found.best_line.first() == Some(&it.name))));
        let mut line = self.main_line(root, asked, &choices, &found.best_line)?;
        let mut tries = Ok(());
        if asked.is_thorough {
            for ply in (2..line.len()).step_by(2).filter(|_| aim > Outcome::Draw) {
                let aim = match asked.mate {
                    Some(moves) => Outcome::Win((2 * moves - 1).saturating_sub(ply as u32)),
                    None => aim,
                };
                choices.extend(self.choices(&line[ply - 1].1, ply, aim)?);
            }
            if asked.mate.is_some() {
                let is_busy = choices.iter().any(|it| it.ply == 0 && it.is_open());
                self.query.budget = share(&whole, if is_busy { 0.2 } else { 0.7 });
                tries = self.find_tries(&choices, &mut found.tries);
                in_limits(tries.clone())?;
            }
            self.settle_choices(&mut choices, &whole)?;
        }
        // A composer's line is followed only as far as it is right.
        let is_main = |it: &Choice<_>, line: &[(String, G::Position)]| {
            line.get(it.ply).is_some_and(|main| main.1 == it.child)
        };
        let slip = choices.iter().find(|it| it.fails() && is_main(it, &line)).map(|it| it.ply);
        line.truncate(slip.unwrap_or(usize::MAX));
        choices.retain(|it| it.ply < line.len().max(1) && !it.fails());
        let (main, others): (Vec<_>, Vec<_>) =
            choices.into_iter().partition(|it| is_main(it, &line));

        let seconds = whole.seconds_left().max(SORTING_SECONDS);
        self.query.budget = whole.untimed().within(seconds);
        let positions = Vec::from_iter([root].into_iter().chain(line.iter().map(|it| &it.1)));
        found.alternatives = self.sort_out(main, others, &positions, asked.mate.is_some())?;
        found.line = line.into_iter().map(|it| it.0).collect();
        match found.alternatives.iter().any(|it| it.kind.is_none()) {
            true => whole.check().and(Err(Stop::undecided("a search gave up on some moves"))),
            false => tries.map_err(|stop| match stop.is_limit() {
                true => Stop::undecided(format!("there may be more tries, as {stop}")),
                false => stop,
            }),
        }
    }

    /// The composer's line if its key is right, and otherwise the best.
    fn main_line(
        &mut self,
        root: &G::Position,
        asked: &Stipulation<G::Position>,
        first: &[Choice<G::Position>],
        best: &[String],
    ) -> Result<Vec<(String, G::Position)>, Stop> {
        let mut keys = first.iter().filter(|it| it.succeeds());
        let is_right = keys.clone().any(|it| asked.written.first() == Some(&&it.child));
        let key = Vec::from_iter(keys.next().map(|it| it.name.clone()));
        let best = if best.first() == key.first() { best } else { &key };
        let mut line: Vec<(String, G::Position)> = Vec::new();
        while line.len() < if is_right { asked.written.len() } else { best.len() } {
            let before = line.last().map_or(root, |it| &it.1);
            let (names, moves) = self.named_moves(before)?;
            let mut plies =
                names.into_iter().zip(moves.iter().map(|it| self.game.play(before, it)));
            let is_next = |it: &(String, G::Position)| match is_right {
                true => it.1 == *asked.written[line.len()],
                false => it.0 == best[line.len()],
            };
            let Some(next) = plies.find(is_next) else { break };
            line.push(next);
        }
        Ok(line)
    }

    fn choices(
        &mut self,
        from: &G::Position,
        ply: usize,
        aim: Outcome,
    ) -> Result<Vec<Choice<G::Position>>, Stop> {
        let (names, moves) = self.named_moves(from)?;
        let choice = |(name, chosen)| {
            let child = self.game.play(from, chosen);
            Ok(Choice { ply, name, worth: self.worth_now(&child)?, child, aim })
        };
        names.into_iter().zip(&moves).map(choice).collect()
    }

    /// Gives the open moves ever longer turns, so that one hard move cannot starve the rest.
    fn settle_choices(
        &mut self,
        choices: &mut [Choice<G::Position>],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (mut seconds, started) = (FIRST_SECONDS, std::time::Instant::now());
        while seconds < MOST_SECONDS {
            let (all, mut open) = (choices.len(), choices.iter().filter(|it| it.is_open()).count());
            // The last round shares out all that is left.
            let is_last = 2.0 * seconds * open as f64 > budget.seconds_left();
            // Later positions are the easier, and their proofs serve the earlier ones.
            for choice in choices.iter_mut().rev().filter(|it| it.is_open()) {
                if !has_time(budget)? {
                    return Ok(());
                }
                let task = format!("{open} of {all} moves are open");
                budget.advance(&task, 1.0 - open as f64 / all as f64, started);
                self.query.budget =
                    if is_last { share(budget, 1.0 / open as f64) } else { budget.within(seconds) };
                in_limits(self.test_move(&choice.child, choice.aim, &mut choice.worth))?;
                open -= 1;
            }
            seconds *= GROWTH;
        }
        Ok(())
    }

    fn find_tries(
        &mut self,
        choices: &[Choice<G::Position>],
        tries: &mut Vec<[String; 2]>,
    ) -> Result<(), Stop> {
        // Against a mate in one, any reply will do.
        let failures = choices.iter().filter(|it| it.ply == 0 && it.fails());
        for Choice { name, child, aim, .. } in failures.filter(|it| it.aim < Outcome::Win(1)) {
            let (names, moves) = self.named_moves(child)?;
            let (aim, mut refutations) = (aim.for_child().for_child(), Vec::new());
            for (name, chosen) in names.into_iter().zip(&moves) {
                let mut known = Bounds::UNKNOWN;
                self.test(&self.game.play(child, chosen), aim, &mut known)?;
                refutations.extend((known.most < aim).then_some(name));
                if refutations.len() > 1 {
                    break;
                }
            }
            if let [only] = &refutations[..] {
                tries.push([name.clone(), only.clone()]);
            }
        }
        Ok(())
    }

    /// Narrows `known` until it shows whether a position is worth so much, or fails.
    fn test(
        &mut self,
        position: &G::Position,
        aim: Outcome,
        known: &mut Bounds,
    ) -> Result<(), Stop> {
        *known = known.and(self.known(position)?);
        if known.settle(aim).is_some() {
            return Ok(());
        }
        if has_length(aim)
            && let Some(bound) = self.oracle.bound_within(position, aim, &self.query)?
        {
            known.tighten(bound, aim);
            return Ok(());
        }
        self.query.wants_length = has_length(aim);
        let shortfall = self.finish(position, |it| {
            *known = known.and(it.known(position)?);
            Ok(known.settle(aim).is_some())
        });
        self.query.wants_length = false;
        shortfall?.map_or(Ok(()), |it| Err(it.into()))
    }

    /// The same for the worth of the move to a position.
    pub(crate) fn test_move(
        &mut self,
        child: &G::Position,
        aim: Outcome,
        worth: &mut Bounds,
    ) -> Result<(), Stop> {
        let mut known = Bounds::UNKNOWN;
        let tested = match worth.settle(aim) {
            Some(_) => Ok(()),
            None => self.test(child, aim.for_child().just_above(), &mut known),
        };
        *worth = worth.and(known.for_parent());
        tested
    }

    /// Makes the length of a short win exact.
    fn shorten(&mut self, position: &G::Position, known: &mut Bounds) -> Result<(), Stop> {
        while !known.is_exact() {
            self.test(position, known.least.just_above(), known)?;
        }
        Ok(())
    }
}
