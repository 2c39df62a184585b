//! The files as one commit has them, under the paths that they have in the working tree.

use std::collections::BTreeSet;
use std::io::{
    ErrorKind, {self},
};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::walk::is_skipped_name;
use crate::git::{Blobs, Commit, Failure, TreeEntry};
use crate::model::paths::{is_markdown, name_of};
use crate::note::MAX_BYTES;
use crate::vault::{Disk, Files, ListedFile, Listing, locate};

pub struct Committed {
    top: PathBuf,
    tree: FxHashMap<PathBuf, TreeEntry>,
    blobs: Mutex<Blobs>,
    failure: OnceLock<String>,
}

/// Where a path leads, once its symlinks are followed.
enum Target<'a> {
    Blob(&'a str),
    Folder,
    /// The commit has no say there: it is outside the repository, or in a submodule.
    OnDisk(PathBuf),
    Nothing,
}

impl Committed {
    pub fn of(commit: &Commit) -> Result<Committed, Failure> {
        let (tree, blobs) = (commit.tree()?, Mutex::new(commit.blobs()?));
        Ok(Committed { top: commit.top.clone(), tree, blobs, failure: OnceLock::new() })
    }

    /// Why git could not hand out a file. That must not pass for a file that was unreadable in the commit.
    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.tree.keys().map(PathBuf::as_path)
    }

    /// Each Markdown file that is a symlink, and where it leads.
    pub fn links(&self) -> impl Iterator<Item = (&Path, PathBuf)> {
        self.tree.iter().filter_map(|(path, entry)| match entry {
            TreeEntry::Link(blob) if is_markdown(path) => Some((path.as_path(), self.follow(path, blob)?)),
            _ => None,
        })
    }

    fn follow(&self, link: &Path, blob: &str) -> Option<PathBuf> {
        Some(locate(&link.parent()?.join(self.text(link, blob).ok()?)))
    }

    fn text(&self, path: &Path, blob: &str) -> io::Result<String> {
        let content = self.blobs.lock().read(blob, MAX_BYTES).inspect_err(|error| {
            self.failure.get_or_init(|| format!("git cannot read `{}`: {error}", path.display()));
        })?;
        String::from_utf8(content.ok_or(ErrorKind::FileTooLarge)?).map_err(|_| ErrorKind::InvalidData.into())
    }

    fn target(&self, path: &Path) -> Target<'_> {
        const MOST_LINKS: usize = 40;
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            if path == self.top || !path.starts_with(&self.top) || name_of(&path) == ".git" {
                return Target::OnDisk(path);
            }
            let Some((known, entry)) = path.ancestors().find_map(|step| self.tree.get_key_value(step)) else {
                return Target::Nothing;
            };
            let rest = path.components().skip(known.components().count());
            path = match entry {
                TreeEntry::Submodule => return Target::OnDisk(path),
                TreeEntry::Link(blob) => match self.follow(known, blob) {
                    Some(target) => target.components().chain(rest).collect(),
                    None => return Target::Nothing,
                },
                _ if *known != path => return Target::Nothing,
                TreeEntry::File(blob) => return Target::Blob(blob),
                TreeEntry::Folder => return Target::Folder,
            };
        }
        Target::Nothing
    }
}

/// Whether a walk from `root` comes to this file of a commit. Git ignores nothing that it tracks.
pub fn is_walked(root: &Path, file: &Path) -> bool {
    file.strip_prefix(root).is_ok_and(|rest| !rest.iter().any(is_skipped_name))
}

impl Files for Committed {
    fn is_working_tree(&self) -> bool {
        false
    }

    fn read(&self, path: &Path) -> io::Result<String> {
        match self.target(path) {
            Target::Blob(blob) => self.text(path, blob),
            Target::OnDisk(path) => Disk.read(&path),
            Target::Folder | Target::Nothing => Err(ErrorKind::NotFound.into()),
        }
    }

    fn exists(&self, path: &Path) -> bool {
        if self.tree.contains_key(path) {
            return true;
        }
        match self.target(path) {
            Target::Blob(_) | Target::Folder => true,
            Target::OnDisk(path) => Disk.exists(&path),
            Target::Nothing => false,
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        match self.target(path) {
            Target::Folder => true,
            Target::OnDisk(path) => Disk.is_folder(&path),
            Target::Blob(_) | Target::Nothing => false,
        }
    }

    fn list(&self, folder: &Path) -> Listing {
        let paths = self.tree.keys().filter(|path| path.parent() == Some(folder) && is_markdown(path));
        let files = paths.map(|path| ListedFile { path: path.clone(), link_target: None });
        Listing { folder: folder.to_owned(), files: files.collect() }
    }

    fn walk(&self, roots: &[PathBuf]) -> Vec<Listing> {
        let is_found = |path: &&PathBuf| is_markdown(path) && roots.iter().any(|root| is_walked(root, path));
        let folders: BTreeSet<_> =
            self.tree.keys().filter(is_found).filter_map(|path| path.parent()).collect();
        folders.into_iter().map(|folder| self.list(folder)).collect()
    }
}
