//! Each folder's config today and in the base, and a loader that applies both.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::config::{Config, governed_by};
use crate::engine::base::Pair;
use crate::ops::load::Selection;
use crate::rules::base::{
    BaseDiagnostic, {self as rules},
};
use crate::vault::{Committed, Loader};

/// The paths of today's config and of the base's.
type ConfigPaths = [Option<PathBuf>; 2];

pub struct Configs {
    pub today: Loader,
    pub base: Loader,
    /// Each two configs that govern one folder. Many folders share them.
    compared: Mutex<BTreeMap<ConfigPaths, Compared>>,
    /// For a folder, the base's configs of the notes that were moved there from under a stricter one.
    carried: Mutex<BTreeMap<PathBuf, Vec<Arc<Config>>>>,
}

struct Compared {
    today: Arc<Config>,
    base: Arc<Config>,
    stricter: Arc<Config>,
}

impl Configs {
    pub fn new(base: Arc<Committed>) -> Configs {
        Configs {
            today: Loader::disk(),
            base: Loader::new(base),
            compared: Mutex::default(),
            carried: Mutex::default(),
        }
    }

    /// It reads the disk, and gives each folder the stricter of its configs.
    pub fn strict_loader(self: &Arc<Configs>) -> Loader {
        let configs = self.clone();
        Loader::disk().with_configs(move |folder| configs.stricter_in(folder))
    }

    fn stricter_in(&self, folder: &Path) -> Arc<Config> {
        let [today, base] = [&self.today, &self.base].map(|loader| loader.settings_of(folder).config.clone());
        let paths = [today.path.clone(), base.path.clone()];
        let compare = || Compared { stricter: today.at_least_as_strict_as(&base), today, base };
        let mut config = self.compared.lock().entry(paths).or_insert_with(compare).stricter.clone();
        for carried in self.carried.lock().get(folder).into_iter().flatten() {
            config = config.at_least_as_strict_as(carried);
        }
        config
    }

    /// What a note has escaped by moving to another folder. From now on that folder gets the note's old config too.
    pub fn follow_move(&self, pair: Pair, selection: &Selection) -> Vec<BaseDiagnostic> {
        let Some(file) = pair.today.filter(|file| selection.covers(file)) else { return Vec::new() };
        let (folder, base) = (&file.settings.folder, &pair.base.settings.config);
        // Under the same config as before, it has lost only what that config has.
        if self.base.settings_of(folder).config.path == base.path {
            return Vec::new();
        }
        let today = self.today.settings_of(folder).config.clone();
        let found = rules::moved_under_weaker_config(file, &today, base);
        if found.is_empty() {
            return found;
        }
        let mut carried = self.carried.lock();
        let configs = carried.entry(folder.to_path_buf()).or_default();
        if configs.iter().any(|config| config.path == base.path) {
            // Once for a folder is enough.
            return Vec::new();
        }
        configs.push(base.clone());
        found
    }

    /// For every folder that the strict loader was asked about.
    pub fn weakenings(&self) -> Vec<BaseDiagnostic> {
        let mut found = Vec::new();
        for Compared { today, base, .. } in self.compared.lock().values() {
            // The config that stands nearer to the notes is the one that was deleted, added or edited.
            let paths = base.path.iter().chain(&today.path);
            let Some(path) = paths.max_by_key(|path| governed_by(path).components().count()) else {
                continue;
            };
            found.extend(rules::config_weakened(path, today, base));
        }
        found
    }
}
