//! Finds outcomes under a drawing rule by search, with those of the game without it as bounds.

use foregone_core::{Budget, Halt, Outcome, Progress};
use foregone_draughts::{Form, Move, Position, Sparse};
use foregone_solve::countdown::{Countdown, Guide, bounds};
use foregone_solve::search::{Prover, UNKNOWN, Window};

use super::oracle::DraughtsOracle;
use crate::Options;
use crate::family::{Family, Oracle, Stop};
use crate::searching::Proved;
use crate::solver::is_exact;

/// Serves any draughts game. With no drawing rule, it only passes each question on.
pub(crate) struct AnyRuleOracle {
    game: Sparse,
    unlimited: DraughtsOracle,
    countdown: Option<Countdown<Sparse>>,
    proved: Proved<Position>,
}

struct Tables<'a> {
    oracle: &'a mut DraughtsOracle,
    budget: &'a Budget,
    /// The first fault in reading them, which ends the work once the search returns.
    fault: Option<Stop>,
}

impl Guide<Sparse> for Tables<'_> {
    fn resets(&self, chosen: &Move) -> bool {
        !chosen.taken().is_empty()
    }

    fn unlimited(&mut self, position: &Position) -> Option<Outcome> {
        match self.oracle.window(position, self.budget) {
            Ok(window) => is_exact(window).then_some(window[0]),
            Err(stop) => {
                self.fault =
                    self.fault.take().or(Some(stop).filter(|it| matches!(it, Stop::Failed(_))));
                None
            }
        }
    }
}

impl AnyRuleOracle {
    pub(super) fn new(game: Sparse, unlimited: DraughtsOracle) -> Self {
        Self { game, unlimited, countdown: None, proved: Proved::default() }
    }

    /// Narrows a position's window, and says what stopped it if it is not exact.
    fn search(
        &mut self,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Result<(), Halt>, Stop> {
        let (mut window, rules) = (self.window(position, budget)?, self.game.rules());
        let Some((left, moves)) =
            self.game.plies_left(position).zip(rules.draw_after).filter(|_| !is_exact(window))
        else {
            return Ok(Ok(()));
        };
        let heap_bytes = Sparse::heap_bytes(position.pieces().len());
        let fresh =
            || Countdown::new(Sparse::new(rules.unlimited()), 2 * moves, heap_bytes, budget.memory);
        self.countdown.take_if(|it| !it.has_room());
        let countdown = self.countdown.get_or_insert_with(fresh);
        let mut tables = Tables { oracle: &mut self.unlimited, budget, fault: None };
        let narrowed = options.on_threads(|| {
            let (mut prover, root) =
                (countdown.with(&mut tables), (position.clone().with_quiet_plies(0), left));
            let (reporter, mut searched) = (options.reporter(), 0_u64);
            let mut pulse = |more| {
                searched += more;
                if searched.is_multiple_of(1 << 14) {
                    reporter.note("searching", searched);
                }
                budget.check()
            };
            // The rule seldom costs the winner anything, so that is tried first.
            let hopes = [
                (window[1], window[0] == Outcome::Draw),
                (window[0].just_above(), window[1] == Outcome::Draw),
            ];
            if let Some((target, _)) = hopes.into_iter().find(|hope| hope.1) {
                let bound = prover.bound(&root, target, &mut pulse)?;
                window[usize::from(bound < target)] = bound;
            }
            prover.narrow(&root, &mut window, &mut pulse).map(drop)
        })?;
        self.proved.record(position, window);
        match (tables.fault, narrowed) {
            (Some(fault), _) => Err(fault),
            (_, Err(Halt::Cancelled)) => Err(Halt::Cancelled.into()),
            _ => Ok(narrowed),
        }
    }
}

impl Oracle<Sparse> for AnyRuleOracle {
    const GAP: &str = DraughtsOracle::GAP;

    fn window(&mut self, position: &Position, budget: &Budget) -> Result<Window, Stop> {
        let Some(left) = self.game.plies_left(position) else {
            return self.unlimited.window(position, budget);
        };
        if let Some(ending) = self.game.ending_if_over(position) {
            return Ok([ending; 2]);
        }
        let unlimited = self.unlimited.window(&position.clone().with_quiet_plies(0), budget)?;
        let [least, most] = if is_exact(unlimited) { bounds(unlimited[0], left) } else { UNKNOWN };
        let proved = self.proved.window(position);
        Ok([least.max(proved[0]), most.min(proved[1])])
    }

    fn learn(&mut self, root: &Position, options: &Options, budget: &Budget) -> Result<(), Stop> {
        let learnt = self.unlimited.learn(root, options, budget);
        if self.game.plies_left(root).is_none() || matches!(learnt, Err(Stop::Failed(_))) {
            return learnt;
        }
        // An earlier search did not have the new tables.
        self.countdown = None;
        self.search(root, options, budget)?.or_else(|halt| learnt.and(Err(halt.into())))
    }

    fn narrow(
        &mut self,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Window, Stop> {
        if self.game.plies_left(position).is_none() {
            return self.unlimited.narrow(position, options, budget);
        }
        // Whatever was proved before a halt is kept.
        let _ = self.search(position, options, budget)?;
        self.window(position, budget)
    }
}
