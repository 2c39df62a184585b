//! What a note's log says has happened to it, as far as that still stands.

use jiff::Timestamp;

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::time::parse_time;
use crate::model::{Actor, EventKind, Kind, Status};
use crate::note::{LogEntry, Note};

/// The place in the log of the move that ended the work. `None` for a run, and for work that is open again.
pub fn ending(group: &Group, file: &NoteFile) -> Option<usize> {
    let note = &file.note;
    let is_end = |status: Status| status.is_finished() || status == Status::Cancelled;
    if note.is(Kind::Run) || !(note.status().is_some_and(is_end) || note.is_dropped()) {
        return None;
    }
    // `verified` and then `done` end a task once.
    let ends = |(_, event): &(usize, &LogEntry)| event.status.is_some_and(is_end) || event.details.dropped;
    let (at, _) = note.state_events().rev().take_while(ends).last()?;
    group.vouches_for(file).then_some(at)
}

/// The approvals and rejections that count: not withdrawn, and signed where that is asked for.
pub fn verdicts<'a, 'f>(
    group: &Group<'a>,
    file: &'f NoteFile,
) -> impl Iterator<Item = (usize, &'f LogEntry)> + use<'a, 'f> {
    let unsigned = group.unsigned(file);
    let counts = move |(at, event): &(usize, &LogEntry)| {
        !event.is(EventKind::ApprovalConfirmed) && !unsigned.contains(at) && !file.note.is_withdrawal(*at)
    };
    file.note.decisions().filter(counts)
}

/// When it began to wait for a decision, and who made it so. A change that was typed has neither.
pub fn wait_of<'a>(group: &Group<'a>, file: &'a NoteFile) -> (Option<Timestamp>, Option<&'a Actor>) {
    let note = &file.note;
    if let Some(question) = note.open_question().filter(|_| !group.has_change(file)) {
        return (question.asked.at, Some(&question.asked.actor));
    }
    if group.waits_to_be_closed(file) {
        let endings = group.planned().filter_map(|node| node.file?.note.state_events().next_back()?.1.at);
        return (endings.max(), None);
    }
    if group.gate_of_status(file).is_some() {
        return match note.submission().filter(|event| event.status == note.status()) {
            Some(event) => (event.at, Some(&event.actor)),
            None => (parse_time(&note.metadata.updated_at), None),
        };
    }
    let edit = group.changes_to_decide(file).next().and_then(|change| {
        let (_, approval) = change.decided.note.decisions().next_back()?;
        let events = note.log.iter().chain(&change.decided.note.log);
        events.filter(|event| event.is_edit && event.at > approval.at).min_by_key(|event| event.at)
    });
    (edit.and_then(|event| event.at), edit.map(|event| &event.actor))
}

/// Whether anyone has decided on the note since it was last handed in, or on its change to the plan.
pub fn was_decided(group: &Group, file: &NoteFile) -> bool {
    let since = file.note.submission().and_then(|event| event.at);
    let last_move = file.note.state_events().next_back().and_then(|(_, event)| event.at);
    let is_on_change = |(_, event): (usize, &LogEntry)| {
        let is_about_it = event.details.rare().task.as_deref().is_none_or(|id| id == file.id());
        !event.is_state_event && is_about_it && (event.at >= last_move || file.note.is_dropped())
    };
    let workflow = group.workflow().filter(|_| file.note.is(Kind::Task));
    file.note.decisions().any(|(at, event)| event.at >= since && !file.note.is_withdrawal(at))
        || workflow.is_some_and(|workflow| workflow.note.decisions().any(is_on_change))
}

/// An agent that gave itself no label is known by its worktree, since all of one client share a name.
pub fn agent_name(actor: &str, worktree: Option<&str>) -> String {
    match worktree {
        Some(worktree) if !actor.ends_with(')') && !Actor::logged_as(actor).is_user() => {
            format!("{worktree} ({actor})")
        }
        _ => actor.to_owned(),
    }
}

impl Note {
    /// Whether the event at this place is an agent taking back its own submission.
    pub fn is_withdrawal(&self, at: usize) -> bool {
        let event = &self.log[at];
        let is_own = event.is(EventKind::GateRejected)
            && !event.actor.is_user()
            && self.worker_at(at) == Some(&event.actor);
        is_own || event.is_replacement()
    }

    /// The event by which the present work on it began, or was taken over.
    pub fn start_of_work(&self) -> Option<&LogEntry> {
        self.log.iter().rfind(|event| event.is_state_event || event.is(EventKind::ClaimTaken))
    }

    /// Why it was blocked or has failed, unless that was by a rejection.
    pub fn reason_for_stop(&self) -> Option<&str> {
        let (_, event) = self.state_events().next_back()?;
        let is_stop =
            matches!(event.status, Some(Status::Blocked | Status::Failed)) && event.status == self.status();
        event.details.rare().reason.as_deref().filter(|_| is_stop && !event.is_decision)
    }

    /// Whose work the event at this place is about: for a decision, whoever made the move or edit before it.
    pub fn worker_at(&self, at: usize) -> Option<&Actor> {
        let event = &self.log[at];
        if !event.is_decision {
            return Some(&event.actor);
        }
        let mut earlier = self.log[..at].iter().rev();
        let cause = match event.is_state_event {
            true => earlier.find(|cause| cause.is_state_event),
            false => earlier.take_while(|cause| !cause.is_decision).find(|cause| cause.is_edit),
        };
        cause.map(|cause| &cause.actor)
    }
}
