//! Every known note, grouped so that a change touches one workflow only.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::{Family, NoteFile};
use crate::engine::Kind;

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    Workflow(CompactString),
    Items,
    /// Notes too broken to say where they belong.
    Lone,
}

/// The notes of one folder that belong together.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Group {
    pub folder: Arc<Path>,
    pub scope: Scope,
}

/// The groups with one workflow id: those that hold the workflow note, and those that do not.
#[derive(Default)]
struct Namesakes {
    homes: BTreeSet<Group>,
    strays: BTreeSet<Group>,
}

/// Files by name.
type Files = BTreeMap<CompactString, Arc<NoteFile>>;

#[derive(Default)]
pub struct Index {
    folders: FxHashMap<Arc<Path>, Files>,
    groups: FxHashMap<Group, Vec<Arc<NoteFile>>>,
    workflows: FxHashMap<CompactString, Namesakes>,
    touched: BTreeSet<Group>,
    /// Folders in which every group counts as touched.
    unsettled: BTreeSet<PathBuf>,
}

impl Index {
    pub fn get(&self, path: &Path) -> Option<&NoteFile> {
        self.folders.get(path.parent()?)?.get(super::name_of(path)).map(Arc::as_ref)
    }

    pub fn files(&self) -> impl Iterator<Item = &NoteFile> {
        self.folders.values().flat_map(Files::values).map(Arc::as_ref)
    }

    pub fn files_in(&self, folder: &Path) -> impl Iterator<Item = &NoteFile> {
        self.folders.get(folder).into_iter().flat_map(Files::values).map(Arc::as_ref)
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
        groups.map(|group| group.folder.to_path_buf()).collect()
    }

    /// A note that outlives its place in the index.
    pub fn share(&self, path: &Path) -> Option<Arc<NoteFile>> {
        self.folders.get(path.parent()?)?.get(super::name_of(path)).cloned()
    }

    pub fn insert(&mut self, file: NoteFile) {
        let (group, file) = (file.group(), Arc::new(file));
        self.touch_neighbours(&file.path, Some(&file));
        let files = self.folders.entry(file.place.folder.clone()).or_default();
        match files.insert(file.name().into(), file.clone()) {
            Some(old) if old.group() == group => self.regroup(group, Some(&old), Some(file)),
            old => {
                if let Some(old) = old {
                    self.regroup(old.group(), Some(&old), None);
                }
                self.regroup(group, None, Some(file));
            }
        }
    }

    pub fn remove(&mut self, path: &Path) {
        self.touch_neighbours(path, None);
        let Some((folder, files)) =
            path.parent().and_then(|folder| Some((folder, self.folders.get_mut(folder)?)))
        else {
            return;
        };
        let Some(old) = files.remove(super::name_of(path)) else { return };
        if files.is_empty() {
            self.folders.remove(folder);
        }
        self.regroup(old.group(), Some(&old), None);
    }

    /// Other families of a folder keep quiet about a broken or orphaned note, so they are checked again
    /// when one may have come or gone.
    fn touch_neighbours(&mut self, path: &Path, new: Option<&NoteFile>) {
        let is_astray = |file: &NoteFile| !file.note.is_sound() || !self.has_workflow(&file.group());
        let matters = match (self.get(path), new) {
            (Some(old), Some(new)) => {
                old.group() != new.group()
                    || old.id() != new.id()
                    || old.note.is_sound() != new.note.is_sound()
            }
            (Some(old), None) => is_astray(old) || old.note.is(Kind::Workflow),
            (None, Some(new)) => !new.note.is_sound(),
            (None, None) => false,
        };
        if let Some(folder) = path.parent().filter(|_| matters) {
            self.unsettled.insert(folder.to_owned());
        }
    }

    fn regroup(&mut self, group: Group, old: Option<&NoteFile>, new: Option<Arc<NoteFile>>) {
        let is_workflow = |file: &NoteFile| file.note.is(Kind::Workflow);
        let concerns_workflow = old.is_some_and(is_workflow) || new.as_deref().is_some_and(is_workflow);
        let members = self.groups.entry(group.clone()).or_default();
        let was_empty = members.is_empty();
        if let Some(at) =
            old.and_then(|old| members.binary_search_by(|member| member.name().cmp(old.name())).ok())
        {
            members.remove(at);
        }
        if let Some(new) = new {
            members.insert(members.partition_point(|member| member.name() < new.name()), new);
        }
        let is_empty = members.is_empty();
        if let Scope::Workflow(id) = &group.scope
            && (concerns_workflow || was_empty || is_empty)
        {
            let is_home = members.iter().any(|member| is_workflow(member));
            let namesakes = self.workflows.entry(id.clone()).or_default();
            let (was_home, was_stray) = (namesakes.homes.remove(&group), namesakes.strays.remove(&group));
            if !is_empty {
                if is_home { &mut namesakes.homes } else { &mut namesakes.strays }.insert(group.clone());
            }
            // Strays may have found or lost a home, or a home its strays.
            if was_home != is_home && !namesakes.strays.is_empty() || was_stray && is_empty {
                self.touched.extend(namesakes.homes.iter().chain(&namesakes.strays).cloned());
            }
            if namesakes.homes.is_empty() && namesakes.strays.is_empty() {
                self.workflows.remove(id);
            }
        }
        if is_empty {
            self.groups.remove(&group);
        }
        self.touched.insert(group);
    }

    /// Asks for a group to be checked again.
    pub fn touch(&mut self, group: Group) {
        self.touched.insert(group);
    }

    /// The families that have changed since the last call, each by its home.
    pub fn take_touched(&mut self) -> BTreeSet<Group> {
        let mut touched = std::mem::take(&mut self.touched);
        for folder in std::mem::take(&mut self.unsettled) {
            touched.extend(self.files_in(&folder).map(NoteFile::group).collect::<rustc_hash::FxHashSet<_>>());
        }
        touched
            .iter()
            .filter(|group| self.groups.contains_key(group))
            .map(|group| self.home_of(group).clone())
            .collect()
    }

    pub(super) fn members(&self, group: &Group) -> impl Iterator<Item = &NoteFile> {
        self.groups.get(group).into_iter().flatten().map(Arc::as_ref)
    }

    fn namesakes(&self, group: &Group) -> Option<&Namesakes> {
        if let Scope::Workflow(id) = &group.scope { self.workflows.get(id) } else { None }
    }

    /// The groups that could hold this one's workflow. Those in its own checkout come before the rest.
    pub(super) fn possible_homes(&self, group: &Group) -> Vec<&Group> {
        let Some(namesakes) = self.namesakes(group) else { return Vec::new() };
        if let Some(own) = namesakes.homes.get(group) {
            return vec![own];
        }
        let checkout = |group: &Group| self.members(group).next().map(|member| &member.place.checkout);
        let own = checkout(group);
        let near: Vec<_> = namesakes.homes.iter().filter(|home| checkout(home) == own).collect();
        if near.is_empty() { namesakes.homes.iter().collect() } else { near }
    }

    /// The group that holds this one's workflow, or this one when there is no single such group.
    fn home_of<'a>(&'a self, group: &'a Group) -> &'a Group {
        if let [home] = self.possible_homes(group)[..] { home } else { group }
    }

    pub fn has_workflow(&self, group: &Group) -> bool {
        self.possible_homes(group).len() == 1
    }

    pub fn family(&self, group: &Group) -> Family<'_> {
        let home = self.home_of(group);
        let strays = self.namesakes(home).into_iter().flat_map(|namesakes| &namesakes.strays);
        let adopted = strays.filter(|stray| *stray != home && self.home_of(stray) == home);
        Family::new(
            self,
            home.clone(),
            std::iter::once(home).chain(adopted).flat_map(|group| self.members(group)).collect(),
        )
    }

    /// The home of every family, in the order of their paths.
    pub fn homes(&self) -> Vec<&Group> {
        let mut homes: Vec<_> = self.groups.keys().filter(|group| self.home_of(group) == *group).collect();
        homes.sort();
        homes
    }

    pub fn families(&self) -> impl Iterator<Item = Family<'_>> {
        self.homes().into_iter().map(|home| self.family(home))
    }

    /// A note with its family. A symlink to another member stands for that member.
    pub fn find(&self, path: &Path) -> Option<(Family<'_>, &NoteFile)> {
        let file = self.get(path)?;
        let family = self.family(&file.group());
        let is_member = |file: &&NoteFile| family.members.iter().any(|member| std::ptr::eq(*member, *file));
        let file =
            file.link_target.as_deref().and_then(|target| self.get(target)).filter(is_member).unwrap_or(file);
        Some((family, file))
    }
}

impl FromIterator<NoteFile> for Index {
    fn from_iter<I: IntoIterator<Item = NoteFile>>(files: I) -> Index {
        let mut index = Index::default();
        files.into_iter().for_each(|file| index.insert(file));
        index
    }
}
