//! What a new note must pass: its names, its links, and its place.

use std::path::{Path, PathBuf};

use crate::model::names::{ID_RULE, free_id, is_id};
use crate::model::paths::name_of;
use crate::model::schema::{THRESHOLDS, Thresholds};
use crate::model::wording::{excerpt, list};
use crate::model::{Code, Kind, Refusal, RefusalDetails};
use crate::ops::write::Transaction;
use crate::rules;

pub fn check_names<'a>(title: &str, ids: impl IntoIterator<Item = &'a String>) -> Result<(), Refusal> {
    if let Some(id) = ids.into_iter().find(|id| !is_id(id)) {
        return Err(Refusal::invalid(format!("`{}` is not an id. An id is {ID_RULE}.", excerpt(id))));
    }
    if title.trim().is_empty() {
        Err(Refusal::invalid("The title is empty. Give it a few words."))
    } else {
        Ok(())
    }
}

pub fn check_thresholds(thresholds: &Thresholds) -> Result<(), Refusal> {
    let is_wrong = |(_, role): &(&String, &String)| THRESHOLDS.iter().all(|own| own.name() != *role);
    let Some((id, role)) = thresholds.iter().find(is_wrong) else { return Ok(()) };
    Err(Refusal::invalid(format!(
        "`unblockAt` gives `{}` the role `{}`. Use {}.",
        excerpt(id),
        excerpt(role),
        list(THRESHOLDS, "or")
    )))
}

pub(super) fn choose_id<'a>(
    wanted: Option<&String>,
    kind: Kind,
    taken: impl Iterator<Item = &'a str> + Clone,
) -> Result<String, Refusal> {
    let free = free_id(kind, taken.clone());
    match wanted {
        Some(id) if taken.clone().any(|own| own == id) => Err(Refusal::invalid(format!(
            "The id `{id}` is taken, so nothing was written. `{free}` is free."
        ))),
        _ => Ok(wanted.cloned().unwrap_or(free)),
    }
}

/// The ids that other worktrees have given to such notes. Using one again would clash at the merge.
pub(super) fn ids_in_other_worktrees(
    transaction: &Transaction,
    folder: &Path,
    kind: Kind,
    workflow_id: Option<&str>,
) -> Vec<String> {
    let notes = transaction.loader.notes_in_twins_of(folder);
    let alike = notes.iter().filter(|file| file.note.is(kind) && file.workflow_id() == workflow_id);
    alike.map(|file| file.id().to_owned()).collect()
}

/// The rules judge the new notes before they are written, so that no rule is stated twice.
pub fn check_links(transaction: &Transaction, paths: &[PathBuf]) -> Result<(), Refusal> {
    let Some(first) = paths.first() else { return Ok(()) };
    let is_of_links = |code| {
        matches!(
            code,
            Code::MissingDependency
                | Code::MissingParent
                | Code::DependencyCycle
                | Code::ParentCycle
                | Code::MissingRelated
                | Code::UnusedThreshold
        )
    };
    let found = rules::unconfigured(&transaction.find(first)?.0)
        .into_iter()
        .find(|found| is_of_links(found.code) && paths.iter().any(|path| **path == *found.file.path));
    found.map_or(Ok(()), |found| {
        Err(Refusal::invalid(format!("{}: {}", found.file.id(), found.message))
            .with_details(RefusalDetails::Fault { fault: found.code }))
    })
}

/// A decision in a note that no walk comes to would wait unseen.
pub(super) fn check_place(transaction: &Transaction, path: &Path) -> Result<(), Refusal> {
    if transaction.surface.would_find(path) {
        return Ok(());
    }
    let folder = name_of(path.parent().unwrap_or(path));
    let message = format!(
        "`{}` in `{folder}` would be hidden or ignored by git, so no inbox would show it. Choose another folder.",
        name_of(path)
    );
    Err(Refusal::invalid(message))
}
