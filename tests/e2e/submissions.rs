//! `submit`, the `worktree` of a call, and what becomes of approved work.

use crate::support::*;

/// A running plan in which `T002` waits for `T001`, and the worktree `one`.
fn planned() -> Repo {
    let repo = Repo::new("shared");
    let tasks = json!([{ "title": "Parse" }, { "title": "Print", "depends_on": ["T001"] }]);
    let plan = json!({ "folder": ".", "workflow_id": "WF001", "title": "Plan", "goal": "Ship", "approval_mode": "review", "tasks": tasks });
    repo.agent_in("main").call("create_agent_workflow", plan);
    repo.walk("WF001", &["ready", "running"]);
    repo.branch("one", "main");
    repo
}

#[test]
fn a_review_shows_commits_from_before_the_start_and_no_approved_dependency() {
    let repo = planned();
    repo.commit_line("one", "a.rs", 5, "before the start");
    assert_eq!(repo.run_in("one", &["submit", "T001", "--evidence", "It parses."]).code, 0);
    assert_has(repo.as_user("one", &["approve", "T001"]), &["a.rs  +1 -1", "It parses."]);
    repo.branch("two", "main");
    repo.git_in("two", "merge one");
    repo.commit_line("two", "a.rs", 20, "twenty");
    repo.run_in("two", &["submit", "T002"]);
    let patch = repo.run_in("two", &["review", "T002", "--diff"]).stdout;
    assert!(patch.contains("+twenty") && !patch.contains("before the start"), "{patch}");
    assert_has(repo.as_user("two", &["approve", "T002"]), &["1 file, +1 -1, without the approved T001"]);
    assert_eq!(repo.objection("two", "main"), "");
}

#[test]
fn approved_work_is_unmerged_until_the_target_has_it_or_a_copy() {
    for merge in ["merge --no-edit one", "merge --squash one", "cherry-pick main..one"] {
        let repo = planned();
        repo.commit_line("one", "a.rs", 5, "five");
        repo.run_in("one", &["submit", "T001"]);
        repo.as_user("one", &["approve", "T001"]);
        repo.commit_line("main", "a.rs", 30, "thirty");
        assert_eq!(repo.inbox("one", "unmerged"), ["T001"]);
        for command in [&["inbox"][..], &["board"], &["log"], &["review", "WF001"]] {
            assert_has(repo.run_in("main", command).stdout, &["not merged"]);
        }
        let mut editor = Editor::start(&repo);
        assert_eq!(column(&editor.ask("agentNotes/inbox", json!({}))["unmerged"], "id"), ["T001"]);
        let mut agent = repo.agent_in("main");
        assert_eq!(
            column(&agent.call("get_context", json!({ "name": "T002" }))["missingCommits"], "id"),
            ["T001"]
        );

        repo.git_in("main", merge);
        repo.commit_all("main");
        repo.commit_line("main", "a.rs", 5, "changed again");
        assert_eq!(repo.inbox("one", "unmerged"), CLEAN, "{merge}");
        assert_eq!(editor.ask("agentNotes/inbox", json!({}))["unmerged"], json!([]));
        assert_eq!(agent.call("get_context", json!({ "name": "T002" }))["missingCommits"], Value::Null);
    }
}

#[test]
fn a_merge_is_announced_even_if_a_view_has_asked_since() {
    let repo = planned();
    repo.commit_line("one", "a.rs", 5, "five");
    repo.run_in("one", &["submit", "T001"]);
    repo.as_user("one", &["approve", "T001"]);
    let mut editor = Editor::start(&repo);
    editor.ask("agentNotes/inbox", json!({}));
    repo.git_in("main", "merge --no-edit one");
    editor.ask("agentNotes/inbox", json!({}));
    editor.settle();
    editor.heard.clear();
    editor.until(|editor| editor.heard.iter().any(|message| message["method"] == "agentNotes/boardChanged"));
}

#[test]
fn a_call_names_its_worktree_and_one_that_does_not_is_told_where_the_commits_are() {
    let repo = planned();
    let mut agent = repo.agent_in("main");
    agent.call("claim_item", json!({ "requestId": "1" }));
    agent.call("advance_agent_state", json!({ "name": "T001", "to": "running" }));
    repo.commit_line("one", "a.rs", 5, "five");
    let reply = agent.call("advance_agent_state", json!({ "name": "T001", "to": "review" }));
    for warnings in
        [&reply["warnings"], &repo.json_in("main", &["review", "T001", "--json"])["code"]["warnings"]]
    {
        assert_has(warnings, &["has no code", "/one` has new commits", "submit T001"]);
    }
    agent.call("reject_agent_gate", json!({ "name": "T001" }));
    for wrong in [repo.root.clone(), repo.root.join("one/nowhere")] {
        let refusal = agent
            .refusal("advance_agent_state", json!({ "name": "T001", "to": "running", "worktree": wrong }));
        assert_eq!(refusal["code"], "invalid_argument");
    }
    for to in ["running", "review"] {
        agent.call(
            "advance_agent_state",
            json!({ "name": "T001", "to": to, "worktree": repo.root.join("one") }),
        );
    }
    assert_eq!(repo.reviewed("main", "T001"), ["a.rs"]);
}

#[test]
fn submit_finds_the_branchs_work_refuses_loose_changes_and_replaces_what_waits() {
    let repo = planned();
    let submit = || repo.json_in("one", &["submit", "--json"]);
    assert_eq!(submit()["error"]["code"], "not_found");
    let mut agent = repo.agent_in("one");
    agent.call("claim_item", json!({ "requestId": "1" }));
    agent.call("advance_agent_state", json!({ "name": "T001", "to": "running" }));
    assert_eq!(repo.json_in("main", &["submit", "T001", "--json"])["error"]["code"], "not_claim_holder");
    for file in ["a.rs", "b.rs"] {
        repo.set_line("one", file, 5, "five");
        assert_has(&submit()["error"], &["uncommitted_changes", file]);
        repo.commit_all("one");
        assert_eq!(submit()["status"], "review");
    }
    assert_eq!(repo.reviewed("main", "T001"), ["a.rs", "b.rs"]);
    assert_eq!(repo.run_in("main", &["check", "--deny-warnings"]).code, 0);
}

#[test]
fn a_submitted_item_is_the_users_to_complete_and_remarks_name_its_lines() {
    let repo = planned();
    repo.commit_line("one", "a.rs", 5, "five");
    repo.submit("one");
    let mut agent = repo.agent_in("one");
    assert_eq!(
        agent.refusal("approve_agent_gate", json!({ "name": "I001" }))["code"],
        "user_approval_required"
    );
    assert_eq!(
        agent.refusal("advance_item", json!({ "itemId": "I001", "trigger": "complete" }))["code"],
        "awaiting_approval"
    );
    repo.as_user("one", &["reject", "I001", "--remark", "a.rs:5: Why: five?"]);
    let remarks = &agent.call("get_context", json!({ "name": "I001" }))["rejection"]["remarks"];
    assert_eq!(*remarks, json!([{ "path": "a.rs", "line": 5, "text": "Why: five?" }]));
    assert_eq!(
        agent.refusal("advance_item", json!({ "itemId": "I001", "trigger": "complete" }))["code"],
        "gate_required"
    );
}

#[test]
fn a_decision_is_stale_once_it_would_cover_more_code_than_its_review_showed() {
    let repo = Repo::new("shared");
    repo.branch("one", "main");
    repo.commit_line("one", "a.rs", 5, "five");
    repo.submit_and_approve("one");
    repo.commit_line("one", "b.rs", 5, "five");
    repo.submit("one");
    let mut editor = Editor::start(&repo);
    let seen = editor.ask("agentNotes/review", json!({ "uri": editor.uri("I002") }))["revision"].clone();
    editor.decide("undo", "I001").unwrap();
    let refusal = editor
        .command("approve", json!({ "uri": editor.uri("I002"), "expectedRevision": seen }))
        .unwrap_err();
    assert_has(refusal, &["stale"]);
}

#[test]
fn the_config_names_the_target_branch() {
    let repo = Repo::with("shared", "target_branch: develop\n", None, &[]);
    repo.branch("one", "main");
    repo.commit_line("one", "a.rs", 5, "five");
    repo.commit_line("one", "b.rs", 5, "five");
    repo.submit("one");
    assert_has(repo.run_in("one", &["review", "I001"]).stdout, &["`develop`, is no branch"]);
    repo.git_in("one", "branch develop HEAD~1");
    assert_eq!(repo.reviewed("one", "I001"), ["b.rs"]);
}
