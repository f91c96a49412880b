//! Walks, chains and races.

use std::path::PathBuf;

use foregone::{Board, ChainReading, Error, Race, Text};
use foregone_cli::choices::{FINISHES, FORMATS, METHODS};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::limits::{Limits, choose, raised};
use crate::report::Report;

/// The format, and whether the numbers are weights, are undirected, and are transposed.
type Reading = (Option<String>, bool, bool, bool);

fn reading((format, weights, undirected, transpose): Reading) -> PyResult<ChainReading> {
    let reading = ChainReading::new().weights(weights).undirected(undirected).transpose(transpose);
    format.map_or(Ok(reading), |name| Ok(reading.format(choose("format", &name, FORMATS)?)))
}

#[pyclass(frozen)]
pub(crate) struct Chain(foregone::Chain);

#[pyclass(frozen)]
pub(crate) struct Question(foregone::Question);

#[pymethods]
impl Question {
    #[new]
    fn new(start: Option<&str>, to: Vec<String>, exact: bool, mean_only: bool) -> Self {
        let question = foregone::Question::new().exact(exact).mean_only(mean_only);
        let question = start.into_iter().fold(question, |question, state| question.from(state));
        Self(to.iter().fold(question, |question, state| question.to(state)))
    }

    fn in_detail(
        &self,
        within: Vec<u64>,
        quantiles: Vec<String>,
        method: &str,
        simulate: Option<u64>,
        seed: u64,
    ) -> PyResult<Self> {
        let question = self.0.clone().method(choose("method", method, METHODS)?).seed(seed);
        let question = within.into_iter().fold(question, foregone::Question::within);
        let question =
            quantiles.iter().fold(question, |question, chance| question.quantile(chance));
        Ok(Self(simulate.into_iter().fold(question, foregone::Question::simulate)))
    }
}

#[pymethods]
impl Chain {
    #[staticmethod]
    fn walk(piece: &str, size: &str, wrap: bool, blocked: Vec<String>) -> PyResult<Self> {
        let walk = || {
            let board = blocked
                .iter()
                .try_fold(Board::new(size)?.wrap(wrap), |board, it| board.block(it))?;
            foregone::Chain::walk(piece, &board)
        };
        walk().map(Self).map_err(raised)
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, how: Reading) -> PyResult<Self> {
        let reading = reading(how)?;
        let read = |options: &_| foregone::Chain::read_within(&Text::read(path)?, reading, options);
        Limits::none().run(py, read).map(Self)
    }

    #[staticmethod]
    fn of_arcs(
        py: Python<'_>,
        name: &str,
        states: Vec<String>,
        arcs: Vec<(u32, u32, PyBackedStr)>,
        how: Reading,
    ) -> PyResult<Self> {
        let reading = reading(how)?;
        py.detach(|| foregone::Chain::from_arcs(name, states, &arcs, reading))
            .map(Self)
            .map_err(raised)
    }

    fn passage(&self, py: Python<'_>, question: &Question, limits: &Limits) -> PyResult<Report> {
        limits.run(py, |options| {
            let passage = self.0.passage(&question.0, options)?;
            Ok(Report::of(&passage).drawn(move |options| passage.picture(options)))
        })
    }

    fn states(
        &self,
        py: Python<'_>,
        question: &Question,
        is_stationary: bool,
        limits: &Limits,
    ) -> PyResult<Report> {
        let ask =
            if is_stationary { foregone::Chain::stationary } else { foregone::Chain::every_start };
        limits.run(py, |options| {
            let table = ask(&self.0, &question.0, options)?;
            let report = Report::of(&table).with_file(table.to_csv());
            Ok(if table.reason.is_some() {
                report
            } else {
                report.drawn(move |_| Ok(table.picture()))
            })
        })
    }
}

#[pyfunction]
pub(crate) fn race(
    py: Python<'_>,
    path: Option<PathBuf>,
    players: u32,
    die: Option<&str>,
    finish: Option<&str>,
    exact: bool,
    limits: &Limits,
) -> PyResult<Report> {
    let finish = finish.map(|name| choose("finish", name, FINISHES)).transpose()?;
    limits.run(py, |options| -> Result<_, Error> {
        let race = path.map_or(Ok(Race::chutes()), |path| Race::read(&Text::read(path)?))?;
        let race = die.into_iter().try_fold(race, Race::die)?.players(players)?.exact(exact);
        let race = finish.into_iter().fold(race, Race::finish);
        Ok(Report::of(&race.odds(options)?).drawn(move |options| race.picture(options)))
    })
}
