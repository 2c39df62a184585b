//! Tells code from notes, which every difference and count leaves out.

use std::path::Path;

use rayon::prelude::*;

use super::codebase::Codebase;
use crate::git::changes::{self, FileChange, Version};
use crate::git::history::CommitId;
use crate::git::{Blob, Failure};
use crate::model::Kind;
use crate::model::paths::{is_markdown, is_own_temporary_file, name_of};
use crate::note::{Document, FileEdit, FileVersion, MAX_BYTES};
use crate::vault::{Loader, is_walked};

/// Elsewhere a metadata block would take any Markdown, such as an agent's instructions, past the review.
fn can_be_note(loader: &Loader, checkout: &Path, path: &Path) -> bool {
    if !is_markdown(path) {
        return false;
    }
    let settings = loader.settings_of_file(path);
    !settings.excludes(path) && is_walked(settings.notes_dir.as_deref().unwrap_or(checkout), path)
}

pub(super) fn file_version(version: &Version) -> FileVersion {
    FileVersion { mode: version.mode.clone(), object: version.object.clone() }
}

pub(super) fn file_edit(change: &FileChange) -> FileEdit {
    let before = change.before.as_ref().map(file_version);
    FileEdit {
        path: change.path().to_owned(),
        old_path: change.before.as_ref().map(|old| old.path.clone()).filter(|old| old != change.path()),
        in_base: before.clone(),
        before,
        after: change.after.as_ref().map(file_version),
    }
}

impl Codebase {
    pub fn code_between(&self, from: &CommitId, to: &CommitId) -> Result<Vec<FileEdit>, Failure> {
        self.without_notes(&changes::between(self.checkout(), from, to)?)
    }

    pub fn without_notes(&self, changes: &[FileChange]) -> Result<Vec<FileEdit>, Failure> {
        let mut kept = Vec::new();
        for change in changes {
            if self.is_of_code(change)? {
                kept.push(file_edit(change));
            }
        }
        Ok(kept)
    }

    /// Either side decides, or turning a file into a note would hide what else was done to it.
    fn is_of_code(&self, change: &FileChange) -> Result<bool, Failure> {
        for version in change.versions() {
            if !self.is_note(version)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_note(&self, version: &Version) -> Result<bool, Failure> {
        let path = self.checkout().join(&version.path);
        if !can_be_note(&self.loader, self.checkout(), &path) || !file_version(version).is_regular() {
            return Ok(false);
        }
        let Blob::Bytes(bytes) = self.blob(&version.object, MAX_BYTES)? else { return Ok(false) };
        Ok(str::from_utf8(&bytes).is_ok_and(|text| Document::read(name_of(&path), text).is_some()))
    }
}

/// The files other than notes that a worktree has changed or staged, from its top.
pub(super) fn uncommitted_code(checkout: &Path, with_untracked: bool) -> Result<Vec<String>, Failure> {
    let loader = Loader::disk();
    let is_note = |path: &Path| match loader.files.read(path) {
        Ok(text) => Document::read(name_of(path), &text).is_some(),
        // Of a deleted file only the name is left.
        Err(_) => Kind::of_file_name(name_of(path)).is_some(),
    };
    // Another agent's write may be under way.
    let is_code =
        |path: &Path| !(is_own_temporary_file(path) || can_be_note(&loader, checkout, path) && is_note(path));
    let paths = changes::uncommitted(checkout, with_untracked)?;
    Ok(paths.into_par_iter().filter(|path| is_code(&checkout.join(path))).collect())
}
