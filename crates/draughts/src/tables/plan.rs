//! Decides which tables to build, in which order, and what that will cost.

use foregone_core::simd::Instructions;
use rustc_hash::FxHashSet;

use super::folder::Folder;
use super::material::{Material, Slice};
use crate::bitboard::Bitboards;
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

/// What some work is expected to need. The figures are floats, as they can be astronomical.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// Cells in the tables.
    pub cells: f64,
    /// Time on the current threads.
    pub seconds: f64,
    /// The size of the files.
    pub disk_bytes: f64,
    /// The least memory that will do.
    pub memory_bytes: f64,
}

/// The building of one material.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// What is built.
    pub material: Material,
    /// What it will need.
    pub cost: Cost,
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
    let memory_bytes = memory_bytes + BASE_MEMORY_BYTES + threads * THREAD_MEMORY_BYTES;
    Cost { cells, seconds, disk_bytes: cells * DISK_BYTES_PER_CELL, memory_bytes }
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
            return Self { method, jobs: vec![Job { material: *root, cost }], is_possible: false };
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
            missing.map(|material| Job { material, cost: cost(rules, method, material) }).collect();
        let mut slices = jobs.iter().flat_map(|job| job.material.slices(board));
        Self { method, is_possible: slices.all(|slice| slice.is_indexable(board)), jobs }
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
        self.jobs.iter().fold(Cost::default(), |total, Job { cost, .. }| Cost {
            cells: total.cells + cost.cells,
            seconds: total.seconds + cost.seconds,
            disk_bytes: total.disk_bytes + cost.disk_bytes,
            memory_bytes: total.memory_bytes.max(cost.memory_bytes),
        })
    }
}
