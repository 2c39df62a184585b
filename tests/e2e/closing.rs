//! A workflow whose tasks are finished is closed with one decision.

use crate::support::*;

fn finished(vault: &Vault, mode: &str) {
    let mut agent = Agent::start(vault);
    agent.plan(mode, 2);
    agent.call("revise_plan", json!({ "name": "WF001", "submit": true }));
    let mut editor = Editor::start(vault);
    editor.decide("approve", "WF001").unwrap();
    for id in ["T001", "T002"] {
        assert_has(vault.run(&["close", "WF001"]).stderr, &["cannot be closed", id]);
        agent.call("submit_work", json!({ "name": id, "evidence": "Done." }));
        editor.decide("approve", id).unwrap();
    }
}

#[test]
fn the_users_approval_takes_the_workflow_and_its_tasks_to_done_in_any_mode() {
    for (mode, form) in
        [("manual", "html"), ("plan", "markdown"), ("review", "markdown"), ("release", "markdown")]
    {
        let vault = Vault::of_form(form);
        finished(&vault, mode);
        let mut editor = Editor::start(&vault);
        let card = editor.ask("agentNotes/inbox", json!({}))["waiting"][0].clone();
        assert_eq!([&card["gate"], &card["moves"][0]["title"]], ["close", "Close the workflow"]);
        editor
            .command("approve", json!({ "uri": card["uri"], "expectedRevision": card["revision"] }))
            .unwrap();
        assert_eq!([vault.statuses("T001"), vault.statuses("T002")], [["done"; 2]; 2]);
        assert_eq!(vault.metadata("WF001")["status"], "done");
        assert_eq!(vault.faults(), CLEAN);
        assert_eq!(editor.decide("undo", "WF001").unwrap()["status"], "awaiting_output_approval");
    }
}

#[test]
fn nobody_else_closes_it_and_neither_does_a_decision_on_another_output() {
    let vault = Vault::empty();
    finished(&vault, "manual");
    let card = Editor::start(&vault).ask("agentNotes/inbox", json!({}))["waiting"][0].clone();
    vault.replace("plan/output-WF001.md", "## Agent", "Ship 2.0.\n\n## Agent");
    let before = vault.snapshot();
    assert_has(vault.run(&["close", "WF001"]).stderr, &["user_approval_required"]);
    assert_eq!(
        Agent::start(&vault).refusal("approve_agent_gate", json!({ "name": "WF001" }))["code"],
        "not_gate_state"
    );
    let late = Editor::start(&vault)
        .command("approve", json!({ "uri": card["uri"], "expectedRevision": card["revision"] }));
    assert_has(late.unwrap_err(), &["stale"]);
    assert_eq!(vault.snapshot(), before);
}
