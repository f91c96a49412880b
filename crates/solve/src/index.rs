//! Finds a node by its position's hash, with no lock. It grows only while no thread is searching.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use foregone_core::simd::prefetch;
use foregone_core::{Stop, Words};

const FIRST_SLOTS: usize = 1 << 12;
const MOST_THREADS: u64 = 1024;

/// Node numbers by their hashes.
pub struct Index {
    /// The hash in the high half, and the node's place plus 1 in the low. An empty slot is 0.
    slots: Words,
}

impl Index {
    /// One with no node.
    pub fn new() -> Result<Self, Stop> {
        Self::with_slots(FIRST_SLOTS)
    }

    /// The bytes that it holds.
    pub fn bytes(&self) -> u64 {
        8 * self.slots.len() as u64
    }

    fn with_slots(count: usize) -> Result<Self, Stop> {
        Ok(Self { slots: Words::zeroed(count)? })
    }

    /// Whether each thread may add one to so many nodes, before the next [`Index::grow_for`].
    #[inline]
    pub fn has_room(&self, nodes: u64) -> bool {
        nodes + MOST_THREADS < self.slots.len() as u64 / 4 * 3
    }

    /// Grows until it is under half full.
    pub fn grow_for(&mut self, nodes: u64) -> Result<(), Stop> {
        let wanted = (2 * (nodes + MOST_THREADS)).next_power_of_two() as usize;
        if wanted > self.slots.len() {
            let old = std::mem::replace(self, Self::with_slots(wanted)?);
            for entry in old.slots.iter().map(|it| it.load(Relaxed)).filter(|&it| it != 0) {
                let empty = self.probes((entry >> 32) as u32).find(|slot| slot.load(Relaxed) == 0);
                empty.into_iter().for_each(|slot| slot.store(entry, Relaxed));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn probes(&self, hash: u32) -> impl Iterator<Item = &AtomicU64> {
        let first = ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize;
        self.slots[first..].iter().chain(&self.slots[..first])
    }

    /// The node that has a hash and passes a test.
    #[inline(always)]
    pub fn find(&self, hash: u32, is_sought: impl Fn(u32) -> bool) -> Option<u32> {
        let mut entries =
            self.probes(hash).map(|slot| slot.load(Acquire)).take_while(|&it| it != 0);
        let found = entries.find(|&it| (it >> 32) as u32 == hash && is_sought(it as u32 - 1));
        found.map(|entry| entry as u32 - 1)
    }

    /// Sends for the first slot of a hash.
    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        self.probes(hash).next().into_iter().for_each(prefetch);
    }

    /// Adds a node for which there is room. If another thread has just added its twin, that
    /// is returned in its place.
    pub fn add(&self, hash: u32, node: u32, is_twin: impl Fn(u32) -> bool) -> u32 {
        let entry = u64::from(hash) << 32 | u64::from(node + 1);
        let settle = |slot: &AtomicU64| match slot.compare_exchange(0, entry, AcqRel, Acquire) {
            Ok(_) => Some(node),
            Err(other) => {
                Some(other as u32 - 1).filter(|&it| (other >> 32) as u32 == hash && is_twin(it))
            }
        };
        self.probes(hash).find_map(settle).unwrap_or(node)
    }
}
