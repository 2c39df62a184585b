//! Commits and branches, and how they descend from each other.

use std::fmt;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::run::{command, output_for, result_of};
use super::{Failure, text};
use crate::model::Repository;

/// A full commit id. It is all hex, so git can take it for neither an option nor a branch.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CommitId(String);

impl CommitId {
    pub fn parse(text: &str) -> Option<CommitId> {
        let is_id = matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| CommitId(text.to_ascii_lowercase()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn short(&self) -> &str {
        &self.0[..10]
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub struct Branch {
    /// In full, as `refs/heads/main`.
    pub name: String,
    pub tip: CommitId,
    /// The full name of the branch that this one stands for, as `origin/HEAD` does.
    pub target: Option<String>,
    /// Where it is checked out. The folder may have been deleted.
    pub worktree: Option<PathBuf>,
}

/// Git says "no" by failing without a word.
fn answer(folder: &Path, arguments: &[&str]) -> Result<Option<String>, Failure> {
    match text(folder, arguments) {
        Err(Failure::Refused(words)) if words.is_empty() => Ok(None),
        other => other.map(Some),
    }
}

/// The commit that is checked out, and its branch unless the head is detached. `None` before the first commit.
pub fn head(folder: &Path) -> Option<(CommitId, Option<String>)> {
    let lines = text(folder, &["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"]).ok()?;
    let mut lines = lines.lines();
    let commit = CommitId::parse(lines.next()?)?;
    Some((commit, lines.next()?.strip_prefix("refs/heads/").map(str::to_owned)))
}

/// Why git cannot work in a folder at all, as when `safe.directory` does not list it.
pub fn obstacle(folder: &Path) -> Option<Failure> {
    text(folder, &["rev-parse", "--git-dir"]).err()
}

/// The branch that the main worktree is on, or a bare repository's default.
pub fn main_head(repository: &Repository) -> Option<String> {
    // With reftable the `HEAD` file names no branch, so git is asked.
    let mut git = command(&repository.checkout);
    let head =
        result_of(git.env("GIT_DIR", &repository.common).args(["symbolic-ref", "--quiet", "HEAD"])).ok()?;
    String::from_utf8(head).ok()?.trim_end().strip_prefix("refs/heads/").map(str::to_owned)
}

/// The tree that a commit would have now. A commit hook's own index counts.
pub fn staged_tree(folder: &Path) -> Result<Option<CommitId>, Failure> {
    let index = std::env::var_os("GIT_INDEX_FILE").and_then(|path| std::path::absolute(path).ok());
    let tree = result_of(command(folder).envs(index.map(|path| ("GIT_INDEX_FILE", path))).arg("write-tree"))?;
    Ok(CommitId::parse(String::from_utf8_lossy(&tree).trim()))
}

fn listed(
    folder: &Path,
    options: &[&str],
    commits: &[CommitId],
    except: Option<&CommitId>,
) -> Result<Vec<CommitId>, Failure> {
    if commits.is_empty() {
        return Ok(Vec::new());
    }
    let lines =
        commits.iter().map(|commit| format!("{commit}\n")).chain(except.map(|tip| format!("^{tip}\n")));
    let arguments = [&["rev-list", "--ignore-missing"], options, &["--stdin"]].concat();
    let found = output_for(folder, &arguments, &lines.collect::<String>())?;
    Ok(String::from_utf8_lossy(&found).lines().filter_map(CommitId::parse).collect())
}

/// Those of `commits` that the repository has, the newest first.
fn existing(folder: &Path, commits: &[CommitId]) -> Result<Vec<CommitId>, Failure> {
    listed(folder, &["--no-walk"], commits, None)
}

/// What these commits have in their history and `tip` lacks. Those that the repository lacks are passed over.
pub fn lacking_in(
    folder: &Path,
    tip: &CommitId,
    commits: &[CommitId],
) -> Result<FxHashSet<CommitId>, Failure> {
    Ok(listed(folder, &[], commits, Some(tip))?.into_iter().collect())
}

/// Those of `commits` that `tip` is, or descends from.
pub fn contained(
    folder: &Path,
    tip: &CommitId,
    commits: &[CommitId],
) -> Result<FxHashSet<CommitId>, Failure> {
    let existing = existing(folder, commits)?;
    let beyond = lacking_in(folder, tip, &existing)?;
    Ok(existing.into_iter().filter(|commit| !beyond.contains(commit)).collect())
}

/// The newest commit that the oldest of `commits` all descend from. A command line has no room for more of them.
pub fn before_all(folder: &Path, commits: &[CommitId]) -> Result<Option<CommitId>, Failure> {
    let existing = existing(folder, commits)?;
    if existing.len() < 2 {
        return Ok(existing.into_iter().next());
    }
    let oldest = existing.iter().rev().take(200).map(CommitId::as_str);
    let arguments: Vec<_> =
        ["merge-base", "--octopus", "--end-of-options"].into_iter().chain(oldest).collect();
    Ok(answer(folder, &arguments)?.and_then(|base| CommitId::parse(&base)))
}

/// Several where the two have been merged into each other crosswise.
pub fn merge_bases(folder: &Path, one: &CommitId, other: &CommitId) -> Result<Vec<CommitId>, Failure> {
    let bases = answer(folder, &["merge-base", "--all", "--end-of-options", one.as_str(), other.as_str()])?;
    Ok(bases.unwrap_or_default().lines().filter_map(CommitId::parse).collect())
}

pub fn has_commit(folder: &Path, commit: &CommitId) -> Result<bool, Failure> {
    let revision = format!("{commit}^{{commit}}");
    Ok(answer(folder, &["rev-parse", "--verify", "--quiet", "--end-of-options", &revision])?.is_some())
}

/// The newest commit that both descend from.
pub fn merge_base(folder: &Path, one: &CommitId, other: &CommitId) -> Result<Option<CommitId>, Failure> {
    let base = answer(folder, &["merge-base", "--end-of-options", one.as_str(), other.as_str()])?;
    Ok(base.and_then(|base| CommitId::parse(&base)))
}

/// Whether `later` is `earlier`, or descends from it.
pub fn contains(folder: &Path, later: &CommitId, earlier: &CommitId) -> Result<bool, Failure> {
    Ok(merge_base(folder, later, earlier)?.as_ref() == Some(earlier))
}

/// The newest commit of `tip`'s own line that `commit` contains. What was merged into that line is not on it.
pub fn fork_point(folder: &Path, tip: &CommitId, commit: &CommitId) -> Result<Option<CommitId>, Failure> {
    let range = format!("{commit}..{tip}");
    let beyond =
        text(folder, &["rev-list", "--first-parent", "--parents", "--end-of-options", &range, "--"])?;
    match beyond.lines().last() {
        Some(oldest) => Ok(oldest.split(' ').nth(1).and_then(CommitId::parse)),
        None => Ok(Some(tip.clone())),
    }
}

/// The local branches and those of `origin`. All are listed, so that no name from a note is passed to git.
pub fn branches(folder: &Path) -> Result<Vec<Branch>, Failure> {
    let format = "--format=%(refname) %(objectname) %(symref) %(worktreepath)";
    let listing = text(folder, &["for-each-ref", format, "refs/heads", "refs/remotes/origin"])?;
    let branch = |line: &str| {
        let mut fields = line.splitn(4, ' ');
        Some(Branch {
            name: fields.next()?.to_owned(),
            tip: CommitId::parse(fields.next()?)?,
            target: fields.next().filter(|target| !target.is_empty()).map(str::to_owned),
            worktree: fields.next().filter(|path| !path.is_empty()).map(PathBuf::from),
        })
    };
    Ok(listing.lines().filter_map(branch).collect())
}

pub fn is_ignored(folder: &Path, path: &Path) -> bool {
    result_of(command(folder).args(["check-ignore", "--quiet", "--"]).arg(path)).is_ok()
}
