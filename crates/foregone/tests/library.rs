//! What only a Rust program can do: define a game, and compare games and positions.

#[path = "../examples/wythoff.rs"]
mod wythoff;

use std::collections::HashSet;

use foregone::{Chain, ChainReading, Game, Options, Remedy, Solver, Text, Value};
use wythoff::Wythoff;

#[test]
fn a_game_in_code_gets_the_values_that_wythoff_proved() {
    wythoff::main().unwrap();
    let (golden, mut solver) = (1.25_f64.sqrt() + 0.5, Solver::new(Options::new()));
    for [small, large] in (0..20).flat_map(|large| (0..=large).map(move |small| [small, large])) {
        // The games share a name, and must not share what the solver remembers.
        let start = Game::from_rules("wythoff", Wythoff([small, large])).start().unwrap();
        let is_lost = small == (f64::from(large - small) * golden) as u32;
        assert_eq!(
            solver.value(&start).unwrap().value,
            if is_lost { Value::Loss } else { Value::Win }
        );
    }
    let start = Game::from_rules("wythoff", Wythoff([1, 1])).start().unwrap();
    assert_eq!(start.count(None, &Options::new()).unwrap().games.unwrap().total, "3");
    assert_eq!(solver.choose(&start).unwrap().chosen.name, "1+1");
    assert!(start.after("2+2").unwrap_err().to_string().contains("is not a legal move"));
}

#[test]
fn games_and_positions_are_equal_by_their_rules_and_their_future() {
    let start = |name| Game::new(name).unwrap().start().unwrap();
    let after = |name, moves| start(name).after(moves).unwrap();
    let positions = [
        after("tictactoe", "a1 b2 c3"),
        after("tictactoe:3x3", "c3 b2 a1"),
        after("tictactoe", "a1"),
    ];
    assert_eq!(HashSet::from(positions).len(), 2);
    assert_ne!(start("checkers"), start("checkers,backward_capture=yes"));
    assert_ne!(start("chess"), start("checkers"));

    let graph = |text| Game::from_text("graph:arcs.txt", text).unwrap();
    assert_eq!(HashSet::from(["a b\nb c", "a b\nb c", "a b\nb a"].map(graph)).len(), 2);
    let [own, twin] = [(); 2].map(|()| Game::from_rules("wythoff", Wythoff([1, 1])));
    assert!(own == own.clone() && own != twin);
}

#[test]
fn a_remedy_is_typed_and_each_front_words_it() {
    let file = Text::from_reader("counts.txt", &b"a b 3\nb a 2"[..]).unwrap();
    let error = Chain::read(&file, ChainReading::new()).unwrap_err();
    assert!(error.remedies().eq([&Remedy::Weights]));
    assert!(error.to_string().ends_with("use ChainReading::weights"));
    assert!(!error.worded(|_| None).to_string().contains("help"));
}
