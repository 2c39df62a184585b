//! Setting and clearing the mark of an archived workflow or item. No approval covers it, and no file moves.

use std::path::Path;

use crate::engine::archive::{following, require_archivable};
use crate::model::wording::list;
use crate::model::{ARCHIVED, Refusal, UNARCHIVED};
use crate::note::{Change, Details, Key};
use crate::ops::write::{Moved, Request, Transaction};

pub fn archive(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Moved, Refusal> {
    let (group, file) = transaction.subject(path)?;
    require_archivable(&group, file)?;
    if file.note.metadata.archived {
        return Ok(Moved::of(transaction, path)?.with_change("already archived"));
    }
    set_marks(transaction, path, true, request)
}

/// It also clears a mark that does not count.
pub fn unarchive(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Moved, Refusal> {
    let (_, file) = transaction.subject(path)?;
    file.require_own_mark()?;
    if !file.note.metadata.archived {
        return Ok(Moved::of(transaction, path)?.with_change("not archived"));
    }
    set_marks(transaction, path, false, request)
}

fn set_marks(
    transaction: &mut Transaction,
    path: &Path,
    is_archived: bool,
    request: &Request,
) -> Result<Moved, Refusal> {
    let (group, file) = transaction.find(path)?;
    let children: Vec<_> = following(&group, file, is_archived)
        .iter()
        .map(|child| (child.id().to_owned(), child.path.clone()))
        .collect();
    let moved = set_mark(transaction, path, is_archived, request)?;
    for (_, child) in &children {
        transaction.open_unchanged(child)?;
        set_mark(transaction, child, is_archived, &Request::by(request.actor.clone()))?;
    }
    let change = if is_archived { "archived" } else { "taken out of the archive" };
    if children.is_empty() {
        return Ok(moved.with_change(change));
    }
    Ok(moved.with_change(format!("{change}, with {}", list(children.iter().map(|(id, _)| id), "and"))))
}

fn set_mark(
    transaction: &mut Transaction,
    path: &Path,
    is_archived: bool,
    request: &Request,
) -> Result<Moved, Refusal> {
    let file = transaction.note(path)?;
    Refusal::if_stale(request.is_stale(file))?;
    let at = transaction.stamp(&file.note);
    let kind = if is_archived { ARCHIVED } else { UNARCHIVED };
    let changes = [
        Change::set(Key::Archived, is_archived),
        Change::set(Key::UpdatedAt, at.as_str()),
        Change::Log(request.event(kind, file, at, None, Details::default())),
    ];
    transaction.change(path, &changes)?;
    Moved::of(transaction, path)
}
