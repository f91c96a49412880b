//! Geography, the drawing rule, the reduction and the constructions, as commands.

use foregone::{Construction, Options};
use serde_json::json;

use crate::common::{BINARY, Desk, finish};

#[test]
fn a_drawing_rule_changes_values_and_keeps_its_tables_apart() {
    let desk = Desk::new();
    let solve = |game: &str, position: &str| {
        let answer = desk.answer(&["solve", game, position]);
        json!([answer["value"], answer["plies"], answer["line"].as_array().unwrap().len()])
    };
    assert_eq!(solve("checkers,draw_after=5", "B:WK1:BK29,K32"), json!(["draw", null, 10]));
    assert_eq!(solve("checkers,draw_after=cubic", "B:WK1:BK29,K32"), json!(["win", 33, 33]));
    assert_eq!(solve("checkers,draw_after=20", "B:WK1:BK29,K32:H30")[0], "draw");
    assert_eq!(desk.answer(&["tables", "list", "checkers"])["tables"], json!([]));
    assert_eq!(solve("checkers", "B:WK1:BK29,K32:H30"), json!(["win", 33, 33]));
    assert_eq!(desk.answer(&["perft", "checkers,draw_after=1", "--depth", "3"])["nodes"], "0");
}

#[test]
fn geography_gives_lengths_where_it_can_and_bounds_where_it_cannot() {
    let desk = Desk::new();
    desk.write("g.txt", "a b\nb a\nb c\n");
    let plies = |game: &str| desk.answer(&["solve", game, "a"])["plies"].clone();
    assert_eq!([plies("geography:g.txt"), plies("geography:g.txt,mode=vertex")], [2, 2]);
    assert_eq!(desk.answer(&["count", "geography:g.txt", "a"])["games"]["total"], "2");

    // Every arc but one has its reverse, so the winner is plain and the length is not.
    let pairs =
        (0..12).flat_map(|a| (0..12).filter(move |&b| a != b).map(move |b| format!("v{a} v{b}\n")));
    desk.write("k.txt", pairs.collect::<String>() + "s v0\n");
    let answer = desk.answer(&["solve", "geography:k.txt", "s", "--no-moves"]);
    assert_eq!(
        json!([answer["value"], answer["plies"], answer["plies_at_most"]]),
        json!(["win", null, 133])
    );
    let played =
        finish(desk.command(BINARY).args(["play", "geography:k.txt", "s", "--second"]), "v3\n");
    assert!(played.stdout.contains("First plays v0: a win"), "{}", played.stdout);
}

#[test]
fn a_reduction_is_certified_only_with_a_proof_that_verify_accepts() {
    let desk = Desk::new();
    desk.write("g.dot", "digraph { \"<s>\" -> a -> b }");
    let plain =
        desk.answer(&["reduce", "g.dot", "--out", "p.fen", "--line", "a b", "--picture", "p.svg"]);
    assert_eq!(json!([plain["winner"], plain["certified"]]), json!(["white", false]));
    let read = |name: &str| std::fs::read_to_string(desk.path(name)).unwrap();
    assert!(read("p.svg").contains(">&#60;s&#62;: start<"));
    let line: Vec<_> =
        plain["line"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    let after = desk.answer(&[
        "show",
        plain["game"].as_str().unwrap(),
        "@p.fen",
        "--moves",
        &line.join(" "),
    ]);
    assert_eq!((line.len(), &after["to_move"]), (3, &json!("white")));

    assert_eq!(desk.answer(&["reduce", "g.dot", "--proof", "p.proof"])["certified"], true);
    let verdict = desk.answer(&["verify", "p.proof"]);
    assert_eq!(json!([verdict["valid"], verdict["value"]]), json!([true, "loss"]));
    desk.write("lie.proof", read("p.proof").replace("\"loss\"", "\"win\""));
    let lie = desk.run(&["verify", "lie.proof", "--json"]);
    assert_eq!((lie.code, &lie.json()["valid"]), (1, &json!(false)));
    desk.write("cut.proof", &read("p.proof")[..500]);
    desk.run(&["verify", "cut.proof"]).assert_refused(2, &["not a whole proof"]);
}

#[test]
fn every_construction_passes_its_checks() {
    let desk = Desk::new();
    desk.write("g.txt", "s a\na b\nb c\nc d\nd a\nd e\n");
    let kinds: [&[&str]; 8] = [
        &["phalanx", "-n", "1", "-m", "7"],
        &["phalanx", "-n", "2", "-m", "4", "-k", "2"],
        &["pickets", "--turns", "1"],
        &["pickets", "--turns", "3"],
        &["spiral", "--radius", "8", "--turns", "5"],
        &["dangerous-king", "--radius", "20", "--turns", "1"],
        &["nested", "--depth", "1"],
        &["nested", "g.txt", "--depth", "7"],
    ];
    for kind in kinds {
        let built = desk.answer(&[&["construct"], kind, &["--time", "none"]].concat());
        let evidence: Vec<_> =
            built["claims"].as_array().unwrap().iter().map(|it| &it["evidence"]).collect();
        assert!(
            evidence[0] == "checked"
                && evidence.iter().all(|it| *it == "checked" || *it == "paper"),
            "{kind:?}"
        );
    }
    desk.run(&["construct", "spiral", "--radius", "10"]).assert_refused(2, &["multiple of 4"]);
    desk.run(&["construct", "phalanx", "-n", "4000000000"]).assert_refused(2, &["limits"]);
}

#[test]
fn the_squeeze_beats_a_defence_at_a_size_that_is_not_checked() {
    let phalanx =
        Construction::phalanx(3, 10, 0, &Options::new().time(Default::default())).unwrap();
    let mut position = phalanx.start();
    for ply in 0..2000 {
        let moves = position.moves().unwrap();
        let Some(defence) = moves.get(ply * 5 % moves.len().max(1)) else { return };
        position = position.after(defence).unwrap();
        position = position.after(&phalanx.reply(&position).unwrap().chosen.name).unwrap();
    }
    panic!("White is still moving");
}

#[test]
fn a_vertex_may_have_an_arrow_and_a_space_in_its_name() {
    let desk = Desk::new();
    desk.write("graph.dot", r#"digraph { "x -> y z" -> "end" }"#);
    let opening = desk.answer(&["solve", "geography:graph.dot"])["line"][0].clone();
    assert_eq!(opening, "x -> y z->end");
    let after = desk.answer(&["solve", "geography:graph.dot", "x -> y z->end"]);
    assert_eq!(after["plies"], 0);
}

#[test]
fn a_long_path_or_ring_takes_kings_in_proportion() {
    let desk = Desk::new();
    for back in ["", "v200 v1"] {
        let path = String::from_iter((0..200).map(|it| format!("v{it} v{}\n", it + 1)));
        desk.write("path.txt", path + back);
        let kings = desk.answer(&["reduce", "path.txt"])["kings"].as_u64().unwrap();
        assert!(kings < 2000 * 200, "{kings}");
    }
}
