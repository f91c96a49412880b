//! The table of bounds that the search has proved.
//!
//! No two positions can be confused. Multiplying by an odd number permutes the keys. The top bits
//! of the product choose a pair of entries, and an entry holds all the bits that remain.

use foregone_core::simd::prefetch;
use foregone_core::{Pages, Stop, Word};

/// An entry is the low bits of the product, then 4 bits each of work and column, and two scores.
const DATA_BITS: u32 = 24;
/// The table starts small enough for the cache, and grows as the work does.
const LEAST_INDEX_BITS: u32 = 16;
const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;

/// What is known of a position. All zeros say nothing, so an empty entry may match any key.
#[derive(Clone, Copy)]
pub(super) struct Known(u32);

impl Known {
    /// `column` counts from 1, and is 0 for none.
    #[inline(always)]
    pub(super) fn new([least, most]: [i32; 2], column: u32, nodes: u64) -> Self {
        let work = ((nodes + 1).ilog2()).min(15);
        Self(work << 20 | column << 16 | ((least + 128) as u32) << 8 | (127 - most) as u32)
    }

    #[inline(always)]
    pub(super) fn least(self) -> i32 {
        (self.0 >> 8 & 0xff) as i32 - 128
    }

    #[inline(always)]
    pub(super) fn most(self) -> i32 {
        127 - (self.0 & 0xff) as i32
    }

    /// The column of the move that proved the lower bound.
    #[inline(always)]
    pub(super) fn column(self) -> u32 {
        self.0 >> 16 & 15
    }

    #[inline(always)]
    fn work(self) -> u32 {
        self.0 >> 20 & 15
    }
}

pub(super) struct Memory<W> {
    pairs: Pages<[W; 2]>,
    key_bits: u32,
    index_bits: u32,
    most_index_bits: u32,
    stores: u64,
}

impl<W: Word> Memory<W> {
    pub(super) const MOST_KEY_BITS: u32 = W::BITS - DATA_BITS + LEAST_INDEX_BITS;

    pub(super) fn new(key_bits: u32, most_bytes: u64) -> Result<Self, Stop> {
        // While it grows, it holds a table a quarter of the size as well.
        let most_pairs = most_bytes / 5 * 4 / size_of::<[W; 2]>() as u64;
        if most_pairs < 1 << LEAST_INDEX_BITS {
            return Err(Stop::OutOfMemory);
        }
        let key_bits = key_bits.max(32);
        let (pairs, most_index_bits) =
            (Pages::zeroed(1 << LEAST_INDEX_BITS)?, most_pairs.ilog2().min(key_bits - 1));
        Ok(Self { pairs, key_bits, index_bits: LEAST_INDEX_BITS, most_index_bits, stores: 0 })
    }

    #[inline(always)]
    pub(super) fn mixed(&self, key: W) -> W {
        key.times(W::truncate(ODD)) & !(!W::EMPTY << self.key_bits)
    }

    #[inline(always)]
    fn index(&self, mixed: W) -> usize {
        (mixed >> (self.key_bits - self.index_bits)).low_u32() as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, mixed: W) {
        prefetch(&self.pairs[self.index(mixed)]);
    }

    #[inline(always)]
    fn holds(entry: W, mixed: W) -> bool {
        entry >> DATA_BITS << DATA_BITS == mixed << DATA_BITS
    }

    #[inline(always)]
    pub(super) fn get(&self, mixed: W) -> Known {
        let [first, second] = self.pairs[self.index(mixed)];
        let entry = std::hint::select_unpredictable(Self::holds(second, mixed), second, W::EMPTY);
        Known(std::hint::select_unpredictable(Self::holds(first, mixed), first, entry).low_u32())
    }

    /// Replaces what was known of the position, or else the entry that took less work.
    #[inline(always)]
    pub(super) fn put(&mut self, mixed: W, known: Known) {
        self.stores += 1;
        let index = self.index(mixed);
        let pair = &mut self.pairs[index];
        let works = pair.map(|entry| Known(entry.low_u32()).work());
        let is_second =
            !Self::holds(pair[0], mixed) & (Self::holds(pair[1], mixed) | (works[1] < works[0]));
        pair[usize::from(is_second)] = mixed << DATA_BITS | W::from(known.0 & !(!0 << DATA_BITS));
    }

    /// Moves to a larger table once this one is crowded, if there is room.
    pub(super) fn grow(&mut self) {
        let index_bits = (self.index_bits + 2).min(self.most_index_bits).min(32);
        if self.stores < 2 << self.index_bits || index_bits < self.index_bits + 2 {
            return;
        }
        let Ok(larger) = Pages::zeroed(1 << index_bits) else { return };
        let (old, low_bits) =
            (std::mem::replace(&mut self.pairs, larger), self.key_bits - self.index_bits);
        (self.index_bits, self.stores) = (index_bits, 0);
        for (index, pair) in (0..).zip(old.iter()) {
            for &entry in pair.iter().filter(|entry| entry.any()) {
                let mixed =
                    W::from(index) << low_bits | entry >> DATA_BITS & !(!W::EMPTY << low_bits);
                self.put(mixed, Known(entry.low_u32()));
            }
        }
    }
}
