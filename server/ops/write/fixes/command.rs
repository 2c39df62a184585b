//! Carries out a `FixCommand`.

use std::path::Path;

use super::free_id;
use super::repair::log_repair;
use super::shared::{gone, open_workflow_of};
use crate::model::paths::name_of;
use crate::model::{Actor, Kind, Move, Reason, Refusal, Status};
use crate::note::{Change, Key};
use crate::ops::write::approval::{approving_own_changes, confirm, undo};
use crate::ops::write::scaffold::{
    NewTask, {self},
};
use crate::ops::write::{Moved, Request, Transaction, make_move, mirror};
use crate::rules::{
    FixAction, FixCommand, {self},
};

/// Applies a fix for the user, provided that the rules still offer it.
pub fn apply(
    transaction: &mut Transaction,
    path: &Path,
    command: &FixCommand,
    request: &Request,
) -> Result<Moved, Refusal> {
    require_offered(transaction, path, command)?;
    let status = transaction.note(path)?.note.node.status.value.clone();
    let change = match command {
        FixCommand::Redo(from, moves) => return redo(transaction, path, *from, moves, request),
        FixCommand::Sign => return confirm(transaction, path, request),
        FixCommand::Undo => return undo(transaction, path, request),
        FixCommand::ApplyLog => apply_log(transaction, path).map(|()| "applied the logged move".to_owned()),
        FixCommand::Repair => {
            log_repair(transaction, path).map(|()| format!("accepted {status} as a repair"))
        }
        FixCommand::SyncMirror(id) => {
            sync_mirror(transaction, path, id).map(|()| format!("updated the mirror from {id}"))
        }
        FixCommand::CreateTask(id) => approving_own_changes(transaction, path, &Actor::User, |transaction| {
            create_task(transaction, path, id)
        })
        .map(|()| format!("created the task {id}")),
        FixCommand::FreeId => free_id::give(transaction, path).map(|()| "gave the note this id".to_owned()),
        FixCommand::RestoreEvents => {
            restore_events(transaction, path).map(|()| "put the events back".to_owned())
        }
        FixCommand::Edit(title, offset) => edit(transaction, path, title, *offset).map(|()| title.clone()),
        // Nothing is written for it: the language server forgets what it saw.
        FixCommand::ForgetEvents => Err(gone()),
    }?;
    Ok(Moved::of(transaction, path)?.with_change(change))
}

fn require_offered(transaction: &Transaction, path: &Path, command: &FixCommand) -> Result<(), Refusal> {
    if matches!(command, FixCommand::RestoreEvents | FixCommand::Edit(..)) {
        return Ok(());
    }
    let (group, file) = transaction.find(path)?;
    let wanted = FixAction::from(command.clone());
    let diagnostics = rules::check(&group);
    let mut offered =
        diagnostics.iter().filter(|found| found.file.is_same(file)).flat_map(|found| &found.fixes);
    if offered.any(|fix| fix.action == wanted) { Ok(()) } else { Err(gone()) }
}

fn status_change(transaction: &Transaction, path: &Path, status: Status) -> Result<Change, Refusal> {
    let kind = transaction.note(path)?.note.kind.ok_or_else(gone)?;
    Ok(Change::set(Key::status_of(kind), status.name()))
}

fn redo(
    transaction: &mut Transaction,
    path: &Path,
    from: Status,
    moves: &[Move],
    request: &Request,
) -> Result<Moved, Refusal> {
    let go_back = status_change(transaction, path, from)?;
    transaction.change(path, &[go_back])?;
    // What the user saw was the typed status, which has just been taken back.
    let request = &Request {
        code: request.code.clone(),
        reviewed: request.reviewed.clone(),
        ..Request::by(Actor::User)
    };
    let mut last = Err(gone());
    for action in moves {
        last = Ok(make_move(transaction, path, action, request)?);
    }
    last.map(|moved| Moved { from: Some(from), ..moved })
}

fn edit(transaction: &mut Transaction, path: &Path, title: &str, offset: usize) -> Result<(), Refusal> {
    let (group, file) = transaction.find(path)?;
    let diagnostics = rules::check(&group).into_iter();
    let here = diagnostics.filter(|found| found.file.is_same(file) && found.span.start() == offset);
    let fix = here.flat_map(|found| found.fixes).find(|fix| fix.title == title).ok_or_else(gone)?;
    let changes = super::changes_of(&fix.action, &transaction.document(path)?, file).ok_or_else(gone)?;
    transaction.change(path, &changes)
}

fn restore_events(transaction: &mut Transaction, path: &Path) -> Result<(), Refusal> {
    let restored = transaction.surface.restored(path, transaction.document(path)?.text)?;
    transaction.replace(path, &restored)?;
    let (group, file) = transaction.find(path)?;
    if group.vouches_for(file) { mirror::follow_move(transaction, path) } else { Ok(()) }
}

fn apply_log(transaction: &mut Transaction, path: &Path) -> Result<(), Refusal> {
    let (group, file) = transaction.subject(path)?;
    let recorded = group.audit(file).ok_or_else(gone)?.recorded;
    let changes = [
        Change::set(Key::UpdatedAt, transaction.stamp(&file.note)),
        status_change(transaction, path, recorded)?,
    ];
    transaction.change(path, &changes)?;
    mirror::follow_move(transaction, path)
}

fn sync_mirror(transaction: &mut Transaction, path: &Path, id: &str) -> Result<(), Refusal> {
    let group = transaction.find(path)?.0;
    let task = group.node(id).and_then(|node| node.file).ok_or_else(gone)?.path.clone();
    if transaction.is_in_buffer(&task) {
        return Err(Refusal::new(
            Reason::Stale,
            format!("Save `{}` first. The mirror follows it.", name_of(&task)),
        ));
    }
    open_workflow_of(transaction, path)?;
    mirror::sync(transaction, &task, true)
}

fn create_task(transaction: &mut Transaction, path: &Path, id: &str) -> Result<(), Refusal> {
    let entry = transaction.find(path)?.0.node(id).and_then(|node| node.mirror);
    let status = entry.and_then(|entry| Kind::Task.status(entry.status.as_str())).unwrap_or(Status::Todo);
    let task = match entry {
        Some(entry) => NewTask::from(entry),
        None => NewTask { id: Some(id.to_owned()), title: id.to_owned(), ..NewTask::default() },
    };
    let workflow = open_workflow_of(transaction, path)?;
    let created = scaffold::write_task(transaction, &workflow, id, &task, status)?;
    // The new note has no log that could lead to a later status, so the user vouches for it.
    if status != Status::Todo {
        log_repair(transaction, &created)?;
    }
    Ok(())
}
