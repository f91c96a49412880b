//! Each fast path against a plain one, and against published figures.

use std::collections::HashMap;

use fastrand::Rng;
use foregone_core::Outcome::{Draw, Loss, Win};
use foregone_core::{Bounds, Budget, Notation, Outcome, Symmetric, laws};
use foregone_grid::{Form, Keys, Plain, Position, Stones, on_fastest};
use foregone_grid_search::gravity_prover;
use foregone_solve::layers::{self, Job};
use foregone_solve::search::{Prover, Search};
use foregone_solve::{Census, Count, Limits};

use crate::common::{built_in, minimax, random_moving_game, random_placing_game};

fn prove<P>(prover: &mut (impl Prover<P> + ?Sized), position: &P) -> Outcome {
    let mut known = Bounds::UNKNOWN;
    prover.narrow(position, &mut known, &mut |_| Ok(())).unwrap();
    known.exact().unwrap()
}

/// Searches some positions on the fastest form, with so little memory that it must forget.
fn search_all(game: &Plain, positions: &[Position]) -> Vec<Outcome> {
    on_fastest!(game, |form| {
        let mut search = Search::new(form.clone(), 1 << 18);
        positions.iter().map(|position| prove(&mut search, &form.pack(position))).collect()
    })
}

fn count_layers(game: &Plain, depth: Option<u32>) -> Option<Census> {
    let (stones, budget) = (Stones::new(game, &game.start(), 64)?, Budget::unlimited());
    layers::count(&stones, depth, &Job::new(&budget, 1.0)).unwrap()
}

#[test]
fn random_rules_keep_the_laws() {
    let mut random = Rng::with_seed(1);
    for round in 0..120 {
        let (game, text) = [random_placing_game, random_moving_game][round % 2](&mut random);
        println!("{text}\n");
        let keys = Keys::new(&game).unwrap();
        for position in laws::random_positions(&game, &game.start(), 40, round as u64) {
            laws::check_moves(&game, &position);
            laws::check_notation(&game, &position);
            laws::check_symmetries(&game, &position);
            let stored = keys.position(keys.least(&position).unwrap()).unwrap();
            assert_eq!(game.representative(stored), game.representative(position));
        }
    }
}

#[test]
fn every_solver_and_counter_agrees_with_minimax() {
    let (mut random, budget, mut layered) = (Rng::with_seed(2), Budget::unlimited(), 0);
    for seed in 0..80 {
        let ((game, text), mut known) = (random_placing_game(&mut random), HashMap::new());
        minimax(&game, &game.start(), &mut known);
        let positions = laws::random_positions(&game, &game.start(), 60, seed);
        let expected: Vec<_> = positions.iter().map(|position| known[position]).collect();
        assert_eq!(search_all(&game, &positions), expected, "{text}");
        if let Some(mut prover) = gravity_prover(&game, 1 << 24).unwrap() {
            let found: Vec<_> =
                positions.iter().map(|position| prove(&mut *prover, position)).collect();
            assert_eq!(found, expected, "{text}");
        }

        let listed = |depth| {
            Census::take(&game, &game.start(), Limits { depth, ..Limits::default() }, &budget)
                .unwrap()
        };
        assert_eq!(listed(None).positions.iter().sum::<u64>(), known.len() as u64, "{text}");
        let Some(stones) = Stones::new(&game, &game.start(), 56) else { continue };
        for depth in [None, Some(4)] {
            assert_eq!(count_layers(&game, depth), Some(listed(depth)), "{text}");
        }
        let keys = Keys::new(&game).unwrap();
        let solved: HashMap<_, _> =
            layers::solve(&stones, &Job::new(&budget, 1.0)).unwrap().iter().collect();
        for (position, outcome) in &known {
            assert_eq!(solved[&(keys.least(position).unwrap() as u64)], *outcome, "{text}");
        }
        layered += 1;
    }
    assert!(layered > 30);
}

/// The pairing bound depends on the parity of the height, and wide boards use a wider word.
#[test]
fn the_gravity_search_agrees_with_the_general_one_late_in_large_games() {
    for name in ["7x6", "6x7", "7x5", "5x5,line=3", "8x8", "9x7", "6x6,wrap", "8x5,line=5"] {
        let game = built_in(&format!("connect4:{name}"));
        let cells = game.rules().board.cells();
        let mut prover = gravity_prover(&game, 1 << 24).unwrap().unwrap();
        let (mut random, mut positions) = (Rng::with_seed(3), Vec::new());
        while positions.len() < 40 {
            // Moves that make no line let a random game fill the board.
            let quiet = |position: &Position| {
                let mut children = Vec::new();
                foregone_core::Game::visit_children(&game, position, |child| children.push(child))
                    .unwrap();
                random.choice(
                    children
                        .into_iter()
                        .filter(|child| game.made_lines(child).is_empty())
                        .collect::<Vec<_>>(),
                )
            };
            let mut line = std::iter::successors(Some(game.start()), quiet);
            positions.extend(line.nth(cells.len() - 13 - positions.len() % 6));
        }
        let found: Vec<_> =
            positions.iter().map(|position| prove(&mut *prover, position)).collect();
        assert_eq!(found, search_all(&game, &positions), "{name}");
    }
}

/// Counts and winners are from John Tromp's tables.
#[test]
fn small_connect_four_boards_match_the_literature() {
    for (size, positions) in [("4x4", 161_029), ("4x5", 1_706_255), ("5x4", 3_945_711)] {
        let census = count_layers(&built_in(&format!("connect4:{size}")), None).unwrap();
        assert_eq!(census.positions.iter().sum::<u64>(), positions);
    }
    for (size, outcome) in [
        ("4x8", Draw),
        ("5x5", Draw),
        ("6x4", Loss(24)),
        ("7x4", Draw),
        ("6x5", Draw),
        ("8x4", Loss(32)),
    ] {
        let game = built_in(&format!("connect4:{size}"));
        assert_eq!(
            prove(&mut *gravity_prover(&game, 1 << 28).unwrap().unwrap(), &game.start()),
            outcome,
            "{size}"
        );
    }
}

/// The numbers of games on 4x4 are OEIS A061526 to A061529.
#[test]
fn four_by_four_matches_the_literature() {
    let game = built_in("tictactoe:4x4");
    let census = count_layers(&game, None).unwrap();
    let games = [3_225_291_101_568_u64, 8_707_262_054_400, 3_106_180_802_304];
    assert_eq!(census.games, games.map(|games| Count::Finite(games.into())));
    assert_eq!(
        [&census.positions, &census.classes].map(|it| it.iter().sum::<u64>()),
        [9_722_011, 1_217_977]
    );
    let shorter = built_in("tictactoe:4x4,line=3");
    assert_eq!([&game, &shorter].map(|game| search_all(game, &[game.start()])[0]), [Draw, Win(5)]);
}

#[test]
fn symmetries_follow_from_the_rules() {
    let cases = [
        ("tictactoe", 8),
        ("tictactoe:4x3", 4),
        ("tictactoe,wrap", 72),
        ("connect4", 2),
        ("connect4,wrap", 14),
    ];
    for (name, symmetries) in cases {
        assert_eq!(built_in(name).symmetries(), symmetries, "{name}");
    }
    let fano = "line = 3\nlines = ['a b d', 'b c e', 'c d f', 'd e g', 'e f a', 'f g b', 'g a c']";
    assert_eq!(crate::common::from_toml(fano).unwrap().symmetries(), 168);
}

#[test]
fn a_count_from_a_lopsided_position_leaves_out_images_that_play_cannot_reach() {
    let game = built_in("tictactoe");
    let (root, mut known) = (game.parse_position("XO./.../...").unwrap(), HashMap::new());
    minimax(&game, &root, &mut known);
    let census = Census::take(&game, &root, Limits::default(), &Budget::unlimited()).unwrap();
    assert_eq!(census.positions.iter().sum::<u64>(), known.len() as u64);
}

#[test]
fn the_sampled_size_is_near_the_true_one() {
    for (name, truth) in
        [("connect4", 4_531_985_219_092_f64), ("tictactoe:4x4,line=3", 6_036_001.0)]
    {
        let game = built_in(name);
        let sampled: f64 = game.sampled_plies(&game.start(), &Budget::unlimited()).0.iter().sum();
        assert!((0.6..1.6).contains(&(sampled / truth)), "{name}: {sampled}");
    }
}
