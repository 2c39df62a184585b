//! Work items: required notes, cascades, labels and the config.

use crate::support::*;

fn fire(agent: &mut Agent, id: &str, trigger: &str) -> Result<Value, Value> {
    agent.attempt("advance_item", json!({ "itemId": id, "trigger": trigger }))
}

fn fill(agent: &mut Agent, id: &str, key: &str) {
    agent.call("upsert_note", json!({ "itemId": id, "key": key, "body": "Done well." }));
}

/// `A` holds `B`, which holds `C` and `D`. `A` has the type `top`.
fn three_levels(config: &str) -> (Vault, Agent) {
    let vault = Vault::empty();
    vault.write(".agent-notes.yaml", config);
    let mut agent = Agent::start(&vault);
    for (id, parent) in [("A", None), ("B", Some("A")), ("C", Some("B")), ("D", Some("B"))] {
        agent.call("create_item", json!({ "id": id, "title": "Part", "parentId": parent, "itemType": parent.is_none().then_some("top") }));
    }
    (vault, agent)
}

fn roles(vault: &Vault) -> [Value; 4] {
    assert_eq!(vault.faults(), CLEAN);
    ["A", "B", "C", "D"].map(|id| vault.metadata(id)["role"].clone())
}

#[test]
fn an_item_is_held_at_each_gate_until_its_section_is_filled() {
    for form in ["markdown", "html"] {
        let vault = Vault::of_form(form);
        vault.write(".agent-notes.yaml", Vault::example().read(".agent-notes.yaml"));
        let agent = &mut Agent::start(&vault);
        agent.call(
            "create_item",
            json!({ "id": "A", "title": "Tabs", "tags": ["ui", "feature"], "traits": ["security"] }),
        );
        let gates = [
            ("work", &["scope"][..]),
            ("review", &["implementation-notes"]),
            ("terminal", &["review-verdict", "security-review"]),
        ];
        for (role, keys) in gates {
            let refusal = fire(agent, "A", "start").unwrap_err();
            assert_eq!(column(&refusal["details"]["missingNotes"], "key"), keys);
            keys.iter().for_each(|key| fill(agent, "A", key));
            assert_eq!(fire(agent, "A", "start").unwrap()["role"], role);
        }
        assert_eq!(vault.metadata("A")["statusLabel"], "done");
        assert_eq!(vault.diagnostics(), [] as [Value; 0]);
    }
}

#[test]
fn the_added_sections_hold_guidance_but_are_not_filled() {
    let vault = Vault::example();
    vault.walk("I002", &["complete"]);
    let mut editor = Editor::start(&vault);
    editor.choose("I004", "Add the required sections");
    editor.save();
    assert_has(vault.read("I004"), &["## Scope\n\n<!-- Say what the reader"]);
    assert_eq!(vault.advance("I004", "start"), "missing_notes");
    vault.replace("I004", "-->", "-->\n\n---\n\nCopy only.");
    assert_eq!(vault.advance("I004", "start"), "work");
}

#[test]
fn a_cascade_runs_through_three_levels_and_back() {
    let (vault, mut agent) = three_levels("status_labels: {cascade: rolled-up}\n");
    assert_eq!(column(&fire(&mut agent, "C", "start").unwrap()["cascades"], "id"), ["B", "A"]);
    assert_eq!(roles(&vault), ["work", "work", "work", "queue"]);
    fire(&mut agent, "C", "start").unwrap();
    assert_eq!(roles(&vault), ["work", "work", "terminal", "queue"]);
    fire(&mut agent, "D", "cancel").unwrap();
    assert_eq!(roles(&vault), ["terminal"; 4]);
    assert_eq!(
        ["A", "C", "D"].map(|id| vault.metadata(id)["statusLabel"].clone()),
        ["rolled-up", "done", "cancelled"]
    );
    fire(&mut agent, "D", "reopen").unwrap();
    assert_eq!(roles(&vault), ["work", "work", "terminal", "queue"]);
}

#[test]
fn a_parent_stays_open_for_its_lifecycle_or_its_notes() {
    let needs_a_note = "{notes: [{key: summary, role: review, required: true}]}";
    let cases = [
        ("{lifecycle: MANUAL}", "complete", "queue"),
        ("{lifecycle: permanent}", "cancel", "queue"),
        (needs_a_note, "complete", "queue"),
        (needs_a_note, "cancel", "terminal"),
    ];
    for (schema, trigger, role) in cases {
        let (vault, mut agent) = three_levels(&format!("work_item_schemas:\n  top: {schema}\n"));
        ["C", "D"].into_iter().for_each(|id| drop(fire(&mut agent, id, trigger).unwrap()));
        assert_eq!(roles(&vault), [role, "terminal", "terminal", "terminal"], "{schema}");
    }
}

#[test]
fn a_new_child_reopens_an_auto_reopen_parent() {
    let (vault, mut agent) = three_levels("work_item_schemas:\n  top: {lifecycle: auto_reopen}\n");
    fire(&mut agent, "A", "complete").unwrap();
    agent.call("create_item", json!({ "title": "More", "parentId": "A" }));
    assert_eq!(roles(&vault)[0], "work");
}

#[test]
fn a_blocked_parent_is_left_alone_and_resumes_with_its_label() {
    let (vault, mut agent) = three_levels("status_labels: {start: doing, hold: paused}\n");
    fire(&mut agent, "B", "start").unwrap();
    assert_eq!(fire(&mut agent, "B", "hold").unwrap()["statusLabel"], "paused");
    ["C", "D"].into_iter().for_each(|id| drop(fire(&mut agent, id, "complete").unwrap()));
    assert_eq!(roles(&vault)[1], "blocked");
    let resumed = fire(&mut agent, "B", "resume").unwrap();
    assert_eq!([&resumed["role"], &resumed["statusLabel"]], ["work", "doing"]);
}

#[test]
fn items_wait_for_their_dependencies_and_can_be_claimed() {
    let vault = Vault::example();
    let agent = &mut Agent::start(&vault);
    assert_eq!(fire(agent, "I004", "start").unwrap_err()["code"], "dependencies_unmet");
    assert_eq!(fire(agent, "I002", "complete").unwrap()["unblocked"], json!(["I004"]));
    assert_eq!(column(&agent.call("get_next_item", json!({}))["items"], "id"), ["I003", "I004"]);
    agent.call("claim_item", json!({ "requestId": "1" }));
    assert_eq!(vault.advance("I003", "start"), "not_claim_holder");
    fire(agent, "I003", "block").unwrap();
    assert_eq!(vault.advance("I003", "resume"), "queue");
}

#[test]
fn a_typed_task_needs_both_its_notes_and_the_user() {
    let vault = Vault::example();
    let agent = &mut Agent::start(&vault);
    agent.call("add_agent_task", json!({ "name": "WF001", "title": "Ranking", "item_type": "feature" }));
    vault.walk("T006", &["ready", "claimed"]);
    for (to, key) in [("running", "scope"), ("review", "implementation-notes")] {
        assert_eq!(vault.advance("T006", to), "missing_notes");
        fill(agent, "T006", key);
        assert_eq!(vault.advance("T006", to), to);
    }
    let mut editor = Editor::start(&vault);
    assert_eq!(editor.decide("approve", "T006").unwrap_err()["code"], "missing_notes");
    fill(agent, "T006", "review-verdict");
    assert_eq!(
        agent.refusal("approve_agent_gate", json!({ "name": "T006" }))["code"],
        "user_approval_required"
    );
    assert_eq!(editor.decide("approve", "T006").unwrap()["status"], "verified");
}

#[test]
fn a_broken_config_is_reported_at_its_line_and_opens_no_gate() {
    let cases = [
        ("role: queue", "role: queued", "queued"),
        ("- key: scope\n        role", "- role", "role: queue"),
        ("required: true", "required: maybe", "maybe"),
        ("  bug:", "\tbug:", ""),
    ];
    for (old, new, marked) in cases {
        let vault = Vault::example();
        vault.replace(".agent-notes.yaml", old, new);
        let faults = vault.faults();
        assert!(
            faults.len() == 1
                && faults[0].starts_with(format!(".agent-notes.yaml invalid_config {marked}").trim()),
            "{faults:?}"
        );
        assert_eq!(vault.advance("I003", "start"), "invalid_config");
        assert_eq!(vault.advance("I003", "hold"), "blocked");
    }
}

#[test]
fn a_config_applies_as_soon_as_it_changes_and_rewrites_nothing() {
    let vault = Vault::example();
    let config = vault.read(".agent-notes.yaml").replace("maxLength: 600", "future_key: [1]");
    std::fs::remove_file(vault.path(".agent-notes.yaml")).unwrap();
    let mut editor = Editor::start(&vault);
    let before = vault.read("I003");
    vault.write(
        ".taskorchestrator/config.yaml",
        config.replace("key: reproduction", "key: reproduction\n        maxLength: 5"),
    );
    editor.shows(&["I003 note_too_long Reproduction"]);
    vault.write(".taskorchestrator/config.yaml", "traits: 7\n");
    editor.shows(&["config.yaml invalid_config 7"]);
    vault.write(".taskorchestrator/config.yaml", config);
    editor.shows(&CLEAN);
    assert_eq!(vault.read("I003"), before);
}
