//! Claims work and starts it, from wherever it stands, in one write.

use std::path::{Path, PathBuf};

use super::claim::{ClaimAction, Claimed, claim};
use super::scaffold::{self, NewItem};
use super::{Request, Transaction, make_move};
use crate::engine::claims::DEFAULT_SECONDS;
use crate::index::NoteFile;
use crate::model::{Kind, Move, Reason, Refusal, Status, Trigger};

const HOLD: ClaimAction = ClaimAction::Hold { seconds: DEFAULT_SECONDS };

/// Work that the caller has started already only has its claim renewed.
pub fn start(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Claimed, Refusal> {
    // The key belongs to one event, that of the claim.
    let on_the_way = Request { key: None, ..request.clone() };
    let claimed = claim(transaction, path, HOLD, request)?;
    if claimed.note.replayed {
        return Ok(claimed);
    }
    let (group, _) = transaction.subject(path)?;
    let ready = group.workflow().filter(|workflow| workflow.note.status() == Some(Status::Ready));
    if let Some(workflow) = ready.map(|workflow| workflow.path.to_path_buf()) {
        make_move(transaction, &workflow, &Move::to(Status::Running), &Request::by(request.actor.clone()))?;
    }
    advance_to_work(transaction, path, &on_the_way)?;
    let file = transaction.note(path)?;
    if !matches!(file.note.status(), Some(Status::Running | Status::Work)) {
        let message =
            format!("`{}` cannot be started from where it stands. Read it with `get_context`.", file.id());
        return Err(Refusal::new(Reason::InvalidTransition, message));
    }
    Claimed::of(transaction, path, false)
}

/// The item stays, claimed, where its schema asks for notes first: they cannot be written before it exists.
pub fn start_new_item(
    transaction: &mut Transaction,
    folder: &Path,
    item: &NewItem,
    request: &Request,
) -> Result<(PathBuf, Claimed), Refusal> {
    let created = scaffold::create_once(transaction, request, |transaction| {
        scaffold::add_item(transaction, folder, item, &request.actor)
    })?;
    let (path, request) = (created.path, Request { key: None, ..request.clone() });
    if created.note.replayed {
        return Ok((path.clone(), Claimed::of(transaction, &path, true)?));
    }
    claim(transaction, &path, HOLD, &request)?;
    match advance_to_work(transaction, &path, &request) {
        Err(refusal) if refusal.code != Reason::MissingNotes => Err(refusal),
        _ => Ok((path.clone(), Claimed::of(transaction, &path, false)?)),
    }
}

pub(super) fn advance_to_work(
    transaction: &mut Transaction,
    path: &Path,
    request: &Request,
) -> Result<(), Refusal> {
    while let Some(step) = step_to_work(transaction.note(path)?) {
        make_move(transaction, path, &step, request)?;
    }
    Ok(())
}

/// `None` once work on it is under way, and where no move leads there.
fn step_to_work(file: &NoteFile) -> Option<Move> {
    Some(match (file.note.kind?, file.note.status()?) {
        (Kind::Item, Status::Queue) => Move::by(Trigger::Start),
        (Kind::Task, Status::Todo | Status::Failed) => Move::to(Status::Ready),
        (Kind::Task, Status::Ready) => Move::to(Status::Claimed),
        (Kind::Task, Status::Claimed | Status::Blocked) => Move::to(Status::Running),
        _ => return None,
    })
}
