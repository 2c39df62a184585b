//! The user sets a workflow's mode, which is also their approval of it.

use std::path::Path;

use super::event::log;
use crate::model::{EventKind, Gate, Kind, Mode, Reason, Refusal};
use crate::note::{Change, Detail, Details, Key};
use crate::ops::write::{Moved, Request, Transaction};

/// Naming the mode that is written already approves it, as after someone else has typed it.
pub fn set_mode(
    transaction: &mut Transaction,
    path: &Path,
    mode: Mode,
    request: &Request,
) -> Result<Moved, Refusal> {
    let (group, file) = transaction.subject(path)?;
    if !file.note.is(Kind::Workflow) {
        return Err(Refusal::invalid("Only a workflow has a mode."));
    }
    if !request.actor.is_user() {
        let message = "Only the user can set a mode, with `agent-notes edit --mode` at a terminal.";
        return Err(Refusal::new(Reason::UserApprovalRequired, message));
    }
    Refusal::if_stale(request.is_stale(file))?;
    let before = group.policy(file).mode;
    // The latest approval in any of the workflow's notes says which mode is in force.
    let at = transaction.stamp_after(group.members.iter().map(|member| &member.note));
    let details = Details { gate: Some(Gate::Change), mode: Some(mode), ..Details::default() };
    let mut event = request.event(EventKind::ChangeApproved.name(), file, at, None, details);
    // It covers no content, so that a change to the plan still waits.
    event.add(Detail::Covers(Vec::new()));
    transaction.change(path, &[Change::set(Key::ApprovalMode, mode.name())])?;
    log(transaction, path, event)?;
    let change = if before == mode {
        format!("approved the mode `{mode}`")
    } else {
        format!("changed the mode from `{before}` to `{mode}`")
    };
    Ok(Moved::of(transaction, path)?.with_change(change))
}
