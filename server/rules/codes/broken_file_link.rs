use serde_json::Value;

use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::model::{Code, Kind, Severity};
use crate::note::{Change, Entry, Key, Pointer, Text};
use crate::rules::Group;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::BrokenFileLink,
    severity: Severity::Warning,
    explanation: "\
        `file` or `files` does not name the note's real path. A workflow governs a task in another folder \
        only if `file` names it. Fix: correct it.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let Some(workflow) = facts.current_workflow() else { return };
    for node in facts.group.nodes.iter().filter(|node| !node.ambiguous) {
        if let Some(task) = node.file
            && let Some(link) = node.mirror.and_then(|entry| entry.file.as_ref())
            && task.note.is_readable()
            && !task.is_named_by(link.as_str())
        {
            report_wrong_path(workflow, link, task, findings);
        }
    }
    for entry in facts.entries_without_note() {
        check_moved_task(facts.group, workflow, entry, findings);
    }
    for (kind, link) in &workflow.note.files {
        check_log_link(facts, workflow, *kind, link, findings);
    }
}

fn check_log_link<'a>(
    facts: &Facts<'_, 'a>,
    workflow: &'a NoteFile,
    kind: Kind,
    link: &Text,
    findings: &mut Findings<'a>,
) {
    if facts.group.of_kind(kind).any(|log| log.is_named_by(link.as_str())) {
        return;
    }
    if let Some(log) = facts.group.of_kind(kind).next() {
        report_wrong_path(workflow, link, log, findings);
    } else if !facts.is_reported_at_target(link) {
        let path = excerpt(link.as_str());
        let message =
            format!("This workflow has no `{kind}` note at `{path}`. Restore the note, or remove the link.");
        findings.add(workflow, link.span, message);
    }
}

fn report_wrong_path<'a>(
    workflow: &'a NoteFile,
    link: &Text,
    target: &'a NoteFile,
    findings: &mut Findings<'a>,
) {
    let right = workflow.settings.link_to(&target.path);
    let message = format!("The note is at `{right}`, not `{}`. Correct the path.", excerpt(link.as_str()));
    let diagnostic = findings.add(workflow, link.span, message);
    diagnostic.see(target, target.note.anchor, "The note.");
    let quoted = Value::from(right.as_str()).to_string();
    let correct = Change::Splice(link.span, quoted[1..quoted.len() - 1].to_owned());
    diagnostic.offer(format!("Change to `{right}`"), correct).safe = true;
}

fn check_moved_task<'a>(
    group: &Group<'a>,
    workflow: &'a NoteFile,
    entry: &Entry,
    findings: &mut Findings<'a>,
) {
    let Some(task) = group.moved_task(entry) else { return };
    let id = entry.id.as_str();
    let right = workflow.settings.link_to(&task.path);
    let message =
        format!("The note of `{id}` is at `{right}`. The workflow does not govern it until `file` says so.");
    let diagnostic = findings.add(workflow, entry.file.as_ref().unwrap_or(&entry.id).span, message);
    diagnostic.see(task, task.note.anchor, "The note.");
    let correct = Change::Set(Pointer { entry: Some(id.to_owned()), key: Key::File }, right.as_str().into());
    // When several workflows have this id, only a person can tell whose task it is.
    let is_certain = group.index.possible_homes(&task.group_key()).len() == 1;
    diagnostic.offer(format!("Change to `{right}`"), correct).safe = is_certain;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn a_wrong_path_is_corrected() {
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": [{"id": "A", "status": "todo", "file": "«old.md»"}]
            @task A todo
            "#,
        )
        .fix("Change to `notes/task-A.md`");
        check(
            &RULE,
            r#"
            @workflow W draft "files": {"runs": "«old.md»"}
            @runs W open
            "#,
        )
        .fix("Change to");
    }

    #[test]
    fn a_log_that_is_gone_has_no_fix() {
        check(&RULE, r#"@workflow W draft "files": {"runs": "«runs-W.md»"}"#).offers(&[]);
    }

    #[test]
    fn a_task_that_was_moved_to_another_folder() {
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": [{"id": "A", "status": "todo", "file": "«notes/task-A.md»"}]
            === later/task-A.md
            @task A todo "workflowId": "«W|workflow_not_found»"
            "#,
        )
        .says("does not govern it")
        .fix("Change to `notes/later/task-A.md`");
    }

    #[test]
    fn any_ending_of_the_path_is_silent() {
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": [{"id": "A", "status": "todo", "file": "./task-A.md"}]
            @task A todo
            "#,
        );
    }
}
