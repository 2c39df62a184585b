//! The rules, one file for each diagnostic code.

mod awaiting_approval;
mod broken_file_link;
mod changed_on_disk;
mod changed_since_approval;
pub(super) mod config_weakened;
mod dependencies_unmet;
mod dependency_cycle;
mod duplicate_id;
mod duplicate_metadata;
mod events_removed;
pub(super) mod gate_weakened;
mod history_gap;
pub(super) mod history_rewritten;
mod ignored_config;
mod illegal_history;
mod illegal_status;
mod invalid_config;
mod invalid_field;
mod invalid_json;
mod limit_exceeded;
mod merge_conflict;
mod mirror_drift;
mod misnamed_workflow;
mod missing_dependency;
mod missing_parent;
mod missing_related;
mod missing_task_note;
mod misspelled_field;
mod note_too_long;
mod notes_needed;
mod parent_cycle;
mod plan_not_approved;
mod self_approved;
pub(super) mod unapproved_code;
mod unfinished_tasks;
mod unknown_status;
mod unknown_type;
mod unreadable_note;
mod unrecorded_status;
mod unsigned_approval;
mod unsupported_version;
mod unused_threshold;
mod workflow_not_found;
mod worktree_copy;

use super::rule::Rule;

/// In the order of `docs/reference/rules.md`.
pub const RULES: &[Rule] = &[
    invalid_json::RULE,
    invalid_field::RULE,
    unknown_status::RULE,
    unsupported_version::RULE,
    duplicate_metadata::RULE,
    duplicate_id::RULE,
    merge_conflict::RULE,
    workflow_not_found::RULE,
    missing_dependency::RULE,
    missing_parent::RULE,
    dependency_cycle::RULE,
    parent_cycle::RULE,
    dependencies_unmet::RULE,
    illegal_status::RULE,
    illegal_history::RULE,
    self_approved::RULE,
    unsigned_approval::RULE,
    invalid_config::RULE,
    unreadable_note::RULE,
    limit_exceeded::RULE,
    events_removed::RULE,
    history_rewritten::RULE,
    gate_weakened::RULE,
    unapproved_code::RULE,
    unrecorded_status::RULE,
    changed_since_approval::RULE,
    history_gap::RULE,
    mirror_drift::RULE,
    missing_task_note::RULE,
    broken_file_link::RULE,
    missing_related::RULE,
    unused_threshold::RULE,
    plan_not_approved::RULE,
    unfinished_tasks::RULE,
    misspelled_field::RULE,
    misnamed_workflow::RULE,
    ignored_config::RULE,
    unknown_type::RULE,
    note_too_long::RULE,
    changed_on_disk::RULE,
    config_weakened::RULE,
    awaiting_approval::RULE,
    notes_needed::RULE,
    worktree_copy::RULE,
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Code;

    #[test]
    fn each_code_has_one_rule() {
        let mut codes: Vec<_> = RULES.iter().map(|rule| rule.code).collect();
        codes.sort();
        assert_eq!(codes, Code::ALL);
    }
}
