//! The one folder that a project's config names for its notes.

use std::path::{Path, PathBuf};

use super::files::locate;
use super::loader::Loader;

impl Loader {
    /// The live notes' folder of the project around `folder`, by its real path. It need not exist.
    pub fn notes_dir(&self, folder: &Path) -> Option<PathBuf> {
        let notes = self.live_path(self.settings_of(folder).notes_dir.as_deref()?);
        Some(dunce::canonicalize(&notes).unwrap_or_else(|_| locate(&notes)))
    }

    /// `typed` from `folder`. Among the notes, one that begins with their folder's name means that folder, and not a
    /// new one within it.
    pub fn joined(&self, folder: &Path, typed: &Path) -> PathBuf {
        let typed = typed.strip_prefix(".").unwrap_or(typed);
        if typed.iter().next().is_none_or(|first| folder.join(first).exists()) {
            return folder.join(typed);
        }
        let Some(notes) = self.notes_dir(folder).filter(|notes| folder.starts_with(notes)) else {
            return folder.join(typed);
        };
        let mut from_above = notes.ancestors().skip(1).map(|above| above.join(typed));
        from_above.find(|path| path.starts_with(&notes)).unwrap_or_else(|| folder.join(typed))
    }

    /// The notes' folder, if a note at `path` is outside it, where no agent looks.
    pub fn notes_dir_without(&self, path: &Path) -> Option<PathBuf> {
        self.notes_dir(path.parent()?).filter(|notes| !path.starts_with(notes))
    }
}
