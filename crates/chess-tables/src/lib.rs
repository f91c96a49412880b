//! The chess tables of distance to mate. This crate is internal: use `foregone`.

mod index;
mod indexed;
mod kernel;
mod material;
mod planes;
mod scheme;
mod symmetry;

pub use indexed::IndexedChess;
pub use material::{MOST_MEN, Material, Slice};
pub use scheme::Endgames;

/// The folder of the tables.
pub type Folder = foregone_tablebase::Folder<Endgames>;
/// Some of them, open for reading.
pub type Reader = foregone_tablebase::Reader<Endgames>;
