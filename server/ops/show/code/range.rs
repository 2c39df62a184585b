//! Which commits to compare, so that the difference is the task's own work.
//! Where the history leaves a doubt, too much is shown rather than too little.

use rustc_hash::FxHashSet;

use super::files::CodeFiles;
use super::submitted::{Problem, Submitted, find_commit};
use crate::git::changes::{
    FileChange, {self},
};
use crate::git::history::{
    CommitId, {self},
};

/// What differs between an earlier commit and the submitted one.
pub(super) struct Range {
    pub from: CommitId,
    pub changes: Vec<FileChange>,
    /// The main branch, if the task took in work from it meanwhile.
    pub took_in: Option<String>,
}

/// The newest commit of the main branch that the submission holds, by a merge or a rebase.
pub(super) struct Fork {
    branch: String,
    commit: CommitId,
}

impl Submitted<'_> {
    /// The default branch of `origin`, else `main` or `master`, else the one that the repository's head names.
    fn main_branch(&self) -> Option<String> {
        let default = self.branches_named("HEAD").find_map(|head| head.target.as_deref());
        let head = history::main_head(&self.repository);
        let names = [
            default.and_then(|name| name.strip_prefix("refs/remotes/origin/")),
            Some("main"),
            Some("master"),
            head.as_deref(),
        ];
        names.into_iter().flatten().find(|name| self.branches_named(name).next().is_some()).map(str::to_owned)
    }

    /// `None` where the task's own commits are on the main branch, and cannot be told from other people's.
    pub fn fork(&self) -> Result<Option<Fork>, Problem> {
        let Some(branch) = self.main_branch().filter(|main| Some(main) != self.state.branch.as_ref()) else {
            return Ok(None);
        };
        let mut newest: Option<CommitId> = None;
        for main in self.branches_named(&branch) {
            let Some(commit) = history::fork_point(self.checkout(), &main.tip, &self.commit)? else {
                continue;
            };
            let is_newer = match &newest {
                Some(other) => history::contains(self.checkout(), &commit, other)?,
                None => true,
            };
            if is_newer && !self.holds_submitted_work(&commit)? {
                newest = Some(commit);
            }
        }
        Ok(newest.map(|commit| Fork { branch, commit }))
    }

    fn holds_submitted_work(&self, commit: &CommitId) -> Result<bool, Problem> {
        let start = self.recorded.start.map(|start| &start.commit);
        // A submission of the very commit that the task began on had no work in it.
        for state in self.recorded.earlier.iter().filter(|state| Some(&state.commit) != start) {
            if let Ok(earlier) = find_commit(self.checkout(), state, "earlier")
                && history::contains(self.checkout(), commit, &earlier)?
            {
                return Ok(true);
            }
        }
        Ok(*commit == self.commit)
    }

    pub fn whole_task(&self, fork: Option<&Fork>, files: &mut CodeFiles) -> Result<Range, Problem> {
        let start = match self.recorded.start {
            Some(start) => find_commit(self.checkout(), start, "starting"),
            None => Err(Problem(
                "No commit was recorded when the task began, so there is none to compare with.".into(),
            )),
        };
        let from = match (start, fork) {
            // The work may have moved to a branch that does not hold the start.
            (Ok(start), _) => history::merge_base(self.checkout(), &start, &self.commit)?.unwrap_or(start),
            (Err(_), Some(fork)) => fork.commit.clone(),
            (Err(problem), None) => return Err(problem),
        };
        self.range_from(from, fork, files)
    }

    /// `None` unless the user rejected an earlier submission.
    pub fn since_rejection(
        &self,
        fork: Option<&Fork>,
        files: &mut CodeFiles,
    ) -> Result<Option<Range>, Problem> {
        let Some(rejected) = self.recorded.rejected else { return Ok(None) };
        self.range_from(find_commit(self.checkout(), rejected, "rejected")?, fork, files).map(Some)
    }

    fn range_from(
        &self,
        from: CommitId,
        fork: Option<&Fork>,
        files: &mut CodeFiles,
    ) -> Result<Range, Problem> {
        let shared = match fork {
            Some(fork) => history::merge_base(self.checkout(), &from, &fork.commit)?,
            None => None,
        };
        let Some((fork, shared)) = fork.zip(shared).filter(|(fork, shared)| fork.commit != *shared) else {
            return Ok(Range { changes: files.between(&from, &self.commit)?, from, took_in: None });
        };
        let took_in = Some(fork.branch.clone());
        if shared == from {
            let changes = files.between(&fork.commit, &self.commit)?;
            return Ok(Range { from: fork.commit.clone(), changes, took_in });
        }
        // Both lines went on, so no one commit is the state before. Files that only the main branch changed go.
        let of_main = self.paths_between(&shared, &fork.commit)?;
        let mut of_task = self.paths_between(&shared, &from)?;
        of_task.extend(self.paths_between(&fork.commit, &self.commit)?);
        let is_of_task = |path: &String| of_task.contains(path) || !of_main.contains(path);
        let mut changes = files.between(&from, &self.commit)?;
        changes.retain(|change| change.versions().any(|version| is_of_task(&version.path)));
        Ok(Range { from, changes, took_in })
    }

    fn paths_between(&self, from: &CommitId, to: &CommitId) -> Result<FxHashSet<String>, Problem> {
        let changes = changes::between(self.checkout(), from, to)?;
        Ok(changes.iter().flat_map(FileChange::versions).map(|version| version.path.clone()).collect())
    }
}
