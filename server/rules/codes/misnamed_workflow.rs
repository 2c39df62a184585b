use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::MisnamedWorkflow,
    severity: Severity::Warning,
    explanation: "\
        The workflow's file name does not start with `wf-<id>-`, so Noted's board will not list it.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let Some(workflow) = facts.group.workflow() else { return };
    let prefix = format!("wf-{}-", workflow.id());
    if workflow.name().starts_with(&prefix) {
        return;
    }
    let message = format!(
        "The file name does not start with `{prefix}`, so Noted's board will not list this workflow. Rename the file."
    );
    findings.add(workflow, workflow.note.node.id.span, message);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn the_name_must_start_with_the_id() {
        check(
            &RULE,
            "
            === plan.md
            @workflow «W» draft
            ",
        )
        .says("`wf-W-`");
        check(
            &RULE,
            "
            === wf-W-plan.md
            @workflow W draft
            ",
        );
    }
}
