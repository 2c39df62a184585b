//! The code as a review gives it: the commit, the files that changed, and what a reviewer should know.

use schemars::JsonSchema;
use serde::Serialize;

use super::files::CodeFiles;
use super::range::Range;
use super::submitted::{Problem, Recorded, Submitted};
use crate::git::changes::{
    FileChange, {self},
};
use crate::git::history::{
    Branch, {self},
};
use crate::index::NoteFile;
use crate::model::wording::excerpt;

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
    /// Since the task first ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole: Option<CodeChanges>,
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

impl From<&FileChange> for ChangedFile {
    fn from(change: &FileChange) -> ChangedFile {
        let (kind, old_path) = match (&change.before, &change.after) {
            (None, _) => (FileChangeKind::Added, None),
            (_, None) => (FileChangeKind::Deleted, None),
            (Some(old), Some(new)) if old.path != new.path => {
                (FileChangeKind::Renamed, Some(old.path.clone()))
            }
            _ => (FileChangeKind::Modified, None),
        };
        let (added, removed) = change.lines.unzip();
        ChangedFile { path: change.path().to_owned(), old_path, change: kind, added, removed }
    }
}

impl From<Range> for CodeChanges {
    fn from(range: Range) -> CodeChanges {
        let total = range.changes.len();
        let counted = range.changes.iter().filter_map(|change| change.lines);
        let added: usize = counted.clone().map(|(added, _)| added).sum();
        let removed: usize = counted.map(|(_, removed)| removed).sum();
        let mut summary = match total {
            0 => "no code changed".to_owned(),
            _ => format!("{}, +{added} -{removed}", count(total, "file")),
        };
        if let Some(main) = range.took_in {
            summary += &format!(", without what came from {main}");
        }
        let files = range.changes.iter().take(MOST_LISTED).map(ChangedFile::from).collect();
        CodeChanges { from: range.from.to_string(), summary, files, total }
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `None` unless it is a task that was submitted, and its log names a commit.
pub fn summary(file: &NoteFile) -> Option<CodeReview> {
    let recorded = Recorded::of(&file.note)?;
    let mut review = CodeReview::default();
    if let Some(state) = recorded.submitted {
        review.branch.clone_from(&state.branch);
        review.commit = Some(state.commit.clone());
        review.uncommitted = state.uncommitted;
    }
    if let Some(files @ 1..) = review.uncommitted {
        let files = count(files, "file");
        review
            .warnings
            .push(format!("The difference leaves out changes to {files} that were not committed."));
    }
    if let Err(problem) = Submitted::find(file, &recorded).and_then(|submitted| review.read(&submitted)) {
        review.add_problem(problem);
    }
    Some(review)
}

impl CodeReview {
    fn add_problem(&mut self, Problem(sentence): Problem) {
        self.problem = Some(match self.problem.take() {
            Some(earlier) => format!("{earlier} {sentence}"),
            None => sentence,
        });
    }

    fn read(&mut self, submitted: &Submitted) -> Result<(), Problem> {
        let files = &mut CodeFiles::open(submitted.checkout())?;
        let fork = submitted.fork()?;
        match submitted.whole_task(fork.as_ref(), files) {
            Ok(range) => self.whole = Some(range.into()),
            Err(problem) => self.add_problem(problem),
        }
        match submitted.since_rejection(fork.as_ref(), files) {
            Ok(range) => self.since_rejection = range.map(CodeChanges::from),
            Err(problem) => self.add_problem(problem),
        }
        let Some(name) = &submitted.state.branch else { return Ok(()) };
        let shown = excerpt(name);
        let Some(branch) = submitted.branches_named(name).next() else {
            return Err(Problem(format!(
                "The branch `{shown}` was deleted, or is not fetched. The submitted commit is still here."
            )));
        };
        self.compare_with_tip(submitted, branch, &shown, files)?;
        self.require_worktree(branch, &shown)
    }

    fn compare_with_tip(
        &mut self,
        submitted: &Submitted,
        branch: &Branch,
        name: &str,
        files: &mut CodeFiles,
    ) -> Result<(), Problem> {
        let (checkout, commit) = (submitted.checkout(), &submitted.commit);
        if branch.tip == *commit {
            return Ok(());
        }
        if !history::contains(checkout, &branch.tip, commit)? {
            if !files.between(commit, &branch.tip)?.is_empty() {
                self.warnings.push(format!(
                    "`{name}` does not hold the submitted commit, and has other code. It was amended, rebased or \
                     reset, or is not up to date here."
                ));
            }
            return Ok(());
        }
        for changes in changes::of_each_commit(checkout, commit, &branch.tip, MOST_COMMITS_READ)? {
            self.moved_on += usize::from(!files.without_notes(changes)?.is_empty());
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
