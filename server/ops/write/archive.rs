//! Setting and clearing the mark of an archived workflow or item. No approval covers it, and no file moves.

use std::path::Path;

use crate::engine::archive::require_archivable;
use crate::model::{ARCHIVED, Refusal, UNARCHIVED};
use crate::note::{Change, Details, Key};
use crate::ops::write::{Moved, Request, Transaction};

pub fn archive(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Moved, Refusal> {
    let (group, file) = transaction.subject(path)?;
    require_archivable(&group, file)?;
    if file.note.metadata.archived {
        return Ok(Moved::of(transaction, path)?.with_change("already archived"));
    }
    Ok(set_mark(transaction, path, true, request)?.with_change("archived"))
}

/// It also clears a mark that does not count.
pub fn unarchive(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Moved, Refusal> {
    let (_, file) = transaction.subject(path)?;
    file.require_own_mark()?;
    if !file.note.metadata.archived {
        return Ok(Moved::of(transaction, path)?.with_change("not archived"));
    }
    Ok(set_mark(transaction, path, false, request)?.with_change("taken out of the archive"))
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
