//! Drawing rules: their counts, and their values against a plain search.

use std::collections::HashMap;

use foregone::{Game, Options, Position, Solver, Value};

use crate::common::Desk;

/// The sign and the plies of every position that play can reach. The counts make every game end.
fn minimax(position: &Position, known: &mut HashMap<Position, (i32, u32)>) -> (i32, u32) {
    if let Some(&found) = known.get(position) {
        return found;
    }
    let children = position.children().unwrap();
    let worths = children.iter().map(|it| minimax(it, known)).map(|it| (-it.0, it.1 + 1));
    let found = worths.max_by_key(|&(sign, plies)| sign * (10_000 - plies as i32));
    let is_lost = || position.diagram().unwrap().ending.is_some_and(|it| !it.contains("draw"));
    let found = found.unwrap_or_else(|| (-i32::from(is_lost()), 0));
    known.insert(position.clone(), found);
    found
}

#[test]
fn every_rule_agrees_with_a_plain_search_over_positions_and_counts() {
    let cases = [
        ("checkers:6x6,draws=wcdf", "W:WK16,K18:BK2,K6:H68"),
        ("checkers:6x6,draws=wcdf", "W:WK16,8:BK2:H70"),
        ("international:6x6,draws=fmjd", "W:WK17,K18,K13:BK2:H20"),
        ("international:6x6,draws=fmjd", "W:WK17,K18,11:BK2:E12"),
        ("international:6x6,draws=fmjd", "B:W14,15:BK1"),
        ("russian:6x6,draws=russian", "W:WKa1,Kc1,Ke1:BKb6:H20"),
        ("brazilian:6x6,draws=brazilian", "W:WKa1,c3:BKb6,a5:H24:M7"),
    ];
    let desk = Desk::new();
    for (name, root) in cases {
        let (game, mut known) = (Game::new(name).unwrap(), HashMap::new());
        minimax(&game.position(root).unwrap(), &mut known);
        let mut all = Vec::from_iter(known.iter().map(|it| (it.0.to_string(), *it.1)));
        all.sort();
        fastrand::Rng::with_seed(1).shuffle(&mut all);
        // Long wins are the ones that a count can cut short.
        all[200..].sort_by_key(|it| std::cmp::Reverse((it.1.0.abs(), it.1.1)));
        // With no time of its own, a solver soon gives up on a length.
        let options = Options::new().time(std::time::Duration::from_secs(600));
        let mut solver = Solver::new(options.tables(desk.path("tables")).threads(1));
        for (number, (text, (sign, plies))) in all.iter().take(300).enumerate() {
            let position = game.position(text).unwrap();
            let found =
                if number % 10 == 0 { solver.solve(&position) } else { solver.value(&position) };
            let (found, value) =
                (found.unwrap(), [Value::Loss, Value::Draw, Value::Win][(sign + 1) as usize]);
            assert_eq!(
                (found.value, found.plies),
                (value, (*sign != 0).then_some(*plies)),
                "{name} {text}"
            );
            for chosen in &found.moves {
                let sign = known[&position.after(&chosen.name).unwrap()].0;
                assert_eq!(
                    chosen.value,
                    [Value::Win, Value::Draw, Value::Loss][(sign + 1) as usize],
                    "{name} {text}"
                );
            }
        }
    }
}

/// The plies of a shuffle that are played before the rule ends the game.
fn plies_until_drawn(name: &str, start: &str, shuffle: [&str; 4]) -> usize {
    let mut position = Game::new(name).unwrap().position(start).unwrap();
    let play = |chosen: &&&str| position.after(chosen).map(|it| position = it).is_ok();
    shuffle.iter().cycle().take(500).take_while(play).count()
}

#[test]
fn each_article_ends_the_game_on_its_own_ply() {
    let [small, large] = [["c1-d2", "b8-a7", "d2-c1", "a7-b8"], ["47-42", "1-6", "42-47", "6-1"]];
    let cases = [
        ("checkers", "W:WK32:BK1", ["32-27", "1-6", "27-32", "6-1"], 80),
        ("international", "W:WK47,K48:BK1,K2", large, 50),
        ("international", "W:WK47,49,48:BK1", large, 32),
        ("international", "W:WK47,49:BK1", large, 10),
        ("international", "W:WK47,49,50:BK5", ["47-42", "5-10", "42-47", "10-5"], 10),
        ("international", "W:WK47,48,49,45:BK1", large, 50),
        ("russian", "W:WKc1,Ke1,Kh4:BKb8", small, 30),
        ("brazilian", "W:WKc1,e1:BKb8", small, 10),
        ("russian", "W:WKc1,Ke1,g1:BKh8", ["c1-d2", "h8-g7", "d2-c1", "g7-h8"], 10),
    ];
    for (name, start, shuffle, plies) in cases {
        assert_eq!(
            plies_until_drawn(&format!("{name},draws=official"), start, shuffle),
            plies,
            "{name} {start}"
        );
        assert_eq!(plies_until_drawn(name, start, shuffle), 500);
    }
}

#[test]
fn a_man_s_move_does_not_restart_the_count_of_an_ending() {
    let after = |name, start, moves| {
        Game::new(name).unwrap().position(start).unwrap().after(moves).unwrap().to_string()
    };
    assert!(after("international,draws=fmjd", "W:WK47,49,48:BK1:H6", "49-43").ends_with(":E25"));
    assert!(after("russian,draws=russian", "W:WKc1,e1:BKb8,h6:H6", "e1-f2").ends_with(":M53"));
}

#[test]
fn the_fifty_move_rule_cuts_a_mate_on_the_right_ply() {
    let desk = Desk::new();
    let solve = |name, clock| {
        desk.answer(&["solve", name, &format!("7K/8/8/8/8/8/2k5/1R6 w - - {clock} 1")])
    };
    let last = solve("chess,draws=fifty", 69);
    assert_eq!((&last["value"], last["line"].as_array().unwrap().len()), (&"win".into(), 31));
    assert_eq!(solve("chess,draws=official", 70)["value"], "draw");
    assert!(solve("chess", 69)["warning"].is_null());
    assert!(solve("chess", 70)["warning"].as_str().unwrap().contains("chess,draws=official"));
}

#[test]
fn tables_of_resets_hold_against_the_plain_rules() {
    let desk = Desk::new();
    for (name, pieces) in [
        ("chess,draws=fifty", "3"),
        ("international:6x6,draws=fmjd", "4"),
        ("checkers:6x6,draws=wcdf", "4"),
        ("russian:6x6,draws=russian", "4"),
    ] {
        desk.answer(&["tables", "build", name, "--pieces", pieces]);
        desk.answer(&["tables", "verify", name, "--pieces", pieces]);
    }
}

#[test]
fn a_draughts_line_that_breaks_the_rule_says_how_to_ask() {
    let desk = Desk::new();
    let warns = |position: &str, moves: &str| {
        desk.answer(&["solve", "checkers", position, "--moves", moves])["warning"].is_string()
    };
    let (first, wait) = ("W:WK27,K23:BK28,12", "23-18 28-32 18-23 32-28 ");
    assert!(!warns(first, wait) && warns(&format!("{first}:H70"), wait));
    assert!(warns(first, &wait.repeat(19)) && warns(first, &wait.repeat(25)));
    let warning = &desk.answer(&["solve", "checkers", &format!("{first}:H72")])["warning"];
    assert!(warning.as_str().unwrap().contains("checkers,draws=official"));
}

#[test]
fn a_review_counts_from_the_game_and_stops_where_the_rule_does() {
    let desk = Desk::new();
    let game = "[GameType \"21\"]\n[FEN \"W:WK27,K23:BK28,12:H76\"]\n[Result \"0-1\"]\n27-32 28-24 23-18 24-28 18-15 *";
    desk.write("game.pdn", game);
    assert_eq!(desk.answer(&["review", "game.pdn"])["reviews"][0]["verdict"], "confirmed");
    let ruled =
        desk.run(&["review", "game.pdn", "--draws", "official", "--json", "--out", "out.pdn"]);
    let found = &ruled.json()["reviews"][0];
    assert_eq!(
        (&found["verdict"], &found["value"], &found["plies_played"]),
        (&"refuted".into(), &"draw".into(), &4.into())
    );
    assert!(found["notes"][0].as_str().unwrap().contains("the drawing rule had ended the game"));
    let written = std::fs::read_to_string(desk.path("out.pdn")).unwrap();
    assert!(
        written.contains("18-15") && written.contains(":H76") && written.contains("\"21\""),
        "{written}"
    );
    desk.run(&["review", "game.pdn", "--draws", "fide"])
        .assert_refused(2, &["no drawing rule `fide`"]);
}
