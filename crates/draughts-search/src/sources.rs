//! The sources that only draughts has.

use foregone_core::{Bounds, Budget, Stop};
use foregone_draughts::{Form, Position, Sparse};
use foregone_draughts_tables::{Cone, ConePlan, Endgames, outcome_after_captures};
use foregone_engine::{Lesson, Library, Query, Source};
use foregone_solve::countdown::{Clue, Countdown};
use foregone_solve::search::{Prover, allowing};
use foregone_tablebase::{Method, OPTIMISM, Scheme};

/// The tables on disk, and the positions whose forced captures end in them.
pub(crate) struct ForcedCaptures(pub(crate) Library<Endgames>);

impl Source<Position> for ForcedCaptures {
    fn bounds(&mut self, position: &Position, budget: &Budget) -> Result<Bounds, Stop> {
        Ok(outcome_after_captures(&self.0.reader(), position, budget)?.into())
    }

    fn begin(&mut self, root: &Position, query: &Query) -> Result<(), Stop> {
        self.0.begin(root, query)
    }
}

/// Solves in memory just the part of each table that the root can reach.
pub(crate) struct ConeSource {
    pub(crate) library: Library<Endgames>,
    pub(crate) cone: Option<Cone>,
}

impl Source<Position> for ConeSource {
    fn bounds(&mut self, position: &Position, _: &Budget) -> Result<Bounds, Stop> {
        Ok(self.cone.as_ref().and_then(|cone| cone.outcome(position)).into())
    }

    fn begin(&mut self, _: &Position, _: &Query) -> Result<(), Stop> {
        self.cone = None;
        Ok(())
    }

    fn learn(&mut self, lesson: &mut Lesson<Position>) -> Result<(), Stop> {
        /// A cone that is stopped leaves nothing, and the first touch of so much memory can be slow.
        const CAUTION: f64 = 1.5;
        let (folder, budget, time) = (&self.library.reader().folder, lesson.budget, lesson.seconds);
        let Method::Kernel(instructions) = folder.method else { return Err(Stop::OutOfTime) };
        let roots = folder.roots(lesson.position, budget)?;
        let materials = folder.materials(&roots);
        let below = materials.last().map_or(0, |it| it.pieces() - 1).min(Endgames::MOST_PIECES);
        let base =
            self.library.plan_smaller(&materials, below, crate::BASE_SECONDS.min(time), lesson);
        let (pieces, base) = base.ok_or(Stop::OutOfTime)?;
        // Whole tables serve again, so a cone must be clearly quicker.
        let whole = folder.plan_from(&materials);
        let has_choice = lesson.query.options.may_build() && whole.fits(OPTIMISM * time, budget);
        let limit =
            (time / CAUTION).min(if has_choice { 0.8 * whole.cost().seconds } else { time });
        let fits = |cone: &ConePlan| cone.cost().fits(limit - base.cost().seconds, budget);
        let plan = ConePlan::new(folder, &roots, pieces).filter(fits).ok_or(Stop::OutOfTime)?;
        // A cone is lost with its root, so it is not worth solving for the moves alone.
        if !lesson.known.is_exact() {
            self.library.build(&base, budget)?;
            self.cone = Some(plan.solve(folder, instructions, budget)?);
        }
        Ok(())
    }
}

/// Finds the exact length of a short win, by a brief search of ever longer games.
pub(crate) struct Shortest(pub(crate) Library<Endgames>);

impl Source<Position> for Shortest {
    fn learn(
        &mut self,
        Lesson { position, known, budget, .. }: &mut Lesson<Position>,
    ) -> Result<(), Stop> {
        const POSITIONS: u64 = 20_000;
        let (tables, heap_bytes) = (self.0.reader(), Sparse::heap_bytes(position.pieces().len()));
        let mut countdown = Countdown::new(*tables.folder.game(), heap_bytes, budget.memory / 8);
        let guide = &mut |it: &_| Ok(Clue { plain: tables.outcome(it)?.into(), stored: None });
        countdown.with(guide).deepen(position, known, u32::MAX, &mut allowing(POSITIONS, budget))
    }
}
