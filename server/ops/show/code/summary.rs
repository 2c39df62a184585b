//! The code as a review gives it: the commit, the files that changed, and what a reviewer should know.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::change::Difference;
use super::codebase::{Codebase, Problem};
use super::note::{NoteWithCode, ReviewedCode, Submitted};
use crate::engine::code::count_lines;
use crate::git::changes::{self, LARGEST_TEXT};
use crate::git::history::{self, Branch, CommitId};
use crate::git::{Blob, Failure};
use crate::model::wording::{excerpt, list};
use crate::model::{Globs, Status};
use crate::note::{CodeChange, FileEdit, FileState};

const MOST_LISTED: usize = 200;
const MOST_COMMITS_READ: usize = 200;

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CodeReview {
    /// Absent on a detached head.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The one that was submitted, as the log has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// How many files, other than notes, were not committed then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uncommitted: Option<usize>,
    /// All that an approval lets through: what the branch brings to the target branch, less what is approved already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole: Option<CodeChanges>,
    /// The changed files that the work's `paths` do not name. The first 200.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outside_paths: Vec<String>,
    /// Since the submission that the user last rejected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since_rejection: Option<CodeChanges>,
    /// How many of the branch's last 200 commits came after the submission and changed more than notes.
    pub moved_on: usize,
    /// Where the code on the branch may differ from what is shown, in sentences.
    pub warnings: Vec<String>,
    /// What is gone or cannot be read, in sentences. All that can still be shown is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// This code came to the branch after the work was approved.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_later: bool,
    /// The worktree that has the branch, or on a detached head the commit.
    #[serde(skip)]
    pub worktree: Option<PathBuf>,
    #[serde(skip)]
    pub reviewed: Option<ReviewedCode>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CodeChanges {
    /// The commit that the submitted one is compared with.
    pub from: String,
    /// Such as "2 files, +10 -3".
    pub summary: String,
    /// The first 200.
    pub files: Vec<ChangedFile>,
    /// How many files changed.
    pub total: usize,
}

named_enum! {
    FileChangeKind {
        Added = "added",
        Modified = "modified",
        Renamed = "renamed",
        Deleted = "deleted",
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChangedFile {
    /// From the top of the repository.
    pub path: String,
    /// Where it was before a rename.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_path: Option<String>,
    pub change: FileChangeKind,
    /// How many lines. Absent for a binary or a large file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub added: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed: Option<usize>,
}

impl Codebase {
    pub(super) fn changed_file(&self, edit: &FileEdit) -> Result<ChangedFile, Failure> {
        let change = match (&edit.before, &edit.after) {
            (None, _) => FileChangeKind::Added,
            (_, None) => FileChangeKind::Deleted,
            _ if edit.old_path.is_some() => FileChangeKind::Renamed,
            _ => FileChangeKind::Modified,
        };
        let texts = self.text_to_count(&edit.before)?.zip(self.text_to_count(&edit.after)?);
        let (added, removed) = texts.map(|(old, new)| count_lines(&old, &new)).unzip();
        Ok(ChangedFile { path: edit.path.clone(), old_path: edit.old_path.clone(), change, added, removed })
    }

    /// `None` for a binary or a large file.
    fn text_to_count(&self, state: &FileState) -> Result<Option<Vec<u8>>, Failure> {
        let Some(version) = state else { return Ok(Some(Vec::new())) };
        if version.is_submodule() {
            return Ok(Some(version.object.clone().into_bytes()));
        }
        Ok(match self.blob(&version.object, LARGEST_TEXT)? {
            Blob::Bytes(bytes) if !bytes.contains(&0) => Some(bytes),
            _ => None,
        })
    }
}

impl Submitted<'_> {
    /// Work that names no `paths` may change anything.
    fn is_in_paths(&self) -> impl Fn(&str) -> bool {
        let globs = Globs::of(&self.file.note.metadata.paths);
        move |path| globs.patterns.is_empty() || globs.has_match(Path::new(path))
    }

    /// A file that was moved counts under both its names.
    pub(super) fn outside_paths(&self, change: &CodeChange) -> Vec<String> {
        let is_inside = self.is_in_paths();
        let paths = change.files.iter().flat_map(|edit| edit.old_path.iter().chain([&edit.path]));
        paths.filter(|path| !is_inside(path)).take(MOST_LISTED).cloned().collect()
    }

    fn detached_worktree(&self) -> Option<PathBuf> {
        let repository = &self.codebase.repository;
        let mut all = repository.others().into_iter().chain([repository.checkout.clone()]);
        all.find(|folder| history::head(folder).is_some_and(|(head, _)| head == self.commit))
    }

    /// `since` is the commit at which the work, or the rework, began.
    fn changes(
        &self,
        Difference { change, without }: &Difference,
        from: &str,
        since: Option<&str>,
    ) -> Result<CodeChanges, Problem> {
        let codebase = &self.codebase;
        let mut files =
            change.files.iter().map(|edit| codebase.changed_file(edit)).collect::<Result<Vec<_>, _>>()?;
        let total = files.len();
        let added: usize = files.iter().filter_map(|file| file.added).sum();
        let removed: usize = files.iter().filter_map(|file| file.removed).sum();
        let mut summary = match total {
            0 => "no code changed".to_owned(),
            _ => format!("{}, +{added} -{removed}", count(total, "file")),
        };
        let commits = since.and_then(CommitId::parse).zip(CommitId::parse(&change.base));
        let took_in = commits.is_some_and(|(since, base)| {
            history::contains(codebase.checkout(), &since, &base).is_ok_and(|has| !has)
        });
        if let Some(target) = codebase.target.as_ref().filter(|_| took_in) {
            summary += &format!(", without what came from {target}");
        }
        if !without.is_empty() {
            summary += &format!(", without the approved {}", list(without, "and").replace('`', ""));
        }
        let is_inside = self.is_in_paths();
        files.sort_by_key(|file| is_inside(&file.path));
        files.truncate(MOST_LISTED);
        Ok(CodeChanges { from: from.to_owned(), summary, files, total })
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl NoteWithCode {
    /// `None` unless it is work that was submitted, and its log says something of code.
    pub fn summary(&self) -> Option<CodeReview> {
        let (state, submitted) = self.submitted()?;
        let mut review = CodeReview::default();
        if let Some(state) = state {
            review.branch.clone_from(&state.branch);
            review.commit = Some(state.commit.clone());
            review.uncommitted = state.uncommitted;
            review.is_later = submitted.as_ref().is_ok_and(|submitted| submitted.is_later_code);
            let later = review.is_later.then(|| state.clone());
            review.reviewed = Some(ReviewedCode { change: CodeChange::unknown(&state.commit), later });
        }
        if let Some(files @ 1..) = review.uncommitted {
            let files = count(files, "file");
            review
                .warnings
                .push(format!("The difference leaves out changes to {files} that were not committed."));
        }
        if let Err(problem) = submitted.and_then(|mut submitted| review.read(&mut submitted)) {
            review.add_problem(problem);
        }
        Some(review)
    }
}

impl CodeReview {
    fn add_problem(&mut self, Problem(sentence): Problem) {
        self.problem = Some(match self.problem.take() {
            Some(earlier) => format!("{earlier} {sentence}"),
            None => sentence,
        });
    }

    fn read(&mut self, submitted: &mut Submitted) -> Result<(), Problem> {
        if let Err(problem) = self.read_differences(submitted) {
            self.add_problem(problem);
        }
        let Some(name) = &submitted.state.branch else {
            self.worktree = submitted.detached_worktree();
            return Ok(());
        };
        let shown = excerpt(name);
        let Some(branch) = submitted.codebase.branches_named(name).next() else {
            return Err(Problem(format!(
                "The branch `{shown}` was deleted, or is not fetched. The submitted commit is still here."
            )));
        };
        self.worktree = branch.worktree.clone().filter(|folder| folder.exists());
        self.compare_with_tip(submitted, branch, &shown)?;
        self.require_worktree(branch, &shown)
    }

    fn read_differences(&mut self, submitted: &mut Submitted) -> Result<(), Problem> {
        let whole = submitted.whole()?;
        let start = submitted.recorded.start.map(|start| start.commit.as_str());
        self.whole = Some(submitted.changes(&whole, &whole.change.base, start)?);
        self.outside_paths = submitted.outside_paths(&whole.change);
        if whole.change.files.is_empty() && submitted.file.note.status() == Some(Status::Review) {
            self.warnings.push(submitted.why_no_code());
        }
        if let Some(reviewed) = &mut self.reviewed {
            reviewed.change = whole.change;
        }
        if let Some((rejected, difference)) = submitted.since_rejection()? {
            self.since_rejection =
                Some(submitted.changes(&difference, rejected.as_str(), Some(rejected.as_str()))?);
        }
        Ok(())
    }

    fn compare_with_tip(
        &mut self,
        submitted: &Submitted,
        branch: &Branch,
        name: &str,
    ) -> Result<(), Problem> {
        let (codebase, commit) = (&submitted.codebase, &submitted.commit);
        if branch.tip == *commit {
            return Ok(());
        }
        if !history::contains(codebase.checkout(), &branch.tip, commit)? {
            if !codebase.code_between(commit, &branch.tip)?.is_empty() {
                self.warnings.push(format!(
                    "`{name}` does not hold the submitted commit, and has other code. It was amended, rebased or \
                     reset, or is not up to date here."
                ));
            }
            return Ok(());
        }
        for (_, changes) in
            changes::of_each_commit(codebase.checkout(), commit, &branch.tip)?.iter().take(MOST_COMMITS_READ)
        {
            self.moved_on += usize::from(!codebase.without_notes(changes)?.is_empty());
        }
        if self.moved_on > 0 {
            let commits = count(self.moved_on, "commit");
            self.warnings
                .push(format!("`{name}` has moved on by {commits} since, which this does not show."));
        }
        Ok(())
    }

    fn require_worktree(&self, branch: &Branch, name: &str) -> Result<(), Problem> {
        let had_uncommitted = self.uncommitted.is_some_and(|files| files > 0);
        let loss = if had_uncommitted { " What was not committed may be lost." } else { "" };
        match &branch.worktree {
            Some(folder) if !folder.exists() => {
                Err(Problem(format!("The worktree of `{name}` was removed.{loss}")))
            }
            None if had_uncommitted => Err(Problem(format!(
                "No worktree here has `{name}` checked out: it was removed, or is elsewhere.{loss}"
            ))),
            _ => Ok(()),
        }
    }
}
