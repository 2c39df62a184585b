//! An undo, an overwrite or a late click never loses someone else's write, nor decides on other text.

use crate::support::*;

const TASK: &str = "plan/task-T001-work.md";

fn running(form: &str) -> Vault {
    let vault = Vault::of_form(form);
    Agent::start(&vault).plan("review", 2);
    vault.walk("T001", &["ready", "claimed", "running"]);
    vault
}

/// The editor reloads whatever `write` does, and the user presses undo. Gives the text that the file had.
fn undo_after(vault: &Vault, editor: &mut Editor, write: impl FnOnce()) -> String {
    editor.settle();
    let before = editor.text(TASK);
    write();
    let after = vault.read(TASK);
    editor.set_text(TASK, &after);
    editor.set_text(TASK, &before);
    editor.until(|editor| editor.has(TASK, "events_removed"));
    after
}

#[test]
fn the_fix_brings_back_the_text_that_came_with_the_events() {
    for vault in FORMS.map(running) {
        let editor = &mut Editor::merging(&vault);
        editor.open(TASK);
        let after = undo_after(&vault, editor, || {
            Agent::start(&vault)
                .call("upsert_note", json!({ "itemId": TASK, "key": "evidence", "body": "All pass" }));
            vault.walk("T001", &["review"]);
        });
        editor.save();
        editor.choose(TASK, "Put the events back");
        assert_eq!(vault.read(TASK), after);
        editor.set_text(TASK, &after);
        editor.shows(&CLEAN);
    }
}

#[test]
fn an_undone_edit_without_an_event_is_an_error_also_once_the_note_is_closed() {
    for vault in FORMS.map(running) {
        let editor = &mut Editor::merging(&vault);
        editor.open(TASK);
        let after = undo_after(&vault, editor, || vault.replace(TASK, "Goal", "Aim"));
        editor.save();
        editor.close(TASK);
        editor.shows(&["T001 events_removed running"]);
        editor.choose(TASK, "Put the change back");
        editor.shows(&CLEAN);
        assert_eq!(vault.read(TASK), after);
    }
}

#[test]
fn the_merge_before_a_save_puts_an_undone_write_back_unless_its_loss_was_accepted() {
    for is_accepted in [false, true] {
        let vault = running("markdown");
        let editor = &mut Editor::merging(&vault);
        editor.open(TASK);
        undo_after(&vault, editor, || vault.replace(TASK, "## Goal", "## Aim"));
        editor.type_over(TASK, "# T001", "Typed\n\n# T001");
        if is_accepted {
            editor.choose(TASK, "Accept the note");
        }
        assert!(editor.merge(TASK));
        editor.save();
        editor.shows(&CLEAN);
        assert_eq!(
            (vault.read(TASK).contains("## Aim"), vault.read(TASK).contains("Typed")),
            (!is_accepted, true)
        );
    }
}

#[test]
fn a_lost_write_that_conflicts_with_a_later_one_stays_an_error_and_holds_back_no_save() {
    let vault = running("markdown");
    let editor = &mut Editor::merging(&vault);
    editor.open(TASK);
    undo_after(&vault, editor, || vault.replace(TASK, "## Goal", "## Aim"));
    editor.save();
    editor.settle();
    editor.type_over(TASK, "# T001", "Typed\n\n# T001");
    vault.replace(TASK, "## Goal", "## Purpose");
    let merged = editor.ask("agentNotes/merge", json!({ "uri": editor.uri(TASK), "beforeSave": true }));
    assert_eq!(merged["hasConflicts"], false);
    editor.set_text(TASK, merged["text"].as_str().unwrap());
    editor.save();
    assert_has(vault.read(TASK), &["Typed", "## Purpose"]);
    editor.shows(&["T001 events_removed running"]);
    assert_has(
        editor.ask("agentNotes/merge", json!({ "uri": editor.uri(TASK) }))["text"].to_string(),
        &["## Aim"],
    );
}

#[test]
fn an_overwritten_edit_is_an_error() {
    let vault = running("markdown");
    let editor = &mut Editor::start(&vault);
    editor.open(TASK);
    editor.type_over(TASK, "# T001", "Typed\n\n# T001");
    editor.settle();
    vault.replace(TASK, "## Goal", "## Aim");
    // The warning alone could be about the file while it was empty, before the edit was in it.
    editor.ask("agentNotes/merge", json!({ "uri": editor.uri(TASK), "text": editor.text(TASK) }));
    editor.until(|editor| editor.has(TASK, "changed_on_disk"));
    editor.save();
    editor.choose(TASK, "Put the change back");
    assert_has(editor.text(TASK), &["Typed", "## Aim"]);
}

#[test]
fn a_lens_from_before_the_typing_decides_on_the_typed_text() {
    let vault = running("markdown");
    vault.walk("T001", &["review"]);
    let editor = &mut Editor::merging(&vault);
    editor.open(TASK);
    let approve = editor.about("codeLens", TASK)[0]["command"].clone();
    editor.type_over(TASK, "## Goal", "## Goal\n\nTyped");
    editor.ask("workspace/executeCommand", approve);
    assert_has(vault.read(TASK), &["\nTyped", "GateApproved"]);
    assert_eq!(vault.faults(), [""; 0]);
}

#[test]
fn typing_that_is_older_than_the_server_merges_from_the_base_that_the_plugin_kept() {
    for has_base in [true, false] {
        let vault = running("markdown");
        let base = vault.read(TASK);
        vault.walk("T001", &["review"]);
        let editor = &mut Editor::merging(&vault);
        let uri = editor.uri(TASK);
        let text = base.replace("## Goal", "## Goal\n\nTyped");
        let item = json!({ "uri": uri, "languageId": "markdown", "version": 1, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": item }));
        editor.notify(
            "agentNotes/dirty",
            json!({ "uri": uri, "dirty": true, "base": has_base.then_some(base) }),
        );
        let merged = editor.ask("agentNotes/merge", json!({ "uri": uri }));
        let text = merged["text"].as_str().unwrap();
        assert_eq!(merged["hasConflicts"], !has_base);
        // Without a base, the typed lines alone are in doubt.
        assert_eq!([text.matches("notedAgent").count(), text.matches("Typed").count()], [1, 1], "{text}");
        assert!(text.split(">>>>>>>").last().unwrap().contains("\"status\": \"review\""), "{text}");
    }
}

#[test]
fn other_writers_wait_from_the_merge_until_the_save() {
    let vault = running("markdown");
    let editor = &mut Editor::merging(&vault);
    editor.open(TASK);
    editor.type_over(TASK, "## Goal", "## Goal\n\nTyped");
    editor.ask("agentNotes/merge", json!({ "uri": editor.uri(TASK), "beforeSave": true }));
    let mut agent = vault.command(&["advance", TASK, "review"]).spawn().unwrap();
    // Without the lock it would be done by now, and the save would write over it.
    std::thread::sleep(std::time::Duration::from_millis(300));
    editor.save();
    assert!(agent.wait().unwrap().success());
    assert_has(vault.read(TASK), &["Typed", "\"status\": \"review\""]);
}

#[test]
fn the_last_decision_is_found_and_its_undo_gives_the_reason_back() {
    let vault = running("markdown");
    vault.walk("T001", &["review"]);
    vault.walk("T002", &["ready", "claimed", "running", "review"]);
    let editor = &mut Editor::merging(&vault);
    assert_eq!(editor.ask("agentNotes/lastDecision", json!({})), json!(null));
    editor.decide("approve", "T002").unwrap();
    let remarks = json!([{ "criterion": "Fast", "text": "How fast?" }]);
    editor
        .command("reject", json!({ "uri": editor.uri(TASK), "reason": "Slow", "remarks": remarks }))
        .unwrap();
    assert_eq!(editor.ask("agentNotes/lastDecision", json!({}))["id"], "T001");
    let withdrawn = &editor.decide("undo", TASK).unwrap()["withdrawnRejection"];
    assert_eq!((&withdrawn["reason"], &withdrawn["remarks"]), (&json!("Slow"), &remarks));
    assert_eq!(editor.ask("agentNotes/lastDecision", json!({}))["id"], "T002");
}

#[test]
fn the_fix_brings_back_several_writes_into_an_unsaved_buffer() {
    for vault in FORMS.map(running) {
        let editor = &mut Editor::merging(&vault);
        editor.open(TASK);
        editor.settle();
        let first = editor.text(TASK);
        let evidence = json!({ "itemId": TASK, "key": "evidence", "body": "All pass" });
        undo_after(&vault, editor, || drop(Agent::start(&vault).call("upsert_note", evidence)));
        editor.set_text(TASK, &vault.read(TASK));
        let after = undo_after(&vault, editor, || vault.walk("T001", &["review"]));
        editor.set_text(TASK, &first);
        editor.choose(TASK, "Put the events back");
        assert!(editor.merge(TASK));
        assert_eq!([editor.text(TASK), vault.read(TASK)], [after.as_str(); 2]);
    }
}
