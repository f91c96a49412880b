//! Finds outcomes in the game's table if it has one. Otherwise it searches a game that only places
//! pieces, and lists every position of any other, or if they are too many gives it to the proof search.

use std::time::{Duration, Instant};

use foregone_core::{Budget, Game, Halt, Outcome, Progress};
use foregone_grid::{Form, FormTask, Keys, Plain, Position};
use foregone_solve::proving::{ByMobility, ProofSearch};
use foregone_solve::search::{Prover, Pulse, Search, Window};
use foregone_solve::{Limits, explore};
use foregone_store::KeyedTable;

use super::tables::WholeTable;
use crate::error::Fault;
use crate::family::{Family, Oracle, Shortfall, Stop, window_of};
use crate::listing::{Size, unless_too_large};
use crate::proving::{self, AnySearch, for_one_move, within};
use crate::searching::Proved;
use crate::solver::is_exact;
use crate::{Error, Options};

/// Past this size, a search that has not ended in a few seconds will not end in a few minutes.
const HOPELESS_POSITIONS: f64 = 1e17;
const HOPEFUL_TIME: Duration = Duration::from_secs(3);

type Explored = Box<dyn Fn(&Position) -> Option<Outcome> + Send>;

pub(crate) struct GridOracle {
    game: Plain,
    table: Option<(Keys, KeyedTable)>,
    /// The outcomes of all that the last root could reach, where pieces move or vanish.
    explored: Option<Explored>,
    /// Where those are too many, the proof search, and the time that its last root took.
    deep: Option<(Box<dyn AnySearch<Position>>, Duration)>,
    prover: Option<Box<dyn Prover<Position>>>,
    /// What the search has proved of the positions that it was asked about.
    proved: Proved<Position>,
    /// Whether the last root's search failed, so that its moves get only a short look.
    has_given_up: bool,
    searched: u64,
}

impl GridOracle {
    pub(super) fn new(game: &Plain, options: &Options) -> Result<Self, Error> {
        // A game needs no table, so it needs no folder for one either.
        let table =
            WholeTable::new(game, options).ok().map(|table| table.open()).transpose()?.flatten();
        let (game, proved) = (game.clone(), Proved::default());
        Ok(Self {
            game,
            table,
            explored: None,
            deep: None,
            prover: None,
            proved,
            has_given_up: false,
            searched: 0,
        })
    }

    /// Narrows a position's window, within a number of positions.
    fn search(
        &mut self,
        position: &Position,
        mut allowance: u64,
        options: &Options,
        budget: &Budget,
    ) -> Result<Result<(), Halt>, Stop> {
        let mut window = self.window(position, budget)?;
        let (Some(prover), false) = (&mut self.prover, is_exact(window)) else { return Ok(Ok(())) };
        let (reporter, searched) = (options.reporter(), &mut self.searched);
        let narrowed = prover.narrow(position, &mut window, &mut |more| {
            *searched += more;
            reporter.note("searching", *searched);
            allowance = allowance.checked_sub(more).ok_or(Halt::OutOfTime)?;
            budget.check()
        });
        self.proved.record(position, window);
        match narrowed {
            Err(Halt::Cancelled) => Err(Halt::Cancelled.into()),
            other => Ok(other.map(drop)),
        }
    }

    fn prove(&mut self, root: &Position, options: &Options, budget: &Budget) -> Result<(), Stop> {
        if self.prover.is_none() {
            let general = || self.game.run_fastest(NewSearch(budget.memory));
            self.prover = Some(self.game.gravity_prover(budget.memory)?.unwrap_or_else(general));
        }
        let hopeful = within(budget, HOPEFUL_TIME);
        let first = if options.has_time() { budget } else { &hopeful };
        let Err(halt) = self.search(root, u64::MAX, options, first)? else { return Ok(()) };
        let glance = Budget {
            deadline: Some(Instant::now() + Duration::from_millis(300)),
            ..budget.clone()
        };
        let size =
            Size::of_plies(&self.game.estimate_plies(root, None, &glance).unwrap_or_default());
        if options.has_time() {
            Err(size.halted(halt))
        } else if size.positions() > HOPELESS_POSITIONS {
            Err(size.explains(
                ", and a short search decided nothing; give a --time to search for longer",
            ))
        } else {
            self.search(root, u64::MAX, options, budget)?.map_err(|halt| size.halted(halt))
        }
    }
}

impl Oracle<Plain> for GridOracle {
    const GAP: &str = "the positions could not all be listed in the time and memory allowed, and a search proves only bounds";

    fn window(&mut self, position: &Position, _budget: &Budget) -> Result<Window, Stop> {
        let mut outcome = self.game.ending_if_over(position);
        if let (None, Some((keys, table))) = (outcome, &mut self.table) {
            let found = keys.least(position).map(|key| table.outcome(key));
            outcome = found.transpose().map_err(Fault::into_error)?.flatten();
        }
        match outcome.or_else(|| self.explored.as_ref().and_then(|explored| explored(position))) {
            None => Ok(self
                .deep
                .as_ref()
                .map_or(self.proved.window(position), |deep| deep.0.window(position))),
            known => Ok(window_of(known)),
        }
    }

    fn learn(&mut self, root: &Position, options: &Options, budget: &Budget) -> Result<(), Stop> {
        if self.game.rules().only_places() {
            self.searched = 0;
            let proved = self.prove(root, options, budget);
            self.has_given_up = proved.is_err();
            return proved;
        }
        (self.explored, self.deep) = (None, None);
        let listing = within(budget, budget.time_left().map_or(Duration::MAX, |left| left / 2));
        let too_large = match self.game.run_fastest(Explore { root, options, budget: &listing }) {
            Ok(explored) => {
                self.explored = Some(explored);
                return Ok(());
            }
            Err(stop) => stop.shortfall()?,
        };
        let (mut search, started) =
            (self.game.run_fastest(NewProofSearch(budget.memory)), Instant::now());
        let proved = options.on_threads(|| search.prove(root, budget, &options.reporter()))?;
        (self.deep, self.has_given_up) = (Some((search, started.elapsed())), proved.is_err());
        proved.map_err(|halt| match halt {
            Halt::Cancelled => halt.into(),
            _ => Stop::Undecided(Shortfall {
                reason: format!("{}; a search then ended as {halt}", too_large.reason),
                ..too_large
            }),
        })
    }

    fn narrow(
        &mut self,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Window, Stop> {
        if let Some((search, spent)) = self.deep.as_mut().filter(|_| !self.has_given_up) {
            let share = for_one_move(budget, options, *spent);
            // A move that is not proved in its share of the time is left unknown.
            let _ = options.on_threads(|| search.prove(position, &share, &options.reporter()))?;
        }
        let allowance = if self.has_given_up { 0 } else { u64::MAX };
        // Whatever was proved before a halt is kept.
        let _ = self.search(position, allowance, options, budget)?;
        self.window(position, budget)
    }

    fn best_move(
        &mut self,
        game: &Plain,
        (from, moves): (&Position, &[foregone_grid::Move]),
        worth: Outcome,
        _options: &Options,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        let known = |child: Position| Ok((self.window(&child, budget)?, child));
        let children = moves
            .iter()
            .map(|chosen| game.play(from, chosen))
            .map(known)
            .collect::<Result<_, Stop>>()?;
        self.proved.best_child(self.prover.as_deref_mut(), children, worth, budget)
    }
}

struct Explore<'a> {
    root: &'a Position,
    options: &'a Options,
    budget: &'a Budget,
}

impl FormTask for Explore<'_> {
    type Output = Result<Explored, Stop>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        let (root, reporter) = (form.pack(self.root), self.options.reporter());
        let limits = Limits { progress: Some(&reporter), ..Limits::default() };
        let explored = unless_too_large((&form, &root), limits, None, self.budget, |budget| {
            explore(&form, &root, limits, budget)
        })?;
        Ok(Box::new(move |position| explored.outcome(&form, form.pack(position))))
    }
}

/// Makes the proof search, with so much memory.
struct NewProofSearch(u64);

impl FormTask for NewProofSearch {
    type Output = Box<dyn AnySearch<Position>>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        Box::new(proving::Packing {
            search: ProofSearch::new(form, ByMobility, 0, self.0),
            pack: F::pack,
        })
    }
}

/// Makes the general search, with so much memory.
struct NewSearch(u64);

impl FormTask for NewSearch {
    type Output = Box<dyn Prover<Position>>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        Box::new(Packing(form.clone(), Search::new(form, self.0)))
    }
}

/// A search on a narrow form that takes plain positions.
struct Packing<F: Form>(F, Search<F>);

impl<F: Form> Prover<Position> for Packing<F> {
    fn bound(
        &mut self,
        position: &Position,
        target: Outcome,
        pulse: Pulse,
    ) -> Result<Outcome, Halt> {
        self.1.bound(&self.0.pack(position), target, pulse)
    }
}
