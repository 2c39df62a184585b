//! Keeps other writers out of a folder while the editor saves a note there.
//!
//! An editor writes in place and takes no lock, so a write between its merge and its save would be lost.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::vault::Lock;

/// For a save that fails, which editors do not report. Other writers wait longer than this.
pub const LONGEST_SAVE: Duration = Duration::from_secs(3);

struct Save {
    folder: PathBuf,
    /// Shared by the notes of one folder that are saved together.
    lock: Arc<Lock>,
}

#[derive(Default)]
pub struct SaveLocks(Mutex<FxHashMap<PathBuf, Arc<Save>>>);

/// Names one save, so that its time limit cannot end a later one.
pub struct Ticket(Weak<Save>);

impl SaveLocks {
    pub fn holds(&self, note: &Path) -> bool {
        self.0.lock().contains_key(note)
    }

    /// `None` if the lock cannot be had. The save then goes on as it would without this server.
    pub fn take(&self, note: &Path, folder: &Path) -> Option<Ticket> {
        let shared = self.0.lock().values().find(|save| save.folder == folder).map(|save| save.lock.clone());
        let lock = shared.or_else(|| Lock::take(folder).ok().map(Arc::new))?;
        let save = Arc::new(Save { folder: folder.to_owned(), lock });
        let ticket = Ticket(Arc::downgrade(&save));
        self.0.lock().insert(note.to_owned(), save);
        Some(ticket)
    }

    pub fn release(&self, note: &Path) {
        self.0.lock().remove(note);
    }

    pub fn expire(&self, ticket: &Ticket) {
        self.0.lock().retain(|_, save| Arc::as_ptr(save) != ticket.0.as_ptr());
    }
}
