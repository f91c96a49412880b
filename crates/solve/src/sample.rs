//! Judges from random games whether a game is too large to list.

use std::hash::BuildHasher;

use foregone_core::{Arrange, Budget, Game, Stop};
use rustc_hash::FxBuildHasher;

const WALKERS: usize = 1 << 17;
const MOST_BYTES: usize = 64 << 20;
const MOST_PLIES: u32 = 60;

/// About the fewest positions that there can be within some plies of `root`. It stops early
/// if time is up.
///
/// Among N positions, two random games are in the same one with a chance of at least 1/N. So few
/// meetings among many games show that N is large.
pub fn least_positions<G: Game>(
    game: &G,
    root: &G::Position,
    limits: crate::Limits,
    budget: &Budget,
) -> Result<f64, Stop> {
    let bytes = size_of::<G::Position>() + limits.heap_bytes;
    let mut walkers = vec![root.clone(); WALKERS.min(MOST_BYTES / bytes)];
    let (mut random, mut least) = (fastrand::Rng::with_seed(1), 1.0_f64);
    for _ in 0..limits.depth.unwrap_or(MOST_PLIES).min(MOST_PLIES) {
        let mut next = Vec::with_capacity(walkers.len());
        for (count, position) in walkers.drain(..).enumerate() {
            if limits.heap_bytes > 0 || count.is_multiple_of(1024) {
                match budget.check() {
                    Err(Stop::OutOfTime) => return Ok(least),
                    other => other?,
                }
            }
            let moves = game.moves(&position)?;
            next.extend(random.choice(&moves).map(|chosen| game.play(&position, chosen)));
        }
        walkers = next;
        let mut marks: Vec<_> =
            walkers.iter().map(|walker| FxBuildHasher.hash_one(walker)).collect();
        marks.arrange();
        let pairs = |count: usize| (count * count.saturating_sub(1) / 2) as f64;
        let meetings: f64 = marks.chunk_by(|a, b| a == b).map(|same| pairs(same.len())).sum();
        // The margin covers games that happened not to meet.
        least = least.max(pairs(marks.len()) / (meetings + 3.0 * meetings.sqrt() + 5.0));
    }
    Ok(least)
}
