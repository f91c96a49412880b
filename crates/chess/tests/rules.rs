//! Moves, notation, and what is refused.

use foregone_chess::{Chess, Position};
use foregone_core::{Budget, Game, Notation, laws};

/// It has every kind of move within three plies.
const CROWDED: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
const PROMOTING: &str = "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - -";

fn position(fen: &str) -> Position {
    Chess::PLAIN.parse_position(fen).unwrap()
}

#[test]
fn perft_matches_the_published_counts() {
    // The usual test positions, with the counts in the tests of cozy-chess.
    let pinned = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -";
    for (fen, depth, nodes) in
        [("start", 5, 4_865_609), (CROWDED, 4, 4_085_603), (pinned, 5, 674_624)]
    {
        assert_eq!(
            foregone_solve::perft(&Chess::PLAIN, &position(fen), depth, &Budget::unlimited()),
            Ok(nodes)
        );
    }
}

#[test]
fn random_games_keep_the_laws() {
    for (fen, seed) in ["start", CROWDED, PROMOTING].into_iter().zip(1..) {
        for position in laws::random_positions(&Chess::PLAIN, &position(fen), 600, seed) {
            laws::check_moves(&Chess::PLAIN, &position);
            laws::check_notation(&Chess::PLAIN, &position);
        }
    }
}

#[test]
fn moves_are_written_in_san() {
    let names = |fen| {
        Chess::PLAIN.write_moves(&position(fen), &Chess::PLAIN.moves(&position(fen)).unwrap())
    };
    for (fen, wanted) in [
        (CROWDED, &["O-O", "O-O-O", "dxe6", "Nxf7", "Qxh3", "g4"][..]),
        (PROMOTING, &["gxf1=Q+", "gxh1=N", "g1=N+", "Nxa7", "Nab6"]),
        ("6k1/8/8/8/Q6Q/8/8/K6Q w - -", &["Qae4", "Qh4e4", "Q1e4"]),
        ("6k1/5ppp/8/3pP3/8/8/8/R3K3 w - d6", &["exd6", "Ra8#"]),
    ] {
        assert!(
            wanted.iter().all(|it| names(fen).iter().any(|name| name == it)),
            "{:?}",
            names(fen)
        );
    }
}

#[test]
fn moves_are_read_as_people_and_engines_write_them() {
    let play = |moves| Chess::PLAIN.play_text(&Position::start(), moves).unwrap();
    let clean = play("e4 d5 exd5 e5 dxe6 Bc5 Nf3 Nf6 Bb5+ c6 O-O");
    for moves in [
        "e2e4 d7d5 e4d5 e7e5 d5e6 f8c5 g1f3 g8f6 f1b5 c7c6 e1g1",
        "1.e4 d5 2.exd5!? {a (comment} e5 (2... Qxd5 (2... c6)) 3. dxe6 e.p. $1 3...Bc5 4.♘f3 ♞f6 5.Bb5 c6 6.0–0 *",
        "E2-E4, d7–d5, e4×d5, e7-e5, d5:e6, bc5, nf3, Ng8-f6, Bf1-b5+, c6, o-o",
        "e4; d5; exd5; e5; dxe6; Bc5; Nf3; Nf6; Bb5; c6; O-O",
        "[Event \"Open [1] (rapid); {\"]\r\n[Site \"?\"]\r\n\r\n1. e4 d5 ; Nc3\r\n2. exd5 { [%clk 0:03:00] } e5 3. dxe6 Bc5 4. Nf3 Nf6 5. Bb5+ c6 6. O-O 1-0",
    ] {
        assert_eq!(play(moves), clean, "{moves}");
    }
    let promoted = ["gxh1=N", "g2h1n", "gxh1N", "gh1=n"]
        .map(|it| Chess::PLAIN.play_text(&position(PROMOTING), it).unwrap());
    assert!(promoted.iter().all(|it| Chess::PLAIN.write_position(it).ends_with("5N1n w - -")));
}

#[test]
fn a_move_in_doubt_is_refused() {
    for (fen, moves, cause) in [
        (PROMOTING, "g1", "could be g1=N+ or g1=B or g1=R or g1=Q"),
        (PROMOTING, "Nb6", "could be Nab6 or Ncb6"),
        ("start", "Nxf3", "not a legal move"),
        ("start", "e4 O-O", "not a legal move for Black"),
        ("4k3/8/8/8/8/2n5/1P6/4K3 w - -", "Bxc3", "not a legal move"),
        ("start", "e9", "not a move"),
        ("start", "e4 {good", "never closed"),
        ("start", "e4 (d4 {)}", "never closed"),
        ("start", "e4 e5)", "closes nothing"),
        ("start", "[Round \"1\"] Nf3 Nf6 * [Round \"2\"] e4", "tag cannot follow"),
        ("start", "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"] e4", "another position"),
        ("start", "f3 e5 g4 Qh4# a3", "game is over"),
    ] {
        let error = Chess::PLAIN.play_text(&position(fen), moves).unwrap_err();
        assert!(error.cause.contains(cause), "{moves}: {error}");
    }
}

#[test]
fn a_fen_is_read_wherever_it_was_copied_from() {
    let clean = "8/8/6K1/8/4pP2/1k6/8/8 b - f3";
    for text in [
        "8/8/6K1/8/4pP2/1k6/8/8 b - f3 0 1",
        "\u{feff} 8/8/6K1/8/4pP2/1k6/8/8\tB – F3 \n",
        "[Event \"?\"]\n[FEN \"8/8/6K1/8/4pP2/1k6/8/8 b - f3 0 61\"]",
        "8/8/6K1/8/4pP2/1k6/8/8 b - f3 bm exf3; id \"one\";",
        "position fen 8/8/6♔1/8/4♟♙2/1♚6/8/8 b - f3 0 1",
        "https://example.org/analysis/8/8/6K1/8/4pP2/1k6/8/8_b_-_f3_0_1",
        "example.org/editor/8/8/6K1/8/4pP2/1k6/8/8_b_-_f3_0_1?color=white#0",
        "<https://example.org/?fen=8/8/6K1/8/4pP2/1k6/8/8%20b%20-%20f3%200%201>",
        "See https://example.org/a?tab=1&fen=8%2F8%2F6K1%2F8%2F4pP2%2F1k6%2F8%2F8+b+-+f3+0+1&flip=0",
        "[Site \"https://example.org/a\"] [FEN \"8/8/6K1/8/4pP2/1k6/8/8 b - f3 0 61\"] [SetUp \"1\"]",
        "8/8/6K1/8/4pP2/1k6/8/8 b - f3 c0 \"https://example.org/a\";",
        &format!("{}Black to move\n{clean}", position(clean).draw()),
    ] {
        assert_eq!(Chess::PLAIN.write_position(&position(text)), clean, "{text}");
    }
    // A right that cannot be used makes no other position.
    assert_eq!(position("8/8/8/8/k3pP1R/8/8/K7 b - f3"), position("8/8/8/8/k3pP1R/8/8/K7 b"));
    assert_eq!(position("7K/8/8/8/8/8/2k5/1R6 w - - 740 900").quiet_plies(), 100);
}

#[test]
fn an_illegal_position_is_refused_with_the_reason_and_the_place() {
    for (text, cause, place) in [
        ("8/8/8/8/8/8/8/Kk6 w - -", "kings stand next to", "8/8/8/8/8/8/8/Kk6"),
        ("8/8/8/8/8/8/8/K7 w - -", "no black king", "8/8/8/8/8/8/8/K7"),
        ("K7/8/8/8/8/8/8/K1k5 w", "2 white kings", "K7/8/8/8/8/8/8/K1k5"),
        ("P7/8/8/8/8/8/8/K1k5 w", "pawn cannot stand on a8", "P7/8/8/8/8/8/8/K1k5"),
        ("2R5/8/8/8/8/8/8/K1k5 w", "black king is in check from c8", "2R5/8/8/8/8/8/8/K1k5"),
        ("2R5/8/8/8/8/1N1N4/8/K1k5 b", "more than two", "2R5/8/8/8/8/1N1N4/8/K1k5"),
        ("k7/8/8/8/8/8/PPPPPPPP/1KQQ4 w", "promoted", "k7/8/8/8/8/8/PPPPPPPP/1KQQ4"),
        ("4k3/8/8/8/8/8/8/3K3R w K -", "castling with h1", "K"),
        ("4k3/8/8/8/8/8/8/4K2R w", "who may castle", "w"),
        ("4k3/8/8/8/4pP2/8/8/4K3 w - f3", "passed f3", "f3"),
        ("8/8/8/8/4pP2/4k3/8/K7 b - f3", "passed f3", "f3"),
        ("4k3/8/8/8/8/8/8/4K3", "side to move is missing", "4k3/8/8/8/8/8/8/4K3"),
        ("4k3/8/8/8/8/8/4K3 w", "7 ranks", "4k3/8/8/8/8/8/4K3"),
        ("4k4/8/8/8/8/8/8/4K3 w", "rank 8 has 9", "4k4"),
        ("4k3/8/8/3T4/8/8/8/4K3 w", "not a piece", "T"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 moves e1e2", "does not belong", "moves"),
        ("4k3/8/8/8/8/8/8/4K3 w 0 1", "castling rights", "0"),
        ("at https://example.org/game/7", "holds no FEN", "https://example.org/game/7"),
        ("at a.org/?fen=8%2F8%2F8%2F8+w", "4 ranks", "a.org/?fen=8%2F8%2F8%2F8+w"),
        ("k7/8/8/8/8/8/8/K7 w\nk7/8/8/8/8/8/8/K7 b", "more than one", "k7/8/8/8/8/8/8/K7 b"),
    ] {
        let error = Chess::PLAIN.parse_position(text).unwrap_err();
        assert!(error.cause.contains(cause), "{text}: {error}");
        assert_eq!(&text[error.span], place);
    }
}

#[test]
fn placements_match_a_sum_over_every_pair_of_armies() {
    // The sum was taken with multinomials, in Python's exact fractions.
    assert_eq!(
        Chess::placements().to_string(),
        "23937533792747905898433845980097921846050276105440"
    );
}
