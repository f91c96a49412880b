//! Counts the lines of play of a given length, with no hashing.

use std::ops::ControlFlow;

use foregone_core::{Budget, Game, Halt};
use rayon::prelude::*;

/// Subtrees deeper than this are shared among threads, and look at the clock.
const SERIAL_DEPTH: u32 = 4;

/// The number of sequences of `depth` moves from `position`.
///
/// It recurses once a ply, so the caller bounds `depth`.
pub fn perft<G: Game<Move: Sync>>(
    game: &G,
    position: &G::Position,
    depth: u32,
    budget: &Budget,
) -> Result<u128, Halt> {
    if depth == 0 {
        return Ok(1);
    }
    if depth <= SERIAL_DEPTH {
        return count(game, position, depth, budget).map(u128::from);
    }
    budget.check()?;
    let moves = game.moves(position)?;
    let subtrees =
        moves.par_iter().map(|chosen| perft(game, &game.play(position, chosen), depth - 1, budget));
    subtrees.try_reduce(|| 0, |left, right| Ok(left + right))
}

fn count<G: Game>(
    game: &G,
    position: &G::Position,
    depth: u32,
    budget: &Budget,
) -> Result<u64, Halt> {
    /// On a large board even a shallow tree can outlast the budget.
    const LEAVES_BETWEEN_CHECKS: u64 = 1 << 14;
    if depth == 1 {
        return Ok(game.count_moves(position)?);
    }
    let (mut leaves, mut checked_at, mut halt) = (0, 0, None);
    game.visit_moves(position, |chosen| {
        let child = game.play(position, &chosen);
        let mut below = match depth {
            2 => game.count_moves(&child).map_err(Halt::from),
            _ => count(game, &child, depth - 1, budget),
        };
        if leaves - checked_at > LEAVES_BETWEEN_CHECKS {
            checked_at = leaves;
            below = budget.check().and(below);
        }
        match below {
            Ok(below) => leaves += below,
            Err(reason) => {
                halt = Some(reason);
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    })?;
    halt.map_or(Ok(leaves), Err)
}
