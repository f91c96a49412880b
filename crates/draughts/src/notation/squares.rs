//! The names of squares, and the checks on placing a piece.

use foregone_core::InputError;
use foregone_formats::Span;
use rustc_hash::FxHashMap;

use crate::board::{Piece, Side, Square};
use crate::rules::{Numbering, Rules};
use crate::sparse::{MOST_PIECES, Position};

/// Columns `a` to `w`: an `x` always marks a capture.
const MOST_LETTERS: u32 = 23;

impl Rules {
    /// Whether squares are written as `a1`. A board too wide for letters uses numbers.
    pub fn writes_algebraic(&self) -> bool {
        self.numbering == Numbering::Algebraic && self.board.width <= MOST_LETTERS
    }

    pub(super) fn number(&self, square: Square) -> u64 {
        match self.numbering {
            Numbering::Reversed => self.board.squares() - self.board.index(square),
            _ => self.board.index(square) + 1,
        }
    }

    /// The square with a number that is known to be on the board.
    pub(super) fn numbered(&self, number: u64) -> Square {
        self.board.square(match self.numbering {
            Numbering::Reversed => self.board.squares() - number,
            _ => number - 1,
        })
    }

    /// How a dark square is written.
    pub fn square_name(&self, square: Square) -> String {
        match self.writes_algebraic() {
            true => format!("{}{}", column_letter(square.column), self.board.height - square.row),
            false => self.number(square).to_string(),
        }
    }

    /// The square that a name stands for, if any.
    pub fn square_called(&self, name: &str) -> Option<Square> {
        self.parse_square(Span::whole(name)).ok()
    }

    /// Reads a square by number or as `a1`, whichever way the game writes them.
    pub(super) fn parse_square(&self, name: Span) -> Result<Square, InputError> {
        let board = self.board;
        let (letters, digits) = name.take_while(|next| next.is_ascii_alphabetic());
        let is_number = !digits.text.is_empty() && digits.text.bytes().all(|b| b.is_ascii_digit());
        if !is_number || letters.text.len() > 1 {
            let fix = format!("write a square like {}", self.square_name(board.square(4)));
            return Err(name.refusal("is not a square", fix));
        }
        let number: u64 = digits.text.parse().unwrap_or(u64::MAX);
        let off_board = |fix: String| {
            let (quoted, width, height) = (name.quoted(), board.width, board.height);
            name.error(format!("there is no square {quoted} on the {width}x{height} board"), fix)
        };
        let Some(letter) = letters.text.bytes().next() else {
            if !(1..=board.squares()).contains(&number) {
                return Err(off_board(format!(
                    "squares run from 1 to {}; check the square, or name a game with a larger board",
                    board.squares()
                )));
            }
            return Ok(self.numbered(number));
        };
        let column = u32::from(letter.to_ascii_lowercase() - b'a');
        let columns = board.width.min(MOST_LETTERS);
        if column >= columns || !(1..=u64::from(board.height)).contains(&number) {
            let last = column_letter(columns - 1);
            return Err(off_board(format!("squares run from a1 to {last}{}", board.height)));
        }
        let square = Square { row: board.height - number as u32, column };
        if !board.is_dark(square) {
            let corner = if board.dark_corner { "dark" } else { "light" };
            let fix = format!("pieces stand on dark squares, and a1 is {corner} in this game");
            return Err(name.refusal("is a light square", fix));
        }
        Ok(square)
    }
}

pub(super) fn column_letter(column: u32) -> char {
    char::from(b'a' + column as u8)
}

/// A position being read, which refuses pieces that cannot stand where they are put.
pub(super) struct Setup<'a> {
    rules: &'a Rules,
    pieces: FxHashMap<Square, Piece>,
}

impl<'a> Setup<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        Self { rules, pieces: FxHashMap::default() }
    }

    /// Refuses `count` more pieces if they would pass the limit.
    pub(super) fn check_room(&self, count: u64, source: Span) -> Result<(), InputError> {
        if self.pieces.len() as u64 + count > MOST_PIECES {
            return Err(source.error("a position holds at most 5,000,000 pieces", "use fewer"));
        }
        Ok(())
    }

    pub(super) fn place(
        &mut self,
        square: Square,
        piece: Piece,
        source: Span,
    ) -> Result<(), InputError> {
        self.check_room(1, source)?;
        let name = || self.rules.square_name(square);
        if self.pieces.insert(square, piece).is_some() {
            let cause = format!("square {} is used twice", name());
            return Err(source.error(cause, "a square holds one piece: remove or move one of them"));
        }
        if !piece.king && self.rules.board.crowns(piece.side, square) {
            let (side, name) = (piece.side.name(), name());
            let cause = format!("a {side} man cannot stand on {name}, where it would be crowned");
            let fix =
                format!("write K{name} for a king, or check that the colours are not swapped");
            return Err(source.error(cause, fix));
        }
        Ok(())
    }

    pub(super) fn finish(self, to_move: Side) -> Position {
        Position::new(self.pieces, to_move)
    }
}
