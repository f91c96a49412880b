//! Numbers, tables, graphs and pieces as people write them. This crate is internal: use `foregone`.
//!
//! Every piece of text keeps its place, so that a message can point at it.

pub mod adjacency;
mod columns;
pub mod dictionary;
pub mod dot;
pub mod edges;
mod graph;
mod ledger;
mod lines;
pub mod number;
pub mod piece;
mod span;
mod table;
mod text;

pub use columns::ends_named;
pub use graph::{Edge, Graph, Numbers};
pub use ledger::Ledger;
pub use lines::uncommented;
pub use span::Span;
pub use table::{Delimiter, Row, SAMPLE_ROWS, Table};
pub use text::{ReadError, Text};
