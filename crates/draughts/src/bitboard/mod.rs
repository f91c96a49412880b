//! Draughts on bitboards, for boards up to 14x14.
//!
//! Unused "ghost" bits pad the rows, so that a step in one direction is the same rotation from
//! every square, and a step off the board lands on a ghost. On 8x8, with ghosts in brackets:
//!
//! ```text
//!      .   0   .   1   .   2   .   3
//!      4   .   5   .   6   .   7   .  (8)    down-left  +4
//!      .   9   .  10   .  11   .  12         down-right +5
//!     13   .  14   .  15   .  16   . (17)
//! ```

mod captures;
mod counting;
mod form;

use std::ops::ControlFlow;

use foregone_core::simd::accelerated;
use foregone_core::{Game, TooManyMoves};

use crate::board::{Direction, Piece, Side, Square};
use crate::rules::Rules;

pub use foregone_core::Word;

/// The pieces and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BitPosition<W> {
    pub(crate) mover: W,
    pub(crate) opponent: W,
    pub(crate) kings: W,
    /// Whose turn it is.
    pub to_move: Side,
}

impl<W: Word> BitPosition<W> {
    /// The position with each kind of piece on the given bits.
    #[inline(always)]
    pub fn from_kinds(kinds: [W; 4], to_move: Side) -> Self {
        let of = |side| kinds[Piece::man(side).kind()] | kinds[Piece::king(side).kind()];
        let kings = kinds[Piece::king(Side::Black).kind()] | kinds[Piece::king(Side::White).kind()];
        Self { mover: of(to_move), opponent: of(to_move.other()), kings, to_move }
    }

    /// Where the pieces of one kind stand.
    #[inline(always)]
    pub fn of(&self, piece: Piece) -> W {
        let owned = if piece.side == self.to_move { self.mover } else { self.opponent };
        owned & if piece.king { self.kings } else { !self.kings }
    }
}

/// A step or a whole capture. Each field is a set of bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BitMove<W> {
    from: W,
    to: W,
    taken: W,
    /// The same as `to` if the piece ends as a king, and otherwise empty.
    crown: W,
}

/// A draughts game on bitboards.
#[derive(Clone, Debug)]
pub struct Bitboards<W> {
    rules: Rules,
    each_route: bool,
    /// Whether a position and its mirror image count as equivalent.
    mirrors: bool,
    /// The width with its ghosts; always odd.
    stride: u32,
    rotations: [u32; 4],
    squares: W,
    last_rows: [W; 2],
    /// The bit of each square index, and the square index of each bit.
    places: [u8; 128],
    indices: [u8; 128],
}

impl<W: Word> Bitboards<W> {
    /// The game under some rules, if its board fits the word.
    pub fn new(rules: Rules) -> Option<Self> {
        let board = rules.board;
        let stride = (board.width + 1) | 1;
        // A spare row keeps a step off the top or bottom from wrapping onto the board.
        if (u64::from(board.height) + 1) * u64::from(stride) > 2 * u64::from(W::BITS) {
            return None;
        }
        let (short, long) = (stride / 2, stride / 2 + 1);
        let mut game = Self {
            rules,
            each_route: false,
            mirrors: board.has_mirror(),
            stride,
            rotations: [short, long, W::BITS - long, W::BITS - short],
            squares: W::EMPTY,
            last_rows: [W::EMPTY; 2],
            places: [0; 128],
            indices: [0; 128],
        };
        for index in 0..board.squares() {
            let square = board.square(index);
            let place = game.place(square);
            game.places[index as usize] = place as u8;
            game.indices[place as usize] = index as u8;
            let bit = W::bit(place);
            game.squares |= bit;
            for side in Side::BOTH {
                game.last_rows[side as usize] |= bit.when(board.crowns(side, square));
            }
        }
        Some(game)
    }

    /// The bit of a square.
    pub(crate) fn place(&self, square: Square) -> u32 {
        (square.row * self.stride + square.column) / 2
    }

    /// The bit of a square index.
    #[inline(always)]
    pub fn place_of(&self, index: usize) -> u32 {
        self.places[index % 128].into()
    }

    /// The square index of a bit.
    #[inline(always)]
    pub fn index_of(&self, place: u32) -> usize {
        self.indices[place as usize % 128].into()
    }

    /// The dark squares.
    #[inline(always)]
    pub fn squares(&self) -> W {
        self.squares
    }

    /// The squares where men of `side` are crowned.
    #[inline(always)]
    pub fn last_row(&self, side: Side) -> W {
        self.last_rows[side as usize]
    }

    /// Some squares, moved one step.
    #[inline(always)]
    pub fn step(&self, from: W, direction: Direction) -> W {
        from.rotate(self.rotations[direction.index()])
    }

    #[inline(always)]
    fn empty(&self, position: &BitPosition<W>) -> W {
        self.squares & !(position.mover | position.opponent)
    }

    /// The squares that kings on `from` reach in one direction. Their rays never overlap.
    #[inline(always)]
    pub fn slide(&self, from: W, direction: Direction, empty: W) -> W {
        let mut front = self.step(from, direction) & empty;
        let mut reached = front;
        while self.rules.flying_kings && front.any() {
            front = self.step(front, direction) & empty;
            reached |= front;
        }
        reached
    }

    #[inline(always)]
    fn visit_steps(
        &self,
        position: &BitPosition<W>,
        mut visit: impl FnMut(BitMove<W>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let empty = self.empty(position);
        let last_row = self.last_rows[position.to_move as usize];
        for direction in position.to_move.forward() {
            let targets = self.step(position.mover & !position.kings, direction) & empty;
            for to in targets.places().map(W::bit) {
                let from = self.step(to, direction.reverse());
                visit(BitMove { from, to, taken: W::EMPTY, crown: to & last_row })?;
            }
        }
        for from in (position.mover & position.kings).places().map(W::bit) {
            let reach = |targets, direction| targets | self.slide(from, direction, empty);
            for to in Direction::ALL.into_iter().fold(W::EMPTY, reach).places().map(W::bit) {
                visit(BitMove { from, to, taken: W::EMPTY, crown: to })?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl<W: Word> Game for Bitboards<W> {
    type Position = BitPosition<W>;
    type Move = BitMove<W>;

    #[inline(always)]
    fn visit_moves(
        &self,
        position: &BitPosition<W>,
        visit: impl FnMut(BitMove<W>) -> ControlFlow<()>,
    ) -> Result<(), TooManyMoves> {
        let capturers = self.capturers(position);
        let _ = match capturers.any() {
            true => self.with_captures(position, capturers, |all| {
                all.iter().copied().try_for_each(visit)
            })?,
            false => self.visit_steps(position, visit),
        };
        Ok(())
    }

    #[inline(always)]
    fn play(&self, position: &BitPosition<W>, chosen: &BitMove<W>) -> BitPosition<W> {
        BitPosition {
            mover: position.opponent & !chosen.taken,
            opponent: position.mover & !chosen.from | chosen.to,
            kings: position.kings & !(chosen.from | chosen.taken) | chosen.crown,
            to_move: position.to_move.other(),
        }
    }

    #[inline(always)]
    fn count_moves(&self, position: &BitPosition<W>) -> Result<u64, TooManyMoves> {
        let capturers = self.capturers(position);
        if capturers.any() {
            return self.with_captures(position, capturers, |all| all.len() as u64);
        }
        let empty = self.empty(position);
        let (men, kings) = (position.mover & !position.kings, position.mover & position.kings);
        let mut count = 0;
        for direction in position.to_move.forward() {
            count += (self.step(men, direction) & empty).count();
        }
        if kings.any() {
            for direction in Direction::ALL {
                count += self.slide(kings, direction, empty).count();
            }
        }
        Ok(count.into())
    }

    fn count_all_moves(&self, positions: &[BitPosition<W>]) -> Result<u64, TooManyMoves> {
        accelerated(
            #[inline(always)]
            || self.count_side_by_side(positions),
        )
    }
}
