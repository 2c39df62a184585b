//! Opening, editing and closing a buffer.

use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url};

use super::{State, Workspace};
use crate::config::is_config;
use crate::index::SaveState;
use crate::lsp::buffer::Buffer;
use crate::lsp::history::History;
use crate::lsp::jobs::Job;
use crate::lsp::protocol::DirtyMark;
use crate::model::paths::{is_markdown, name_of};
use crate::model::{Reason, Refusal};
use crate::note::merge::{ForeignWrite, lacks_any, with_state_of, with_writes};
use crate::vault::Files;

impl Workspace {
    pub fn open(&self, item: TextDocumentItem) {
        let uris = &self.editor.uris;
        let Some(path) = uris.path(&item.uri) else { return };
        if !is_markdown(&path) && !is_config(&path) {
            return;
        }
        let mut state = self.state.lock();
        if let Ok(spelled) = item.uri.to_file_path()
            && let Some((real, spelled)) = path.parent().zip(spelled.parent())
        {
            uris.learn_folder(real, spelled);
        }
        let path = indexed_target(&state, &path).unwrap_or(path);
        uris.open(&item.uri, &path);
        let disk_text = self.loader.files.read(&path).ok();
        let mut lost = Vec::new();
        if is_markdown(&path) {
            let mut log = self.seen_logs.entry(path.clone()).or_default();
            log.saw_file(name_of(&path), disk_text.as_deref().unwrap_or_default());
            lost = std::mem::take(&mut log.lost_writes);
        }
        let closed = state.last_closed.take().filter(|(own, _)| *own == path);
        let mut buffer = Buffer::open(&path, item.text, item.version, disk_text.as_deref(), lost);
        if let Some((_, closed)) = closed {
            buffer.continue_from(closed);
        }
        buffer.rollback = self.loader.rollback_at(&path);
        self.buffers.insert(path.clone(), buffer);
        self.follow_buffer(&mut state, &path);
    }

    pub fn edit(&self, params: &DidChangeTextDocumentParams) {
        let Some(path) = self.editor.uris.path(&params.text_document.uri) else { return };
        let mut state = self.state.lock();
        // The editor can be ahead of the watcher, and its reload must not pass for typing.
        let on_file_change = self.editor.capabilities.on_file_change;
        if self.buffers.get(&path).is_some_and(|buffer| buffer.may_reload(on_file_change)) {
            self.compare_with_disk(&path);
        }
        let Some(mut buffer) = self.buffers.get_mut(&path) else { return };
        let encoding = self.editor.capabilities.encoding;
        buffer.edit(&path, &params.content_changes, params.text_document.version, encoding);
        drop(buffer);
        self.follow_buffer(&mut state, &path);
    }

    pub fn mark_dirty(&self, mark: &DirtyMark) {
        let Some(path) = self.editor.uris.path(&mark.uri) else { return };
        let Some(mut buffer) = self.buffers.get_mut(&path) else { return };
        let before = buffer.history.base_revision();
        buffer.mark(mark.dirty, mark.base.as_deref());
        let has_new_base = mark.base.is_some() || before != buffer.history.base_revision();
        // The typing may have begun just before the editor would have reloaded.
        let needs_merge = mark.dirty && buffer.save_state() == SaveState::Outdated;
        drop(buffer);
        if has_new_base {
            self.reread(&path);
        }
        if needs_merge && self.look_up(|index| index.get(&path).is_some()) {
            self.editor.ask_to_merge(&path, false);
        }
    }

    /// Returns false when the note is not open.
    pub fn saw_save(&self, path: &Path) -> bool {
        let mut state = self.state.lock();
        let is_open = self.compare_with_disk(path);
        self.save_locks.release(path);
        if !is_open {
            return false;
        }
        if let Some(mut buffer) = self.buffers.get_mut(path) {
            buffer.history.saw_save();
        }
        if let Some(mut log) = self.seen_logs.get_mut(path) {
            log.saw_save(name_of(path));
        }
        // The watcher may have been first, and taken the shorter log for a checkout. The next request must not.
        self.index_buffer(&mut state, path);
        self.publish(&mut state);
        true
    }

    /// The user accepts the note as it is now.
    pub fn forget_events(&self, path: &Path) {
        self.change_history(path, History::forget_undone);
        let text = self.snapshot().files.read(path).unwrap_or_default();
        if let Some(mut log) = self.seen_logs.get_mut(path) {
            log.forget(name_of(path), &text);
        }
        self.reread(path);
    }

    fn undone_writes(&self, path: &Path) -> Vec<ForeignWrite> {
        let of_buffer = self.buffers.get(path).map(|buffer| buffer.history.undone().to_vec());
        of_buffer.or_else(|| Some(self.seen_logs.get(path)?.lost_writes.clone())).unwrap_or_default()
    }

    /// After a fix has put them back, the same lines may be edited again.
    pub fn forget_restored_writes(&self, path: &Path) {
        let text = self.loader.files.read(path).unwrap_or_default();
        if lacks_any(name_of(path), &text, &self.undone_writes(path)) {
            return;
        }
        self.change_history(path, History::forget_lost);
        if let Some(mut log) = self.seen_logs.get_mut(path) {
            log.lost_writes.clear();
        }
    }

    /// `text` with the writes and the events that an undo or an overwrite took out of the note. Where a write
    /// conflicts with later typing, the events alone come back.
    pub fn restored(&self, path: &Path, text: &str) -> Result<String, Refusal> {
        let merged = with_writes(name_of(path), text, &self.undone_writes(path));
        let restored = if merged.has_conflicts { text } else { &merged.text };
        let seen = self.seen_logs.get(path).and_then(|log| log.text());
        let with_events = seen.and_then(|seen| with_state_of(name_of(path), restored, &seen));
        let restored = with_events.unwrap_or_else(|| restored.to_owned());
        if merged.has_conflicts && restored == text {
            let message = "You have since edited the same lines. Open the note and choose \"Merge with the file\", which keeps both.";
            return Err(Refusal::new(Reason::Stale, message));
        }
        Ok(restored)
    }

    /// Also reaches the buffer that was closed last, whose history goes on if the note is opened again.
    pub fn change_history(&self, path: &Path, change: impl FnOnce(&mut History)) {
        let mut state = self.state.lock();
        if let Some(mut buffer) = self.buffers.get_mut(path) {
            change(&mut buffer.history);
        } else if let Some((_, closed)) = state.last_closed.as_mut().filter(|(own, _)| own == path) {
            change(&mut closed.history);
        }
    }

    /// The buffer's revision, if nothing but the user's typing has changed it since `seen`.
    pub fn typed_since(&self, path: &Path, seen: u64) -> Option<u64> {
        let buffer = self.buffers.get(path)?;
        buffer.history.was_typed_from(seen).then(|| buffer.history.revision())
    }

    pub fn close(&self, uri: &Url) {
        let Some(path) = self.editor.uris.path(uri) else { return };
        let mut state = self.state.lock();
        self.editor.uris.close(uri);
        let Some(closed) = self.buffers.remove(&path) else { return };
        if let Some(mut log) = self.seen_logs.get_mut(&path) {
            log.lost_writes = closed.1.history.lost().to_vec();
        }
        state.last_closed = Some(closed);
        self.seen_logs.remove_if(&path, |_, log| !log.has_loss());
        if is_config(&path) {
            return self.publish_config(&mut state, &path);
        }
        let Some(folder) = path.parent().filter(|folder| state.open_folders.contains(*folder)) else {
            return;
        };
        self.read_and_index(&mut state, &path);
        self.publish(&mut state);
        if !self.buffers.iter().any(|buffer| buffer.key().parent() == Some(folder)) {
            state.open_folders.remove(folder);
            self.schedule(Job::Folder(folder.to_owned()));
        }
    }

    fn follow_buffer(&self, state: &mut State, path: &Path) {
        if is_config(path) {
            return self.publish_config(state, path);
        }
        self.index_buffer(state, path);
        // The editor may have reloaded a file whose change the watcher has yet to report.
        if state.index.get(path).is_some_and(|file| file.removed.events > 0) {
            self.index_file(state, path, None);
        }
        if state.index.get(path).is_none() {
            return self.publish(state);
        }
        state.published.owe(path);
        let Some(folder) = path.parent().filter(|folder| !state.open_folders.contains(*folder)) else {
            return self.publish(state);
        };
        state.open_folders.insert(folder.to_owned());
        self.index_rest_of(state, folder);
        self.publish(state);
        self.schedule(Job::Folder(folder.to_owned()));
    }

    /// A note's own folder is read at once, so that its diagnostics never wait for the walk.
    fn index_rest_of(&self, state: &mut State, folder: &Path) {
        let mut listing = self.loader.files.list(folder);
        listing
            .files
            .retain(|file| state.index.get(&file.path).is_none() && !self.buffers.contains_key(&file.path));
        for file in self.loader.notes(&listing) {
            state.index_mut().insert(file);
        }
    }
}

/// A symlink to a note that is indexed in its own right is that note.
fn indexed_target(state: &State, path: &Path) -> Option<PathBuf> {
    let target = dunce::canonicalize(path).ok()?;
    let is_indexed = target.parent() == path.parent() || state.index.get(&target).is_some();
    is_indexed.then_some(target)
}
