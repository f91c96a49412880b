//! Chess: its rules, notation and tables. This crate is internal: use `foregone`.

mod game;
mod kernel;
mod mates;
mod notation;
mod placements;
mod setup;
pub mod tables;

pub use cozy_chess::{Color, File, Move, Piece, Rank, Square};
pub use game::{Chess, Man, Position};
pub use mates::Mates;
pub use setup::{Illegal, Setup};
