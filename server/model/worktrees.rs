//! Where the notes live in a repository with several worktrees.

use std::path::{Path, PathBuf};

use super::paths::name_of;

named_enum! {
    Worktrees {
        /// The main worktree's notes are the live ones, from any worktree.
        Shared = "shared",
        /// Each worktree has its own notes, and they merge with the code.
        Branch = "branch",
    }
}

/// How a checkout stands to the other worktrees of its repository.
#[derive(Debug, Clone, PartialEq)]
pub struct Repository {
    /// The top of this worktree.
    pub checkout: PathBuf,
    /// The git folder of this worktree alone.
    pub git_folder: PathBuf,
    /// The git folder that all worktrees share.
    pub common: PathBuf,
    /// The top of the main worktree. A bare repository has none.
    pub main: Option<PathBuf>,
}

impl Repository {
    pub fn is_linked(&self) -> bool {
        self.main.as_ref() != Some(&self.checkout)
    }

    /// No other linked worktree of the repository has it, even one whose folder has the same name.
    pub fn worktree_name(&self) -> &str {
        name_of(if self.git_folder == self.common { &self.checkout } else { &self.git_folder })
    }

    /// The same place as `path`, in the worktree whose top is `other`.
    pub fn twin(&self, path: &Path, other: &Path) -> Option<PathBuf> {
        Some(other.components().chain(path.strip_prefix(&self.checkout).ok()?.components()).collect())
    }
}
