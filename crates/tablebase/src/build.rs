//! Carries out a plan: one job at a time, each published as soon as it is done.

use foregone_core::{Budget, Meter, Stage, Stop};
use foregone_store::{Lock, Publisher};
use rustc_hash::FxHashMap;

use crate::cutter::Cutter;
use crate::rates::WRITE;
use crate::{Folder, Job, Method, Part, Plan, Scheme, Work};

/// What a scheme is asked to solve.
pub struct Order<'a, S: Scheme> {
    /// Where the tables are.
    pub folder: &'a Folder<S>,
    /// The material.
    pub material: S::Material,
    /// The part of it, unless all is wanted.
    pub part: Option<Part<S::Material>>,
    /// The tables to write.
    pub missing: &'a [S::Slice],
    /// Whether this job or a later one reads a table.
    pub is_read: &'a dyn Fn(S::Slice) -> bool,
    /// It may still hold the last job's tables. Wait for it before reading any.
    pub publisher: &'a mut Publisher,
    /// The progress of solving.
    pub solving: &'a Stage<'a>,
    /// The progress of writing.
    pub writing: &'a Stage<'a>,
}

struct Run<'a, S: Scheme> {
    folder: &'a Folder<S>,
    meter: &'a Meter<'a>,
    kept: S::Kept,
    publisher: Publisher,
    written: Vec<S::Slice>,
}

impl<S: Scheme> Folder<S> {
    /// Builds the tables of a plan. One that needs too much memory is refused before any work.
    ///
    /// Returns the tables that this call wrote; another process may have written the rest.
    pub fn build(&self, plan: &Plan<S::Material>, budget: &Budget) -> Result<Vec<S::Slice>, Stop> {
        let folder = self.aimed_at(plan.goal);
        let written = folder.carry_out(plan, budget)?;
        let is_over = || folder.up_to(plan.goal).into_iter().all(|it| folder.has_all(it));
        if folder.scratch_name().is_some() && (!plan.is_one_job || is_over()) {
            folder.remove_scratch()?;
        }
        Ok(written)
    }

    fn carry_out(&self, plan: &Plan<S::Material>, budget: &Budget) -> Result<Vec<S::Slice>, Stop> {
        if plan.jobs.is_empty() {
            // A join that was killed at its very end has left its parts. The folder may be read-only.
            let _ = self.remove_parts(|material| self.has_all(material));
            return Ok(Vec::new());
        }
        // The size of a game that is stored whole is only a guess, so its solver is the judge.
        if S::MOST_PIECES > 0 && !plan.fits(f64::INFINITY, budget) {
            return Err(Stop::OutOfMemory);
        }
        let mut last_read = FxHashMap::default();
        for (step, job) in plan.jobs.iter().enumerate() {
            last_read.extend(self.tables_of(job.work)[0].iter().map(|&exit| (exit, step)));
        }
        let (meter, (kept, publisher, written)) =
            (&Meter::new(plan.cost().seconds, budget), Default::default());
        let _scratch =
            self.hold_scratch(&meter.stage("waiting for another process".to_owned(), 0.0))?;
        let mut run = Run { folder: self, meter, kept, publisher, written };
        for (step, job) in plan.jobs.iter().enumerate() {
            let is_read = &|slice| last_read.get(&slice).is_some_and(|&last| last >= step);
            match (run.carry_out(job, is_read), job.work) {
                // Its distances have turned out to need wide cells.
                (Err(Stop::OutOfMemory), Work::Whole(material))
                    if self.method != Method::General =>
                {
                    let jobs = Cutter::new(self, material).fitting(budget.memory as f64);
                    jobs.ok_or(Stop::OutOfMemory)?
                        .iter()
                        .try_for_each(|job| run.carry_out(job, is_read))?;
                }
                (done, _) => done?,
            }
        }
        run.finish()?;
        Ok(run.written)
    }
}

impl<S: Scheme> Run<'_, S> {
    fn finish(&mut self) -> Result<(), Stop> {
        self.publisher.wait()?;
        Ok(self.folder.remove_parts(|material| self.folder.has_all(material))?)
    }

    fn carry_out(
        &mut self,
        job: &Job<S::Material>,
        is_read: &dyn Fn(S::Slice) -> bool,
    ) -> Result<(), Stop> {
        let (folder, meter, Job { work, cost, .. }) = (self.folder, self.meter, job);
        let (material, name) = (work.material(), work.name(&**folder));
        let stage = |verb: &str, seconds: f64| meter.stage(format!("{verb} {name}"), seconds);
        let part = if let Work::Part(part) = *work { Some(part) } else { None };
        let lock =
            Lock::wait(&stage("waiting for another process to build", 0.0), || match part {
                Some(_) => Lock::try_take(folder.path(), &name.replace(':', "-")),
                None => folder.try_lock(material),
            })?;
        if folder.has_done(*work) {
            stage("found", cost.seconds).advance(1.0);
            return Ok(());
        }
        let mut missing = folder.slices(material);
        missing.retain(|&slice| part.is_some() || !folder.has(slice));
        if !matches!(work, Work::Whole(_)) {
            self.publisher.wait()?;
            self.kept = S::Kept::default();
        }
        let drafts = if let Work::Join(cut) = *work {
            let joining = stage("joining", cost.seconds / missing.len() as f64);
            missing.iter().map(|&slice| folder.join(cut, slice, &joining)).collect()
        } else {
            let write_seconds = WRITE.seconds(cost.cells);
            let solving = &stage("solving", cost.seconds - write_seconds);
            let (writing, publisher) = (&stage("writing", write_seconds), &mut self.publisher);
            let order = Order {
                folder,
                material,
                part,
                missing: &missing,
                is_read,
                publisher,
                solving,
                writing,
            };
            S::solve(order, &mut self.kept)
        };
        let built = drafts.and_then(|drafts| Ok(self.publisher.start(drafts, lock)?));
        if part.is_some() {
            // Another process may have finished the material, and deleted its parts.
            let built = built.and_then(|()| Ok(self.publisher.wait()?));
            return if folder.has_all(material) { Ok(()) } else { built };
        }
        built?;
        self.written.extend(missing);
        if matches!(work, Work::Join(_)) { self.finish() } else { Ok(()) }
    }
}
