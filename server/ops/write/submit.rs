//! Hands work to the user for review, from wherever it stands, in one write.

use std::path::Path;

use super::sections::{Placement, Sections, write_section, write_sections};
use super::start::advance_to_work;
use super::{Moved, Request, Transaction, make_move};
use crate::model::{Actor, Kind, Move, REPLACED, Refusal, Status, Trigger};

const EVIDENCE: &str = "evidence";

/// Work that waits already is withdrawn first, so that the new submission replaces the old.
pub fn submit(
    transaction: &mut Transaction,
    path: &Path,
    evidence: Option<&str>,
    notes: &Sections,
    request: &Request,
) -> Result<Moved, Refusal> {
    let (_, file) = transaction.subject(path)?;
    if !file.note.is_work() {
        return Err(Refusal::invalid(format!("`{}` is not a task or an item.", file.name())));
    }
    if request.earlier_run(transaction, &file.note).is_some() {
        return Ok(Moved { replayed: true, ..Moved::of(transaction, path)? });
    }
    let from = file.note.status();
    let request = Request { is_submission: true, ..request.clone() };
    // The summary, the key and the expected time belong to one event each.
    let on_the_way = Request { summary: None, key: None, expected_updated_at: None, ..request.clone() };
    Refusal::if_stale(request.is_stale(file))?;
    if from == Some(Status::Review) {
        let reason = Some(REPLACED.to_owned());
        make_move(transaction, path, &Move::Reject, &Request { reason, ..on_the_way.clone() })?;
    }
    write_sections(transaction, path, notes, &on_the_way)?;
    advance_to_work(transaction, path, &on_the_way)?;
    if let Some(text) = evidence {
        write_section(transaction, path, EVIDENCE, text, Placement::Replace, &on_the_way)?;
    }
    let is_item = transaction.note(path)?.note.is(Kind::Item);
    let hand_in = if is_item { Move::by(Trigger::Start) } else { Move::to(Status::Review) };
    let moved = make_move(transaction, path, &hand_in, &Request { expected_updated_at: None, ..request })?;
    Ok(Moved { from, ..moved })
}

/// Sends a plan to the user, also after a rejection. One that waits, or is approved, stays: a change to it waits by itself.
pub fn submit_plan(transaction: &mut Transaction, workflow: &Path, actor: &Actor) -> Result<Moved, Refusal> {
    let (_, file) = transaction.subject(workflow)?;
    let from = file.note.status();
    let way: &[Status] = match from {
        Some(Status::Draft) => &[Status::AwaitingPlanApproval],
        Some(Status::Blocked | Status::Failed) => &[Status::Draft, Status::AwaitingPlanApproval],
        _ => return Moved::of(transaction, workflow),
    };
    for status in way {
        make_move(transaction, workflow, &Move::to(*status), &Request::by(actor.clone()))?;
    }
    Ok(Moved { from, ..Moved::of(transaction, workflow)? })
}
