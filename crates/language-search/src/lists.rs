//! Lists a game on the machine, unless it is seen to be too large.

use std::cell::OnceCell;
use std::sync::{Mutex, PoisonError};

use foregone_core::{Budget, Stop, Symmetric};
use foregone_language::{Fold, Position, Scripted};
use foregone_machine::{Listing, Scope, perft, score};
use foregone_solve::{Census, Fastest, Graph, Listed, Locator, Size};

/// So many classes are listed sooner than a game's size could be judged.
pub(crate) const FEW_CLASSES: u32 = 300_000;
/// Estimates may be this many times too great.
const DOUBT: f64 = 16.0;
const SAMPLED_GAMES: usize = 200;

/// A listing, with what is known of its size.
pub(crate) struct Lister {
    pub(crate) listing: Listing,
    game: Scripted,
    pub(crate) root: Position,
    /// The positions that a class stands for.
    class_size: f64,
    is_cut_short: bool,
    /// The classes of placements, and whether play was seen to cycle.
    placements: OnceCell<(f64, bool)>,
}

impl Lister {
    pub(crate) fn new(
        game: &Scripted,
        root: &Position,
        fold: Fold,
        scope: Scope,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let colours = if fold == Fold::Colours && game.swaps_colours() { 2 } else { 1 };
        Ok(Self {
            listing: Listing::new(
                (game.programs(), game.folding(fold)?),
                &root.0,
                scope,
                budget.memory,
            )?,
            game: game.clone(),
            root: root.clone(),
            class_size: (colours * game.symmetries()) as f64,
            is_cut_short: matches!(scope, Scope::Whole(Some(_))),
            placements: OnceCell::new(),
        })
    }

    /// One of all that best play needs.
    pub(crate) fn lean(game: &Scripted, root: &Position, budget: &Budget) -> Result<Self, Stop> {
        // A win in one need not have the best margin.
        let scope = if game.programs().has_score { Scope::Whole(None) } else { Scope::Lean };
        Self::new(game, root, Fold::Colours, scope, budget)
    }

    fn placements(&self) -> (f64, bool) {
        *self.placements.get_or_init(|| {
            let sample = self.game.sample(&self.root, SAMPLED_GAMES);
            (sample.positions(&self.game) / self.class_size, sample.has_cycle)
        })
    }

    /// A low estimate of the classes that it will have.
    fn least_classes(&self) -> f64 {
        self.placements().0.min(self.listing.expected()).max(self.listing.count().into())
    }

    /// A fair one. Pieces that can go back and forth reach most placements, long after growth has slowed.
    pub(crate) fn classes(&self) -> f64 {
        let (placements, can_cycle) = self.placements();
        self.least_classes().max(if can_cycle { placements } else { 0.0 })
    }

    pub(crate) fn size(&self) -> Size {
        match self.is_cut_short {
            true => Size::AtLeast(self.listing.count().into()),
            false => Size::About(self.classes() * self.class_size),
        }
    }

    /// Lists some more. If the time is up, it can go on later.
    pub(crate) fn finish(&mut self, budget: &Budget) -> Result<(), Stop> {
        while !self.listing.advance(budget)? {
            let bytes = || self.least_classes() * self.listing.bytes_each();
            if !self.is_cut_short
                && self.listing.count() > FEW_CLASSES
                && bytes() > DOUBT * budget.memory as f64
            {
                self.size().check_fits(bytes(), budget)?;
            }
        }
        Ok(())
    }

    /// The finished listing, or else why it is not, with the game's size.
    pub(crate) fn finished(mut self, budget: &Budget) -> Result<Listing, Stop> {
        match self.finish(budget) {
            Ok(()) => Ok(self.listing),
            Err(stop) => Err(self.size().stopped(stop)),
        }
    }
}

/// A game that is run on many positions at a time.
pub struct Columns(pub Scripted);

/// Every position, with memory to spare for the copies of its graph that solvers make.
fn whole(
    game: &Scripted,
    root: &Position,
    depth: Option<u32>,
    budget: &Budget,
) -> Result<Listing, Stop> {
    let share = &budget.holding(budget.memory / 3);
    Lister::new(game, root, Fold::Symmetric, Scope::Whole(depth), share)?.finished(share)
}

impl Fastest<Position> for Columns {
    fn perft(&self, root: &Position, depth: u32, budget: &Budget) -> Result<u128, Stop> {
        perft(self.0.programs(), &root.0, depth, budget)
    }

    fn census(
        &self,
        root: &Position,
        depth: Option<u32>,
        _: Option<Size>,
        budget: &Budget,
    ) -> Result<Census, Stop> {
        let list = |game: Scripted| {
            whole(&game, root, depth, budget).map(|mut it| (it.graph(), it.class_sizes()))
        };
        Census::of_lists(
            &mut [self.0.clone()].into_iter().chain(self.0.fixing(root)).map(list),
            depth,
            budget,
        )
    }

    fn graph(
        &self,
        root: &Position,
        _: Option<Size>,
        budget: &Budget,
    ) -> Result<(Graph, Locator<Position>), Stop> {
        let mut listing = whole(&self.0, root, None, budget)?;
        Ok((listing.graph(), Box::new(move |it| listing.node(&it.0))))
    }

    fn solve(&self, root: &Position, _: bool, budget: &Budget) -> Result<Listed<Position>, Stop> {
        let solved = Mutex::new(whole(&self.0, root, None, budget)?.solve(budget)?);
        Ok(Box::new(move |it| {
            solved
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .find(&it.0)
                .map(|it| score::outcome(it.0))
        }))
    }
}
