use crate::model::{Code, Severity};
use crate::note::{Change, DefectKind};
use crate::rules::FixAction;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::InvalidJson,
    severity: Severity::Error,
    explanation: "\
        The metadata or an event is not valid JSON, or a code fence is never closed. The note cannot be \
        moved until it parses. Fix: remove the block's trailing commas.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for (file, defect) in facts.defects(RULE.code) {
        let diagnostic = findings.add(file, defect.span, &defect.message);
        if let DefectKind::TrailingCommas { commas, .. } = &defect.kind {
            let title =
                if commas.len() == 1 { "Remove the trailing comma" } else { "Remove the trailing commas" };
            let removals = commas.iter().rev().map(|comma| Change::Splice(*comma, String::new()));
            diagnostic.offer(title, FixAction::Edit(removals.collect())).safe = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn one_fix_removes_every_trailing_comma_and_none_in_a_string() {
        let checked = check(&RULE, r#"@item A queue "tags": ["a"«,»], "title": "\",]", "x": {"y": 1, },"#);
        assert!(checked.fix("Remove the trailing commas").text("item-A.md").contains(r#""\",]""#));
    }

    #[test]
    fn the_neighbours_of_a_broken_note_stay_silent() {
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": [{"id": "A"}, {"id": "B", "dependsOn": ["A"], "status": "todo"}]
            @task A todo "x": «o»ops
            @task B todo "dependsOn": ["A"]
            "#,
        )
        .offers(&[]);
    }

    #[test]
    fn a_broken_event_or_an_open_fence() {
        check(
            &RULE,
            "
            @item A queue
            ## Event GateApproved
            ```json
            {«a»}
            ```
            ",
        )
        .says("The event is not");
        check(
            &RULE,
            "
            @item A queue
            «```json»
            {}
            ",
        )
        .says("never closed");
    }

    #[test]
    fn broken_json_in_the_prose_is_silent() {
        check(
            &RULE,
            "
            @item A queue
            ## Event payload
            ```json
            { id: 1, }
            ```
            ",
        );
    }
}
