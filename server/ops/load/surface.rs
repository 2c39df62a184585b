//! What a write needs to know beyond the note's own folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::index::Index;
use crate::model::paths::name_of;
use crate::model::{Actor, Refusal};
use crate::vault::Loader;

/// A note that is open in an editor.
pub struct BufferCopy {
    pub text: String,
    /// The revision on disk that the buffer last agreed with; `None` if it never had a file.
    pub loaded: Option<u64>,
    pub on_file_change: OnFileChange,
    pub takes_edits: bool,
}

/// What an editor does with a buffer when its file changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum OnFileChange {
    #[default]
    Nothing,
    /// It reloads the buffer, if that is saved.
    Reloads,
    /// It also merges unsaved typing with the file.
    Merges,
}

pub trait Surface {
    fn buffer(&self, _path: &Path) -> Option<BufferCopy> {
        None
    }

    /// A text of the note, with all that this surface has seen an undo or an overwrite take out of it.
    fn restored(&self, path: &Path, _text: &str) -> Result<String, Refusal> {
        Err(Refusal::invalid(format!("Only an editor knows what `{}` has lost.", name_of(path))))
    }

    /// The agent whose claims a write through this surface renews.
    fn agent(&self) -> Option<&Actor> {
        None
    }

    /// Tells the user what a write is waiting for.
    fn tell(&self, _message: &str) {}

    /// Refuses a file that this surface may not write.
    fn admit(&self, _path: &Path) -> Result<(), Refusal> {
        Ok(())
    }

    /// Whether a new note here would show in the inbox. A person may put one where it does not, and is warned.
    fn would_find(&self, _path: &Path) -> bool {
        true
    }

    /// The notes of one folder, as they are now.
    fn index_of(&self, loader: &Loader, folder: &Path) -> Index {
        loader.notes_in(folder).into_iter().collect()
    }

    /// Every note of the project. It may walk the disk and run git, so no lock may be held.
    fn project(&self) -> Arc<Index>;
}

/// The files under some roots, with no editor.
pub struct Roots(pub Vec<PathBuf>);

impl Roots {
    /// The project around a path: its vault, else its checkout, else the working folder if that holds it.
    pub fn project_of(path: &Path, loader: &Loader) -> PathBuf {
        let settings = if path.is_dir() { loader.settings_of(path) } else { loader.settings_of_file(path) };
        let working = dunce::canonicalize(".").ok().filter(|working| path.starts_with(working));
        let marked = settings.vault_root.as_deref().or(settings.checkout.as_deref()).map(Path::to_path_buf);
        marked.or(working).unwrap_or_else(|| settings.folder.to_path_buf())
    }

    pub fn around(path: &Path) -> Roots {
        Roots(vec![Roots::project_of(path, &Loader::disk())])
    }
}

impl Surface for Roots {
    fn project(&self) -> Arc<Index> {
        let loader = Loader::disk();
        Arc::new(loader.notes_of_all(&loader.files.walk(&self.0)).collect())
    }
}
