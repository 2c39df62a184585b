//! `start_work`: a claim and a start in one write.

use crate::support::*;

fn planned(vault: &Vault) -> Agent {
    let mut agent = Agent::start(vault);
    let tasks = json!([{ "id": "T001", "title": "First" }, { "id": "T002", "title": "Then", "depends_on": ["T001"] }]);
    let plan = json!({
        "folder": "plan", "workflow_id": "WF001", "title": "Plan", "goal": "Ship", "approval_mode": "review", "tasks": tasks
    });
    agent.call("create_agent_workflow", plan);
    agent.call("advance_agent_state", json!({ "name": "WF001", "to": "ready" }));
    agent
}

#[test]
fn a_task_starts_with_its_workflow_and_only_for_one_agent() {
    let vault = Vault::empty();
    let mut agent = planned(&vault);
    for _ in 0..2 {
        assert_eq!(agent.call("start_work", json!({ "name": "T001" }))["status"], "running");
    }
    assert_eq!(agent.call("get_context", json!({ "name": "WF001" }))["status"], "running");
    let other = Agent::start(&vault).refusal("start_work", json!({ "name": "T001" }));
    assert_eq!(other["code"], "claim_contention");
}

#[test]
fn a_refusal_writes_nothing() {
    let vault = Vault::empty();
    let mut agent = planned(&vault);
    let before = vault.snapshot();
    assert_eq!(agent.refusal("start_work", json!({ "name": "T002" }))["code"], "dependencies_unmet");
    assert_eq!(
        agent.refusal("start_work", json!({ "name": "T001", "title": "Both" }))["code"],
        "invalid_argument"
    );
    assert_eq!(vault.snapshot(), before);
}

#[test]
fn a_new_item_is_made_once_and_waits_for_the_notes_that_it_needs() {
    let vault = Vault::empty();
    let schema = "work_item_schemas:\n  default:\n    notes: [{ key: scope, role: queue, required: true }]\n";
    vault.write(".agent-notes.yaml", schema);
    let new = json!({ "title": "Mend", "actor": "one", "requestId": "first" });
    let made = Agent::start(&vault).call("start_work", new.clone());
    assert_eq!((&made["status"], &made["missingNotes"][0]["key"]), (&json!("queue"), &json!("scope")));

    let mut agent = Agent::start(&vault);
    assert_eq!(agent.call("start_work", new)["id"], made["id"]);
    agent.call(
        "upsert_note",
        json!({ "itemId": made["id"], "key": "scope", "body": "One line", "actor": "one" }),
    );
    assert_eq!(agent.call("start_work", json!({ "name": made["id"], "actor": "one" }))["status"], "work");
}
