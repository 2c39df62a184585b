use crate::engine::EarlyWork;
use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};
use crate::rules::violations;

pub const RULE: Rule = Rule {
    code: Code::PlanNotApproved,
    severity: Severity::Warning,
    explanation: "\
        A task is `running` or in `review` although the required plan gate has not passed, or an agent \
        started it before the plan was approved and it is finished now. Fix: accept finished work as a \
        repair.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let Some(workflow) = facts.group.workflow().filter(|workflow| workflow.note.status().is_some()) else {
        return;
    };
    for note in &facts.judged {
        if !note.status.needs_plan() || !note.conditions.waits_for_plan() || note.illegality().is_some() {
            continue;
        }
        let message = format!(
            "This task is `{}`, but the workflow's plan has not been approved. Approve the plan, or stop the work.",
            note.status
        );
        let diagnostic = findings.add_at_status(note.file, message);
        diagnostic.see(workflow, workflow.note.node.status.span, "The workflow's status.");
    }
    for (file, early) in &facts.early_work {
        if let EarlyWork::BeforePlan { event } = early {
            violations::report_early_work(findings, file, *event, "the plan was approved");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn work_under_way() {
        check(
            &RULE,
            r#"
            @workflow W draft "approvalMode": "plan"
            @task A «running»
            @log ready claimed running
            "#,
        );
    }

    #[test]
    fn work_that_was_finished_before_the_approval() {
        check(
            &RULE,
            r#"
            @task A verified
            @log ready claimed «running» verified
            @workflow W ready "approvalMode": "plan"
            @log awaiting_plan_approval ready
            "#,
        )
        .says("before the plan was approved")
        .fix("Accept");
    }

    #[test]
    fn work_after_the_approval_or_without_the_gate_is_silent() {
        check(
            &RULE,
            r#"
            @workflow W ready "approvalMode": "plan"
            @log awaiting_plan_approval ready
            @task A verified
            @log ready claimed running verified
            "#,
        );
        check(
            &RULE,
            "
            @workflow W draft
            @task A running
            @log ready claimed running
            ",
        );
    }
}
