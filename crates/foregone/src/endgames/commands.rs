//! The table commands, for any game whose tables go by material.

use std::collections::BTreeSet;

use foregone_core::{Budget, Halt, Outcome};
use foregone_store::{StoreError, TableError, Tally};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Endgames, Step, estimate};
use crate::error::Fault;
use crate::family::Names;
use crate::report::{
    Estimate, PlannedJob, SliceStats, TableAction, TableEntry, TableList, TablePlan, TableStats,
};
use crate::solver::DEFAULT_TIME;
use crate::tables::{Scope, TableSet, memory_argument};
use crate::{Error, ErrorKind, Options, Position, words};

pub(crate) struct Commands<E> {
    pub(crate) folder: E,
    pub(crate) options: Options,
}

impl<E: Endgames> Commands<E> {
    fn checked(pieces: Option<u32>) -> Result<u32, Error> {
        let cause = match pieces {
            Some(pieces) if (2..=E::MOST_PIECES).contains(&pieces) => return Ok(pieces),
            Some(pieces) => format!("no table has {}", words::counted(pieces, "piece", "pieces")),
            None => "the number of pieces is missing".to_owned(),
        };
        Err(Error::input(cause, format!("give --pieces from 2 to {}", E::MOST_PIECES)))
    }

    fn build_command(&self, scope: Scope, memory_argument: &str) -> String {
        scope.command(&self.folder.names().short, memory_argument, &self.options)
    }

    fn plan_for(&self, scope: Scope, budget: &Budget) -> Result<(E::Plan, Estimate), Error> {
        let Self { folder, options } = self;
        let plan = options.on_threads(|| match scope {
            Scope::Pieces(pieces) => folder.plan_up_to(Self::checked(pieces)?, options, budget),
            Scope::Reach(position) => match position.in_family::<E::Family>() {
                Some((_, root)) => folder.plan_from(root, options, budget),
                None => folder.plan_slices(&[], options),
            },
        })??;
        let (cost, is_possible) = E::cost(&plan);
        let command = self.build_command(scope, &memory_argument(cost.memory_bytes, budget));
        Ok((plan, estimate(cost, is_possible.then_some(command))))
    }

    fn carry_out(&self, plan: &E::Plan, budget: &Budget) -> Result<TableList, Error> {
        match self
            .options
            .on_threads(|| self.folder.build(plan, budget, &self.options.reporter()))?
        {
            Ok(written) => self.report_on(TableAction::Built, &written),
            Err(TableError::Halt(halt @ (Halt::OutOfTime | Halt::OutOfMemory))) => {
                let fix = "finished tables are kept; raise the limit, and run the command again";
                Err(halt.into_error().with_fix(fix))
            }
            Err(fault) => Err(fault.into_error()),
        }
    }

    fn on_disk(&self, pieces: Option<u32>) -> Result<Vec<E::Slice>, Error> {
        let most = Self::checked(pieces.or(Some(E::MOST_PIECES)))?;
        let mut slices = self.folder.list().map_err(Fault::into_error)?;
        slices.retain(|&slice| E::pieces(slice) <= most);
        Ok(slices)
    }

    /// Every table of up to `pieces`, or every table on disk. It is an error if there is a gap.
    fn complete(&self, pieces: Option<u32>) -> Result<Vec<E::Slice>, Error> {
        let slices = self.on_disk(pieces)?;
        self.require(
            self.folder.up_to(pieces.unwrap_or(if slices.is_empty() { 2 } else { 0 })),
            pieces,
        )?;
        Ok(slices)
    }

    fn require(
        &self,
        wanted: impl IntoIterator<Item = E::Slice>,
        pieces: Option<u32>,
    ) -> Result<(), Error> {
        let Some(missing) = wanted.into_iter().find(|&slice| !self.folder.has(slice)) else {
            return Ok(());
        };
        let cause = format!(
            "the table {} is not in {}",
            self.folder.name(missing),
            self.folder.path().display()
        );
        let command = self.build_command(Scope::Pieces(pieces.or(Some(E::pieces(missing)))), "");
        Err(Error::new(ErrorKind::Table, cause).with_fix(format!("build it with: {command}")))
    }

    fn entry(&self, slice: E::Slice) -> Result<TableEntry, StoreError> {
        let table = self.folder.open(slice)?;
        let Tally { wins, draws, losses, .. } = table.header().tally;
        let positions = Some(wins.saturating_add(draws).saturating_add(losses));
        Ok(TableEntry {
            name: self.folder.name(slice),
            pieces: Some(E::pieces(slice)),
            positions,
            bytes: table.bytes(),
        })
    }

    fn report(&self, action: TableAction, tables: Vec<TableEntry>) -> TableList {
        let (Names { full: game, rules, .. }, folder) =
            (self.folder.names(), self.folder.path().display().to_string());
        TableList { game, rules, folder, action, tables, slice: None }
    }

    fn report_on(&self, action: TableAction, slices: &[E::Slice]) -> Result<TableList, Error> {
        let tables: Result<_, _> = slices.iter().map(|&slice| self.entry(slice)).collect();
        Ok(self.report(action, tables.map_err(Fault::into_error)?))
    }
}

impl<E: Endgames> TableSet for Commands<E> {
    fn plan(&self, scope: Scope) -> Result<TablePlan, Error> {
        let (plan, estimate) = self.plan_for(scope, &self.options.budget(None))?;
        let (steps, Names { full: game, rules, .. }) =
            (self.folder.steps(&plan), self.folder.names());
        let names =
            |slices: &[E::Slice]| slices.iter().map(|&slice| self.folder.name(slice)).collect();
        let writers: FxHashMap<_, _> = steps
            .iter()
            .flat_map(|step| step.writes.iter().map(|slice| (slice, &step.name)))
            .collect();
        let planned: FxHashSet<_> = steps.iter().map(|step| &step.name).collect();
        let job = |Step { name, parts, reads, writes, cost }: &Step<E::Slice>| {
            let earlier = reads.iter().filter_map(|slice| writers.get(slice).copied()).chain(parts);
            let after: BTreeSet<_> = earlier.filter(|it| planned.contains(it)).cloned().collect();
            PlannedJob {
                slice: name.clone(),
                after: after.into_iter().collect(),
                tables: names(writes),
                needs: names(reads),
                seconds: cost.seconds,
                disk_bytes: cost.disk_bytes.ceil(),
                memory_bytes: cost.memory_bytes.ceil(),
            }
        };
        let folder = self.folder.path().display().to_string();
        Ok(TablePlan { game, rules, folder, jobs: steps.iter().map(job).collect(), estimate })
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
        let (Self { folder, options }, budget) = (self, self.options.budget(None));
        let (plan, mut finished) =
            options.on_threads(|| folder.plan_job(name, options, &budget))??;
        self.require(folder.steps(&plan).into_iter().flat_map(|step| step.reads), None)?;
        // A file that cannot be used must not pass for a finished table.
        finished.retain(|&slice| folder.has(slice));
        self.report_on(TableAction::Listed, &finished)?;
        let needed = E::cost(&plan).0.memory_bytes;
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
        if !self.folder.is_exact() {
            return Ok(vec![None; positions.len()]);
        }
        let plain: Vec<_> =
            positions.iter().filter_map(|it| Some(it.in_family::<E::Family>()?.1)).collect();
        let Self { folder, options } = self;
        options.on_threads(|| {
            let budget = options.budget(Some(DEFAULT_TIME));
            let plan = (may_build && !options.spares_disk)
                .then(|| folder.plan_many(&plain, options, &budget));
            let built = plan
                .transpose()?
                .flatten()
                .map(|plan| folder.build(&plan, &budget, &options.reporter()));
            match built {
                Some(Err(fault @ (TableError::Store(_) | TableError::Halt(Halt::Cancelled)))) => {
                    Err(fault)
                }
                _ => folder.look_up(&plain, &Budget { deadline: None, ..budget }),
            }
            .map_err(Fault::into_error)
        })?
    }

    fn list(&self, pieces: Option<u32>) -> Result<TableList, Error> {
        self.report_on(TableAction::Listed, &self.on_disk(pieces)?)
    }

    fn stats(&self, pieces: Option<u32>) -> Result<TableStats, Error> {
        if !self.folder.is_exact() {
            let cause = "with a drawing rule, tables hold only bounds for the search";
            return Err(Error::input(cause, "leave draw_after out, or use `solve`"));
        }
        let stats = |slice: E::Slice| {
            let table = self.folder.open(slice).map_err(Fault::into_error)?;
            let Tally { wins, draws, losses, longest_win, .. } = table.header().tally;
            Ok(SliceStats { name: self.folder.name(slice), wins, draws, losses, longest_win })
        };
        let slices = self.complete(pieces)?.into_iter().map(stats).collect::<Result<_, Error>>()?;
        let Names { full: game, rules, .. } = self.folder.names();
        Ok(TableStats { game, rules, slices })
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
            self.folder.remove(pieces.unwrap_or(E::MOST_PIECES)).map_err(Fault::into_error)?;
        let entry = |(slice, bytes): (E::Slice, u64)| {
            let name = self.folder.name(slice);
            let positions =
                readable.iter().find(|entry| entry.name == name).and_then(|entry| entry.positions);
            TableEntry { name, pieces: Some(E::pieces(slice)), positions, bytes }
        };
        Ok(self.report(TableAction::Removed, removed.into_iter().map(entry).collect()))
    }
}
