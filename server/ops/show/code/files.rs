//! Tells code from notes, which every difference and count leaves out.

use std::path::Path;

use rayon::prelude::*;

use crate::git::changes::{
    FileChange, Version, {self},
};
use crate::git::history::CommitId;
use crate::git::{Blob, Blobs, Failure};
use crate::model::Kind;
use crate::model::paths::{is_markdown, name_of};
use crate::note::{Document, MAX_BYTES};
use crate::vault::Loader;

/// The files of one repository's history.
pub(super) struct CodeFiles<'a> {
    checkout: &'a Path,
    loader: Loader,
    blobs: Blobs,
}

fn can_be_note(loader: &Loader, path: &Path) -> bool {
    is_markdown(path) && !loader.settings_of_file(path).config.excludes(path)
}

impl<'a> CodeFiles<'a> {
    pub fn open(checkout: &'a Path) -> Result<CodeFiles<'a>, Failure> {
        Ok(CodeFiles { checkout, loader: Loader::disk(), blobs: Blobs::open(checkout)? })
    }

    pub fn between(&mut self, from: &CommitId, to: &CommitId) -> Result<Vec<FileChange>, Failure> {
        self.without_notes(changes::between(self.checkout, from, to)?)
    }

    pub fn without_notes(&mut self, changes: Vec<FileChange>) -> Result<Vec<FileChange>, Failure> {
        let mut kept = Vec::new();
        for change in changes {
            if self.is_of_code(&change)? {
                kept.push(change);
            }
        }
        Ok(kept)
    }

    /// Either side decides, or turning a file into a note would hide what else was done to it.
    fn is_of_code(&mut self, change: &FileChange) -> Result<bool, Failure> {
        for version in change.versions() {
            if !self.is_note(version)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_note(&mut self, version: &Version) -> Result<bool, Failure> {
        let path = self.checkout.join(&version.path);
        if !can_be_note(&self.loader, &path) {
            return Ok(false);
        }
        let Blob::Bytes(bytes) = self.blobs.find(&version.object, MAX_BYTES)? else { return Ok(false) };
        Ok(str::from_utf8(&bytes).is_ok_and(|text| Document::read(name_of(&path), text).is_some()))
    }
}

pub(super) fn count_uncommitted(checkout: &Path) -> Result<usize, Failure> {
    let loader = Loader::disk();
    let is_note = |path: &Path| match loader.files.read(path) {
        Ok(text) => Document::read(name_of(path), &text).is_some(),
        // Of a deleted file only the name is left.
        Err(_) => Kind::of_file_name(name_of(path)).is_some(),
    };
    // Another agent's write may be under way.
    let is_staged_write = |name: &str| name.starts_with(".agent-notes-") && name.ends_with(".tmp");
    let is_code =
        |path: &Path| !(is_staged_write(name_of(path)) || can_be_note(&loader, path) && is_note(path));
    Ok(changes::uncommitted(checkout)?.par_iter().filter(|path| is_code(&checkout.join(path))).count())
}
