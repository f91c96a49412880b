//! What stays the same while one material is solved, and look-ups in the finished sheets.

use foregone_core::simd::WIDTH;
use foregone_core::{Cell, parallel};
use foregone_draughts::{BitPosition, Bitboards, Draws, Form, Piece, Side, Word};

use super::block::Shape;
use super::group::{Group, Placement};
use super::kings::KingMoves;
use super::lane::LaneMoves;
use super::layout::Layout;
use super::ranks::{Ranks, split_stride};
use super::resets::Count;
use super::row::{MOST_LANES, Row, SharedCell};
use super::sheet::{Sheet, strides};
use crate::index::Indexer;
use crate::{Material, Slice};

/// Some pieces by their number and rank, which is how a sheet finds them.
#[derive(Clone, Copy)]
pub(super) struct Ranked {
    pub(super) material: Material,
    pub(super) ranks: Ranks,
}

/// The pieces that stand still along a row.
#[derive(Clone, Copy)]
pub(super) struct Fixed<W> {
    pub(super) ranks: Ranks,
    /// A bitboard for each kind of piece.
    pub(super) bits: [W; 4],
    /// The squares that they leave, as a bitboard and as a mask of lanes.
    pub(super) empty: W,
    pub(super) empty_lanes: W,
}

/// A finished sheet that some moves lead to.
#[derive(Clone, Copy)]
struct Exit<'a, C> {
    cells: &'a [C],
    strides: [usize; 4],
}

/// The rules, look-up tables and finished sheets for solving one material.
pub(super) struct Context<'a, C, W> {
    pub(super) game: Bitboards<W>,
    pub(super) layout: Layout,
    /// The cells in a row.
    pub(super) lanes: usize,
    /// The material without the lane piece.
    pub(super) fixed: Material,
    pub(super) shape: Shape,
    /// For each kind of piece, the group of each size.
    groups: [Vec<Group<W>>; 4],
    pub(super) king_moves: [KingMoves; 2],
    pub(super) lane_moves: LaneMoves<C, W>,
    /// Only in a table of resets.
    pub(super) count: Option<Count<C, W>>,
    /// Every sheet that a move leads to, at its [`slot`].
    exits: Vec<Exit<'a, C>>,
}

/// The context that suits a kind of row.
pub(super) type RowContext<'a, R> = Context<'a, <R as Row>::Cell, <R as Row>::Word>;

/// A number for each slice that one move from the material `from` can lead to.
#[inline(always)]
fn slot(from: Material, slice: Slice) -> usize {
    let digits = slice.material.0.into_iter().zip(from.0);
    digits.fold(slice.to_move as u32, |slot, (count, before)| slot * (before + 2) + count) as usize
}

/// Makes something for each side, in parallel.
fn for_both<T: Send>(make: &(dyn Fn(Side) -> T + Sync)) -> [T; 2] {
    let mut both = parallel::map([Side::Black, Side::White], make).into_iter();
    [(); 2].map(|()| both.next().unwrap_or_else(|| unreachable!("each side has made one")))
}

impl<'a, C: SharedCell, W: Word> Context<'a, C, W> {
    /// `sheets` holds every exit of the material, and for a part what its steps lead to.
    /// `wiped_out` is the cell of a side with no piece.
    pub(super) fn new(
        (game, draws): (Bitboards<W>, Option<&Draws>),
        indexer: &Indexer,
        (layout, lanes): (Layout, usize),
        sheets: &'a [Sheet<C>],
        wiped_out: &'a [C; 1],
    ) -> Self {
        let (board, material) = (game.rules().board, layout.material);
        let slots = material.0.iter().map(|&count| count as usize + 2).product::<usize>() * 2;
        let mut exits = vec![Exit { cells: wiped_out, strides: [0; 4] }; slots];
        for slice in material.exits().into_iter().chain(Side::BOTH.map(|it| material.with_turn(it)))
        {
            if let Some(sheet) = sheets.iter().find(|sheet| sheet.slice == slice.stored(board)) {
                exits[slot(material, slice)] =
                    Exit { cells: &sheet.cells, strides: strides(board, slice) };
            }
        }
        let groups_of = |piece: Piece| {
            let sizes = (layout.fixed(piece) as usize, layout.most(piece) as usize);
            Group::of_each_size(&game, indexer, piece, sizes, lanes)
        };
        let [[a, b], [c, d]] =
            for_both(&|side| [Piece::man(side), Piece::king(side)].map(groups_of));
        let groups = [a, b, c, d];
        let kings = Side::BOTH.map(|side| {
            let king = Piece::king(side);
            &groups[king.kind()][..=layout.fixed(king) as usize]
        });
        let shape = Shape::new(kings.map(|groups| groups[groups.len() - 1].placements.len()));
        Self {
            king_moves: for_both(&|side| {
                KingMoves::new(&game, kings[side as usize], shape.stride(side))
            }),
            lane_moves: LaneMoves::new(game.rules(), layout.lane, lanes),
            fixed: Material(Piece::ALL.map(|piece| layout.fixed(piece))),
            count: draws.map(|it| Count::new(&game, it, layout)),
            shape,
            exits,
            game,
            layout,
            lanes,
            groups,
        }
    }

    /// The placements of one kind of piece in a material.
    #[inline(always)]
    pub(super) fn group(&self, material: Material, piece: Piece) -> &Group<W> {
        &self.groups[piece.kind()][material.count(piece) as usize]
    }

    /// The placements of each kind of piece in a material.
    pub(super) fn groups(&self, material: Material) -> Groups<'_, W> {
        let placements = Piece::ALL.map(|piece| &self.group(material, piece).placements[..]);
        Groups { placements, squares: self.game.squares() }
    }

    /// Some pieces with one more on `lane`.
    #[inline(always)]
    pub(super) fn with(&self, some: Ranked, piece: Piece, lane: usize) -> Ranked {
        let rank = self.group(some.material, piece).add(some.ranks.of(piece), lane);
        Ranked { material: some.material.with(piece), ranks: some.ranks.with(piece, rank) }
    }

    /// Some pieces without the one on the bit `place`.
    #[inline(always)]
    pub(super) fn without(&self, some: Ranked, piece: Piece, place: u32) -> Ranked {
        let rank = self.group(some.material, piece).remove(some.ranks.of(piece), place);
        let material = some.material.without(piece).unwrap_or(some.material);
        Ranked { material, ranks: some.ranks.with(piece, rank) }
    }

    #[inline(always)]
    fn exit(&self, material: Material, to_move: Side) -> &Exit<'a, C> {
        &self.exits[slot(self.layout.material, material.with_turn(to_move))]
    }

    /// The finished sheet of some pieces and one more, cut into lines along that piece.
    #[inline(always)]
    pub(super) fn lines(&self, others: Material, piece: Piece, to_move: Side) -> Lines<'_, C, W> {
        let (exit, group) = (self.exit(others.with(piece), to_move), self.group(others, piece));
        let (stride, strides) = split_stride(&exit.strides, piece);
        let is_in_order = stride == 1 && group.size == 0 && piece.side == Side::Black;
        Lines { cells: exit.cells, strides, stride, piece, group, is_in_order }
    }

    /// One of [`Context::lines`].
    #[inline(always)]
    pub(super) fn line(&self, others: Ranked, piece: Piece, to_move: Side) -> Line<'_, C> {
        self.lines(others.material, piece, to_move).at(others.ranks)
    }

    /// The cell of any position that a capture leads to.
    #[inline(always)]
    pub(super) fn look_up(&self, position: &BitPosition<W>) -> C {
        let (mut counts, mut ranks) = ([0; 4], [0; 4]);
        for piece in Piece::ALL {
            let kind = piece.kind();
            for (group, place) in self.groups[kind].iter().zip(position.of(piece).places()) {
                ranks[kind] = group.add(ranks[kind], self.game.index_of(place));
                counts[kind] += 1;
            }
        }
        let exit = self.exit(Material(counts), position.to_move);
        exit.cells[Ranks::new([ranks[0], ranks[2]], [ranks[1], ranks[3]]).offset(&exit.strides)]
    }
}

/// The placements of each kind of piece in one material, and the squares of the board.
#[derive(Clone, Copy)]
pub(super) struct Groups<'a, W> {
    pub(super) placements: [&'a [Placement<W>]; 4],
    squares: W,
}

impl<W: Word> Groups<'_, W> {
    /// The pieces with some ranks, unless two of them collide.
    #[inline(always)]
    pub(super) fn place(&self, ranks: Ranks) -> Option<Fixed<W>> {
        let (mut bits, mut occupied, mut twice) = ([W::EMPTY; 4], W::EMPTY, W::EMPTY);
        let mut lanes = W::EMPTY;
        for piece in Piece::ALL {
            let placement = self.placements[piece.kind()][ranks.of(piece) as usize];
            bits[piece.kind()] = placement.bits;
            twice |= occupied & placement.bits;
            occupied |= placement.bits;
            lanes |= placement.lanes;
        }
        let empty = self.squares & !occupied;
        (!twice.any()).then_some(Fixed { ranks, bits, empty, empty_lanes: !lanes })
    }
}

/// A finished sheet, cut into a [`Line`] for each placement of all its pieces but one.
pub(super) struct Lines<'a, C, W> {
    cells: &'a [C],
    /// The strides of the other kinds of piece, then of the one that a line runs over.
    strides: [usize; 4],
    stride: usize,
    piece: Piece,
    group: &'a Group<W>,
    is_in_order: bool,
}

impl<'a, C, W: Word> Lines<'a, C, W> {
    #[inline(always)]
    pub(super) fn at(&self, others: Ranks) -> Line<'a, C> {
        Line {
            cells: &self.cells[others.offset(&self.strides)..],
            stride: self.stride,
            ranks: self.group.additions(others.of(self.piece)),
            is_in_order: self.is_in_order,
        }
    }
}

/// The cells of a finished sheet that differ only in the square of one piece. A square where that
/// piece cannot stand may give nonsense, so the caller masks those.
pub(super) struct Line<'a, C> {
    cells: &'a [C],
    stride: usize,
    ranks: &'a [u32],
    /// Whether the cells lie side by side in the order of the lanes.
    is_in_order: bool,
}

impl<C: Cell> Line<'_, C> {
    #[inline(always)]
    pub(super) fn cell(&self, lane: usize) -> C {
        self.cells[self.stride * self.ranks[lane] as usize]
    }

    #[inline(always)]
    pub(super) fn row<R: Row<Cell = C>>(&self) -> R {
        if self.is_in_order && self.cells.len() >= R::LANES {
            return R::load(self.cells, 0);
        }
        let mut row = [C::HOLE; MOST_LANES];
        gather(self.cells, self.stride, &self.ranks[..R::LANES], &mut row);
        R::load(&row, 0)
    }
}

/// Out of line, as it is unrolled, has many callers and gains nothing from their instructions.
#[inline(never)]
fn gather<C: Cell>(cells: &[C], stride: usize, ranks: &[u32], row: &mut [C; MOST_LANES]) {
    for (part, ranks) in row.as_chunks_mut::<WIDTH>().0.iter_mut().zip(ranks.as_chunks::<WIDTH>().0)
    {
        for at in 0..WIDTH {
            part[at] = cells[stride * ranks[at] as usize];
        }
    }
}
