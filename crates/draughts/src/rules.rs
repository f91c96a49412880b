//! The rules in which the variants differ.
//!
//! In all of them capture is compulsory, a capture must be finished, taken pieces stay until the
//! move ends and cannot be jumped twice, and a side with no move loses.

use crate::board::{Board, Direction, Piece, Side};
use crate::draws::{Draws, OFFICIAL};

/// Which capture must be played when there is a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    /// Any.
    Free,
    /// One that takes the most pieces.
    Most,
    /// The most pieces, then the most kings.
    MostKings,
    /// The most pieces, then with a king, then the most kings, then a king earliest.
    KingFirst,
}

/// What a man does on reaching the last row in the middle of a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastRow {
    /// It is crowned and the move ends.
    Stop,
    /// It goes on as a man, and is crowned only if it ends there.
    Man,
    /// It is crowned and goes on as a king.
    King,
}

/// How squares are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    /// From 1, in reading order.
    Numeric,
    /// From 1 at the bottom right, so that White starts on the low numbers.
    Reversed,
    /// `a1` is the bottom left.
    Algebraic,
}

/// One game of the draughts family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The variant that these rules were made from.
    pub variant: &'static str,
    /// The board.
    pub board: Board,
    /// Whether men capture backwards too.
    pub backward_capture: bool,
    /// Whether kings move and capture at any distance.
    pub flying_kings: bool,
    /// Whether men may capture kings.
    pub men_take_kings: bool,
    /// Which capture must be played.
    pub priority: Priority,
    /// What a capturing man does on the last row.
    pub last_row: LastRow,
    /// Who moves first from the start.
    pub first: Side,
    /// How squares are written.
    pub numbering: Numbering,
    /// The moves that each side may make in a row with no capture, before the game is drawn.
    pub draw_after: Option<u64>,
    /// In place of that, a federation's drawing rule.
    pub draws: Option<&'static Draws>,
}

const fn square_board(side: u32, dark_corner: bool) -> Board {
    Board { width: side, height: side, dark_corner }
}

const CHECKERS: Rules = Rules {
    variant: "checkers",
    board: square_board(8, true),
    backward_capture: false,
    flying_kings: false,
    men_take_kings: true,
    priority: Priority::Free,
    last_row: LastRow::Stop,
    first: Side::Black,
    numbering: Numbering::Numeric,
    draw_after: None,
    draws: None,
};

const INTERNATIONAL: Rules = Rules {
    variant: "international",
    board: square_board(10, true),
    backward_capture: true,
    flying_kings: true,
    priority: Priority::Most,
    last_row: LastRow::Man,
    first: Side::White,
    ..CHECKERS
};

const BRAZILIAN: Rules = Rules {
    variant: "brazilian",
    board: square_board(8, true),
    numbering: Numbering::Algebraic,
    ..INTERNATIONAL
};

const RUSSIAN: Rules =
    Rules { variant: "russian", priority: Priority::Free, last_row: LastRow::King, ..BRAZILIAN };

const POOL: Rules = Rules {
    variant: "pool",
    backward_capture: true,
    flying_kings: true,
    last_row: LastRow::Man,
    ..CHECKERS
};

const ITALIAN: Rules = Rules {
    variant: "italian",
    board: square_board(8, false),
    men_take_kings: false,
    priority: Priority::KingFirst,
    first: Side::White,
    ..CHECKERS
};

const SPANISH: Rules = Rules {
    variant: "spanish",
    board: square_board(8, false),
    flying_kings: true,
    priority: Priority::MostKings,
    first: Side::White,
    numbering: Numbering::Reversed,
    ..CHECKERS
};

const CANADIAN: Rules =
    Rules { variant: "canadian", board: square_board(12, true), ..INTERNATIONAL };

/// The named variants. Boards, first moves and numbering follow the PDN standard's game types.
pub const VARIANTS: [Rules; 8] =
    [CHECKERS, INTERNATIONAL, RUSSIAN, BRAZILIAN, POOL, ITALIAN, SPANISH, CANADIAN];

/// A finished capture, as far as priority cares.
#[derive(Clone, Copy)]
pub struct Haul {
    /// The pieces taken.
    pub pieces: u32,
    /// The kings among them.
    pub kings: u32,
    /// Whether a king took them.
    pub by_king: bool,
}

impl Rules {
    /// The same game with no drawing rule.
    #[must_use]
    pub fn unlimited(self) -> Self {
        Self { draw_after: None, draws: None, ..self }
    }

    /// Its drawing rule, of either kind.
    #[inline]
    pub fn drawing(&self) -> Option<Draws> {
        self.draws.copied().or(self.draw_after.map(Draws::without_capture))
    }

    /// The same game under its federation's drawing rule, if it has one.
    pub fn official(self) -> Option<Self> {
        let draws = OFFICIAL.iter().find(|it| it.variant == self.variant)?;
        Some(Self { draws: Some(draws), ..self.unlimited() })
    }

    /// Whether another game has the same moves from every position, whatever it calls them.
    pub fn plays_as(&self, other: &Self) -> bool {
        let Self { variant, first, numbering, .. } = *self;
        *self == Self { variant, first, numbering, ..*other }
    }

    /// The directions in which a piece captures.
    #[inline(always)]
    pub fn capture_directions(&self, piece: Piece) -> &'static [Direction] {
        match piece.side {
            _ if piece.king || self.backward_capture => &Direction::ALL,
            Side::Black => &Direction::ALL[..2],
            Side::White => &Direction::ALL[2..],
        }
    }

    /// The directions in which a piece moves without capturing.
    #[inline(always)]
    pub fn step_directions(piece: Piece) -> &'static [Direction] {
        CHECKERS.capture_directions(piece)
    }

    /// Whether a piece moves and captures at a distance.
    #[inline(always)]
    pub fn flies(&self, piece: Piece) -> bool {
        piece.king && self.flying_kings
    }

    /// Whether `hunter` may take `prey`.
    #[inline(always)]
    pub fn may_take(&self, hunter: Piece, prey: Piece) -> bool {
        hunter.side != prey.side && (hunter.king || !prey.king || self.men_take_kings)
    }

    /// What a piece is as it goes on capturing from a landing square, or none if it must stop.
    #[inline(always)]
    pub fn goes_on_as(&self, piece: Piece, on_last_row: bool) -> Option<Piece> {
        match self.last_row {
            _ if piece.king || !on_last_row => Some(piece),
            LastRow::Stop => None,
            LastRow::Man => Some(piece),
            LastRow::King => Some(Piece::king(piece.side)),
        }
    }

    /// Whether priority looks at kings, and so may choose between captures of one length.
    #[inline(always)]
    pub fn ranks_kings(&self) -> bool {
        matches!(self.priority, Priority::MostKings | Priority::KingFirst)
    }

    /// Only the captures of the highest rank are legal.
    ///
    /// Under [`Priority::KingFirst`], the order in which kings are taken breaks a tie.
    #[inline(always)]
    pub fn rank(&self, haul: Haul) -> u64 {
        let (pieces, kings) = (u64::from(haul.pieces) << 33, u64::from(haul.kings));
        match self.priority {
            Priority::Free => 0,
            Priority::Most => pieces,
            Priority::MostKings => pieces | kings,
            Priority::KingFirst => pieces | u64::from(haul.by_king) << 32 | kings,
        }
    }
}
