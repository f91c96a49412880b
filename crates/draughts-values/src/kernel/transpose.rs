//! Turns the results for 64 armies into one word of each of the other side's rows.

use foregone_core::bits::{Bits, Row, ones};

/// Up to this many bits are quicker to move one at a time.
const FEW_BITS: u32 = 160;
const FEW_ROWS: u32 = 32;

/// 64 rows, which are clear unless they are among those filled.
pub(super) struct Batch {
    rows: [Row; 64],
    filled: u64,
}

impl Batch {
    pub(super) const EMPTY: Self = Self { rows: [Row::EMPTY; 64], filled: 0 };

    #[inline(always)]
    pub(super) fn put<B: Bits>(&mut self, at: usize, bits: B) {
        self.rows[at % 64] = bits.row();
        self.filled |= u64::from(bits.any()) << (at % 64);
    }

    /// For bit `b` of row `r`, flips bit `r` in a word of `target[b]`. It leaves the batch clear.
    #[inline(always)]
    pub(super) fn flip_in<B: Bits>(&mut self, target: &mut [Row], word: usize) {
        if self.filled != 0 {
            self.empty_into::<B>(target, word % 8);
        }
    }

    #[inline(never)]
    fn empty_into<B: Bits>(&mut self, target: &mut [Row], word: usize) {
        B::enable(
            #[inline(always)]
            || {
                let (filled, word) = (std::mem::take(&mut self.filled), word % 8);
                let mut bits = if filled.count_ones() > FEW_ROWS { u32::MAX } else { 0 };
                for at in ones(if bits == 0 { filled } else { 0 }) {
                    bits += self.rows[at % 64].count();
                }
                if bits <= FEW_BITS {
                    for at in ones(filled) {
                        let row = std::mem::take(&mut self.rows[at % 64]);
                        let mut words = 0;
                        (0..8).for_each(|it| words |= u64::from(row.0[it] != 0) << it);
                        for from in ones(words) {
                            ones(row.0[from % 8])
                                .for_each(|bit| target[64 * from + bit].0[word] ^= 1 << at);
                        }
                    }
                    return;
                }
                self.exchange::<B, 32>();
                self.exchange::<B, 8>();
                self.exchange::<B, 2>();
                for (from, targets) in target.chunks_mut(64).enumerate() {
                    for (target, row) in targets.iter_mut().zip(&self.rows) {
                        target.0[word] ^= row.0[from % 8];
                    }
                }
                self.rows = [Row::EMPTY; 64];
            },
        );
    }

    /// Two of the six stages that transpose each word's square of 64 by 64 bits.
    #[inline(always)]
    fn exchange<B: Bits, const APART: usize>(&mut self) {
        #[inline(always)]
        fn swap<B: Bits>(low: B, high: B, apart: usize) -> (B, B) {
            let differ =
                (low.lowered(apart as u32) ^ high) & B::splat(u64::MAX / ((1 << apart) + 1));
            (low ^ differ.raised(apart as u32), high ^ differ)
        }
        let half = APART / 2;
        for rows in self.rows.chunks_exact_mut(2 * APART) {
            for at in 0..half {
                let (a, c) = swap(B::load(&rows[at]), B::load(&rows[at + APART]), APART);
                let (b, d) =
                    swap(B::load(&rows[at + half]), B::load(&rows[at + half + APART]), APART);
                let ((a, b), (c, d)) = (swap(a, b, half), swap(c, d, half));
                (rows[at], rows[at + half]) = (a.row(), b.row());
                (rows[at + APART], rows[at + half + APART]) = (c.row(), d.row());
            }
        }
    }
}
