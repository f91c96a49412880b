//! Tables of distance to mate: their index and files, and the planning, building and checking.

mod build;
mod folder;
pub(crate) mod index;
mod indexed;
pub(crate) mod material;
mod shared;
pub(crate) mod symmetry;
mod verify;

pub use build::{Method, Plan};
pub use folder::Folder;
pub use indexed::Indexed;
pub use material::{MOST_MEN, Material, Slice};
pub use shared::SharedTables;
