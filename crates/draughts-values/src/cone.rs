//! Solves in memory just the values that some positions can reach.

use std::cmp::Ordering;
use std::sync::Arc;
use std::time::Instant;

use foregone_core::simd::Instructions;
use foregone_core::{Arrange, Bounds, Budget, Cost, Meter, Outcome, Stop, in_limits};
use foregone_draughts::{Form, Piece, Position, Side, Sparse};
use foregone_draughts_tables::{Material, Slice};
use foregone_store::packed::{Effort, Packed};
use foregone_tablebase::{Method, Scheme};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::anchor::Anchor;
use crate::army::{ABSENT, Army};
use crate::build::{CACHE_SHARE, instructions};
use crate::conversion::{SMALL_TILE, Tile};
use crate::cost::Shape;
use crate::kernel::{Job, Kept, Levels, Shelf, Shelves, Solved};
use crate::reader::material_of;
use crate::scope::Scope;
use crate::{Folder, Reader};

/// The share of the time left for work after which a search may still be needed.
const MOST_SHARE: f64 = 0.6;

/// The materials of a cone, and what solving them will need.
pub struct ConePlan {
    scope: Arc<Scope>,
    method: Method,
    /// The one root, if there is only one.
    root: Option<Position>,
    /// Each after those that it leads to, with the memory that is in use while it is solved.
    jobs: Vec<(Material, Cost)>,
    /// The rows that are kept of each slice, and the last job that reads them.
    kept: FxHashMap<Slice, (Kept, usize)>,
}

/// The values of a cone.
pub struct Cone {
    /// Reads them.
    pub values: Arc<Reader>,
    /// If the largest materials did not fit, what each side can hold with an anchor.
    anchored: Vec<(Side, Reader)>,
    instructions: Instructions,
    /// The sheets of the materials with large tiles, and all that they lead to.
    shelves: FxHashMap<Slice, Shelf>,
}

impl ConePlan {
    /// None if a material is too large to exist, or the cone is clearly too much for some seconds.
    pub fn new(folder: &Folder, roots: &[Position], seconds: f64) -> Option<Self> {
        // Listing the men's placements takes a while, so a material that has none is judged first.
        let is_in_reach = |&top: &Material| {
            let [black, white] = Side::BOTH.map(|side| top.side_pieces(side));
            let kings = Material([0, black.max(white).saturating_sub(1), 0, black.min(white)]);
            folder.can_store(top) && folder.cost(kings, folder.method).seconds <= seconds
        };
        let tops = Some(FxHashSet::from_iter(roots.iter().map(Material::of)));
        let tops = tops.filter(|it| !it.is_empty() && it.iter().all(is_in_reach))?;
        let (whole, game) = (folder.scope()?, folder.game());
        let army = |root, side| Army::of(&whole.geometry, game, root, side);
        let armies = roots.iter().map(|it| Some([army(it, Side::Black)?, army(it, Side::White)?]));
        let (armies, all) =
            (armies.collect::<Option<_>>()?, tops.iter().flat_map(|it| it.descendants()));
        let mut materials = Vec::from_iter(FxHashSet::from_iter(all));
        let board = game.rules().board;
        materials.retain(|it| it.with_turn(Side::Black).cells(board) > 0.0);
        materials.arrange_by(|&it| {
            (it.pieces(), it.side_pieces(Side::Black), it.count(Piece::man(Side::Black)), it)
        });
        let root = roots.first().filter(|_| roots.len() == 1).cloned();
        Self::of(Scope::new(*game.rules(), armies), &materials, folder.method, root)
    }

    fn of(
        scope: Scope,
        materials: &[Material],
        method: Method,
        root: Option<Position>,
    ) -> Option<Self> {
        let scope = Arc::new(scope);
        let shapes: Vec<_> = materials.iter().map(|&it| Shape::of(&scope, it)).collect();
        shapes.iter().all(Shape::can_exist).then_some(())?;

        let mut kept = FxHashMap::default();
        for (step, (&material, shape)) in materials.iter().zip(&shapes).enumerate() {
            // Counting the moves of a large tile reads its own material again, and all its exits.
            let is_large = shape.tile_cells() > SMALL_TILE;
            let own = Side::BOTH
                .map(|side| (material.with_turn(side), Kept::Whole))
                .into_iter()
                .filter(|_| is_large);
            let rows = |exit: Slice| {
                if exit.material.pieces() < material.pieces() { Kept::Whole } else { Kept::Crowned }
            };
            for (slice, rows) in material.exits().into_iter().map(|it| (it, rows(it))).chain(own) {
                let entry = kept.entry(slice).or_insert((rows, 0));
                *entry = (rows.max(entry.0), entry.1.max(if is_large { usize::MAX } else { step }));
            }
        }
        let (mut jobs, mut held, mut tables) = (Vec::new(), Vec::new(), 0.0);
        for (step, (&material, shape)) in materials.iter().zip(&shapes).enumerate() {
            let own = |side| {
                kept.get(&material.with_turn(side))
                    .map(|&(rows, last)| (last, shape.kept_bytes(side, rows)))
            };
            held.extend(Side::BOTH.into_iter().filter_map(own));
            held.retain(|it| it.0 >= step);
            let cost = shape.cost(method);
            let memory_bytes = cost.memory_bytes + tables + held.iter().map(|it| it.1).sum::<f64>();
            tables += cost.disk_bytes;
            jobs.push((material, Cost { memory_bytes, disk_bytes: 0.0, ..cost }));
        }
        drop(shapes);
        Some(Self { scope, method, root, jobs, kept })
    }

    /// What it will need.
    pub fn cost(&self) -> Cost {
        self.jobs.iter().fold(Cost::default(), |total, (_, cost)| Cost {
            cells: total.cells + cost.cells,
            seconds: total.seconds + cost.seconds,
            memory_bytes: total.memory_bytes.max(cost.memory_bytes),
            ..total
        })
    }

    /// Whether the materials of so many pieces are worth starting on, if their seconds are to be
    /// multiplied by a `pace`. Unless all the rest fit too, they must leave time for a search.
    fn can_start(&self, pieces: u32, pace: f64, seconds_left: f64, budget: &Budget) -> bool {
        let fits = |most_pieces: u32, seconds: f64| {
            let jobs =
                || self.jobs.iter().filter(|it| (pieces..=most_pieces).contains(&it.0.pieces()));
            jobs().all(|it| it.1.fits(f64::INFINITY, budget))
                && pace * jobs().map(|it| it.1.seconds).sum::<f64>() <= seconds
        };
        fits(u32::MAX, seconds_left) || fits(pieces, MOST_SHARE * seconds_left)
    }

    /// The pieces in the largest material that [`ConePlan::solve`] is expected to reach.
    pub fn reach(&self, budget: &Budget) -> u32 {
        let (mut seconds_left, mut reach) = (budget.seconds_left(), 0);
        for (material, cost) in &self.jobs {
            if material.pieces() > reach
                && !self.can_start(material.pieces(), 1.0, seconds_left, budget)
            {
                break;
            }
            (seconds_left, reach) = (seconds_left - cost.seconds, material.pieces());
        }
        reach
    }

    /// Solves it, the fewest pieces first. It leaves out the largest materials if the pace so far
    /// says that they will not fit, and then tries them with anchors.
    pub fn solve(self, budget: &Budget) -> Result<Cone, Stop> {
        self.solve_up_to(u32::MAX, budget)
    }

    /// The same, but the materials of over so many pieces are never solved whole.
    pub fn solve_up_to(self, most_pieces: u32, budget: &Budget) -> Result<Cone, Stop> {
        let mut work = Work::new(budget, instructions(self.method));
        let (meter, mut reach, mut anchored) =
            (Meter::new(self.cost().seconds, budget), 0, Vec::new());
        for (step, &(material, _)) in self.jobs.iter().enumerate() {
            let fits =
                || self.can_start(material.pieces(), work.pace(), budget.seconds_left(), budget);
            if material.pieces() > most_pieces || (material.pieces() > reach && !fits()) {
                anchored = self.hold(&self.jobs[step..], &mut work)?;
                work.shelves.clear();
                break;
            }
            reach = material.pieces();
            work.solve(&self, step, &meter)?;
            work.shelves.retain(|slice, _| self.kept[slice].1 > step);
        }
        let values = Arc::new(work.reader(self.scope));
        Ok(Cone { values, anchored, instructions: work.instructions, shelves: work.shelves })
    }

    /// Looks for an anchor with which each side holds the root, if only its own pieces are `left`.
    fn hold(
        &self,
        left: &[(Material, Cost)],
        work: &mut Work,
    ) -> Result<Vec<(Side, Reader)>, Stop> {
        let is_whole = |root: &&Position| left[0].0.pieces() as usize == root.pieces().len();
        let Some(root) = self.root.as_ref().filter(is_whole) else { return Ok(Vec::new()) };
        let (game, budget, mut held) =
            (Sparse::new(self.scope.geometry.rules), work.budget, Vec::new());
        for anchor in Anchor::all(&self.scope.geometry, &self.scope.roots[0]) {
            let side = anchor.side;
            let materials = left.iter().map(|it| it.0).filter(|it| it.count(Piece::man(side)) > 0);
            let (scope, materials) = (self.scope.anchored(anchor), Vec::from_iter(materials));
            let seconds = budget.seconds_left() * if held.is_empty() { MOST_SHARE } else { 1.0 };
            let is_wanted = |plan: &Self| {
                held.iter().all(|it: &(Side, _)| it.0 != side)
                    && plan.cost().fits(seconds / work.pace(), budget)
            };
            let Some(plan) = Self::of(scope, &materials, self.method, None).filter(is_wanted)
            else {
                continue;
            };
            let Some(values) = in_limits(work.solve_on_top(plan))? else { break };
            let value = values
                .value(&game, root)?
                .map(|it| if side == root.to_move() { it } else { it.reverse() });
            held.extend(value.is_some_and(Ordering::is_ge).then_some((side, values)));
            if value == Some(Ordering::Greater) {
                break;
            }
        }
        Ok(held)
    }
}

/// What has been solved of a cone.
struct Work<'a> {
    budget: &'a Budget,
    instructions: Instructions,
    shelves: FxHashMap<Slice, Shelf>,
    tables: Vec<(Slice, Arc<Packed>)>,
    started: Instant,
    /// The seconds that it was expected to take.
    expected: f64,
}

impl<'a> Work<'a> {
    fn new(budget: &'a Budget, instructions: Instructions) -> Self {
        let (shelves, tables) = Default::default();
        Self { budget, instructions, shelves, tables, started: Instant::now(), expected: 0.0 }
    }

    /// The true seconds for each that is expected.
    fn pace(&self) -> f64 {
        /// The estimate counts for this many seconds of measurement.
        const PRIOR_SECONDS: f64 = 2.0;
        (self.started.elapsed().as_secs_f64() + PRIOR_SECONDS) / (self.expected + PRIOR_SECONDS)
    }

    fn solve(&mut self, plan: &ConePlan, step: usize, meter: &Meter) -> Result<(), Stop> {
        let ((material, cost), scope) = (plan.jobs[step], &*plan.scope);
        let name = material.with_turn(Side::Black).pieces_name();
        let stage =
            &meter.stage(format!("solving the values of {name} that play can reach"), cost.seconds);
        let spare = (self.budget.memory as f64 - cost.memory_bytes).max(0.0);
        let cache_bytes = Shape::of(scope, material).least_cache() + CACHE_SHARE * spare;
        let shelves = &Shelves::new(&self.shelves, cache_bytes as u64);
        let wanted = &|slice| (Some(Effort::Quickest), plan.kept.get(&slice).map(|it| it.0));
        let solved =
            self.instructions.run_on_bits(Job { scope, material, shelves, wanted, stage })?;
        for Solved { slice, table, kept } in solved {
            self.tables.extend(table.map(|it| (slice, Packed::Memory(it.0).into())));
            self.shelves.extend(kept.map(|(sheets, rows)| {
                (slice, Shelf::new(scope, slice, rows, Packed::Memory(sheets)))
            }));
        }
        self.expected += cost.seconds;
        Ok(())
    }

    /// The values of another plan that is built on these, which stay as they were.
    fn solve_on_top(&mut self, plan: ConePlan) -> Result<Reader, Stop> {
        let (meter, tables) = (Meter::new(plan.cost().seconds, self.budget), self.tables.len());
        let solved = (0..plan.jobs.len()).try_for_each(|step| self.solve(&plan, step, &meter));
        self.shelves.retain(|slice, _| plan.jobs.iter().all(|it| it.0 != slice.material));
        let values = self.reader(plan.scope);
        self.tables.truncate(tables);
        solved.map(|()| values)
    }

    fn reader(&self, scope: Arc<Scope>) -> Reader {
        Reader::in_memory(scope, self.tables.clone(), self.instructions, self.budget.memory / 16)
    }
}

impl Cone {
    /// What the anchors prove of a position: that one side, or each, does not lose.
    pub fn held<F: Form>(&self, form: &F, position: &F::Position) -> Result<Bounds, Stop> {
        let mut bounds = Bounds::UNKNOWN;
        for (side, values) in &self.anchored {
            match (values.value(form, position)?, *side == F::to_move(position)) {
                (Some(Ordering::Equal | Ordering::Greater), true) => bounds.least = Outcome::Draw,
                (Some(Ordering::Equal | Ordering::Less), false) => bounds.most = Outcome::Draw,
                _ => {}
            }
        }
        Ok(bounds)
    }

    /// Whether it can count a position's tile, which must be large.
    pub fn can_count<F: Form>(&self, form: &F, position: &F::Position) -> bool {
        let scope = &self.values.scope;
        self.values.armies(form, position).is_some_and(|armies| {
            let (material, geometry) = (material_of(&armies), &scope.geometry);
            let is_in = |side| {
                scope.armies(material, side).index(geometry, &armies[side as usize]) != ABSENT
            };
            self.shelves.contains_key(&material.with_turn(Side::Black))
                && Side::BOTH.into_iter().all(is_in)
        })
    }

    /// Counts the moves to a conversion all over a position's tile.
    pub fn tile<F: Form>(
        &self,
        form: &F,
        position: &F::Position,
        winner: Side,
        budget: &Budget,
    ) -> Result<Tile, Stop> {
        let (scope, armies) =
            (&self.values.scope, self.values.armies(form, position).ok_or(Stop::OutOfMemory)?);
        let shelves = Shelves::new(&self.shelves, budget.memory / 8);
        let levels = Levels::count(
            (scope, &shelves),
            (material_of(&armies), armies),
            winner,
            self.instructions,
            budget,
        )?;
        Ok(Tile { scope: scope.clone(), levels })
    }
}
