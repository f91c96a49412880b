//! Solves positions, and keeps what it has learnt.

use std::io::Write;
use std::path::Path;

use foregone_core::{Error, ErrorKind, Options, Shortfall, Stop};
use foregone_draughts::{Form, Sparse};
use foregone_draughts_search::certify;
use foregone_engine::{Query, TOP_LEVEL};
use foregone_present::Tree;
use foregone_present::report::{Choice, Report, Solution};

use crate::game::checked_depth;
use crate::handles::{Context, Position};
use crate::proof::Proof;

/// About how many of a campaign's open jobs a solution lists.
const SHOWN_JOBS: u32 = 8;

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
    /// searched is kept, unless the tables or the campaign have another folder, or the builder is another.
    pub fn set_options(&mut self, options: Options) {
        let place = |it: &Options| {
            (it.table_root().ok(), it.chosen_builder(), it.work_folder().map(Path::to_owned))
        };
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
    /// In draughts, where that is not proved in time, it is the engine's move.
    pub fn choose(&mut self, position: &Position) -> Result<Choice, Error> {
        let pick = position.0.checked(position.0.choose(&mut self.context))??;
        Ok(Choice::new(&*position.0, pick, self.options().chosen_wording()))
    }

    /// Whether [`Solver::choose`] sets traps in a lost position, as it does at first. If not, it
    /// takes the longest defence.
    pub fn set_traps(&mut self, sets_traps: bool) {
        self.context.query.sets_traps = sets_traps;
    }

    /// How well [`Solver::choose`] plays draughts: from 1 for a beginner to 5 for full strength, at
    /// 2 s a move unless a time is given. With none, it takes up to a minute near the tables.
    pub fn set_level(&mut self, level: impl Into<Option<u32>>) -> Result<(), Error> {
        match level.into() {
            Some(level) if !(1..=TOP_LEVEL).contains(&level) => {
                Err(Error::input(format!("there is no level {level}"), "use from 1 to 5"))
            }
            level => {
                self.context.query.level = level;
                Ok(())
            }
        }
    }

    /// The game tree to a depth, with the values that can be found in time.
    pub fn tree(&mut self, position: &Position, depth: u32) -> Result<Tree, Error> {
        position.0.checked(position.0.tree(checked_depth(depth)?, &mut self.context))?
    }

    /// A proof of the value: a strategy for a win or a loss, or one for each side to hold a draw.
    ///
    /// Finding the value and writing the proof each get the time of one position.
    pub fn prove(&mut self, position: &Position) -> Result<Proof, Error> {
        position
            .0
            .checked(position.0.prove(&mut self.context))?
            .map(Proof)
            .map_err(|stop| self.unwritten(stop))
    }

    /// Writes a proof file, for [`Proof::verify_file`]. In draughts with no drawing rule it is a
    /// compact certificate, which may have any size. Otherwise it is the text of [`Solver::prove`].
    pub fn write_proof(
        &mut self,
        position: &Position,
        mut output: impl Write + Send,
    ) -> Result<(), Error> {
        self.write_to(position, &mut output)
    }

    fn write_to(
        &mut self,
        position: &Position,
        output: &mut (dyn Write + Send),
    ) -> Result<(), Error> {
        let failed =
            |reason| Error::new(ErrorKind::File, format!("cannot write the proof: {reason}"));
        match position.in_family::<Sparse>().filter(|it| it.0.rules().drawing().is_none()) {
            Some((game, root)) => {
                let write = &mut |bytes: &[u8]| Ok(output.write_all(bytes).map_err(failed)?);
                let written =
                    self.context.analyse(position.game(), game, |it| certify(it, root, write));
                written.map_err(|stop| self.unwritten(stop))?;
            }
            None => {
                output.write_all(self.prove(position)?.to_string().as_bytes()).map_err(failed)?
            }
        }
        output.flush().map_err(failed)
    }

    fn unwritten(&self, stop: Stop) -> Error {
        let error = |it: Shortfall| {
            let reason = it.reason.worded(self.options().chosen_wording());
            Error::new(ErrorKind::Budget, format!("no proof was written: {reason}"))
        };
        stop.shortfall().map_or_else(|fault| fault, error)
    }

    pub(crate) fn options(&self) -> &Options {
        &self.context.query.options
    }

    fn answer(&mut self, position: &Position, with_moves: bool) -> Result<Solution, Error> {
        let (answer, warning) =
            position.0.checked(position.0.solve(with_moves, &mut self.context))??;
        let mut solution =
            Solution::new(position.0.clone(), answer, with_moves, self.options().chosen_wording());
        solution.warning = warning;
        if self.options().work_folder().is_some() {
            solution.campaign =
                Some(self.campaign(position, if solution.is_decided() { 0 } else { SHOWN_JOBS })?);
        }
        Ok(solution)
    }
}
