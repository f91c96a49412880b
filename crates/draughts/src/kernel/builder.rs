//! Builds one material after another, keeping finished sheets for those that follow.

use foregone_core::simd::{Instructions, Portable};
use foregone_core::{Cell, Halt};
use foregone_store::{Draft, Publisher};
use rayon::prelude::*;

use super::job::{ByteJob, Job, Order};
use super::layout::Needs;
use super::sheet::Sheet;
use crate::tables::index::Indexer;
use crate::tables::{Folder, Slice, TableError};

pub(crate) struct Builder<'a> {
    folder: &'a Folder,
    /// Only byte sheets are kept: wide ones are rare, and are read again when needed.
    shelf: Vec<Sheet<u8>>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(folder: &'a Folder) -> Self {
        Self { folder, shelf: Vec::new() }
    }

    /// Frees the sheets that no later material needs.
    pub(crate) fn keep_only(&mut self, is_needed: impl Fn(Slice) -> bool) {
        self.shelf.retain(|sheet| is_needed(sheet.slice));
    }

    /// Solves and writes a material. Its exits are on disk, or with the `publisher`.
    pub(crate) fn build(
        &mut self,
        order: Order,
        instructions: Instructions,
        publisher: &mut Publisher,
    ) -> Result<Vec<Draft>, TableError> {
        let (folder, rules) = (self.folder, self.folder.rules());
        let (indexer, exits) =
            (Indexer::new(rules.board), order.material.stored_exits(rules.board));
        let job = Job { folder, indexer: &indexer, order };
        let budget = order.solving.budget();
        let (needs, memory) = (Needs::of(rules, order.material), budget.memory as f64);

        let mut absent = exits.clone();
        absent.retain(|&exit| self.shelf.iter().all(|sheet| sheet.slice != exit));
        let mut fits_a_byte = true;
        for &exit in &absent {
            publisher.wait()?;
            fits_a_byte &= folder.open(exit)?.header().tally.longest() < u8::MAX_PLIES;
        }
        if fits_a_byte {
            self.make_room(&exits, memory - needs.bytes(1));
            let loaded = absent.par_iter().map(|&exit| Sheet::load(folder, &indexer, exit, budget));
            self.shelf.extend(loaded.collect::<Result<Vec<_>, _>>()?);
            match instructions.run(ByteJob(job, &self.shelf)) {
                Ok((sheets, drafts)) => {
                    self.shelf.extend(sheets);
                    return Ok(drafts);
                }
                Err(TableError::Halt(Halt::TooLong)) => {}
                Err(error) => return Err(error),
            }
        }

        if needs.bytes(2) > memory {
            return Err(Halt::OutOfMemory.into());
        }
        publisher.wait()?;
        self.make_room(&[], memory - needs.bytes(2));
        let loaded = exits.par_iter().map(|&exit| Sheet::load(folder, &indexer, exit, budget));
        Ok(job.run::<Portable<u16>>(&loaded.collect::<Result<Vec<_>, _>>()?)?.1)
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
