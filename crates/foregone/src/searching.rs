//! What the oracles that search have in common.

use std::hash::Hash;

use foregone_core::{Budget, Halt, Outcome};
use foregone_solve::search::{Prover, Pulse, UNKNOWN, Window};
use rustc_hash::FxHashMap;

use crate::family::{Stop, has_time};

/// The positions that each move gets at first, when any one that is good enough will do.
const FIRST_ALLOWANCE: u64 = 1 << 14;
const MOST_KEPT: usize = 1 << 14;

/// What a search has proved of the positions that it was asked about.
pub(crate) struct Proved<P>(FxHashMap<P, Window>);

impl<P> Default for Proved<P> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<P: Clone + Eq + Hash> Proved<P> {
    pub(crate) fn window(&self, position: &P) -> Window {
        self.0.get(position).copied().unwrap_or(UNKNOWN)
    }

    pub(crate) fn record(&mut self, position: &P, window: Window) {
        if self.0.len() == MOST_KEPT {
            self.0.clear();
        }
        self.0.insert(position.clone(), window);
    }

    /// Which of some children makes its move `worth` so much or more, unless time runs out.
    ///
    /// One's proof is usually in the search's memory, and another's may take minutes. So all are
    /// tried in turn, each time for longer.
    pub(crate) fn best_child(
        &mut self,
        mut prover: Option<&mut (dyn Prover<P> + 'static)>,
        children: Vec<(Window, P)>,
        worth: Outcome,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        let (target, mut allowance) = (worth.for_child().just_above(), FIRST_ALLOWANCE);
        let mut open: Vec<_> = children.into_iter().enumerate().collect();
        while !open.is_empty() && has_time(budget)? {
            for (at, (window @ [least, mut most], child)) in std::mem::take(&mut open) {
                if let Some(prover) = prover.as_mut().filter(|_| least < target && target <= most) {
                    match prover.bound(&child, target, &mut allowing(allowance, budget) as Pulse) {
                        Ok(bound) if bound < target => most = bound,
                        Ok(_) => {}
                        Err(_) => open.push((at, (window, child.clone()))),
                    }
                }
                if most <= worth.for_child() {
                    self.record(&child, [least, most]);
                    return Ok(Some(at));
                }
            }
            allowance = allowance.saturating_mul(4);
        }
        Ok(None)
    }
}

/// A pulse that stops a search after so many positions, or when the budget does.
pub(crate) fn allowing(mut positions: u64, budget: &Budget) -> impl FnMut(u64) -> Result<(), Halt> {
    move |more| {
        positions = positions.checked_sub(more).ok_or(Halt::OutOfTime)?;
        budget.check()
    }
}
