//! Proofs that are kept in a folder as they grow.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::common::{BINARY, Desk};

const HARD: &str = "B:W19,22,23,26,30,31:B6,10,12,14,16,1";
const EASY: &str = "W:W19,22,26,27,30:B5,9,14";

fn jobs(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
    all.filter(|it| it.extension().is_some_and(|it| it == "job")).collect()
}

fn desk_with_tables() -> Desk {
    let desk = Desk::new();
    desk.answer(&["tables", "build", "checkers", "--pieces", "4", "--wdl"]);
    desk
}

#[test]
fn a_campaign_that_is_killed_keeps_its_jobs_and_says_what_is_open() {
    let (desk, solve) = (
        desk_with_tables(),
        ["solve", "checkers", HARD, "--work", "work", "--no-build", "--no-moves"],
    );
    let mut child = desk.command(BINARY).args(solve).spawn().unwrap();
    while jobs(&desk.path("work")).len() < 2 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let before = jobs(&desk.path("work"));
    let finished = desk.run(&[&solve[..], &["--time", "1s", "--json"]].concat());
    let campaign = &finished.json()["campaign"];
    assert_eq!(
        (finished.code, campaign["jobs"].as_u64()),
        (3, Some(jobs(&desk.path("work")).len() as u64))
    );
    assert!(
        campaign["jobs"].as_u64() > Some(before.len() as u64)
            && before.iter().all(|it| it.exists())
    );
    assert!(campaign["open"].as_array().unwrap().len() > 1);
    for job in campaign["open"].as_array().unwrap() {
        let moves =
            Vec::from_iter(job["moves"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
        assert_eq!(
            desk.answer(&["show", "checkers", HARD, "--moves", &moves.join(" ")])["position"],
            job["position"]
        );
    }

    desk.run(&["solve", "russian", "--work", "work"])
        .assert_refused(2, &["a campaign for checkers"]);
    desk.run(&["solve", "tictactoe", "--work", "work"]).assert_refused(2, &["only draughts"]);
    let (bytes, name) = (fs::read(&before[0]).unwrap(), before[0].file_name().unwrap());
    let flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 1], &bytes[at + 1..]].concat();
    for damaged in [flipped(20), flipped(bytes.len() - 8), bytes[..bytes.len() - 1].to_vec()] {
        fs::write(&before[0], damaged).unwrap();
        desk.run(&solve).assert_refused(1, &[name.to_str().unwrap(), "damaged"]);
    }
    let italian = ["solve", "italian", EASY, "--work", "other", "--no-build", "--time", "0.2s"];
    desk.run(&italian);
    fs::write(desk.path("other").join(name), bytes).unwrap();
    desk.run(&italian).assert_refused(1, &["another game"]);
}

#[test]
fn lemmas_serve_later_positions_and_certificates() {
    let desk = desk_with_tables();
    let solve = |position, more: &[&str]| {
        desk.answer(&[&["solve", "checkers", position, "--no-moves", "--no-build"], more].concat())
    };
    let first = solve(EASY, &["--work", "work"]);
    assert_eq!(desk.shell("sed -i 's/$/ \\r\\n/' work/campaign.txt").code, 0);
    assert_eq!(
        solve(EASY, &["--work", "work"])["campaign"],
        first["campaign"],
        "no job was needed"
    );
    // Black's capture is forced, and leads to the same position.
    let earlier =
        solve("B:W10,19,22,26,27,30:B5,7,9", &["--work", "work", "--proof", "earlier.proof"]);
    let count = |it: &serde_json::Value| it["positions"].as_str().unwrap().parse::<u64>().unwrap();
    assert_eq!(count(&earlier["campaign"]), count(&first["campaign"]) + 1);
    let verdict = desk.answer(&["verify", "earlier.proof"]);
    assert!(verdict["value"] == "loss" && count(&verdict) > 100, "{verdict}");
}

#[test]
fn a_campaign_ends_with_its_value_although_another_move_is_out_of_reach() {
    let desk = desk_with_tables();
    let sweep = "W:WK32,21,28,29:B10,11,18,19,26,27";
    let answer = desk.answer(&["solve", "checkers", sweep, "--work", "work", "--no-build"]);
    assert_eq!((&answer["value"], &answer["plies"]), (&"win".into(), &1.into()));
    assert!(answer["moves"].as_array().unwrap().iter().any(|it| it["value"] == "unknown"));
}

#[test]
fn the_start_of_a_small_board_has_a_certificate_whose_many_tables_only_json_lists() {
    let desk = Desk::new();
    desk.answer(&["tables", "build", "checkers:6x6", "--pieces", "5", "--wdl"]);
    let options = ["--work", "work", "--proof", "six.proof", "--no-moves", "--no-build"];
    desk.answer(&[&["solve", "checkers:6x6"][..], &options].concat());
    let verdict = desk.answer(&["verify", "six.proof"]);
    let tables = verdict["tables"].as_array().unwrap().len();
    assert!(verdict["value"] == "draw" && tables > 20, "{verdict}");
    let text = desk.run(&["verify", "six.proof"]).stdout;
    assert!(text.contains(&format!("{tables} tables")) && text.matches("wdl:").count() <= 2);
}

/// Made by `foregone solve checkers "W:W19,22,26,27,30:B5,9,14" --work campaign --proof win.proof`,
/// with tables of values of four pieces.
#[test]
fn a_campaign_of_format_1_and_a_certificate_of_format_2_still_open() {
    let (desk, fixtures) = (Desk::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"));
    assert_eq!(
        desk.shell(&format!(
            "cp -r '{fixtures}/format-1/campaign' '{fixtures}/format-2/win.proof' ."
        ))
        .code,
        0
    );
    let stored = jobs(&desk.path("campaign")).len();
    let answer = desk.answer(&[
        "solve",
        "checkers",
        EASY,
        "--work",
        "campaign",
        "--no-moves",
        "--no-build",
        "--time",
        "1s",
    ]);
    assert_eq!((&answer["value"], &answer["campaign"]["jobs"]), (&"win".into(), &stored.into()));
    desk.run(&["verify", "win.proof", "--no-build"]).assert_refused(1, &["not on disk"]);
    assert_eq!(desk.answer(&["verify", "win.proof", "--deep"])["valid"], true);
    assert!(desk.shell("foregone verify - < win.proof").stdout.contains("The proof holds"));
    desk.shell("head -c -1 win.proof > cut.proof; foregone verify cut.proof")
        .assert_refused(2, &["cut.proof", "cut short"]);
    desk.shell("cat win.proof win.proof | foregone verify -").assert_refused(2, &["after its end"]);
}
