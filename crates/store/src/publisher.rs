//! Waits for the disk on a thread of its own, so that the next table can be solved meanwhile.

use std::thread::JoinHandle;

use crate::{Draft, Lock, StoreError};

/// Publishes one batch of tables at a time. Dropping it waits for the batch in hand.
#[derive(Debug, Default)]
pub struct Publisher {
    working: Option<JoinHandle<Result<(), StoreError>>>,
}

impl Publisher {
    /// Starts to publish some tables, and frees their lock when they are in place.
    pub fn start(&mut self, drafts: Vec<Draft>, lock: Lock) -> Result<(), StoreError> {
        let earlier = self.wait();
        self.working = Some(std::thread::spawn(move || {
            let _held = lock;
            drafts.into_iter().try_for_each(Draft::publish)
        }));
        earlier
    }

    /// Returns once every table that was handed over is in place.
    pub fn wait(&mut self) -> Result<(), StoreError> {
        let Some(working) = self.working.take() else { return Ok(()) };
        working.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Publisher {
    fn drop(&mut self) {
        // Only a build that has failed already leaves without waiting, and it has its own error.
        let _ = self.wait();
    }
}
