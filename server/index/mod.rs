//! Every known note, grouped so that a change touches one workflow only.

mod approvals;
mod file;
mod holders;
mod homes;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use approvals::Covered;
use compact_str::CompactString;
pub use file::{BranchStates, NoteFile, Removed, Rollback, SaveState, Twin, Twins};
pub use holders::{Holder, Holders};
use rustc_hash::{FxHashMap, FxHashSet};
pub use settings::FolderSettings;

use crate::model::Kind;
use crate::model::paths::name_of;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    Workflow(CompactString),
    Items,
    /// Notes too broken to say where they belong.
    Lone,
}

/// The notes of one folder that belong together.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroupKey {
    pub folder: Arc<Path>,
    pub scope: Scope,
}

/// The groups with one workflow id: those that hold the workflow note, and those that do not.
#[derive(Default, Clone)]
struct Namesakes {
    homes: BTreeSet<GroupKey>,
    strays: BTreeSet<GroupKey>,
}

type FilesByName = BTreeMap<CompactString, Arc<NoteFile>>;

/// The values are shared, so that the copy which an edit makes under a running request is cheap.
#[derive(Default, Clone)]
pub struct Index {
    folders: FxHashMap<Arc<Path>, Arc<FilesByName>>,
    groups: FxHashMap<GroupKey, Arc<Vec<Arc<NoteFile>>>>,
    workflows: FxHashMap<CompactString, Arc<Namesakes>>,
    /// Read only for the notes that someone is about to take up.
    pub twins: Twins,
    /// Read only for the configs under which someone asks about an item that needs a resource.
    pub holders: Holders,
    /// Asked of git only where a person is shown approved work.
    pub branches: BranchStates,
    touched: FxHashSet<GroupKey>,
    /// Folders in which every group counts as touched.
    unsettled: BTreeSet<PathBuf>,
    /// The same for workflow ids.
    unsettled_workflows: BTreeSet<CompactString>,
}

impl Index {
    pub fn get(&self, path: &Path) -> Option<&NoteFile> {
        self.folders.get(path.parent()?)?.get(name_of(path)).map(Arc::as_ref)
    }

    pub fn files(&self) -> impl Iterator<Item = &NoteFile> {
        self.folders.values().flat_map(|files| files.values()).map(Arc::as_ref)
    }

    pub fn files_in(&self, folder: &Path) -> impl Iterator<Item = &NoteFile> {
        self.folders.get(folder).into_iter().flat_map(|files| files.values()).map(Arc::as_ref)
    }

    pub fn folders(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.folders.keys()
    }

    pub fn workflow_ids(&self) -> impl Iterator<Item = &str> {
        self.workflows.iter().filter(|(_, groups)| !groups.homes.is_empty()).map(|(id, _)| id.as_str())
    }

    /// Every folder that has a note of the workflow with this id.
    pub fn folders_of(&self, workflow_id: &str) -> Vec<PathBuf> {
        let groups = self
            .workflows
            .get(workflow_id)
            .into_iter()
            .flat_map(|groups| groups.homes.iter().chain(&groups.strays));
        groups.map(|key| key.folder.to_path_buf()).collect()
    }

    /// A note that outlives its place in the index.
    pub fn share(&self, path: &Path) -> Option<Arc<NoteFile>> {
        self.folders.get(path.parent()?)?.get(name_of(path)).cloned()
    }

    pub fn insert(&mut self, file: impl Into<Arc<NoteFile>>) {
        let file = file.into();
        let key = file.group_key();
        let files = Arc::make_mut(self.folders.entry(file.settings.folder.clone()).or_default());
        let old = files.insert(file.name().into(), file.clone());
        self.touch_neighbours(old.as_deref(), Some(&file));
        match old {
            Some(old) if old.group_key() == key => self.regroup(key, Some(&old), Some(file)),
            Some(old) => {
                self.regroup(old.group_key(), Some(&old), None);
                self.regroup(key, None, Some(file));
            }
            None => self.regroup(key, None, Some(file)),
        }
    }

    pub fn remove(&mut self, path: &Path) {
        let Some(folder) = path.parent() else { return };
        let Some(files) = self.folders.get_mut(folder) else { return };
        let Some(old) = Arc::make_mut(files).remove(name_of(path)) else { return };
        if files.is_empty() {
            self.folders.remove(folder);
        }
        self.touch_neighbours(Some(&old), None);
        self.regroup(old.group_key(), Some(&old), None);
    }

    /// Other groups of a folder keep quiet about a broken or orphaned note, so they are checked again
    /// when one may have come or gone.
    fn touch_neighbours(&mut self, old: Option<&NoteFile>, new: Option<&NoteFile>) {
        let Some(file) = old.or(new) else { return };
        let matters = match (old, new) {
            (Some(old), Some(new)) => {
                old.group_key() != new.group_key()
                    || old.id() != new.id()
                    || old.note.is_readable() != new.note.is_readable()
            }
            (Some(old), None) => {
                !old.note.is_readable() || old.note.is(Kind::Workflow) || !self.is_home(&old.group_key())
            }
            _ => !file.note.is_readable(),
        };
        if matters {
            self.unsettled.insert(file.settings.folder.to_path_buf());
        }
    }

    fn regroup(&mut self, key: GroupKey, old: Option<&NoteFile>, new: Option<Arc<NoteFile>>) {
        let concerns_workflow =
            old.into_iter().chain(new.as_deref()).any(|file| file.note.is(Kind::Workflow));
        let members = Arc::make_mut(self.groups.entry(key.clone()).or_default());
        let was_empty = members.is_empty();
        if let Some(old) = old
            && let Ok(at) = members.binary_search_by(|member| member.name().cmp(old.name()))
        {
            members.remove(at);
        }
        if let Some(new) = new {
            members.insert(members.partition_point(|member| member.name() < new.name()), new);
        }
        let is_empty = members.is_empty();
        if is_empty {
            self.groups.remove(&key);
        }
        if concerns_workflow || was_empty || is_empty {
            self.sort_among_namesakes(&key);
        }
        self.touched.insert(key);
    }

    /// Files a group as a home or as a stray, or as neither once it is empty.
    fn sort_among_namesakes(&mut self, key: &GroupKey) {
        let Scope::Workflow(id) = &key.scope else { return };
        let is_home = self.workflows_in(key).next().is_some();
        let is_stray = !is_home && self.groups.contains_key(key);
        let namesakes = Arc::make_mut(self.workflows.entry(id.clone()).or_default());
        let was_home = namesakes.homes.remove(key);
        let was_stray = namesakes.strays.remove(key);
        if is_home {
            namesakes.homes.insert(key.clone());
        }
        if is_stray {
            namesakes.strays.insert(key.clone());
        }
        let strays_may_move = was_home != is_home && !namesakes.strays.is_empty();
        if strays_may_move || was_stray && !is_stray {
            self.unsettled_workflows.insert(id.clone());
        }
        if namesakes.homes.is_empty() && namesakes.strays.is_empty() {
            self.workflows.remove(id);
        }
    }

    /// Asks for a group to be checked again.
    pub fn touch(&mut self, key: GroupKey) {
        self.touched.insert(key);
    }

    /// The groups that have changed since the last call, each by its home.
    pub fn take_touched(&mut self) -> BTreeSet<GroupKey> {
        let mut touched = std::mem::take(&mut self.touched);
        for folder in std::mem::take(&mut self.unsettled) {
            touched.extend(self.files_in(&folder).map(NoteFile::group_key).collect::<FxHashSet<_>>());
        }
        for id in std::mem::take(&mut self.unsettled_workflows) {
            let Some(namesakes) = self.workflows.get(&id) else { continue };
            touched.extend(namesakes.homes.iter().chain(&namesakes.strays).cloned());
        }
        touched.retain(|key| self.groups.contains_key(key));
        // A mirror decides which strays are governed, and a stray which of its entries have a note.
        let related: BTreeSet<_> = touched.iter().flat_map(|key| self.counterparts(key)).collect();
        touched.iter().chain(related).map(|key| self.home_of(key).clone()).collect()
    }

    pub fn members(&self, key: &GroupKey) -> impl Iterator<Item = &NoteFile> + use<'_> {
        self.groups.get(key).into_iter().flat_map(|members| members.iter()).map(Arc::as_ref)
    }
}

impl FromIterator<NoteFile> for Index {
    fn from_iter<I: IntoIterator<Item = NoteFile>>(files: I) -> Index {
        let mut index = Index::default();
        files.into_iter().for_each(|file| index.insert(file));
        index
    }
}
