//! Positions as a number for each cell, in reading order.

use foregone_core::{Arrange, InputError};
use foregone_formats::Span;

use crate::game::{Plain, Position};
use crate::rules::Then;

impl Plain {
    /// The cells, and then the side to move. The side that starts the game is positive. A piece is
    /// 1, or where pieces vanish, its place from the oldest.
    pub fn numbers(&self, position: &Position) -> Vec<i8> {
        let sign = |side: usize| if side == self.start().mover() { 1 } else { -1 };
        let number = |cell| {
            let side = position.owner(cell)?;
            let age =
                self.by_age(position, side).and_then(|all| all.iter().position(|&it| it == cell));
            Some(sign(side) * (1 + age.unwrap_or(0) as i8))
        };
        let cells = self.rules.board.in_reading_order().map(|cell| number(cell).unwrap_or(0));
        cells.chain([sign(position.mover())]).collect()
    }

    /// Each number that a piece can have, its side, and its age where pieces vanish.
    pub fn piece_numbers(&self) -> Vec<(i8, usize, Option<usize>)> {
        let of_side = |side: usize| {
            let has_ages = self.rules.then != Then::Move;
            let sign = if side == self.start().mover() { 1 } else { -1 };
            let ages = 1..=if has_ages { self.rules.sides[side].supply } else { 1 };
            ages.map(move |age| (sign * age as i8, side, has_ages.then_some(age)))
        };
        (0..2).flat_map(of_side).collect()
    }

    /// Reads the cells of [`Plain::numbers`]. `is_first` says whose turn it is.
    pub fn read_numbers(&self, numbers: &[i8], is_first: bool) -> Result<Position, InputError> {
        let (nowhere, first) = (Span::whole(""), self.start().mover());
        let side = |is_first: bool| if is_first { first } else { 1 - first };
        let mut sides = [(); 2].map(|()| Vec::with_capacity(numbers.len()));
        for (cell, &number) in
            self.rules.board.in_reading_order().zip(numbers).filter(|it| *it.1 != 0)
        {
            sides[side(number > 0)].push((number.unsigned_abs(), cell));
        }
        let has_ages = self.rules.then != Then::Move;
        for pieces in &mut sides {
            pieces.arrange_by(|piece| piece.0);
            let is_wrong = |&(at, &(number, _)): &(usize, &(u8, _))| {
                usize::from(number) != 1 + at * usize::from(has_ages)
            };
            if let Some((_, &(_, cell))) = pieces.iter().enumerate().find(is_wrong) {
                let fix = match has_ages {
                    true => "number each side's pieces from 1, the oldest first",
                    false => {
                        "write 1 for a piece of the side that starts the game, -1 for the other's, and 0 for none"
                    }
                };
                let cause = format!("the number on {} is not a piece", self.rules.board.name(cell));
                return Err(nowhere.error(cause, fix));
            }
        }
        let written =
            sides.map(|pieces| pieces.into_iter().map(|piece| (piece.1, nowhere)).collect());
        self.with_turn(self.arrange((written, true))?, Some(side(is_first)), nowhere)
    }
}
