//! A network in floating point, and its training by Adam.

use fastrand::Rng;
use foregone_core::parallel;
use foregone_core::simd::accelerated;
use foregone_draughts_engine::{FIRST_CEILING, Network, OUTPUTS, SECOND_CEILING, Sight, UNIT};

use crate::Position;

/// A batch is always cut into these shards, so that the threads do not change the sums.
const SHARDS: usize = 2;
const SHARD: usize = 1024;
/// Larger weights could overflow the integer network's sums.
const MOST_WEIGHT: f32 = 4.0;

/// A position, and what a network should make of it.
#[derive(Clone, Copy)]
pub struct Sample {
    pub(crate) position: Position,
    pub(crate) grade: u32,
    pub(crate) targets: [f32; OUTPUTS],
}

/// Gives the loss of some outputs against some targets, and its slope in each.
pub type Loss = fn([f32; OUTPUTS], [f32; OUTPUTS]) -> (f32, [f32; OUTPUTS]);

pub(crate) struct Learner<const WIDE: usize, const EIGHTS: usize> {
    sight: Sight,
    loss: Loss,
    /// In the order of the file.
    weights: Vec<f32>,
    /// The running means of each weight's slope, and of its square.
    moments: [Vec<f32>; 2],
    steps: u32,
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], row: &[f32], scale: f32) {
    sums.iter_mut().zip(row).for_each(|(sum, it)| *sum += it * scale);
}

/// The sum is taken in four lanes, which vectors of any width then keep to.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 4];
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        (0..4).for_each(|at| lanes[at] += a[at] * b[at]);
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

/// The places of the units that are not 0. There are at most 256.
#[inline(always)]
fn active(units: &[f32]) -> impl Iterator<Item = usize> + use<> {
    let (mut places, mut count) = ([0_u8; 256], 0);
    for (at, &unit) in units.iter().enumerate() {
        (places[count % 256], count) = (at as u8, count + usize::from(unit > 0.0));
    }
    (0..count).map(move |at| usize::from(places[at % 256]))
}

/// A layer has a row for each input, and then its biases.
#[inline(always)]
fn forward(inputs: &[f32], layer: &[f32], sums: &mut [f32]) {
    let width = sums.len();
    sums.copy_from_slice(&layer[inputs.len() * width..][..width]);
    for at in active(inputs) {
        add_scaled(sums, &layer[at * width..][..width], inputs[at]);
    }
}

/// Adds to the slopes of a layer's weights, and turns its inputs into their own slopes.
#[inline(always)]
fn backward(
    (inputs, ceiling): (&mut [f32], i32),
    layer: &[f32],
    outputs: &[f32],
    slopes: &mut [f32],
) {
    let width = outputs.len();
    add_scaled(&mut slopes[inputs.len() * width..][..width], outputs, 1.0);
    for at in active(inputs) {
        add_scaled(&mut slopes[at * width..][..width], outputs, inputs[at]);
        let slope = dot(&layer[at * width..][..width], outputs);
        inputs[at] = if inputs[at] < ceiling as f32 { slope } else { 0.0 };
    }
}

impl<const WIDE: usize, const EIGHTS: usize> Learner<WIDE, EIGHTS> {
    pub(crate) fn new(sight: Sight, loss: Loss, random: &mut Rng) -> Self {
        let count = Network::<WIDE, EIGHTS>::weights(sight.features());
        let (first, third) = (sight.features() * WIDE, count - (8 * EIGHTS + 1) * OUTPUTS);
        let size = |at: usize| {
            if at < first {
                0.08
            } else if at < third {
                2.0 / (WIDE as f32).sqrt()
            } else {
                0.05
            }
        };
        let weights = (0..count).map(|at| size(at) * (2.0 * random.f32() - 1.0)).collect();
        Self { sight, loss, weights, moments: [vec![0.0; count], vec![0.0; count]], steps: 0 }
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.weights
            .iter()
            .flat_map(|it| ((it * UNIT as f32).round() as i16).to_le_bytes())
            .collect()
    }

    pub(crate) fn network(&self) -> Network<WIDE, EIGHTS> {
        let network = Network::from_bytes(self.sight.clone(), &self.bytes());
        network.unwrap_or_else(|| unreachable!("it has the weights of a network"))
    }

    /// Gives a sample's loss, and adds its slope in each weight.
    #[inline(always)]
    fn study(&self, sample: &Sample, slopes: &mut [f32]) -> f32 {
        let features = self.sight.of(&sample.position, sample.grade);
        let sizes = [self.sight.features() * WIDE, (WIDE + 1) * 8 * EIGHTS];
        let (first, later) = self.weights.split_at(sizes[0]);
        let ((second, third), mut wide) = (later.split_at(sizes[1]), [0.0; WIDE]);
        for &feature in features.numbers() {
            add_scaled(&mut wide, &first.as_chunks::<WIDE>().0[usize::from(feature)], 1.0);
        }
        wide.iter_mut().for_each(|it| *it = it.clamp(0.0, FIRST_CEILING as f32));
        let (mut narrow, mut outputs) = ([[0.0; 8]; EIGHTS], [0.0; OUTPUTS]);
        let narrow = narrow.as_flattened_mut();
        forward(&wide, second, narrow);
        narrow.iter_mut().for_each(|it| *it = it.clamp(0.0, SECOND_CEILING as f32));
        forward(narrow, third, &mut outputs);
        let (loss, outputs) = (self.loss)(outputs, sample.targets);

        let (first, later) = slopes.split_at_mut(sizes[0]);
        let (second_slopes, third_slopes) = later.split_at_mut(sizes[1]);
        backward((narrow, SECOND_CEILING), third, &outputs, third_slopes);
        backward((&mut wide, FIRST_CEILING), second, narrow, second_slopes);
        for &feature in features.numbers() {
            add_scaled(&mut first.as_chunks_mut::<WIDE>().0[usize::from(feature)], &wide, 1.0);
        }
        loss
    }

    fn study_all(&self, samples: &[Sample], slopes: &mut [f32]) -> f32 {
        accelerated(
            #[inline(always)]
            || {
                let mut total = 0.0;
                for sample in samples {
                    total += self.study(sample, slopes);
                }
                total
            },
        )
    }

    /// The mean loss of some of the samples.
    pub(crate) fn loss(&self, samples: &[Sample]) -> f32 {
        let some = Vec::from_iter(samples.iter().step_by(1 + samples.len() / 20_000).copied());
        self.study_all(&some, &mut vec![0.0; self.weights.len()]) / some.len() as f32
    }

    /// Learns from about `count` samples that are drawn at random, at a rate that depends on the
    /// share of them that is done.
    pub(crate) fn learn(
        &mut self,
        samples: &[Vec<Sample>],
        count: usize,
        rate: &dyn Fn(f32) -> f32,
        random: &mut Rng,
    ) {
        let mut slopes = [(); SHARDS].map(|()| vec![0.0; self.weights.len()]);
        let (batches, samples) = (
            count.div_ceil(SHARDS * SHARD),
            Vec::from_iter(samples.iter().filter(|it| !it.is_empty())),
        );
        for batch in 0..batches {
            parallel::map(
                slopes.iter_mut().map(|it| (it, random.fork())),
                |(slopes, mut random)| {
                    let draw = |_| {
                        let some = samples[random.u32(..samples.len() as u32) as usize];
                        some[random.u32(..some.len() as u32) as usize]
                    };
                    slopes.fill(0.0);
                    self.study_all(&Vec::from_iter((0..SHARD).map(draw)), slopes)
                },
            );
            self.steps += 1;
            // The mean square starts at 0, so the first steps must be short.
            let rate = rate(batch as f32 / batches as f32) * (self.steps as f32 / 300.0).min(1.0);
            let ([means, squares], [a, b]) = (&mut self.moments, &slopes);
            for (((weight, mean), square), (a, b)) in
                self.weights.iter_mut().zip(means).zip(squares).zip(a.iter().zip(b))
            {
                // The least terms keep both means from fading into numbers that are slow to work with.
                let slope = a + b + 1e-12;
                (*mean, *square) =
                    (0.9 * *mean + 0.1 * slope, 0.995 * *square + 0.005 * slope * slope + 1e-8);
                *weight = (*weight - rate * *mean / square.sqrt()).clamp(-MOST_WEIGHT, MOST_WEIGHT);
            }
        }
    }
}
