//! Counts the lines of play of a given length, with no hashing.

use std::ops::ControlFlow;

use foregone_core::simd::accelerated;
use foregone_core::{Budget, Game, Stop, parallel};

/// Subtrees deeper than this are shared among threads, and look at the clock.
const SERIAL_DEPTH: u32 = 5;

/// The number of sequences of `depth` moves from `position`.
///
/// It recurses once a ply, so the caller bounds `depth`.
pub fn perft<G: Game<Move: Sync>>(
    game: &G,
    position: &G::Position,
    depth: u32,
    budget: &Budget,
) -> Result<u128, Stop> {
    if depth == 0 {
        return Ok(1);
    }
    if depth <= SERIAL_DEPTH {
        let mut counter = Counter { game, budget, waiting: Vec::new(), leaves: 0 };
        counter.descend(position, depth)?;
        return counter.flush().map(|()| counter.leaves);
    }
    budget.check()?;
    let moves = game.moves(position)?;
    let subtree = |chosen| perft(game, &game.play(position, chosen), depth - 1, budget);
    Ok(parallel::try_map(&moves, subtree)?.into_iter().sum())
}

/// Counts one subtree. The positions one move above its leaves wait to be counted together.
struct Counter<'a, G: Game> {
    game: &'a G,
    budget: &'a Budget,
    waiting: Vec<G::Position>,
    leaves: u128,
}

impl<G: Game> Counter<'_, G> {
    fn descend(&mut self, position: &G::Position, depth: u32) -> Result<(), Stop> {
        const BATCH: usize = 1024;
        let game = self.game;
        if depth == 1 {
            self.leaves += u128::from(game.count_moves(position)?);
            return self.budget.check();
        }
        // A position that owns memory may be huge and have a great many moves, so none is kept.
        if depth == 2 && !std::mem::needs_drop::<G::Position>() {
            let waiting = &mut self.waiting;
            accelerated(
                #[inline(always)]
                || {
                    game.visit_children(
                        position,
                        #[inline(always)]
                        |child| waiting.push(child),
                    )
                },
            )?;
            return if waiting.len() < BATCH { Ok(()) } else { self.flush() };
        }
        let mut result = Ok(());
        game.visit_moves(position, |chosen| {
            result = self.descend(&game.play(position, &chosen), depth - 1);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        result
    }

    fn flush(&mut self) -> Result<(), Stop> {
        self.leaves += u128::from(self.game.count_all_moves(&self.waiting)?);
        self.waiting.clear();
        self.budget.check()
    }
}
