//! Reports and pictures, which every front shows alike. This crate is internal: use `foregone`.

mod boards;
pub mod layout;
pub mod picture;
pub mod report;
mod subject;
mod tree;

pub use boards::draughts::draw_marked;
pub use boards::draughts_scene::lay_out_marked;
pub use picture::Picture;
pub use subject::{Depicted, Subject};
pub use tree::Tree;
