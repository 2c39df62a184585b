//! What has become of approved work: whether the target branch has it, and whether its branch has gone on.

use std::collections::{BTreeMap, BTreeSet};

use super::codebase::{Codebase, Problem};
use crate::engine::archive::is_archived;
use crate::engine::code::{CodeApproval, code_approvals, work_under_way};
use crate::git::history::{self, CommitId};
use crate::index::{BranchStates, Index, NoteFile};
use crate::model::EventKind;
use crate::note::{CodeState, FileEdit, LogEntry};

/// For the `wanted` notes of `project`. Where git cannot answer, nothing is said.
pub fn branch_states(project: &Index, is_wanted: impl Fn(&NoteFile) -> bool) -> BranchStates {
    let mut of_repositories: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for approval in code_approvals(project) {
        let settings = &approval.file.settings;
        of_repositories
            .entry((&settings.checkout, &settings.config.target_branch))
            .or_default()
            .push(approval);
    }
    let is_shown = |file: &NoteFile| is_wanted(file) && !is_archived_in(project, file);
    let mut states = BranchStates::default();
    for approvals in of_repositories.values() {
        let shown: Vec<_> = approvals.iter().copied().filter(|own| is_shown(own.file)).collect();
        let Some(first) = shown.first() else { continue };
        let read = Codebase::of_note(first.file).and_then(|mut codebase| {
            codebase.add_unmerged(approvals, &shown, &mut states)?;
            codebase.add_later_code(project, approvals, &shown, &mut states)
        });
        if let Err(Problem(problem)) = read {
            tracing::warn!(problem, "cannot follow approved branches");
        }
    }
    states
}

fn is_archived_in(project: &Index, file: &NoteFile) -> bool {
    let is_marked = |own: &NoteFile| own.note.metadata.archived;
    let has_mark = is_marked(file) || project.workflows_in(&project.home_of_file(file)).any(is_marked);
    has_mark && project.find(&file.path).is_some_and(|(group, file)| is_archived(&group, file))
}

impl Codebase {
    fn add_unmerged(
        &mut self,
        all: &[CodeApproval],
        shown: &[CodeApproval],
        states: &mut BranchStates,
    ) -> Result<(), Problem> {
        let tips = self.target_tips();
        let Some(first_tip) = tips.first() else { return Ok(()) };
        // Without a fingerprint each costs two runs of git, and a deleted branch was most likely squashed.
        let has_branch = |own: &CodeApproval| {
            own.code.branch.iter().any(|name| self.branches_named(name).next().is_some())
        };
        let is_shown = |file: &NoteFile| shown.iter().any(|own| own.file.is_same(file));
        let is_built_on_others =
            |own: &CodeApproval| own.change().is_some_and(|change| !change.earlier.is_empty());
        let asked = all.iter().copied().filter(|own| own.has_fingerprint() || has_branch(own));
        let asked: Vec<_> = asked.filter(|own| is_shown(own.file) || is_built_on_others(own)).collect();
        let mut lacking = self.approved_changes(&asked, first_tip)?;
        lacking.retain(|own| !own.change.files.is_empty());
        let with_code: Vec<_> = lacking.iter().map(|own| own.file).filter(|file| is_shown(file)).collect();
        for tip in &tips {
            let merged = self.merged(&lacking.iter().map(|own| &own.change).collect::<Vec<_>>(), tip)?;
            lacking.retain(|own| !merged.contains(&own.change.commit));
        }
        for file in with_code {
            let is_merged = !lacking.iter().any(|own| own.file.is_same(file));
            states.entry(file.path.clone()).or_default().is_merged = Some(is_merged);
        }
        Ok(())
    }

    fn add_later_code(
        &mut self,
        project: &Index,
        all: &[CodeApproval],
        shown: &[CodeApproval],
        states: &mut BranchStates,
    ) -> Result<(), Problem> {
        let under_way: BTreeSet<_> =
            work_under_way(project).filter_map(|(_, code)| code.branch.as_deref()).collect();
        let last_of_branches: BTreeMap<_, _> =
            all.iter().filter_map(|own| Some((own.code.branch.as_deref()?, own))).collect();
        for (name, last) in last_of_branches {
            let is_followed = last.has_fingerprint() && shown.iter().any(|own| own.file.is_same(last.file));
            if !is_followed || under_way.contains(name) || self.target.as_deref() == Some(name) {
                continue;
            }
            let Some(tip) = self.branches_named(name).next().map(|branch| branch.tip.clone()) else {
                continue;
            };
            if self.has_later_code(name, &tip, last, all)? {
                let later = CodeState {
                    branch: Some(name.to_owned()),
                    commit: tip.to_string(),
                    ..CodeState::default()
                };
                states.entry(last.file.path.clone()).or_default().later = Some(later);
            }
        }
        Ok(())
    }

    fn has_later_code(
        &mut self,
        name: &str,
        tip: &CommitId,
        last: &CodeApproval,
        all: &[CodeApproval],
    ) -> Result<bool, Problem> {
        for decided in decided_commits(last) {
            if decided == *tip
                || history::has_commit(self.checkout(), &decided)?
                    && self.code_between(&decided, tip)?.is_empty()
            {
                return Ok(false);
            }
        }
        for target in self.target_tips() {
            if history::contains(self.checkout(), &target, tip)? {
                return Ok(false);
            }
        }
        let Ok(base) = self.base_of(tip, Some(name), None) else { return Ok(false) };
        let files = self.difference([&base, tip], all, Some(last.file), None)?.change.files;
        let is_exempt = |path: &str| {
            let path = self.checkout().join(path);
            self.loader.settings_of_file(&path).config.exempts(&path)
        };
        Ok(!files.iter().flat_map(FileEdit::paths).all(is_exempt))
    }
}

/// The approved commit, unless git could not be asked about it, and a later one that was rejected.
fn decided_commits(approval: &CodeApproval) -> Vec<CommitId> {
    let approved = approval.change().filter(|change| !change.base.is_empty()).map(|change| change.commit);
    let is_rejection = |event: &&LogEntry| event.is(EventKind::ChangeRejected) && event.actor.is_user();
    let last_decision =
        approval.file.note.decisions().map(|(_, event)| event).rfind(|event| event.details.code.is_some());
    let rejected = last_decision
        .filter(is_rejection)
        .and_then(|event| Some(event.details.code.as_ref()?.commit.clone()));
    approved.iter().chain(&rejected).filter_map(|commit| CommitId::parse(commit)).collect()
}
