//! The tables of draughts, for the commands that all tables by material share.

use std::path::Path;

use foregone_core::{Budget, Outcome, Progress};
use foregone_draughts::tables::{
    Cost, Folder, Job, MOST_TABLE_PIECES, Material, Plan, Prober, SharedTables, Slice, TableError,
    Work,
};
use foregone_draughts::{Position, Sparse};
use foregone_store::{StoreError, TableFile};

use super::{means, method};
use crate::endgames::{Endgames, Step};
use crate::error::Fault;
use crate::family::Names;
use crate::tables::no_job;
use crate::{Error, ErrorKind, Options};

impl Endgames for Folder {
    type Family = Sparse;
    type Slice = Slice;
    type Plan = Plan;
    type Reader = (Sparse, SharedTables);

    const MOST_PIECES: u32 = MOST_TABLE_PIECES;

    fn names(&self) -> Names {
        Names::new([self.rules().full_name(), self.owner().short_name()], self.rules().sentence())
    }

    fn path(&self) -> &Path {
        self.path()
    }

    fn is_exact(&self) -> bool {
        self.owner().draw_after.is_none()
    }

    fn name(&self, slice: Slice) -> String {
        slice.name(self.rules().board)
    }

    fn slice_called(&self, name: &str) -> Option<Slice> {
        Slice::from_name(self.rules().board, name)
    }

    fn pieces(slice: Slice) -> u32 {
        slice.material.pieces()
    }

    fn up_to(&self, pieces: u32) -> Vec<Slice> {
        let board = self.rules().board;
        Material::up_to(board, pieces)
            .into_iter()
            .flat_map(|material| material.slices(board))
            .collect()
    }

    fn needed_to_verify(&self, slice: Slice) -> Vec<Slice> {
        self.needed_to_verify(slice)
    }

    fn has(&self, slice: Slice) -> bool {
        self.has(slice)
    }

    fn list(&self) -> Result<Vec<Slice>, StoreError> {
        self.list()
    }

    fn open(&self, slice: Slice) -> Result<TableFile, StoreError> {
        self.open(slice)
    }

    fn remove(&self, most_pieces: u32) -> Result<Vec<(Slice, u64)>, StoreError> {
        self.remove(most_pieces)
    }

    fn verify(
        &self,
        slices: &[Slice],
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<(), TableError> {
        self.verify(slices, budget, progress)
    }

    fn plan_up_to(&self, pieces: u32, options: &Options, budget: &Budget) -> Result<Plan, Error> {
        Ok(Plan::up_to(self, method(options)?, pieces).within(self, budget.memory))
    }

    fn plan_from(
        &self,
        root: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Plan, Error> {
        let (prober, root) =
            (Prober::new(self.clone(), budget.memory), root.clone().with_quiet_plies(0));
        let roots = prober.first_quiet_positions(&root, budget).map_err(Fault::into_error)?;
        Ok(Plan::reaching(self, method(options)?, &means::materials(&roots)))
    }

    fn plan_slices(&self, slices: &[Slice], options: &Options) -> Result<Plan, Error> {
        let materials: Vec<_> = slices.iter().map(|slice| slice.material).collect();
        Ok(Plan::reaching(self, method(options)?, &materials))
    }

    fn plan_job(
        &self,
        name: &str,
        options: &Options,
        budget: &Budget,
    ) -> Result<(Plan, Vec<Slice>), Error> {
        let board = self.rules().board;
        let work = Work::from_name(board, name).ok_or_else(|| {
            no_job(name, "give a table such as KMvMM, or a `slice` from `tables plan --json`")
        })?;
        let plan = Plan::single(self, method(options)?, work).ok_or_else(|| {
            Error::input("the general builder cannot work in parts", "build the whole table")
        })?;
        let mut parts = plan.jobs().iter().flat_map(|job| &job.parts).map(|&it| Work::Part(it));
        if let Some(part) = parts.find(|&it| !self.has_done(it)) {
            let cause = format!("{name} comes after {}, which is not done", part.name(board));
            return Err(Error::new(ErrorKind::Table, cause)
                .with_fix("do the jobs in the order of the plan"));
        }
        Ok((plan.within(self, budget.memory), work.material().slices(board)))
    }

    fn plan_many(
        &self,
        positions: &[&Position],
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Plan>, Error> {
        Ok(means::for_many(self, method(options)?, positions, budget))
    }

    fn steps(&self, plan: &Plan) -> Vec<Step<Slice>> {
        let board = self.rules().board;
        let step = |job: &Job| Step {
            name: job.work.name(board),
            parts: job.parts.iter().map(|&part| Work::Part(part).name(board)).collect(),
            reads: job.reads(board),
            writes: job.writes(board),
            cost: job.cost,
        };
        plan.jobs().iter().map(step).collect()
    }

    fn cost(plan: &Plan) -> (Cost, bool) {
        (plan.cost(), plan.is_possible())
    }

    fn build(
        &self,
        plan: &Plan,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Vec<Slice>, TableError> {
        plan.build(self, budget, progress)
    }

    fn reader(&self, slices: Vec<Slice>, most_bytes: u64) -> Self::Reader {
        (Sparse::new(*self.rules()), SharedTables::new(self, slices, most_bytes))
    }

    fn probe(
        (game, tables): &Self::Reader,
        position: &Position,
    ) -> Result<Option<(Outcome, Slice)>, StoreError> {
        tables.outcome(game, position, Material::of(position))
    }

    fn look_up(
        &self,
        positions: &[&Position],
        budget: &Budget,
    ) -> Result<Vec<Option<Outcome>>, TableError> {
        self.look_up(positions, budget)
    }
}
