//! Chess positions as arrays of numbers, and at random.

use foregone_core::{Error, split_array};

use crate::{Color, Man, Piece, Position, Rank, Setup, Square};

/// A rook that may castle, and a pawn that can be taken en passant.
const CASTLING_ROOK: u8 = 7;
const PASSING_PAWN: u8 = 8;
const MOST_SCATTERED: u32 = 10;

/// The squares from a8 to h1.
pub fn in_reading_order() -> [Square; 64] {
    Square::ALL.map(Square::flip_rank)
}

fn sign(color: Color) -> i8 {
    if color == Color::White { 1 } else { -1 }
}

/// From 1 for a pawn to 6 for a king.
pub fn number(man: Man) -> i8 {
    sign(man.color) * (1 + man.piece as i8)
}

/// The square behind a pawn that has just made a double step.
fn passed_by(square: Square, color: Color) -> Option<Square> {
    let [middle, reached] = [Rank::Third, Rank::Fourth].map(|rank| rank.relative_to(color));
    (square.rank() == reached).then(|| Square::new(square.file(), middle))
}

/// A number for each square, and one for the side to move.
pub fn write(position: &Position) -> Vec<i8> {
    let cell = |square: Square| match position.man_on(square) {
        None => 0,
        Some(man) if position.castling_rooks().has(square) => sign(man.color) * CASTLING_ROOK as i8,
        Some(man)
            if position.en_passant().is_some_and(|it| Some(it) == passed_by(square, man.color)) =>
        {
            sign(man.color) * PASSING_PAWN as i8
        }
        Some(man) => number(man),
    };
    in_reading_order().map(cell).into_iter().chain([sign(position.to_move())]).collect()
}

/// The position that [`write()`] gave.
pub fn read(cells: &[i8]) -> Result<Position, Error> {
    let color = |is_white: bool| if is_white { Color::White } else { Color::Black };
    let (cells, is_white) = split_array(cells, 64)?;
    let mut setup = Setup::new(color(is_white));
    for (square, &cell) in in_reading_order().into_iter().zip(cells).filter(|it| *it.1 != 0) {
        let color = color(cell > 0);
        let piece = match (cell.unsigned_abs(), passed_by(square, color)) {
            (CASTLING_ROOK, _) => {
                setup.castling |= square.bitboard();
                Piece::Rook
            }
            (PASSING_PAWN, Some(passed)) if setup.en_passant.replace(passed).is_none() => Piece::Pawn,
            (number, _) => Piece::try_index(usize::from(number) - 1).ok_or_else(|| {
                let fix = "write 1 to 6 for a pawn to a king, 7 for a rook that may castle, and 8 for the pawn that has just made a double step";
                Error::input(format!("square {square} holds {cell}"), fix)
            })?,
        };
        setup.men[square as usize] = Some(Man { piece, color });
    }
    setup.check().map_err(|illegal| {
        let [cause, fix] = illegal.in_words();
        Error::input(cause, fix)
    })
}

/// One of the positions with so many men and no special right. Each is equally likely.
pub fn scatter(men: u32, random: &mut fastrand::Rng) -> Result<Position, Error> {
    if !(2..=MOST_SCATTERED).contains(&men) {
        return Err(Error::input(
            format!("a sample cannot have {men} men"),
            format!("use from 2 to {MOST_SCATTERED}"),
        ));
    }
    loop {
        let (mut setup, mut squares) = (Setup::new(Color::ALL[random.usize(..2)]), Square::ALL);
        random.shuffle(&mut squares);
        for (at, square) in squares.into_iter().take(men as usize).enumerate() {
            setup.men[square as usize] = Some(match Color::try_index(at) {
                Some(color) => Man { piece: Piece::King, color },
                None => Man {
                    piece: Piece::ALL[random.usize(..5)],
                    color: Color::ALL[random.usize(..2)],
                },
            });
        }
        if let Ok(position) = setup.check() {
            return Ok(position);
        }
    }
}
