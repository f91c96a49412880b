//! Finds the states of a system that have the same future, by colour refinement.
//!
//! Hashes propose the classes, and exact arithmetic then confirms them.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use dashu_int::UBig;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Chain;
use crate::chain::merged;
use crate::solver::{Arithmetic, Prime};

/// The chain of the classes, and the class of each state and of the two sinks after them.
/// None if no two states are alike, or if finding out would read more than `most_work` arcs.
pub(crate) fn lump(chain: &Chain, most_work: usize) -> Option<(Chain, Vec<u32>)> {
    let (states, prime) = (chain.states(), Prime::all().next()?);
    let weights = chain.palette(|weight| prime.convert(weight));
    let mut inverses = FxHashMap::default();
    let mut inverse = |total: u64| *inverses.entry(total).or_insert_with(|| prime.inverse(total));
    let scales: Vec<_> = (0..states)
        .map(|state| inverse(*chain.total_weight(state).pick(&weights)))
        .collect::<Option<_>>()?;

    let (mut classes, mut count) = number(distances(chain).into_iter());
    for round in 1.. {
        if count == states || round * chain.arc_count() > most_work {
            return None;
        }
        let colour = |&class: &u32| {
            fastrand::Rng::with_seed(FxBuildHasher.hash_one((class, round))).u64(..1 << 55)
        };
        let colours: Vec<_> = classes.iter().map(colour).collect();
        let signature = |state: u32| {
            let mut sum = 0;
            for arc in chain.row(state) {
                prime.add_product(&mut sum, *arc.weight.pick(&weights), colours[arc.to as usize]);
            }
            (classes[state as usize], prime.product(prime.finish(sum), scales[state as usize]))
        };
        let (finer, finer_count) = number((0..states).map(signature));
        if finer_count == count {
            break;
        }
        (classes, count) = (finer, finer_count);
    }
    confirm(chain, &classes).map(|lumped| (lumped, classes))
}

/// Numbers the different keys in order of first sight. The two sinks come last.
fn number<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> (Vec<u32>, u32) {
    let mut numbers = FxHashMap::default();
    let assign = |key| {
        let next = numbers.len() as u32;
        *numbers.entry(key).or_insert(next)
    };
    let mut classes: Vec<_> = keys.map(assign).collect();
    let count = numbers.len() as u32;
    classes.extend([count, count + 1]);
    (classes, count)
}

/// The fewest steps from each state to the target. Starting from these saves most of the rounds.
fn distances(chain: &Chain) -> Vec<u32> {
    let target = chain.states();
    let mut sources = vec![Vec::new(); target as usize + 2];
    for state in 0..target {
        chain.row(state).iter().for_each(|arc| sources[arc.to as usize].push(state));
    }
    let (mut distances, mut queue) = (vec![0; target as usize], VecDeque::from([(target, 0)]));
    while let Some((state, distance)) = queue.pop_front() {
        for &source in &sources[state as usize] {
            if distances[source as usize] == 0 {
                distances[source as usize] = distance + 1;
                queue.push_back((source, distance + 1));
            }
        }
    }
    distances
}

/// The chain of the classes, if all states of a class have the same chance to enter each class.
fn confirm(chain: &Chain, classes: &[u32]) -> Option<Chain> {
    let mut lumped = Chain::default();
    // The weights of a class are those of all its states together, which keeps a chain symmetric.
    let mut totals = vec![UBig::ZERO; if chain.is_symmetric { classes.len() } else { 0 }];
    for (state, &class) in (0..chain.states()).zip(classes) {
        totals.get_mut(class as usize).into_iter().for_each(|total| *total += chain.total(state));
    }
    lumped.is_symmetric = chain.is_symmetric;
    for (state, &class) in (0..chain.states()).zip(classes) {
        let row =
            merged(chain.arcs(state).map(|(to, weight)| (classes[to as usize], weight.clone())));
        if class == lumped.states() {
            let own = chain.total(state);
            let total = totals.get(class as usize).unwrap_or(own);
            lumped.push(row.into_iter().map(|(to, weight)| (to, weight * total / own)));
            continue;
        }
        let own = row.iter().map(|(to, weight)| (*to, weight * lumped.total(class)));
        if !own.eq(lumped.arcs(class).map(|(to, weight)| (to, weight * chain.total(state)))) {
            return None;
        }
    }
    Some(lumped)
}
