//! Whether a note stands under a lower mode than in the base, without the user's consent.

use super::Pair;
use crate::index::{Index, NoteFile};
use crate::model::{EventKind, Gate, Kind, Mode, Policy, Status, Trigger};
use crate::note::LogEntry;

pub struct LoweredMode<'a> {
    /// Today's workflow note. It is another than the note itself if a task or run has changed workflows.
    pub workflow: &'a NoteFile,
    pub from: Mode,
    pub to: Mode,
}

/// `base` and `today` are all the notes of the two states, and `all` has every pair.
pub fn lowered_mode<'a>(pair: Pair, all: &[Pair], base: &Index, today: &'a Index) -> Option<LoweredMode<'a>> {
    let file = pair.today?;
    let earlier = workflow_of(base, pair.base)?;
    let workflow = workflow_of(today, file)?;
    let [from, to] = [earlier, workflow].map(written_mode);
    if to.gates().includes(from.gates()) {
        return None;
    }
    let paired = all.iter().find(|other| other.today.is_some_and(|today| today.is_same(workflow)));
    let workflow_in_base = paired.map(|other| other.base).or_else(|| base.get(&workflow.path));
    // A workflow's own lowering is reported once, and not on each of its notes.
    if !file.is_same(workflow) && workflow_in_base.is_some_and(|own| own.is_same(earlier)) {
        return None;
    }
    let base_log = workflow_in_base.map_or(&[][..], |own| &own.note.log);
    (!user_approved_lowering(workflow, base_log, to)).then_some(LoweredMode { workflow, from, to })
}

fn workflow_of<'a>(index: &'a Index, file: &NoteFile) -> Option<&'a NoteFile> {
    match file.note.kind? {
        // Also one that shares its id with another, and so governs nothing.
        Kind::Workflow => index.get(&file.path).filter(|workflow| workflow.note.is_readable()),
        Kind::Task | Kind::Run => index.find(&file.path)?.0.workflow(),
        _ => None,
    }
}

fn written_mode(workflow: &NoteFile) -> Mode {
    Policy::new(workflow.note.metadata.mode, Default::default()).mode
}

/// Whether the user's last word on the mode is newer than the base, and asks for no more than `mode` does.
fn user_approved_lowering(workflow: &NoteFile, base_log: &[LogEntry], mode: Mode) -> bool {
    let approvals =
        workflow.note.decisions().filter(|(at, _)| workflow.is_trusted(*at)).map(|(_, event)| event);
    let approvals =
        approvals.filter(|event| event.actor.is_user() && event.kind.is_some_and(EventKind::is_approval));
    let mut last_word = None;
    let mut mode_before = None;
    for event in approvals {
        if accepts_mode(event, mode_before) {
            last_word = Some(event);
        }
        mode_before = event.details.mode;
    }
    let Some(event) = last_word else { return false };
    let is_new = !base_log.iter().any(|known| known.is_same_event(event));
    is_new && event.details.mode.is_some_and(|approved| mode.gates().includes(approved.gates()))
}

/// Every approval names the mode in force, but only that of a plan, or of a change of mode, consents to it.
fn accepts_mode(approval: &LogEntry, mode_before: Option<Mode>) -> bool {
    let details = &approval.details;
    match approval.kind {
        Some(EventKind::GateApproved) => details.gate == Some(Gate::Plan),
        Some(EventKind::ChangeApproved) => details.gate == Some(Gate::Change) || details.mode != mode_before,
        _ => false,
    }
}

/// Whether an item that needed the user's approval in the base was completed without it, under another type.
pub fn has_shed_gate(pair: Pair) -> bool {
    let Some(today) = pair.today.filter(|file| file.note.is(Kind::Item)) else { return false };
    let is_new = |event: &&LogEntry| !pair.base.note.log.iter().any(|known| known.is_same_event(event));
    let mut new = today.note.log.iter().enumerate().filter(|(_, event)| is_new(event));
    let is_completed = today.note.status() == Some(Status::Terminal)
        && pair.base.note.status() != Some(Status::Terminal)
        && today
            .note
            .state_events()
            .next_back()
            .is_none_or(|(_, last)| last.details.trigger != Some(Trigger::Cancel));
    pair.base.schema_needs_approval()
        && !today.schema_needs_approval()
        && is_completed
        && !new.any(|(at, event)| event.actor.is_user() && today.is_trusted(at))
}
