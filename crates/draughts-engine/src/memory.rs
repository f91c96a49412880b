//! The transposition table. Two positions may share a key, which an estimate can bear and a proof
//! could not.

use std::hash::{Hash, Hasher};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foregone_core::simd::prefetch;
use foregone_core::{Stop, Words};

/// Four entries of two words fill a cache line.
const BUCKET: usize = 8;

/// What a search of one position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) score: i16,
    pub(crate) depth: u8,
    /// Whether the score is the least that it can be, and whether it is the most.
    pub(crate) bounds: [bool; 2],
    /// The best move's place among all.
    pub(crate) best: Option<u16>,
}

pub(crate) struct Memory {
    /// Each entry is its key mixed with its data, and then its data. So one that is torn is not found.
    words: Words,
    age: u8,
}

struct Mixer(u64);

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let product = u128::from(self.0 ^ u64::from_le_bytes(word)) * 0x9e37_79b9_7f4a_7c15;
            self.0 = (product >> 64) as u64 ^ product as u64;
        }
    }
}

#[inline(always)]
pub(crate) fn key(position: &impl Hash) -> u64 {
    let mut mixer = Mixer(0x243f_6a88_85a3_08d3);
    position.hash(&mut mixer);
    mixer.finish()
}

impl Memory {
    pub(crate) fn new(bytes: u64) -> Result<Self, Stop> {
        Ok(Self { words: Words::zeroed(1 << (bytes / 8).max(BUCKET as u64).ilog2())?, age: 0 })
    }

    pub(crate) fn bytes(&self) -> u64 {
        8 * self.words.len() as u64
    }

    /// Lets the entries so far be replaced first.
    pub(crate) fn age(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[[AtomicU64; 2]] {
        self.words[(key as usize).wrapping_mul(BUCKET) & (self.words.len() - 1)..][..BUCKET]
            .as_chunks()
            .0
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch(&self.bucket(key)[0]);
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u64) -> Option<Entry> {
        let mut entries =
            self.bucket(key).iter().map(|it| [it[0].load(Relaxed), it[1].load(Relaxed)]);
        let [_, data] = entries.find(|[mixed, data]| mixed ^ data == key)?;
        Some(Entry {
            score: data as i16,
            best: ((data >> 16) as u16).checked_sub(1),
            depth: (data >> 32) as u8,
            bounds: [data >> 48 & 1 == 1, data >> 49 & 1 == 1],
        })
    }

    #[inline(always)]
    pub(crate) fn put(&self, key: u64, Entry { score, depth, bounds, best }: Entry) {
        let worth = |[mixed, data]: &&[AtomicU64; 2]| match data.load(Relaxed) {
            data if mixed.load(Relaxed) ^ data == key => i32::MIN,
            data => {
                i32::from((data >> 32) as u8)
                    - 8 * i32::from(self.age.wrapping_sub((data >> 40) as u8))
            }
        };
        let data = u64::from(score as u16)
            | u64::from(best.map_or(0, |it| it.wrapping_add(1))) << 16
            | u64::from(depth) << 32
            | u64::from(self.age) << 40
            | u64::from(bounds[0]) << 48
            | u64::from(bounds[1]) << 49;
        if let Some([mixed, slot]) = self.bucket(key).iter().min_by_key(worth) {
            mixed.store(key ^ data, Relaxed);
            slot.store(data, Relaxed);
        }
    }
}
