//! The notes under one root, for a server that is asked again and again. Only what has changed is read and judged
//! anew. They serve to find notes, never to decide on one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::{Condvar, Mutex};
use rustc_hash::FxHashSet;

use super::elsewhere::{completed, has_other_worktrees};
use super::work::{Lists, Work};
use crate::index::{GroupKey, Index};
use crate::vault::worktrees::twins_of_folder;
use crate::vault::{Follower, ListedFile, Loader, Stamp, Update};

/// A write of several files then wakes a sleeper once.
const SETTLING: Duration = Duration::from_millis(30);

/// Counts the changes on disk, so that none falls between a reading and a sleep.
#[derive(Default)]
pub struct Alarm {
    count: Mutex<u64>,
    counted: Condvar,
}

impl Alarm {
    pub fn ring(&self) {
        *self.count.lock() += 1;
        self.counted.notify_all();
    }

    pub fn count(&self) -> u64 {
        *self.count.lock()
    }

    pub fn sleep_unless_rung(&self, since: u64, longest: Duration) {
        if !self.counted.wait_while_for(&mut self.count.lock(), |count| *count == since, longest).timed_out()
        {
            std::thread::sleep(SETTLING);
        }
    }
}

pub struct KeptNotes {
    root: PathBuf,
    root_inode: Option<u64>,
    follower: Follower,
    loader: Loader,
    /// `None` until the first reading.
    index: Option<Arc<Index>>,
    lists: BTreeMap<GroupKey, Lists>,
    /// `None` after a change.
    work: Option<Arc<Work>>,
}

impl KeptNotes {
    pub fn new(root: PathBuf, alarm: Arc<Alarm>) -> KeptNotes {
        KeptNotes {
            root,
            root_inode: None,
            follower: Follower::new(move || alarm.ring()),
            loader: Loader::disk(),
            index: None,
            lists: BTreeMap::new(),
            work: None,
        }
    }

    /// With every write that came before this call.
    pub fn index(&mut self) -> Arc<Index> {
        let is_followed = self.index.is_some() && self.follower.catch_up() && self.has_same_surroundings();
        let update = self.follower.changes(&self.loader).filter(|_| is_followed);
        let update = update.unwrap_or_else(|| self.start_over());
        if !update.folders.is_empty() || !update.files.is_empty() {
            self.work = None;
            self.read(&update);
        }
        self.index.get_or_insert_default().clone()
    }

    /// No watch tells of the folders far above the root.
    fn has_same_surroundings(&self) -> bool {
        self.root_inode == Stamp::of(&self.root).map(|root| root.inode)
            && Loader::disk().settings_of(&self.root).is_same_as(&self.loader.settings_of(&self.root))
    }

    fn start_over(&mut self) -> Update {
        let inode = Stamp::of(&self.root).map(|root| root.inode);
        if inode != std::mem::replace(&mut self.root_inode, inode) {
            self.follower.watcher.forget(&self.root);
        }
        (self.loader, self.index, self.work) = (Loader::disk(), None, None);
        self.lists.clear();
        self.follower.set_named(&self.loader, &self.root, true);
        self.follower.everything(&self.loader, vec![self.root.clone()])
    }

    fn read(&mut self, Update { folders, files }: &Update) {
        let index = Arc::make_mut(self.index.get_or_insert_default());
        let earlier = folders.iter().flat_map(|listing| index.files_in(&listing.folder));
        for path in earlier.map(|file| file.path.clone()).collect::<Vec<_>>() {
            index.remove(&path);
        }
        self.loader.notes_of_all(folders).for_each(|file| index.insert(file));
        for path in files {
            match self.loader.note(&ListedFile::on_disk(path.clone(), path.is_symlink())) {
                Some(file) => index.insert(file),
                None => index.remove(path),
            }
        }
        if !folders.is_empty() {
            self.follower.watch_configs(&self.loader);
        }
    }

    pub fn work(&mut self, now: Timestamp) -> Arc<Work> {
        drop(self.index());
        let is_current = |work: &Arc<Work>| work.lists.until.is_none_or(|until| now < until);
        let work = self.work.take().filter(is_current).unwrap_or_else(|| Arc::new(self.judge_changes(now)));
        self.work = Some(work.clone());
        // Leases and other worktrees can hold back what seems free, and no event tells of those.
        let may_be_held =
            work.lists.has_resources || has_other_worktrees(work.lists.free.iter().map(Arc::as_ref));
        let whole = may_be_held.then(|| completed(&work.index, &Loader::disk())).flatten();
        whole.map_or(work, |index| Arc::new(Work::of(index, now)))
    }

    fn judge_changes(&mut self, now: Timestamp) -> Work {
        let shared = self.index.get_or_insert_default();
        let mut changed = Arc::make_mut(shared).take_touched();
        let index = shared.clone();
        self.lists.retain(|home, _| index.members(home).next().is_some() && index.home_of(home) == home);
        let expired = self.lists.iter().filter(|(_, lists)| lists.until.is_some_and(|until| until <= now));
        changed.extend(expired.map(|(home, _)| home.clone()));
        for home in changed.into_iter().filter(|home| index.home_of(home) == home) {
            self.lists.insert(home.clone(), Lists::of(&index.group(&home), now));
        }
        let mut lists = Lists::default();
        self.lists.values().for_each(|own| lists.add(own));
        Work { index, lists }
    }

    /// Lets a write outside the root ring the alarm, if it could free some of this work. False if that was so already.
    pub fn watch_what_holds_back(&mut self, work: &Work) -> bool {
        let holders = work.index.holders.values().flatten().map(|holder| &holder.path);
        let mut folders: FxHashSet<_> =
            holders.filter_map(|path| path.parent()).map(Path::to_owned).collect();
        for folder in work.index.twins.keys().filter_map(|path| path.parent()).collect::<FxHashSet<_>>() {
            folders.extend(twins_of_folder(&self.loader.settings_of(folder), folder));
        }
        folders.retain(|folder| folder.is_dir() && !self.follower.watcher.is_watching(folder));
        folders.iter().for_each(|folder| self.follower.watcher.watch(folder));
        !folders.is_empty()
    }
}
