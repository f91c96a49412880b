//! The proof search against retrograde analysis, on graphs that are full of cycles.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foregone_core::{Bounds, Budget, Outcome, Stop};
use foregone_solve::proving::{Advisor, Hint, ProofSearch, Task};
use foregone_solve::{Limits, explore};

use crate::common::Graph;

/// Knows the outcomes of some vertices, and guesses wildly at the rest: for some seeds, with NaNs.
struct Liar {
    truth: Vec<Outcome>,
    known_share: f32,
    seed: u64,
    /// A bit for each thread that has asked.
    threads: AtomicU64,
}

impl Advisor<Graph> for Liar {
    fn hint(&self, &vertex: &usize, _moves: u64) -> Result<Hint, Stop> {
        let mut random = fastrand::Rng::with_seed(self.seed << 32 | vertex as u64);
        self.threads.fetch_or(1 << (rayon::current_thread_index().unwrap_or(0) % 64), Relaxed);
        let odd = [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
        let guess = |random: &mut fastrand::Rng| match random.usize(..12) {
            kind @ ..4 if self.seed.is_multiple_of(3) => odd[kind],
            _ => 8.0 * random.f32() - 3.0,
        };
        Ok(match random.f32() < self.known_share {
            true => Hint::known(self.truth[vertex]),
            false => Hint::guess([[0; 2]; 2].map(|pair| pair.map(|_| guess(&mut random)))),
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
        let Bounds { least, most } = search.bounds(&vertex).unwrap();
        assert!((least..=most).contains(outcome), "vertex {vertex} of seed {seed}");
    }
}

/// Gives the number of threads that took part.
fn check(seed: u64, size: usize, signs: &mut [u32; 3]) -> u32 {
    let (graph, truth) = solved_graph(seed, size);
    let known_share = [0.0, 0.1][seed as usize % 2];
    let liar = Liar { truth: truth.clone(), known_share, seed, threads: 0.into() };
    let mut search = ProofSearch::new(graph, liar, 0, 1 << 26).unwrap();
    // One search serves many roots, so what it keeps must not depend on the line that found it.
    for root in 1..size.min(8) {
        search.prove(&root, Task::VALUE, &Budget::unlimited()).unwrap();
        assert_eq!(search.bounds(&root).unwrap().value(), Some(truth[root].sign()), "{seed}");
        signs[(truth[root].sign() as i8 + 1) as usize] += 1;
        assert_sound(&search, &truth, seed);
    }
    search.advisor().threads.load(Relaxed).count_ones()
}

#[test]
fn it_matches_retrograde_analysis_however_bad_the_guesses() {
    let mut signs = [0; 3];
    (0..1500).for_each(|seed| _ = check(seed, 2 + seed as usize % 60, &mut signs));
    assert!(signs.iter().all(|&count| count > 1000), "{signs:?}");
}

#[test]
fn threads_that_share_a_large_graph_agree_with_it_too() {
    let (pool, mut signs) =
        (rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap(), [0; 3]);
    // Only a long search is shared, so the test must show that some were.
    let shared =
        pool.install(|| (0..14).filter(|&seed| check(seed, 30_000, &mut signs) > 1).count());
    assert!(shared >= 3, "{shared}");
    assert!(signs.iter().all(|&count| count > 10), "{signs:?}");
}

#[test]
fn a_search_that_runs_out_of_memory_claims_nothing_false() {
    let mut stopped = 0;
    for seed in 0..60 {
        let (graph, truth) = solved_graph(seed, 3000);
        let liar = Liar { truth: truth.clone(), known_share: 0.0, seed, threads: 0.into() };
        let mut search = ProofSearch::new(graph, liar, 0, 20_000).unwrap();
        let result = search.prove(&1, Task::VALUE, &Budget::unlimited());
        stopped += u32::from(result == Err(Stop::OutOfMemory));
        assert_sound(&search, &truth, seed);
    }
    assert!(stopped > 10, "{stopped}");
}

#[test]
fn a_search_that_forgets_goes_on_to_the_true_value() {
    let mut finished = 0;
    for seed in 0..16 {
        let (graph, truth) = solved_graph(seed, 60_000);
        let liar = Liar { truth: truth.clone(), known_share: 0.05, seed, threads: 0.into() };
        let mut search = ProofSearch::new(graph, liar, 0, 900_000).unwrap();
        for root in 1..40 {
            let (had_room, task) =
                (!search.has_forgotten(), Task { most_steps: 100_000, ..Task::VALUE });
            match search.prove(&root, task, &Budget::unlimited()) {
                Ok(()) => finished += u32::from(!had_room || search.has_forgotten()),
                Err(stop) => {
                    assert_eq!(stop, Stop::OutOfSteps);
                    break;
                }
            }
        }
        assert_sound(&search, &truth, seed);
    }
    assert!(finished > 10, "{finished}");
}
