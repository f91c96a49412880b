//! Chess through the command.

use serde_json::Value;

use crate::common::{BINARY, Desk, finish};

const ROOK_MATE: &str = "7K/8/8/8/8/8/2k5/1R6 w - -";

fn solve(desk: &Desk, fen: &str, flags: &[&str]) -> Value {
    desk.answer(&[&["solve", "chess", fen], flags].concat())
}

#[test]
fn the_best_line_is_legal_san_and_mates_on_time() {
    let desk = Desk::new();
    let answer = solve(&desk, "8/8/1KP5/3r4/8/8/8/k7 w - - 0 1", &[]);
    let line: Vec<_> =
        answer["line"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    assert_eq!((line[0], answer["plies"].as_u64()), ("c7", Some(line.len() as u64)));
    assert!(answer["rules"].as_str().unwrap().contains("fifty-move rule is ignored"));
    let fen = answer["position"].as_str().unwrap();
    assert_eq!(solve(&desk, fen, &["--moves", &line.join(" ")])["plies"], 0);
    // Saavedra's point: a queen only draws.
    let answer = solve(&desk, "8/2P5/8/8/3r4/8/2K5/k7 w", &[]);
    let value = |name| {
        &answer["moves"].as_array().unwrap().iter().find(|it| it["move"] == name).unwrap()["value"]
    };
    assert_eq!([value("c8=R"), value("c8=Q")], ["win", "draw"]);
}

#[test]
fn the_warning_comes_just_when_the_line_passes_fifty_moves() {
    let desk = Desk::new();
    for flags in [&[][..], &["--no-moves"]] {
        let warning =
            |clock| solve(&desk, &format!("{ROOK_MATE} {clock} 1"), flags)["warning"].clone();
        assert_eq!(warning(69), Value::Null, "a mate on the hundredth ply stands");
        assert!(warning(70).as_str().unwrap().contains("fifty-move rule after ply 30"));
    }
    assert_eq!(solve(&desk, "8/P7/8/8/8/8/8/K1k5 w - - 99 1", &[])["warning"], Value::Null);
}

#[test]
fn a_right_of_castling_is_never_looked_up_as_if_it_were_not_there() {
    let desk = Desk::new();
    let [with, without] =
        ["K", "-"].map(|rights| solve(&desk, &format!("8/8/8/8/8/1Q6/8/k3K2R w {rights} -"), &[]));
    let mates = |answer: &Value| {
        let moves = answer["moves"].as_array().unwrap().iter().filter(|it| it["plies"] == 1);
        moves.map(|it| it["move"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert!(
        mates(&with).contains(&"O-O#".to_owned())
            && mates(&with).len() == mates(&without).len() + 1
    );
    // Each value with the right follows from those after each move, which is what makes it exact.
    let fen = "r3k3/8/8/8/8/8/8/6K1 w q -";
    let answer = solve(&desk, fen, &[]);
    assert!(answer["plies"].is_number() && answer["reason"].is_null());
    for found in answer["moves"].as_array().unwrap() {
        let after = solve(&desk, fen, &["--moves", found["move"].as_str().unwrap()]);
        assert_eq!(after["plies"].as_u64().unwrap() + 1, found["plies"]);
    }
}

#[test]
fn a_mate_among_many_men_is_found_and_its_proof_is_checked() {
    let (desk, moves) = (Desk::new(), "e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1");
    let answer = solve(&desk, "start", &["--moves", moves, "--proof", "mate.proof"]);
    assert_eq!(answer["line"], serde_json::json!(["Bxf7+", "Ke7", "Nd5#"]));
    assert_eq!(answer["plies"], 3);
    assert_eq!(desk.answer(&["verify", "mate.proof"])["value"], "win");
    let proof = std::fs::read_to_string(desk.path("mate.proof")).unwrap();
    desk.write("wrong.proof", proof.replace("Nd5#", "Ng4"));
    assert_eq!(desk.run(&["verify", "wrong.proof"]).code, 1);
    assert!(!desk.path("tables").exists());
}

#[test]
fn a_proof_may_end_in_tables_which_are_built_again_and_rechecked() {
    let desk = Desk::new();
    assert_eq!(solve(&desk, "8/8/8/8/8/3k4/7r/K6R w", &["--proof", "rook.proof"])["value"], "win");
    desk.answer(&["tables", "remove", "chess"]);
    desk.run(&["verify", "rook.proof", "--no-build"]).assert_refused(1, &["not on disk"]);
    assert_eq!(desk.answer(&["verify", "rook.proof", "--deep"])["valid"], true);
}

#[test]
fn the_start_is_unknown_and_the_answer_says_how_large_the_job_is() {
    let desk = Desk::new();
    let finished = desk.run(&["solve", "chess", "--time", "300ms", "--json"]);
    let answer = finished.json();
    assert_eq!((finished.code, &answer["value"]), (3, &"unknown".into()));
    assert!(answer["reason"].as_str().unwrap().contains("these 32 alone"));
    assert!(
        answer["estimate"]["disk_bytes"].as_f64().unwrap() > 1e38
            && answer["estimate"]["command"].is_null()
    );
}

#[test]
fn tables_are_planned_built_counted_and_removed() {
    let desk = Desk::new();
    let plan = desk.answer(&["tables", "plan", "chess", "--pieces", "5"]);
    assert_eq!(plan["jobs"].as_array().unwrap().len(), 1 + 5 + 30 + 110);
    desk.run(&["tables", "build", "chess", "--slice", "KPvK"])
        .assert_refused(1, &["KvK", "--pieces"]);
    desk.run(&["tables", "build", "chess", "--pieces", "6"]).assert_refused(2, &["2 to 5"]);
    let answer =
        desk.run(&["solve", "chess", ROOK_MATE, "--no-build", "--time", "200ms", "--json"]).json();
    assert!(answer["plies"].is_null() && !desk.path("tables").exists());
    assert_eq!(
        desk.answer(&["tables", "build", "chess", "--for", ROOK_MATE])["tables"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    desk.answer(&["tables", "build", "chess", "--slice", "KvKQ"]);
    assert_eq!(desk.answer(&["tables", "stats", "chess"])["slices"]["KQvK"]["longest_win"], 19);
    desk.write("tables/chess/KRvK.fgt", std::fs::read(desk.path("tables/chess/KQvK.fgt")).unwrap());
    desk.run(&["solve", "chess", ROOK_MATE]).assert_refused(1, &["KRvK.fgt"]);
    assert_eq!(desk.answer(&["tables", "remove", "chess"])["tables"].as_array().unwrap().len(), 5);
}

#[test]
fn the_opponent_mates_in_a_game_in_the_terminal() {
    let desk = Desk::new();
    let played = finish(
        desk.command(BINARY).args(["play", "chess", "k7/8/1K6/8/8/8/8/7R b"]),
        "Ka7\na8b8\n",
    );
    assert!(
        played.stderr.contains("not a legal move") && played.stdout.contains("White plays Rh8#")
    );
}

#[test]
fn a_fen_without_quotes_is_told_to_have_them() {
    let words: Vec<_> = ["solve", "chess"].into_iter().chain(ROOK_MATE.split(' ')).collect();
    Desk::new().run(&words).assert_refused(2, &["'w'", "goes in quotes"]);
}
