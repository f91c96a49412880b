//! Markov chains, solved exactly or with proved bounds. This crate is internal: use `foregone`.

mod bounds;
mod chain;
mod components;
mod distribution;
mod lump;
mod passage;
mod powers;
pub mod race;
pub mod read;
mod simulate;
mod solver;
mod stationary;
mod system;
pub mod walk;
mod wide;

pub use bounds::Bounds;
pub use chain::Chain;
pub use dashu_int::UBig;
pub use dashu_ratio::RBig;
pub use distribution::{Distribution, MOST_STEPS};
pub use passage::{Detail, FirstPassage, Moments};
pub use simulate::Sample;
pub use solver::Precision;
pub use stationary::{closed_classes, long_run, reversible_weights, stationary};
