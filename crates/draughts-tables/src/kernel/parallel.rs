//! Rayon's plumbing takes long to compile, so all the kernel's parallel loops share one copy.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Maps some items in parallel, and stops early if one fails. Each should be a good deal of work.
pub(super) fn try_map<T: Send, U: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    try_each(slots.len(), &|at| {
        let mut slot = slots[at].lock().unwrap_or_else(PoisonError::into_inner);
        slot.1 = slot.0.take().map(&work).transpose()?;
        Ok(())
    })?;
    Ok(slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect())
}

/// Runs `work` on each number below `count`, in parallel.
pub(super) fn try_each<E: Send>(
    count: usize,
    work: &(dyn Fn(usize) -> Result<(), E> + Sync),
) -> Result<(), E> {
    (0..count).into_par_iter().try_for_each(work)
}
