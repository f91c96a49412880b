//! Positions drawn in text, with White at the bottom.

use std::fmt::Write;

use foregone_core::InputError;
use foregone_formats::Span;

use super::squares::{Setup, column_letter};
use super::{fen, is_blank, is_dash};
use crate::board::{Piece, Side, Square};
use crate::rules::Rules;
use crate::sparse::Position;

/// The largest board that is drawn; a wider one would not fit a terminal.
const MOST_DRAWN: u32 = 40;
/// The widest board that has every square's number drawn beside it.
const MOST_NUMBERED: u32 = 14;

/// Draws a position with its squares' names, unless the board is too large. It reads back.
pub fn draw(rules: &Rules, position: &Position) -> Option<String> {
    let board = rules.board;
    if board.width.max(board.height) > MOST_DRAWN {
        return None;
    }
    let margin = if rules.writes_algebraic() { "   " } else { "" };
    let edge = format!("{margin}+{}+\n", "-".repeat(2 * board.width as usize + 1));
    let mut text = edge.clone();
    for row in 0..board.height {
        let squares = || (0..board.width).map(|column| Square { row, column });
        let mut line = match rules.writes_algebraic() {
            true => format!("{:>2} |", board.height - row),
            false => "|".to_owned(),
        };
        for square in squares() {
            let empty = if board.is_dark(square) { '.' } else { ' ' };
            let symbol = position.piece_on(square).map(|piece| ['b', 'B', 'w', 'W'][piece.kind()]);
            line.extend([' ', symbol.unwrap_or(empty)]);
        }
        line += " |";
        if !rules.writes_algebraic() {
            let dark: Vec<_> = squares().filter(|&square| board.is_dark(square)).collect();
            let (first, last) = (dark[0], dark[dark.len() - 1]);
            if board.width <= MOST_NUMBERED {
                line += &"  ".repeat(first.column as usize);
                line.extend(dark.iter().map(|&square| format!("{:>4}", rules.number(square))));
            } else {
                let _ = write!(line, "  {} to {}", rules.number(first), rules.number(last));
            }
        }
        text.extend([line.as_str(), "\n"]);
    }
    text += &edge;
    if rules.writes_algebraic() {
        text += "    ";
        text.extend((0..board.width).flat_map(|column| [' ', column_letter(column)]));
        text += "\n";
    }
    Some(text)
}

fn lines(text: &str) -> impl Iterator<Item = Span<'_>> {
    let lines = Span::whole(text).split_by(|next| matches!(next, '\n' | '\r' | '/'));
    lines.map(Span::trim).filter(|line| !line.text.is_empty())
}

/// Whether `text` is meant as a drawing rather than a FEN.
pub(super) fn is_drawing(text: &str) -> bool {
    lines(text).filter(|&line| cells(line).is_some()).nth(2).is_some()
}

/// What a symbol shows: a piece or an empty square. None if it is no symbol.
fn symbol(character: char) -> Option<Option<Piece>> {
    Some(match character {
        'w' | 'o' | '⛀' | '○' => Some(Piece::man(Side::White)),
        'W' | 'O' | '⛁' => Some(Piece::king(Side::White)),
        'b' | 'r' | 'x' | '⛂' | '●' => Some(Piece::man(Side::Black)),
        'B' | 'R' | 'X' | '⛃' => Some(Piece::king(Side::Black)),
        '.' | '_' | '·' | '*' | '#' => None,
        _ if is_dash(character) => None,
        _ => return None,
    })
}

/// The squares that a line shows, or none if it is not a row of the board.
fn cells(line: Span<'_>) -> Option<Vec<(Option<Piece>, Span<'_>)>> {
    let is_bar = |next: char| next == '|' || next == '│';
    let fields: Vec<_> = line.split_by(is_bar).collect();
    let is_label = |field: Span| {
        !field.text.contains(|next| symbol(next).is_some())
            || field.text.contains(|next: char| next.is_ascii_digit())
    };
    let inner = match fields[..] {
        [only] => vec![only.trim_by(|next| next.is_ascii_digit() || is_blank(next))],
        _ => {
            let first = usize::from(is_label(fields[0]));
            let end = fields.len() - usize::from(is_label(fields[fields.len() - 1]));
            fields[first..end].to_vec()
        }
    };
    let mut found = Vec::new();
    for field in &inner {
        if inner.len() > 1 && field.trim().text.is_empty() {
            found.push((None, *field));
        }
        for (at, character) in field.text.char_indices().filter(|&(_, next)| !is_blank(next)) {
            let place = field.part(at..at + character.len_utf8());
            found.push((symbol(character)?, place));
        }
    }
    (found.len() >= 2).then_some(found)
}

/// The side that a line such as `White to move` names.
fn turn(line: Span) -> Option<Side> {
    let (side, rest) = fen::side_of(line)?;
    let is_bare = matches!(rest.text, "" | ":");
    let verb = rest.after("to").map(Span::trim);
    (is_bare || verb.and_then(|verb| verb.after("move").or(verb.after("play"))).is_some())
        .then_some(side)
}

pub(super) fn parse(rules: &Rules, text: &str) -> Result<Position, InputError> {
    let board = rules.board;
    let whole = Span::whole(text).trim();
    let (mut rows, mut to_move, mut stated) = (Vec::new(), None, None);
    for line in lines(text) {
        let letters = || line.text.bytes().filter(u8::is_ascii_alphabetic).map(|b| b | 32);
        if let Some(side) = turn(line) {
            if to_move.replace(side) == Some(side.other()) {
                return Err(
                    line.error("both sides are said to be on move", "keep one of the lines")
                );
            }
        } else if let Some(found) = cells(line) {
            rows.push((line, found));
        } else if let Ok(position) = fen::parse(rules, line) {
            stated = Some((line, position));
        } else if board.width <= 26
            && letters().eq((0..board.width as u8).rev().map(|column| b'a' + column))
        {
            return Err(
                line.error("the board is drawn from Black's side", "put White at the bottom")
            );
        }
    }
    if rows.len() != board.height as usize {
        let cause =
            format!("the drawing has {} rows, but the board has {}", rows.len(), board.height);
        let fix =
            "draw every row with w and b for men, W and B for kings, and . for an empty square";
        return Err(whole.error(cause, fix));
    }

    let mut setup = Setup::new(rules);
    for (row, (line, found)) in (0..).zip(rows) {
        let mut squares: Vec<_> = (0..board.width).map(|column| Square { row, column }).collect();
        if found.len() != squares.len() {
            squares.retain(|&square| board.is_dark(square));
        }
        if found.len() != squares.len() {
            let fix = format!(
                "draw all {} squares, or just the {} dark ones",
                board.width,
                squares.len()
            );
            return Err(line.error(format!("this row has {} squares", found.len()), fix));
        }
        for (square, (piece, place)) in squares.into_iter().zip(found) {
            let Some(piece) = piece else { continue };
            if !board.is_dark(square) {
                return Err(place.error("this piece is on a light square", "move it to a dark one"));
            }
            setup.place(square, piece, place)?;
        }
    }
    let Some(to_move) = to_move.or(stated.as_ref().map(|fen| fen.1.to_move())) else {
        let fix = "add a line that says `White to move` or `Black to move`";
        return Err(whole.error("the drawing does not say whose turn it is", fix));
    };
    let position = setup
        .finish(to_move)
        .with_counts(stated.as_ref().map(|fen| fen.1.counts()).unwrap_or_default());
    match stated {
        Some((line, other)) if other != position => {
            Err(line.error("this FEN differs from the drawing", "remove whichever is out of date"))
        }
        _ => Ok(position),
    }
}

/// What a picture of a position should show beyond its pieces.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// Squares that it must include. If there are none, it includes every piece.
    pub frame: Vec<Square>,
    /// Names, each at a square.
    pub labels: Vec<(Square, String)>,
    /// A move to trace.
    pub route: Vec<Square>,
}
