//! Reads and writes positions and moves.

pub mod epd;
mod fen;
mod link;
mod pgn;
mod san;

use cozy_chess::{File, Move, Rank, Square};
use foregone_core::{InputError, Notation};
use foregone_formats::Span;

use crate::game::{Chess, Man, Position};

impl Notation for Chess {
    fn parse_position(&self, text: &str) -> Result<Position, InputError> {
        fen::read(Span::whole(text)).map(|it| self.adopt(it))
    }

    fn write_position(&self, position: &Position) -> String {
        let fields = fen::write(position);
        if self.has_rule { format!("{fields} {} 1", position.quiet_plies()) } else { fields }
    }

    fn play_text(&self, from: &Position, moves: &str) -> Result<Position, InputError> {
        san::play(from, Span::whole(moves))
    }

    fn write_moves(&self, from: &Position, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|&chosen| san::write(from, chosen, moves)).collect()
    }
}

impl Position {
    /// The board in text, from White's side.
    pub fn draw(&self) -> String {
        let row = |&rank: &Rank| {
            let letters =
                File::ALL.map(|file| self.man_on(Square::new(file, rank)).map_or('.', Man::letter));
            format!("{rank} | {} |\n", letters.map(String::from).join(" "))
        };
        let (edge, rows) =
            ("  +-----------------+\n", String::from_iter(Rank::ALL.iter().rev().map(row)));
        format!("{edge}{rows}{edge}    a b c d e f g h\n")
    }
}

/// Refuses the tags of a game that name another than chess.
pub fn check_variant(name: Span) -> Result<(), InputError> {
    pgn::check_variant(name.text, name)
}

/// The letter for a figurine, and a plain mark for one that an editor has prettified.
fn plain(character: char) -> char {
    match "♔♕♖♗♘♙♚♛♜♝♞♟".chars().position(|it| it == character) {
        Some(at) => char::from(b"KQRBNPkqrbnp"[at]),
        None if "‐‑‒–—−".contains(character) => '-',
        None if character == '×' => 'x',
        None => character,
    }
}
