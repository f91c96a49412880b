//! What a family's playing engine is asked, and what it answers. None of it is proved.

use std::ops::ControlFlow;

use foregone_core::{Budget, Stop};

/// What an engine makes of one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thought<P> {
    /// Its worth to its player, in hundredths of a man. [`Thought::WIN`] less some plies is a win.
    pub score: i32,
    /// The position after it, and after each ply that is expected to follow.
    pub line: Vec<P>,
}

impl<P> Thought<P> {
    /// The score of a game that is won already.
    pub const WIN: i32 = 10_000;
}

/// How far a search has come.
#[derive(Clone, Debug)]
pub struct Thoughts<P> {
    /// The best move, and then any others that were scored. There is none if time ran out at once.
    pub moves: Vec<Thought<P>>,
    /// The plies of the last pass that was finished.
    pub depth: u32,
    /// The positions that were visited.
    pub nodes: u64,
}

/// Hears of each pass, and may end the search.
pub type Listener<'a, P> = &'a (dyn Fn(&Thoughts<P>) -> ControlFlow<()> + Sync);

/// A search to make.
pub struct Request<'a, P> {
    /// The position.
    pub root: &'a P,
    /// The positions before it in the game. A return to one is a draw.
    pub history: &'a [P],
    /// The positions after the moves to consider.
    pub candidates: &'a [P],
    /// Whether each of those gets a score, or only the best.
    pub scores_all: bool,
    /// The most plies of a pass.
    pub depth: u32,
    /// The most positions to visit.
    pub nodes: u64,
    /// When to stop. A cancelled search too gives what it has found.
    pub budget: &'a Budget,
    /// Hears of each pass.
    pub listener: Option<Listener<'a, P>>,
}

impl<'a, P> Request<'a, P> {
    /// For the best of some moves, until the budget ends.
    pub fn new(root: &'a P, candidates: &'a [P], budget: &'a Budget) -> Self {
        let (depth, nodes) = (u32::MAX, u64::MAX);
        Self {
            root,
            history: &[],
            candidates,
            scores_all: false,
            depth,
            nodes,
            budget,
            listener: None,
        }
    }
}

/// A playing engine.
pub trait Player<P>: Send {
    /// Searches on all of the current threads.
    fn think(&mut self, request: &Request<P>) -> Result<Thoughts<P>, Stop>;

    /// How many pieces a position has above those of the tables, unless it is too large to search.
    fn excess(&self, position: &P) -> Option<u32>;

    /// Forgets its earlier searches.
    fn forget(&mut self);
}
