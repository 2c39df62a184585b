//! The one write path. A `Transaction` holds a folder's lock, a fresh reading of it, and the edits so far.

mod commit;
mod leases;
mod signing;
mod staging;

use std::fs;
use std::path::{Path, PathBuf};

pub use commit::{BufferEdit, Done};
use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashMap;
use signing::{Signings, sign_all};
use staging::StagedNote;
pub use staging::written_meanwhile;

use crate::engine::{Group, unapplied_event};
use crate::index::{Index, NoteFile};
use crate::model::portable::check_new_name;
use crate::model::time::{parse_time, spell_time};
use crate::model::{Reason, Refusal};
use crate::note::{Change, Form, Key, Note};
use crate::ops::load::Surface;
use crate::ops::load::note::{folders_of_workflow, index_of, not_a_note, partial_workflow};
use crate::vault::noted::{form_of_vault, require_open_to_writes};
use crate::vault::worktrees::lock_worktrees;
use crate::vault::{Journal, Loader, Lock, write_failed};

/// How often a write starts over when a writer that ignores the lock gets in between.
const ATTEMPTS: usize = 5;

pub struct Transaction<'s> {
    pub surface: &'s dyn Surface,
    pub index: Index,
    pub loader: Loader,
    pub now: Timestamp,
    staged: FxHashMap<PathBuf, StagedNote>,
    signings: Signings,
    /// The form of the project's other notes, for a folder that has none.
    usual_form: Option<Form>,
    /// `None` in a dry run.
    lock: Option<Lock>,
    _worktrees_lock: Option<Lock>,
    /// Taken only once a move turns out to involve a resource.
    leases_lock: Option<Lock>,
}

pub type Outcome<T> = Result<Done<T>, Refusal>;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Write,
    DryRun,
}

/// Runs `work` on the note at `path`. `seen` is the revision at which the caller was offered the action.
pub fn transact<T>(
    surface: &dyn Surface,
    path: &Path,
    seen: Option<u64>,
    work: impl Fn(&mut Transaction) -> Result<T, Refusal>,
) -> Outcome<T> {
    let _span = tracing::debug_span!("write", ?path).entered();
    attempt(|| Transaction::for_note(surface, path, seen, Purpose::Write), work)
}

/// Runs `work` on a folder, which is made if need be, and taken away again if nothing is written there.
pub fn transact_in<T>(
    surface: &dyn Surface,
    folder: &Path,
    work: impl Fn(&mut Transaction) -> Result<T, Refusal>,
) -> Outcome<T> {
    let _span = tracing::debug_span!("write", ?folder).entered();
    let made: Vec<_> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
    made.iter().try_for_each(|folder| check_new_name(folder))?;
    require_open_to_writes(folder)?;
    let outcome = fs::create_dir_all(folder).map_err(|error| write_failed(folder, &error)).and_then(|()| {
        let usual_form = usual_form(surface, folder);
        let begin = || Transaction::new(surface, folder, &[folder.to_owned()], Purpose::Write);
        attempt(|| Ok(Transaction { usual_form, ..begin()? }), work)
    });
    if outcome.is_err() {
        made.into_iter().try_for_each(fs::remove_dir).ok();
    }
    outcome
}

/// It is looked for before the lock is taken, and only where the folder has no note to go by.
fn usual_form(surface: &dyn Surface, folder: &Path) -> Option<Form> {
    let loader = Loader::disk();
    let is_note = |file| loader.note(file).is_some_and(|file| file.note.is_readable());
    if loader.files.list(folder).files.iter().any(is_note) {
        return None;
    }
    let project = surface.project();
    Some(project.files().filter(|file| file.note.is_readable()).min_by_key(|file| &file.path)?.note.form)
}

/// Runs `work` as `transact` would, but takes no lock and writes nothing.
pub fn dry_run<T>(
    surface: &dyn Surface,
    path: &Path,
    work: impl FnOnce(&mut Transaction) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let mut transaction = Transaction::for_note(surface, path, None, Purpose::DryRun)?;
    let result = work(&mut transaction)?;
    transaction.require_within_note_limits().map(|()| result)
}

fn attempt<'s, T>(
    begin: impl Fn() -> Result<Transaction<'s>, Refusal>,
    work: impl Fn(&mut Transaction) -> Result<T, Refusal>,
) -> Outcome<T> {
    let mut signed = Vec::new();
    for _ in 0..ATTEMPTS {
        let mut transaction = begin()?;
        transaction.signings.earlier.clone_from(&signed);
        let result =
            work(&mut transaction).inspect_err(|refusal| tracing::debug!(code = ?refusal.code, "refused"))?;
        transaction.renew_claims()?;
        transaction.require_within_note_limits()?;
        if !transaction.signings.are_complete() {
            let wanted = std::mem::take(&mut transaction.signings.own);
            let surface = transaction.surface;
            drop(transaction);
            signed = sign_all(wanted, surface)?;
            continue;
        }
        if let Some(done) = transaction.commit(result)? {
            tracing::info!(written = ?done.written, buffers = done.edits.len(), "done");
            return Ok(done);
        }
        tracing::info!("another program wrote meanwhile; starting over");
    }
    let message = "Another program keeps rewriting these notes, so nothing was written. Try again.";
    Err(Refusal::new(Reason::Busy, message).retry_after(1000))
}

impl<'s> Transaction<'s> {
    fn new(
        surface: &'s dyn Surface,
        locked: &Path,
        read: &[PathBuf],
        purpose: Purpose,
    ) -> Result<Self, Refusal> {
        let mut lock = None;
        if purpose == Purpose::Write {
            require_open_to_writes(locked)?;
            Journal::recover(lock.insert(Lock::take(locked)?))?;
        }
        let loader = Loader::disk();
        let _worktrees_lock =
            if lock.is_some() { lock_worktrees(&loader.settings_of(locked))? } else { None };
        let index = index_of(surface, &loader, read);
        Ok(Transaction {
            surface,
            index,
            loader,
            now: Timestamp::now(),
            staged: FxHashMap::default(),
            signings: Signings::default(),
            usual_form: None,
            lock,
            _worktrees_lock,
            leases_lock: None,
        })
    }

    /// The lock is that of the workflow's folder, wherever the note is.
    fn for_note(
        surface: &'s dyn Surface,
        path: &Path,
        seen: Option<u64>,
        purpose: Purpose,
    ) -> Result<Self, Refusal> {
        let folder = path.parent().filter(|folder| folder.is_dir()).ok_or_else(|| not_a_note(path))?;
        let mut transaction = Transaction::new(surface, folder, &[folder.to_owned()], purpose)?;
        transaction.open(path, seen)?;
        let Some(workflow_id) = partial_workflow(&transaction.index, path) else { return Ok(transaction) };
        drop(transaction);

        let folders = folders_of_workflow(surface, &workflow_id, path);
        let home =
            index_of(surface, &Loader::disk(), &folders).find(path).map(|(group, _)| group.home.folder);
        let mut transaction =
            Transaction::new(surface, home.as_deref().unwrap_or(folder), &folders, purpose)?;
        transaction.open(path, seen)?;
        Ok(transaction)
    }

    pub fn find(&self, path: &Path) -> Result<(Group<'_>, &NoteFile), Refusal> {
        self.index.find(path).ok_or_else(|| not_a_note(path))
    }

    /// A note without its group, which takes a pass over all the members to build.
    pub fn note(&self, path: &Path) -> Result<&NoteFile, Refusal> {
        self.index.get(path).ok_or_else(|| not_a_note(path))
    }

    /// A note that may be written.
    pub fn subject(&self, path: &Path) -> Result<(Group<'_>, &NoteFile), Refusal> {
        let (group, file) = self.find(path)?;
        group.require_writable(file).map(|()| (group, file))
    }

    /// The time of this write to a note: now, or just after its last write if the clock has not moved on.
    pub fn stamp(&self, note: &Note) -> String {
        self.stamp_after([note])
    }

    /// The new `updatedAt` for a write that is no move. A note whose last event is not applied yet gets
    /// none: a later time would say that the status was typed back after that event.
    pub fn new_updated_at(&self, path: &Path) -> Result<Option<Change>, Refusal> {
        let (group, file) = self.find(path)?;
        if group.audit(file).is_some_and(|audit| unapplied_event(file, &audit).is_some()) {
            return Ok(None);
        }
        Ok(Some(Change::set(Key::UpdatedAt, self.stamp(&file.note))))
    }

    /// A time that also comes after the last write of each of these notes, unless that is far ahead.
    pub fn stamp_after<'n>(&self, notes: impl IntoIterator<Item = &'n Note>) -> String {
        let written = notes.into_iter().filter_map(|note| parse_time(&note.metadata.updated_at));
        let last = written.filter(|last| last.duration_since(self.now) < SignedDuration::from_secs(10)).max();
        let next = last.and_then(|last| last.checked_add(SignedDuration::from_millis(1)).ok());
        spell_time(next.map_or(self.now, |next| next.max(self.now)))
    }

    pub fn form_for(&self, folder: &Path) -> Form {
        let beside =
            || self.index.files_in(folder).find(|file| file.note.is_readable()).map(|file| file.note.form);
        form_of_vault(&self.loader.settings_of(folder))
            .or_else(beside)
            .or(self.usual_form)
            .unwrap_or_default()
    }
}
