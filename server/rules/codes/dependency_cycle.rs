use crate::engine::cycles::Link;
use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::links;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::DependencyCycle,
    severity: Severity::Error,
    explanation: "\
        Notes wait for each other in a loop, so none can start. Fix: remove the edge.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    links::report_cycles(facts, findings, Link::Dependency, |_, route| {
        format!("These wait for each other, so none can start: {route}. Remove one of the dependencies.")
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn it_shows_on_each_member_and_on_no_other_note() {
        check(
            &RULE,
            r#"
            @item A queue "dependsOn": ["«B»"]
            @item B queue "dependsOn": ["«A»"]
            @item C queue "dependsOn": ["A"]
            "#,
        )
        .says("A → B → A")
        .fix("Remove `B`");
    }

    #[test]
    fn two_ways_to_one_note_are_silent() {
        check(
            &RULE,
            r#"
            @item A queue "dependsOn": ["B", "C"]
            @item B queue "dependsOn": ["C"]
            @item C queue
            "#,
        );
    }
}
