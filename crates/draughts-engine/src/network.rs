//! A network of three layers. It works in integers, so every processor gets the same outputs.

use std::array::from_fn;

use foregone_core::dense::{Weights, weigh};
use foregone_core::simd::accelerated;
use foregone_draughts::BitPosition;

use crate::{Features, Sight};

/// A weight or a unit of this size stands for 1. An output's is its square.
pub const UNIT: i32 = 256;
/// The units of the first layer lie between 0 and this many times [`UNIT`].
pub const FIRST_CEILING: i32 = 8;
/// The same for the second.
pub const SECOND_CEILING: i32 = 16;
/// The outputs of every network.
pub const OUTPUTS: usize = 4;

/// Weights that start on a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row<const N: usize>([i16; N]);

/// Its outputs come in eights.
struct Layer<const EIGHTS: usize> {
    rows: Vec<[Weights; EIGHTS]>,
    biases: [[i32; 8]; EIGHTS],
}

impl<const EIGHTS: usize> Layer<EIGHTS> {
    /// From a row of so many outputs for each input, and then one of biases.
    fn new(weights: &[i16], outputs: usize) -> Self {
        let inputs = weights.len() / outputs - 1;
        let of = |input: usize, output: usize| {
            if output < outputs { weights[input * outputs + output] } else { 0 }
        };
        let pair = |first: usize, eight: usize| {
            Weights(from_fn(|at| [first, first + 1].map(|it| of(it, 8 * eight + at))))
        };
        Self {
            rows: (0..inputs).step_by(2).map(|first| from_fn(|eight| pair(first, eight))).collect(),
            biases: from_fn(|eight| from_fn(|at| UNIT * i32::from(of(inputs, 8 * eight + at)))),
        }
    }

    #[inline(always)]
    fn sums(&self, inputs: &[i16]) -> [[i32; 8]; EIGHTS] {
        let mut sums = self.biases;
        weigh(&mut sums, inputs, &self.rows[..inputs.len() / 2]);
        sums
    }
}

/// One whose first layer has `WIDE` units, and whose second has so many `EIGHTS` of them.
pub struct Network<const WIDE: usize, const EIGHTS: usize> {
    sight: Sight,
    /// What each feature adds to the first layer.
    first: Vec<Row<WIDE>>,
    second: Layer<EIGHTS>,
    third: Layer<1>,
}

impl<const WIDE: usize, const EIGHTS: usize> Network<WIDE, EIGHTS> {
    /// The number of weights, for so many features.
    pub const fn weights(features: usize) -> usize {
        features * WIDE + (WIDE + 1) * 8 * EIGHTS + (8 * EIGHTS + 1) * OUTPUTS
    }

    /// Reads little-endian `i16`s, unless there are too few or too many. Each layer has a row for
    /// each of its inputs, and each but the first then has a row of biases.
    pub fn from_bytes(sight: Sight, bytes: &[u8]) -> Option<Self> {
        (bytes.len() == 2 * Self::weights(sight.features())).then_some(())?;
        let weights = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it)));
        let (first, later) = weights.split_at(sight.features() * WIDE);
        let (second, third) = later.split_at((WIDE + 1) * 8 * EIGHTS);
        let first = first.as_chunks().0.iter().map(|&it| Row(it)).collect();
        Some(Self {
            sight,
            first,
            second: Layer::new(second, 8 * EIGHTS),
            third: Layer::new(third, OUTPUTS),
        })
    }

    #[inline(always)]
    fn pass(&self, features: &Features) -> [i32; OUTPUTS] {
        let mut wide = [0_i16; WIDE];
        for &feature in features.numbers() {
            let row = &self.first[usize::from(feature)].0;
            (0..WIDE).for_each(|at| wide[at] = wide[at].wrapping_add(row[at]));
        }
        wide.iter_mut().for_each(|it| *it = (*it).clamp(0, (FIRST_CEILING * UNIT) as i16));
        let (sums, mut narrow) = (self.second.sums(&wide), [[0; 8]; EIGHTS]);
        for (to, sum) in narrow.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
            *to = ((sum + UNIT / 2) >> UNIT.ilog2()).clamp(0, SECOND_CEILING * UNIT) as i16;
        }
        let [[a, b, c, d, ..]] = self.third.sums(narrow.as_flattened());
        [a, b, c, d]
    }

    /// The outputs for a position, by the processor's best instructions. See [`Sight::of`].
    #[inline(never)]
    pub fn outputs(&self, position: &BitPosition<u64>, grade: u32) -> [i32; OUTPUTS] {
        accelerated(
            #[inline(always)]
            || self.pass(&self.sight.of(position, grade)),
        )
    }
}
