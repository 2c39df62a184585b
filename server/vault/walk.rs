//! Finding the Markdown files under a root, skipping what git ignores and does not track.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use rustc_hash::FxHashSet;

use super::backup;
use crate::git;
use crate::model::paths::{is_markdown, name_of};
use crate::vault::{ListedFile, Listing};

const PACKAGES: &str = "node_modules";

fn walker(root: &Path) -> WalkBuilder {
    let mut builder = WalkBuilder::new(root);
    builder.require_git(false).ignore(false).filter_entry(|entry| entry.file_name() != PACKAGES);
    builder
}

pub(super) fn affects_ignoring(path: &Path) -> bool {
    name_of(path) == ".gitignore" || path.ends_with("info/exclude")
}

pub(super) fn is_git_index(path: &Path) -> bool {
    name_of(path) == "index"
}

/// Every folder at or under `roots` that holds Markdown, and the files that were found only because git tracks them.
/// `enter` sees each folder before its files.
pub(super) fn walk(roots: &[PathBuf], mut enter: impl FnMut(&Path)) -> (Vec<Listing>, Vec<PathBuf>) {
    let named = roots;
    let roots: Vec<_> = roots.iter().filter_map(|root| dunce::canonicalize(root).ok()).collect();
    let (mut listings, tracked) = std::thread::scope(|threads| {
        let tracked = threads.spawn(|| roots.iter().flat_map(|root| tracked_under(root)).collect::<Vec<_>>());
        (walk_unignored(&roots, &mut enter), tracked.join().unwrap_or_default())
    });
    for path in tracked.iter().cloned() {
        let Some(folder) = path.parent() else { continue };
        let files = listings.entry(folder.to_owned()).or_insert_with(|| {
            enter(folder);
            Vec::new()
        });
        if files.iter().all(|file| file.path != path) {
            let is_link = path.is_symlink();
            files.push(ListedFile::on_disk(path, is_link));
        }
    }
    // Git may have taken a whole folder of notes away.
    for root in named {
        let gone = backup::folders_under(root, listings.keys());
        listings.extend(gone.into_iter().map(|folder| (folder, Vec::new())));
    }
    (listings.into_iter().map(|(folder, files)| Listing { folder, files }).collect(), tracked)
}

/// As `walk`, but without what git ignores and tracks all the same. It runs no program, so a lock may be held.
pub fn walk_without_git(roots: BTreeSet<PathBuf>) -> Vec<Listing> {
    // The last is walked first, and an outer root spares those within it.
    let roots: Vec<_> = roots.into_iter().rev().collect();
    walk_unignored(&roots, &mut |_| {}).into_iter().map(|(folder, files)| Listing { folder, files }).collect()
}

pub(super) fn tracked_under(root: &Path) -> Vec<PathBuf> {
    let mut tracked = git::tracked_but_ignored(root);
    tracked.retain(|path| {
        path.is_file() && path.strip_prefix(root).is_ok_and(|inside| !is_always_skipped(inside))
    });
    tracked
}

fn is_always_skipped(relative: &Path) -> bool {
    relative.iter().any(is_skipped_name)
}

fn walk_unignored(roots: &[PathBuf], enter: &mut impl FnMut(&Path)) -> BTreeMap<PathBuf, Vec<ListedFile>> {
    let mut listings: BTreeMap<PathBuf, Vec<ListedFile>> = BTreeMap::new();
    let mut pending = roots.to_vec();
    // Symlinked folders are walked by their real paths, once, which also ends any loop.
    let mut walked: FxHashSet<PathBuf> = FxHashSet::default();
    let mut open: Vec<Listing> = Vec::new();
    while let Some(root) = pending.pop() {
        if walked.contains(&root) {
            continue;
        }
        for entry in walker(&root).build().flatten() {
            listings.extend(open.drain(entry.depth().min(open.len())..).filter_map(with_files));
            let (is_folder, is_link) =
                entry.file_type().map_or((false, false), |kind| (kind.is_dir(), kind.is_symlink()));
            let path = entry.into_path();
            if is_folder {
                enter(&path);
                walked.insert(path.clone());
                open.push(Listing { folder: path, files: Vec::new() });
            } else if is_link && path.is_dir() {
                // A link to a folder above the root would pull in everything around the project.
                pending.extend(dunce::canonicalize(&path).ok().filter(|target| !root.starts_with(target)));
            } else if let Some(listing) = open.last_mut().filter(|_| is_markdown(&path)) {
                listing.files.push(ListedFile::on_disk(path, is_link));
            }
        }
        listings.extend(open.drain(..).filter_map(with_files));
    }
    listings
}

/// The entries of one folder that a walk would not skip.
pub fn admitted(folder: &Path) -> FxHashSet<PathBuf> {
    let mut admitted: FxHashSet<_> =
        walker(folder).max_depth(Some(1)).build().flatten().map(|entry| entry.into_path()).collect();
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let skips_markdown = entries.filter(|path| is_markdown(path)).any(|path| !admitted.contains(&path));
    if skips_markdown {
        admitted.extend(tracked_under(folder));
    }
    admitted
}

/// Whether a walk from `root` would come to `folder`.
pub fn reaches(root: &Path, folder: &Path) -> bool {
    let mut way = folder.ancestors().take_while(|step| *step != root);
    folder.starts_with(root)
        && way.all(|step| step.parent().is_some_and(|above| admitted(above).contains(step)))
}

fn with_files(listing: Listing) -> Option<(PathBuf, Vec<ListedFile>)> {
    (!listing.files.is_empty()).then_some((listing.folder, listing.files))
}

/// Whether a walk passes over a file or folder of this name, whatever git ignores.
pub(super) fn is_skipped_name(name: &std::ffi::OsStr) -> bool {
    name == PACKAGES || name.as_encoded_bytes().starts_with(b".")
}

/// Whether a walk from `root` would come to a file that need not exist yet.
pub fn would_reach(root: &Path, file: &Path) -> bool {
    let Ok(relative) = file.strip_prefix(root) else { return false };
    if is_always_skipped(relative) {
        return false;
    }
    !walker(root).build_matchers().iter_mut().any(|matcher| matcher.matched(relative, false).is_ignore())
}
