//! Decides which tables to build, in which order, and what that will cost.

use foregone_core::simd::Instructions;
use foregone_store::shelf::Cost;
use rustc_hash::FxHashSet;

use super::cut::{Part, Work};
use super::cutter::Cutter;
use super::folder::Folder;
use super::material::{Material, Slice};
use crate::bitboard::Bitboards;
use crate::board::Board;
use crate::kernel;
use crate::rules::Rules;

/// How tables are built. Every method writes the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The row kernel, on boards that it can hold.
    Rows(Instructions),
    /// The general solver.
    General,
}

impl Default for Method {
    fn default() -> Self {
        Self::Rows(Instructions::best())
    }
}

/// One step of a plan.
#[derive(Clone, Debug)]
pub struct Job {
    /// What it does.
    pub work: Work,
    /// The parts that it reads.
    pub parts: Vec<Part>,
    /// What it will need.
    pub cost: Cost,
}

impl Job {
    fn whole(material: Material, cost: Cost) -> Self {
        Self { work: Work::Whole(material), parts: Vec::new(), cost }
    }

    /// The tables that it reads.
    pub fn reads(&self, board: Board) -> Vec<Slice> {
        match self.work {
            Work::Join(_) => Vec::new(),
            work => work.material().stored_exits(board),
        }
    }

    /// The tables that it writes.
    pub fn writes(&self, board: Board) -> Vec<Slice> {
        match self.work {
            Work::Part(_) => Vec::new(),
            work => work.material().slices(board),
        }
    }
}

/// The tables that a folder lacks, each after those it depends on.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) method: Method,
    jobs: Vec<Job>,
    is_possible: bool,
}

/// Rough rates on one core of a recent server, for estimates only.
const DISK_BYTES_PER_CELL: f64 = 0.4;
pub(crate) const WRITE_SECONDS_PER_CELL: f64 = 4e-9;
const GENERAL_SECONDS_PER_CELL: f64 = 1e-6;
const SPARSE_SECONDS_PER_CELL: f64 = 2.5e-6;
/// The program itself, and each thread's buffers for compression.
const BASE_MEMORY_BYTES: f64 = (12 << 20) as f64;
const THREAD_MEMORY_BYTES: f64 = (6 << 20) as f64;

fn cost(rules: &Rules, method: Method, material: Material) -> Cost {
    let board = rules.board;
    let cells_of = |slices: Vec<Slice>| slices.iter().map(|slice| slice.cells(board)).sum::<f64>();
    let cells = cells_of(material.slices(board));
    let threads = rayon::current_num_threads() as f64;
    let (seconds, memory_bytes) = match method {
        Method::Rows(_) => {
            let needs = kernel::Needs::of(rules, material);
            ((needs.seconds + cells * WRITE_SECONDS_PER_CELL) / threads, needs.bytes(1))
        }
        Method::General => {
            let working = cells * (foregone_solve::BYTES_PER_POSITION + 1) as f64;
            let rate = match Bitboards::<u128>::new(*rules) {
                Some(_) => GENERAL_SECONDS_PER_CELL,
                None => SPARSE_SECONDS_PER_CELL,
            };
            (cells * rate, working + 2.0 * cells_of(material.stored_exits(board)))
        }
    };
    job_cost(cells, seconds, memory_bytes)
}

/// The cost of one job, with what the program needs for itself.
pub(super) fn job_cost(cells: f64, seconds: f64, memory_bytes: f64) -> Cost {
    let own = BASE_MEMORY_BYTES + rayon::current_num_threads() as f64 * THREAD_MEMORY_BYTES;
    Cost {
        cells,
        seconds,
        disk_bytes: cells * DISK_BYTES_PER_CELL,
        memory_bytes: memory_bytes + own,
    }
}

impl Plan {
    /// Plans every missing table of 2 to `most_pieces`.
    pub fn up_to(folder: &Folder, method: Method, most_pieces: u32) -> Self {
        Self::of(folder, method, Material::up_to(folder.board(), most_pieces))
    }

    /// Plans the missing tables that play can reach from some materials.
    pub fn reaching(folder: &Folder, method: Method, roots: &[Material]) -> Self {
        let board = folder.board();
        let too_large = roots.iter().find(|root| !root.slices(board)[0].is_indexable(board));
        if let Some(root) = too_large {
            // A crowded board leads to too many materials to list, so a few stand for them all.
            const MOST_COUNTED: usize = 1 << 16;
            let last_first = root.descendants().rev().take(MOST_COUNTED);
            let sizes = last_first.map(|material| material.slices(board)[0].cells(board));
            let (cells, memory_bytes) =
                sizes.fold((0.0, 0.0), |(sum, most), size| (sum + size, size.max(most)));
            let seconds = cells * WRITE_SECONDS_PER_CELL / rayon::current_num_threads() as f64;
            let cost =
                Cost { cells, seconds, disk_bytes: cells * DISK_BYTES_PER_CELL, memory_bytes };
            return Self { method, jobs: vec![Job::whole(*root, cost)], is_possible: false };
        }
        let reached: FxHashSet<_> = roots.iter().flat_map(|root| root.descendants()).collect();
        Self::of(folder, method, Material::in_building_order(board, reached.into_iter()))
    }

    /// Plans the missing tables of up to `most_pieces` that play can reach from some materials.
    pub fn below(folder: &Folder, method: Method, roots: &[Material], most_pieces: u32) -> Self {
        let board = folder.board();
        let is_reached = |material: &Material| {
            let twin =
                if board.swaps_colours() { material.with_colours_swapped() } else { *material };
            roots.iter().any(|root| root.can_reach(*material) || root.can_reach(twin))
        };
        let mut materials = Material::up_to(board, most_pieces);
        materials.retain(is_reached);
        Self::of(folder, method, materials)
    }

    fn of(folder: &Folder, method: Method, materials: Vec<Material>) -> Self {
        let (rules, board) = (folder.rules(), folder.board());
        let method = if kernel::holds(rules) { method } else { Method::General };
        let missing = materials.into_iter().filter(|&material| !folder.has_all(material));
        let jobs: Vec<_> =
            missing.map(|material| Job::whole(material, cost(rules, method, material))).collect();
        let mut slices = jobs.iter().flat_map(|job| job.writes(board));
        Self { method, is_possible: slices.all(|slice| slice.is_indexable(board)), jobs }
    }

    /// Plans one piece of work, unless it is done. None if the method cannot work in parts.
    pub fn single(folder: &Folder, method: Method, work: Work) -> Option<Self> {
        let mut plan = Self::of(folder, method, vec![work.material()]);
        let cutter = || (plan.method != Method::General).then(|| Cutter::new(folder.rules()));
        plan.jobs = match work {
            Work::Whole(_) => plan.jobs,
            Work::Part(part) => vec![cutter()?.part(part)],
            Work::Join(cut) => vec![cutter()?.join(cut)],
        };
        plan.jobs.retain(|job| !folder.has_done(job.work));
        Some(plan)
    }

    /// Cuts each material that needs more than `memory` into parts that fit it, or failing that
    /// into parts that come near.
    #[must_use]
    pub fn within(self, folder: &Folder, memory: u64) -> Self {
        if self.method == Method::General || !self.is_possible {
            return self;
        }
        let (mut cutter, mut jobs) = (Cutter::new(folder.rules()), Vec::new());
        for job in self.jobs {
            let parts = match job.work {
                Work::Whole(material) if job.cost.memory_bytes > memory as f64 => cutter
                    .fitting(material, memory as f64)
                    .or_else(|| cutter.smallest(material, job.cost.memory_bytes)),
                _ => None,
            };
            jobs.extend(
                parts.unwrap_or(vec![job]).into_iter().filter(|it| !folder.has_done(it.work)),
            );
        }
        Self { jobs, ..self }
    }

    /// The work, in order.
    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    /// Whether every table's index fits. If not, the cost is only a lower bound.
    pub fn is_possible(&self) -> bool {
        self.is_possible
    }

    /// What the whole plan will need.
    pub fn cost(&self) -> Cost {
        // A material's parts take disk only until they are joined.
        let (mut total, mut parts_bytes, mut most_disk) = (Cost::default(), 0.0, 0.0_f64);
        for Job { work, cost, .. } in &self.jobs {
            total.seconds += cost.seconds;
            total.memory_bytes = total.memory_bytes.max(cost.memory_bytes);
            if let Work::Part(_) = work {
                parts_bytes += cost.disk_bytes;
            } else {
                (total.cells, total.disk_bytes) =
                    (total.cells + cost.cells, total.disk_bytes + cost.disk_bytes);
            }
            most_disk = most_disk.max(total.disk_bytes + parts_bytes);
            if let Work::Join(_) = work {
                parts_bytes = 0.0;
            }
        }
        Cost { disk_bytes: most_disk, ..total }
    }
}
