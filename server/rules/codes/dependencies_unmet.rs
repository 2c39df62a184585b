use crate::engine::{EarlyWork, TypedStatus};
use crate::model::{Code, Move, Severity, Status};
use crate::rules::diagnostic::MOST_RELATED;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};
use crate::rules::status::JudgedNote;
use crate::rules::{FixCommand, Group, violations};

pub const RULE: Rule = Rule {
    code: Code::DependenciesUnmet,
    severity: Severity::Error,
    explanation: "\
        A `ready`, `claimed` or `running` task waits for one that is not `verified` or `done`. It is a \
        warning when the task got there legally and the dependency fell back later, and for finished work \
        that was done before a dependency. Fixes: move it to `blocked`, or accept finished work as a \
        repair.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for note in facts.judged.iter().filter(|note| note.illegality().is_none()) {
        check_status(facts.group, note, findings);
    }
    for (file, early) in &facts.early_work {
        if let EarlyWork::BeforeDependency { event, id } = early {
            violations::report_early_work(findings, file, *event, &format!("`{id}` was finished"));
        }
    }
}

fn check_status<'a>(group: &Group<'a>, note: &JudgedNote<'a>, findings: &mut Findings<'a>) {
    let Some(refusal) = note.unmet_dependencies() else { return };
    let message = format!("This task is `{}` too early. {}", note.status, refusal.message);
    let diagnostic = findings.add_at_status(note.file, message);
    let dependencies = note.conditions.unmet.iter().filter_map(|unmet| group.node(&unmet.id)?.file);
    for file in dependencies.take(MOST_RELATED) {
        diagnostic.see(file, file.note.node.status.span, format!("{} is not finished.", file.id()));
    }
    let title = "Move it to `blocked`";
    let block = Move::to(Status::Blocked);
    match note.typed {
        TypedStatus::Recorded => {
            diagnostic.severity = Severity::Warning;
            diagnostic.offer(title, block);
        }
        // The log did reach this status. The event after it has a diagnostic of its own, with the fixes.
        TypedStatus::Unapplied(_) => diagnostic.severity = Severity::Warning,
        TypedStatus::Legal(_) | TypedStatus::Illegal(_) => {
            if note.allows(note.audit.last_legal, &block) {
                diagnostic.offer(title, FixCommand::Redo(note.audit.last_legal, vec![block]));
            }
            note.offer_restore(diagnostic);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn a_typed_status_is_an_error() {
        let checked = check(
            &RULE,
            r#"
            @workflow W draft
            @task A todo
            @task B «ready» "dependsOn": ["A"]
            "#,
        );
        checked.is(Severity::Error).fix("Move it to `blocked`");
        checked.apply("Restore `todo`").leaves(&[Code::MirrorDrift]);
    }

    #[test]
    fn a_dependency_that_fell_back_is_a_warning() {
        check(
            &RULE,
            r#"
            @workflow W draft
            @task A blocked
            @log ready claimed running verified blocked
            @task B «ready» "dependsOn": ["A"]
            @log ready
            "#,
        )
        .is(Severity::Warning)
        .fix("Move it to `blocked`");
    }

    #[test]
    fn work_that_was_finished_before_its_dependency() {
        check(
            &RULE,
            r#"
            @workflow W draft
            @task B verified "dependsOn": ["A"]
            @log ready claimed «running» verified
            @task A verified
            @log ready claimed running verified
            "#,
        )
        .is(Severity::Warning)
        .says("before `A` was finished")
        .fix("Accept");
    }

    #[test]
    fn work_in_the_right_order_is_silent() {
        check(
            &RULE,
            r#"
            @workflow W draft
            @task A verified
            @log ready claimed running verified
            @task B verified "dependsOn": ["A"]
            @log ready claimed running verified
            "#,
        );
    }
}
