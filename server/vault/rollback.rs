//! Finds the notes that git has taken back in time, by comparing them with their backups.

use std::path::Path;
use std::sync::Arc;

use super::backup::{Backup, Backups};
use super::walk::walk_without_git;
use super::{ListedFile, Listing, Loader};
use crate::index::{FolderSettings, NoteFile, Rollback};
use crate::model::Status;
use crate::model::paths::name_of;
use crate::note::{Document, Note};

/// How many of the backup's events a text lacks. A note that was made anew under the same name lacks none.
fn count_missing(path: &Path, text: &str, backup: &str) -> usize {
    let documents = (text != backup)
        .then(|| Document::read(name_of(path), text).zip(Document::read(name_of(path), backup)));
    let Some((own, earlier)) = documents.flatten() else { return 0 };
    let note = own.note();
    if !note.is_readable() || own.created_at() != earlier.created_at() {
        return 0;
    }
    note.count_missing(&earlier.note().log)
}

impl Loader {
    /// The files of a commit have no backups.
    fn backups<'s>(&self, settings: &'s FolderSettings) -> Option<Backups<'s>> {
        Backups::of(settings).filter(|_| self.files.is_working_tree())
    }

    pub fn backup_of(&self, path: &Path) -> Option<Backup> {
        self.backups(&self.settings_of_file(path))?.read(path)
    }

    pub fn rollback_at(&self, path: &Path) -> Option<Rollback> {
        self.backup_of(path)?;
        self.note(&ListedFile::on_disk(path.to_owned(), false))?.rollback
    }

    /// `text` was read from `path`.
    pub(super) fn rollback_of(&self, path: &Path, settings: &FolderSettings, text: &str) -> Option<Rollback> {
        let backup = self
            .backups(settings)?
            .read(path)
            .filter(|backup| count_missing(path, text, &backup.text) > 0)?;
        // A write may have come between the two readings.
        let missing = count_missing(path, &self.files.read(path).ok()?, &backup.text);
        (missing > 0).then_some(Rollback::Events(missing))
    }

    /// Whether a note that is about to be written has all that its backup does.
    pub fn is_restored(&self, path: &Path, note: &Note) -> bool {
        let backup = self.backup_of(path);
        let earlier = backup.as_ref().and_then(|backup| Document::read(name_of(path), &backup.text));
        earlier.is_none_or(|earlier| note.count_missing(&earlier.note().log) == 0)
    }

    /// The notes of unfinished workflows that the listing lacks, as their backups have them.
    pub fn gone_notes(&self, listing: &Listing) -> Vec<NoteFile> {
        let settings = self.settings_of(&listing.folder);
        let listed = listing.files.iter().map(|file| file.path.as_path());
        let paths = self.backups(&settings).map(|backups| backups.paths_besides(listed)).unwrap_or_default();
        paths.iter().filter_map(|path| self.gone_note(path, &settings)).collect()
    }

    pub(super) fn gone_note(&self, path: &Path, settings: &Arc<FolderSettings>) -> Option<NoteFile> {
        let backups = self.backups(settings)?;
        let backup = backups.read(path).filter(|_| !self.files.exists(path) && !settings.excludes(path))?;
        if self.is_over(backup.workflow.as_ref()?) {
            return None;
        }
        let document = Document::read(name_of(path), &backup.text)?;
        if self.lives_elsewhere(path, settings, &document) {
            // Or it would come back once the moved note is deleted. A git folder that is read-only only costs time.
            let _ = backups.remove(path);
            return None;
        }
        Some(NoteFile { rollback: Some(Rollback::File), ..NoteFile::new(path, settings, document.note()) })
    }

    /// A workflow that is gone and has no backup was given up.
    fn is_over(&self, workflow: &Path) -> bool {
        let texts = [self.backup_of(workflow).map(|backup| backup.text), self.files.read(workflow).ok()];
        let has_ended = |text: &String| {
            let status =
                Document::read(name_of(workflow), text).and_then(|document| document.note().status());
            matches!(status, Some(Status::Done | Status::Cancelled))
        };
        texts.iter().all(Option::is_none) || texts.iter().flatten().any(has_ended)
    }

    /// Whether the note was renamed in its folder, or moved to another under its name, with all its events.
    fn lives_elsewhere(&self, path: &Path, settings: &FolderSettings, earlier: &Document) -> bool {
        let (note, created_at) = (earlier.note(), earlier.created_at());
        let is_same_note = |other: &Path| {
            let text = self.files.read(other).unwrap_or_default();
            let document = Document::read(name_of(other), &text).filter(|own| own.created_at() == created_at);
            document.map(|own| own.note()).is_some_and(|own| {
                let is_named_alike = own.id() == note.id() || own.node.title == note.node.title;
                own.kind == note.kind && is_named_alike && own.count_missing(&note.log) == 0
            })
        };
        let listings = walk_without_git(
            settings.checkout.iter().chain(&settings.notes_dir).map(|root| root.to_path_buf()).collect(),
        );
        let files = listings.iter().flat_map(|listing| &listing.files).map(|file| file.path.as_path());
        // A note with a backup of its own is another note.
        let is_renamed = |other: &Path| other.parent() == path.parent() && self.backup_of(other).is_none();
        files.filter(|other| name_of(other) == name_of(path) || is_renamed(other)).any(is_same_note)
    }
}
