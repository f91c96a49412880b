//! The shape of a board, and what stands on it. White is always drawn at the bottom.

/// A player. Black's men move down the board and White's move up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// Starts at the top.
    Black,
    /// Starts at the bottom.
    White,
}

impl Side {
    /// Both sides, in the order of their use as an index.
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// The opponent.
    #[inline(always)]
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }

    /// `black` or `white`.
    pub fn name(self) -> &'static str {
        ["black", "white"][self as usize]
    }

    /// `Black` or `White`.
    pub fn title(self) -> &'static str {
        ["Black", "White"][self as usize]
    }

    /// The two directions in which this side's men step.
    #[inline(always)]
    pub fn forward(self) -> [Direction; 2] {
        let first = 2 * self as u8;
        [Direction(first), Direction(first + 1)]
    }
}

/// A man or a king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Piece {
    /// Its owner.
    pub side: Side,
    /// Whether it is crowned.
    pub king: bool,
}

impl Piece {
    /// Every kind of piece, in the order of [`Piece::kind`].
    pub const ALL: [Self; 4] = [
        Self::man(Side::Black),
        Self::king(Side::Black),
        Self::man(Side::White),
        Self::king(Side::White),
    ];

    /// A man of `side`.
    pub const fn man(side: Side) -> Self {
        Self { side, king: false }
    }

    /// A king of `side`.
    pub const fn king(side: Side) -> Self {
        Self { side, king: true }
    }

    /// A number from 0 to 3, for arrays with an entry for each kind of piece.
    #[inline(always)]
    pub fn kind(self) -> usize {
        2 * self.side as usize + usize::from(self.king)
    }
}

/// A diagonal direction: down-left, down-right, up-left or up-right.
/// One of the four diagonals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(u8);

impl Direction {
    /// Every direction.
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// Its place in [`Direction::ALL`].
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0 & 3)
    }

    /// The opposite one.
    #[inline(always)]
    pub fn reverse(self) -> Self {
        Self(self.0 ^ 3)
    }

    /// The two directions at a right angle.
    #[inline(always)]
    pub fn turns(self) -> [Self; 2] {
        [Self(self.0 ^ 1), Self(self.0 ^ 2)]
    }

    pub(crate) fn is_down(self) -> bool {
        self.0 < 2
    }

    pub(crate) fn is_right(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A place on the board. Squares are ordered as they are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square {
    /// Counted from 0 at the top.
    pub row: u32,
    /// Counted from 0 at the left.
    pub column: u32,
}

/// A board's size and colouring. Play is on the dark squares, indexed from 0 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Whether the bottom-left square is played on.
    pub dark_corner: bool,
}

impl Board {
    /// The least and greatest length of a side.
    pub const SIDES: std::ops::RangeInclusive<u64> = 4..=1_000_000;

    /// Whether the square is played on.
    pub fn is_dark(self, square: Square) -> bool {
        (square.column + square.row + self.height) % 2 == u32::from(self.dark_corner)
    }

    /// The number of dark squares.
    pub fn squares(self) -> u64 {
        self.squares_above(self.height)
    }

    /// The number of dark squares in the rows before `row`.
    pub fn squares_above(self, row: u32) -> u64 {
        let first_is_dark = self.is_dark(Square { row: 0, column: 0 });
        (u64::from(row) * u64::from(self.width) + u64::from(first_is_dark)) / 2
    }

    /// The index of a dark square.
    pub fn index(self, square: Square) -> u64 {
        (u64::from(square.row) * u64::from(self.width) + u64::from(square.column)) / 2
    }

    /// The dark square with an index.
    pub fn square(self, index: u64) -> Square {
        let width = u64::from(self.width);
        let at =
            |place: u64| Square { row: (place / width) as u32, column: (place % width) as u32 };
        let first = at(2 * index);
        if self.is_dark(first) { first } else { at(2 * index + 1) }
    }

    /// Whether swapping left and right keeps the dark squares dark. No other symmetry keeps the
    /// way that men move.
    pub(crate) fn has_mirror(self) -> bool {
        self.width % 2 == 1
    }

    /// The square with left and right swapped.
    pub(crate) fn mirror(self, square: Square) -> Square {
        Square { column: self.width - 1 - square.column, ..square }
    }

    /// Whether a square is on the one dark diagonal that joins two corners, if the board has just one.
    pub fn is_on_long_diagonal(self, Square { row, column }: Square) -> bool {
        let along = if self.dark_corner { self.height - 1 - row } else { row };
        self.width == self.height && !self.has_mirror() && along == column
    }

    /// How many steps fit between a square and the edge.
    pub(crate) fn steps_to_edge(self, from: Square, direction: Direction) -> u32 {
        let rows = if direction.is_down() { self.height - 1 - from.row } else { from.row };
        let columns = if direction.is_right() { self.width - 1 - from.column } else { from.column };
        rows.min(columns)
    }

    /// The square some steps away, if it is on the board.
    pub fn step(self, from: Square, direction: Direction, steps: u32) -> Option<Square> {
        (steps <= self.steps_to_edge(from, direction)).then(|| Square {
            row: if direction.is_down() { from.row + steps } else { from.row - steps },
            column: if direction.is_right() { from.column + steps } else { from.column - steps },
        })
    }

    /// How many rows a man of `side` on this square has come.
    pub fn advance(self, side: Side, square: Square) -> u32 {
        if side == Side::Black { square.row } else { self.height - 1 - square.row }
    }

    /// Whether a man of `side` is crowned here.
    pub fn crowns(self, side: Side, square: Square) -> bool {
        self.advance(side, square) == self.height - 1
    }

    /// The number of squares on which a man of `side` may stand.
    pub fn man_squares(self, side: Side) -> u64 {
        match side {
            Side::Black => self.squares_above(self.height - 1),
            Side::White => self.squares() - self.squares_above(1),
        }
    }

    /// Whether some turn or flip of the board exchanges the sides.
    pub fn swaps_colours(self) -> bool {
        self.width.is_multiple_of(2) || self.height % 2 == 1
    }

    /// A square's index as `side` sees it: its own back row comes first. This is its own inverse.
    ///
    /// Where [`Board::swaps_colours`], White's view is that symmetry.
    pub fn view(self, side: Side, index: u64) -> u64 {
        if side == Side::Black {
            index
        } else if self.width.is_multiple_of(2) && self.height % 2 == 1 {
            let Square { row, column } = self.square(index);
            self.index(Square { row: self.height - 1 - row, column })
        } else {
            self.squares() - 1 - index
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indices_follow_reading_order_and_views_put_the_crowning_row_last() {
        for (width, height) in [(4, 4), (5, 5), (5, 4), (4, 5), (8, 8), (7, 8), (10, 7)] {
            for dark_corner in [true, false] {
                let board = Board { width, height, dark_corner };
                assert_eq!(board.is_dark(Square { row: height - 1, column: 0 }), dark_corner);
                let all = (0..height)
                    .flat_map(|row| (0..width).map(move |column| Square { row, column }));
                let dark: Vec<_> = all.filter(|&square| board.is_dark(square)).collect();
                assert_eq!(dark.len() as u64, board.squares());
                for (index, &square) in (0..).zip(&dark) {
                    assert_eq!((board.index(square), board.square(index)), (index, square));
                    for side in Side::BOTH {
                        let seen = board.view(side, index);
                        assert_eq!(board.view(side, seen), index);
                        assert_eq!(seen >= board.man_squares(side), board.crowns(side, square));
                    }
                }
            }
        }
    }
}
