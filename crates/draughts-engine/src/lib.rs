//! The playing engine for draughts. It estimates, and proves nothing. This crate is internal: use
//! `foregone`.

mod evaluation;
mod features;
mod memory;
mod network;
mod root;
mod search;

pub use evaluation::{Evaluation, ValueNetwork, lead};
pub use features::{Features, Sight, on_words};
pub use network::{FIRST_CEILING, Network, OUTPUTS, SECOND_CEILING, UNIT};
pub use root::Engine;
