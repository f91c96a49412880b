//! The table commands, and what becomes of a build when things go wrong.

use std::fs;

use serde_json::json;

use crate::common::{BINARY, Desk};

const BUILD: [&str; 5] = ["tables", "build", "checkers", "--pieces", "4"];
const VERIFY: [&str; 5] = ["tables", "verify", "checkers", "--pieces", "4"];
const TABLES_TO_FOUR: usize = 41;

fn tables(answer: &serde_json::Value) -> usize {
    answer["tables"].as_array().unwrap().len()
}

#[test]
fn a_plan_is_built_listed_counted_and_removed() {
    let desk = Desk::new();
    let command = |verb, pieces| desk.answer(&["tables", verb, "checkers", "--pieces", pieces]);
    desk.run(&VERIFY).assert_refused(1, &["foregone tables build checkers --pieces 4"]);
    let plan = command("plan", "3");
    assert_eq!(plan["jobs"].as_array().unwrap().iter().map(tables).sum::<usize>(), 16);
    assert_eq!([tables(&command("build", "3")), tables(&command("build", "3"))], [16, 0]);
    let kings = json!({"wins": "230", "draws": "654", "losses": "108", "longest_win": 11});
    assert_eq!(command("stats", "3")["slices"]["KvK"], kings);
    assert_eq!([tables(&command("remove", "2")), tables(&command("list", "3"))], [4, 12]);
    desk.run(&["tables", "verify", "checkers"]).assert_refused(1, &["KvK", "tables build"]);
}

#[test]
fn work_past_the_budget_is_refused() {
    let desk = Desk::new();
    let refused = desk.run(&["tables", "build", "checkers", "--pieces", "7", "--memory", "100MiB"]);
    refused.assert_refused(3, &["memory limit is 100 MiB", "--memory"]);
    desk.run(&["tables", "build", "checkers:100000x100000", "--pieces", "16"])
        .assert_refused(3, &["fewer pieces"]);
    assert!(!desk.path("tables").exists());
}

#[test]
fn one_job_is_safe_to_repeat_and_names_what_it_lacks() {
    let desk = Desk::new();
    let job = |name| ["tables", "build", "checkers", "--slice", name];
    desk.run(&job("MvM")).assert_refused(1, &["MvK", "tables build"]);
    for name in ["KvX", "KvK.1of2.1of1", "MvM.1of1.3of2", "MvM.0x0", ""] {
        desk.run(&job(name)).assert_refused(2, &["no job"]);
    }
    assert_eq!(["KvK", "KvK", "MvK"].map(|name| tables(&desk.answer(&job(name)))), [1, 0, 2]);
    desk.run(&job("MvM.1x2")).assert_refused(1, &["comes after MvM.1of1.2of2"]);
    let parts = ["MvM.1of1.2of2", "MvM.1of1.2of2", "MvM.1of1.1of2", "MvM.1x2", "MvM.1of1.1of2"];
    assert_eq!(parts.map(|name| tables(&desk.answer(&job(name)))), [0, 0, 0, 1, 0]);
    assert_eq!(tables(&desk.answer(&["tables", "verify", "checkers"])), 4);
}

#[test]
fn a_killed_build_resumes() {
    let desk = Desk::new();
    let mut slow = desk.command(BINARY).args(BUILD).args(["--builder", "general"]).spawn().unwrap();
    while !desk.path("tables/checkers-8x8/KKvKK.fgt").exists() {
        assert!(slow.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    slow.kill().unwrap();
    slow.wait().unwrap();
    assert!(tables(&desk.answer(&BUILD)) < TABLES_TO_FOUR - 16);
    assert_eq!(tables(&desk.answer(&VERIFY)), TABLES_TO_FOUR);
}

#[test]
fn two_processes_build_into_one_folder() {
    let desk = Desk::new();
    let written = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| tables(&desk.answer(&BUILD)))).map(|it| it.join().unwrap())
    });
    assert_eq!(written[0] + written[1], TABLES_TO_FOUR);
    desk.answer(&VERIFY);
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_no_finished_table() {
    let desk = Desk::new();
    let limited = desk.shell(&format!("trap '' XFSZ; ulimit -f 60; foregone {}", BUILD.join(" ")));
    limited.assert_refused(1, &["cannot write", "free some disk space"]);
    let names: Vec<_> = fs::read_dir(desk.path("tables/checkers-8x8"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    assert!(names.iter().all(|name| name.extension().is_none_or(|ending| ending == "fgt")));
    assert!(tables(&desk.answer(&BUILD)) < TABLES_TO_FOUR - 16);
    desk.answer(&VERIFY);
}

#[test]
fn a_damaged_table_is_named_and_never_believed() {
    let desk = Desk::new();
    let solve = ["solve", "checkers", "W:WK1:B12"];
    let expected = desk.answer(&solve);
    let path = desk.path("tables/checkers-8x8/KvM.fgt");
    let sound = fs::read(&path).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() - 20] ^= 1;
    for damaged in [&flipped[..], &sound[..sound.len() - 1], &[]] {
        fs::write(&path, damaged).unwrap();
        desk.run(&solve).assert_refused(1, &["KvM.fgt", "Delete that file"]);
        desk.run(&["tables", "verify", "checkers"]).assert_refused(1, &["KvM.fgt"]);
    }
    fs::remove_file(path).unwrap();
    assert_eq!(desk.answer(&solve), expected);
}

#[test]
fn a_plan_names_a_damaged_table_of_a_whole_game() {
    let desk = Desk::new();
    let built = desk.answer(&["tables", "build", "tictactoe"]);
    assert_eq!(tables(&built), 1);
    let folder = fs::read_dir(desk.path("tables")).unwrap().next().unwrap().unwrap().path();
    fs::write(folder.join("whole.fgt"), "not a table").unwrap();
    desk.run(&["tables", "plan", "tictactoe"]).assert_refused(1, &["whole.fgt"]);
}

#[test]
fn a_game_that_needs_no_table_does_without_their_folder() {
    let desk = Desk::new();
    desk.write("tables", "a file, where the folder should be");
    assert_eq!(desk.answer(&["solve", "tictactoe"])["value"], "draw");
    assert_eq!(desk.answer(&["solve", "checkers:4x4", "--no-build"])["value"], "draw");
    desk.run(&BUILD).assert_refused(1, &["tables"]);
}
