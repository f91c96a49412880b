//! The words of the Hub protocol, as `protocol.txt` of Fabien Letouzey's Scan gives them. Squares
//! are numbered from 1 in reading order, whatever the game's own notation.

use foregone_core::Game;

use crate::board::{Piece, Side, Square};
use crate::form::Form;
use crate::sparse::{Move, Position, Sparse};

/// The letter of each kind of piece.
const LETTERS: [char; 4] = ['b', 'B', 'w', 'W'];

/// One line of the protocol.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line<'a> {
    /// Its first word.
    pub command: &'a str,
    /// Each name and its value, which is empty for a flag.
    pub arguments: Vec<(&'a str, &'a str)>,
}

impl<'a> Line<'a> {
    /// Any text is a line. A quote that is left open runs to its end.
    pub fn parse(text: &'a str) -> Self {
        let split = |text: &'a str, ends: fn(char) -> bool| {
            text.split_at(text.find(ends).unwrap_or(text.len()))
        };
        let (command, mut rest) =
            split(text.trim_start_matches('\u{feff}').trim(), char::is_whitespace);
        let mut arguments = Vec::new();
        while !rest.trim_start().is_empty() {
            let (name, after) = split(rest.trim_start(), |it| it == '=' || it.is_whitespace());
            let value;
            (value, rest) = match after.trim_start().strip_prefix('=').map(str::trim_start) {
                Some(quoted) if quoted.starts_with('"') => {
                    quoted[1..].split_once('"').unwrap_or((&quoted[1..], ""))
                }
                Some(bare) => split(bare, char::is_whitespace),
                None => ("", after),
            };
            arguments.push((name, value));
        }
        Self { command, arguments }
    }

    /// The value of an argument.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.arguments.iter().rfind(|it| it.0 == name).map(|it| it.1)
    }
}

/// The side to move, and then a letter for each square.
pub fn write_position(game: &Sparse, position: &Position) -> String {
    let board = game.rules().board;
    let letter =
        |index| position.piece_on(board.square(index)).map_or('e', |it| LETTERS[it.kind()]);
    [LETTERS[Piece::king(position.to_move()).kind()]]
        .into_iter()
        .chain((0..board.squares()).map(letter))
        .collect()
}

/// Reads that, or says what is wrong with it.
pub fn read_position(game: &Sparse, text: &str) -> Result<Position, String> {
    let (board, mut letters, mut pieces) = (game.rules().board, text.chars(), Vec::new());
    let to_move = match letters.next() {
        Some('B') => Side::Black,
        Some('W') => Side::White,
        _ => return Err("a position starts with W or B".to_owned()),
    };
    let (count, squares) = (letters.clone().count() as u64, board.squares());
    if count != squares {
        return Err(format!(
            "the position has {count} squares, but {} has {squares}",
            game.rules().short_name()
        ));
    }
    for (letter, index) in letters.zip(0..).filter(|it| it.0 != 'e') {
        let (square, number) = (board.square(index), index + 1);
        match Piece::ALL.into_iter().find(|it| LETTERS[it.kind()] == letter) {
            Some(piece) if piece.king || !board.crowns(piece.side, square) => {
                pieces.push((square, piece))
            }
            Some(_) => return Err(format!("the man on square {number} should be a king")),
            None => return Err(format!("square {number} is not one of w, b, W, B and e")),
        }
    }
    Ok(Position::new(pieces, to_move))
}

fn numbers(game: &Sparse, chosen: &Move) -> Vec<u64> {
    let (((from, to), taken), number) =
        (chosen.effect(), |it: Square| game.rules().board.index(it) + 1);
    [from, to].into_iter().chain(taken).map(number).collect()
}

/// The two ends of the move from one position to another, and then the squares that it takes.
pub fn write_move(game: &Sparse, from: &Position, to: &Position) -> Option<String> {
    let chosen = game.moves(from).ok()?.into_iter().find(|it| game.play(from, it) == *to)?;
    let numbers = Vec::from_iter(numbers(game, &chosen).iter().map(u64::to_string));
    Some(numbers.join(if chosen.taken().is_empty() { "-" } else { "x" }))
}

/// The position after such a move, if it is legal. The squares taken may be left out if only one
/// move has its ends.
pub fn play(game: &Sparse, from: &Position, text: &str) -> Option<Position> {
    let mut given: Vec<u64> =
        text.split(['-', 'x']).map(|it| it.parse().ok()).collect::<Option<_>>()?;
    given.get_mut(2..)?.sort_unstable();
    let fits = |it: &Move| {
        if given.len() == 2 { numbers(game, it)[..2] == given } else { numbers(game, it) == given }
    };
    let mut found = game.moves(from).ok()?.into_iter().filter(fits);
    found.next().filter(|_| found.next().is_none()).map(|it| game.play(from, &it))
}
