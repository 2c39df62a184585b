//! What was last written to each live note under `worktrees: shared`. It is kept in the git folder, which `stash`,
//! `checkout`, `reset` and `clean` leave alone.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::index::FolderSettings;
use crate::model::paths::name_of;
use crate::model::{Repository, Worktrees};

const WRITTEN: &str = "agent-notes/written";
const REPLACED: &str = "agent-notes/replaced";

/// The backups of one folder's notes.
pub struct Backups<'a> {
    repository: &'a Repository,
    /// Names are hashed, so that no search for notes finds these, and no path grows too long.
    folder: PathBuf,
}

pub struct Backup {
    pub path: PathBuf,
    /// The note of its workflow.
    pub workflow: Option<PathBuf>,
    pub text: String,
}

/// A backup's first line. The paths are from the top of the worktree, which may be moved.
#[derive(Serialize, Deserialize)]
struct Heading {
    path: PathBuf,
    workflow: Option<PathBuf>,
}

fn hashed(name: impl AsRef<std::ffi::OsStr>) -> String {
    format!("{:016x}", xxh3_64(name.as_ref().as_encoded_bytes()))
}

fn read(file: &Path, top: &Path) -> Option<Backup> {
    let content = fs::read_to_string(file).ok()?;
    let (heading, text) = content.split_once('\n')?;
    let Heading { path, workflow } = serde_json::from_str(heading).ok()?;
    Some(Backup {
        path: top.join(path),
        workflow: workflow.map(|path| top.join(path)),
        text: text.to_owned(),
    })
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

impl<'a> Backups<'a> {
    /// `None` where the notes merge with the code, and go back in time with it.
    pub fn of(settings: &'a FolderSettings) -> Option<Backups<'a>> {
        let repository = settings
            .repository
            .as_deref()
            .filter(|own| settings.worktrees == Some(Worktrees::Shared) && !own.is_linked())?;
        let folder = hashed(settings.folder.strip_prefix(&repository.checkout).ok()?);
        Some(Backups { repository, folder: repository.common.join(WRITTEN).join(folder) })
    }

    fn file_for(&self, note: &Path) -> PathBuf {
        self.folder.join(hashed(name_of(note)))
    }

    pub fn read(&self, note: &Path) -> Option<Backup> {
        read(&self.file_for(note), &self.repository.checkout).filter(|backup| backup.path == note)
    }

    /// The paths of all its notes other than these.
    pub fn paths_besides<'p>(&self, notes: impl Iterator<Item = &'p Path>) -> Vec<PathBuf> {
        let mut files: FxHashSet<_> = entries(&self.folder).collect();
        for note in notes {
            files.remove(&self.file_for(note));
        }
        files.iter().filter_map(|file| Some(read(file, &self.repository.checkout)?.path)).collect()
    }

    pub fn write(&self, Backup { path, workflow, text }: &Backup) -> io::Result<()> {
        let from_top =
            |path: &PathBuf| path.strip_prefix(&self.repository.checkout).unwrap_or(path).to_owned();
        let heading = serde_json::to_string(&Heading {
            path: from_top(path),
            workflow: workflow.as_ref().map(from_top),
        })?;
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(self.repository.common.join(WRITTEN))?;
        file.write_all(format!("{heading}\n{text}").as_bytes())?;
        file.persist(self.file_for(path)).map(drop).map_err(|failure| failure.error)
    }

    pub fn remove(&self, note: &Path) -> io::Result<()> {
        fs::remove_file(self.file_for(note))
    }

    /// Keeps a text that a repair is about to drop, and says where.
    pub fn keep_replaced(&self, note: &Path, text: &str) -> io::Result<PathBuf> {
        let folder = self.repository.common.join(REPLACED);
        let file = folder.join(format!("{}.{}", name_of(note), hashed(text)));
        fs::create_dir_all(&folder).and_then(|()| fs::write(&file, text)).map(|()| file)
    }
}

/// The folders at or under `root` that have backups, other than those which `is_known`. They may be gone.
pub(super) fn folders_under<'p>(root: &Path, known: impl Iterator<Item = &'p PathBuf>) -> Vec<PathBuf> {
    let Some(repository) =
        root.ancestors().find(|above| above.join(".git").exists()).and_then(Repository::at)
    else {
        return Vec::new();
    };
    let (top, written) = (&repository.checkout, repository.common.join(WRITTEN));
    let mut stores: FxHashSet<_> = entries(&written).filter(|_| !repository.is_linked()).collect();
    for folder in known.filter_map(|folder| folder.strip_prefix(top).ok()) {
        stores.remove(&written.join(hashed(folder)));
    }
    let folder_of = |store: &PathBuf| Some(read(&entries(store).next()?, top)?.path.parent()?.to_owned());
    stores.iter().filter_map(folder_of).filter(|folder| folder.starts_with(root)).collect()
}
