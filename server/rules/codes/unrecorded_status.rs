use crate::engine::TypedStatus;
use crate::model::{Code, Move, Severity};
use crate::rules::FixCommand;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};
use crate::rules::status::JudgedNote;

pub const RULE: Rule = Rule {
    code: Code::UnrecordedStatus,
    severity: Severity::Warning,
    explanation: "\
        The status is one legal move past the log, or the log's last event is a legal move that the \
        metadata never made. Fixes: record the move, apply it, or restore the status.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for note in &facts.judged {
        match &note.typed {
            TypedStatus::Unapplied(event) => report_unapplied(note, *event, findings),
            TypedStatus::Legal(action) => report_unlogged(note, action, findings),
            TypedStatus::Recorded | TypedStatus::Illegal(_) => {}
        }
    }
}

fn report_unapplied<'a>(note: &JudgedNote<'a>, event: usize, findings: &mut Findings<'a>) {
    let status = note.status;
    let recorded = note.audit.recorded;
    let message = format!(
        "The log's last event moves this note to `{recorded}`, but the metadata still says `{status}`."
    );
    let diagnostic = findings.add_at_status(note.file, message);
    note.point_to_log(diagnostic);
    if note.audit.violations.iter().all(|violation| violation.event != event) {
        diagnostic.offer(format!("Apply the logged move to `{recorded}`"), FixCommand::ApplyLog);
    }
    diagnostic.offer_repair();
}

fn report_unlogged<'a>(note: &JudgedNote<'a>, action: &Move, findings: &mut Findings<'a>) {
    let status = note.status;
    let recorded = note.audit.recorded;
    let message = format!(
        "`{recorded}` → `{status}` is a legal move, but the log does not record it. Record it, or restore the status."
    );
    let diagnostic = findings.add_at_status(note.file, message);
    note.point_to_log(diagnostic);
    diagnostic
        .offer(format!("Record the move to `{status}`"), FixCommand::Redo(recorded, vec![action.clone()]));
    note.offer_restore(diagnostic);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn a_legal_move_that_is_not_in_the_log() {
        let checked = check(&RULE, "@item A «work»");
        assert!(checked.fix("Record the move to `work`").text("item-A.md").contains("ItemRoleChanged"));
        checked.fix("Restore `queue`");
    }

    #[test]
    fn a_logged_move_that_is_not_in_the_metadata() {
        let checked = check(
            &RULE,
            "
            @item A «queue»
            @log work
            ",
        );
        assert!(checked.fix("Apply the logged move").text("item-A.md").contains(r#""role": "work""#));
        checked.fix("Accept `queue` as a repair");
    }

    #[test]
    fn a_recorded_move_is_silent() {
        check(
            &RULE,
            "
            @item A work
            @log work
            ",
        );
    }
}
