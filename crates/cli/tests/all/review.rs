//! `review`, on PDN as people write it.

use serde_json::{Value, json};

use crate::common::Desk;

const FIRST_POSITION: &str = "[FEN \"W:WK27,K23:BK28,12.\"]\n";

fn reviews(desk: &Desk, pdn: impl AsRef<[u8]>) -> Vec<Value> {
    desk.write("book.pdn", pdn);
    let finished =
        desk.run(&["review", "book.pdn", "--max-pieces", "4", "--json", "--out", "out.pdn"]);
    finished.json()["reviews"].as_array().unwrap_or_else(|| panic!("{}", finished.stderr)).clone()
}

#[test]
fn each_problem_gets_a_verdict_and_a_bad_one_spoils_no_other() {
    let desk = Desk::new();
    let book = [
        &format!("{FIRST_POSITION}0-1"),
        &format!("[Result \"1/2-1/2\"]\n{FIRST_POSITION}"),
        "[Result \"1-0\"]\n[FEN \"W:W1:B9\"]\n1-0",
        &format!("{FIRST_POSITION}1. 27-18 *"),
        &format!("{FIRST_POSITION}{{never closed"),
        "[FEN \"W:W21,22,23:B1,2,3\"] 1-0",
        &format!("{FIRST_POSITION}*"),
    ];
    let found = reviews(&desk, book.join("\n\n"));
    let verdicts: Vec<_> = found.iter().map(|it| it["verdict"].as_str().unwrap()).collect();
    assert_eq!(
        verdicts,
        ["confirmed", "refuted", "unreadable", "unreadable", "unreadable", "skipped", "unknown"]
    );
    assert_eq!(
        json!([found[0]["key"], found[0]["plies"], found[1]["recorded"]]),
        json!(["27-32", 57, "draw"])
    );
    assert!(found[2]["reason"].as_str().unwrap().contains("crown"));
    assert!(found[3]["reason"].as_str().unwrap().contains("book.pdn, line 13"), "{}", found[3]);
    assert_eq!(desk.run(&["review", "book.pdn", "--max-pieces", "4"]).code, 1);
}

#[test]
fn other_wins_are_told_apart() {
    let kinds = |fen: &str| {
        let found = reviews(&Desk::new(), format!("[FEN \"{fen}\"] *")).remove(0);
        let rivals = found["other_wins"].as_array().unwrap().iter();
        rivals
            .map(|it| format!("{} {}", it["move"].as_str().unwrap(), it["kind"].as_str().unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(kinds("W:WK27,K23:BK28,12"), ["23-18 slower", "23-19 slower", "23-26 slower"]);
    // The man has two moves to make, and the kings may wait or close in meanwhile.
    let found = kinds("W:WK19,K20:B3");
    for kind in ["20-16 transposition", "20-24 independent", "19-23 slower"] {
        assert!(found.contains(&kind.to_owned()), "{found:?}");
    }
}

#[test]
fn a_move_that_changes_the_value_is_found_with_a_better_one() {
    let found = reviews(&Desk::new(), format!("{FIRST_POSITION}1. 27-31 28-24 *")).remove(0);
    let expected = json!({"move": "27-31", "ply": 1, "side": "white", "before": "win", "after": "draw", "better": "27-32"});
    assert_eq!((&found["mistakes"][0], &found["plies_checked"]), (&expected, &json!(2)));
}

#[test]
fn every_way_to_write_a_game_gives_the_same_moves() {
    let desk = Desk::new();
    let forms = [
        "1. 11-15 22-18 2. 15x22 25x18 *",
        "1.11-15 22-18 2.15-22 25-18 1/2-1/2",
        "11-15, 22-18, 15:22, 25:18",
        "\u{feff}[Event \"a \"quoted\" name\"]\r\n1. 11–15! {good} 1... 22-18?! $2 (1... 23-19 {or (so)} (1... 24-20))\r\n2. 15×22* 25x18 3. *",
        "[GameType \"21,B,8,8,N1,0\"] % remark\n1. 11- 15 22 - 18 {a {nested} one} 2. 15x22 25x18 ½-½",
        "[FEN \"B:W21-32:B1-12\"]\r1. 11-15 22-18 2. 15x22 25x18",
    ];
    for form in forms {
        let found = reviews(&desk, form);
        assert_eq!((found.len(), &found[0]["plies_played"]), (1, &json!(4)), "{form}: {found:?}");
        let written = std::fs::read_to_string(desk.path("out.pdn")).unwrap();
        assert!(written.contains("25x18"), "{written}");
        let again = reviews(&desk, &written).remove(0);
        assert_eq!((&again["plies_played"], &again["notes"]), (&json!(4), &json!([])), "{written}");
    }
}

#[test]
fn the_rules_come_from_the_moves_where_no_tag_gives_them() {
    let desk = Desk::new();
    for (pdn, game) in [
        ("1. 32-28 19-23 2. 28x19 14x23 3. 37-32", "international"),
        ("1.32-28 1/2-1/2", "international"),
        ("1. c3-d4 f6-e5 2. d4:f6", "russian"),
    ] {
        assert!(reviews(&desk, pdn)[0]["game"].as_str().unwrap().starts_with(game));
    }
    let mixed = |fen| format!("{FIRST_POSITION}*\n{FIRST_POSITION}*\n[FEN \"{fen}\"]\n*\n");
    let larger = reviews(&desk, mixed("W:W31-50:B1-20")).remove(2);
    assert!(larger["game"].as_str().unwrap().starts_with("international"));
    assert_eq!(reviews(&desk, mixed("W:W33,20:B1"))[2]["verdict"], "unreadable");
    let frisian = reviews(&desk, "[GameType \"40\"] 1. 32-28 *").remove(0);
    assert!(frisian["reason"].as_str().unwrap().contains("game type 40"));
}

#[test]
fn a_capture_that_fits_two_moves_is_told_by_later_play_or_refused() {
    let (desk, start) = (Desk::new(), "[FEN \"B:W6,7,14,15:B2\"] 1. 2x18");
    let told = reviews(&desk, format!("{start} 7-3 *")).remove(0);
    assert!(
        told["plies_played"] == 2 && told["notes"][0].as_str().unwrap().contains("two moves"),
        "{told}"
    );
    assert_eq!(reviews(&desk, format!("{start} *"))[0]["verdict"], "unreadable");
}

#[test]
fn the_annotated_file_keeps_what_the_user_wrote() {
    let desk = Desk::new();
    let game = format!(
        "[Event \"Caf\u{e9} }} <b>\"]\n[Mine \"x\"]\n{FIRST_POSITION}{{first}} 1. 27-31 {{why?}} (1. 27-32) *\n\n[Event \"bad\"]\n1. 11-99 *\n"
    );
    reviews(&desk, game);
    let written = std::fs::read_to_string(desk.path("out.pdn")).unwrap();
    for kept in [
        "[Event \"Caf\u{e9} } <b>\"]",
        "[Mine \"x\"]",
        "{first}",
        "{why?}",
        "(1. 27-32)",
        "27-32 keeps it",
        "1. 11-99 *",
    ] {
        assert!(written.contains(kept), "no {kept} in {written}");
    }
    desk.run(&["review", "book.pdn", "--out", "./book.pdn"]).assert_refused(2, &["overwrite"]);
    desk.write("empty.pdn", "\n");
    desk.run(&["review", "empty.pdn"]).assert_refused(2, &["no game"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_games_that_are_finished() {
    use std::io::{BufRead, BufReader, Read};
    let desk = Desk::new();
    desk.write("book.pdn", format!("{FIRST_POSITION}0-1\n\n[FEN \"B:W21-32:B1-12\"] 1-0\n"));
    let arguments =
        ["review", "book.pdn", "--time", "none", "--memory", "300MiB", "--out", "out.pdn", "-q"];
    let mut child = desk.command(crate::common::BINARY).args(arguments).spawn().unwrap();
    let (mut output, mut printed) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    output.read_line(&mut printed).unwrap();
    desk.shell(&format!("kill -INT {}", child.id()));
    output.read_to_string(&mut printed).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert!(printed.contains("Stopped after 1 game: 1 confirmed"), "{printed}");
    assert!(std::fs::read_to_string(desk.path("out.pdn")).unwrap().contains("Confirmed"));
}

#[test]
fn every_field_of_a_game_type_is_honoured_or_refused() {
    let read = |tags: &str, moves: &str| {
        let found = reviews(&Desk::new(), format!("{tags}\n{moves} *")).remove(0);
        let notes = found["notes"].as_array().unwrap().iter().map(Value::to_string);
        format!("{} {} {}", found["moves"], found["reason"], String::from_iter(notes))
    };
    let clean = |game_type: &str, moves: &str| {
        let found = read(&format!("[GameType \"{game_type}\"]"), moves);
        assert!(
            found.starts_with(&json!(Vec::from_iter(moves.split(' '))).to_string()),
            "{game_type}: {found}"
        );
        assert!(!found.contains("usual"), "{game_type}: {found}");
    };
    // The starter's colour changes no number.
    clean("21,W,8,8,N1,0", "11-15 22-18 15x22");
    clean("21,B,8,8,N2,0", "22-18 11-15 18x11");
    clean("21,B,8,8,N0,1", "11-15 22-18 15x22");
    clean("21,W,8,8,A0,0", "c3-d4 f6-e5 d4xf6");
    clean("25,W,8,8,N2,0", "22-18 11-15 18x11");
    clean("28", "11-15 22-19 15x22");
    clean("41", "i3-j4 j6-i5");
    assert!(read("[GameType \"20,W,10,10,N1,0\"]", "32-28 18-23").contains("usual one"));
    assert!(read("[GameType \"23,B,8,8,A1,1\"]", "").contains("`A1`"));
    assert!(
        read("[GameType \"20\"]\n[Variant \"Antidraughts\"]", "32-28")
            .contains("variant Antidraughts")
    );
    assert!(read("[GameType \"20\"]\n[Variant \"Russian\"]", "").contains("`Russian`"));
    assert!(read("[Variant \"Russian\"]", "cd4 fe5").starts_with(r#"["c3-d4","f6-e5"]"#));
}

#[test]
fn a_set_up_command_starts_the_game_or_another() {
    let found = reviews(
        &Desk::new(),
        "[GameType \"21\"] /FEN \"W:W22:B18,1\"/ 1... 22x15 /FEN \"W:W9:B3\"/ 9-5 *",
    );
    let parts: Vec<_> = found.iter().map(|it| json!([it["position"], it["moves"]])).collect();
    assert_eq!(json!(parts), json!([["W:W22:B1,18", ["22x15"]], ["W:W9:B3", ["9-5"]]]));
}

#[test]
fn what_is_written_is_strict_and_a_second_review_changes_nothing() {
    let desk = Desk::new();
    let book = format!(
        "[event \"The \\\"first\\\" one\"]\n[GameType \"21,B,8,8,N1,0\"]\n{FIRST_POSITION}1. 27 - 31 (?) (1. 27-32* 28-24 (1... 12-16!)) (or resign) 28-32 0-2\n\n\
         [GameType \"25\"]\n[FEN \"W:W22:B1\"]\n1. 22-18 (1. 22-17) *"
    );
    assert_eq!(reviews(&desk, book)[0]["title"], "The \"first\" one");
    let written = std::fs::read_to_string(desk.path("out.pdn")).unwrap();
    let words = Vec::from_iter(written.split_whitespace()).join(" ");
    for part in [
        "[Event \"The \\\"first\\\" one\"] [GameType \"21\"] [FEN \"W:WK23,K27:B12,K28\"] [Result \"0-1\"]",
        "1. 27-31(?) {27-31 turns",
        "(1. 27-32 $7 28-24 (1... 12-16!)) {(or resign)} 28-32",
        "keeps it.} * [GameType \"25\"] [FEN \"W:Wc3:Bb8\"]",
        "1. c3-d4 (1. c3-b4) *",
    ] {
        assert!(words.contains(part), "{part} in {written}");
    }
    reviews(&desk, &written);
    assert_eq!(std::fs::read_to_string(desk.path("out.pdn")).unwrap(), written);
}

#[test]
fn a_proof_after_the_recorded_key_settles_the_problem() {
    let desk = Desk::new();
    desk.write(
        "book.pdn",
        "[GameType \"20\"]\n[FEN \"W:W28,29,34,35,45,47:B7,17,18,19,25,37\"]\n1. 47-41 37x46 2-0",
    );
    let found = desk.answer(&["review", "book.pdn", "--time", "8s"]);
    assert_eq!(
        json!([found["reviews"][0]["verdict"], found["reviews"][0]["key"]]),
        json!(["confirmed", "47-41"])
    );
}

#[test]
fn an_unreadable_game_stays_so_in_a_second_review() {
    let desk = Desk::new();
    reviews(&desk, "[GameType \"21\"]\n1. 11-15 99-98 *\n\n[GameType \"21\"]\n1. 11-15 *");
    let written = std::fs::read_to_string(desk.path("out.pdn")).unwrap();
    let again = reviews(&desk, &written);
    assert_eq!([&again[0]["verdict"], &again[1]["verdict"]], ["unreadable", "skipped"]);
    assert_eq!(std::fs::read_to_string(desk.path("out.pdn")).unwrap(), written);
    assert_eq!(desk.run(&["review", "book.pdn", "--max-pieces", "4"]).code, 1);
}

#[test]
fn variations_are_played_and_written_as_the_main_line_is() {
    let desk = Desk::new();
    for (fen, moves, expected) in [
        ("W:WKc1,Ka1:Bb8", "1. cd2 (1. ab2 ba7) ba7", "(1. a1-b2 b8-a7)"),
        ("W:WKc1,Ka1:Bb8", "cd2 ba7 (bc7 ab2 (de3) cb6)", "(b8-c7 a1-b2 (d2-e3) c7-b6)"),
        ("W:WKa1,c3:Bd4,f6", "1. c3:g7 (1. c3:e5:g7)", "(1. c3xg7)"),
    ] {
        desk.write("book.pdn", format!("[GameType \"25\"]\n[FEN \"{fen}\"]\n{moves} *"));
        desk.run(&["review", "book.pdn", "--max-pieces", "2", "--out", "out.pdn"]);
        let written = std::fs::read_to_string(desk.path("out.pdn")).unwrap().replace('\n', " ");
        assert!(written.contains(expected), "{written}");
    }
}

#[test]
fn tables_of_values_do_not_hide_the_quickest_key() {
    let desk = Desk::new();
    desk.answer(&["tables", "build", "checkers", "--pieces", "4", "--wdl"]);
    desk.write("book.pdn", format!("{FIRST_POSITION}0-1"));
    for (flags, kind) in [(&["--no-build", "--time", "0.3s"][..], None), (&[], Some("slower"))] {
        let found = &desk.answer(&[&["review", "book.pdn"], flags].concat())["reviews"][0];
        let rivals = found["other_wins"].as_array().unwrap();
        let fits = |it: &Value| it["kind"] == "slower" || it["kind"] == kind.unwrap_or("unclear");
        assert!(rivals.len() == 3 && rivals.iter().all(fits), "{found}");
        assert!(kind.is_none() || found["key"] == "27-32", "{found}");
    }
}
