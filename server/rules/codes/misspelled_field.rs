use crate::model::{Code, Severity};
use crate::note::DefectKind;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::MisspelledField,
    severity: Severity::Warning,
    explanation: "\
        An unknown key is one slip away from a known one, such as `depends_on`, and is being ignored. Fix: \
        rename it.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for (file, defect) in facts.defects(RULE.code) {
        let diagnostic = findings.add(file, defect.span, &defect.message);
        if let DefectKind::MisspelledKey { known, can_rename: true, .. } = defect.kind {
            diagnostic.offer_value("Rename to", known);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn it_is_renamed() {
        check(&RULE, r#"@item A queue "«depends_on»": []"#).fix("Rename to `dependsOn`");
    }

    #[test]
    fn a_rename_that_would_break_the_note_is_not_offered() {
        check(&RULE, r#"@item A queue "«depends_on»": [], "dependsOn": []"#).offers(&[]);
        check(&RULE, r#"@item A queue "«depends_on»": 7"#).offers(&[]);
    }

    #[test]
    fn a_short_or_distant_key_is_silent() {
        check(&RULE, r#"@item A queue "tag": "a", "depends": []"#);
    }
}
