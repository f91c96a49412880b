//! Tables of values alone, as their users meet them.

use serde_json::{Value, json};

use crate::common::Desk;

const FIRST_POSITION: &str = "W:WK27,K23:BK28,12";
/// Too little for any distances to be worked out, so that answers come from the tables on disk.
const SPARE: [&str; 3] = ["--no-build", "--memory", "2MiB"];

fn desk(pieces: &str) -> Desk {
    let desk = Desk::new();
    desk.answer(&["tables", "build", "checkers", "--pieces", pieces, "--wdl"]);
    desk
}

fn line(answer: &Value) -> Vec<&str> {
    answer["line"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

#[test]
fn a_win_has_no_length_and_a_line_that_ends() {
    let desk = desk("4");
    let answer = desk.answer(&[&["solve", "checkers", FIRST_POSITION][..], &SPARE].concat());
    assert_eq!(
        (&answer["value"], &answer["plies"], &answer["plies_at_most"]),
        (&json!("win"), &json!(null), &json!(null))
    );
    let line = line(&answer);
    assert!(line.len() % 2 == 1 && answer["moves"][0]["move"] == line[0], "{answer}");
    let end = desk.answer(&["show", "checkers", FIRST_POSITION, "--moves", &line.join(" ")]);
    assert_eq!(end["legal_moves"], json!([]));
    let drawn =
        answer["moves"].as_array().unwrap().iter().find(|it| it["move"] == "27-31").unwrap();
    assert_eq!(drawn["value"], "draw");
}

#[test]
fn a_proof_may_end_in_them_and_is_checked_with_them() {
    let desk = desk("4");
    let finished =
        desk.run(&["solve", "checkers", "B:W21,K30:B2,K14,K22", "--proof", "p.json", "--no-build"]);
    assert_eq!(finished.code, 0, "{}{}", finished.stdout, finished.stderr);
    let checked = desk.answer(&["verify", "p.json", "--deep"]);
    assert!(
        checked["valid"] == true && checked["tables"].to_string().contains("wdl:"),
        "{checked}"
    );
    desk.answer(&["tables", "remove", "checkers", "--wdl"]);
    assert_eq!(desk.answer(&["verify", "p.json"])["valid"], true);
}

#[test]
fn lopsided_materials_are_left_out_and_never_guessed() {
    let desk = Desk::new();
    let tables = |action| {
        desk.run(&[
            "tables",
            action,
            "checkers",
            "--pieces",
            "4",
            "--wdl",
            "--per-side",
            "2",
            "--json",
        ])
    };
    assert_eq!(tables("build").json()["tables"].as_array().unwrap().len(), 25);
    assert_eq!(tables("verify").code, 0);
    assert_eq!(
        tables("stats").json()["slices"]["KKvKM"],
        json!({"wins": "148680", "draws": "227296", "losses": "1604", "longest_win": null})
    );
    desk.run(&["tables", "stats", "checkers", "--pieces", "4", "--wdl"])
        .assert_refused(1, &["--pieces 4 --wdl"]);
    // The lone king takes all three.
    let answer = desk.answer(&[&["solve", "checkers", "W:WK1:B6,15,24"][..], &SPARE].concat());
    assert_eq!(answer["value"], "win");
    assert_eq!(tables("remove").json()["tables"].as_array().unwrap().len(), 25);
}

#[test]
fn an_unknown_answer_offers_the_cheapest_tables() {
    let answer = Desk::new()
        .run(&["solve", "checkers", "B:W29,30,31,32:B1,2,3,4", "--time", "50ms", "--json"])
        .json();
    let (command, bytes) = (
        answer["estimate"]["command"].as_str().unwrap(),
        answer["estimate"]["disk_bytes"].as_f64().unwrap(),
    );
    assert!(
        command.starts_with("foregone tables build checkers --for") && command.contains("--wdl"),
        "{command}"
    );
    assert!((1e9..5e9).contains(&bytes), "{bytes}");
}

#[test]
fn what_they_cannot_do_is_refused() {
    let desk = Desk::new();
    for (arguments, words) in [
        ("chess --pieces 3 --wdl", "only draughts"),
        ("checkers,draw_after=40 --pieces 3 --wdl", "drawing rule"),
        ("checkers --pieces 3 --per-side 2", "--wdl"),
        ("checkers --pieces 3 --wdl --per-side 0", "1 or more"),
        ("checkers --pieces 3 --wdl --builder general", "portable"),
        ("checkers --for W:W30,31:B1 --wdl --per-side 1", "more pieces a side"),
    ] {
        desk.shell(&format!("foregone tables build {arguments}")).assert_refused(2, &[words]);
    }
    let small =
        desk.shell("foregone tables build checkers --pieces 8 --wdl --per-side 4 --memory 1GiB");
    assert!(
        small.code != 0 && small.stderr.contains("--wdl --per-side 4 --memory"),
        "{}",
        small.stderr
    );
    assert!(!desk.path("tables").exists());
}

#[test]
fn with_no_room_to_find_progress_the_kings_still_come_nearer() {
    let (desk, position) = (desk("5"), "W:WK29,K30,K31:BK1,K5");
    let answer = desk.answer(&["solve", "checkers", position, "--no-build", "--memory", "100kB"]);
    assert!(answer["reason"].as_str().unwrap().contains("may make no progress"), "{answer}");
    assert_eq!((line(&answer).len(), &answer["moves"][0]["value"]), (1, &json!("win")));
    assert!(desk.run(&["tables", "list", "checkers"]).stderr.contains("add --wdl"));
}

#[test]
fn a_folder_that_cannot_be_written_costs_only_the_length() {
    let desk = desk("3");
    desk.write("tables/checkers-8x8", "a file where the folder of distances would go");
    assert_eq!(desk.answer(&["solve", "checkers", "W:WK29,K30:BK1"])["value"], "win");
}
