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
        Self::try_with(folder, name, File::try_lock)
    }

    /// The same, but any number of builders may share it.
    pub fn try_share(folder: &Path, name: &str) -> Result<Option<Self>, StoreError> {
        Self::try_with(folder, name, File::try_lock_shared)
    }

    fn try_with(
        folder: &Path,
        name: &str,
        lock: fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Option<Self>, StoreError> {
        let locks = folder.join(".locks");
        fs::create_dir_all(&locks).map_err(StoreError::writing(folder))?;
        // Lock files are never deleted: two builders could then lock two files of one name.
        let path = locks.join(name);
        let opened =
            File::options().create(true).read(true).write(true).truncate(false).open(&path);
        let file = opened.map_err(StoreError::writing(&path))?;
        Ok(is_ours(lock(&file))
            .map_err(StoreError::writing(&path))?
            .then_some(Self { _file: file }))
    }
}

/// Without locks, as on some network drives, a lone builder is still served.
fn is_ours(attempt: Result<(), TryLockError>) -> std::io::Result<bool> {
    /// `ENOLCK`, for which Rust has no kind.
    const NO_LOCKS: i32 = if cfg!(target_os = "linux") { 37 } else { 77 };
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => {
            let lacks_locks = cfg!(unix) && error.raw_os_error() == Some(NO_LOCKS);
            if lacks_locks || error.kind() == ErrorKind::Unsupported {
                Ok(true)
            } else {
                Err(error)
            }
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_with_no_locks_is_built_in_and_a_broken_one_is_not() {
    let after = |code| is_ours(Err(TryLockError::Error(std::io::Error::from_raw_os_error(code))));
    let (no_locks, not_supported, input_output) = (37, 95, 5);
    assert!(after(no_locks).unwrap() && after(not_supported).unwrap());
    assert!(after(input_output).is_err());
}
