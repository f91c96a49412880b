//! Solvers that serve any game. This crate is internal: use `foregone`.

mod census;
pub mod countdown;
mod explore;
mod graph;
mod index;
pub mod layers;
mod odds;
mod packed;
mod perft;
pub mod proving;
mod retrograde;
mod sample;
pub mod search;
mod size;
mod slices;
mod survey;
mod turns;

pub use census::{Census, Count};
pub use explore::{Explored, explore, explore_above};
pub use graph::{Graph, Limits, reach};
pub use index::Index;
pub use odds::{Odds, Player};
pub use packed::{Fastest, Listed, Locator, Packed};
pub use perft::perft;
pub use sample::least_positions;
pub use size::{Size, judging, unless_too_large};
pub use slices::{BYTES_PER_POSITION, Mismatch, check_slice, solve_family};
pub use survey::{Survey, Trap};
