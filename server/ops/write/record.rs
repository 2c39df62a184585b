//! What a decision changes in its note: the values, and the event.

use serde_json::Value;

use crate::engine::{Decision, Group};
use crate::index::NoteFile;
use crate::model::{EventKind, Gate, Kind, Mode, Refusal, Status};
use crate::note::{Change, CodeState, Detail, Details, Key, RareDetails};
use crate::ops::show::code::CodeReading;
use crate::ops::write::approval::attach_covers;
use crate::ops::write::{Request, Transaction};

/// The changes of a move that someone asked for.
pub(super) fn changes_in_group(
    transaction: &Transaction,
    group: &Group,
    file: &NoteFile,
    decision: &Decision,
    request: &Request,
    mut details: Details,
) -> Result<Vec<Change>, Refusal> {
    details.from_illegal = group.has_illegal_status(file);
    let code = code_to_record(file, decision, request);
    details.code = code.clone().and_then(Result::ok).map(Box::new);
    let code_problem = code.and_then(Result::err).map(Into::into);
    let leases = file.leases_for(decision, transaction.now);
    details.rare = RareDetails { leases, code_problem, ..details.rare().clone() }.boxed();
    let policy = group.policy(file);
    if file.note.is(Kind::Item) {
        details.mode = policy.required().contains(Gate::Review).then_some(Mode::Review);
        details.gate = (request.is_submission && decision.to == Status::Review).then_some(Gate::Review);
    } else {
        // Approving a plan accepts its mode too.
        let accepts_mode =
            decision.gate == Some(Gate::Plan) && decision.event.is_approval() && request.actor.is_user();
        details.mode = file.note.metadata.mode.filter(|_| accepts_mode).or(Some(policy.mode));
    }
    // The audit compares the times of work with those of its plan and its dependencies.
    let mut earlier = vec![file];
    if let Some(node) = group.node_of(file) {
        earlier.extend(group.workflow());
        earlier.extend(group.dependencies(node).into_iter().filter_map(|id| group.node(id)?.file));
    }
    let mut changes = changes(
        file,
        decision,
        request,
        transaction.stamp_after(earlier.iter().map(|file| &file.note)),
        details,
    );
    let required = decision.gate.filter(|gate| request.actor.is_user() && policy.required().contains(*gate));
    if let Some(subject) = required.and_then(Gate::subject)
        && let Some(Change::Log(event)) = changes.last_mut()
    {
        attach_covers(event, transaction, file, subject, &group.coverage(file, subject, None))?;
    }
    if decision.event == EventKind::GateApproved
        && let Some(Change::Log(event)) = changes.last_mut()
    {
        request.attach_code_change(event, file.note.submitted_code());
    }
    if let (Some(result), Some(Change::Log(event))) = (&request.result, changes.last_mut()) {
        event.add(Detail::Result(result.clone()));
    }
    Ok(changes)
}

/// A task or an item records the caller's code when work on it begins, and when the work is handed in.
fn code_to_record(file: &NoteFile, decision: &Decision, request: &Request) -> Option<CodeReading> {
    let code = request.code.clone().filter(|_| file.note.is_work())?;
    match (decision.from, decision.to) {
        (_, Status::Running) | (Status::Queue, Status::Work) => {
            Some(code.map(|code| CodeState { uncommitted: None, same_code_as: Vec::new(), ..code }))
        }
        // Where no review is required, the work that waits for this still needs its commit.
        (Status::Running, Status::Review | Status::Verified)
        | (Status::Work, Status::Review | Status::Terminal) => Some(code),
        (Status::Queue, Status::Terminal) if !file.check_commands().is_empty() => Some(code),
        _ => None,
    }
}

pub(super) fn changes(
    file: &NoteFile,
    decision: &Decision,
    request: &Request,
    at: String,
    details: Details,
) -> Vec<Change> {
    let kind = file.note.kind.unwrap_or(Kind::Task);
    let mut changes =
        vec![Change::set(Key::status_of(kind), decision.to.name()), Change::set(Key::UpdatedAt, at.as_str())];
    // An item keeps its claim in review, but one that was submitted must be free to come back as rework.
    let is_handed_over = request.is_submission && decision.to == Status::Review;
    if file.note.metadata.claim_expires.is_some() && (!kind.keeps_claim(decision.to) || is_handed_over) {
        changes.extend([Key::Owner, Key::ClaimExpiresAt].map(|key| Change::set(key, Value::Null)));
        changes.extend(
            file.note.metadata.claim_server.as_ref().map(|_| Change::set(Key::ClaimServer, Value::Null)),
        );
    }
    if file.note.metadata.dropped && !details.dropped {
        changes.push(Change::set(Key::Dropped, false));
    }
    if file.note.metadata.archived {
        changes.push(Change::set(Key::Archived, false));
    }
    if kind == Kind::Item {
        changes.extend(item_changes(file, decision));
    }
    let details = Details {
        trigger: decision.trigger,
        cascade: decision.is_cascade,
        gate: decision.gate.or(details.gate),
        from: Some(decision.from),
        ..details
    };
    changes.push(Change::Log(request.event(decision.event.name(), file, at, Some(decision.to), details)));
    changes
}

fn item_changes(file: &NoteFile, decision: &Decision) -> Vec<Change> {
    let item = &file.note.metadata;
    let label = decision.label(&file.settings.config.labels, item.previous_label.as_deref());
    let blocks = decision.to == Status::Blocked;
    let mut changes = Vec::new();
    let mut set = |key, old: Option<&str>, new: Option<&str>| {
        if old != new {
            changes.push(Change::set(key, new));
        }
    };
    set(Key::StatusLabel, item.label.as_deref(), label.as_deref());
    set(Key::PreviousRole, item.previous_role.map(Status::name), blocks.then(|| decision.from.name()));
    set(Key::PreviousLabel, item.previous_label.as_deref(), item.label.as_deref().filter(|_| blocks));
    changes
}
