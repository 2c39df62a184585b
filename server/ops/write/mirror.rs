//! Keeps a workflow's `tasks` in step with its task notes.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::index::NoteFile;
use crate::model::{Kind, Refusal, Worktrees};
use crate::note::{Change, Entry, Key, Pointer};
use crate::ops::load::Surface;
use crate::ops::load::note::unchanged_text;
use crate::ops::write::{Outcome, Transaction, logs, transact};

pub(super) fn entry(task: &Entry, link: String) -> Value {
    json!({
        "id": task.id.as_str(),
        "title": task.title.as_str(),
        "parentId": task.parent_id(),
        "dependsOn": task.dependency_ids().collect::<Vec<_>>(),
        "file": link,
        "status": task.status.as_str(),
    })
}

/// What makes the mirror agree with a task note: in its status, and with `links` in its title, parent and dependencies.
pub(super) fn changes(workflow: &NoteFile, task: &NoteFile, links: bool) -> Vec<Change> {
    let own = &task.note.node;
    let Some(mirrored) = workflow.note.tasks.iter().find(|entry| entry.id.value == own.id.value) else {
        return vec![Change::Push(Key::Tasks.into(), entry(own, workflow.settings.link_to(&task.path)))];
    };
    let values = [
        (Key::Status, mirrored.status.value != own.status.value, json!(own.status.as_str())),
        (
            Key::Title,
            links && !own.title.is_empty() && !mirrored.title.is_empty() && mirrored.title != own.title,
            json!(own.title.as_str()),
        ),
        (Key::ParentId, links && mirrored.parent_id() != own.parent_id(), json!(own.parent_id())),
        (
            Key::DependsOn,
            links && !mirrored.has_dependencies_of(own),
            json!(own.dependency_ids().collect::<Vec<_>>()),
        ),
    ];
    let set = |(key, _, value)| Change::Set(Pointer { entry: Some(task.id().to_owned()), key }, value);
    values.into_iter().filter(|(_, differs, _)| *differs).map(set).collect()
}

fn workflow_of(transaction: &Transaction, task: &Path) -> Option<PathBuf> {
    let (group, file) = transaction.find(task).ok()?;
    group.workflow().filter(|_| file.note.is(Kind::Task)).map(|workflow| workflow.path.to_path_buf())
}

/// Updates the mirror from a task note. The workflow is written to disk unless it was taken up before.
pub(super) fn sync(transaction: &mut Transaction, task: &Path, links: bool) -> Result<(), Refusal> {
    let Some(path) = workflow_of(transaction, task) else { return Ok(()) };
    transaction.open_file(&path, None)?;
    let (_, workflow) = transaction.subject(&path)?;
    let changes = changes(workflow, transaction.find(task)?.1, links);
    // Every branch would change that one line, and so conflict with every other.
    if workflow.settings.worktrees == Some(Worktrees::Branch) {
        return transaction.change(&path, &changes);
    }
    edit(transaction, &path, changes)
}

/// Updates the mirror from a task whose title or links were revised. A status that was typed by hand stays out of it.
pub(super) fn follow_revision(transaction: &mut Transaction, task: &Path) -> Result<(), Refusal> {
    let Some(path) = workflow_of(transaction, task) else { return Ok(()) };
    transaction.open_file(&path, None)?;
    let mut changes = changes(transaction.subject(&path)?.1, transaction.note(task)?, true);
    changes.retain(|change| !matches!(change, Change::Set(pointer, _) if pointer.key == Key::Status));
    edit(transaction, &path, changes)
}

/// Makes changes to a note, if there are any, and gives it a new `updatedAt`.
pub(super) fn edit(
    transaction: &mut Transaction,
    path: &Path,
    mut changes: Vec<Change>,
) -> Result<(), Refusal> {
    if changes.is_empty() {
        return Ok(());
    }
    changes.extend(transaction.new_updated_at(path)?);
    transaction.change(path, &changes)
}

/// After a move that is only in a buffer, the mirror waits for the save.
pub(super) fn follow_move(transaction: &mut Transaction, task: &Path) -> Result<(), Refusal> {
    if transaction.is_in_buffer(task) { Ok(()) } else { sync(transaction, task, false) }
}

pub fn is_mirrored(workflow: &NoteFile, task: &NoteFile) -> bool {
    changes(workflow, task, true).is_empty()
}

/// Enters a decision that was made in the saved note's buffer, and with `updates_mirror` updates the mirror.
pub fn follow_save(surface: &dyn Surface, task: &Path, updates_mirror: bool) -> Outcome<()> {
    let work = |transaction: &mut Transaction| {
        let Ok((group, file)) = transaction.subject(task) else { return Ok(()) };
        if group.vouches_for(file) && file.note.log.last().is_some_and(|last| last.details.covers.is_some()) {
            logs::enter_saved_decision(transaction, task)?;
        }
        if updates_mirror { sync_saved(transaction, task) } else { Ok(()) }
    };
    transact(surface, task, None, work)
}

/// The mirror follows a saved task whose status is the legally recorded one, never a bare hand edit.
fn sync_saved(transaction: &mut Transaction, task: &Path) -> Result<(), Refusal> {
    let Some(workflow) = workflow_of(transaction, task) else { return Ok(()) };
    // An editor saves without the lock, so the task that was read may be older than the workflow.
    if transaction.open_file(&workflow, None).is_err() || unchanged_text(transaction.note(task)?).is_err() {
        return Ok(());
    }
    let (group, file) = transaction.find(task)?;
    let Some(node) = group.node_of(file).filter(|node| node.mirror.is_some() && group.vouches_for(file))
    else {
        return Ok(());
    };
    let links_are_known =
        node.entry.dependency_ids().chain(node.entry.parent_id()).all(|id| group.node(id).is_some());
    sync(transaction, task, links_are_known)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::{Arc, Once};

    use super::*;
    use crate::index::Index;
    use crate::testing::Fixture;

    /// An editor that renames the task and saves both notes just after the task has been read.
    struct SavesMeanwhile {
        paths: Vec<PathBuf>,
        once: Once,
    }

    impl Surface for SavesMeanwhile {
        fn admit(&self, _: &Path) -> Result<(), Refusal> {
            let rename = |path| fs::write(path, fs::read_to_string(path).unwrap().replace("OLD", "NEW"));
            self.once.call_once(|| self.paths.iter().try_for_each(rename).unwrap());
            Ok(())
        }

        fn project(&self) -> Arc<Index> {
            Arc::default()
        }
    }

    #[test]
    fn a_task_that_is_saved_again_meanwhile_stays_out_of_the_mirror() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let fixture = Fixture::parse("=== w.md\n@workflow W running\n=== t.md\n@task OLD todo");
        fixture.files.0.iter().for_each(|(name, text)| fs::write(root.join(name), text).unwrap());
        let (task, workflow) = (root.join("t.md"), root.join("w.md"));
        let editor = SavesMeanwhile { paths: vec![task.clone(), workflow.clone()], once: Once::new() };

        follow_save(&editor, &task, true).unwrap();

        assert_eq!(fs::read_to_string(workflow).unwrap(), fixture.files.0["w.md"].replace("OLD", "NEW"));
    }
}
