//! An approval covers what the user read.

use crate::support::*;

#[test]
fn a_changed_task_is_held_until_the_user_approves_the_change() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        let mut team = Team::approved(&vault, "plan");
        let reply = team.agent.call(
            "upsert_note",
            json!({ "itemId": "T001", "key": "acceptance-criteria", "body": "- Compiles" }),
        );
        assert_eq!(reply["changed"], json!(["T001"]));
        assert_eq!(vault.last_event("T001")["type"], "SectionChanged");
        team.agent.call("add_agent_task", json!({ "name": "WF001", "title": "Upload" }));
        assert_eq!(
            vault.faults(),
            ["T001 changed_since_approval Acceptance Criteria", "T004 changed_since_approval T004"]
        );
        assert_eq!(vault.waiting(), ["T001 change", "T004 change"]);
        assert_eq!(team.free(), ["T002"]);
        let refusal = team.agent.refusal("claim_item", json!({ "requestId": "1", "itemId": "T004" }));
        assert_eq!(
            [&refusal["code"], &refusal["details"]["changed"]],
            [&json!("gate_required"), &json!(["T004"])]
        );
        assert_eq!([team.held("T001", "ready"), team.held("WF001", "done")], ["gate_required"; 2]);
        assert_eq!(
            team.agent.refusal("approve_agent_gate", json!({ "name": "WF001" }))["code"],
            "user_approval_required"
        );

        team.editor.decide("approve", "T004").unwrap();
        assert_eq!(vault.waiting(), ["T001 change"]);
        team.editor.decide("approve", "WF001").unwrap();
        let event = vault.last_event("WF001");
        assert_eq!(
            (&event["type"], &vault.metadata("WF001")["status"]),
            (&json!("ChangeApproved"), &json!("running"))
        );
        assert_eq!(column(&event["details"]["covers"], "id"), ["T001"]);
        assert_eq!(event["details"]["covers"][0]["texts"].as_object().unwrap().len(), 1);
        assert_eq!(vault.faults(), CLEAN);
        assert_eq!(team.free(), ["T001", "T002", "T004"]);
    }
}

#[test]
fn rejecting_puts_everything_back_and_can_be_undone() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        let mut team = Team::approved(&vault, "plan");
        let approved = team.review("WF001");
        team.revise(json!({
            "title": "Export", "goal": "Sell it", "add": [{ "title": "Upload" }], "drop": ["T002"],
            "update": [{ "id": "T001", "title": "Skim", "acceptance_criteria": "" }, { "id": "T003", "depends_on": ["T004"] }],
        }));
        vault.replace("WF001", "\"plan\",", "\"autonomous\",");
        assert_eq!(team.free(), CLEAN, "a changed goal holds every task");
        team.editor.command("reject", json!({ "uri": team.editor.uri("WF001"), "reason": "No" })).unwrap();
        assert_eq!(vault.faults(), CLEAN);
        let restored = team.review("WF001");
        assert_eq!([&restored["parts"], &restored["tasks"]], [&approved["parts"], &approved["tasks"]]);
        assert_eq!(vault.metadata("T004")["dropped"], true);
        assert_has(vault.last_event("WF001"), &["ChangeRejected", "Sell it", "Skim", "Upload"]);
        assert_eq!(team.agent.call("get_context", json!({ "name": "WF001" }))["rejection"]["reason"], "No");

        team.editor.decide("undo", "WF001").unwrap();
        assert_eq!(
            vault.waiting(),
            ["WF001 change", "T001 change", "T002 change", "T003 change", "T004 change"]
        );
        assert_has(vault.read("WF001"), &["WF001 Export"]);
    }
}

#[test]
fn a_deleted_task_comes_back_and_a_hand_edit_can_be_typed_back() {
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "plan");
    vault.replace("T001", "Keeps every", "~~Keeps~~ every");
    assert_eq!(vault.waiting(), ["T001 change"]);
    vault.replace("T001", "[ ] ~~Keeps~~ every", "[x] Keeps\n  every");
    assert_eq!(vault.faults(), CLEAN);
    std::fs::remove_file(vault.path("T001")).unwrap();
    assert_eq!(vault.waiting(), ["WF001 change"]);
    team.editor.decide("reject", "WF001").unwrap();
    assert_eq!(vault.faults(), CLEAN);
    assert_has(vault.read("T001"), &[CRITERIA, "Read the sheet"]);
}

#[test]
fn a_review_covers_the_evidence_until_the_work_is_taken_up_again() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        let mut team = Team::approved(&vault, "manual");
        let write = |team: &mut Team, body: &str| {
            team.agent.call("upsert_note", json!({ "itemId": "T001", "key": "evidence", "body": body }))
        };
        write(&mut team, "Three tests fail");
        team.submit("T001");
        team.editor.decide("approve", "T001").unwrap();
        write(&mut team, "All tests pass");
        assert_eq!(vault.faults(), ["T001 changed_since_approval Evidence"]);
        assert_eq!(team.held("T001", "done"), "gate_required");
        team.editor.decide("reject", "T001").unwrap();
        assert_has(column(&team.review("T001")["parts"], "text").last().unwrap(), &["Three tests fail"]);
        team.walk("T001", &["blocked", "running"]);
        write(&mut team, "All tests pass");
        assert_eq!(vault.faults(), CLEAN);
        let entered = vault.read("plan/reviews-WF001.md");
        assert_has(
            &entered,
            &["user approved WF001", "user approved T001", "user rejected a change to T001"],
        );
        assert_eq!(entered.matches(" UTC: ").count(), 3);
    }
}

#[test]
fn a_release_covers_the_output_and_which_tasks_are_finished() {
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "manual");
    let output = "plan/output-WF001.md";
    vault.replace(output, "## Agent", "Ship 1.0.\n\n## Agent");
    team.submit("T001");
    team.editor.decide("approve", "T001").unwrap();
    team.walk("WF001", &["awaiting_review"]);
    team.editor.decide("approve", "WF001").unwrap();
    team.walk("T001", &["done"]);
    assert_eq!(vault.waiting(), ["WF001 release"]);
    vault.replace(output, "1.0", "2.0");
    assert_eq!(vault.waiting(), ["WF001 change"]);
    team.editor.decide("reject", "WF001").unwrap();
    assert_has(vault.read(output), &["Ship 1.0."]);
    team.submit("T002");
    team.editor.decide("approve", "T002").unwrap();
    assert_has(
        team.editor.decide("reject", "WF001").unwrap_err(),
        &["The status of `T002` cannot be put back"],
    );
    team.editor.decide("approve", "WF001").unwrap();
    assert_eq!(vault.waiting(), ["WF001 release"]);
}

#[test]
fn a_run_shows_and_binds_its_recorded_command() {
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "manual");
    team.agent.call("add_agent_run", json!({ "name": "WF001", "title": "Test", "command": "make test" }));
    team.walk("R001", &["needs_approval"]);
    vault.replace("R001", "\"make test\"", "\"make  deploy\"");
    assert_eq!(vault.json(&["inbox", "--json"])["waiting"][0]["command"], "make  deploy");
    let shown = vault.ok(&["review", "R001"]);
    assert!(shown.contains("make  deploy") && !shown.contains("make test"), "{shown}");
    team.editor.decide("approve", "R001").unwrap();
    vault.replace("R001", "\"make  deploy\"", "\"make deploy\"");
    assert_eq!(team.held("R001", "succeeded"), "gate_required");
    team.editor.decide("reject", "R001").unwrap();
    team.walk("R001", &["succeeded"]);
    assert_has(vault.last_event("plan/runs-WF001.md"), &["R001", "succeeded", "make  deploy"]);
}

#[test]
fn a_lowered_mode_stays_in_force_until_it_is_accepted() {
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "plan");
    vault.replace("WF001", "\"plan\",", "\"manual\",");
    team.submit("T001");
    team.editor.decide("approve", "T001").unwrap();
    assert_eq!(vault.faults(), CLEAN);
    vault.replace("WF001", "\"manual\",", "\"plan\",");
    assert_eq!(vault.waiting(), ["WF001 change"]);
    team.walk("T002", &["ready", "claimed", "running"]);
    assert_eq!(team.held("T002", "verified"), "gate_required");
    team.editor.decide("approve", "WF001").unwrap();
    team.walk("T002", &["verified"]);
    assert_eq!(vault.faults(), CLEAN);
}

#[test]
fn a_decision_is_stale_when_a_task_of_the_plan_has_changed() {
    let vault = Vault::empty();
    let mut team = Team::submitted(&vault, "plan");
    let approve = |team: &mut Team, review: &Value| {
        team.editor
            .command("approve", json!({ "uri": review["uri"], "expectedRevision": review["revision"] }))
    };
    let shown = team.review("WF001");
    vault.replace("T002", "the table", "no table");
    assert_eq!(approve(&mut team, &shown).unwrap_err()["code"], "stale");
    let shown = team.review("WF001");
    vault.replace("T001", "[ ]", "[x]");
    approve(&mut team, &shown).unwrap();
}

#[test]
fn the_review_shows_what_changed_since_a_rejection_with_remarks() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        let mut team = Team::submitted(&vault, "plan");
        let remarks = json!([{ "task": "T001", "criterion": "Takes under a second", "text": "Too slow" }]);
        team.editor
            .command(
                "reject",
                json!({ "uri": team.editor.uri("WF001"), "reason": "Nearly", "remarks": remarks }),
            )
            .unwrap();
        let context = team.agent.call("get_context", json!({ "name": "WF001" }));
        assert_eq!(context["rejection"]["remarks"], remarks);
        assert!(!context.to_string().contains("fingerprints"));
        team.revise(json!({ "update": [{ "id": "T001", "acceptance_criteria": CRITERIA.replace("a second", "50 ms") }] }));
        team.walk("WF001", &["draft"]);
        team.agent.call(
            "advance_agent_state",
            json!({ "name": "WF001", "to": "awaiting_plan_approval", "summary": "Faster now" }),
        );
        let review = vault.json(&["review", "WF001", "--json"]);
        assert_eq!(column(&review["tasks"], "change"), ["edited", "", ""]);
        assert_eq!(
            [&review["tasks"][2]["depth"], &review["submission"]["summary"]],
            [&json!(1), &json!("Faster now")]
        );
        assert_has(
            vault.ok(&["review", "WF001"]),
            &["Takes under [-a second-]{+50 ms+}", "Nearly", "Too slow", "Dependencies: T001"],
        );
    }
}

#[test]
fn an_unknown_fingerprint_opens_nothing_and_says_why() {
    let vault = Vault::empty();
    vault.write(".agent-notes.yaml", "plan_changes: warn\n");
    let mut team = Team::approved(&vault, "plan");
    vault.replace("T002", "the table", "no table");
    team.walk("T002", &["ready"]);
    assert_eq!(vault.faults(), ["T002 changed_since_approval Goal"]);
    vault.replace("WF001", "\"v2:", "\"v9:");
    assert_has(
        team.agent.refusal("claim_item", json!({ "requestId": "1", "itemId": "T001" })),
        &["gate_required", "of a version"],
    );
    assert_has(team.editor.decide("reject", "WF001").unwrap_err(), &["cannot be read"]);
    team.editor.decide("approve", "WF001").unwrap();
    assert_eq!(vault.faults(), CLEAN);
}

#[test]
fn an_edited_log_cannot_hide_a_difference() {
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "plan");
    vault.replace("T002", "the table", "no table");
    vault.replace("WF001", "Write the table", "Write no table");
    assert_has(vault.ok(&["review", "T002"]), &["was not kept", "{+Write no table+}"]);
    assert_has(team.editor.decide("reject", "T002").unwrap_err(), &["cannot be put back"]);
}

#[test]
fn an_approval_without_fingerprints_binds_once_it_is_confirmed() {
    let vault = Vault::empty();
    let mut team = Team::submitted(&vault, "plan");
    vault.replace("WF001", "\"awaiting_plan_approval\"", "\"ready\"");
    vault.append("WF001", &event(json!({ "type": "GateApproved", "actor": "user", "status": "ready" })));
    vault.replace("T002", "the table", "no table");
    assert_eq!((vault.faults().len(), &team.review("WF001")["canConfirm"]), (0, &json!(true)));
    assert_eq!(vault.json(&["confirm", "WF001", "--json"])["error"]["code"], "user_approval_required");
    team.editor.decide("confirm", "WF001").unwrap();
    vault.replace("T002", "no table", "the table");
    assert_eq!(
        (vault.waiting(), &team.review("WF001")["canConfirm"]),
        (vec!["T002 change".to_owned()], &json!(false))
    );
}

#[test]
fn renaming_ids_disturbs_nothing() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        let mut team = Team::approved(&vault, "manual");
        team.submit("T001");
        team.editor.decide("approve", "T001").unwrap();
        for (old, new) in [("T001", "READ"), ("WF001", "IMPORT")] {
            let edit = team.editor.at("rename", old, &format!("\"id\": \"^{old}"), json!({ "newName": new }));
            team.editor.apply(&edit);
            team.editor.save();
            assert_eq!(vault.faults(), CLEAN);
        }
        team.editor.close("READ");
        vault.replace("READ", "the sheet", "no sheet");
        assert_eq!(vault.waiting(), ["READ change"]);
        assert_eq!(team.editor.decide("reject", "READ").unwrap()["id"], "READ");
        assert_eq!(vault.faults(), CLEAN);
    }
}

#[test]
fn a_decision_is_undone_until_something_builds_on_it() {
    let vault = Vault::empty();
    let mut team = Team::submitted(&vault, "manual");
    team.editor.decide("approve", "WF001").unwrap();
    assert_eq!(vault.json(&["undo", "WF001", "--json"])["error"]["code"], "user_approval_required");
    team.editor.decide("undo", "WF001").unwrap();
    assert_eq!(
        (vault.waiting(), &vault.last_event("WF001")["type"]),
        (vec!["WF001 plan".to_owned()], &json!("DecisionWithdrawn"))
    );
    team.walk("T001", &["ready", "claimed"]);
    assert_eq!(team.held("T001", "running"), "gate_required");
    team.editor.decide("approve", "WF001").unwrap();
    team.walk("T001", &["running", "review"]);
    assert_has(team.editor.decide("undo", "WF001").unwrap_err(), &["`T001` has moved"]);
    for decision in ["reject", "approve"] {
        team.editor.decide(decision, "T001").unwrap();
        team.editor.decide("undo", "T001").unwrap();
        assert_eq!((vault.statuses("T001"), vault.faults().len()), (["review"; 2].map(String::from), 0));
    }
    team.editor.decide("approve", "T001").unwrap();
    team.walk("T003", &["ready"]);
    assert_has(team.editor.decide("undo", "T001").unwrap_err(), &["`T003` has moved"]);
}

#[test]
#[cfg(unix)]
fn the_terminal_shows_each_note_before_its_approval() {
    let vault = Vault::empty();
    let mut team = Team::submitted(&vault, "manual");
    assert_has(
        vault.at_terminal(vault.command(&["approve", "WF001"]), 1),
        &["Ship it", "T001 Read", "- [ ] Keeps every column", "T003 Compare"],
    );
    team.submit("T001");
    team.submit("T002");
    assert_has(
        vault.at_terminal(vault.command(&["approve", "WF001/T001", "T002"]), 2),
        &["Read the sheet", "Write the table"],
    );
    assert_eq!([vault.statuses("T001"), vault.statuses("T002")], [["verified"; 2]; 2]);
    vault.at_terminal(vault.command(&["new", "task", "WF001", "Announce"]), 1);
    vault.at_terminal(vault.command(&["edit", "T001", "--title", "Load"]), 1);
    vault.at_terminal(vault.command(&["drop", "T003", "--reason", "Later"]), 1);
    assert_eq!(vault.faults(), CLEAN);
}
