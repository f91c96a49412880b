//! Work on files: reviews of PDN, proofs, and tables.

use std::fs::File;
use std::path::PathBuf;

use foregone::{Criteria, Error, ErrorKind, Proof, Reviewer, Text};
use pyo3::exceptions::PyKeyboardInterrupt;

use crate::game::{Game, Position};
use crate::limits::{Limits, choose};
use crate::report::Report;

use pyo3::prelude::*;

/// The findings, and whether Ctrl-C was pressed. The caller must then raise.
#[pyfunction]
pub(crate) fn review(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    game: Option<&Game>,
    max_pieces: Option<u32>,
    how: (bool, bool, Option<String>),
    limits: &Limits,
) -> PyResult<(Report, bool)> {
    let ((per_game, sound, draws), mut report) = (how, None);
    let ended = limits.run(py, |options| {
        let files = paths.iter().map(Text::read).collect::<Result<Vec<_>, _>>()?;
        let reviewer = Reviewer::new(options.clone())
            .max_pieces(max_pieces.unwrap_or(u32::MAX))
            .per_game(per_game)
            .sound(sound);
        let reviewer = game.into_iter().try_fold(reviewer, |it, game| it.game(&game.0))?;
        let mut reviewer = draws.iter().try_fold(reviewer, |it, rule| it.draws(rule))?;
        let review = reviewer.review(&files, |_| Ok(()))?;
        let annotated = review.reviews.iter().map(|found| format!("{}\n", found.annotated));
        let findings = review.reviews.iter().map(ToString::to_string).collect();
        report = Some(Report::of(&review).after_text(findings).with_file(annotated.collect()));
        Ok(())
    });
    match (report, ended) {
        (Some(report), Ok(())) => Ok((report, false)),
        (Some(report), Err(stop)) if stop.is_instance_of::<PyKeyboardInterrupt>(py) => {
            Ok((report, true))
        }
        (_, ended) => Err(ended.expect_err("work that ends well leaves a report")),
    }
}

/// `text` is the proof if it is given, and `path` then only names it.
#[pyfunction]
pub(crate) fn verify(
    py: Python<'_>,
    path: PathBuf,
    text: Option<&str>,
    deep: bool,
    limits: &Limits,
) -> PyResult<Report> {
    let name = path.to_string_lossy();
    let unreadable = |reason| Error::new(ErrorKind::File, format!("cannot read {name}: {reason}"));
    limits.run(py, |options| {
        Ok(Report::of(&match text {
            Some(text) => Proof::verify_file(&name, text.as_bytes(), deep, options)?,
            None => {
                Proof::verify_file(&name, File::open(&path).map_err(unreadable)?, deep, options)?
            }
        }))
    })
}

#[pyfunction]
pub(crate) fn tables(
    py: Python<'_>,
    game: &Game,
    work: (String, Option<u32>, Option<String>),
    position: Option<&Position>,
    tier: (bool, Option<u32>),
    limits: &Limits,
) -> PyResult<Report> {
    let ((action, pieces, slice), (wdl, per_side)) = ((&*work.0, work.1, work.2.as_deref()), tier);
    limits.run(py, |options| {
        let tables =
            if wdl { game.0.wdl_tables(per_side, options) } else { game.0.tables(options) }?;
        Ok(Report::of(&match (action, slice) {
            ("plan", _) => {
                let plan =
                    position.map_or_else(|| tables.plan(pieces), |it| tables.plan_for(&it.0));
                return Ok(Report::of(&plan?));
            }
            ("build", Some(name)) => tables.build_slice_of(name, pieces)?,
            ("build", None) => {
                position.map_or_else(|| tables.build(pieces), |it| tables.build_for(&it.0))?
            }
            ("list", _) => tables.list(pieces)?,
            ("verify", _) => tables.verify(pieces)?,
            ("remove", _) => tables.remove(pieces)?,
            _ => return Err(Error::new(ErrorKind::Input, format!("tables cannot `{action}`"))),
        }))
    })
}

/// `flags` are longest, zugzwang, only move and solutions, and `counts` the limit and the puzzles.
#[pyfunction]
pub(crate) fn find(
    py: Python<'_>,
    subject: (PyRef<'_, Game>, String),
    flags: [bool; 4],
    outcome: (Option<String>, Option<[u32; 2]>),
    counts: ([Option<usize>; 2], Option<u64>),
    limits: &Limits,
) -> PyResult<Report> {
    let ([longest, zugzwang, only_move, solutions], ([limit, puzzles], seed)) = (flags, counts);
    let value =
        outcome.0.map(|it| choose("value", &it, foregone_cli::choices::VALUES)).transpose()?;
    let criteria = Criteria::new().longest(longest).zugzwang(zugzwang).only_move(only_move);
    let criteria = criteria.solutions(solutions).value(value).limit(limit).seed(seed);
    let criteria = outcome.1.into_iter().fold(criteria, |it, [first, last]| it.plies(first..=last));
    let (criteria, game) = (puzzles.into_iter().fold(criteria, Criteria::puzzles), &subject.0.0);
    let material = &subject.1;
    let list = limits.run(py, |options| game.find(material, &criteria, options))?;
    Ok(Report::of(&list).with_file(list.records.clone()).with_sheet(move || list.sheet()))
}
