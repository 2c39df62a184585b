//! Turns files into notes, each with the settings of its folder. It takes no lock and writes nothing.

use std::io;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use compact_str::CompactString;
use dashmap::DashMap;
use rayon::prelude::*;

use crate::config;
use crate::config::Config;
use crate::index::{FolderSettings, NoteFile};
use crate::model::paths::name_of;
use crate::model::{Code, Kind, Repository, Worktrees};
use crate::note::{BOM, Document, Form, MAX_BYTES, Note};
use crate::vault::{Disk, Files, ListedFile, Listing};

const VAULT_MARKER: &str = ".noted-vault.json";

/// Shared by the threads that read folders side by side.
pub struct Loader {
    pub files: Arc<dyn Files>,
    settings: DashMap<PathBuf, Arc<FolderSettings>, rustc_hash::FxBuildHasher>,
    config_of: Option<Box<ConfigOf>>,
    read: fn(&Document) -> Note,
}

type ConfigOf = dyn Fn(&Path) -> Arc<Config> + Send + Sync;

/// Whether a change to `path` can change the settings of a folder.
pub fn affects_settings(path: &Path) -> bool {
    config::is_config(path) || matches!(name_of(path), VAULT_MARKER | config::ORCHESTRATOR_FOLDER)
}

impl Loader {
    pub fn new(files: Arc<dyn Files>) -> Loader {
        Loader { files, settings: DashMap::default(), config_of: None, read: |document| document.note() }
    }

    pub fn without_lines(self) -> Loader {
        Loader { read: |document| document.note_without_lines(), ..self }
    }

    /// Each folder gets the config that `config_of` gives, in place of the one that the files do.
    pub fn with_configs(self, config_of: impl Fn(&Path) -> Arc<Config> + Send + Sync + 'static) -> Loader {
        Loader { config_of: Some(Box::new(config_of)), ..self }
    }

    pub fn disk() -> Loader {
        Loader::new(Arc::new(Disk))
    }

    /// `None` when the file is gone, excluded, or not an agent note.
    pub fn note(&self, file: &ListedFile) -> Option<NoteFile> {
        self.note_with(file, &self.settings_of_file(&file.path))
    }

    pub fn note_at(&self, path: &Path) -> Option<NoteFile> {
        self.note(&ListedFile { path: path.to_owned(), link_target: None })
    }

    fn note_with(&self, file: &ListedFile, settings: &Arc<FolderSettings>) -> Option<NoteFile> {
        let path = &file.path;
        if settings.excludes(path) {
            return None;
        }
        let (note, rollback) = match self.files.read(path) {
            Ok(text) => {
                ((self.read)(&Document::read(name_of(path), &text)?), self.rollback_of(path, settings, &text))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => return self.gone_note(path, settings),
            Err(error) => (unreadable_note(path, &error)?, None),
        };
        Some(NoteFile {
            link_target: file.link_target.clone(),
            rollback,
            ..NoteFile::new(path, settings, note)
        })
    }

    /// The notes among the files, by name.
    pub fn notes(&self, listing: &Listing) -> Vec<NoteFile> {
        /// Fewer files than this are read sooner than another thread could help.
        const SHARE: usize = 128;
        let settings = self.settings_of(&listing.folder);
        let load = |file| self.note_with(file, &settings);
        let mut notes: Vec<_> = match listing.files.len() {
            0..SHARE => listing.files.iter().filter_map(load).collect(),
            _ => listing.files.par_iter().filter_map(load).collect(),
        };
        notes.extend(self.gone_notes(listing));
        notes.sort_by_cached_key(|file| CompactString::from(file.name()));
        notes
    }

    pub fn notes_in(&self, folder: &Path) -> Vec<NoteFile> {
        self.notes(&self.files.list(folder))
    }

    pub fn notes_of_all(&self, listings: &[Listing]) -> impl Iterator<Item = NoteFile> + use<> {
        let folders: Vec<_> = listings.par_iter().map(|listing| self.notes(listing)).collect();
        folders.into_iter().flatten()
    }

    /// `None` only when nothing is there: a config that cannot be read must keep the gates shut.
    pub fn config(&self, path: &Path) -> Option<Config> {
        if !self.files.exists(path) {
            return None;
        }
        Some(match self.files.read(path) {
            Ok(text) => Config::parse(path, &text),
            Err(error) => Config::broken(path, format!("The config cannot be read: {error}.")),
        })
    }

    /// The config that stands in this very folder.
    fn config_in(&self, folder: &Path) -> Option<Config> {
        self.config(&folder.join(config::OWN_NAME))
            .or_else(|| self.config(&config::orchestrator_path(folder)))
    }

    pub fn settings_of(&self, folder: &Path) -> Arc<FolderSettings> {
        if let Some(settings) = self.settings.get(folder) {
            return settings.clone();
        }
        let mut settings = self.read_settings(folder);
        if let Some(config_of) = &self.config_of {
            settings.config = config_of(folder);
        }
        self.settings.entry(folder.to_owned()).or_insert(Arc::new(settings)).clone()
    }

    pub fn settings_of_file(&self, path: &Path) -> Arc<FolderSettings> {
        self.settings_of(path.parent().unwrap_or(path))
    }

    fn read_settings(&self, folder: &Path) -> FolderSettings {
        #[derive(serde::Deserialize)]
        struct Marker {
            format: Form,
        }
        let mut settings = match folder.parent() {
            Some(parent) => {
                FolderSettings { folder: folder.into(), ..FolderSettings::clone(&self.settings_of(parent)) }
            }
            None => FolderSettings::empty(folder),
        };
        if let Ok(text) = self.files.read(&folder.join(VAULT_MARKER)) {
            let marker = serde_json::from_str::<Marker>(text.trim_start_matches(BOM));
            settings.vault_root = Some(settings.folder.clone());
            settings.form = marker.ok().map(|marker| marker.format);
        }
        if self.files.exists(&folder.join(".git")) {
            settings.checkout = Some(settings.folder.clone());
            settings.repository = Repository::at(folder).map(Arc::new);
        }
        if let Some(config) = self.config_in(folder) {
            let own = config.notes_dir.as_ref().map(|notes| folder.components().chain(notes.components()));
            // A config among the notes starts no project of its own.
            let around = settings.notes_dir.take().filter(|notes| folder.starts_with(notes));
            settings.notes_dir = own.map(|parts| PathBuf::from_iter(parts).into()).or(around);
            settings.config = Arc::new(config);
            settings.borrows_config = false;
        }
        settings.worktrees = settings.config.worktrees;
        self.follow_main_worktree(&mut settings);
        settings
    }

    fn follow_main_worktree(&self, settings: &mut FolderSettings) {
        let Some(checkout) = settings.checkout.clone() else { return };
        // A main worktree inside this one would ask for these settings in turn.
        let Some(twin) = settings.twin_in_main(&settings.folder).filter(|twin| !twin.starts_with(&checkout))
        else {
            return;
        };
        let main = self.settings_of(&twin);
        let has_own = settings.config.path.as_ref().is_some_and(|path| path.starts_with(&checkout));
        if !has_own && main.config.path.is_some() {
            settings.config = main.config.clone();
            settings.borrows_config = true;
        }
        // A branch may be older than that setting.
        let in_main = main.notes_dir.as_ref().zip(main.repository.as_ref());
        if let Some(notes) = in_main.and_then(|(notes, repository)| repository.twin(notes, &checkout))
            && (settings.borrows_config
                || settings.notes_dir.is_none()
                || main.worktrees == Some(Worktrees::Shared))
        {
            settings.notes_dir = Some(notes.into());
        }
        settings.worktrees = main.worktrees.or(settings.config.worktrees);
    }

    /// Where a config is, or may yet be written: a new `.taskorchestrator` folder can still be empty.
    pub fn config_paths(&self) -> Vec<PathBuf> {
        let expected = self.settings.iter().map(|settings| config::orchestrator_path(&settings.folder));
        let mut paths: Vec<_> = expected
            .filter(|path| path.parent().is_some_and(|folder| self.files.is_folder(folder)))
            .collect();
        paths.extend(self.configs().iter().filter_map(|config| config.path.clone()));
        paths
    }

    /// Every config file in use, by path.
    pub fn configs(&self) -> Vec<Arc<Config>> {
        let mut configs: Vec<_> = self
            .settings
            .iter()
            .map(|settings| settings.config.clone())
            .filter(|config| config.path.is_some())
            .collect();
        configs.sort_by(|a, b| a.path.cmp(&b.path));
        configs.dedup_by(|a, b| a.path == b.path);
        configs
    }

    /// Whether the folder that `path` governs would get another config if it were read again.
    pub fn is_outdated(&self, path: &Path) -> bool {
        let folder = config::governed_by(path);
        let held = self.settings_of(folder).config.clone();
        match self.config_in(folder) {
            Some(now) => (&now.path, now.revision) != (&held.path, held.revision),
            None => held.path.as_deref() == Some(path),
        }
    }

    /// Drops what is known of the folders at and under `root`, and of their twins in linked worktrees.
    pub fn forget(&self, root: &Path) {
        self.settings.retain(|folder, settings| {
            !folder.starts_with(root)
                && !settings.twin_in_main(folder).is_some_and(|twin| twin.starts_with(root))
        });
    }
}

/// What stands for a file that is named like a note but cannot be read.
pub fn unreadable_note(path: &Path, error: &io::Error) -> Option<Note> {
    let name = name_of(path);
    Kind::of_file_name(name)?;
    let (code, message) = match error.kind() {
        ErrorKind::NotFound => return None,
        ErrorKind::FileTooLarge => (
            Code::LimitExceeded,
            format!("This note is over {} MiB. Move some of it to another file.", MAX_BYTES >> 20),
        ),
        ErrorKind::InvalidData => {
            (Code::UnreadableNote, "This note is not UTF-8 text. Save it as UTF-8.".to_owned())
        }
        _ => (Code::UnreadableNote, format!("This note cannot be read: {error}.")),
    };
    Some(Note::unreadable(name, code, message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config;

    #[test]
    fn a_config_that_was_written_after_it_was_looked_for_is_outdated() {
        let root = tempfile::tempdir().unwrap();
        let (loader, path) = (Loader::disk(), config::orchestrator_path(root.path()));
        std::fs::create_dir(path.parent().unwrap()).unwrap();
        for text in ["traits: {}", "traits: 7"] {
            loader.forget(root.path());
            loader.settings_of(root.path());
            assert!(loader.config_paths().contains(&path) && !loader.is_outdated(&path));
            std::fs::write(&path, text).unwrap();
            assert!(loader.is_outdated(&path));
        }
    }
}
