use crate::model::wording::excerpt;
use crate::model::{Code, Gate, Move, Severity};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::AwaitingApproval,
    severity: Severity::Info,
    explanation: "\
        The note is at a gate, or has a question for you, so the problems list doubles as your inbox. Nothing waits in a workflow \
        that is over. Fixes: approve or reject.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for note in facts.judged.iter().filter(|note| note.illegality().is_none()) {
        let Some(gate) = facts.group.waiting_at(note.file).filter(|gate| *gate != Gate::Change) else {
            continue;
        };
        if let Some(question) = note.file.note.open_question().filter(|_| gate == Gate::Question) {
            let message = format!("{} waits for your answer: {}", note.file.id(), excerpt(question.text));
            findings.add_at_status(note.file, message);
        }
        let Some(state) = note.conditions.kind.gate_state(note.status) else { continue };
        let message = format!(
            "{} waits at the {gate} gate. Approve it (to `{}`) or reject it (to `{}`).",
            note.file.id(),
            state.approved,
            state.rejected
        );
        let diagnostic = findings.add_at_status(note.file, message);
        diagnostic.offer("Approve", Move::Approve);
        diagnostic.offer("Reject", Move::Reject);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn either_decision_clears_it() {
        let checked = check(
            &RULE,
            "
            @workflow W «awaiting_plan_approval»
            @log awaiting_plan_approval
            ",
        );
        checked.says("plan gate").fix("Approve");
        checked.fix("Reject");
    }

    #[test]
    fn nothing_waits_in_a_workflow_that_is_over() {
        check(
            &RULE,
            "
            @workflow W cancelled
            @log cancelled
            @task A review
            @log ready claimed running review
            ",
        );
    }

    #[test]
    fn nothing_waits_at_an_illegal_status() {
        check(&RULE, "@workflow W «awaiting_review|illegal_status»");
    }
}
