//! A table that many threads read at once.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use foregone_core::{Halt, Outcome};

use crate::cells::{no_value, outcome_at};
use crate::{StoreError, TableFile};

/// What some [`SharedFile`]s have in common: memory for their blocks, and a place for a fault.
pub struct Room {
    /// Once they reach the limit, blocks are no longer kept.
    kept_bytes: AtomicU64,
    most_bytes: u64,
    fault: Mutex<Option<StoreError>>,
}

impl Room {
    /// Room for so many bytes of unpacked blocks.
    pub fn new(most_bytes: u64) -> Self {
        Self { kept_bytes: 0.into(), most_bytes, fault: Mutex::default() }
    }

    /// Whether a good share of it is free.
    pub fn is_ample(&self) -> bool {
        self.kept_bytes.load(Ordering::Relaxed) < self.most_bytes / 4 * 3
    }

    /// Holds a fault for [`Room::take_fault`], and gives what stops a solver that knows no files.
    pub fn keep_fault(&self, fault: StoreError) -> Halt {
        *self.fault.lock().unwrap_or_else(PoisonError::into_inner) = Some(fault);
        Halt::Cancelled
    }

    /// The fault that stopped a solver, if a table could not be read.
    pub fn take_fault(&self) -> Option<StoreError> {
        self.fault.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

/// A whole table whose blocks are unpacked when they are first read.
pub struct SharedFile {
    file: TableFile,
    blocks: Vec<OnceLock<Vec<u8>>>,
}

impl SharedFile {
    /// Unpacks nothing yet.
    pub fn new(file: TableFile) -> Self {
        let blocks = (0..file.header().block_count()).map(|_| OnceLock::new()).collect();
        Self { file, blocks }
    }

    /// The file.
    pub fn file(&self) -> &TableFile {
        &self.file
    }

    /// Hands over the bytes from a cell to the end of its block.
    #[inline]
    pub fn with_cells<T>(
        &self,
        index: u64,
        room: &Room,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, StoreError> {
        let header = self.file.header();
        let number = index / header.block_cells;
        let offset = (index % header.block_cells) as usize * usize::from(header.cell_bytes);
        let block = &self.blocks[number as usize];
        if let Some(cells) = block.get() {
            return Ok(read(&cells[offset..]));
        }
        let mut cells = Vec::new();
        self.file.read_cells(header.block_range(number), &mut cells)?;
        let has_room =
            room.kept_bytes.fetch_add(cells.len() as u64, Ordering::Relaxed) < room.most_bytes;
        Ok(if has_room {
            read(&block.get_or_init(|| cells)[offset..])
        } else {
            read(&cells[offset..])
        })
    }

    /// The outcome at an index that has a position.
    #[inline]
    pub fn outcome(&self, index: u64, room: &Room) -> Result<Outcome, StoreError> {
        let width = self.file.header().cell_bytes;
        let outcome = self.with_cells(index, room, |cells| outcome_at(cells, width, 0))?;
        outcome.ok_or_else(|| no_value(&self.file, index))
    }
}
