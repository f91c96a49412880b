//! Games on a graph from a file. This crate is internal: use `foregone`.

mod digraph;
mod geography;
mod lists;
mod name;
mod successors;
mod token;
mod words;

pub use digraph::{Digraph, Link, Node, Vertex, Vertices};
pub use geography::{Geography, Journey, Step};
pub use name::{GraphName, Mode};
pub use token::{Token, TokenGame};

/// The names of the side that moves first, and of the other.
pub const SIDES: [&str; 2] = ["first", "second"];
