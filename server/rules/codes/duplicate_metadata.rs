use crate::model::{Code, Severity};
use crate::note::DefectKind;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::DuplicateMetadata,
    severity: Severity::Error,
    explanation: "\
        The note has two metadata blocks, so its state is ambiguous. Moves are refused.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for (file, defect) in facts.defects(RULE.code) {
        let diagnostic = findings.add(file, defect.span, &defect.message);
        if let DefectKind::SecondMetadata { first } = defect.kind {
            diagnostic.see(file, first, "The first block is here.");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn the_second_block_is_marked() {
        check(
            &RULE,
            r#"
            @item A queue
            ## Agent Metadata
            «```json»
            {"notedAgent": true}
            ```
            "#,
        );
    }

    #[test]
    fn a_quoted_block_is_silent() {
        check(
            &RULE,
            r#"
            @item A queue
            > ## Agent Metadata
            > ```json
            > {"notedAgent": true}
            > ```
            "#,
        );
    }
}
