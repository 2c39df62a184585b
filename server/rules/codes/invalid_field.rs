use crate::model::wording::{excerpt, nearest};
use crate::model::{Code, Kind, Mode, Severity};
use crate::note::{Change, DefectKind, fields};
use crate::rules::diagnostic::Diagnostic;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::InvalidField,
    severity: Severity::Error,
    explanation: "\
        A required field is missing, a key appears twice, or a value is not the type, id, time or mode \
        that the field takes. Fix: the nearest valid value.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for (file, defect) in facts.defects(RULE.code) {
        let diagnostic = findings.add(file, defect.span, &defect.message);
        match &defect.kind {
            DefectKind::RepeatedKey { first, .. } => diagnostic.see(file, *first, "It is also here."),
            DefectKind::WrongValue { name, .. }
                if fields::of(file.note.kind).any(|field| field.name == name && field.is_advisory()) =>
            {
                diagnostic.severity = Severity::Warning
            }
            DefectKind::MisspelledKey { known, can_rename: true, .. } => {
                diagnostic.offer_value("Rename to", known)
            }
            DefectKind::WrongValue { better: Some((span, json)), .. } => {
                diagnostic
                    .offer(format!("Change to `{}`", excerpt(json)), Change::Splice(*span, json.clone()));
            }
            DefectKind::UnknownType(typed) => {
                offer_nearest(diagnostic, typed, Kind::ALL.iter().map(|kind| kind.name()))
            }
            DefectKind::UnknownMode(typed) => {
                offer_nearest(diagnostic, typed, Mode::ALL.iter().map(|mode| mode.name()))
            }
            _ => {}
        }
    }
}

fn offer_nearest(diagnostic: &mut Diagnostic, typed: &str, names: impl Iterator<Item = &'static str>) {
    if let Some(name) = nearest(typed, names) {
        diagnostic.offer_value("Change to", name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn a_value_that_was_plainly_meant_is_offered() {
        check(&RULE, r#"@workflow W draft "approvalMode": "«manul»""#).fix("Change to `manual`");
        check(&RULE, r#"@item A queue "tags": "«bug»""#).fix(r#"Change to `["bug"]`"#);
        check(
            &RULE,
            r#"
            === item-A.md
            @metadata "notedAgent": true, "type": "«itme»", "id": "A", "role": "queue"
            "#,
        )
        .fix("Change to `item`");
    }

    #[test]
    fn a_misspelled_key_is_an_error_when_it_is_required() {
        check(
            &RULE,
            r#"
            === a.md
            @metadata "«noted_agent»": true, "type": "item", "id": "A", "role": "queue"
            "#,
        )
        .fix("Rename to `notedAgent`");
    }

    #[test]
    fn other_wrong_values_have_no_fix() {
        check(&RULE, r#"@item A queue "createdAt": "«today»""#).says("must be a time").offers(&[]);
        check(&RULE, r#"@item A queue "dependsOn": ["B", "«a b»"]"#).offers(&[]);
        check(&RULE, r#"@item A queue "«role»": "work""#).says("appears twice");
    }

    #[test]
    fn unknown_fields_and_nulls_are_silent() {
        check(&RULE, r#"@item A queue "estimate": [3], "parentId": null"#);
    }
}
