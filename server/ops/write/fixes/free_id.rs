//! Gives one of two notes with the same id another.

use std::path::Path;

use super::shared::{gone, open_workflow_of};
use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::names::free_id;
use crate::model::{Kind, Refusal};
use crate::note::{Change, Key, Pointer};
use crate::ops::write::{Transaction, mirror};

pub fn give(transaction: &mut Transaction, path: &Path) -> Result<(), Refusal> {
    let (group, file) = transaction.find(path)?;
    let kind = file.note.kind.ok_or_else(gone)?;
    let new_id = unused_id(&group, file, kind);
    let other = group.of_kind(kind).find(|other| other.id() == file.id() && !other.is_same(file));
    let other = other.ok_or_else(gone)?.path.clone();
    let has_mirror = kind == Kind::Task && group.workflow().is_some();

    let mentions = transaction.document(path)?.mentions(file.id());
    let mut changes: Vec<_> =
        mentions.into_iter().rev().map(|span| Change::Splice(span, new_id.clone())).collect();
    changes.push(Change::set(Key::Id, new_id));
    changes.extend(transaction.new_updated_at(path)?);
    transaction.change(path, &changes)?;
    // The mirror on disk never gets an id that is not saved.
    if !has_mirror || transaction.is_in_buffer(path) {
        return Ok(());
    }

    let workflow_path = open_workflow_of(transaction, path)?;
    let (group, other) = transaction.find(&other)?;
    let workflow = transaction.note(&workflow_path)?;
    let mut changes = keep_one_entry(workflow, other);
    if group.vouches_for(other) {
        changes.extend(mirror::changes(workflow, other, true));
    }
    changes.extend(mirror::changes(workflow, transaction.note(path)?, true));
    mirror::edit(transaction, &workflow_path, changes)
}

fn unused_id(group: &Group, file: &NoteFile, kind: Kind) -> String {
    let workflows = group.index.files_in(&file.settings.folder).filter(|other| other.note.is(Kind::Workflow));
    let of_notes = group.members.iter().copied().chain(workflows).map(NoteFile::id);
    free_id(kind, of_notes.chain(group.nodes.iter().map(|node| node.id())))
}

/// Leaves one entry with the old id, and makes it describe `task`, which now has that id alone.
fn keep_one_entry(workflow: &NoteFile, task: &NoteFile) -> Vec<Change> {
    let mut entries =
        workflow.note.tasks.iter().enumerate().filter(|(_, entry)| entry.id.as_str() == task.id());
    let Some((_, first)) = entries.next() else { return Vec::new() };
    let mut changes: Vec<_> =
        entries.rev().map(|(index, _)| Change::Remove(Key::Tasks.into(), index)).collect();
    if first.file.as_ref().is_some_and(|link| !task.is_named_by(link.as_str())) {
        let set =
            |key, value: &str| Change::Set(Pointer { entry: Some(task.id().to_owned()), key }, value.into());
        changes.push(set(Key::File, &workflow.settings.link_to(&task.path)));
        changes.push(set(Key::Title, &task.note.node.title));
    }
    changes
}
