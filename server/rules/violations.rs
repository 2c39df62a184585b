//! What the rules about the log share: the advice, the fix, and the step before.

use super::rule::Findings;
use crate::engine::Group;
use crate::engine::history::{Violation, ViolationKind};
use crate::index::NoteFile;
use crate::model::Severity;

/// The status that the violating event names, for a message.
pub fn reached(file: &NoteFile, violation: &Violation) -> &'static str {
    file.note.log[violation.event].status.map_or("", |status| status.name())
}

/// `fault` is the start of a sentence.
pub fn report<'a>(
    findings: &mut Findings<'a>,
    group: &Group<'a>,
    file: &'a NoteFile,
    violation: &Violation,
    fault: &str,
) {
    let event = &file.note.log[violation.event];
    let is_about_actor = matches!(violation.kind, ViolationKind::SelfApproved(_));
    let mut message = fault.to_owned();
    message += if violation.certain { "." } else { ", going by today's mode and config." };
    if let Some(start) = event.details.from
        && start != violation.from
        && !event.details.from_illegal
    {
        message += &format!(
            " The event starts from `{start}`: the status was typed by hand, or two git branches each moved the note."
        );
    }
    message += " Check the work, then accept the status as a repair.";

    let diagnostic =
        findings.add(file, if is_about_actor { event.actor_span } else { event.status_span }, message);
    if !violation.certain {
        diagnostic.severity = Severity::Warning;
    }
    diagnostic.offer_repair();
    let before = file.note.log[..violation.event].iter().rfind(|event| event.is_state_event);
    if let Some(before) = before
        && !is_about_actor
        && violation.kind != ViolationKind::NoStatus
    {
        diagnostic.see(file, before.status_span, "The step before.");
    } else if let Some(workflow) = group.workflow()
        && violation.kind.breaks_a_gate()
    {
        diagnostic.see(workflow, workflow.note.node.id.span, "The workflow that requires the gate.");
    }
}

/// Finished work whose `event` came before something that it needed.
pub fn report_early_work<'a>(findings: &mut Findings<'a>, file: &'a NoteFile, event: usize, before: &str) {
    let message =
        format!("This work was done before {before}. Check it, then accept the status as a repair.");
    let diagnostic = findings.add(file, file.note.log[event].status_span, message);
    diagnostic.severity = Severity::Warning;
    diagnostic.offer_repair();
}
