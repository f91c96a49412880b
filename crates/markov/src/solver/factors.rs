//! Sparse elimination of one block, without subtraction (Grassmann, Taksar and Heyman).
//!
//! Eliminating a state reroutes the arcs through it. A pivot is the weight that leaves its state,
//! found as a sum, so rounding errors never cancel digits and no pivot need be chosen.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use dashu_int::UBig;
use foregone_core::Stop;

use super::Effort;
use crate::Chain;

/// Numbers with sums, products and inverses.
pub(crate) trait Arithmetic {
    type Number: Copy;
    /// A sum of products that has not been reduced yet.
    type Sum: Copy;
    const ZERO: Self::Sum;
    /// The work of one [`Arithmetic::add_product`].
    const COST: f64;

    fn convert(&self, number: &UBig) -> Self::Number;
    fn add(&self, sum: &mut Self::Sum, term: Self::Number);
    fn add_product(&self, sum: &mut Self::Sum, a: Self::Number, b: Self::Number);
    fn finish(&self, sum: Self::Sum) -> Self::Number;
    fn inverse(&self, number: Self::Number) -> Option<Self::Number>;

    #[inline(always)]
    fn product(&self, a: Self::Number, b: Self::Number) -> Self::Number {
        let mut sum = Self::ZERO;
        self.add_product(&mut sum, a, b);
        self.finish(sum)
    }
}

/// The rows of a sparse matrix.
pub(super) struct Rows<N> {
    ends: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<N>,
}

impl<N> Rows<N> {
    pub(super) fn new() -> Self {
        Self { ends: vec![0], columns: Vec::new(), values: Vec::new() }
    }

    pub(super) fn push(&mut self, column: u32, value: N) {
        self.columns.push(column);
        self.values.push(value);
    }

    pub(super) fn end_row(&mut self) {
        self.ends.push(self.columns.len());
    }

    pub(super) fn entries(&self) -> usize {
        self.columns.len()
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, &N)> {
        let range = self.ends[row]..self.ends[row + 1];
        self.columns[range.clone()].iter().map(|&column| column as usize).zip(&self.values[range])
    }
}

/// The equations of one block, with its states in an order that keeps elimination sparse.
pub(super) struct Block {
    /// The system's state in each place.
    pub(super) states: Vec<u32>,
    /// The weights between different places.
    pub(super) weights: Rows<UBig>,
    /// The weight that leaves the block from each place.
    exits: Vec<UBig>,
    /// Bounds on the multiplications that elimination takes, and on the entries that it makes.
    work: f64,
    entries: f64,
}

impl Block {
    pub(super) fn new(chain: &Chain, range: Range<u32>, effort: &mut Effort) -> Result<Self, Stop> {
        /// The work of ordering, for each arc.
        const ORDERING_COST: f64 = 200.0;
        let local = |state: u32| (state - range.start) as usize;
        let (mut starts, mut neighbours) = (vec![0], Vec::new());
        for state in range.clone() {
            let mut row: Vec<_> = chain
                .row(state)
                .iter()
                .filter(|arc| range.contains(&arc.to))
                .map(|arc| local(arc.to))
                .collect();
            row.push(local(state));
            row.sort_unstable();
            row.dedup();
            neighbours.extend(row);
            starts.push(neighbours.len());
        }
        effort.reserve(0.0, 100.0 * neighbours.len() as f64)?;
        effort.spend(ORDERING_COST * neighbours.len() as f64)?;
        let ordered = amd::order(range.len(), &starts, &neighbours, &amd::Control::default());
        let (order, places, counts) = ordered.map_err(|_| Stop::OutOfSteps)?;

        let states: Vec<_> = order.iter().map(|&at| range.start + at as u32).collect();
        let mut weights = Rows::new();
        for &state in &states {
            for (to, weight) in
                chain.arcs(state).filter(|arc| arc.0 != state && range.contains(&arc.0))
            {
                weights.push(places[local(to)] as u32, weight.clone());
            }
            weights.end_row();
        }
        let exits =
            states.iter().map(|&state| chain.weight_to(state, |to| !range.contains(&to))).collect();
        Ok(Self {
            states,
            weights,
            exits,
            work: counts.n_mult_subs_lu as f64,
            entries: 2.0 * counts.lnz as f64,
        })
    }

    /// The weight that leaves a place.
    pub(super) fn diagonal(&self, place: usize) -> UBig {
        self.weights.row(place).map(|entry| entry.1).sum::<UBig>() + &self.exits[place]
    }
}

/// An eliminated block.
pub(super) struct Factors<A: Arithmetic> {
    pub(super) arithmetic: A,
    /// For each place, how much of each earlier place's row was added to its own.
    lower: Rows<A::Number>,
    /// The weights to later places that remain.
    upper: Rows<A::Number>,
    inverse_pivots: Vec<A::Number>,
}

impl<A: Arithmetic> Factors<A> {
    /// None if a pivot has no inverse, as with an unlucky prime.
    pub(super) fn new(
        block: &Block,
        arithmetic: A,
        effort: &mut Effort,
    ) -> Result<Option<Self>, Stop> {
        let size = block.states.len();
        effort
            .reserve(A::COST * block.work, block.entries * (4 + size_of::<A::Number>()) as f64)?;
        let (mut lower, mut upper) = (Rows::new(), Rows::new());
        let (mut inverse_pivots, mut exits) = (Vec::new(), Vec::new());
        let mut row = WorkingRow::<A>::new(size);
        for place in 0..size {
            row.place = place;
            for (column, weight) in block.weights.row(place) {
                arithmetic.add(row.entry(column), arithmetic.convert(weight));
            }
            let (mut exit, mut work) = (A::ZERO, 0);
            arithmetic.add(&mut exit, arithmetic.convert(&block.exits[place]));
            while let Some(Reverse(earlier)) = row.earlier.pop() {
                let share = arithmetic
                    .product(arithmetic.finish(row.sums[earlier]), inverse_pivots[earlier]);
                lower.push(earlier as u32, share);
                arithmetic.add_product(&mut exit, share, exits[earlier]);
                work += upper.row(earlier).len() + 1;
                for (column, &weight) in upper.row(earlier) {
                    arithmetic.add_product(row.entry(column), share, weight);
                }
            }
            exits.push(arithmetic.finish(exit));
            let mut pivot = exit;
            row.later.sort_unstable();
            // What comes back to the place itself is dropped: it does not leave.
            for column in row.later.drain(..).filter(|&column| column != place) {
                let weight = arithmetic.finish(row.sums[column]);
                arithmetic.add(&mut pivot, weight);
                upper.push(column as u32, weight);
            }
            let Some(inverse) = arithmetic.inverse(arithmetic.finish(pivot)) else {
                return Ok(None);
            };
            inverse_pivots.push(inverse);
            lower.end_row();
            upper.end_row();
            effort.spend(A::COST * work as f64)?;
        }
        Ok(Some(Self { arithmetic, lower, upper, inverse_pivots }))
    }

    /// The work of one [`Factors::solve`].
    pub(super) fn solving_work(&self) -> f64 {
        A::COST
            * (self.lower.entries() + self.upper.entries() + 10 * self.inverse_pivots.len()) as f64
    }

    /// Replaces a right side with the solution.
    pub(super) fn solve(&self, values: &mut [A::Number], is_transposed: bool) {
        if is_transposed {
            return self.solve_transposed(values);
        }
        let arithmetic = &self.arithmetic;
        let with_row = |rows: &Rows<A::Number>, values: &[A::Number], place: usize| {
            let mut sum = A::ZERO;
            arithmetic.add(&mut sum, values[place]);
            for (column, &weight) in rows.row(place) {
                arithmetic.add_product(&mut sum, weight, values[column]);
            }
            arithmetic.finish(sum)
        };
        for place in 0..values.len() {
            values[place] = with_row(&self.lower, values, place);
        }
        for place in (0..values.len()).rev() {
            values[place] = arithmetic
                .product(with_row(&self.upper, values, place), self.inverse_pivots[place]);
        }
    }

    fn solve_transposed(&self, values: &mut [A::Number]) {
        let arithmetic = &self.arithmetic;
        let mut sums = vec![A::ZERO; values.len()];
        let mut settle = |rows: &Rows<A::Number>,
                          place: usize,
                          value: &mut A::Number,
                          scale: Option<A::Number>| {
            let mut sum = std::mem::replace(&mut sums[place], A::ZERO);
            arithmetic.add(&mut sum, *value);
            let sum = arithmetic.finish(sum);
            *value = scale.map_or(sum, |scale| arithmetic.product(sum, scale));
            for (column, &weight) in rows.row(place) {
                arithmetic.add_product(&mut sums[column], weight, *value);
            }
        };
        for (place, value) in values.iter_mut().enumerate() {
            settle(&self.upper, place, value, Some(self.inverse_pivots[place]));
        }
        for (place, value) in values.iter_mut().enumerate().rev() {
            settle(&self.lower, place, value, None);
        }
    }
}

/// The row being eliminated, held densely.
struct WorkingRow<A: Arithmetic> {
    place: usize,
    sums: Vec<A::Sum>,
    /// The last row that used each column.
    users: Vec<usize>,
    /// The columns in use before `place`, and the rest.
    earlier: BinaryHeap<Reverse<usize>>,
    later: Vec<usize>,
}

impl<A: Arithmetic> WorkingRow<A> {
    fn new(size: usize) -> Self {
        let (sums, users) = (vec![A::ZERO; size], vec![usize::MAX; size]);
        Self { place: 0, sums, users, earlier: BinaryHeap::new(), later: Vec::new() }
    }

    #[inline(always)]
    fn entry(&mut self, column: usize) -> &mut A::Sum {
        if self.users[column] != self.place {
            self.start(column);
        }
        &mut self.sums[column]
    }

    #[cold]
    fn start(&mut self, column: usize) {
        (self.users[column], self.sums[column]) = (self.place, A::ZERO);
        if column < self.place {
            self.earlier.push(Reverse(column))
        } else {
            self.later.push(column)
        }
    }
}
