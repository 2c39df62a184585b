//! The list of the files that a write is about to replace. It stands in the locked folder while the write
//! lasts, so that the next holder of the lock can finish, or clear away, what a killed writer left.

use std::fs::File;
#[cfg(unix)]
use std::fs::{remove_file, rename};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::Refusal;
use crate::model::paths::is_markdown;
use crate::note::revision;
#[cfg(windows)]
use crate::vault::in_use::{remove_file, rename};
use crate::vault::{Disk, Files, Lock, write_failed};

const NAME: &str = ".agent-notes-journal.tmp";
/// The journal's second line, once every file is staged.
const STAGED: &str = "staged";

#[derive(Serialize, Deserialize)]
pub struct Journal {
    /// Names this write's staged files, so that no writer touches another's.
    token: u64,
    steps: Vec<Step>,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Step {
    /// The real file. It is relative if it is under the locked folder, which may be moved.
    target: std::ffi::OsString,
    /// The revision that it must still have; `None` for a new file.
    before: Option<u64>,
}

impl Journal {
    pub fn begin(lock: &Lock, targets: Vec<(PathBuf, Option<u64>)>) -> io::Result<Journal> {
        let step = |(target, before): (PathBuf, _)| Step {
            target: target.strip_prefix(&lock.folder).unwrap_or(&target).into(),
            before,
        };
        let journal = Journal {
            token: RandomState::new().hash_one(std::process::id()),
            steps: targets.into_iter().map(step).collect(),
            folder: lock.folder.clone(),
        };
        let line = serde_json::to_string(&journal)? + "\n";
        let written = File::create_new(journal.path())?.write_all(line.as_bytes());
        written.inspect_err(|_| journal.discard())?;
        Ok(journal)
    }

    fn path(&self) -> PathBuf {
        self.folder.join(NAME)
    }

    pub fn target(&self, step: usize) -> PathBuf {
        self.folder.join(&self.steps[step].target)
    }

    /// Where the new text waits: beside its target, so that a rename can put it in place.
    pub fn staged_path(&self, step: usize) -> PathBuf {
        self.target(step).with_file_name(format!(".agent-notes-{:016x}-{step}.tmp", self.token))
    }

    pub fn mark_staged(&self) -> io::Result<()> {
        File::options().append(true).open(self.path())?.write_all(STAGED.as_bytes())
    }

    /// Puts one staged file in place. A new file never replaces one that has appeared meanwhile.
    pub fn put_in_place(&self, step: usize) -> io::Result<()> {
        let (staged, target) = (self.staged_path(step), self.target(step));
        if self.steps[step].before.is_some() {
            rename(&staged, &target)?;
        } else {
            let mut staged = tempfile::TempPath::try_from_path(staged)?;
            staged.disable_cleanup(true);
            staged.persist_noclobber(&target).map_err(|failure| failure.error)?;
        }
        // This makes the rename durable, where the system has a way to.
        if let Some(folder) = target.parent().and_then(|folder| File::open(folder).ok()) {
            let _ = folder.sync_all();
        }
        Ok(())
    }

    /// Removes the staged files that are left, the first one last: its absence means that the write began.
    pub fn discard(&self) {
        for step in (0..self.steps.len()).rev() {
            let _ = remove_file(self.staged_path(step));
        }
        self.end();
    }

    pub fn end(&self) {
        let _ = remove_file(self.path());
    }

    /// Finishes a write that had put its first file in place, and discards any other.
    pub fn recover(lock: &Lock) -> Result<(), Refusal> {
        let path = lock.folder.join(NAME);
        if !Disk.exists(&path) {
            return Ok(());
        }
        let text = Disk.read(&path).unwrap_or_default();
        let (line, mark) = text.split_once('\n').unwrap_or_default();
        let Ok(journal) = serde_json::from_str::<Journal>(line) else {
            // Its writer died while writing it, and so had staged nothing.
            return remove_file(&path).map_err(|error| write_failed(&path, &error));
        };
        let journal = Journal { folder: lock.folder.clone(), ..journal };
        let has_begun = mark == STAGED
            && !journal.steps.is_empty()
            && !journal.is_waiting(0)
            && !(0..journal.steps.len()).any(|step| journal.was_rolled_back(step));
        tracing::warn!(folder = ?lock.folder, has_begun, "found an unfinished write");
        for step in (0..journal.steps.len()).filter(|step| has_begun && journal.can_finish(*step)) {
            journal.put_in_place(step).map_err(|error| write_failed(&journal.target(step), &error))?;
        }
        journal.discard();
        Ok(())
    }

    fn is_waiting(&self, step: usize) -> bool {
        self.staged_path(step).symlink_metadata().is_ok_and(|metadata| metadata.is_file())
    }

    /// Someone has taken back what was put in place, as `git checkout` does. The rest must not follow alone.
    fn was_rolled_back(&self, step: usize) -> bool {
        !self.is_waiting(step) && self.is_as_before(step)
    }

    /// A file that someone has edited since keeps their edit.
    fn can_finish(&self, step: usize) -> bool {
        self.is_waiting(step) && is_markdown(&self.target(step)) && self.is_as_before(step)
    }

    fn is_as_before(&self, step: usize) -> bool {
        let target = self.target(step);
        match self.steps[step].before {
            Some(before) => Disk.read(&target).is_ok_and(|text| revision(&text) == before),
            None => !Disk.exists(&target),
        }
    }
}
