//! A source of knowledge about positions, and when an oracle turns to it.

use std::any::Any;
use std::time::Instant;

use foregone_core::{Bounds, Budget, Options, Outcome, Stop};
use foregone_solve::search::Prover;

use crate::DEFAULT_TIME;

/// What the caller wants.
#[derive(Clone)]
pub struct Query {
    /// Its limits and settings.
    pub options: Options,
    /// What is left of them for the position in hand.
    pub budget: Budget,
    /// Whether the exact length of a win matters, or only the value.
    pub wants_length: bool,
    /// Whether the position is one move from the last, whose search will then serve again.
    pub is_neighbour: bool,
    /// Whether a move that is chosen in a lost position sets a trap, rather than lasts longest.
    pub sets_traps: bool,
    /// How well a chosen move is played, if the caller has said.
    pub level: Option<u32>,
    /// Whether an engine is asked about what stays unknown.
    pub wants_estimates: bool,
    /// When the work on several positions must be over. Each gets half of the time until then.
    pub shared_deadline: Option<Instant>,
}

impl Query {
    /// Asks for exact outcomes. Its time starts now.
    pub fn new(options: Options) -> Self {
        Self {
            budget: Self::whole_budget(&options),
            options,
            wants_length: true,
            is_neighbour: false,
            sets_traps: true,
            level: None,
            wants_estimates: true,
            shared_deadline: None,
        }
    }

    /// That of one position, from now. A campaign keeps its work, so it has no limit of its own.
    pub(crate) fn whole_budget(options: &Options) -> Budget {
        options.budget(options.work_folder().is_none().then_some(DEFAULT_TIME))
    }
}

/// Why a position is being worked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It was asked about.
    Root,
    /// The root leads to it.
    Move,
    /// The same, but work on the root has not succeeded.
    MoveOfUnsolvedRoot,
}

/// One turn of work on a position.
pub struct Lesson<'a, P> {
    /// The position.
    pub position: &'a P,
    /// What all sources have proved of it. The oracle keeps whatever is added, even after a stop.
    pub known: Bounds,
    /// Why it is wanted.
    pub role: Role,
    /// What the caller wants.
    pub query: &'a Query,
    /// The length of the turn.
    pub seconds: f64,
    /// A budget that ends with the turn. Work that is wasted if it is stopped may use the query's.
    pub budget: &'a Budget,
}

/// Something that proves bounds on outcomes, such as tables or a search.
pub trait Source<P>: Send {
    /// What it knows of a position with no real work.
    fn bounds(&mut self, _position: &P, _budget: &Budget) -> Result<Bounds, Stop> {
        Ok(Bounds::UNKNOWN)
    }

    /// Prepares for a new root, and frees what cannot serve it.
    fn begin(&mut self, _root: &P, _query: &Query) -> Result<(), Stop> {
        Ok(())
    }

    /// Works on a position. Work that would not fit is declined with the limit that it would meet.
    fn learn(&mut self, _lesson: &mut Lesson<P>) -> Result<(), Stop> {
        Ok(())
    }

    /// Adds what it can to the reason why a root is unknown.
    fn explain(&self, _root: &P, stop: Stop, _query: &Query) -> Result<Stop, Stop> {
        Ok(stop)
    }

    /// For a win or a loss of which it knows only the value, the position after a move that makes
    /// progress, or that resists.
    fn progress(&mut self, _position: &P, _query: &Query) -> Result<Option<P>, Stop> {
        Ok(None)
    }

    /// If that has failed for a win, the position after a move that keeps it and looks like progress.
    fn approach(&mut self, _position: &P) -> Result<Option<P>, Stop> {
        Ok(None)
    }

    /// The mover's final lead with best play, if it can prove that of a game with a score.
    fn margin(&mut self, _position: &P, _query: &Query) -> Result<Option<i32>, Stop> {
        Ok(None)
    }

    /// What it lets its own family reach, by its type.
    fn part(&mut self) -> Option<&mut dyn Any> {
        None
    }

    /// A search that finds a move of some worth sooner than by valuing each in turn.
    fn prover(&mut self, _worth: Outcome) -> Option<&mut dyn Prover<P>> {
        None
    }

    /// As [`Prover::bound`] for a target of a set length, if it has a search for such a one.
    fn bound_within(
        &mut self,
        _: &P,
        _target: Outcome,
        _: &Query,
    ) -> Result<Option<Outcome>, Stop> {
        Ok(None)
    }
}

/// Names one of an oracle's sources.
#[derive(Clone, Copy, Debug)]
pub struct SourceId(pub(crate) usize);

/// What a step is for, which says when it is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Every position that play can reach. It always runs, and if it succeeds no later step does.
    Everything,
    /// The same, but it is left out once the value is proved, if that is all that is wanted.
    EverythingIfWanted,
    /// The value, until that is proved.
    Value,
    /// The exact length of a proved win or loss.
    Length,
}

impl Aim {
    pub(crate) fn is_final(self) -> bool {
        matches!(self, Self::Everything | Self::EverythingIfWanted)
    }

    pub(crate) fn is_met(self, known: Bounds, query: &Query) -> bool {
        match self {
            Self::Everything => false,
            Self::EverythingIfWanted => known.is_decided() && !query.wants_length,
            Self::Value => known.is_decided(),
            Self::Length => !known.is_decided() || known.is_exact() || !query.wants_length,
        }
    }
}

/// How long some work may take.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// Its share of the time that is left.
    pub share: f64,
    /// The most seconds.
    pub most: f64,
    /// The seconds to take when there is no time limit.
    pub if_endless: f64,
    /// Unless the caller gave a time, it takes only this multiple of the root's, or these seconds.
    pub patience: [f64; 2],
}

impl Turn {
    /// All the time that is left.
    pub const ALL: Self = Self::share(1.0);
    /// Enough to find a shot before any longer work.
    pub const SHORT: Self = Self { most: 0.3, ..Self::share(0.1) };
    /// For one move. Most users want the value, and should not wait long for the last of the moves.
    pub const ONE_MOVE: Self = Self { patience: [1.0, 0.5], ..Self::share(0.25) };

    /// A share of the time that is left.
    pub const fn share(share: f64) -> Self {
        Self {
            share,
            most: f64::INFINITY,
            if_endless: f64::INFINITY,
            patience: [0.0, f64::INFINITY],
        }
    }

    pub(crate) fn seconds(self, spent: f64, query: &Query) -> f64 {
        let share =
            query.budget.time_left().map_or(self.if_endless, |it| self.share * it.as_secs_f64());
        let patience = (self.patience[0] * spent).max(self.patience[1]);
        share.min(self.most).min(if query.options.has_time() { f64::INFINITY } else { patience })
    }
}

/// One step of an oracle's work. Several sources alternate, in ever longer turns.
#[derive(Clone, Debug)]
pub struct Step {
    pub(crate) sources: Vec<SourceId>,
    pub(crate) aim: Aim,
    pub(crate) turn: Turn,
}

impl Step {
    /// Has some sources work towards an aim.
    pub fn new(sources: &[SourceId], aim: Aim, turn: Turn) -> Self {
        Self { sources: sources.to_vec(), aim, turn }
    }
}
