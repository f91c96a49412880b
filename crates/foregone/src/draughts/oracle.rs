//! Finds outcomes in tables, building those that are missing, or else by listing every position.

use std::time::{Duration, Instant};

use foregone_core::{Budget, Halt, Notation, Outcome};
use foregone_draughts::tables::{Folder, Material, Plan, Prober, TableError};
use foregone_draughts::{Form, FormTask, Position, Sparse};
use foregone_solve::Limits;
use foregone_solve::search::Window;

use super::{estimate, method};
use crate::family::{Oracle, Shortfall, Stop, window_of};
use crate::tables::memory_argument;
use crate::{Options, words};

/// Estimates are rough and finished tables are kept, so a build may start with this much less
/// time than it is thought to need.
const OPTIMISM: f64 = 1.5;
/// Where tables are out of reach, the time and memory to spend on listing positions. Games that
/// outgrow these nearly always outgrow any budget.
const MOST_EXPLORING_TIME: Duration = Duration::from_secs(3);
const MOST_EXPLORING_BYTES: u64 = 1 << 30;

type Explored = Box<dyn Fn(&Position) -> Option<Outcome> + Send>;

pub(crate) struct DraughtsOracle {
    prober: Prober,
    /// The outcomes of all that the last root without tables could reach.
    explored: Option<Explored>,
}

impl DraughtsOracle {
    pub(super) fn new(folder: Folder, options: &Options) -> Self {
        Self { prober: Prober::new(folder, options.budget(None).memory), explored: None }
    }

    fn learn_on_threads(
        &mut self,
        root: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.explored = None;
        let uncounted = &root.clone().with_quiet_plies(0);
        let (folder, method) = (self.prober.folder(), method(options)?);
        let materials: Vec<Material> = self.prober.first_quiet_materials(root, budget)?;
        let plan = Plan::reaching(folder, method, &materials);
        let time_left = budget.time_left().unwrap_or(Duration::MAX);
        let cost = plan.cost();
        let shortfall = if !plan.is_possible() {
            "a table cannot be that large".to_owned()
        } else if cost.memory_bytes > budget.memory as f64 {
            format!("the memory limit is {}", words::memory(budget.memory as f64))
        } else if cost.seconds > OPTIMISM * time_left.as_secs_f64() {
            format!("the time limit is {}", words::duration(time_left.as_secs_f64()))
        } else {
            return match plan.build(folder, budget, &options.reporter()) {
                Err(TableError::Halt(halt @ (Halt::OutOfTime | Halt::OutOfMemory))) => {
                    let rest = Plan::reaching(folder, method, &materials);
                    Err(undecided(&rest, &halt.to_string(), folder, root, options, budget))
                }
                built => Ok(built.map(drop)?),
            };
        };

        let exploring = Budget {
            deadline: Some(Instant::now() + MOST_EXPLORING_TIME.min(time_left / 2)),
            memory: budget.memory.min(MOST_EXPLORING_BYTES),
            ..budget.clone()
        };
        match folder.rules().run_fastest(Explore { root: uncounted, budget: &exploring }) {
            Ok(explored) => self.explored = Some(explored),
            Err(Halt::Cancelled) => return Err(Halt::Cancelled.into()),
            Err(_) => return Err(undecided(&plan, &shortfall, folder, root, options, budget)),
        }
        Ok(())
    }
}

impl Oracle<Sparse> for DraughtsOracle {
    fn window(&mut self, position: &Position, budget: &Budget) -> Result<Window, Stop> {
        Ok(window_of(match self.explored.as_ref().and_then(|explored| explored(position)) {
            None => self.prober.outcome(position, budget)?,
            known => known,
        }))
    }

    fn learn(&mut self, root: &Position, options: &Options, budget: &Budget) -> Result<(), Stop> {
        options.on_threads(|| self.learn_on_threads(root, options, budget))?
    }
}

/// Says what the missing tables need, and which command would build just those.
fn undecided(
    plan: &Plan,
    shortfall: &str,
    folder: &Folder,
    root: &Position,
    options: &Options,
    budget: &Budget,
) -> Stop {
    let (rules, cost) = (folder.owner(), plan.cost());
    let command = plan.is_possible().then(|| {
        let position = words::quoted(&Sparse::new(*rules).write_position(root));
        let (memory, tables) =
            (memory_argument(cost.memory_bytes, budget), options.tables_argument());
        format!("foregone solve {} {position} --time none{memory}{tables}", rules.short_name())
    });
    let estimate = estimate(cost, command);
    let reason = format!("the missing tables need {}, and {shortfall}", estimate.in_words());
    Stop::Undecided(Shortfall { estimate: Some(estimate), ..Shortfall::new(reason) })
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
