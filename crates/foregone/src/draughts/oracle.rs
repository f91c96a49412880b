//! Finds outcomes in tables, and above them by the cone or by proof search.

use std::sync::Arc;
use std::time::{Duration, Instant};

use foregone_core::{Budget, Halt, Outcome};
use foregone_draughts::guess::Leaves;
use foregone_draughts::tables::{Cone, Folder, Method, Prober, SharedTables, TableError};
use foregone_draughts::{Form, FormTask, Position, Sparse};
use foregone_solve::Limits;
use foregone_solve::proving::ProofSearch;
use foregone_solve::search::Window;

use super::means::{self, Means};
use super::method;
use crate::Options;
use crate::endgames::unless_halted;
use crate::error::Fault;
use crate::family::{Oracle, Stop, window_of};
use crate::proving::{AnySearch, Packing, for_one_move, is_decided, shorten, within};
use crate::searching::Proved;
use crate::solver::is_exact;

/// A search before any longer work, which finds shots and is all that they need.
const GLANCE: Duration = Duration::from_millis(300);
/// The memory for listing every position. Games that outgrow it nearly always outgrow any budget.
const MOST_EXPLORING_BYTES: u64 = 32 << 20;

type Explored = Box<dyn Fn(&Position) -> Option<Outcome> + Send>;

pub(crate) struct DraughtsOracle {
    prober: Prober,
    /// Whether bounds are of any use, or only exact outcomes.
    searches: bool,
    /// What was found for the last root above the tables.
    explored: Option<Explored>,
    cone: Option<Cone>,
    search: Option<Box<dyn AnySearch<Position>>>,
    shortened: Proved<Position>,
    /// The time that the last root's search took, unless it failed.
    spent: Option<Duration>,
    leaves: Option<Arc<SharedTables>>,
}

impl DraughtsOracle {
    pub(super) fn new(folder: Folder, options: &Options) -> Self {
        Self {
            searches: folder.owner().draw_after.is_none(),
            prober: Prober::new(folder, options.budget(None).memory),
            explored: None,
            cone: None,
            search: None,
            shortened: Proved::default(),
            spent: None,
            leaves: None,
        }
    }

    fn exact(&mut self, position: &Position, budget: &Budget) -> Result<Option<Outcome>, Stop> {
        let explored = self.explored.as_ref().and_then(|explored| explored(position));
        match explored.or_else(|| self.cone.as_ref()?.outcome(position)) {
            None => Ok(self.prober.outcome(position, budget)?),
            known => Ok(known),
        }
    }

    /// Starts a new search if there are new tables, or if the last one cannot serve `root`.
    fn prepare_search(&mut self, root: &Position, budget: &Budget) -> Result<(), Stop> {
        let folder = self.prober.folder();
        let slices = folder.list().map_err(Fault::into_error)?;
        self.leaves.take_if(|leaves| !leaves.is_fresh(slices.len()));
        let is_new = self.leaves.is_none();
        let tables = self
            .leaves
            .get_or_insert_with(|| Arc::new(SharedTables::new(folder, slices, budget.memory / 3)))
            .clone();
        self.search.take_if(|search| is_new || !search.has_room());
        let task = NewSearch { tables, pieces: root.pieces().len(), memory: budget.memory / 2 };
        self.search.get_or_insert_with(|| folder.rules().run_fastest(task));
        Ok(())
    }

    fn prove(
        &mut self,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Result<(), Halt>, Stop> {
        let Some(search) = &mut self.search else { return Ok(Err(Halt::OutOfTime)) };
        let proved = search.prove(position, budget, &options.reporter());
        match self.leaves.as_ref().and_then(|leaves| leaves.room.take_fault()) {
            Some(fault) => Err(fault.into_error().into()),
            None => unless_halted(proved.map_err(TableError::from)),
        }
    }

    /// Looks for the exact length of a win or loss that has been proved.
    fn shorten(
        &mut self,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let window = self.window(position, budget)?;
        if !options.skips_length && is_decided(window) && !is_exact(window) {
            let (game, heap_bytes) = (
                Sparse::new(*self.prober.folder().rules()),
                Sparse::heap_bytes(position.pieces().len()),
            );
            // A fault in a table only ends this early. It is reported when the answer reads that table.
            let known = |position: &Position| self.prober.stored(position).ok().flatten();
            let window = shorten((game, heap_bytes), position, window, known, budget);
            self.shortened.record(position, window);
        }
        Ok(())
    }

    /// Does the work, and says what stopped it if the value is not proved.
    fn work(
        &mut self,
        (root, roots): (&Position, &[Position]),
        method: Method,
        options: &Options,
        budget: &Budget,
    ) -> Result<Result<(), Halt>, Stop> {
        let (folder, reporter) = (self.prober.folder().clone(), options.reporter());
        let (base, cone) = match means::choose(&folder, method, roots, options, budget) {
            Means::Whole(plan) => {
                return unless_halted(plan.build(&folder, budget, &reporter).map(drop));
            }
            Means::Partial(base, cone) => (base, cone),
        };
        let glance =
            || within(budget, budget.time_left().map_or(GLANCE, |left| GLANCE.min(left / 10)));
        let exploring = Budget { memory: budget.memory.min(MOST_EXPLORING_BYTES), ..glance() };
        if !options.skips_length
            && let Ok(explored) = folder.rules().run_fastest(Explore { root, budget: &exploring })
        {
            self.explored = Some(explored);
            return Ok(Ok(()));
        }
        let needs_more = |oracle: &mut Self| -> Result<bool, Stop> {
            if !oracle.searches {
                return Ok(true);
            }
            oracle.prepare_search(root, budget)?;
            if oracle.prove(root, options, &glance())?.is_ok() {
                oracle.shorten(root, options, &glance())?;
            }
            let window = oracle.window(root, budget)?;
            Ok(!is_decided(window)
                || (!options.skips_length && cone.is_some() && !is_exact(window)))
        };
        if !needs_more(self)? {
            return Ok(Ok(()));
        }
        let has_base = unless_halted(base.build(&folder, budget, &reporter))?.is_ok();
        if has_base && !base.jobs().is_empty() && !needs_more(self)? {
            return Ok(Ok(()));
        }
        if let (Some(cone), Method::Rows(instructions), true) = (cone, method, has_base) {
            self.cone = unless_halted(cone.solve(&folder, instructions, budget, &reporter))?.ok();
        }
        if is_decided(self.window(root, budget)?) {
            return Ok(Ok(()));
        }
        let proved = self.prove(root, options, budget)?;
        self.shorten(root, options, budget)?;
        Ok(proved)
    }
}

impl Oracle<Sparse> for DraughtsOracle {
    const GAP: &str = "this position is above the tables, where a search proves only bounds";

    fn window(&mut self, position: &Position, budget: &Budget) -> Result<Window, Stop> {
        let exact = self.exact(position, budget)?;
        let Some(search) = self.search.as_ref().filter(|_| exact.is_none()) else {
            return Ok(window_of(exact));
        };
        let (searched, shortened) = (search.window(position), self.shortened.window(position));
        Ok([searched[0].max(shortened[0]), searched[1].min(shortened[1])])
    }

    fn learn(&mut self, root: &Position, options: &Options, budget: &Budget) -> Result<(), Stop> {
        let (method, started) = (method(options)?, Instant::now());
        (self.explored, self.cone, self.spent) = (None, None, None);
        // Another problem's positions would only take room, but a game's last ones serve again.
        self.search.take_if(|search| {
            search.window(root) == foregone_solve::search::UNKNOWN && !options.keeps_search
        });
        let uncounted = &root.clone().with_quiet_plies(0);
        let roots = self.prober.first_quiet_positions(uncounted, budget)?;
        options.on_threads(|| match self.work((uncounted, &roots), method, options, budget)? {
            Ok(()) => {
                self.spent = Some(started.elapsed());
                Ok(())
            }
            Err(halt) => Err(means::undecided(
                (self.prober.folder(), method),
                (root, &roots),
                &halt.to_string(),
                options,
                budget,
            )),
        })?
    }

    fn narrow(
        &mut self,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Window, Stop> {
        let window = self.window(position, budget)?;
        let Some(spent) = self.spent.filter(|_| !is_exact(window) && self.searches) else {
            return Ok(window);
        };
        let budget = &for_one_move(budget, options, spent);
        options.on_threads(|| {
            // A move that is not proved in its share of the time is left unknown.
            let _ = self.prove(position, options, budget)?;
            self.shorten(position, options, budget)
        })??;
        self.window(position, &Budget { deadline: None, ..budget.clone() })
    }
}

struct NewSearch {
    tables: Arc<SharedTables>,
    pieces: usize,
    memory: u64,
}

impl FormTask for NewSearch {
    type Output = Box<dyn AnySearch<Position>>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        let leaves = Leaves::new(form.clone(), self.tables);
        Box::new(Packing {
            search: ProofSearch::new(form, leaves, F::heap_bytes(self.pieces), self.memory),
            pack: F::pack,
        })
    }
}

struct Explore<'a> {
    root: &'a Position,
    budget: &'a Budget,
}

impl FormTask for Explore<'_> {
    type Output = Result<Explored, Halt>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        let limits =
            Limits { heap_bytes: F::heap_bytes(self.root.pieces().len()), ..Limits::default() };
        let explored = foregone_solve::explore(&form, &form.pack(self.root), limits, self.budget)?;
        Ok(Box::new(move |position| explored.outcome(&form, form.pack(position))))
    }
}
