//! Draughts positions as arrays of numbers, and at random.

use foregone_core::{Error, Word, split_array};

use crate::{Form, MOST_PIECES, Piece, Position, Rules, Side, Sparse};

/// As many as the largest table has.
const MOST_SCATTERED: u32 = 16;

fn checked_squares(game: &Sparse) -> Result<u64, Error> {
    match game.rules().board.squares() {
        squares @ ..=MOST_PIECES => Ok(squares),
        _ => {
            Err(Error::input("an array has at most 5 million squares", "give the position as text"))
        }
    }
}

/// A piece's number.
pub fn number(rules: &Rules, piece: Piece) -> i8 {
    (1 + i8::from(piece.king)) * if piece.side == rules.first { 1 } else { -1 }
}

/// A number for each square, and one for the side to move.
pub fn write(game: &Sparse, position: &Position) -> Result<Vec<i8>, Error> {
    let (rules, mut cells) = (game.rules(), vec![0; checked_squares(game)? as usize]);
    for &(square, piece) in position.pieces() {
        cells[rules.board.index(square) as usize] = number(rules, piece);
    }
    cells.push(number(rules, Piece::man(position.to_move())));
    match position.counts() == crate::Counts::default() {
        true => Ok(cells),
        false => Err(Error::input(
            "an array cannot hold the count of a drawing rule",
            "give the position as text",
        )),
    }
}

/// The cells that are not 0. They are found by masks, as a branch on each would often be guessed wrongly.
fn filled(cells: &[i8]) -> impl Iterator<Item = usize> {
    cells.chunks(64).enumerate().flat_map(|(number, chunk)| {
        let mask = chunk.iter().rfold(0_u64, |mask, &cell| mask << 1 | u64::from(cell != 0));
        mask.places().map(move |place| 64 * number + place as usize)
    })
}

/// The position that [`write()`] gave.
pub fn read(game: &Sparse, cells: &[i8]) -> Result<Position, Error> {
    let (rules, (cells, is_first)) = (game.rules(), split_array(cells, checked_squares(game)?)?);
    let side = |is_first: bool| if is_first { rules.first } else { rules.first.other() };
    let placed = filled(cells).map(|index| (rules.board.square(index as u64), cells[index]));
    let mut fault = None;
    let pieces = placed.map(|(square, cell)| {
        let piece = Piece { side: side(cell > 0), king: cell.unsigned_abs() == 2 };
        let name = || rules.square_name(square);
        if cell.unsigned_abs() > 2 {
            fault = Some(Error::input(
                format!("square {} holds {cell}", name()),
                "write 1 or -1 for a man, and 2 or -2 for a king",
            ));
        } else if !piece.king && rules.board.crowns(piece.side, square) {
            let cause = format!(
                "a {} man cannot stand on {}, where it would be crowned",
                piece.side.name(),
                name()
            );
            fault = Some(Error::input(
                cause,
                format!(
                    "{} starts the game, so its pieces are the positive ones",
                    rules.first.title()
                ),
            ));
        }
        (square, piece)
    });
    let position = Position::new(pieces, side(is_first));
    fault.map_or(Ok(position), Err)
}

/// One of the positions with so many pieces and some of each side's. Each is equally likely.
pub fn scatter(game: &Sparse, pieces: u32, random: &mut fastrand::Rng) -> Result<Position, Error> {
    let board = game.rules().board;
    let most = (board.squares() / 2).min(MOST_SCATTERED.into());
    if !(2..=most).contains(&pieces.into()) {
        return Err(Error::input(
            format!("a sample cannot have {pieces} pieces"),
            format!("use from 2 to {most}"),
        ));
    }
    loop {
        let mut squares = Vec::new();
        while squares.len() < pieces as usize {
            let square = board.square(random.u64(..board.squares()));
            squares.extend((!squares.contains(&square)).then_some(square));
        }
        let mut piece =
            || Piece { side: Side::BOTH[usize::from(random.bool())], king: random.bool() };
        let placed: Vec<_> = squares.into_iter().map(|square| (square, piece())).collect();
        let is_legal = placed.iter().all(|&(square, it)| it.king || !board.crowns(it.side, square));
        if is_legal && placed.iter().any(|it| it.1.side != placed[0].1.side) {
            return Ok(Position::new(placed, Side::BOTH[usize::from(random.bool())]));
        }
    }
}
