//! The files that hold one game's tables.

use std::any::Any;
use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foregone_core::simd::accelerated;
use foregone_core::{Cell, Outcome};
use foregone_store::{Draft, Header, Lock, StoreError, TableFile, Tally, partial_path};
use rayon::prelude::*;

use super::error::TableError;
use super::material::{Material, Slice};
use crate::board::Board;
use crate::rules::Rules;

pub(super) const EXTENSION: &str = "fgt";
const INDEX: &str = "men-then-free-kings";
const CODING: &str = "last-mover-wins";
/// Small enough to unpack in tens of microseconds; twice the size saves only 2% of the disk.
const BLOCK_CELLS: u64 = 1 << 15;

/// Well under the limit on open files that most systems set by default.
pub(super) const MOST_OPEN_FILES: usize = 128;

/// The folder of one game's tables.
#[derive(Clone, Debug)]
pub struct Folder {
    rules: Rules,
    owner: Rules,
    path: PathBuf,
}

/// A whole table in memory, in the order of its file.
pub(crate) struct Loaded {
    bytes: Vec<u8>,
    cell_bytes: u8,
}

/// What a stored cell means.
#[inline]
pub(crate) fn decode(cell: u32, cell_bytes: u8) -> Option<Outcome> {
    if cell_bytes == 1 { u8::truncate(cell).outcome() } else { u16::truncate(cell).outcome() }
}

/// The outcome of one of some cells, as a file holds them.
#[inline]
pub(super) fn outcome_at(bytes: &[u8], cell_bytes: u8, number: u64) -> Option<Outcome> {
    let at = number as usize * usize::from(cell_bytes);
    let high = if cell_bytes == 2 { bytes[at + 1] } else { 0 };
    decode(u16::from_le_bytes([bytes[at], high]).into(), cell_bytes)
}

/// The fault of a file that has a hole where a position belongs.
pub(super) fn no_value(file: &TableFile, index: u64) -> StoreError {
    StoreError::damaged(file.path(), format!("it has no value at index {index}"))
}

impl Loaded {
    #[inline]
    pub(crate) fn outcome(&self, index: u64) -> Option<Outcome> {
        outcome_at(&self.bytes, self.cell_bytes, index)
    }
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
        let entries = match fs::read_dir(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            other => other.map_err(StoreError::reading(&self.path))?,
        };
        let mut slices = Vec::new();
        for entry in entries {
            let name = entry.map_err(StoreError::reading(&self.path))?.file_name();
            let parts = name.to_str().and_then(|name| name.rsplit_once('.'));
            if let Some((stem, _)) = parts.filter(|parts| extensions.contains(&parts.1)) {
                slices.extend(Slice::from_name(self.board(), &stem.replace('-', ":")));
            }
        }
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
        let delete = |path: &Path| {
            let deleted =
                fs::metadata(path).and_then(|file| fs::remove_file(path).map(|()| file.len()));
            match deleted {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                other => other.map(Some).map_err(StoreError::writing(path)),
            }
        };
        for material in self.with_parts().into_iter().filter(|it| it.pieces() <= most_pieces) {
            self.remove_parts(material)?;
        }
        let mut removed = Vec::new();
        for slice in self.list_with(&[EXTENSION, "partial"])? {
            if slice.material.pieces() <= most_pieces {
                let path = self.path_of(slice);
                removed.extend(delete(&path)?.map(|bytes| (slice, bytes)));
                if let Some(_no_writer) = self.try_lock(slice.material)? {
                    delete(&partial_path(&path))?;
                }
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
        Header {
            rules: self.rules.table_key(),
            slice: slice.pieces_name(),
            to_move: to_move.to_owned(),
            index: INDEX.to_owned(),
            coding: CODING.to_owned(),
            cell_bytes: if tally.longest() <= u8::MAX_PLIES { 1 } else { 2 },
            slice_cells: cells,
            range: 0..cells,
            block_cells: BLOCK_CELLS,
            codec: Header::CODEC.to_owned(),
            tally,
        }
    }

    /// Opens a table, and checks that it is the one that its name promises.
    pub fn open(&self, slice: Slice) -> Result<TableFile, StoreError> {
        let table = TableFile::open(&self.path_of(slice))?;
        table.expect(&self.header(slice, table.header().tally))?;
        Ok(table)
    }

    /// Reads a whole table into memory.
    pub(crate) fn load(&self, slice: Slice) -> Result<Loaded, StoreError> {
        let table = self.open(slice)?;
        let Header { cell_bytes, slice_cells, .. } = *table.header();
        let mut bytes = Vec::with_capacity(slice_cells as usize * usize::from(cell_bytes));
        table.read_cells(0..slice_cells, &mut bytes)?;
        Ok(Loaded { bytes, cell_bytes })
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

pub(super) fn write_cells<C: Cell>(
    path: &Path,
    header: &Header,
    fill: impl Fn(Range<u64>, &mut Vec<C>) + Sync,
) -> Result<Draft, StoreError> {
    Draft::write(path, header, |range: Range<u64>, bytes: &mut Vec<u8>| {
        if let Some(cells) = (bytes as &mut dyn Any).downcast_mut::<Vec<C>>() {
            return fill(range, cells);
        }
        let mut cells = Vec::new();
        fill(range, &mut cells);
        match header.cell_bytes {
            1 => bytes.extend(cells.iter().map(|cell| cell.resize::<u8>())),
            _ => bytes.extend(cells.iter().flat_map(|cell| cell.resize::<u16>().to_le_bytes())),
        }
    })
}

/// Appends a range of a file's cells. Their distances must fit.
pub(crate) fn read_cells<C: Cell>(
    file: &TableFile,
    range: Range<u64>,
    cells: &mut Vec<C>,
) -> Result<(), StoreError> {
    let mut bytes = Vec::new();
    file.read_cells(range, &mut bytes)?;
    let wide = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).resize::<C>());
    match file.header().cell_bytes {
        1 => cells.extend(bytes.iter().map(|cell| cell.resize::<C>())),
        _ => cells.extend(wide),
    }
    Ok(())
}

/// Counts the values among some cells. Holes are not counted.
pub(crate) fn tally<C: Cell>(cells: &[C]) -> Tally {
    let parts = cells.par_chunks(1 << 18);
    let tallies = parts.map(|part| {
        accelerated(
            #[inline(always)]
            || tally_part(part),
        )
    });
    tallies.reduce(Tally::default, Tally::merge)
}

#[inline(always)]
fn tally_part<C: Cell>(part: &[C]) -> Tally {
    /// So few cells that a byte counts them, which lets the compiler use whole vectors.
    const RUN: usize = 128;
    let mut tally = Tally::default();
    let (mut slowest_win, mut slowest_loss) = (C::HOLE, C::SPARE);
    for run in part.chunks(RUN) {
        let (mut filled, mut draws, mut losses) = (0u8, 0u8, 0u8);
        for &cell in run {
            filled = filled.wrapping_add(u8::from(cell != C::HOLE));
            draws = draws.wrapping_add(u8::from(cell == C::DRAW));
            losses = losses.wrapping_add(u8::from(cell > C::DRAW));
            slowest_win = slowest_win.max(if cell < C::DRAW { cell } else { C::HOLE });
            slowest_loss = slowest_loss.min(if cell > C::DRAW { cell } else { C::SPARE });
        }
        tally.wins += u64::from(filled - draws - losses);
        tally.draws += u64::from(draws);
        tally.losses += u64::from(losses);
    }
    let plies = |cell: C| cell.outcome().and_then(Outcome::plies);
    Tally { longest_win: plies(slowest_win), longest_loss: plies(slowest_loss), ..tally }
}
