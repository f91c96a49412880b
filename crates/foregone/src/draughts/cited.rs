//! The tables at which a proof's lines end.

use foregone_core::{Budget, Outcome};
use foregone_draughts::tables::{Folder, Material, Plan, SharedTables, Slice};
use foregone_draughts::{Position, Sparse};
use rustc_hash::FxHashSet;

use super::{folder, method};
use crate::error::Fault;
use crate::family::Cited;
use crate::tables::check_may_build;
use crate::{Error, ErrorKind, Options};

pub(super) struct CitedTables {
    game: Sparse,
    folder: Folder,
    tables: SharedTables,
    used: FxHashSet<Slice>,
}

fn build(
    folder: &Folder,
    materials: &[Material],
    options: &Options,
    budget: &Budget,
) -> Result<(), Error> {
    let plan = Plan::reaching(folder, method(options)?, materials);
    check_may_build(plan.jobs().len(), options)?;
    plan.build(folder, budget, &options.reporter()).map(drop).map_err(Fault::into_error)
}

impl CitedTables {
    fn of(game: &Sparse, folder: Folder, slices: Vec<Slice>, budget: &Budget) -> Self {
        Self {
            game: *game,
            tables: SharedTables::new(&folder, slices, budget.memory / 4),
            folder,
            used: FxHashSet::default(),
        }
    }

    /// The tables on disk that have fewer pieces than `root`, or as many if they may.
    pub(super) fn on_disk(
        game: &Sparse,
        root: &Position,
        may_hold_root: bool,
        options: &Options,
    ) -> Result<Self, Error> {
        let folder = folder(game, options)?;
        let mut slices = folder.list().map_err(Fault::into_error)?;
        let most = (root.pieces().len() + usize::from(may_hold_root)) as u32;
        slices
            .retain(|slice| slice.material.pieces() < most && folder.owner().draw_after.is_none());
        Ok(Self::of(game, folder, slices, &options.budget(None)))
    }

    /// The tables that a proof names. Any that are missing are built.
    pub(super) fn named(
        game: &Sparse,
        names: &[String],
        options: &Options,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let folder = folder(game, options)?;
        let slice = |name: &String| {
            let cause = format!(
                "the proof relies on `{}`, which is no table of its game",
                foregone_core::excerpt(name)
            );
            let slice = Slice::from_name(folder.rules().board, name)
                .filter(|_| folder.owner().draw_after.is_none());
            slice.ok_or_else(|| Error::new(ErrorKind::Input, cause))
        };
        let slices: Vec<_> = names.iter().map(slice).collect::<Result<_, _>>()?;
        let missing: Vec<_> = slices
            .iter()
            .filter(|&&slice| !folder.has(slice))
            .map(|slice| slice.material)
            .collect();
        build(&folder, &missing, options, budget)?;
        Ok(Self::of(game, folder, slices, budget))
    }
}

impl Cited<Position> for CitedTables {
    fn outcome(
        &mut self,
        position: &Position,
        is_relied_on: bool,
    ) -> Result<Option<Outcome>, Error> {
        let found = self
            .tables
            .outcome(&self.game, position, Material::of(position))
            .map_err(Fault::into_error)?;
        self.used.extend(found.filter(|_| is_relied_on).map(|found| found.1));
        Ok(found.map(|found| found.0))
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.used.iter().map(|slice| slice.name(self.folder.rules().board)).collect();
        names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        names
    }

    fn recheck(&self, options: &Options, budget: &Budget) -> Result<(), Error> {
        let (mut slices, mut seen) = (Vec::from_iter(self.used.iter().copied()), self.used.clone());
        let mut next = 0;
        while let Some(&slice) = slices.get(next) {
            slices.extend(
                self.folder.needed_to_verify(slice).into_iter().filter(|&it| seen.insert(it)),
            );
            next += 1;
        }
        let materials: Vec<_> = slices.iter().map(|slice| slice.material).collect();
        build(&self.folder, &materials, options, budget)?;
        self.folder.verify(&slices, budget, &options.reporter()).map_err(Fault::into_error)
    }
}
