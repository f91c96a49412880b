//! The proof search against retrograde analysis, on graphs that are full of cycles.

mod common;

use common::Graph;
use foregone_core::{Budget, Halt, Outcome, Silent};
use foregone_solve::proving::{Advisor, Hint, ProofSearch};
use foregone_solve::{Limits, explore};

/// Knows the outcomes of some vertices, and guesses wildly at the rest.
struct Liar {
    truth: Vec<Outcome>,
    known_share: f32,
    seed: u64,
}

impl Advisor<Graph> for Liar {
    fn hint(&self, &vertex: &usize, _moves: u64) -> Result<Hint, Halt> {
        let mut random = fastrand::Rng::with_seed(self.seed << 32 | vertex as u64);
        Ok(match random.f32() < self.known_share {
            true => Hint::Known(self.truth[vertex]),
            false => Hint::Guess([[0; 2]; 2].map(|pair| pair.map(|_| 8.0 * random.f32() - 3.0))),
        })
    }
}

/// A graph in which vertex 0 leads to all the others, and the outcome of each vertex.
fn solved_graph(seed: u64, size: usize) -> (Graph, Vec<Outcome>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let (dead_ends, most_arcs) = (0.2 * random.f32().powi(2), random.usize(1..5));
    let arcs = |vertex| match (vertex, random.f32() < dead_ends) {
        (0, _) => (1..size).collect(),
        (_, true) => Vec::new(),
        _ => (0..random.usize(1..=most_arcs)).map(|_| random.usize(1..size)).collect(),
    };
    let graph = Graph((0..size).map(arcs).collect());
    let explored = explore(&graph, &0, Limits::default(), &Budget::unlimited()).unwrap();
    let truth = (0..size).map(|vertex| explored.outcome(&graph, vertex).unwrap()).collect();
    (graph, truth)
}

fn assert_sound(search: &ProofSearch<Graph, Liar>, truth: &[Outcome], seed: u64) {
    for (vertex, outcome) in truth.iter().enumerate() {
        let [least, most] = search.window(&vertex);
        assert!((least..=most).contains(outcome), "vertex {vertex} of seed {seed}");
    }
}

fn check(seed: u64, size: usize, signs: &mut [u32; 3]) {
    let (graph, truth) = solved_graph(seed, size);
    let known_share = [0.0, 0.1][seed as usize % 2];
    let liar = Liar { truth: truth.clone(), known_share, seed };
    let mut search = ProofSearch::new(graph, liar, 0, 1 << 26);
    // One search serves many roots, so what it keeps must not depend on the line that found it.
    for root in 1..size.min(8) {
        search.prove(&root, &Budget::unlimited(), &Silent).unwrap();
        assert_eq!(search.window(&root).map(Outcome::sign), [truth[root].sign(); 2], "{seed}");
        signs[(truth[root].sign() as i8 + 1) as usize] += 1;
        assert_sound(&search, &truth, seed);
    }
}

#[test]
fn it_matches_retrograde_analysis_however_bad_the_guesses() {
    let mut signs = [0; 3];
    (0..1500).for_each(|seed| check(seed, 2 + seed as usize % 60, &mut signs));
    assert!(signs.iter().all(|&count| count > 1000), "{signs:?}");
}

#[test]
fn threads_that_share_a_large_graph_agree_with_it_too() {
    let (pool, mut signs) =
        (rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap(), [0; 3]);
    pool.install(|| (0..40).for_each(|seed| check(seed, 4000, &mut signs)));
    assert!(signs.iter().all(|&count| count > 10), "{signs:?}");
}

#[test]
fn a_search_that_runs_out_of_memory_claims_nothing_false() {
    let mut stopped = 0;
    for seed in 0..60 {
        let (graph, truth) = solved_graph(seed, 3000);
        let liar = Liar { truth: truth.clone(), known_share: 0.0, seed };
        let mut search = ProofSearch::new(graph, liar, 0, 20_000);
        let result = search.prove(&1, &Budget::unlimited(), &Silent);
        stopped += u32::from(result == Err(Halt::OutOfMemory));
        assert_sound(&search, &truth, seed);
    }
    assert!(stopped > 10, "{stopped}");
}
