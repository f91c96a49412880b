//! The table commands, for any scheme of tables.

use std::any::Any;
use std::collections::BTreeSet;

use foregone_core::{
    Bounds, Budget, Error, ErrorKind, Message, Options, Remedy, Stop, in_limits, words,
};
use foregone_engine::DEFAULT_TIME;
use foregone_present::report::{
    Estimate, PlannedJob, TableAction, TableEntry, TableList, TablePlan, TableStats,
};
use foregone_tablebase::{Folder, Job, Plan, Scheme, Work};
use rustc_hash::{FxHashMap, FxHashSet};

const WHOLE: &str = "this game is stored whole, in one table";

/// A position in its family's own type.
pub(crate) type Inner<'a> = &'a (dyn Any + Sync);

/// Which tables to plan or build.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    Pieces(Option<u32>),
    /// All that play can reach from a position of the same game, which is given with its text.
    Reach(Inner<'a>, &'a str),
}

/// One family's tables. Each method is that of `Tables`.
pub(crate) trait TableSet: Send + Sync {
    fn plan(&self, scope: Scope) -> Result<TablePlan, Error>;
    fn build(&self, scope: Scope) -> Result<TableList, Error>;
    fn build_slice(&self, name: &str, pieces: Option<u32>) -> Result<TableList, Error>;
    /// With `may_build`, it first builds those of the missing tables that fit the budget.
    fn look_up(&self, positions: &[Inner], may_build: bool) -> Result<Vec<Bounds>, Error>;
    fn list(&self, pieces: Option<u32>) -> Result<TableList, Error>;
    fn stats(&self, pieces: Option<u32>) -> Result<TableStats, Error>;
    fn verify(&self, pieces: Option<u32>) -> Result<TableList, Error>;
    fn remove(&self, pieces: Option<u32>) -> Result<TableList, Error>;
}

pub(crate) fn table_set<S: Scheme>(
    scheme: S,
    options: &Options,
) -> Result<Box<dyn TableSet>, Error> {
    table_set_with(scheme, Box::new(|_, _| Ok(())), options)
}

/// Fills in what tables of values say of those of some positions whose bounds are unknown.
pub(crate) type Values<P> = Box<dyn Fn(&[&P], &mut [Bounds]) -> Result<(), Stop> + Send + Sync>;

pub(crate) fn table_set_with<S: Scheme>(
    scheme: S,
    values: Values<S::Position>,
    options: &Options,
) -> Result<Box<dyn TableSet>, Error> {
    Ok(Box::new(Commands {
        folder: Folder::new(scheme, options)?,
        values,
        options: options.clone(),
    }))
}

struct Commands<S: Scheme> {
    values: Values<S::Position>,
    folder: Folder<S>,
    options: Options,
}

/// The pieces in the largest table that is wanted, given the most that any has.
fn checked(pieces: Option<u32>, most: u32) -> Result<u32, Error> {
    let cause = match pieces {
        None if most == 0 => return Ok(0),
        Some(_) if most == 0 => {
            return Err(Error::input(WHOLE, Message::advice("leave {} out", Remedy::Pieces)));
        }
        Some(pieces) if (2..=most).contains(&pieces) => return Ok(pieces),
        Some(pieces) => format!("no table has {}", words::counted(pieces, "piece", "pieces")),
        None => "the number of pieces is missing".to_owned(),
    };
    Err(Error::input(
        cause,
        Message::from(format!("give from 2 to {most} pieces")).and(", with {}", Remedy::Pieces),
    ))
}

impl<S: Scheme> Commands<S> {
    fn place(&self) -> String {
        self.folder.path().display().to_string()
    }

    fn remedy(&self, scope: Scope, bytes: f64) -> Remedy {
        let mut request = self.folder.request(&self.options, bytes);
        match scope {
            Scope::Pieces(pieces) => request.pieces = pieces.filter(|&it| it > 0),
            Scope::Reach(_, text) => request.position = Some(text.to_owned()),
        }
        Remedy::Build(request)
    }

    fn plan_for(&self, scope: Scope, budget: &Budget) -> Result<Plan<S::Material>, Error> {
        let folder = &self.folder;
        self.options.on_threads(|| match scope {
            Scope::Pieces(pieces) => {
                let plan = folder.plan(folder.up_to(checked(pieces, S::MOST_PIECES)?));
                Ok(folder.cut_to_fit(plan, budget.memory))
            }
            Scope::Reach(..) if S::MOST_PIECES == 0 => {
                Err(Error::input(WHOLE, "leave the position out"))
            }
            Scope::Reach(root, _) => {
                let roots = (root as &dyn Any)
                    .downcast_ref()
                    .map(|root| folder.roots(root, budget))
                    .transpose()?;
                let materials = folder.materials(roots.iter().flatten());
                if !materials.iter().all(|&it| folder.includes(it)) {
                    let cause = "a side has more pieces in this position than the tables may";
                    return Err(Error::input(cause, "allow more pieces a side"));
                }
                Ok(folder.plan_from(&materials))
            }
        })
    }

    fn carry_out(&self, plan: &Plan<S::Material>, budget: &Budget) -> Result<TableList, Error> {
        let fix = match S::MOST_PIECES {
            0 => "raise the limit, or use `solve`, which needs no table",
            _ => "finished tables are kept; raise the limit, and build again",
        };
        match self.options.on_threads(|| self.folder.build(plan, budget)) {
            Ok(written) => self.report(TableAction::Built, &written),
            Err(stop @ (Stop::OutOfTime | Stop::OutOfMemory | Stop::Undecided(_))) => {
                Err(Error::from(stop).with_fix(fix))
            }
            Err(stop) => Err(stop.into()),
        }
    }

    fn on_disk(&self, pieces: Option<u32>) -> Result<Vec<S::Slice>, Error> {
        let most = pieces.map_or(Ok(S::MOST_PIECES), |_| checked(pieces, S::MOST_PIECES))?;
        Ok(self
            .folder
            .list()?
            .into_iter()
            .filter(|&it| self.folder.pieces_in(it) <= most)
            .collect())
    }

    /// Every table of up to `pieces`, or every table on disk. It is an error if there is a gap.
    fn complete(&self, pieces: Option<u32>) -> Result<Vec<S::Slice>, Error> {
        let slices = self.on_disk(pieces)?;
        let wanted = self.folder.up_to(pieces.unwrap_or(if slices.is_empty() { 2 } else { 0 }));
        self.require(wanted.into_iter().flat_map(|it| self.folder.slices(it)).collect(), pieces)?;
        Ok(slices)
    }

    fn require(&self, wanted: Vec<S::Slice>, pieces: Option<u32>) -> Result<(), Error> {
        let Some(missing) = wanted.into_iter().find(|&slice| !self.folder.has(slice)) else {
            return Ok(());
        };
        let cause = match S::MOST_PIECES {
            0 => format!("the game's table is not in {}", self.place()),
            _ => format!("the table {} is not in {}", self.folder.name(missing), self.place()),
        };
        let remedy =
            self.remedy(Scope::Pieces(pieces.or(Some(self.folder.pieces_in(missing)))), 0.0);
        Err(Error::new(ErrorKind::Table, cause)
            .with_advice(Message::from("build it").and(" with: {}", remedy)))
    }

    fn entry(&self, slice: S::Slice) -> Result<TableEntry, Error> {
        let (table, name) = (self.folder.open(slice)?, self.folder.name(slice));
        Ok(TableEntry::new(
            name,
            self.folder.pieces_in(slice),
            Some(table.header().tally.positions()),
            table.bytes(),
        ))
    }

    fn report(&self, action: TableAction, slices: &[S::Slice]) -> Result<TableList, Error> {
        let tables = slices.iter().map(|&slice| self.entry(slice)).collect::<Result<_, _>>()?;
        Ok(TableList::new(self.folder.names(), self.place(), action, tables))
    }
}

impl<S: Scheme> TableSet for Commands<S> {
    fn plan(&self, scope: Scope) -> Result<TablePlan, Error> {
        let (folder, plan) = (&self.folder, self.plan_for(scope, &self.options.budget(None))?);
        if S::MOST_PIECES == 0 {
            self.list(None)?;
        }
        let planned: FxHashSet<_> = plan.jobs.iter().map(|job| job.work).collect();
        let written =
            |&work| folder.tables_of(work)[1].clone().into_iter().map(move |slice| (slice, work));
        let writers: FxHashMap<_, _> = planned.iter().flat_map(written).collect();
        let job = |Job { work, parts, cost }: &Job<S::Material>| {
            let tables = folder.tables_of(*work);
            let earlier = tables[0].iter().filter_map(|slice| writers.get(slice).copied());
            let earlier = earlier
                .chain(parts.iter().map(|&it| Work::Part(it)))
                .filter(|it| planned.contains(it));
            let after =
                BTreeSet::from_iter(earlier.map(|it| it.name(&**folder))).into_iter().collect();
            let [needs, tables] =
                tables.map(|all| all.into_iter().map(|it| folder.name(it)).collect());
            PlannedJob::new(work.name(&**folder), [after, needs, tables], *cost)
        };
        let remedy = plan.is_possible.then(|| self.remedy(scope, plan.cost().memory_bytes));
        let estimate = Estimate::new(plan.cost(), remedy.as_ref());
        Ok(TablePlan::new(
            folder.names(),
            self.place(),
            plan.jobs.iter().map(job).collect(),
            estimate,
        ))
    }

    fn build(&self, scope: Scope) -> Result<TableList, Error> {
        let budget = self.options.budget(None);
        let plan = self.plan_for(scope, &budget)?;
        if S::MOST_PIECES > 0 && !plan.fits(f64::INFINITY, &budget) {
            let (limit, fix) = match plan.is_possible {
                false => (
                    "a table cannot be that large".to_owned(),
                    "use fewer pieces or a smaller board".into(),
                ),
                true => (
                    format!("the memory limit is {}", words::memory(budget.memory as f64)),
                    Message::from("use fewer pieces")
                        .and(", or allow more: {}", self.remedy(scope, plan.cost().memory_bytes)),
                ),
            };
            let cause = format!(
                "these tables need {}, and {limit}",
                plan.cost().in_words(plan.is_possible)
            );
            return Err(Error::new(ErrorKind::Budget, cause).with_advice(fix));
        }
        // A file that cannot be used must not pass for a finished table.
        self.list(if let Scope::Pieces(pieces) = scope { pieces } else { None })?;
        self.carry_out(&plan, &budget)
    }

    fn build_slice(&self, name: &str, pieces: Option<u32>) -> Result<TableList, Error> {
        let goal = pieces.map_or(Ok(0), |_| checked(pieces, S::MOST_PIECES))?;
        let (folder, budget) = (&self.folder, self.options.budget(None));
        let (plan, material) = self.options.on_threads(|| {
            folder
                .plan_job(name, goal)
                .map(|(plan, material)| (folder.cut_to_fit(plan, budget.memory), material))
        })?;
        self.require(
            plan.jobs.iter().flat_map(|job| folder.tables_of(job.work)[0].clone()).collect(),
            None,
        )?;
        // A file that cannot be used must not pass for a finished table.
        let finished: Vec<_> =
            folder.slices(material).into_iter().filter(|&it| folder.has(it)).collect();
        self.report(TableAction::Listed, &finished)?;
        let needed = plan.cost().memory_bytes;
        if S::MOST_PIECES > 0 && needed > budget.memory as f64 {
            let [bytes, limit] = [needed, budget.memory as f64].map(words::memory);
            let cause = format!("{name} needs {bytes} of memory, and the limit is {limit}");
            let fix =
                Message::from("allow more").and(" with {}", Remedy::Memory(needed.ceil() as u64));
            return Err(Error::new(ErrorKind::Budget, cause).with_advice(fix));
        }
        self.carry_out(&plan, &budget)
    }

    fn look_up(&self, positions: &[Inner], may_build: bool) -> Result<Vec<Bounds>, Error> {
        let (Self { folder, values, options }, budget) =
            (self, self.options.budget(Some(DEFAULT_TIME)));
        let plain =
            positions.iter().map(|&it| (it as &dyn Any).downcast_ref()).collect::<Option<Vec<_>>>();
        let Some(plain) = plain.filter(|_| folder.is_exact()) else {
            return Ok(vec![Bounds::UNKNOWN; positions.len()]);
        };
        // A whole game's table may cost far more than the searches that it would save.
        let may_build =
            may_build && options.may_build() && S::MOST_PIECES > 0 && S::VALUES.is_none();
        let on_disk = || {
            let mut found: Vec<_> =
                folder.look_up(&plain, &budget.untimed())?.into_iter().map(Bounds::from).collect();
            values(&plain, &mut found).map(|()| found)
        };
        Ok(options.on_threads(|| {
            let found = on_disk()?;
            let missing = found.iter().zip(&plain).filter(|it| may_build && !it.0.is_decided());
            let missing: Vec<_> = missing.map(|it| *it.1).collect();
            let plan = folder.plan_many(&missing, &budget).filter(|plan| !plan.jobs.is_empty());
            let Some(plan) = plan else { return Ok(found) };
            in_limits(folder.build(&plan, &budget))?;
            on_disk()
        })?)
    }

    fn list(&self, pieces: Option<u32>) -> Result<TableList, Error> {
        self.report(TableAction::Listed, &self.on_disk(pieces)?)
    }

    fn stats(&self, pieces: Option<u32>) -> Result<TableStats, Error> {
        let to_reset = self.folder.has_exact_resets();
        if !self.folder.is_exact() && !to_reset {
            let cause = "with this drawing rule, tables hold only bounds for the search";
            return Err(Error::input(cause, "leave the rule out, or use `solve`"));
        }
        let tally = |slice| {
            let mut tally = self.folder.open(slice)?.header().tally;
            tally.longest_win = tally.longest_win.filter(|_| !to_reset);
            Ok((self.folder.name(slice), tally))
        };
        let tallies =
            self.complete(pieces)?.into_iter().map(tally).collect::<Result<_, Error>>()?;
        Ok(TableStats::new(self.folder.names(), tallies))
    }

    fn verify(&self, pieces: Option<u32>) -> Result<TableList, Error> {
        let (slices, budget) = (self.complete(pieces)?, self.options.budget(None));
        self.require(
            slices.iter().flat_map(|&slice| self.folder.children(slice)).collect(),
            pieces,
        )?;
        self.options.on_threads(|| self.folder.verify(&slices, &budget))?;
        self.report(TableAction::Verified, &slices)
    }

    fn remove(&self, pieces: Option<u32>) -> Result<TableList, Error> {
        // A damaged table is removed too, though its positions cannot be counted.
        let count = |slice| Some((slice, self.entry(slice).ok()?.positions?));
        let counts: FxHashMap<_, _> = self.on_disk(pieces)?.into_iter().filter_map(count).collect();
        let entry = |(slice, bytes)| {
            TableEntry::new(
                self.folder.name(slice),
                self.folder.pieces_in(slice),
                counts.get(&slice).copied(),
                bytes,
            )
        };
        let removed =
            self.folder.remove(pieces.unwrap_or(S::MOST_PIECES))?.into_iter().map(entry).collect();
        Ok(TableList::new(self.folder.names(), self.place(), TableAction::Removed, removed))
    }
}
