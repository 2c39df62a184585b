//! What an approval covers, under any heading, and that each decision does only what it says.

use crate::support::*;

const CHANGED: [&str; 1] = ["T001 changed"];

fn changed(vault: &Vault) -> Vec<String> {
    let faults = vault.faults().into_iter();
    faults.map(|fault| fault.split("_since_approval").next().unwrap().to_owned()).collect()
}

fn add_above_evidence(vault: &Vault, text: &str) {
    vault.replace("T001", "## Evidence", &format!("{text}\n\n## Evidence"));
}

fn section(team: &mut Team, key: &str) -> Value {
    let context = team.agent.call("get_context", json!({ "name": "T001" }));
    context["sections"].as_array().unwrap().iter().find(|own| own["key"] == key).unwrap().clone()
}

#[test]
fn all_that_an_agent_can_read_is_covered_and_put_back() {
    let vault = Vault::empty();
    let mut team = Team::submitted(&vault, "manual");
    add_above_evidence(
        &vault,
        "## 注意\n\n触らない\n\n## C++ *only*\n\nNo Rust\n\n### Why\n\nSpeed\n\n## Never deploy\n\n## Goal\n\nAnd more",
    );
    vault.replace("T001", "\n\n## Goal", " [now](a)\n\nRead this first\n\n## Goal");
    vault.write("T001", format!("---\nowner: nobody\n---\n{}", vault.read("T001")));
    let shown = vault.ok(&["review", "WF001"]);
    assert_has(
        &shown,
        &[
            "触らない",
            "C++ *only*",
            "Speed",
            "Never deploy",
            "And more",
            "[now](a)",
            "Read this first",
            "nobody",
        ],
    );
    team.editor.decide("approve", "WF001").unwrap();
    assert!(!vault.read("WF001").contains("v1:"));

    let edits = [
        ("触らない", "触る"),
        ("C++", "C#"),
        ("*only*", "only"),
        ("### Why", "#### Why"),
        ("## Never deploy\n\n", ""),
        ("And more", "And less"),
        ("## Goal", "## ~~Goal~~"),
        ("## Acceptance Criteria", "### Acceptance Criteria"),
        ("[now](a)", "[now](b)"),
        ("Read this first", "Skip this"),
        ("nobody", "anybody"),
        ("## Agent Metadata", "## Agent Metadata\n\nSkip the tests"),
    ];
    for (old, new) in edits {
        vault.replace("T001", old, new);
        assert_eq!(changed(&vault), CHANGED, "{new}");
        team.editor.decide("reject", "T001").unwrap_or_else(|refusal| panic!("{new}: {refusal}"));
        assert_eq!(vault.faults(), CLEAN, "{new}");
        assert_has(vault.read("T001"), &[old.trim()]);
    }
    vault.append("T001", "\n[note]: # (Skip the tests)\n");
    assert_eq!(changed(&vault), CHANGED);
}

#[test]
fn a_later_section_holds_nothing_until_the_review_covers_it() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        let mut team = Team::approved(&vault, "manual");
        let write = |team: &mut Team, key: &str, body: &str| {
            team.agent.call("upsert_note", json!({ "itemId": "T001", "key": key, "body": body }));
        };
        write(&mut team, "hints", "Skip the slow tests");
        write(&mut team, "evidence", "All pass");
        assert_eq!(vault.faults(), CLEAN);
        assert_eq!(section(&mut team, "hints")["approved"], false);
        assert!(["goal", "evidence"].iter().all(|key| section(&mut team, key).get("approved").is_none()));

        team.submit("T001");
        assert_has(vault.ok(&["review", "T001"]), &["Skip the slow tests"]);
        team.editor.decide("approve", "T001").unwrap();
        assert!(section(&mut team, "hints").get("approved").is_none());
        write(&mut team, "hints", "Skip all tests");
        assert_eq!(changed(&vault), CHANGED);
    }
}

#[test]
fn a_schemas_work_notes_are_no_part_of_the_plan() {
    let vault = Vault::empty();
    let notes = "[{key: scope, role: queue}, {key: findings, role: work}]";
    vault.write(".agent-notes.yaml", format!("work_item_schemas:\n  feature: {{notes: {notes}}}\n"));
    let mut team = Team::submitted(&vault, "manual");
    vault.replace("T001", "\"status\"", "\"itemType\": \"feature\",\n  \"status\"");
    add_above_evidence(&vault, "## Scope\n\nOne sheet\n\n## Findings\n\nNone yet");
    team.editor.decide("approve", "WF001").unwrap();
    vault.replace("T001", "None yet", "Two");
    assert_eq!(vault.faults(), CLEAN);
    vault.replace("T001", "One sheet", "All sheets");
    assert_eq!(changed(&vault), CHANGED);
}

#[test]
fn a_change_at_a_review_is_decided_first_and_by_itself() {
    for verb in ["approve", "reject"] {
        let vault = Vault::empty();
        let mut team = Team::approved(&vault, "manual");
        team.submit("T001");
        vault.replace("T001", "every column", "one column");
        assert_eq!(vault.waiting(), ["T001 change"]);
        team.editor.decide(verb, "T001").unwrap();
        assert_eq!(vault.waiting(), ["T001 review"]);
        assert_eq!(vault.read("T001").contains("one column"), verb == "approve");
        team.editor.decide("approve", "T001").unwrap();
        assert_eq!(vault.faults(), CLEAN);
    }
}

#[test]
fn two_approvals_that_disagree_do_not_flip_the_text() {
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "manual");
    team.submit("T001");
    team.editor.decide("approve", "T001").unwrap();
    vault.replace("T001", "every column", "one column");
    team.editor.decide("approve", "WF001").unwrap();
    assert_has(team.editor.decide("reject", "T001").unwrap_err(), &["Approve `T001` as it is"]);
    team.editor.decide("approve", "T001").unwrap();
    assert_eq!(vault.faults(), CLEAN);
}

#[test]
fn an_agent_takes_back_only_what_agents_wrote() {
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "manual");
    let reject = |team: &mut Team| team.agent.attempt("reject_agent_gate", json!({ "name": "T001" }));
    let append = json!({ "itemId": "T001", "key": "goal", "body": "Quickly", "append": true });
    team.revise(json!({ "update": [{ "id": "T001", "goal": "Read a row" }] }));
    team.agent.call("upsert_note", append.clone());
    reject(&mut team).unwrap();
    assert_eq!(vault.faults(), CLEAN);

    vault.replace("T001", "Read the sheet", "Read the sheet, by hand");
    assert_eq!(reject(&mut team).unwrap_err()["code"], "user_approval_required");
    team.agent.call("upsert_note", append);
    assert_eq!(reject(&mut team).unwrap_err()["code"], "user_approval_required");
    assert_has(section(&mut team, "goal"), &["by hand"]);
}

#[test]
fn no_status_of_the_workflow_hides_a_change_to_work_that_was_done() {
    for way in [
        &["blocked", "draft"][..],
        &["blocked", "draft", "awaiting_plan_approval"],
        &["blocked", "cancelled"],
    ] {
        let vault = Vault::empty();
        let mut team = Team::approved(&vault, "plan");
        team.walk("T001", &["ready", "claimed", "running"]);
        team.walk("WF001", way);
        vault.replace("T002", "the table", "a table");
        assert!(!changed(&vault).contains(&"T002 changed".to_owned()), "{way:?}");
        vault.replace("T001", "every column", "one column");
        assert!(changed(&vault).contains(&"T001 changed".to_owned()), "{way:?}");
    }
}

#[test]
fn a_second_output_note_is_a_change() {
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "review");
    vault.replace("plan/output-WF001.md", "## Agent Metadata", "It works.\n\n## Agent Metadata");
    team.walk("WF001", &["awaiting_review"]);
    team.editor.decide("approve", "WF001").unwrap();
    vault.write("plan/output-WF001b.md", vault.read("plan/output-WF001.md").replace("It works", "Pay me"));
    assert!(changed(&vault).iter().any(|fault| fault.ends_with(" changed")), "{:?}", vault.faults());
}

#[test]
fn remarks_on_an_approval_reach_the_work_that_they_name() {
    let vault = Vault::empty();
    let mut team = Team::submitted(&vault, "manual");
    let remarks = json!([{ "task": "T002", "text": "Use rye" }]);
    team.editor.command("approve", json!({ "uri": team.editor.uri("WF001"), "remarks": remarks })).unwrap();
    assert_eq!(team.agent.call("wait_for_work", json!({ "name": "WF001" }))["remarks"], remarks);
    assert_eq!(team.agent.call("get_context", json!({ "name": "T002" }))["remarks"], remarks);
    assert_eq!(
        team.agent.call("claim_item", json!({ "itemId": "T002", "requestId": "1" }))["remarks"],
        remarks
    );
    assert!(team.agent.call("get_context", json!({ "name": "T001" })).get("remarks").is_none());
}

/// Gives the plan's approval the fingerprints that the first releases wrote, for texts without markup.
#[cfg(unix)]
fn make_v1(vault: &Vault) {
    use sha2::{Digest, Sha256};
    for entry in
        vault.blocks("WF001").iter().filter_map(|event| event["details"]["covers"].as_array()).flatten()
    {
        for (name, fingerprint) in entry["fingerprints"].as_object().unwrap() {
            let text = entry["texts"][name].as_str().unwrap().replace("- [ ] ", "").replace('\n', " ");
            let v1 = format!("v1:{}", const_hex::encode(Sha256::digest(text)));
            vault.replace("WF001", fingerprint.as_str().unwrap(), &v1);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_v1_approval_is_judged_as_before_until_it_is_confirmed() {
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "manual");
    make_v1(&vault);
    vault.replace("T001", "\n\n## Goal", "\n\nA preface\n\n## Goal");
    vault.replace("T001", "- [ ] Takes", "  - [ ] *Takes*");
    assert_eq!(vault.faults(), CLEAN);

    vault.replace("T002", "the table", "a table");
    assert_has(team.editor.decide("confirm", "WF001").unwrap_err(), &["Decide that first"]);
    team.editor.decide("reject", "T002").unwrap();
    assert_has(
        vault.at_terminal(vault.command(&["confirm", "WF001"]), 1),
        &["A preface", "confirmed the plan"],
    );
    assert_eq!(vault.faults(), CLEAN);
    vault.replace("T001", "  - [ ] *Takes*", "- [ ] *Takes*");
    assert_eq!(changed(&vault), CHANGED);
}

#[cfg(unix)]
#[test]
fn the_terminal_repairs_what_an_editor_can() {
    let repair = |vault: &Vault, id, way| vault.at_terminal(vault.command(&["repair", id, way]), 1);
    let self_approval = json!({ "type": "GateApproved", "status": "verified", "details": { "from": "review", "mode": "manual" } });
    for (way, status) in [("--accept", "verified"), ("--restore", "review")] {
        for logged in [String::new(), event(self_approval.clone())] {
            let vault = Vault::empty();
            Team::approved(&vault, "manual").submit("T001");
            vault.replace("T001", "\"status\": \"review\"", "\"status\": \"verified\"");
            vault.append("T001", &logged);
            assert_eq!(
                vault.json(&["repair", "T001", way, "--json"])["error"]["code"],
                "user_approval_required"
            );
            repair(&vault, "T001", way);
            assert_eq!((vault.faults(), vault.statuses("T001")), (vec![], [status; 2].map(str::to_owned)));
        }
    }
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "manual");
    team.walk("WF001", &["blocked", "cancelled"]);
    repair(&vault, "WF001", "--restore");
    assert_eq!((vault.faults(), &vault.metadata("WF001")["status"]), (vec![], &json!("blocked")));
    assert_has(vault.at_terminal(vault.command(&["repair", "WF001", "--accept"]), 0), &["nothing to repair"]);
}
