//! Chooses how to cut a material so that each part fits in memory.

use foregone_core::{Arrange, Cost};

use crate::rates::{UNPACK, WRITE};
use crate::{Cut, Folder, Job, Part, PartNeeds, Scheme, Work};

/// The numbers of ranges to try for each rank.
const COUNTS: [u32; 14] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256];
/// Parts cost time, so they must save at least this share of the memory.
const LEAST_SAVING: f64 = 0.2;

type Jobs<S> = Vec<Job<<S as Scheme>::Material>>;
type Estimator<'a, M> = Box<dyn FnMut(Part<M>) -> PartNeeds<M> + 'a>;

pub(crate) struct Cutter<'a, S: Scheme> {
    folder: &'a Folder<S>,
    material: S::Material,
    whole: Cost,
    needs: Estimator<'a, S::Material>,
}

impl<'a, S: Scheme> Cutter<'a, S> {
    pub(crate) fn new(folder: &'a Folder<S>, material: S::Material) -> Self {
        let whole = folder.cost(material, folder.method);
        Self { folder, material, whole, needs: Box::new(folder.part_needs(folder.method)) }
    }

    pub(crate) fn part(&mut self, part: Part<S::Material>) -> Job<S::Material> {
        let (needs, size) = ((self.needs)(part), f64::from(part.cut.size()));
        let (cells, disk_bytes) = (self.whole.cells / size, self.whole.disk_bytes / size);
        let seconds = needs.seconds + WRITE.seconds(cells);
        let cost = Cost { cells, seconds, disk_bytes, memory_bytes: needs.bytes };
        Job { work: Work::Part(part), parts: needs.after, cost }
    }

    pub(crate) fn join(&self, cut: Cut<S::Material>) -> Job<S::Material> {
        let cells = self.whole.cells;
        // The list of blocks is all that grows with the table.
        let memory_bytes = cells / 1024.0 + crate::rates::base_bytes();
        let seconds = UNPACK.seconds(cells) + WRITE.seconds(cells);
        let cost = Cost { seconds, memory_bytes, ..self.whole };
        Job { work: Work::Join(cut), parts: cut.parts(), cost }
    }

    /// The cuts worth trying, fewest parts first.
    fn candidates(&self) -> Vec<Cut<S::Material>> {
        let [firsts, seconds] = self.folder.ranks(self.material).map(|most| {
            let mut counts = COUNTS.map(|count| most.min(count.into()) as u32).to_vec();
            counts.dedup();
            counts
        });
        let pairs = firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| [a, b]));
        let mut cuts: Vec<_> =
            pairs.filter_map(|counts| Cut::new(&**self.folder, self.material, counts)).collect();
        cuts.arrange_by(|cut| cut.size());
        cuts
    }

    /// The jobs of a cut, unless one needs more than some memory.
    fn jobs(&mut self, cut: Cut<S::Material>, memory: f64) -> Option<Jobs<S>> {
        let job = |part| Some(self.part(part)).filter(|job| job.cost.memory_bytes <= memory);
        let mut jobs = cut.parts().into_iter().map(job).collect::<Option<Vec<_>>>()?;
        jobs.push(self.join(cut));
        Some(jobs)
    }

    /// The jobs of the quickest cut that fits, among those with nearly the fewest parts.
    pub(crate) fn fitting(&mut self, memory: f64) -> Option<Jobs<S>> {
        let mut fits: Vec<Jobs<S>> = Vec::new();
        for cut in self.candidates() {
            if fits.first().is_some_and(|first| 2 * cut.size() as usize > 3 * (first.len() - 1)) {
                break;
            }
            fits.extend(self.jobs(cut, memory));
        }
        let seconds = |jobs: &Jobs<S>| jobs.iter().map(|job| job.cost.seconds).sum::<f64>();
        fits.into_iter().min_by(|a, b| seconds(a).total_cmp(&seconds(b)))
    }

    /// The jobs of a cut that needs nearly the least memory, if that is well under the whole's.
    pub(crate) fn smallest(&mut self) -> Option<Jobs<S>> {
        let evenness = |cut: &Cut<_>| (cut.size(), cut.counts[0].min(cut.counts[1]));
        let finest = self.candidates().into_iter().max_by_key(evenness)?;
        let jobs = self.jobs(finest, self.whole.memory_bytes * (1.0 - LEAST_SAVING))?;
        let least = jobs.iter().map(|job| job.cost.memory_bytes).fold(0.0, f64::max);
        self.fitting(least / (1.0 - LEAST_SAVING))
    }
}
