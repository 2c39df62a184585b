use crate::engine::history::ViolationKind;
use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};
use crate::rules::violations;

pub const RULE: Rule = Rule {
    code: Code::SelfApproved,
    severity: Severity::Error,
    explanation: "\
        A required gate was approved by someone other than `user`. It is a warning when that depends on \
        today's mode or config. Fix: accept it as a repair.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for (file, violation) in &facts.violations {
        if let ViolationKind::SelfApproved(gate) = violation.kind {
            let fault = format!("Only the user may approve the {gate} gate, and this approval is not theirs");
            violations::report(findings, facts.group, file, violation, &fault);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn an_agent_approves_a_required_gate() {
        check(
            &RULE,
            r#"
            @workflow W ready
            @log awaiting_plan_approval
            @event GateApproved ready «mcp:a» "mode": "plan"
            "#,
        )
        .is(Severity::Error)
        .fix("Accept");
    }

    #[test]
    fn a_rejection_or_a_gate_that_is_not_required_is_silent() {
        check(
            &RULE,
            r#"
            @workflow W blocked
            @log awaiting_plan_approval
            @event GateRejected blocked mcp:a "mode": "plan"
            "#,
        );
        check(
            &RULE,
            r#"
            @workflow W ready
            @log awaiting_plan_approval
            @event GateApproved ready mcp:a "mode": "review"
            "#,
        );
    }
}
