//! Rechecks stored values against their children, with none of the kernel's code.

use foregone_core::{Budget, Halt, Meter, Notation, Progress, Sliced};
use foregone_solve::check_slice;
use foregone_store::cells::Loaded;
use foregone_store::{StoreError, TableError, Tally};

use super::folder::Folder;
use super::index::PLANE_CELLS;
use super::indexed::Indexed;
use super::material::Slice;
use crate::game::Chess;

/// A rough rate on one core of a recent server, for the time left only.
const SECONDS_PER_CELL: f64 = 1.2e-6;

impl Folder {
    /// Reads some tables whole, if they fit the memory.
    pub(super) fn load(
        &self,
        game: &Indexed,
        slices: &[Slice],
        budget: &Budget,
    ) -> Result<Vec<Loaded>, TableError> {
        let open = |&slice: &Slice| self.open_with(slice, game.index(slice.material));
        let files: Vec<_> = slices.iter().map(open).collect::<Result<_, _>>()?;
        let bytes =
            files.iter().map(|it| it.header().slice_cells * u64::from(it.header().cell_bytes));
        if bytes.sum::<u64>() > budget.memory {
            return Err(Halt::OutOfMemory.into());
        }
        Ok(files.iter().map(Loaded::read).collect::<Result<_, _>>()?)
    }

    /// Checks every value and the summary of some tables. The tables they lead to must exist.
    pub fn verify(
        &self,
        slices: &[Slice],
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<(), TableError> {
        let seconds = |slice: &Slice| {
            slice.material.cells() * SECONDS_PER_CELL / rayon::current_num_threads() as f64
        };
        let meter = Meter::new(slices.iter().map(seconds).sum(), budget, progress);
        for &slice in slices {
            let stage = meter.stage(format!("checking {slice}"), seconds(&slice));
            let (game, needed) =
                (Indexed::new(slice.material).with_twins(), slice.needed_to_verify());
            let (tables, index) = (self.load(&game, &needed, budget)?, game.index(slice.material));
            let stored = |wanted: Slice, at: u64| {
                tables[needed.iter().position(|&it| it == wanted)?].outcome(at)
            };
            let advance = |cells: u64| stage.advance(cells as f64 / index.cells() as f64);
            let damaged = |cause: String| StoreError::damaged(&self.path_of(slice), cause).into();
            if let Some(mismatch) = check_slice(&game, slice, stored, advance, budget)? {
                let position = game.position_at(slice, mismatch.index);
                return Err(damaged(
                    mismatch.describe(position.map(|it| Chess.write_position(&it))),
                ));
            }
            let mut tally = Tally::default();
            for (at, outcome) in
                (0..index.cells()).filter_map(|at| Some((at, tables[0].outcome(at)?)))
            {
                tally.add(outcome, index.weight(at as usize / PLANE_CELLS));
            }
            if tally != self.open_with(slice, index)?.header().tally {
                return Err(damaged("its summary does not match its values".to_owned()));
            }
        }
        Ok(())
    }
}
