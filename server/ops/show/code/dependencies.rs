//! The finished dependencies whose code an agent's checkout lacks.

use std::path::Path;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::Caller;
use super::files::CodeFiles;
use crate::engine::Group;
use crate::git::Failure;
use crate::git::changes::{
    FileChange, {self},
};
use crate::git::history::{
    CommitId, {self},
};
use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::model::{Kind, Status};
use crate::note::{CodeState, Note};
use crate::ops::load::{LoadedNote, Surface};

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

/// For the reply to a write that left the task at `path` claimed or running.
pub fn missing_commits_after(
    status: &str,
    surface: &dyn Surface,
    path: &Path,
    caller: &Caller,
) -> Vec<MissingCommit> {
    let is_taken_up = matches!(Status::parse(status), Some(Status::Claimed | Status::Running));
    if !is_taken_up || caller.checkout(path).is_none() {
        return Vec::new();
    }
    let Ok(loaded) = LoadedNote::at(surface, path) else { return Vec::new() };
    let Ok((group, file, _)) = loaded.note() else { return Vec::new() };
    missing_commits(&group, file, caller)
}

/// This is advice, so where git cannot answer there is none.
pub fn missing_commits(group: &Group, file: &NoteFile, caller: &Caller) -> Vec<MissingCommit> {
    let handed_in = finished_dependencies(group, file);
    if handed_in.is_empty() {
        return Vec::new();
    }
    let Some(checkout) = caller.checkout(&file.path) else { return Vec::new() };
    let Some((head, _)) = history::head(&checkout) else { return Vec::new() };
    let missing = |(id, state): (&str, &CodeState)| {
        let commit = CommitId::parse(&state.commit)?;
        let advice = advice(&checkout, &head, &commit).ok()??;
        let branch = state.branch.as_deref().map(excerpt);
        let place = branch.as_ref().map(|branch| format!(" on `{branch}`")).unwrap_or_default();
        let message = format!("The code of `{id}`, finished{place}, is not in your checkout. {advice}");
        Some(MissingCommit { id: id.to_owned(), branch, commit: commit.to_string(), message })
    };
    handed_in.into_iter().filter_map(missing).collect()
}

fn finished_dependencies<'a>(group: &Group<'a>, file: &NoteFile) -> Vec<(&'a str, &'a CodeState)> {
    let is_open_task =
        file.note.is(Kind::Task) && file.note.status().is_some_and(|status| !status.is_finished());
    let Some(node) = group.node_of(file).filter(|_| is_open_task) else { return Vec::new() };
    let finished = group.dependencies(node).into_iter().filter(|id| group.unmet(id).is_none());
    finished.filter_map(|id| Some((id, code_handed_in(&group.node(id)?.file?.note)?))).collect()
}

/// As it stood when the task last left `running`.
fn code_handed_in(note: &Note) -> Option<&CodeState> {
    let (_, event) = note.state_events().rfind(|(_, event)| event.details.from == Some(Status::Running))?;
    event.details.code.as_deref()
}

/// `None` when `head` has the code of `commit`.
fn advice(checkout: &Path, head: &CommitId, commit: &CommitId) -> Result<Option<String>, Failure> {
    let merge = format!("`git merge {commit}`");
    let exception = "Go on without it only if it has already come in as a squashed commit.";
    if !history::has_commit(checkout, commit)? {
        return Ok(Some(format!("Fetch it, and run {merge} before you build on it. {exception}")));
    }
    if history::has_copies(checkout, head, commit)? || has_same_files(checkout, head, commit)? {
        return Ok(None);
    }
    Ok(Some(format!("Run {merge} before you build on it. {exception}")))
}

/// Whether `head` has each file as `commit` left it, as after a squash. So it has, if only notes changed.
fn has_same_files(checkout: &Path, head: &CommitId, commit: &CommitId) -> Result<bool, Failure> {
    let Some(base) = history::merge_base(checkout, head, commit)? else { return Ok(false) };
    let own = CodeFiles::open(checkout)?.between(&base, commit)?;
    let differences = changes::between(checkout, head, commit)?;
    let differing: FxHashSet<_> =
        differences.iter().flat_map(FileChange::versions).map(|version| &version.path).collect();
    Ok(own.iter().flat_map(FileChange::versions).all(|version| !differing.contains(&version.path)))
}
