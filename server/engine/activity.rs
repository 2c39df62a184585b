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
        !event.is(EventKind::ApprovalConfirmed) && !unsigned.contains(at)
    };
    file.note.decisions().filter(counts)
}

/// When it began to wait for a decision, and who made it so. A change that was typed has neither.
pub fn wait_of<'a>(group: &Group<'a>, file: &'a NoteFile) -> (Option<Timestamp>, Option<&'a Actor>) {
    let note = &file.note;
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

impl Note {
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
