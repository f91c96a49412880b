//! Has a listing and a search take turns, until one of them has the answer.

use foregone_core::{Bounds, Budget, Game, Message, Outcome, Remedy, Shortfall, Stop};
use foregone_engine::{Lesson, Query, Role, Source};
use foregone_language::{Fold, Position, Scripted};
use foregone_machine::{Search, Solved, score};
use foregone_solve::search::{Poll, Prover, allowing};
use rustc_hash::FxHashMap;

use crate::lists::Lister;

const FIRST_SECONDS: f64 = 0.002;
const GROWTH: f64 = 1.5;
/// While there is a listing, a search has one part in so many of the memory.
const SEARCH_SHARE: u64 = 16;
/// Past this size, a search that has not ended in a few seconds will not end in a few minutes.
const HOPELESS_POSITIONS: f64 = 1e17;
const HOPEFUL_SECONDS: f64 = 3.0;
/// The positions and the plies in which to look for a quick end, which a deep search would wander past.
const SHALLOW: (u64, u32) = (1 << 12, 16);
const MOST_PLIES: u32 = 600;
const SCALE_GAMES: usize = 24;
const MOST_MARGINS: usize = 1 << 14;

/// What is wanted of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Value,
    Margin,
    Length,
}

/// A search for outcomes.
struct Outcomes(Search);

impl Prover<Position> for Outcomes {
    fn bound(&mut self, position: &Position, target: Outcome, poll: Poll) -> Result<Outcome, Stop> {
        self.0.bound(&position.0, score::of(target), poll).map(score::outcome)
    }
}

pub(crate) struct Solver {
    game: Scripted,
    solved: Vec<Solved>,
    /// The root's listing, or why it has been given up.
    lister: Result<Option<Lister>, Stop>,
    outcomes: Option<Outcomes>,
    margins: Option<Search>,
    /// The least and the most that some margins can be.
    proved: FxHashMap<Position, [i16; 2]>,
    /// Whether a search has met a line that does not end.
    can_cycle: bool,
}

fn value_of([least, most]: [i16; 2]) -> Bounds {
    let least =
        [Bounds::UNKNOWN.least, Outcome::Draw, Outcome::ANY_WIN][(least.signum() + 1) as usize];
    Bounds::new(
        least,
        [Outcome::ANY_LOSS, Outcome::Draw, Bounds::UNKNOWN.most][(most.signum() + 1) as usize],
    )
}

impl Solver {
    pub(crate) fn new(game: &Scripted) -> Self {
        let (solved, proved) = Default::default();
        Self {
            game: game.clone(),
            solved,
            lister: Ok(None),
            outcomes: None,
            margins: None,
            proved,
            can_cycle: false,
        }
    }

    fn listed(&mut self, position: &Position) -> Option<(i16, Option<i16>)> {
        self.solved.iter_mut().find_map(|it| it.find(&position.0))
    }

    fn margin_range(&mut self, position: &Position) -> [i16; 2] {
        match self.listed(position).and_then(|it| it.1).or_else(|| self.game.final_score(position))
        {
            Some(margin) => [margin; 2],
            None => self.proved.get(position).copied().unwrap_or([-score::WIN, score::WIN]),
        }
    }

    fn is_met(
        &mut self,
        goal: Goal,
        position: &Position,
        known: &mut Bounds,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        *known = known.and(self.bounds(position, budget)?);
        Ok(match goal {
            Goal::Value => known.is_decided(),
            Goal::Margin => matches!(self.margin_range(position), [least, most] if least == most),
            Goal::Length => known.is_exact(),
        })
    }

    /// The memory that is left beside the listings that are solved.
    fn room(&self, budget: &Budget) -> u64 {
        budget.memory.saturating_sub(self.solved.iter().map(Solved::bytes).sum())
    }

    /// Makes a search if there is none yet, and tells it how much memory it may have.
    fn prepare(&mut self, is_margin: bool, root: &Position, budget: &Budget) -> Result<(), Stop> {
        let (game, room) = (&self.game, self.room(budget));
        let share = if self.lister.is_ok() { SEARCH_SHARE } else { 1 }
            * (1 + u64::from(game.programs().has_score));
        let new = |scale| {
            Search::new(
                (game.programs(), game.folding(Fold::Colours)?),
                game.bits(),
                scale,
                room / share,
            )
        };
        let search = match (is_margin, &mut self.margins, &mut self.outcomes) {
            (true, Some(search), _) | (false, _, Some(Outcomes(search))) => search,
            (true, margins, _) => {
                margins.insert(new(Some(game.sample(root, SCALE_GAMES).scale()))?)
            }
            (false, _, outcomes) => &mut outcomes.insert(Outcomes(new(None)?)).0,
        };
        search.allow(room / share);
        Ok(())
    }

    /// Closes in on a margin from a guess. For the value alone, its sign is enough.
    fn search_margin(&mut self, goal: Goal, position: &Position, poll: Poll) -> Result<(), Stop> {
        let (mut range, Some(search)) = (self.margin_range(position), &mut self.margins) else {
            return Ok(());
        };
        while range[0] < range[1] && (goal != Goal::Value || !value_of(range).is_decided()) {
            let guess = search.guess(&position.0).round() as i16;
            let target = if goal == Goal::Value { guess.clamp(0, 1) } else { guess }
                .clamp(range[0] + 1, range[1]);
            let bound = search.bound(&position.0, target, poll)?;
            range = if bound >= target {
                [bound.max(range[0]), range[1]]
            } else {
                [range[0], bound.min(range[1])]
            };
            self.proved.insert(position.clone(), range);
        }
        Ok(())
    }

    fn search_outcome(
        &mut self,
        goal: Goal,
        position: &Position,
        known: &mut Bounds,
        (poll, budget): (Poll, &Budget),
    ) -> Result<(), Stop> {
        let Some(search) = &mut self.outcomes else { return Ok(()) };
        if self.can_cycle {
            return search
                .deepen(position, known, MOST_PLIES, poll)
                .and(known.is_exact().then_some(()).ok_or(Stop::TooDeep));
        } else if goal == Goal::Length {
            return search.narrow(position, known, poll);
        }
        foregone_core::in_limits(search.deepen(
            position,
            known,
            SHALLOW.1,
            &mut allowing(SHALLOW.0, budget),
        ))?;
        while !known.is_decided() {
            let target = if known.most > Outcome::Draw { Outcome::ANY_WIN } else { Outcome::Draw };
            known.tighten(search.bound(position, target, poll)?, target);
        }
        Ok(())
    }

    fn search(
        &mut self,
        goal: Goal,
        position: &Position,
        known: &mut Bounds,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let is_margin = goal == Goal::Margin
            || (goal == Goal::Value && self.game.programs().has_score && !self.can_cycle);
        self.prepare(is_margin, position, budget)?;
        let mut searched = self
            .margins
            .iter()
            .chain(self.outcomes.iter().map(|it| &it.0))
            .map(Search::searched)
            .sum();
        let task =
            ["searching", "searching for the margin", "searching for the length"][goal as usize];
        let is_alone = self.lister.is_err();
        let poll = &mut |more| {
            searched += more;
            is_alone.then(|| budget.note(task, searched));
            budget.check()
        };
        match is_margin {
            true => self.search_margin(goal, position, poll),
            false => self.search_outcome(goal, position, known, (poll, budget)),
        }
    }

    /// The search's turn beside one of the listing's. The longer both go on, the likelier is the
    /// search to end first if play always ends, and the listing if it can cycle.
    fn search_turn(&self, lister: Option<&Lister>) -> f64 {
        let millions = lister.map_or(0.0, |it| f64::from(it.listing.count()) / 1e6);
        if self.can_cycle { 1.0 / (8.0 + millions / 2.0) } else { 2.0 + 8.0 * millions }
    }

    /// Gives the listing a turn. One that is finished is solved, however long is left of the turn.
    fn list(&mut self, position: &Position, turn: &Budget, whole: &Budget) -> Result<(), Stop> {
        let memory = self.room(whole) - self.room(whole) / SEARCH_SHARE;
        let Ok(slot) = &mut self.lister else { return Ok(()) };
        let mut lister =
            slot.take().map_or_else(|| Lister::lean(&self.game, position, whole), Ok)?;
        match lister.finish(&turn.holding(memory)) {
            Ok(()) => self.solved.push(lister.listing.solve(whole)?),
            Err(Stop::OutOfTime) => *slot = Some(lister),
            Err(stop) if !stop.is_limit() || matches!(stop, Stop::TooManyMoves(_)) => {
                return Err(stop);
            }
            Err(_) if !self.solved.is_empty() => (*slot, self.solved) = (Some(lister), Vec::new()),
            Err(stop) => self.lister = Err(lister.size().stopped(stop)),
        }
        Ok(())
    }

    /// Why the work has ended, with what is known of the game's size.
    fn reason(&self, stop: Stop) -> Stop {
        match (&self.lister, &stop) {
            (Ok(Some(lister)), _) => lister.size().stopped(stop),
            (Err(Stop::Undecided(large)), Stop::OutOfTime | Stop::TooDeep) => {
                let reason =
                    Message::from(format!("{}; a search then ended as {stop}", large.reason.text));
                Shortfall { reason, ..(**large).clone() }.into()
            }
            _ => stop,
        }
    }

    fn work(
        &mut self,
        goal: Goal,
        position: &Position,
        known: &mut Bounds,
        budget: &Budget,
        is_patient: bool,
    ) -> Result<(), Stop> {
        let (mut seconds, mut can_search, hope) =
            (FIRST_SECONDS, true, budget.within(HOPEFUL_SECONDS));
        while !self.is_met(goal, position, known, budget)? {
            budget.check()?;
            let is_hopeless = matches!(&self.lister, Err(Stop::Undecided(it)) if it.positions > Some(HOPELESS_POSITIONS));
            let turn = match self.lister {
                Ok(ref lister) => budget.within(seconds * self.search_turn(lister.as_ref())),
                Err(_) if !can_search => return Err(Stop::TooDeep),
                Err(_) if is_hopeless && !is_patient => hope.clone(),
                Err(_) => budget.clone(),
            };
            match if can_search {
                self.search(goal, position, known, &turn)
            } else {
                Err(Stop::OutOfTime)
            } {
                Ok(()) => continue,
                Err(Stop::TooDeep) => can_search = !std::mem::replace(&mut self.can_cycle, true),
                Err(Stop::OutOfTime) if is_hopeless && !is_patient => {
                    let short = self.reason(Stop::OutOfTime).shortfall()?;
                    return Err(Shortfall {
                        reason: short.reason.and("; give {} to search for longer", Remedy::Time),
                        ..short
                    }
                    .into());
                }
                Err(Stop::OutOfTime) => {}
                Err(stop) => return Err(stop),
            }
            self.list(position, &budget.within(seconds), budget)?;
            seconds *= GROWTH;
        }
        Ok(())
    }

    /// What the moves of a position give, where a listing has left it out but has them.
    fn by_moves(&mut self, position: &Position, budget: &Budget) -> Result<Bounds, Stop> {
        let mut all = None;
        for chosen in if self.solved.is_empty() { Vec::new() } else { self.game.moves(position)? } {
            all =
                Some(self.bounds(&self.game.play(position, &chosen), budget)?.for_parent().or(all));
        }
        Ok(all.filter(|it| it.is_exact()).unwrap_or(Bounds::UNKNOWN))
    }
}

impl Source<Position> for Solver {
    fn bounds(&mut self, position: &Position, _: &Budget) -> Result<Bounds, Stop> {
        if let Some((listed, _)) = self.listed(position) {
            return Ok(score::outcome(listed).into());
        } else if let Some(outcome) = self.game.at_a_glance(position)? {
            return Ok(outcome.into());
        }
        let searched = self.outcomes.as_mut().map(|it| it.0.known(&position.0).map(score::outcome));
        let searched = searched.map_or(Bounds::UNKNOWN, |[least, most]| Bounds::new(least, most));
        Ok(searched.and(self.proved.get(position).map_or(Bounds::UNKNOWN, |&it| value_of(it))))
    }

    fn begin(&mut self, root: &Position, _: &Query) -> Result<(), Stop> {
        if !matches!(&self.lister, Ok(Some(lister)) if lister.root == *root) {
            self.lister = Ok(None);
        }
        // Small listings are made again sooner than many could be asked in turn.
        let largest = self.solved.iter().map(Solved::bytes).max();
        self.solved.retain(|it| Some(it.bytes()) == largest);
        self.solved.truncate(1);
        (self.proved.len() > MOST_MARGINS).then(|| self.proved.clear());
        Ok(())
    }

    fn learn(&mut self, lesson: &mut Lesson<Position>) -> Result<(), Stop> {
        let (position, budget, is_patient) =
            (lesson.position, lesson.budget, lesson.query.options.has_time());
        let has_margin = self.game.programs().has_score && lesson.role == Role::Root;
        let goals: &[_] = match lesson.known.is_decided() {
            false => &[Goal::Value],
            true if has_margin => &[Goal::Margin, Goal::Length],
            true => &[Goal::Length],
        };
        lesson.known = lesson.known.and(self.by_moves(position, budget)?);
        let worked = goals
            .iter()
            .try_for_each(|&goal| self.work(goal, position, &mut lesson.known, budget, is_patient));
        worked.map_err(|stop| if lesson.role == Role::Root { self.reason(stop) } else { stop })
    }

    fn margin(&mut self, position: &Position, query: &Query) -> Result<Option<i32>, Stop> {
        self.work(
            Goal::Margin,
            position,
            &mut Bounds::UNKNOWN.clone(),
            &query.budget,
            query.options.has_time(),
        )?;
        Ok(Some(self.margin_range(position)[0].into()))
    }

    fn prover(&mut self, _: Outcome) -> Option<&mut dyn Prover<Position>> {
        Some(self.outcomes.as_mut()?)
    }
}
