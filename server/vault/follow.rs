//! Follows the notes under some roots, and says what to read again. The language server, the MCP server and its
//! waits all learn of changes here.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::Listing;
use super::loader::{Loader, affects_settings};
use super::walk::{self, affects_ignoring, is_git_index};
use super::watch::Watcher;
use crate::config::governed_by;
use crate::model::paths::is_markdown;

/// What whoever keeps the notes has to read again.
#[derive(Default)]
pub struct Update {
    /// Each replaces all that was known of its folder.
    pub folders: Vec<Listing>,
    pub files: Vec<PathBuf>,
}

pub struct Follower {
    pub watcher: Watcher,
    roots: Vec<PathBuf>,
    walked: FxHashSet<PathBuf>,
    /// The folders that are read whole, whatever git ignores.
    named: FxHashSet<PathBuf>,
    /// The folders in which notes may have been found.
    listed: BTreeSet<PathBuf>,
    /// For a file that symlinked notes lead to, those notes.
    links: FxHashMap<PathBuf, BTreeSet<PathBuf>>,
    /// The Markdown that git ignores and tracks all the same.
    tracked: BTreeSet<PathBuf>,
}

impl Follower {
    /// `wake` is called on another thread whenever `changes` may have something new.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Follower {
        Follower {
            watcher: Watcher::new(wake),
            roots: Vec::new(),
            walked: FxHashSet::default(),
            named: FxHashSet::default(),
            listed: BTreeSet::new(),
            links: FxHashMap::default(),
            tracked: BTreeSet::new(),
        }
    }

    /// Whether `changes` now has every write that came before this call. A chain of symlinks can change unseen.
    pub fn catch_up(&mut self) -> bool {
        self.links.is_empty() && self.watcher.flush()
    }

    pub fn everything(&mut self, loader: &Loader, roots: Vec<PathBuf>) -> Update {
        let _span = tracing::info_span!("scan", ?roots).entered();
        self.walked.clear();
        self.links.clear();
        self.tracked.clear();
        for folder in roots.iter().chain(&self.named.clone()) {
            self.watch_around(loader, folder);
        }
        let found = self.walk(&roots);
        self.roots = roots;
        let stale = self.listed.iter().chain(&self.named).cloned().collect();
        self.update(loader, found, stale, Vec::new())
    }

    /// Starts or stops reading a folder whole.
    pub fn set_named(&mut self, loader: &Loader, folder: &Path, is_named: bool) -> Update {
        let mut listing = loader.files.list(folder);
        if is_named {
            self.named.insert(folder.to_owned());
            self.watch_around(loader, folder);
        } else {
            self.named.remove(folder);
            let admitted =
                if self.walked.contains(folder) { walk::admitted(folder) } else { Default::default() };
            listing.files.retain(|file| admitted.contains(&file.path));
        }
        self.update(loader, vec![listing], BTreeSet::new(), Vec::new())
    }

    /// What has changed since the last call. `None` when `everything` must be read again.
    pub fn changes(&mut self, loader: &Loader) -> Option<Update> {
        let changes = self.watcher.take();
        let mut changed = changes.paths;
        changed.extend(changed.clone().iter().filter_map(|path| self.links.get(path)).flatten().cloned());
        let mut is_everything = changes.has_overflowed;
        for path in &changed {
            if affects_settings(path) {
                loader.forget(governed_by(path));
            }
            // A folder that was replaced has lost its watch.
            if affects_settings(path) || self.roots.iter().any(|root| root.starts_with(path)) {
                self.watcher.forget(path);
                loader.forget(path);
                is_everything = true;
            }
            is_everything |= affects_ignoring(path) || is_git_index(path) && self.tracks_other_files();
        }
        (!is_everything).then(|| self.update_for(loader, changed))
    }

    fn tracks_other_files(&self) -> bool {
        self.tracked != self.roots.iter().flat_map(|root| walk::tracked_under(root)).collect()
    }

    fn update_for(&mut self, loader: &Loader, changed: BTreeSet<PathBuf>) -> Update {
        let mut admitted = BTreeMap::new();
        let (mut stale, mut new_folders, mut files) = (BTreeSet::new(), Vec::new(), Vec::new());
        for path in changed {
            tracing::trace!(?path, "changed");
            let is_gone = (self.watcher.is_watching(&path) || self.listed.contains(&path)) && !path.exists();
            if is_gone || self.walked.contains(&path) || self.named.contains(&path) {
                stale.extend(self.forget_folder(&path));
            }
            let Some(folder) = path.parent() else { continue };
            let is_named = self.named.contains(folder) && !path.is_dir();
            let mut is_admitted = || {
                let entries = admitted.entry(folder.to_owned()).or_insert_with(|| walk::admitted(folder));
                entries.contains(&path) || path.symlink_metadata().is_err()
            };
            if path.is_dir() && self.walked.contains(folder) && is_admitted() {
                loader.forget(&path);
                new_folders.push(path);
            } else if is_markdown(&path) && (is_named || self.walked.contains(folder) && is_admitted()) {
                files.push(path);
            }
        }
        let found = self.walk(&new_folders);
        self.update(loader, found, stale, files)
    }

    /// `stale` are folders whose notes are gone, unless `folders` has them or they are named.
    fn update(
        &mut self,
        loader: &Loader,
        mut folders: Vec<Listing>,
        mut stale: BTreeSet<PathBuf>,
        files: Vec<PathBuf>,
    ) -> Update {
        for listing in &folders {
            stale.remove(&listing.folder);
        }
        folders.extend(stale.into_iter().map(|folder| Listing { folder, files: Vec::new() }));
        for listing in &mut folders {
            if self.named.contains(&listing.folder) {
                *listing = loader.files.list(&listing.folder);
            }
            self.listed.insert(listing.folder.clone());
            for file in listing.files.iter().filter(|file| file.link_target.is_some()) {
                self.watch_link(&file.path);
            }
        }
        self.listed.extend(files.iter().filter_map(|path| path.parent()).map(Path::to_owned));
        files.iter().filter(|path| path.is_symlink()).for_each(|path| self.watch_link(path));
        Update { folders, files }
    }

    /// Gives the listed folders at and under it.
    fn forget_folder(&mut self, top: &Path) -> Vec<PathBuf> {
        self.watcher.forget(top);
        self.walked.retain(|folder| !folder.starts_with(top));
        for folder in self.named.iter().filter(|folder| folder.starts_with(top)) {
            self.watcher.watch(folder);
        }
        self.listed.extract_if(.., |folder| folder.starts_with(top)).collect()
    }

    fn walk(&mut self, roots: &[PathBuf]) -> Vec<Listing> {
        let (listings, tracked) = walk::walk(roots, |folder| {
            self.watcher.watch(folder);
            self.walked.insert(folder.to_owned());
        });
        self.tracked.extend(tracked);
        listings
    }

    /// A config or an ignore file may appear above a folder, up to the top of its checkout or vault. The folder
    /// itself may not be there yet.
    fn watch_around(&mut self, loader: &Loader, folder: &Path) {
        let settings = loader.settings_of(folder);
        let nearest = folder.ancestors().find(|above| above.is_dir()).unwrap_or(folder);
        let top = settings.checkout.as_deref().or(settings.vault_root.as_deref()).unwrap_or(nearest);
        for above in folder.ancestors().take_while(|above| above.starts_with(top)) {
            self.watcher.watch(above);
        }
        if let Some(repository) = &settings.repository {
            self.watcher.watch(&repository.git_folder);
            self.watcher.watch(&repository.common.join("info"));
        }
    }

    fn watch_link(&mut self, link: &Path) {
        let Ok(target) = dunce::canonicalize(link) else { return };
        if let Some(folder) = target.parent() {
            self.watcher.watch(folder);
        }
        self.links.entry(target).or_default().insert(link.to_owned());
    }

    /// Call it once the notes of an update are read, which is how the loader comes to their configs.
    pub fn watch_configs(&mut self, loader: &Loader) {
        let mut paths = loader.config_paths();
        for folder in paths.iter().filter_map(|path| path.parent()) {
            self.watcher.watch(folder);
        }
        // A config is read before its folder can be watched, and a write in between gives no event.
        paths.retain(|path| loader.is_outdated(path));
        if !paths.is_empty() {
            self.watcher.add_changes(paths);
        }
    }
}
