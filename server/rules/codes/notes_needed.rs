use crate::model::wording::{excerpt, list};
use crate::model::{Code, Severity};
use crate::rules::FixAction;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::NotesNeeded,
    severity: Severity::Info,
    explanation: "\
        The next move needs required notes that are still empty. Fix: add their sections, each with its \
        guidance as a comment.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for file in facts.notes_with_schema() {
        let Some(conditions) = facts.group.conditions(file, None) else { continue };
        let needed = conditions.notes_needed();
        if needed.is_empty() {
            continue;
        }
        let keys = list(needed.iter().map(|spec| excerpt(&spec.key)), "and");
        let diagnostic = findings.add_at_status(file, format!("The next move needs text under {keys}."));
        for section in needed.iter().filter_map(|spec| file.note.section(&spec.slug)) {
            diagnostic.see(file, section.heading, "This section is empty.");
        }
        if needed.iter().any(|spec| file.note.section(&spec.slug).is_none()) {
            diagnostic.offer("Add the required sections", FixAction::AddSections);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn an_absent_section_is_added_with_its_guidance() {
        let fixed = check(
            &RULE,
            r#"
            === .agent-notes.yaml
            note_schemas: {bug: [{key: steps, role: queue, required: true, guidance: List them}]}
            @item A «queue» "itemType": "bug"
            "#,
        )
        .apply("Add the required sections");
        assert!(fixed.text("item-A.md").contains("## Steps\n\n<!-- List them -->"));
    }

    #[test]
    fn a_filled_section_or_one_for_a_later_phase_is_silent() {
        check(
            &RULE,
            r#"
            === .agent-notes.yaml
            note_schemas: {bug: [{key: steps, role: queue, required: true}, {key: cause, role: work, required: true}]}
            @item A queue "itemType": "bug"
            ## Steps
            Open it.
            "#,
        );
    }
}
