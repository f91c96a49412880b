//! Decides which tables to build, in which order, and what that will cost.

use foregone_core::{Arrange, Budget, Cost, Error, ErrorKind, excerpt};
use rustc_hash::FxHashSet;

use crate::cutter::Cutter;
use crate::{Folder, Method, Part, Scheme, Work};

/// Estimates are rough and finished tables are kept, so a build may start with this much less
/// time than it is thought to need.
pub const OPTIMISM: f64 = 1.5;

/// One step of a plan.
#[derive(Clone, Debug)]
pub struct Job<M> {
    /// What it does.
    pub work: Work<M>,
    /// The parts that it reads.
    pub parts: Vec<Part<M>>,
    /// What it will need.
    pub cost: Cost,
}

/// The tables that a folder lacks.
#[derive(Clone, Debug)]
pub struct Plan<M> {
    /// Each after those that it depends on.
    pub jobs: Vec<Job<M>>,
    /// Whether every table is small enough to exist. If not, the cost is only a floor.
    pub is_possible: bool,
    /// The pieces in the largest table of the build.
    pub(crate) goal: u32,
    /// Whether it is one job of a build, whose others are done elsewhere.
    pub(crate) is_one_job: bool,
}

impl<M> Plan<M> {
    /// Whether it can be carried out in some seconds, and in the memory of a budget.
    pub fn fits(&self, seconds: f64, budget: &Budget) -> bool {
        self.is_possible && self.cost().fits(seconds, budget)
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

fn whole<M>(material: M, cost: Cost) -> Job<M> {
    Job { work: Work::Whole(material), parts: Vec::new(), cost }
}

impl<S: Scheme> Folder<S> {
    /// The tables that some work reads, and those that it writes.
    pub fn tables_of(&self, work: Work<S::Material>) -> [Vec<S::Slice>; 2] {
        match work {
            Work::Whole(material) => [self.exits(material), self.slices(material)],
            Work::Part(part) => [self.exits(part.cut.material), Vec::new()],
            Work::Join(cut) => [Vec::new(), self.slices(cut.material)],
        }
    }

    /// The materials of some positions, each once, those of fewest pieces first.
    pub fn materials<'a>(
        &self,
        positions: impl IntoIterator<Item = &'a S::Position>,
    ) -> Vec<S::Material> {
        let all = positions.into_iter().map(|it| self.material(self.slice_of(it)));
        let mut materials = Vec::from_iter(FxHashSet::from_iter(all));
        materials.arrange_by(|&material| S::pieces(material));
        materials
    }

    /// Plans those of some materials, in building order, that are missing.
    pub fn plan(&self, materials: Vec<S::Material>) -> Plan<S::Material> {
        self.plan_towards(materials, 0)
    }

    /// The same, for a build that goes on to some pieces.
    fn plan_towards(&self, mut materials: Vec<S::Material>, goal: u32) -> Plan<S::Material> {
        let goal = materials.iter().map(|&it| S::pieces(it)).fold(goal, u32::max);
        let folder = self.aimed_at(goal);
        materials.retain(|&material| !self.has_all(material));
        let mut jobs: Vec<_> =
            materials.iter().map(|&it| whole(it, folder.cost(it, self.method))).collect();
        S::add_scratch_costs(&folder, &mut jobs);
        Plan {
            jobs,
            is_possible: materials.iter().all(|&it| self.can_store(it)),
            goal,
            is_one_job: false,
        }
    }

    /// Plans the tables of up to so many pieces that play can reach from some materials.
    pub fn plan_below(&self, roots: &[S::Material], most_pieces: u32) -> Plan<S::Material> {
        let mut too_large = roots.to_vec();
        too_large.retain(|&root| S::pieces(root) <= most_pieces && !self.can_store(root));
        if let Some(job) = too_large.iter().find_map(|&it| Some(whole(it, self.least_cost(it)?))) {
            return Plan { jobs: vec![job], is_possible: false, goal: 0, is_one_job: false };
        }
        let most = roots.iter().map(|&root| S::pieces(root)).max().unwrap_or(0);
        let mut materials = self.up_to(most.min(most_pieces).min(S::MOST_PIECES));
        materials.retain(|&it| roots.iter().any(|&root| self.can_reach(root, it)));
        self.plan([materials, too_large].concat())
    }

    /// Plans every table that play can reach from some materials.
    pub fn plan_from(&self, roots: &[S::Material]) -> Plan<S::Material> {
        self.plan_below(roots, u32::MAX)
    }

    /// Plans for as many of some positions as a budget allows, those of fewest pieces first.
    pub fn plan_many(
        &self,
        positions: &[&S::Position],
        budget: &Budget,
    ) -> Option<Plan<S::Material>> {
        let materials = self.materials(positions.iter().copied());
        let up_to = |pieces| &materials[..materials.partition_point(|&it| S::pieces(it) <= pieces)];
        let mut sizes: Vec<_> = materials.iter().map(|&material| S::pieces(material)).collect();
        sizes.dedup();
        let plans = sizes.into_iter().map(|pieces| self.plan_from(up_to(pieces)));
        plans.take_while(|plan| plan.fits(OPTIMISM * budget.seconds_left(), budget)).last()
    }

    /// Plans the job with a name, unless it is done, for a build that goes on to some pieces. It
    /// also gives the job's material.
    pub fn plan_job(
        &self,
        name: &str,
        goal: u32,
    ) -> Result<(Plan<S::Material>, S::Material), Error> {
        let work = Work::from_name(&**self, name).ok_or_else(|| {
            Error::input(format!("there is no job called `{}`", excerpt(name)), S::JOB_NAMES)
        })?;
        if !self.includes(work.material()) {
            let cause = format!("a side has more pieces in {name} than the tables may");
            return Err(Error::input(cause, "allow more pieces a side"));
        }
        let mut plan = Plan { is_one_job: true, ..self.plan_towards(vec![work.material()], goal) };
        match work {
            Work::Whole(_) => {}
            _ if self.method == Method::General => {
                let cause = "the general builder cannot work in parts";
                return Err(Error::input(cause, "build the whole table"));
            }
            Work::Part(part) => plan.jobs = vec![Cutter::new(self, work.material()).part(part)],
            Work::Join(cut) => plan.jobs = vec![Cutter::new(self, work.material()).join(cut)],
        }
        plan.jobs.retain(|job| !self.has_done(job.work));
        let mut parts = plan.jobs.iter().flat_map(|job| &job.parts).map(|&it| Work::Part(it));
        if let Some(part) = parts.find(|&it| !self.has_done(it)) {
            let cause = format!("{name} comes after {}, which is not done", part.name(&**self));
            return Err(Error::new(ErrorKind::Table, cause)
                .with_fix("do the jobs in the order of the plan"));
        }
        Ok((plan, work.material()))
    }

    /// Cuts each material that needs more than `memory` into parts that fit it, or failing that
    /// into parts that come near.
    pub fn cut_to_fit(&self, plan: Plan<S::Material>, memory: u64) -> Plan<S::Material> {
        let can_cut = self.method != Method::General && plan.is_possible;
        let cut = |job: Job<_>| match job.work {
            Work::Whole(material) if can_cut && job.cost.memory_bytes > memory as f64 => {
                let mut cutter = Cutter::new(self, material);
                cutter.fitting(memory as f64).or_else(|| cutter.smallest()).unwrap_or(vec![job])
            }
            _ => vec![job],
        };
        let jobs = plan.jobs.into_iter().flat_map(cut).filter(|job| !self.has_done(job.work));
        Plan { jobs: jobs.collect(), ..plan }
    }
}
