use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::NoteTooLong,
    severity: Severity::Warning,
    explanation: "\
        A section is longer than the `maxLength` that its schema gives it. Under `note_limits: {mode: reject}`, \
        a write that would make it so is refused.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for file in facts.notes_with_schema() {
        for (section, message) in file.long_sections() {
            findings.add(file, section.heading, message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn only_text_counts() {
        check(
            &RULE,
            r#"
            === .agent-notes.yaml
            note_schemas: {bug: [{key: cause, role: work, maxLength: 3}]}
            @item A queue "itemType": "bug"
            ## «Cause»
            four
            @item B queue "itemType": "bug"
            ## Cause
            été <!-- a comment -->
            "#,
        )
        .says("has 4 characters");
    }
}
