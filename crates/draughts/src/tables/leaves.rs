//! Hints for the proof search: outcomes from the tables on disk, and guesses above them.
//!
//! The weights were fitted to checkers problems, for the fewest positions in a proof. They only
//! order the search.

use std::sync::{Arc, PoisonError};

use foregone_core::Halt;
use foregone_solve::proving::{Advisor, Hint};

use super::material::Material;
use super::shared::SharedTables;
use crate::board::{Board, Piece, Side};
use crate::form::Form;

/// A larger board has no list of its squares.
const MOST_LISTED_SQUARES: u64 = 4096;

/// A square as the guesses see it.
#[derive(Clone, Copy)]
struct Spot {
    /// Its row and column, each from 0 to 1.
    place: [f32; 2],
    /// 0 at the centre, and 1 on the edge.
    remoteness: f32,
}

impl Spot {
    fn of(board: Board, index: u64) -> Self {
        let square = board.square(index);
        let place = [(square.row, board.height), (square.column, board.width)]
            .map(|(at, length)| at as f32 / (length - 1) as f32);
        Self {
            place,
            remoteness: place.iter().map(|it| (2.0 * it - 1.0).powi(2)).fold(0.0, f32::max),
        }
    }
}

/// Advises the search on one form of a game.
pub struct Leaves<F> {
    form: F,
    tables: Arc<SharedTables>,
    spots: Vec<Spot>,
}

impl<F: Form> Leaves<F> {
    /// Ends lines in some tables.
    pub fn new(form: F, tables: Arc<SharedTables>) -> Self {
        let board = form.rules().board;
        let spots =
            (0..board.squares().min(MOST_LISTED_SQUARES)).map(|index| Spot::of(board, index));
        Self { spots: spots.collect(), form, tables }
    }

    /// The material, the mover's lead in men, and the distance between the sides' centres.
    #[inline]
    fn weigh(&self, position: &F::Position) -> (Material, f32, f32) {
        let (rules, mover) = (self.form.rules(), F::to_move(position));
        let king = if rules.flying_kings { 3.0 } else { 1.52 };
        let (mut material, mut lead, mut sums) = (Material([0; 4]), 0.0, [[0.0; 2]; 2]);
        for piece in Piece::ALL {
            let (home, sign) = (
                f32::from(piece.side == Side::White),
                if piece.side == mover { 1.0 } else { -1.0 },
            );
            self.form.visit_squares(position, piece, |square| {
                let listed = self.spots.get(square as usize).copied();
                let Spot { place, remoteness } =
                    listed.unwrap_or_else(|| Spot::of(rules.board, square.into()));
                material.0[piece.kind()] += 1;
                sums[piece.side as usize] =
                    [0, 1].map(|axis| sums[piece.side as usize][axis] + place[axis]);
                lead += sign
                    * if piece.king {
                        king - 0.32 * remoteness
                    } else {
                        1.0 + 0.36 * f32::from(place[0] == home)
                    };
            });
        }
        let centre = |side: Side, axis: usize| {
            sums[side as usize][axis] / material.side_pieces(side).max(1) as f32
        };
        (
            material,
            lead,
            (0..2).map(|axis| (centre(Side::Black, axis) - centre(Side::White, axis)).abs()).sum(),
        )
    }
}

impl<F: Form> Advisor<F> for Leaves<F> {
    #[inline]
    fn hint(&self, position: &F::Position, moves: u64) -> Result<Hint, Halt> {
        let ((material, lead, gap), mover) = (self.weigh(position), F::to_move(position));
        match self.tables.outcome(&self.form, position, material) {
            Ok(Some((outcome, _))) => return Ok(Hint::Known(outcome)),
            Ok(None) => {}
            Err(fault) => {
                *self.tables.fault.lock().unwrap_or_else(PoisonError::into_inner) = Some(fault);
                return Err(Halt::Cancelled);
            }
        }
        let excess = material.pieces().saturating_sub(self.tables.most_pieces).min(20) as f32;
        let (is_capture, choice) = (self.form.must_capture(position), (moves as f32).ln());
        let (capture, lead) =
            if is_capture { (1.0, lead + 0.55) } else { (0.0, lead + 0.18 * (choice - 1.7)) };
        // The side that must answer every move has more work, the more moves there are.
        let claim = |attacker: Side, lead: f32, [to_prove, to_refute]: [f32; 2]| {
            let kings = material.count(Piece::king(attacker)) as f32;
            [
                0.82 * excess - 1.4 * capture + 1.85 * gap + 0.65 * to_prove - 1.38 * lead - 0.2,
                0.5 * excess - 2.0 * capture + 0.18 * kings + to_refute + 1.35 * lead + 0.5,
            ]
        };
        Ok(Hint::Guess([
            claim(mover, lead, [0.0, choice]),
            claim(mover.other(), -lead, [choice, 0.0]),
        ]))
    }
}
