//! Numbers, tables, graphs and pieces as people write them. This crate is internal: use `foregone`.
//!
//! Every piece of text keeps its place, so that a message can point at it.

pub mod dot;
pub mod edges;
pub mod number;
pub mod piece;
mod span;
mod table;
mod text;

pub use span::Span;
pub use table::{Delimiter, Row, Table};
pub use text::Text;
