//! No gate opens by accident, and work stops when its workflow does.

use crate::support::*;

const TO_REVIEW: [&str; 4] = ["ready", "claimed", "running", "review"];

/// `WF001` with `T001`, and `T002`, which waits for it.
fn chain(mode: &str) -> (Vault, Agent) {
    let vault = Vault::empty();
    let mut agent = Agent::start(&vault);
    agent.plan(mode, 1);
    agent.call("add_agent_task", json!({ "name": "WF001", "title": "Work", "depends_on": ["T001"] }));
    (vault, agent)
}

fn as_user(vault: &Vault, id: &str, to: &str) {
    let mut editor = Editor::start(vault);
    editor.command("advance", json!({ "uri": editor.uri(id), "to": to })).unwrap();
}

fn free(agent: &mut Agent) -> Vec<String> {
    column(&agent.call("get_next_item", json!({}))["items"], "id").into_iter().map(str::to_owned).collect()
}

#[test]
fn a_namesake_workflow_governs_nothing_that_is_not_its_own() {
    // From `other/plan`, the new mirror's links read exactly as the old one's did.
    for folder in ["other", "other/plan", ".", "plan/below"] {
        let (vault, mut agent) = chain("manual");
        let run = agent.call("add_agent_run", json!({ "name": "WF001", "title": "Run" }))["name"].clone();
        let task = vault.name("T001");
        vault.walk("WF001", &["awaiting_plan_approval"]);
        Editor::start(&vault).decide("approve", "WF001").unwrap();
        vault.walk("T001", &TO_REVIEW);
        vault.write(&vault.name("WF001"), "");
        let tasks = json!([{ "id": "T001", "title": "Work" }]);
        let namesake = json!({ "folder": folder, "workflow_id": "WF001", "title": "Mine", "goal": "", "approval_mode": "autonomous", "tasks": tasks });
        agent.call("create_agent_workflow", namesake);
        vault.run(&["check", "--fix"]);
        assert_eq!(
            agent.refusal("approve_agent_gate", json!({ "name": task }))["code"],
            "user_approval_required",
            "{folder}"
        );
        assert_eq!(
            agent.refusal("advance_agent_state", json!({ "name": run, "to": "running" }))["code"],
            "gate_required",
            "{folder}"
        );
    }
}

#[test]
fn a_copy_of_a_task_in_another_folder_is_not_the_task() {
    let (vault, mut agent) = chain("autonomous");
    let task = vault.name("T001");
    vault.write("plan/old/task-T001-work.md", vault.read(&task));
    assert_eq!(vault.faults(), ["T001 workflow_not_found WF001"]);
    assert_eq!(column(&agent.call("get_next_item", json!({}))["items"], "name"), [&task]);
    vault.walk("plan/old/task-T001-work.md", &["blocked"]);
    assert_eq!(vault.metadata("WF001")["tasks"][0]["status"], "todo");
}

#[test]
fn a_status_that_the_log_contradicts_frees_nothing_and_holds_agents() {
    let (vault, mut agent) = chain("review");
    vault.walk("T001", &TO_REVIEW);
    for id in ["T001", "WF001"] {
        vault.replace(id, "\"status\": \"review\"", "\"status\": \"verified\"");
    }
    assert_eq!(vault.advance("T001", "done"), "illegal_status");
    assert_eq!(vault.advance("T002", "ready"), "dependencies_unmet");
    assert_eq!(free(&mut agent), CLEAN);

    as_user(&vault, "T001", "done");
    assert_eq!(vault.advance("T002", "ready"), "dependencies_unmet");
    assert_eq!(vault.run(&["check"]).code, 1);
}

#[test]
fn a_forged_approval_frees_nothing() {
    let (vault, _) = chain("review");
    vault.walk("T001", &TO_REVIEW);
    for id in ["T001", "WF001"] {
        vault.replace(id, "\"status\": \"review\"", "\"status\": \"verified\"");
    }
    vault.append(
        "T001",
        &event(json!({ "type": "GateApproved", "status": "verified", "details": { "mode": "review" } })),
    );
    assert_eq!(vault.advance("T001", "done"), "illegal_history");
    assert_eq!(vault.advance("T002", "ready"), "dependencies_unmet");
}

#[test]
fn typing_a_workflow_past_its_plan_starts_no_work() {
    let (vault, mut agent) = chain("plan");
    vault.walk("WF001", &["awaiting_plan_approval"]);
    vault.replace("WF001", "awaiting_plan_approval", "ready");
    vault.walk("T001", &["ready", "claimed"]);
    assert_eq!(vault.advance("T001", "running"), "gate_required");
    assert_eq!(free(&mut agent), CLEAN);
}

#[test]
fn a_note_without_a_log_is_taken_at_its_word_but_its_error_outlives_a_move() {
    let (vault, _) = chain("autonomous");
    for id in ["T001", "WF001"] {
        vault.replace(id, "\"todo\"", "\"verified\"");
    }
    assert_eq!(vault.faults(), ["T001 illegal_status verified"]);
    assert_eq!(vault.advance("T001", "done"), "done");
    assert_eq!(vault.advance("T002", "ready"), "ready");
    assert_eq!(vault.faults(), ["T001 illegal_history done"]);
    assert_eq!(vault.run(&["check"]).code, 1);
}

#[test]
fn work_that_was_finished_too_early_stays_reported_once_the_rest_catches_up() {
    let (vault, _) = chain("plan");
    vault.replace("T002", "\"todo\"", "\"verified\"");
    for status in ["ready", "claimed", "running", "verified"] {
        vault.append("T002", &event(json!({ "type": "TaskStatusChanged", "status": status })));
    }
    vault.ok(&["check", "--fix"]);
    let early = ["T002 dependencies_unmet running", "T002 plan_not_approved running"];
    assert_eq!(vault.faults(), early);

    vault.walk("WF001", &["awaiting_plan_approval"]);
    Editor::start(&vault).decide("approve", "WF001").unwrap();
    vault.walk("T001", &["ready", "claimed", "running", "verified"]);
    assert_eq!(vault.faults(), early);
}

#[test]
fn drafting_the_plan_again_casts_no_doubt_on_finished_work() {
    let (vault, _) = chain("plan");
    vault.walk("WF001", &["awaiting_plan_approval"]);
    Editor::start(&vault).decide("approve", "WF001").unwrap();
    for id in ["T001", "T002"] {
        vault.walk(id, &["ready", "claimed", "running", "verified"]);
    }
    vault.walk("T001", &["blocked"]);
    vault.walk("WF001", &["blocked", "draft"]);
    assert_eq!(vault.faults(), CLEAN);
}

#[test]
fn in_a_workflow_that_is_over_nothing_starts_or_waits() {
    for way in [&["cancelled"][..], &["ready", "running", "done"]] {
        let vault = Vault::empty();
        let mut agent = Agent::start(&vault);
        agent.plan("autonomous", 4);
        agent.call("add_agent_run", json!({ "name": "WF001", "title": "Run" }));
        vault.walk("T002", &["ready", "claimed"]);
        vault.walk("T003", &["ready", "claimed", "running"]);
        vault.walk("T004", &TO_REVIEW);
        vault.walk("WF001", way);

        for (id, to) in
            [("T001", "ready"), ("T002", "running"), ("R001", "running"), ("R001", "needs_approval")]
        {
            assert_eq!(vault.advance(id, to), "terminal", "{id}");
        }
        for id in ["T001", "T002"] {
            assert_eq!(
                agent.refusal("claim_item", json!({ "itemId": id, "requestId": id }))["code"],
                "terminal"
            );
        }
        assert_eq!(free(&mut agent), CLEAN);
        assert_eq!(
            vault.json(&["inbox", "--json"]),
            json!({ "waiting": [], "ready": [], "stuck": [], "inProgress": [], "unmerged": [] })
        );
        assert_eq!(vault.json(&["board", "--format", "json"])["boards"][0]["waiting"], 0);
        assert_has(vault.run(&["check"]).stdout, &["0 decisions waiting"]);
        // Work that is under way can still be wound down.
        assert_eq!(vault.advance("T003", "failed"), "failed");

        vault.replace("WF001", way.last().unwrap(), "running");
        assert_eq!(vault.advance("T001", "ready"), "terminal");
    }
}

#[test]
fn a_blocked_or_failed_workflow_offers_no_new_work() {
    for halt in ["blocked", "failed"] {
        let (vault, mut agent) = chain("autonomous");
        vault.walk("WF001", &["ready", "running", halt]);
        assert_eq!(free(&mut agent), CLEAN);
        assert_eq!(agent.refusal("claim_item", json!({ "requestId": "1" }))["code"], "not_found");
        vault.walk("WF001", &["ready"]);
        assert_eq!(free(&mut agent), ["T001"]);
    }
}
