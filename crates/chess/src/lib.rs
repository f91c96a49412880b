//! Chess: its rules and notation. This crate is internal: use `foregone`.

pub mod array;
mod game;
mod notation;
mod placements;
mod setup;

pub use cozy_chess::{Color, File, Move, Piece, Rank, Square};
pub use game::{Chess, Man, Position};
pub use notation::{check_variant, epd};
pub use setup::{Illegal, Setup, attacks};
