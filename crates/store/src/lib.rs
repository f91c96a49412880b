//! The table file: a checked header and compressed blocks. This crate is internal: use `foregone`.
//!
//! `docs/table-format.md` gives the layout byte by byte.

mod cache;
pub mod cells;
mod error;
mod header;
pub mod keyed;
mod lock;
pub mod packed;
mod publisher;
mod reader;
mod writer;

pub use cache::BlockCache;
pub use error::StoreError;
pub use header::{FORMAT_VERSION, Header, Tally};
pub use lock::Lock;
pub use publisher::Publisher;
pub use reader::TableFile;
pub use writer::{Draft, partial_path};
