//! Windows refuses to open or replace a file while another program, such as a virus scanner, is using it.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

const ACCESS_DENIED: i32 = 5;
pub const SHARING_VIOLATION: i32 = 32;
/// Well within the time that other writers wait for the lock.
const PATIENCE: Duration = Duration::from_secs(2);

fn retry<T>(codes: &[i32], attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let started = Instant::now();
    loop {
        let outcome = attempt();
        let code = outcome.as_ref().err().and_then(io::Error::raw_os_error);
        if !code.is_some_and(|code| codes.contains(&code)) || started.elapsed() > PATIENCE {
            return outcome;
        }
        tracing::debug!(code, "a file is in use");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn retry_while_denied<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    retry(&[ACCESS_DENIED], attempt)
}

/// A deleted file can keep its name until the last program has closed it. This waits until the name is free.
pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    let path = path.as_ref();
    retry(&[ACCESS_DENIED, SHARING_VIOLATION], || match std::fs::remove_file(path) {
        Ok(()) if path.exists() => Err(io::Error::from_raw_os_error(SHARING_VIOLATION)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    })
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry(&[ACCESS_DENIED, SHARING_VIOLATION], || std::fs::rename(from, to))
}
