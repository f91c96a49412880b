//! `check`, `find`, and reviews of chess and of soundness.

use std::collections::HashSet;

use foregone::{Criteria, Game, Options, Position, Problem, Solver, Value};
use serde_json::json;

use crate::common::Desk;

const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";

/// Whether the side that has just moved mates within so many more moves.
fn is_lost(position: &Position, moves: u32) -> bool {
    let replies = position.children().unwrap();
    let wins =
        |it: &Position| moves > 0 && it.children().unwrap().iter().any(|it| is_lost(it, moves - 1));
    match replies.is_empty() {
        true => position.diagram().unwrap().ending.is_some_and(|it| !it.contains("draw")),
        false => replies.iter().all(wins),
    }
}

#[test]
fn keys_and_tries_are_those_of_a_plain_search() {
    let (chess, desk, mut seen) = (Game::new("chess").unwrap(), Desk::new(), [0; 3]);
    let mut solver = Solver::new(Options::new().tables(desk.path("none")).build_tables(false));
    let mut random = fastrand::Rng::with_seed(3);
    for start in [MORPHY, "k7/8/2K5/8/8/8/1R6/4B3 w - -", "7k/5Kpp/8/6N1/8/8/8/R7 w - -"] {
        for _ in 0..12 {
            let mut position = chess.position(start).unwrap();
            for _ in 0..2 * random.u32(0..2) {
                position = random.choice(position.children().unwrap()).unwrap_or(position);
            }
            let (mut keys, mut tries) = (Vec::new(), Vec::new());
            for name in position.moves().unwrap() {
                let child = position.after(&name).unwrap();
                let escapes = |it: &String| {
                    !child.after(it).unwrap().children().unwrap().iter().any(|it| is_lost(it, 0))
                };
                let refutations =
                    Vec::from_iter(child.moves().unwrap().into_iter().filter(escapes));
                keys.extend(is_lost(&child, 1).then(|| name.clone()));
                tries.extend((refutations.len() == 1).then(|| (name, refutations[0].clone())));
            }
            let found = solver.check(&Problem::new(&position).mate(2).unwrap()).unwrap().soundness;
            let mut found_tries =
                Vec::from_iter(found.tries.into_iter().map(|it| (it.name, it.refutation)));
            keys.sort();
            tries.sort();
            found_tries.sort();
            assert_eq!((&found.keys, found.sound), (&keys, Some(keys.len() == 1)), "{position}");
            assert_eq!(found_tries, tries, "{position}");
            seen[keys.len().min(2)] += 1;
        }
    }
    assert!(seen.iter().all(|&it| it > 0), "{seen:?}");
}

#[test]
fn a_mate_comes_from_the_flag_or_from_epd() {
    let desk = Desk::new();
    for name in ["chess", "chess,draws=fifty"] {
        let found = desk.answer(&["check", name, &format!("{MORPHY} id \"dm 9; bm\"; dm 2;")]);
        assert_eq!(
            (&found["mate"], &found["sound"], &found["keys"]),
            (&json!(2), &json!(true), &json!(["Ra6"]))
        );
    }
    let none = desk.answer(&["check", "chess", &format!("{MORPHY} dm 2;"), "--mate", "1"]);
    assert_eq!((&none["sound"], &none["keys"]), (&json!(false), &json!([])));
    desk.run(&["check", "chess", &format!("{MORPHY} dm two;")])
        .assert_refused(2, &["`two` is not the length"]);
    let black = desk.run(&["check", "chess", "r7/8/8/8/8/1p6/PP6/KBk5 b - -", "--mate", "2"]);
    assert!(black.stdout.contains("1... Ra3 2. Bc2 Rxa2#"), "{}", black.stdout);
    desk.run(&["check", "chess", MORPHY, "--mate", "0"]).assert_refused(2, &["no mate in 0"]);
}

#[test]
fn cooks_and_duals_are_all_the_other_wins_of_the_main_line() {
    let desk = Desk::new();
    let mut solver = Solver::new(Options::new().tables(desk.path("tables")));
    let mut position = Game::new("checkers").unwrap().position("W:WK27,K23:BK28,12").unwrap();
    let found = solver.check(&Problem::new(&position)).unwrap().soundness;
    assert_eq!(
        (found.sound, &found.keys[..]),
        (Some(false), &["23-18", "23-19", "23-26", "27-32"].map(String::from)[..])
    );
    assert_eq!(found.line.len(), 57);
    for (main, ply) in found.line.iter().zip(1..) {
        let moves = solver.solve(&position).unwrap().moves.into_iter();
        let wins: HashSet<_> = moves
            .filter(|it| it.value == Value::Win && it.name != *main)
            .map(|it| it.name)
            .collect();
        let others = found.cooks.iter().chain(&found.duals).filter(|it| it.ply == ply);
        assert_eq!(others.map(|it| it.chosen.name.clone()).collect::<HashSet<_>>(), wins);
        position = position.after(main).unwrap();
    }
}

#[test]
fn a_waste_of_time_and_a_change_of_order_are_no_second_solutions() {
    let desk = Desk::new();
    let kinds =
        |position| {
            let found = desk.answer(&["check", "checkers", position]);
            let cooks = found["cooks"].as_array().unwrap().iter();
            Vec::from_iter(cooks.map(|it| {
                format!("{} {}", it["move"].as_str().unwrap(), it["kind"].as_str().unwrap())
            }))
        };
    // White can only come back, as in 23-18 28-24 18-23 24-28.
    assert_eq!(kinds("W:WK27,K23:BK28,12"), ["23-18 waste", "23-19 waste", "23-26 waste"]);
    assert_eq!(
        kinds("W:WK19,K20:B3")[..3],
        ["19-16 independent", "20-16 transposition", "20-24 independent"]
    );
}

#[test]
fn an_open_alternative_is_no_soundness() {
    // Bxf7+ mates, and nothing can show soon that the other moves do not win.
    let legal = [
        "check",
        "chess",
        "--moves",
        "e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1",
        "--time",
        "3s",
        "--json",
    ];
    let finished = Desk::new().run(&legal);
    let found = finished.json();
    assert_eq!(
        (finished.code, &found["sound"], &found["keys"]),
        (3, &json!(null), &json!(["Bxf7+"]))
    );
    assert!(found["undecided"].as_array().unwrap().len() > 10);
}

#[test]
fn a_drawing_study_has_the_moves_that_draw() {
    let found = Desk::new().answer(&["check", "tictactoe", "X../.../..."]);
    assert_eq!(
        (&found["value"], &found["sound"], &found["keys"]),
        (&json!("draw"), &json!(true), &json!(["b2"]))
    );
}

#[test]
fn a_review_reads_pgn_and_epd_and_its_own_output() {
    let desk = Desk::new();
    let saavedra = "[Event \"Saavedra\"]\n[SetUp \"1\"]\n[FEN \"8/2P5/8/8/3r4/8/2K5/k7 w - - 0 6\"]\n[Result \"1-0\"]\n\n\
                    6.c8=Q?? {too greedy} (6. c8=R! +-) 6...Rc4+! $1 7. Qxc4 = 1-0\n\n\
                    [Event \"Castles\"]\n1. e4 Nf6 2. e5 d5 3. exd6 e.p. e6 4. Nf3 Bxd6 5. Be2 0-0 6. O-O *\n\n\
                    [Event \"Wrong\"]\n1. e4 e4 *\n";
    desk.write("games.txt", saavedra);
    desk.write(
        "mates.epd",
        format!("# Two problems\n{MORPHY} dm 2; id \"Morphy\";\r\n{MORPHY} bm #1;\n"),
    );
    let review = |file: &str, out: &str| {
        desk.run(&["review", file, "--sound", "--max-pieces", "7", "--json", "--out", out]).json()
    };
    for (file, out) in [("games.txt", "games.pgn"), ("games.pgn", "again.pgn")] {
        let found = &review(file, out)["reviews"];
        assert_eq!(
            (&found[0]["verdict"], &found[0]["soundness"]["keys"]),
            (&json!("confirmed"), &json!(["Kb3", "Kc3", "c8=R"]))
        );
        assert_eq!(
            (&found[0]["mistakes"][0]["move"], &found[0]["mistakes"][0]["better"]),
            (&json!("c8=Q"), &json!("c8=R"))
        );
        assert_eq!(
            (&found[1]["moves"][9], &found[2]["verdict"]),
            (&json!("O-O"), &json!("unreadable"))
        );
    }
    let [first, second] =
        ["games.pgn", "again.pgn"].map(|it| std::fs::read_to_string(desk.path(it)).unwrap());
    assert!(
        first == second && first.contains("6. c8=Q??") && first.contains("(6. c8=R! +-)"),
        "{first}{second}"
    );
    for (file, out) in [("mates.epd", "mates.pgn"), ("mates.pgn", "again.pgn")] {
        let found = &review(file, out)["reviews"];
        assert_eq!(
            (&found[0]["title"], &found[0]["soundness"]["sound"]),
            (&json!("Morphy"), &json!(true))
        );
        assert_eq!(
            (&found[0]["verdict"], &found[1]["verdict"]),
            (&json!("confirmed"), &json!("refuted"))
        );
    }
}

#[test]
fn find_agrees_with_solving_each_position() {
    let (desk, game) = (Desk::new(), Game::new("checkers:6x6").unwrap());
    let options = Options::new().tables(desk.path("tables"));
    let find = |material, criteria: Criteria| {
        let found = game.find(material, &criteria, &options).unwrap().positions;
        Vec::from_iter(found.into_iter().map(|it| it.position))
    };
    let (all, mut solver) = (find("mkvm", Criteria::new()), Solver::new(options.clone()));
    let tally = &desk.answer(&["tables", "stats", "checkers:6x6"])["slices"]["KMvM"];
    let count = |key: &str| tally[key].as_str().unwrap().parse::<usize>().unwrap();
    assert_eq!(
        HashSet::<&String>::from_iter(&all).len(),
        count("wins") + count("draws") + count("losses")
    );
    let sign = |value| i32::from(value == Value::Win) - i32::from(value == Value::Loss);
    let (mut zugzwangs, mut only, mut middling, mut longest) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for text in all {
        let [own, passed] = [text.clone(), text.replacen('W', "B", 1)]
            .map(|it| solver.solve(&game.position(&it).unwrap()).unwrap());
        let keeping = own.moves.iter().filter(|it| it.value == own.value).count();
        zugzwangs.extend((sign(own.value) + sign(passed.value) < 0).then(|| text.clone()));
        only.extend((keeping == 1 && own.moves.len() > 1).then(|| text.clone()));
        middling.extend(own.plies.filter(|it| (4..=7).contains(it)).map(|_| text.clone()));
        longest.extend(
            own.plies.filter(|_| own.value == Value::Win).map(|it| (std::cmp::Reverse(it), text)),
        );
    }
    longest.sort_by_key(|it| it.0);
    assert!(!zugzwangs.is_empty() && !only.is_empty());
    assert_eq!(find("KMvM", Criteria::new().zugzwang(true)), zugzwangs);
    assert_eq!(find("KMvM", Criteria::new().only_move(true)), only);
    assert_eq!(find("KMvM", Criteria::new().plies(4..8)), middling);
    assert_eq!(
        find("KMvM", Criteria::new().longest(true).limit(200)),
        Vec::from_iter(longest[..200].iter().map(|it| it.1.clone()))
    );
    assert_eq!(
        find("KMvM", Criteria::new().longest(true)).len(),
        longest.iter().filter(|it| it.0 == longest[0].0).count()
    );
    // By Burnside's lemma: 18 * 17 placements, and 6 * 5 that the long diagonal's flip keeps.
    assert_eq!(find("KvK", Criteria::new()).len(), (18 * 17 + 6 * 5) / 4);
}

#[test]
fn chess_has_its_published_zugzwangs() {
    let desk = Desk::new();
    // Haworth, "3-5-man Chess: Maximals and Mzugs", ICGA Journal, 2001
    for (material, count) in [("KPvK", 80), ("KvKP", 80), ("KRvK", 0), ("KRvKB", 5), ("KRvKN", 18)]
    {
        let found = desk.answer(&["find", "chess", material, "--zugzwang"]);
        assert_eq!(
            (found["positions"].as_array().unwrap().len(), &found["is_complete"]),
            (count, &json!(true)),
            "{material}"
        );
    }
}

#[test]
fn a_puzzle_has_one_winning_move_at_each_turn_and_is_written_with_its_solution() {
    let desk = Desk::new();
    for (name, material, out) in [("checkers", "MMvMM", "out.pdn"), ("chess", "KPvK", "out.pgn")] {
        let found = desk.answer(&[
            "find",
            name,
            material,
            "--puzzles",
            "4",
            "--out",
            out,
            "--sheet",
            "sheet.html",
        ]);
        let mut solver = Solver::new(Options::new().tables(desk.path("tables")));
        for puzzle in found["positions"].as_array().unwrap() {
            let mut position =
                Game::new(name).unwrap().position(puzzle["position"].as_str().unwrap()).unwrap();
            assert!(!puzzle["key"].as_str().unwrap().contains(['x', '+', '=']));
            for (ply, played) in puzzle["line"].as_array().unwrap().iter().enumerate() {
                let wins = solver
                    .solve(&position)
                    .unwrap()
                    .moves
                    .iter()
                    .filter(|it| it.value == Value::Win)
                    .count();
                assert_eq!(wins, 1 - ply % 2, "{position}");
                position = position.after(played.as_str().unwrap()).unwrap();
            }
        }
        let review = desk.answer(&["review", out]);
        assert_eq!(
            (&review["summary"]["confirmed"], &review["reviews"][3]["moves"]),
            (&json!(4), &found["positions"][3]["line"])
        );
        let sheet = std::fs::read_to_string(desk.path("sheet.html")).unwrap();
        assert_eq!((sheet.matches("<svg").count(), sheet.matches("<li>").count()), (4, 4));
    }
}

#[test]
fn find_says_what_it_lacks() {
    let desk = Desk::new();
    desk.run(&["find", "checkers", "KKvK", "--no-build"])
        .assert_refused(3, &["not built", "tables build checkers --pieces 3"]);
    desk.run(&["find", "chess", "QvR"]).assert_refused(2, &["no table `QvR`", "as in K"]);
    desk.run(&["find", "chess", "KQvK", "--plies", "9..3"]).assert_refused(2, &["lower end first"]);
    desk.run(&["find", "chess,draws=fifty", "KQvK"]).assert_refused(2, &["leave the rule out"]);
    desk.run(&["find", "connect4", "KvK"]).assert_refused(2, &["only draughts and chess"]);
}

#[test]
fn a_stated_mate_is_held_to_its_length_and_its_recorded_line() {
    let desk = Desk::new();
    let mated = "kbK5/pp6/RP6/8/8/8/8/8 b - -";
    let lines = [
        format!("{MORPHY} bm Ra5; dm 2;"),
        format!("{MORPHY} bm Ra6; dm 2;"),
        format!("{mated} bm #-1;"),
        "7K/8/8/8/8/2k5/8/R7 b - - dm -3;".to_owned(),
    ];
    desk.write("mates.epd", lines.join("\n"));
    let found = &desk.run(&["review", "mates.epd", "--json"]).json()["reviews"];
    let verdicts = Vec::from_iter((0..4).map(|at| found[at]["verdict"].as_str().unwrap()));
    assert_eq!(verdicts, ["confirmed", "confirmed", "confirmed", "refuted"]);
    assert_eq!(
        (&found[0]["mistakes"][0]["better"], &found[1]["mistakes"]),
        (&json!("Ra6"), &json!([]))
    );
    assert!(
        desk.run(&["review", "mates.epd"])
            .stdout
            .contains("Ply 1: Ra5 misses the stated mate; Ra6 keeps it.")
    );
    desk.run(&["check", "chess", &lines[2]]).assert_refused(2, &["is to be mated"]);
    let stalemate = desk.run(&["check", "chess", "k7/2Q5/1K6/8/8/8/8/8 b - -"]);
    assert!(stalemate.stdout.contains("the game is over"));
}

#[test]
fn the_fifty_move_rule_stops_a_mate_and_a_review_in_time() {
    let desk = Desk::new();
    // Ra6 Bc7 are two quiet plies, and the capture that mates comes too late after a clock of 98.
    for (clock, keys) in [(97, json!(["Ra6"])), (98, json!([]))] {
        let position = format!("{MORPHY} {clock} 1");
        assert_eq!(
            desk.answer(&["check", "chess,draws=fifty", &position, "--mate", "2"])["keys"],
            keys
        );
    }
    desk.write("long.pgn", "[FEN \"4k3/8/8/8/8/8/8/4K2R w K - 98 60\"]\n60. 0-0 Ke7 61. Kg2 *");
    let found = &desk.answer(&["review", "long.pgn", "--draws", "official"])["reviews"][0];
    assert_eq!((&found["value"], &found["plies_played"]), (&json!("draw"), &json!(2)));
    assert!(
        matches!(&found["notes"].as_array().unwrap()[..], [note] if note.to_string().contains("drawing rule"))
    );
}
