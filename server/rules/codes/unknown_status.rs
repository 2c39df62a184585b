use crate::engine::TypedStatus;
use crate::engine::history::Audit;
use crate::index::NoteFile;
use crate::model::wording::nearest;
use crate::model::{Code, Severity, Status};
use crate::note::DefectKind;
use crate::rules::Group;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::UnknownStatus,
    severity: Severity::Error,
    explanation: "\
        The status (or role) is not one that this type of note has. Fix: the nearest status that the log \
        allows, else the last one legally reached.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for (file, defect) in facts.defects(RULE.code) {
        let diagnostic = findings.add(file, defect.span, &defect.message);
        let DefectKind::UnknownStatus { typed, kind } = &defect.kind else { continue };
        let meant = nearest(typed, kind.statuses().map(Status::name)).and_then(Status::parse);
        // A mirror entry has no log to be held against.
        let is_own = defect.span == file.note.node.status.span;
        let audit = facts.group.audit(file).filter(|_| is_own);
        let is_allowed =
            |meant: &Status| audit.as_ref().is_none_or(|audit| is_legal(facts.group, file, audit, *meant));
        if let Some(meant) = meant.filter(is_allowed) {
            diagnostic.offer_value("Change to", meant.name());
        } else if let Some(audit) = audit {
            diagnostic.offer_value("Restore", audit.last_legal.name());
        }
    }
}

fn is_legal(group: &Group, file: &NoteFile, audit: &Audit, status: Status) -> bool {
    let Some(conditions) = group.lenient_conditions(file) else { return false };
    !matches!(conditions.at(status).judge_status(file, audit), TypedStatus::Illegal(_))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn the_nearest_status_is_offered() {
        check(&RULE, "@item A «Queue»").fix("Change to `queue`");
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": [{"id": "A", "status": "«tood»"}]
            @task A todo
            "#,
        )
        .fix("Change to `todo`");
    }

    #[test]
    fn a_status_that_would_be_illegal_is_not_offered() {
        check(&RULE, "@workflow W «dome»").offers(&["Restore `draft`"]).fix("Restore");
    }

    #[test]
    fn the_status_of_a_log_is_free_text() {
        check(
            &RULE,
            "
            @workflow W draft
            @runs W anything
            ",
        );
    }
}
