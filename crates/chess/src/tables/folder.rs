//! The files that hold the tables.

use std::path::{Path, PathBuf};

use foregone_store::shelf::{self, EXTENSION};
use foregone_store::{Header, Lock, StoreError, TableFile, Tally, cells};

use super::index::Index;
use super::material::{Material, Slice};
use crate::game::Chess;

const RULES: &str = "chess,fifty_moves=no";
const INDEX: &str = "least-placement-then-kings";

/// The folder of the chess tables.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

pub(super) fn header(slice: Slice, cells: u64, tally: Tally) -> Header {
    cells::header([RULES, &slice.to_string(), "either", INDEX], cells, tally)
}

impl Folder {
    /// The folder under `root`. Nothing is created until a table is written.
    pub fn new(root: &Path) -> Self {
        Self(root.join(Chess::NAME))
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where a table is kept.
    pub fn path_of(&self, slice: Slice) -> PathBuf {
        self.0.join(format!("{slice}.{EXTENSION}"))
    }

    /// Whether a table's file exists.
    pub fn has(&self, slice: Slice) -> bool {
        self.path_of(slice).exists()
    }

    fn list_with(&self, extensions: &[&str]) -> Result<Vec<Slice>, StoreError> {
        let slice =
            |stem: String| Slice::from_name(&stem).filter(|slice| slice.to_string() == stem);
        Ok(Slice::in_order(shelf::stems(&self.0, extensions)?.into_iter().filter_map(slice)))
    }

    /// The tables on disk, fewest men first.
    pub fn list(&self) -> Result<Vec<Slice>, StoreError> {
        self.list_with(&[EXTENSION])
    }

    /// Deletes the tables of up to `most_men`, and gives each with its size.
    pub fn remove(&self, most_men: u32) -> Result<Vec<(Slice, u64)>, StoreError> {
        let mut removed = Vec::new();
        for slice in self
            .list_with(&[EXTENSION, "partial"])?
            .into_iter()
            .filter(|it| it.material.size() <= most_men)
        {
            let bytes = shelf::remove(&self.path_of(slice), self.try_lock(slice.material)?)?;
            removed.extend(bytes.map(|bytes| (slice, bytes)));
        }
        Ok(removed)
    }

    /// The right to build a material, unless another builder has it.
    pub(super) fn try_lock(&self, material: Material) -> Result<Option<Lock>, StoreError> {
        Lock::try_take(&self.0, &material.slices()[0].to_string())
    }

    /// Opens a table, and checks that it is the one that its name promises.
    pub fn open(&self, slice: Slice) -> Result<TableFile, StoreError> {
        self.open_with(slice, &Index::new(slice.material))
    }

    pub(super) fn open_with(&self, slice: Slice, index: &Index) -> Result<TableFile, StoreError> {
        let table = TableFile::open(&self.path_of(slice))?;
        table.expect(&header(slice, index.cells(), table.header().tally))?;
        Ok(table)
    }
}
