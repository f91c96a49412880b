//! The network's view of a position against the rules.

use std::collections::BTreeSet;

use foregone_draughts::{Bitboards, Form, Piece, Position, Side, Sparse, Square};
use foregone_draughts_engine::Sight;

use crate::common::{random_position, rules};

fn positions(seed: u64) -> impl Iterator<Item = Position> {
    let (mut random, game) = (fastrand::Rng::with_seed(seed), Sparse::new(rules("checkers")));
    std::iter::repeat_with(move || random_position(&mut random, &game, 12))
}

/// Whether a piece on a square could be the first that some enemy jumps.
fn is_attacked(pieces: &[(Square, Piece)], (square, victim): (Square, Piece)) -> bool {
    pieces.iter().any(|&(from, enemy)| {
        let [row, column] = [(square.row, from.row), (square.column, from.column)]
            .map(|(over, from)| (2 * over).wrapping_sub(from));
        is_step(from, square, enemy)
            && enemy.side != victim.side
            && row.max(column) < 8
            && pieces.iter().all(|placed| placed.0 != Square { row, column })
    })
}

fn is_step(from: Square, to: Square, piece: Piece) -> bool {
    from.row.abs_diff(to.row) == 1
        && from.column.abs_diff(to.column) == 1
        && (piece.king || (to.row > from.row) == (piece.side == Side::Black))
}

#[test]
fn each_piece_is_seen_as_stuck_free_or_attacked() {
    let (form, board) =
        (Bitboards::<u64>::new(rules("checkers")).unwrap(), rules("checkers").board);
    let sight = Sight::new(rules("checkers")).unwrap();
    let mut states = [0; 3];
    for position in positions(1).take(500) {
        let (pieces, mover) = (position.pieces(), position.to_move());
        let plain = pieces.iter().enumerate().map(|(at, &(from, piece))| {
            let is_safe_step = |to: Square| {
                let mut after = pieces.to_vec();
                after[at].0 = to;
                is_step(from, to, piece)
                    && pieces.iter().all(|placed| placed.0 != to)
                    && !is_attacked(&after, (to, piece))
            };
            let is_free = (0..32).map(|index| board.square(index)).any(is_safe_step);
            let state = if is_attacked(pieces, (from, piece)) { 2 } else { usize::from(is_free) };
            states[state] += 1;
            let index = (4 * from.row + from.column / 2) as usize;
            let kind = 2 * usize::from(piece.side != mover) + usize::from(piece.king);
            (3 * kind + state) * 32 + if mover == Side::White { 31 - index } else { index }
        });
        let features = sight.of(&form.pack(&position), 8);
        let seen: BTreeSet<_> = features
            .numbers()
            .iter()
            .map(|&it| usize::from(it))
            .filter(|&it| it < 4 * 3 * 32)
            .collect();
        assert_eq!(seen, plain.collect());
        assert!(features.numbers().iter().all(|&it| usize::from(it) < sight.features()));
    }
    assert!(states.iter().all(|&count| count > 100), "{states:?}");
}

#[test]
fn both_colours_are_seen_alike() {
    let mut random = fastrand::Rng::with_seed(2);
    for rules in ["checkers", "international", "italian"].map(rules) {
        let (form, sight, last) = (
            Bitboards::<u64>::new(rules).unwrap(),
            Sight::new(rules).unwrap(),
            rules.board.width - 1,
        );
        for position in
            std::iter::repeat_with(|| random_position(&mut random, &Sparse::new(rules), 20))
                .take(200)
        {
            let turn = |&(Square { row, column }, piece): &(Square, Piece)| {
                (
                    Square { row: last - row, column: last - column },
                    Piece { side: piece.side.other(), ..piece },
                )
            };
            let turned =
                Position::new(position.pieces().iter().map(turn), position.to_move().other());
            assert_eq!(sight.of(&form.pack(&position), 6), sight.of(&form.pack(&turned), 6));
        }
    }
}
