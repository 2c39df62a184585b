//! The notes at some paths, read once, with as much around them as is needed to judge them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::config;
use crate::config::Config;
use crate::engine::Group;
use crate::index::{Index, NoteFile, Scope};
use crate::ops::load::elsewhere::completed;
use crate::vault::{Listing, Loader, listings_under};

pub struct Selection {
    pub index: Index,
    pub loader: Loader,
    /// The files that were asked about, unless those are all that were read.
    asked: Option<FxHashSet<PathBuf>>,
    configs: Vec<Arc<Config>>,
}

impl Selection {
    /// `paths` are located files and real folders. `project` gives the root to search when a workflow or
    /// one of its tasks is not among them.
    pub fn of(loader: Loader, paths: &[PathBuf], project: impl Fn(&Path, &Loader) -> PathBuf) -> Selection {
        let (folders, files): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|path| loader.files.is_folder(path));
        let (configs, notes): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| config::is_config(path));
        let index = loader.notes_of_all(&listings_under(&*loader.files, &folders)).collect();
        let mut selection = Selection { index, loader, asked: None, configs: Vec::new() };
        selection.add_notes(notes);
        selection.add_configs(&configs);

        let mut roots: Vec<_> = paths.iter().map(|path| project(path, &selection.loader)).collect();
        roots.retain(|root| !folders.iter().any(|folder| root.starts_with(folder)));
        if !roots.is_empty() && selection.groups().any(|group| is_partial(&group)) {
            selection.widen(&selection.loader.files.walk(&roots));
        }
        if let Some(whole) = completed(&selection.index, &selection.loader) {
            selection.index = whole;
        }
        selection
    }

    /// A note is judged with all the notes beside it.
    fn add_notes(&mut self, notes: Vec<PathBuf>) {
        if notes.is_empty() {
            return;
        }
        let folders: FxHashSet<_> = notes.iter().filter_map(|path| path.parent()).collect();
        let listings: Vec<_> = folders.into_iter().map(|folder| self.loader.files.list(folder)).collect();
        self.widen(&listings);
        self.asked.get_or_insert_default().extend(notes);
    }

    /// Keeps the configs of the notes so far, and those that were asked about.
    fn add_configs(&mut self, asked: &[PathBuf]) {
        self.configs = self.loader.configs();
        for path in asked {
            if self.configs.iter().all(|config| config.path.as_ref() != Some(path)) {
                self.configs.extend(self.loader.config(path).map(Arc::new));
            }
        }
    }

    fn widen(&mut self, listings: &[Listing]) {
        self.asked.get_or_insert_with(|| self.index.files().map(|file| file.path.to_path_buf()).collect());
        self.loader.notes_of_all(listings).for_each(|file| self.index.insert(file));
    }

    pub fn covers(&self, file: &NoteFile) -> bool {
        let is_asked = |path: &Path| self.asked.as_ref().is_none_or(|asked| asked.contains(path));
        is_asked(&file.path)
    }

    pub fn count(&self) -> usize {
        self.index.files().filter(|file| self.covers(file)).count()
    }

    /// The groups with a note that was asked about, in the order of their paths.
    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        self.index.groups().filter(|group| group.members.iter().any(|file| self.covers(file)))
    }

    pub fn configs(&self) -> &[Arc<Config>] {
        &self.configs
    }
}

fn is_partial(group: &Group) -> bool {
    let lacks_a_note = group.head.is_none() || group.nodes.iter().any(|node| node.file.is_none());
    lacks_a_note && matches!(group.home.scope, Scope::Workflow(_))
}
