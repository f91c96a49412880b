//! Solvers that serve any game. This crate is internal: use `foregone`.

mod explore;
mod perft;
mod retrograde;
mod slices;

pub use explore::{Explored, explore};
pub use perft::perft;
pub use slices::{BYTES_PER_POSITION, Mismatch, check_slice, solve_family};
