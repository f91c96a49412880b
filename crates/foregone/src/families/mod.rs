//! Each family of games behind the common interface.

pub(crate) mod chess;
pub(crate) mod custom;
pub(crate) mod draughts;
pub(crate) mod graph;
pub(crate) mod grid;
pub(crate) mod listed;
pub(crate) mod scripted;
