//! Builds one material after another, keeping finished sheets for those that follow.

use foregone_core::simd::{Instructions, Portable};
use foregone_core::{Cell, Stop};
use foregone_store::{Draft, Publisher};

use super::job::{ByteJob, Job, Order};
use super::layout::Needs;
use super::resets::reset;
use super::sheet::Sheet;
use crate::index::Indexer;
use crate::{Folder, Slice};

/// The sheets of finished tables.
#[derive(Default)]
pub struct Builder {
    /// Only byte sheets are kept: wide ones are rare, and are read again when needed.
    shelf: Vec<Sheet<u8>>,
}

impl Builder {
    /// Frees the sheets that no later material needs.
    pub(crate) fn keep_only(&mut self, is_needed: impl Fn(Slice) -> bool) {
        self.shelf.retain(|sheet| is_needed(sheet.slice));
    }

    /// Solves and writes a material. Its exits are on disk, or with the `publisher`.
    pub(crate) fn build(
        &mut self,
        folder: &Folder,
        order: Order,
        instructions: Instructions,
        publisher: &mut Publisher,
    ) -> Result<Vec<Draft>, Stop> {
        let rules = folder.rules();
        let (indexer, exits) =
            (Indexer::new(rules.board), order.material.stored_exits(rules.board));
        let job = Job { folder, indexer: &indexer, order };
        let budget = order.solving.budget();
        let (needs, memory) = (Needs::of(rules, order.material), budget.memory as f64);

        if let Some(draws) = folder.draws().filter(|it| it.tabled(order.material.0) != 0) {
            // Only a move out of these small endings resets their count.
            publisher.wait()?;
            let mut sheets = Sheet::<u8>::load(folder, &indexer, &exits, budget)?;
            for sheet in sheets.iter_mut().filter(|it| draws.tabled(it.slice.material.0) == 0) {
                sheet.cells.iter_mut().for_each(|it| *it = reset(*it));
            }
            return Ok(instructions.run(ByteJob(job, &sheets))?.1);
        }
        let mut absent = exits.clone();
        absent.retain(|&exit| self.shelf.iter().all(|sheet| sheet.slice != exit));
        let mut fits_a_byte = true;
        for &exit in &absent {
            publisher.wait()?;
            fits_a_byte &= folder.open(exit)?.header().tally.longest() < u8::MAX_PLIES;
        }
        if fits_a_byte {
            self.make_room(&exits, memory - needs.bytes(1));
            self.shelf.extend(Sheet::load(folder, &indexer, &absent, budget)?);
            match instructions.run(ByteJob(job, &self.shelf)) {
                Ok((sheets, drafts)) => {
                    self.shelf.extend(sheets);
                    return Ok(drafts);
                }
                Err(Stop::TooLong) => {}
                Err(error) => return Err(error),
            }
        }

        if needs.bytes(2) > memory {
            return Err(Stop::OutOfMemory);
        }
        publisher.wait()?;
        self.make_room(&[], memory - needs.bytes(2));
        Ok(job.run::<Portable<u16, false>>(&Sheet::load(folder, &indexer, &exits, budget)?)?.1)
    }

    /// Frees the oldest sheets, other than `needed`, until the rest fit in `spare_bytes`.
    fn make_room(&mut self, needed: &[Slice], spare_bytes: f64) {
        let idle_bytes =
            |sheet: &Sheet<u8>| if needed.contains(&sheet.slice) { 0 } else { sheet.cells.len() };
        let mut held: usize = self.shelf.iter().map(idle_bytes).sum();
        self.shelf.retain(|sheet| {
            let keep = held as f64 <= spare_bytes || idle_bytes(sheet) == 0;
            held -= if keep { 0 } else { idle_bytes(sheet) };
            keep
        });
    }
}
