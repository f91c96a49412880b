//! Endgame tables: their index and files, and the planning, building, probing and checking.

mod batch;
mod build;
pub(crate) mod cut;
mod cutter;
pub(crate) mod folder;
pub(crate) mod index;
mod material;
mod parts;
mod plan;
mod probe;
mod shared;
mod verify;

pub use crate::kernel::{Cone, ConePlan};
pub use cut::{Cut, Part, Work};
pub use folder::Folder;
pub use foregone_store::TableError;
pub use foregone_store::shelf::Cost;
pub use index::Indexed;
pub use material::{MOST_TABLE_PIECES, Material, Slice};
pub use plan::{Job, Method, Plan};
pub use probe::Prober;
pub use shared::SharedTables;
