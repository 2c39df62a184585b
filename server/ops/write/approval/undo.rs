//! Takes back the user's last decision. The log only grows.

use std::path::Path;

use super::event::log;
use super::put_back::put_back;
use crate::engine::{Decision, decision_to_undo};
use crate::model::time::spell_time;
use crate::model::{EventKind, Gate, Kind, Refusal, Subject};
use crate::note::{Change, Coverage, Covers, Detail, Details, Key};
use crate::ops::show::card::Rejection;
use crate::ops::write::{Moved, Request, Transaction, mirror};

pub fn undo(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Moved, Refusal> {
    let (group, file) = transaction.subject(path)?;
    Refusal::if_stale(request.is_stale(file))?;
    let (decided, at) = decision_to_undo(&group, file, &request.actor)?;
    let (decision, kind) = (decided.note.log[at].clone(), decided.note.kind.unwrap_or(Kind::Task));
    let before = decided.note.log[..at]
        .iter()
        .rev()
        .filter(|event| event.is_state_event)
        .find_map(|event| event.status);
    let back_to = before.or(kind.first()).filter(|_| decision.is_state_event);
    let decided = decided.path.to_path_buf();
    transaction.open_file(&decided, None)?;

    if decision.is(EventKind::ChangeRejected)
        && let Some(subject) = decision.details.gate.and_then(Gate::subject)
    {
        let rejected = rejected_state(transaction, &decided, subject, at)?;
        put_back(transaction, &decided, subject, &rejected, request)?;
    }
    let file = transaction.note(&decided)?;
    let details = Details { gate: decision.details.gate, from: decision.status, ..Details::default() };
    let mut event = request.event(
        EventKind::DecisionWithdrawn.name(),
        file,
        transaction.stamp(&file.note),
        back_to,
        details,
    );
    event.add(Detail::Withdraws(decision.at.map(spell_time)));
    if let Some(status) = back_to {
        let mut changes = vec![Change::set(Key::status_of(kind), status.name())];
        if kind == Kind::Item {
            let label = Decision::advance(kind, status, status).label(&file.settings.config.labels, None);
            changes.push(Change::set(Key::StatusLabel, label));
        }
        transaction.change(&decided, &changes)?;
    }
    log(transaction, &decided, event)?;
    mirror::follow_move(transaction, &decided)?;
    let is_approval = decision.kind.is_some_and(EventKind::is_approval);
    let what = if is_approval { "approval" } else { "rejection" };
    let moved = Moved {
        from: decision.status.filter(|_| back_to.is_some()),
        withdrawn_rejection: (!is_approval).then(|| Rejection::from(&decision)),
        ..Moved::of(transaction, path)?
    };
    Ok(moved.with_change(format!("took back the {what}")))
}

/// The notes as they are, with what the rejection at this place in the log took out of them.
fn rejected_state(
    transaction: &Transaction,
    decided: &Path,
    subject: Subject,
    at: usize,
) -> Result<Coverage, Refusal> {
    let (group, file) = transaction.find(decided)?;
    let details =
        transaction.document(decided)?.events().into_iter().nth(at).and_then(|(_, event)| event.details);
    let rejected = Covers::read(&details.unwrap_or_default()["rejected"].to_string());
    // Putting the rejected text back must not write over a later edit.
    let is_edited = |id: &str| {
        group.changes().iter().any(|change| change.decided.is_same(file) && change.difference.id == id)
    };
    Refusal::if_stale(rejected.entries.iter().any(|entry| is_edited(&entry.id)))?;
    Ok(rejected.applied_to(group.coverage(
        file,
        subject,
        file.approved(subject).map(|approved| &*approved.coverage),
    )))
}
