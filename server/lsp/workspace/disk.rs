//! Bringing the index up to date with files on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::MutexGuard;
use rustc_hash::FxHashSet;

use super::{State, Workspace};
use crate::index::{NoteFile, Removed};
use crate::model::Kind;
use crate::model::paths::name_of;
use crate::note::Note;
use crate::note::merge::lacks_any;
use crate::vault::{ListedFile, Listing, walk};

impl Workspace {
    pub(super) fn load(&self, path: &Path) -> Option<NoteFile> {
        let file = self.loader.note(&ListedFile::on_disk(path.to_owned(), path.is_symlink()))?;
        let removed = Removed { events: self.count_removed_events(path, &file.note), a_write: false };
        Some(NoteFile { removed, ..file })
    }

    /// Indexes what was read from disk. An open buffer stays on top, and learns what is under it.
    pub(super) fn index_file(&self, state: &mut State, path: &Path, file: Option<NoteFile>) {
        if self.compare_with_disk(path) {
            let rollback = file.map_or_else(|| self.loader.rollback_at(path), |file| file.rollback);
            if let Some(mut buffer) = self.buffers.get_mut(path) {
                buffer.rollback = rollback;
            }
            return self.index_buffer(state, path);
        }
        let Some(mut file) = file else { return state.remove(path) };
        file.removed = self.follow_saved_loss(path, &file.note);
        if !state.index.get(path).is_some_and(|old| is_unchanged(old, &file)) {
            state.index_mut().insert(file);
        }
    }

    /// What a closed note still lacks since a save. Once that is nothing, its log is no longer kept.
    fn follow_saved_loss(&self, path: &Path, note: &Note) -> Removed {
        let Some(mut log) = self.seen_logs.get_mut(path) else { return Removed::default() };
        if let Ok(text) = self.loader.files.read(path) {
            log.saw_file(name_of(path), &text);
            if !lacks_any(name_of(path), &text, &log.lost_writes) {
                log.lost_writes.clear();
            }
        }
        let removed = Removed { events: log.count_missing_from(note), a_write: !log.lost_writes.is_empty() };
        drop(log);
        self.seen_logs.remove_if(path, |_, log| !log.has_loss());
        removed
    }

    pub(super) fn read_and_index(&self, state: &mut State, path: &Path) {
        state.read_during_scan.insert(path.to_owned());
        self.index_file(state, path, self.load(path));
    }

    /// The scanner alone reads off the lock, and its reading must not replace a later one.
    fn index_scanned(&self, state: &mut State, path: &Path, file: Option<NoteFile>) {
        let file = if state.read_during_scan.contains(path) { self.load(path) } else { file };
        self.index_file(state, path, file);
    }

    pub fn begin_scan(&self) {
        self.state.lock().read_during_scan.clear();
    }

    pub fn reread(&self, path: &Path) {
        let mut state = self.state.lock();
        self.read_and_index(&mut state, path);
        self.publish(&mut state);
    }

    /// Reads these files again, for the scanner.
    pub fn scan_files(&self, paths: &[PathBuf]) {
        let files: Vec<_> = paths.iter().map(|path| self.load(path)).collect();
        let mut state = self.state.lock();
        for (path, file) in paths.iter().zip(files) {
            self.index_scanned(&mut state, path, file);
        }
        self.publish(&mut state);
    }

    /// Indexes what a command wrote, unless it is in a folder that is neither walked nor open.
    pub fn index_written(&self, paths: &[PathBuf]) {
        let roots = self.roots();
        let mut state = self.state.lock();
        for paths in paths.chunk_by(|a, b| a.parent() == b.parent()) {
            if !paths[0].parent().is_some_and(|folder| is_followed(&state, &roots, folder)) {
                continue;
            }
            for path in paths {
                self.read_and_index(&mut state, path);
            }
        }
        self.publish(&mut state);
    }

    /// Makes a folder's part of the index hold these notes, and its open buffers.
    pub fn index_listing(&self, listing: &Listing) {
        let folder = &listing.folder;
        let was_open = self.is_open_folder(folder);
        let files = if was_open { self.loader.notes_in(folder) } else { self.loader.notes(listing) };
        let mut state = self.state.lock();
        // A folder that was opened meanwhile has a job of its own waiting.
        if was_open || !state.open_folders.contains(folder) {
            self.replace_folder(&mut state, folder, files);
            self.publish(&mut state);
        }
        MutexGuard::unlock_fair(state);
    }

    fn replace_folder(&self, state: &mut State, folder: &Path, mut files: Vec<NoteFile>) {
        // The folder may be no longer followed, and then what was read meanwhile goes too.
        if files.is_empty() {
            state.read_during_scan.retain(|path| path.parent() != Some(folder));
        }
        // Notes that come before their workflow would have every other workflow with its id checked again.
        files.sort_by_key(|file| !file.note.is(Kind::Workflow));
        let mut gone: FxHashSet<_> = state.index.files_in(folder).map(|file| file.path.clone()).collect();
        for file in files {
            let path = file.path.clone();
            gone.remove(&path);
            self.index_scanned(state, &path, Some(file));
        }
        for path in &gone {
            self.index_scanned(state, path, None);
        }
    }
}

fn is_unchanged(old: &NoteFile, new: &NoteFile) -> bool {
    (old.save_state, old.removed, old.rollback) == (new.save_state, new.removed, new.rollback)
        && Arc::ptr_eq(&old.settings, &new.settings)
        && old.link_target == new.link_target
        && old.note == new.note
}

fn is_followed(state: &State, roots: &[PathBuf], folder: &Path) -> bool {
    state.open_folders.contains(folder)
        || state.index.files_in(folder).next().is_some()
        || roots.iter().any(|root| walk::reaches(root, folder))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lsp::editor::Editor;
    use crate::lsp::output::Output;
    use crate::testing::Fixture;

    #[test]
    fn a_later_reading_outlasts_the_scanners_unless_its_folder_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let path = dunce::canonicalize(folder.path()).unwrap().join("i.md");
        let write = |id: &str| {
            let fixture = Fixture::parse(&format!("=== i.md\n@item {id} queue"));
            std::fs::write(&path, &fixture.files.0["i.md"]).unwrap();
        };
        let output = Output::new(std::io::sink());
        let editor = Editor { capabilities: Default::default(), output, uris: Default::default() };
        let workspace = Workspace::new(editor, std::sync::mpsc::channel().0);
        write("OLD");
        let earlier = workspace.load(&path);
        write("NEW");
        workspace.reread(&path);

        for scanned in [earlier, None] {
            workspace.index_scanned(&mut workspace.state.lock(), &path, scanned);
            workspace.look_up(|index| assert_eq!(index.get(&path).unwrap().id(), "NEW"));
        }
        workspace.index_listing(&Listing { folder: path.parent().unwrap().to_owned(), files: Vec::new() });
        assert!(workspace.look_up(|index| index.get(&path).is_none()));
    }
}
