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
    let with_notes = json!({ "name": made["id"], "notes": { "scope": "One line" }, "actor": "one" });
    assert_eq!(agent.call("start_work", with_notes)["status"], "work");
}

#[test]
fn a_resend_gives_the_same_work_also_after_a_kill_and_a_new_call_the_next() {
    let vault = Vault::empty();
    let mut agent = Agent::start(&vault);
    agent.plan("review", 3);
    let request = json!({ "requestId": "1" });
    assert_eq!(agent.call("start_work", request.clone())["id"], "T001");
    assert_eq!(agent.call("start_work", request.clone())["id"], "T001");
    drop(agent);
    let mut agent = Agent::start(&vault);
    let again = agent.call("start_work", request);
    assert_eq!((&again["id"], &again["replayed"]), (&json!("T001"), &json!(true)));
    let next = agent.call("start_work", json!({}));
    assert_eq!((&next["id"], &next["held"]), (&json!("T002"), &json!(["WF001/T001"])));
    assert_has(&agent.refusal("submit_work", json!({}))["message"], &["`WF001/T001` and `WF001/T002`"]);
}

#[test]
fn a_kill_at_any_moment_leaves_the_task_to_the_next_agent() {
    for milliseconds in (0..120).step_by(12) {
        let vault = Vault::empty();
        let mut agent = planned(&vault);
        agent.post(1, "start_work", json!({}));
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        drop(agent);
        assert_eq!(Agent::start(&vault).call("start_work", json!({}))["id"], "T001");
        assert_eq!(vault.faults(), CLEAN);
    }
}

#[test]
fn work_has_the_priority_of_what_waits_for_it_and_of_its_parent() {
    let vault = Vault::empty();
    let mut agent = Agent::start(&vault);
    for item in [
        json!({ "id": "A", "priority": "low" }),
        json!({ "id": "A1", "parentId": "A" }),
        json!({ "id": "B" }),
        json!({ "id": "C", "priority": "low" }),
        json!({ "id": "D", "dependsOn": ["C"] }),
        json!({ "id": "E", "dependsOn": ["D"], "priority": "high" }),
        json!({ "id": "F", "priority": "high" }),
        json!({ "id": "F1", "parentId": "F" }),
    ] {
        let mut item = item;
        item["title"] = json!("Work");
        agent.call("create_item", item);
    }
    let started = [(); 4].map(|()| agent.call("start_work", json!({}))["id"].clone());
    assert_eq!(started, ["C", "F1", "B", "A1"]);
}

#[test]
fn any_write_by_its_holder_renews_a_claim() {
    let vault = Vault::empty();
    let mut agent = planned(&vault);
    let until =
        agent.call("claim_item", json!({ "requestId": "1", "ttlSeconds": 60 }))["claimExpiresAt"].clone();
    vault.replace(
        "T001",
        &format!("\"claimExpiresAt\": {until}"),
        "\"claimExpiresAt\": \"2020-01-01T00:00:00Z\"",
    );
    let remark = json!({ "name": "T001", "event_type": "Remark" });
    Agent::start(&vault).call("append_agent_event", remark.clone());
    assert_eq!(agent.call("get_context", json!({ "name": "T001" }))["claimExpired"], true);
    agent.call("append_agent_event", remark);
    assert!(vault.metadata("T001")["claimExpiresAt"].as_str() > until.as_str());
}

#[test]
fn an_item_names_the_task_that_found_it() {
    let vault = Vault::empty();
    let mut agent = planned(&vault);
    agent.call("create_item", json!({ "title": "Mend the cache", "foundIn": "T001" }));
    vault.ok(&["new", "item", "And its test", "--found-in", "I001"]);
    assert_has(vault.ok(&["board"]), &["found in WF001/T001", "found in I001"]);
    assert_eq!(
        agent.refusal("create_item", json!({ "title": "Mend", "foundIn": "T009" }))["code"],
        "not_found"
    );
}
