//! A system in plain floats, and the merging of its states that multigrid needs.

use dashu_base::BitTest;

use crate::Chain;
use crate::wide::Wide;

/// The group of a state that is left out of the coarser matrix.
pub(super) const NO_GROUP: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    column: u32,
    /// Single precision is enough, as the diagonal is made from the rounded weights.
    weight: f32,
}

/// A diagonal minus positive weights.
#[derive(Default)]
pub(super) struct Matrix {
    /// For each row, where its entries left of the diagonal start, then those right of it.
    bounds: Vec<usize>,
    entries: Vec<Entry>,
    /// By how much each diagonal entry exceeds its row's weights.
    excesses: Vec<f64>,
    diagonal: Vec<f64>,
    inverse_diagonal: Vec<f64>,
}

#[inline(always)]
fn weighted_sum(entries: &[Entry], vector: &[f64]) -> f64 {
    entries.iter().map(|entry| f64::from(entry.weight) * vector[entry.column as usize]).sum()
}

impl Matrix {
    /// The matrix of a system's chain, and what each of the chain's rows was multiplied by.
    pub(super) fn of(chain: &Chain, is_transposed: bool) -> (Self, Vec<f64>) {
        let (states, weights) = (chain.states(), chain.palette(|weight| Wide::of(weight).to_f64()));
        let longest = (0..states).map(|state| chain.total(state).bit_len()).max().unwrap_or(0);
        let (mut matrix, mut scales, mut row) = (Self::default(), Vec::new(), Vec::new());
        matrix.entries.reserve(chain.arc_count());
        for state in 0..states {
            let arcs = chain.row(state).iter().filter(|arc| arc.to != state);
            let arcs = arcs.map(|arc| (arc.to, *arc.weight.pick(&weights)));
            let scale = match chain.is_symmetric {
                true => 0.5_f64.powi(longest as i32),
                false => arcs.clone().map(|arc| arc.1).sum::<f64>().recip(),
            };
            row.extend(
                arcs.clone().filter(|arc| arc.0 < states).map(|(to, weight)| (to, scale * weight)),
            );
            matrix.push(
                &mut row,
                scale * arcs.filter(|arc| arc.0 >= states).map(|arc| arc.1).sum::<f64>(),
            );
            scales.push(scale);
        }
        (if is_transposed { matrix.transposed() } else { matrix }, scales)
    }

    /// Adds a row, and empties `weights`.
    fn push(&mut self, weights: &mut Vec<(u32, f64)>, excess: f64) {
        let (row, start) = (self.size() as u32, self.entries.len());
        self.bounds.truncate(2 * self.size());
        for is_left in [true, false] {
            self.bounds.push(self.entries.len());
            let side = weights.iter().filter(|entry| (entry.0 < row) == is_left);
            self.entries
                .extend(side.map(|&(column, weight)| Entry { column, weight: weight as f32 }));
        }
        self.bounds.push(self.entries.len());
        let diagonal =
            self.entries[start..].iter().map(|entry| f64::from(entry.weight)).sum::<f64>() + excess;
        self.excesses.push(excess);
        self.diagonal.push(diagonal);
        self.inverse_diagonal.push(diagonal.recip());
        weights.clear();
    }

    fn transposed(&self) -> Self {
        let mut columns = vec![Vec::new(); self.size()];
        for row in 0..self.size() {
            for entry in self.row(row) {
                columns[entry.column as usize].push((row as u32, f64::from(entry.weight)));
            }
        }
        let mut matrix = Self::default();
        for (mut column, diagonal) in columns.into_iter().zip(&self.diagonal) {
            let excess = diagonal - column.iter().map(|entry| entry.1).sum::<f64>();
            matrix.push(&mut column, excess);
        }
        matrix
    }

    pub(super) fn size(&self) -> usize {
        self.diagonal.len()
    }

    /// About the time that one pass over the matrix takes.
    pub(super) fn cost(&self) -> usize {
        self.entries.len() + 4 * self.size()
    }

    fn row(&self, row: usize) -> &[Entry] {
        &self.entries[self.bounds[2 * row]..self.bounds[2 * row + 2]]
    }

    /// A row's entries left and right of the diagonal.
    #[inline(always)]
    fn halves(&self, row: usize) -> (&[Entry], &[Entry]) {
        let bounds = &self.bounds[2 * row..2 * row + 3];
        self.entries[bounds[0]..bounds[2]].split_at(bounds[1] - bounds[0])
    }

    /// A Gauss-Seidel sweep forwards from zero. It hands over each row's residual.
    pub(super) fn sweep_forwards(
        &self,
        right_side: &[f64],
        guess: &mut [f64],
        mut residual: impl FnMut(usize, f64),
    ) {
        for row in 0..self.size() {
            guess[row] = (right_side[row] + weighted_sum(self.halves(row).0, guess))
                * self.inverse_diagonal[row];
        }
        for row in 0..self.size() {
            residual(row, weighted_sum(self.halves(row).1, guess));
        }
    }

    /// A Gauss-Seidel sweep backwards. It leaves in `image` the matrix times the new guess.
    pub(super) fn sweep_backwards(&self, right_side: &[f64], guess: &mut [f64], image: &mut [f64]) {
        for row in (0..self.size()).rev() {
            let (left, right) = self.halves(row);
            image[row] = right_side[row] + weighted_sum(left, guess);
            guess[row] = (image[row] + weighted_sum(right, guess)) * self.inverse_diagonal[row];
        }
        for (row, image) in image.iter_mut().enumerate() {
            *image -= weighted_sum(self.halves(row).0, guess);
        }
    }

    /// Pairs each state with its strongest free neighbour, or else adds it to a neighbour's group.
    /// Returns each state's group, and the matrix of the groups.
    pub(super) fn coarsen(&self) -> (Vec<u32>, Self) {
        /// A partner must pull at least this share as hard as the strongest neighbour.
        const STRONG: f32 = 0.25;
        /// Sweeps alone settle a state that loses this share of its weight.
        const LEAKY: f64 = 0.6;
        let (mut groups, mut count) = (vec![NO_GROUP; self.size()], 0);
        let is_leaky = |row: usize| {
            self.row(row).is_empty() || self.excesses[row] > LEAKY * self.diagonal[row]
        };
        let stronger = |a: Entry, b: Entry| if b.weight > a.weight { b } else { a };
        for row in (0..self.size()).filter(|&row| !is_leaky(row)) {
            let neighbours = self.row(row).iter().copied();
            let Some(strongest) =
                neighbours.clone().reduce(stronger).filter(|_| groups[row] == NO_GROUP)
            else {
                continue;
            };
            let free = neighbours
                .filter(|entry| groups[entry.column as usize] == NO_GROUP)
                .reduce(stronger);
            match free.filter(|free| free.weight >= STRONG * strongest.weight) {
                Some(partner) => {
                    (groups[row], groups[partner.column as usize]) = (count, count);
                    count += 1;
                }
                None => groups[row] = groups[strongest.column as usize],
            }
        }
        let coarse = self.merged(&groups, count as usize);
        (groups, coarse)
    }

    fn merged(&self, groups: &[u32], count: usize) -> Self {
        // The members of each group, as linked lists.
        let (mut firsts, mut nexts) = (vec![usize::MAX; count], vec![usize::MAX; self.size()]);
        for (row, &group) in groups.iter().enumerate().rev().filter(|member| *member.1 != NO_GROUP)
        {
            nexts[row] = std::mem::replace(&mut firsts[group as usize], row);
        }
        let (mut matrix, mut weights) = (Self::default(), Vec::new());
        let mut slots = vec![usize::MAX; count];
        for (own, mut row) in (0..).zip(firsts) {
            let mut excess = 0.0;
            while row != usize::MAX {
                excess += self.excesses[row];
                for entry in self.row(row) {
                    let (group, weight) = (groups[entry.column as usize], f64::from(entry.weight));
                    if group == NO_GROUP {
                        excess += weight;
                    } else if group != own {
                        match weights.get_mut(slots[group as usize]) {
                            Some((column, sum)) if *column == group => *sum += weight,
                            _ => {
                                slots[group as usize] = weights.len();
                                weights.push((group, weight));
                            }
                        }
                    }
                }
                row = nexts[row];
            }
            matrix.push(&mut weights, excess);
        }
        matrix
    }
}
