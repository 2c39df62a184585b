use crate::model::{Code, Severity};
use crate::note::DefectKind;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::MergeConflict,
    severity: Severity::Error,
    explanation: "\
        Conflict markers stand in the note, other than inside a code sample. Keep one side's metadata and both \
        sides' events; the history audit then says whether they fit together.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for (file, defect) in facts.defects(RULE.code) {
        let diagnostic = findings.add(file, defect.span, &defect.message);
        if let DefectKind::MergeConflict { end } = defect.kind {
            diagnostic.see(file, end, "The conflict ends here.");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::note::{Document, Form};
    use crate::rules::testing::check;

    #[test]
    fn markers_in_the_log() {
        check(
            &RULE,
            "
            @item A queue
            «<<<<<<< ours»
            @log work
            =======
            @log blocked
            >>>>>>> theirs
            ",
        );
    }

    #[test]
    fn markers_in_prose() {
        let text =
            crate::note::template::metadata(&serde_json::json!({ "notedAgent": true }), Form::Markdown);
        let text = format!("# A\n\n<<<<<<< ours\nMine\n=======\nTheirs\n>>>>>>> theirs\n\n{text}");
        let note = Document::read("item-A-a.md", &text).unwrap().note();
        assert_eq!(note.fatal_defect().unwrap().code, Code::MergeConflict);
    }

    #[test]
    fn markers_in_a_sample_are_silent() {
        check(
            &RULE,
            "
            @item A queue
            ## Event payload
            ```
            <<<<<<< ours
            >>>>>>> theirs
            ```
            ",
        );
    }
}
