//! The tables and searches of games of format 2. This crate is internal: use `foregone`.
//!
//! Nothing tells beforehand whether a game is best listed or searched, so the two take turns.

mod lists;
mod solver;
mod tables;

use foregone_core::Options;
use foregone_engine::{Aim, Library, Oracle, Step, Turn};
use foregone_language::{Position, Scripted};
use foregone_tablebase::Folder;

pub use crate::lists::Columns;
pub use crate::tables::table;

/// The oracle of a game.
pub fn oracle(game: &Scripted, options: &Options) -> Oracle<Position> {
    let mut oracle = Oracle::default();
    // A game needs no table, so it needs no folder for one either.
    if let Ok(folder) = table(game).and_then(|whole| Folder::new(whole, options)) {
        oracle.add(Library::open(&folder, options));
    }
    let solver = oracle.add(solver::Solver::new(game));
    oracle.root_steps =
        [Aim::Value, Aim::Length].map(|aim| Step::new(&[solver], aim, Turn::ALL)).into();
    (oracle.move_steps, oracle.move_turn) = (oracle.root_steps.clone(), Turn::ONE_MOVE);
    oracle.has_score = game.programs().has_score;
    oracle.gap = "the positions could not all be listed in the time and memory allowed, and the search did not end";
    oracle
}
