//! Solves a material 512 positions at a time.
//!
//! A table is a matrix of bits, with a row for each army that waits and a column for each that
//! moves. A move changes only the mover's army, so it leads to a whole row of the other side's
//! table. The rows for one army's moves are joined, and the results are transposed.
//!
//! - `chunk` lists the moves of some armies, and `remainders` what captures leave of them.
//! - `routes` finds the captures against a block of armies, and `captures` looks up where they lead.
//! - `tile` solves a chunk against a chunk. Only moves within it need to be repeated.
//! - `material` shares the tiles among threads, and `window` keeps those that are still needed.
//! - `shelf` holds the materials that were solved before.

mod captures;
mod chunk;
mod levels;
mod material;
mod party;
mod remainders;
mod routes;
mod shelf;
mod tile;
mod transpose;
mod window;

pub(crate) use levels::Levels;
pub(crate) use material::{Job, Solved};
pub(crate) use shelf::{Kept, Shelf, Shelves};
