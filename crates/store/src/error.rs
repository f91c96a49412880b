//! What can go wrong with a table file.

use std::io;
use std::path::{Path, PathBuf};

use foregone_core::{Error, ErrorKind, Stop};

/// A fault in reading or writing a table. Each message names the file and the fix.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The system refused a read.
    #[error("cannot read {}: {source}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The system refused a write.
    #[error(
        "cannot write {}: {source}. Finished tables are kept: {}, then run the command again",
        path.display(),
        write_fix(source)
    )]
    Write {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The bytes are not what was written.
    #[error(
        "the table {} is damaged: {cause}. Delete that file and it will be built again",
        path.display()
    )]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What was noticed.
        cause: String,
    },
    /// The file is sound, but holds another table.
    #[error(
        "{} is the wrong table: it holds {found}, where {expected} belongs. \
         Move or delete that file and the right one will be built",
        path.display()
    )]
    WrongTable {
        /// The file.
        path: PathBuf,
        /// What it holds.
        found: String,
        /// What it should hold.
        expected: String,
    },
    /// The file needs a later release.
    #[error(
        "the table {} uses {feature}, which this release cannot read. \
         Upgrade foregone, or delete that file and it will be built again",
        path.display()
    )]
    TooNew {
        /// The file.
        path: PathBuf,
        /// What is not understood.
        feature: String,
    },
}

fn write_fix(source: &io::Error) -> &'static str {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match source.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "free some disk space",
        _ => "choose a table folder that you can write to",
    }
}

impl StoreError {
    /// Wraps the system's reason for refusing to read `path`.
    pub fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Read { path: path.to_owned(), source }
    }

    /// Wraps the system's reason for refusing to write `path`.
    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }

    /// Says that `path` is damaged.
    pub fn damaged(path: &Path, cause: impl Into<String>) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.into() }
    }
}

impl From<StoreError> for Error {
    fn from(fault: StoreError) -> Self {
        let is_refusal = matches!(fault, StoreError::Read { .. } | StoreError::Write { .. });
        Self::new(if is_refusal { ErrorKind::File } else { ErrorKind::Table }, fault.to_string())
    }
}

impl From<StoreError> for Stop {
    fn from(fault: StoreError) -> Self {
        Self::Fault(fault.into())
    }
}
