//! Every solver against plain rational elimination, and on chains that break other tools.

use foregone_core::Budget;
use foregone_markov::{
    Bounds, Chain, Detail, FirstPassage, Precision, RBig, UBig, long_run, reversible_weights,
};

use crate::common::{
    PRECISIONS, assert_holds, chances, dot, eliminate, exact, moments, random_chain,
};

/// For each start, the chance of arrival and the sums of T and T² over the walks that arrive.
fn plain_sums(chain: &Chain, targets: &[u32]) -> Vec<[RBig; 3]> {
    let (chances, size) = (chances(chain), chain.states() as usize);
    let is_target: Vec<_> = (0..chain.states()).map(|state| targets.contains(&state)).collect();
    let mut live = vec![false; size];
    for _ in 0..size {
        live = (0..size)
            .map(|i| {
                !is_target[i]
                    && (0..size).any(|j| !chances[i][j].is_zero() && (live[j] || is_target[j]))
            })
            .collect();
    }
    let step = |values: &[RBig]| chances.iter().map(|row| dot(row, values)).collect::<Vec<_>>();
    let sum = |a: &[RBig], b: &[RBig], times: u8| {
        a.iter().zip(b).map(|(a, b)| a + b * UBig::from(times)).collect::<Vec<_>>()
    };
    let solve = |right_side: Vec<RBig>| {
        let later = step(&eliminate(&chances, &live, &right_side));
        (sum(&right_side, &later, 1), later)
    };
    let (chance, _) =
        solve(step(&is_target.iter().map(|&it| u8::from(it).into()).collect::<Vec<_>>()));
    let (steps, later_steps) = solve(chance.clone());
    let (squares, _) = solve(sum(&chance, &later_steps, 2));
    (0..size).map(|i| [chance[i].clone(), steps[i].clone(), squares[i].clone()]).collect()
}

#[test]
fn every_solver_agrees_with_plain_elimination() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut kinds = [0; 3];
    for round in 0..400 {
        let weight_bits = if round % 4 == 0 { 100 } else { 6 };
        let chain = random_chain(&mut random, weight_bits);
        let targets: Vec<_> =
            (0..random.u32(1..3)).map(|_| random.u32(0..chain.states())).collect();
        let (truths, start) = (plain_sums(&chain, &targets), random.u32(0..chain.states()));
        // Floats cannot solve a chain whose chances differ by more than their own precision.
        for &precision in &PRECISIONS[..if weight_bits > 50 { 2 } else { 3 }] {
            let every =
                FirstPassage::new(&chain, (0..chain.states()).collect(), &targets, precision);
            let mut found = every.moments(Detail::MeanGivenArrival, &Budget::unlimited()).unwrap();
            found[start as usize] = moments(&chain, start, &targets, precision);
            for (found, [chance, steps, _]) in found.iter().zip(&truths) {
                assert_holds(&found.probability, chance, precision);
                assert_eq!(
                    (found.mean.is_some(), found.mean_given_arrival.is_none()),
                    (chance.is_one(), chance.is_zero())
                );
                found
                    .mean
                    .iter()
                    .chain(&found.mean_given_arrival)
                    .for_each(|mean| assert_holds(mean, &(steps / chance), precision));
                kinds[usize::from(!chance.is_zero()) + usize::from(chance.is_one())] += 1;
            }
            let ([chance, steps, squares], variance) =
                (&truths[start as usize], &found[start as usize].variance);
            assert_eq!(variance.is_some(), chance.is_one());
            let truth = squares - steps * steps;
            variance
                .iter()
                .for_each(|found| assert!(found.low() <= &truth && &truth <= found.high()));
            variance
                .iter()
                .filter(|_| weight_bits < 50)
                .for_each(|found| assert_holds(found, &truth, precision));
        }
    }
    assert!(kinds.iter().all(|&count| count > 300), "{kinds:?}");
}

#[test]
fn the_distribution_agrees_with_plain_stepping() {
    let (mut random, budget) = (fastrand::Rng::with_seed(4), Budget::unlimited());
    let levels: Vec<RBig> =
        ["1/4", "1/3", "1/2", "3/4", "1"].map(|text| text.parse().unwrap()).into();
    for _ in 0..200 {
        let chain = random_chain(&mut random, 3);
        let (start, target) = (random.u32(0..chain.states()), random.u32(0..chain.states()));
        let (chances, mut within) = (chances(&chain), vec![RBig::ZERO; chain.states() as usize]);
        let mut truths = vec![RBig::ZERO];
        for _ in 0..40 {
            within[target as usize] = RBig::ONE;
            within = chances.iter().map(|row| dot(row, &within)).collect();
            truths.push(within[start as usize].clone());
        }
        let passage = FirstPassage::new(&chain, vec![start], &[target], Precision::Automatic);
        let (distribution, steps) = (passage.distribution(), random.usize(0..truths.len()));
        for precision in PRECISIONS {
            assert_holds(
                &distribution.within(steps as u64, precision, &budget).unwrap(),
                &truths[steps],
                precision,
            );
        }
        let overall = moments(&chain, start, &[target], Precision::Automatic).probability;
        for (level, found) in
            levels.iter().zip(distribution.quantiles(&levels, &overall, &budget).unwrap())
        {
            match truths.iter().position(|chance| chance >= level) {
                Some(first) => assert_eq!(found, Some(first as u64)),
                None => assert_eq!(found.is_some_and(|steps| steps > 40), level < overall.low()),
            }
        }
    }
}

#[test]
fn the_long_run_is_stationary_and_starts_where_it_should() {
    let (mut random, budget) = (fastrand::Rng::with_seed(5), Budget::unlimited());
    for _ in 0..200 {
        let chain = random_chain(&mut random, 6);
        let start = random.u32(0..chain.states());
        let truths = long_run(&chain, start, Precision::Automatic, &budget).unwrap();
        assert_eq!(truths.iter().map(|share| share.1.clone()).sum::<Bounds>(), Bounds::ONE);
        for (state, share) in &truths {
            let reach = if *state == start {
                RBig::ONE
            } else {
                plain_sums(&chain, &[*state])[start as usize][0].clone()
            };
            let [returns, mean, _] = &plain_sums(&chain, &[*state])[*state as usize];
            assert!(returns.is_one());
            assert_holds(share, &(reach / mean), Precision::Automatic);
        }
        for precision in [Precision::Direct, Precision::Iterative] {
            for (found, truth) in
                long_run(&chain, start, precision, &budget).unwrap().iter().zip(&truths)
            {
                assert_holds(&found.1, truth.1.low(), precision);
            }
        }
    }
}

fn chain_of(rows: impl IntoIterator<Item = Vec<(u32, u128)>>) -> Chain {
    let mut chain = Chain::default();
    rows.into_iter()
        .for_each(|row| chain.push(row.into_iter().map(|(to, weight)| (to, UBig::from(weight)))));
    chain
}

#[test]
fn the_shortcut_applies_exactly_to_reversible_chains() {
    let line = chain_of([vec![(0, 1), (1, 2)], vec![(0, 1), (2, 4)], vec![(1, 3), (2, 1)]]);
    let weights = reversible_weights(&line, 0).unwrap();
    let mean = weights.iter().fold(RBig::ZERO, |sum, weight| sum + &weight.1) / &weights[0].1;
    assert_eq!(moments(&line, 0, &[0], Precision::Automatic).mean, Some(Bounds::Exact(mean)));
    let whirl = chain_of((0..3).map(|state| vec![((state + 1) % 3, 2), ((state + 2) % 3, 1)]));
    assert_eq!(reversible_weights(&whirl, 0), None);
}

/// Haddad and Monmege's chain, on which value iteration stops at 1/2.
#[test]
fn a_chain_that_stalls_iteration_is_solved() {
    let row = |state: u32| match state {
        0 | 4000 => vec![(state, 1)],
        2000 => vec![(1999, 7), (2001, 3)],
        _ => vec![(if state < 2000 { state - 1 } else { state + 1 }, 1), (2000, 1)],
    };
    let chain = chain_of((0..=4000).map(row));
    for precision in [Precision::Exact, Precision::Direct] {
        assert_holds(
            &moments(&chain, 2000, &[0], precision).probability,
            exact("7/10").low(),
            precision,
        );
    }
}

#[test]
fn a_rare_exit_keeps_its_digits_and_its_quantiles() {
    let budget = Budget::unlimited();
    let rare = |odds: u128| chain_of([vec![(0, odds - 1), (1, 1)], vec![(1, 1)]]);
    let half = [exact("1/2").low().clone()];
    assert_eq!(
        moments(&rare(10_u128.pow(18)), 0, &[1], Precision::Automatic).mean,
        Some(exact("1000000000000000000"))
    );
    for (odds, median) in [(10_u128.pow(12), Some(693_147_180_560)), (10_u128.pow(18), None)] {
        let chain = rare(odds);
        let passage = FirstPassage::new(&chain, vec![0], &[1], Precision::Automatic);
        assert_eq!(
            passage.distribution().quantiles(&half, &Bounds::ONE, &budget),
            Ok(vec![median])
        );
    }
}

#[test]
fn a_far_horizon_is_not_stepped_to_its_end() {
    let ring = chain_of((0..200).map(|state| vec![((state + 1) % 200, 9), (state, 1)]));
    let passage = FirstPassage::new(&ring, vec![1], &[0], Precision::Automatic);
    let chance = passage.distribution().within(1 << 50, Precision::Automatic, &Budget::unlimited());
    assert_holds(&chance.unwrap(), &RBig::ONE, Precision::Direct);
}

#[test]
fn a_prime_that_divides_a_pivot_is_replaced() {
    let prime = (1 << 56) - 5;
    let chain =
        chain_of([vec![(1, prime - 1), (2, 1)], vec![(0, prime - 2), (2, 2)], vec![(2, 1)]]);
    assert_eq!(
        moments(&chain, 0, &[2], Precision::Exact).mean.unwrap().low(),
        &plain_sums(&chain, &[2])[0][1]
    );
}

#[test]
fn a_large_chain_with_no_structure_gets_the_same_answer_from_each_solver() {
    let mut random = fastrand::Rng::with_seed(6);
    let chain = chain_of((0..400).map(|state| {
        (0..4)
            .map(|arc| {
                (if arc == 0 { (state + 1) % 400 } else { random.u32(0..400) }, random.u128(1..10))
            })
            .collect()
    }));
    let truth = moments(&chain, 1, &[0], Precision::Exact);
    for precision in PRECISIONS {
        let found = moments(&chain, 1, &[0], precision);
        assert_holds(&found.mean.unwrap(), truth.mean.as_ref().unwrap().low(), precision);
        assert_holds(&found.variance.unwrap(), truth.variance.as_ref().unwrap().low(), precision);
    }
}

#[test]
fn simulation_covers_the_truth_as_often_as_it_says_on_any_threads() {
    let chain = chain_of([
        vec![(0, 5), (1, 3), (2, 1), (3, 2)],
        vec![(0, 1), (2, 1)],
        vec![(2, 1)],
        vec![(3, 1)],
    ]);
    let (truth, passage) = (
        moments(&chain, 0, &[2], Precision::Exact),
        FirstPassage::new(&chain, vec![0], &[2], Precision::Exact),
    );
    let sample = |seed| passage.simulate(2000, seed, |_| (), &Budget::unlimited()).unwrap();
    let covers = |[low, _, high]: [f64; 3], truth: &Bounds| (low..=high).contains(&truth.approx());
    let chance_hits =
        (0..400).filter(|&seed| covers(sample(seed).probability(), &truth.probability)).count();
    let mean_hits = (0..400)
        .filter(|&seed| {
            covers(sample(seed).mean().unwrap(), truth.mean_given_arrival.as_ref().unwrap())
        })
        .count();
    assert!(
        (365..395).contains(&chance_hits) && (365..395).contains(&mean_hits),
        "{chance_hits} {mean_hits}"
    );
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    assert_eq!(pool.install(|| sample(1)), sample(1));
}
