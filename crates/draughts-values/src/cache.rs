//! A cache of a stated number of bytes, for any number of threads.

use std::hash::Hash;
use std::sync::Arc;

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
