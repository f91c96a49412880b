//! What stays the same while one material is solved, and look-ups in the finished sheets.

use foregone_core::Cell;

use super::block::Shape;
use super::group::{Group, KingMoves};
use super::lane::LaneMoves;
use super::layout::Layout;
use super::row::{MOST_LANES, Row};
use super::sheet::{Sheet, strides};
use crate::bitboard::{BitPosition, Bitboards, Word};
use crate::board::{Piece, Side};
use crate::form::Form;
use crate::tables::index::Indexer;
use crate::tables::{Material, Slice};

/// A rank for each kind of piece.
pub(super) type Ranks = [u32; 4];

/// The pieces that stand still along a row.
#[derive(Clone, Copy)]
pub(super) struct Fixed<W> {
    pub(super) ranks: Ranks,
    /// A bitboard for each kind of piece.
    pub(super) bits: [W; 4],
    /// The bitboard of the squares that they leave.
    pub(super) empty: W,
    /// The mask of the lanes where the lane piece can stand.
    pub(super) open_lanes: W,
}

/// A finished sheet that some moves lead to.
#[derive(Clone, Copy)]
pub(super) struct Exit<'a, C> {
    cells: &'a [C],
    strides: [usize; 4],
}

impl<C: Cell> Exit<'_, C> {
    #[inline(always)]
    fn offset(&self, ranks: Ranks) -> usize {
        (0..4).map(|kind| self.strides[kind] * ranks[kind] as usize).sum()
    }

    #[inline(always)]
    pub(super) fn cell(&self, ranks: Ranks) -> C {
        self.cells[self.offset(ranks)]
    }

    /// The cells that differ only in the rank of one kind of piece, and the stride between them.
    #[inline(always)]
    pub(super) fn line(&self, mut ranks: Ranks, piece: Piece) -> (&[C], usize) {
        ranks[piece.kind()] = 0;
        (&self.cells[self.offset(ranks)..], self.strides[piece.kind()])
    }
}

/// The rules, look-up tables and finished sheets for solving one material.
pub(super) struct Context<'a, R: Row> {
    pub(super) game: Bitboards<R::Word>,
    pub(super) layout: Layout,
    pub(super) shape: Shape,
    pub(super) groups: [Group<R::Word>; 4],
    pub(super) king_moves: [KingMoves; 2],
    pub(super) lane_moves: LaneMoves<R>,
    /// For each side, the sheet after one of its men steps onto the last row.
    pub(super) after_promotion: [Exit<'a, R::Cell>; 2],
    /// For each kind of victim, the sheet after it alone is taken; then with the taker crowned.
    pub(super) after_jump: [[Exit<'a, R::Cell>; 2]; 4],
    /// Every sheet that a move leads to, at its [`Context::slot`].
    exits: Vec<Exit<'a, R::Cell>>,
}

impl<'a, R: Row> Context<'a, R> {
    /// `sheets` holds every exit of the material. `wiped_out` is the cell of a side with no piece.
    pub(super) fn new(
        game: Bitboards<R::Word>,
        indexer: &Indexer,
        layout: Layout,
        sheets: &[&'a Sheet<R::Cell>],
        wiped_out: &'a [R::Cell; 1],
    ) -> Self {
        let (board, material) = (game.rules().board, layout.material);
        let exit = |after: Option<Material>, to_move: Side| {
            let slice = after.map(|material| material.with_turn(to_move));
            let stored = slice.map(|slice| slice.stored(board));
            match slice.zip(sheets.iter().find(|sheet| Some(sheet.slice) == stored)) {
                Some((slice, sheet)) => {
                    Exit { cells: &sheet.cells, strides: strides(board, slice) }
                }
                None => Exit { cells: wiped_out, strides: [0; 4] },
            }
        };
        let after_jump = Piece::ALL.map(|victim| {
            let plain = material.without(victim);
            let crowned = plain.and_then(|plain| plain.promoted(victim.side.other()));
            [plain, crowned].map(|after| exit(after, victim.side))
        });
        let groups = Piece::ALL.map(|piece| {
            let sizes = (layout.fixed(piece) as usize, layout.most(piece) as usize);
            Group::new(&game, indexer, piece, sizes, R::LANES)
        });
        let mut context = Self {
            king_moves: Side::BOTH
                .map(|side| KingMoves::new(&game, &groups[Piece::king(side).kind()])),
            lane_moves: LaneMoves::new(game.rules(), layout.lane),
            after_promotion: Side::BOTH.map(|side| exit(material.promoted(side), side.other())),
            after_jump,
            shape: Shape::new(
                Side::BOTH.map(|side| groups[Piece::king(side).kind()].placements.len()),
            ),
            exits: Vec::new(),
            game,
            layout,
            groups,
        };
        let slots = material.0.iter().map(|&count| count as usize + 2).product::<usize>() * 2;
        context.exits = vec![exit(None, Side::Black); slots];
        for slice in material.exits() {
            let slot = context.slot(slice);
            context.exits[slot] = exit(Some(slice.material), slice.to_move);
        }
        context
    }

    #[inline(always)]
    fn slot(&self, slice: Slice) -> usize {
        let digits = slice.material.0.into_iter().zip(self.layout.material.0);
        digits.fold(slice.to_move as u32, |slot, (count, most)| slot * (most + 2) + count) as usize
    }

    #[inline(always)]
    pub(super) fn group(&self, piece: Piece) -> &Group<R::Word> {
        &self.groups[piece.kind()]
    }

    /// The fixed pieces with some ranks, unless two of them collide.
    #[inline(always)]
    pub(super) fn fixed(&self, ranks: Ranks) -> Option<Fixed<R::Word>> {
        let (mut bits, mut occupied, mut twice) =
            ([R::Word::EMPTY; 4], R::Word::EMPTY, R::Word::EMPTY);
        let mut open_lanes = self.lane_moves.lanes;
        for kind in 0..4 {
            let placement = self.groups[kind].placements[ranks[kind] as usize];
            bits[kind] = placement.bits;
            twice |= occupied & placement.bits;
            occupied |= placement.bits;
            open_lanes &= !placement.lanes;
        }
        let empty = self.game.squares() & !occupied;
        (!twice.any()).then_some(Fixed { ranks, bits, empty, open_lanes })
    }

    /// A whole row of a finished sheet. `ranks` leaves out the lane piece, and its group has
    /// `size` other pieces. Lanes where those stand hold nonsense, so the caller masks them.
    #[inline(always)]
    pub(super) fn gather(&self, exit: &Exit<R::Cell>, ranks: Ranks, size: usize) -> R {
        let lane = self.layout.lane;
        let (cells, stride) = exit.line(ranks, lane);
        if stride == 1 && size == 0 && lane.side == Side::Black && cells.len() >= R::LANES {
            return R::load(cells, 0);
        }
        let additions = &self.group(lane).additions(size, ranks[lane.kind()])[..R::LANES];
        let mut row = [R::Cell::HOLE; MOST_LANES];
        for (cell, &rank) in row.iter_mut().zip(additions) {
            *cell = cells[stride * rank as usize];
        }
        R::load(&row, 0)
    }

    /// The cell of any position that a capture leads to.
    #[inline(always)]
    pub(super) fn look_up(&self, position: &BitPosition<R::Word>) -> R::Cell {
        let (mut counts, mut ranks) = ([0; 4], [0; 4]);
        for piece in Piece::ALL {
            let kind = piece.kind();
            for place in position.of(piece).places() {
                ranks[kind] = self.groups[kind].add(
                    counts[kind] as usize,
                    ranks[kind],
                    self.game.index_of(place),
                );
                counts[kind] += 1;
            }
        }
        self.exits[self.slot(Material(counts).with_turn(position.to_move))].cell(ranks)
    }
}
