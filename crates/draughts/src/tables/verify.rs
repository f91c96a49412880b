//! Rechecks stored values against their children, with none of the builder's code.

use foregone_core::{Budget, Halt, Meter, Notation, Progress, Sliced};
use foregone_solve::{Mismatch, check_slice};
use foregone_store::cells::Loaded;
use foregone_store::{StoreError, TableError, Tally};
use rayon::prelude::*;

use super::folder::Folder;
use super::index::Indexed;
use super::material::Slice;
use crate::form::{Form, FormTask};
use crate::sparse::Sparse;

/// A rough rate on one core of a recent server, for the time left only.
const SECONDS_PER_CELL: f64 = 400e-9;

impl Folder {
    /// Checks every value and the summary of some tables. The tables they lead to must exist.
    pub fn verify(
        &self,
        slices: &[Slice],
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<(), TableError> {
        for &slice in slices {
            let mut bytes = 0;
            for needed in self.needed_to_verify(slice) {
                let table = self.open(needed)?;
                bytes += table.header().slice_cells * u64::from(table.header().cell_bytes);
            }
            if bytes > budget.memory {
                return Err(Halt::OutOfMemory.into());
            }
        }
        let seconds = slices.iter().map(|&slice| self.seconds_to_verify(slice)).sum();
        let meter = Meter::new(seconds, budget, progress);
        self.rules().run_fastest(Verify { folder: self, slices, meter: &meter })
    }

    fn seconds_to_verify(&self, slice: Slice) -> f64 {
        slice.cells(self.board()) * SECONDS_PER_CELL / rayon::current_num_threads() as f64
    }

    /// The slice itself first, then each that a move can lead to.
    pub fn needed_to_verify(&self, slice: Slice) -> Vec<Slice> {
        let reply = slice.material.with_turn(slice.to_move.other());
        let exits = slice.material.exits().into_iter().filter(|exit| exit.to_move == reply.to_move);
        let children = [reply].into_iter().chain(exits).map(|child| child.stored(self.board()));
        [slice].into_iter().chain(children.filter(|&child| child != slice)).collect()
    }
}

struct Verify<'a> {
    folder: &'a Folder,
    slices: &'a [Slice],
    meter: &'a Meter<'a>,
}

impl FormTask for Verify<'_> {
    type Output = Result<(), TableError>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        let Self { folder, slices, meter } = self;
        if slices.is_empty() {
            return Ok(());
        }
        let game = Indexed::new(form);
        for &slice in slices {
            let task = format!("checking {}", slice.name(folder.board()));
            let stage = meter.stage(task, folder.seconds_to_verify(slice));
            let needed = folder.needed_to_verify(slice);
            let load = |&slice: &Slice| folder.load(slice);
            let tables: Vec<_> = needed.par_iter().map(load).collect::<Result<_, _>>()?;
            let stored = |wanted: Slice, index: u64| {
                tables[needed.iter().position(|&slice| slice == wanted)?].outcome(index)
            };
            let size = game.slice_size(slice);
            let advance = |cells: u64| stage.advance(cells as f64 / size as f64);
            let damaged = |cause: String| StoreError::damaged(&folder.path_of(slice), cause).into();
            if let Some(mismatch) = check_slice(&game, slice, stored, advance, stage.budget())? {
                return Err(damaged(describe(&game, slice, &mismatch)));
            }
            if recount(&tables[0], size) != folder.open(slice)?.header().tally {
                return Err(damaged("its summary does not match its values".to_owned()));
            }
        }
        Ok(())
    }
}

fn recount(table: &Loaded, size: u64) -> Tally {
    let mut tally = Tally::default();
    (0..size).filter_map(|index| table.outcome(index)).for_each(|outcome| tally.add(outcome, 1));
    tally
}

fn describe<F: Form>(game: &Indexed<F>, slice: Slice, mismatch: &Mismatch) -> String {
    let position = game.position_at(slice, mismatch.index).map(|it| game.form().unpack(&it));
    mismatch.describe(position.map(|it| Sparse::new(*game.form().rules()).write_position(&it)))
}
