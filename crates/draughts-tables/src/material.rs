//! Which pieces are on the board, and which tables a move can lead to.

use foregone_core::Arrange;
use foregone_core::ranking::choose_approx;
use foregone_draughts::{Board, Form, Piece, Position, Side, Sparse};

/// The most pieces in a table.
pub(crate) const MOST_TABLE_PIECES: u32 = 16;
const MOST_CELLS: f64 = (1u64 << 44) as f64;

/// How many pieces there are of each kind. Play can cycle within a material, and nowhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Material(pub [u32; 4]);

/// A material with a side to move: the positions of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slice {
    /// The pieces.
    pub material: Material,
    /// Whose turn it is.
    pub to_move: Side,
}

impl Material {
    /// The material of a position.
    pub fn of(position: &Position) -> Self {
        Self(Sparse::counts(position))
    }

    /// Every material of 2 to `most_pieces` that fits the board, in an order fit for building.
    pub fn up_to(board: Board, most_pieces: u32) -> Vec<Self> {
        let armies: Vec<_> = armies(most_pieces, most_pieces).collect();
        let pairs = armies.iter().flat_map(|black| armies.iter().map(|white| [*black, *white]));
        let all = pairs.map(|[black, white]| Self([black[0], black[1], white[0], white[1]]));
        Self::in_building_order(board, all.filter(|material| material.pieces() <= most_pieces))
    }

    /// This material and all that play can reach from it.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        let of = move |side| armies(self.side_pieces(side), self.count(Piece::man(side)));
        of(Side::Black).flat_map(move |black| {
            of(Side::White).map(move |white| Self([black[0], black[1], white[0], white[1]]))
        })
    }

    /// Whether play can lead from this material to another, or that is the same.
    pub fn can_reach(self, other: Self) -> bool {
        let shrinks = |side| {
            other.side_pieces(side) <= self.side_pieces(side)
                && other.count(Piece::man(side)) <= self.count(Piece::man(side))
        };
        Side::BOTH.into_iter().all(shrinks)
    }

    /// Drops twins and impossible materials, and puts each after all that it can lead to.
    pub(crate) fn in_building_order(board: Board, all: impl Iterator<Item = Self>) -> Vec<Self> {
        let possible = all.filter(|material| material.with_turn(Side::Black).cells(board) > 0.0);
        let mut ordered: Vec<_> = possible.map(|material| material.canonical(board)).collect();
        // Finishing one split of the pieces before the next keeps few tables in memory at once.
        ordered.arrange_by(|&material| {
            let men = Side::BOTH.map(|side| material.count(Piece::man(side)));
            (material.pieces(), material.side_pieces(Side::Black), men, material)
        });
        ordered.dedup();
        ordered
    }

    /// The number of one kind of piece.
    #[inline(always)]
    pub fn count(self, piece: Piece) -> u32 {
        self.0[piece.kind()]
    }

    /// The number of one side's pieces.
    #[inline(always)]
    pub fn side_pieces(self, side: Side) -> u32 {
        self.count(Piece::man(side)) + self.count(Piece::king(side))
    }

    /// The number of pieces.
    #[inline]
    pub fn pieces(self) -> u32 {
        self.0.iter().sum()
    }

    /// Whether both sides have a piece. Other materials need no table.
    #[inline(always)]
    pub fn is_contested(self) -> bool {
        self.side_pieces(Side::Black) > 0 && self.side_pieces(Side::White) > 0
    }

    #[inline(always)]
    pub(crate) fn with_colours_swapped(self) -> Self {
        Self([self.0[2], self.0[3], self.0[0], self.0[1]])
    }

    /// The one name of two materials that differ only in colour: Black is the stronger side.
    pub(crate) fn canonical(self, board: Board) -> Self {
        let strength = |side| (self.side_pieces(side), self.count(Piece::king(side)));
        let swap = board.swaps_colours() && strength(Side::White) > strength(Side::Black);
        if swap { self.with_colours_swapped() } else { self }
    }

    #[inline(always)]
    pub(crate) fn with(self, piece: Piece) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind] + u32::from(kind == piece.kind())))
    }

    #[inline(always)]
    pub(crate) fn without(self, piece: Piece) -> Option<Self> {
        let fewer = |kind: usize| self.0[kind] - u32::from(kind == piece.kind());
        (self.count(piece) > 0).then(|| Self(std::array::from_fn(fewer)))
    }

    /// The material after a man of `side` is crowned.
    pub fn promoted(self, side: Side) -> Option<Self> {
        Some(self.without(Piece::man(side))?.with(Piece::king(side)))
    }

    /// The slice with `side` to move.
    #[inline]
    pub fn with_turn(self, to_move: Side) -> Slice {
        Slice { material: self, to_move }
    }

    /// The one or two tables that hold this material.
    pub fn slices(self, board: Board) -> Vec<Slice> {
        let mut slices = Side::BOTH.map(|side| self.with_turn(side).stored(board)).to_vec();
        slices.dedup();
        slices
    }

    /// The slices of other materials that one move can lead to, in their true colours.
    pub fn exits(self) -> Vec<Slice> {
        let mut exits = Vec::new();
        for mover in Side::BOTH {
            let [men, kings] = [Piece::man(mover.other()), Piece::king(mover.other())];
            for mut after in [Some(self), self.promoted(mover)].into_iter().flatten() {
                for men_left in 0..=self.count(men) {
                    for kings_left in 0..=self.count(kings) {
                        (after.0[men.kind()], after.0[kings.kind()]) = (men_left, kings_left);
                        if after != self && after.is_contested() {
                            exits.push(after.with_turn(mover.other()));
                        }
                    }
                }
            }
        }
        exits
    }

    /// The tables that one move can lead to.
    pub fn stored_exits(self, board: Board) -> Vec<Slice> {
        let mut exits: Vec<_> = self.exits().into_iter().map(|exit| exit.stored(board)).collect();
        exits.arrange();
        exits.dedup();
        exits
    }
}

/// Each `[men, kings]` with at least one piece.
fn armies(most_pieces: u32, most_men: u32) -> impl DoubleEndedIterator<Item = [u32; 2]> {
    (0..=most_men.min(most_pieces))
        .flat_map(move |men| (0..=most_pieces - men).map(move |kings| [men, kings]))
        .filter(|&army| army != [0, 0])
}

impl Slice {
    /// The slice of a position.
    pub fn of(position: &Position) -> Self {
        Material::of(position).with_turn(position.to_move())
    }

    /// The slice whose table holds these positions: Black is to move if colours can be swapped.
    #[inline(always)]
    #[must_use]
    pub fn stored(self, board: Board) -> Self {
        match self.to_move == Side::White && board.swaps_colours() {
            true => self.material.with_colours_swapped().with_turn(Side::Black),
            false => self,
        }
    }

    /// The kinds of piece in the order of the index, the slowest to change first.
    #[inline(always)]
    pub(crate) fn index_order(self) -> [Piece; 4] {
        let (mover, opponent) = (self.to_move, self.to_move.other());
        [Piece::man(opponent), Piece::man(mover), Piece::king(opponent), Piece::king(mover)]
    }

    /// The pieces with the mover's first and kings before men, such as `KMvMM`.
    pub fn pieces_name(self) -> String {
        let letters = |letter: &str, piece| letter.repeat(self.material.count(piece) as usize);
        let army = |side| letters("K", Piece::king(side)) + &letters("M", Piece::man(side));
        format!("{}v{}", army(self.to_move), army(self.to_move.other()))
    }

    /// The pieces' name, after the mover's if the colours cannot be swapped: `black:MvM`.
    pub fn name(self, board: Board) -> String {
        match board.swaps_colours() {
            true => self.pieces_name(),
            false => format!("{}:{}", self.to_move.name(), self.pieces_name()),
        }
    }

    /// The slice with a [`Slice::name`].
    pub fn from_name(board: Board, name: &str) -> Option<Self> {
        let (to_move, pieces) = match name.split_once(':') {
            Some(("white", pieces)) => (Side::White, pieces),
            other => (Side::Black, other.map_or(name, |parts| parts.1)),
        };
        let (mover, opponent) = pieces.split_once('v')?;
        let count = |army: &str, letter: char| army.matches(letter).count() as u32;
        let mut material = Material(
            [(mover, 'M'), (mover, 'K'), (opponent, 'M'), (opponent, 'K')]
                .map(|(army, letter)| count(army, letter)),
        );
        if to_move == Side::White {
            material = material.with_colours_swapped();
        }
        let slice = material.with_turn(to_move);
        (slice.name(board) == name && material.is_contested() && slice.is_indexable(board))
            .then_some(slice)
    }

    /// The size of the index. It is exact where [`Slice::is_indexable`].
    pub fn cells(self, board: Board) -> f64 {
        let mut free = board.squares();
        let mut cells = 1.0;
        for piece in self.index_order() {
            let count = u64::from(self.material.count(piece));
            let Some(left) = free.checked_sub(count) else { return 0.0 };
            let squares = if piece.king { free } else { board.man_squares(piece.side) };
            if count > squares {
                return 0.0;
            }
            cells *= choose_approx(squares, count);
            free = left;
        }
        cells
    }

    /// Whether a table can hold this slice.
    pub fn is_indexable(self, board: Board) -> bool {
        self.material.pieces() <= MOST_TABLE_PIECES && self.cells(board) <= MOST_CELLS
    }
}
