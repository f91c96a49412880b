//! Positions and moves. The rules of movement are those of cozy-chess.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use cozy_chess::{
    BitBoard, Board, CastleRights, Color, File, Move, Piece, Rank, Square, get_pawn_attacks,
};
use foregone_core::counting::{Counted, Left, NO_LIMIT};
use foregone_core::{Game, Names, Outcome, Symmetric, TooManyMoves, Visit, Visited};

/// The plies with no capture or move of a pawn that draw under the fifty-move rule.
const FIFTY_MOVES: u32 = 100;

/// Chess. Endless play is a draw, which covers repetition and dead positions.
#[derive(Clone, Copy, Debug)]
pub struct Chess {
    /// Whether the fifty-move rule holds.
    pub has_rule: bool,
}

/// A king, a piece or a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Man {
    /// What it is.
    pub piece: Piece,
    /// Whose it is.
    pub color: Color,
}

impl Man {
    /// As in a FEN.
    pub fn letter(self) -> char {
        let letter = char::from(self.piece);
        if self.color == Color::White { letter.to_ascii_uppercase() } else { letter }
    }

    /// Such as `white rook`.
    pub fn name(self) -> String {
        format!("{} {}", Chess::SIDES[self.color as usize], piece_name(self.piece))
    }
}

pub(crate) fn piece_name(piece: Piece) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][piece as usize]
}

/// A legal position.
#[derive(Clone, Debug)]
pub struct Position {
    /// The men and their rights.
    pub board: Board,
    /// The board names a file after every double step, and this only if the pawn can be taken.
    en_passant: Option<File>,
    /// Whether its count of quiet plies can draw the game, and so is part of its identity.
    is_counted: bool,
}

impl Position {
    /// That of a board, with no fifty-move rule.
    pub fn new(board: Board) -> Self {
        let can_take = |&file: &File| {
            let mover = board.side_to_move();
            let to = Square::new(file, Rank::Sixth.relative_to(mover));
            let takers = get_pawn_attacks(to, !mover) & board.colored_pieces(mover, Piece::Pawn);
            takers.into_iter().any(|from| board.is_legal(Move { from, to, promotion: None }))
        };
        Self { en_passant: board.en_passant().filter(can_take), board, is_counted: false }
    }

    /// The start of a game.
    pub fn start() -> Self {
        Self::new(Board::startpos())
    }

    /// The side to move.
    pub fn to_move(&self) -> Color {
        self.board.side_to_move()
    }

    /// The man on a square.
    pub fn man_on(&self, square: Square) -> Option<Man> {
        Some(Man { piece: self.board.piece_on(square)?, color: self.board.color_on(square)? })
    }

    /// The number of men, with the kings.
    pub fn men(&self) -> u32 {
        self.board.occupied().len()
    }

    /// The square of the mover's king, if that is in check.
    pub fn checked_king(&self) -> Option<Square> {
        (!self.board.checkers().is_empty()).then(|| self.board.king(self.to_move()))
    }

    /// The square that a pawn has just passed, if it can be taken there.
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant.map(|file| Square::new(file, Rank::Sixth.relative_to(self.to_move())))
    }

    /// The squares of the rooks that may still castle.
    pub fn castling_rooks(&self) -> BitBoard {
        let of_side = |color: Color| {
            let CastleRights { short, long } = *self.board.castle_rights(color);
            short
                .into_iter()
                .chain(long)
                .map(move |file| Square::new(file, Rank::First.relative_to(color)))
        };
        Color::ALL.into_iter().flat_map(of_side).collect()
    }

    /// The plies since the last capture or move of a pawn, up to 100.
    pub fn quiet_plies(&self) -> u32 {
        self.board.halfmove_clock().into()
    }

    /// Where the man that makes a move ends. A castling is held as the king taking its own rook.
    pub fn landing(&self, chosen: Move) -> Square {
        match self.is_castling(chosen) {
            true => Square::new(
                if chosen.to > chosen.from { File::G } else { File::C },
                chosen.to.rank(),
            ),
            false => chosen.to,
        }
    }

    pub(crate) fn is_castling(&self, chosen: Move) -> bool {
        self.board.colors(self.to_move()).has(chosen.to)
    }

    /// Whether a move takes a man.
    pub fn is_capture(&self, chosen: Move) -> bool {
        let is_pawn = self.board.pieces(Piece::Pawn).has(chosen.from);
        self.board.colors(!self.to_move()).has(chosen.to)
            || (is_pawn && chosen.from.file() != chosen.to.file())
    }

    /// Whether the side to move is mated.
    pub fn is_mate(&self) -> bool {
        !self.board.checkers().is_empty() && !self.board.generate_moves(|_| true)
    }

    #[inline]
    fn has_run_out(&self) -> bool {
        self.is_counted && self.quiet_plies() >= FIFTY_MOVES
    }

    fn identity(&self) -> impl Ord {
        let pieces = Piece::ALL.map(|piece| self.board.pieces(piece).0);
        (
            pieces,
            self.board.colors(Color::White).0,
            self.castling_rooks().0,
            self.to_move() as u8,
            self.en_passant,
            self.is_counted.then(|| self.quiet_plies()),
        )
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.board.hash_without_ep() == other.board.hash_without_ep() && self.cmp(other).is_eq()
    }
}

impl Eq for Position {}

impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.board.hash_without_ep());
    }
}

impl Chess {
    /// The game's name.
    pub const NAME: &str = "chess";
    /// The names of the sides.
    pub const SIDES: [&str; 2] = ["white", "black"];
    /// Chess with no fifty-move rule.
    pub const PLAIN: Self = Self { has_rule: false };

    /// Its name, and its rules in a sentence.
    pub fn names(self) -> Names {
        let (option, rule) = match self.has_rule {
            true => (",draws=fifty", "so are 50 moves a side with no capture or move of a pawn"),
            false => ("", "the fifty-move rule is ignored"),
        };
        let rules = format!("Chess: mate wins; stalemate and endless play are draws; {rule}.");
        Names::new([(); 2].map(|()| format!("{}{option}", Self::NAME)), rules)
    }

    /// A position as this game has it.
    pub fn adopt(self, position: Position) -> Position {
        Position { is_counted: self.has_rule, ..position }
    }
}

impl Counted for Chess {
    fn plain(&self) -> Self {
        Self::PLAIN
    }

    fn uncounted(&self, position: &Position) -> Position {
        Self::PLAIN.adopt(position.clone())
    }

    fn left(&self, position: &Position) -> Left {
        let spent = if position.is_counted { position.quiet_plies() } else { 0 };
        [self.least_limit().saturating_sub(spent), NO_LIMIT, NO_LIMIT]
    }

    fn resets(&self, _: &Position, child: &Position) -> [bool; 3] {
        [child.quiet_plies() == 0; 3]
    }

    fn least_limit(&self) -> u32 {
        if self.has_rule { FIFTY_MOVES } else { NO_LIMIT }
    }
}

impl Game for Chess {
    type Position = Position;
    type Move = Move;

    #[inline]
    fn visit_moves(&self, position: &Position, mut visit: impl Visit<Move>) -> Visited {
        if !position.has_run_out() {
            position
                .board
                .generate_moves(|moves| moves.into_iter().try_for_each(&mut visit).is_break());
        }
        Ok(())
    }

    #[inline]
    fn play(&self, position: &Position, chosen: &Move) -> Position {
        let mut board = position.board.clone();
        board.play_unchecked(*chosen);
        Position { is_counted: position.is_counted, ..Position::new(board) }
    }

    fn ending(&self, position: &Position) -> Outcome {
        if position.is_mate() { Outcome::Loss(0) } else { Outcome::Draw }
    }

    #[inline]
    fn count_moves(&self, position: &Position) -> Result<u64, TooManyMoves> {
        let mut count = 0;
        position.board.generate_moves(|moves| {
            count += moves.len() as u64;
            false
        });
        Ok(if position.has_run_out() { 0 } else { count })
    }
}

/// Castling and pawns leave the game as a whole with no symmetry. Its tables have their own.
impl Symmetric for Chess {}
