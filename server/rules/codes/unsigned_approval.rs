use crate::engine::decision_to_undo;
use crate::engine::history::ViolationKind;
use crate::model::{Actor, Code, EventKind, Severity};
use crate::rules::FixCommand;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::UnsignedApproval,
    severity: Severity::Error,
    explanation: "\
        The config has `approvers`, and an approval, repair or withdrawal in the name of `user` has no valid \
        signature by one of them. It opens nothing. Fixes: sign it, or take it back.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let group = facts.group;
    // A config that cannot be read may have lost a key, and has a diagnostic of its own.
    let unsigned = facts.violations.iter().filter(|(file, violation)| {
        violation.kind == ViolationKind::Unsigned && file.settings.config.is_readable()
    });
    for (file, violation) in unsigned {
        let event = &file.note.log[violation.event];
        let what = match event.kind {
            Some(EventKind::StateRepaired) => "repair",
            Some(EventKind::DecisionWithdrawn) => "withdrawal",
            _ => "approval",
        };
        let fault = match event.details.signature {
            Some(_) => format!(
                "The signature of this {what} is not an approver's, or the note's id or decisions have changed since"
            ),
            None => format!("This {what} is not signed"),
        };
        let message = format!(
            "{fault}, so it opens nothing. If it is yours, check the note and sign it: `agent-notes sign`."
        );
        let diagnostic = findings.add(file, event.actor_span, message);
        if group.gate_to_decide(file).is_none() {
            diagnostic.offer("Sign it", FixCommand::Sign);
        }
        let last_decision = decision_to_undo(group, file, &Actor::User).ok();
        if last_decision.is_some_and(|(decided, at)| decided.is_same(file) && at == violation.event) {
            diagnostic.offer("Take it back", FixCommand::Undo);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::testing::check;

    const CONFIG: &str = "=== .agent-notes.yaml
        approvers: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGrAn8D7pjz3WKchUJQzBHC9xFq7xsWv2ElZCJwdLv0z]";

    #[test]
    fn an_approval_at_a_required_gate_needs_a_signature() {
        let notes = r#"
            @workflow W draft "approvalMode": "review"
            @task A verified
            @log ready claimed running review
            @event GateApproved verified «user»"#;
        let checked = check(&RULE, &format!("{CONFIG}{notes}"));
        checked.says("is not signed").offers(&["Sign it", "Take it back"]).fix("Take it back");
    }

    #[test]
    fn a_gate_that_is_not_required_needs_none() {
        let notes = "
            @workflow W draft
            @task A verified
            @log ready claimed running review verified";
        check(&RULE, &format!("{CONFIG}{notes}"));
    }
}
