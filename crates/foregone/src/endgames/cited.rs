//! The tables at which a proof's lines end.

use foregone_core::{Budget, Outcome, excerpt};
use rustc_hash::FxHashSet;

use super::{Endgames, PositionOf};
use crate::error::Fault;
use crate::family::Cited;
use crate::{Error, ErrorKind, Options};

pub(crate) struct CitedTables<E: Endgames> {
    folder: E,
    reader: E::Reader,
    used: FxHashSet<E::Slice>,
}

fn build<E: Endgames>(
    folder: &E,
    slices: &[E::Slice],
    options: &Options,
    budget: &Budget,
) -> Result<(), Error> {
    let missing: Vec<_> = slices.iter().copied().filter(|&slice| !folder.has(slice)).collect();
    if options.spares_disk && !missing.is_empty() {
        let cause = "the proof relies on tables that are not on disk";
        return Err(Error::new(ErrorKind::File, cause).with_fix("allow tables to be built"));
    }
    let plan = folder.plan_slices(&missing, options)?;
    folder.build(&plan, budget, &options.reporter()).map(drop).map_err(Fault::into_error)
}

impl<E: Endgames> CitedTables<E> {
    fn boxed(folder: E, slices: Vec<E::Slice>, budget: &Budget) -> Box<dyn Cited<PositionOf<E>>> {
        Box::new(Self {
            reader: folder.reader(slices, budget.memory / 4),
            folder,
            used: FxHashSet::default(),
        })
    }

    /// The tables on disk that have fewer than so many pieces.
    pub(crate) fn below(
        folder: E,
        pieces: u32,
        options: &Options,
    ) -> Result<Box<dyn Cited<PositionOf<E>>>, Error> {
        let mut slices = folder.list().map_err(Fault::into_error)?;
        slices.retain(|&slice| E::pieces(slice) < pieces && folder.is_exact());
        Ok(Self::boxed(folder, slices, &options.budget(None)))
    }

    /// The tables that a proof names. Any that are missing are built.
    pub(crate) fn named(
        folder: E,
        names: &[String],
        options: &Options,
        budget: &Budget,
    ) -> Result<Box<dyn Cited<PositionOf<E>>>, Error> {
        let slice = |name: &String| {
            let cause =
                format!("the proof relies on `{}`, which is no table of its game", excerpt(name));
            folder
                .slice_called(name)
                .filter(|_| folder.is_exact())
                .ok_or_else(|| Error::new(ErrorKind::Input, cause))
        };
        let slices: Vec<_> = names.iter().map(slice).collect::<Result<_, _>>()?;
        build(&folder, &slices, options, budget)?;
        Ok(Self::boxed(folder, slices, budget))
    }
}

impl<E: Endgames> Cited<PositionOf<E>> for CitedTables<E> {
    fn outcome(
        &mut self,
        position: &PositionOf<E>,
        is_relied_on: bool,
    ) -> Result<Option<Outcome>, Error> {
        let found = E::probe(&self.reader, position).map_err(Fault::into_error)?;
        self.used.extend(found.filter(|_| is_relied_on).map(|found| found.1));
        Ok(found.map(|found| found.0))
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.used.iter().map(|&slice| self.folder.name(slice)).collect();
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
        build(&self.folder, &slices, options, budget)?;
        self.folder.verify(&slices, budget, &options.reporter()).map_err(Fault::into_error)
    }
}
