//! The compiler against the geography solver and the proof checker.

mod common;

use common::{graph, random_arcs};
use fastrand::Rng;
use foregone_core::{Budget, Game, Notation};
use foregone_graph::{Geography, Mode};
use foregone_proof::{Mill, Proof, Rejection, check_mill, check_tree};
use foregone_reduction::{Compiled, Instance};
use rayon::prelude::*;

fn compile(arcs: &[[u32; 2]]) -> (Compiled, Proof) {
    let (graph, budget) = (graph(arcs), Budget::unlimited());
    let compiled = Compiled::new(&Instance::check(&graph, &budget).unwrap(), &budget).unwrap();
    let geography = Geography::new(graph, Mode::Edge);
    let proof = compiled.strategy(&geography, &geography.journey(Some(0)), &budget);
    (compiled, proof.unwrap_or_else(|fault| panic!("{fault:?} on {arcs:?}")))
}

fn check(compiled: &Compiled, proof: &Proof) -> Result<(), Rejection> {
    let (game, budget) = (&compiled.stage.game, Budget::unlimited());
    let root = game.parse_position(&proof.position).unwrap();
    let mill = |position: &_, mill: &Mill| check_mill(game, position, mill, &budget);
    check_tree(game, (&root, proof.value == "win"), &proof.tree, mill, &budget).map(drop)
}

fn mover_wins(arcs: &[[u32; 2]], at: u32) -> bool {
    let wins_by =
        |used: usize| !mover_wins(&[&arcs[..used], &arcs[used + 1..]].concat(), arcs[used][1]);
    (0..arcs.len()).any(|arc| arcs[arc][0] == at && wins_by(arc))
}

fn mills(proof: &mut Proof) -> impl Iterator<Item = &mut Mill> {
    proof.tree.iter_mut().filter_map(|node| node.mill.as_mut())
}

#[test]
fn random_instances_are_certified_for_the_winner_of_the_geography() {
    let certify = |seed: u64| {
        let vertices = if seed.is_multiple_of(30) { 20 } else { 2 + seed as u32 % 9 };
        let arcs = random_arcs(&mut Rng::with_seed(seed), vertices);
        let (compiled, mut proof) = compile(&arcs);
        assert_eq!(check(&compiled, &proof), Ok(()), "{arcs:?}");
        assert_eq!(proof.value == "win", mover_wins(&arcs, 0), "{arcs:?}");
        let longest = mills(&mut proof).map(|mill| mill.script.split(' ').count()).max().unwrap();
        assert!(
            3 * longest < 2 * compiled.rows,
            "{longest} of {} rows for {arcs:?}",
            compiled.rows
        );
        proof.value == "win"
    };
    let black_wins = (0..300_u64).into_par_iter().filter(|&seed| certify(seed)).count();
    assert!((60..240).contains(&black_wins), "{black_wins}");
}

/// The checker's model is not used here: the whole game is played on the true board.
#[test]
fn a_certified_strategy_beats_a_random_defence_move_by_move() {
    for arcs in [&[[0, 1]][..], &[[0, 1], [1, 2]], &[[0, 1], [1, 2], [2, 1], [2, 3]]] {
        let ((compiled, proof), mut random) = (compile(arcs), Rng::with_seed(1));
        let (game, mut position, mut node) =
            (&compiled.stage.game, compiled.stage.position.clone(), &proof.tree[0]);
        let mut defend = |position: &mut _| {
            let moves = game.moves(position).unwrap();
            let at = random.usize(..moves.len());
            let name = game.write_moves(position, &moves).swap_remove(at);
            *position = game.play(position, &moves[at]);
            name
        };
        let mill = loop {
            position =
                game.play_text(&position, node.chosen.as_deref().unwrap_or_default()).unwrap();
            match &node.mill {
                Some(mill) => break mill,
                None => node = &proof.tree[node.replies[&defend(&mut position)]],
            }
        };
        let back = mill.wait.rsplit('-').collect::<Vec<_>>().join("-");
        let waits = [&*mill.wait, &back].into_iter().cycle();
        for name in mill
            .script
            .split(' ')
            .chain(waits)
            .take(compiled.rows - 2)
            .chain([&*mill.last, &mill.sweep])
        {
            defend(&mut position);
            position = game.play_text(&position, name).unwrap();
        }
        assert!(position.pieces().iter().all(|placed| placed.1.side != position.to_move()));
    }
}

#[test]
fn a_proof_that_is_changed_is_rejected() {
    let (compiled, proof) = compile(&[[0, 1], [1, 2], [1, 3], [2, 4], [3, 5], [4, 6], [5, 7]]);
    assert_eq!((check(&compiled, &proof), &*proof.value), (Ok(()), "loss"));
    let without_king = |at: usize| {
        move |proof: &mut Proof| {
            let mut kings: Vec<_> = proof.position.split(',').collect();
            kings.remove(at);
            proof.position = kings.join(",");
        }
    };
    let changes: [&dyn Fn(&mut Proof); 8] = [
        &|proof| proof.value = "win".to_owned(),
        &|proof| proof.tree[1].replies.clear(),
        &|proof| proof.tree[1].chosen = None,
        &|proof| proof.tree[1].replies.values_mut().for_each(|next| *next = 1),
        &|proof| {
            mills(proof)
                .for_each(|mill| mill.script = mill.script.split_once(' ').unwrap().1.to_owned())
        },
        &|proof| mills(proof).for_each(|mill| mill.last = mill.wait.clone()),
        &|proof| mills(proof).for_each(|mill| mill.script += &format!(" {}", mill.wait)),
        &without_king(100),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut changed = proof.clone();
        change(&mut changed);
        assert!(matches!(check(&compiled, &changed), Err(Rejection::Flaw(_))), "change {number}");
    }
}

#[test]
fn a_graph_of_the_wrong_kind_is_refused_with_its_faulty_part() {
    let refusal = |arcs: &[[u32; 2]]| match Instance::check(&graph(arcs), &Budget::unlimited()) {
        Err(foregone_core::Stop::Fault(error)) => {
            error.to_string().lines().next().unwrap().to_owned()
        }
        other => panic!("{other:?}"),
    };
    assert!(refusal(&[[0, 1], [1, 2], [2, 3], [3, 1]]).ends_with("odd cycle v1, v2, v3"));
    assert!(refusal(&[[0, 1], [1, 1]]).ends_with("odd cycle v1"));
    assert!(refusal(&[[0, 1], [1, 2], [1, 3], [1, 4]]).contains("v1 has degree (1,3)"));
    assert!(refusal(&[[0, 1], [1, 2], [3, 4]]).ends_with("more than one start: v0, v3"));
    assert!(refusal(&[[0, 1], [1, 0]]).contains("no start"));
    // A ring of six with its three long chords, one of which the start joins.
    let ring = (1..=6).map(|it| [it, it % 6 + 1]);
    let chords = [[1, 4], [5, 2], [3, 7], [7, 8], [8, 6], [0, 7]];
    let cause = refusal(&ring.chain(chords).collect::<Vec<_>>());
    assert!(
        cause.ends_with("each of v1, v3, v5 has its own path to each of v2, v4, v6"),
        "{cause}"
    );
}

/// If two wires touched, some line would have a capture that is not along an unused arc.
#[test]
fn on_large_graphs_the_legal_moves_are_the_unused_arcs() {
    for seed in 0..6 {
        let (mut random, budget) = (Rng::with_seed(seed), Budget::unlimited());
        let arcs = random_arcs(&mut random, 60);
        let compiled =
            Compiled::new(&Instance::check(&graph(&arcs), &budget).unwrap(), &budget).unwrap();
        for _ in 0..3 {
            let (mut line, mut at) = (Vec::new(), 0);
            loop {
                let open: Vec<_> = (0..arcs.len() as u32)
                    .filter(|arc| arcs[*arc as usize][0] == at && !line.contains(arc))
                    .collect();
                let (names, position) = compiled.translate(&line).unwrap();
                assert_eq!(names.len(), line.len() + usize::from(open.is_empty()));
                let Some(&arc) = random.choice(&open) else {
                    assert!(!compiled.stage.game.must_capture(&position));
                    break;
                };
                assert_eq!(compiled.stage.game.count_moves(&position), Ok(open.len() as u64));
                at = arcs[arc as usize][1];
                line.push(arc);
            }
        }
    }
}
