//! A rank for each kind of piece, which together find a position in a sheet.

use foregone_draughts::{Piece, Side};

/// Each word holds Black's rank in its low half. An array would be slower: changing one entry and
/// then copying the whole makes the processor wait for its stores.
#[derive(Clone, Copy)]
pub(super) struct Ranks {
    men: u64,
    kings: u64,
}

impl Ranks {
    /// The ranks of Black's and White's men and kings.
    #[inline(always)]
    pub(super) fn new(men: [u32; 2], kings: [u32; 2]) -> Self {
        let pack = |[black, white]: [u32; 2]| u64::from(white) << 32 | u64::from(black);
        Self { men: pack(men), kings: pack(kings) }
    }

    #[inline(always)]
    pub(super) fn of(self, piece: Piece) -> u32 {
        ((if piece.king { self.kings } else { self.men }) >> (32 * piece.side as u32)) as u32
    }

    /// The same ranks but for one.
    #[inline(always)]
    pub(super) fn with(self, piece: Piece, rank: u32) -> Self {
        let change = u64::from(self.of(piece) ^ rank) << (32 * piece.side as u32);
        let (men, kings) = if piece.king { (0, change) } else { (change, 0) };
        Self { men: self.men ^ men, kings: self.kings ^ kings }
    }

    /// The place in an array with a stride for each kind of piece.
    #[inline(always)]
    pub(super) fn offset(self, strides: &[usize; 4]) -> usize {
        let term = |piece: Piece| strides[piece.kind()] * self.of(piece) as usize;
        let both = |side: Side| term(Piece::man(side)) + term(Piece::king(side));
        both(Side::Black) + both(Side::White)
    }
}

/// Takes the stride of one kind of piece out of `strides`, and leaves 0.
#[inline(always)]
pub(super) fn split_stride(strides: &[usize; 4], piece: Piece) -> (usize, [usize; 4]) {
    let kept = |kind: usize| if kind == piece.kind() { 0 } else { strides[kind] };
    (strides[piece.kind()], [kept(0), kept(1), kept(2), kept(3)])
}
