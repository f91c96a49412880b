//! The traits that a game implements. Only [`Game`] is required.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::ControlFlow;

use crate::{Bounds, InputError, Outcome, Stop};

/// A position whose moves cannot be listed within the game's stated limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the position has too many ways to move for them all to be listed")]
pub struct TooManyMoves;

/// Takes moves one at a time, until it says stop.
pub trait Visit<M>: FnMut(M) -> ControlFlow<()> {}

impl<M, F: FnMut(M) -> ControlFlow<()>> Visit<M> for F {}

/// Whether a position's moves could be listed.
pub type Visited = Result<(), TooManyMoves>;

/// The rules of a two-player game in which the sides move in turn.
pub trait Game: Sync {
    /// Everything that decides the future of play, the side to move included.
    type Position: Clone + Eq + Hash + Debug + Send + Sync;
    /// One turn.
    type Move: Clone + PartialEq + Debug;

    /// Hands each legal move to `visit` once, until it says stop. No move means the game is over.
    fn visit_moves(&self, position: &Self::Position, visit: impl Visit<Self::Move>) -> Visited;

    /// The position after a legal move.
    fn play(&self, position: &Self::Position, chosen: &Self::Move) -> Self::Position;

    /// The result of a position that has no move.
    fn ending(&self, _position: &Self::Position) -> Outcome {
        Outcome::Loss(0)
    }

    /// How the game has ended for the side to move, if it has.
    fn ending_if_over(&self, position: &Self::Position) -> Option<Outcome> {
        let mut has_move = false;
        let listed = self.visit_moves(position, |_| {
            has_move = true;
            ControlFlow::Break(())
        });
        (listed.is_ok() && !has_move).then(|| self.ending(position))
    }

    /// The number of legal moves.
    fn count_moves(&self, position: &Self::Position) -> Result<u64, TooManyMoves> {
        let mut count = 0;
        self.visit_moves(position, |_| {
            count += 1;
            ControlFlow::Continue(())
        })?;
        Ok(count)
    }

    /// The number of legal moves in all of some positions. A game may count them side by side.
    fn count_all_moves(&self, positions: &[Self::Position]) -> Result<u64, TooManyMoves> {
        positions.iter().map(|position| self.count_moves(position)).sum()
    }

    /// The legal moves as a list.
    fn moves(&self, position: &Self::Position) -> Result<Vec<Self::Move>, TooManyMoves> {
        let mut moves = Vec::new();
        self.visit_moves(position, |found| {
            moves.push(found);
            ControlFlow::Continue(())
        })?;
        Ok(moves)
    }

    /// Hands the position after each legal move to `visit`.
    #[inline(always)]
    fn visit_children(
        &self,
        position: &Self::Position,
        mut visit: impl FnMut(Self::Position),
    ) -> Result<(), TooManyMoves> {
        self.visit_moves(
            position,
            #[inline(always)]
            |found| {
                visit(self.play(position, &found));
                ControlFlow::Continue(())
            },
        )
    }
}

/// A game whose positions and moves can be read and written.
pub trait Notation: Game {
    /// Reads a position in any form that people use.
    fn parse_position(&self, text: &str) -> Result<Self::Position, InputError>;

    /// Writes a position in its one clean form.
    fn write_position(&self, position: &Self::Position) -> String;

    /// Plays a list of written moves.
    fn play_text(&self, from: &Self::Position, moves: &str) -> Result<Self::Position, InputError>;

    /// Names each of `moves`, which are all the legal moves of a position.
    fn write_moves(&self, from: &Self::Position, moves: &[Self::Move]) -> Vec<String>;
}

/// A game whose board can be turned or reflected without changing play. Colours are never swapped.
///
/// The symmetries form a group, and are numbered from 0, the identity. By default it is the only one.
pub trait Symmetric: Game<Position: Ord> + Sized {
    /// The number of symmetries.
    fn symmetries(&self) -> usize {
        1
    }

    /// A position under a symmetry other than the identity.
    fn image(&self, position: &Self::Position, _symmetry: usize) -> Self::Position {
        position.clone()
    }

    /// The game with only the symmetries that leave a position as it is, unless all do.
    fn fixing(&self, _position: &Self::Position) -> Option<Self> {
        None
    }

    /// The one position that stands for all that are equivalent to this.
    #[inline]
    fn representative(&self, position: Self::Position) -> Self::Position {
        let least = (1..self.symmetries()).map(|symmetry| self.image(&position, symmetry)).min();
        least.filter(|least| *least < position).unwrap_or(position)
    }

    /// The number of positions that are equivalent to this, itself included.
    fn class_size(&self, position: &Self::Position) -> u32 {
        let fixes = |&symmetry: &usize| self.image(position, symmetry) == *position;
        (self.symmetries() / (1 + (1..self.symmetries()).filter(fixes).count())) as u32
    }
}

/// A game that can say something of a position without search.
pub trait Guided: Symmetric {
    /// Bounds on the outcome, which meet if the game is over. Unless they settle `target`, it
    /// appends some children that include a best one, the likeliest first.
    fn survey(
        &self,
        position: &Self::Position,
        target: Outcome,
        children: &mut Vec<Self::Position>,
    ) -> Result<Bounds, Stop>;
}

/// A game of under 100 plies whose positions are keys. Only representatives are handed over.
pub trait Layered: Sync {
    /// The first position.
    fn root(&self) -> u64;

    /// Writes a child for each move and returns their number, or else how the game has ended.
    fn expand(&self, key: u64, ply: usize, children: &mut [u64; 64]) -> Result<usize, Outcome>;

    /// The number of positions that a key stands for.
    fn class_size(&self, key: u64) -> u32;
}

/// A numbering of a game's positions in slices, such as one for each material.
///
/// Play may cycle within a *family* of slices, but never returns to a family that it has left.
pub trait Indexed: Sync {
    /// The game.
    type Game: Game<Position = Self::Position>;
    /// Its positions.
    type Position;
    /// Names a slice.
    type Slice: Copy + Eq + Send + Sync;

    /// The rules.
    fn game(&self) -> &Self::Game;

    /// The number of indices in a slice. Some may be holes.
    fn slice_size(&self, slice: Self::Slice) -> u64;

    /// Where a position is stored. Only a finished game may have no place.
    fn locate(&self, position: &Self::Position) -> Option<(Self::Slice, u64)>;

    /// A position stored at an index, or none for a hole.
    fn position_at(&self, slice: Self::Slice, index: u64) -> Option<Self::Position>;

    /// What a table holds for the move between two positions, given what it holds for the second.
    #[inline(always)]
    fn worth(&self, _move: [&Self::Position; 2], child: Outcome) -> Outcome {
        child.for_parent()
    }
}

/// An indexed game whose moves can be taken back, as retrograde analysis needs.
pub trait Retractable: Indexed {
    /// Hands over each position of the same family with a move to this one.
    fn visit_parents(&self, position: &Self::Position, visit: impl FnMut(Self::Position));
}
