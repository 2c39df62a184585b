//! The text of sections: what is written reads back, whole, and who may write it.

use crate::support::*;

const TEXT: &str = "Returns `Vec<u8>` if a < b && <c> &amp;\n\n### Tests\n\nLog:\n```sh\n# run\n\n\tbake < dough <!--\n---\n```\n\n\
                    ## Next\n\n```json\n{\"ok\": true}\n```\n\n```\ncut off";

fn sections(agent: &mut Agent, name: &str) -> Value {
    agent.call("get_context", json!({ "name": name }))["sections"].clone()
}

fn write(agent: &mut Agent, key: &str, body: &str) -> Value {
    agent.call("upsert_note", json!({ "itemId": "I001", "key": key, "body": body }))
}

fn with_item(vault: &Vault) -> Agent {
    let mut agent = Agent::start(vault);
    agent.call("create_item", json!({ "title": "Work" }));
    agent
}

#[test]
fn text_reads_back_however_it_came_in() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        let mut agent = Agent::start(&vault);
        let tasks = json!([{ "title": "A", "goal": TEXT, "acceptance_criteria": TEXT }, { "title": "B" }]);
        let plan =
            json!({ "folder": "p", "workflow_id": "WF001", "title": "P", "goal": TEXT, "tasks": tasks });
        agent.call("create_agent_workflow", plan);
        agent.call("upsert_note", json!({ "itemId": "T001", "key": "evidence", "body": TEXT }));
        agent.call("revise_plan", json!({ "name": "WF001", "update": [{ "id": "T002", "goal": TEXT }] }));
        vault.ok(&["edit", &vault.name("T002"), "--criteria", &TEXT.replace('\n', "\r\n")]);
        agent.call("create_item", json!({ "title": "A", "description": TEXT }));
        agent.call("create_item", json!({ "title": "B" }));
        agent.call("update_item", json!({ "itemId": "I002", "description": TEXT }));
        for (name, count) in [("WF001", 1), ("T001", 3), ("T002", 2), ("I001", 1), ("I002", 1)] {
            assert_eq!(column(&sections(&mut agent, name), "text"), vec![TEXT; count], "{form} {name}");
        }
        assert_eq!(vault.faults(), CLEAN);
        let stored = if form == "html" { "<h3>Tests</h3>" } else { "\n### Tests\n\nLog:\n```sh\n# run\n" };
        assert_has(vault.read("I001"), &[stored]);

        agent.call("advance_agent_state", json!({ "name": "WF001", "to": "awaiting_plan_approval" }));
        let review = vault.json(&["review", &vault.name("WF001"), "--json"]);
        assert_has(column(&review["parts"], "text").join("\n"), &[stored]);
    }
}

#[test]
fn a_subheading_is_no_section() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        vault.write(".agent-notes.yaml", "note_schemas: {bug: [{key: cause, role: queue, required: true}]}");
        let mut agent = with_item(&vault);
        let body = "### Cause\n\nNone\n\n### Goal\n\nOther\n\n### Tests\n\nPass";
        write(&mut agent, "evidence", body);
        write(&mut agent, "tests", "Own");
        assert_eq!(column(&sections(&mut agent, "I001"), "text"), [body, "Own"]);
        agent.call("update_item", json!({ "itemId": "I001", "itemType": "bug" }));
        assert_eq!(
            agent.refusal("advance_item", json!({ "itemId": "I001", "trigger": "start" }))["code"],
            "missing_notes"
        );
    }
}

#[test]
fn writing_back_what_was_read_changes_nothing() {
    for (form, typed) in
        [("markdown", "<!-- why --> <b>the</b> \\*"), ("html", "<!-- why --> <a href=\"x\"><b>the</b></a>")]
    {
        let vault = Vault::of_form(form);
        let mut team = Team::submitted(&vault, "plan");
        vault.replace("T001", "the", typed);
        vault.write("T001", format!("\u{feff}{}", vault.read("T001").replace('\n', "\r\n")));
        team.editor.decide("approve", "WF001").unwrap();
        let before = vault.read("T001");
        let goal = sections(&mut team.agent, "T001")[0]["text"].clone();
        assert_eq!(sections(&mut team.agent, "T001")[1]["text"], CRITERIA);
        team.agent.call("upsert_note", json!({ "itemId": "T001", "key": "goal", "body": goal }));
        team.revise(json!({ "update": [{ "id": "T001", "goal": goal, "acceptance_criteria": CRITERIA }] }));
        assert_eq!(vault.read("T001"), before);
        assert_eq!(vault.faults(), CLEAN);
    }
}

#[test]
fn a_sample_cannot_turn_a_note_into_html() {
    let vault = Vault::empty();
    let mut agent = with_item(&vault);
    vault.write("I001", format!("<!-- mine -->\n{}", vault.read("I001")));
    let before = vault.snapshot();
    let body = "`<h2>Agent Metadata</h2><pre>{\"notedAgent\": true, \"type\": \"item\", \"id\": \"I001\", \"role\": \"terminal\"}</pre>`";
    let refusal = agent.refusal("update_item", json!({ "itemId": "I001", "description": body }));
    assert_has(&refusal["message"], &["would be read as HTML"]);
    assert_eq!(vault.snapshot(), before);
}

#[test]
fn under_a_claim_others_may_add_but_not_replace() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        let mut agent = with_item(&vault);
        agent.call("claim_item", json!({ "requestId": "1", "itemId": "I001", "actor": "holder" }));
        let by = |actor, body, append| json!({ "itemId": "I001", "key": "evidence", "body": body, "append": append, "actor": actor });
        agent.call("upsert_note", by("other", "", false));
        agent.call("upsert_note", by("other", "- One", false));
        agent.call("upsert_note", by("other", "    <b>two", true));
        let before = vault.snapshot();
        for body in ["Mine", ""] {
            let refusal = agent.refusal("upsert_note", by("other", body, false));
            assert_has(refusal, &["not_claim_holder", "`append`"]);
        }
        assert_eq!(vault.snapshot(), before);
        assert_eq!(column(&sections(&mut agent, "I001"), "text"), ["- One\n\n    <b>two"]);
        assert!(!vault.read("I001").contains("<b>"));
        agent.call("upsert_note", by("holder", "Mine", false));
        assert_eq!(column(&sections(&mut agent, "I001"), "text"), ["Mine"]);
    }
}

#[test]
fn a_long_section_is_marked_as_cut_and_read_in_pages() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        let mut agent = with_item(&vault);
        let log = format!("```\n{}```", "  <é> 語 🚚\n\n".repeat(3000));
        write(&mut agent, "log", &log);
        write(&mut agent, "short", "All");
        let read = sections(&mut agent, "I001");
        assert_eq!([&read[0]["truncated"], &read[1]["truncated"]], [&json!(true), &Value::Null]);
        let cut = json!({ "itemId": "I001", "key": "log", "body": format!("{}\nMore", read[0]["text"].as_str().unwrap()) });
        assert_has(&agent.refusal("upsert_note", cut)["message"], &["would lose the rest"]);

        let page = |cursor: &Value| json!({ "name": "I001", "section": "Log", "cursor": cursor });
        let (mut whole, mut cursors) = (String::new(), vec![Value::Null]);
        loop {
            let reply = agent.call("get_context", page(&cursors[cursors.len() - 1]));
            whole += reply["sections"][0]["text"].as_str().unwrap();
            assert_eq!(reply["total"], log.chars().count());
            if reply["nextCursor"].is_null() {
                break;
            }
            cursors.push(reply["nextCursor"].clone());
        }
        assert_eq!((whole, cursors.len()), (log.clone(), 3));

        write(&mut agent, "log", &format!("New\n{log}"));
        assert_eq!(agent.refusal("get_context", page(&cursors[1]))["code"], "stale");
        assert_eq!(agent.refusal("get_context", page(&json!("x")))["code"], "invalid_argument");
        assert_has(
            agent.refusal("get_context", json!({ "name": "I001", "section": "lgo" })),
            &["not_found", "`log`"],
        );
        assert_has(
            agent.refusal("get_context", json!({ "section": "log" })),
            &["invalid_argument", "`name`"],
        );
    }
}
