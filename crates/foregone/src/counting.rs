//! Counts the positions and games of any game.

use foregone_core::{Budget, Symmetric};
use foregone_solve::{Census, Limits};

use crate::family::{Family, Stop, Task};
use crate::listing::{Size, unless_too_large};
use crate::report::Count;
use crate::{Error, Options};

/// Fills in an unknown `count`.
pub(crate) fn count<F: Family>(
    game: &F,
    root: &F::Position,
    count: &mut Count,
    options: &Options,
) -> Result<(), Error> {
    let (budget, depth) = (options.budget(None), count.depth);
    count.set_bounds(game.naive_bounds(root));
    count.symmetries = game.symmetries() as u32;
    let listed = || {
        let size = game.estimate_plies(root, depth, &budget).as_deref().map(Size::of_plies);
        game.run_fastest(root, TakeCensus { depth, size, options, budget: &budget })
    };
    match game.count_quickly(root, depth, options, &budget).transpose().unwrap_or_else(listed) {
        Ok(census) => count.set(census),
        Err(stop) => {
            let shortfall = stop.shortfall()?;
            (count.reason, count.estimated_positions) =
                (Some(shortfall.reason), shortfall.positions);
        }
    }
    Ok(())
}

struct TakeCensus<'a> {
    depth: Option<u32>,
    size: Option<Size>,
    options: &'a Options,
    budget: &'a Budget,
}

impl Task for TakeCensus<'_> {
    type Output = Result<Census, Stop>;

    fn run<G: Symmetric>(self, game: &G, root: &G::Position, heap_bytes: usize) -> Self::Output {
        let reporter = self.options.reporter();
        let limits = Limits { depth: self.depth, heap_bytes, progress: Some(&reporter) };
        unless_too_large((game, root), limits, self.size, self.budget, |budget| {
            Census::take(game, root, limits, budget)
        })
    }
}
