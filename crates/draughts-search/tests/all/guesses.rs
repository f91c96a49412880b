//! The network's view of a position against the rules, and the sense of its guesses.

use std::collections::BTreeSet;

use foregone_core::Game;
use foregone_draughts::{Bitboards, Form, Piece, Position, Side, Sparse, Square};
use foregone_draughts_search::guess::network::Network;
use foregone_draughts_search::guess::{Features, Work};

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
    let (game, board) = (Sparse::new(rules("checkers")), rules("checkers").board);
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
        let features = Features::of(&game, &position);
        let seen: BTreeSet<_> = features.numbers().filter(|&it| it < 4 * 3 * 32).collect();
        assert_eq!(seen, plain.collect());
        assert!(features.numbers().all(|number| number < Features::COUNT));
    }
    assert!(states.iter().all(|&count| count > 100), "{states:?}");
}

#[test]
fn the_network_expects_the_larger_side_to_win() {
    let (form, network) = (Bitboards::<u64>::new(rules("checkers")).unwrap(), Network::trained());
    let mut agreed = Vec::new();
    for position in positions(2).filter(|it| it.pieces().len() > 6).take(4000) {
        let sign = |side| if side == position.to_move() { 1 } else { -1 };
        let lead: i32 = position.pieces().iter().map(|placed| sign(placed.1.side)).sum();
        let packed = form.pack(&position);
        if lead.abs() == 2 && !form.must_capture(&packed) && form.count_moves(&packed).unwrap() > 0
        {
            let features = Features::of(&form, &packed);
            assert_eq!(network.outputs(&features), network.pass(&features));
            let Work([wins, _, loses, _]) = Work::from_outputs(network.outputs(&features));
            agreed.push((wins < loses) == (lead > 0));
        }
    }
    let count = agreed.iter().filter(|&&it| it).count();
    assert!(count > 100 && 10 * count > 8 * agreed.len(), "{count} of {}", agreed.len());
}
