//! Carries out a plan: one job at a time, each published as soon as it is done.

use foregone_core::{Budget, Halt, Meter, Outcome, Progress, Stage};
use foregone_solve::solve_family;
use foregone_store::cells::tally;
use foregone_store::{Draft, Lock, Publisher, TableError};
use rustc_hash::FxHashMap;

use super::cut::Work;
use super::cutter::Cutter;
use super::folder::Folder;
use super::index::Indexed;
use super::material::Slice;
use super::plan::{Job, Method, Plan, WRITE_SECONDS_PER_CELL};
use crate::form::{Form, FormTask};
use crate::kernel::{Builder, Order, Portions, Scope};

impl Plan {
    /// Builds the tables. A plan that needs too much memory is refused before any work.
    ///
    /// Returns the tables that this call wrote; another process may have written the rest.
    pub fn build(
        &self,
        folder: &Folder,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Vec<Slice>, TableError> {
        let cost = self.cost();
        if self.jobs().is_empty() {
            // A join that was killed at its very end has left its parts.
            let _ = folder.remove_joined_parts();
            return Ok(Vec::new());
        }
        if !self.is_possible() || cost.memory_bytes > budget.memory as f64 {
            return Err(Halt::OutOfMemory.into());
        }
        let (board, mut last_use) = (folder.board(), FxHashMap::default());
        for (step, job) in self.jobs().iter().enumerate() {
            last_use.extend(job.reads(board).into_iter().map(|exit| (exit, step)));
        }
        let mut run = Run {
            folder,
            method: self.method,
            meter: &Meter::new(cost.seconds, budget, progress),
            rows: Builder::new(folder),
            publisher: Publisher::default(),
            written: Vec::new(),
        };
        for (step, job) in self.jobs().iter().enumerate() {
            match (run.carry_out(job), job.work, self.method) {
                // Its distances have turned out to need wide cells.
                (
                    Err(TableError::Halt(Halt::OutOfMemory)),
                    Work::Whole(material),
                    Method::Rows(_),
                ) => {
                    let parts = Cutter::new(folder.rules()).fitting(material, budget.memory as f64);
                    parts
                        .ok_or(Halt::OutOfMemory)?
                        .iter()
                        .try_for_each(|job| run.carry_out(job))?;
                }
                (done, ..) => done?,
            }
            run.rows.keep_only(|slice| last_use.get(&slice).is_some_and(|&last| last > step));
        }
        run.publisher.wait()?;
        folder.remove_joined_parts()?;
        Ok(run.written)
    }
}

struct Run<'a> {
    folder: &'a Folder,
    method: Method,
    meter: &'a Meter<'a>,
    rows: Builder<'a>,
    publisher: Publisher,
    written: Vec<Slice>,
}

impl<'a> Run<'a> {
    fn stage(&self, verb: &str, job: &Job, seconds: f64) -> Stage<'a> {
        self.meter.stage(format!("{verb} {}", job.work.name(self.folder.board())), seconds)
    }

    fn carry_out(&mut self, job: &Job) -> Result<(), TableError> {
        let folder = self.folder;
        let waiting = self.stage("waiting for another process to build", job, 0.0);
        let lock = Lock::wait(&waiting, || folder.try_claim(job.work))?;
        if folder.has_done(job.work) {
            self.stage("found", job, job.cost.seconds).advance(1.0);
            return Ok(());
        }
        let mut missing = job.work.material().slices(folder.board());
        missing.retain(|&slice| matches!(job.work, Work::Part(_)) || !folder.has(slice));
        let built =
            self.write(job, &missing).and_then(|drafts| Ok(self.publisher.start(drafts, lock)?));
        if let Work::Part(_) = job.work {
            // Another process may have finished the material, and deleted its parts.
            let built = built.and_then(|()| Ok(self.publisher.wait()?));
            return if folder.has_all(job.work.material()) { Ok(()) } else { built };
        }
        built?;
        self.written.extend(missing);
        if let Work::Join(_) = job.work {
            self.publisher.wait()?;
            folder.remove_joined_parts()?;
        }
        Ok(())
    }

    fn write(&mut self, job: &Job, missing: &[Slice]) -> Result<Vec<Draft>, TableError> {
        let (folder, material) = (self.folder, job.work.material());
        let write_seconds =
            job.cost.cells * WRITE_SECONDS_PER_CELL / rayon::current_num_threads() as f64;
        let solving = &self.stage("solving", job, job.cost.seconds - write_seconds);
        let writing = &self.stage("writing", job, write_seconds);
        let order = Order { material, missing, scope: Scope::Whole, solving, writing };
        if let (Work::Whole(_), Method::Rows(instructions)) = (job.work, self.method) {
            return self.rows.build(order, instructions, &mut self.publisher);
        }
        self.publisher.wait()?;
        self.rows.keep_only(|_| false);
        match (job.work, self.method) {
            (Work::Join(cut), _) => {
                let joining = self.stage("joining", job, job.cost.seconds / missing.len() as f64);
                missing.iter().map(|&slice| folder.join(cut, slice, &joining)).collect()
            }
            (Work::Part(part), Method::Rows(instructions)) => {
                let portion = Portions::new(folder.rules()).of(part);
                portion.build(folder, Order { scope: Scope::Part(&portion), ..order }, instructions)
            }
            _ => {
                let task = GeneralBuild { folder, job, missing, solving };
                folder.rules().run_fastest(task).inspect(|_| writing.advance(1.0))
            }
        }
    }
}

/// Builds one material with the solver that serves any game.
struct GeneralBuild<'a> {
    folder: &'a Folder,
    job: &'a Job,
    missing: &'a [Slice],
    solving: &'a Stage<'a>,
}

impl FormTask for GeneralBuild<'_> {
    type Output = Result<Vec<Draft>, TableError>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        let Self { folder, job, missing, solving } = self;
        let game = Indexed::new(form);
        let mut exits = FxHashMap::default();
        for exit in job.reads(folder.board()) {
            exits.insert(exit, folder.load(exit)?);
        }
        let family = job.writes(folder.board());
        // A sound file has a value wherever a move leads.
        let known = |slice, index| exits[&slice].outcome(index).unwrap_or(Outcome::Draw);
        let advance = |cells: u64| solving.advance(cells as f64 / job.cost.cells);
        let solved = solve_family(&game, &family, known, advance, solving.budget())?;
        let wanted = family.into_iter().zip(solved).filter(|pair| missing.contains(&pair.0));
        let write = |(slice, cells): (Slice, Vec<u16>)| {
            folder.write(slice, tally(&cells), |range, out: &mut Vec<u16>| {
                out.extend(&cells[range.start as usize..range.end as usize]);
            })
        };
        Ok(wanted.map(write).collect::<Result<_, _>>()?)
    }
}
