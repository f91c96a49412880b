//! The draughts family: rules, notation and tables. This crate is internal: use `foregone`.

mod bitboard;
mod board;
mod form;
pub mod guess;
mod kernel;
mod naming;
mod notation;
pub mod pdn;
mod placements;
mod rules;
mod sparse;
pub mod tables;

pub use bitboard::{BitMove, BitPosition, Bitboards, Word};
pub use board::{Board, Piece, Side, Square};
pub use foregone_core::simd::Instructions;
pub use form::{Form, FormTask};
pub use notation::draw;
pub use rules::{LastRow, Numbering, Priority, Rules, VARIANTS};
pub use sparse::{MOST_PIECES, Move, Obstacle, Position, Sparse};
