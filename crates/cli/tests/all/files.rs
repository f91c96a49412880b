//! Outputs never cost an input or an old file, and positions come in all that people wrap them in.

use std::fs;

use crate::common::Desk;

const FIRST_POSITION: &str = "W:WK27,K23:BK28,12";
const MATE_IN_ONE: &str = "k7/8/1K6/8/8/8/8/7R w - -";

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let desk = Desk::new();
    let inputs = [
        ("g.txt", "v0 v1\nv1 v2\n"),
        ("p.svg", FIRST_POSITION),
        ("r.toml", "board = \"3x3\"\nline = 3\n"),
    ];
    inputs.iter().for_each(|(name, text)| desk.write(name, text));
    fs::hard_link(desk.path("g.txt"), desk.path("twin")).unwrap();
    for command in [
        "reduce g.txt --out ./g.txt",
        "reduce g.txt --proof twin",
        "solve graph:g.txt,undirected v0 --proof g.txt",
        "show r.toml,line=2 --tree r.toml",
        "solve checkers @p.svg --picture p.svg",
        "show checkers --moves @g.txt --tree g.txt",
        "review g.txt --out g.txt",
    ] {
        desk.run(&Vec::from_iter(command.split(' '))).assert_refused(2, &["is an input"]);
    }
    desk.run(&["reduce", "g.txt", "--out", "new", "--proof", "./new"])
        .assert_refused(2, &["two outputs"]);
    for (name, text) in inputs {
        assert_eq!(fs::read_to_string(desk.path(name)).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file_and_a_good_one_follows_a_link() {
    let desk = Desk::new();
    desk.write("g.txt", "v0 v1\nv1 v2\nv1 v3\nv3 v4\n");
    desk.write("old.fen", "good");
    let failed = desk.shell("trap '' XFSZ; ulimit -f 1; foregone reduce g.txt --out old.fen");
    assert!(failed.stderr.contains("cannot write old.fen"), "{}", failed.stderr);
    assert_eq!(fs::read_to_string(desk.path("old.fen")).unwrap(), "good");
    let linked = desk.shell("ln -s old.fen link; foregone reduce g.txt --out link && test -L link");
    assert_eq!(linked.code, 0, "{}", linked.stderr);
    assert!(fs::read_to_string(desk.path("old.fen")).unwrap().contains(":W"));
    let names = fs::read_dir(desk.path("")).unwrap().map(|it| it.unwrap().file_name());
    assert!(!names.into_iter().any(|name| name.to_string_lossy().starts_with(".foregone")));
}

#[test]
fn wrapped_positions_and_moves_are_read() {
    let desk = Desk::new();
    desk.write("moves.txt", "1. 11-15 {a note}\n22-18 $1");
    desk.write("game.pdn", "[Event \"x\"]\n1. 11-15 (9-13) 22-18 *");
    let position = |words: &[&str]| desk.answer(&[&["show"], words].concat())["position"].clone();
    let same = |plain: &[&str], others: &[&[&str]]| {
        others.iter().for_each(|words| assert_eq!(position(words), position(plain), "{words:?}"));
    };
    same(
        &["checkers", FIRST_POSITION],
        &[
            &[
                "checkers",
                &format!("[Event \"a: b\"]\n[GameType \"21\"]\n[FEN \"{FIRST_POSITION}\"]\n*"),
            ],
            &["checkers", &format!("/FEN \"{FIRST_POSITION}\"/")],
        ],
    );
    same(
        &["international", "W:W28,K45:B7"],
        &[
            &["international", "https://lidraughts.org/analysis/standard/W:W28,K45:B7:H0:F1"],
            &["international", "lidraughts.org/editor?fen=W%3AW28%2CK45%3AB7&variant=standard"],
        ],
    );
    same(
        &["checkers", "--moves", "11-15 22-18"],
        &[
            &["checkers", "--moves", "@moves.txt"],
            &["checkers", "--moves", "@game.pdn"],
            &["checkers", "@game.pdn"],
            &["checkers", "--moves", "1 11-15 22-18"],
            &["checkers", "--moves", "1. 11-15* 22-18 1-0"],
        ],
    );
    same(
        &["russian", "--moves", "c3-d4 f6-e5 d4:f6"],
        &[&["russian", "--moves", "1. cd4 fe5 2. d:f6"]],
    );
    same(
        &["chess", MATE_IN_ONE],
        &[
            &["chess", "https://tablebase.lichess.ovh/standard?fen=k7/8/1K6/8/8/8/8/7R_w_-_-"],
            &["chess", &format!("{MATE_IN_ONE} c1 \"a/b/c/d/e\"; Name \"x\";")],
            &[
                "chess",
                &format!("% export\n[Variant \"From Position\"]\n[FEN \"{MATE_IN_ONE}\"]\n\n*"),
            ],
        ],
    );
    same(
        &["chess", "--moves", "e4 e5"],
        &[
            &["chess", "--moves", "1 e4$1 e5 $2"],
            &["chess", "--moves", "% e3\n1. e4\n% d5\ne5"],
            &["chess", "[Event \"x\"]\n\n1. e4 e5 *"],
        ],
    );
    same(
        &["tictactoe", ".X./.../..O"],
        &[&["tictactoe", "-X-/---/--O"], &["tictactoe", "-X------O"]],
    );
}

#[test]
fn a_field_that_changes_the_meaning_is_refused_by_name() {
    let board = MATE_IN_ONE.replace(' ', "_");
    for (game, position, word) in [
        ("chess", format!("[Variant \"Antichess\"]\n[FEN \"{MATE_IN_ONE}\"]"), "antichess"),
        ("chess", format!("https://lichess.org/analysis/atomic/{board}"), "atomic"),
        ("chess", format!("https://lichess.org/editor/{board}?variant=horde"), "horde"),
        ("chess", format!("[FEN \"{MATE_IN_ONE}\"]\n1. Rh2 *"), "--moves"),
        ("checkers", format!("[FEN \"{FIRST_POSITION}\"]\n1. 27-32 *"), "--moves"),
        ("checkers", format!("[GameType \"22\"]\n[FEN \"{FIRST_POSITION}\"]"), "italian"),
        ("chess", format!("https://tablebase.lichess.ovh/atomic?fen={board}"), "atomic"),
        ("chess", format!("tablebase.lichess.ovh/antichess/mainline?fen={board}"), "antichess"),
        ("checkers", "https://lidraughts.org/analysis/W:W28,29:B7,17".into(), "international"),
        ("checkers", "lidraughts.org/editor?fen=W:W28:B7&variant=standard".into(), "international"),
        ("international", "https://lidraughts.org/analysis/frisian/W:W28:B7".into(), "frisian"),
        ("international", "https://lidraughts.org/analysis/russian/W:W28:B7".into(), "russian"),
    ] {
        Desk::new().run(&["show", game, &position]).assert_refused(2, &[word]);
    }
}

#[test]
fn reading_a_list_of_edges_keeps_to_the_memory() {
    let desk = Desk::new();
    desk.write("big.txt", String::from_iter((0..300_000).map(|it| format!("{it} {}\n", it + 1))));
    for command in [["chain", "big.txt", "--all"], ["solve", "graph:big.txt", "0"]] {
        let finished = desk.run(&[&command[..], &["--memory", "32MiB"]].concat());
        finished.assert_refused(3, &["while big.txt was read", "--memory"]);
    }
}

#[test]
fn moves_after_a_result_are_refused() {
    for (game, moves) in [
        ("chess", "1. e4 e5 1-0 1. d4 d5 0-1"),
        ("chess", "1. e4 e5 * 1. d4"),
        ("checkers", "1. 11-15 22-18 * 1. 15x22"),
        ("checkers", "1. 11-15 22-18 1/2-1/2 1. 15x22"),
    ] {
        Desk::new()
            .run(&["show", game, "--moves", moves])
            .assert_refused(2, &["after the game's result"]);
    }
}

#[test]
fn the_memory_that_is_advised_is_enough() {
    let desk = Desk::new();
    desk.write("matrix.csv", format!("{}1\n", "1,".repeat(899)).repeat(900));
    let letter = |number: u32| char::from(b'a' + (number % 26) as u8);
    let word =
        |it: u32| String::from_iter([0, 1, 2, 3].map(|at| letter(it / 26_u32.pow(at)))) + "\n";
    desk.write("words.txt", String::from_iter((0..200_000).map(word)));
    for command in [
        "chain matrix.csv --weights --from 1 --to 2 --mean-only",
        "count geography:words.txt --depth 0",
    ] {
        let run = |memory: &str| desk.shell(&format!("foregone {command} --memory {memory}"));
        let refused = run("32MiB");
        refused.assert_refused(3, &["was read", "--memory "]);
        let advised = run(refused.stderr.rsplit("--memory ").next().unwrap().trim());
        assert_eq!(advised.code, 0, "{}{}", refused.stderr, advised.stderr);
    }
}
