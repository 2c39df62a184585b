//! Advance, approve and reject, with what follows from them: the event, the mirror and the cascades.

use std::path::Path;

use jiff::Timestamp;

use crate::engine::free_work::unblocked_by;
use crate::engine::{Cause, Decision, Group};
use crate::model::{Gate, Kind, Move, Refusal};
use crate::ops::write::{
    Moved, Request, Transaction, approval, cascade, close, limits, logs, mirror, record,
};

pub fn make_move(
    transaction: &mut Transaction,
    path: &Path,
    action: &Move,
    request: &Request,
) -> Result<Moved, Refusal> {
    transaction.read_leases(path)?;
    if let Some(later) = request.reviewed.as_ref().and_then(|reviewed| reviewed.later.clone()) {
        transaction.index.branches.entry(path.into()).or_default().later = Some(later);
    }
    let (group, file) = transaction.subject(path)?;
    if let Some(event) = request.earlier_run(transaction, &file.note) {
        let from = event.details.from;
        if group.vouches_for(file) {
            // The first run may have been killed, and the mirror edited before its write could be finished.
            mirror::follow_move(transaction, path)?;
        }
        return Ok(Moved { from, replayed: true, ..Moved::of(transaction, path)? });
    }
    let mut conditions = request.conditions(&group, file, transaction.now)?;
    conditions.stale = if matches!(action, Move::Advance(_)) {
        request.is_stale(file)
    } else {
        request.is_stale_in(&group, file)
    };
    let decision = conditions.decide(action, &request.actor)?;
    if decision.gate == Some(Gate::Change) {
        return approval::decide_change(transaction, path, decision.event, request);
    }
    if decision.gate == Some(Gate::Close) {
        return close::close(transaction, path, request);
    }
    if file.note.is_dropped() {
        return approval::approving_own_changes(transaction, path, &request.actor, |transaction| {
            write_move(transaction, path, decision, request)
        });
    }
    write_move(transaction, path, decision, request)
}

fn write_move(
    transaction: &mut Transaction,
    path: &Path,
    decision: Decision,
    request: &Request,
) -> Result<Moved, Refusal> {
    let (group, file) = transaction.find(path)?;
    let kind = file.note.kind;
    let changes = record::changes_in_group(
        transaction,
        &group,
        file,
        &decision,
        request,
        request.verdict(decision.event).into(),
    )?;
    transaction.change(path, &changes)?;
    if !request.actor.is_user() {
        transaction.keep_within(path, limits::NOTE_BYTES_FOR_AGENTS)?;
    }
    mirror::follow_move(transaction, path)?;
    logs::enter_last_event(transaction, path)?;
    let mut moved = Moved { from: Some(decision.from), ..Moved::of(transaction, path)? };
    moved.warnings.extend(transaction.note(path)?.doubt_about_evidence().map(str::to_owned));
    if kind == Some(Kind::Item) {
        let cascaded = cascade::follow(transaction, path, Cause::Moved(decision), &request.actor)?;
        moved.cascades = Some(cascaded.moved);
        moved.held_back = cascaded.held_back;
    }
    if matches!(kind, Some(Kind::Task | Kind::Item)) {
        moved.unblocked =
            Some(unblocked(&transaction.find(path)?.0, std::slice::from_ref(&moved), transaction.now));
    }
    Ok(moved)
}

pub(super) fn unblocked(group: &Group, moves: &[Moved], now: Timestamp) -> Vec<String> {
    let steps = moves.iter().chain(moves.iter().flat_map(|moved| moved.cascades.iter().flatten()));
    let ids =
        unblocked_by(group, &steps.filter_map(|step| Some((step.id.as_str(), step.from?))).collect(), now);
    ids.into_iter().map(str::to_owned).collect()
}
