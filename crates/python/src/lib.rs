//! The native part of the Python package. It calls `foregone`, and hands reports over as JSON.
//! `python/foregone` gives them their types, and `_native.pyi` there describes this module.

mod chance;
mod files;
mod game;
mod limits;
mod report;
mod solver;
mod wording;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::chance::{Chain, Question, race};
    #[pymodule_export]
    use crate::files::{find, review, tables, verify};
    #[pymodule_export]
    use crate::game::{Game, Position};
    #[pymodule_export]
    use crate::limits::Limits;
    #[pymodule_export]
    use crate::report::Report;
    #[pymodule_export]
    use crate::solver::Solver;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs one command line, and returns its exit code.
    #[pyfunction]
    fn command(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| foregone_cli::run(words))
    }
}
