//! The binary proof of a draughts position: a heading, and then lemmas that cite one another.
//! `docs/proofs.md` describes the bytes.

use std::io::{self, Read};

use foregone_draughts::{Board, Piece, Position, Side};
use serde::{Deserialize, Serialize};

use crate::Unreadable;

/// The first bytes. No text starts so.
pub const MAGIC: [u8; 8] = *b"\x89FGP\r\n\x1a\n";
/// The last byte.
pub const END: u8 = 0;
/// The most positions that one lemma has moves from, which bounds the memory of a check.
pub const MOST_POSITIONS: u64 = 1 << 23;
const VERSION: u32 = 2;
const MOST_BYTES: u64 = 1 << 28;

/// What a certificate claims. An unknown field may change that, so it is refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Heading {
    version: u32,
    /// The game's full name.
    pub game: String,
    /// `win`, `draw` or `loss`, for the side to move.
    pub value: String,
    /// The position.
    pub position: String,
}

/// What one side's strategy achieves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Aim {
    /// That side.
    pub side: Side,
    /// Whether it wins. Otherwise it does not lose.
    pub must_win: bool,
}

/// The number of each kind of piece, and the side to move.
pub type Table = ([u32; 4], Side);

/// One strategy, and the positions from which it achieves its aim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lemma {
    /// What it achieves.
    pub aim: Aim,
    /// The positions that it has moves from, for either side.
    pub positions: u64,
    /// Where it starts.
    pub claims: Vec<Position>,
    /// The claims of other lemmas at which its lines end.
    pub cites: Vec<Position>,
    /// The tables at which they end.
    pub tables: Vec<Table>,
    /// A number for each choice of its side, in the order in which a check meets them.
    pub choices: Vec<u8>,
}

/// Appends a number, in LEB128.
pub fn put_number(bytes: &mut Vec<u8>, number: u64) {
    let _ = leb128::write::unsigned(bytes, number);
}

/// Appends some bytes, after their number.
pub fn put_part(bytes: &mut Vec<u8>, part: &[u8]) {
    put_number(bytes, part.len() as u64);
    bytes.extend(part);
}

/// Appends a position.
pub fn put_position(bytes: &mut Vec<u8>, board: Board, position: &Position) {
    put_number(bytes, 2 * position.pieces().len() as u64 + position.to_move() as u64);
    let mut next = 0;
    for &(square, piece) in position.pieces() {
        put_number(bytes, 4 * (board.index(square) - next) + piece.kind() as u64);
        next = board.index(square) + 1;
    }
}

/// Takes a number from the front of some bytes.
pub fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    leb128::read::unsigned(bytes).ok()
}

/// The same for a legal position.
pub fn take_position(bytes: &mut &[u8], board: Board) -> Option<Position> {
    let (first, mut next) = (take_number(bytes)?, 0_u64);
    let pieces = take_many(bytes, first / 2, |bytes| {
        let number = take_number(bytes)?;
        let index = next.checked_add(number / 4).filter(|&it| it < board.squares())?;
        let (square, piece) = (board.square(index), Piece::ALL[number as usize % 4]);
        next = index + 1;
        (piece.king || !board.crowns(piece.side, square)).then_some((square, piece))
    })?;
    Some(Position::new(pieces, Side::BOTH[first as usize % 2]))
}

/// So many items, each of which takes a byte at least.
fn take_many<T>(
    bytes: &mut &[u8],
    count: u64,
    mut take: impl FnMut(&mut &[u8]) -> Option<T>,
) -> Option<Vec<T>> {
    (count <= bytes.len() as u64).then_some(())?;
    (0..count).map(|_| take(bytes)).collect()
}

/// Reads what [`put_part`] wrote.
pub fn read_part(input: &mut dyn Read) -> Result<Vec<u8>, Unreadable> {
    let fault = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Unreadable::Malformed("it is cut short".to_owned()),
        _ => Unreadable::Failed(error.to_string()),
    };
    let length = match leb128::read::unsigned(input) {
        Ok(length @ ..=MOST_BYTES) => length,
        Err(leb128::read::Error::IoError(error)) => return Err(fault(error)),
        _ => return Err(Unreadable::Malformed("a part of it is over 256 MiB".to_owned())),
    };
    let mut part = Vec::new();
    let read = input.take(length).read_to_end(&mut part).map_err(fault)?;
    if read as u64 == length { Ok(part) } else { Err(fault(io::ErrorKind::UnexpectedEof.into())) }
}

impl Heading {
    /// One in the format that this release writes.
    pub fn new(game: String, position: String, value: &str) -> Self {
        Self { version: VERSION, game, value: value.to_owned(), position }
    }

    /// The start of a file.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        put_part(
            &mut bytes,
            &serde_json::to_vec(self).unwrap_or_else(|_| unreachable!("every key is text")),
        );
        bytes
    }

    /// Reads what follows [`MAGIC`].
    pub fn read(input: &mut dyn Read) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Label {
            version: u32,
        }
        let (part, malformed) =
            (read_part(input)?, |it: serde_json::Error| Unreadable::Malformed(it.to_string()));
        match serde_json::from_slice(&part).map_err(malformed)? {
            Label { version: VERSION } => serde_json::from_slice(&part).map_err(malformed),
            Label { version } => Err(Unreadable::TooNew(version)),
        }
    }
}

impl Lemma {
    /// Its part of a file.
    pub fn bytes(&self, board: Board) -> Vec<u8> {
        let (mut body, mut bytes) =
            (vec![2 * u8::from(self.aim.must_win) + self.aim.side as u8], Vec::new());
        put_number(&mut body, self.positions);
        for positions in [&self.claims, &self.cites] {
            put_number(&mut body, positions.len() as u64);
            positions.iter().for_each(|it| put_position(&mut body, board, it));
        }
        put_number(&mut body, self.tables.len() as u64);
        for (counts, side) in &self.tables {
            put_number(
                &mut body,
                2 * counts.iter().fold(0, |all, &it| 16 * all + u64::from(it)) + *side as u64,
            );
        }
        body.extend(&self.choices);
        put_part(&mut bytes, &body);
        bytes
    }

    /// Reads the next, unless the file ends here.
    pub fn read(input: &mut dyn Read, board: Board) -> Result<Option<Self>, Unreadable> {
        let part = read_part(input)?;
        let parse = || {
            Self::parse(&part, board)
                .ok_or_else(|| Unreadable::Malformed("a lemma is garbled".to_owned()))
        };
        (!part.is_empty()).then(parse).transpose()
    }

    fn parse(mut bytes: &[u8], board: Board) -> Option<Self> {
        let bytes = &mut bytes;
        let first = take_number(bytes).filter(|&it| it < 4)?;
        let aim = Aim { side: Side::BOTH[first as usize % 2], must_win: first > 1 };
        let positions = take_number(bytes).filter(|&it| it <= MOST_POSITIONS)?;
        let mut list = || {
            take_number(bytes)
                .and_then(|count| take_many(bytes, count, |it| take_position(it, board)))
        };
        let (claims, cites, count) = (list()?, list()?, take_number(bytes)?);
        let tables = take_many(bytes, count, |bytes| {
            let number = take_number(bytes).filter(|&it| it < 1 << 17)? as u32;
            Some(([13, 9, 5, 1].map(|shift| number >> shift & 15), Side::BOTH[number as usize % 2]))
        })?;
        Some(Self { aim, positions, claims, cites, tables, choices: bytes.to_vec() })
    }
}
