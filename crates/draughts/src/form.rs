//! What the bitboard and sparse forms of a game have in common, and the choice between them.

use foregone_core::Symmetric;

use crate::board::{Piece, Side};
use crate::rules::Rules;
use crate::sparse::Position;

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

    /// Whether the side that waits could capture, if it were to move.
    fn is_threatened(&self, position: &Self::Position) -> bool;

    /// Whether a move can never be taken back: it is a capture, or a man makes it.
    fn converts(position: &Self::Position, chosen: &Self::Move) -> bool;

    /// A number for a move's two ends, for a search to file it under. Others may have it too.
    fn slot(chosen: &Self::Move) -> u16;

    /// Puts moves in an order that every form shares, and that stored certificates rely on: by the
    /// first square, by the last, and then by the squares taken, from the highest down.
    fn put_in_order(moves: &mut [Self::Move]);

    /// The number of each kind of piece.
    fn counts(position: &Self::Position) -> [u32; 4];

    /// Whose turn it is.
    fn to_move(position: &Self::Position) -> Side;

    /// Hands over the square index of each piece of one kind.
    fn visit_squares(&self, position: &Self::Position, piece: Piece, visit: impl FnMut(u32));

    /// The position with pieces on the given square indices.
    fn assemble(&self, pieces: &[(u32, Piece)], to_move: Side) -> Self::Position;

    /// Hands over each position with the same pieces from which a step leads here.
    fn visit_unsteps(&self, position: &Self::Position, visit: impl FnMut(Self::Position));
}

/// Evaluates an expression with the fastest form that holds the board of some rules.
#[macro_export]
macro_rules! on_fastest {
    ($rules:expr, |$form:ident| $work:expr) => {{
        let rules: $crate::Rules = *$rules;
        // Only piece lists keep the counts of a drawing rule.
        let has_bits = rules.drawing().is_none();
        if let Some($form) = $crate::Bitboards::<u64>::new(rules).filter(|_| has_bits) {
            $work
        } else if let Some($form) = $crate::Bitboards::<u128>::new(rules).filter(|_| has_bits) {
            $work
        } else {
            let $form = $crate::Sparse::new(rules);
            $work
        }
    }};
}
