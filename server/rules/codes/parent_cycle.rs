use crate::engine::cycles::Link;
use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::links;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::ParentCycle,
    severity: Severity::Error,
    explanation: "\
        A note is its own ancestor. Fix: remove the edge.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    links::report_cycles(facts, findings, Link::Parent, |id, route| {
        format!("`{id}` is its own ancestor: {route}. Remove one of the parents.")
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn a_note_that_is_its_own_parent() {
        check(&RULE, r#"@item A queue "parentId": "«A»""#).fix("Remove `A`");
    }

    #[test]
    fn a_parent_that_waits_for_its_child_is_silent() {
        check(
            &RULE,
            r#"
            @item A queue "dependsOn": ["B"]
            @item B queue "parentId": "A"
            "#,
        );
    }
}
