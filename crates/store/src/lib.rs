//! The table file: a checked header and compressed blocks. This crate is internal: use `foregone`.
//!
//! `docs/table-format.md` gives the layout byte by byte.

pub mod cells;
mod error;
mod header;
mod keyed;
mod lock;
mod publisher;
mod reader;
mod shared;
pub mod shelf;
mod writer;

pub use error::{StoreError, TableError};
pub use header::{FORMAT_VERSION, Header, Tally};
pub use keyed::{KeyedTable, KeyedWriter, Records};
pub use lock::Lock;
pub use publisher::Publisher;
pub use reader::{BlockCache, TableFile};
pub use shared::{Room, SharedFile};
pub use writer::{Draft, partial_path};
