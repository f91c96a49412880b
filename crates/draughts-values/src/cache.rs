//! Caches of a stated number of bytes, for any number of threads.

use std::cmp::Ordering;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foregone_core::Stop;
use quick_cache::sync::DefaultLifecycle;
use rustc_hash::FxBuildHasher;

use crate::block::Block;

/// What takes memory.
pub(crate) trait Weighed {
    fn bytes(&self) -> usize;
}

impl Weighed for Block {
    fn bytes(&self) -> usize {
        size_of::<Self>() + 2 * size_of_val(&self.occupied[..])
    }
}

#[derive(Clone)]
struct ByBytes;

impl<K, V: Weighed> quick_cache::Weighter<K, Arc<V>> for ByBytes {
    fn weight(&self, _: &K, value: &Arc<V>) -> u64 {
        const OVERHEAD: usize = 200;
        (OVERHEAD + value.bytes()) as u64
    }
}

pub(crate) struct Cache<K, V>(quick_cache::sync::Cache<K, Arc<V>, ByBytes, FxBuildHasher>);

impl<K: Copy + Eq + Hash, V: Weighed> Cache<K, V> {
    /// One of so many bytes, whose entries have about so many each.
    pub(crate) fn new(bytes: u64, each: u64) -> Self {
        let entries = (bytes / each).min(1 << 20) as usize;
        Self(quick_cache::sync::Cache::with(
            entries,
            bytes,
            ByBytes,
            FxBuildHasher,
            DefaultLifecycle::default(),
        ))
    }

    /// An entry, which is made if it is not there.
    #[inline]
    pub(crate) fn get(
        &self,
        key: K,
        make: impl FnOnce() -> Result<Arc<V>, Stop>,
    ) -> Result<Arc<V>, Stop> {
        match self.0.get(&key) {
            Some(value) => Ok(value),
            None => make().inspect(|value| self.0.insert(key, value.clone())),
        }
    }
}

/// The values that were found last, by exact keys of 62 bits. A search asks for many again and
/// again, and here each is one read of memory away.
pub(crate) struct Recent(Vec<AtomicU64>);

impl Recent {
    /// One of at most so many bytes.
    pub(crate) fn new(bytes: u64) -> Self {
        const MOST_SLOTS: u64 = 1 << 20;
        Self((0..(bytes / 8).clamp(1, MOST_SLOTS)).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        &self.0[((hash * self.0.len() as u64) >> 32) as usize]
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u64) -> Option<Ordering> {
        let held = self.slot(key).load(Relaxed);
        (held >> 2 == key && held & 3 != 0).then(|| (held & 3).cmp(&2))
    }

    #[inline(always)]
    pub(crate) fn put(&self, key: u64, value: Ordering) {
        self.slot(key).store(key << 2 | (value as i64 + 2) as u64, Relaxed);
    }
}
