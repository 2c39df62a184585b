//! The base's notes. Only those that differ from today's are read from git.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Base;
use crate::engine::base::{Pair, pair};
use crate::index::{Index, NoteFile};
use crate::model::paths::{is_markdown, name_of};
use crate::note::{Document, revision};
use crate::ops::load::Selection;
use crate::vault::{Files, Loader};

pub struct Changes {
    /// Today's notes, with every change taken back.
    pub base: Index,
    /// The events of each note of the base that has changed or is gone.
    events: BTreeMap<PathBuf, Vec<Value>>,
    /// Today's notes that have changed or are new.
    today: BTreeSet<PathBuf>,
}

impl Changes {
    /// `changed` are the files that git suspects, and `loader` gives the base's settings.
    pub fn read(base: &Base, changed: &[PathBuf], loader: &Loader, today: &Selection) -> Changes {
        let mut changes =
            Changes { base: today.index.clone(), events: BTreeMap::new(), today: BTreeSet::new() };
        // Git does not list a new file that it does not track yet.
        for file in today.index.files().filter(|file| !base.files.exists(&file.path)) {
            changes.take_back(&file.path);
        }
        let mut paths: BTreeSet<_> =
            changed.iter().map(PathBuf::as_path).filter(|path| is_markdown(path)).collect();
        // A symlink is a second name, unless nothing else leads to its note. Git lists only that note's changes.
        for (link, target) in base.files.links() {
            if base.covers(&target) && is_markdown(&target) {
                paths.remove(link);
            } else {
                paths.insert(link);
            }
        }
        for path in paths {
            // A file that is gone from elsewhere may have been moved here.
            if base.covers(path) || today.index.get(path).is_some() || !today.loader.files.exists(path) {
                changes.read_note(path, loader, today.index.get(path));
            }
        }
        changes
    }

    fn read_note(&mut self, path: &Path, loader: &Loader, today: Option<&NoteFile>) {
        let settings = loader.settings_of_file(path);
        // A file that could not be read then had no events to lose.
        let text = loader.files.read(path).unwrap_or_default();
        // Git also suspects a file that was only touched.
        if today.is_some_and(|today| today.note.revision == revision(&text)) {
            return;
        }
        if today.is_some() {
            self.take_back(path);
        }
        let document = Document::read(name_of(path), &text).filter(|_| !settings.config.excludes(path));
        let Some(document) = document else { return };
        self.base.insert(NoteFile::new(path, &settings, document.note()));
        self.events.insert(path.to_owned(), document.event_values());
    }

    fn take_back(&mut self, path: &Path) {
        self.base.remove(path);
        self.today.insert(path.to_owned());
    }

    pub fn pairs<'a>(&'a self, today: &'a Index) -> Vec<Pair<'a>> {
        let base: Vec<_> = self.events.keys().filter_map(|path| self.base.get(path)).collect();
        let today: Vec<_> = self.today.iter().filter_map(|path| today.get(path)).collect();
        pair(&base, &today)
    }

    pub fn events_of(&self, base: &NoteFile) -> &[Value] {
        self.events.get(&*base.path).map_or(&[], Vec::as_slice)
    }
}
