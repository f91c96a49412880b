//! Compiles geography to checkers, and builds the positions of the paper's own finish.
//! This crate is internal: use `foregone`.
//!
//! `docs/checkers-hardness.md` gives the argument and draws the gadgets.

mod compile;
pub mod construct;
mod hunt;
mod instance;
mod layout;
mod mill;
mod plane;
mod strategy;
mod tiles;

pub use compile::{Compiled, Core};
pub use instance::{Instance, MOST_VERTICES, Refusal};
pub use plane::{Marks, Stage};
pub use strategy::Unproved;
