//! Hands work to the user for review, from wherever it stands, in one write.

use std::path::Path;

use super::sections::{Placement, write_section};
use super::{Moved, Request, Transaction, make_move};
use crate::index::NoteFile;
use crate::model::{Kind, Move, Refusal, Status, Trigger};

const EVIDENCE: &str = "evidence";

/// Work that waits already is withdrawn first, so that the new submission replaces the old.
pub fn submit(
    transaction: &mut Transaction,
    path: &Path,
    evidence: Option<&str>,
    request: &Request,
) -> Result<Moved, Refusal> {
    let (_, file) = transaction.subject(path)?;
    if !file.note.is_work() {
        return Err(Refusal::invalid(format!("`{}` is not a task or an item.", file.name())));
    }
    let from = file.note.status();
    let request = Request { is_submission: true, ..request.clone() };
    // The summary, the key and the expected time belong to one event each.
    let on_the_way = Request { summary: None, key: None, expected_updated_at: None, ..request.clone() };
    Refusal::if_stale(request.is_stale(file))?;
    if from == Some(Status::Review) {
        let reason = Some("Replaced by a new submission.".to_owned());
        make_move(transaction, path, &Move::Reject, &Request { reason, ..on_the_way.clone() })?;
    }
    while let Some(step) = step_to_work(transaction.note(path)?) {
        make_move(transaction, path, &step, &on_the_way)?;
    }
    if let Some(text) = evidence {
        write_section(transaction, path, EVIDENCE, text, Placement::Replace, &on_the_way)?;
    }
    let is_item = transaction.note(path)?.note.is(Kind::Item);
    let hand_in = if is_item { Move::by(Trigger::Start) } else { Move::to(Status::Review) };
    let moved = make_move(transaction, path, &hand_in, &Request { expected_updated_at: None, ..request })?;
    Ok(Moved { from, ..moved })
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
