//! What every game and solver in foregone shares. This crate is internal: use `foregone`.

pub mod bits;
mod bounds;
mod budget;
mod cell;
pub mod counting;
pub mod dense;
mod error;
mod game;
mod game_name;
mod input;
pub mod laws;
mod meter;
mod options;
mod outcome;
mod pages;
pub mod parallel;
pub mod ranking;
mod remedy;
pub mod simd;
mod sorting;
mod stop;
mod word;
pub mod words;

pub use bounds::Bounds;
pub use budget::{Budget, Cost, Progress};
pub use cell::Cell;
pub use error::{Error, ErrorKind};
pub use game::{
    Game, Guided, Indexed, Layered, Notation, Retractable, Symmetric, TooManyMoves, Visit, Visited,
};
pub use game_name::{GameName, GameOption, Names};
pub use input::{InputError, closest, excerpt, is_one_slip, split_array};
pub use meter::{Meter, Stage};
pub use options::{Builder, Canceller, Options};
pub use outcome::Outcome;
pub use pages::{Pages, Words};
pub use remedy::{Message, Remedy, Request, Wording, in_rust};
pub use sorting::Arrange;
pub use stop::{Shortfall, Stop, in_limits};
pub use word::Word;
