//! Guides the searches above the tables.

use std::ops::ControlFlow;
use std::sync::Arc;

use cozy_chess::Move;
use foregone_core::{Game, Halt, Outcome, Symmetric, TooManyMoves};
use foregone_solve::proving::{Advisor, ByMobility, Hint};
use foregone_solve::search::{Guided, Window, settled};

use crate::game::{Chess, Position};
use crate::setup::attacks;
use crate::tables::SharedTables;

/// Chess, with the tables in which lines end.
#[derive(Clone)]
pub struct Mates(pub Arc<SharedTables>);

impl Mates {
    /// The outcome that a table holds. A fault is kept in the tables' room.
    pub fn stored(&self, position: &Position) -> Result<Option<Outcome>, Halt> {
        let found = self.0.outcome(position).map_err(|fault| self.0.room.keep_fault(fault))?;
        Ok(found.map(|found| found.0))
    }

    /// What the tables and one ply show.
    pub fn glance(&self, position: &Position) -> Window {
        let mut has_move = false;
        if let Ok(Some(outcome)) = self.stored(position) {
            return [outcome; 2];
        }
        let has_mate = position.board.generate_moves(|moves| {
            has_move = true;
            moves.into_iter().any(|chosen| Chess.play(position, &chosen).is_mate())
        });
        match (has_move, has_mate) {
            (false, _) => [Chess.ending(position); 2],
            (_, true) => [Outcome::Win(1); 2],
            _ => [Outcome::Loss(2), Outcome::Win(3)],
        }
    }
}

/// Low for a move that leaves few replies, wins material, or frees the mover's king.
fn promise(position: &Position, chosen: Move, child: &Position) -> i32 {
    const WORTH: [i32; 6] = [4, 12, 12, 20, 36, 0];
    let worth =
        |piece: Option<_>| piece.map_or(0, |piece: cozy_chess::Piece| WORTH[piece as usize]);
    let taken = position.board.piece_on(chosen.to).filter(|_| position.is_capture(chosen));
    let (board, mover) = (&child.board, position.to_move());
    let room = position.man_on(position.board.king(mover)).map_or(0, |king| {
        (attacks(king, board.king(mover), board.occupied()) - board.colors(mover)).len()
    });
    Chess.count_moves(child).unwrap_or(0) as i32
        - worth(taken)
        - worth(chosen.promotion)
        - room as i32
}

impl Guided for Mates {
    fn survey(&self, position: &Position, target: Outcome, children: &mut Vec<Position>) -> Window {
        // Any move at all outlasts a mate that is due now, and no more need be known.
        if target <= Outcome::Loss(2) && position.board.generate_moves(|_| true) {
            return [Outcome::Loss(2), Outcome::Win(1)];
        }
        let window = self.glance(position);
        if settled(window, target).is_none() {
            let moves = Chess.moves(position).unwrap_or_default();
            let played: Vec<_> = moves.iter().map(|chosen| Chess.play(position, chosen)).collect();
            let mut order: Vec<_> = moves
                .iter()
                .zip(&played)
                .map(|(&it, child)| promise(position, it, child))
                .zip(0..)
                .collect();
            order.sort_unstable();
            children.extend(order.into_iter().map(|(_, at): (_, usize)| played[at].clone()));
        }
        window
    }
}

impl Advisor<Chess> for Mates {
    fn hint(&self, position: &Position, moves: u64) -> Result<Hint, Halt> {
        match self.stored(position)? {
            Some(outcome) => Ok(Hint::Known(outcome)),
            None => Advisor::<Chess>::hint(&ByMobility, position, moves),
        }
    }
}

impl Game for Mates {
    type Position = Position;
    type Move = Move;

    fn visit_moves(
        &self,
        position: &Position,
        visit: impl FnMut(Move) -> ControlFlow<()>,
    ) -> Result<(), TooManyMoves> {
        Chess.visit_moves(position, visit)
    }

    fn play(&self, position: &Position, chosen: &Move) -> Position {
        Chess.play(position, chosen)
    }

    fn ending(&self, position: &Position) -> Outcome {
        Chess.ending(position)
    }
}

impl Symmetric for Mates {}
