//! Alpha-beta search for games in which no position can recur. It proves bounds, and narrows them
//! until they meet. A game with cycles may use it for targets of a set length, which end every line.

use foregone_core::{Halt, Outcome, Symmetric};
use rustc_hash::FxHashMap;

/// The least and the most that an outcome can be.
pub type Window = [Outcome; 2];

/// What is known of any position.
pub const UNKNOWN: Window = [Outcome::Loss(0), Outcome::Win(0)];

/// Told the number of positions searched since its last call, and says whether to go on.
pub type Pulse<'a> = &'a mut dyn FnMut(u64) -> Result<(), Halt>;

/// Answers whether a position is worth at least some outcome.
pub trait Prover<P>: Send {
    /// A lower bound that reaches `target`, or else an upper bound below it.
    fn bound(&mut self, position: &P, target: Outcome, pulse: Pulse) -> Result<Outcome, Halt>;

    /// Narrows `window` to the outcome. If it is stopped, `window` holds what was proved.
    fn narrow(&mut self, position: &P, window: &mut Window, pulse: Pulse) -> Result<Outcome, Halt> {
        /// Positions to spend on looking for a quick end, which a deep search would wander past.
        const GLANCE: u64 = 1 << 12;
        let (mut horizon, mut searched) = (1, 0);
        while window[0] < window[1] {
            let quick = [Outcome::Win(horizon), Outcome::Loss(horizon + 1)];
            let is_open = |target: &Outcome| window[0] < *target && *target <= window[1];
            let target = match *window {
                _ if searched < GLANCE && horizon < 16 => match quick.into_iter().find(is_open) {
                    Some(target) => target,
                    None => {
                        horizon += 2;
                        continue;
                    }
                },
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
                pulse(more)
            })?;
            window[usize::from(bound < target)] = bound;
        }
        Ok(window[0])
    }
}

/// A game that can say something of a position without search.
pub trait Guided: Symmetric {
    /// Bounds on the outcome, which meet if the game is over. Unless they settle `target`, it
    /// appends some children that include a best one, the likeliest first.
    fn survey(
        &self,
        position: &Self::Position,
        target: Outcome,
        children: &mut Vec<Self::Position>,
    ) -> Window;
}

/// The search for any guided game. It remembers whole positions, so no two can be confused.
pub struct Search<G: Guided> {
    game: G,
    /// What was proved, and the logarithm of the work that it took.
    known: FxHashMap<G::Position, (Window, u8)>,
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
            (memory / (4 * size_of::<(G::Position, Window, u8)>() as u64)).max(64) as usize;
        Self {
            game,
            known: FxHashMap::default(),
            most_known,
            children: Vec::new(),
            searched: 0,
            reported: 0,
        }
    }

    /// What has been proved of a position, and is still remembered.
    pub fn known(&self, position: &G::Position) -> Window {
        self.known.get(&self.game.representative(position.clone())).map_or(UNKNOWN, |known| known.0)
    }

    fn report(&mut self, pulse: Pulse) -> Result<(), Halt> {
        pulse(self.searched - std::mem::replace(&mut self.reported, self.searched))
    }

    fn search(
        &mut self,
        position: G::Position,
        target: Outcome,
        pulse: Pulse,
    ) -> Result<Outcome, Halt> {
        let position = self.game.representative(position);
        let known = self.known.get(&position).map_or(UNKNOWN, |known| known.0);
        if let Some(bound) = settled(known, target) {
            return Ok(bound);
        }
        self.searched += 1;
        if self.searched.is_multiple_of(256) {
            self.report(pulse)?;
        }
        let (first, before) = (self.children.len(), self.searched);
        let [least, most] = self.game.survey(&position, target, &mut self.children);
        let mut window = [least.max(known[0]), most.min(known[1])];
        if let Some(bound) = settled(window, target) {
            return Ok(bound);
        }
        let mut best = Outcome::Loss(0);
        for at in first..self.children.len() {
            let reply =
                self.search(self.children[at].clone(), target.for_child().just_above(), pulse)?;
            best = best.max(reply.for_parent());
            if best >= target {
                break;
            }
        }
        self.children.truncate(first);
        window[usize::from(best < target)] = best;
        self.remember(position, window, (self.searched - before + 1).ilog2() as u8);
        Ok(best)
    }

    fn remember(&mut self, position: G::Position, window: Window, work: u8) {
        if self.known.len() >= self.most_known {
            for cheapest in 0.. {
                self.known.retain(|_, known| known.1 > cheapest);
                if self.known.len() <= self.most_known / 2 {
                    break;
                }
            }
        }
        let known = self.known.entry(position).or_insert((window, work));
        *known = (window, work.max(known.1));
    }
}

/// The bound that puts a window on one side of `target`, if there is one.
pub fn settled([least, most]: Window, target: Outcome) -> Option<Outcome> {
    (least >= target).then_some(least).or((most < target).then_some(most))
}

impl<G: Guided + Send> Prover<G::Position> for Search<G> {
    fn bound(
        &mut self,
        position: &G::Position,
        target: Outcome,
        pulse: Pulse,
    ) -> Result<Outcome, Halt> {
        self.children.clear();
        let bound = self.search(position.clone(), target, pulse)?;
        // The answer is in hand, so it no longer matters whether to go on.
        let _ = self.report(pulse);
        Ok(bound)
    }
}
