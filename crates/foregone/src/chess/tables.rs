//! The tables of chess, for the commands that all tables by material share.

use std::path::Path;

use foregone_chess::tables::{Folder, MOST_MEN, Material, Method, Plan, SharedTables, Slice};
use foregone_chess::{Chess, Position};
use foregone_core::{Budget, Outcome, Progress};
use foregone_store::shelf::Cost;
use foregone_store::{StoreError, TableError, TableFile};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::endgames::{Endgames, OPTIMISM, Step, fits, instructions, seconds_left};
use crate::family::Names;
use crate::tables::no_job;
use crate::{Error, Options};

pub(super) fn method(options: &Options) -> Result<Method, Error> {
    Ok(instructions(options)?.map_or(Method::General, Method::Planes))
}

impl Endgames for Folder {
    type Family = Chess;
    type Slice = Slice;
    type Plan = Plan;
    type Reader = SharedTables;

    const MOST_PIECES: u32 = MOST_MEN;

    fn names(&self) -> Names {
        super::names()
    }

    fn path(&self) -> &Path {
        self.path()
    }

    fn name(&self, slice: Slice) -> String {
        slice.to_string()
    }

    fn slice_called(&self, name: &str) -> Option<Slice> {
        Slice::from_name(name)
    }

    fn pieces(slice: Slice) -> u32 {
        slice.material.size()
    }

    fn up_to(&self, pieces: u32) -> Vec<Slice> {
        Material::up_to(pieces)
            .into_iter()
            .filter(|it| it.size() <= pieces)
            .flat_map(Material::slices)
            .collect()
    }

    fn needed_to_verify(&self, slice: Slice) -> Vec<Slice> {
        slice.needed_to_verify()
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

    fn plan_up_to(&self, pieces: u32, options: &Options, _: &Budget) -> Result<Plan, Error> {
        Ok(Plan::of(self, method(options)?, Material::up_to(pieces)))
    }

    fn plan_from(&self, root: &Position, options: &Options, _: &Budget) -> Result<Plan, Error> {
        Ok(Plan::reaching(self, method(options)?, &[Material::of(root)], u32::MAX))
    }

    fn plan_slices(&self, slices: &[Slice], options: &Options) -> Result<Plan, Error> {
        let materials: Vec<_> = slices.iter().map(|slice| slice.material).collect();
        Ok(Plan::reaching(self, method(options)?, &materials, MOST_MEN))
    }

    fn plan_job(
        &self,
        name: &str,
        options: &Options,
        _: &Budget,
    ) -> Result<(Plan, Vec<Slice>), Error> {
        let slice = Slice::from_name(name)
            .ok_or_else(|| no_job(name, "give a table of up to five men, such as KRBvKR"))?;
        Ok((Plan::of(self, method(options)?, [slice.material]), slice.material.slices()))
    }

    fn plan_many(
        &self,
        positions: &[&Position],
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Plan>, Error> {
        let (method, materials) =
            (method(options)?, FxHashSet::from_iter(positions.iter().map(|it| Material::of(it))));
        let plan = |men: u32| {
            let roots: Vec<_> = materials.iter().copied().filter(|it| it.size() <= men).collect();
            Plan::reaching(self, method, &roots, men)
        };
        Ok((2..=MOST_MEN)
            .rev()
            .map(plan)
            .find(|plan| fits(plan.cost(), OPTIMISM * seconds_left(budget), budget)))
    }

    fn steps(&self, plan: &Plan) -> Vec<Step<Slice>> {
        let step = |&(material, cost): &(Material, Cost)| {
            let writes = material.slices();
            Step {
                name: writes[0].to_string(),
                parts: Vec::new(),
                reads: material.needs(),
                writes,
                cost,
            }
        };
        plan.jobs.iter().map(step).collect()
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

    fn reader(&self, slices: Vec<Slice>, most_bytes: u64) -> SharedTables {
        SharedTables::new(self, slices, most_bytes)
    }

    fn probe(
        reader: &SharedTables,
        position: &Position,
    ) -> Result<Option<(Outcome, Slice)>, StoreError> {
        reader.outcome(position)
    }

    fn look_up(
        &self,
        positions: &[&Position],
        budget: &Budget,
    ) -> Result<Vec<Option<Outcome>>, TableError> {
        let tables = self.reader(self.list()?, budget.memory / 2);
        let find = |position: &&Position| {
            budget.check()?;
            Ok(tables.outcome(position)?.map(|found| found.0))
        };
        positions.par_iter().map(find).collect()
    }
}
