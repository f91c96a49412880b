//! Finds a node by its position's hash, with no lock. It grows only while no thread is searching.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

const FIRST_SLOTS: usize = 1 << 12;

pub(super) struct Index {
    /// The hash in the high half, and the node's number plus 1 in the low. An empty slot is 0.
    slots: Vec<AtomicU64>,
    /// The slots that are filled, or that a thread may be about to fill.
    reserved: AtomicU64,
    /// The largest reservation that was refused.
    refused: AtomicU64,
}

impl Index {
    pub(super) fn new() -> Self {
        Self::with_slots(FIRST_SLOTS)
    }

    fn with_slots(count: usize) -> Self {
        Self {
            slots: (0..count).map(|_| 0.into()).collect(),
            reserved: 0.into(),
            refused: 0.into(),
        }
    }

    /// Whether so many more nodes may be added before the next [`Index::grow_for`].
    pub(super) fn reserve(&self, nodes: u64) -> bool {
        let fits =
            self.reserved.fetch_add(nodes, Relaxed) + nodes < self.slots.len() as u64 / 4 * 3;
        if !fits {
            self.refused.fetch_max(nodes, Relaxed);
        }
        fits
    }

    /// Grows until it is under half full, and frees what was reserved and not used.
    pub(super) fn grow_for(&mut self, nodes: u64) {
        let wanted = (2 * (nodes + *self.refused.get_mut() + 1)).next_power_of_two() as usize;
        if wanted > self.slots.len() {
            let old = std::mem::replace(self, Self::with_slots(wanted));
            for entry in old.slots.into_iter().map(AtomicU64::into_inner).filter(|&it| it != 0) {
                let empty = self.probes((entry >> 32) as u32).find(|slot| slot.load(Relaxed) == 0);
                empty.into_iter().for_each(|slot| slot.store(entry, Relaxed));
            }
        }
        *self.reserved.get_mut() = nodes;
    }

    #[inline(always)]
    fn probes(&self, hash: u32) -> impl Iterator<Item = &AtomicU64> {
        let first = ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize;
        self.slots[first..].iter().chain(&self.slots[..first])
    }

    /// The node that has a hash and passes a test.
    #[inline(always)]
    pub(super) fn find(&self, hash: u32, is_sought: impl Fn(u32) -> bool) -> Option<u32> {
        let mut entries =
            self.probes(hash).map(|slot| slot.load(Acquire)).take_while(|&it| it != 0);
        let found = entries.find(|&it| (it >> 32) as u32 == hash && is_sought(it as u32 - 1));
        found.map(|entry| entry as u32 - 1)
    }

    /// Reads the first slot of a hash, which brings it into the cache.
    #[inline(always)]
    pub(super) fn touch(&self, hash: u32) -> u64 {
        self.probes(hash).next().map_or(0, |slot| slot.load(Relaxed))
    }

    /// Adds a node for which a slot is reserved. If another thread has just added its twin, that
    /// is returned in its place.
    pub(super) fn add(&self, hash: u32, node: u32, is_twin: impl Fn(u32) -> bool) -> u32 {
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
