//! The table commands for draughts.

use std::collections::BTreeSet;

use foregone_core::{Budget, Halt, Outcome};
use foregone_draughts::Sparse;
use foregone_draughts::tables::{
    Folder, Job, MOST_TABLE_PIECES, Material, Plan, Prober, Slice, TableError, Work,
};
use foregone_store::{StoreError, Tally};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{estimate, means, method};
use crate::error::Fault;
use crate::report::{
    Estimate, PlannedJob, SliceStats, TableAction, TableEntry, TableList, TablePlan, TableStats,
};
use crate::solver::DEFAULT_TIME;
use crate::tables::{Scope, TableSet, memory_argument, no_job};
use crate::{Error, ErrorKind, Options, Position, words};

pub(super) struct DraughtsTables {
    pub(super) folder: Folder,
    pub(super) options: Options,
}

fn checked(pieces: Option<u32>) -> Result<u32, Error> {
    let fix = format!("give --pieces from 2 to {MOST_TABLE_PIECES}");
    match pieces {
        Some(pieces @ 2..=MOST_TABLE_PIECES) => Ok(pieces),
        Some(pieces) => Err(Error::input(
            format!("no table has {}", words::counted(pieces, "piece", "pieces")),
            fix,
        )),
        None => Err(Error::input("the number of pieces is missing", fix)),
    }
}

impl DraughtsTables {
    fn name(&self, slice: Slice) -> String {
        slice.name(self.folder.rules().board)
    }

    fn build_command(&self, scope: Scope, memory_argument: &str) -> String {
        scope.command(&self.folder.owner().short_name(), memory_argument, &self.options)
    }

    fn plan_for(&self, scope: Scope, budget: &Budget) -> Result<(Plan, Estimate), Error> {
        let (folder, method) = (&self.folder, method(&self.options)?);
        let plan = self.options.on_threads(|| -> Result<Plan, Error> {
            let position = match scope {
                Scope::Pieces(pieces) => {
                    return Ok(
                        Plan::up_to(folder, method, checked(pieces)?).within(folder, budget.memory)
                    );
                }
                Scope::Reach(position) => position.in_family::<Sparse>().map(|it| it.1),
            };
            let (prober, mut roots) = (Prober::new(folder.clone(), budget.memory), Vec::new());
            if let Some(root) = position.map(|it| it.clone().with_quiet_plies(0)) {
                roots = prober.first_quiet_positions(&root, budget).map_err(Fault::into_error)?;
            }
            Ok(Plan::reaching(folder, method, &means::materials(&roots)))
        })??;
        let command = self.build_command(scope, &memory_argument(plan.cost().memory_bytes, budget));
        let estimate = estimate(plan.cost(), plan.is_possible().then_some(command));
        Ok((plan, estimate))
    }

    fn carry_out(&self, plan: &Plan, budget: &Budget) -> Result<TableList, Error> {
        match self
            .options
            .on_threads(|| plan.build(&self.folder, budget, &self.options.reporter()))?
        {
            Ok(written) => self.report_on(TableAction::Built, &written),
            Err(TableError::Halt(halt @ (Halt::OutOfTime | Halt::OutOfMemory))) => {
                let fix = "finished tables are kept; raise the limit, and run the command again";
                Err(halt.into_error().with_fix(fix))
            }
            Err(fault) => Err(fault.into_error()),
        }
    }

    fn on_disk(&self, pieces: Option<u32>) -> Result<Vec<Slice>, Error> {
        let most = checked(pieces.or(Some(MOST_TABLE_PIECES)))?;
        let mut slices = self.folder.list().map_err(Fault::into_error)?;
        slices.retain(|slice| slice.material.pieces() <= most);
        Ok(slices)
    }

    /// Every table of up to `pieces`, or every table on disk. It is an error if there is a gap.
    fn complete(&self, pieces: Option<u32>) -> Result<Vec<Slice>, Error> {
        let (slices, board) = (self.on_disk(pieces)?, self.folder.rules().board);
        let wanted =
            Material::up_to(board, pieces.unwrap_or(if slices.is_empty() { 2 } else { 0 }));
        self.require(wanted.into_iter().flat_map(|material| material.slices(board)), pieces)?;
        Ok(slices)
    }

    fn require(
        &self,
        wanted: impl IntoIterator<Item = Slice>,
        pieces: Option<u32>,
    ) -> Result<(), Error> {
        let Some(missing) = wanted.into_iter().find(|&slice| !self.folder.has(slice)) else {
            return Ok(());
        };
        let cause =
            format!("the table {} is not in {}", self.name(missing), self.folder.path().display());
        let command =
            self.build_command(Scope::Pieces(pieces.or(Some(missing.material.pieces()))), "");
        Err(Error::new(ErrorKind::Table, cause).with_fix(format!("build it with: {command}")))
    }

    fn entry(&self, slice: Slice) -> Result<TableEntry, StoreError> {
        let table = self.folder.open(slice)?;
        let Tally { wins, draws, losses, .. } = table.header().tally;
        let positions = Some(wins.saturating_add(draws).saturating_add(losses));
        Ok(TableEntry {
            name: self.name(slice),
            pieces: Some(slice.material.pieces()),
            positions,
            bytes: table.bytes(),
        })
    }

    fn report(&self, action: TableAction, tables: Vec<TableEntry>) -> TableList {
        let rules = self.folder.rules();
        let folder = self.folder.path().display().to_string();
        TableList {
            game: rules.full_name(),
            rules: rules.sentence(),
            folder,
            action,
            tables,
            slice: None,
        }
    }

    fn report_on(&self, action: TableAction, slices: &[Slice]) -> Result<TableList, Error> {
        let tables: Result<_, _> = slices.iter().map(|&slice| self.entry(slice)).collect();
        Ok(self.report(action, tables.map_err(Fault::into_error)?))
    }
}

impl TableSet for DraughtsTables {
    fn plan(&self, scope: Scope) -> Result<TablePlan, Error> {
        let (plan, estimate) = self.plan_for(scope, &self.options.budget(None))?;
        let rules = self.folder.rules();
        let (board, names) = (rules.board, |slices: Vec<Slice>| {
            slices.into_iter().map(|slice| self.name(slice)).collect()
        });
        let writes = |job: &Job| {
            job.writes(board).into_iter().map(|slice| (slice, job.work)).collect::<Vec<_>>()
        };
        let writers: FxHashMap<_, _> = plan.jobs().iter().flat_map(writes).collect();
        let planned: FxHashSet<_> = plan.jobs().iter().map(|job| job.work).collect();
        let job = |job @ Job { work, parts, cost }: &Job| {
            let exits =
                job.reads(board).into_iter().filter_map(|slice| writers.get(&slice).copied());
            let earlier = exits.chain(parts.iter().copied().map(Work::Part));
            let after: BTreeSet<_> =
                earlier.filter(|it| planned.contains(it)).map(|it| it.name(board)).collect();
            PlannedJob {
                slice: work.name(board),
                after: after.into_iter().collect(),
                tables: names(job.writes(board)),
                needs: names(job.reads(board)),
                seconds: cost.seconds,
                disk_bytes: cost.disk_bytes.ceil(),
                memory_bytes: cost.memory_bytes.ceil(),
            }
        };
        Ok(TablePlan {
            game: rules.full_name(),
            rules: rules.sentence(),
            folder: self.folder.path().display().to_string(),
            jobs: plan.jobs().iter().map(job).collect(),
            estimate,
        })
    }

    fn build(&self, scope: Scope) -> Result<TableList, Error> {
        let budget = self.options.budget(None);
        let (plan, estimate) = self.plan_for(scope, &budget)?;
        let refusal = |limit: &str| {
            Error::new(
                ErrorKind::Budget,
                format!("these tables need {}, and {limit}", estimate.in_words()),
            )
        };
        let Some(command) = &estimate.command else {
            return Err(refusal("a table cannot be that large")
                .with_fix("use fewer pieces or a smaller board"));
        };
        if estimate.memory_bytes > budget.memory as f64 {
            let limit = format!("the memory limit is {}", words::memory(budget.memory as f64));
            return Err(
                refusal(&limit).with_fix(format!("use fewer pieces, or allow more: {command}"))
            );
        }
        // A file that cannot be used must not pass for a finished table.
        self.report_on(TableAction::Listed, &self.on_disk(scope.pieces())?)?;
        self.carry_out(&plan, &budget)
    }

    fn build_slice(&self, name: &str) -> Result<TableList, Error> {
        let (folder, board, budget) =
            (&self.folder, self.folder.rules().board, self.options.budget(None));
        let work = Work::from_name(board, name).ok_or_else(|| {
            no_job(name, "give a table such as KMvMM, or a `slice` from `tables plan --json`")
        })?;
        let method = method(&self.options)?;
        let plan = self.options.on_threads(|| Plan::single(folder, method, work))?;
        let plan = plan.ok_or_else(|| {
            Error::input("the general builder cannot work in parts", "build the whole table")
        })?;
        for job in plan.jobs() {
            self.require(job.reads(board), None)?;
            if let Some(part) =
                job.parts.iter().map(|&it| Work::Part(it)).find(|&it| !folder.has_done(it))
            {
                let cause = format!("{name} comes after {}, which is not done", part.name(board));
                return Err(Error::new(ErrorKind::Table, cause)
                    .with_fix("do the jobs in the order of the plan"));
            }
        }
        // A file that cannot be used must not pass for a finished table.
        let mut finished = work.material().slices(board);
        finished.retain(|&slice| folder.has(slice));
        self.report_on(TableAction::Listed, &finished)?;
        let plan = self.options.on_threads(|| plan.within(folder, budget.memory))?;
        let needed = plan.cost().memory_bytes;
        if needed > budget.memory as f64 {
            let [bytes, limit] = [needed, budget.memory as f64].map(words::memory);
            let cause = format!("{name} needs {bytes} of memory, and the limit is {limit}");
            return Err(Error::new(ErrorKind::Budget, cause)
                .with_fix(format!("allow more with{}", memory_argument(needed, &budget))));
        }
        self.carry_out(&plan, &budget)
    }

    fn look_up(
        &self,
        positions: &[Position],
        may_build: bool,
    ) -> Result<Vec<Option<Outcome>>, Error> {
        if self.folder.owner().draw_after.is_some() {
            return Ok(vec![None; positions.len()]);
        }
        let plain: Vec<_> =
            positions.iter().filter_map(|it| Some(it.in_family::<Sparse>()?.1)).collect();
        let (folder, method) = (&self.folder, method(&self.options)?);
        let found = self.options.on_threads(|| {
            let budget = self.options.budget(Some(DEFAULT_TIME));
            let plan = (may_build && !self.options.spares_disk)
                .then(|| means::for_many(folder, method, &plain, &budget))
                .flatten();
            match plan.map(|plan| plan.build(folder, &budget, &self.options.reporter())) {
                Some(Err(fault @ (TableError::Store(_) | TableError::Halt(Halt::Cancelled)))) => {
                    Err(fault)
                }
                _ => folder.look_up(&plain, &Budget { deadline: None, ..budget }),
            }
        });
        found?.map_err(Fault::into_error)
    }

    fn list(&self, pieces: Option<u32>) -> Result<TableList, Error> {
        self.report_on(TableAction::Listed, &self.on_disk(pieces)?)
    }

    fn stats(&self, pieces: Option<u32>) -> Result<TableStats, Error> {
        if self.folder.owner().draw_after.is_some() {
            let cause = "with a drawing rule, tables hold only bounds for the search";
            return Err(Error::input(cause, "leave draw_after out, or use `solve`"));
        }
        let stats = |slice: Slice| {
            let table = self.folder.open(slice).map_err(Fault::into_error)?;
            let Tally { wins, draws, losses, longest_win, .. } = table.header().tally;
            Ok(SliceStats { name: self.name(slice), wins, draws, losses, longest_win })
        };
        let slices = self.complete(pieces)?.into_iter().map(stats).collect::<Result<_, Error>>()?;
        let rules = self.folder.rules();
        Ok(TableStats { game: rules.full_name(), rules: rules.sentence(), slices })
    }

    fn verify(&self, pieces: Option<u32>) -> Result<TableList, Error> {
        let (slices, budget) = (self.complete(pieces)?, self.options.budget(None));
        self.require(slices.iter().flat_map(|&slice| self.folder.needed_to_verify(slice)), pieces)?;
        let verify = || self.folder.verify(&slices, &budget, &self.options.reporter());
        self.options.on_threads(verify)?.map_err(Fault::into_error)?;
        self.report_on(TableAction::Verified, &slices)
    }

    fn remove(&self, pieces: Option<u32>) -> Result<TableList, Error> {
        let readable: Vec<_> =
            self.on_disk(pieces)?.into_iter().filter_map(|slice| self.entry(slice).ok()).collect();
        let removed =
            self.folder.remove(pieces.unwrap_or(MOST_TABLE_PIECES)).map_err(Fault::into_error)?;
        let entry = |(slice, bytes): (Slice, u64)| {
            let name = self.name(slice);
            let positions =
                readable.iter().find(|entry| entry.name == name).and_then(|entry| entry.positions);
            TableEntry { name, pieces: Some(slice.material.pieces()), positions, bytes }
        };
        Ok(self.report(TableAction::Removed, removed.into_iter().map(entry).collect()))
    }
}
