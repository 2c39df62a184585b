//! Arguments as models send them, and schemas that every client takes.

use crate::support::*;

fn assert_plain(schema: &Value) {
    let keywords = ["type", "description", "enum", "items", "properties", "required", "minimum", "maximum"];
    assert!(schema["type"].is_string() && schema["type"] != "null", "{schema}");
    assert!(schema.as_object().unwrap().keys().all(|key| keywords.contains(&key.as_str())), "{schema}");
    assert!(schema["enum"].as_array().into_iter().flatten().all(Value::is_string), "{schema}");
    let properties = schema["properties"].as_object().into_iter().flat_map(|all| all.values());
    properties.chain(schema.get("items")).for_each(assert_plain);
}

#[test]
fn schemas_are_plain_and_small_and_each_tool_has_its_hints() {
    let vault = Vault::empty();
    let listed = Agent::start(&vault).request("tools/list", json!({}));
    assert!(listed.to_string().len() < 20_000, "{} bytes", listed.to_string().len());
    for tool in listed["tools"].as_array().unwrap() {
        assert_plain(&tool["inputSchema"]);
        let hints = &tool["annotations"];
        assert!(hints["destructiveHint"] == false && hints["idempotentHint"].is_boolean(), "{tool}");
    }
}

#[test]
fn both_spellings_and_values_in_quotes_are_read() {
    let vault = Vault::empty();
    let mut agent = Agent::start(&vault);
    let tasks = json!([{ "title": "A", "parentId": "", "id": "" }, { "title": "B", "dependsOn": "[\"T001\"]", "acceptanceCriteria": "Fast", "size": 3 }]);
    let plan = json!({ "folder": "p", "workflowId": "WF001", "title": "P", "goal": "G", "approvalMode": "autonomous", "tasks": tasks.to_string(), "colour": 1 });
    assert_eq!(agent.call("create_agent_workflow", plan)["ignored"], json!(["tasks[1].size", "colour"]));
    assert_eq!(vault.metadata("T002")["dependsOn"], json!(["T001"]));
    assert_has(vault.read("T002"), &["Fast"]);

    agent.call(
        "create_item",
        json!({ "title": "A", "id": 7, "parent_id": "", "tags": "ui, bug", "priority": "" }),
    );
    let created = agent.call("create_item", json!({ "title": "B", "depends_on": ["7"], "dependsOn": "7" }));
    assert!(created["ignored"].is_null());
    assert_eq!(
        [&vault.metadata("7")["tags"], &vault.metadata("I001")["dependsOn"]],
        [&json!(["ui", "bug"]), &json!(["7"])]
    );

    let page =
        agent.call("get_next_item", json!({ "workflow_id": "", "cursor": "", "limit": "1", "folder": null }));
    assert_eq!((&page["total"], &page["nextCursor"]), (&json!(2), &json!("1")));
    agent.call(
        "claim_item",
        json!({ "request_id": 1, "item_id": "7", "ttl_seconds": "60", "release": "False" }),
    );
    let moved =
        agent.call("advance_item", json!({ "name": "7", "trigger": "start", "expectedUpdatedAt": "" }));
    assert_eq!(moved["role"], "work");
}

#[test]
fn a_refusal_names_the_argument() {
    let vault = Vault::empty();
    let mut agent = Agent::start(&vault);
    for (tool, arguments, words) in [
        ("create_item", json!({ "titel": "A" }), "`title` is missing. This tool has no argument `titel`."),
        (
            "create_item",
            json!({ "title": "A", "priority": "urgent" }),
            "`priority` must be `high`, `medium` or `low`",
        ),
        ("create_item", json!({ "title": "A", "tags": "[1" }), "`tags` must be a list"),
        (
            "create_item",
            json!({ "title": "A", "itemType": "a", "item_type": "b" }),
            "`itemType` is given twice",
        ),
        ("get_next_item", json!({ "limit": "many" }), "`limit` must be a whole number"),
        ("get_next_item", json!({ "limit": -1 }), "`limit` must be at least 0"),
        (
            "revise_plan",
            json!({ "name": "W", "add": [{ "title": "A" }, { "title": [] }] }),
            "`add[1].title` must be a string",
        ),
    ] {
        let refusal = agent.refusal(tool, arguments);
        assert_eq!(refusal["code"], "invalid_argument");
        assert_has(refusal["message"].as_str().unwrap(), &[words]);
    }
    assert!(vault.snapshot().is_empty());
}

#[test]
fn a_workflow_id_narrows_an_id() {
    let vault = Vault::empty();
    let mut agent = Agent::start_in(&vault, "not/there");
    for id in ["WF001", "WF002"] {
        agent.call(
            "create_agent_workflow",
            json!({ "folder": id, "workflow_id": id, "title": "P", "goal": "G" }),
        );
    }
    assert_eq!(agent.refusal("get_context", json!({ "name": "T001" }))["code"], "invalid_argument");
    for (tool, mut arguments) in [
        ("get_context", json!({})),
        ("advance_agent_state", json!({ "to": "ready" })),
        ("claim_item", json!({ "requestId": "1" })),
        ("upsert_note", json!({ "key": "evidence", "body": "Ran" })),
    ] {
        (arguments["name"], arguments["workflowId"]) = (json!("T001"), json!("WF002"));
        assert!(agent.call(tool, arguments)["name"].as_str().unwrap().starts_with("WF002/"), "{tool}");
    }
}

#[test]
fn upsert_note_writes_only_tasks_and_items() {
    let vault = Vault::example();
    let before = vault.snapshot();
    let mut agent = Agent::start(&vault);
    for name in [vault.name("WF001").as_str(), "search/reviews-WF001.md", "search/output-WF001"] {
        let refusal = agent.refusal("upsert_note", json!({ "itemId": name, "key": "goal", "body": "Other" }));
        assert_has(&refusal["message"], &["is not a task or an item"]);
    }
    assert_eq!(vault.snapshot(), before);
}

#[test]
fn prompts_name_only_tools_that_there_are() {
    let vault = Vault::empty();
    let mut agent = Agent::start(&vault);
    let tools = agent.request("tools/list", json!({})).to_string();
    assert_eq!(column(&agent.request("prompts/list", json!({}))["prompts"], "name"), ["plan", "next_task"]);
    for (name, arguments) in
        [("plan", json!({ "goal": "Coupons" })), ("next_task", json!({ "workflowId": "Coupons" }))]
    {
        let prompt = agent.request("prompts/get", json!({ "name": name, "arguments": arguments }));
        let text = prompt["messages"][0]["content"]["text"].as_str().unwrap();
        assert_has(text, &["Coupons", "wait_for_work"]);
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.contains('_'));
        assert_has(&tools, &words.collect::<Vec<_>>());
    }
}

#[test]
fn a_dash_clears_a_parent_for_a_client_that_cannot_send_null() {
    let vault = Vault::example();
    Agent::start(&vault).call("update_item", json!({ "itemId": "I002", "parentId": "-" }));
    assert_eq!(vault.metadata("I002")["parentId"], Value::Null);
}
