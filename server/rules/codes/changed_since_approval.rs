use crate::engine::PendingChange;
use crate::model::{Code, DifferenceKind, Move, Part, Severity, Subject};
use crate::note::Span;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::ChangedSinceApproval,
    severity: Severity::Warning,
    explanation: "\
        Something that the user's approval covers is no longer as they approved it, or the mode was lowered. \
        Fixes: approve the change, or reject it, which puts the approved text back.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let mut changes: Vec<_> = facts.group.changes().iter().filter(|change| change.is_reported).collect();
    changes.sort_by_key(|change| change.file.path.as_os_str());
    for of_note in changes.chunk_by(|a, b| a.file.is_same(b.file)) {
        let first = of_note[0];
        let mut clauses: Vec<_> = of_note.iter().take(3).map(|change| change.describe()).collect();
        clauses.dedup();
        let more = if of_note.len() > 3 { ", and more" } else { "" };
        let message = match first.is_unknown {
            true => format!(
                "Nothing counts as approved, because {}. Upgrade agent-notes, or approve it again.",
                clauses[0]
            ),
            false if !first.waits => format!(
                "Since the approval, {}{more}, and work was done on it. Decide on the plan, which is submitted again.",
                clauses.join("; ")
            ),
            false => format!(
                "Since the approval, {}{more}. Approve the change, or reject it to put the approved text back.",
                clauses.join("; ")
            ),
        };
        let diagnostic = findings.add(first.file, span_of(first), message);
        if let Some(approved) = first.decided.approved(first.subject) {
            diagnostic.see(
                first.decided,
                first.decided.note.log[approved.event].status_span,
                "The approval.",
            );
        }
        let is_decided_here = first.subject == Subject::Plan || first.decided.is_same(first.file);
        if is_decided_here && facts.group.gate_to_decide(first.file) == Some(crate::model::Gate::Change) {
            diagnostic.offer("Approve the change", Move::Approve);
            diagnostic.offer("Reject the change", Move::Reject);
        }
    }
}

/// The heading of the first section that changed, else the note's id.
fn span_of(change: &PendingChange) -> Span {
    let note = &change.file.note;
    let is_edit = |_: &&Part| change.difference.kind == DifferenceKind::Edited;
    let heading_of =
        |part: &Part| note.part_headings.iter().find(|(own, _)| own == part).map(|(_, span)| *span);
    let fallback = if note.id().is_empty() { note.anchor } else { note.node.id.span };
    change.difference.parts.iter().filter(is_edit).find_map(heading_of).unwrap_or(fallback)
}
