//! Chooses how to cut a material so that each part fits in memory.

use foregone_store::shelf::Cost;

use super::cut::{Cut, Part, Work, men_placements};
use super::material::Material;
use super::plan::{Job, WRITE_SECONDS_PER_CELL, job_cost};
use crate::board::{Board, Piece, Side};
use crate::kernel::Portions;
use crate::rules::Rules;

/// The numbers of ranges to try for each side.
const COUNTS: [u32; 14] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256];
/// A rough rate on one core of a recent server.
const UNPACK_SECONDS_PER_CELL: f64 = 2e-9;
/// Parts cost time, so they must save at least this share of the memory.
const LEAST_SAVING: f64 = 0.2;

pub(super) struct Cutter {
    board: Board,
    portions: Portions,
}

impl Cutter {
    pub(super) fn new(rules: &Rules) -> Self {
        Self { board: rules.board, portions: Portions::new(rules) }
    }

    fn cells(&self, cut: Cut) -> f64 {
        cut.material.slices(self.board).iter().map(|slice| slice.cells(self.board)).sum()
    }

    fn cost(&mut self, part: Part) -> Cost {
        let cells = self.cells(part.cut) / f64::from(part.cut.size());
        let (seconds, memory_bytes) = self.portions.of(part).needs();
        let seconds = seconds + cells * WRITE_SECONDS_PER_CELL;
        job_cost(cells, seconds / rayon::current_num_threads() as f64, memory_bytes)
    }

    pub(super) fn part(&mut self, part: Part) -> Job {
        let parts = self.portions.of(part).earlier_parts();
        Job { work: Work::Part(part), parts, cost: self.cost(part) }
    }

    pub(super) fn join(&self, cut: Cut) -> Job {
        let (cells, threads) = (self.cells(cut), rayon::current_num_threads() as f64);
        let seconds = cells * (UNPACK_SECONDS_PER_CELL + WRITE_SECONDS_PER_CELL) / threads;
        // The list of blocks is all that grows with the table.
        Job {
            work: Work::Join(cut),
            parts: cut.parts(),
            cost: job_cost(cells, seconds, cells / 1024.0),
        }
    }

    /// The cuts worth trying, fewest parts first.
    fn candidates(&self, material: Material) -> Vec<Cut> {
        let [black, white] = Side::BOTH.map(|side| {
            let most = men_placements(self.board, side, material.count(Piece::man(side)));
            let mut counts = COUNTS.map(|count| most.min(count.into()) as u32).to_vec();
            counts.dedup();
            counts
        });
        let pairs =
            black.iter().flat_map(|&first| white.iter().map(move |&second| [first, second]));
        let mut cuts: Vec<_> = pairs.filter_map(|it| Cut::new(self.board, material, it)).collect();
        cuts.sort_by_key(|cut| cut.size());
        cuts
    }

    /// The time of a cut's parts and the memory of the largest, unless that is over a limit.
    fn measure(&mut self, cut: Cut, memory: f64) -> Option<(f64, f64)> {
        cut.parts().into_iter().try_fold((0.0, 0.0), |(seconds, most), part| {
            let cost = self.cost(part);
            (cost.memory_bytes <= memory)
                .then(|| (seconds + cost.seconds, cost.memory_bytes.max(most)))
        })
    }

    /// The jobs of the quickest cut that fits, among those with nearly the fewest parts.
    pub(super) fn fitting(&mut self, material: Material, memory: f64) -> Option<Vec<Job>> {
        let mut fits: Vec<(Cut, f64)> = Vec::new();
        for cut in self.candidates(material) {
            if fits.first().is_some_and(|first| 2 * cut.size() > 3 * first.0.size()) {
                break;
            }
            fits.extend(self.measure(cut, memory).map(|(seconds, _)| (cut, seconds)));
        }
        let (cut, _) = fits.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let mut jobs: Vec<_> = cut.parts().into_iter().map(|part| self.part(part)).collect();
        jobs.push(self.join(cut));
        Some(jobs)
    }

    /// The jobs of a cut that needs nearly the least memory, if that is well under the whole's.
    pub(super) fn smallest(&mut self, material: Material, whole_bytes: f64) -> Option<Vec<Job>> {
        let evenness = |cut: &Cut| (cut.size(), cut.counts[0].min(cut.counts[1]));
        let finest = self.candidates(material).into_iter().max_by_key(evenness)?;
        let (_, least) = self.measure(finest, whole_bytes * (1.0 - LEAST_SAVING))?;
        self.fitting(material, least / (1.0 - LEAST_SAVING))
    }
}
