//! The proof search behind a game's plain positions, and the exact length of a short win.

use std::time::{Duration, Instant};

use foregone_core::{Budget, Game, Halt, Outcome, Progress};
use foregone_solve::countdown::{Countdown, Guide};
use foregone_solve::proving::{Advisor, ProofSearch};
use foregone_solve::search::{Prover, Window};

use crate::Options;
use crate::searching::allowing;

/// A proof search on some form of a game whose plain positions are `P`.
pub(crate) trait AnySearch<P>: Send {
    fn window(&self, position: &P) -> Window;

    /// Searches until the value is proved.
    fn prove(&mut self, position: &P, budget: &Budget, progress: &dyn Progress)
    -> Result<(), Halt>;

    /// Whether it has used less than half of its memory.
    fn has_room(&self) -> bool;
}

pub(crate) struct Packing<G: Game, A, P> {
    pub(crate) search: ProofSearch<G, A>,
    pub(crate) pack: fn(&G, &P) -> G::Position,
}

impl<G: Game + Send, A: Advisor<G> + Send, P> AnySearch<P> for Packing<G, A, P> {
    fn window(&self, position: &P) -> Window {
        self.search.window(&(self.pack)(self.search.game(), position))
    }

    fn prove(
        &mut self,
        position: &P,
        budget: &Budget,
        progress: &dyn Progress,
    ) -> Result<(), Halt> {
        self.search.prove(&(self.pack)(self.search.game(), position), budget, progress)
    }

    fn has_room(&self) -> bool {
        self.search.has_room()
    }
}

pub(crate) fn is_decided([least, most]: Window) -> bool {
    least.sign() == most.sign()
}

/// The same budget, but over after some time.
pub(crate) fn within(budget: &Budget, time: Duration) -> Budget {
    let limit = Instant::now().checked_add(time);
    Budget { deadline: budget.deadline.into_iter().chain(limit).min(), ..budget.clone() }
}

/// The budget for proving one move, once the position's own value has taken some time. Most users
/// want the value, and should not wait long for the last of the moves.
pub(crate) fn for_one_move(budget: &Budget, options: &Options, spent: Duration) -> Budget {
    let share = budget.time_left().map_or(Duration::MAX, |left| left / 4);
    let patience =
        if options.has_time() { Duration::MAX } else { spent.max(Duration::from_millis(500)) };
    within(budget, share.min(patience))
}

/// With every move a reset, the count never runs out.
struct Exact<K>(K);

impl<G: Game, K: FnMut(&G::Position) -> Option<Outcome> + Send> Guide<G> for Exact<K> {
    fn resets(&self, _chosen: &G::Move) -> bool {
        true
    }

    fn unlimited(&mut self, position: &G::Position) -> Option<Outcome> {
        self.0(position)
    }
}

/// Narrows the window of a win or a loss, by a brief search of ever longer games. `known` gives
/// exact outcomes.
pub(crate) fn shorten<G: Game + Send>(
    (game, heap_bytes): (G, usize),
    position: &G::Position,
    mut window: Window,
    known: impl FnMut(&G::Position) -> Option<Outcome> + Send,
    budget: &Budget,
) -> Window {
    const POSITIONS: u64 = 20_000;
    let (mut countdown, mut guide) =
        (Countdown::new(game, 1, heap_bytes, budget.memory / 8), Exact(known));
    let (mut prover, mut pulse) = (countdown.with(&mut guide), allowing(POSITIONS, budget));
    while window[0] < window[1] && pulse(64).is_ok() {
        let (target, end) = match window {
            [Outcome::Win(_), Outcome::Win(plies)] => (Outcome::Win(plies), 1),
            [Outcome::Loss(plies), Outcome::Loss(_)] => (Outcome::Loss(plies + 1), 0),
            _ => break,
        };
        match prover.bound(&(position.clone(), 1), target, &mut pulse) {
            Ok(bound) if (bound >= target) == (end == 1) => window = [window[end]; 2],
            Ok(_) => {
                window[end] =
                    [Outcome::Loss, Outcome::Win][end](window[end].plies().unwrap_or(0) + 1)
            }
            Err(_) => break,
        }
    }
    window
}
