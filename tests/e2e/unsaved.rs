//! Unsaved typing while agents write and the user decides.

use proptest::prelude::*;

use crate::support::*;

const TASK: &str = "plan/task-T001-work.md";

/// `T001` waits for its review.
fn submitted(form: &str) -> Vault {
    let vault = Vault::of_form(form);
    Agent::start(&vault).plan("review", 2);
    vault.walk("T001", &["ready", "claimed", "running", "review"]);
    vault
}

fn remark(vault: &Vault, summary: &str) {
    Agent::start(vault)
        .call("append_agent_event", json!({ "name": TASK, "event_type": "Remark", "summary": summary }));
}

fn was_asked_to_merge(editor: &Editor) -> bool {
    editor.heard.iter().any(|message| message["method"] == "agentNotes/fileChanged")
}

#[test]
fn a_buffer_that_is_older_than_the_server_is_flagged_when_it_opens() {
    let vault = submitted("markdown");
    let old = vault.read(TASK);
    remark(&vault, "Meanwhile");
    let editor = &mut Editor::merging(&vault);
    let item = json!({ "uri": editor.uri(TASK), "languageId": "markdown", "version": 1, "text": old });
    editor.notify("textDocument/didOpen", json!({ "textDocument": item }));
    editor.until(|editor| editor.has(TASK, "changed_on_disk"));
}

#[test]
fn a_decision_under_a_dirty_tab_reaches_the_disk_and_the_tab() {
    for vault in FORMS.map(submitted) {
        let editor = &mut Editor::merging(&vault);
        editor.open("T001");
        editor.type_over("T001", "\"review\"", "\"done\"");
        editor.mark_dirty("T001");
        assert_eq!(editor.about("codeLens", "T001"), json!([]));
        editor.choose("T001", "Restore");
        let reply = editor.decide("approve", "T001").unwrap();
        assert_eq!(reply["message"], "WF001 Plan › T001 Work: review → verified");
        editor.until(was_asked_to_merge);
        assert!(editor.merge("T001"));
        assert_eq!(
            (editor.text("T001"), vault.statuses("T001")),
            (vault.read("T001"), ["verified"; 2].map(String::from))
        );
    }
}

#[test]
fn a_decision_saves_the_typing_that_it_was_made_on_and_no_other() {
    for (request, is_saved) in [("agentNotes/note", true), ("agentNotes/inbox", false)] {
        let vault = submitted("markdown");
        let editor = &mut Editor::merging(&vault);
        editor.open("T001");
        editor.type_over("T001", "## Goal", "## Goal\n\nTyped");
        let shown = editor.ask(request, json!({ "uri": editor.uri("T001") }));
        let card = if is_saved { &shown } else { &shown["waiting"][0] };
        editor
            .command("approve", json!({ "uri": card["uri"], "expectedRevision": card["revision"] }))
            .unwrap();
        assert_eq!(vault.read("T001").contains("Typed"), is_saved);
        assert!(editor.merge("T001"));
        assert_has(editor.text("T001"), &["Typed", "GateApproved"]);
    }
}

#[test]
fn a_fix_of_an_unsaved_status_leaves_no_conflict() {
    let vault = submitted("markdown");
    let editor = &mut Editor::merging(&vault);
    editor.open("T001");
    editor.type_over("T001", "\"review\"", "\"verified\"");
    editor.choose("T001", "Approve properly");
    assert!(editor.merge("T001"));
    assert_eq!(editor.text("T001"), vault.read("T001"));
    editor.shows(&CLEAN);
}

#[test]
fn an_editor_without_a_plugin_merges_with_one_action() {
    for vault in FORMS.map(submitted) {
        let editor = &mut Editor::start(&vault);
        editor.open("WF001");
        editor.type_over("WF001", "Ship", "Ship it today");
        editor.decide("approve", "T001").unwrap();
        editor.shows(&["WF001 changed_on_disk draft"]);
        editor.choose("WF001", "Merge with the file");
        editor.shows(&CLEAN);
        editor.save();
        assert_has(vault.read("WF001"), &["Ship it today"]);
        assert_eq!((vault.statuses("T001"), vault.faults()), (["verified"; 2].map(String::from), vec![]));
    }
}

#[test]
fn an_undone_event_is_an_error_until_it_is_put_back() {
    for vault in FORMS.map(submitted) {
        let editor = &mut Editor::merging(&vault);
        editor.open("T001");
        let before = editor.text("T001");
        editor.decide("approve", "T001").unwrap();
        let after = vault.read("T001");
        editor.set_text("T001", &after);
        editor.set_text("T001", &before);
        editor.shows(&["T001 events_removed review"]);

        editor.save();
        editor.close("T001");
        editor.until(|_| vault.statuses("T001") == ["review"; 2]);
        editor.shows(&["T001 events_removed review"]);
        editor.choose("T001", "Put the events back");
        editor.shows(&CLEAN);
        assert_eq!((vault.read("T001"), vault.faults()), (after, vec![]));
    }
}

#[test]
fn a_shorter_log_can_be_accepted_and_a_checkout_needs_no_accepting() {
    let vault = submitted("markdown");
    let before = vault.read("T001");
    remark(&vault, "Later");
    let after = vault.read("T001");
    let editor = &mut Editor::merging(&vault);
    editor.open("T001");
    editor.set_text("T001", &before);
    editor.choose("T001", "Accept the shorter log");
    editor.save();
    editor.shows(&CLEAN);

    for text in [after, before] {
        vault.write("T001", &text);
        editor.set_text("T001", &text);
        editor.settle();
        assert!(!editor.has("T001", "events_removed"));
    }
}

#[test]
fn the_inbox_follows_the_file_under_unsaved_typing() {
    let vault = submitted("markdown");
    vault.walk("T002", &["ready", "claimed", "running"]);
    let editor = &mut Editor::merging(&vault);
    editor.open("T002");
    editor.type_over("T002", "## Goal", "## Goal\n\nTyped");
    editor.mark_dirty("T002");
    vault.walk("T002", &["review"]);
    editor.until(was_asked_to_merge);
    assert_eq!(column(&editor.ask("agentNotes/inbox", json!({}))["waiting"], "id"), ["T001", "T002"]);
    assert_eq!(editor.ask("agentNotes/board", json!({}))["boards"][0]["waiting"], 2);
}

#[test]
fn the_mirror_is_not_updated_from_unsaved_values() {
    let vault = submitted("markdown");
    let editor = &mut Editor::start(&vault);
    editor.open("T002");
    editor.type_over("T002", "[]", "[\"T001\"]");
    editor.until(|editor| editor.has("WF001", "mirror_drift"));
    for name in ["T002", "WF001"] {
        assert!(!editor.about("codeAction", name).to_string().contains("Update the mirror from"));
    }
    let fix = json!({ "uri": editor.uri("T002"), "fix": { "syncMirror": "T002" } });
    assert_eq!(editor.command("fix", fix).unwrap_err()["code"], "stale");
}

#[derive(Debug, Clone, Copy)]
enum Step {
    Type,
    Undo,
    /// Also over a file that has changed.
    Save,
    Merge,
    AgentRemarks,
    AgentMoves,
    RejectInBuffer,
    RejectInInbox,
}

struct Session<'v> {
    vault: &'v Vault,
    editor: Editor<'v>,
    agent: Agent,
    /// Each text that an undo leads back to, with how many of `typed` it has.
    undo: Vec<(String, usize)>,
    typed: Vec<String>,
    /// The summaries of the events that were accepted.
    logged: Vec<String>,
}

impl Session<'_> {
    fn take(&mut self, step: Step, word: String) {
        let before = (self.editor.text(TASK), self.typed.len());
        let accepted = match step {
            Step::AgentRemarks => self
                .agent
                .attempt(
                    "append_agent_event",
                    json!({ "name": TASK, "event_type": "Remark", "summary": word }),
                )
                .is_ok(),
            Step::AgentMoves => {
                let to = if self.vault.metadata(TASK)["status"] == "blocked" { "running" } else { "review" };
                self.agent
                    .attempt("advance_agent_state", json!({ "name": TASK, "to": to, "summary": word }))
                    .is_ok()
            }
            Step::RejectInBuffer => self.reject("agentNotes/note", "/revision", &word),
            Step::RejectInInbox => self.reject("agentNotes/inbox", "/waiting/0/revision", &word),
            Step::Type => {
                self.editor.type_over(TASK, "Work", &format!("Work {word}"));
                self.typed.push(word);
                return self.undo.push(before);
            }
            Step::Undo => {
                let Some((text, count)) = self.undo.pop() else { return };
                self.typed.truncate(count);
                return self.editor.set_text(TASK, &text);
            }
            Step::Save => return self.editor.save(),
            Step::Merge => {
                self.editor.merge(TASK);
                return self.undo.push(before);
            }
        };
        self.logged.extend(accepted.then_some(word));
    }

    fn reject(&mut self, request: &str, revision: &str, summary: &str) -> bool {
        let uri = self.editor.uri(TASK);
        let shown = self.editor.ask(request, json!({ "uri": uri }));
        let argument = json!({ "uri": uri, "expectedRevision": shown.pointer(revision), "summary": summary });
        self.editor.command("reject", argument).is_ok()
    }

    fn assert_nothing_is_lost_unseen(&mut self) {
        // This has the server look at the file, as its watcher would a moment later.
        self.editor.ask("agentNotes/merge", json!({ "uri": self.editor.uri(TASK) }));
        let (buffer, file) = (self.editor.text(TASK), self.vault.read(TASK));
        assert!(self.typed.iter().all(|word| buffer.contains(word)), "{buffer}");
        if !self.logged.iter().all(|word| file.contains(word)) {
            let is_restored = self.logged.iter().all(|word| file.contains(word) || buffer.contains(word));
            self.editor.until(|editor| {
                is_restored || editor.has(TASK, "events_removed") || editor.has(TASK, "changed_on_disk")
            });
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_order_of_typing_undo_saves_writes_and_decisions_loses_anything_unseen(
        form in prop::sample::select(&FORMS[..]),
        steps in prop::collection::vec(prop::sample::select(vec![
            Step::Type, Step::Undo, Step::Save, Step::Merge, Step::AgentRemarks, Step::AgentMoves,
            Step::RejectInBuffer, Step::RejectInInbox,
        ]), 5..25),
    ) {
        let vault = &submitted(form);
        let (editor, agent) = (Editor::merging(vault), Agent::start(vault));
        let mut session = Session { vault, editor, agent, undo: Vec::new(), typed: Vec::new(), logged: Vec::new() };
        session.editor.open(TASK);
        for (turn, step) in steps.into_iter().enumerate() {
            session.take(step, format!("word{turn}x"));
            session.assert_nothing_is_lost_unseen();
        }

        let editor = &mut session.editor;
        editor.merge(TASK);
        editor.save();
        if !session.logged.iter().all(|word| vault.read(TASK).contains(word)) {
            editor.until(|editor| editor.has(TASK, "events_removed"));
            editor.choose(TASK, "Put the events back");
        }
        let text = vault.read(TASK);
        // A decision keeps the title that it covered, so typing shows in the log too.
        let (prose, log) = text.split_once("Agent Metadata").unwrap();
        for word in &session.typed {
            prop_assert_eq!(prose.matches(word).count(), 1, "{} in {}", word, text);
        }
        for word in &session.logged {
            prop_assert_eq!(log.matches(word).count(), 1, "{} in {}", word, text);
        }
    }
}
