//! The one interface through which notes and configs are read, and its form for the disk.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use rustc_hash::FxHashSet;

use crate::model::Kind;
use crate::model::paths::{is_markdown, name_of};
use crate::note::MAX_BYTES;
use crate::vault::{ListedFile, Listing};

/// Where texts come from: the disk, open buffers over the disk, or memory.
pub trait Files: Send + Sync {
    fn read(&self, path: &Path) -> io::Result<String>;

    /// True also for a symlink that leads nowhere.
    fn exists(&self, path: &Path) -> bool;

    fn is_folder(&self, path: &Path) -> bool;

    /// All the Markdown in a folder, whether or not git ignores it.
    fn list(&self, folder: &Path) -> Listing;

    /// Every folder at or under `roots` that holds Markdown, other than what is hidden or ignored.
    fn walk(&self, roots: &[PathBuf]) -> Vec<Listing>;

    fn is_working_tree(&self) -> bool {
        true
    }
}

/// How long a save may take between emptying a file and filling it.
const LONGEST_SAVE: Duration = Duration::from_millis(500);
const PAUSE: Duration = Duration::from_millis(5);

pub struct Disk;

fn read_now(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    // Opening a pipe would block for good.
    if !metadata.is_file() {
        return Err(ErrorKind::NotFound.into());
    }
    if metadata.len() > MAX_BYTES as u64 {
        return Err(ErrorKind::FileTooLarge.into());
    }
    let mut text = String::with_capacity(metadata.len() as usize + 1);
    fs::File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_string(&mut text)?;
    if text.len() > MAX_BYTES { Err(ErrorKind::FileTooLarge.into()) } else { Ok(text) }
}

/// Editors and edit tools save in place. Read in that instant, a note would be missing and a config would have no rules.
fn read_after_save(path: &Path, longest_save: Duration) -> io::Result<String> {
    let started = Instant::now();
    let age = || fs::metadata(path).ok()?.modified().ok()?.elapsed().ok();
    loop {
        let text = read_now(path)?;
        if !text.is_empty() {
            return Ok(text);
        }
        let patience = match age() {
            Some(age) if age < longest_save => longest_save,
            // A project may have many empty pages, and each would slow every command.
            _ if is_markdown(path) && Kind::of_file_name(name_of(path)).is_none() => Duration::ZERO,
            // The system empties a file a moment before it changes the date.
            _ => longest_save / 10,
        };
        if started.elapsed() >= patience {
            return Ok(text);
        }
        std::thread::sleep(PAUSE);
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<String> {
        read_after_save(path, LONGEST_SAVE)
    }

    fn exists(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn list(&self, folder: &Path) -> Listing {
        let mut files = Vec::new();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if is_markdown(&path) {
                files.push(ListedFile::on_disk(path, entry.file_type().is_ok_and(|kind| kind.is_symlink())));
            }
        }
        Listing { folder: folder.to_owned(), files }
    }

    fn walk(&self, roots: &[PathBuf]) -> Vec<Listing> {
        super::walk::walk(roots, |_| ()).0
    }
}

/// The one spelling of a path that the index uses: its folder's real path, and its own name.
/// It works for a file that is gone or not yet made.
pub fn locate(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (absolute.parent(), absolute.file_name()) {
        (Some(folder), Some(name)) => {
            #[cfg(any(windows, target_os = "macos"))]
            let name = Disk
                .exists(&absolute)
                .then(|| super::spelling::listed_name(folder, name))
                .flatten()
                .unwrap_or_else(|| name.to_owned());
            dunce::canonicalize(folder).unwrap_or_else(|_| locate(folder)).join(name)
        }
        _ => absolute,
    }
}

/// A folder that is named is read even if git ignores what is in it.
pub fn listings_under(files: &dyn Files, folders: &[PathBuf]) -> Vec<Listing> {
    let mut listings = files.walk(folders);
    listings.retain(|listing| !folders.contains(&listing.folder));
    listings.extend(FxHashSet::from_iter(folders).into_iter().map(|folder| files.list(folder)));
    listings
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    #[test]
    fn a_file_in_the_middle_of_a_save_is_read_as_saved() {
        let (folder, now, earlier) =
            (tempfile::tempdir().unwrap(), SystemTime::now(), SystemTime::UNIX_EPOCH);
        for (name, modified) in [("page.md", now), ("task-T1-a.md", earlier), (".agent-notes.yaml", earlier)]
        {
            let path = folder.path().join(name);
            fs::File::create(&path).unwrap().set_modified(modified).unwrap();
            std::thread::scope(|threads| {
                let reader = threads.spawn(|| read_after_save(&path, MINUTE));
                std::thread::sleep(PAUSE * 10);
                fs::write(&path, "saved").unwrap();
                assert_eq!(reader.join().unwrap().unwrap(), "saved", "{name}");
            });
        }
    }

    #[test]
    fn a_file_that_stays_empty_is_read_as_empty_whatever_its_date() {
        let (file, now) = (tempfile::NamedTempFile::new().unwrap(), SystemTime::now());
        for modified in [now, now - MINUTE, now + MINUTE] {
            file.as_file().set_modified(modified).unwrap();
            assert_eq!(Disk.read(file.path()).unwrap(), "");
        }
    }
}
