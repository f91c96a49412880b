//! The sheets of solved materials, with the positions that a table leaves out.

use std::array::from_fn;
use std::sync::Arc;

use foregone_core::Stop;
use foregone_core::bits::Row;
use foregone_draughts_tables::Slice;
use foregone_store::packed::{self, Effort, Packed};
use quick_cache::UnitWeighter;
use quick_cache::sync::{Cache, DefaultLifecycle};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::army::Armies;
use crate::block::Sheet;
use crate::scope::Scope;

/// The rows of a slice that later materials read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kept {
    /// Only a crowning leads here.
    Crowned,
    Whole,
}

const ROW_BYTES: usize = size_of::<[Row; 2]>();

impl Kept {
    fn rows(self, waiters: &Armies, block: u32) -> Vec<std::ops::Range<usize>> {
        match self {
            Self::Crowned => waiters.crowned(block).collect(),
            Self::Whole => std::iter::once(0..waiters.block_size(block)).collect(),
        }
    }

    /// Compresses those rows of a sheet.
    pub(super) fn pack(
        self,
        waiters: &Armies,
        block: u32,
        sheet: &Sheet,
    ) -> Result<Box<[u8]>, Stop> {
        let mut bytes = Vec::with_capacity(sheet.len() * ROW_BYTES);
        for rows in self.rows(waiters, block) {
            for row in sheet[rows].as_flattened() {
                bytes.extend_from_slice(row.0.map(u64::to_le_bytes).as_flattened());
            }
        }
        Ok(packed::pack(&bytes, Effort::Quickest)?)
    }
}

/// One slice.
pub(crate) struct Shelf {
    kept: Kept,
    sheets: Packed,
    waiters: Arc<Armies>,
    mover_blocks: u32,
}

impl Shelf {
    pub(crate) fn new(scope: &Scope, slice: Slice, kept: Kept, sheets: Packed) -> Self {
        let waiters = scope.armies(slice.material, slice.to_move.other());
        let mover_blocks = scope.armies(slice.material, slice.to_move).blocks();
        Self { kept, sheets, waiters, mover_blocks }
    }

    /// Hands over the two planes of each row that is kept of a sheet.
    #[inline(always)]
    fn unpack(
        &self,
        waiters: u32,
        movers: u32,
        mut take: impl FnMut(usize, [Row; 2]),
    ) -> Result<(), Stop> {
        let number = u64::from(waiters) * u64::from(self.mover_blocks) + u64::from(movers);
        let (bytes, rows) = (self.sheets.block(number)?, self.kept.rows(&self.waiters, waiters));
        if bytes.len() != rows.iter().map(|it| it.len() * ROW_BYTES).sum::<usize>() {
            return Err(self.sheets.damaged(number).into());
        }
        for (row, bytes) in rows.into_iter().flatten().zip(bytes.as_chunks::<ROW_BYTES>().0) {
            let words = bytes.as_chunks().0;
            take(
                row,
                from_fn(|plane| Row(from_fn(|at| u64::from_le_bytes(words[8 * plane + at])))),
            );
        }
        Ok(())
    }

    fn empty_sheet(&self, waiters: u32) -> Arc<Sheet> {
        (0..self.waiters.block_size(waiters)).map(|_| [Row::EMPTY; 2]).collect()
    }
}

/// A sheet as captures read it: for each word of the movers, that of both planes in each row.
#[derive(Clone)]
pub(super) struct Strips(pub(super) [[[u64; 2]; STRIP]; 8]);

/// The rows of a sheet, and a few more so that strips do not share a set of the processor's cache.
const STRIP: usize = Row::BITS + 4;

/// The slices that one material leads to, and the sheets of them that are read most.
pub(crate) struct Shelves<'a> {
    shelves: &'a FxHashMap<Slice, Shelf>,
    cache: Cache<(Slice, u32, u32), Arc<Strips>, UnitWeighter, FxBuildHasher>,
}

impl<'a> Shelves<'a> {
    pub(crate) fn new(shelves: &'a FxHashMap<Slice, Shelf>, cache_bytes: u64) -> Self {
        let sheets = cache_bytes / size_of::<Strips>() as u64;
        let (expected, lifecycle) = (sheets.min(1 << 20) as usize, DefaultLifecycle::default());
        Self {
            shelves,
            cache: Cache::with(expected, sheets, UnitWeighter, FxBuildHasher, lifecycle),
        }
    }

    fn shelf(&self, slice: Slice, rows: Kept) -> Result<&Shelf, Stop> {
        let shelf = self.shelves.get(&slice).filter(|it| it.kept >= rows);
        shelf.ok_or_else(|| Stop::undecided("a table that the next is built on is missing"))
    }

    /// At least some rows of the sheet for a block of armies that wait and one of those that move.
    pub(super) fn sheet(
        &self,
        slice: Slice,
        rows: Kept,
        waiters: u32,
        movers: u32,
    ) -> Result<Arc<Sheet>, Stop> {
        let shelf = self.shelf(slice, rows)?;
        let mut sheet = shelf.empty_sheet(waiters);
        let filled = Arc::make_mut(&mut sheet);
        if shelf.kept == rows {
            // Crowned rows are read only a few times, and would crowd the cache.
            shelf.unpack(waiters, movers, |row, planes| filled[row] = planes)?;
        } else {
            let strips = self.strips(slice, waiters, movers)?;
            for row in shelf.waiters.crowned(waiters).flatten() {
                filled[row] = from_fn(|plane| Row(from_fn(|word| strips.0[word][row][plane])));
            }
        }
        Ok(sheet)
    }

    /// All of that sheet, for captures.
    #[cold]
    pub(super) fn strips(
        &self,
        slice: Slice,
        waiters: u32,
        movers: u32,
    ) -> Result<Arc<Strips>, Stop> {
        if let Some(strips) = self.cache.get(&(slice, waiters, movers)) {
            return Ok(strips);
        }
        let mut strips = Arc::new(Strips([[[0; 2]; STRIP]; 8]));
        let filled = &mut Arc::make_mut(&mut strips).0;
        self.shelf(slice, Kept::Whole)?.unpack(waiters, movers, |row, [loses, no_win]| {
            (0..8).for_each(|word| filled[word][row] = [loses.0[word], no_win.0[word]]);
        })?;
        self.cache.insert((slice, waiters, movers), strips.clone());
        Ok(strips)
    }
}
