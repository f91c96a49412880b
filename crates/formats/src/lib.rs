//! Numbers, tables and graphs as people write them. This crate is internal: use `foregone`.
//!
//! Every piece of text keeps its place, so that a message can point at it.

pub mod dot;
pub mod edges;
pub mod number;
mod span;
mod table;

pub use span::Span;
pub use table::{Delimiter, Row, Table};
