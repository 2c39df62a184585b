use crate::engine::Node;
use crate::model::{Code, Severity};
use crate::note::{Change, Key};
use crate::rules::FixCommand;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::MissingTaskNote,
    severity: Severity::Warning,
    explanation: "\
        A mirror entry has no task note. Fixes: create it, or remove an entry that nothing links to. \
        A status past `todo` is logged as a repair.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let Some(workflow) = facts.current_workflow() else { return };
    for entry in facts.entries_without_note() {
        if facts.group.moved_task(entry).is_some() {
            continue;
        }
        let id = entry.id.as_str();
        let message = format!("No task note has the id `{id}`. Create it, or remove this entry.");
        let diagnostic = findings.add(workflow, entry.id.span, message);
        diagnostic.offer(format!("Create the note for `{id}`"), FixCommand::CreateTask(id.to_owned()));
        let is_linked = |node: &Node| {
            node.entry.dependency_ids().chain(node.entry.parent_id()).any(|linked| linked == id)
        };
        if !facts.group.nodes.iter().any(is_linked)
            && let Some(at) = workflow.note.tasks.iter().position(|own| own.id == entry.id)
        {
            diagnostic.offer("Remove this entry", Change::Remove(Key::Tasks.into(), at));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn the_new_note_needs_no_repair_at_todo() {
        let fixed = check(&RULE, r#"@workflow W draft "tasks": [{"id": "«A»", "status": "todo"}]"#)
            .fix("Create the note");
        assert!(!fixed.text("task-A-a.md").contains("StateRepaired"));
    }

    #[test]
    fn a_later_status_is_logged_as_a_repair() {
        let fixed = check(&RULE, r#"@workflow W draft "tasks": [{"id": "«A»", "status": "done"}]"#)
            .fix("Create the note");
        assert!(fixed.text("task-A-a.md").contains("StateRepaired"));
    }

    #[test]
    fn a_note_that_is_there_but_broken_is_not_missing() {
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": [{"id": "A"}]
            === task-A-a.md
            @metadata «o|invalid_json»ops
            "#,
        );
    }
}
