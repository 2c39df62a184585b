//! An open buffer.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use dashmap::DashMap;
use ropey::Rope;
use tower_lsp::lsp_types::TextDocumentContentChangeEvent;

use super::convert;
use super::history::History;
use crate::index::{NoteFile, Rollback, SaveState};
use crate::lsp::capabilities::Capabilities;
use crate::model::paths::name_of;
use crate::model::time::parse_time;
use crate::note::merge::{ForeignWrite, lacks_any};
use crate::note::{Document, Encoding, MAX_BYTES, Note, OpenNote, Span, may_be_note, revision};
use crate::ops::load::{BufferCopy, OnFileChange};
use crate::vault::unreadable_note;

/// How long an editor that reloads is given to do so before `changed_on_disk` shows.
pub const RELOAD_GRACE: Duration = Duration::from_secs(1);

pub type Buffers = DashMap<PathBuf, Buffer>;

/// What a buffer holds at one version. Requests share it, and an edit copies it only while one does.
#[derive(Clone)]
pub struct Content {
    pub version: i32,
    pub rope: Rope,
    /// The rope in one piece, which is what the readers take.
    pub text: String,
    /// Absent while the text cannot be a note.
    reading: Option<OpenNote>,
    /// The note as it last parsed, kept while it is broken.
    pub last_readable: Option<Arc<NoteFile>>,
}

pub struct Buffer {
    pub content: Arc<Content>,
    pub history: History,
    /// Of its file. It is kept here, so that a keystroke reads no file.
    pub rollback: Option<Rollback>,
    /// The mark that the plugin reports. An editor keeps it after typing that changed nothing in the end.
    is_dirty: bool,
    has_mark: bool,
    /// Absent while the file is as it was when the buffer was opened.
    disk_changed_at: Option<Instant>,
}

impl Content {
    fn ensure_reading(&mut self, path: &Path) {
        if self.reading.is_none()
            && self.text.len() <= MAX_BYTES
            && may_be_note(name_of(path), self.text.as_bytes())
        {
            self.reading = Some(OpenNote::new(&self.text));
        }
    }

    fn apply(&mut self, change: &TextDocumentContentChangeEvent, encoding: Encoding) {
        let old = match change.range {
            Some(range) => {
                let start = convert::offset(&self.rope, range.start, encoding);
                let end = convert::offset(&self.rope, range.end, encoding);
                Span::new(start, end.max(start))
            }
            None => Span::new(0, self.text.len()),
        };
        let first = self.rope.byte_to_char(old.start());
        self.rope.remove(first..self.rope.byte_to_char(old.end()));
        self.rope.insert(first, &change.text);
        self.text.replace_range(old.range(), &change.text);
        // Taken out meanwhile, so that a panic cannot leave the reading of an earlier text behind.
        if let Some(mut reading) = self.reading.take().filter(|_| self.text.len() <= MAX_BYTES) {
            reading.edited(&self.text, old, change.text.len());
            self.reading = Some(reading);
        }
    }

    pub fn document<'a>(&'a self, path: &'a Path) -> Option<Document<'a>> {
        Document::new(name_of(path), &self.text, Cow::Borrowed(&self.reading.as_ref()?.outline))
    }
}

/// A buffer can be older than this server; a later `updatedAt` on disk gives that away.
fn is_older(path: &Path, text: &str, disk_text: &str) -> bool {
    if text == disk_text {
        return false;
    }
    let updated_at = |text| parse_time(&Document::read(name_of(path), text)?.note().metadata.updated_at);
    updated_at(text).zip(updated_at(disk_text)).is_some_and(|(own, on_disk)| own < on_disk)
}

impl Buffer {
    /// `lost` are the writes that an earlier save took out of the file.
    pub fn open(
        path: &Path,
        text: String,
        version: i32,
        disk_text: Option<&str>,
        lost: Vec<ForeignWrite>,
    ) -> Buffer {
        let is_behind = disk_text.is_some_and(|disk_text| is_older(path, &text, disk_text));
        let history = History::new(revision(&text), disk_text, is_behind, lost);
        let mut content =
            Content { version, rope: Rope::from_str(&text), text, reading: None, last_readable: None };
        content.ensure_reading(path);
        Buffer {
            content: Arc::new(content),
            history,
            rollback: None,
            is_dirty: false,
            has_mark: false,
            disk_changed_at: None,
        }
    }

    /// Takes over what the same note's buffer knew a moment ago, as if that had been edited to this text.
    pub fn continue_from(&mut self, closed: Buffer) {
        let opened = std::mem::replace(&mut self.history, closed.history);
        self.history.saw_file(opened.file().as_deref());
        self.history.saw_edit(opened.revision());
    }

    pub fn mark(&mut self, is_dirty: bool, base: Option<&str>) {
        // The file may have changed between the editor's reading and ours.
        let as_loaded = (!self.has_mark && !is_dirty).then_some(self.content.text.as_str());
        if let Some(base) = base.or(as_loaded) {
            self.history.set_base(base);
        }
        (self.is_dirty, self.has_mark) = (is_dirty, true);
    }

    pub fn edit(
        &mut self,
        path: &Path,
        changes: &[TextDocumentContentChangeEvent],
        version: i32,
        encoding: Encoding,
    ) {
        let content = Arc::make_mut(&mut self.content);
        for change in changes {
            content.apply(change, encoding);
        }
        content.ensure_reading(path);
        content.version = version;
        // A reload replaces whole lines, and leaves a buffer with unsaved typing alone.
        let is_within_a_line = |change: &TextDocumentContentChangeEvent| {
            change.range.is_some_and(|range| range.start.line == range.end.line)
                && !change.text.contains('\n')
        };
        let is_typed = changes.iter().all(is_within_a_line);
        let is_between_base_and_file = || {
            let is_before = |file: Arc<str>| is_older(path, &content.text, &file);
            self.history.file().is_some_and(is_before) && is_older(path, &self.history.base(), &content.text)
        };
        if self.has_mark && !self.is_dirty && !is_typed && is_between_base_and_file() {
            self.history.saw_missed_file(&content.text);
        }
        if self.is_dirty && is_typed {
            self.history.saw_typing(revision(&content.text));
        } else {
            self.history.saw_edit(revision(&content.text));
        }
    }

    pub fn note(&mut self, path: &Path) -> Option<Note> {
        if self.content.text.len() > MAX_BYTES {
            return unreadable_note(path, &std::io::ErrorKind::FileTooLarge.into());
        }
        let content = Arc::make_mut(&mut self.content);
        content.reading.as_mut()?.note(name_of(path), &content.text, self.history.revision())
    }

    /// `previous` is the note that `note` replaces in the index.
    pub fn keep_last_readable(&mut self, note: &Note, previous: Option<Arc<NoteFile>>) {
        if note.is_readable() {
            if self.content.last_readable.is_some() {
                Arc::make_mut(&mut self.content).last_readable = None;
            }
        } else if let Some(previous) = previous.filter(|previous| previous.note.is_readable()) {
            Arc::make_mut(&mut self.content).last_readable = Some(previous);
        }
    }

    /// Returns whether the file has changed.
    pub fn saw_disk(&mut self, text: Option<&str>) -> bool {
        let has_changed = self.history.saw_file(text);
        if has_changed {
            self.disk_changed_at = Some(Instant::now());
        }
        has_changed
    }

    /// Whether the editor would refuse to reload it.
    fn has_typing(&self) -> bool {
        self.is_dirty || self.history.base_revision() != Some(self.history.revision())
    }

    /// Whether its next edit may be a reload. Only a plugin that merges reports the dirty mark.
    pub fn may_reload(&self, on_file_change: OnFileChange) -> bool {
        if on_file_change == OnFileChange::Merges { !self.is_dirty } else { !self.has_typing() }
    }

    pub fn save_state(&self) -> SaveState {
        self.history.save_state()
    }

    /// Whether an undo or an overwrite has taken someone else's write out of it.
    pub fn lacks_a_write(&self, path: &Path) -> bool {
        lacks_any(name_of(path), &self.content.text, self.history.undone())
    }

    /// Whether the editor can no longer save it, just after its file has changed.
    pub fn needs_merge(&self) -> bool {
        match self.save_state() {
            SaveState::Outdated => self.has_typing(),
            SaveState::Saved => self.is_dirty,
            SaveState::Unsaved => false,
        }
    }

    /// Whether to warn that the file has changed, or to wait for the editor to follow it.
    pub fn needs_warning(&self, on_file_change: OnFileChange) -> bool {
        let may_follow = match on_file_change {
            OnFileChange::Nothing => false,
            OnFileChange::Reloads => !self.has_typing(),
            OnFileChange::Merges => true,
        };
        let has_just_changed = self.disk_changed_at.is_some_and(|at| at.elapsed() < RELOAD_GRACE);
        self.save_state() == SaveState::Outdated && !(may_follow && has_just_changed)
    }

    pub fn is_deleted(&self) -> bool {
        self.history.file().is_none()
    }

    pub fn copy(&self, capabilities: Capabilities) -> BufferCopy {
        let on_file_change = match capabilities.on_file_change {
            OnFileChange::Reloads if self.is_dirty => OnFileChange::Nothing,
            usual => usual,
        };
        BufferCopy {
            text: self.content.text.clone(),
            loaded: self.history.base_revision(),
            on_file_change,
            takes_edits: capabilities.takes_edits,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reload_of_a_text_that_the_watcher_missed_is_no_typing() {
        let path = Path::new("item-I001-x.md");
        let metadata =
            r#""notedAgent": true, "schemaVersion": 1, "type": "item", "id": "I001", "role": "queue""#;
        let text = |second: u8| {
            format!(
                "# I001 x\n\n## Agent Metadata\n\n```json\n{{{metadata}, \"updatedAt\": \"2026-01-01T00:00:0{second}Z\"}}\n```\n"
            )
        };
        let mut buffer = Buffer::open(path, text(0), 1, Some(&text(0)), Vec::new());
        buffer.mark(false, None);
        buffer.saw_disk(Some(&text(2)));
        let reload = TextDocumentContentChangeEvent { range: None, range_length: None, text: text(1) };
        buffer.edit(path, &[reload], 2, Encoding::Utf8);
        assert_eq!(*buffer.history.base(), text(1));
    }
}
