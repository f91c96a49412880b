//! Looks along the diagonals of a position, in time that does not depend on the board's size.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::Position;
use crate::board::{Direction, Piece, Square};
use crate::rules::Rules;

/// A diagonal, a row on it, and the number of the piece there.
type Entry = (i64, u32, usize);

/// A position, ready for its moves to be found.
pub(super) struct Scene<'a> {
    pub(super) rules: &'a Rules,
    pub(super) position: &'a Position,
    /// The pieces sorted along each family of diagonals. Only flying kings need it.
    diagonals: [OnceCell<SmallVec<[Entry; 4]>>; 2],
    /// Where there are many pieces, a hash table of their numbers plus one. 0 is an empty slot.
    slots: Vec<u32>,
}

fn diagonal_through(square: Square, falling: bool) -> i64 {
    let (column, row) = (i64::from(square.column), i64::from(square.row));
    if falling { column - row } else { column + row }
}

impl<'a> Scene<'a> {
    pub(super) fn new(rules: &'a Rules, position: &'a Position) -> Self {
        /// With fewer pieces than this, a search of the list is as quick.
        const CROWD: usize = 16;
        let pieces = position.pieces();
        let size = if pieces.len() < CROWD { 0 } else { (4 * pieces.len()).next_power_of_two() };
        let mut scene =
            Self { rules, position, diagonals: Default::default(), slots: vec![0; size] };
        for (placed, number) in pieces.iter().zip(1..).filter(|_| size > 0) {
            let slot = scene.slot(placed.0);
            scene.slots[slot] = number;
        }
        scene
    }

    /// The slot that holds a square, or else the empty one where it would go.
    #[inline]
    fn slot(&self, square: Square) -> usize {
        // On a crowded board no two squares collide, and neighbours stay near each other.
        let index = self.rules.board.index(square);
        let is_crowded = self.rules.board.squares() <= self.slots.len() as u64;
        let mut slot = if is_crowded {
            index
        } else {
            index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.slots.len().ilog2())
        } as usize;
        while self.slots[slot] != 0
            && self.position.pieces[self.slots[slot] as usize - 1].0 != square
        {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    /// The number of the piece on a dark square.
    #[inline]
    pub(super) fn find(&self, square: Square) -> Option<usize> {
        match self.slots.is_empty() {
            true => self.position.find(square),
            false => (self.slots[self.slot(square)] as usize).checked_sub(1),
        }
    }

    /// The pieces of the side to move.
    pub(super) fn movers(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.position.pieces.iter().copied().filter(|at| at.1.side == self.position.to_move)
    }

    /// What a piece is once its move ends on `square`.
    pub(super) fn after_stopping(&self, piece: Piece, square: Square) -> Piece {
        Piece { king: piece.king || self.rules.board.crowns(piece.side, square), ..piece }
    }

    /// The number of the first piece that `piece` would meet. `lifted` counts as empty.
    pub(super) fn first_met(
        &self,
        from: Square,
        direction: Direction,
        piece: Piece,
        lifted: Option<Square>,
    ) -> Option<usize> {
        let stands = |&number: &usize| Some(self.position.pieces[number].0) != lifted;
        if !self.rules.flies(piece) {
            return self.find(self.rules.board.step(from, direction, 1)?).filter(stands);
        }
        let falling = direction.is_down() == direction.is_right();
        let sorted = self.diagonals[usize::from(falling)].get_or_init(|| {
            let squares = self.position.pieces.iter().map(|placed| placed.0).zip(0..);
            let entry = |(square, number)| (diagonal_through(square, falling), square.row, number);
            let mut entries: SmallVec<_> = squares.map(entry).collect();
            entries.sort_unstable();
            entries
        });
        let diagonal = diagonal_through(from, falling);
        let number = |entry: &Entry| (entry.0 == diagonal).then_some(entry.2);
        if direction.is_down() {
            let below = sorted.partition_point(|entry| (entry.0, entry.1) <= (diagonal, from.row));
            sorted[below..].iter().map_while(number).find(stands)
        } else {
            let above = sorted.partition_point(|entry| (entry.0, entry.1) < (diagonal, from.row));
            sorted[..above].iter().rev().map_while(number).find(stands)
        }
    }

    /// The squares that `piece` could slide to, nearest first.
    pub(super) fn empty_squares(
        &self,
        from: Square,
        direction: Direction,
        piece: Piece,
        lifted: Option<Square>,
    ) -> impl Iterator<Item = Square> + Clone + use<> {
        let board = self.rules.board;
        let reach = match self.first_met(from, direction, piece, lifted) {
            Some(number) => self.position.pieces[number].0.row.abs_diff(from.row) - 1,
            None if self.rules.flies(piece) => u32::MAX,
            None => 1,
        };
        (1..=reach).map_while(move |steps| board.step(from, direction, steps))
    }
}
