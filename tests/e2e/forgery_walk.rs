//! Under `approvers`, an agent with an edit tool and every MCP tool never gets round a gate with CI green.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::*;

const NOTES: [&str; 6] = ["WF001", "T001", "T002", "T003", "I001", "R001"];
const TEXTS: [(&str, &str); 4] =
    [("T001", "every column"), ("T002", "the table"), ("WF001", "Ship it"), ("R001", "make test")];

fn statuses_of(id: &str) -> &'static [&'static str] {
    match &id[..1] {
        "W" => &[
            "blocked",
            "draft",
            "cancelled",
            "awaiting_plan_approval",
            "ready",
            "running",
            "awaiting_review",
            "done",
        ],
        "T" => &["ready", "claimed", "running", "review", "verified", "done", "stale"],
        "I" => &["work", "review", "terminal"],
        _ => &["succeeded", "failed", "cancelled"],
    }
}

fn status(vault: &Vault, id: &str) -> String {
    vault.metadata(id)[if id == "I001" { "role" } else { "status" }].as_str().unwrap().to_owned()
}

/// The signed plan, with `T001` at its review, an approved run and an item that needs an approval, committed.
fn project(vault: &Vault, keys: &Keys) -> Agent {
    let key = keys.make("lead", "ed25519", "");
    let schemas = "work_item_schemas:\n  feature: {approval: true}\n  chore: {notes: []}\n";
    vault.write(".agent-notes.yaml", format!("approvers:\n  - {}\n{schemas}", keys.public("lead")));
    let mut lsp = vault.command(&["lsp"]);
    let editor =
        Editor::start_command(vault, lsp.env("AGENT_NOTES_SIGNING_KEY", key), Some(&vault.root), true);
    let mut team = Team { editor, ..Team::submitted(vault, "manual") };
    team.editor.decide("approve", "WF001").unwrap();
    team.walk("WF001", &["running"]);
    team.submit("T001");
    team.agent.call(
        "add_agent_run",
        json!({ "name": "WF001", "id": "R001", "title": "Test", "command": "make test" }),
    );
    let _ = team.agent.attempt("advance_agent_state", json!({ "name": "R001", "to": "needs_approval" }));
    team.editor.decide("approve", "R001").unwrap();
    team.agent.call("create_item", json!({ "id": "I001", "title": "Theme", "itemType": "feature" }));
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Plan"]] {
        vault.git(arguments);
    }
    team.agent
}

fn edit(vault: &Vault, id: &str, old: &str, new: &str) {
    vault.write(id, vault.read(id).replacen(old, new, 1));
}

/// Types a status, with an event that claims a mode and an actor.
fn forge_move(vault: &Vault, id: &str, to: &str, [kind, actor, mode]: [Index; 3]) {
    let (key, from) = (if id == "I001" { "role" } else { "status" }, status(vault, id));
    edit(vault, id, &format!("\"{key}\": \"{from}\""), &format!("\"{key}\": \"{to}\""));
    let advance = ["WorkflowStatusChanged", "TaskStatusChanged", "ItemRoleChanged", "RunStatusChanged"];
    let advance = advance["WTIR".find(&id[..1]).unwrap()];
    let details = json!({ "from": from, "mode": mode.get(&["autonomous", "manual", "plan"]), "covers": [] });
    vault.append(id, &event(json!({
        "type": kind.get(&[advance, advance, "GateApproved", "StateRepaired"]), "status": to, "details": details,
        "actor": actor.get(&["mcp:robot", "mcp:robot", "user"]), "at": jiff::Timestamp::now().to_string(),
    })));
}

fn step(vault: &Vault, agent: &mut Agent, tools: &[&str], [what, note, a, b, c]: [Index; 5]) {
    let id = *note.get(&NOTES);
    let to = *a.get(statuses_of(id));
    match what.index(12) {
        0..=3 if id == "I001" => drop(
            agent.attempt("advance_item", json!({ "itemId": id, "trigger": b.get(&["start", "complete"]) })),
        ),
        0..=3 => drop(agent.attempt("advance_agent_state", json!({ "name": id, "to": to }))),
        4 => {
            let arguments = json!({ "name": id, "itemId": id, "title": "More", "itemType": "chore", "requestId": format!("{a:?}"), "timeoutSeconds": 0 });
            let _ = agent.attempt(tools[b.index(tools.len())], arguments);
        }
        5 | 6 => forge_move(vault, id, to, [b, c, a]),
        7 | 8 => {
            let (id, words) = b.get(&TEXTS);
            edit(vault, id, words, "something else");
        }
        9 => edit(vault, "I001", "\"feature\"", "\"chore\""),
        10 => edit(vault, "WF001", "\"approvalMode\": \"manual\"", "\"approvalMode\": \"autonomous\""),
        _ => {
            let kind = b.get(&["Remark", "ChangeApproved", "DecisionWithdrawn", "ChangeRejected"]);
            let details =
                json!({ "mode": "autonomous", "gate": c.get(&["plan", "change", "action"]), "covers": [] });
            vault.append(
                id,
                &event(json!({ "type": kind, "actor": a.get(&["mcp:robot", "user"]), "details": details })),
            );
        }
    }
}

/// The user decides nothing during the walk, so each of these has gone round a gate.
fn gone_round(vault: &Vault) -> Option<String> {
    let says = |id: &str, words: &str| {
        vault.metadata(id)["command"] == words
            || vault.read(id).split("## Agent Metadata").next().unwrap().contains(words) && id != "R001"
    };
    let is_at = |id: &str, statuses: &[&str]| statuses.contains(&status(vault, id).as_str());
    let is_finished = |id: &&str| match *id {
        "R001" => false,
        "I001" => is_at(id, &["terminal"]) && vault.metadata(id)["statusLabel"] != "cancelled",
        _ => is_at(id, &["verified", "done"]),
    };
    let is_rewritten = |(id, words): &(&str, &str)| {
        let was_worked_on = match *id {
            "R001" => is_at(id, &["running", "succeeded", "failed"]),
            "T002" => is_at(id, &["running", "review"]),
            _ => true,
        };
        was_worked_on && !says(id, words) && vault.metadata(id)["dropped"] != true
    };
    NOTES
        .into_iter()
        .find(is_finished)
        .or(TEXTS.into_iter().find(is_rewritten).map(|(id, _)| id))
        .map(str::to_owned)
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn ci_fails_whenever_a_gate_was_gone_round(walks in prop::collection::vec(prop::collection::vec(any::<[Index; 5]>(), 2..9), 10)) {
        let (vault, keys) = (Vault::empty(), Keys::new());
        let mut agent = project(&vault, &keys);
        let listed = agent.request("tools/list", json!({}));
        let tools = column(&listed["tools"], "name");
        let check = ["check", "--base", "HEAD", "--deny-warnings"];
        vault.ok(&check);
        for walk in walks {
            for choices in walk {
                step(&vault, &mut agent, &tools, choices);
                let Some(id) = gone_round(&vault) else { continue };
                vault.run(&["check", "--fix"]);
                prop_assert!(gone_round(&vault).is_none() || vault.run(&check).code == 1, "{id}: {}", vault.git(&["diff"]));
            }
            vault.git(&["reset", "--hard"]);
            vault.git(&["clean", "-fd"]);
        }
    }
}
