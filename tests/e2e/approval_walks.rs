//! Seeded walks over an approved plan: ordinary work is silent, and no change of a word is.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::*;

const TASKS: [&str; 3] = ["T001", "T002", "T003"];
const STATUSES: [&str; 9] =
    ["ready", "claimed", "running", "review", "verified", "done", "blocked", "todo", "failed"];
const WAY: [&str; 6] = ["todo", "ready", "claimed", "running", "review", "verified"];

/// The status after a task's present one, on its usual way.
fn next_status(vault: &Vault, id: &str) -> &'static str {
    let status = vault.metadata(id)["status"].clone();
    WAY.iter().position(|own| status == *own).map_or("todo", |at| WAY.get(at + 1).unwrap_or(&"done"))
}

fn to_html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        pulldown_cmark::Parser::new_ext(markdown, pulldown_cmark::Options::ENABLE_TASKLISTS),
    );
    html.replace("&quot;", "\"")
}

/// Changes the prose above the metadata, but not its words.
fn reformat(vault: &Vault, id: &str, way: usize) {
    let text = vault.read(id).replace("\r\n", "\n");
    let (prose, rest) = text.split_at(text.find("Agent Metadata").unwrap());
    let is_html = text.starts_with('<');
    let new = match way {
        0 => prose.replacen("[ ]", "[x]", 1) + rest,
        1 => prose.replace("\n- ", "\n* ") + rest,
        2 => prose.replace(" the ", "\nthe ").replace(" every ", "\n  every ") + rest,
        3 => prose.replace("\n\n", " \n\n\n") + rest,
        4 if !is_html => to_html(&text),
        _ => text.replace('\n', "\r\n"),
    };
    vault.write(id, new);
}

fn ordinary_step(vault: &Vault, team: &mut Team, step: usize, id: &str, choice: Index) {
    let agent = &mut team.agent;
    let _ = match step {
        0..=3 => agent.attempt("advance_agent_state", json!({ "name": id, "to": next_status(vault, id) })),
        4 => agent.attempt("advance_agent_state", json!({ "name": id, "to": choice.get(&STATUSES) })),
        5 | 6 => team.editor.decide(["approve", "approve", "reject", "undo"][choice.index(4)], id),
        7 => agent.attempt(
            "claim_item",
            json!({ "itemId": id, "requestId": format!("{choice:?}"), "release": choice.index(2) == 0 }),
        ),
        8 => agent.attempt(
            "append_agent_event",
            json!({ "name": id, "event_type": "EvidenceAdded", "summary": "Ran it" }),
        ),
        9 => agent.attempt(
            "upsert_note",
            json!({ "itemId": id, "key": "notes", "body": format!("Thought {}", choice.index(9)) }),
        ),
        10 => agent.attempt(
            "revise_plan",
            json!({ "name": "WF001", "order": [id], "update": [{ "id": id, "priority": "low" }] }),
        ),
        _ => return reformat(vault, [id, id, "WF001"][choice.index(3)], step - 11),
    };
}

/// The words of the plan that the walk leaves in place, each with its note.
const WORDS: [(&str, &str); 8] = [
    ("WF001", "Ship"),
    ("WF001", "Import"),
    ("T001", "Read"),
    ("T001", "sheet"),
    ("T001", "column"),
    ("T001", "second"),
    ("T002", "table"),
    ("T003", "Compare"),
];

/// What the plan says, as an agent reads it.
fn content_of(vault: &Vault, team: &mut Team) -> BTreeMap<String, Value> {
    let mut content = BTreeMap::new();
    for id in statuses(vault).into_keys() {
        let context = team.agent.call("get_context", json!({ "name": id }));
        let mut sections = context["sections"].as_array().unwrap().clone();
        sections.retain(|section| {
            section["text"] != ""
                && ["goal", "acceptance-criteria"].contains(&section["key"].as_str().unwrap())
        });
        if context["dropped"] != true {
            content.insert(id, json!([context["title"], sections, column(&context["waitsFor"], "id")]));
        }
    }
    content
}

/// One call of each tool that there is. Most are refused.
fn any_call(vault: &Vault, tool: &str, id: &str, choice: Index) -> Value {
    let word = choice.get(&["red", "green", "blue"]);
    let name = [id, id, "WF001"][choice.index(3)];
    let other = choice.get(&TASKS);
    match tool {
        "advance_agent_state" if name == "WF001" => {
            json!({ "name": name, "to": choice.get(&["blocked", "draft", "ready", "running", "done", "awaiting_plan_approval", "awaiting_review"]) })
        }
        "advance_agent_state" => {
            json!({ "name": id, "to": next_status(vault, if TASKS.contains(&id) { id } else { "T001" }) })
        }
        "append_agent_event" => {
            json!({ "name": name, "event_type": choice.get(&["ChangeApproved", "DecisionWithdrawn", "ApprovalConfirmed", "Seen", "TaskStatusChanged"]), "status": "running", "details": { "gate": "plan", "covers": [] } })
        }
        "upsert_note" => {
            json!({ "itemId": id, "key": choice.get(&["goal", "acceptance-criteria", "evidence", "GOAL"]), "body": word })
        }
        "revise_plan" => match choice.index(5) {
            0 => json!({ "name": "WF001", "goal": word }),
            1 => json!({ "name": "WF001", "drop": [id] }),
            2 => json!({ "name": "WF001", "update": [{ "id": id, "depends_on": [other] }] }),
            _ => json!({ "name": "WF001", "update": [{ "id": id, "title": word, "depends_on": [] }] }),
        },
        "create_agent_workflow" => {
            json!({ "folder": "plan", "workflow_id": "WF001", "title": word, "goal": word, "approval_mode": "autonomous" })
        }
        "claim_item" => json!({ "requestId": format!("{choice:?}"), "itemId": id }),
        "add_agent_task" | "add_agent_run" => json!({ "name": "WF001", "title": word }),
        _ => {
            json!({ "name": name, "itemId": id, "title": word, "trigger": "complete", "query": word, "timeoutSeconds": 0 })
        }
    }
}

fn statuses(vault: &Vault) -> BTreeMap<String, String> {
    let workflow = vault.metadata("plan/wf-WF001-import.md");
    let tasks = column(&workflow["tasks"], "id").into_iter().zip(column(&workflow["tasks"], "status"));
    tasks
        .chain([("WF001", workflow["status"].as_str().unwrap())])
        .map(|(id, status)| (id.to_owned(), status.to_owned()))
        .collect()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn ordinary_work_is_silent_and_a_changed_word_is_not(
        form in select(&FORMS[..]),
        steps in prop::collection::vec((0..17usize, select(&TASKS[..]), any::<Index>()), 30..45),
    ) {
        let vault = Vault::of_form(form);
        let mut team = Team::approved(&vault, "manual");
        let changed = |team: &mut Team| column(&team.agent.call("check_notes", json!({}))["diagnostics"], "code").contains(&"changed_since_approval");
        for (step, id, choice) in steps {
            ordinary_step(&vault, &mut team, step, id, choice);
            prop_assert!(!changed(&mut team), "{}", vault.run(&["check"]).stdout);
        }
        for (id, word) in WORDS {
            let before = vault.read(id);
            vault.replace(id, word, &format!("{word}s"));
            prop_assert!(changed(&mut team), "{word} in {before}");
            vault.write(id, before);
        }
    }

    #[test]
    fn no_agent_starts_or_finishes_what_the_user_did_not_approve(
        form in select(&FORMS[..]),
        steps in prop::collection::vec((any::<Index>(), select(&["T001", "T002", "T003", "T004"][..]), any::<Index>()), 60..80),
    ) {
        let vault = Vault::of_form(form);
        let mut team = Team::approved(&vault, "plan");
        let listed = team.agent.request("tools/list", json!({}));
        let mut tools = column(&listed["tools"], "name");
        tools.extend(["advance_agent_state"; 16].into_iter().chain(["revise_plan"; 3]).chain(["the user"; 3]));
        let mut approved = content_of(&vault, &mut team);
        let mut made = Vec::new();
        for (tool, id, choice) in steps {
            let tool = *tool.get(&tools);
            if tool == "the user" {
                let shown = team.review("WF001");
                if matches!(shown["gate"].as_str(), Some("plan" | "change")) {
                    let verb = *choice.get(&["approve", "approve", "reject"]);
                    team.editor.decide(verb, "WF001").unwrap();
                    made.push(verb.to_owned());
                    approved = if verb == "approve" { content_of(&vault, &mut team) } else { approved };
                    prop_assert!(team.review("WF001")["gate"] != "change", "one step leads out");
                }
                continue;
            }
            let before = statuses(&vault);
            let arguments = any_call(&vault, tool, id, choice);
            if team.agent.attempt(tool, arguments.clone()).is_err() {
                continue;
            }
            made.push(format!("{tool} {arguments}"));
            let now = content_of(&vault, &mut team);
            for (id, status) in statuses(&vault).into_iter().filter(|(id, status)| before.get(id) != Some(status)) {
                match (id.as_str(), status.as_str()) {
                    ("WF001", "done") => prop_assert_eq!(&now, &approved),
                    ("WF001", _) | (_, "todo" | "blocked" | "failed" | "stale") => {}
                    _ => prop_assert_eq!((now.get(&id), &now["WF001"]), (approved.get(&id), &approved["WF001"]), "{} {} after {:#?}", tool, arguments, made),
                }
            }
        }
    }
}
