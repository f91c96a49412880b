//! Sources that need nothing of a game but its moves.

use std::any::Any;

use foregone_core::{Bounds, Budget, Game, Stop, Symmetric};
use foregone_solve::proving::{Advisor, ByMobility, ProofSearch, Task};
use foregone_solve::{Fastest, Listed, Packed};

use crate::{Aim, Lesson, Oracle, Query, Source, Step, Turn};

/// Knows the games that are over.
pub struct Endings<G>(pub G);

impl<G: Game + Send> Source<G::Position> for Endings<G> {
    fn bounds(&mut self, position: &G::Position, _: &Budget) -> Result<Bounds, Stop> {
        Ok(self.0.ending_if_over(position).into())
    }
}

/// Lists and solves all that the root can reach.
pub struct Listing<P> {
    game: Box<dyn Fastest<P>>,
    reach: Reach,
    listed: Option<Listed<P>>,
}

/// What is known of the number of positions before they are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// They are in memory already.
    Small,
    /// Nothing, so a sample judges it.
    Unknown,
    /// They are nearly always too many. It is a try in so many bytes, for the sake of lengths.
    Large(u64),
}

impl<P> Listing<P> {
    /// One that has listed nothing yet.
    pub fn new(game: Box<dyn Fastest<P>>, reach: Reach) -> Self {
        Self { game, reach, listed: None }
    }
}

impl<P> Source<P> for Listing<P> {
    fn bounds(&mut self, position: &P, _: &Budget) -> Result<Bounds, Stop> {
        Ok(self.listed.as_ref().and_then(|listed| listed(position)).into())
    }

    fn begin(&mut self, _: &P, _: &Query) -> Result<(), Stop> {
        self.listed = None;
        Ok(())
    }

    fn learn(&mut self, lesson: &mut Lesson<P>) -> Result<(), Stop> {
        let budget = match self.reach {
            Reach::Large(_) if !lesson.query.wants_length => return Err(Stop::OutOfSteps),
            Reach::Large(bytes) => lesson.budget.holding(bytes),
            _ => lesson.budget.clone(),
        };
        let samples = self.reach == Reach::Unknown;
        self.listed = Some(self.game.solve(lesson.position, samples, &budget)?);
        Ok(())
    }
}

/// Gives an advisor, unless the one in use is still as good.
type Advise<A> = Box<dyn Fn(Option<&A>) -> Option<A> + Send>;

/// The proof-number search.
pub struct Proving<G: Symmetric, A, P> {
    game: Packed<G, P>,
    advise: Advise<A>,
    memory_share: f64,
    task: Task,
    search: Option<ProofSearch<G, A>>,
}

impl<G: Symmetric, A, P> Proving<G, A, P> {
    /// It starts again whenever `advise` gives a new advisor, as for new tables.
    pub fn new(
        game: Packed<G, P>,
        memory_share: f64,
        advise: impl Fn(Option<&A>) -> Option<A> + Send + 'static,
    ) -> Self {
        Self { game, advise: Box::new(advise), memory_share, task: Task::VALUE, search: None }
    }

    /// The same, but it asks only whether the side to move wins.
    #[must_use]
    pub fn for_wins(self) -> Self {
        Self { task: Task { attacker: Some(0), ..self.task }, ..self }
    }
}

impl<G: Symmetric + Clone + Send + 'static, A: Advisor<G> + Send + 'static, P> Source<P>
    for Proving<G, A, P>
{
    fn part(&mut self) -> Option<&mut dyn Any> {
        Some(self.search.as_mut()?)
    }

    fn bounds(&mut self, position: &P, _: &Budget) -> Result<Bounds, Stop> {
        let Packed { form, pack, .. } = &self.game;
        self.search.as_ref().map_or(Ok(Bounds::UNKNOWN), |it| it.bounds(&pack(form, position)))
    }

    fn begin(&mut self, root: &P, query: &Query) -> Result<(), Stop> {
        // Another problem's positions would only take room, but a game's last ones serve again.
        let serves = query.is_neighbour || self.bounds(root, &query.budget)? != Bounds::UNKNOWN;
        self.search.take_if(|search| !serves || !search.is_half_empty());
        Ok(())
    }

    fn learn(&mut self, &mut Lesson { position, budget, .. }: &mut Lesson<P>) -> Result<(), Stop> {
        let Packed { form, pack, heap_bytes } = &self.game;
        if let Some(advisor) = (self.advise)(self.search.as_ref().map(ProofSearch::advisor)) {
            let memory = (self.memory_share * budget.memory as f64) as u64;
            self.search =
                Some(ProofSearch::new(form.clone(), advisor, heap_bytes(form, position), memory)?);
        }
        self.search
            .iter_mut()
            .try_for_each(|search| search.prove(&pack(form, position), self.task, budget))
    }
}

/// Has an oracle list every position of a game, or search it if they are too many.
pub fn for_any_game<G, P>(oracle: &mut Oracle<P>, packed: impl Fn() -> Packed<G, P>)
where
    G: Symmetric<Move: Sync> + Clone + Send + 'static,
    P: Clone + Eq + std::hash::Hash + Send + Sync + 'static,
{
    let listing = oracle.add(Listing::new(Box::new(packed()), Reach::Unknown));
    let search = oracle.add(Proving::new(packed(), 1.0, |old| old.is_none().then_some(ByMobility)));
    let prove = Step::new(&[search], Aim::Value, Turn::ALL);
    oracle.root_steps =
        vec![Step::new(&[listing], Aim::Everything, Turn::share(0.5)), prove.clone()];
    (oracle.move_steps, oracle.move_turn) = (vec![prove], Turn::ONE_MOVE);
    oracle.gap = "the positions could not all be listed in the time and memory allowed, and a search proves only bounds";
}
