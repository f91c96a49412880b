//! The numbering of positions in a table file, on any board. Stored tables depend on it.
//!
//! The index is mixed radix, slowest first: the opponent's men, the mover's men, the opponent's
//! kings, the mover's kings. Each group is a colex rank over the squares in its owner's view.
//! Men range over all but their crowning row, so an index where two men collide is a hole.
//! Kings range over the squares that the earlier groups leave free.

use arrayvec::ArrayVec;
use foregone_core::counting::Counted;
use foregone_core::ranking::Binomials;
use foregone_core::{Indexed, Outcome, Retractable};
use foregone_draughts::{Board, Form, Piece, Side, Sparse};

use crate::material::{MOST_TABLE_PIECES, Material, Slice};

/// Square indices, in some side's view.
type Squares = ArrayVec<u32, { MOST_TABLE_PIECES as usize }>;
/// The square index and kind of each piece.
pub(crate) type Placed = ArrayVec<(u32, Piece), { MOST_TABLE_PIECES as usize }>;

/// Numbers the positions of a board.
#[derive(Clone, Debug)]
pub struct Indexer {
    board: Board,
    binomials: Binomials,
    squares: u32,
    man_squares: [u32; 2],
    /// [`Board::view`] of each square, for each side.
    views: Vec<[u32; 2]>,
}

#[inline(always)]
fn insert_sorted(squares: &mut Squares, square: u32) {
    let mut at = squares.len();
    squares.push(square);
    while at > 0 && squares[at - 1] > square {
        squares.swap(at - 1, at);
        at -= 1;
    }
}

impl Indexer {
    /// Prepares for slices that are indexable on `board`.
    pub(crate) fn new(board: Board) -> Self {
        let squares = board.squares() as u32;
        let view = |index: u32| Side::BOTH.map(|side| board.view(side, index.into()) as u32);
        Self {
            board,
            binomials: Binomials::new(squares as usize, MOST_TABLE_PIECES as usize),
            squares,
            man_squares: Side::BOTH.map(|side| board.man_squares(side) as u32),
            views: (0..squares).map(view).collect(),
        }
    }

    #[inline(always)]
    pub(crate) fn view(&self, side: Side, square: u32) -> u32 {
        self.views[square as usize][side as usize]
    }

    pub(crate) fn binomials(&self) -> &Binomials {
        &self.binomials
    }

    /// The squares that a kind of piece may stand on, when `earlier` pieces are placed already.
    #[inline(always)]
    pub(crate) fn range(&self, piece: Piece, earlier: u32) -> u32 {
        if piece.king { self.squares - earlier } else { self.man_squares[piece.side as usize] }
    }

    /// The number of values of each digit of the index.
    #[inline(always)]
    pub(crate) fn radices(&self, slice: Slice) -> [u64; 4] {
        let mut earlier = 0;
        slice.index_order().map(|piece| {
            let count = slice.material.count(piece);
            earlier += count;
            self.binomials.choose(self.range(piece, earlier - count), count as usize)
        })
    }

    /// The table and index of a position, unless a side has no piece.
    #[inline]
    pub fn locate<F: Form>(&self, form: &F, position: &F::Position) -> Option<(Slice, u64)> {
        let mut slice = Material([0; 4]).with_turn(F::to_move(position));
        let mut placed = Squares::new();
        let mut index = 0;
        for piece in slice.index_order() {
            let earlier = placed.len();
            let mut members = Squares::new();
            form.visit_squares(position, piece, |square| {
                let seen = self.view(piece.side, square);
                let blockers = &placed[..if piece.king { earlier } else { 0 }];
                let before = blockers.iter().filter(|&&other| self.view(piece.side, other) < seen);
                insert_sorted(&mut members, seen - before.count() as u32);
                placed.push(square);
            });
            slice.material.0[piece.kind()] = members.len() as u32;
            index *= self.binomials.choose(self.range(piece, earlier as u32), members.len());
            index += self.binomials.rank(members.iter().copied());
        }
        slice.material.is_contested().then(|| (slice.stored(self.board), index))
    }

    /// The pieces at an index, or none for a hole.
    #[inline]
    pub(crate) fn pieces_at(&self, slice: Slice, mut index: u64) -> Option<Placed> {
        let mut digits = self.radices(slice);
        for digit in digits.iter_mut().rev() {
            (index, *digit) = (index / *digit, index % *digit);
        }
        let mut placed = Placed::new();
        for (piece, rank) in slice.index_order().into_iter().zip(digits) {
            let mut members: Squares = (0..slice.material.count(piece)).collect();
            self.binomials.unrank(rank, &mut members);
            let mut taken = Squares::new();
            placed.iter().for_each(|at| insert_sorted(&mut taken, self.view(piece.side, at.0)));
            for mut seen in members {
                if piece.king {
                    taken.iter().for_each(|&square| seen += u32::from(square <= seen));
                } else if taken.contains(&seen) {
                    return None;
                }
                placed.push((self.view(piece.side, seen), piece));
            }
        }
        Some(placed)
    }
}

/// A game together with its index, which is what the general solver works on.
#[derive(Clone, Debug)]
pub struct IndexedForm<F> {
    form: F,
    indexer: Indexer,
    /// The game with its drawing rule, for tables of resets.
    pub(crate) counted: Option<Sparse>,
}

impl<F: Form> IndexedForm<F> {
    /// Adds the index to a game. It serves only positions whose slices are indexable.
    pub fn new(form: F) -> Self {
        Self { indexer: Indexer::new(form.rules().board), form, counted: None }
    }
}

impl<F: Form> Indexed for IndexedForm<F> {
    type Game = F;
    type Position = F::Position;
    type Slice = Slice;

    fn game(&self) -> &F {
        &self.form
    }

    fn slice_size(&self, slice: Slice) -> u64 {
        self.indexer.radices(slice).iter().product()
    }

    #[inline]
    fn locate(&self, position: &F::Position) -> Option<(Slice, u64)> {
        self.indexer.locate(&self.form, position)
    }

    #[inline]
    fn position_at(&self, slice: Slice, index: u64) -> Option<F::Position> {
        Some(self.form.assemble(&self.indexer.pieces_at(slice, index)?, slice.to_move))
    }

    #[inline]
    fn worth(&self, ends: [&F::Position; 2], child: Outcome) -> Outcome {
        match &self.counted {
            Some(game) => game.stored_worth(ends.map(|it| self.form.unpack(it)).each_ref(), child),
            None => child.for_parent(),
        }
    }
}

impl<F: Form> Retractable for IndexedForm<F> {
    fn visit_parents(&self, position: &F::Position, visit: impl FnMut(F::Position)) {
        self.form.visit_unsteps(position, visit);
    }
}
