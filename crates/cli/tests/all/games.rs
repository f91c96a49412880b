//! Counting, solving, playing and drawing small games.

use std::path::Path;

use foregone::{Game, Options, Position, Solver, Value};
use serde_json::json;

use crate::common::{BINARY, Desk, finish};

fn example(name: &str) -> String {
    format!("{}/../../games/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The value, the plies and the moves that win.
fn winning_moves(desk: &Desk, game: &str) -> serde_json::Value {
    let answer = desk.answer(&["solve", game]);
    let wins = answer["moves"].as_array().unwrap().iter().filter(|it| it["value"] == "win");
    json!([answer["value"], answer["plies"], wins.map(|it| &it["move"]).collect::<Vec<_>>()])
}

#[test]
fn the_example_games_have_their_known_answers() {
    let desk = Desk::new();
    let cases = [
        ("vanishing.toml", json!(["win", 13, ["a2", "b1", "b3", "c2"]])),
        ("vanishing.toml,then=lift", json!(["draw", null, []])),
        ("extra-square.toml", json!(["win", 7, ["c1"]])),
        ("three-mens-morris.toml", json!(["win", 9, ["b2"]])),
        ("fox-and-hounds.toml", json!(["loss", 44, []])),
    ];
    for (name, expected) in cases {
        assert_eq!(winning_moves(&desk, &example(name)), expected, "{name}");
    }
    assert_eq!(desk.answer(&["count", &example("fox-and-hounds.toml")])["positions"], "892699");
}

#[test]
fn counts_and_odds_are_exact_for_every_family() {
    let desk = Desk::new();
    desk.write("g.txt", "a b\nb a\nb c\nc c\n");
    let count = desk.answer(&["count", "tictactoe"]);
    assert_eq!(
        [&count["positions"], &count["up_to_symmetry"], &count["terminal"]],
        ["5478", "765", "958"]
    );
    assert_eq!(
        count["games"],
        json!({"total": "255168", "wins": "131184", "draws": "46080", "losses": "77904"})
    );
    assert_eq!(count["games_up_to_symmetry"], "26830");
    assert_eq!(count["bounds"], json!({"boards": "19683", "orderings": "362880"}));
    assert_eq!(
        desk.answer(&["count", "tictactoe", "XO./.../...", "--depth", "1"])["positions"],
        "8"
    );
    // Chinook's authors give this size of checkers.
    assert_eq!(
        desk.answer(&["count", "checkers", "--placements"])["placements"],
        "500995484682338672639"
    );
    assert_eq!(desk.answer(&["count", "checkers:4x4"])["games"]["total"], "inf");
    assert_eq!(desk.answer(&["odds", "tictactoe"])["win"]["exact"], "737/1260");
    assert_eq!(desk.answer(&["odds", "tictactoe", "--mover", "best"])["win"]["exact"], "191/192");
    assert_eq!(desk.answer(&["odds", "tictactoe", "--opponent", "best"])["win"]["exact"], "0");
    let endless = desk.answer(&["odds", "graph:g.txt"]);
    assert_eq!([&endless["endless"]["exact"], &endless["length"]["exact"]], ["1", "inf"]);
}

#[test]
fn a_game_that_is_too_large_is_unknown_with_its_size() {
    let desk = Desk::new();
    for command in [
        &["count", "connect4"][..],
        &["odds", "connect4"],
        &["solve", "connect4:9x9", "--time", "200ms"],
    ] {
        let finished = desk.run(&[command, &["--json"]].concat());
        assert_eq!(finished.code, 3, "{command:?}");
        assert!(finished.json()["estimated_positions"].as_f64().unwrap() > 1e12, "{command:?}");
    }
    desk.run(&["tables", "build", "connect4"]).assert_refused(3, &["positions", "memory"]);
}

#[test]
fn a_whole_table_gives_the_answers_that_search_does() {
    for game in [
        "connect4:4x4",
        "tictactoe,misere",
        &example("vanishing.toml"),
        "tictactoe,start=XO./.../...",
    ] {
        let (desk, general) = (Desk::new(), Desk::new());
        let searched = desk.answer(&["solve", game]);
        let built = desk.answer(&["tables", "build", game]);
        assert_eq!(
            built["tables"][0]["positions"],
            desk.answer(&["count", game])["positions"],
            "{game}"
        );
        assert_eq!(
            desk.answer(&["solve", game, "--memory", "1KiB"])["moves"],
            searched["moves"],
            "{game}"
        );
        desk.answer(&["tables", "verify", game]);
        general.answer(&["tables", "build", game, "--builder", "general"]);
        let file = Path::new(built["folder"].as_str().unwrap()).join("whole.fgt");
        let [fast, plain] = [&desk, &general].map(|desk| std::fs::read(desk.path(&file)).unwrap());
        assert!(fast == plain, "{game}");
        std::fs::write(desk.path(&file), &fast[..fast.len() - 1]).unwrap();
        desk.run(&["solve", game]).assert_refused(1, &["damaged"]);
        assert_eq!(desk.answer(&["tables", "remove", game])["tables"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_stored_table_and_rules_file_of_format_1_still_open() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    let desk = Desk::new();
    let every_key = fixtures.join("every-key.toml");
    for (game, positions) in [
        ("tictactoe", "5478"),
        ("connect4:3x3,line=3", "694"),
        (every_key.to_str().unwrap(), "216"),
    ] {
        let verified =
            desk.answer(&["tables", "verify", game, "--tables", fixtures.to_str().unwrap()]);
        assert_eq!(verified["tables"][0]["positions"], positions);
    }
}

/// Tries every line against the opponent, and returns the most plies that a game lasts.
fn longest_game(solver: &mut Solver, position: &Position, least: Value) -> u32 {
    let value = solver.value(position).unwrap().value;
    assert!(value == Value::Win || value == least, "{position}");
    if position.moves().unwrap().is_empty() {
        return 0;
    }
    let next = position.after(&solver.choose(position).unwrap().chosen.name).unwrap();
    assert_ne!(solver.value(&next).unwrap().value, Value::Win, "{next}");
    let reply = |name: &String| 1 + longest_game(solver, &next.after(name).unwrap(), least);
    1 + next.moves().unwrap().iter().map(reply).max().unwrap_or(0)
}

#[test]
fn the_opponent_never_errs_and_wins_fastest() {
    let mut solver = Solver::new(Options::new().tables(Desk::new().path("tables")));
    let game = Game::new("tictactoe").unwrap();
    assert_eq!(longest_game(&mut solver, &game.start().unwrap(), Value::Draw), 9);
    assert_eq!(longest_game(&mut solver, &game.position("XO./.../...").unwrap(), Value::Win), 5);
    // Seven of the eight replies to a corner lose, and only four of those to the centre.
    let choice = solver.choose(&game.start().unwrap()).unwrap();
    assert_eq!((&*choice.chosen.name, choice.mistaken_replies), ("a1", Some(7)));
    // It is lost either way, but a block makes X find the win.
    assert_eq!(solver.choose(&game.position("XO./X../...").unwrap()).unwrap().chosen.name, "a1");
}

#[test]
fn play_takes_moves_hints_and_undo() {
    let desk = Desk::new();
    let script = "b2\nundo\nhint\nz9\nb1 b2\na1\nb1\na2\n";
    let finished = finish(desk.command(BINARY).args(["play", "tictactoe"]), script);
    finished.assert_refused(0, &["no square `z9`", "not one move"]);
    for said in ["O plays a1: a draw.", "  c3: draw", "O plays b2", "The game is over: O has won."]
    {
        assert!(finished.stdout.contains(said), "no {said:?} in {}", finished.stdout);
    }
    let second = finish(desk.command(BINARY).args(["play", "tictactoe", "--second", "--json"]), "");
    let lines: Vec<serde_json::Value> =
        second.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((&lines[1]["move"], &lines[2]["position"]), (&json!("a1"), &json!(".../.../X..")));
}

#[test]
fn pictures_and_trees_show_values_and_keep_names_as_text() {
    let desk = Desk::new();
    let read = |name: &str| std::fs::read_to_string(desk.path(name)).unwrap();
    desk.answer(&["show", "tictactoe", "XO./.../...", "--picture", "a.svg"]);
    assert_eq!(read("a.svg").matches(">W5<").count(), 3);
    desk.answer(&["show", "tictactoe", "--tree", "a.dot"]);
    assert_eq!(read("a.dot").matches(" -> ").count(), 3 + 12);
    desk.run(&["show", "connect4", "--tree", "a.dot", "--depth", "9"])
        .assert_refused(2, &["at most 5"]);

    desk.write("g.csv", "a,c\nc,a\nc,d\na,<b>&lt;\\\n");
    desk.answer(&["show", "graph:g.csv", "--picture", "b.svg", "--tree", "b.dot"]);
    assert!(!read("b.svg").contains("<b>"));
    assert!(read("b.dot").contains(r#"label="<b>&amp;lt;\\ (second"#), "{}", read("b.dot"));
}

#[test]
fn a_column_of_scores_is_not_played() {
    let desk = Desk::new();
    desk.write("set.txt", "445566 -1\n445566 1\n");
    let finished = desk.run(&["solve", "connect4", "--batch", "set.txt", "--no-moves"]);
    finished.assert_refused(0, &["taken as scores"]);
    assert_eq!(finished.stdout.matches("X wins in 1 ply").count(), 2);
    desk.write("empty.txt", "\n");
    desk.run(&["show", "connect4", "@empty.txt"]).assert_refused(2, &["no position"]);
}

#[test]
fn a_fault_in_a_file_names_its_line() {
    let desk = Desk::new();
    desk.write("mine.toml", "\u{feff}board = \"3x3\"\r\nlien = 3\r\n");
    desk.run(&["solve", "mine.toml"]).assert_refused(2, &["mine.toml, line 2", "`line`"]);
    desk.run(&["solve", "other.toml"]).assert_refused(1, &["other.toml"]);
    desk.run(&["solve", "tictacto"]).assert_refused(2, &["`tictactoe`"]);
}
