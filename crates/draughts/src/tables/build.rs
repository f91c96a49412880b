//! Carries out a plan: one material at a time, each published as soon as it is done.

use std::time::Duration;

use foregone_core::{Budget, Halt, Outcome, Progress};
use foregone_solve::solve_family;
use foregone_store::{Draft, Lock, Publisher};
use rustc_hash::FxHashMap;

use super::error::TableError;
use super::folder::{Folder, tally};
use super::index::Indexed;
use super::material::Slice;
use super::meter::{Meter, Stage};
use super::plan::{Job, Method, Plan, WRITE_SECONDS_PER_CELL};
use crate::form::{Form, FormTask};
use crate::kernel::{Builder, Order};

/// How often to look whether another process has finished a material.
const LOCK_POLL: Duration = Duration::from_millis(5);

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
            return Ok(Vec::new());
        }
        if !self.is_possible() || cost.memory_bytes > budget.memory as f64 {
            return Err(Halt::OutOfMemory.into());
        }
        let board = folder.board();
        let meter = Meter::new(cost.seconds, budget, progress);
        let mut last_use = FxHashMap::default();
        for (step, job) in self.jobs().iter().enumerate() {
            last_use.extend(job.material.stored_exits(board).into_iter().map(|exit| (exit, step)));
        }
        let mut rows = Builder::new(folder);
        let (mut publisher, mut written) = (Publisher::default(), Vec::new());
        for (step, job) in self.jobs().iter().enumerate() {
            let slices = job.material.slices(board);
            let name = slices[0].name(board);
            let stage = |verb: &str, seconds: f64| meter.stage(format!("{verb} {name}"), seconds);
            let lock =
                wait_for_lock(folder, job, &stage("waiting for another process to build", 0.0))?;
            let missing: Vec<_> = slices.into_iter().filter(|&slice| !folder.has(slice)).collect();
            if missing.is_empty() {
                stage("found", job.cost.seconds).advance(1.0);
                continue;
            }
            let write_seconds =
                job.cost.cells * WRITE_SECONDS_PER_CELL / rayon::current_num_threads() as f64;
            let solving = stage("solving", job.cost.seconds - write_seconds);
            let writing = stage("writing", write_seconds);
            let drafts = match self.method {
                Method::Rows(instructions) => {
                    let order = Order {
                        material: job.material,
                        missing: &missing,
                        reach: None,
                        solving: &solving,
                        writing: &writing,
                    };
                    rows.build(order, instructions, &mut publisher)?
                }
                Method::General => {
                    publisher.wait()?;
                    let task = GeneralBuild { folder, job, missing: &missing, solving: &solving };
                    folder.rules().run_fastest(task).inspect(|_| writing.advance(1.0))?
                }
            };
            publisher.start(drafts, lock)?;
            rows.keep_only(|slice| last_use.get(&slice).is_some_and(|&last| last > step));
            written.extend(missing);
        }
        publisher.wait()?;
        Ok(written)
    }
}

fn wait_for_lock(folder: &Folder, job: &Job, waiting: &Stage) -> Result<Lock, TableError> {
    loop {
        waiting.check()?;
        if let Some(lock) = folder.try_lock(job.material)? {
            return Ok(lock);
        }
        waiting.advance(0.0);
        std::thread::sleep(LOCK_POLL);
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
        for exit in job.material.stored_exits(folder.board()) {
            exits.insert(exit, folder.load(exit)?);
        }
        let family = job.material.slices(folder.board());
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
