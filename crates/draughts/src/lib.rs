//! The draughts family: rules and notation. This crate is internal: use `foregone`.

pub mod array;
mod bitboard;
mod board;
mod draws;
mod form;
mod naming;
mod notation;
pub mod pdn;
mod placements;
mod rules;
mod sparse;

pub use bitboard::{BitMove, BitPosition, Bitboards, Word};
pub use board::{Board, Direction, Piece, Side, Square};
pub use draws::Draws;
pub use form::Form;
pub use notation::{Marks, draw, hub};
pub use rules::{Haul, LastRow, Numbering, Priority, Rules, VARIANTS};
pub use sparse::{Counts, MOST_PIECES, Move, Obstacle, Position, Sparse};
