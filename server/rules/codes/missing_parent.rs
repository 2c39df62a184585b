use crate::engine::cycles::Link;
use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::links;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::MissingParent,
    severity: Severity::Error,
    explanation: "\
        `parentId` names an id that is not in the workflow. Fixes: the nearest id, remove it, or create \
        the task.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    links::report_missing(facts, findings, Link::Parent, "so it cannot be the parent");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn each_fix_clears_it() {
        let checked = check(
            &RULE,
            r#"
            @item I1 queue
            @item B queue "parentId": "«I11»"
            "#,
        );
        checked.fix("Change to `I1`");
        checked.fix("Remove `I11`");
    }

    #[test]
    fn a_parent_that_is_there_is_silent() {
        check(
            &RULE,
            r#"
            @item A queue
            @item B queue "parentId": "A"
            "#,
        );
    }
}
