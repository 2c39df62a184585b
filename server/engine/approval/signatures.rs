//! Under `approvers`, which of the user's events need a signature, and which lack one.

use std::sync::Arc;

use super::coverage::rests_on;
use crate::engine::Group;
use crate::engine::workflow::is_past_plan;
use crate::index::NoteFile;
use crate::model::approvers::Approvers;
use crate::model::{EventKind, Gate, Gates, Mode, Subject};
use crate::note::{LogEntry, Note};

impl<'a> Group<'a> {
    /// Those of the note's config, or else of its workflow's.
    pub fn approvers<'f>(&self, file: &'f NoteFile) -> Option<&'f Arc<Approvers>>
    where
        'a: 'f,
    {
        let of_workflow = || self.workflow()?.settings.config.approvers.as_ref();
        file.settings.config.approvers.as_ref().or_else(of_workflow)
    }

    /// Whether the event at `at` could open a required gate. `note` is the file's, or what it is about to become.
    pub fn needs_signature(&self, file: &NoteFile, note: &Note, at: usize) -> bool {
        let event = &note.log[at];
        if !event.actor.is_user() || !event.is_about_note {
            return false;
        }
        let required =
            self.required_gates(file).union(event.details.mode.map_or_else(Gates::default, Mode::gates));
        match event.kind {
            Some(EventKind::GateApproved) if event.is_decision => {
                event.details.covers.is_some()
                    || event.details.rare().code_change.is_some()
                    || gate_of(note, event).is_some_and(|gate| required.contains(gate))
            }
            Some(EventKind::ChangeApproved | EventKind::ApprovalConfirmed) => event.is_decision,
            Some(EventKind::StateRepaired) => event.is_state_event && required != Gates::default(),
            Some(EventKind::DecisionWithdrawn) => {
                note.log[..at].iter().any(|own| own.details.signature.is_some())
            }
            _ => false,
        }
    }

    /// The places of the events that need a signature and have no valid one, unless a signed one answers for them.
    pub fn unsigned(&self, file: &NoteFile) -> Vec<usize> {
        let Some(approvers) = self.approvers(file) else { return Vec::new() };
        let note = &file.note;
        let mut unsigned: Vec<usize> = Vec::new();
        for (at, event) in note.log.iter().enumerate() {
            if file.is_signed(at, approvers) {
                unsigned.retain(|earlier| !answers_for(note, event, &note.log[*earlier]));
            } else if self.needs_signature(file, note, at) {
                unsigned.push(at);
            }
        }
        unsigned
    }

    /// The gate that signing the note would be about: that of the first unsigned approval, or else the last one.
    pub fn gate_to_sign(&self, file: &NoteFile) -> Option<Gate> {
        let note = &file.note;
        let unsigned = self.unsigned(file);
        let has_subject = |event: &LogEntry| gate_of(note, event).filter(|gate| gate.subject().is_some());
        let of_unsigned = unsigned.iter().find_map(|at| has_subject(&note.log[*at]));
        let of_last = || note.decisions().rev().find_map(|(_, event)| has_subject(event));
        let of_kind = || note.kind?.gate_states().next().map(|state| state.gate);
        (!unsigned.is_empty()).then(|| of_unsigned.or_else(of_last).or_else(of_kind).unwrap_or(Gate::Review))
    }

    /// Whether the note's status is beyond the gate, so that there is content for an approval to cover.
    pub fn is_past(&self, file: &NoteFile, subject: Subject) -> bool {
        match subject {
            Subject::Plan => file.note.status().is_some_and(|status| is_past_plan(status, &file.note)),
            Subject::Submission => rests_on(file, file.note.log.len()),
        }
    }
}

/// A move's gate follows from its status, whatever its details say.
fn gate_of(note: &Note, event: &LogEntry) -> Option<Gate> {
    if !event.is(EventKind::GateApproved) {
        return event.details.gate.filter(|_| event.kind.is_some_and(EventKind::is_decision));
    }
    Some(note.kind?.gate_states().find(|state| Some(state.approved) == event.status)?.gate)
}

/// Whether the user, in signing one event, has decided anew what an earlier one was about.
fn answers_for(note: &Note, signed: &LogEntry, earlier: &LogEntry) -> bool {
    if signed.is_repair() {
        return true;
    }
    if !signed.is_decision {
        return false;
    }
    let [own, other] = [signed, earlier].map(|event| gate_of(note, event).and_then(Gate::subject));
    match signed.kind {
        Some(EventKind::ApprovalConfirmed) => other.is_none() || own == other,
        Some(EventKind::GateApproved) => own == other,
        _ => earlier.is(EventKind::ChangeApproved) && own == other,
    }
}
