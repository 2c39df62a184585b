//! The lock that writers take on a folder. Readers never do.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::model::paths::name_of;
use crate::model::{Reason, Refusal};

/// For one holder. While others keep writing, the lock is changing hands, and is waited for longer.
const PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE_IN_A_QUEUE: Duration = Duration::from_secs(30);
/// On Windows each try opens a file, and many of them a second slow the holder down.
const PAUSE: Duration = Duration::from_millis(if cfg!(windows) { 20 } else { 2 });

/// Held on a folder. The system drops it with the process, so a killed writer leaves no lock behind.
pub struct Lock {
    pub(super) folder: PathBuf,
    _handle: File,
}

#[cfg(unix)]
fn try_lock(folder: &Path) -> Result<File, TryLockError> {
    let handle = File::open(folder).map_err(TryLockError::Error)?;
    handle.try_lock().map(|()| handle)
}

/// A folder cannot be locked here. A file in it stands for it, which only one process can have open and which
/// the system deletes when it is closed.
#[cfg(windows)]
fn try_lock(folder: &Path) -> Result<File, TryLockError> {
    use std::os::windows::fs::OpenOptionsExt;

    use super::in_use::{SHARING_VIOLATION, retry_while_denied};

    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let mut options = File::options();
    options.create(true).write(true).share_mode(0).custom_flags(DELETE_ON_CLOSE);
    // Access is denied for the moment in which the last holder's file is being deleted.
    retry_while_denied(|| options.open(folder.join(".agent-notes-lock.tmp"))).map_err(|error| {
        match error.raw_os_error() {
            Some(SHARING_VIOLATION) => TryLockError::WouldBlock,
            _ => TryLockError::Error(error),
        }
    })
}

/// The refusal for a write that failed before it changed anything.
pub fn write_failed(path: &Path, error: &io::Error) -> Refusal {
    Refusal::new(
        Reason::WriteFailed,
        format!("`{}` cannot be written: {error}. Nothing was changed.", name_of(path)),
    )
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Lock, Refusal> {
        let started = Instant::now();
        let last_write = || folder.metadata().and_then(|folder| folder.modified()).ok();
        let mut unchanged = (last_write(), started);
        let handle = loop {
            match try_lock(folder) {
                Ok(handle) => break handle,
                Err(TryLockError::Error(error)) => return Err(write_failed(folder, &error)),
                Err(TryLockError::WouldBlock) => {}
            }
            let waited = started.elapsed();
            if unchanged.1.elapsed() > PATIENCE && last_write() != unchanged.0 && waited < PATIENCE_IN_A_QUEUE
            {
                unchanged = (last_write(), Instant::now());
            }
            if unchanged.1.elapsed() > PATIENCE {
                let message = format!(
                    "Another writer has held `{}` for {} s. Try again.",
                    name_of(folder),
                    waited.as_secs()
                );
                return Err(Refusal::new(Reason::Busy, message).retry_after(1000));
            }
            // Whoever has waited longest asks most often, so that nobody starves.
            std::thread::sleep(if waited < PATIENCE / 20 { PAUSE } else { PAUSE / 10 });
        };
        tracing::debug!(?folder, waited = ?started.elapsed(), "locked");
        Ok(Lock { folder: folder.to_owned(), _handle: handle })
    }
}
