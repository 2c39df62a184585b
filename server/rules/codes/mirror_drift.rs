use rustc_hash::FxHashSet;

use crate::index::{NoteFile, SaveState};
use crate::model::wording::list;
use crate::model::{Code, Kind, Severity};
use crate::note::{Entry, Span};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};
use crate::rules::{FixCommand, Group};

pub const RULE: Rule = Rule {
    code: Code::MirrorDrift,
    severity: Severity::Warning,
    explanation: "\
        The workflow's `tasks` entry is absent, or differs from the task note in status, parent or \
        dependencies. Fix: update the mirror from the task note.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let Some(workflow) = facts.current_workflow() else { return };
    for node in facts.group.nodes.iter().filter(|node| !node.ambiguous) {
        let Some(task) = node.file.filter(|task| task.note.is_readable()) else { continue };
        let Some(drift) = drift(facts, workflow, task, node.mirror) else { continue };
        let id = task.id();
        let is_saved = task.save_state == SaveState::Saved;
        let advice = if is_saved { "Update the mirror." } else { "Save the task's note first." };
        let message = format!("{} {advice}", drift.fault);
        let is_safe = facts.group.vouches_for(task);
        let mut report_on = |file, span, other, other_span, other_label: &str| {
            let diagnostic = findings.add(file, span, &message);
            diagnostic.see(other, other_span, other_label);
            let title = format!("Update the mirror from `{id}`'s note");
            if is_saved {
                diagnostic.offer(title, FixCommand::SyncMirror(id.to_owned())).safe = is_safe;
            }
        };
        report_on(task, drift.in_task, workflow, drift.in_workflow, "The mirror.");
        report_on(workflow, drift.in_workflow, task, drift.in_task, "The task note.");
    }
}

struct Drift {
    fault: String,
    in_task: Span,
    in_workflow: Span,
}

/// What one side says, and where it says so. It is given that side, then the other.
type Describe = fn(&Entry, &Entry) -> (String, Span);

fn drift(facts: &Facts, workflow: &NoteFile, task: &NoteFile, entry: Option<&Entry>) -> Option<Drift> {
    let id = task.id();
    let own = &task.note.node;
    let Some(entry) = entry else {
        let fault = format!("`{id}` has no entry in the workflow's `tasks`.");
        return Some(Drift { fault, in_task: own.id.span, in_workflow: workflow.note.node.id.span });
    };
    let describe = first_difference(facts, task, entry)?;
    let (task_says, in_task) = describe(own, entry);
    let (mirror_says, in_workflow) = describe(entry, own);
    let fault = format!("`{id}` {task_says} in its note, but {mirror_says} in the workflow's mirror.");
    Some(Drift { fault, in_task, in_workflow })
}

fn first_difference(facts: &Facts, task: &NoteFile, entry: &Entry) -> Option<Describe> {
    if status_drifts(facts.group, task, entry) {
        return Some(describe_status);
    }
    if task.save_state == SaveState::Outdated || facts.badly_linked.contains(task.id()) {
        return None;
    }
    if task.note.node.parent_id() != entry.parent_id() {
        return Some(describe_parent);
    }
    if !task.note.node.has_dependencies_of(entry) {
        return Some(describe_dependencies);
    }
    None
}

/// A status that is unknown, not saved, or typed and not recorded is the task's own fault.
fn status_drifts(group: &Group, task: &NoteFile, entry: &Entry) -> bool {
    let own = task.note.node.status.as_str();
    let mirrored = entry.status.as_str();
    if own == mirrored || task.save_state != SaveState::Saved {
        return false;
    }
    let is_unknown = |status: &str| !status.is_empty() && Kind::Task.status(status).is_none();
    if is_unknown(own) || is_unknown(mirrored) {
        return false;
    }
    let Some(audit) = group.audit(task) else { return true };
    let follows_log = mirrored == audit.recorded.name() || mirrored == audit.last_legal.name();
    !follows_log || group.vouches_for(task)
}

fn describe_status(side: &Entry, _: &Entry) -> (String, Span) {
    if side.status.value.is_empty() {
        return ("has no status".to_owned(), side.id.span);
    }
    (format!("is `{}`", side.status.value), side.status.span)
}

fn describe_parent(side: &Entry, _: &Entry) -> (String, Span) {
    match &side.parent {
        Some(parent) => (format!("has the parent `{}`", parent.value), parent.span),
        None => ("has no parent".to_owned(), side.id.span),
    }
}

fn describe_dependencies(side: &Entry, other: &Entry) -> (String, Span) {
    if side.depends_on.is_empty() {
        return ("waits for nothing".to_owned(), side.id.span);
    }
    let shared: FxHashSet<_> = other.dependency_ids().collect();
    let extra = side.depends_on.iter().find(|id| !shared.contains(id.as_str()));
    (format!("waits for {}", list(side.dependency_ids(), "and")), extra.unwrap_or(&side.id).span)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn it_shows_on_both_sides() {
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": [{"id": "A", "status": "«todo»"}]
            @task A «ready»
            @log ready
            "#,
        )
        .says("is `ready` in its note, but is `todo`")
        .fix("Update the mirror");
    }

    #[test]
    fn an_absent_entry_or_link() {
        check(
            &RULE,
            r#"
            @workflow «W» draft "tasks": []
            @task «A» todo
            "#,
        )
        .fix("Update the mirror");
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": [{"id": "A", "status": "todo"}, {"id": "«B»", "status": "todo"}]
            @task A todo
            @task B todo "dependsOn": ["«A»"]
            "#,
        )
        .says("waits for nothing")
        .fix("Update the mirror");
    }

    #[test]
    fn a_mirror_that_follows_the_log_is_silent() {
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": [{"id": "A", "status": "todo"}]
            @task A «done|illegal_status»
            "#,
        );
    }
}
