//! Positions as arrays: the pieces in reading order, each entry of `state`, and the side to move.

use foregone_core::{Error, split_array};
use foregone_grid::Cell;

use crate::layout::{Shape, Variable};
use crate::{Position, Scripted};

impl Scripted {
    /// Whether its positions hold nothing but pieces.
    pub fn has_only_pieces(&self) -> bool {
        self.rules().layout.state().is_empty() && self.rules().layout.hidden > 0
    }

    /// For each number, its variable with the side whose copy it is, or none for a piece; and its cell.
    fn slots(&self) -> Vec<(Option<(&Variable, usize)>, Cell)> {
        let (board, layout) = (&self.rules().board, &self.rules().layout);
        let mut slots = Vec::from_iter(
            board.in_reading_order().filter(|_| layout.hidden > 0).map(|it| (None, it)),
        );
        for (variable, side) in
            layout.state().iter().flat_map(|it| it.copies().map(move |side| (it, side)))
        {
            match variable.shape {
                Shape::Number => slots.push((Some((variable, side)), 0)),
                _ => slots.extend(board.in_reading_order().map(|it| (Some((variable, side)), it))),
            }
        }
        slots
    }

    /// A position's array.
    pub fn write_array(&self, position: &Position) -> Result<Vec<i8>, Error> {
        let number = |(source, cell): (Option<(&Variable, usize)>, Cell)| match source {
            Some((it, side)) => {
                i8::try_from(it.get(&position.0, it.copy_of(side, position.mover()), cell)).ok()
            }
            None => Some(self.rules().layout.piece(&position.0, cell)),
        };
        let numbers =
            self.slots().into_iter().map(number).chain([Some(1 - 2 * position.mover() as i8)]);
        numbers.collect::<Option<_>>().ok_or_else(|| {
            Error::input("a number over 127 does not fit an array", "use the position's text")
        })
    }

    /// The position of an array.
    pub fn read_array(&self, numbers: &[i8]) -> Result<Position, Error> {
        let (slots, layout) = (self.slots(), &self.rules().layout);
        let (numbers, is_first) = split_array(numbers, slots.len() as u64)?;
        let (mut key, mover) = (vec![0; layout.words()], usize::from(!is_first));
        key[0] = mover as u64;
        for ((source, cell), &number) in slots.into_iter().zip(numbers).filter(|it| *it.1 != 0) {
            let kind = usize::from(number.unsigned_abs()) - 1;
            match source {
                Some((it, side)) if number > 0 && number as u32 <= it.most => {
                    it.set(&mut key, it.copy_of(side, mover), cell, number as u32)
                }
                None if kind <= layout.kinds.len() => {
                    layout.put(&mut key, &layout.marks[2 * kind + usize::from(number < 0)], cell)
                }
                _ => {
                    return Err(Error::input(
                        format!("{number} is out of its range"),
                        "use the numbers of the start's array as a guide",
                    ));
                }
            }
        }
        Ok(Position(key.into()))
    }
}
