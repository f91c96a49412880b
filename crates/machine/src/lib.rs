//! Runs compiled rules on many positions at a time, and solves games so. This crate is internal:
//! use `foregone`.
//!
//! A position is a *key* of a few words, whose lowest bit says that the second side is to move. A
//! *row* is a [`Status`] and then a key.

mod guess;
mod listing;
mod memory;
mod mover;
mod perft;
pub mod program;
mod runner;
pub mod score;
mod search;
mod settling;

pub use listing::{Listing, Scope};
pub use mover::{Folding, Mover, Programs, Side, Status};
pub use perft::perft;
pub use runner::Runner;
pub use search::Search;
pub use settling::Solved;

/// The side to move in a key: 0 for the first.
#[inline(always)]
pub fn side_of(key: &[u64]) -> usize {
    key[0] as usize & 1
}

#[inline(always)]
fn hash(key: &[u64]) -> u64 {
    let mix = |hash: u64, word: &u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    key.iter().fold(0x2545_f491_4f6c_dd1d, mix).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
