//! Finds the worktrees of a repository. Git's own files are read, because each folder's settings need this,
//! also where git is not installed.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::model::Repository;
use crate::model::paths::name_of;

/// Where a file of git's leads. `prefix` stands before the path, which may be relative to the file.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    // Opening a pipe would block for good.
    let text = fs::read_to_string(Some(file).filter(|file| file.is_file())?).ok()?;
    dunce::canonicalize(file.parent()?.join(text.strip_prefix(prefix)?.trim())).ok()
}

impl Repository {
    /// `checkout` holds a `.git`. `None` when that leads nowhere, as in a worktree that was pruned.
    pub fn at(checkout: &Path) -> Option<Repository> {
        let marker = checkout.join(".git");
        let own = if marker.is_dir() { marker } else { follow(&marker, "gitdir:")? };
        let checkout = checkout.to_owned();
        match follow(&own.join("commondir"), "") {
            Some(common) => {
                Some(Repository { checkout, main: main_worktree(&common), common, git_folder: own })
            }
            None => Some(Repository {
                main: Some(checkout.clone()),
                checkout,
                common: own.clone(),
                git_folder: own,
            }),
        }
    }

    /// The tops of the other worktrees. One whose folder was deleted is left out.
    pub fn others(&self) -> Vec<PathBuf> {
        let records = fs::read_dir(self.common.join("worktrees")).into_iter().flatten().flatten();
        let markers = records.filter_map(|record| follow(&record.path().join("gitdir"), ""));
        let mut others: Vec<_> = markers.filter_map(|marker| marker.parent().map(Path::to_owned)).collect();
        others.extend(self.main.clone());
        others.retain(|other| *other != self.checkout);
        others.sort();
        others
    }
}

fn main_worktree(common: &Path) -> Option<PathBuf> {
    let config = fs::read_to_string(common.join("config")).unwrap_or_default();
    let value = |key: &str| {
        let pairs = config.lines().filter_map(|line| line.split_once('='));
        pairs
            .filter(|(own, _)| own.trim().eq_ignore_ascii_case(key))
            .map(|(_, value)| value.trim())
            .next_back()
    };
    if value("bare") == Some("true") {
        return None;
    }
    // A submodule keeps its git folder in its parent's, and names its worktree there.
    if let Some(worktree) = value("worktree") {
        return dunce::canonicalize(common.join(worktree.trim_matches('"'))).ok();
    }
    common.parent().filter(|_| name_of(common) == ".git").map(Path::to_owned)
}

/// It changes whenever a branch does. Git's own files are read, so that asking often starts no program.
pub fn branches_revision(repository: &Repository) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let packed = fs::metadata(repository.common.join("packed-refs")).ok();
    packed.map(|file| (file.len(), file.modified().ok())).hash(&mut hasher);
    for place in ["refs/heads", "refs/remotes/origin", "reftable/tables.list"] {
        let files = ignore::WalkBuilder::new(repository.common.join(place)).standard_filters(false).build();
        for file in files.flatten() {
            (file.path(), fs::read(file.path()).ok()).hash(&mut hasher);
        }
    }
    hasher.finish()
}
