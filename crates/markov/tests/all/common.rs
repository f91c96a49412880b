//! Random chains, and plain rational arithmetic to check the solvers against.

use foregone_core::Budget;
use foregone_markov::read::{NamedChain, Reading};
use foregone_markov::{Bounds, Chain, Detail, FirstPassage, Moments, Precision, RBig, UBig};

pub const PRECISIONS: [Precision; 3] =
    [Precision::Automatic, Precision::Direct, Precision::Iterative];

pub fn exact(text: &str) -> Bounds {
    Bounds::Exact(text.parse().unwrap())
}

pub fn moments(chain: &Chain, start: u32, targets: &[u32], precision: Precision) -> Moments {
    let passage = FirstPassage::new(chain, vec![start], targets, precision);
    passage.moments(Detail::Variance, &Budget::unlimited()).unwrap().remove(0)
}

/// Panics unless the bounds hold the truth tightly, and are exact if they must be.
pub fn assert_holds(found: &Bounds, truth: &RBig, precision: Precision) {
    assert!(
        found.low() <= truth && truth <= found.high(),
        "{:?} misses {truth} ({precision:?})",
        found.floats()
    );
    assert!(
        found.has_ten_digits() || truth.is_zero(),
        "{:?} is loose ({precision:?})",
        found.floats()
    );
    assert!(precision != Precision::Automatic || found.exact().is_some());
}

/// A chain that may be periodic, reducible, acyclic or full of twins, with weights of any size.
pub fn random_chain(random: &mut fastrand::Rng, most_weight_bits: u32) -> Chain {
    let (states, kind, period) = (random.u32(2..16), random.u8(0..4), random.u32(2..4));
    let mut chain = Chain::default();
    for state in 0..states {
        let mut arcs = Vec::new();
        for _ in 0..random.u32(1..5) {
            let to = match kind {
                0 => random.u32(state..states),
                1 => (state + 1 + period * random.u32(0..5)) % (states / period * period).max(1),
                _ => random.u32(0..states),
            };
            let bits = if kind == 2 { 1 } else { random.u32(1..=most_weight_bits) };
            arcs.push((to, UBig::from(random.u128(1..1 << bits))));
        }
        chain.push(arcs);
    }
    chain
}

pub fn chances(chain: &Chain) -> Vec<Vec<RBig>> {
    let row = |state: u32| {
        let mut row = vec![RBig::ZERO; chain.states() as usize];
        for (to, weight) in chain.arcs(state) {
            row[to as usize] += RBig::from(weight.clone()) / chain.total(state);
        }
        row
    };
    (0..chain.states()).map(row).collect()
}

pub fn dot(a: &[RBig], b: &[RBig]) -> RBig {
    a.iter().zip(b).fold(RBig::ZERO, |sum, (a, b)| sum + a * b)
}

/// Solves `x = b + P x` on the states that are `live`, with 0 elsewhere, by Gauss-Jordan.
pub fn eliminate(chances: &[Vec<RBig>], live: &[bool], right_side: &[RBig]) -> Vec<RBig> {
    let size = live.len();
    let row = |i: usize| {
        let entry = |j: usize| {
            RBig::from(u8::from(i == j)) - &chances[i][j] * UBig::from(live[i] && live[j])
        };
        (0..size).map(entry).chain([&right_side[i] * UBig::from(live[i])]).collect::<Vec<_>>()
    };
    let mut rows: Vec<_> = (0..size).map(row).collect();
    for i in 0..size {
        let pivot: Vec<_> = rows[i].iter().map(|entry| entry / &rows[i][i]).collect();
        for row in &mut rows {
            *row = row.iter().zip(&pivot).map(|(entry, above)| entry - &row[i] * above).collect();
        }
        rows[i] = pivot;
    }
    rows.into_iter().map(|mut row| row.remove(size)).collect()
}

pub fn read(text: &str, reading: Reading) -> Result<NamedChain, foregone_core::InputError> {
    let read = foregone_markov::read::read(text, reading, &foregone_core::Budget::unlimited());
    read.map_err(|error| match error {
        foregone_formats::ReadError::Input(fault) => fault,
        stop => panic!("{stop:?}"),
    })
}
