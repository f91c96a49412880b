//! Endgame tables: their index and files, and the planning, building, probing and checking.

mod batch;
mod build;
pub(crate) mod cut;
mod cutter;
mod error;
pub(crate) mod folder;
pub(crate) mod index;
mod material;
pub(crate) mod meter;
mod parts;
mod plan;
mod probe;
mod shared;
mod verify;

pub use crate::kernel::{Cone, ConePlan};
pub use cut::{Cut, Part, Work};
pub use error::TableError;
pub use folder::Folder;
pub use index::Indexed;
pub use material::{MOST_TABLE_PIECES, Material, Slice};
pub use plan::{Cost, Job, Method, Plan};
pub use probe::Prober;
pub use shared::SharedTables;
