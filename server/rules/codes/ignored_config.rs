use crate::model::{Code, Severity};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::IgnoredConfig,
    severity: Severity::Warning,
    explanation: "\
        Something that seems meant to restrict work has no effect: a config key that is misspelled or at \
        the wrong level, a value that cannot be used, a key of Task Orchestrator's that is not obeyed, or a trait \
        that the config lacks. The rest of the config applies. Fix, on an item: change to the nearest trait.",
    // The config's reader finds and words what is ignored in the config itself.
    check: |facts, findings| report_ignored_names(facts, findings, Code::IgnoredConfig),
};

pub(super) fn report_ignored_names<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>, code: Code) {
    for file in facts.notes_with_schema() {
        for found in file.ignored_names().into_iter().filter(|found| found.code == code) {
            let diagnostic = findings.add(file, found.span, found.message);
            // The fix puts the name between the quotes as it is.
            let needs_no_escape =
                |name: &&str| !name.contains(|c: char| c.is_control() || "\"\\<&".contains(c));
            if let Some(meant) = found.meant.filter(needs_no_escape) {
                diagnostic.offer_value("Change to", meant);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn a_near_miss_is_found_at_every_level() {
        check(
            &RULE,
            "
            === .agent-notes.yaml
            «required_gate»: [plan]
            rules: {«self_aproved»: error, from_a_later_release: off}
            status_labels: {«cancle»: dropped, resume: null}
            note_limits: {«mod»: reject}
            resources: {db: {«default_ttl_seconds»: 5}}
            traits: {deploys: {«resource»: [db], resources: [{key: db, «ttlSecond»: 5}]}}
            shared: &notes [{key: cause, role: work, «requried»: true, «max_length»: 9}]
            work_item_schemas: {bug: &bug {«aproval»: true, notes: *notes}, defect: {<<: *bug}}
            @item A queue
            ",
        )
        .says("Did you mean `required_gates`?");
    }

    #[test]
    fn what_would_restrict_work_is_named() {
        check(
            &RULE,
            "
            === .agent-notes.yaml
            «actor_authentication»: {enabled: true}
            «independence»: {mode: reject}
            traits: {signed: {«approval»: true}}
            note_schemas: {chore: [{key: cause, role: work, «independent_of»: [author]}]}
            work_item_schemas: {bug: {default_traits: [«signd»], «resources»: [db]}}
            @item A queue
            ",
        )
        .says("Did you mean `signed`?");
    }

    #[test]
    fn what_restricts_nothing_is_silent() {
        check(
            &RULE,
            "
            === .agent-notes.yaml
            project: {name: Bakery}
            retrospective: {mode: dispatch}
            actor_authentication: {enabled: false}
            resources: {db: {maxHolders: 1, description: Shared}}
            _traits: &common {notes: []}
            defaults: &defaults {lifecycle: none}
            traits: {plain: {<<: *common, dispatch: {work: {model: any}}}}
            work_item_schemas: {bug: *defaults}
            @item A queue
            ",
        );
    }

    #[test]
    fn it_can_be_turned_off() {
        check(
            &RULE,
            "
            === .agent-notes.yaml
            required_gate: [plan]
            rules: {ignored_config: off}
            @item A queue
            ",
        );
    }

    #[test]
    fn an_items_trait_is_changed_to_the_nearest() {
        check(
            &RULE,
            r#"
            === .agent-notes.yaml
            traits: {security: [], visual: []}
            @item A queue "traits": ["visual", "«securty»"]
            "#,
        )
        .fix("Change to `security`");
    }
}
