//! Guesses at the work of a proof, which order the search and never decide a value.
//!
//! Checkers above six-piece tables has a small neural network, whose trainer is lost
//! (see `docs/development.md`). Every other game has a formula.

mod features;
mod formula;
mod leaves;
pub mod network;
mod work;

pub use features::Features;
pub use leaves::Leaves;
pub use work::Work;
