//! Moves of the lane piece. A move changes only the lane, so the children of a whole row are
//! that same row of the other side, read a few cells to the left or right.

use std::ops::Range;

use foregone_core::Cell;

use super::row::{MOST_LANES, Row};
use crate::bitboard::Word;
use crate::board::{Piece, Side};
use crate::rules::Rules;

/// How to read each lane's neighbour in one direction at one distance.
struct Hop<R> {
    /// Odd and even rows of the board may need different offsets.
    offsets: [isize; 2],
    /// All ones in the lanes that use each offset.
    masks: [R; 2],
    /// Whether the move passes over the previous hop's square.
    is_slide: bool,
}

/// Everything that the lane piece can do without capturing.
pub(super) struct LaneMoves<R: Row> {
    /// The lanes where it may stand, as a range and as a mask.
    pub(super) range: Range<usize>,
    pub(super) lanes: R::Word,
    hops: Vec<Hop<R>>,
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
        let mut moves = Self { range, lanes, hops: Vec::new(), crownings: Vec::new() };
        let reach = if rules.flies(lane) { board.width.min(board.height) - 1 } else { 1 };
        for &direction in Rules::step_directions(lane) {
            for distance in 1..=reach {
                let (mut offsets, mut masks) = ([0; 2], [[R::Cell::HOLE; MOST_LANES]; 2]);
                for from in moves.range.clone() {
                    let square = board.square(from as u64);
                    let Some(target) = board.step(square, direction, distance) else { continue };
                    let (to, parity) = (board.index(target) as usize, square.row as usize % 2);
                    offsets[parity] = to as isize - from as isize;
                    masks[parity][from] = R::Cell::SPARE;
                    if !moves.range.contains(&to) {
                        moves.add_crowning(from, to);
                    }
                }
                let masks = masks.map(|mask| R::load(&mask, 0));
                moves.hops.push(Hop { offsets, masks, is_slide: distance > 1 });
            }
        }
        moves
    }

    fn add_crowning(&mut self, from: usize, to: usize) {
        let from = R::Word::bit(from as u32);
        match self.crownings.iter_mut().find(|crowning| crowning.0 == to) {
            Some(crowning) => crowning.1 |= from,
            None => self.crownings.push((to, from)),
        }
    }

    /// The best child of each lane of the row at `at`. A row must fit before and after it.
    #[inline(always)]
    pub(super) fn best_child(&self, other_side: &[R::Cell], at: usize) -> R {
        let (mut best, mut previous) = (R::holes(), R::holes());
        for hop in &self.hops {
            let even =
                R::load(other_side, at.wrapping_add_signed(hop.offsets[0])).and(hop.masks[0]);
            let odd = R::load(other_side, at.wrapping_add_signed(hop.offsets[1])).and(hop.masks[1]);
            let child = even.max(odd);
            // A square that is taken reads as a hole, and a slide ends at the first hole.
            previous = if hop.is_slide { child.select_filled(previous, R::holes()) } else { child };
            best = best.max(previous);
        }
        best
    }
}
