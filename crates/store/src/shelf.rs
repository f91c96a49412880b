//! The files in one game's folder.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::{Lock, StoreError, partial_path};

/// The ending of a finished table's name.
pub const EXTENSION: &str = "fgt";

/// The names of the files that have one of some endings, without those.
pub fn stems(folder: &Path, extensions: &[&str]) -> Result<Vec<String>, StoreError> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        other => other.map_err(StoreError::reading(folder))?,
    };
    let mut stems = Vec::new();
    for entry in entries {
        let name = entry.map_err(StoreError::reading(folder))?.file_name();
        let parts = name.to_str().and_then(|name| name.rsplit_once('.'));
        stems.extend(parts.filter(|it| extensions.contains(&it.1)).map(|it| it.0.to_owned()));
    }
    Ok(stems)
}

/// Deletes a table, and gives its size if it was there. With its lock, there is no writer, so
/// what a killed build left half written goes too.
pub fn remove(path: &Path, lock: Option<Lock>) -> Result<Option<u64>, StoreError> {
    let delete = |path: &Path| match fs::metadata(path)
        .and_then(|file| fs::remove_file(path).map(|()| file.len()))
    {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(StoreError::writing(path)),
    };
    if lock.is_some() {
        delete(&partial_path(path))?;
    }
    delete(path)
}

/// What some work on tables is expected to need. The figures are floats, as they can be astronomical.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// Cells in the tables.
    pub cells: f64,
    /// Time on the current threads.
    pub seconds: f64,
    /// The size of the files.
    pub disk_bytes: f64,
    /// The least memory that will do.
    pub memory_bytes: f64,
}
