//! Derives a game's symmetries: the ways to relabel its cells that change no rule.
//!
//! On squares the candidates are the turns, reflections and, where edges are joined, shifts. With
//! listed lines, the drawing means nothing, so every relabelling is a candidate.

use std::sync::Arc;

use foregone_core::Arrange;
use rustc_hash::FxHashSet;

use crate::board::Cell;
use crate::rules::Rules;

/// Past these, the search keeps one more point still, which leaves a smaller group.
const MOST_RELABELLINGS: usize = 5040;
const MOST_STEPS: usize = 2_000_000;

/// Where each cell goes.
type Map = Vec<Cell>;

impl Rules {
    /// The group of symmetries, with the identity first.
    pub(crate) fn symmetries(&self) -> &Arc<Vec<Map>> {
        self.symmetries.get_or_init(|| {
            let mut maps = if self.listed_lines.is_some() || self.board.size.is_none() {
                self.relabellings()
            } else {
                self.motions()
            };
            maps.arrange();
            maps.dedup();
            Arc::new(maps)
        })
    }

    fn is_symmetry(&self, map: &[Cell]) -> bool {
        let mapped =
            |cells: &[Cell]| cells.iter().map(|&cell| map[usize::from(cell)]).collect::<Vec<_>>();
        let as_set = |cells: &[Cell]| {
            let mut set = mapped(cells);
            set.arrange();
            set
        };
        let keeps_columns = || {
            let columns: FxHashSet<Vec<_>> =
                self.columns.iter().map(|column| column.clone().collect()).collect();
            columns.iter().all(|column| columns.contains(&mapped(column)))
        };
        let keeps_side = |side: &crate::rules::Side| {
            as_set(&side.region) == side.region
                && side.steps.iter().zip(map).all(|(steps, &to)| {
                    let image = &side.steps[usize::from(to)];
                    as_set(&steps.leaps) == image.leaps
                        && steps.rides.iter().all(|ride| image.rides.contains(&mapped(ride)))
                })
        };
        self.lines.iter().all(|line| self.lines.binary_search(&as_set(line)).is_ok())
            && (!self.has_gravity() || keeps_columns())
            && self.sides.iter().all(keeps_side)
    }

    fn motions(&self) -> Vec<Map> {
        let board = &self.board;
        let size = board.size.unwrap_or_default().map(|side| side as i64);
        let motion = |turn, shift| board.motion(turn, shift);
        let is_symmetry =
            |turn, shift| motion(turn, shift).is_some_and(|map| self.is_symmetry(&map));
        let turns = if size[0] == size[1] && board.wraps[0] == board.wraps[1] { 8 } else { 4 };
        let shifts = [0, 1].map(|axis| if board.wraps[axis] { size[axis] } else { 1 });
        // Where one step along an axis is a symmetry, shifts along it need no test of their own.
        let is_free = [[1, 0], [0, 1]].map(|step| is_symmetry(0, step));
        let mut maps = Vec::new();
        for turn in 0..turns {
            let mut passed = FxHashSet::default();
            for shift in (0..shifts[0] * shifts[1]).map(|at| [at / shifts[1], at % shifts[1]]) {
                let tested = [0, 1].map(|axis| if is_free[axis] { 0 } else { shift[axis] });
                if passed.contains(&tested) || (tested == shift && is_symmetry(turn, shift)) {
                    passed.insert(tested);
                    maps.extend(motion(turn, shift));
                }
            }
        }
        maps
    }

    fn relabellings(&self) -> Vec<Map> {
        let cells = self.board.cells().len();
        // What each pair of cells has in common. A symmetry must keep it, which prunes the search.
        let mut ties = vec![vec![0_u32; cells]; cells];
        let mut tie = |a: Cell, b: Cell, kind: u32| ties[usize::from(a)][usize::from(b)] += kind;
        for line in &self.lines {
            line.iter().for_each(|&a| {
                line.iter().take(if line.len() > 32 { 0 } else { 32 }).for_each(|&b| tie(a, b, 16))
            });
        }
        for (side, kind) in self.sides.iter().zip([1, 2]) {
            side.region.iter().for_each(|&cell| tie(cell, cell, 4 * kind));
            self.board
                .cells()
                .zip(&side.steps)
                .for_each(|(a, steps)| steps.leaps.iter().for_each(|&b| tie(a, b, kind)));
        }
        relabellings(&ties, cells + self.lines.len(), &|map| self.is_symmetry(map))
    }
}

/// The maps that keep what each pair of cells has in common, and pass a test of so many steps.
pub fn relabellings(
    ties: &[Vec<u32>],
    test_steps: usize,
    test: &dyn Fn(&[Cell]) -> bool,
) -> Vec<Map> {
    let cells = ties.len();
    // Tied cells are taken one after another, so that a wrong choice shows early.
    let mut order: Vec<usize> = Vec::new();
    let mut pull = vec![1_usize; cells];
    while let Some(next) =
        (0..cells).filter(|&cell| pull[cell] > 0).max_by_key(|&cell| (pull[cell], !cell))
    {
        order.push(next);
        pull[next] = 0;
        pull.iter_mut()
            .zip(&ties[next])
            .filter(|(pull, tie)| **pull > 0 && **tie > 0)
            .for_each(|(pull, _)| *pull += 1);
    }
    let mut still = 0;
    loop {
        let mut search = Relabelling {
            test,
            test_steps,
            ties,
            order: &order,
            still,
            map: vec![0; cells],
            is_used: vec![false; cells],
            steps: 0,
            found: Vec::new(),
        };
        if search.extend(0) || still == cells {
            return search.found.into_iter().chain([(0..cells as Cell).collect()]).collect();
        }
        still = (still + 1 + still / 2).min(cells);
    }
}

struct Relabelling<'a> {
    test: &'a dyn Fn(&[Cell]) -> bool,
    test_steps: usize,
    ties: &'a [Vec<u32>],
    order: &'a [usize],
    /// The first cells of the order, which must stay where they are.
    still: usize,
    map: Map,
    is_used: Vec<bool>,
    steps: usize,
    found: Vec<Map>,
}

impl Relabelling<'_> {
    /// Tries every image for the next cell, and says whether that kept within the limits.
    fn extend(&mut self, done: usize) -> bool {
        let Some(&cell) = self.order.get(done) else {
            self.steps += self.test_steps;
            self.found.extend((self.test)(&self.map).then(|| self.map.clone()));
            return self.found.len() <= MOST_RELABELLINGS;
        };
        for image in if done < self.still { cell..cell + 1 } else { 0..self.map.len() } {
            self.steps += 1;
            self.map[cell] = image as Cell;
            let agrees = |&other: &usize| {
                let moved = usize::from(self.map[other]);
                (self.ties[cell][other], self.ties[other][cell])
                    == (self.ties[image][moved], self.ties[moved][image])
            };
            if self.is_used[image] || !self.order[..=done].iter().rev().all(agrees) {
                continue;
            }
            self.is_used[image] = true;
            if self.steps > MOST_STEPS || !self.extend(done + 1) {
                return false;
            }
            self.is_used[image] = false;
        }
        true
    }
}
