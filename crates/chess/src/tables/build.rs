//! Decides which tables to build and what that will cost, and builds them.

use foregone_core::simd::{Instructions, Portable, Vector, VectorTask};
use foregone_core::{Budget, Cell, Halt, Meter, Outcome, Progress, Sliced, Stage};
use foregone_solve::{BYTES_PER_POSITION, solve_family};
use foregone_store::cells::{tally, write_cells};
use foregone_store::shelf::Cost;
use foregone_store::{Lock, TableError, Tally};
use rayon::prelude::*;

use super::folder::{Folder, header};
use super::index::{Index, PLANE_CELLS};
use super::indexed::Indexed;
use super::material::{MOST_MEN, Material, Slice};
use super::shared::SharedTables;
use crate::kernel;

/// Rough rates on one core of a recent server, for estimates only.
const SOLVE_SECONDS_PER_CELL: f64 = 9e-9;
const WRITE_SECONDS_PER_CELL: f64 = 3e-9;
const GENERAL_SECONDS_PER_CELL: f64 = 4e-6;
const DISK_BYTES_PER_CELL: f64 = 0.23;
/// The program itself, and the least room for the blocks of smaller tables.
const BASE_BYTES: f64 = (32 << 20) as f64;

/// How tables are built. Every method writes the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The kernel.
    Planes(Instructions),
    /// The general solver.
    General,
}

impl Method {
    /// What a material needs. Past five men, that is only what its size suggests.
    pub fn cost(self, material: Material) -> Cost {
        // Both sides' moves are solved, even where one table serves both.
        let (solved, cells) =
            (2.0 * material.cells(), material.slices().len() as f64 * material.cells());
        let (rate, bytes) = match self {
            Self::Planes(_) => (SOLVE_SECONDS_PER_CELL, solved * kernel::bytes_per_cell::<u8>()),
            Self::General => {
                let exits: f64 = material.needs().iter().map(|slice| slice.material.cells()).sum();
                (GENERAL_SECONDS_PER_CELL, cells * (BYTES_PER_POSITION + 3) as f64 + exits)
            }
        };
        let seconds =
            (solved * rate + cells * WRITE_SECONDS_PER_CELL) / rayon::current_num_threads() as f64;
        Cost {
            cells,
            seconds,
            disk_bytes: cells * DISK_BYTES_PER_CELL,
            memory_bytes: bytes + BASE_BYTES,
        }
    }
}

/// The materials that a folder lacks, each after those that it needs.
#[derive(Clone, Debug)]
pub struct Plan {
    method: Method,
    /// Each with its cost.
    pub jobs: Vec<(Material, Cost)>,
}

impl Plan {
    /// Plans those of some materials, in building order, that are missing.
    pub fn of(
        folder: &Folder,
        method: Method,
        materials: impl IntoIterator<Item = Material>,
    ) -> Self {
        let missing = materials
            .into_iter()
            .filter(|it| !it.slices().into_iter().all(|slice| folder.has(slice)));
        Self { method, jobs: missing.map(|it| (it, method.cost(it))).collect() }
    }

    /// Plans the missing tables of up to so many men that play can reach from some materials. A
    /// root that is too large for a table stands for all that are.
    pub fn reaching(folder: &Folder, method: Method, roots: &[Material], most_men: u32) -> Self {
        let reached = Material::up_to(most_men)
            .into_iter()
            .filter(|&it| roots.iter().any(|root| root.can_reach(it)));
        let too_large =
            roots.iter().filter(|root| (MOST_MEN + 1..=most_men).contains(&root.size()));
        Self::of(folder, method, reached.chain(too_large.map(|root| root.normal())))
    }

    /// Whether every table is small enough to exist. If not, the cost is only a lower bound.
    pub fn is_possible(&self) -> bool {
        self.jobs.iter().all(|job| job.0.size() <= MOST_MEN)
    }

    /// What the whole plan will need.
    pub fn cost(&self) -> Cost {
        self.jobs.iter().fold(Cost::default(), |total, (_, cost)| Cost {
            cells: total.cells + cost.cells,
            seconds: total.seconds + cost.seconds,
            disk_bytes: total.disk_bytes + cost.disk_bytes,
            memory_bytes: total.memory_bytes.max(cost.memory_bytes),
        })
    }

    /// Builds the tables, and returns those that this call wrote.
    pub fn build(
        &self,
        folder: &Folder,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<Vec<Slice>, TableError> {
        if !self.is_possible() || self.cost().memory_bytes > budget.memory as f64 {
            return Err(Halt::OutOfMemory.into());
        }
        let (meter, mut written) = (Meter::new(self.cost().seconds, budget, progress), Vec::new());
        for &(material, cost) in &self.jobs {
            let mut missing = material.slices();
            let stage = |verb: &str, seconds: f64| {
                meter.stage(format!("{verb} {}", material.slices()[0]), seconds)
            };
            let _held = Lock::wait(&stage("waiting for another process to build", 0.0), || {
                folder.try_lock(material)
            })?;
            missing.retain(|&slice| !folder.has(slice));
            let write_seconds =
                cost.cells * WRITE_SECONDS_PER_CELL / rayon::current_num_threads() as f64;
            let (solving, writing) =
                (&stage("solving", cost.seconds - write_seconds), &stage("writing", write_seconds));
            let job = Job { folder, material, missing: &missing, solving, writing };
            match self.method {
                _ if missing.is_empty() => stage("found", cost.seconds).advance(1.0),
                Method::General => job.run_general()?,
                Method::Planes(instructions) => match instructions.run(job) {
                    Err(TableError::Halt(Halt::TooLong)) => job.run_kernel::<Portable<u16>>()?,
                    done => done?,
                },
            }
            written.extend(missing);
        }
        Ok(written)
    }
}

#[derive(Clone, Copy)]
struct Job<'a> {
    folder: &'a Folder,
    material: Material,
    missing: &'a [Slice],
    solving: &'a Stage<'a>,
    writing: &'a Stage<'a>,
}

impl VectorTask for Job<'_> {
    type Output = Result<(), TableError>;

    fn run<V: Vector<Cell = u8>>(self) -> Self::Output {
        self.run_kernel::<V>()
    }
}

impl Job<'_> {
    fn run_kernel<V: Vector<Cell: kernel::Stored>>(self) -> Result<(), TableError> {
        let index = Index::new(self.material);
        let own_bytes = 2.0 * index.cells() as f64 * kernel::bytes_per_cell::<V::Cell>();
        let room =
            self.solving.budget().memory.checked_sub(own_bytes as u64).ok_or(Halt::OutOfMemory)?;
        let smaller = SharedTables::new(self.folder, self.material.needs(), room / 2);
        let sides = kernel::solve::<V>(&index, smaller, self.solving)?;
        self.missing.iter().try_for_each(|&slice| {
            self.write(
                &index,
                slice,
                sides[slice.to_move as usize].as_flattened().as_flattened().as_flattened(),
            )
        })
    }

    fn run_general(self) -> Result<(), TableError> {
        let (game, family, needs) =
            (Indexed::new(self.material), self.material.slices(), self.material.needs());
        let exits = self.folder.load(&game, &needs, self.solving.budget())?;
        // A sound file has a value wherever a move leads.
        let known = |slice, at| {
            needs
                .iter()
                .position(|&it| it == slice)
                .and_then(|it| exits[it].outcome(at))
                .unwrap_or(Outcome::Draw)
        };
        let all_cells = family.len() as f64 * game.slice_size(family[0]) as f64;
        let advance = |cells: u64| self.solving.advance(cells as f64 / all_cells);
        let solved = solve_family(&game, &family, known, advance, self.solving.budget())?;
        let game = game.with_twins();
        for (slice, cells) in
            family.into_iter().zip(solved).filter(|it| self.missing.contains(&it.0))
        {
            let cell = |at: usize| {
                let first = || game.locate(&game.position_at(slice, at as u64)?);
                if cells[at] == u16::HOLE {
                    first().map_or(u16::HOLE, |it| cells[it.1 as usize])
                } else {
                    cells[at]
                }
            };
            let with_twins: Vec<_> = (0..cells.len()).into_par_iter().map(cell).collect();
            self.write(game.index(self.material), slice, &with_twins)?;
        }
        Ok(())
    }

    fn write<C: Cell>(self, index: &Index, slice: Slice, cells: &[C]) -> Result<(), TableError> {
        self.writing.check()?;
        let planes = cells.par_chunks(PLANE_CELLS).enumerate();
        let tally = planes
            .map(|(plane, cells)| tally(cells).times(index.weight(plane)))
            .reduce(Tally::default, Tally::merge);
        let share = 1.0 / (self.missing.len() * cells.len()) as f64;
        let draft = write_cells(
            &self.folder.path_of(slice),
            &header(slice, index.cells(), tally),
            |range, out| {
                out.extend_from_slice(&cells[range.start as usize..range.end as usize]);
                self.writing.advance(share * out.len() as f64);
            },
        );
        Ok(draft?.publish()?)
    }
}
