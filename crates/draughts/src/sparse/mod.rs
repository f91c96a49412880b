//! Draughts as a list of pieces, for a board of any size. It is the plain form, which the
//! bitboards are tested against, and the one that notation uses.

mod captures;
mod counts;
mod scene;
mod sweep;

use std::ops::ControlFlow;

use foregone_core::{Arrange, Game, Outcome, Symmetric, TooManyMoves};
use smallvec::{SmallVec, smallvec};

use crate::board::{Piece, Side, Square};
use crate::form::Form;
use crate::rules::Rules;
pub use counts::Counts;
use scene::Scene;
pub use sweep::Obstacle;

/// The most pieces in a position.
pub const MOST_PIECES: u64 = 5_000_000;

/// The pieces and the side to move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Sorted, with no square twice.
    pieces: SmallVec<[(Square, Piece); 4]>,
    to_move: Side,
    counts: Counts,
}

impl Position {
    /// Arranges pieces that stand on distinct, legal squares.
    pub fn new(pieces: impl IntoIterator<Item = (Square, Piece)>, to_move: Side) -> Self {
        let mut pieces: SmallVec<_> = pieces.into_iter().collect();
        pieces.sort_unstable();
        Self { pieces, to_move, counts: Counts::default() }
    }

    /// The counts of a drawing rule, if there is one.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The same pieces, with other counts.
    #[must_use]
    pub fn with_counts(self, counts: Counts) -> Self {
        Self { counts, ..self }
    }

    /// The pieces in reading order.
    pub fn pieces(&self) -> &[(Square, Piece)] {
        &self.pieces
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Side {
        self.to_move
    }

    /// The piece on a square.
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.find(square).map(|found| self.pieces[found].1)
    }

    fn find(&self, square: Square) -> Option<usize> {
        self.pieces.binary_search_by_key(&square, |placed| placed.0).ok()
    }

    /// The position with the turn passed and one piece moved.
    fn with_moved(&self, from: Square, to: Square, piece: Piece) -> Self {
        let mut pieces = self.pieces.clone();
        pieces.retain(|placed| placed.0 != from);
        pieces.insert(pieces.partition_point(|placed| placed.0 < to), (to, piece));
        Self { pieces, to_move: self.to_move.other(), counts: Counts::default() }
    }
}

/// A step or a whole capture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The first square and each landing.
    route: SmallVec<[Square; 2]>,
    /// In the order taken.
    taken: Vec<Square>,
    /// What the piece is at the end.
    becomes: Piece,
}

impl Move {
    /// The first square and each landing.
    pub fn route(&self) -> &[Square] {
        &self.route
    }

    /// The squares of the pieces taken, in order.
    pub fn taken(&self) -> &[Square] {
        &self.taken
    }

    /// The first and last squares.
    pub fn ends(&self) -> (Square, Square) {
        (self.route[0], self.route[self.route.len() - 1])
    }

    /// Two routes with the same effect are one move.
    pub fn effect(&self) -> ((Square, Square), Vec<Square>) {
        let mut taken = self.taken.clone();
        taken.sort_unstable();
        (self.ends(), taken)
    }
}

/// A draughts game on piece lists.
#[derive(Clone, Copy, Debug)]
pub struct Sparse {
    rules: Rules,
    each_route: bool,
    /// Whether a position and its mirror image count as equivalent.
    mirrors: bool,
}

impl Sparse {
    /// The game under some rules.
    pub fn new(rules: Rules) -> Self {
        Self { rules, each_route: false, mirrors: rules.board.has_mirror() }
    }

    /// The starting position, unless it has more than [`MOST_PIECES`].
    pub fn start(&self) -> Option<Position> {
        let board = self.rules.board;
        let rows = (board.height - 2) / 2;
        let black = 0..board.squares_above(rows);
        let white = board.squares_above(board.height - rows)..board.squares();
        if black.end + (white.end - white.start) > MOST_PIECES {
            return None;
        }
        let men = |side: Side| move |index: u64| (board.square(index), Piece::man(side));
        let pieces = black.map(men(Side::Black)).chain(white.map(men(Side::White)));
        Some(Position::new(pieces, self.rules.first))
    }

    /// Whether the side to move could move, if no drawing rule had ended the game.
    pub fn has_move(&self, position: &Position) -> bool {
        let scene = Scene::new(&self.rules, position);
        let can_step = |(from, piece): (Square, Piece)| {
            let directions = Rules::step_directions(piece).iter();
            directions.flat_map(|&way| scene.empty_squares(from, way, piece, None)).next().is_some()
        };
        scene.movers().any(can_step) || captures::any(&scene)
    }

    /// Whether the side to move must capture.
    pub fn must_capture(&self, position: &Position) -> bool {
        captures::any(&Scene::new(&self.rules, position))
    }
}

impl Game for Sparse {
    type Position = Position;
    type Move = Move;

    fn visit_moves(
        &self,
        position: &Position,
        mut visit: impl FnMut(Move) -> ControlFlow<()>,
    ) -> Result<(), TooManyMoves> {
        if self.has_run_out(position) {
            return Ok(());
        }
        let scene = Scene::new(&self.rules, position);
        if captures::any(&scene) {
            let _ = captures::list(&scene, self.each_route)?.into_iter().try_for_each(visit);
            return Ok(());
        }
        for (from, piece) in scene.movers() {
            for &direction in Rules::step_directions(piece) {
                for to in scene.empty_squares(from, direction, piece, None) {
                    let becomes = scene.after_stopping(piece, to);
                    if visit(Move { route: smallvec![from, to], taken: Vec::new(), becomes })
                        .is_break()
                    {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    fn play(&self, position: &Position, chosen: &Move) -> Position {
        let ((from, to), taken) = chosen.effect();
        let mut child = position.with_moved(from, to, chosen.becomes);
        if !taken.is_empty() {
            child.pieces.retain(|placed| taken.binary_search(&placed.0).is_err());
        }
        self.counted(position, child)
    }

    fn ending(&self, position: &Position) -> Outcome {
        let is_drawn = self.has_run_out(position) && self.has_move(position);
        if is_drawn { Outcome::Draw } else { Outcome::Loss(0) }
    }
}

impl Symmetric for Sparse {
    fn symmetries(&self) -> usize {
        1 + usize::from(self.mirrors)
    }

    fn image(&self, position: &Position, _: usize) -> Position {
        let pieces =
            position.pieces.iter().map(|&(square, piece)| (self.rules.board.mirror(square), piece));
        Position::new(pieces, position.to_move).with_counts(position.counts)
    }

    fn fixing(&self, position: &Position) -> Option<Self> {
        (self.class_size(position) > 1).then_some(Self { mirrors: false, ..*self })
    }
}

impl Form for Sparse {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn pack(&self, position: &Position) -> Position {
        position.clone()
    }

    fn unpack(&self, position: &Position) -> Position {
        position.clone()
    }

    fn must_capture(&self, position: &Position) -> bool {
        Self::must_capture(self, position)
    }

    fn is_threatened(&self, position: &Position) -> bool {
        self.must_capture(&Position { to_move: position.to_move.other(), ..position.clone() })
    }

    fn converts(position: &Position, chosen: &Move) -> bool {
        !chosen.taken().is_empty() || position.piece_on(chosen.ends().0).is_some_and(|it| !it.king)
    }

    fn slot(chosen: &Move) -> u16 {
        let (from, to) = chosen.ends();
        [from.row, from.column, to.row, to.column]
            .iter()
            .fold(0_u16, |slot, &it| slot.wrapping_mul(61).wrapping_add(it as u16))
    }

    fn put_in_order(moves: &mut [Move]) {
        moves.arrange_by(|chosen| {
            let (ends, mut taken) = chosen.effect();
            taken.reverse();
            (ends, taken)
        });
    }

    fn counts(position: &Position) -> [u32; 4] {
        let mut counts = [0; 4];
        position.pieces.iter().for_each(|placed| counts[placed.1.kind()] += 1);
        counts
    }

    fn heap_bytes(pieces: usize) -> usize {
        pieces * size_of::<(Square, Piece)>()
    }

    fn to_move(position: &Position) -> Side {
        position.to_move
    }

    fn visit_squares(&self, position: &Position, piece: Piece, visit: impl FnMut(u32)) {
        let matching = position.pieces.iter().filter(|placed| placed.1 == piece);
        matching.map(|placed| self.rules.board.index(placed.0) as u32).for_each(visit);
    }

    fn assemble(&self, pieces: &[(u32, Piece)], to_move: Side) -> Position {
        let placed =
            pieces.iter().map(|&(index, piece)| (self.rules.board.square(index.into()), piece));
        Position::new(placed, to_move)
    }

    fn with_each_route(self, each_route: bool) -> Self {
        Self { each_route, ..self }
    }

    fn visit_unsteps(&self, position: &Position, mut visit: impl FnMut(Position)) {
        let scene = Scene::new(&self.rules, position);
        for &(to, piece) in position.pieces.iter().filter(|at| at.1.side != position.to_move) {
            for direction in Rules::step_directions(piece) {
                for from in scene.empty_squares(to, direction.reverse(), piece, None) {
                    let parent = position.with_moved(to, from, piece);
                    if !self.must_capture(&parent) {
                        visit(parent);
                    }
                }
            }
        }
    }
}
