//! What the network sees of a checkers position, always from the mover's end of the board.
//!
//! Sets of squares are laid out as in [`crate::Bitboards`], and the mover's men step up the bits.

use arrayvec::ArrayVec;
use foregone_core::Word;
use foregone_draughts::{Form, Piece, Priority, Rules, Side};

const PAIRS_OF_ROWS: u64 = 1 | 1 << 9 | 1 << 18 | 1 << 27;
const SQUARES: u64 = 0xff * PAIRS_OF_ROWS;
const EVEN_ROWS: u64 = 0xf * PAIRS_OF_ROWS;
/// The rotation for each direction. Direction `n ^ 2` is the reverse of `n`, and `n ^ 1` crosses it.
const STEPS: [u32; 4] = [4, 5, 60, 59];

/// Where each group of features starts. A piece is stuck, free or under attack, on one of 32 squares.
const ARMIES: usize = 4 * 3 * 32;
const OPPOSITIONS: usize = ARMIES + 2 * 8 * 6;
const FREEDOMS: usize = OPPOSITIONS + 7 * 2;

/// The features that hold in a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Features(ArrayVec<u16, 36>);

#[derive(Clone, Copy)]
struct Army {
    men: u64,
    kings: u64,
    /// The first of the two directions in which its men step.
    forward: usize,
}

#[inline(always)]
fn step(squares: u64, direction: usize) -> u64 {
    squares.rotate_left(STEPS[direction])
}

impl Army {
    #[inline(always)]
    fn all(self) -> u64 {
        self.men | self.kings
    }

    #[inline(always)]
    fn going(self, direction: usize) -> u64 {
        self.kings | self.men.when(direction & 2 == self.forward)
    }

    /// The squares over which it could jump in one direction.
    #[inline(always)]
    fn attacks(self, direction: usize, empty: u64) -> u64 {
        step(self.going(direction), direction) & step(empty, direction ^ 2)
    }

    /// Its pieces that can step in one direction and not be jumped there.
    #[inline(always)]
    fn safe_steppers(self, enemy: Self, direction: usize, empty: u64) -> u64 {
        let back = direction ^ 2;
        let guarded = step(enemy.going(back), back)
            | enemy.attacks(direction ^ 1, empty)
            | enemy.attacks(back ^ 1, empty);
        self.going(direction) & step(empty & !guarded, back)
    }
}

impl Features {
    /// How many features there are.
    pub const COUNT: usize = FREEDOMS + 8 * 8;

    /// Whether a game has the board and the moves of checkers.
    pub fn suit(rules: &Rules) -> bool {
        let board = rules.board;
        (board.width, board.height, board.dark_corner) == (8, 8, true)
            && !rules.backward_capture
            && !rules.flying_kings
            && rules.men_take_kings
            && rules.priority == Priority::Free
    }

    /// The features of a position of a game that they suit.
    #[inline(always)]
    pub fn of<F: Form>(form: &F, position: &F::Position) -> Self {
        let mover = F::to_move(position);
        let turn = if mover == Side::White { 31 } else { 0 };
        let squares = |piece| {
            let mut set = 0;
            form.visit_squares(position, piece, |index| {
                let seen = (index ^ turn) % 32;
                set |= 1 << (seen + seen / 8);
            });
            set
        };
        let army = |side, forward| Army {
            men: squares(Piece::man(side)),
            kings: squares(Piece::king(side)),
            forward,
        };
        Self::between([army(mover, 0), army(mover.other(), 2)])
    }

    #[inline(always)]
    fn between(armies: [Army; 2]) -> Self {
        let taken = armies[0].all() | armies[1].all();
        let (empty, mut features, mut freedom) = (SQUARES & !taken, ArrayVec::new(), 0);
        let mut add = |feature: usize| features.push(feature as u16);
        for (side, army) in armies.into_iter().enumerate() {
            let enemy = armies[1 - side];
            let (mut free, mut attacked, mut safe_steps) = (0, 0, 0);
            for direction in 0..4 {
                let steppers = army.safe_steppers(enemy, direction, empty);
                (free, safe_steps) = (free | steppers, safe_steps + steppers.count());
                attacked |= enemy.attacks(direction, empty);
            }
            for place in army.all().places() {
                let kind = 2 * side + usize::from(army.kings.has(place));
                let state = if attacked.has(place) { 2 } else { usize::from(free.has(place)) };
                add((3 * kind + state) * 32 + (place - place / 9) as usize);
            }
            let size = 6 * army.men.count().min(7) + army.kings.count().min(5);
            add(ARMIES + 48 * side + size as usize);
            freedom = 8 * freedom + safe_steps.min(7) as usize;
        }
        let lead = (3 + armies[0].all().count()).saturating_sub(armies[1].all().count()).min(6);
        add(OPPOSITIONS + (2 * lead + (taken & EVEN_ROWS).count() % 2) as usize);
        add(FREEDOMS + freedom);
        Self(features)
    }

    /// The number of each feature, below [`Features::COUNT`].
    #[inline(always)]
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&number| number.into())
    }
}
