//! Keeps the claims of `start_work` in step with their servers. A claim is a time in the note like any other, so
//! whoever cannot see that server, as from a container, still finds it held.

use std::path::Path;

use jiff::Timestamp;

use super::{Transaction, transact};
use crate::index::NoteFile;
use crate::model::time::spell_time;
use crate::model::{Connection, Refusal};
use crate::note::{Change, Key};
use crate::ops::load::{Surface, Work};

/// Renews the claims of running servers, and ends those of servers that are gone. `is_running` gives `None` for
/// a server that it knows nothing of. Returns whether a claim has changed.
pub fn follow_servers(
    surface: &dyn Surface,
    work: &Work,
    is_running: impl Fn(Connection) -> Option<bool>,
) -> bool {
    let new_end = |file: &NoteFile, now| file.claim_end_with_server(is_running(file.claim_server()?)?, now);
    let write = |transaction: &mut Transaction, path: &Path| -> Result<(), Refusal> {
        let Some(end) = new_end(transaction.subject(path)?.1, transaction.now) else { return Ok(()) };
        transaction.change(path, &[Change::set(Key::ClaimExpiresAt, spell_time(end))])
    };
    let mut has_changed = false;
    for file in work.lists.with_server.iter().filter(|file| new_end(file, Timestamp::now()).is_some()) {
        match transact(surface, &file.path, None, |transaction| write(transaction, &file.path)) {
            Ok(_) => has_changed = true,
            Err(refusal) => tracing::warn!(path = ?file.path, "cannot update a claim: {}", refusal.message),
        }
    }
    has_changed
}
