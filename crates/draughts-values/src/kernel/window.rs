//! The finished sheets into which a man can still step. Threads wait here for each other.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use foregone_core::Stop;
use rustc_hash::FxHashMap;

use crate::block::Sheet;

/// A table of the material, a block of the armies that wait, and one of those that move.
pub(super) type Key = (usize, u32, u32);

#[derive(Default)]
struct State {
    /// Each sheet, and the times that it will still be read.
    sheets: FxHashMap<Key, (Arc<Sheet>, u32)>,
    failure: Option<Stop>,
    waiting: usize,
}

#[derive(Default)]
pub(super) struct Window {
    state: Mutex<State>,
    news: Condvar,
}

impl Window {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn put(&self, key: Key, sheet: Arc<Sheet>, reads: u32) {
        let mut state = self.lock();
        state.sheets.extend((reads > 0).then_some((key, (sheet, reads))));
        if state.waiting > 0 {
            self.news.notify_all();
        }
    }

    /// Waits for a sheet, unless a thread has failed.
    pub(super) fn take(&self, key: Key) -> Result<Arc<Sheet>, Stop> {
        let mut state = self.lock();
        loop {
            state.failure.clone().map_or(Ok(()), Err)?;
            if let Entry::Occupied(mut entry) = state.sheets.entry(key) {
                entry.get_mut().1 -= 1;
                return Ok(if entry.get().1 == 0 {
                    entry.remove().0
                } else {
                    entry.get().0.clone()
                });
            }
            state.waiting += 1;
            state = self.news.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.waiting -= 1;
        }
    }

    /// Does one thread's work. If that ends early, no other is left waiting for it.
    pub(super) fn serve(&self, work: impl FnOnce() -> Result<(), Stop>) -> Result<(), Stop> {
        struct Unfinished<'a>(&'a Window, Option<Stop>);
        impl Drop for Unfinished<'_> {
            fn drop(&mut self) {
                let mut state = self.0.lock();
                state.failure = state.failure.take().or(self.1.take());
                self.0.news.notify_all();
            }
        }
        let mut unfinished = Unfinished(self, Some(Stop::Cancelled));
        let result = work();
        unfinished.1 = result.clone().err();
        result
    }
}
