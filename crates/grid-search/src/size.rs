//! Judges how many positions a game has, and counts them a ply at a time.

use foregone_core::{Budget, Stop, Symmetric};
use foregone_grid::{Form, Plain, Position, Stones, on_fastest};
use foregone_solve::layers::{self, Job};
use foregone_solve::{Census, Size, judging};

/// Up to this many positions, the bound by formula will do for an estimate.
const FEW_POSITIONS: f64 = 1e6;

/// About how many positions each ply from a root has, in a game that only places pieces.
pub fn estimate_plies(
    game: &Plain,
    root: &Position,
    depth: Option<u32>,
    budget: &Budget,
) -> Option<Vec<f64>> {
    let mut bounds = game.rules().only_places().then(|| game.bound_plies(root))?;
    bounds.truncate(depth.map_or(usize::MAX, |depth| depth as usize + 1));
    if bounds.iter().sum::<f64>() <= FEW_POSITIONS {
        return Some(bounds);
    }
    let (mut plies, is_whole) =
        on_fastest!(game, |form| form.sampled_plies(&form.pack(root), &judging(budget)));
    // Past the sample, the share of boards that play can reach is taken to stay as it was.
    if let Some(last) = plies.len().checked_sub(1).filter(|&last| !is_whole && last < bounds.len())
    {
        let share =
            Some(plies[last] / bounds[last]).filter(|share| share.is_normal()).unwrap_or(1.0);
        plies.extend(bounds[last + 1..].iter().map(|bound| share * bound));
    }
    plies.truncate(bounds.len());
    Some(plies)
}

/// Counts without listing the whole game, where there is a way.
pub fn count_quickly(
    game: &Plain,
    root: &Position,
    depth: Option<u32>,

    budget: &Budget,
) -> Result<Option<Census>, Stop> {
    /// What a ply needs for each of its representatives, once its children are dealt.
    const BYTES_EACH: f64 = 64.0;
    let Some(stones) = Stones::new(game, root, u64::BITS) else { return Ok(None) };
    let plies = estimate_plies(game, root, depth, budget).unwrap_or_default();
    let size = Size::of_plies(&plies);
    let count = |stones: &Stones, symmetries: usize| {
        let widest = plies.iter().copied().fold(0.0, f64::max) / symmetries as f64;
        size.check_fits(BYTES_EACH * widest, budget)?;
        let job = Job::new(budget, size.positions() / symmetries as f64);
        layers::count(stones, depth, &job).map_err(|stop| size.stopped(stop))
    };
    // Not every image of a reachable position is reachable, unless the symmetry fixes the root.
    let narrower = game
        .fixing(root)
        .and_then(|game| Some((Stones::new(&game, root, u64::BITS)?, game.symmetries())));
    let Some((narrower, symmetries)) = narrower else {
        return count(&stones, game.symmetries());
    };
    let Some(Census { positions, terminal, .. }) = count(&narrower, symmetries)? else {
        return Ok(None);
    };
    Ok(count(&stones, symmetries)?.map(|census| Census { positions, terminal, ..census }))
}
