//! The files that hold one game's tables.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foregone_core::Cell;
use foregone_store::cells::{self, Loaded, write_cells};
use foregone_store::shelf::{self, EXTENSION};
use foregone_store::{Draft, Header, Lock, StoreError, TableError, TableFile, Tally};

use super::material::{Material, Slice};
use crate::board::Board;
use crate::rules::Rules;

const INDEX: &str = "men-then-free-kings";

/// Well under the limit on open files that most systems set by default.
pub(super) const MOST_OPEN_FILES: usize = 128;

/// The folder of one game's tables.
#[derive(Clone, Debug)]
pub struct Folder {
    rules: Rules,
    owner: Rules,
    path: PathBuf,
}

impl Folder {
    /// The game's own folder under `root`. Nothing is created until a table is written.
    pub fn new(root: &Path, rules: Rules) -> Self {
        Self { rules: rules.unlimited(), owner: rules, path: root.join(rules.folder_name()) }
    }

    /// The game whose folder it is. With a drawing rule, its tables are only bounds.
    pub fn owner(&self) -> &Rules {
        &self.owner
    }

    /// The game whose values the tables hold, which has no drawing rule.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn board(&self) -> Board {
        self.rules.board
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn stem(&self, slice: Slice) -> String {
        slice.name(self.board()).replace(':', "-")
    }

    /// Where a table is kept.
    pub fn path_of(&self, slice: Slice) -> PathBuf {
        self.path.join(format!("{}.{EXTENSION}", self.stem(slice)))
    }

    /// Whether a table's file exists.
    pub fn has(&self, slice: Slice) -> bool {
        slice.is_indexable(self.board()) && self.path_of(slice).exists()
    }

    /// Whether every table of a material exists.
    pub(crate) fn has_all(&self, material: Material) -> bool {
        material.slices(self.board()).into_iter().all(|slice| self.has(slice))
    }

    /// The slices that have a file with one of some endings, fewest pieces first.
    fn list_with(&self, extensions: &[&str]) -> Result<Vec<Slice>, StoreError> {
        let stems = shelf::stems(&self.path, extensions)?;
        let slice = |stem: &String| Slice::from_name(self.board(), &stem.replace('-', ":"));
        let mut slices: Vec<_> = stems.iter().filter_map(slice).collect();
        slices.sort_by_cached_key(|slice| (slice.material.pieces(), slice.name(self.board())));
        slices.dedup();
        Ok(slices)
    }

    /// The tables on disk, fewest pieces first.
    pub fn list(&self) -> Result<Vec<Slice>, StoreError> {
        self.list_with(&[EXTENSION])
    }

    /// Deletes the tables of up to `most_pieces`, their parts, and any that a killed build left half written.
    /// Returns each finished table that was deleted, with its size.
    pub fn remove(&self, most_pieces: u32) -> Result<Vec<(Slice, u64)>, StoreError> {
        for material in self.with_parts().into_iter().filter(|it| it.pieces() <= most_pieces) {
            self.remove_parts(material)?;
        }
        let mut removed = Vec::new();
        for slice in self.list_with(&[EXTENSION, "partial"])? {
            if slice.material.pieces() <= most_pieces {
                let bytes = shelf::remove(&self.path_of(slice), self.try_lock(slice.material)?)?;
                removed.extend(bytes.map(|bytes| (slice, bytes)));
            }
        }
        Ok(removed)
    }

    /// The right to build a material, unless another builder has it.
    pub(crate) fn try_lock(&self, material: Material) -> Result<Option<Lock>, StoreError> {
        let stems = material.slices(self.board()).into_iter().map(|slice| self.stem(slice));
        Lock::try_take(&self.path, &stems.min().unwrap_or_default())
    }

    pub(super) fn header(&self, slice: Slice, tally: Tally) -> Header {
        let cells = slice.cells(self.board()) as u64;
        let to_move = if self.board().swaps_colours() { "either" } else { slice.to_move.name() };
        cells::header([&self.rules.table_key(), &slice.pieces_name(), to_move, INDEX], cells, tally)
    }

    /// Opens a table, and checks that it is the one that its name promises.
    pub fn open(&self, slice: Slice) -> Result<TableFile, StoreError> {
        let table = TableFile::open(&self.path_of(slice))?;
        table.expect(&self.header(slice, table.header().tally))?;
        Ok(table)
    }

    /// Reads a whole table into memory.
    pub(crate) fn load(&self, slice: Slice) -> Result<Loaded, StoreError> {
        Loaded::read(&self.open(slice)?)
    }

    /// Writes a table in the narrowest cells that hold it. `fill` appends the cells of a range.
    pub(crate) fn write<C: Cell>(
        &self,
        slice: Slice,
        tally: Tally,
        fill: impl Fn(Range<u64>, &mut Vec<C>) + Sync,
    ) -> Result<Draft, StoreError> {
        write_cells(&self.path_of(slice), &self.header(slice, tally), fill)
    }

    /// As [`Folder::write`], for cells that may fail to come.
    pub(super) fn try_write<C: Cell>(
        &self,
        slice: Slice,
        tally: Tally,
        fill: impl Fn(Range<u64>, &mut Vec<C>) -> Result<(), TableError> + Sync,
    ) -> Result<Draft, TableError> {
        let fault = OnceLock::new();
        let draft = self.write(slice, tally, |range, out| {
            if let Some(Err(error)) = fault.get().is_none().then(|| fill(range, out)) {
                let _ = fault.set(error);
            }
        });
        fault.into_inner().map_or(Ok(draft?), Err)
    }
}
