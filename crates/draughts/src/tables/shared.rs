//! Tables that many threads read at once, as the proof search does.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use foregone_core::Outcome;
use foregone_store::{StoreError, TableFile};
use rustc_hash::FxHashMap;

use super::folder::{Folder, no_value, outcome_at};
use super::index::Indexer;
use super::material::{Material, Slice};
use crate::form::Form;

struct Open {
    file: TableFile,
    blocks: Vec<OnceLock<Vec<u8>>>,
}

/// The tables that a folder had when this was made, for any number of threads to read.
pub struct SharedTables {
    folder: Folder,
    tables: FxHashMap<Slice, OnceLock<Open>>,
    indexer: Option<Indexer>,
    most_pieces: u32,
    /// Once they reach the limit, blocks are no longer kept.
    kept_bytes: AtomicU64,
    most_bytes: u64,
    fault: Mutex<Option<StoreError>>,
}

impl SharedTables {
    /// Reads some slices of a folder, and keeps up to `most_bytes` of them unpacked.
    pub fn new(folder: &Folder, slices: impl IntoIterator<Item = Slice>, most_bytes: u64) -> Self {
        let tables: FxHashMap<_, _> =
            slices.into_iter().map(|slice| (slice, OnceLock::new())).collect();
        Self {
            folder: folder.clone(),
            indexer: (!tables.is_empty()).then(|| Indexer::new(folder.board())),
            most_pieces: tables.keys().map(|slice| slice.material.pieces()).max().unwrap_or(0),
            tables,
            kept_bytes: 0.into(),
            most_bytes,
            fault: Mutex::default(),
        }
    }

    /// Whether it has so many tables, and room for more of their blocks.
    pub fn is_fresh(&self, tables: usize) -> bool {
        self.tables.len() == tables
            && self.kept_bytes.load(Ordering::Relaxed) < self.most_bytes / 4 * 3
    }

    /// The pieces in the largest table.
    pub(crate) fn most_pieces(&self) -> u32 {
        self.most_pieces
    }

    /// Holds a fault for [`SharedTables::take_fault`].
    pub(crate) fn keep_fault(&self, fault: StoreError) {
        *self.fault.lock().unwrap_or_else(PoisonError::into_inner) = Some(fault);
    }

    /// The fault that stopped a search, if a table could not be read.
    pub fn take_fault(&self) -> Option<StoreError> {
        self.fault.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// The outcome of a position of some material, and its table, if that is one of these.
    pub fn outcome<F: Form>(
        &self,
        form: &F,
        position: &F::Position,
        material: Material,
    ) -> Result<Option<(Outcome, Slice)>, StoreError> {
        let slice = material.with_turn(F::to_move(position)).stored(self.folder.board());
        let Some(table) =
            (material.pieces() <= self.most_pieces).then(|| self.tables.get(&slice)).flatten()
        else {
            return Ok(None);
        };
        let Some((_, index)) = self.indexer.as_ref().and_then(|it| it.locate(form, position))
        else {
            return Ok(None);
        };
        let Open { file, blocks } = match table.get() {
            Some(open) => open,
            None => {
                let file = self.folder.open(slice)?;
                let blocks = file.header().slice_cells.div_ceil(file.header().block_cells);
                table.get_or_init(|| Open {
                    file,
                    blocks: (0..blocks).map(|_| OnceLock::new()).collect(),
                })
            }
        };
        let (size, width) = (file.header().block_cells, file.header().cell_bytes);
        let cell = |cells: &[u8]| outcome_at(cells, width, index % size);
        let block = &blocks[(index / size) as usize];
        let outcome = match block.get() {
            Some(cells) => cell(cells),
            None => {
                let (first, mut cells) = (index - index % size, Vec::new());
                file.read_cells(first..file.header().slice_cells.min(first + size), &mut cells)?;
                let has_room = self.kept_bytes.fetch_add(cells.len() as u64, Ordering::Relaxed)
                    < self.most_bytes;
                if has_room { cell(block.get_or_init(|| cells)) } else { cell(&cells) }
            }
        };
        Ok(Some((outcome.ok_or_else(|| no_value(file, index))?, slice)))
    }
}
