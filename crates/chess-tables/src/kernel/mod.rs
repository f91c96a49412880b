//! Solves one material, 4,096 positions at a time.
//!
//! A set of positions is one bit for each, in the [planes](crate::index) of the index. The
//! kings move by shifts within a plane. Any other move leads from all of a plane to all of
//! another, except where a king stands in its way, so it costs a few vector instructions.
//!
//! - `bits` has the work on one plane, and `legal` says which of its positions exist.
//! - `moves` lists the moves between planes and the un-moves, once.
//! - `exits` reads the best capture or promotion of each position from smaller tables.
//! - `plies` then finds the losses in 0, the wins in 1, and so on. It visits only the planes that
//!   an un-move reaches from one that has just changed.
//!
//! A table of resets is solved in the same way, for each total advance of the pawns in turn.

mod bits;
mod exits;
mod legal;
mod moves;
mod plies;

use foregone_core::Cell;
pub(crate) use plies::solve;

/// A cell that can live in [`Pages`](foregone_core::Pages).
pub(crate) trait Stored:
    Cell + zerocopy::FromBytes + zerocopy::IntoBytes + zerocopy::Immutable
{
}

impl Stored for u8 {}
impl Stored for u16 {}

/// The memory for one position: its cell, its four bits, and its share of the lists of moves.
pub(crate) fn bytes_per_cell<C: Cell>() -> f64 {
    size_of::<C>() as f64 + 4.0 / 8.0 + 0.2
}
