//! Which files differ. Git only names them here, so it runs no diff or textconv program of the repository's.

use std::path::Path;

use super::history::CommitId;
use super::{Failure, output};

/// A larger file is not compared line by line.
pub const LARGEST_TEXT: usize = 1 << 20;

const RAW: &[&str] =
    &["--raw", "-z", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"];

/// A file as one commit has it.
#[derive(Debug, Clone)]
pub struct Version {
    /// From the top of the repository.
    pub path: String,
    pub mode: String,
    /// Its blob; for a submodule, the commit.
    pub object: String,
}

/// At least one side is there.
#[derive(Debug, Clone)]
pub struct FileChange {
    pub before: Option<Version>,
    pub after: Option<Version>,
}

impl FileChange {
    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.after.iter().chain(&self.before)
    }

    /// Its new path, or the old one if it was deleted.
    pub fn path(&self) -> &str {
        self.versions().next().map_or("", |version| &version.path)
    }
}

/// A byte that is not UTF-8 becomes `\xe9`. One stand-in for them all would hide a change from one to another.
pub fn with_stray_bytes_spelled(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

/// A backslash is doubled, so that no two paths have one spelling.
fn fields(bytes: &[u8]) -> impl Iterator<Item = String> {
    let spelled = |field: &[u8]| {
        field.split(|byte| *byte == b'\\').map(with_stray_bytes_spelled).collect::<Vec<_>>().join(r"\\")
    };
    bytes.split(|byte| *byte == 0).map(spelled)
}

/// `record` is `:MODE MODE OBJECT OBJECT STATUS`. One path follows it, or two for a rename.
fn read_change(record: &str, rest: &mut impl Iterator<Item = String>) -> Option<FileChange> {
    let words: Vec<_> = record.strip_prefix(':')?.split(' ').collect();
    let [old_mode, new_mode, old_object, new_object, status] = words[..] else { return None };
    let old_path = rest.next()?;
    let new_path = if status.starts_with(['R', 'C']) { rest.next()? } else { old_path.clone() };
    let version = |path, mode: &str, object: &str| {
        (mode != "000000").then(|| Version { path, mode: mode.to_owned(), object: object.to_owned() })
    };
    Some(FileChange {
        before: version(old_path, old_mode, old_object),
        after: version(new_path, new_mode, new_object),
    })
}

pub fn between(folder: &Path, from: &CommitId, to: &CommitId) -> Result<Vec<FileChange>, Failure> {
    let end = ["--end-of-options", from.as_str(), to.as_str(), "--"];
    let bytes = output(folder, &[&["diff-tree", "-r", "--find-renames"], RAW, &end].concat())?;
    let mut fields = fields(&bytes);
    Ok(std::iter::from_fn(|| read_change(&fields.next()?, &mut fields)).collect())
}

/// Every file of a commit.
pub fn files_of(folder: &Path, commit: &CommitId) -> Result<Vec<Version>, Failure> {
    let listing = output(folder, &["ls-tree", "-r", "-z", "--full-tree", commit.as_str()])?;
    // A record is `MODE TYPE ID`, a tab, and the path.
    let version = |record: String| {
        let (words, path) = record.split_once('\t')?;
        let mut words = words.split(' ').map(str::to_owned);
        Some(Version { path: path.to_owned(), mode: words.next()?, object: words.next_back()? })
    };
    Ok(fields(&listing).filter_map(version).collect())
}

/// What each commit on `tip`'s own line changed, from the newest back to `since`. A merge is one commit.
pub fn of_each_commit(
    folder: &Path,
    since: &CommitId,
    tip: &CommitId,
) -> Result<Vec<(CommitId, Vec<FileChange>)>, Failure> {
    let range = format!("{since}..{tip}");
    let start = [
        "log",
        "--first-parent",
        "-m",
        "--no-renames",
        "--no-relative",
        "--no-show-signature",
        "--no-color",
        "--format=%H",
    ];
    let bytes = output(folder, &[&start, RAW, &["--end-of-options", &range, "--"]].concat())?;
    let mut fields = fields(&bytes);
    let mut commits = Vec::new();
    while let Some(field) = fields.next() {
        let field = field.trim_start();
        if let Some(commit) = CommitId::parse(field) {
            commits.push((commit, Vec::new()));
        } else if let Some((_, changes)) = commits.last_mut() {
            changes.extend(read_change(field, &mut fields));
        }
    }
    Ok(commits)
}

/// The files of a worktree that are changed or staged, from its top.
pub fn uncommitted(folder: &Path, with_untracked: bool) -> Result<Vec<String>, Failure> {
    let untracked = if with_untracked { "--untracked-files=all" } else { "--untracked-files=no" };
    let bytes = output(folder, &["status", "--porcelain", "-z", "--no-renames", untracked])?;
    let mut paths: Vec<_> = fields(&bytes).filter_map(|entry| entry.get(3..).map(str::to_owned)).collect();
    // A file that was taken out of the index is listed as deleted, and again as untracked.
    paths.sort();
    paths.dedup();
    Ok(paths)
}

/// The tracked files that a sparse checkout leaves out, from the top.
pub fn not_checked_out(top: &Path) -> Result<Vec<String>, Failure> {
    let listing = output(top, &["ls-files", "-t", "-z"])?;
    Ok(fields(&listing).filter_map(|entry| entry.strip_prefix("S ").map(str::to_owned)).collect())
}
