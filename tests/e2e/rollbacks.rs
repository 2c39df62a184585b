//! Under `worktrees: shared`, git takes the live notes back in time, and loses no decision by it.

use crate::support::*;

/// The plan is committed. Since then `T001` was submitted and approved, and `T002` reworded.
fn worked_on(is_committed: bool) -> Repo {
    let repo = Repo::new("shared");
    let mut agent = repo.agent_in("main");
    agent.plan("review", 2);
    repo.walk("WF001", &["ready", "running"]);
    if is_committed {
        repo.commit_all("main");
    }
    repo.run_in("main", &["submit", "T001", "--evidence", "It works."]);
    repo.as_user("main", &["approve", "T001"]);
    agent.call("revise_plan", json!({ "name": "WF001", "update": [{ "id": "T002", "goal": "Reworded" }] }));
    repo
}

fn notes(repo: &Repo) -> Vec<String> {
    repo.snapshot()
        .into_iter()
        .filter(|(path, _)| path.starts_with(repo.path("main/notes")))
        .map(|(_, text)| text)
        .collect()
}

fn errors(repo: &Repo) -> Vec<String> {
    let found = repo.json_in("main", &["check", "--format", "json"]);
    let mut codes: Vec<_> = column(&found["diagnostics"], "code").into_iter().map(str::to_owned).collect();
    codes.dedup();
    codes
}

#[test]
fn a_stash_holds_the_whole_workflow_until_it_is_popped() {
    for is_committed in [true, false] {
        let repo = worked_on(is_committed);
        let mut agent = repo.agent_in("main");
        let mut editor = Editor::start(&repo);
        editor.shows(&CLEAN);
        assert_eq!(agent.call("get_next_item", json!({}))["total"], 1);
        repo.git_in("main", "stash --include-untracked");

        assert_eq!(errors(&repo), ["events_removed"]);
        assert!(repo.inbox("main", "stuck").contains(&"T001".to_owned()));
        assert_eq!(agent.call("get_next_item", json!({}))["total"], 0);
        let refusal = agent.refusal("claim_item", json!({ "itemId": "T002", "requestId": "1" }));
        assert_eq!(refusal["code"], "events_removed", "{refusal}");
        assert_eq!(
            agent.call("wait_for_work", json!({ "name": "T001", "timeoutSeconds": 0 }))["reason"],
            "timeout"
        );
        while editor.ask("agentNotes/inbox", json!({}))["stuck"] == json!([]) {
            editor.settle();
        }
        repo.run_in("main", &["check", "--fix"]);

        repo.git_in("main", "stash pop");
        assert_eq!(errors(&repo), CLEAN);
        assert_eq!(agent.call("get_next_item", json!({}))["total"], 1);
        editor.shows(&CLEAN);
    }
}

#[test]
fn restoring_brings_back_every_note_byte_for_byte() {
    for (is_committed, loss) in [(true, "reset --hard"), (false, "clean -fd")] {
        let repo = worked_on(is_committed);
        let before = notes(&repo);
        repo.git_in("main", loss);
        assert_eq!(repo.run_in("main", &["repair", "WF001", "--restore"]).code, 1);
        assert_has(repo.as_user("main", &["repair", "WF001/T001", "--restore"]), &["restored", "task-T002"]);
        assert_eq!(notes(&repo), before);
        assert_eq!(errors(&repo), CLEAN);
    }
}

#[test]
fn accepting_keeps_what_the_files_say_also_for_a_running_server() {
    for (is_committed, loss, boards) in [(true, "checkout .", 1), (false, "clean -fd", 0)] {
        let repo = worked_on(is_committed);
        let mut agent = repo.agent_in("main");
        repo.git_in("main", loss);
        let after = notes(&repo);
        assert_eq!(agent.call("get_next_item", json!({}))["total"], 0);
        repo.as_user("main", &["repair", "T001", "--accept"]);
        assert_eq!((notes(&repo), errors(&repo)), (after, Vec::new()));
        assert_eq!(agent.call("get_next_item", json!({}))["total"], boards * 2);
        assert_eq!(agent.call("get_context", json!({}))["total"], boards);
    }
}

#[test]
fn the_editor_restores_too() {
    let repo = worked_on(true);
    let before = notes(&repo);
    repo.git_in("main", "reset --hard");
    let mut editor = Editor::merging(&repo);
    editor.open("T001");
    editor.choose("T001", "Put back what git took");
    assert_eq!(notes(&repo), before);
}

#[test]
fn moving_notes_deleting_finished_ones_and_cloning_raise_nothing() {
    let repo = worked_on(true);
    repo.commit_all("main");
    repo.git(&["clone", "main", "clone"]);
    assert_eq!(repo.run_in("clone", &["check"]).code, 0);
    std::fs::remove_dir_all(repo.path("clone/")).unwrap();
    repo.git_in("main", "mv notes/plan notes/moved");
    repo.run_in("main", &["check", "--fix"]);
    assert_eq!(errors(&repo), CLEAN);
    repo.as_user("main", &["advance", "WF001", "cancelled"]);
    repo.git_in("main", "rm -rf notes");
    assert_eq!(errors(&repo), CLEAN);
}
