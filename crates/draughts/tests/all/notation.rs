//! Positions, moves and game names as people really write them.

use foregone_core::{GameName, Notation};
use foregone_draughts::{Form, Rules, Sparse, draw};

use crate::common::{game, random_position, random_rules, rules};

fn clean(name: &str, text: &str) -> String {
    let game = game(name);
    game.write_position(
        &game.parse_position(text).unwrap_or_else(|error| panic!("{text}: {error}")),
    )
}

#[test]
fn every_form_of_fen_gives_the_clean_position() {
    for text in [
        "W:W6,11:B3,K25",
        "W:W6,11:B3,K25.",
        "[FEN \"W:W6,11:B3,K25.\"]",
        "FEN: “W:W6,11:B3,K25”",
        "W:BK25,3:W11,6",
        "w:w06, 11:b03, k25.",
        " W : W 6 11 : B 3 , K 25 , \r\n",
        "\u{feff}W:W6,11:\nB3,K25",
        "W:Wc7,f6:Bf8,Kb2",
        "W:W:W6,11:B3,K25",
        "B:W:W6,11:B3,K25",
        "W:W6,11:B3,K25:H0:F1",
        "White:White 6,11:Red 3,K25",
        "W:W6,11:R3,K25",
        "W:W6-6,11:B3,K25–K25",
    ] {
        assert_eq!(clean("checkers", text), "W:W6,11:B3,K25", "{text}");
    }
}

#[test]
fn ranges_empty_sides_and_other_numberings_are_read() {
    for (name, text, expected) in [
        ("international", "B:W48-50:BK1-3,9", "B:W48,49,50:BK1,K2,K3,9"),
        ("international", "W:B:W31:B1", "B:W31:B1"),
        ("checkers", "W:B:W18", "W:W18:B"),
        ("checkers", "B:W18:B:H3:F9", "B:W18:B"),
        ("checkers", "W::.", "W:W:B"),
        ("russian", "W:W29:BK4", "W:Wa1:BKh8"),
        ("spanish", "W:Wh1:Ba8", "W:W1:B32"),
        ("italian", "W:Wh1:Ba8", "W:W32:B1"),
        ("canadian", "W:Wk1,a1:BKk3", "W:W67,72:BK60"),
        ("canadian", "w:wk1:bk3", "W:WK1:BK3"),
    ] {
        assert_eq!(clean(name, text), expected, "{name} {text}");
    }
}

#[test]
fn a_bad_position_points_at_the_fault() {
    for (text, at, says) in [
        ("W:W33:B1", "33", "no square"),
        ("W:W0:B1", "0", "no square"),
        ("W:W99999999999999999999999:B1", "99999999999999999999999", "no square"),
        ("W:W12:BK12", "K12", "twice"),
        ("W:W9-14:B1,10-11", "10-11", "twice"),
        ("W:W4:B9", "4", "crowned"),
        ("W:Wa2:B9", "a2", "light"),
        ("W:W1O:B9", "1O", "not a square"),
        ("W:W20-12:B9", "20-12", "not a range"),
        ("W:W20,K:B9", "K", "not a square"),
        ("?:W20:B9", "?", "whose turn"),
        ("W20:B9", "W20", "whose turn"),
        ("W:W20:W9", "W9", "twice"),
        ("W:W20:9", "9", "W or B"),
        ("W:W20", "W:W20", "both sides"),
    ] {
        let error = game("checkers").parse_position(text).unwrap_err();
        assert_eq!(&text[error.span.clone()], at, "{text}");
        assert!(error.cause.contains(says) && !error.fix.to_string().is_empty(), "{text}: {error}");
    }
    let huge = game("checkers:100000x100000").parse_position("W:WK1-4000000000:B");
    assert!(huge.unwrap_err().cause.contains("at most"));
}

#[test]
fn drawn_boards_are_read_in_several_styles() {
    for text in [
        "White to move\n.b../..../...B/w...",
        "W:\n4 - b - -\n3 - - - -\n2 - - - B\n1 w - - -\n  a b c d",
        "| |b| | |\n+-+-+-+-+\n| | | | |\n| | | |B|\n|w| | | |\nwhite to play",
        "  r   .\n.   .\n  .   R\nw   .\r\nW",
    ] {
        assert_eq!(clean("checkers:4x4", text), "W:W7:B1,K6", "{text}");
    }
    for (text, says) in [
        (".b../..../...B/w...", "whose turn"),
        ("W\n.b../..../w...", "3 rows"),
        ("W\n.b../.../...B/w...", "3 squares"),
        ("W\nb.../..../...B/w...", "light square"),
        ("W\n.b../..../...B/w...\nd c b a", "Black's side"),
        ("W:W7:B1\n.b../..../...B/w...", "differs"),
    ] {
        let error = game("checkers:4x4").parse_position(text).unwrap_err();
        assert!(error.cause.contains(says), "{text}: {error}");
    }
}

#[test]
fn a_drawing_reads_back() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..300 {
        let (width, height) = (random.u32(4..=26), random.u32(4..=20));
        let game = Sparse::new(random_rules(&mut random, width, height));
        let position = random_position(&mut random, &game, 30);
        let text = format!(
            "{}{} to move",
            draw(game.rules(), &position).unwrap(),
            position.to_move().title()
        );
        assert_eq!(game.parse_position(&text), Ok(position), "{text}");
    }
}

#[test]
fn every_form_of_move_plays_the_same_line() {
    let game = game("checkers");
    let start = game.start().unwrap();
    let expected = game.play_text(&start, "11-15 22-18 15x22 25x18 8-11").unwrap();
    assert_eq!(expected.pieces().len(), 22);
    for text in [
        "1. 11-15 22-18 2. 15x22 25x18 3. 08-11 *",
        "1.11-15! 1...22-18?!, 2.15-22, 25:18; 3. 8-11.",
        "11 - 15  22–18\n15X22 {forced} 25×18 8- 11",
        "f6-e5 c3d4 e5:c3 b2xd4 g7f6",
    ] {
        assert_eq!(game.play_text(&start, text).as_ref(), Ok(&expected), "{text}");
    }
    for (text, at, says) in [
        ("11-15 22-18 9-13", "9-13", "must capture: 15x22"),
        ("11-15 15-19", "15-19", "White can play"),
        ("11-15 22-40", "40", "1 to 32"),
        ("11-15 oops", "oops", "like 11-15"),
        ("11 15", "11", "like 11-15"),
    ] {
        let error = game.play_text(&start, text).unwrap_err();
        assert_eq!(&text[error.span], at);
        assert!(error.fix.to_string().contains(says), "{text}: {}", error.fix);
    }
}

#[test]
fn a_capture_needs_only_enough_of_its_route_to_be_clear() {
    let game = game("international");
    let fork = game.parse_position("W:WK4:B13,20,32,37").unwrap();
    let error = game.play_text(&fork, "4x15").unwrap_err();
    assert!(error.cause.contains("4x27x38x15 or 4x31x42x15"), "{error}");
    for text in ["4x27x38x15", "4x27x15", "4x38x15"] {
        assert_eq!(game.write_position(&game.play_text(&fork, text).unwrap()), "B:WK15:B37");
    }
    let straight = game.parse_position("W:WK46:B37,19").unwrap();
    for text in ["46x10", "46x32x10", "46x23x10"] {
        assert_eq!(game.write_position(&game.play_text(&straight, text).unwrap()), "B:WK10:B");
    }
    assert!(game.play_text(&straight, "46x41x10").is_err());
}

#[test]
fn names_round_trip_and_only_play_decides_the_table_folder() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..100 {
        let made = random_rules(&mut random, 8, 10);
        assert_eq!((rules(&made.full_name()), rules(&made.short_name())), (made, made));
    }
    assert_eq!(rules("English:8x8").short_name(), "checkers");
    assert_eq!(rules("brazilian,first=black").folder_name(), "international-8x8");
    assert_ne!(rules("checkers,flying_kings").folder_name(), rules("checkers").folder_name());
    for bad in ["checkers:3x8", "checkers:8x1000001", "pool,flying=maybe", "pool,priority=all"] {
        assert!(Rules::from_name(&GameName::parse(bad).unwrap()).is_err(), "{bad}");
    }
}
