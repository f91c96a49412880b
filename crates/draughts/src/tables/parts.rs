//! The files of a material's parts, and the joining of them into its tables.

use std::fs;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use foregone_core::{Cell, Stage};
use foregone_store::cells::{read_cells, write_cells};
use foregone_store::shelf::EXTENSION;
use foregone_store::{Draft, Header, Lock, StoreError, TableError, TableFile, Tally};
use rustc_hash::FxHashMap;

use super::cut::{Cut, Part, Window, Work, whole_window};
use super::folder::{Folder, MOST_OPEN_FILES};
use super::material::{Material, Slice};

const PARTS: &str = "parts";

/// Where the cells of a part's file lie in the whole table. They keep their order.
pub(crate) struct Placing {
    window: Window,
    /// The cells of one placement of the men.
    region: u64,
    /// The cells of one placement of the opponent's men: in the part, and in the table.
    lines: [u64; 2],
}

impl Placing {
    fn cells(&self) -> u64 {
        self.lines[0] * (self.window[0].end - self.window[0].start)
    }

    /// The number of the part's cells that come before an index of the table.
    fn count_before(&self, index: u64) -> u64 {
        let ([opponent, mover], [line, whole_line]) = (&self.window, self.lines);
        let within = (index % whole_line).saturating_sub(mover.start * self.region).min(line);
        let lines = (index / whole_line).checked_sub(opponent.start);
        lines.map_or(0, |lines| lines * line + within).min(self.cells())
    }

    /// The ranges of the table that a range of the part's file holds.
    pub(crate) fn ranges(&self, range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let ([opponent, mover], [line, whole_line]) = (&self.window, self.lines);
        (range.start / line..range.end.div_ceil(line)).map(move |number| {
            let (first, placed) =
                (number * line, (opponent.start + number) * whole_line + mover.start * self.region);
            placed + range.start.saturating_sub(first)..placed + line.min(range.end - first)
        })
    }
}

impl Folder {
    pub(crate) fn placing(&self, part: Part, slice: Slice) -> Placing {
        let (board, window) = (self.board(), part.window(self.board(), slice));
        let [opponent, mover] = whole_window(board, slice).map(|ranks| ranks.end);
        let region = slice.cells(board) as u64 / (opponent * mover);
        let lines = [region * (window[1].end - window[1].start), region * mover];
        Placing { window, region, lines }
    }

    fn parts_path(&self, material: Material) -> PathBuf {
        self.path().join(PARTS).join(self.stem(material.slices(self.board())[0]))
    }

    /// Where a part of a table is kept.
    pub fn part_path(&self, part: Part, slice: Slice) -> PathBuf {
        let name = format!("{}.{}.{EXTENSION}", self.stem(slice), part.label());
        self.parts_path(part.cut.material).join(name)
    }

    /// Whether some work has left its files, or is no longer needed.
    pub fn has_done(&self, work: Work) -> bool {
        let has_files = |part: Part| {
            let mut slices = part.cut.material.slices(self.board()).into_iter();
            slices.all(|slice| self.part_path(part, slice).exists())
        };
        // Parts go only after their tables have come, so looking in this order misses neither.
        matches!(work, Work::Part(part) if has_files(part)) || self.has_all(work.material())
    }

    /// The right to do some work, unless another builder has it.
    pub(crate) fn try_claim(&self, work: Work) -> Result<Option<Lock>, StoreError> {
        match work {
            Work::Part(_) => {
                Lock::try_take(self.path(), &work.name(self.board()).replace(':', "-"))
            }
            _ => self.try_lock(work.material()),
        }
    }

    fn part_header(&self, part: Part, slice: Slice, tally: Tally) -> Header {
        let (placing, whole) = (self.placing(part, slice), self.header(slice, tally));
        let ([opponent, mover], cells) = (&placing.window, placing.cells());
        let slice = format!("{} men {opponent:?} {mover:?}", whole.slice);
        Header { slice, slice_cells: cells, range: 0..cells, ..whole }
    }

    /// Opens a part of a table, and checks that it is the one that its name promises.
    pub(crate) fn open_part(&self, part: Part, slice: Slice) -> Result<TableFile, StoreError> {
        let file = TableFile::open(&self.part_path(part, slice))?;
        file.expect(&self.part_header(part, slice, file.header().tally))?;
        Ok(file)
    }

    /// Writes a part of a table. `fill` appends the cells of a range of the whole to an empty list.
    pub(crate) fn write_part<C: Cell>(
        &self,
        (part, slice): (Part, Slice),
        tally: Tally,
        fill: impl Fn(Range<u64>, &mut Vec<C>) + Sync,
    ) -> Result<Draft, StoreError> {
        let (placing, folder) = (self.placing(part, slice), self.parts_path(part.cut.material));
        fs::create_dir_all(&folder).map_err(StoreError::writing(&folder))?;
        let header = self.part_header(part, slice, tally);
        write_cells(&self.part_path(part, slice), &header, |range, out: &mut Vec<C>| {
            let mut cells = Vec::new();
            for range in placing.ranges(range) {
                fill(range, &mut cells);
                out.append(&mut cells);
            }
        })
    }

    /// Deletes every part of a material.
    pub(crate) fn remove_parts(&self, material: Material) -> Result<(), StoreError> {
        let path = self.parts_path(material);
        match fs::remove_dir_all(&path) {
            // A builder that is still writing a part removes the folder when it finds the tables.
            Err(error)
                if [ErrorKind::NotFound, ErrorKind::DirectoryNotEmpty].contains(&error.kind()) =>
            {
                Ok(())
            }
            other => other.map_err(StoreError::writing(&path)),
        }
    }

    /// Deletes the parts of finished tables.
    pub(crate) fn remove_joined_parts(&self) -> Result<(), StoreError> {
        let mut finished = self.with_parts().into_iter().filter(|&it| self.has_all(it));
        finished.try_for_each(|material| self.remove_parts(material))
    }

    /// The materials that have parts on disk.
    pub(crate) fn with_parts(&self) -> Vec<Material> {
        let entries = fs::read_dir(self.path().join(PARTS)).into_iter().flatten().flatten();
        let named = |name: &str| Slice::from_name(self.board(), &name.replace('-', ":"));
        entries.filter_map(|entry| Some(named(entry.file_name().to_str()?)?.material)).collect()
    }

    /// Writes a table from its parts, a block at a time.
    pub(crate) fn join(&self, cut: Cut, slice: Slice, stage: &Stage) -> Result<Draft, TableError> {
        let mut tally = Tally::default();
        for part in cut.parts() {
            tally = tally.merge(self.open_part(part, slice)?.header().tally);
        }
        let joiner = Joiner { folder: self, cut, slice, stage, open: Mutex::default() };
        match tally.longest() <= u8::MAX_PLIES {
            true => joiner.write::<u8>(tally),
            false => joiner.write::<u16>(tally),
        }
    }
}

struct Joiner<'a> {
    folder: &'a Folder,
    cut: Cut,
    slice: Slice,
    stage: &'a Stage<'a>,
    open: Mutex<FxHashMap<Part, Arc<TableFile>>>,
}

impl Joiner<'_> {
    fn write<C: Cell>(&self, tally: Tally) -> Result<Draft, TableError> {
        let cells = self.slice.cells(self.folder.board());
        self.folder.try_write(self.slice, tally, |range, out: &mut Vec<C>| {
            self.stage.check()?;
            self.stage.advance((range.end - range.start) as f64 / cells);
            Ok(self.fill(range, out)?)
        })
    }

    fn file(&self, part: Part) -> Result<Arc<TableFile>, StoreError> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = open.get(&part) {
            return Ok(file.clone());
        } else if open.len() == MOST_OPEN_FILES {
            open.clear();
        }
        let file = Arc::new(self.folder.open_part(part, self.slice)?);
        Ok(open.entry(part).or_insert(file).clone())
    }

    fn fill<C: Cell>(&self, range: Range<u64>, out: &mut Vec<C>) -> Result<(), StoreError> {
        let Self { folder, cut, slice, .. } = *self;
        let board = folder.board();
        let [opponents, movers] = whole_window(board, slice);
        let line = slice.cells(board) as u64 / opponents.end;
        out.resize((range.end - range.start) as usize, C::HOLE);
        let window = [range.start / line..range.end.div_ceil(line), movers];
        for part in cut.parts_in(board, slice, &window) {
            let (placing, mut cells) = (folder.placing(part, slice), Vec::new());
            let held = placing.count_before(range.start)..placing.count_before(range.end);
            if held.is_empty() {
                continue;
            }
            read_cells(&*self.file(part)?, held.clone(), &mut cells)?;
            let mut rest = &cells[..];
            for placed in placing.ranges(held) {
                let (run, after) = rest.split_at((placed.end - placed.start) as usize);
                out[(placed.start - range.start) as usize..][..run.len()].copy_from_slice(run);
                rest = after;
            }
        }
        Ok(())
    }
}
