//! Turns any arrangement of men into a legal position, or says why it is none.

use cozy_chess::{
    BitBoard, BoardBuilder, Color, File, Piece, Rank, Square, get_bishop_moves, get_king_moves,
    get_knight_moves, get_pawn_attacks, get_rook_moves,
};

use crate::game::{Chess, Man, Position};

/// An arrangement that has not been checked.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The man on each square.
    pub men: [Option<Man>; 64],
    /// The side to move.
    pub to_move: Color,
    /// The corners whose rooks may castle.
    pub castling: BitBoard,
    /// The square that a pawn has just passed.
    pub en_passant: Option<Square>,
    /// The plies since a capture or a move of a pawn.
    pub quiet_plies: u8,
}

/// Why an arrangement is no position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    /// A side has so many kings.
    Kings(Color, u32),
    /// The kings are neighbours.
    KingsTouch,
    /// A pawn is on the first or the last rank.
    Pawn(Square),
    /// A side has more than its eight pawns could have become.
    TooMany(Color),
    /// The side that has just moved is in check from a square.
    LeftInCheck(Color, Square),
    /// The mover is in check from three men.
    TripleCheck(Color),
    /// The rook of a corner, or its king, is not at home.
    Castling(Square),
    /// No pawn can just have passed a square.
    EnPassant(Square),
}

impl Illegal {
    /// The cause and the fix.
    pub fn in_words(self) -> [String; 2] {
        let side = |color: Color| Chess::SIDES[color as usize];
        let (cause, fix) = match self {
            Self::Kings(color, 0) => (
                format!("there is no {} king", side(color)),
                "give each side one king; White's men are the capitals",
            ),
            Self::Kings(color, kings) => (
                format!("there are {kings} {} kings", side(color)),
                "give each side one king; a knight is N",
            ),
            Self::KingsTouch => {
                ("the kings stand next to each other".to_owned(), "move one king away")
            }
            Self::Pawn(square) => (
                format!("a pawn cannot stand on {square}"),
                "put it on ranks 2 to 7, or promote it",
            ),
            Self::TooMany(color) => (
                format!("{} has more pawns and promoted pieces than eight", side(color)),
                "remove some",
            ),
            Self::LeftInCheck(color, from) => (
                format!(
                    "the {} king is in check from {from}, but it is not that side's turn",
                    side(color)
                ),
                "give the turn to the side in check, or move the king",
            ),
            Self::TripleCheck(color) => (
                format!(
                    "the {} king is in check from more than two men, which no move can bring about",
                    side(color)
                ),
                "move one of them",
            ),
            Self::Castling(corner) => (
                format!(
                    "castling with {corner} needs a rook there and its king on {}",
                    Square::new(File::E, corner.rank())
                ),
                "drop that right; write - for none",
            ),
            Self::EnPassant(square) => (
                format!("no pawn can just have passed {square}"),
                "check the side to move, or write - for no en passant",
            ),
        };
        [cause, fix.to_owned()]
    }
}

/// The squares that a man attacks.
#[inline(always)]
pub fn attacks(man: Man, from: Square, occupied: BitBoard) -> BitBoard {
    match man.piece {
        Piece::Pawn => get_pawn_attacks(from, man.color),
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_moves(from, occupied),
        Piece::Rook => get_rook_moves(from, occupied),
        Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        Piece::King => get_king_moves(from),
    }
}

impl Setup {
    /// An empty board.
    pub fn new(to_move: Color) -> Self {
        Self {
            men: [None; 64],
            to_move,
            castling: BitBoard::EMPTY,
            en_passant: None,
            quiet_plies: 0,
        }
    }

    /// The arrangement of a position.
    pub fn of(position: &Position) -> Self {
        Self {
            men: Square::ALL.map(|square| position.man_on(square)),
            to_move: position.to_move(),
            castling: position.castling_rooks(),
            en_passant: position.en_passant(),
            quiet_plies: position.quiet_plies() as u8,
        }
    }

    /// Whether a corner's rook and its king are at home.
    pub(crate) fn could_castle(&self, corner: Square) -> bool {
        let color = if corner.rank() == Rank::First { Color::White } else { Color::Black };
        let has = |file: File, piece: Piece| {
            self.men[Square::new(file, corner.rank()) as usize] == Some(Man { piece, color })
        };
        BitBoard::CORNERS.has(corner)
            && has(corner.file(), Piece::Rook)
            && has(File::E, Piece::King)
    }

    /// The position. It need not be one that a game can reach, as problems often are not.
    pub fn check(&self) -> Result<Position, Illegal> {
        self.check_men()?;
        let mut builder = BoardBuilder::empty();
        builder.board = self.men.map(|man| man.map(|man| (man.piece, man.color)));
        (builder.side_to_move, builder.halfmove_clock) = (self.to_move, self.quiet_plies.min(100));
        for corner in self.castling {
            let rook = self.men[corner as usize].filter(|_| self.could_castle(corner));
            let rights = builder.castle_rights_mut(rook.ok_or(Illegal::Castling(corner))?.color);
            *(if corner.file() == File::A { &mut rights.long } else { &mut rights.short }) =
                Some(corner.file());
        }
        if let Some(passed) = self.en_passant {
            let before = self.before_double_step(passed);
            before.filter(|it| it.check_men().is_ok()).ok_or(Illegal::EnPassant(passed))?;
            builder.en_passant = Some(passed);
        }
        let board = builder.build();
        Ok(Position::new(
            board.unwrap_or_else(|_| unreachable!("each of its rules has been checked")),
        ))
    }

    fn before_double_step(&self, passed: Square) -> Option<Self> {
        let pawn = Man { piece: Piece::Pawn, color: !self.to_move };
        let [from, middle, to] = [Rank::Second, Rank::Third, Rank::Fourth]
            .map(|rank| Square::new(passed.file(), rank.relative_to(pawn.color)) as usize);
        let fits = passed as usize == middle
            && [from, middle, to].map(|it| self.men[it]) == [None, None, Some(pawn)];
        let mut before = Self { to_move: pawn.color, ..self.clone() };
        before.men.swap(from, to);
        fits.then_some(before)
    }

    fn check_men(&self) -> Result<(), Illegal> {
        let mut boards = [[BitBoard::EMPTY; 6]; 2];
        for (square, man) in Square::ALL.into_iter().zip(self.men) {
            if let Some(Man { piece, color }) = man {
                boards[color as usize][piece as usize] |= square.bitboard();
            }
        }
        let mut kings = [Square::A1; 2];
        for (color, [pawns, knights, bishops, rooks, queens, king]) in
            Color::ALL.into_iter().zip(boards)
        {
            let only = king.next_square().filter(|_| king.len() == 1);
            kings[color as usize] = only.ok_or(Illegal::Kings(color, king.len()))?;
            let extra = [(knights, 2), (bishops, 2), (rooks, 2), (queens, 1)]
                .map(|(men, usual)| men.len().saturating_sub(usual));
            if let Some(square) =
                (pawns & (Rank::First.bitboard() | Rank::Eighth.bitboard())).next_square()
            {
                return Err(Illegal::Pawn(square));
            } else if pawns.len() + extra.iter().sum::<u32>() > 8 {
                return Err(Illegal::TooMany(color));
            }
        }
        let occupied = boards.as_flattened().iter().fold(BitBoard::EMPTY, |all, &some| all | some);
        let checkers = |color: Color| {
            let by = |piece: Piece| {
                attacks(Man { piece, color }, kings[color as usize], occupied)
                    & boards[!color as usize][piece as usize]
            };
            Piece::ALL.into_iter().fold(BitBoard::EMPTY, |all, piece| all | by(piece))
        };
        match checkers(!self.to_move).next_square() {
            _ if get_king_moves(kings[0]).has(kings[1]) => Err(Illegal::KingsTouch),
            Some(from) => Err(Illegal::LeftInCheck(!self.to_move, from)),
            None if checkers(self.to_move).len() > 2 => Err(Illegal::TripleCheck(self.to_move)),
            None => Ok(()),
        }
    }
}
