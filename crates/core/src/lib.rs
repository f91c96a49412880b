//! What every game and solver in foregone shares. This crate is internal: use `foregone`.

mod budget;
mod cell;
mod game;
mod game_name;
mod input;
pub mod laws;
mod meter;
mod outcome;
mod pages;
pub mod ranking;
pub mod simd;
mod word;

pub use budget::{Budget, Halt, Progress, Silent, Status};
pub use cell::Cell;
pub use game::{Game, Notation, Sliced, Symmetric, TooManyMoves};
pub use game_name::{GameName, GameOption};
pub use input::{InputError, closest, excerpt, is_one_slip};
pub use meter::{Meter, Stage};
pub use outcome::Outcome;
pub use pages::Pages;
pub use word::Word;
