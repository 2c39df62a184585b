use crate::engine::history::ViolationKind;
use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};
use crate::rules::violations;

pub const RULE: Rule = Rule {
    code: Code::HistoryGap,
    severity: Severity::Warning,
    explanation: "\
        The log jumps between statuses that no single move joins, as after a hand edit or a merge of two \
        branches that each moved the note. Fix: accept it as a repair.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for (file, violation) in &facts.violations {
        let from = violation.from;
        let to = violations::reached(file, violation);
        let fault = match violation.kind {
            ViolationKind::NoStatus => "This state event names no status that the note can have".to_owned(),
            ViolationKind::Gap => format!("The log jumps from `{from}` to `{to}`, which no single move does"),
            ViolationKind::Fork(start) => {
                format!("The log had reached `{from}`, and no event leads from there to `{start}`")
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
    fn a_jump_or_a_status_that_the_note_cannot_have() {
        check(
            &RULE,
            "
            @item A review
            @log «review»
            ",
        )
        .says("jumps from `queue`")
        .fix("Accept");
        check(
            &RULE,
            "
            @item A queue
            @event ItemRoleChanged «done» cli
            ",
        )
        .fix("Accept");
    }

    #[test]
    fn two_branches_that_each_moved_the_note() {
        check(
            &RULE,
            r#"
            @item A blocked
            @log work
            @event ItemRoleChanged «blocked» cli "from": "queue"
            "#,
        )
        .says("two git branches");
    }

    #[test]
    fn a_remark_is_no_step() {
        check(
            &RULE,
            "
            @item A queue
            @event EvidenceAdded terminal cli
            ",
        );
    }
}
