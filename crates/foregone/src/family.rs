//! What a family of games supplies, so that one solver and one set of reports serve them all.

use std::ops::ControlFlow;
use std::sync::Arc;

use foregone_core::{Budget, Halt, Notation, Outcome, Symmetric};
use foregone_markov::UBig;
use foregone_proof::{Mill, Rejection};
use foregone_solve::Census;
use foregone_solve::search::{UNKNOWN, Window};

use crate::error::Fault;
use crate::report::{Estimate, Layout, Solution};
use crate::tables::TableSet;
use crate::{Error, Options, Picture};

/// Past this many cells, a naive bound is too long to be worth printing.
pub(crate) const MOST_BOUND_CELLS: usize = 4096;

/// What every answer says of its game.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    /// With every option.
    pub(crate) full: String,
    /// As a user would type it.
    pub(crate) short: String,
    /// The rules in a sentence.
    pub(crate) rules: String,
    /// What was assumed in reading its file.
    pub(crate) notices: Vec<String>,
    /// The text of that file, if the full name does not say it all.
    pub(crate) file: Option<Arc<str>>,
}

impl Names {
    pub(crate) fn new([full, short]: [String; 2], rules: String) -> Self {
        Self { full, short, rules, notices: Vec::new(), file: None }
    }
}

/// Work that needs only a game's moves, and so can be done on its fastest form.
pub(crate) trait Task {
    type Output;

    /// `heap_bytes` is what one position holds outside itself.
    fn run<G: Symmetric>(self, game: &G, root: &G::Position, heap_bytes: usize) -> Self::Output;
}

/// One game, with all that the reports need beyond its moves and notation.
pub(crate) trait Family: Notation + Symmetric + Send + 'static {
    type Oracle: Oracle<Self>;

    fn start(&self) -> Result<Self::Position, Error>;

    /// The name of the side to move, then of its opponent.
    fn sides(&self, position: &Self::Position) -> [&str; 2];

    /// The board in text, unless it is too large.
    fn draw(&self, position: &Self::Position) -> Option<String>;

    fn picture(
        &self,
        position: &Self::Position,
        solution: Option<&Solution>,
    ) -> Result<Picture, Error>;

    /// Whether the side that starts the game is to move.
    fn is_starter_to_move(&self, position: &Self::Position) -> bool;

    /// The empty board of the picture, and where each piece and move lies on it.
    fn lay_out(&self, position: &Self::Position) -> Result<Layout, Error>;

    /// A number for each square, and then one for the side to move.
    fn write_array(&self, _position: &Self::Position) -> Result<Vec<i8>, Error> {
        Err(no_squares())
    }

    fn read_array(&self, _cells: &[i8]) -> Result<Self::Position, Error> {
        Err(no_squares())
    }

    /// A position with so many pieces, each equally likely, where pieces can stand almost anywhere.
    fn scatter(
        &self,
        _pieces: u32,
        _random: &mut fastrand::Rng,
    ) -> Result<Option<Self::Position>, Error> {
        Ok(None)
    }

    /// What a player should know of a win or loss of up to so many plies. `line` gives best play.
    fn warning(
        &self,
        _root: &Self::Position,
        _plies: u32,
        _line: impl FnOnce() -> Vec<String>,
    ) -> Option<String> {
        None
    }

    /// With `paths`, each route of a move counts by itself.
    fn perft(
        &self,
        position: &Self::Position,
        depth: u32,
        paths: bool,
        budget: &Budget,
    ) -> Result<u128, Halt>;

    fn run_fastest<T: Task>(&self, root: &Self::Position, task: T) -> T::Output;

    /// The number of arrangements of pieces, and which those are.
    fn placements(&self, budget: &Budget) -> Result<(UBig, String), Error>;

    /// The naive bounds on boards and on games, each with how it is found.
    fn naive_bounds(&self, root: &Self::Position) -> [Option<(UBig, String)>; 2];

    /// About how many positions each ply from a root has, where that can be found quickly.
    fn estimate_plies(
        &self,
        _root: &Self::Position,
        _depth: Option<u32>,
        _budget: &Budget,
    ) -> Option<Vec<f64>> {
        None
    }

    /// Counts without listing the whole game, where there is a way.
    fn count_quickly(
        &self,
        _root: &Self::Position,
        _depth: Option<u32>,
        _options: &Options,
        _budget: &Budget,
    ) -> Result<Option<Census>, Stop> {
        Ok(None)
    }

    fn oracle(&self, options: &Options) -> Result<Self::Oracle, Error>;

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error>;

    /// The tables at which a proof of `root` may end its lines.
    fn citable(
        &self,
        _root: &Self::Position,
        _may_hold_root: bool,
        _options: &Options,
    ) -> Result<Box<dyn Cited<Self::Position>>, Error> {
        Ok(Box::new(NoTables))
    }

    /// The tables that a proof names.
    fn cited(
        &self,
        _names: &[String],
        _options: &Options,
        _budget: &Budget,
    ) -> Result<Box<dyn Cited<Self::Position>>, Error> {
        Ok(Box::new(NoTables))
    }

    /// Checks a proof's play in a mill, where the side to move is to lose.
    fn check_mill(
        &self,
        _position: &Self::Position,
        _mill: &Mill,
        _budget: &Budget,
    ) -> Result<(), Rejection> {
        Err(Rejection::Flaw("only draughts has mills".to_owned()))
    }

    /// How the game has ended for the side to move, if it has.
    fn ending_if_over(&self, position: &Self::Position) -> Option<Outcome> {
        let mut has_move = false;
        let listed = self.visit_moves(position, |_| {
            has_move = true;
            ControlFlow::Break(())
        });
        (listed.is_ok() && !has_move).then(|| self.ending(position))
    }
}

fn no_squares() -> Error {
    Error::input("this game has no board, so its positions are not arrays", "give them as text")
}

/// The squares of an array, and whether the side that starts the game is to move.
pub(crate) fn split_array(cells: &[i8], squares: u64) -> Result<(&[i8], bool), Error> {
    let fix = || {
        format!(
            "give a number for each of the {squares} squares, then 1 if the side that starts the game is to move, or else -1"
        )
    };
    match cells {
        _ if cells.len() as u64 != squares + 1 => {
            Err(Error::input(format!("the array has {} numbers", cells.len()), fix()))
        }
        [board @ .., turn @ (1 | -1)] => Ok((board, *turn == 1)),
        _ => Err(Error::input("the array does not end with the side to move", fix())),
    }
}

/// Tables at which the lines of a proof end.
pub(crate) trait Cited<P> {
    /// A position's outcome, if one of the tables has it.
    fn outcome(&mut self, _position: &P, _is_relied_on: bool) -> Result<Option<Outcome>, Error> {
        Ok(None)
    }

    /// The tables that were relied on.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Rechecks every value in those, and in all that they lead to.
    fn recheck(&self, _options: &Options, _budget: &Budget) -> Result<(), Error> {
        Ok(())
    }
}

struct NoTables;

impl<P> Cited<P> for NoTables {}

/// Knows the outcomes of some positions, and can learn more.
pub(crate) trait Oracle<F: Family>: Send + 'static {
    /// Why an answer may lack some detail although the work was finished.
    const GAP: &str = "the memory limit was reached, or a table was removed while it was in use";

    /// Bounds on a position's outcome, as far as they need no real work.
    fn window(&mut self, position: &F::Position, budget: &Budget) -> Result<Window, Stop>;

    /// Does the work that gives the outcome of `root`, and prepares for those that it leads to.
    fn learn(&mut self, root: &F::Position, options: &Options, budget: &Budget)
    -> Result<(), Stop>;

    /// Narrows the window of a position that the last root leads to, as far as time allows.
    fn narrow(
        &mut self,
        position: &F::Position,
        _options: &Options,
        budget: &Budget,
    ) -> Result<Window, Stop> {
        self.window(position, budget)
    }

    /// One of `moves` that is `worth` so much or more, unless time runs out.
    fn best_move(
        &mut self,
        game: &F,
        (from, moves): (&F::Position, &[F::Move]),
        worth: Outcome,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        for (may_search, (at, chosen)) in [false, true]
            .into_iter()
            .flat_map(|pass| moves.iter().enumerate().map(move |it| (pass, it)))
        {
            if !has_time(budget)? {
                break;
            }
            let child = game.play(from, chosen);
            let [_, most] = if may_search {
                self.narrow(&child, options, budget)
            } else {
                self.window(&child, budget)
            }?;
            if most.for_parent() >= worth {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// Whether it holds for another game of the same name, whose file may have changed.
    fn serves(&self, _game: &F) -> bool {
        true
    }
}

pub(crate) fn window_of(outcome: Option<Outcome>) -> Window {
    outcome.map_or(UNKNOWN, |outcome| [outcome; 2])
}

/// Whether there is time left. It fails if the work was cancelled.
pub(crate) fn has_time(budget: &Budget) -> Result<bool, Stop> {
    match budget.check() {
        Err(Halt::OutOfTime) => Ok(false),
        other => Ok(other.map(|()| true)?),
    }
}

/// Why an answer is unknown.
pub(crate) struct Shortfall {
    pub(crate) reason: String,
    /// The work that would give it.
    pub(crate) estimate: Option<Estimate>,
    /// Roughly how many positions there are.
    pub(crate) positions: Option<f64>,
}

impl Shortfall {
    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), estimate: None, positions: None }
    }
}

/// Why work ended early.
pub(crate) enum Stop {
    Undecided(Shortfall),
    Failed(Error),
}

impl Stop {
    /// The shortfall, unless the work has failed.
    pub(crate) fn shortfall(self) -> Result<Shortfall, Error> {
        match self {
            Self::Undecided(shortfall) => Ok(shortfall),
            Self::Failed(error) => Err(error),
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Cancelled => Self::Failed(halt.into_error()),
            _ => Self::Undecided(Shortfall::new(halt.to_string())),
        }
    }
}
