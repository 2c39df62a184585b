//! The archive, and the inbox of a large vault.

use crate::support::*;

fn is_found_archived(vault: &Vault, query: &str) -> bool {
    vault.json(&["search", query, "--json"])["results"][0]["archived"] == true
}

#[test]
fn an_archived_item_leaves_the_lists_until_it_is_reopened() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        vault.ok(&["new", "item", "Later"]);
        vault.ok(&["new", "item", "Groundwork"]);
        vault.ok(&["edit", "I001", "--depends-on", "I002"]);
        assert_has(vault.run(&["archive", "I002"]).stderr, &["once it is `terminal`"]);
        vault.walk("I002", &["complete"]);
        assert_has(vault.ok(&["archive", "I002"]), &["I002: archived"]);
        assert_eq!(vault.last_event("I002")["type"], "Archived");
        let before = vault.snapshot();
        assert_has(vault.ok(&["archive", "I002"]), &["already archived"]);
        assert_eq!(vault.snapshot(), before);

        let board = vault.ok(&["board"]);
        assert!(!board.contains("Groundwork"), "{board}");
        assert_has(board, &["0 of 1 finished", "1 archived", "--all"]);
        assert_has(vault.ok(&["board", "--all"]), &["Groundwork  archived"]);
        assert_has(vault.ok(&["inbox", "--all"]), &["Archived (1)"]);
        assert_eq!(column(&vault.json(&["inbox", "--json"])["ready"], "id"), ["I001"]);
        assert!(is_found_archived(&vault, "groundwork"));
        assert_eq!(vault.json(&["new", "item", "Next", "--json"])["id"], "I003");

        vault.walk("I002", &["reopen", "complete"]);
        assert_has(vault.ok(&["board"]), &["Groundwork"]);
        assert_eq!(vault.faults(), CLEAN);
    }
}

#[test]
fn a_workflow_is_archived_with_its_tasks_and_its_approvals_stand() {
    let vault = Vault::empty();
    let mut agent = Agent::start(&vault);
    agent.plan("plan", 1);
    vault.walk("WF001", &["awaiting_plan_approval"]);
    let mut editor = Editor::start(&vault);
    editor.decide("approve", "WF001").unwrap();
    vault.walk("WF001", &["running"]);
    vault.walk("T001", &["ready", "claimed", "running", "verified", "done"]);
    vault.walk("WF001", &["done"]);
    assert_has(vault.run(&["archive", "T001"]).stderr, &["with its workflow"]);

    let mut editor = Editor::start(&vault);
    editor.open("WF001");
    editor.choose("WF001", "Archive WF001");
    editor.save();
    assert_eq!(vault.diagnostics(), [json!(null); 0]);
    assert_eq!(editor.ask("agentNotes/board", json!({}))["boards"], json!([]));
    assert_eq!(editor.ask("workspace/symbol", json!({ "query": "" })), json!([]));
    assert_eq!(agent.call("get_context", json!({}))["total"], 0);
    assert!(is_found_archived(&vault, "T001 work"));

    vault.replace("T001", "# T001 Work", "# T001 Other work");
    assert_eq!(column(&vault.json(&["inbox", "--json"])["waiting"], "id").len(), 1);
    assert!(!is_found_archived(&vault, "T001 work"));
    vault.replace("T001", "Other work", "Work");
    vault.ok(&["archive", "WF001", "--undo"]);
    assert_eq!(agent.call("get_context", json!({}))["total"], 1);
}

#[test]
fn a_typed_mark_hides_nothing() {
    let vault = Vault::example();
    for id in ["WF001", "I003", "I004"] {
        vault.replace(id, "\"notedAgent\": true,", "\"notedAgent\": true, \"archived\": true,");
    }
    vault.replace("I004", "\"queue\"", "\"terminal\"");
    assert_has(vault.ok(&["board"]), &["T002", "I003", "I004"]);
    assert_eq!(column(&vault.json(&["inbox", "--json"])["waiting"], "id"), ["T002"]);
    assert_has(vault.run(&["archive", "I004"]).stderr, &["legally reached"]);
    assert!(!is_found_archived(&vault, "I004"));
}

#[test]
fn the_inbox_is_short_and_starts_with_what_is_urgent() {
    let vault = Vault::empty();
    for _ in 0..12 {
        vault.ok(&["new", "item", "Chore"]);
    }
    vault.ok(&["new", "item", "Outage", "--priority", "high", "--folder", "z"]);
    let inbox = vault.ok(&["inbox"]);
    assert_has(&inbox, &["Ready (13)\n  I001 Outage  high priority", "and 3 more", "--all"]);
    assert_eq!([inbox, vault.ok(&["inbox", "--all"])].map(|text| text.matches("Chore").count()), [9, 12]);
    assert_eq!(column(&vault.json(&["inbox", "--json"])["ready"], "id").len(), 13);
    assert_has(vault.ok(&["board"]), &["Outage  high priority"]);
}

#[test]
fn an_item_takes_its_finished_children_along_and_brings_them_back() {
    let vault = Vault::empty();
    vault.ok(&["new", "item", "Parent"]);
    for parent in ["I001", "I002", "I001"] {
        vault.ok(&["new", "item", "Child", "--parent", parent]);
    }
    ["I003", "I001"].iter().for_each(|id| vault.walk(id, &["cancel"]));
    let marks = || ["I001", "I002", "I003", "I004"].map(|id| vault.metadata(id)["archived"] == true);
    vault.ok(&["archive", "I001"]);
    assert_eq!(marks(), [true, true, true, false]);
    vault.ok(&["archive", "I001", "--undo"]);
    assert_eq!(marks(), [false; 4]);
}
