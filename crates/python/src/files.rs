//! Work on files: reviews of PDN, and tables.

use std::path::PathBuf;

use foregone::{Reviewer, Text};
use pyo3::prelude::*;

use crate::game::Game;
use crate::limits::{Limits, choose};
use crate::report::Report;

#[pyfunction]
pub(crate) fn review(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    game: Option<&Game>,
    max_pieces: Option<u32>,
    limits: &Limits,
) -> PyResult<Report> {
    limits.run(py, |options| {
        let files = paths.iter().map(Text::read).collect::<Result<Vec<_>, _>>()?;
        let reviewer = Reviewer::new(options.clone()).max_pieces(max_pieces.unwrap_or(u32::MAX));
        let mut reviewer = game.into_iter().try_fold(reviewer, |it, game| it.game(&game.0))?;
        let review = reviewer.review(&files, |_| Ok(()))?;
        let annotated = review.reviews.iter().map(|found| format!("{}\n", found.annotated));
        let findings = review.reviews.iter().map(ToString::to_string).collect();
        Ok(Report::of(&review).after_text(findings).with_file(annotated.collect()))
    })
}

#[derive(Clone, Copy)]
enum Action {
    Plan,
    Build,
    List,
    Verify,
    Remove,
}

#[pyfunction]
pub(crate) fn tables(
    py: Python<'_>,
    game: &Game,
    action: &str,
    pieces: Option<u32>,
    slice: Option<&str>,
    limits: &Limits,
) -> PyResult<Report> {
    use Action::{Build, List, Plan, Remove, Verify};
    let actions =
        [("plan", Plan), ("build", Build), ("list", List), ("verify", Verify), ("remove", Remove)];
    let action = choose("action", action, &actions)?;
    limits.run(py, |options| {
        let tables = game.0.tables(options)?;
        Ok(Report::of(&match (action, slice) {
            (Plan, _) => return Ok(Report::of(&tables.plan(pieces)?)),
            (Build, Some(name)) => tables.build_slice(name)?,
            (Build, None) => tables.build(pieces)?,
            (List, _) => tables.list(pieces)?,
            (Verify, _) => tables.verify(pieces)?,
            (Remove, _) => tables.remove(pieces)?,
        }))
    })
}
