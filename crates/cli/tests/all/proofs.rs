//! Answers above the tables, the proofs of answers, and the lies that `verify` must catch.

use serde_json::{Value, json};

use crate::common::Desk;

const FIRST_POSITION: &str = "W:WK27,K23:BK28,12";
/// From `a` the first player can go round for ever, or win by way of `c`.
const LOOP: &str = "a b\nb a\na c\nc d\nd e\n";

/// Writes both kinds of file, and gives the one that is JSON.
fn proof_of(desk: &Desk, arguments: &[&str]) -> Value {
    for file in ["p.proof", "p.json"] {
        desk.answer(&[&["solve", "--no-moves", "--proof", file], arguments].concat());
    }
    assert_eq!(desk.answer(&["verify", "p.json"])["valid"], true);
    serde_json::from_slice(&std::fs::read(desk.path("p.json")).unwrap()).unwrap()
}

fn assert_rejected(desk: &Desk, proof: &Value, words: &str) {
    desk.write("lie.proof", proof.to_string());
    let finished = desk.run(&["verify", "lie.proof", "--json"]);
    assert_eq!((finished.code, &finished.json()["valid"]), (1, &json!(false)));
    assert!(finished.stdout.contains(words), "{}", finished.stdout);
}

#[test]
fn every_family_has_proofs_that_hold_and_none_survives_a_change() {
    let desk = Desk::new();
    desk.write("loop.txt", LOOP);
    let cases: [(&[&str], &str); 9] = [
        (&["checkers", FIRST_POSITION], "win"),
        (&["checkers", "B:WK19,K23:B12,K28"], "draw"),
        (&["checkers", "B:WK23,K32:B12,K28"], "loss"),
        (&["russian:6x6", "W:WKa1,Kc1,Ke1:BKb6"], "win"),
        (&["tictactoe"], "draw"),
        (&["tictactoe:4x3"], "win"),
        (&["connect4:4x4"], "draw"),
        (&["graph:loop.txt", "a"], "win"),
        (&["geography:loop.txt", "c"], "loss"),
    ];
    for (arguments, value) in cases {
        let proof = proof_of(&desk, arguments);
        let verdict = desk.answer(&["verify", "p.proof", "--deep"]);
        assert_eq!(
            json!([verdict["valid"], verdict["value"]]),
            json!([true, value]),
            "{arguments:?}"
        );
        for other in ["win", "draw", "loss"].into_iter().filter(|&other| other != value) {
            let mut lie = proof.clone();
            lie["value"] = json!(other);
            assert_rejected(&desk, &lie, "reason");
        }
        let mut removed = 0;
        for side in ["mover", "opponent"] {
            let moves = proof[side].as_object().cloned().unwrap_or_default();
            for position in moves.keys().step_by(moves.len() / 3 + 1) {
                let mut lie = proof.clone();
                lie[side].as_object_mut().unwrap().remove(position);
                assert_rejected(&desk, &lie, "no move is given");
                removed += 1;
            }
        }
        assert!(removed > 0, "{arguments:?}");
    }
}

#[test]
fn a_cycle_cannot_pose_as_a_win() {
    let desk = Desk::new();
    desk.write("loop.txt", LOOP);
    let mut proof = proof_of(&desk, &["graph:loop.txt", "a"]);
    proof["mover"]["a"] = json!("b");
    assert_rejected(&desk, &proof, "for ever");

    let mut proof = proof_of(&desk, &["checkers", "B:WK32:BK1"]);
    proof["value"] = json!("win");
    assert_rejected(&desk, &proof, "reason");
}

#[test]
fn a_proof_names_its_tables_and_only_a_deep_check_reads_all_of_them() {
    let desk = Desk::new();
    proof_of(&desk, &["checkers", FIRST_POSITION]);
    let verdict = desk.answer(&["verify", "p.proof"]);
    assert!(verdict["tables"].as_array().unwrap().contains(&json!("KvKK")), "{verdict}");
    assert_eq!(
        Desk::new().answer(&["verify", desk.path("p.proof").to_str().unwrap()])["valid"],
        true
    );

    let path = desk.path("tables/checkers-8x8/KvK.fgt");
    let mut bytes = std::fs::read(&path).unwrap();
    let middle = bytes.len() - 60;
    bytes[middle] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert_eq!(desk.answer(&["verify", "p.proof"])["valid"], true);
    let deep = desk.run(&["verify", "p.proof", "--deep", "--json"]);
    assert!(deep.code == 1 && deep.stdout.contains("KvK.fgt"), "{}", deep.stdout);
}

#[test]
fn stored_proofs_of_format_1_still_hold() {
    let desk = Desk::new();
    for (name, value) in [("mill", "win"), ("two-kings", "win"), ("loop", "draw")] {
        let path = format!("{}/tests/fixtures/format-1/{name}.proof", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(desk.answer(&["verify", &path])["value"], value);
    }
}

#[test]
fn a_search_gives_a_bound_and_never_passes_it_for_a_distance() {
    let (desk, position) = (Desk::new(), "B:W14,15,22:B1,2,3,K30");
    let small = ["checkers", position, "--memory", "400MiB", "--time", "none"];
    let found = desk.answer(&[&["solve", "--no-moves"], &small[..]].concat());
    assert_eq!(json!([found["value"], found["plies"]]), json!(["win", null]), "{found}");
    assert!(found["plies_at_most"].as_u64().unwrap() > 5);
    assert_eq!(proof_of(&desk, &small)["value"], "win");
    assert_eq!(desk.answer(&["verify", "p.proof"])["valid"], true);
}
