//! Whether the user's last decision on a note can be taken back.

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::{Actor, EventKind, Gate, Kind, Reason, Refusal};
use crate::note::LogEntry;

/// The note whose log holds the decision, and its place there.
pub fn decision_to_undo<'a, 'f>(
    group: &Group<'a>,
    file: &'f NoteFile,
    actor: &Actor,
) -> Result<(&'f NoteFile, usize), Refusal>
where
    'a: 'f,
{
    if !actor.is_user() {
        let message = "Only the user can take a decision back, in their editor or with `agent-notes undo` at a terminal.";
        return Err(Refusal::new(Reason::UserApprovalRequired, message));
    }
    let last_of = |file: &'f NoteFile| file.note.decisions().next_back().map(|(at, event)| (file, at, event));
    // A decision on one task's change to the plan is in the workflow's log.
    let is_about_it = |event: &LogEntry| {
        event.details.rare().task.as_deref() == Some(file.id()) && file.note.is(Kind::Task)
    };
    let in_workflow = group.workflow().and_then(last_of).filter(|(.., event)| is_about_it(event));
    let last = last_of(file).into_iter().chain(in_workflow).max_by_key(|(.., event)| event.at);
    let Some((decided, at, _)) = last.filter(|(.., event)| event.actor.is_user()) else {
        let message = format!("The last decision on `{}` is not yours, or there is none.", file.id());
        return Err(Refusal::new(Reason::InvalidTransition, message));
    };
    if let Some(other) = built_on(group, decided, at) {
        let message =
            format!("`{}` has moved since that decision, so it stands. Block the work instead.", other.id());
        return Err(Refusal::new(Reason::InvalidTransition, message));
    }
    Ok((decided, at))
}

/// A note that has moved on the strength of a decision.
fn built_on<'a, 'f>(group: &Group<'a>, decided: &'f NoteFile, at: usize) -> Option<&'f NoteFile>
where
    'a: 'f,
{
    let decision = &decided.note.log[at];
    let is_step = |event: &LogEntry| event.is_state_event || event.is(EventKind::ClaimTaken);
    // Whatever an agent logs on a running command may be its output.
    let builds_on_it =
        |event: &LogEntry| is_step(event) || decided.note.is(Kind::Run) && !event.actor.is_user();
    if decided.note.log[at + 1..].iter().any(builds_on_it) {
        return Some(decided);
    }
    // It has opened nothing, and may not be the user's at all.
    if group.unsigned(decided).contains(&at) {
        return None;
    }
    if !group.vouches_for(decided) {
        return Some(decided);
    }
    let is_of_later_code = decision.details.code.is_some();
    if !decision.kind.is_some_and(EventKind::is_approval) || is_of_later_code {
        return None;
    }
    let rests_on_it = |other: &NoteFile| match decision.details.gate {
        Some(Gate::Plan | Gate::Change) => {
            let task = decision.details.rare().task.as_deref();
            other.note.is(Kind::Task) && task.is_none_or(|id| id == other.id())
        }
        _ if other.note.is(Kind::Workflow) => {
            decided.note.is(Kind::Task) && other.note.submission().is_some_and(|event| event.at > decision.at)
        }
        _ => {
            group.node_of(decided).is_some()
                && (other.note.node.dependency_ids().any(|id| id == decided.id())
                    || other.note.is(Kind::Item) && decided.note.node.parent_id() == Some(other.id()))
        }
    };
    let has_moved =
        |other: &NoteFile| other.note.log.iter().any(|event| is_step(event) && event.at >= decision.at);
    group
        .members
        .iter()
        .copied()
        .find(|other| !other.is_same(decided) && rests_on_it(other) && has_moved(other))
}

/// The note whose log holds the user's latest decision that still stands.
pub fn last_decided<'a>(files: impl Iterator<Item = &'a NoteFile>) -> Option<&'a NoteFile> {
    let time_of = |file: &NoteFile| file.note.decisions().rfind(|(_, event)| event.actor.is_user())?.1.at;
    // A reviews note has no status, and holds only copies.
    let movable = files.filter(|file| file.note.status().is_some());
    let (_, file) = movable.filter_map(|file| Some((time_of(file)?, file))).max_by_key(|(at, _)| *at)?;
    Some(file)
}
