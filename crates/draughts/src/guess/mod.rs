//! Guesses at the work of a proof, which order the search and never decide a value.
//!
//! Checkers above six-piece tables has a small neural network, which the example `train_guesses`
//! makes from the rules and tables alone. Every other game has a formula.

mod features;
mod formula;
mod leaves;
pub mod network;
mod work;

pub use features::Features;
pub use leaves::Leaves;
pub use work::Work;
