//! What the events of all decisions have in common.

use std::path::Path;

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::{Gate, Kind, Mode, Refusal, Subject};
use crate::note::{Change, Event, Key};
use crate::ops::write::{Transaction, logs};

pub(super) fn mode_in_force(group: &Group, file: &NoteFile) -> Option<Mode> {
    (!file.note.is(Kind::Item)).then(|| group.policy(file).mode)
}

/// The gate whose approval a change amends.
pub(super) fn gate_of(decided: &NoteFile, subject: Subject) -> Gate {
    let approval =
        decided.approved(subject).and_then(|approved| decided.note.log[approved.event].details.gate);
    approval.unwrap_or(Gate::Change)
}

pub(super) fn log(transaction: &mut Transaction, path: &Path, event: Event) -> Result<(), Refusal> {
    transaction.change(path, &[Change::set(Key::UpdatedAt, event.at.as_str()), Change::Log(event)])?;
    logs::enter_last_event(transaction, path)
}
