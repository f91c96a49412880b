//! The endgame tables of draughts. This crate is internal: use `foregone`.

mod captures;
mod cut;
mod index;
mod kernel;
mod material;
mod mined;
mod scheme;

pub use captures::outcome_after_captures;
pub use index::{IndexedForm, Indexer};
pub use kernel::{Cone, ConePlan};
pub use material::{Material, Slice};
pub use scheme::Endgames;

/// The folder of one game's tables.
pub type Folder = foregone_tablebase::Folder<Endgames>;
/// Some of its tables, open for reading.
pub type Reader = foregone_tablebase::Reader<Endgames>;
