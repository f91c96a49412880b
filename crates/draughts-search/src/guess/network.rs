//! A network of three layers, from a position's features to the logarithms of its [`Work`](super::Work).

use std::hint::black_box;
use std::sync::{Arc, LazyLock};

use foregone_core::simd::accelerated;

use super::Features;

/// The units of the first layer.
const WIDE: usize = 128;
/// The units of the second layer.
const NARROW: usize = 32;
/// A stored weight is a little-endian `i16`, in steps of this size.
const WEIGHT_STEP: f32 = 1.0 / 2048.0;
const TRAINED_WEIGHTS: &[u8] = include_bytes!("checkers.weights");

/// The weights.
#[repr(align(64))]
pub struct Network {
    /// What each feature adds to the first layer.
    first: Vec<Row>,
    /// What each unit of the first layer adds to the second.
    second: [[f32; NARROW]; WIDE],
    /// What the second layer starts from.
    second_bias: [f32; NARROW],
    /// What each unit of the second layer adds to the outputs.
    third: [[f32; 4]; NARROW],
    /// What the outputs start from.
    third_bias: [f32; 4],
}

/// One feature's weights, which start on a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([f32; WIDE]);

/// Adds a multiple of one row to another.
#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], row: &[f32; N], scale: f32) {
    for at in 0..N {
        sums[at] += row[at] * scale;
    }
}

#[inline(always)]
fn rectify<const N: usize>(units: &mut [f32; N]) {
    for unit in units {
        *unit = if *unit > 0.0 { *unit } else { 0.0 };
    }
}

#[inline(always)]
fn layer<const IN: usize, const OUT: usize>(
    inputs: &[f32; IN],
    rows: &[[f32; OUT]; IN],
    bias: &[f32; OUT],
) -> [f32; OUT] {
    let mut sums = *bias;
    // If the compiler sees through this loop, it breaks its vectors into single numbers.
    for (&input, row) in inputs.iter().zip(black_box(&rows[..])) {
        add_scaled(&mut sums, row, input);
    }
    black_box(sums)
}

impl Network {
    /// The network that was trained on checkers.
    pub fn trained() -> Arc<Self> {
        static TRAINED: LazyLock<Arc<Network>> =
            LazyLock::new(|| Arc::new(Network::from_bytes(TRAINED_WEIGHTS)));
        TRAINED.clone()
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let (mut first, mut second) =
            (vec![Row([0.0; WIDE]); Features::COUNT], [[0.0; NARROW]; WIDE]);
        let (mut second_bias, mut third, mut third_bias) =
            ([0.0; NARROW], [[0.0; 4]; NARROW], [0.0; 4]);
        let later = [
            second.as_flattened_mut(),
            &mut second_bias,
            third.as_flattened_mut(),
            &mut third_bias,
        ];
        let weights = first.iter_mut().map(|row| &mut row.0[..]).chain(later).flatten();
        for (weight, &stored) in weights.zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(stored)) * WEIGHT_STEP;
        }
        Self { first, second, second_bias, third, third_bias }
    }

    /// The outputs, by plain instructions.
    #[inline(always)]
    pub fn pass(&self, features: &Features) -> [f32; 4] {
        let mut wide = [0.0; WIDE];
        for feature in features.numbers() {
            add_scaled(&mut wide, &self.first[feature].0, 1.0);
        }
        rectify(&mut wide);
        let mut narrow = layer(&wide, &self.second, &self.second_bias);
        rectify(&mut narrow);
        layer(&narrow, &self.third, &self.third_bias)
    }

    /// The same, by the processor's best instructions.
    pub fn outputs(&self, features: &Features) -> [f32; 4] {
        accelerated(
            #[inline(always)]
            || self.pass(features),
        )
    }
}

const _: () = {
    let weights = Features::COUNT * WIDE + (WIDE + 1) * NARROW + (NARROW + 1) * 4;
    assert!(TRAINED_WEIGHTS.len() == 2 * weights, "the stored weights must fill the network");
};
