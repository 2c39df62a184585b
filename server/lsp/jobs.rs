//! The work that waits for the scanner's thread.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Editors save in place, so a change is read only once the disk has been quiet this long.
const QUIET: Duration = Duration::from_millis(25);
pub const LONGEST_WAIT: Duration = Duration::from_millis(250);

#[derive(PartialEq)]
pub enum Job {
    Everything,
    /// A note was opened there, or the last one closed.
    Folder(PathBuf),
    Disk,
}

/// Waits for jobs, or gives none at `deadline`. `None` when no more can come.
pub fn next_batch(jobs: &Receiver<Job>, deadline: Option<Instant>) -> Option<Vec<Job>> {
    let first = match deadline {
        None => jobs.recv().ok()?,
        Some(deadline) => match jobs.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(job) => job,
            Err(RecvTimeoutError::Timeout) => return Some(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => return None,
        },
    };
    if first != Job::Disk {
        return Some(vec![first]);
    }
    let started = Instant::now();
    let mut batch = vec![first];
    while started.elapsed() < LONGEST_WAIT
        && let Ok(job) = jobs.recv_timeout(QUIET)
    {
        batch.push(job);
    }
    Some(batch)
}
