//! The row kernel against published figures, and against the solvers that serve any game.

use foregone_core::simd::Instructions;
use foregone_core::{Budget, Indexed, Notation, Outcome, laws};
use foregone_draughts::{Bitboards, Form, Sparse, VARIANTS};
use foregone_draughts_tables::IndexedForm;
use foregone_solve::explore;
use foregone_tablebase::Method;

use crate::common::{random_position, random_rules, rows, rules};
use crate::scratch::Scratch;

#[test]
fn checkers_matches_the_reference_up_to_five_pieces() {
    let tables = Scratch::built(rules("checkers"), 5);
    let expected: Vec<_> = rows(include_str!("../data/checkers_slices.tsv")).collect();
    assert_eq!(tables.folder.list().unwrap().len(), expected.len());
    for row in expected {
        let tally = tables.tally(row[0]);
        let found = [tally.wins, tally.draws, tally.losses].map(|count| count.to_string());
        assert_eq!(found, row[1..4], "{}", row[0]);
        assert_eq!(tally.longest_win, row[4].parse().ok(), "{}", row[0]);
        assert_eq!(tables.outcome(row[5]).unwrap(), tally.longest_win.map(Outcome::Win));
    }
}

#[test]
fn international_matches_the_published_longest_wins() {
    let rules = rules("international");
    let tables = Scratch::built(rules, 4);
    for row in rows(include_str!("../data/international_longest_wins.tsv")) {
        let plies = row[1].parse().unwrap();
        assert_eq!(tables.outcome(row[0]).unwrap(), Some(Outcome::Win(plies)), "{}", row[0]);
    }
}

fn check_against_general(rules: foregone_draughts::Rules, pieces: u32) {
    let general = Scratch::built_by(rules, Some(Method::General), pieces);
    for instructions in Instructions::ALL.into_iter().filter(|set| set.is_available()) {
        Scratch::built_by(rules, Some(Method::Kernel(instructions)), pieces).assert_same(&general);
    }
}

#[test]
fn every_variant_matches_the_general_solver_where_captures_are_long() {
    for variant in VARIANTS.map(|rules| rules.variant) {
        check_against_general(rules(&format!("{variant}:6x6")), 4);
    }
    check_against_general(rules("checkers:5x5"), 6);
    check_against_general(rules("italian:5x5,corner=dark"), 5);
}

#[test]
fn any_rules_on_any_board_match_the_general_solver() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        let (width, height) = (random.u32(4..=7), random.u32(4..=7));
        let pieces = match width * height {
            ..=20 => 5,
            21..=36 => 4,
            _ => 3,
        };
        check_against_general(random_rules(&mut random, width, height), pieces);
    }
}

#[test]
fn every_width_of_row_matches_the_general_solver() {
    for (name, pieces) in
        [("russian:9x8", 3), ("checkers:11x11", 2), ("canadian", 2), ("pool:14x14", 2)]
    {
        check_against_general(rules(name), pieces);
    }
    for name in ["canadian", "checkers:13x15"] {
        let tables = Scratch::empty(rules(name));
        let position = Sparse::new(rules(name)).parse_position("W:W30,K31:B8").unwrap();
        let plan = tables.folder.plan_from(&tables.folder.materials([&position]));
        tables.folder.build(&plan, &Budget::unlimited()).unwrap();
        tables.verify().unwrap();
    }
}

#[test]
fn a_full_board_has_tables() {
    check_against_general(rules("checkers:4x4"), 9);
}

#[test]
fn the_thread_count_changes_no_byte() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Scratch::built(rules("pool:7x7"), 5))
    });
    one.assert_same(&three);
}

#[test]
fn a_board_that_cannot_swap_colours_has_a_table_for_each_side() {
    let tables = Scratch::built(rules("checkers:7x8"), 2);
    assert_eq!([tables.tally("black:MvM").wins, tables.tally("white:MvM").wins], [90, 292]);
}

#[test]
fn distances_pass_what_a_byte_holds() {
    let tables = Scratch::built(rules("checkers:4x48"), 3);
    let headers = tables
        .folder
        .list()
        .unwrap()
        .into_iter()
        .map(|slice| tables.folder.open(slice).unwrap().header().clone());
    assert!(
        headers.filter(|header| header.tally.longest() > 255 && header.cell_bytes == 2).count() > 1
    );
    tables.verify().unwrap();
}

#[test]
fn tables_agree_with_a_search_that_has_no_index() {
    let mut random = fastrand::Rng::with_seed(9);
    for (width, height, pieces) in [(5, 4, 4), (5, 6, 3), (6, 5, 3), (6, 6, 3), (16, 15, 2)] {
        let rules = random_rules(&mut random, width, height);
        let (game, tables) = (Sparse::new(rules), Scratch::built(rules, pieces));
        let (reader, budget) = (tables.reader(), Budget::unlimited());
        for _ in 0..6 {
            let root = random_position(&mut random, &game, pieces as usize);
            for (position, outcome) in
                explore(&game, &root, Default::default(), &budget).unwrap().iter()
            {
                let text = game.write_position(position);
                assert_eq!(crate::scratch::outcome(&reader, position), Some(outcome), "{text}");
            }
        }
    }
}

#[test]
fn the_index_keeps_the_laws() {
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..200 {
        let (width, height) = (random.u32(4..=12), random.u32(4..=12));
        let sparse = Sparse::new(random_rules(&mut random, width, height));
        let bits = IndexedForm::new(Bitboards::<u128>::new(*sparse.rules()).unwrap());
        let lists = IndexedForm::new(sparse);
        for _ in 0..10 {
            let position = random_position(&mut random, &sparse, 6);
            let has = |side| position.pieces().iter().any(|placed| placed.1.side == side);
            if foregone_draughts::Side::BOTH.into_iter().all(has) {
                laws::check_slices(&lists, &position);
                laws::check_slices(&bits, &bits.game().pack(&position));
            }
        }
    }
}
