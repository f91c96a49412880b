//! Move generation against published counts, and the two forms against each other.

use foregone_core::{Budget, Game, Notation, TooManyMoves, laws};
use foregone_draughts::{Bitboards, Form, Position, Sparse, Square, VARIANTS, Word};
use foregone_solve::perft;

use crate::common::{game, random_position, random_rules, rows};

fn move_names(name: &str, fen: &str) -> Vec<String> {
    let game = game(name);
    let position = game.parse_position(fen).unwrap();
    game.write_moves(&position, &game.moves(&position).unwrap())
}

#[test]
fn perft_matches_the_published_counts() {
    for row in rows(include_str!("../data/perft.tsv")) {
        let each_route = row[2] == "paths";
        let sparse = game(row[0]).with_each_route(each_route);
        let start = match row[1] {
            "start" => sparse.start().unwrap(),
            fen => sparse.parse_position(fen).unwrap(),
        };
        let (depth, nodes) = (row[3].parse().unwrap(), row[4].parse().unwrap());
        let bits = Bitboards::<u128>::new(*sparse.rules()).unwrap().with_each_route(each_route);
        assert_eq!(
            perft(&bits, &bits.pack(&start), depth, &Budget::unlimited()),
            Ok(nodes),
            "{row:?}"
        );
        assert_eq!(perft(&sparse, &start, depth, &Budget::unlimited()), Ok(nodes), "{row:?}");
    }
}

fn check_against_sparse<W: Word>(sparse: &Sparse, position: &Position) {
    for each_route in [false, true] {
        let Some(bits) = Bitboards::<W>::new(*sparse.rules()) else { return };
        let (bits, sparse) = (bits.with_each_route(each_route), sparse.with_each_route(each_route));
        let packed = bits.pack(position);
        let (mut plain, mut fast) = (Vec::new(), Vec::new());
        sparse.visit_children(position, |child| plain.push(sparse.write_position(&child))).unwrap();
        bits.visit_children(&packed, |child| {
            fast.push(sparse.write_position(&bits.unpack(&child)))
        })
        .unwrap();
        plain.sort();
        fast.sort();
        let context = format!("{} {}", sparse.rules().full_name(), sparse.write_position(position));
        assert_eq!(plain, fast, "{context}");
        assert_eq!(bits.count_moves(&packed), Ok(plain.len() as u64), "{context}");
        assert_eq!(bits.count_all_moves(&[packed]), Ok(plain.len() as u64), "{context}");
        if !each_route {
            laws::check_moves(&bits, &packed);
        }
    }
}

#[test]
fn bitboards_and_piece_lists_agree_on_any_rules_and_board() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..600 {
        let (width, height) = (random.u32(4..=14), random.u32(4..=14));
        let sparse = Sparse::new(random_rules(&mut random, width, height));
        assert!(Bitboards::<u128>::new(*sparse.rules()).is_some());
        let played = laws::random_positions(&sparse, &sparse.start().unwrap(), 40, random.u64(..));
        let scattered = (0..40).map(|_| random_position(&mut random, &sparse, 30));
        for position in scattered.chain(played) {
            check_against_sparse::<u64>(&sparse, &position);
            check_against_sparse::<u128>(&sparse, &position);
        }
    }
}

#[test]
fn every_variant_keeps_the_laws() {
    let mut random = fastrand::Rng::with_seed(11);
    let others = ["russian:12x12", "russian:30x9", "spanish:7x8"].map(crate::common::rules);
    for sparse in VARIANTS.into_iter().chain(others).map(Sparse::new) {
        let played = laws::random_positions(&sparse, &sparse.start().unwrap(), 400, 3);
        for position in (0..400).map(|_| random_position(&mut random, &sparse, 20)).chain(played) {
            laws::check_moves(&sparse, &position);
            laws::check_notation(&sparse, &position);
        }
    }
}

#[test]
fn each_rule_decides_its_textbook_case() {
    for (name, fen, expected) in [
        ("checkers", "W:W18:B23", &["18-14", "18-15"][..]),
        ("pool", "W:W18:B23", &["18x27"]),
        ("checkers", "W:W11:B6,7", &["11x2"]),
        ("pool", "W:W11:B6,7", &["11x9"]),
        ("russian", "W:Wf6:Be7,c7", &["f6xb6", "f6xa5"]),
        ("russian", "W:Wh6:Bg7,c5,d2", &["h6xe1"]),
        ("italian", "W:W22:BK18", &["22-19"]),
        ("italian", "W:W21,K24:B17,18,20", &["24x15"]),
        ("spanish", "W:W10,12:B14,K15", &["12x19"]),
        ("international", "W:WK4:B13,20,32,37", &["4x27x38x15", "4x31x42x15"]),
        ("checkers", "W:WK22:B9,10,17,18", &["22x22"]),
    ] {
        assert_eq!(move_names(name, fen), expected, "{name} {fen}");
    }
}

#[test]
fn a_capture_crosses_the_largest_board() {
    let game = game("checkers:100000x100000");
    let name = |row, column| game.rules().square_name(Square { row, column });
    let zigzag: Vec<_> = (0..49_999).map(|jump| name(99_998 - 2 * jump, 1)).collect();
    let start =
        game.parse_position(&format!("W:W{}:B{}", name(99_999, 0), zigzag.join(","))).unwrap();
    let moves = game.moves(&start).unwrap();
    assert_eq!((moves.len(), moves[0].taken().len()), (1, 49_999));
    assert_eq!(game.play(&start, &moves[0]).pieces().len(), 1);
    assert_eq!(game.start(), None);
}

#[test]
fn a_flying_king_sees_across_the_largest_board() {
    let game = game("international:100000x100000");
    let name = |row, column| game.rules().square_name(Square { row, column });
    let fen = format!("W:WK{}:B{}", name(99_999, 0), name(60_000, 39_999));
    assert_eq!(game.count_moves(&game.parse_position(&fen).unwrap()), Ok(60_000));
}

#[test]
fn endless_routes_through_a_lattice_are_refused() {
    let game = game("checkers:30x30");
    let name = |row, column| game.rules().square_name(Square { row, column });
    let lattice: Vec<_> = (0..14 * 14).map(|at| name(2 + at / 14 * 2, 1 + at % 14 * 2)).collect();
    let fen = format!("W:WK{}:B{}", name(29, 0), lattice.join(","));
    assert_eq!(game.count_moves(&game.parse_position(&fen).unwrap()), Err(TooManyMoves));
}
