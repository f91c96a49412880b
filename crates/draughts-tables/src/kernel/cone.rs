//! Solves only the blocks that play can reach from some positions, and keeps them in memory.
//!
//! Sheets have their full size, but the system supplies only the pages that are written.

use foregone_core::simd::Instructions;
use foregone_core::{Budget, Cell, Cost, Meter, Outcome, Stop, Word};
use foregone_draughts::{Piece, Position};
use foregone_tablebase::rates::DRAUGHTS_LOAD;

use super::job::{ByteJob, Job, Order, Scope};
use super::layout::{Layout, Needs, holds};
use super::reach::Reach;
use super::sheet::{Sheet, sheet_cells, strides};
use crate::index::Indexer;
use crate::{Folder, Material, Slice};

/// The work of solving a cone.
pub struct ConePlan {
    reach: Reach,
    /// Each material after those that it leads to, with its time.
    jobs: Vec<(Material, f64)>,
    cost: Cost,
}

/// The outcome of every position that play can reach from the roots, above the tables on disk.
pub struct Cone {
    reach: Reach,
    indexer: Indexer,
    folder: Folder,
    sheets: Vec<Sheet<u8>>,
}

impl ConePlan {
    /// Plans for the materials of more than `base` pieces that have no tables. Those of fewer must
    /// be on disk before it is solved. None if the cone is beyond the row kernel.
    pub fn new(folder: &Folder, roots: &[Position], base: u32) -> Option<Self> {
        /// The most address space to ask for.
        const MOST_CELLS: f64 = 1e12;
        let (rules, board) = (folder.rules(), folder.board());
        let is_small = |root: &Position| {
            Material::of(root)
                .slices(board)
                .iter()
                .all(|&it| it.is_indexable(board) && sheet_cells(board, it) < MOST_CELLS)
        };
        let reach = (holds(rules) && roots.iter().all(is_small))
            .then(|| Reach::from(rules, roots))
            .flatten()?;
        let reached = roots.iter().flat_map(|root| Material::of(root).descendants());
        let mut materials = Material::in_building_order(board, reached);
        materials.retain(|&material| material.pieces() > base && !folder.has_all(material));

        let (mut jobs, mut cost, mut kept_bytes, mut loaded) =
            (Vec::new(), Cost::default(), 0.0, Vec::new());
        for &material in &materials {
            let layout = Layout::choose(rules, material);
            let share = reach.share(layout);
            let needs = Needs::of_share(rules, material, share);
            let mut stored = material.stored_exits(board);
            stored.retain(|exit| !materials.iter().any(|it| it.slices(board).contains(exit)));
            let cells =
                |slices: &[Slice]| slices.iter().map(|&it| sheet_cells(board, it)).sum::<f64>();
            // A man as the lane piece writes all over the sheet.
            let written = if layout.lane.king {
                1.2 * share
            } else {
                f64::from(material.count(layout.lane)) * 1.5 * share
            };
            kept_bytes += written.min(1.0) * cells(&material.slices(board));
            cost.memory_bytes = cost.memory_bytes.max(kept_bytes + cells(&stored) + needs.bytes(1));
            let earlier = std::mem::replace(&mut loaded, stored.clone());
            stored.retain(|exit| !earlier.contains(exit));
            let seconds =
                folder.method.handicap() * needs.seconds + DRAUGHTS_LOAD.seconds(cells(&stored));
            cost.seconds += seconds;
            jobs.push((material, seconds));
        }
        Some(Self { reach, jobs, cost })
    }

    /// The time and memory that it will need.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// Solves the cone. It gives up on a win that is too long for a byte.
    pub fn solve(
        self,
        folder: &Folder,
        instructions: Instructions,
        budget: &Budget,
    ) -> Result<Cone, Stop> {
        let (board, meter) = (folder.board(), Meter::new(self.cost.seconds, budget));
        let (indexer, mut sheets) = (Indexer::new(board), Vec::<Sheet<u8>>::new());
        let is_own =
            |slice: Slice| self.jobs.iter().any(|job| job.0.slices(board).contains(&slice));
        for &(material, seconds) in &self.jobs {
            let stage = meter.stage(
                format!("solving part of {}", material.slices(board)[0].name(board)),
                seconds,
            );
            let mut exits = material.stored_exits(board);
            sheets.retain(|sheet| is_own(sheet.slice) || exits.contains(&sheet.slice));
            exits.retain(|&exit| sheets.iter().all(|sheet| sheet.slice != exit));
            for &exit in &exits {
                if folder.open(exit)?.header().tally.longest() >= u8::MAX_PLIES {
                    return Err(Stop::TooLong);
                }
            }
            sheets.extend(Sheet::load(folder, &indexer, &exits, budget)?);
            let order = Order {
                material,
                missing: &[],
                scope: Scope::Cone(&self.reach),
                solving: &stage,
                writing: &stage,
            };
            let solved =
                instructions.run(ByteJob(Job { folder, indexer: &indexer, order }, &sheets))?.0;
            sheets.extend(solved);
        }
        sheets.retain(|sheet| is_own(sheet.slice));
        Ok(Cone { reach: self.reach, indexer, folder: folder.clone(), sheets })
    }
}

impl Cone {
    /// The outcome of a position, if it is in the cone.
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        let (board, slice) = (self.folder.board(), Slice::of(position));
        let sheet = self
            .sheets
            .iter()
            .find(|sheet| sheet.slice == slice.stored(board))
            .filter(|_| self.reach.holds(position))?;
        let offset = |(piece, stride): (Piece, usize)| {
            let members = position.pieces().iter().filter(|placed| placed.1 == piece);
            let seen = members.map(|it| self.indexer.view(piece.side, board.index(it.0) as u32));
            let set = seen.fold(0_u128, |set, square| set | 1 << square);
            stride * self.indexer.binomials().rank(set.places()) as usize
        };
        sheet.cells[Piece::ALL.into_iter().zip(strides(board, slice)).map(offset).sum::<usize>()]
            .outcome()
    }
}
