//! Tables that many threads read at once, as the proof search does.

use std::sync::OnceLock;

use foregone_core::Outcome;
use foregone_store::{Room, SharedFile, StoreError};
use rustc_hash::FxHashMap;

use super::folder::Folder;
use super::index::Indexer;
use super::material::{Material, Slice};
use crate::form::Form;

/// The tables that a folder had when this was made, for any number of threads to read.
pub struct SharedTables {
    folder: Folder,
    tables: FxHashMap<Slice, OnceLock<SharedFile>>,
    indexer: Option<Indexer>,
    most_pieces: u32,
    /// The memory for their blocks, and any fault in reading them.
    pub room: Room,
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
            room: Room::new(most_bytes),
        }
    }

    /// Whether it has so many tables, and room for more of their blocks.
    pub fn is_fresh(&self, tables: usize) -> bool {
        self.tables.len() == tables && self.room.is_ample()
    }

    /// The pieces in the largest table.
    pub(crate) fn most_pieces(&self) -> u32 {
        self.most_pieces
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
        let file = match table.get() {
            Some(open) => open,
            None => {
                let file = self.folder.open(slice)?;
                table.get_or_init(|| SharedFile::new(file))
            }
        };
        Ok(Some((file.outcome(index, &self.room)?, slice)))
    }
}
