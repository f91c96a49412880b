//! The files of a material's parts, and the joining of them into its tables.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

use foregone_core::{Cell, Stage, Stop};
use foregone_store::cells::{read_cells, write_cells};
use foregone_store::{Draft, Header, StoreError, TableFile, Tally};

use crate::cut::axes;
use crate::folder::{EXTENSION, delete_folder, entries};
use crate::{Cut, Folder, Part, Scheme, Window, Work};

const PARTS: &str = "parts";

/// Where the cells of a part's file lie in the whole table. They keep their order.
pub struct Placing {
    window: Window,
    /// The cells of one pair of ranks.
    region: u64,
    /// The cells of one value of the slower rank: in the part, and in the table.
    lines: [u64; 2],
}

impl Placing {
    fn cells(&self) -> u64 {
        self.lines[0] * (self.window[0].end - self.window[0].start)
    }

    /// The number of the part's cells that come before an index of the table.
    fn count_before(&self, index: u64) -> u64 {
        let ([slow, fast], [line, whole_line]) = (&self.window, self.lines);
        let within = (index % whole_line).saturating_sub(fast.start * self.region).min(line);
        let lines = (index / whole_line).checked_sub(slow.start);
        lines.map_or(0, |lines| lines * line + within).min(self.cells())
    }

    /// The ranges of the table that a range of the part's file holds.
    pub fn ranges(&self, range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let ([slow, fast], [line, whole_line]) = (&self.window, self.lines);
        (range.start / line..range.end.div_ceil(line)).map(move |number| {
            let (first, placed) =
                (number * line, (slow.start + number) * whole_line + fast.start * self.region);
            placed + range.start.saturating_sub(first)..placed + line.min(range.end - first)
        })
    }
}

impl<S: Scheme> Folder<S> {
    /// Where a part lies in one of its material's tables.
    pub fn placing(&self, part: Part<S::Material>, slice: S::Slice) -> Placing {
        let is_turned = self.is_turned(part.cut.material, slice);
        let [slow, fast] = axes(is_turned).map(|axis| part.cut.ranks[axis]);
        let region = self.header(slice, Tally::default()).slice_cells / (slow * fast);
        let window = part.window(is_turned);
        let lines = [region * (window[1].end - window[1].start), region * fast];
        Placing { window, region, lines }
    }

    fn parts_path(&self, material: S::Material) -> PathBuf {
        self.path().join(PARTS).join(self.stem(self.slices(material)[0]))
    }

    /// Where a part of a table is kept.
    pub fn part_path(&self, part: Part<S::Material>, slice: S::Slice) -> PathBuf {
        let name = format!("{}.{}.{EXTENSION}", self.stem(slice), part.label());
        self.parts_path(part.cut.material).join(name)
    }

    /// Whether some work has left its files, or is no longer needed.
    pub fn has_done(&self, work: Work<S::Material>) -> bool {
        let has_files = |part| {
            self.slices(work.material()).into_iter().all(|it| self.part_path(part, it).exists())
        };
        // Parts go only after their tables have come, so looking in this order misses neither.
        matches!(work, Work::Part(part) if has_files(part)) || self.has_all(work.material())
    }

    fn part_header(&self, part: Part<S::Material>, slice: S::Slice, tally: Tally) -> Header {
        let (placing, whole) = (self.placing(part, slice), self.header(slice, tally));
        let ([slow, fast], cells) = (&placing.window, placing.cells());
        let slice = format!("{} men {slow:?} {fast:?}", whole.slice);
        Header { slice, slice_cells: cells, range: 0..cells, ..whole }
    }

    /// Opens a part of a table, and checks that it is the one that its name promises.
    pub fn open_part(
        &self,
        part: Part<S::Material>,
        slice: S::Slice,
    ) -> Result<TableFile, StoreError> {
        let file = TableFile::open(&self.part_path(part, slice))?;
        file.expect(&self.part_header(part, slice, file.header().tally))?;
        Ok(file)
    }

    /// Writes a part of a table. `fill` appends the cells of a range of the whole to an empty list.
    pub fn write_part<C: Cell>(
        &self,
        (part, slice): (Part<S::Material>, S::Slice),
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

    /// Deletes every part of the materials that pass a test.
    pub(crate) fn remove_parts(
        &self,
        test: impl Fn(S::Material) -> bool,
    ) -> Result<(), StoreError> {
        let names = entries(&self.path().join(PARTS))?;
        let materials = names.iter().filter_map(|it| Some(self.material(self.with_stem(it)?)));
        materials.filter(|&it| test(it)).try_for_each(|it| delete_folder(&self.parts_path(it)))
    }

    /// Writes a table from its parts, a block at a time.
    pub(crate) fn join(
        &self,
        cut: Cut<S::Material>,
        slice: S::Slice,
        stage: &Stage,
    ) -> Result<Draft, Stop> {
        let open = |part| Ok((self.open_part(part, slice)?, self.placing(part, slice)));
        let parts: Vec<_> = cut.parts().into_iter().map(open).collect::<Result<_, Stop>>()?;
        let tally = parts.iter().map(|it| it.0.header().tally).sum();
        let (path, header) = (self.path_of(slice), self.header(slice, tally));
        join(path, &header, &parts, stage)
    }
}

fn join(
    path: PathBuf,
    header: &Header,
    parts: &[(TableFile, Placing)],
    stage: &Stage,
) -> Result<Draft, Stop> {
    let (width, fault) = (usize::from(header.cell_bytes), OnceLock::new());
    let fill = |range: Range<u64>, out: &mut Vec<u8>| -> Result<(), Stop> {
        stage.check()?;
        stage.advance((range.end - range.start) as f64 / header.slice_cells as f64);
        out.resize(width * (range.end - range.start) as usize, 0);
        for (file, placing) in parts {
            let held = placing.count_before(range.start)..placing.count_before(range.end);
            let mut bytes = Vec::new();
            if held.is_empty() {
                continue;
            } else if file.header().cell_bytes == header.cell_bytes {
                file.read_cells(held.clone(), &mut bytes)?;
            } else {
                let mut wide = Vec::<u16>::new();
                read_cells(file, held.clone(), &mut wide)?;
                bytes.extend(wide.into_iter().flat_map(u16::to_le_bytes));
            }
            let mut rest = &bytes[..];
            for placed in placing.ranges(held) {
                let (run, after) = rest.split_at(width * (placed.end - placed.start) as usize);
                out[width * (placed.start - range.start) as usize..][..run.len()]
                    .copy_from_slice(run);
                rest = after;
            }
        }
        Ok(())
    };
    let draft = Draft::write(&path, header, |range, out| {
        if let Some(Err(stop)) = fault.get().is_none().then(|| fill(range, out)) {
            let _ = fault.set(stop);
        }
    });
    fault.into_inner().map_or(Ok(draft?), Err)
}
