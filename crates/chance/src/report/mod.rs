//! The answers about walks and races.

mod passage;
mod quantile;
mod race;
mod simulation;
mod states;

pub use passage::{MethodResult, Passage, Within};
pub use quantile::Quantile;
pub use race::RaceOdds;
pub use simulation::{Sampled, Simulation};
pub use states::{StateTable, StateValues};
