use crate::engine::cycles::Link;
use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::links;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::MissingDependency,
    severity: Severity::Error,
    explanation: "\
        `dependsOn` names an id that is not in the workflow. It counts as unfinished. Fixes: the nearest \
        id, remove it, or create the task.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    links::report_missing(facts, findings, Link::Dependency, "so it counts as unfinished");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn each_fix_clears_it() {
        let checked = check(
            &RULE,
            r#"
            @workflow W draft
            @task T1 todo
            @task B todo "dependsOn": ["«T11»"]
            "#,
        );
        checked.fix("Create the task `T11`");
        checked.apply("Change to `T1`").leaves(&[Code::MirrorDrift]);
        checked.apply("Remove `T11`").leaves(&[Code::MirrorDrift]);
    }

    #[test]
    fn an_id_that_would_close_a_loop_is_not_offered() {
        check(
            &RULE,
            r#"
            @item I1 queue "dependsOn": ["B"]
            @item B queue "dependsOn": ["«I11»"]
            "#,
        )
        .offers(&["Remove `I11`"])
        .fix("Remove");
    }

    #[test]
    fn without_the_workflow_no_id_is_missing() {
        check(&RULE, r#"@task A todo "dependsOn": ["B"], "workflowId": "«W|workflow_not_found»""#);
    }
}
