//! Games on a graph from a file. This crate is internal: use `foregone`.

mod digraph;
mod name;
mod token;

pub use digraph::{Digraph, Vertex};
pub use name::GraphName;
pub use token::{Token, TokenGame};

/// The names of the side that moves first, and of the other.
pub const SIDES: [&str; 2] = ["first", "second"];
