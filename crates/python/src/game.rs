//! Games and positions.

use foregone::{GameGraph, OddsQuestion, Value};
use pyo3::prelude::*;

use crate::limits::{Limits, choose, raised};
use crate::report::Report;

/// A position's name, its moves with the numbers that they lead to, and its result if it is over.
type Listed = (String, Vec<(String, u32)>, Option<i8>);

#[pyclass(frozen)]
pub(crate) struct Game(pub(crate) foregone::Game);

#[pyclass(frozen)]
pub(crate) struct Position(pub(crate) foregone::Position);

pub(crate) fn signed(bytes: &[u8]) -> Vec<i8> {
    bytes.iter().map(|byte| byte.cast_signed()).collect()
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python<'_>, name: &str) -> PyResult<Self> {
        // Only a graph takes long enough to need a thread that Ctrl-C can stop.
        match name.to_lowercase().contains("graph") {
            true => Limits::none().run(py, |options| foregone::Game::new_within(name, options)),
            false => py.detach(|| foregone::Game::new(name)).map_err(raised),
        }
        .map(Self)
    }

    #[staticmethod]
    fn listed(name: &str, positions: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut graph = GameGraph::new();
        for position in positions.try_iter()? {
            match position?.extract::<Listed>()? {
                (name, moves, None) => graph.position(name, moves),
                (name, _, Some(0)) => graph.ending(name, Value::Draw),
                (name, _, Some(sign)) => {
                    graph.ending(name, if sign > 0 { Value::Win } else { Value::Loss })
                }
            }
        }
        graph.into_game(name).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn catalogue() -> Report {
        Report::of(&foregone::Game::list())
    }

    fn compare(
        &self,
        py: Python<'_>,
        varied: Vec<(String, Vec<String>)>,
        limits: &Limits,
    ) -> PyResult<Report> {
        let varied = varied
            .iter()
            .map(|(key, values)| (key.as_str(), values.iter().map(String::as_str).collect()));
        let varied = Vec::from_iter(varied);
        limits.run(py, |options| Ok(Report::of(&self.0.compare(&varied, options)?)))
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn short_name(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn rules(&self) -> &str {
        self.0.rules()
    }

    #[getter]
    fn notices(&self) -> Vec<String> {
        self.0.notices().to_vec()
    }

    fn start(&self) -> PyResult<Position> {
        self.0.start().map(Position).map_err(raised)
    }

    fn position(&self, text: &str) -> PyResult<Position> {
        self.0.position(text).map(Position).map_err(raised)
    }

    fn read_array(&self, cells: &[u8]) -> PyResult<Position> {
        self.0.position_from_array(&signed(cells)).map(Position).map_err(raised)
    }
}

#[pymethods]
impl Position {
    #[getter]
    fn text(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn to_move(&self) -> &str {
        self.0.to_move()
    }

    fn moves(&self) -> PyResult<Vec<String>> {
        self.0.moves().map_err(raised)
    }

    fn children(&self) -> PyResult<Vec<Self>> {
        Ok(self.0.children().map_err(raised)?.into_iter().map(Self).collect())
    }

    fn after(&self, moves: &str) -> PyResult<Self> {
        self.0.after(moves).map(Self).map_err(raised)
    }

    fn array(&self) -> PyResult<Vec<i8>> {
        self.0.to_array().map_err(raised)
    }

    fn diagram(&self) -> PyResult<String> {
        Ok(self.0.diagram().map_err(raised)?.to_string())
    }

    fn svg(&self) -> PyResult<String> {
        Ok(self.0.picture().map_err(raised)?.svg().to_owned())
    }

    fn count(&self, py: Python<'_>, depth: Option<u32>, limits: &Limits) -> PyResult<Report> {
        limits.run(py, |options| Ok(Report::of(&self.0.count(depth, options)?)))
    }

    fn perft(&self, py: Python<'_>, depth: u32, paths: bool, limits: &Limits) -> PyResult<Report> {
        let count = if paths { foregone::Position::perft_paths } else { foregone::Position::perft };
        limits.run(py, |options| Ok(Report::of(&count(&self.0, depth, options)?)))
    }

    fn study(&self, py: Python<'_>, limits: &Limits) -> PyResult<Report> {
        limits.run(py, |options| Ok(Report::of(&self.0.study(options)?)))
    }

    fn odds(
        &self,
        py: Python<'_>,
        mover: &str,
        opponent: &str,
        exact: bool,
        limits: &Limits,
    ) -> PyResult<Report> {
        let player = |name| choose("player", name, foregone_cli::choices::PLAYERS);
        let question =
            OddsQuestion::new().mover(player(mover)?).opponent(player(opponent)?).exact(exact);
        limits.run(py, |options| Ok(Report::of(&self.0.odds(&question, options)?)))
    }
}
