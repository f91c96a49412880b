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
pub use instance::{Instance, MOST_VERTICES};
pub use plane::Stage;

/// The stop for input that cannot be compiled.
fn refusal(cause: impl Into<String>, fix: impl Into<String>) -> foregone_core::Stop {
    foregone_core::Error::input(cause, fix.into()).into()
}
