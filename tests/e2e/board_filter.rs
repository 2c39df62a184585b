//! Narrowing an editor's board.

use crate::support::*;

fn filtered(editor: &mut Editor, name: &str, filter: Value) -> (Vec<String>, Value) {
    let answer = editor.ask("agentNotes/board", json!({ "uri": editor.uri(name), "filter": filter }));
    let columns = answer["board"]["columns"].as_array().unwrap();
    let mut ids: Vec<_> =
        columns.iter().flat_map(|own| column(&own["cards"], "id")).map(str::to_owned).collect();
    ids.sort();
    (ids, answer)
}

#[test]
fn a_card_must_fit_every_field() {
    let vault = Vault::example();
    vault.replace("I003", "\"queue\",", "\"queue\", \"priority\": \"high\", \"tags\": [\"UI\"],");
    let editor = &mut Editor::start(&vault);
    for (filter, ids) in [
        (json!({ "text": "SÁMPLES code" }), &["I002", "I004"][..]),
        (json!({ "text": "samples", "itemType": "feature" }), &["I004"]),
        (json!({ "text": "#ui" }), &["I003"]),
        (json!({ "tag": "ui" }), &["I003"]),
        (json!({ "priority": "medium" }), &["I001", "I002", "I004"]),
        (json!({ "text": ".*(" }), &[]),
        (json!({ "text": " " }), &["I001", "I002", "I003", "I004"]),
    ] {
        let (shown, answer) = filtered(editor, "I001", filter);
        assert_eq!(shown, ids);
        assert_eq!(answer["filtered"]["hidden"], 4 - ids.len());
        assert_eq!(answer["filtered"]["tags"], json!(["UI"]));
        assert_eq!(answer["filtered"]["types"], json!(["bug", "feature"]));
    }
}

#[test]
fn what_waits_stays_and_the_counts_are_of_the_whole_board() {
    let vault = Vault::example();
    let (shown, answer) = filtered(&mut Editor::start(&vault), "WF001", json!({ "priority": "low" }));
    assert_eq!(shown, ["T002"]);
    assert_eq!([&answer["board"]["waiting"], &answer["board"]["total"]], [1, 5]);
}

#[test]
fn an_archived_workflow_shows_only_when_asked_for() {
    let vault = Vault::example();
    vault.ok(&["new", "workflow", "Old", "--folder", "old", "--id", "WF009"]);
    vault.advance("WF009", "cancelled");
    let offered =
        |editor: &mut Editor, undo| editor.ask("agentNotes/archiveChoices", json!({ "undo": undo }));
    assert_eq!(column(&offered(&mut Editor::start(&vault), false)["notes"], "id"), ["WF009"]);

    vault.ok(&["archive", &vault.name("WF009")]);
    let editor = &mut Editor::start(&vault);
    assert_eq!(offered(editor, false)["notes"], json!([]));
    assert_eq!(column(&offered(editor, true)["notes"], "id"), ["WF009"]);
    assert!(!column(&filtered(editor, "WF001", json!({})).1["boards"], "id").contains(&"WF009"));
    assert_eq!(filtered(editor, "WF009", json!({})).1["board"]["id"], "WF009");
    let (_, answer) = filtered(editor, "WF009", json!({ "withArchived": true }));
    assert_eq!(answer["board"]["workflow"]["archiving"], "unarchive");
}
