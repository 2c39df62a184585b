//! What a commit would bring to the target branch, less what earlier approvals cover.
//! Where the history leaves a doubt, too much is shown rather than too little.

use super::approved::Approved;
use super::codebase::{Codebase, Problem};
use crate::engine::code::CodeApproval;
use crate::git::Failure;
use crate::git::history::{self, CommitId};
use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::note::{CodeChange, CodeState};

pub(super) struct Difference {
    pub change: CodeChange,
    /// The ids of the approved work that it leaves out.
    pub without: Vec<String>,
}

impl Codebase {
    /// The newest commit of the target branch that `commit` holds. For work that the target has already, or that
    /// was done on it, the commit before that work.
    pub fn base_of(
        &self,
        commit: &CommitId,
        branch: Option<&str>,
        start: Option<&CodeState>,
    ) -> Result<CommitId, Problem> {
        if let Some(name) = self.target.as_ref().filter(|_| self.target_branches().next().is_none()) {
            return Err(Problem(format!(
                "The config's `target_branch`, `{}`, is no branch here or on `origin`.",
                excerpt(name)
            )));
        }
        let own_branch = branch.map(|name| format!("refs/heads/{name}"));
        let targets: Vec<_> =
            self.target_branches().filter(|target| Some(&target.name) != own_branch.as_ref()).collect();
        type Find = fn(&std::path::Path, &CommitId, &CommitId) -> Result<Option<CommitId>, Failure>;
        for find in [history::merge_base as Find, history::fork_point] {
            let found = targets.iter().map(|target| find(self.checkout(), &target.tip, commit));
            let bases = found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
            if let Some(base) = self.newest(bases)?.filter(|base| base != commit) {
                return Ok(base);
            }
        }
        let unrecorded = "No commit was recorded when the work began, so there is none to compare with.";
        let start = self.find_commit(start.ok_or_else(|| Problem(unrecorded.into()))?, "starting")?;
        // The work may have moved to a branch that does not hold the start.
        Ok(history::merge_base(self.checkout(), &start, commit)?.unwrap_or(start))
    }

    fn newest(&self, mut commits: impl Iterator<Item = CommitId>) -> Result<Option<CommitId>, Failure> {
        let Some(mut newest) = commits.next() else { return Ok(None) };
        for commit in commits {
            if commit != newest && history::contains(self.checkout(), &commit, &newest)? {
                newest = commit;
            }
        }
        Ok(Some(newest))
    }

    /// It leaves out the approvals that the branch holds, and those of `amended` although it may not hold them.
    /// `rejected` is left out as well.
    pub fn difference(
        &mut self,
        [base, commit]: [&CommitId; 2],
        approvals: &[CodeApproval],
        amended: Option<&NoteFile>,
        rejected: Option<&CodeChange>,
    ) -> Result<Difference, Failure> {
        let compared = self.compare(base, commit, approvals)?;
        let held = self.merged(&compared.open.iter().map(|own| &own.change).collect::<Vec<_>>(), commit)?;
        let is_earlier = |own: &&Approved| {
            held.contains(&own.change.commit) || amended.is_some_and(|file| file.path == own.file.path)
        };
        let earlier: Vec<_> = compared.open.iter().filter(is_earlier).collect();
        let left_out: Vec<_> = earlier.iter().map(|own| &own.change).chain(rejected).collect();
        let change = CodeChange {
            commit: commit.to_string(),
            base: base.to_string(),
            earlier: earlier.iter().map(|own| own.change.commit.clone()).collect(),
            files: compared.comparison().beyond(&left_out, &mut self.versions),
        };
        let mut without: Vec<_> = earlier.iter().map(|own| own.file.id().to_owned()).collect();
        without.dedup();
        Ok(Difference { change, without })
    }

    pub fn difference_since(
        &mut self,
        rejected: &CommitId,
        [base, commit]: [&CommitId; 2],
        approvals: &[CodeApproval],
    ) -> Result<Difference, Failure> {
        let old_base = history::merge_base(self.checkout(), rejected, base)?.unwrap_or_else(|| base.clone());
        let rejected = self.difference([&old_base, rejected], approvals, None, None)?.change;
        self.difference([base, commit], approvals, None, Some(&rejected))
    }
}
