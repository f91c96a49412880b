//! Sources that read tables, and build those that are missing.

use std::sync::{Arc, Mutex, PoisonError};

use foregone_core::{Bounds, Budget, Cost, Message, Notation, Options, Remedy, Shortfall, Stop};
use foregone_tablebase::{Folder, Plan, Reader, Scheme};

use crate::{Lesson, Query, Source};

/// The tables on disk. Its clones share one reader, which is replaced when the folder has changed.
#[derive(Clone)]
pub struct Library<S: Scheme>(Arc<Mutex<Arc<Reader<S>>>>);

impl<S: Scheme> Library<S> {
    /// The tables that a folder has now.
    pub fn open(folder: &Folder<S>, options: &Options) -> Self {
        let reader = folder.reader(folder.in_reach(), options.budget(None).memory / 4);
        Self(Arc::new(Mutex::new(Arc::new(reader))))
    }

    /// Its reader.
    pub fn reader(&self) -> Arc<Reader<S>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Its reader, unless that is the one in use.
    pub fn newer_than(&self, used: Option<&Arc<Reader<S>>>) -> Option<Arc<Reader<S>>> {
        Some(self.reader()).filter(|reader| used.is_none_or(|used| !Arc::ptr_eq(used, reader)))
    }

    pub(crate) fn has_tables_for(&self, position: &S::Position) -> bool {
        let reader = self.reader();
        reader.has(reader.folder.slice_of(position))
    }

    fn refresh(&self, budget: &Budget) {
        let mut reader = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slices = reader.folder.in_reach();
        if !reader.slices().eq(slices.iter().copied()) {
            *reader = Arc::new(reader.folder.reader(slices, budget.memory / 4));
        }
    }

    /// The materials whose tables, with all below them, answer for a position.
    pub fn materials(
        &self,
        position: &S::Position,
        budget: &Budget,
    ) -> Result<Vec<S::Material>, Stop> {
        let folder = &self.reader().folder;
        Ok(folder.materials(&folder.roots(position, budget)?))
    }

    /// The largest set of tables below some materials that may be built in so many seconds.
    pub fn plan_smaller(
        &self,
        roots: &[S::Material],
        most_pieces: u32,
        seconds: f64,
        lesson: &Lesson<S::Position>,
    ) -> Option<(u32, Plan<S::Material>)> {
        let folder = &self.reader().folder;
        let plans = (1..=most_pieces).map(|pieces| (pieces, folder.plan_below(roots, pieces)));
        plans.take_while(|(_, plan)| check(plan, seconds, lesson).is_ok()).last()
    }

    /// Carries out a plan. The tables that it finishes are used, even if it is stopped.
    pub fn build(&self, plan: &Plan<S::Material>, budget: &Budget) -> Result<(), Stop> {
        let built = self.reader().folder.build(plan, budget);
        self.refresh(budget);
        built.map(drop)
    }
}

/// Fails unless a plan may be carried out in so many seconds.
fn check<M, P>(plan: &Plan<M>, seconds: f64, lesson: &Lesson<P>) -> Result<(), Stop> {
    let may_build = plan.jobs.is_empty() || lesson.query.options.may_build();
    match plan.fits(f64::INFINITY, &lesson.query.budget) {
        false => Err(Stop::OutOfMemory),
        true => (may_build && plan.cost().seconds <= seconds).then_some(()).ok_or(Stop::OutOfTime),
    }
}

impl<S: Scheme> Source<S::Position> for Library<S> {
    fn bounds(&mut self, position: &S::Position, _: &Budget) -> Result<Bounds, Stop> {
        Ok(self.reader().outcome(position)?.into())
    }

    fn begin(&mut self, _: &S::Position, query: &Query) -> Result<(), Stop> {
        self.refresh(&query.budget);
        Ok(())
    }
}

/// Builds every table that play can reach, and says what they would need if it cannot.
pub struct WholeTables<S: Scheme, G> {
    /// Where they go.
    pub library: Library<S>,
    /// The game, which writes the position in a remedy.
    pub game: G,
    /// Tables of another kind that would give a value too.
    pub rival: Option<Box<dyn Settling<S::Position>>>,
}

/// What the tables that settle a position need, and how to get them unless they cannot exist.
type Offer = (Cost, Option<Remedy>);

/// Tables that can be offered.
pub trait Settling<P>: Send {
    /// Those for a position, which is given with its text.
    fn offer(&self, root: (&P, String), query: &Query) -> Result<Offer, Stop>;
}

impl<S: Scheme> Settling<S::Position> for Library<S> {
    fn offer(&self, (root, text): (&S::Position, String), query: &Query) -> Result<Offer, Stop> {
        let folder = &self.reader().folder;
        let plan = folder.plan_from(&self.materials(root, &query.budget.untimed().within(0.5))?);
        let mut request = folder.request(&query.options, plan.cost().memory_bytes);
        request.position = Some(text);
        let remedy = if request.wdl { Remedy::Build(request) } else { Remedy::Solve(request) };
        Ok((plan.cost(), plan.is_possible.then_some(remedy)))
    }
}

impl<S: Scheme, G: Notation<Position = S::Position> + Send> Source<S::Position>
    for WholeTables<S, G>
{
    fn learn(&mut self, lesson: &mut Lesson<S::Position>) -> Result<(), Stop> {
        let roots = self.library.materials(lesson.position, &lesson.query.budget)?;
        let plan = self.library.reader().folder.plan_from(&roots);
        check(&plan, lesson.seconds, lesson)?;
        self.library.build(&plan, &lesson.query.budget)
    }

    fn explain(&self, root: &S::Position, stop: Stop, query: &Query) -> Result<Stop, Stop> {
        let offer =
            |tables: &dyn Settling<_>| tables.offer((root, self.game.write_position(root)), query);
        let (own, rival) = (offer(&self.library)?, self.rival.as_deref().map(offer).transpose()?);
        // Tables that take no time to speak of may as well give lengths too.
        let to_beat = if own.1.is_some() { own.0.seconds - 1.0 } else { f64::INFINITY };
        let is_cheaper = |it: &Offer| it.1.is_some() && it.0.seconds < to_beat;
        let (cost, remedy) = rival.filter(is_cheaper).unwrap_or(own);
        let needs = cost.in_words(remedy.is_some());
        let (advice, limit) = match stop {
            Stop::OutOfMemory => {
                ("; allow more with {}", Remedy::Memory(query.budget.memory.saturating_mul(16)))
            }
            _ => ("; allow longer with {}", Remedy::Time),
        };
        let reason = match remedy.is_some() && cost.is_within_reach() {
            true => format!("{stop}; the tables that would settle it need {needs}").into(),
            false => Message::from(format!(
                "{stop}; this position is beyond any tables, so only a search can settle it"
            ))
            .and(advice, limit)
            .and(", or ask about a later position with {}", Remedy::Moves),
        };
        Ok(Shortfall { reason, tables: Some((cost, remedy)), positions: None }.into())
    }
}

/// Builds tables of fewer pieces, for a search to end in.
pub struct SmallerTables<S: Scheme> {
    /// Where they go.
    pub library: Library<S>,
    /// The most pieces in a table that helps a position of so many.
    pub most_pieces: fn(u32) -> u32,
}

impl<S: Scheme> Source<S::Position> for SmallerTables<S> {
    fn learn(&mut self, lesson: &mut Lesson<S::Position>) -> Result<(), Stop> {
        let roots = self.library.materials(lesson.position, &lesson.query.budget)?;
        let most = (self.most_pieces)(roots.iter().map(|&it| S::pieces(it)).max().unwrap_or(0));
        let plan =
            self.library.plan_smaller(&roots, most.min(S::MOST_PIECES), lesson.seconds, lesson);
        plan.map_or(Ok(()), |(_, plan)| self.library.build(&plan, &lesson.query.budget))
    }
}
