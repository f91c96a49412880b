//! Rules files and positions as people write them.

use foregone_core::Notation;
use foregone_grid::{Fault, Rules};

use crate::common::{built_in, from_toml};

#[test]
fn every_way_of_writing_a_board_gives_the_same_position() {
    let game = built_in("tictactoe");
    let clean = game.parse_position("XO./.../..X").unwrap();
    let forms = [
        "xo./.../..x",
        "X0_/___/__X",
        "XO......X",
        "x o .\n. . .\n. . x\n",
        "x|o| \n-+-+-\n | | \n-+-+-\n | |x",
        " X | O |   \n---+---+---\n   |   |   \n---+---+---\n   |   | X ",
        "3  X O .\n2  . . .\n1  . . X\n   a b c",
        "X,O,\n,,\n,,X",
        "x=a3,c1 o=b3",
        "XO./.../..X o to move",
    ];
    for form in forms {
        assert_eq!(game.parse_position(form), Ok(clean), "{form}");
    }
    assert_eq!(game.play_text(&game.start(), "1. A3 b3, 2. 3,1"), Ok(clean));
}

#[test]
fn columns_and_a_drawing_give_the_same_position() {
    let game = built_in("connect4");
    let played = game.parse_position("4453").unwrap();
    for form in ["4 4 5 3", "44 53", "1. 4 4 2. 5 3", "4,4,5,3", &game.draw(&played).unwrap()] {
        assert_eq!(game.parse_position(form), Ok(played), "{form}");
    }
}

#[test]
fn an_impossible_position_is_refused_with_its_cause() {
    let cases = [
        ("tictactoe", "XXX/XXX/XXX", "play cannot leave"),
        ("tictactoe", "XXX/OOO/X..", "already met a goal"),
        ("tictactoe", "O../.../...", "x moves first"),
        ("tictactoe", "XO./...", "2 of the board's 3 rows"),
        ("tictactoe", "XQ./.../...", "not a piece"),
        ("connect4", "1111111", "column 1 is full"),
        ("connect4", "4453 1", "may be a score"),
        ("connect4", "4453,-1", "may be a score"),
        ("connect4", "4453\n4454", "second position"),
        ("connect4", "2.25258E+36", "spreadsheet"),
        ("connect4", "448", "no column `8`"),
        ("connect4", "12121212", "over before"),
        ("connect4:4x2", "X.../.O..", "nothing under it"),
    ];
    for (name, text, cause) in cases {
        let error = built_in(name).parse_position(text).unwrap_err();
        assert!(error.cause.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_fault_in_a_rules_file_has_its_place_and_a_fix() {
    let cases = [
        ("board = '3x3'\nlien = 3", "lien", "`line`"),
        ("board = '3x3'\nline = 4", "4", "shorter line"),
        ("board = '3x3'\nmisere = True", "True", "lower case"),
        ("board = '3x3'\nlines = 3", "3", "`line`"),
        ("board = 3x3", "3x3", "quotes"),
        ("board = '3x3'\nline = 3\nplace = 'gravty'", "'gravty'", "gravity"),
        ("board = '3x3'\nline = 3\nsupply = 2", "2", "larger supply"),
        ("board = '3x3'\nline = 3\nsupply = 3\nmoves = 'knigt'", "knigt", "knight"),
        ("board = '3x3'\nline = 3\nlines = ['a1 b2 d4']", "d4", "c3"),
        ("board = '3x3'\nmisere = true", "true", "`line`"),
        ("board = '3x3'\n[first]\nline = 3", "line", "above [first]"),
        ("board = '99x99'", "99x99", "1,024"),
        ("format = 2\nboard = '3x3'", "2", "upgrade"),
    ];
    for (text, place, fix) in cases {
        let Fault(_, error) = from_toml(text).unwrap_err();
        assert!(
            place.contains(&text[error.span.clone()]) && error.fix.to_string().contains(fix),
            "{text}: {error:?}"
        );
    }
}

#[test]
fn a_name_overrides_a_file_and_equal_rules_share_a_table() {
    let name = "game.toml:5x4,place=gravity,line=4";
    let overridden = Rules::from_file(name, 9, "board = '3x3'\nline = 3").unwrap();
    assert_eq!(overridden.table_key(), built_in("connect4:5x4").rules().table_key());
    assert_ne!(overridden.table_key(), built_in("connect4:5x4,misere").rules().table_key());
    let again = Rules::from_file(&overridden.names[0], 9, "").unwrap();
    assert_eq!(again.table_key(), overridden.table_key());
}

/// The figure for 7x6 is Victor Allis's upper bound of 1988, less the empty board.
#[test]
fn placements_match_a_count_of_every_board() {
    let game = built_in("tictactoe");
    let is_balanced = |board: &u32| {
        let count = |mark| (0..9).filter(|&at| board / 3_u32.pow(at) % 3 == mark).count();
        [count(2), count(2) + 1].contains(&count(1))
    };
    assert_eq!(game.placements(), (1..19_683).filter(is_balanced).count().into());
    assert_eq!(built_in("connect4").placements(), 70_728_639_995_482_u64.into());
}
