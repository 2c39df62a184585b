//! What a folder inherits from those above it: its config, its vault and its checkout.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::Config;
use crate::model::{Repository, Worktrees};
use crate::note::Form;

#[derive(Clone)]
pub struct FolderSettings {
    pub folder: Arc<Path>,
    /// The git work tree around it. Two of them may hold copies of one workflow.
    pub checkout: Option<Arc<Path>>,
    pub repository: Option<Arc<Repository>>,
    pub vault_root: Option<Arc<Path>>,
    /// The form that the vault names for new notes.
    pub form: Option<Form>,
    pub config: Arc<Config>,
    /// The config is the main worktree's, because this worktree has none.
    pub borrows_config: bool,
    /// The main worktree's word counts, since a branch may be older than that setting.
    pub worktrees: Option<Worktrees>,
    /// The folder that the config names for notes, in this worktree.
    pub notes_dir: Option<Arc<Path>>,
}

impl FolderSettings {
    /// For the top of the file system.
    pub fn empty(folder: &Path) -> FolderSettings {
        FolderSettings {
            folder: folder.into(),
            checkout: None,
            repository: None,
            vault_root: None,
            form: None,
            config: Arc::default(),
            borrows_config: false,
            worktrees: None,
            notes_dir: None,
        }
    }

    /// Whether both are readings of one unchanged state.
    pub fn is_same_as(&self, other: &FolderSettings) -> bool {
        let is_linked = |settings: &FolderSettings| settings.repository.as_ref().map(|own| own.is_linked());
        (&self.config.path, self.config.revision, self.borrows_config)
            == (&other.config.path, other.config.revision, other.borrows_config)
            && (&self.checkout, &self.vault_root, self.form, self.worktrees)
                == (&other.checkout, &other.vault_root, other.form, other.worktrees)
            && is_linked(self) == is_linked(other)
    }

    pub fn excludes(&self, path: &Path) -> bool {
        let in_main = self.borrows_config.then(|| self.twin_in_main(path)).flatten();
        self.config.excludes(in_main.as_deref().unwrap_or(path))
    }

    /// Whether its notes only repeat live ones, as they were at some commit.
    pub fn holds_copies(&self) -> bool {
        self.worktrees == Some(Worktrees::Shared)
            && self.repository.as_ref().is_some_and(|own| own.is_linked())
    }

    /// The same place in the main worktree, for a path in a linked one.
    pub fn twin_in_main(&self, path: &Path) -> Option<PathBuf> {
        let repository = self.repository.as_ref().filter(|own| own.is_linked())?;
        repository.twin(path, repository.main.as_ref()?)
    }

    /// Where the live note or folder is, for a copy.
    pub fn live_twin(&self, path: &Path) -> Option<PathBuf> {
        self.twin_in_main(path).filter(|_| self.holds_copies())
    }

    /// How a workflow in this folder names `path` in `file` and `files`.
    pub fn link_to(&self, path: &Path) -> String {
        let root = self.vault_root.as_deref().or(self.folder.parent()).unwrap_or(&self.folder);
        let inside = root.ancestors().find_map(|root| path.strip_prefix(root).ok()).unwrap_or(path);
        inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }
}
