//! A board's masks and lines. The usual board has them as constants.

use foregone_core::Word;
use foregone_grid::{Keys, Plain, Shape, shapes};

/// The size of a board, and its masks.
pub(super) struct Frame<W> {
    pub(super) width: u32,
    pub(super) height: u32,
    /// Every cell.
    pub(super) cells: W,
    pub(super) bottom_row: W,
    /// The top row, and every second row below it.
    pub(super) upper_rows: W,
    /// Whether swapping left and right is a symmetry.
    pub(super) has_mirror: bool,
}

/// The bits of one board.
pub(super) trait Layout: Send + 'static {
    /// What holds them.
    type Word: Word;

    fn frame(&self) -> &Frame<Self::Word>;
    /// How many lines pass through a bit, up to 15.
    fn merit(&self, bit: u32) -> u32;
    /// The bits that would complete a line of some pieces. Those that are not empty cells mean nothing.
    fn threats(&self, pieces: Self::Word) -> Self::Word;
    fn has_line(&self, pieces: Self::Word) -> bool;

    /// A key with its columns in the opposite order.
    #[inline(always)]
    fn mirrored(&self, key: Self::Word) -> Self::Word {
        let stride = self.frame().height + 1;
        let column = !(!Self::Word::EMPTY << stride);
        (0..self.frame().width)
            .fold(Self::Word::EMPTY, |image, x| image << stride | key >> (x * stride) & column)
    }
}

#[inline(always)]
fn threats_of_four<W: Word>(pieces: W, height: u32) -> W {
    let mut threats = pieces << 1 & pieces << 2 & pieces << 3;
    for step in [height, height + 1, height + 2] {
        let (two_before, two_after) =
            (pieces << step & pieces << (2 * step), pieces >> step & pieces >> (2 * step));
        threats |= two_before & (pieces << (3 * step) | pieces >> step)
            | two_after & (pieces >> (3 * step) | pieces << step);
    }
    threats
}

#[inline(always)]
fn has_four<W: Word>(pieces: W, height: u32) -> bool {
    let fours = |step: u32| {
        let pairs = pieces & pieces >> step;
        pairs & pairs >> (2 * step)
    };
    (fours(1) | fours(height) | fours(height + 1) | fours(height + 2)).any()
}

/// Four in a row on 7x6.
pub(super) struct Standard;

impl Layout for Standard {
    type Word = u64;

    #[inline(always)]
    fn frame(&self) -> &Frame<u64> {
        const BOTTOM_ROW: u64 = ((1 << 49) - 1) / 0x7f;
        &Frame {
            width: 7,
            height: 6,
            cells: BOTTOM_ROW * 0b11_1111,
            bottom_row: BOTTOM_ROW,
            upper_rows: BOTTOM_ROW * 0b10_1010,
            has_mirror: true,
        }
    }

    #[inline(always)]
    fn merit(&self, bit: u32) -> u32 {
        const LINES: [[u8; 7]; 4] = [
            [3, 4, 5, 5, 4, 3, 0],
            [4, 6, 8, 8, 6, 4, 0],
            [5, 8, 11, 11, 8, 5, 0],
            [7, 10, 13, 13, 10, 7, 0],
        ];
        const BY_BIT: [[u8; 7]; 10] = [
            LINES[0], LINES[1], LINES[2], LINES[3], LINES[2], LINES[1], LINES[0], [0; 7], [0; 7],
            [0; 7],
        ];
        BY_BIT.as_flattened()[bit as usize % 64].into()
    }

    #[inline(always)]
    fn threats(&self, pieces: u64) -> u64 {
        threats_of_four(pieces, 6)
    }

    #[inline(always)]
    fn has_line(&self, pieces: u64) -> bool {
        has_four(pieces, 6)
    }
}

/// Any lines on any rectangle.
pub(super) struct AnyLayout<W> {
    frame: Frame<W>,
    merits: [u8; 128],
    /// Whether the lines are all the straight fours, which need no `shapes`.
    has_fours: bool,
    shapes: Vec<Shape<W>>,
}

impl<W: Word> AnyLayout<W> {
    pub(super) fn new(game: &Plain, keys: &Keys) -> Self {
        let (rules, board) = (game.rules(), &game.rules().board);
        let [width, height] = board.size.unwrap_or_default().map(|side| side as i64);
        let rows = |is_wanted: &dyn Fn(i64) -> bool| {
            let cells = board.cells().filter(|&cell| is_wanted(board.place(cell)[1]));
            cells.fold(W::EMPTY, |bits, cell| bits | W::bit(keys.bit(cell)))
        };
        let mirror = board
            .cells()
            .filter_map(|cell| board.at([width - 1 - board.place(cell)[0], board.place(cell)[1]]));
        let mut merits = [0; 128];
        for bit in rules.lines.iter().flatten().map(|&cell| keys.bit(cell) as usize) {
            merits[bit] = 15.min(merits[bit] + 1);
        }
        Self {
            frame: Frame {
                width: width as u32,
                height: height as u32,
                cells: rows(&|_| true),
                bottom_row: rows(&|y| y == 0),
                upper_rows: rows(&|y| (height - y) % 2 == 1),
                has_mirror: game.maps().contains(&mirror.collect()),
            },
            merits,
            has_fours: rules.line == 4
                && rules.listed_lines.is_none()
                && !board.wraps[0]
                && 3 * (height as u32 + 2) < W::BITS,
            shapes: shapes(game, keys),
        }
    }

    pub(super) fn is_standard(&self) -> bool {
        self.has_fours && [self.frame.width, self.frame.height] == [7, 6]
    }
}

impl<W: Word> Layout for AnyLayout<W> {
    type Word = W;

    #[inline(always)]
    fn frame(&self) -> &Frame<W> {
        &self.frame
    }

    #[inline(always)]
    fn merit(&self, bit: u32) -> u32 {
        self.merits[bit as usize % 128].into()
    }

    #[inline(always)]
    fn threats(&self, pieces: W) -> W {
        if self.has_fours {
            threats_of_four(pieces, self.frame.height)
        } else {
            threats_by_shape(&self.shapes, pieces)
        }
    }

    #[inline(always)]
    fn has_line(&self, pieces: W) -> bool {
        let made = |shape: &Shape<W>| {
            shape
                .offsets
                .iter()
                .fold(pieces & shape.starts, |made, &offset| made & pieces >> offset)
        };
        if self.has_fours {
            has_four(pieces, self.frame.height)
        } else {
            self.shapes.iter().any(|shape| made(shape).any())
        }
    }
}

fn threats_by_shape<W: Word>(shapes: &[Shape<W>], pieces: W) -> W {
    let mut threats = W::EMPTY;
    for Shape { starts, offsets } in shapes {
        let (mut whole, mut nearly) = (*starts & pieces, *starts);
        for &offset in offsets {
            (whole, nearly) = (whole & pieces >> offset, whole | nearly & pieces >> offset);
        }
        threats |= offsets.iter().fold(nearly, |cells, &offset| cells | nearly << offset);
    }
    threats
}
