//! Finds outcomes under a drawing rule by search, with those of the game without it as bounds.

use foregone_core::{Bounds, Budget, Outcome, Stop, in_limits};
use foregone_draughts::{Form, Move, Position, Rules, Sparse};
use foregone_engine::{Aim, Endings, Lesson, Oracle, Query, Role, Source, Step, Turn};
use foregone_solve::countdown::{Countdown, Guide, bounds};
use foregone_solve::search::Prover;

pub(crate) struct DrawingRule {
    game: Sparse,
    /// For the game without the rule.
    unlimited: Oracle<Position>,
    has_unlimited_failed: bool,
    countdown: Option<Countdown<Sparse>>,
}

struct Unlimited<'a>(&'a mut Oracle<Position>, &'a Budget);

impl Guide<Sparse> for Unlimited<'_> {
    fn resets(&self, chosen: &Move) -> bool {
        !chosen.taken().is_empty()
    }

    fn unlimited(&mut self, position: &Position) -> Result<Option<Outcome>, Stop> {
        Ok(in_limits(self.0.bounds(position, self.1))?.and_then(Bounds::exact))
    }
}

fn uncounted(position: &Position) -> Position {
    position.clone().with_quiet_plies(0)
}

impl DrawingRule {
    pub(crate) fn oracle(rules: Rules, unlimited: Oracle<Position>) -> Oracle<Position> {
        let (mut oracle, game) = (Oracle::default(), Sparse::new(rules));
        (oracle.gap, oracle.always_values_moves) = (unlimited.gap, true);
        oracle.add(Endings(game));
        let source =
            oracle.add(Self { game, unlimited, has_unlimited_failed: false, countdown: None });
        oracle.root_steps = vec![Step::new(&[source], Aim::Everything, Turn::ALL)];
        oracle.move_steps = oracle.root_steps.clone();
        oracle
    }

    fn plies_left(&self, position: &Position) -> u64 {
        self.game.plies_left(position).unwrap_or(u64::MAX)
    }
}

impl Source<Position> for DrawingRule {
    fn bounds(&mut self, position: &Position, budget: &Budget) -> Result<Bounds, Stop> {
        let unlimited = self.unlimited.bounds(&uncounted(position), budget)?.exact();
        Ok(unlimited.map_or(Bounds::UNKNOWN, |it| bounds(it, self.plies_left(position))))
    }

    fn learn(&mut self, lesson: &mut Lesson<Position>) -> Result<(), Stop> {
        let (position, budget, rules) = (lesson.position, lesson.budget, *self.game.rules());
        let root = (uncounted(position), self.plies_left(position));
        if lesson.role == Role::Root {
            self.has_unlimited_failed =
                in_limits(self.unlimited.learn(&root.0, lesson.query))?.is_none();
            // An earlier search did not have the new tables.
            self.countdown = None;
        }
        lesson.known = lesson.known.and(self.bounds(position, budget)?);
        self.countdown.take_if(|it| !it.is_half_empty());
        let countdown = self.countdown.get_or_insert_with(|| {
            let (plies, heap_bytes) =
                (2 * rules.draw_after.unwrap_or(0), Sparse::heap_bytes(position.pieces().len()));
            Countdown::new(Sparse::new(rules.unlimited()), plies, heap_bytes, budget.memory)
        });
        let (mut guide, mut searched, known) =
            (Unlimited(&mut self.unlimited, budget), 0_u64, &mut lesson.known);
        let poll = &mut |more| {
            searched += more;
            if searched.is_multiple_of(1 << 14) {
                budget.note("searching", searched);
            }
            budget.check()
        };
        let mut prover = countdown.with(&mut guide);
        // The rule seldom costs the winner anything, so that is tried first.
        let hope = match (known.least, known.most) {
            (Outcome::Draw, win @ Outcome::Win(_)) => Some(win),
            (loss @ Outcome::Loss(_), Outcome::Draw) => Some(loss.just_above()),
            _ => None,
        };
        if let Some(target) = hope {
            known.tighten(prover.bound(&root, target, poll)?, target);
        }
        prover.narrow(&root, known, poll)
    }

    fn explain(&self, root: &Position, stop: Stop, query: &Query) -> Result<Stop, Stop> {
        if self.has_unlimited_failed { self.unlimited.explain(root, stop, query) } else { Ok(stop) }
    }
}
