//! Games of marks on a small board: tic-tac-toe, Connect Four, and those of rules files.
//! This crate is internal: use `foregone`.
//!
//! A built-in game is only a set of default settings, and each fast path is chosen by the rules.
//! So a rules file runs as fast as the built-in game that it describes.

mod board;
mod cells;
mod game;
mod guide;
mod key;
mod notation;
mod rules;
mod size;
mod stones;
mod symmetry;

pub use board::{Board, Cell, MOST_CELLS, column_letters, square_place};
pub use game::{Form, Grid, Move, Plain, Position};
pub use key::Keys;
pub use notation::{bare_move, read_rows};
pub use rules::shape::{listed_lines, named_points, parse_board, parse_size, runs};
pub use rules::{Fault, Item, Rules, Source, Value};
pub use stones::{Shape, Stones, shapes};
pub use symmetry::relabellings;
