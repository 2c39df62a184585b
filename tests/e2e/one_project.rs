//! With `notes_dir`, every surface finds the same notes from any folder.

use crate::support::*;

fn project() -> Vault {
    let vault = Vault::empty();
    vault.git(&["init"]);
    vault.write(".agent-notes.yaml", "notes_dir: docs/notes\n");
    vault.write("src/service/main.rs", "");
    vault.git(&["init", "src/service"]);
    vault
}

fn run_in(vault: &Vault, folder: &str, arguments: &[&str]) -> Ran {
    vault.output(vault.command(arguments).current_dir(vault.root.join(folder)))
}

#[test]
fn commands_in_a_nested_repository_write_and_read_the_projects_notes() {
    let vault = project();
    run_in(&vault, "src/service", &["new", "item", "Dark theme", "--id", "D"]);
    assert_eq!(vault.name("D"), "docs/notes/item-D-dark-theme.md");
    run_in(&vault, "src/service", &["advance", "D", "start"]);
    for arguments in [&["board"][..], &["search", "dark"], &["check", "--format", "json"]] {
        let wanted = if arguments[0] == "check" { "\"notes\": 1" } else { "Dark theme" };
        assert_has(run_in(&vault, "src/service", arguments).stdout, &[wanted]);
    }
    run_in(&vault, "src/service", &["advance", "D", "complete"]);
    assert_has(run_in(&vault, "src/service", &["log"]).stdout, &["Dark theme"]);
}

#[test]
fn a_folder_that_repeats_the_notes_own_name_is_not_nested() {
    let vault = project();
    let mut agent = Agent::start_command(vault.command(&["mcp"]).current_dir(vault.root.join("src")));
    for (id, folder) in [("A", "notes/backlog"), ("B", "docs/notes/backlog"), ("C", "backlog")] {
        let created = agent.call("create_item", json!({ "id": id, "title": "x", "folder": folder }));
        assert_eq!(created["name"], format!("backlog/item-{id}-x.md"));
    }
    run_in(&vault, "docs/notes", &["new", "item", "x", "--id", "D", "--folder", "notes/backlog"]);
    assert_eq!(vault.name("D"), "docs/notes/backlog/item-D-x.md");
}

#[test]
fn a_note_outside_the_notes_folder_is_warned_of_at_once() {
    let vault = project();
    assert_has(vault.run(&["new", "item", "Lost", "--folder", "src"]).stderr, &["no agent will find it"]);
    assert_eq!(vault.run(&["new", "item", "Found"]).stderr, "");
}

#[test]
fn an_editor_in_a_subfolder_creates_in_the_notes_folder_and_lists_it() {
    let vault = project();
    let mut editor = Editor::start_with(&vault, Some(&vault.root.join("src")), true);
    editor.command("newItem", json!({ "id": "E", "title": "x" })).unwrap();
    assert_eq!(vault.name("E"), "docs/notes/item-E-x.md");
    // The watcher may be reading the new folders meanwhile, and announces when it has.
    let is_listed = |_| {
        editor.settle();
        std::thread::sleep(std::time::Duration::from_millis(20));
        column(&editor.ask("agentNotes/inbox", json!({}))["ready"], "id") == ["E"]
    };
    assert!((0..500).any(is_listed));
}

#[test]
fn an_id_with_namesakes_means_the_held_one_else_the_one_in_an_unfinished_workflow() {
    let vault = Vault::empty();
    for id in ["W1", "W2", "W3"] {
        vault.ok(&["new", "workflow", id, "--id", id, "--folder", id, "--mode", "autonomous"]);
    }
    let mut agent = Agent::start(&vault);
    assert_has(agent.refusal("get_context", json!({ "name": "T001" })), &["Several notes"]);
    agent.call("claim_item", json!({ "itemId": "W2/T001", "requestId": "1" }));
    assert_has(&agent.call("get_context", json!({ "name": "T001" }))["name"], &["W2/"]);
    ["W1", "W2"].iter().for_each(|id| drop(vault.advance(id, "cancelled")));
    assert_has(&vault.json(&["review", "T001", "--json"])["path"], &["W3/"]);
}
