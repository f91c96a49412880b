//! Moves of the lane piece. A move changes only the lane, so the children of a whole row are
//! that same row of the other side, read a few cells to the left or right.

use std::ops::Range;

use foregone_core::Cell;
use foregone_draughts::{Direction, Piece, Rules, Side, Word};

use super::row::{MOST_LANES, Row};

/// Some lanes whose children lie the same number of cells away.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Shift<C> {
    /// All ones in those lanes. It comes first so that no vector of it straddles cache lines.
    mask: [C; MOST_LANES],
    /// Where to read, counted from the start of the row before.
    start: usize,
}

impl<C: Cell> Shift<C> {
    /// `window` is a row between its two neighbours.
    #[inline(always)]
    fn read<R: Row<Cell = C>>(&self, window: &[R::Cells; 3]) -> R {
        R::load(R::cells(window), self.start.min(2 * R::LANES)).and(R::load(&self.mask, 0))
    }
}

/// One square further along a diagonal. Odd and even rows of the board need a shift each.
struct Slide<C> {
    shifts: [Shift<C>; 2],
    is_first_step: bool,
}

/// Everything that the lane piece can do without capturing.
pub(super) struct LaneMoves<C, W> {
    /// The lanes where it may stand, as a range and as a mask.
    pub(super) range: Range<usize>,
    pub(super) lanes: W,
    /// Three shifts cover the steps down the board, and three the steps up.
    steps: [[Shift<C>; 3]; 2],
    /// Every move of a flying king, and none for another piece.
    slides: Vec<Slide<C>>,
    /// Each square where it is crowned, with the mask of the lanes that step there.
    pub(super) crownings: Vec<(usize, W)>,
}

impl<C: Cell, W: Word> LaneMoves<C, W> {
    pub(super) fn new(rules: &Rules, lane: Piece, row_lanes: usize) -> Self {
        let board = rules.board;
        let (squares, men) = (board.squares() as usize, board.man_squares(lane.side) as usize);
        let range = match lane.side {
            _ if lane.king => 0..squares,
            Side::Black => 0..men,
            Side::White => squares - men..squares,
        };
        let lanes = range.clone().fold(W::EMPTY, |mask, at| mask | W::bit(at as u32));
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
        let steps = Side::BOTH.map(|side| {
            let is_allowed = lane.king || side == lane.side;
            shifts(&if is_allowed { moves(&side.forward(), 1) } else { Vec::new() }, row_lanes)
        });
        let mut slides = Vec::new();
        for &direction in directions.iter().filter(|_| rules.flies(lane)) {
            slides.extend((1..board.width.min(board.height)).map(|distance| Slide {
                shifts: shifts(&moves(&[direction], distance), row_lanes),
                is_first_step: distance == 1,
            }));
        }

        let mut crownings: Vec<(usize, W)> = Vec::new();
        for (from, to) in moves(directions, 1).into_iter().filter(|step| !range.contains(&step.1)) {
            match crownings.iter_mut().find(|crowning| crowning.0 == to) {
                Some(crowning) => crowning.1 |= W::bit(from as u32),
                None => crownings.push((to, W::bit(from as u32))),
            }
        }
        Self { range, lanes, steps, slides, crownings }
    }

    /// The best child of each lane, given the other side's row between its two neighbours.
    #[inline(always)]
    pub(super) fn best_step<R: Row<Cell = C>>(&self, window: &[R::Cells; 3]) -> R {
        let [[a, b, c], [d, e, f]] = &self.steps;
        let down = a.read::<R>(window).max(b.read(window)).max(c.read(window));
        down.max(d.read::<R>(window).max(e.read(window)).max(f.read(window)))
    }

    /// The same for a flying king.
    #[inline(always)]
    pub(super) fn best_slide<R: Row<Cell = C>>(&self, window: &[R::Cells; 3]) -> R {
        let (mut best, mut previous) = (R::holes(), R::holes());
        for Slide { shifts: [even, odd], is_first_step } in &self.slides {
            let child = even.read::<R>(window).max(odd.read(window));
            // A square that is taken reads as a hole, and a slide ends at the first hole.
            previous =
                if *is_first_step { child } else { child.select_filled(previous, R::holes()) };
            best = best.max(previous);
        }
        best
    }
}

/// Sorts moves by their length in lanes. The lengths must be among `N` consecutive numbers.
fn shifts<C: Cell, const N: usize>(moves: &[(usize, usize)], lanes: usize) -> [Shift<C>; N] {
    let start = |&(from, to): &(usize, usize)| lanes + to - from;
    let first = moves.iter().map(start).min().unwrap_or(lanes);
    let mut shifts = std::array::from_fn(|at| Shift { start: first + at, mask: [C::HOLE; _] });
    for found in moves {
        shifts[start(found) - first].mask[found.0] = C::SPARE;
    }
    shifts
}
