//! What a search has proved, for every thread. Whole keys are kept and read under a lock, so no
//! two positions can be confused.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use foregone_core::simd::prefetch;
use foregone_core::{Stop, Words};

use crate::hash;
use crate::mover::is_key;

/// An entry is a key after this word: its two bounds, the logarithm of their work, and two flags.
const WORK: u32 = 32;
const USED: u64 = 1 << 62;
const LOCKED: u64 = 1 << 63;

/// The least and the most that a score can be.
pub(crate) type Range = [i16; 2];

pub(crate) struct Memory {
    words: Words,
    /// The words of an entry, the entries of a bucket, and its words.
    width: usize,
    ways: usize,
    stride: usize,
    buckets: u64,
}

fn range(head: u64) -> Range {
    [head as i16, (head >> 16) as i16]
}

impl Memory {
    pub(crate) fn new(key_words: usize, bytes: u64) -> Result<Self, Stop> {
        let width = key_words + 1;
        let ways = (8 / width).max(2);
        let stride = (ways * width).next_multiple_of(8);
        let buckets = (bytes / (8 * stride as u64)).max(1);
        Ok(Self { words: Words::zeroed(buckets as usize * stride)?, width, ways, stride, buckets })
    }

    pub(crate) fn bytes(&self) -> u64 {
        8 * self.words.len() as u64
    }

    pub(crate) fn entries(&self) -> u64 {
        self.buckets * self.ways as u64
    }

    #[inline(always)]
    fn place(&self, key: &[u64]) -> usize {
        ((u128::from(hash(key)) * u128::from(self.buckets)) >> 64) as usize * self.stride
    }

    #[inline(always)]
    fn bucket(&self, place: usize) -> impl Iterator<Item = &[AtomicU64]> {
        (0..self.ways).map(move |way| &self.words[place + way * self.width..][..self.width])
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: &[u64]) {
        prefetch(&self.words[self.place(key)]);
    }

    /// Locks an entry and gives its first word, unless another thread has it.
    #[inline(always)]
    fn lock(entry: &[AtomicU64]) -> Option<u64> {
        let head = entry[0].load(Relaxed) & !LOCKED;
        entry[0].compare_exchange(head, head | LOCKED, Acquire, Relaxed).ok()
    }

    #[inline(always)]
    pub(crate) fn find(&self, key: &[u64]) -> Option<Range> {
        let entry = self.bucket(self.place(key)).find(|it| is_key(&it[1..], key))?;
        let head = Self::lock(entry)?;
        let is_same = head & USED != 0 && is_key(&entry[1..], key);
        entry[0].store(head, Release);
        is_same.then(|| range(head))
    }

    /// Adds to what is known of a position. It takes the place of the one that was least work.
    #[inline(always)]
    pub(crate) fn add(&self, key: &[u64], [mut least, mut most]: Range, mut work: u8) {
        let rank = |it: &&[AtomicU64]| {
            if is_key(&it[1..], key) { 0 } else { 1 + (it[0].load(Relaxed) >> WORK) }
        };
        let Some(entry) = self.bucket(self.place(key)).min_by_key(rank) else { return };
        let Some(head) = Self::lock(entry) else { return };
        if head & USED != 0 && is_key(&entry[1..], key) {
            let old = range(head);
            (least, most, work) =
                (least.max(old[0]), most.min(old[1]), work.max((head >> WORK) as u8));
        }
        entry[1..].iter().zip(key).for_each(|(to, &word)| to.store(word, Relaxed));
        let bounds = u64::from(least as u16) | u64::from(most as u16) << 16;
        entry[0].store(USED | u64::from(work) << WORK | bounds, Release);
    }

    /// The same entries in more memory.
    pub(crate) fn grown(&self, bytes: u64) -> Result<Self, Stop> {
        let (new, mut key) = (Self::new(self.width - 1, bytes)?, Vec::new());
        let entries = (0..self.buckets as usize).flat_map(|at| self.bucket(at * self.stride));
        for (head, entry) in
            entries.map(|it| (it[0].load(Relaxed), it)).filter(|it| it.0 & USED != 0)
        {
            key.clear();
            key.extend(entry[1..].iter().map(|it| it.load(Relaxed)));
            new.add(&key, range(head), (head >> WORK) as u8);
        }
        Ok(new)
    }
}
