//! What an agent is told of code: the finished dependencies that its checkout lacks, and a submission
//! without any or outside its `paths`.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::caller::Caller;
use super::codebase::Codebase;
use super::note::{NoteWithCode, Submitted};
use crate::engine::Group;
use crate::git::Failure;
use crate::git::history::{self, Branch, CommitId};
use crate::index::NoteFile;
use crate::model::wording::{excerpt, list};
use crate::model::{Repository, Status};
use crate::note::{CodeChange, CodeState, Note};
use crate::ops::load::{LoadedNote, Surface};

const MOST_WORKTREES_NAMED: usize = 5;

#[derive(Default)]
pub struct MoveAdvice {
    pub missing_commits: Vec<MissingCommit>,
    pub warning: Option<String>,
    pub outside_paths: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MissingCommit {
    /// The dependency.
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    pub commit: String,
    /// What to do about it.
    pub message: String,
}

/// For the reply to a write that left the note at `path` with this status.
pub fn advice_after(status: &str, surface: &dyn Surface, path: &Path, caller: &Caller) -> MoveAdvice {
    let missing = || {
        let loaded = LoadedNote::at(surface, path).ok()?;
        loaded.note().ok().map(|(group, file, _)| missing_commits(&group, file, caller))
    };
    match Status::parse(status).filter(|_| caller.checkout(path).is_some()) {
        Some(Status::Claimed | Status::Running | Status::Work) => {
            MoveAdvice { missing_commits: missing().unwrap_or_default(), ..MoveAdvice::default() }
        }
        Some(Status::Review) => advice_on_submission(surface, path).unwrap_or_default(),
        _ => MoveAdvice::default(),
    }
}

fn advice_on_submission(surface: &dyn Surface, path: &Path) -> Option<MoveAdvice> {
    let note = NoteWithCode::at(surface, path).ok()?;
    let warn = |warning| MoveAdvice { warning: Some(warning), ..MoveAdvice::default() };
    let advice = note.submitted()?.1.and_then(|mut submitted| {
        let change = submitted.whole()?.change;
        if change.files.is_empty() {
            return Ok(warn(submitted.why_no_code()));
        }
        let outside_paths = submitted.outside_paths(&change);
        if outside_paths.is_empty() {
            return Ok(MoveAdvice::default());
        }
        let files = list(outside_paths.iter().map(|path| excerpt(path)), "and");
        let warning = format!("It changes {files} outside its `paths`. The user sees that first.");
        Ok(MoveAdvice { outside_paths, ..warn(warning) })
    });
    Some(advice.unwrap_or_else(|problem| warn(problem.0)))
}

impl Submitted<'_> {
    pub(super) fn why_no_code(&self) -> String {
        let codebase = &self.codebase;
        let is_approved =
            |branch: &Branch| self.approvals.iter().any(|own| own.code.commit == branch.tip.as_str());
        let is_new = |branch: &&Branch| {
            let has_it =
                |tip: &CommitId| history::contains(codebase.checkout(), tip, &branch.tip).unwrap_or(true);
            branch.worktree.is_some()
                && branch.tip != self.commit
                && !is_approved(branch)
                && !codebase.target_tips().iter().any(has_it)
        };
        let describe = |branch: &Branch| {
            let name = excerpt(branch.name.trim_start_matches("refs/heads/"));
            Some(format!(
                " The worktree `{}` has new commits on `{name}`.",
                branch.worktree.as_ref()?.display()
            ))
        };
        let others: String =
            codebase.branches.iter().filter(is_new).filter_map(describe).take(MOST_WORKTREES_NAMED).collect();
        let way_out = match others.is_empty() {
            true => String::new(),
            false => {
                format!(" If the work is there, run `agent-notes submit {}` there.", excerpt(self.file.id()))
            }
        };
        format!("This submission has no code.{others}{way_out}")
    }
}

/// This is advice, so where git cannot answer there is none.
pub fn missing_commits(group: &Group, file: &NoteFile, caller: &Caller) -> Vec<MissingCommit> {
    let handed_in = finished_dependencies(group, file);
    let open = || {
        let checkout = caller.checkout(&file.path).filter(|_| !handed_in.is_empty())?;
        Some((history::head(&checkout)?.0, Codebase::open(Repository::at(&checkout)?, None).ok()?))
    };
    let Some((head, mut codebase)) = open() else { return Vec::new() };
    let missing = |(note, state): &(&Note, &CodeState)| {
        let (id, commit) = (note.id(), CommitId::parse(&state.commit)?);
        let advice = codebase.advice_to_merge(note, &commit, &head).ok()??;
        let branch = state.branch.as_deref().map(excerpt);
        let place = branch.as_ref().map(|branch| format!(" on `{branch}`")).unwrap_or_default();
        let message = format!("The code of `{id}`, finished{place}, is not in your checkout. {advice}");
        Some(MissingCommit { id: id.to_owned(), branch, commit: commit.to_string(), message })
    };
    handed_in.iter().filter_map(missing).collect()
}

fn finished_dependencies<'a>(group: &Group<'a>, file: &NoteFile) -> Vec<(&'a Note, &'a CodeState)> {
    let is_open = file.note.status().is_some_and(|status| !status.is_finished());
    let Some(node) = group.node_of(file).filter(|_| is_open) else { return Vec::new() };
    let finished = group.dependencies(node).into_iter().filter(|id| group.unmet(id).is_none());
    let notes = finished.filter_map(|id| Some(&group.node(id)?.file?.note));
    notes.filter_map(|note| Some((note, code_handed_in(note)?))).collect()
}

/// As it stood when the work on it last ended.
fn code_handed_in(note: &Note) -> Option<&CodeState> {
    let (_, event) = note
        .state_events()
        .rfind(|(_, event)| matches!(event.details.from, Some(Status::Running | Status::Work)))?;
    event.details.code.as_deref()
}

impl Codebase {
    /// `None` when `head` has the code of `commit`, also as a rebased or squashed copy.
    fn advice_to_merge(
        &mut self,
        note: &Note,
        commit: &CommitId,
        head: &CommitId,
    ) -> Result<Option<String>, Failure> {
        let mut fingerprints = note
            .decisions()
            .filter_map(|(_, event)| CodeChange::parse(event.details.rare().code_change.as_deref()?));
        let approved =
            fingerprints.rfind(|change| change.commit == commit.as_str() && !change.base.is_empty());
        let exists = history::has_commit(self.checkout(), commit)?;
        let change = match approved {
            Some(change) => change,
            None if exists => self.whole_change(commit, head)?,
            None => CodeChange::unknown(commit.as_str()),
        };
        if !self.merged(&[&change], head)?.is_empty() {
            return Ok(None);
        }
        let start = if exists { "Run" } else { "Fetch it, and run" };
        Ok(Some(format!(
            "{start} `git merge {commit}` before you build on it. Go on without it only if it has already come in as a squashed commit."
        )))
    }
}
