use crate::model::wording::list;
use crate::model::{Code, Severity, Status};
use crate::rules::diagnostic::MOST_RELATED;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::UnfinishedTasks,
    severity: Severity::Warning,
    explanation: "\
        A `done` workflow has tasks that are not `verified` or `done`.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let Some(workflow) = facts.group.workflow() else { return };
    if workflow.note.status() != Some(Status::Done) {
        return;
    }
    let open = facts.group.open_tasks();
    if open.is_empty() {
        return;
    }
    let ids = list(open.iter().map(|node| node.id()), "and");
    let verb = if open.len() == 1 { "is" } else { "are" };
    let message = format!("The workflow is `done`, but {ids} {verb} not `verified` or `done`.");
    let diagnostic = findings.add_at_status(workflow, message);
    for file in open.iter().filter_map(|node| node.file).take(MOST_RELATED) {
        diagnostic.see(file, file.note.node.status.span, format!("{} is not finished.", file.id()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn a_done_workflow_with_an_open_task() {
        check(
            &RULE,
            "
            @workflow W «done»
            @log ready running done
            @task A todo
            ",
        )
        .says("`A` is not");
    }

    #[test]
    fn a_cancelled_workflow_is_silent() {
        check(
            &RULE,
            "
            @workflow W cancelled
            @log cancelled
            @task A todo
            ",
        );
    }
}
