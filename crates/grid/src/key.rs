//! A lossless number for each position. Stored tables hold these, so they must not change.
//! `docs/table-format.md` gives them bit by bit.

use foregone_core::Symmetric;

use crate::board::Cell;
use crate::game::{Plain, Position};
use crate::rules::Then;

/// Turns one game's positions into keys and back.
#[derive(Clone, Debug)]
pub struct Keys {
    game: Plain,
    cells: u32,
}

impl Keys {
    /// What a table's header calls these keys.
    pub const INDEX: &str = "least-cell-key";

    /// None if the keys would not fit 128 bits.
    pub fn new(game: &Plain) -> Option<Self> {
        Some(Self { game: game.clone(), cells: game.rules.board.cells().len() as u32 })
            .filter(|keys| keys.bits() <= 128)
    }

    /// The bits in a key.
    pub fn bits(&self) -> u32 {
        let rules = &self.game.rules;
        match rules.then {
            Then::Move if rules.has_gravity() => self.cells + rules.columns.len() as u32,
            Then::Move => 2 * self.cells + u32::from(!rules.only_places()),
            _ => {
                1 + self.cell_bits()
                    * rules.sides.iter().map(|side| side.supply as u32).sum::<u32>()
            }
        }
    }

    fn cell_bits(&self) -> u32 {
        self.cells.ilog2() + 1
    }

    /// A cell's bit, with gravity or for the first side.
    pub fn bit(&self, cell: Cell) -> u32 {
        let rules = &self.game.rules;
        u32::from(cell) + if rules.has_gravity() { rules.board.place(cell)[0] as u32 } else { 0 }
    }

    #[inline]
    pub(crate) fn key(&self, position: &Position) -> u128 {
        let rules = &self.game.rules;
        let bits = |side: usize| {
            position.pieces[side].iter().map(|cell| 1_u128 << self.bit(cell)).sum::<u128>()
        };
        let mover = u128::from(position.mover);
        match rules.then {
            Then::Move if rules.has_gravity() => {
                let bottoms: u128 =
                    (0..).zip(&rules.columns).map(|(x, column)| 1 << (column.start + x)).sum();
                bottoms + 2 * bits(0) + bits(1)
            }
            Then::Move if rules.only_places() => bits(0) | bits(1) << self.cells,
            Then::Move => bits(0) | bits(1) << self.cells | mover << (2 * self.cells),
            _ => {
                let digits = |side: usize| {
                    let count = position.pieces[side].count();
                    (0..rules.sides[side].supply).map(move |age| {
                        if age < count { u128::from(position.ages[side][age]) + 1 } else { 0 }
                    })
                };
                digits(0)
                    .chain(digits(1))
                    .rev()
                    .fold(0, |key, digit| key << self.cell_bits() | digit)
                    << 1
                    | mover
            }
        }
    }

    /// The least key among equivalent positions. None if the key could not say whose turn it is.
    #[inline]
    pub fn least(&self, position: &Position) -> Option<u128> {
        let game = &self.game;
        if game.rules.only_places() && game.usual_mover(position) != position.mover {
            return None;
        }
        (0..game.symmetries()).map(|symmetry| self.key(&game.image(position, symmetry))).min()
    }

    /// The position that has a key.
    #[inline]
    pub fn position(&self, key: u128) -> Option<Position> {
        let (game, rules, mut position) = (&self.game, &self.game.rules, Position::EMPTY);
        let has = |bit: u32| key.checked_shr(bit).is_some_and(|rest| rest & 1 == 1);
        match rules.then {
            Then::Move if rules.has_gravity() => {
                for column in &rules.columns {
                    let top = column.clone().rfind(|&cell| has(self.bit(cell) + 1));
                    let filled = column.start..top.map_or(column.start, |top| top + 1);
                    filled.for_each(|cell| {
                        position.pieces[usize::from(!has(self.bit(cell)))].insert(cell)
                    });
                }
            }
            Then::Move => {
                let cells = |shift: u32| {
                    rules.board.cells().filter(|&cell| has(u32::from(cell) + shift)).collect()
                };
                (position.pieces, position.mover) =
                    ([cells(0), cells(self.cells)], has(2 * self.cells).into());
            }
            _ => {
                let mut rest = key >> 1;
                for (side, age) in (0..2)
                    .flat_map(|side| (0..rules.sides[side].supply).map(move |age| (side, age)))
                {
                    if let Some(cell) = (rest as u32 % (1 << self.cell_bits()))
                        .checked_sub(1)
                        .filter(|&cell| cell < self.cells)
                    {
                        position.pieces[side].insert(cell as Cell);
                        position.ages[side][age] = cell as u8;
                    }
                    rest >>= self.cell_bits();
                }
                position.mover = has(0).into();
            }
        }
        if rules.only_places() {
            position.mover = game.usual_mover(&position);
        }
        let last = 1 - position.mover();
        position.ending = game.goal_met(&position.pieces[last], last);
        ((position.pieces[0] & position.pieces[1]).is_empty() && self.key(&position) == key)
            .then_some(position)
    }
}

impl Plain {
    /// Whose turn it is after play from the start has placed these pieces.
    #[inline]
    fn usual_mover(&self, position: &Position) -> u8 {
        let start = self.start();
        ((start.mover() + start.filled().count() + position.filled().count()) % 2) as u8
    }
}
