//! Values of positions, one at a time and in bulk.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foregone::{Error, ErrorKind, Label, Options, Problem, Sampling, Value};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use crate::game::{Game, Position, signed};
use crate::limits::{Limits, Watched, raised};
use crate::report::Report;

/// The positions that are held at once. More of them share each block of a table.
const BATCH: usize = 1 << 22;
/// What stands for an unknown value.
const UNKNOWN: i8 = i8::MIN;

/// Each value as a byte, and each distance as four.
type Labels = (Vec<u8>, Vec<u8>);

#[pyclass(frozen)]
pub(crate) struct Solver {
    limits: Py<Limits>,
    /// The folder of a campaign.
    work: Option<PathBuf>,
    /// None while it is in use, and once it has been cancelled. A call then starts a new one.
    kept: Mutex<Option<(foregone::Solver, Watched)>>,
}

impl Solver {
    fn kept(&self) -> MutexGuard<'_, Option<(foregone::Solver, Watched)>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut foregone::Solver, &Options) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let limits = self.limits.get();
        let (mut solver, watched) = self.kept().take().unwrap_or_else(|| {
            let watched = limits.watched();
            (
                foregone::Solver::new(
                    self.work.iter().fold(watched.options.clone(), Options::work),
                ),
                watched,
            )
        });
        let done = limits.wait(py, &watched, || work(&mut solver, &watched.options))?;
        *self.kept() = Some((solver, watched));
        done.map_err(raised)
    }

    /// Labels `count` positions, each of which `read` gives by its number.
    fn label(
        &self,
        py: Python<'_>,
        (game, count, search): (&Game, usize, bool),
        read: impl Fn(usize) -> Result<foregone::Position, Error> + Sync,
    ) -> PyResult<Labels> {
        let read =
            |at: usize| read(at).map_err(|error| error.in_file(&format!("position {at}"), 1));
        let threads = self.limits.get().threads;
        self.run(py, |solver, options| {
            // The global pool would hang in a process that has forked, as data loaders do.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok();
            let mut labels = Labels::default();
            for first in (0..count).step_by(BATCH) {
                let batch = first..count.min(first + BATCH);
                let all = |pool: &rayon::ThreadPool| {
                    pool.install(|| batch.clone().into_par_iter().map(|at| read(at).ok()).collect())
                };
                // Reading in order finds the first fault.
                let positions: Vec<_> =
                    pool.as_ref().and_then(all).map_or_else(|| batch.map(read).collect(), Ok)?;
                let found = if search {
                    solver.label(&positions)
                } else {
                    game.0.tables(options)?.look_up(&positions)
                };
                for Label { value, plies, .. } in found? {
                    labels.0.push(number(value).cast_unsigned());
                    labels.1.extend(plies.map_or(-1, u32::cast_signed).to_ne_bytes());
                }
            }
            Ok(labels)
        })
    }
}

fn number(value: Value) -> i8 {
    match value {
        Value::Win => 1,
        Value::Draw => 0,
        Value::Loss => -1,
        Value::Unknown => UNKNOWN,
    }
}

#[pymethods]
impl Solver {
    #[new]
    fn new(limits: Py<Limits>, work: Option<PathBuf>) -> Self {
        Self { limits, work, kept: Mutex::default() }
    }

    fn solve(&self, py: Python<'_>, position: &Position, has_moves: bool) -> PyResult<Report> {
        let ask = if has_moves { foregone::Solver::solve } else { foregone::Solver::value };
        let solution = self.run(py, |solver, _| ask(solver, &position.0))?;
        Ok(Report::of(&solution).drawn(move |_| solution.picture()))
    }

    /// `text` is the position as it was typed, which may state a mate.
    fn check(
        &self,
        py: Python<'_>,
        position: &Position,
        text: Option<&str>,
        mate: Option<u32>,
    ) -> PyResult<Report> {
        self.run(py, |solver, _| {
            let problem =
                text.map_or(Ok(Problem::new(&position.0)), |it| position.0.game().problem(it))?;
            Ok(Report::of(&solver.check(&mate.into_iter().try_fold(problem, Problem::mate)?)?))
        })
    }

    fn prove(&self, py: Python<'_>, position: &Position) -> PyResult<String> {
        self.run(py, |solver, _| Ok(solver.prove(&position.0)?.to_string()))
    }

    fn write_proof(&self, py: Python<'_>, position: &Position, path: PathBuf) -> PyResult<()> {
        let unwritable =
            |reason| Error::new(ErrorKind::File, format!("cannot write the proof: {reason}"));
        self.run(py, |solver, _| {
            solver.write_proof(&position.0, File::create(path).map_err(unwritable)?)
        })
    }

    fn choose(&self, py: Python<'_>, position: &Position, level: Option<u32>) -> PyResult<Report> {
        self.run(py, |solver, _| {
            solver.set_level(level)?;
            Ok(Report::of(&solver.choose(&position.0)?))
        })
    }

    fn campaign(&self, py: Python<'_>, position: &Position, jobs: u32) -> PyResult<Report> {
        self.run(py, |solver, _| Ok(Report::of(&solver.campaign(&position.0, jobs)?)))
    }

    fn run_job(&self, py: Python<'_>, position: &Position, attacker: &str) -> PyResult<()> {
        self.run(py, |solver, _| solver.run_job(&position.0, attacker))
    }

    fn label_positions(
        &self,
        py: Python<'_>,
        game: &Game,
        positions: Vec<Py<Position>>,
        search: bool,
    ) -> PyResult<Labels> {
        self.label(py, (game, positions.len(), search), |at| Ok(positions[at].get().0.clone()))
    }

    fn label_texts(
        &self,
        py: Python<'_>,
        game: &Game,
        texts: Vec<PyBackedStr>,
        search: bool,
    ) -> PyResult<Labels> {
        self.label(py, (game, texts.len(), search), |at| game.0.position(&texts[at]))
    }

    fn label_arrays(
        &self,
        py: Python<'_>,
        game: &Game,
        cells: &[u8],
        count: usize,
        search: bool,
    ) -> PyResult<Labels> {
        let width = cells.len() / count.max(1);
        self.label(py, (game, count, search), |at| {
            game.0.position_from_array(&signed(&cells[at * width..][..width]))
        })
    }

    fn sample(
        &self,
        py: Python<'_>,
        root: &Position,
        count: usize,
        seed: u64,
        pieces: Option<u32>,
    ) -> PyResult<Vec<Position>> {
        let sampling = pieces.into_iter().fold(Sampling::new(count).seed(seed), Sampling::pieces);
        Ok(self
            .run(py, |solver, _| solver.sample(&root.0, &sampling))?
            .into_iter()
            .map(Position)
            .collect())
    }
}
