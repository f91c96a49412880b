//! What solving one part of a material reads and needs.
//!
//! Its sheets and landing tables have their full size, so the kernel's index stays as it is. Only
//! the placements of the men that a move can lead to are filled, and the system supplies only those.

use std::sync::Arc;

use foregone_core::simd::{Instructions, Portable};
use foregone_core::{Arrange, Cell, Stop, parallel};
use foregone_draughts::{Piece, Rules, Side};
use foregone_store::{Draft, TableFile};
use foregone_tablebase::rates::DRAUGHTS_LOAD;
use rustc_hash::FxHashMap;

use super::captures::landing_materials;
use super::job::{ByteJob, Job, Order};
use super::layout::{Extent, Layout, Needs, lanes};
use super::levels::LONE_BLOCK_ROWS;
use super::row::SharedCell;
use super::sheet::{Sheet, placements};
use super::span::{Placements, Span};
use crate::cut::{
    Part, Window, allows_lane, is_turned, men_placements, share_of, whole_window, window_of,
};
use crate::index::Indexer;
use crate::{Folder, Material, Slice};

const PAGE_BYTES: f64 = 4096.0;
/// A part cannot be cut further, so it is planned for distances that need wide cells.
const CELL_BYTES: f64 = 2.0;

/// Makes portions, and keeps the spans that they share.
pub(crate) struct Portions {
    rules: Rules,
    indexer: Indexer,
    /// By side, number of men, number of ranges, and range.
    spans: FxHashMap<(Side, u32, u32, u32), Arc<Span>>,
}

/// A part as the kernel sees it.
pub(crate) struct Portion {
    pub(super) part: Part,
    pub(super) layout: Layout,
    /// In the colours of the layout.
    spans: [Arc<Span>; 2],
    rules: Rules,
}

/// Some placements of the opponent's men and of the mover's in a table.
type Read<'a> = (Slice, [&'a Placements; 2]);

impl Portions {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self { rules: *rules, indexer: Indexer::new(rules.board), spans: FxHashMap::default() }
    }

    pub(crate) fn of(&mut self, part: Part) -> Portion {
        let (rules, Part { cut, numbers }) = (self.rules, part);
        let mut spans = Side::BOTH.map(|side| {
            let men = cut.material.count(Piece::man(side));
            let (count, number) = (cut.counts[side as usize], numbers[side as usize]);
            let own = share_of(men_placements(rules.board, side, men), count, number);
            let make = || Arc::new(Span::new(&rules, &self.indexer, (side, men), own));
            self.spans.entry((side, men, count, number)).or_insert_with(make).clone()
        });
        let layout =
            Layout::among(&rules, cut.material, |lane| allows_lane(cut, rules.board, lane));
        if layout.material != cut.material {
            spans.reverse();
        }
        Portion { part, layout, spans, rules }
    }
}

impl Portion {
    /// What captures can leave of one side's men, when a material is left.
    pub(super) fn survivors(&self, side: Side, left: Material) -> &Placements {
        &self.spans[side as usize].survivors[left.count(Piece::man(side)) as usize]
    }

    /// Whether some fixed men of one side are in the part.
    pub(super) fn holds(&self, side: Side, rank: u32) -> bool {
        self.layout.lane == Piece::man(side) || self.spans[side as usize].own().contains(rank)
    }

    fn reads(&self) -> impl Iterator<Item = Read<'_>> {
        let (board, material) = (self.rules.board, self.layout.material);
        let exits = material.exits().into_iter().chain(Side::BOTH.map(|it| material.with_turn(it)));
        let reads = exits.map(move |exit| {
            let (moved, after) = (exit.to_move.other(), exit.material);
            let span = &self.spans[moved as usize];
            let is_capture = after.pieces() < material.pieces();
            let men = match after.count(Piece::man(moved)) < material.count(Piece::man(moved)) {
                true => &span.crowned[usize::from(is_capture)],
                false if is_capture => &span.jumped,
                false => &span.stepped,
            };
            (exit.stored(board), [men, self.survivors(exit.to_move, after)])
        });
        reads.filter(|(_, men)| men[0].count > 0)
    }

    /// The parts of the same material that a read needs. There are none if it is of an exit.
    fn parts_of(&self, (slice, [opponent, mover]): Read) -> Vec<Part> {
        let (board, cut, mut parts) = (self.rules.board, self.part.cut, Vec::new());
        for run in opponent.runs.iter().filter(|_| cut.material.slices(board).contains(&slice)) {
            parts.extend(cut.parts_in(
                is_turned(board, cut.material, slice),
                &[run.clone(), mover.runs[0].clone()],
            ));
            parts.dedup();
        }
        parts
    }

    /// The parts that must be built first.
    pub(crate) fn earlier_parts(&self) -> Vec<Part> {
        let mut parts: Vec<_> = self.reads().flat_map(|read| self.parts_of(read)).collect();
        parts.arrange_by(|part| part.numbers);
        parts.dedup();
        parts
    }

    /// The time on one thread without writing, and the memory.
    pub(crate) fn needs(&self) -> (f64, f64) {
        let (rules, board, layout) = (&self.rules, self.rules.board, self.layout);
        let kings = |material: Material| {
            let of = |side| placements(board, Piece::king(side), material.count(Piece::king(side)));
            of(Side::Black) * of(Side::White)
        };
        let cells =
            |men: [&Placements; 2], region: f64| (men[0].count * men[1].count) as f64 * region;
        // Each run of placements may waste a page.
        let bytes = |[slow, fast]: [&Placements; 2], all_fast: u64, region: f64| {
            let line =
                fast.count as f64 * region * CELL_BYTES + fast.runs.len() as f64 * PAGE_BYTES;
            slow.count as f64 * line.min(all_fast as f64 * region * CELL_BYTES)
                + slow.runs.len() as f64 * PAGE_BYTES
        };
        let in_sheet = |(slice, men): Read| {
            bytes(men, whole_window(board, slice)[1].end, kings(slice.material))
        };
        let own = Side::BOTH.into_iter().zip(layout.material.slices(board)).map(|(side, slice)| {
            (slice, [side.other(), side].map(|side| self.spans[side as usize].own()))
        });
        let mut memory: f64 = self.reads().chain(own).map(in_sheet).sum();
        let loaded: f64 = self.reads().map(|(slice, men)| cells(men, kings(slice.material))).sum();
        let mut landing_rows = 0.0;
        for (_, others) in landing_materials(rules, layout) {
            let men = Side::BOTH.map(|side| self.survivors(side, others));
            let all_white =
                men_placements(board, Side::White, others.count(Piece::man(Side::White)));
            memory += bytes(men, all_white, kings(others) * lanes(rules));
            landing_rows += cells(men, kings(others));
        }

        let share = 1.0 / f64::from(self.part.cut.size());
        let blocks = (share * layout.placements(rules, Piece::man)).ceil();
        let level = (blocks * self.spans[0].level_share.min(self.spans[1].level_share)).ceil();
        let is_lone = layout.placements(rules, Piece::king) > LONE_BLOCK_ROWS as f64;
        let at_once = if is_lone { 1.0 } else { 2.0 * rayon::current_num_threads() as f64 };
        let kept = if level < blocks { 2.0 * level } else { 0.0 };
        let held_blocks = kept + 2.0 * at_once.min(level);
        let working = Needs::of_extent(rules, layout, Extent { share, held_blocks, landing_rows });
        (working.seconds + DRAUGHTS_LOAD.seconds(loaded), memory + working.bytes(2))
    }

    /// Solves the part and writes its files. All that it reads is on disk.
    pub(crate) fn build(
        &self,
        folder: &Folder,
        order: Order,
        instructions: Instructions,
    ) -> Result<Vec<Draft>, Stop> {
        let (indexer, mut longest) = (&Indexer::new(folder.board()), 0);
        for read in self.reads() {
            self.visit_files(folder, read, |file, _| {
                longest = longest.max(file.header().tally.longest());
                Ok(())
            })?;
        }
        let job = Job { folder, indexer, order };
        if longest < u8::MAX_PLIES {
            match instructions.run(ByteJob(job, &self.load(job)?)) {
                Err(Stop::TooLong) => {}
                built => return Ok(built?.1),
            }
        }
        Ok(job.run::<Portable<u16, false>>(&self.load(job)?)?.1)
    }

    fn visit_files(
        &self,
        folder: &Folder,
        read @ (slice, _): Read,
        mut visit: impl FnMut(&TableFile, Window) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (board, parts) = (folder.board(), self.parts_of(read));
        if parts.is_empty() {
            return visit(&folder.open(slice)?, whole_window(board, slice));
        }
        parts.into_iter().try_for_each(|part| {
            visit(&folder.open_part(part, slice)?, window_of(part, board, slice))
        })
    }

    fn load<C: SharedCell>(&self, job: Job) -> Result<Vec<Sheet<C>>, Stop> {
        let mut slices: Vec<_> = self.reads().map(|read| read.0).collect();
        slices.arrange();
        slices.dedup();
        let load = |slice: Slice| {
            let mut sheet = Sheet::sparse(job.folder.board(), slice)?;
            for read in self.reads().filter(|read| read.0 == slice) {
                self.visit_files(job.folder, read, |file, window| {
                    sheet.fill(job.indexer, (file, &window), read.1, job.order.solving.budget())
                })?;
            }
            Ok(sheet)
        };
        parallel::try_map(slices, load)
    }
}
