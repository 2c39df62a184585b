use crate::engine::Node;
use crate::model::wording::nearest;
use crate::model::{Code, Severity};
use crate::note::{Change, Key};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::MissingRelated,
    severity: Severity::Warning,
    explanation: "`relatesTo` names an id that no item in the folder has. Fixes: the nearest id, or remove it.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let group = facts.group;
    for file in group.members.iter().filter(|file| file.note.is_readable()) {
        let related = &file.note.metadata.relates_to;
        for (index, link) in related.iter().enumerate() {
            let id = link.as_str();
            if group.node(id).is_some() || group.broken_note_for(id).is_some() {
                continue;
            }
            let diagnostic = findings.add(
                file,
                link.span,
                format!("No item in this folder has the id `{id}`. Correct the id or remove it."),
            );
            let is_new =
                |other: &&str| *other != file.id() && related.iter().all(|own| own.as_str() != *other);
            if let Some(meant) = nearest(id, group.nodes.iter().map(Node::id).filter(is_new)) {
                diagnostic.offer_value("Change to", meant);
            }
            diagnostic.offer(format!("Remove `{id}`"), Change::Remove(Key::RelatesTo.into(), index));
        }
    }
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
            @item I1 queue "relatesTo": ["B"]
            @item B queue "relatesTo": ["«I11»"]
            "#,
        );
        checked.fix("Change to `I1`");
        checked.fix("Remove `I11`");
    }
}
