//! Opening notes for a write, and editing them. Every edit is read back before it counts.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::engine::require_live;
use crate::engine::worktrees::claim_on;
use crate::model::paths::name_of;
use crate::model::portable::check_new_name;
use crate::model::time::spell_time;
use crate::model::{Code, Reason, Refusal};
use crate::note::merge::with_state_of;
use crate::note::{BOM, Change, Document, Draft, Edit, Key, MAX_BYTES, Note, revision};
use crate::ops::load::elsewhere::add_twins;
use crate::ops::load::note::{document_in, not_a_note, put, read_text, stale, unchanged_text};
use crate::ops::load::{OnFileChange, Texts};
use crate::ops::write::transaction::NoteFile;
use crate::ops::write::{Transaction, limits};

/// A note that has been opened for writing.
pub(super) struct StagedNote {
    /// Notes are written in the order in which they were opened.
    pub order: usize,
    /// `None` for a note that is being created.
    pub before: Option<String>,
    pub in_buffer: bool,
    /// The buffer's text, if this write saves it.
    pub saves: Option<String>,
    pub draft: Draft,
    /// Its changes, as long as they only set values, and so stay right whatever else happens to the file.
    pub repeatable: Option<Vec<Change>>,
    /// The note whose sections may stay as long as they are. Kept only where the config refuses long ones.
    pub accepted: Option<Note>,
    /// When its claim ended before this write.
    claim_expires: Option<Timestamp>,
}

/// For a buffer with unsaved typing, which a reload would discard.
pub fn written_meanwhile(path: &Path) -> Refusal {
    let message = format!(
        "Someone has written `{}` while you were typing in it, so nothing was written. Choose \"Merge with the file\" in it, and try again.",
        name_of(path)
    );
    Refusal::new(Reason::Stale, message)
}

impl Transaction<'_> {
    /// Reads a note for writing, from the text that the user saw: its buffer or its file.
    pub fn open(&mut self, path: &Path, seen: Option<u64>) -> Result<(), Refusal> {
        if self.staged.contains_key(path) {
            return Ok(());
        }
        let Some(buffer) = self.surface.buffer(path) else { return self.open_file(path, seen) };
        let file_text = self.loader.files.read(path).ok();
        let on_disk = file_text.as_deref().map(revision);
        let own = revision(&buffer.text);
        let follows_file = match buffer.on_file_change {
            OnFileChange::Nothing => false,
            OnFileChange::Reloads => on_disk == Some(own) || buffer.loaded == Some(own),
            OnFileChange::Merges => true,
        };
        if follows_file && seen.is_some() && seen == on_disk {
            return self.open_file(path, seen);
        }

        let is_saved = on_disk == Some(own);
        let is_outdated = !is_saved && on_disk != buffer.loaded;
        if is_outdated && buffer.loaded != Some(own) && file_text.is_some() {
            return Err(written_meanwhile(path));
        }
        if is_outdated || seen.is_some_and(|seen| seen != own && Some(seen) != on_disk) {
            return Err(stale(path));
        }
        if is_saved && (follows_file || !buffer.takes_edits) {
            return self.open_file(path, None);
        }
        if let Some(file_text) = file_text.filter(|_| follows_file) {
            return self.stage_with_save(path, file_text, buffer.text);
        }
        if !buffer.takes_edits {
            let message =
                format!("Save `{}` first: this editor takes no edits from a server.", name_of(path));
            return Err(Refusal::new(Reason::Stale, message));
        }
        self.stage(path, Some(buffer.text.clone()), &buffer.text, true)
    }

    /// Stages a buffer's text for its file. Such a save never drops an event.
    fn stage_with_save(&mut self, path: &Path, file_text: String, typed: String) -> Result<(), Refusal> {
        let mut text = with_state_of(name_of(path), &typed, &file_text).unwrap_or_else(|| typed.clone());
        if file_text.starts_with(BOM) && !text.starts_with(BOM) {
            text.insert(0, BOM);
        }
        self.stage(path, Some(file_text), &text, false)?;
        let staged = self.staged.get_mut(path).ok_or_else(|| not_a_note(path))?;
        staged.saves = Some(typed);
        staged.repeatable = None;
        Ok(())
    }

    /// Reads a note for writing to disk, whether or not it is open in an editor.
    pub fn open_file(&mut self, path: &Path, seen: Option<u64>) -> Result<(), Refusal> {
        if self.staged.contains_key(path) {
            return Ok(());
        }
        if seen.is_some() && !self.loader.files.exists(path) {
            return Err(stale(path));
        }
        let text = read_text(path)?;
        if seen.is_some_and(|seen| seen != revision(&text)) {
            return Err(stale(path));
        }
        self.stage(path, Some(text.clone()), &text, false)
    }

    fn stage(
        &mut self,
        path: &Path,
        before: Option<String>,
        text: &str,
        in_buffer: bool,
    ) -> Result<(), Refusal> {
        self.surface.admit(path)?;
        let document = document_in(&self.loader, path, text)?;
        let draft = Draft::new(&document, &[]).ok_or_else(|| not_a_note(path))?;
        let repeatable = before.is_some().then(Vec::new);
        let has_limits = before.is_some() && self.loader.settings_of_file(path).config.rejects_long_notes;
        let note = document.note();
        let accepted = has_limits.then(|| note.clone());
        self.staged.insert(
            path.to_owned(),
            StagedNote {
                order: self.staged.len(),
                before,
                in_buffer,
                saves: None,
                draft,
                repeatable,
                accepted,
                claim_expires: note.metadata.claim_expires,
            },
        );
        put(&mut self.index, &self.loader, path, note);
        add_twins(&mut self.index, &self.loader, path);
        Ok(())
    }

    /// Opens a note other than the one that the write is about, as the index has it.
    pub fn open_unchanged(&mut self, path: &Path) -> Result<(), Refusal> {
        let revision = self.note(path)?.note.revision;
        self.open_file(path, Some(revision))
    }

    /// Runs `work` on a note that the write can do without. If that fails, the note is left as it is.
    pub fn optionally(&mut self, path: &Path, work: impl FnOnce(&mut Self) -> Result<(), Refusal>) {
        let was_staged = self.staged.contains_key(path);
        let is_writable = path.metadata().is_ok_and(|metadata| !metadata.permissions().readonly());
        if is_writable && self.open_file(path, None).and_then(|()| work(self)).is_err() && !was_staged {
            self.staged.remove(path);
        }
    }

    pub fn is_in_buffer(&self, path: &Path) -> bool {
        self.staged.get(path).is_some_and(|staged| staged.in_buffer)
    }

    /// The present text of a note that has been opened.
    pub fn document<'a>(&'a self, path: &'a Path) -> Result<Document<'a>, Refusal> {
        let staged = self.staged.get(path).ok_or_else(|| not_a_note(path))?;
        document_in(&self.loader, path, &staged.draft.text)
    }

    /// Edits a note that has been opened.
    pub fn change(&mut self, path: &Path, changes: &[Change]) -> Result<(), Refusal> {
        let changes = &*self.with_signatures(path, changes)?;
        let mut new_events = 0;
        for change in changes {
            if let Change::Log(event) = change {
                limits::check_event(&event.without_covers())?;
                new_events += 1;
            }
        }
        let old = &self.note(path)?.note;
        let form = old.form;
        let expected_events = old.is_readable().then_some(old.log.len() + new_events);
        let staged = self.staged.get_mut(path).ok_or_else(|| not_a_note(path))?;
        staged.draft.add(changes).ok_or_else(|| stale(path))?;
        match &mut staged.repeatable {
            Some(repeatable) if changes.iter().all(|change| matches!(change, Change::Set(..))) => {
                repeatable.extend_from_slice(changes)
            }
            other => *other = None,
        }
        let note = read_back(path, &staged.draft.text, expected_events)?;
        if note.form != form && expected_events.is_some() {
            let message = format!(
                "`{}` opens with a tag, and with this text it would be read as HTML, so nothing was written. Put its title first.",
                name_of(path)
            );
            return Err(Refusal::new(Code::UnreadableNote, message));
        }
        put(&mut self.index, &self.loader, path, note);
        self.update_holder(path);
        Ok(())
    }

    /// Gives a note that has been opened another text altogether.
    pub fn replace(&mut self, path: &Path, text: &str) -> Result<(), Refusal> {
        let note = read_back(path, text, None)?;
        require_readable(path, &note)?;
        let staged = self.staged.get_mut(path).ok_or_else(|| not_a_note(path))?;
        let mut draft =
            Draft::new(&document_in(&self.loader, path, text)?, &[]).ok_or_else(|| not_a_note(path))?;
        draft.edits = vec![Edit::between(staged.before.as_deref().unwrap_or_default(), text)];
        staged.draft = draft;
        staged.repeatable = None;
        put(&mut self.index, &self.loader, path, note);
        Ok(())
    }

    /// Refuses a write that has grown the note past `most` bytes. Shortening it is always allowed.
    pub fn keep_within(&self, path: &Path, most: usize) -> Result<(), Refusal> {
        let staged = self.staged.get(path).ok_or_else(|| not_a_note(path))?;
        limits::check_note(path, &staged.draft.text, most.max(staged.before.as_ref().map_or(0, String::len)))
    }

    /// Renews the agent's claim on each note that it has changed, unless the write was about that claim.
    pub(super) fn renew_claims(&mut self) -> Result<(), Refusal> {
        let Some(agent) = self.surface.agent() else { return Ok(()) };
        let renewal = |(path, staged): (&PathBuf, &StagedNote)| {
            let file = self.index.get(path).filter(|file| file.is_owned_by(agent))?;
            let is_other_write = file.note.metadata.claim_expires == staged.claim_expires
                && staged.before.as_ref() != Some(&staged.draft.text);
            let is_held_elsewhere = claim_on(&self.find(path).ok()?.0, file, self.now)
                .is_some_and(|claim| claim.holds_back(agent));
            Some((
                path.clone(),
                file.renewed_until(self.now).filter(|_| is_other_write && !is_held_elsewhere)?,
            ))
        };
        for (path, until) in self.staged.iter().filter_map(renewal).collect::<Vec<_>>() {
            self.change(&path, &[Change::set(Key::ClaimExpiresAt, spell_time(until))])?;
        }
        Ok(())
    }

    /// Judged once all edits are made, since a later one may give the note another type.
    pub(super) fn require_within_note_limits(&self) -> Result<(), Refusal> {
        self.staged
            .iter()
            .try_for_each(|(path, staged)| self.note(path)?.require_within_limits(staged.accepted.as_ref()))
    }

    /// Lets a note's sections be as long as they now are, for text that is only put back.
    pub fn accept_lengths(&mut self, path: &Path) {
        if let Some(accepted) = self.staged.get_mut(path).and_then(|staged| staged.accepted.as_mut())
            && let Some(file) = self.index.get(path)
        {
            accepted.clone_from(&file.note);
        }
    }

    /// Brings back a note that is gone.
    pub fn recreate(&mut self, path: &Path, text: &str) -> Result<(), Refusal> {
        self.index.remove(path);
        self.stage(path, None, text, false)
    }

    pub fn create(&mut self, path: &Path, text: &str) -> Result<(), Refusal> {
        if self.loader.files.exists(path) || self.staged.contains_key(path) {
            let message = format!(
                "`{}` already exists, so nothing was written. Choose another id or title.",
                name_of(path)
            );
            return Err(Refusal::invalid(message));
        }
        check_new_name(path)?;
        require_live(&self.loader.settings_of_file(path), path)?;
        limits::check_note(path, text, limits::NOTE_BYTES_FOR_TEXT)?;
        self.stage(path, None, text, false)?;
        require_readable(path, &self.note(path)?.note)
    }
}

impl Texts for Transaction<'_> {
    fn text(&self, file: &NoteFile) -> Result<Cow<'_, str>, Refusal> {
        match self.staged.get(&*file.path) {
            Some(staged) => Ok(Cow::Borrowed(&staged.draft.text)),
            None => unchanged_text(file).map(Cow::Owned),
        }
    }
}

/// `expected_events` is `None` for a note that could not be read before the edit either.
fn read_back(path: &Path, text: &str, expected_events: Option<usize>) -> Result<Note, Refusal> {
    limits::check_note(path, text, MAX_BYTES)?;
    let note = Document::read(name_of(path), text).ok_or_else(|| not_a_note(path))?.note();
    let Some(expected_events) = expected_events else { return Ok(note) };
    require_readable(path, &note)?;
    if note.log.len() != expected_events {
        let message = format!(
            "The log of `{}` would not read back, so nothing was written. A comment (`<!--`) or an HTML element in it is never closed: close it, then try again.",
            name_of(path)
        );
        return Err(Refusal::new(Code::UnreadableNote, message));
    }
    Ok(note)
}

fn require_readable(path: &Path, note: &Note) -> Result<(), Refusal> {
    let Some(defect) = note.fatal_defect() else { return Ok(()) };
    let message = format!("This would break `{}`, so nothing was written. {}", name_of(path), defect.message);
    Err(Refusal::new(defect.code, message))
}
