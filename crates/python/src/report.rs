//! An answer on its way to Python.

use foregone::{Error, Options, Picture};
use pyo3::prelude::*;

use crate::limits::{Limits, raised};

type Drawing = Box<dyn Fn(&Options) -> Result<Picture, Error> + Send + Sync>;
type Sheet = Box<dyn Fn() -> Result<String, Error> + Send + Sync>;

/// A report's JSON and text. Its picture is drawn only on request.
#[pyclass(frozen)]
pub(crate) struct Report {
    #[pyo3(get)]
    json: String,
    #[pyo3(get)]
    text: String,
    #[pyo3(get)]
    is_decided: bool,
    #[pyo3(get)]
    notices: Vec<String>,
    /// The same answer as a file: CSV for a table, and PDN or PGN for a review or a list.
    #[pyo3(get)]
    file: String,
    drawing: Option<Drawing>,
    sheet: Option<Sheet>,
}

impl Report {
    pub(crate) fn of(report: &dyn foregone::Report) -> Self {
        Self {
            json: report.to_json(),
            text: report.to_string(),
            is_decided: report.is_decided(),
            notices: report.notices().to_vec(),
            file: String::new(),
            drawing: None,
            sheet: None,
        }
    }

    pub(crate) fn drawn(
        self,
        draw: impl Fn(&Options) -> Result<Picture, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { drawing: Some(Box::new(draw)), ..self }
    }

    pub(crate) fn with_sheet(
        self,
        write: impl Fn() -> Result<String, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { sheet: Some(Box::new(write)), ..self }
    }

    pub(crate) fn with_file(self, file: String) -> Self {
        Self { file, ..self }
    }

    pub(crate) fn after_text(self, lead: String) -> Self {
        Self { text: lead + &self.text, ..self }
    }
}

#[pymethods]
impl Report {
    fn sheet(&self) -> PyResult<Option<String>> {
        self.sheet.as_ref().map(|write| write().map_err(raised)).transpose()
    }

    fn svg(&self, py: Python<'_>, limits: &Limits) -> PyResult<Option<String>> {
        let draw = |draw: &Drawing| limits.run(py, |options| Ok(draw(options)?.svg().to_owned()));
        self.drawing.as_ref().map(draw).transpose()
    }
}
