use crate::model::{Actor, Code, Move, Severity};
use crate::rules::FixCommand;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};
use crate::rules::status::JudgedNote;

pub const RULE: Rule = Rule {
    code: Code::IllegalStatus,
    severity: Severity::Error,
    explanation: "\
        The status is not the one that the log records, and the engine would refuse that move. Fixes: \
        restore the last status legally reached, approve properly, or accept it as a repair.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for note in &facts.judged {
        let Some(refusal) = note.illegality() else { continue };
        let key = note.conditions.kind.status_key();
        let status = note.status;
        let recorded = note.audit.recorded;
        let message =
            format!("The {key} is `{status}`, but the log records `{recorded}`. {}", refusal.message);
        let diagnostic = findings.add_at_status(note.file, message);
        note.point_to_log(diagnostic);
        note.offer_restore(diagnostic);
        if let Some(moves) = proper_approval(note) {
            diagnostic.offer(
                format!("Approve properly, to `{status}`"),
                FixCommand::Redo(note.audit.last_legal, moves),
            );
        }
        diagnostic.offer_repair();
    }
}

/// The moves that reach the typed status from the last legal one through one gate's approval.
fn proper_approval(note: &JudgedNote) -> Option<Vec<Move>> {
    let from = note.audit.last_legal;
    let gate = note.conditions.kind.gate_states().find(|state| state.approved == note.status)?.status;
    if !note.allows(gate, &Move::Approve) || note.conditions.at(gate).decides_change(&Actor::User) {
        return None;
    }
    if from == gate {
        return Some(vec![Move::Approve]);
    }
    let enter = Move::to(gate);
    note.allows(from, &enter).then(|| vec![enter, Move::Approve])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn a_status_typed_past_a_gate() {
        let checked = check(&RULE, r#"@workflow W «ready» "approvalMode": "plan""#);
        checked.says("skips the plan gate").fix("Restore `draft`");
        assert!(checked.fix("Approve properly").text("wf-W-workflow.md").contains("GateApproved"));
        checked.fix("Accept `ready` as a repair");
    }

    #[test]
    fn a_status_that_no_move_reaches() {
        check(&RULE, "@item A «review»").offers(&["Restore `queue`", "Accept `review` as a repair"]);
    }

    #[test]
    fn a_recorded_approval_is_silent() {
        check(
            &RULE,
            r#"
            @workflow W ready "approvalMode": "plan"
            @log awaiting_plan_approval ready
            "#,
        );
    }
}
