//! Reading help in an editor: hover, completion, links, symbols, hints and the board.

use crate::support::*;

fn hover(editor: &mut Editor, name: &str, around: &str) -> String {
    editor.at("hover", name, around, json!({}))["contents"]["value"].as_str().unwrap().to_owned()
}

fn offered(editor: &mut Editor, name: &str, around: &str) -> Vec<String> {
    let mut items = editor.at("completion", name, around, json!({}));
    items.as_array_mut().unwrap().sort_by_key(|item| item["sortText"].to_string());
    column(&items, "label").into_iter().map(str::to_owned).collect()
}

/// The example, with a second workflow in the same folder that also has a `T001` and a `T002`.
fn shared_folder() -> Vault {
    let vault = Vault::example();
    vault.ok(&["new", "workflow", "Zebra", "--folder", "search", "--task", "Zero", "--task", "Zoom"]);
    vault
}

#[test]
fn hover_explains_statuses_ids_and_gates() {
    let vault = Vault::example();
    let editor = &mut Editor::start(&vault);
    assert_has(
        hover(editor, "T003", "\"^running"),
        &["Legal moves: `review`", "`verified`: ", "skips the review gate"],
    );
    assert_has(
        hover(editor, "T004", "\"^T002"),
        &["Search box", "Status: review", "T001 (✓ done)", "Holds back: T004"],
    );
    assert_has(
        hover(editor, "T002", "\"^review"),
        &["**Acceptance criteria**", "**Evidence**", "`approve` (to verified)"],
    );
    assert_has(hover(editor, "I004", "\"^queue"), &["**scope** What is in"]);
    assert_has(hover(editor, "WF001", "\"^manual"), &["all four gates"]);
}

#[test]
fn hover_shows_markup_in_a_note_as_text() {
    let vault = Vault::example();
    vault.replace("T002", "## Evidence", "## Evidence\n\n[ok](command:quit) <img src=x>");
    assert_has(hover(&mut Editor::start(&vault), "T002", "\"^review"), &["\\[ok\\](command:quit) &lt;img"]);
}

#[test]
fn completion_works_while_the_json_is_broken() {
    let vault = shared_folder();
    let editor = &mut Editor::start(&vault);
    editor.open("T003");
    editor.type_over("T003", "\"running\",", "\"");
    assert_eq!(offered(editor, "T003", "\"status\": \"^")[..3], ["review", "blocked", "failed"]);
    editor.open("T004");
    editor.type_over("T004", "\"T002\"", "\"T002\", \"");
    assert_eq!(offered(editor, "T004", "\"T002\", \"^"), ["T001", "T003", "T005"]);
    editor.open("T005");
    editor.type_over("T005", "\"todo\",", "\"todo\",\n  \"ow");
    let keys = offered(editor, "T005", "\"ow^");
    assert!(keys.contains(&"owner".into()) && !keys.contains(&"status".into()), "{keys:?}");
}

#[test]
fn completion_knows_modes_types_traits_and_roles() {
    let vault = Vault::example();
    vault.replace("I004", "\"queue\",", "\"queue\", \"traits\": [\"\"],");
    let editor = &mut Editor::start(&vault);
    assert_eq!(offered(editor, "WF001", "\"^manual").len(), 6);
    assert_eq!(offered(editor, "I004", "\"^feature"), ["bug", "feature"]);
    assert_eq!(offered(editor, "I004", "[\"^\"]"), ["security"]);
    assert_eq!(offered(editor, "I004", "\"^queue").len(), 5);
}

#[test]
fn a_new_file_is_offered_a_metadata_block() {
    let vault = Vault::example();
    let name = "search/task-T006-new.md";
    vault.write(name, "# New\n\n## Agent");
    let editor = &mut Editor::start(&vault);
    editor.open(name);
    assert_has(editor.at("completion", name, "## Agent^", json!({})), &["Agent Metadata", "T006", "WF001"]);
}

#[test]
fn navigation_stays_in_its_own_workflow() {
    let vault = shared_folder();
    let editor = &mut Editor::start(&vault);
    assert_eq!(editor.at("definition", "T004", "\"^T002", json!({}))["uri"], editor.uri("T002"));
    assert_eq!(
        editor.at("definition", "WF002", "\"^T002", json!({}))["uri"],
        editor.uri("search/task-T002-zoom.md")
    );
    let found =
        editor.at("references", "T004", "\"^T002", json!({ "context": { "includeDeclaration": true } }));
    let mut uris = column(&found, "uri");
    uris.sort_unstable();
    uris.dedup();
    assert_eq!(uris, ["T002", "T004", "WF001"].map(|name| editor.uri(name)));
}

#[test]
fn rename_covers_the_tree_that_noted_writes_into_a_workflow() {
    let tree = |id: &str| {
        format!(
            "## Workflow Tree\n\n<ul><li><p>{id} Search box -&gt; search/task-{id}-search-box.md</p></li>\n\
            <li><p>T0021 Not T002 itself depends on T001, {id} -&gt; other.md</p></li></ul>\n\n## Agent Metadata"
        )
    };
    let vault = Vault::example();
    vault.replace("WF001", "## Agent Metadata", &tree("T002"));
    let editor = &mut Editor::merging(&vault);
    let edit = editor.at("rename", "T004", "\"^T002", json!({ "newName": "BOX" }));
    editor.apply(&edit);
    assert_has(editor.text("WF001"), &[&tree("BOX")]);
}

#[test]
fn rename_covers_the_mirror_the_references_and_the_log() {
    let vault = shared_folder();
    let namesake = vault.read("search/task-T002-zoom.md");
    let editor = &mut Editor::start(&vault);
    let edit = editor.at("rename", "T004", "\"^T002", json!({ "newName": "BOX" }));
    editor.apply(&edit);
    editor.save();
    editor.shows(&CLEAN);
    assert_eq!(
        [
            &vault.metadata("T002")["id"],
            &vault.last_event("T002")["nodeId"],
            &vault.metadata("T004")["dependsOn"][0]
        ],
        ["BOX"; 3]
    );
    assert_eq!(vault.read("search/task-T002-zoom.md"), namesake);

    let position = edit["documentChanges"][0]["edits"][1]["range"]["start"].clone();
    for (taken, code) in [("T001", "duplicate_id"), ("not an id", "invalid_argument")] {
        let params = json!({ "textDocument": edit["documentChanges"][0]["textDocument"], "position": position, "newName": taken });
        assert_eq!(editor.attempt("textDocument/rename", params).unwrap_err()["data"]["code"], code);
    }
}

#[test]
fn saving_renamed_tasks_leaves_the_workflows_file_to_the_editor() {
    let vault = Vault::example();
    let before = vault.read("WF001");
    let editor = &mut Editor::start(&vault);
    let edit = editor.at("rename", "T004", "\"^T004", json!({ "newName": "MARK" }));
    editor.apply(&edit);
    editor.save_only("T004");
    editor.save_only("T005");
    editor.settle();
    // Nothing tells that no write follows, so one is given time to happen.
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert_eq!(vault.read("WF001"), before);
    editor.save_only("WF001");
    assert_eq!(vault.faults(), CLEAN);
}

/// The example, with T004 in a folder of its own that the mirror names.
fn task_in_another_folder() -> Vault {
    let vault = Vault::example();
    let (old, new) = ("search/task-T004-highlight-matches.md", "later/task-T004-highlight-matches.md");
    vault.write(new, vault.read(old));
    std::fs::remove_file(vault.path(old)).unwrap();
    vault.replace("WF001", old, new);
    vault
}

#[test]
fn rename_keeps_a_task_in_another_folder_with_its_workflow() {
    let vault = task_in_another_folder();
    let editor = &mut Editor::start(&vault);
    for (around, new_id) in [("\"^WF001", "SEARCH"), ("\"^T004", "MARK")] {
        let edit = editor.at("rename", "T004", around, json!({ "newName": new_id }));
        editor.apply(&edit);
        editor.save();
        editor.settle();
    }
    // Files keep their names, which only the workflow's own is warned about.
    let faults = vault.faults();
    assert_eq!(faults.len(), 1, "{faults:?}");
    assert_has(&faults[0], &["misnamed_workflow"]);
    let note = editor.ask("agentNotes/note", json!({ "uri": editor.uri("T004") }));
    assert_eq!([&note["id"], &note["workflow"]["id"]], ["MARK", "SEARCH"]);
}

#[test]
fn rename_does_not_hand_a_task_to_the_workflow_beside_it() {
    let vault = task_in_another_folder();
    let editor = &mut Editor::start(&vault);
    let edit = editor.at("rename", "T004", "\"^WF001", json!({ "newName": "FREE" }));
    let change = &edit["documentChanges"][0];

    let argument = json!({ "folder": editor.uri("later/"), "id": "OTHER", "title": "Other" });
    editor.command("newWorkflow", argument).unwrap();
    let position = &change["edits"][1]["range"]["start"];
    let params = json!({ "textDocument": change["textDocument"], "position": position, "newName": "OTHER" });
    let error = editor.attempt("textDocument/rename", params).unwrap_err();
    assert_eq!(error["data"]["code"], "duplicate_id");
    assert_has(&error["message"], &["task-T004"]);
}

#[test]
fn symbols_links_lenses_and_hints() {
    let vault = Vault::example();
    let editor = &mut Editor::start(&vault);
    assert_has(editor.about("documentSymbol", "WF001"), &["Highlight matches", "GateApproved"]);
    assert_eq!(
        editor.ask("workspace/symbol", json!({ "query": "highlight" }))[0]["location"]["uri"],
        editor.uri("T004")
    );
    assert!(column(&editor.about("documentLink", "WF001"), "target").contains(&editor.uri("T005").as_str()));
    assert_eq!(column(&editor.about("inlayHint", "T005"), "label"), ["running", "todo"]);
    let lenses = editor.about("codeLens", "T002");
    assert_eq!(
        [&lenses[0]["command"]["command"], &lenses[1]["command"]["command"]],
        ["agentNotes.approve", "agentNotes.reject"]
    );
}

#[test]
fn the_board_and_the_inbox() {
    let vault = Vault::example();
    vault.replace("T004", "\"T002\"", "\"T005\", \"T9\"");
    let editor = &mut Editor::start(&vault);
    let board = editor.ask("agentNotes/board", json!({}))["board"].clone();
    assert_eq!(
        column(&board["columns"], "status"),
        ["todo", "ready", "claimed", "running", "review", "verified", "done"]
    );
    assert_has(&board["problems"], &["T9", "T004 → T005 → T004"]);
    let items = editor.ask("agentNotes/board", json!({ "uri": editor.uri("backlog/") }));
    assert_eq!(column(&items["board"]["columns"], "status")[..3], ["queue", "work", "review"]);
    assert_eq!(column(&editor.ask("agentNotes/inbox", json!({}))["waiting"], "id"), ["T002"]);
}

#[test]
fn neither_completion_nor_a_fix_repeats_a_dependency_or_names_the_task_itself() {
    let vault = Vault::example();
    let editor = &mut Editor::start(&vault);
    editor.open("WF001");
    editor.type_over("WF001", "\"T003\",\n        \"T004\"", "\"T003\", \"\", \"T004\"");
    assert_eq!(offered(editor, "WF001", "\"T003\", \"^\""), ["T001", "T002"]);
    editor.open("T004");
    editor.type_over("T004", "\"T002\"", "\"T002\", \"T0022\"");
    assert!(!column(&editor.about("codeAction", "T004"), "title").contains(&"Change to `T002`"));
}

#[test]
fn ordinary_markdown_gets_no_completion() {
    let vault = Vault::example();
    let editor = &mut Editor::start(&vault);
    for name in ["task-list.md", "run-book.md", "AGENTS.md"] {
        vault.write(name, "# Chores\n\n\n## Agent\n\nagent");
        editor.open(name);
        for around in ["Chores\n\n^", "## Agent^", "\nagent^"] {
            assert_eq!(editor.at("completion", name, around, json!({})), Value::Null);
        }
    }
}

#[test]
fn cards_tell_of_rejections_and_expired_claims_and_ask_before_giving_work_up() {
    let vault = Vault::example();
    let editor = &mut Editor::start(&vault);
    editor.command("reject", json!({ "uri": editor.uri("T002"), "reason": "No focus ring" })).unwrap();
    vault.walk("T002", &["running", "review"]);
    editor.until(|editor| editor.has("T002", "awaiting_approval"));
    let card = editor.ask("agentNotes/inbox", json!({}))["waiting"][0].clone();
    assert_eq!([&card["rejection"]["reason"], &card["board"]["title"]], ["No focus ring", "Offline search"]);
    assert_eq!(card["resubmitted"], true);

    let moves = editor.ask("agentNotes/note", json!({ "uri": editor.uri("WF001") }))["moves"].clone();
    assert_has(
        &moves,
        &["Submit for review", "Cancel WF001 Offline search?", "although T002, T003, T004 and T005 are not"],
    );

    Agent::start(&vault).call("claim_item", json!({ "itemId": "I003", "requestId": "1", "ttlSeconds": 1 }));
    let about = json!({ "uri": editor.uri("backlog/") });
    while !editor.ask("agentNotes/board", about.clone()).to_string().contains("claimExpired") {
        editor.heard.retain(|message| message["method"] != "agentNotes/boardChanged");
        editor.until(|editor| {
            editor.heard.iter().any(|message| message["method"] == "agentNotes/boardChanged")
        });
    }
}

/// `I004` depends on `I002`.
fn with_backlog_fields() -> Vault {
    let vault = Vault::example();
    let fields = r#""queue", "priority": "high", "complexity": 3, "archived": false, "relatesTo": ["I003"],
  "unblockAt": { "I002": "review" }, "traits": ["security"],"#;
    vault.replace("I004", "\"queue\",", fields);
    vault
}

#[test]
fn completion_knows_the_fields_of_a_backlog() {
    let vault = with_backlog_fields();
    let editor = &mut Editor::start(&vault);
    assert_eq!(offered(editor, "I004", "\"^high"), ["high", "medium", "low"]);
    assert_eq!(offered(editor, "I004", "\"archived\": ^false"), ["true", "false"]);
    assert_eq!(offered(editor, "I004", "[\"^I003"), ["I001", "I002", "I003"]);
    assert_eq!(offered(editor, "I004", "{ \"^I002"), ["I002"]);
    assert_eq!(offered(editor, "I004", "\"^review"), ["queue", "work", "review", "terminal"]);
    let numbers = editor.at("completion", "I004", "\"complexity\": ^3", json!({}));
    assert_eq!(numbers.as_array().unwrap().len(), 10);
    assert_eq!(numbers[9]["textEdit"]["newText"], "10");
    editor.open("I004");
    editor.type_over("I004", "\"review\" }", "\"review\", \" }");
    assert!(offered(editor, "I004", "\"review\", \"^").is_empty());
}

#[test]
fn hover_explains_the_fields_of_a_backlog() {
    let vault = with_backlog_fields();
    let editor = &mut Editor::start(&vault);
    for (around, shown) in [
        ("\"^high", "before other work"),
        ("\"complexity\": ^3", "from 1 to 10"),
        ("\"archived\": ^false", "left out of boards"),
        ("\"^unblockAt", "counts as met"),
        ("{ \"^I002", "Recolour code samples"),
        ("\"^review", "has reached `review`"),
        ("[\"^I003", "Type: bug"),
        ("\"^feature", "needs scope, implementation-notes, review-verdict"),
        ("\"^security", "needs security-review"),
    ] {
        assert_has(hover(editor, "I004", around), &[shown]);
    }
}

#[test]
fn a_related_id_leads_to_its_item_and_back() {
    let vault = with_backlog_fields();
    let editor = &mut Editor::start(&vault);
    assert_eq!(editor.at("definition", "I004", "[\"^I003", json!({}))["uri"], editor.uri("I003"));
    let context = json!({ "context": { "includeDeclaration": false } });
    assert_eq!(column(&editor.at("references", "I003", "\"^I003", context), "uri"), [editor.uri("I004")]);
}
