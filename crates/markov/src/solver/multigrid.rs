//! Approximate solutions by aggregation multigrid with Krylov cycles, after Notay's method.
//!
//! Sweeps remove the error that varies from state to state. The rest is smooth, so a smaller
//! system of groups of states removes it, and so on down.

use foregone_core::{Budget, Stop};

use super::matrix::{Matrix, NO_GROUP};

/// Rounds of pairing from one level to the next.
const PAIRINGS: usize = 3;
/// The search directions that are kept apart. A symmetric matrix needs only the last.
const KEPT_DIRECTIONS: usize = 8;
/// A solve is given up when this many iterations have not halved the residual.
const PATIENCE: usize = 30;

struct Level {
    matrix: Matrix,
    /// Each state's place in the next level.
    groups: Vec<u32>,
    /// The Krylov steps to take here when the level above asks: two, if that is cheap enough.
    steps: usize,
    spare: Spare,
}

/// Vectors of one size that are kept between cycles, as fresh memory is slow.
#[derive(Default)]
struct Spare(Vec<Vec<f64>>);

impl Spare {
    /// A vector with anything in it.
    fn take(&mut self, size: usize) -> Vec<f64> {
        self.0.pop().unwrap_or_else(|| vec![0.0; size])
    }
}

/// A search direction, its product with the matrix, and the square of its length.
struct Direction {
    vector: Vec<f64>,
    image: Vec<f64>,
    square: f64,
}

pub(super) struct Multigrid {
    levels: Vec<Level>,
    is_symmetric: bool,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|at| sums[at] + a[at] * b[at]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

fn add_multiple(sum: &mut [f64], factor: f64, term: &[f64]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += factor * term);
}

impl Multigrid {
    pub(super) fn new(
        mut matrix: Matrix,
        is_symmetric: bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (mut levels, mut steps) = (Vec::new(), 1);
        while matrix.size() > 0 {
            budget.check()?;
            let (mut groups, mut coarse) = matrix.coarsen();
            for _ in 1..PAIRINGS {
                if coarse.size() < 100 {
                    break;
                }
                let (again, coarser) = coarse.coarsen();
                groups
                    .iter_mut()
                    .filter(|group| **group != NO_GROUP)
                    .for_each(|group| *group = again[*group as usize]);
                coarse = coarser;
            }
            let next_steps = if 5 * coarse.cost() < 2 * matrix.cost() { 2 } else { 1 };
            levels.push(Level { matrix, groups, steps, spare: Spare::default() });
            (matrix, steps) = (coarse, next_steps);
        }
        Ok(Self { levels, is_symmetric })
    }

    /// A solution whose residual is about `gain` times the right side.
    pub(super) fn solve(
        &mut self,
        mut residual: Vec<f64>,
        gain: f64,
        budget: &Budget,
    ) -> Result<Vec<f64>, Stop> {
        let mut solution = vec![0.0; residual.len()];
        let size = |residual: &[f64]| dot(residual, residual).sqrt();
        let first = size(&residual);
        let (mut best, mut idle, mut halt) = (f64::INFINITY, 0, Ok(()));
        krylov(&mut self.levels, self.is_symmetric, &mut residual, &mut solution, |residual| {
            let now = size(residual);
            (best, idle) = if now < best / 2.0 { (now, 0) } else { (best, idle + 1) };
            halt = budget.check();
            now > gain * first && idle < PATIENCE && halt.is_ok()
        });
        halt?;
        let has_helped =
            size(&residual) <= first / 2.0 && solution.iter().all(|entry| entry.is_finite());
        if has_helped { Ok(solution) } else { Err(Stop::NotConverged) }
    }
}

/// Adds to `solution` the best multiple of one cycle after another, while `goes_on` says so. This
/// is flexible conjugate gradients for a symmetric matrix, and conjugate residuals for any other.
fn krylov(
    levels: &mut [Level],
    is_symmetric: bool,
    residual: &mut [f64],
    solution: &mut [f64],
    mut goes_on: impl FnMut(&[f64]) -> bool,
) {
    let mut earlier: Vec<Direction> = Vec::new();
    while !levels.is_empty() {
        let (mut vector, mut image) = cycle(levels, is_symmetric, residual);
        for old in &earlier {
            let overlap = dot(if is_symmetric { &vector } else { &image }, &old.image) / old.square;
            add_multiple(&mut vector, -overlap, &old.vector);
            add_multiple(&mut image, -overlap, &old.image);
        }
        let probe = if is_symmetric { &vector } else { &image };
        let (square, pull) = (dot(probe, &image), dot(probe, residual));
        let is_useful = square > 0.0 && (pull / square).is_finite();
        if is_useful {
            add_multiple(solution, pull / square, &vector);
            add_multiple(residual, -pull / square, &image);
        }
        earlier.push(Direction { vector, image, square });
        if !is_useful || !goes_on(residual) {
            break;
        }
        if earlier.len() > if is_symmetric { 1 } else { KEPT_DIRECTIONS } {
            let oldest = earlier.remove(0);
            levels[0].spare.0.extend([oldest.vector, oldest.image]);
        }
    }
    for Direction { vector, image, .. } in earlier {
        levels[0].spare.0.extend([vector, image]);
    }
}

/// A rough solution on the first level, and its product with the matrix.
fn cycle(levels: &mut [Level], is_symmetric: bool, right_side: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let (level, below) = levels.split_at_mut(1);
    let Level { matrix, groups, spare, .. } = &mut level[0];
    let (mut guess, mut image) = (spare.take(matrix.size()), spare.take(matrix.size()));
    let (size, mut steps) = below.first().map_or((0, 0), |next| (next.matrix.size(), next.steps));
    let (mut residual, mut correction) = (vec![0.0; size], vec![0.0; size]);
    matrix.sweep_forwards(right_side, &mut guess, |row, rest| {
        if let Some(sum) = residual.get_mut(groups[row] as usize) {
            *sum += rest;
        }
    });
    let another_step: &mut dyn FnMut(&[f64]) -> bool = &mut |_| {
        steps -= 1;
        steps > 0
    };
    krylov(below, is_symmetric, &mut residual, &mut correction, another_step);
    for (entry, &group) in guess.iter_mut().zip(groups.iter()) {
        *entry += correction.get(group as usize).unwrap_or(&0.0);
    }
    matrix.sweep_backwards(right_side, &mut guess, &mut image);
    (guess, image)
}
