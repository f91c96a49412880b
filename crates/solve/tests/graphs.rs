//! The solvers on explicit graphs, where no rules bug can hide.

use std::ops::ControlFlow;

use foregone_core::Outcome::{Draw, Loss, Win};
use foregone_core::{Budget, Cell, Game, Halt, Outcome, Sliced, TooManyMoves, laws};
use foregone_solve::{check_slice, explore, perft, solve_family};

/// A token moves along arcs; a player with no arc loses.
struct Graph(Vec<Vec<usize>>);

impl Game for Graph {
    type Position = usize;
    type Move = usize;

    fn visit_moves(
        &self,
        &vertex: &usize,
        visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Result<(), TooManyMoves> {
        let _ = self.0[vertex].iter().copied().try_for_each(visit);
        Ok(())
    }

    fn play(&self, _: &usize, &target: &usize) -> usize {
        target
    }
}

impl Sliced for Graph {
    type Slice = ();

    fn slice_size(&self, (): ()) -> u64 {
        self.0.len() as u64
    }

    fn locate(&self, &vertex: &usize) -> Option<((), u64)> {
        Some(((), vertex as u64))
    }

    fn position_at(&self, (): (), index: u64) -> Option<usize> {
        Some(index as usize)
    }

    fn visit_parents(&self, vertex: &usize, visit: impl FnMut(usize)) {
        (0..self.0.len()).filter(|&parent| self.0[parent].contains(vertex)).for_each(visit);
    }
}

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
    let outcome = |root| explore(&graph, &root, 0, &Budget::unlimited()).unwrap().outcome(&root);
    assert_eq!([0, 1, 4, 5].map(outcome), [Draw, Draw, Loss(2), Win(1)].map(Some));
}

#[test]
fn both_solvers_match_the_definition_on_random_graphs() {
    let budget = Budget::unlimited();
    for seed in 0..500 {
        let graph = random_graph(seed);
        let expected = by_definition(&graph);
        for (&vertex, outcome) in explore(&graph, &0, 0, &budget).unwrap().iter() {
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
            let stored = |(), index| Some(values[index as usize]);
            check_slice(&graph, (), stored, |_| (), &Budget::unlimited()).unwrap()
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
    assert_eq!(explore(&graph, &0, 0, &no_memory).err(), Some(Halt::OutOfMemory));
    let no_time = Budget { deadline: Some(std::time::Instant::now()), ..Budget::unlimited() };
    assert_eq!(perft(&graph, &0, 90, &no_time), Err(Halt::OutOfTime));
}
