//! Why a table could not be built, read or trusted.

use foregone_core::{Halt, TooManyMoves};
use foregone_store::StoreError;

/// A fault in work on tables.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// A file could not be read or written, or is not sound.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The work was stopped.
    #[error(transparent)]
    Halt(#[from] Halt),
}

impl From<TooManyMoves> for TableError {
    fn from(error: TooManyMoves) -> Self {
        Self::Halt(error.into())
    }
}
