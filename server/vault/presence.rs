//! Whether a connection is still there. Each holds a lock on an empty file outside the project, which the
//! system drops with the process.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use crate::model::Connection;

const PREFIX: &str = "agent-notes-connection-";
const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Presence {
    path: PathBuf,
    handle: File,
}

fn path_of(connection: Connection) -> PathBuf {
    std::env::temp_dir().join(format!("{PREFIX}{connection}"))
}

impl Presence {
    pub fn announce(connection: Connection) -> io::Result<Presence> {
        remove_leftovers();
        let path = path_of(connection);
        let handle = File::create_new(&path)?;
        handle.lock()?;
        Ok(Presence { path, handle })
    }

    /// From now on, others see that the server has ended.
    pub fn end(&self) {
        let _ = self.handle.unlock();
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub fn is_connected(connection: Connection) -> bool {
    is_running(connection) == Some(true)
}

/// `None` where there is no file to tell by: the server may have another temporary folder.
pub fn is_running(connection: Connection) -> Option<bool> {
    // Opening a pipe would block for good.
    let file = File::open(Some(path_of(connection)).filter(|path| path.is_file())?).ok()?;
    match file.try_lock_shared() {
        Ok(()) => Some(false),
        Err(fs::TryLockError::WouldBlock) => Some(true),
        Err(fs::TryLockError::Error(_)) => None,
    }
}

/// A server that is killed leaves its file, which tells others that its claims have ended.
fn remove_leftovers() {
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(connection) = name.to_str().and_then(|name| Connection::parse(name.strip_prefix(PREFIX)?))
        else {
            continue;
        };
        let age = entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
            .and_then(|made| made.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) && !is_connected(connection) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_that_is_ending_no_longer_counts_as_running() {
        let connection = Connection(std::process::id());
        let presence = Presence::announce(connection).unwrap();
        assert_eq!(is_running(connection), Some(true));
        presence.end();
        assert_eq!(is_running(connection), Some(false));
    }
}
