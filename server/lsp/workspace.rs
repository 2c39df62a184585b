//! The server's changing state. Buffers and the disk change it under one lock; requests take a snapshot.
//!
//! Whoever needs both takes `state` first, then a buffer, then a seen log.

mod buffers;
mod disk;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use dashmap::DashMap;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use tokio::sync::{Notify, watch};
use tower_lsp::lsp_types::Url;

use super::branches::Branches;
use super::buffer::{Buffer, Buffers};
use super::editor::Editor;
use super::jobs::Job;
use super::overlay::Overlay;
use super::publish::{Published, Publisher};
use super::save_locks::SaveLocks;
use super::snapshot::Snapshot;
use crate::config::{Config, is_config};
use crate::index::{Index, NoteFile, Removed, SaveState};
use crate::lsp::seen_log::SeenLog;
use crate::model::paths::{is_markdown, name_of};
use crate::note::{Note, may_be_note};
use crate::ops::load::elsewhere::completed;
use crate::vault::{Loader, walk};

pub struct Workspace {
    pub editor: Arc<Editor>,
    /// Reads the disk, whatever is open.
    pub loader: Loader,
    pub buffers: Buffers,
    pub seen_logs: DashMap<PathBuf, SeenLog>,
    pub save_locks: SaveLocks,
    pub branches: Branches,
    /// One command at a time: it must see the buffer that the one before it has edited.
    pub turn: tokio::sync::Mutex<()>,
    /// Something that a board or a lens shows may have changed.
    pub changed: Notify,
    state: Mutex<State>,
    /// True once every root has been read.
    is_indexed: watch::Sender<bool>,
    jobs: Sender<Job>,
}

#[derive(Default)]
struct State {
    index: Arc<Index>,
    roots: Vec<PathBuf>,
    /// The folders of open notes, which are read whatever the walk skips.
    open_folders: FxHashSet<PathBuf>,
    /// The files that were read under the lock since the scanner took its last jobs.
    read_during_scan: FxHashSet<PathBuf>,
    published: Published,
    /// Neovim reports a reload, and the undo of one, by closing the buffer and opening it again.
    last_closed: Option<(PathBuf, Buffer)>,
}

impl State {
    /// Copies the index if a request still works on it.
    fn index_mut(&mut self) -> &mut Index {
        Arc::make_mut(&mut self.index)
    }

    fn remove(&mut self, path: &Path) {
        if self.index.get(path).is_some() {
            self.index_mut().remove(path);
        }
        if self.published.has(path) {
            self.published.owe(path);
        }
    }
}

impl Workspace {
    pub fn new(editor: Editor, jobs: Sender<Job>) -> Workspace {
        Workspace {
            editor: Arc::new(editor),
            loader: Loader::disk(),
            buffers: Buffers::default(),
            seen_logs: DashMap::new(),
            save_locks: SaveLocks::default(),
            branches: Branches::default(),
            turn: Default::default(),
            changed: Notify::new(),
            state: Mutex::default(),
            is_indexed: watch::Sender::new(false),
            jobs,
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let state = self.state.lock();
        let files = Arc::new(Overlay::new(&self.buffers, self.loader.files.clone()));
        Snapshot { editor: self.editor.clone(), index: state.index.clone(), files }
    }

    /// The notes as agents see them: unsaved typing is left out.
    pub fn snapshot_of_files(&self) -> Snapshot {
        let mut snapshot = self.snapshot();
        let unsaved = self.buffers.iter().filter(|buffer| buffer.save_state() != SaveState::Saved);
        let paths: Vec<_> = unsaved.map(|buffer| buffer.key().clone()).collect();
        for path in paths.iter().filter(|path| is_markdown(path)) {
            let index = Arc::make_mut(&mut snapshot.index);
            match self.load(path) {
                Some(file) => index.insert(file),
                None => index.remove(path),
            }
        }
        if let Some(whole) = completed(&snapshot.index, &Loader::disk()) {
            snapshot.index = Arc::new(whole);
        }
        let states = self.branches.states(&snapshot.index);
        if !states.is_empty() {
            Arc::make_mut(&mut snapshot.index).branches = states;
        }
        snapshot
    }

    /// For a quick look, which would not be worth the copy that a snapshot can cost the next edit.
    pub fn look_up<T>(&self, look: impl FnOnce(&Index) -> T) -> T {
        look(&self.state.lock().index)
    }

    pub fn schedule(&self, job: Job) {
        // The scanner ends only with the process.
        let _ = self.jobs.send(job);
    }

    pub async fn wait_for_index(&self) {
        let _ = self.is_indexed.subscribe().wait_for(|is_indexed| *is_indexed).await;
    }

    pub fn start_indexing(&self) {
        self.is_indexed.send_replace(false);
        self.schedule(Job::Everything);
    }

    /// Lets the waiting requests go on after a scan that failed.
    pub fn abandon_indexing(&self) {
        self.is_indexed.send_replace(true);
    }

    pub fn finish_indexing(&self) {
        let mut state = self.state.lock();
        self.is_indexed.send_replace(true);
        for home in state.published.take_deferred() {
            state.index_mut().touch(home);
        }
        self.publish(&mut state);
    }

    /// The editor's folders, their projects' notes, and the live folders that those hold copies of.
    pub fn roots(&self) -> Vec<PathBuf> {
        let mut roots = self.state.lock().roots.clone();
        for root in roots.clone() {
            let notes = self.loader.notes_dir(&root).filter(|notes| !walk::reaches(&root, notes));
            for other in [self.loader.live_path(&root)].into_iter().chain(notes) {
                if !roots.contains(&other) {
                    roots.push(other);
                }
            }
        }
        roots
    }

    /// That of the first root whose config names one.
    pub fn notes_dir(&self) -> Option<PathBuf> {
        let roots = self.state.lock().roots.clone();
        roots.iter().find_map(|root| self.loader.notes_dir(root))
    }

    pub fn add_root(&self, uri: &Url) {
        let Some(real) = self.editor.uris.folder(uri) else { return };
        let Ok(spelled) = uri.to_file_path() else { return };
        self.editor.uris.learn_folder(&real, &spelled);
        self.state.lock().roots.push(real);
    }

    pub fn remove_root(&self, uri: &Url) {
        let Some(real) = self.editor.uris.folder(uri) else { return };
        self.state.lock().roots.retain(|root| *root != real);
    }

    /// Whether the folder is under a root, but hidden or ignored.
    pub fn is_skipped(&self, folder: &Path) -> bool {
        let mut roots = self.roots();
        roots.retain(|root| folder.starts_with(root));
        !roots.is_empty() && !roots.iter().any(|root| walk::reaches(root, folder))
    }

    pub fn is_open_folder(&self, folder: &Path) -> bool {
        self.state.lock().open_folders.contains(folder)
    }

    /// Tells an open buffer what its file holds now. False when it is not open.
    pub fn compare_with_disk(&self, path: &Path) -> bool {
        let Some(mut buffer) = self.buffers.get_mut(path) else { return false };
        let text = self.loader.files.read(path).ok();
        if !buffer.saw_disk(text.as_deref()) {
            return true;
        }
        let (Some(text), Some(mut log)) = (text, self.seen_logs.get_mut(path)) else { return true };
        log.saw_file(name_of(path), &text);
        let needs_merge = buffer.needs_merge();
        drop((log, buffer));
        if needs_merge && may_be_note(name_of(path), text.as_bytes()) {
            self.editor.ask_to_merge(path, false);
        }
        true
    }

    fn count_removed_events(&self, path: &Path, note: &Note) -> usize {
        self.seen_logs.get(path).map_or(0, |log| log.count_missing_from(note))
    }

    fn index_buffer(&self, state: &mut State, path: &Path) {
        let Some(mut buffer) = self.buffers.get_mut(path) else { return };
        let settings = self.loader.settings_of_file(path);
        if settings.excludes(path) {
            return state.remove(path);
        }
        let Some(note) = buffer.note(path) else { return state.remove(path) };
        let previous = state.index.share(path);
        let link_target = previous.as_ref().and_then(|previous| previous.link_target.clone());
        buffer.keep_last_readable(&note, previous);
        let save_state = buffer.save_state();
        // Such a buffer lacks what was just written, and `changed_on_disk` says so.
        let events =
            if save_state == SaveState::Outdated { 0 } else { self.count_removed_events(path, &note) };
        let removed = Removed { events, a_write: buffer.lacks_a_write(path) };
        let file = NoteFile {
            link_target,
            save_state,
            removed,
            rollback: buffer.rollback,
            ..NoteFile::new(path, &settings, note)
        };
        state.index_mut().insert(file);
    }

    fn publisher<'a>(&'a self, published: &'a mut Published) -> Publisher<'a> {
        Publisher { editor: &self.editor, buffers: &self.buffers, published }
    }

    /// Checks the groups that have changed. It runs under the lock, so that diagnostics go out in the order
    /// of the changes.
    fn publish(&self, state: &mut State) {
        // Every change makes the index our own first, so one that is still shared has not changed.
        let homes = Arc::get_mut(&mut state.index).map(Index::take_touched).unwrap_or_default();
        let is_indexed = *self.is_indexed.borrow();
        if self.publisher(&mut state.published).groups(&state.index, &homes, is_indexed) {
            self.changed.notify_one();
        }
    }

    /// A config is judged as it stands in its buffer, though the notes follow it only once it is saved.
    fn publish_config(&self, state: &mut State, path: &Path) {
        let open = self.buffers.get(path).map(|buffer| Arc::new(Config::parse(path, &buffer.content.text)));
        let in_use = || self.loader.configs().into_iter().find(|config| config.path.as_deref() == Some(path));
        let config = open.or_else(in_use).unwrap_or_default();
        self.publisher(&mut state.published).config(path, &config);
    }

    /// Publishes these configs, and those that have diagnostics on show.
    pub fn publish_configs(&self, mut paths: Vec<PathBuf>) {
        let mut state = self.state.lock();
        paths.extend(state.published.paths().filter(|path| is_config(path)).map(Path::to_path_buf));
        for path in &paths {
            self.publish_config(&mut state, path);
        }
    }
}
