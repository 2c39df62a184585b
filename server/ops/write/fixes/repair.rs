//! The two ways out of a status that the log does not vouch for: going back to the log, or accepting the status.

use std::path::Path;

use super::command::apply;
use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::{Actor, EventKind, Kind, Reason, Refusal, Status};
use crate::note::{Change, Details, Key};
use crate::ops::write::{Moved, Request, Transaction, mirror};
use crate::rules::{self, FixAction, FixCommand};

/// Keeps what the file says.
pub fn accept(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Moved, Refusal> {
    let offered = offered(transaction, path, request)?;
    let is_unrecorded_move = |fix: &&FixCommand| matches!(fix, FixCommand::Redo(..));
    let repair = offered.iter().find(|fix| **fix == FixCommand::Repair);
    let fix = repair.or_else(|| offered.iter().find(is_unrecorded_move));
    apply(transaction, path, fix.ok_or_else(|| nothing_to_repair(transaction, path, &offered))?, request)
}

/// Goes back to the last status that was legally reached, or reopens a workflow that an agent cancelled.
pub fn restore(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Moved, Refusal> {
    let offered = offered(transaction, path, request)?;
    if offered.contains(&FixCommand::ApplyLog) {
        return apply(transaction, path, &FixCommand::ApplyLog, request);
    }
    let (group, file) = transaction.subject(path)?;
    let (Some(kind), Some(audit)) = (file.note.kind, group.audit(file)) else {
        return Err(nothing_to_repair(transaction, path, &offered));
    };
    let status = before_cancel_by_agent(&group, file).unwrap_or(audit.last_legal);
    if file.note.status() == Some(status) && status == audit.recorded {
        return Err(nothing_to_repair(transaction, path, &offered));
    }
    transaction.change(path, &[Change::set(Key::status_of(kind), status.name())])?;
    if status == audit.recorded {
        mirror::follow_move(transaction, path)?;
    } else {
        log_repair(transaction, path)?;
    }
    Ok(Moved::of(transaction, path)?.with_change(format!("restored {status}")))
}

fn before_cancel_by_agent(group: &Group, file: &NoteFile) -> Option<Status> {
    let (at, before) = group.audit(file).filter(|audit| audit.last_legal == Status::Cancelled)?.last?;
    (file.note.is(Kind::Workflow) && !file.note.log[at].actor.is_user()).then_some(before)
}

/// The fixes that an editor would offer on the note.
fn offered(transaction: &Transaction, path: &Path, request: &Request) -> Result<Vec<FixCommand>, Refusal> {
    if !request.actor.is_user() {
        let message =
            "Only the user can repair a note, in their editor or with `agent-notes repair` at a terminal.";
        return Err(Refusal::new(Reason::UserApprovalRequired, message));
    }
    let (group, file) = transaction.find(path)?;
    let own = rules::check(&group).into_iter().filter(|found| found.file.is_same(file));
    let commands = own.flat_map(|found| found.fixes).filter_map(|fix| match fix.action {
        FixAction::Command(command) => Some(command),
        _ => None,
    });
    Ok(commands.collect())
}

fn nothing_to_repair(transaction: &Transaction, path: &Path, offered: &[FixCommand]) -> Refusal {
    if let Err(refusal) = transaction.subject(path) {
        return refusal;
    }
    let message = match offered.contains(&FixCommand::Sign) {
        true => {
            "Its approval only lacks a signature. Use `agent-notes sign` if it is yours, and `agent-notes undo` if not."
        }
        false => {
            "Its status and its log agree, so there is nothing to repair. `agent-notes check` lists any other fault."
        }
    };
    Refusal::new(Reason::InvalidTransition, message)
}

/// Logs that the user accepts the note's present status.
pub(super) fn log_repair(transaction: &mut Transaction, path: &Path) -> Result<(), Refusal> {
    let (group, file) = transaction.subject(path)?;
    let at = transaction.stamp(&file.note);
    let details = Details { from: group.audit(file).map(|audit| audit.recorded), ..Details::default() };
    let kind = EventKind::StateRepaired.name();
    let event = Request::by(Actor::User).event(kind, file, at.clone(), file.note.status(), details);
    transaction.change(path, &[Change::set(Key::UpdatedAt, at), Change::Log(event)])?;
    mirror::follow_move(transaction, path)
}
