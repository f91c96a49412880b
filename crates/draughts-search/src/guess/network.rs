//! A network of three layers, from a position's features to the logarithms of its [`Work`](super::Work).

use std::hint::black_box;
use std::sync::{Arc, LazyLock};

use foregone_core::simd::accelerated;

use super::Features;

/// The units of the first layer.
pub const WIDE: usize = 128;
/// The units of the second layer.
pub const NARROW: usize = 32;
/// A stored weight is a little-endian `i16`, in steps of this size.
const WEIGHT_STEP: f32 = 1.0 / 2048.0;
const TRAINED_WEIGHTS: &[u8] = include_bytes!("checkers.weights");

/// The weights.
#[derive(Clone)]
#[repr(align(64))]
pub struct Network {
    /// What each feature adds to the first layer.
    pub first: Vec<Row>,
    /// What each unit of the first layer adds to the second.
    pub second: [[f32; NARROW]; WIDE],
    /// What the second layer starts from.
    pub second_bias: [f32; NARROW],
    /// What each unit of the second layer adds to the outputs.
    pub third: [[f32; 4]; NARROW],
    /// What the outputs start from.
    pub third_bias: [f32; 4],
}

/// One feature's weights, which start on a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [f32; WIDE]);

/// The value of each unit for one position.
pub struct Pass {
    /// The first layer.
    pub wide: [f32; WIDE],
    /// The second layer.
    pub narrow: [f32; NARROW],
    /// The outputs.
    pub outputs: [f32; 4],
}

/// Adds a multiple of one row to another.
#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], row: &[f32; N], scale: f32) {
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
    /// The network whose weights are all 0.
    pub fn blank() -> Self {
        Self {
            first: vec![Row([0.0; WIDE]); Features::COUNT],
            second: [[0.0; NARROW]; WIDE],
            second_bias: [0.0; NARROW],
            third: [[0.0; 4]; NARROW],
            third_bias: [0.0; 4],
        }
    }

    /// The network that was trained on checkers.
    pub fn trained() -> Arc<Self> {
        static TRAINED: LazyLock<Arc<Network>> =
            LazyLock::new(|| Arc::new(Network::from_bytes(TRAINED_WEIGHTS)));
        TRAINED.clone()
    }

    /// All the weights, in runs.
    pub fn runs(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.first.iter_mut().map(|row| &mut row.0[..]).chain([
            self.second.as_flattened_mut(),
            &mut self.second_bias,
            self.third.as_flattened_mut(),
            &mut self.third_bias,
        ])
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let mut network = Self::blank();
        for (weight, &stored) in network.runs().flatten().zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(stored)) * WEIGHT_STEP;
        }
        network
    }

    /// The weights as they are stored.
    pub fn into_bytes(mut self) -> Vec<u8> {
        let stored = |weight: &mut f32| ((*weight / WEIGHT_STEP).round() as i16).to_le_bytes();
        self.runs().flatten().flat_map(stored).collect()
    }

    /// Works out every unit.
    #[inline(always)]
    pub fn pass(&self, features: &Features) -> Pass {
        let mut wide = [0.0; WIDE];
        for feature in features.numbers() {
            add_scaled(&mut wide, &self.first[feature].0, 1.0);
        }
        rectify(&mut wide);
        let mut narrow = layer(&wide, &self.second, &self.second_bias);
        rectify(&mut narrow);
        Pass { wide, narrow, outputs: layer(&narrow, &self.third, &self.third_bias) }
    }

    /// The outputs alone, by the processor's best instructions.
    pub fn outputs(&self, features: &Features) -> [f32; 4] {
        accelerated(
            #[inline(always)]
            || self.pass(features).outputs,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::{Network, TRAINED_WEIGHTS};

    #[test]
    fn the_stored_weights_fill_the_network() {
        assert!(Network::clone(&Network::trained()).into_bytes() == TRAINED_WEIGHTS);
    }
}
