//! Solves and checks tables with the plain rules, and none of a kernel's code.

use foregone_core::{Budget, Indexed, Meter, Outcome, Retractable, Stage, Stop, parallel};
use foregone_solve::{check_slice, solve_family};
use foregone_store::cells::{Loaded, no_value};
use foregone_store::{StoreError, TableFile, Tally};

use crate::{Folder, Order, Scheme};

/// Some whole tables in memory.
struct InMemory<'a, S: Scheme> {
    folder: &'a Folder<S>,
    slices: Vec<S::Slice>,
    tables: Vec<Loaded>,
}

impl<S: Scheme> InMemory<'_, S> {
    /// The outcome where a move leads. A sound file has one there.
    #[inline]
    fn known(&self, slice: S::Slice, index: u64) -> Result<Outcome, Stop> {
        let table = self.slices.iter().position(|&it| it == slice);
        let outcome = table.and_then(|table| self.tables[table].outcome(index));
        outcome.ok_or_else(|| no_value(&self.folder.path_of(slice), index).into())
    }
}

impl<S: Scheme> Folder<S> {
    /// A table, and then each other one that its moves lead to.
    pub fn needed_to_verify(&self, slice: S::Slice) -> Vec<S::Slice> {
        [slice]
            .into_iter()
            .chain(self.children(slice).into_iter().filter(|&it| it != slice))
            .collect()
    }

    /// Opens some tables, if all their cells fit the memory.
    fn open_all(&self, slices: &[S::Slice], budget: &Budget) -> Result<Vec<TableFile>, Stop> {
        let files: Vec<_> = slices.iter().map(|&it| self.open(it)).collect::<Result<_, _>>()?;
        let bytes = |it: &TableFile| it.header().slice_cells * u64::from(it.header().cell_bytes);
        (files.iter().map(bytes).sum::<u64>() <= budget.memory)
            .then_some(files)
            .ok_or(Stop::OutOfMemory)
    }

    fn load(&self, slices: Vec<S::Slice>, budget: &Budget) -> Result<InMemory<'_, S>, Stop> {
        Ok(InMemory { folder: self, tables: read_all(&self.open_all(&slices, budget)?)?, slices })
    }

    /// Checks every value and the summary of some tables. The tables they lead to must exist.
    pub fn verify(&self, slices: &[S::Slice], budget: &Budget) -> Result<(), Stop> {
        let seconds = |&slice: &S::Slice| {
            let files = self.open_all(&self.needed_to_verify(slice), budget)?;
            Ok(S::CHECKING.seconds(files[0].header().slice_cells as f64))
        };
        let seconds: Vec<_> = slices.iter().map(seconds).collect::<Result<_, Stop>>()?;
        let meter = Meter::new(seconds.iter().sum(), budget);
        slices.iter().zip(seconds).try_for_each(|(&slice, seconds)| {
            S::check(self, slice, &meter.stage(format!("checking {}", self.name(slice)), seconds))
        })
    }

    /// [`Scheme::check`] for a table of cells. `weight` is the positions that a cell stands for.
    pub fn check_cells<G: Indexed<Slice = S::Slice>>(
        &self,
        (game, slice): (&G, S::Slice),
        weight: impl Fn(u64) -> u32,
        write: impl Fn(G::Position) -> String,
        stage: &Stage,
    ) -> Result<(), Stop> {
        let (all, size) =
            (self.load(self.needed_to_verify(slice), stage.budget())?, game.slice_size(slice));
        let (stored, known) =
            (|index| all.tables[0].outcome(index), |it, index| all.known(it, index));
        let advance = |cells: u64| stage.advance(cells as f64 / size as f64);
        let damaged = |cause: &str| Err(StoreError::damaged(&self.path_of(slice), cause).into());
        if let Some(mismatch) = check_slice(game, slice, stored, known, advance, stage.budget())? {
            return damaged(&mismatch.describe(game.position_at(slice, mismatch.index).map(write)));
        }
        let mut tally = Tally::default();
        (0..size).for_each(|index| {
            stored(index).into_iter().for_each(|it| tally.add(it, weight(index)))
        });
        match tally == self.open(slice)?.header().tally {
            true => Ok(()),
            false => damaged("its summary does not match its values"),
        }
    }
}

fn read_all(files: &[TableFile]) -> Result<Vec<Loaded>, StoreError> {
    parallel::try_map(files, Loaded::read)
}

/// The cells of some tables.
type Solved<S> = Vec<(<S as Scheme>::Slice, Vec<u16>)>;

impl<S: Scheme> Order<'_, S> {
    /// The cells of each missing table, from the solver that serves any game.
    pub fn solve_generally(
        &mut self,
        game: &impl Retractable<Slice = S::Slice>,
    ) -> Result<Solved<S>, Stop> {
        self.publisher.wait()?;
        let (folder, solving) = (self.folder, self.solving);
        let (exits, family) = (
            folder.load(folder.exits(self.material), solving.budget())?,
            folder.slices(self.material),
        );
        let size: u64 = family.iter().map(|&slice| game.slice_size(slice)).sum();
        let advance = |cells: u64| solving.advance(cells as f64 / size as f64);
        let solved = solve_family(
            game,
            &family,
            |it, index| exits.known(it, index),
            advance,
            solving.budget(),
        )?;
        Ok(family.into_iter().zip(solved).filter(|it| self.missing.contains(&it.0)).collect())
    }
}
