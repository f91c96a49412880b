//! Solves positions, and keeps what it has learnt.

use foregone_core::{Error, ErrorKind, Options, Stop};
use foregone_engine::Query;
use foregone_present::Tree;
use foregone_present::report::{Choice, Solution};

use crate::game::checked_depth;
use crate::handles::{Context, Position};
use crate::proof::Proof;

/// Solves positions, building the tables that it lacks. Keep one for many positions: it holds
/// tables open between them, and remembers what it has searched.
#[derive(Debug)]
pub struct Solver {
    pub(crate) context: Context,
}

impl Solver {
    /// A solver that gives each position the time and memory of `options`.
    pub fn new(options: Options) -> Self {
        Self { context: Context { query: Query::new(options), kept: None } }
    }

    /// Gives the later positions other options, such as a new time or canceller. What has been
    /// searched is kept, unless the tables have another folder or builder.
    pub fn set_options(&mut self, options: Options) {
        let place = |it: &Options| (it.table_root().ok(), it.chosen_builder());
        if place(&options) != place(self.options()) {
            self.context.kept = None;
        }
        self.context.query.options = options;
    }

    /// The value of a position and of each move, and the best line.
    pub fn solve(&mut self, position: &Position) -> Result<Solution, Error> {
        self.answer(position, true)
    }

    /// The value of a position alone. The solution has no moves and no line.
    pub fn value(&mut self, position: &Position) -> Result<Solution, Error> {
        self.answer(position, false)
    }

    /// The move that a perfect opponent plays: the quickest win, or else the trickiest defence.
    pub fn choose(&mut self, position: &Position) -> Result<Choice, Error> {
        let pick = position.0.choose(&mut self.context)?;
        Ok(Choice::new(&*position.0, pick, self.options().chosen_wording()))
    }

    /// Whether [`Solver::choose`] sets traps in a lost position, as it does at first. If not, it
    /// takes the longest defence.
    pub fn set_traps(&mut self, sets_traps: bool) {
        self.context.query.sets_traps = sets_traps;
    }

    /// The game tree to a depth, with the values that can be found in time.
    pub fn tree(&mut self, position: &Position, depth: u32) -> Result<Tree, Error> {
        position.0.tree(checked_depth(depth)?, &mut self.context)
    }

    /// A proof of the value: a strategy for a win or a loss, or one for each side to hold a draw.
    ///
    /// Finding the value and writing the proof each get the time of one position.
    pub fn prove(&mut self, position: &Position) -> Result<Proof, Error> {
        position.0.prove(&mut self.context).map(Proof).or_else(|stop: Stop| {
            let reason = stop.shortfall()?.reason.worded(self.options().chosen_wording());
            Err(Error::new(ErrorKind::Budget, format!("no proof was written: {reason}")))
        })
    }

    pub(crate) fn options(&self) -> &Options {
        &self.context.query.options
    }

    fn answer(&mut self, position: &Position, with_moves: bool) -> Result<Solution, Error> {
        let (answer, warning) = position.0.solve(with_moves, &mut self.context)?;
        let mut solution =
            Solution::new(position.0.clone(), answer, with_moves, self.options().chosen_wording());
        solution.warning = warning;
        Ok(solution)
    }
}
