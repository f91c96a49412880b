//! Alpha-beta search for games in which no position can recur. It proves bounds, and narrows them
//! until they meet. A game with cycles may use it for targets of a set length, which end every line.

use foregone_core::{Bounds, Budget, Guided, Outcome, Stop};
use rustc_hash::FxHashMap;

/// Told the number of positions searched since its last call, and says whether to go on.
pub type Poll<'a> = &'a mut (dyn FnMut(u64) -> Result<(), Stop> + Send);

/// Answers whether a position is worth at least some outcome.
pub trait Prover<P>: Send {
    /// A lower bound that reaches `target`, or else an upper bound below it.
    fn bound(&mut self, position: &P, target: Outcome, poll: Poll) -> Result<Outcome, Stop>;

    /// Narrows `known` to the outcome. If it is stopped, `known` holds what was proved.
    fn narrow(&mut self, position: &P, known: &mut Bounds, poll: Poll) -> Result<(), Stop> {
        /// Positions to spend on looking for a quick end, which a deep search would wander past.
        const SHALLOW_POSITIONS: u64 = 1 << 12;
        let (mut horizon, mut searched) = (1, 0);
        while known.least < known.most {
            let quick = [Outcome::Win(horizon), Outcome::Loss(horizon + 1)];
            let is_open = |target: &Outcome| known.settle(*target).is_none();
            let target = match [known.least, known.most] {
                _ if searched < SHALLOW_POSITIONS && horizon < 16 => {
                    match quick.into_iter().find(is_open) {
                        Some(target) => target,
                        None => {
                            horizon += 2;
                            continue;
                        }
                    }
                }
                [Outcome::Win(slow), Outcome::Win(fast)] => {
                    Outcome::Win(slow - 1 - (slow - fast) / 8)
                }
                [Outcome::Loss(fast), Outcome::Loss(slow)] => {
                    Outcome::Loss(slow - (slow - fast) / 8)
                }
                [_, Outcome::Win(_)] => Outcome::ANY_WIN,
                _ => Outcome::Draw,
            };
            let bound = self.bound(position, target, &mut |more| {
                searched += more;
                poll(more)
            })?;
            known.tighten(bound, target);
        }
        Ok(())
    }

    /// Narrows `known` by trying the shortest win that is still possible, for either side. It goes
    /// no further than `most_plies`.
    fn deepen(
        &mut self,
        position: &P,
        known: &mut Bounds,
        most_plies: u32,
        poll: Poll,
    ) -> Result<(), Stop> {
        while known.least < known.most {
            let win =
                if let Outcome::Win(plies) = known.most { Some((plies, known.most)) } else { None };
            let loss = if let Outcome::Loss(plies) = known.least {
                Some((plies, Outcome::Loss(plies + 1)))
            } else {
                None
            };
            let next = win.into_iter().chain(loss).min().filter(|next| next.0 < most_plies);
            let Some((_, target)) = next else { break };
            poll(1)?;
            known.tighten(self.bound(position, target, poll)?, target);
        }
        Ok(())
    }
}

/// A [`Poll`] that stops a search after so many positions, or when the budget does.
pub fn allowing(mut positions: u64, budget: &Budget) -> impl FnMut(u64) -> Result<(), Stop> {
    move |more| {
        positions = positions.checked_sub(more).ok_or(Stop::OutOfSteps)?;
        budget.check()
    }
}

/// The search for any guided game. It remembers whole positions, so no two can be confused.
pub struct Search<G: Guided> {
    game: G,
    /// What was proved, and the logarithm of the work that it took.
    known: FxHashMap<G::Position, (Bounds, u8)>,
    most_known: usize,
    /// The children of each position on the current line.
    children: Vec<G::Position>,
    searched: u64,
    reported: u64,
}

impl<G: Guided> Search<G> {
    /// A search that holds at most `memory` bytes.
    pub fn new(game: G, memory: u64) -> Self {
        // A growing map holds its old and its new table at once.
        let most_known =
            (memory / (4 * size_of::<(G::Position, Bounds, u8)>() as u64)).max(64) as usize;
        Self {
            game,
            known: FxHashMap::default(),
            most_known,
            children: Vec::new(),
            searched: 0,
            reported: 0,
        }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// What has been proved of a position, and is still remembered.
    pub fn known(&self, position: &G::Position) -> Bounds {
        self.known
            .get(&self.game.representative(position.clone()))
            .map_or(Bounds::UNKNOWN, |known| known.0)
    }

    fn report(&mut self, poll: Poll) -> Result<(), Stop> {
        poll(self.searched - std::mem::replace(&mut self.reported, self.searched))
    }

    fn search(
        &mut self,
        position: G::Position,
        target: Outcome,
        poll: Poll,
    ) -> Result<Outcome, Stop> {
        let position = self.game.representative(position);
        let known = self.known.get(&position).map_or(Bounds::UNKNOWN, |known| known.0);
        if let Some(bound) = known.settle(target) {
            return Ok(bound);
        }
        self.searched += 1;
        if self.searched.is_multiple_of(256) {
            self.report(poll)?;
        }
        let (first, before) = (self.children.len(), self.searched);
        let mut bounds = self.game.survey(&position, target, &mut self.children)?.and(known);
        if let Some(bound) = bounds.settle(target) {
            return Ok(bound);
        }
        let mut best = Outcome::Loss(0);
        for at in first..self.children.len() {
            let reply =
                self.search(self.children[at].clone(), target.for_child().just_above(), poll)?;
            best = best.max(reply.for_parent());
            if best >= target {
                break;
            }
        }
        self.children.truncate(first);
        bounds.tighten(best, target);
        self.remember(position, bounds, (self.searched - before + 1).ilog2() as u8);
        Ok(best)
    }

    fn remember(&mut self, position: G::Position, bounds: Bounds, work: u8) {
        if self.known.len() >= self.most_known {
            for cheapest in 0.. {
                self.known.retain(|_, known| known.1 > cheapest);
                if self.known.len() <= self.most_known / 2 {
                    break;
                }
            }
        }
        let known = self.known.entry(position).or_insert((bounds, work));
        *known = (bounds, work.max(known.1));
    }
}

impl<G: Guided + Send> Prover<G::Position> for Search<G> {
    fn bound(
        &mut self,
        position: &G::Position,
        target: Outcome,
        poll: Poll,
    ) -> Result<Outcome, Stop> {
        self.children.clear();
        let bound = self.search(position.clone(), target, poll)?;
        // The answer is in hand, so it no longer matters whether to go on.
        let _ = self.report(poll);
        Ok(bound)
    }
}
