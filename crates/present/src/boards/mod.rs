//! How each family's positions are shown.

mod cells;
mod chess;
pub(crate) mod draughts;
pub(crate) mod draughts_scene;
mod graph;
mod grid;
mod scripted;
