//! Which pairs of kings make a legal position with one placement.

use cozy_chess::{BitBoard, Color, Square, get_between_rays, get_king_moves};
use foregone_chess::{Man, attacks};

use super::bits::{EMPTY, Plane};
use crate::index::Placement;

/// The pairs in which a man gives check. The other king may stand in the way.
fn checks(man: Man, from: Square, occupied: BitBoard) -> Plane {
    let reach = attacks(man, from, occupied);
    let mut pairs = if man.color == Color::White { [reach.0; 64] } else { EMPTY };
    for king in reach {
        pairs[king as usize] = match man.color {
            Color::White => attacks(man, from, occupied | king.bitboard()).0,
            Color::Black => !get_between_rays(from, king).0,
        };
    }
    pairs
}

/// The legal pairs for a side to move, whatever the right of en passant.
pub(super) fn pairs(placement: &Placement, to_move: Color) -> Plane {
    let (occupied, mut legal) = (placement.occupied(), EMPTY);
    for king in !occupied {
        legal[king as usize] = !(occupied | king.bitboard() | get_king_moves(king)).0;
    }
    let mut forbid =
        |pairs: &Plane| super::bits::combine(&mut legal, pairs, |legal, it| legal & !it);
    for &(man, from) in placement.men.iter().filter(|it| it.0.color == to_move) {
        forbid(&checks(man, from, occupied));
    }
    // No move gives check with three men.
    if placement.men.iter().filter(|it| it.0.color != to_move).count() == 3 {
        let mut triple = [u64::MAX; 64];
        for &(man, from) in &placement.men {
            super::bits::combine(&mut triple, &checks(man, from, occupied), |all, it| all & it);
        }
        forbid(&triple);
    }
    legal
}
