//! Parallel loops. Rayon's plumbing takes long to compile, so they all share one copy of it.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline(never)]
fn until_failure(count: usize, fails: &(dyn Fn(usize) -> bool + Sync)) {
    (0..count).into_par_iter().position_first(fails);
}

/// Does some numbered tasks, and gives the failure of the lowest number.
pub fn try_each<E: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let first = Mutex::new((count, Ok(())));
    until_failure(count, &|at| {
        let Err(failure) = work(at) else { return false };
        let mut first = lock(&first);
        if at < first.0 {
            *first = (at, Err(failure));
        }
        true
    });
    first.into_inner().unwrap_or_else(PoisonError::into_inner).1
}

/// Maps some items, and gives the first failure. Each should be a good deal of work.
pub fn try_map<T: Send, U: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let (mut slots, mut results) = (Vec::new(), Vec::new());
    items.into_iter().for_each(|item| slots.push(Mutex::new((Some(item), None))));
    try_each(slots.len(), |at| {
        let mut slot = lock(&slots[at]);
        slot.0.take().map(&work).transpose().map(|result| slot.1 = result)
    })?;
    slots.iter().filter_map(|slot| lock(slot).1.take()).for_each(|it| results.push(it));
    Ok(results)
}

/// The same for work that cannot fail.
pub fn map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let Ok(results) = try_map(items, |item| Ok::<_, Infallible>(work(item)));
    results
}

/// Maps the numbers below `count`, each of which is little work.
pub fn try_map_range<U: Send, E: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    const BATCH: usize = 256;
    let batch = |first: usize| (first..count.min(first + BATCH)).map(&work).collect();
    let (batches, mut all) =
        (try_map((0..count).step_by(BATCH), batch)?, Vec::with_capacity(count));
    batches.into_iter().for_each(|mut batch: Vec<U>| all.append(&mut batch));
    Ok(all)
}

#[test]
fn results_keep_their_order_and_the_first_failure_is_given() {
    assert_eq!(try_map_range(5000, Ok::<_, ()>), Ok(Vec::from_iter(0..5000)));
    assert_eq!(try_map_range(5000, |at| if at < 2400 { Ok(()) } else { Err(at) }), Err(2400));
}
