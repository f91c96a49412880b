//! Sweeps and the drawing rule, against plain searches.

use fastrand::Rng;
use foregone_core::counting::Counted;
use foregone_core::{Bounds, Budget, Game, Notation, Outcome, laws};
use foregone_draughts::{Form, Obstacle, Piece, Position, Rules, Side, Sparse, Square};
use foregone_solve::countdown::{Clue, Countdown};
use foregone_solve::search::Prover;
use foregone_solve::{Limits, explore};

use crate::common::{game, random_position, random_rules};

/// A piece with enemies along a random trail, and then a few more pieces anywhere.
fn near_sweep(random: &mut Rng, game: &Sparse) -> Position {
    let board = game.rules().board;
    let mut at = board.square(random.u64(..board.squares()));
    let (side, has_men) = (if random.bool() { Side::Black } else { Side::White }, random.bool());
    let mut pieces = vec![(at, side)];
    for _ in 0..random.usize(1..16) {
        let way = [0; 2].map(|_| if random.bool() { 1 } else { -1 });
        let ahead = |far: i32| Square {
            row: at.row.wrapping_add_signed(far * way[0]),
            column: at.column.wrapping_add_signed(far * way[1]),
        };
        if ahead(2).row < board.height && ahead(2).column < board.width {
            pieces.push((ahead(1), side.other()));
            at = ahead(2);
        }
    }
    for _ in 0..random.usize(..5).saturating_sub(2) {
        pieces.push((
            board.square(random.u64(..board.squares())),
            if random.bool() { side } else { side.other() },
        ));
    }
    pieces.sort_by_key(|placed| placed.0);
    pieces.dedup_by_key(|placed| placed.0);
    let piece = |(square, side)| {
        (square, Piece { side, king: !has_men || board.crowns(side, square) || random.bool() })
    };
    Position::new(pieces.into_iter().map(piece), side)
}

#[test]
fn a_sweep_is_found_just_where_some_legal_move_is_one() {
    let (mut random, mut by_lattice) = (Rng::with_seed(1), [0; 2]);
    for round in 0..30_000 {
        let game = Sparse::new(random_rules(&mut random, 7 + round % 4, 8 + round % 3));
        let position = near_sweep(&mut random, &game);
        let enemies = position.pieces().iter().filter(|it| it.1.side != position.to_move()).count();
        let mut sweeps = game.with_each_route(true).moves(&position).unwrap();
        sweeps.retain(|found| enemies > 0 && found.taken().len() == enemies);
        let (found, text) = (game.sweep(&position).unwrap(), game.write_position(&position));
        assert!(
            found.as_ref().map_or(sweeps.is_empty(), |found| sweeps.contains(found)),
            "{} {text}: {found:?}",
            game.rules().full_name()
        );
        by_lattice[usize::from(found.is_ok())] += usize::from(game.sweeps_by_lattice(&position));
    }
    assert!(by_lattice.iter().all(|&count| count > 2000), "{by_lattice:?}");
}

#[test]
fn each_obstacle_is_told_apart() {
    let game = game("checkers");
    let obstacle = |text| game.sweep(&game.parse_position(text).unwrap()).unwrap().unwrap_err();
    assert!(matches!(obstacle("W:WK26:BK22,K18"), Obstacle::OffLattice(_)));
    assert!(matches!(obstacle("W:WK26:BK22,K21"), Obstacle::OnEdge(_)));
    assert!(matches!(obstacle("W:WK26,K17:BK22"), Obstacle::Blocked(_)));
    assert!(matches!(obstacle("W:WK26:BK22,K7"), Obstacle::Split(_)));
    assert!(matches!(obstacle("W:WK26:BK22,K23"), Obstacle::OddSquares(..)));
    assert!(matches!(obstacle("W:W17:BK22"), Obstacle::Backward(_)));
}

#[test]
fn the_search_under_a_drawing_rule_matches_a_listing_of_every_count() {
    let (mut random, budget, mut changed) = (Rng::with_seed(2), Budget::unlimited(), 0);
    for round in 0..60 {
        let (rules, moves) =
            (random_rules(&mut random, 5 + round % 2, 5), 1 + u64::from(round) % 5);
        let (game, limited) =
            (Sparse::new(rules), Sparse::new(Rules { draw_after: Some(moves), ..rules }));
        let root = random_position(&mut random, &game, 3);
        let list = |game: &Sparse| explore(game, &root, Limits::default(), &budget).unwrap();
        let (plain, mut countdown) =
            ((round % 3 > 0).then(|| list(&game)), Countdown::new(limited, 0, 1 << 30));
        let plain =
            |it: &Position| plain.as_ref().and_then(|all| all.outcome(&game, game.uncounted(it)));
        for (position, outcome) in list(&limited).iter().step_by(7).take(150) {
            changed += usize::from(plain(position).is_some_and(|it| it != outcome));
            let (mut found, guide) =
                (Bounds::UNKNOWN, &mut |it: &_| Ok(Clue { plain: plain(it).into(), stored: None }));
            countdown.with(guide).narrow(position, &mut found, &mut |_| Ok(())).unwrap();
            let known = countdown.known(position);
            assert!(known.least <= outcome && outcome <= known.most);
            assert_eq!(
                found,
                outcome.into(),
                "{} {}",
                limited.rules().full_name(),
                limited.write_position(position)
            );
            laws::check_notation(&limited, position);
        }
    }
    assert!(changed > 100, "{changed}");
}

#[test]
fn the_last_quiet_move_still_wins_if_it_leaves_no_move() {
    let game = game("checkers,draw_after=3");
    let after = |moves| {
        game.play_text(&game.parse_position("W:WK32,K23,K27:B20:H5").unwrap(), moves).unwrap()
    };
    assert_eq!(
        (game.count_moves(&after("23-19")), game.ending(&after("23-19"))),
        (Ok(0), Outcome::Draw)
    );
    assert_eq!(game.ending(&game.parse_position("B:WK24,K27:B20:H6").unwrap()), Outcome::Loss(0));
}
