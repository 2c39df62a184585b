use crate::engine::history::ViolationKind;
use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};
use crate::rules::violations;

pub const RULE: Rule = Rule {
    code: Code::IllegalHistory,
    severity: Severity::Error,
    explanation: "\
        The log leaves a gate state without a decision, gets somewhere that can only be reached through a \
        required gate, or moves on from a status that was typed illegally. It is a warning when that \
        depends on today's mode or config, because the event does not name a mode that required the gate. \
        Fix: accept it as a repair.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for (file, violation) in &facts.violations {
        let from = violation.from;
        let to = violations::reached(file, violation);
        let fault = match violation.kind {
            ViolationKind::CrossedGate(gate) => {
                format!("The log goes from `{from}` to `{to}` without passing the required {gate} gate")
            }
            ViolationKind::LeftGate(gate) => {
                format!("The log leaves the {gate} gate for `{to}` without a decision")
            }
            ViolationKind::FromIllegal(start) => {
                format!(
                    "This move set out from `{start}`, which was typed by hand and which no legal move led to"
                )
            }
            _ => continue,
        };
        violations::report(findings, facts.group, file, violation, &fault);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn a_gate_that_is_left_without_a_decision() {
        check(
            &RULE,
            "
            @workflow W ready
            @log awaiting_plan_approval
            @event WorkflowStatusChanged «ready» cli
            ",
        )
        .is(Severity::Error)
        .fix("Accept");
    }

    #[test]
    fn a_step_is_judged_in_the_mode_that_it_names() {
        check(
            &RULE,
            r#"
            @workflow W ready
            @event WorkflowStatusChanged «ready» cli "mode": "plan"
            "#,
        )
        .is(Severity::Error);
        check(
            &RULE,
            r#"
            @workflow W ready "approvalMode": "plan"
            @event WorkflowStatusChanged «ready» cli
            "#,
        )
        .is(Severity::Warning)
        .says("today's mode");
        check(
            &RULE,
            r#"
            @workflow W ready "approvalMode": "plan"
            @event WorkflowStatusChanged ready cli "mode": "autonomous"
            "#,
        );
    }

    #[test]
    fn a_move_does_not_excuse_an_illegal_status() {
        check(
            &RULE,
            r#"
            @item A terminal
            @event ItemRoleChanged «terminal» user "from": "review", "fromIllegal": true
            "#,
        )
        .is(Severity::Error)
        .says("set out from `review`")
        .fix("Accept");
    }

    #[test]
    fn only_the_user_can_repair() {
        check(
            &RULE,
            r#"
            @workflow W ready
            @event StateRepaired «ready» cli "mode": "plan"
            "#,
        );
        check(
            &RULE,
            r#"
            @workflow W ready
            @event StateRepaired ready user "mode": "plan"
            "#,
        );
    }
}
