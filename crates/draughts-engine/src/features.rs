//! What a network sees of a position, always from the mover's end of the board.

use std::any::Any;

use foregone_core::Word;
use foregone_draughts::{BitPosition, Bitboards, Direction, Form, Piece, Rules, Side};

/// A piece is stuck, free or under attack. After those features come these groups, which have one each.
const STATES: usize = 3;
const LEADS: usize = 7;
const BALANCES: usize = 0;
const OPPOSITIONS: usize = BALANCES + LEADS * 21;
const FREEDOMS: usize = OPPOSITIONS + LEADS * 2;
const GRADES: usize = FREEDOMS + 12 * 12;
const GROUPED: usize = GRADES + 6 * 12;

/// The features that hold in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features {
    numbers: [u16; 64],
    count: usize,
}

impl Features {
    /// The number of each, below [`Sight::features`].
    #[inline(always)]
    pub fn numbers(&self) -> &[u16] {
        &self.numbers[..self.count.min(64)]
    }

    #[inline(always)]
    fn add(&mut self, feature: usize) {
        (self.numbers[self.count % 64], self.count) = (feature as u16, self.count + 1);
    }
}

/// A position as one word's bitboards, if that is its form.
#[inline(always)]
pub fn on_words<F: Form>(position: &F::Position) -> Option<&BitPosition<u64>> {
    (position as &dyn Any).downcast_ref()
}

/// Finds the features of one game's positions.
#[derive(Clone)]
pub struct Sight {
    form: Bitboards<u64>,
    even_rows: u64,
}

/// One side, with the mover's men stepping down the board.
#[derive(Clone, Copy)]
struct Army {
    men: u64,
    kings: u64,
    is_mover: bool,
}

impl Sight {
    /// None unless the board is of even sides, up to 10x10.
    pub fn new(rules: Rules) -> Option<Self> {
        let (form, board) = (Bitboards::<u64>::new(rules)?, rules.board);
        let even = (0..board.squares()).filter(|&it| board.square(it).row.is_multiple_of(2));
        let even_rows = even.fold(0, |all, it| all | 1 << form.place_of(it as usize));
        let is_even = |side: u32| side.is_multiple_of(2) && side <= 10;
        (is_even(board.width) && is_even(board.height)).then_some(Self { form, even_rows })
    }

    /// How many features there are.
    pub fn features(&self) -> usize {
        4 * STATES * self.form.squares().count() as usize + GROUPED
    }

    /// The squares over which an army could make a short jump in one direction.
    #[inline(always)]
    fn attacks(&self, army: Army, direction: Direction, empty: u64) -> u64 {
        self.form.step(self.hunters(army, direction), direction)
            & self.form.step(empty, direction.reverse())
    }

    #[inline(always)]
    fn hunters(&self, army: Army, direction: Direction) -> u64 {
        Self::going(army, direction) | army.men.when(self.form.rules().backward_capture)
    }

    #[inline(always)]
    fn going(army: Army, direction: Direction) -> u64 {
        army.kings | army.men.when((direction.index() < 2) == army.is_mover)
    }

    /// The pieces that can step in one direction, and not be jumped there.
    #[inline(always)]
    fn safe_steppers(&self, [army, enemy]: [Army; 2], direction: Direction, empty: u64) -> u64 {
        let (back, [left, right]) = (direction.reverse(), direction.turns());
        let guarded = self.form.step(self.hunters(enemy, back), back)
            | self.attacks(enemy, left, empty)
            | self.attacks(enemy, right, empty);
        Self::going(army, direction) & self.form.step(empty & !guarded, back)
    }

    /// The features of a position, for a search whose tables have some `Tiers::grade`.
    #[inline(always)]
    pub fn of(&self, position: &BitPosition<u64>, grade: u32) -> Features {
        let (board, mover) = (self.form.squares(), position.to_move);
        let turned =
            |set: u64| set.reverse_bits() >> board.leading_zeros() << board.trailing_zeros();
        let seen = |piece| {
            if mover == Side::White { turned(position.of(piece)) } else { position.of(piece) }
        };
        let army = |side| Army {
            men: seen(Piece::man(side)),
            kings: seen(Piece::king(side)),
            is_mover: side == mover,
        };
        let armies = [army(mover), army(mover.other())];
        let [own, other] = armies.map(|it| it.men | it.kings);
        let (empty, squares) = (board & !(own | other), board.count() as usize);
        let (mut features, mut freedom) = (Features { numbers: [0; 64], count: 0 }, 0);
        for side in 0..2 {
            let (army, enemy) = (armies[side], armies[1 - side]);
            let (mut free, mut attacked, mut safe_steps) = (0, 0, 0);
            for direction in Direction::ALL {
                let steppers = self.safe_steppers([army, enemy], direction, empty);
                (free, safe_steps) = (free | steppers, safe_steps + steppers.count());
                attacked |= self.attacks(enemy, direction, empty);
            }
            for place in (army.men | army.kings).places() {
                let has = |set: u64| (set >> place & 1) as usize;
                let state = 2 * has(attacked) + has(free & !attacked);
                features.add(
                    (STATES * (2 * side + has(army.kings)) + state) * squares
                        + self.form.index_of(place),
                );
            }
            freedom = 12 * freedom + safe_steps.min(11) as usize;
        }
        let (first, pieces) = (4 * STATES * squares, (own | other).count());
        let lead = (3 + own.count()).saturating_sub(other.count()).min(6) as usize;
        features.add(first + BALANCES + LEADS * (pieces / 2).min(20) as usize + lead);
        features.add(
            first + OPPOSITIONS + 2 * lead + ((own | other) & self.even_rows).count() as usize % 2,
        );
        features.add(first + FREEDOMS + freedom);
        if grade > 0 {
            let grade = grade.clamp(4, 9);
            features.add(
                first + GRADES + (12 * (grade - 4) + pieces.saturating_sub(grade).min(11)) as usize,
            );
        }
        features
    }
}
