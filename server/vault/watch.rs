//! Collects the changes on disk that can bear on notes, without help from an editor.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{
    Config, Event, EventKind, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use parking_lot::{Condvar, Mutex, RwLock};
use rustc_hash::FxHashSet;

use super::loader::affects_settings;
use super::local::{is_local, unnamed_file};
use super::walk::{affects_ignoring, is_git_index};
use crate::model::paths::{is_markdown, is_own_temporary_file};

pub const POLL_INTERVAL: Duration = Duration::from_secs(2);
const MOST_PENDING: usize = 100_000;
const FLUSH_PATIENCE: Duration = Duration::from_secs(1);

/// Linux spends a watch on each folder of a tree, so ignored trees such as `target` are left out there. Elsewhere
/// one watch covers a tree: macOS has few to give, and on Windows each keeps the folders above it from being renamed.
const MODE: RecursiveMode =
    if cfg!(target_os = "linux") { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };

#[derive(Default)]
pub struct Changes {
    pub paths: BTreeSet<PathBuf>,
    /// Events were dropped, so anything may have changed.
    pub has_overflowed: bool,
}

/// What the watcher shares with the threads that hear of changes.
struct Listener {
    mode: RecursiveMode,
    folders: RwLock<FxHashSet<PathBuf>>,
    changes: Mutex<Changes>,
    wake: Box<dyn Fn() + Send + Sync>,
    /// The file that `flush` writes to.
    marker: Option<(File, PathBuf)>,
    has_heard_marker: Mutex<bool>,
    marker_heard: Condvar,
}

/// Watches the entries of the folders that it is given.
pub struct Watcher {
    listener: Arc<Listener>,
    native: notify::Result<RecommendedWatcher>,
    polling: Option<PollWatcher>,
    /// Why some folders are polled, until someone has been told.
    pub polling_cause: Option<String>,
    /// The folders that hold a recursive watch. None is under another.
    trees: Vec<PathBuf>,
    /// Every change so far has been put in one queue before its write returned.
    is_prompt: bool,
}

/// Drops what a recursive watch tells of other folders.
fn narrow(event: &mut Event, folders: &FxHashSet<PathBuf>) {
    // Windows says this of a folder whenever an entry changes, and the folder would be read again whole.
    let is_modification = event.kind == EventKind::Modify(ModifyKind::Any);
    event.paths.retain(|path| match folders.contains(path) {
        true => !is_modification,
        // Windows lists a new folder before a walk can name it here, and what is written in between must get through.
        false => path.ancestors().skip(1).take(2).any(|folder| folders.contains(folder)),
    });
}

fn may_matter(path: &Path) -> bool {
    // On Windows even a look at one opens it, and holds up the writer that deletes it.
    if is_own_temporary_file(path) {
        return false;
    }
    if path.iter().any(|part| part == ".git") && !is_markdown(path) {
        return is_git_index(path) || affects_ignoring(path);
    }
    // What is gone may have been a folder.
    is_markdown(path) || affects_settings(path) || affects_ignoring(path) || !path.is_file()
}

impl Listener {
    fn hear(&self, event: notify::Result<Event>) {
        let mut event = event.unwrap_or_else(|error| Event { paths: error.paths, ..Event::default() });
        if self.marker.as_ref().is_some_and(|(_, path)| event.paths.contains(path)) {
            *self.has_heard_marker.lock() = true;
            self.marker_heard.notify_all();
            return;
        }
        if self.mode == RecursiveMode::Recursive {
            narrow(&mut event, &self.folders.read());
        }
        event.paths.retain(|path| may_matter(path));
        if event.need_rescan() || !event.paths.is_empty() {
            self.add(event.need_rescan(), event.paths);
        }
    }

    fn add(&self, has_overflowed: bool, paths: Vec<PathBuf>) {
        let mut changes = self.changes.lock();
        if has_overflowed || changes.paths.len() >= MOST_PENDING {
            changes.has_overflowed = true;
        } else {
            changes.paths.extend(paths);
        }
        drop(changes);
        (self.wake)();
    }
}

impl Watcher {
    /// `wake` is called on another thread whenever there is something to take.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Watcher {
        Watcher::in_mode(MODE, Box::new(wake))
    }

    fn in_mode(mode: RecursiveMode, wake: Box<dyn Fn() + Send + Sync>) -> Watcher {
        let listener = Arc::new(Listener {
            mode,
            folders: RwLock::default(),
            changes: Mutex::default(),
            wake,
            marker: unnamed_file(),
            has_heard_marker: Mutex::new(false),
            marker_heard: Condvar::new(),
        });
        let own = listener.clone();
        // Without the mask, our own reads would be events.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut native = RecommendedWatcher::new(move |event| own.hear(event), config);
        let is_prompt = match (&mut native, &listener.marker) {
            (Ok(native), Some((_, path))) => native.watch(path, RecursiveMode::NonRecursive).is_ok(),
            _ => false,
        };
        Watcher { listener, native, polling: None, polling_cause: None, trees: Vec::new(), is_prompt }
    }

    pub fn take(&self) -> Changes {
        std::mem::take(&mut self.listener.changes.lock())
    }

    /// For a change that came before its folder was watched.
    pub fn add_changes(&self, paths: Vec<PathBuf>) {
        self.listener.add(false, paths);
    }

    /// Waits until every earlier write can be taken, by making one more and waiting for that. False where the system
    /// gives no such order.
    pub fn flush(&mut self) -> bool {
        let listener = &self.listener;
        let Some((marker, _)) = listener.marker.as_ref().filter(|_| self.is_prompt) else { return false };
        let mut has_heard = listener.has_heard_marker.lock();
        *has_heard = false;
        let _ = (&*marker).rewind().and_then(|()| (&*marker).write_all(b"."));
        listener.marker_heard.wait_while_for(&mut has_heard, |has_heard| !*has_heard, FLUSH_PATIENCE);
        // A marker that comes late would pass for the next one.
        self.is_prompt = *has_heard;
        self.is_prompt
    }

    pub fn is_watching(&self, folder: &Path) -> bool {
        self.listener.folders.read().contains(folder)
    }

    pub fn watch(&mut self, folder: &Path) {
        let mode = self.listener.mode;
        let is_new = self.listener.folders.write().insert(folder.to_owned());
        if !is_new || self.trees.iter().any(|tree| folder.starts_with(tree)) {
            return;
        }
        let cause = match &mut self.native {
            Ok(native) => match native.watch(folder, mode) {
                Err(error) if std::fs::read_dir(folder).is_ok() => error.to_string(),
                Err(_) => return self.listener.folders.write().retain(|own| own != folder),
                Ok(()) if mode == RecursiveMode::NonRecursive => return self.is_prompt &= is_local(folder),
                Ok(()) => {
                    for inner in self.trees.extract_if(.., |tree| tree.starts_with(folder)) {
                        let _ = native.unwatch(&inner);
                    }
                    return self.trees.push(folder.to_owned());
                }
            },
            Err(error) => error.to_string(),
        };
        self.poll(folder, cause);
    }

    fn poll(&mut self, folder: &Path, cause: String) {
        self.is_prompt = false;
        if self.polling.is_none() {
            let listener = self.listener.clone();
            let config = Config::default().with_poll_interval(POLL_INTERVAL);
            self.polling = PollWatcher::new(move |event| listener.hear(event), config).ok();
            self.polling_cause = Some(cause);
        }
        if let Some(polling) = &mut self.polling {
            let _ = polling.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    /// Drops a folder and all under it, so that one made in its place is watched anew.
    pub fn forget(&mut self, root: &Path) {
        // The lock is let go first, because `unwatch` waits for the thread that reads under it.
        let folders: Vec<_> =
            self.listener.folders.write().extract_if(|folder| folder.starts_with(root)).collect();
        for folder in folders {
            if self.listener.mode == RecursiveMode::NonRecursive || self.trees.contains(&folder) {
                let _ = self.native.as_mut().map(|native| native.unwatch(&folder));
            }
            let _ = self.polling.as_mut().map(|polling| polling.unwatch(&folder));
        }
        self.trees.retain(|tree| !tree.starts_with(root));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{Receiver, channel};

    use super::*;

    fn watcher(mode: RecursiveMode) -> (Watcher, Receiver<()>) {
        let (sender, wakes) = channel();
        (Watcher::in_mode(mode, Box::new(move || sender.send(()).unwrap_or_default())), wakes)
    }

    fn heard_until(watcher: &Watcher, wakes: &Receiver<()>, last: &Path) -> BTreeSet<PathBuf> {
        let mut heard = BTreeSet::new();
        while !heard.contains(last) {
            wakes.recv_timeout(POLL_INTERVAL * 30).unwrap();
            heard.extend(watcher.take().paths);
        }
        heard
    }

    #[test]
    fn without_handles_it_says_so_and_polls() {
        let folder = tempfile::tempdir().unwrap();
        let (mut watcher, wakes) = watcher(MODE);
        watcher.native = Err(notify::Error::new(notify::ErrorKind::MaxFilesWatch));
        watcher.watch(folder.path());
        assert!(watcher.polling_cause.as_ref().unwrap().contains("limit") && !watcher.flush());

        let note = folder.path().join("task-T1-a.md");
        std::fs::write(&note, "").unwrap();
        heard_until(&watcher, &wakes, &note);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn after_a_flush_every_earlier_write_can_be_taken() {
        let folder = tempfile::tempdir().unwrap();
        let (mut watcher, _wakes) = watcher(MODE);
        watcher.watch(folder.path());
        for number in 0..200 {
            let note = folder.path().join(format!("{number}.md"));
            std::fs::write(&note, "").unwrap();
            assert_eq!(watcher.flush(), is_local(folder.path()));
            assert!(watcher.take().paths.contains(&note) || !is_local(folder.path()));
        }
    }

    #[test]
    fn a_write_in_a_folder_that_a_walk_is_about_to_enter_is_kept() {
        let mut event = Event::new(EventKind::Any)
            .add_path("/vault/new/task-T1-a.md".into())
            .add_path("/vault/target/debug/task-T1-a.md".into());
        narrow(&mut event, &FxHashSet::from_iter([PathBuf::from("/vault")]));
        assert_eq!(event.paths, [Path::new("/vault/new/task-T1-a.md")]);
    }

    #[test]
    fn the_temporary_files_of_a_write_are_no_change() {
        assert!(!may_matter(Path::new("/vault/.agent-notes-journal.tmp")));
        assert!(may_matter(Path::new("/vault/.agent-notes.yaml")));
    }

    #[test]
    fn one_recursive_watch_serves_many_folders_and_tells_of_no_others() {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap();
        let folders: Vec<_> = (0..30).map(|number| root.join(number.to_string())).collect();
        let built = folders[0].join("debug");
        folders.iter().chain([&built]).for_each(|folder| std::fs::create_dir(folder).unwrap());
        let (mut watcher, wakes) = watcher(RecursiveMode::Recursive);
        watcher.watch(&folders[1]);
        watcher.watch(&root);
        folders[1..].iter().for_each(|folder| watcher.watch(folder));
        assert_eq!(watcher.trees, std::slice::from_ref(&root));

        let [ignored, note] = [&built, &folders[29]].map(|folder| folder.join("task-T1-a.md"));
        [&ignored, &note].iter().for_each(|path| std::fs::write(path, "").unwrap());
        assert!(!heard_until(&watcher, &wakes, &note).contains(&ignored));
        watcher.forget(&root);
        assert!(watcher.trees.is_empty());
    }
}
