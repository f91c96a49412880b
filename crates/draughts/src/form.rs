//! What the bitboard and sparse forms of a game have in common, and the choice between them.

use foregone_core::Symmetric;

use crate::bitboard::Bitboards;
use crate::board::{Piece, Side};
use crate::rules::Rules;
use crate::sparse::{Position, Sparse};

/// One way to hold draughts positions.
pub trait Form: Symmetric<Move: Sync> + Clone + Send + 'static {
    /// The rules.
    fn rules(&self) -> &Rules;

    /// The same game, but with each route of a capture as a move of its own.
    #[must_use]
    fn with_each_route(self, each_route: bool) -> Self;

    /// A position in this form.
    fn pack(&self, position: &Position) -> Self::Position;

    /// A position as a piece list.
    fn unpack(&self, position: &Self::Position) -> Position;

    /// The bytes that a position of so many pieces holds outside itself.
    fn heap_bytes(pieces: usize) -> usize;

    /// Whether the side to move must capture.
    fn must_capture(&self, position: &Self::Position) -> bool;

    /// Whose turn it is.
    fn to_move(position: &Self::Position) -> Side;

    /// Hands over the square index of each piece of one kind.
    fn visit_squares(&self, position: &Self::Position, piece: Piece, visit: impl FnMut(u32));

    /// The position with pieces on the given square indices.
    fn assemble(&self, pieces: &[(u32, Piece)], to_move: Side) -> Self::Position;

    /// Hands over each position with the same pieces from which a step leads here.
    fn visit_unsteps(&self, position: &Self::Position, visit: impl FnMut(Self::Position));
}

/// Work that can be done on any form.
pub trait FormTask {
    /// Its result.
    type Output;

    /// Does the work.
    fn run<F: Form>(self, form: F) -> Self::Output;
}

impl Rules {
    /// Runs a task on the fastest form that holds the board.
    pub fn run_fastest<T: FormTask>(&self, task: T) -> T::Output {
        if self.draw_after.is_some() {
            // Only piece lists count the moves since a capture.
            task.run(Sparse::new(*self))
        } else if let Some(narrow) = Bitboards::<u64>::new(*self) {
            task.run(narrow)
        } else if let Some(wide) = Bitboards::<u128>::new(*self) {
            task.run(wide)
        } else {
            task.run(Sparse::new(*self))
        }
    }
}
