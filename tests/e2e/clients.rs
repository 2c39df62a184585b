//! Editors that can do less, or more, than the usual one.

use crate::support::*;

fn bare(vault: &Vault) -> Editor<'_> {
    Editor::initialized(vault, &mut vault.command(&["lsp"]), json!({ "rootUri": null, "capabilities": {} }))
}

#[test]
fn an_editor_without_literals_gets_commands_that_do_the_same() {
    let vault = Vault::example();
    vault.replace("T004", "\"todo\"", "\"tod\"");
    let editor = &mut bare(&vault);
    editor.open("T004");
    let actions = editor.about("codeAction", "T004");
    assert_eq!(column(&actions, "command"), ["agentNotes.fix"]);
    editor.ask("workspace/executeCommand", actions[0].clone());
    assert_eq!(vault.faults(), CLEAN);
}

#[test]
fn an_editor_that_takes_no_edits_is_sent_none() {
    let vault = Vault::example();
    let editor = &mut bare(&vault);
    editor.open("T002");
    editor.type_over("T002", "## Goal", "## Goal!");
    assert_has(&editor.decide("approve", "T002").unwrap_err()["message"], &["Save"]);
    editor.save();
    assert_eq!(editor.decide("approve", "T002").unwrap()["saved"], true);
    assert!(editor.heard.iter().all(|message| message["method"] != "workspace/applyEdit"));
}

#[test]
fn hover_is_plain_text_and_rename_is_not_prepared_unless_asked_for() {
    let vault = Vault::example();
    let editor = &mut bare(&vault);
    editor.open("T004");
    let hover = editor.at("hover", "T004", "\"^T002", json!({}))["contents"].clone();
    assert_eq!(hover["kind"], "plaintext");
    assert_has(&hover["value"], &["T002 Search box", "- Status: review"]);
    assert_eq!(editor.server_capabilities["renameProvider"], true);
}

#[test]
fn unknown_values_in_initialize_and_unknown_requests_are_taken_calmly() {
    let vault = Vault::example();
    let capabilities = json!({
        "workspace": { "workspaceEdit": { "resourceOperations": ["copy"], "failureHandling": "later" } },
        "textDocument": { "hover": { "contentFormat": ["asciidoc", "markdown"] } },
    });
    let params = json!({ "rootUri": "", "trace": "compact", "capabilities": capabilities });
    let editor = &mut Editor::initialized(&vault, &mut vault.command(&["lsp"]), params);
    editor.open("T004");
    assert_eq!(editor.at("hover", "T004", "\"^T002", json!({}))["contents"]["kind"], "markdown");
    assert_eq!(editor.attempt("$/unheardOf", json!({})).unwrap_err()["code"], -32601);
}

#[test]
fn rename_carries_headings_file_names_and_links() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        Agent::start(&vault).plan("plan", 2);
        let editor = &mut Editor::merging(&vault);
        for (around, new_id) in [("\"^T001", "FIRST"), ("\"^WF001", "SHIP")] {
            let name = if new_id == "FIRST" { "T001" } else { "FIRST" };
            let edit = editor.at("rename", name, around, json!({ "newName": new_id }));
            editor.apply(&edit);
            editor.save();
            editor.shows(&CLEAN);
        }
        assert_has(vault.read("plan/task-FIRST-work.md"), &["FIRST Work"]);
        assert_has(vault.read("plan/runs-SHIP.md"), &["SHIP Runs"]);
        assert_has(
            vault.read("plan/wf-SHIP-plan.md"),
            &["SHIP Plan", "plan/task-FIRST-work.md", "plan/output-SHIP.md"],
        );
        assert_eq!(vault.faults(), CLEAN);
    }
}

#[test]
fn claude_code_opens_notes_and_is_still_told_what_the_files_say() {
    let vault = Vault::example();
    let params = json!({ "rootUri": tower_lsp::lsp_types::Url::from_file_path(&vault.root).unwrap(), "clientInfo": { "name": "Claude Code" }, "capabilities": {} });
    let editor = &mut Editor::initialized(&vault, &mut vault.command(&["lsp"]), params);
    editor.open("T003");
    vault.walk("T003", &["review"]);
    editor.until(|editor| editor.has("T003", "awaiting_approval"));
    editor.shows(&CLEAN);
}
