//! One commit of a repository: its files, and which of them the working tree has changed.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Blobs;
use super::run::{Failure, output, text};
use crate::git::history::CommitId;

pub struct Commit {
    /// The top of the working tree.
    pub top: PathBuf,
    id: String,
}

pub enum TreeEntry {
    /// It holds the id of its blob, as `Link` does.
    File(String),
    Link(String),
    Folder,
    Submodule,
}

impl Commit {
    /// The commit that `revision` names in the repository around `folder`, or the reason why there is none.
    pub fn find(folder: &Path, revision: &str) -> Result<Commit, String> {
        let top = output(folder, &["rev-parse", "--show-toplevel"]).map_err(|failure| match failure {
            Failure::NotStarted(_) => failure.to_string(),
            Failure::Refused(_) => format!("`{}` is not in a git working tree; {failure}", folder.display()),
        })?;
        let top = path_of(top.strip_suffix(b"\n").unwrap_or(&top));
        let top = dunce::canonicalize(&top).unwrap_or(top);

        let found =
            text(&top, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
        // `^main` is answered too, with a `^` before the id.
        if let Some(id) = found.ok().filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())) {
            return Ok(Commit { top, id });
        }
        if text(&top, &["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true") {
            return Err("this clone is shallow, and lacks that revision. Fetch the history, with `git fetch --unshallow` or `fetch-depth: 0`".into());
        }
        Err("the revision is unknown to git, or is no commit. Check its spelling, or fetch it".into())
    }

    pub fn id(&self) -> CommitId {
        CommitId::parse(&self.id).expect("git gave it")
    }

    pub fn is_ancestor_of_head(&self) -> bool {
        output(&self.top, &["merge-base", "--is-ancestor", &self.id, "HEAD"]).is_ok()
    }

    /// Every file and folder, by its place in the working tree.
    pub fn tree(&self) -> Result<FxHashMap<PathBuf, TreeEntry>, Failure> {
        let listing = output(&self.top, &["ls-tree", "-r", "-t", "-z", &self.id])?;
        // A record is `MODE TYPE ID`, a tab, and the path.
        let entry = |record: &[u8]| {
            let tab = memchr::memchr(b'\t', record)?;
            let mut fields = str::from_utf8(&record[..tab]).ok()?.split(' ');
            let entry = match (fields.next()?, fields.next_back()?) {
                ("040000", _) => TreeEntry::Folder,
                ("160000", _) => TreeEntry::Submodule,
                ("120000", blob) => TreeEntry::Link(blob.to_owned()),
                (_, blob) => TreeEntry::File(blob.to_owned()),
            };
            Some((self.top.join(path_of(&record[tab + 1..])), entry))
        };
        Ok(listing.split(|byte| *byte == 0).filter_map(entry).collect())
    }

    /// Each tracked file that may differ in the working tree. One that was renamed is listed under both names.
    pub fn changed_files(&self) -> Result<Vec<PathBuf>, Failure> {
        // Unlike `git diff`, this is not changed by settings such as `diff.relative`.
        let arguments = ["diff-index", "--name-only", "-z", "--ignore-submodules", &self.id, "--"];
        let names = output(&self.top, &arguments)?;
        let names = names.split(|byte| *byte == 0).filter(|name| !name.is_empty());
        Ok(names.map(|name| self.top.join(path_of(name))).collect())
    }

    pub fn blobs(&self) -> Result<Blobs, Failure> {
        Blobs::open(&self.top)
    }
}

#[cfg(unix)]
fn path_of(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).replace('/', "\\").into()
}
