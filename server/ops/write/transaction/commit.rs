//! Hands a transaction's edits to the disk and to the editor, and tells what came of it.

use std::path::{Path, PathBuf};

use super::ATTEMPTS;
use super::staging::StagedNote;
use crate::index::Index;
use crate::model::paths::name_of;
use crate::model::wording::list;
use crate::model::{Reason, Refusal, RefusalDetails};
use crate::note::{Change, Document, Draft, Edit};
use crate::ops::write::Transaction;
use crate::vault::backup::{Backup, Backups};
use crate::vault::noted::require_open_to_writes;
use crate::vault::store::{self, Failure, Write};
use crate::vault::{Disk, Files, Lock};

/// Edits for the editor to make, against `before`.
pub struct BufferEdit {
    pub path: PathBuf,
    pub before: String,
    pub edits: Vec<Edit>,
}

pub struct Done<T> {
    pub result: T,
    pub written: Vec<PathBuf>,
    pub edits: Vec<BufferEdit>,
    /// Each buffer whose unsaved text went into its file, with that text.
    pub saved: Vec<(PathBuf, String)>,
}

impl Transaction<'_> {
    /// `None` when the work must start over.
    pub(super) fn commit<T>(self, result: T) -> Result<Option<Done<T>>, Refusal> {
        let lock = self.lock.expect("a dry run is never committed");
        let saved = self
            .staged
            .iter()
            .filter_map(|(path, staged)| Some((path.clone(), staged.saves.clone()?)))
            .collect();
        let mut changed: Vec<_> = self
            .staged
            .into_iter()
            .filter(|(_, staged)| staged.before.as_ref() != Some(&staged.draft.text))
            .collect();
        for (path, _) in &changed {
            // Noted may have begun while the lock was waited for, and a symlink may lead into its trash.
            require_open_to_writes(&dunce::canonicalize(path).unwrap_or_else(|_| path.clone()))?;
        }
        // New notes go first: they alone can be taken back.
        changed.sort_by_key(|(_, staged)| (staged.before.is_some(), staged.order));
        let mut edits = Vec::new();
        let mut writes = Vec::new();
        let mut repeats = Vec::new();
        for (path, StagedNote { before, in_buffer, draft, repeatable, .. }) in changed {
            if in_buffer {
                edits.push(BufferEdit { path, before: before.unwrap_or_default(), edits: draft.edits });
            } else {
                writes.push(Write { path, before, after: draft.text });
                repeats.push(repeatable);
            }
        }
        match store::commit(&lock, &writes) {
            Ok(()) => {}
            Err(Failure::Refused(refusal)) => return Err(refusal),
            Err(Failure::Raced { made: 0 }) => return Ok(None),
            Err(Failure::Raced { made }) => {
                let is_made_again = |at: &usize| {
                    repeats[*at].as_ref().is_some_and(|changes| repeat(&lock, &writes[*at].path, changes))
                };
                if let Some(made) = (made..writes.len()).find(|at| !is_made_again(at)) {
                    return Err(partly_written(
                        &writes,
                        made,
                        "another program rewrote it meanwhile. `agent-notes check` shows what is left to do",
                    ));
                }
            }
            Err(Failure::Interrupted { made, error }) => {
                return Err(partly_written(
                    &writes,
                    made,
                    &format!(
                        "{error}. The next write to this folder finishes it, and so does sending this again"
                    ),
                ));
            }
        }
        writes.iter().for_each(|write| back_up(&self.index, write));
        Ok(Some(Done { result, written: writes.into_iter().map(|write| write.path).collect(), edits, saved }))
    }
}

/// The write stands if this fails.
fn back_up(index: &Index, Write { path, after, .. }: &Write) {
    // A backup is never replaced by a text that lacks its events.
    let Some(file) = index.get(path).filter(|file| file.rollback.is_none()) else { return };
    let Some(backups) = Backups::of(&file.settings) else { return };
    let workflow =
        index.workflows_in(&index.home_of_file(file)).next().map(|workflow| workflow.path.to_path_buf());
    let written = backups.write(&Backup { path: path.clone(), workflow, text: after.clone() });
    if let Err(error) = written {
        tracing::warn!(?path, %error, "cannot keep a backup");
    }
}

/// The move itself is on disk, but someone rewrote the mirror meanwhile. Its values are set in their text.
fn repeat(lock: &Lock, path: &Path, changes: &[Change]) -> bool {
    let attempt = || {
        let before = Disk.read(path).ok()?;
        let document =
            Document::read(name_of(path), &before).filter(|document| document.note().is_readable())?;
        let after = Draft::new(&document, changes)?.text;
        store::commit(lock, &[Write { path: path.to_owned(), before: Some(before), after }]).ok()
    };
    (0..ATTEMPTS).any(|_| attempt().is_some())
}

fn partly_written(writes: &[Write], made: usize, cause: &str) -> Refusal {
    let mut written: Vec<_> = writes.iter().map(|write| name_of(&write.path).to_owned()).collect();
    let not_written = written.split_off(made);
    let message = format!(
        "Only {} could be written, and not {}: {cause}.",
        list(&written, "and"),
        list(&not_written, "or")
    );
    tracing::warn!(?written, ?not_written, cause, "a write stopped halfway");
    Refusal::new(Reason::WriteFailed, message)
        .with_details(RefusalDetails::PartlyWritten { written, not_written })
}
