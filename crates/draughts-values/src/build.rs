//! Builds one material's files.
//!
//! A table leaves out too much for larger ones to be built on it. So each job also leaves scratch
//! files of whole sheets, and one that finds some missing solves their material again.

use std::fs;

use foregone_core::simd::Instructions;
use foregone_core::{Stage, Stop};
use foregone_draughts_tables::{Material, Slice};
use foregone_store::packed::{Effort, Packed};
use foregone_store::{Draft, Header, Lock, StoreError, TableFile, Tally};
use foregone_tablebase::{Method, Scheme};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Folder;
use crate::cost::Shape;
use crate::kernel::{Job, Shelf, Shelves, Solved};

/// The share of the spare memory that goes to the cache. The rest allows for a loose estimate.
pub(crate) const CACHE_SHARE: f64 = 0.7;

pub(crate) fn instructions(method: Method) -> Instructions {
    if let Method::Kernel(instructions) = method { instructions } else { Instructions::Portable }
}

fn scratch_header(folder: &Folder, slice: Slice) -> Header {
    Header { coding: "planes".to_owned(), ..folder.header(slice, Tally::default()) }
}

/// A scratch file, unless it is missing or a power cut has spoilt it.
fn open_scratch(folder: &Folder, slice: Slice) -> Option<TableFile> {
    let file = TableFile::open(&folder.scratch_path(slice)).ok()?;
    file.expect(&scratch_header(folder, slice)).is_ok().then_some(file)
}

pub(crate) fn add_scratch_costs(folder: &Folder, jobs: &mut [foregone_tablebase::Job<Material>]) {
    let mut counted: FxHashSet<_> = jobs.iter().map(|job| job.work.material()).collect();
    for job in jobs.iter_mut().filter(|job| folder.can_store(job.work.material())) {
        let mut pending = vec![job.work.material()];
        while let Some(material) = pending.pop() {
            for (exit, material) in
                folder.exits(material).into_iter().map(|it| (it, folder.material(it)))
            {
                if !counted.contains(&material) && !folder.scratch_path(exit).exists() {
                    let cost = folder.cost(material, folder.method);
                    job.cost.seconds += cost.seconds;
                    job.cost.memory_bytes = job.cost.memory_bytes.max(cost.memory_bytes);
                    counted.insert(material);
                    pending.push(material);
                }
            }
        }
    }
}

/// Solves a material, leaves its scratch files, and writes some of its tables.
pub(crate) fn solve(
    folder: &Folder,
    material: Material,
    tables: &[Slice],
    stage: &Stage,
) -> Result<Vec<Draft>, Stop> {
    solve_on(folder, (material, &shelves(folder, material, stage)?), tables, stage)
}

/// Opens the scratch files that a material reads.
fn shelves(
    folder: &Folder,
    material: Material,
    stage: &Stage,
) -> Result<FxHashMap<Slice, Shelf>, Stop> {
    let (scope, mut shelves) = (folder.scope().ok_or(Stop::OutOfMemory)?, FxHashMap::default());
    for exit in folder.exits(material) {
        let file = match open_scratch(folder, exit) {
            Some(file) => file,
            None => solve_again(folder, exit, stage)?,
        };
        let kept = folder
            .kept(exit)
            .ok_or_else(|| StoreError::damaged(file.path(), "it is from a smaller build"))?;
        shelves.insert(exit, Shelf::new(scope, exit, kept, Packed::File(Box::new(file))));
    }
    Ok(shelves)
}

fn solve_on(
    folder: &Folder,
    (material, shelves): (Material, &FxHashMap<Slice, Shelf>),
    tables: &[Slice],
    stage: &Stage,
) -> Result<Vec<Draft>, Stop> {
    let scope = folder.scope().ok_or(Stop::OutOfMemory)?;
    let spare =
        (stage.budget().memory as f64 - folder.cost(material, folder.method).memory_bytes).max(0.0);
    let shelves = &Shelves::new(
        shelves,
        (Shape::of(scope, material).least_cache() + CACHE_SHARE * spare) as u64,
    );
    let wanted = &|slice| (tables.contains(&slice).then_some(Effort::Smallest), folder.kept(slice));
    let solved =
        instructions(folder.method).run_on_bits(Job { scope, material, shelves, wanted, stage })?;
    let mut drafts = Vec::new();
    for Solved { slice, table, kept } in solved {
        if let Some((sheets, _)) = kept {
            let path = folder.scratch_path(slice);
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(StoreError::writing(&path))?;
            Draft::write_packed(&path, &scratch_header(folder, slice), &sheets)?
                .publish_at_once()?;
        }
        if let Some((sheets, tally)) = table {
            drafts.push(Draft::write_packed(
                &folder.path_of(slice),
                &folder.header(slice, tally),
                &sheets,
            )?);
        }
    }
    Ok(drafts)
}

fn solve_again(folder: &Folder, slice: Slice, stage: &Stage) -> Result<TableFile, Stop> {
    let (material, name) = (folder.material(slice), folder.name(slice));
    // Locks are taken from larger materials to smaller, so two builders never wait for each other.
    let _lock = Lock::wait(stage, || folder.try_lock(material))?;
    if open_scratch(folder, slice).is_none() {
        let (shelves, seconds) =
            (shelves(folder, material, stage)?, folder.cost(material, folder.method).seconds);
        solve_on(
            folder,
            (material, &shelves),
            &[],
            &stage.split_off(format!("solving {name} again"), seconds),
        )?;
    }
    Ok(TableFile::open(&folder.scratch_path(slice))?)
}
