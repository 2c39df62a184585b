use serde_json::{Map, json};

use crate::model::{Code, Severity};
use crate::note::{Change, Key};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::UnusedThreshold,
    severity: Severity::Warning,
    explanation: "`unblockAt` names an id that is not in `dependsOn`, so the item does not wait for it. Fix: remove it.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for file in facts.group.members.iter().filter(|file| file.note.is_readable()) {
        let thresholds = &file.note.metadata.unblock_at;
        for threshold in thresholds {
            let id = threshold.id.as_str();
            if file.note.node.dependency_ids().any(|own| own == id) {
                continue;
            }
            let others = thresholds.iter().filter(|other| other.id.as_str() != id);
            let others: Map<_, _> =
                others.map(|other| (other.id.as_str().to_owned(), json!(other.role))).collect();
            let message = format!(
                "`{id}` is not in `dependsOn`, so nothing waits for it. Add it there, or remove it here."
            );
            findings
                .add(file, threshold.id.span, message)
                .offer(format!("Remove `{id}`"), Change::set(Key::UnblockAt, others));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn only_the_id_that_is_no_dependency_is_reported() {
        check(
            &RULE,
            r#"
            @item A queue
            @item B queue "dependsOn": ["A"], "unblockAt": {"A": "work", "«C»": "review"}
            "#,
        )
        .fix("Remove `C`");
    }
}
