//! Draughts tables of win, draw or loss alone. This crate is internal: use `foregone`.

mod anchor;
mod army;
mod block;
mod build;
mod cache;
mod coding;
mod cone;
mod conversion;
mod cost;
mod geometry;
mod kernel;
mod reader;
mod scheme;
mod scope;
mod tiers;
mod verify;

pub use cone::{Cone, ConePlan};
pub use conversion::{Conversions, Tile};
pub use reader::Reader;
pub use scheme::Values;
pub use tiers::Tiers;

/// The folder of one game's tables of values.
pub type Folder = foregone_tablebase::Folder<Values>;
