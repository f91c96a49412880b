//! Moves of the lane piece. A move changes only the lane, so the children of a whole row are
//! that same row of the other side, read a few cells to the left or right.

use std::ops::Range;

use foregone_core::Cell;

use super::row::{MOST_LANES, Row};
use crate::bitboard::Word;
use crate::board::{Direction, Piece, Side};
use crate::rules::Rules;

/// Some lanes whose children lie the same number of cells away.
#[derive(Clone, Copy)]
struct Shift<R> {
    /// Where to read, counted from the start of the row before.
    start: usize,
    /// All ones in those lanes.
    mask: R,
}

impl<R: Row> Shift<R> {
    /// `window` is a row between its two neighbours.
    #[inline(always)]
    fn read(&self, window: &[R::Cells; 3]) -> R {
        R::load(R::cells(window), self.start.min(2 * R::LANES)).and(self.mask)
    }
}

/// Three shifts cover the steps down the board, and three the steps up.
#[derive(Clone, Copy)]
pub(super) struct LaneSteps<R>([[Shift<R>; 3]; 2]);

impl<R: Row> LaneSteps<R> {
    /// The best child of each lane, given the other side's row between its two neighbours.
    #[inline(always)]
    pub(super) fn best(&self, window: &[R::Cells; 3]) -> R {
        let [[a, b, c], [d, e, f]] = &self.0;
        let down = a.read(window).max(b.read(window)).max(c.read(window));
        down.max(d.read(window).max(e.read(window)).max(f.read(window)))
    }
}

/// One square further along a diagonal. Odd and even rows of the board need a shift each.
struct Slide<R> {
    shifts: [Shift<R>; 2],
    is_first_step: bool,
}

/// Everything that the lane piece can do without capturing.
pub(super) struct LaneMoves<R: Row> {
    /// The lanes where it may stand, as a range and as a mask.
    pub(super) range: Range<usize>,
    pub(super) lanes: R::Word,
    pub(super) steps: LaneSteps<R>,
    /// Every move of a flying king, and none for another piece.
    slides: Vec<Slide<R>>,
    /// Each square where it is crowned, with the mask of the lanes that step there.
    pub(super) crownings: Vec<(usize, R::Word)>,
}

impl<R: Row> LaneMoves<R> {
    pub(super) fn new(rules: &Rules, lane: Piece) -> Self {
        let board = rules.board;
        let (squares, men) = (board.squares() as usize, board.man_squares(lane.side) as usize);
        let range = match lane.side {
            _ if lane.king => 0..squares,
            Side::Black => 0..men,
            Side::White => squares - men..squares,
        };
        let lanes = range.clone().fold(R::Word::EMPTY, |mask, at| mask | R::Word::bit(at as u32));
        let moves = |directions: &[Direction], distance: u32| {
            let mut found = Vec::new();
            for from in range.clone() {
                let targets = directions
                    .iter()
                    .map(|&way| board.step(board.square(from as u64), way, distance));
                found.extend(targets.flatten().map(|to| (from, board.index(to) as usize)));
            }
            found
        };

        let directions = Rules::step_directions(lane);
        let steps = LaneSteps(Side::BOTH.map(|side| {
            let is_allowed = lane.king || side == lane.side;
            shifts(&if is_allowed { moves(&side.forward(), 1) } else { Vec::new() })
        }));
        let mut slides = Vec::new();
        for &direction in directions.iter().filter(|_| rules.flies(lane)) {
            slides.extend((1..board.width.min(board.height)).map(|distance| Slide {
                shifts: shifts(&moves(&[direction], distance)),
                is_first_step: distance == 1,
            }));
        }

        let mut crownings: Vec<(usize, R::Word)> = Vec::new();
        for (from, to) in moves(directions, 1).into_iter().filter(|step| !range.contains(&step.1)) {
            match crownings.iter_mut().find(|crowning| crowning.0 == to) {
                Some(crowning) => crowning.1 |= R::Word::bit(from as u32),
                None => crownings.push((to, R::Word::bit(from as u32))),
            }
        }
        Self { range, lanes, steps, slides, crownings }
    }

    /// As [`LaneSteps::best`], for a flying king.
    #[inline(always)]
    pub(super) fn best_slide(&self, window: &[R::Cells; 3]) -> R {
        let (mut best, mut previous) = (R::holes(), R::holes());
        for Slide { shifts: [even, odd], is_first_step } in &self.slides {
            let child = even.read(window).max(odd.read(window));
            // A square that is taken reads as a hole, and a slide ends at the first hole.
            previous =
                if *is_first_step { child } else { child.select_filled(previous, R::holes()) };
            best = best.max(previous);
        }
        best
    }
}

/// Sorts moves by their length in lanes. The lengths must be among `N` consecutive numbers.
fn shifts<R: Row, const N: usize>(moves: &[(usize, usize)]) -> [Shift<R>; N] {
    let start = |&(from, to): &(usize, usize)| R::LANES + to - from;
    let first = moves.iter().map(start).min().unwrap_or(R::LANES);
    let mut masks = [[R::Cell::HOLE; MOST_LANES]; N];
    for found in moves {
        masks[start(found) - first][found.0] = R::Cell::SPARE;
    }
    std::array::from_fn(|at| Shift { start: first + at, mask: R::load(&masks[at], 0) })
}
