//! The solvers on explicit graphs, where no rules bug can hide.

use foregone_core::Outcome::{Draw, Loss, Win};
use foregone_core::{Budget, Cell, Outcome, Stop, laws};
use foregone_markov::{Precision, RBig};
use foregone_solve::{
    Census, Count, Limits, Player, check_slice, explore, perft, reach, solve_family,
};

use crate::common::Graph;

fn random_graph(seed: u64) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let size = random.usize(1..40);
    let arcs = |_| {
        let count = random.usize(0..4);
        random.choose_multiple(0..size, count)
    };
    Graph((0..size).map(arcs).collect())
}

/// The definition: after n rounds, exactly the games of at most n plies are known.
fn by_definition(graph: &Graph) -> Vec<Outcome> {
    let mut values = vec![Draw; graph.0.len()];
    for _ in 0..=graph.0.len() {
        let best = |arcs: &Vec<usize>| arcs.iter().map(|&to| values[to].for_parent()).max();
        values = graph.0.iter().map(|arcs| best(arcs).unwrap_or(Loss(0))).collect();
    }
    values
}

#[test]
fn a_cycle_is_a_draw_unless_an_exit_wins() {
    let graph = Graph(vec![vec![1], vec![0, 2], vec![3], vec![], vec![5], vec![4, 3]]);
    let outcome = |root| {
        explore(&graph, &root, Limits::default(), &Budget::unlimited())
            .unwrap()
            .outcome(&graph, root)
    };
    assert_eq!([0, 1, 4, 5].map(outcome), [Draw, Draw, Loss(2), Win(1)].map(Some));
}

#[test]
fn both_solvers_match_the_definition_on_random_graphs() {
    let budget = Budget::unlimited();
    for seed in 0..500 {
        let graph = random_graph(seed);
        let expected = by_definition(&graph);
        for (&vertex, outcome) in explore(&graph, &0, Limits::default(), &budget).unwrap().iter() {
            assert_eq!(outcome, expected[vertex], "seed {seed}");
            laws::check_moves(&graph, &vertex);
            laws::check_slices(&graph, &vertex);
        }
        let cells = solve_family(&graph, &[()], |(), _| unreachable!(), |_| (), &budget).unwrap();
        let outcomes: Vec<_> = cells[0].iter().filter_map(|cell| cell.outcome()).collect();
        assert_eq!(outcomes, expected, "seed {seed}");
    }
}

#[test]
fn the_checker_passes_the_truth_and_rejects_any_one_lie() {
    for seed in 0..200 {
        let graph = random_graph(seed);
        let check = |values: &[Outcome]| {
            let (stored, known) =
                (|at| Some(values[at as usize]), |(), at| Ok(values[at as usize]));
            check_slice(&graph, (), stored, known, |_| (), &Budget::unlimited()).unwrap()
        };
        let mut values = by_definition(&graph);
        assert_eq!(check(&values), None);
        let victim = seed as usize % values.len();
        values[victim] = match values[victim] {
            Win(plies) => Win(plies + 2),
            Draw => Win(1),
            Loss(_) => Draw,
        };
        assert!(check(&values).is_some(), "seed {seed}");
    }
}

#[test]
fn perft_counts_walks() {
    let fibonacci = Graph(vec![vec![0, 1], vec![0]]);
    let counts = [0, 1, 2, 20].map(|depth| perft(&fibonacci, &0, depth, &Budget::unlimited()));
    assert_eq!(counts, [1, 2, 3, 17711].map(Ok));
}

#[test]
fn budgets_stop_the_work() {
    let graph = Graph(vec![vec![0, 1], vec![0]]);
    let no_memory = Budget { memory: 0, ..Budget::unlimited() };
    assert_eq!(explore(&graph, &0, Limits::default(), &no_memory).err(), Some(Stop::OutOfMemory));
    let no_time = Budget { deadline: Some(std::time::Instant::now()), ..Budget::unlimited() };
    assert_eq!(perft(&graph, &0, 90, &no_time), Err(Stop::OutOfTime));
}

/// A random graph whose arcs all lead to higher vertices.
fn random_acyclic_graph(seed: u64) -> Graph {
    let forward = |(tail, heads): (usize, Vec<usize>)| {
        heads.into_iter().filter(|&head| head > tail).collect()
    };
    Graph(random_graph(seed).0.into_iter().enumerate().map(forward).collect())
}

/// The games that the mover wins and loses within a depth.
fn games(graph: &Graph, vertex: usize, depth: u32) -> [u64; 2] {
    let after = |&head: &usize| games(graph, head, depth - 1);
    match &graph.0[vertex][..] {
        [] => [0, 1],
        _ if depth == 0 => [0, 0],
        heads => {
            heads.iter().map(after).fold([0, 0], |sum, more| [sum[0] + more[1], sum[1] + more[0]])
        }
    }
}

#[test]
fn a_census_counts_the_games_that_a_walk_finds() {
    for seed in 0..200 {
        for (graph, depth) in [(random_graph(seed), Some(7)), (random_acyclic_graph(seed), None)] {
            let limits = Limits { depth, ..Limits::default() };
            let census = Census::take(&graph, &0, limits, &Budget::unlimited()).unwrap();
            let [wins, losses] = games(&graph, 0, depth.unwrap_or(99));
            assert_eq!(
                census.games,
                [wins, 0, losses].map(|it| Count::Finite(it.into())),
                "seed {seed}"
            );
        }
    }
    let with_exit = Graph(vec![vec![1], vec![0, 2], vec![]]);
    let census = Census::take(&with_exit, &0, Limits::default(), &Budget::unlimited()).unwrap();
    assert_eq!(census.games, [Count::ZERO, Count::Infinite, Count::Infinite]);
}

/// The first player's chance to win, by iterating in floats from zero.
fn chance_to_win(graph: &Graph, players: [Player; 2]) -> f64 {
    let (values, mut chances) = (by_definition(graph), vec![[0.0; 2]; graph.0.len()]);
    for _ in 0..3000 {
        for (vertex, side) in (0..graph.0.len()).flat_map(|vertex| [(vertex, 0), (vertex, 1)]) {
            let is_best = players[side] == Player::Best;
            let keeps = |&&head: &&usize| {
                !is_best || values[head].for_parent().sign() == values[vertex].sign()
            };
            let next: Vec<f64> =
                graph.0[vertex].iter().filter(keeps).map(|&head| chances[head][1 - side]).collect();
            chances[vertex][side] = match next.len() {
                0 => side as f64,
                _ if is_best => next.into_iter().fold(0.0, f64::max),
                moves => next.into_iter().sum::<f64>() / moves as f64,
            };
        }
    }
    chances[0][0]
}

#[test]
fn odds_match_plain_iteration_and_sum_to_one() {
    let budget = Budget::unlimited();
    for seed in 0..120 {
        let graph = [random_graph, random_acyclic_graph][seed as usize % 2](seed);
        for players in [[Player::Random; 2], [Player::Best, Player::Random]] {
            let listed = reach(&graph, &0, Limits::default(), &budget).unwrap().1;
            let odds = listed.odds(players, Precision::Exact, &budget).unwrap();
            let error = odds.results[0].approx() - chance_to_win(&graph, players);
            assert!(error.abs() < 1e-6, "seed {seed}, {players:?}: {error}");
            let parts = odds.results.iter().chain([&odds.endless]);
            assert_eq!(parts.fold(RBig::ZERO, |sum, part| sum + part.exact().unwrap()), RBig::ONE);
            assert_eq!(odds.length.is_none(), odds.endless.approx() > 0.0);
        }
    }
}
