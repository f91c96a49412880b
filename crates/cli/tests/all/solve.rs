//! `solve`, `show` and `perft` as a user or a script meets them.

use serde_json::{Value, json};

use crate::common::{BINARY, Desk, finish};

const FIRST_POSITION: &str = "W:WK27,K23:BK28,12.";

fn value(answer: &Value) -> Value {
    json!([answer["value"], answer["plies"]])
}

#[test]
fn the_best_line_is_legal_and_ends_the_game_on_time() {
    let desk = Desk::new();
    for (game, position, expected) in [
        ("checkers", FIRST_POSITION, json!(["win", 57])),
        ("checkers", "B:WK22,K23,K24:BK31,K32", json!(["loss", 36])),
        ("international", "W:W23:B5,6", json!(["win", 29])),
    ] {
        let answer = desk.answer(&["solve", game, position]);
        assert_eq!((value(&answer), value(&answer["moves"][0])), (expected.clone(), expected));
        let line: Vec<_> =
            answer["line"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
        assert_eq!(answer["plies"], line.len());
        let end = desk.answer(&["solve", game, position, "--moves", &line.join(" ")]);
        assert_eq!((value(&end), &end["moves"]), (json!(["loss", 0]), &json!([])));
    }
}

#[test]
fn no_moves_keeps_the_plies_and_the_game_names_every_rule() {
    let desk = Desk::new();
    let answer = desk.answer(&["solve", "English", FIRST_POSITION, "--no-moves"]);
    assert_eq!(value(&answer), json!(["win", 57]));
    assert!(answer.get("moves").is_none() && answer.get("line").is_none());
    let full_name = answer["game"].as_str().unwrap();
    assert!(full_name.contains("8x8") && full_name.contains("flying_kings=no"));
    assert_eq!(desk.answer(&["solve", full_name, FIRST_POSITION, "--no-moves"]), answer);
}

#[test]
fn a_position_is_read_from_a_file_a_pipe_or_our_own_drawing() {
    let desk = Desk::new();
    let expected = desk.answer(&["solve", "checkers", FIRST_POSITION]);
    let notepad = format!("\u{feff}[FEN \"{FIRST_POSITION}\"]\r\n\r\n");
    desk.write(
        "notepad.txt",
        notepad.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    desk.write("shown.txt", desk.run(&["show", "checkers", FIRST_POSITION]).stdout);
    desk.write("solved.txt", desk.run(&["solve", "checkers", FIRST_POSITION]).stdout);
    for file in ["@notepad.txt", "@shown.txt", "@solved.txt"] {
        assert_eq!(desk.answer(&["solve", "checkers", file]), expected, "{file}");
    }
    let piped =
        finish(desk.command(BINARY).args(["solve", "checkers", "-", "--json"]), FIRST_POSITION);
    assert_eq!(piped.json(), expected);
}

#[test]
fn a_batch_goes_on_past_a_bad_line() {
    let desk = Desk::new();
    desk.write(
        "list.csv",
        "FEN\r\n\"W:WK27,K23:BK28,12\"\r\n\r\n# drawn\r\nW:W33:B1\r\n,\"W:WK1\",\":BK32\"\r\n",
    );
    let finished = desk.run(&["solve", "checkers", "--batch", "list.csv", "--json"]);
    finished.assert_refused(2, &["list.csv, line 5", "33"]);
    let lines: Vec<Value> = finished.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines.len(), 3);
    assert_eq!([value(&lines[0]), value(&lines[2])], [json!(["win", 57]), json!(["draw", null])]);
    assert_eq!(lines[1]["error"]["line"], 5);
}

#[test]
fn an_unknown_answer_gives_a_command_that_settles_it() {
    let desk = Desk::new();
    let arguments = [
        "solve",
        "checkers",
        FIRST_POSITION,
        "--memory",
        "1MiB",
        "--json",
        "--tables",
        "it's here",
    ];
    let finished = desk.run(&arguments);
    let answer = finished.json();
    assert_eq!((finished.code, value(&answer)), (3, json!(["unknown", null])));
    assert!(answer["estimate"]["disk_bytes"].as_f64().unwrap() > 0.0);
    assert!(!desk.path("it's here").exists());
    let settled = desk.shell(answer["estimate"]["command"].as_str().unwrap());
    assert!(settled.stdout.contains("White wins in 57 plies by 27-32."), "{}", settled.stderr);
    assert_eq!(desk.run(&arguments).code, 0);
}

#[test]
fn what_is_proved_of_an_unsolved_position_is_reported() {
    let desk = Desk::new();
    desk.answer(&["tables", "build", "checkers", "--pieces", "4"]);
    for name in ["KMvKM", "KMvM", "MvKM"] {
        std::fs::remove_file(desk.path(format!("tables/checkers-8x8/{name}.fgt"))).unwrap();
    }
    let starved =
        |position| desk.run(&["solve", "checkers", position, "--memory", "1MiB", "--json"]);
    let won = starved("W:W5,K18:B4");
    assert_eq!((won.code, value(&won.json())), (0, json!(["win", 7])));
    let drawn = starved("W:W27,30,K32:B20,21,K25");
    assert_eq!((drawn.code, value(&drawn.json())), (3, json!(["unknown", null])));
    assert!(drawn.json()["estimate"]["command"].as_str().unwrap().contains("--memory"));
    let held = starved("W:W6,K18:B4,K32").json();
    assert!(held["value"] == "draw" || held["at_least"] == "draw", "{held}");
}

#[test]
fn positions_beyond_the_tables_are_solved_when_play_is_forced_or_short() {
    let desk = Desk::new();
    let forced = desk.answer(&["solve", "checkers:1000x1000", "B:W502,1503:B1"]);
    assert_eq!(value(&forced), json!(["win", 1]));
    let crowded = desk.answer(&["solve", "checkers:4x4", "--memory", "4MiB"]);
    assert!(!desk.path("tables").exists());
    assert_eq!(crowded, desk.answer(&["solve", "checkers:4x4"]));
    assert!(desk.path("tables").exists());
}

#[test]
fn bad_input_is_refused_with_its_place_and_fix() {
    let desk = Desk::new();
    desk.write("ending.txt", "W:W18:B1");
    for (arguments, words) in [
        (&["solve", "checkers", "W:W33:B1"][..], &["W:W33:B1\n       ^^\n", "1 to 32"][..]),
        (&["solve", "international", "W:W4:B49"], &["crown"]),
        (&["solve", "chekers"], &["did you mean `checkers`"]),
        (&["solve", FIRST_POSITION], &["name the game first"]),
        (&["solve", "checkers", "ending.txt"], &["put @ before"]),
        (&["show", "checkers", "--moves", "11-15 22-19"], &["22-19", "White can play"]),
        (&["show", "checkers:100000x100000"], &["give a position"]),
        (&["show", "checkers", "--picture", "board.jpg"], &[".svg or .png"]),
        (&["perft", "checkers", "--depth", "1001"], &["1,000"]),
        (&["perft", "checkers", "--depth", "2", "--memory", "4"], &["4GiB"]),
        (&["tables", "build", "checkers"], &["--pieces"]),
    ] {
        let finished = desk.run(&[arguments, &["--json"]].concat());
        finished.assert_refused(2, words);
        assert_eq!(finished.json()["error"]["kind"], "input");
    }
    desk.run(&["solve", "checkers", "@absent.txt"]).assert_refused(1, &["absent.txt"]);
}

#[test]
fn perft_counts_moves_or_routes_and_stops_on_time() {
    let desk = Desk::new();
    let circle = ["perft", "checkers", "W:WK22:B9,10,17,18", "--depth", "1"];
    assert_eq!(desk.answer(&circle)["nodes"], "1");
    assert_eq!(desk.answer(&[&circle[..], &["--paths"]].concat())["nodes"], "2");
    let stopped = desk.run(&[
        "perft",
        "checkers",
        "W:WK1:BK32",
        "--depth",
        "1000",
        "--time",
        "100ms",
        "--json",
    ]);
    assert_eq!((stopped.code, &stopped.json()["nodes"]), (3, &Value::Null));
}

#[test]
fn a_picture_shows_the_pieces_and_the_values() {
    let desk = Desk::new();
    desk.answer(&["solve", "checkers", FIRST_POSITION, "--picture", "answer.svg"]);
    let svg = std::fs::read_to_string(desk.path("answer.svg")).unwrap();
    assert_eq!((svg.matches("<use ").count(), svg.matches("<polyline").count()), (4, 6));
    assert!(svg.contains(">win in 57<"));
    desk.answer(&["show", "checkers:100000x100000", "W:WK1:BK5000000000", "--picture", "far.PNG"]);
    assert!(std::fs::read(desk.path("far.PNG")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn completions_know_the_games() {
    let script = Desk::new().run(&["completions", "bash"]).stdout;
    assert!(script.contains("international") && script.contains("--no-moves"));
}
