//! Binds an earlier approval anew: one without fingerprints, with `v1:` fingerprints, or without a signature.

use std::path::Path;

use super::covers::attach_covers;
use super::event::{log, mode_in_force};
use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::{EventKind, Gate, Part, Reason, Refusal, Subject};
use crate::note::{Coverage, Details, ITSELF, StoredTexts};
use crate::ops::write::{Moved, Request, Transaction};

pub fn confirm(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Moved, Refusal> {
    let (group, file) = transaction.subject(path)?;
    if !request.actor.is_user() {
        let message = "Only the user can confirm an approval, in their editor or with `agent-notes confirm` at a terminal.";
        return Err(Refusal::new(Reason::UserApprovalRequired, message));
    }
    let Some((gate, subject)) = group.gate_to_confirm(file).and_then(|gate| Some((gate, gate.subject()?)))
    else {
        let message = format!(
            "`{}` rests on no approval of yours that lacks `v2:` fingerprints or a signature.",
            file.id()
        );
        return Err(Refusal::new(Reason::NotGateState, message));
    };
    Refusal::if_stale(request.is_stale_in(&group, file))?;
    let signs = group.gate_to_sign(file).is_some();
    // The review then shows what waits, and not what would be confirmed.
    let hides_it =
        |waiting: &Gate| signs || *waiting == Gate::Change || group.unconfirmed_gate(file).is_none();
    if let Some(waiting) = group.gate_to_decide(file).filter(hides_it) {
        let message = format!("`{}` waits at the {waiting} gate. Decide that first.", file.id());
        return Err(Refusal::new(Reason::InvalidTransition, message));
    }
    let details = Details { gate: Some(gate), mode: mode_in_force(&group, file), ..Details::default() };
    let at = transaction.stamp(&file.note);
    let mut event = request.event(EventKind::ApprovalConfirmed.name(), file, at, None, details);
    if group.is_past(file, subject) {
        let confirmed = confirmed(transaction, &group, file, subject)?;
        attach_covers(&mut event, transaction, file, subject, &confirmed)?;
        // Another commit in the submission is a change, which still waits.
        let is_same_commit = confirmed.value(ITSELF, &Part::Commit) == file.note.parts.get(&Part::Commit);
        let shows_later_code = request.reviewed.as_ref().is_some_and(|reviewed| reviewed.later.is_some());
        request.attach_code_change(
            &mut event,
            file.note.submitted_code().filter(|_| is_same_commit && !shows_later_code),
        );
    }
    log(transaction, path, event)?;
    let verb = if signs { "signed" } else { "confirmed" };
    let (group, file) = transaction.find(path)?;
    let changed = group.changes_to_decide(file).map(|change| change.id().to_owned()).collect();
    Ok(Moved { changed, ..Moved::of(transaction, path)? }.with_change(format!("{verb} the {gate} approval")))
}

/// The notes as they are, but as they were approved wherever they have changed since. Those changes then wait.
fn confirmed(
    transaction: &Transaction,
    group: &Group,
    file: &NoteFile,
    subject: Subject,
) -> Result<Coverage, Refusal> {
    let mut confirmed = group.coverage(file, subject, None);
    let Some(approval) = group.approval_to_confirm(file, subject) else { return Ok(confirmed) };
    let now = group.coverage(file, subject, Some(&approval.coverage));
    let approved = group.with_present_ids(approval, &now);
    let texts = StoredTexts::of(&transaction.document(&file.path)?);
    for difference in now.differences(&approved) {
        // A fingerprint without its text could stand for anything.
        if difference.parts.iter().any(|part| texts.get(approved.value(&difference.id, part)).is_none()) {
            let message = "The notes have changed since that approval, and the log lacks the text that it covered. Take it back with `agent-notes undo`, or accept the note with `agent-notes repair`.";
            return Err(Refusal::new(Reason::InvalidTransition, message));
        }
        confirmed.accept(&difference, &approved);
    }
    Ok(confirmed)
}
