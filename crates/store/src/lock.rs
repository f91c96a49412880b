//! Lets processes share a folder: whoever holds a table's lock builds it.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use foregone_core::{Stage, Stop};

use crate::StoreError;

/// How often to look whether another process has finished.
const POLL: Duration = Duration::from_millis(5);

/// The right to write one table. The system frees it if the process dies.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Tries to take a lock until that works, or the run is stopped.
    pub fn wait(
        waiting: &Stage,
        attempt: impl Fn() -> Result<Option<Self>, StoreError>,
    ) -> Result<Self, Stop> {
        loop {
            waiting.check()?;
            if let Some(lock) = attempt()? {
                return Ok(lock);
            }
            waiting.advance(0.0);
            std::thread::sleep(POLL);
        }
    }

    /// Takes the lock called `name` in `folder`, unless another builder holds it.
    pub fn try_take(folder: &Path, name: &str) -> Result<Option<Self>, StoreError> {
        let locks = folder.join(".locks");
        fs::create_dir_all(&locks).map_err(StoreError::writing(folder))?;
        // Lock files are never deleted: two builders could then lock two files of one name.
        let path = locks.join(name);
        let opened = File::options().create(true).write(true).truncate(false).open(&path);
        let file = opened.map_err(StoreError::writing(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            // Without locks, as on some network drives, a lone builder is still served.
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {
                Ok(Some(Self { _file: file }))
            }
            Err(TryLockError::Error(error)) => Err(StoreError::writing(&path)(error)),
        }
    }
}
