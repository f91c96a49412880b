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
    /// For a crowded board, each square's piece number plus one, or 0. Otherwise it is empty.
    grid: Vec<u32>,
}

fn diagonal_through(square: Square, falling: bool) -> i64 {
    let (column, row) = (i64::from(square.column), i64::from(square.row));
    if falling { column - row } else { column + row }
}

impl<'a> Scene<'a> {
    pub(super) fn new(rules: &'a Rules, position: &'a Position) -> Self {
        /// With fewer pieces than this, or more squares to each piece, searching is as quick.
        const CROWD: usize = 16;
        let (board, pieces) = (rules.board, position.pieces());
        let mut grid = Vec::new();
        if pieces.len() >= CROWD && board.squares() <= (CROWD * pieces.len()) as u64 {
            grid.resize(board.squares() as usize, 0);
            for (placed, number) in pieces.iter().zip(1..) {
                grid[board.index(placed.0) as usize] = number;
            }
        }
        Self { rules, position, diagonals: Default::default(), grid }
    }

    /// The number of the piece on a dark square.
    pub(super) fn find(&self, square: Square) -> Option<usize> {
        match self.grid.is_empty() {
            true => self.position.find(square),
            false => (self.grid[self.rules.board.index(square) as usize] as usize).checked_sub(1),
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
