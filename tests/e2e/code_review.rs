//! The code under review: what a task's moves record, and what a reviewer and an agent are shown.

mod project;

use project::{NOTES, Project, TO_RUNNING};

use crate::support::*;

#[test]
fn an_agents_moves_record_its_own_worktree_and_the_review_shows_the_difference() {
    for form in FORMS {
        let project = Project::of(Vault::of_form(form), "review");
        project.add_worktree("work", "task");
        let mut agent = project.agent_in("work");
        agent.call("claim_item", json!({ "itemId": "T001", "requestId": "1" }));
        assert_eq!(project.recorded(), json!([null, null, null]));
        agent.call("advance_agent_state", json!({ "name": "T001", "to": "running" }));
        assert_eq!(project.recorded(), json!(["task", project.head("repo"), null]));
        assert_eq!(project.code(), Value::Null);

        let commit = project.commit("work", "parse.rs", "one\nthree\n");
        project.write("work/new/a.rs", "");
        project.write("work/new/README.md", "# No note");
        project.write("work/new/note.md", project.read("T002"));
        agent.call(
            "append_agent_event",
            json!({ "name": "T001", "event_type": "TaskStatusChanged", "status": "review" }),
        );
        assert_eq!(project.recorded(), json!(["task", commit, 2]));

        let code = project.code();
        assert_eq!(
            code["whole"]["files"],
            json!([{ "path": "parse.rs", "change": "modified", "added": 1, "removed": 1 }])
        );
        assert_eq!(json!([code["commit"], code["movedOn"], code["problem"]]), json!([commit, 0, null]));
        let shown = project.ok(&["review", &project.name("T001")]);
        assert_has(
            shown,
            &[" on task", "2 files that were not committed", "Whole task: 1 file, +1 -1", "parse.rs"],
        );
        assert_has(
            project.diff(&[]),
            &["--- a/parse.rs\n+++ b/parse.rs\n@@ -1,2 +1,2 @@\n one\n-two\n+three\n"],
        );

        let mut editor = Editor::start(&project);
        let diff = editor.ask("agentNotes/codeDiff", json!({ "uri": editor.uri("T001") }));
        assert_eq!([&diff["files"][0]["before"], &diff["files"][0]["after"]], ["one\ntwo\n", "one\nthree\n"]);
        editor.decide("approve", "T001").unwrap();
        assert_eq!(project.last_event("T001")["details"]["covers"][0]["texts"]["commit"], commit);
    }
}

#[test]
fn the_editors_moves_and_its_fix_for_a_typed_status_record_the_notes_checkout() {
    let project = Project::new();
    project.walk("T001", &["ready", "claimed"]);
    let mut editor = Editor::start(&project);
    editor.command("advance", json!({ "uri": editor.uri("T001"), "to": "running" })).unwrap();
    assert_eq!(project.recorded(), json!(["main", project.head("repo"), null]));
    drop(editor);

    let commit = project.commit("repo", "print.rs", "");
    project.replace("T001", "\"running\"", "\"review\"");
    let mut editor = Editor::start(&project);
    editor.open("T001");
    editor.choose("T001", "Record");
    editor.save();
    assert_eq!(project.recorded(), json!(["main", commit, 0]));
}

#[test]
fn a_working_folder_in_another_repository_is_not_the_callers_worktree() {
    let project = Project::new();
    project.git(&["init", "-b", "other", "elsewhere"]);
    project.commit("elsewhere", "other.rs", "");
    project.advance_in("elsewhere", "T001", TO_RUNNING);
    assert_eq!(project.recorded(), json!(["main", project.head("repo"), null]));
}

#[test]
fn a_notes_directory_in_a_linked_worktree_outranks_the_working_folder() {
    let project = Project::new();
    project.git_in("repo", &["add", "."]);
    project.commit("repo", "print.rs", "");
    project.add_worktree("linked", "task");
    let mut command = project.command(&["mcp", "--notes-dir", "../linked/plan"]);
    let mut agent = Agent::start_command(command.current_dir(project.root.join("repo")));
    for to in TO_RUNNING {
        agent.call("advance_agent_state", json!({ "name": "T001", "to": to }));
    }
    assert_has(project.name("T001"), &["linked"]);
    assert_eq!(project.recorded()[0], "task");
}

#[test]
fn with_shared_notes_the_main_worktrees_note_gets_the_callers_commit() {
    let project = Project::new();
    project.git_in("repo", &["add", "."]);
    project.commit("repo", ".agent-notes.yaml", "worktrees: shared\n");
    project.add_worktree("work", "task");
    let mut agent = Agent::start_in(&project, "work/plan");
    for to in TO_RUNNING {
        agent.call("advance_agent_state", json!({ "name": "T001", "to": to }));
    }
    let commit = project.commit("work", "first.rs", "first\n");
    project.ok(&["advance", &project.name("T001").replace("repo", "work"), "review"]);
    assert_has(project.name("T001"), &["repo"]);
    assert_eq!(project.recorded(), json!(["task", commit, 0]));
    assert_eq!(project.files("whole"), ["first.rs"]);
}

#[test]
fn nothing_is_recorded_outside_a_repository_or_before_the_first_commit() {
    let project = Project::without_git(Vault::empty(), "review");
    project.advance_in("repo", "T001", TO_RUNNING);
    assert_eq!(project.recorded(), json!([null, null, null]));
    project.git(&["init", "repo"]);
    project.advance_in("repo", "T001", &["review"]);
    assert_eq!(project.recorded(), json!([null, null, null]));
    assert_eq!(project.code(), Value::Null);
    assert_has(project.run(&["review", &project.name("T001"), "--diff"]).stderr, &["has no code to show"]);
}

#[test]
fn without_git_a_move_works_and_a_review_says_why_it_has_no_code() {
    let project = Project::started();
    let without_git =
        |arguments: &[&str]| project.output(project.command(arguments).env("PATH", project.path("none/")));
    project.submit();
    assert_has(without_git(&["review", &project.name("T001")]).stdout, &["git cannot be run"]);

    project.decide("reject");
    project.advance_in("work", "T001", &["running"]);
    assert_eq!(without_git(&["advance", &project.name("T001"), "review"]).code, 0);
    project.assert_no_diff("No commit was recorded with this submission");
}

#[test]
fn what_the_target_has_already_is_not_shown_again() {
    let project = Project::started();
    project.commit("work", "first.rs", "first\n");
    project.submit();
    let ran = project.run(&["review", &project.name("T001"), "--diff", "--since-rejection"]);
    assert_has(ran.stderr, &["no earlier commit that you rejected"]);
    project.decide("reject");
    assert_eq!(project.code()["sinceRejection"], Value::Null);

    // The rejected work has even reached `main`.
    project.git_in("repo", &["merge", "task"]);
    project.advance_in("work", "T001", &["running"]);
    project.commit("work", "second.rs", "second\n");
    project.submit();
    assert_eq!(project.files("whole"), ["second.rs"]);
    assert_eq!(project.files("sinceRejection"), ["second.rs"]);
    let patch = project.diff(&["--since-rejection"]);
    assert!(patch.contains("+second") && !patch.contains("first"), "{patch}");
}

#[test]
fn what_came_from_main_by_a_merge_or_a_rebase_is_not_the_tasks() {
    for verb in ["merge", "rebase"] {
        let project = Project::started();
        project.commit("work", "first.rs", "first\n");
        project.commit("repo", "theirs.rs", "theirs\n");
        project.git_in("work", &[verb, "main"]);
        project.submit();
        assert_eq!(project.files("whole"), ["first.rs"], "{verb}");
        assert_eq!(project.code()["whole"]["summary"], "1 file, +1 -0, without what came from main");

        project.decide("reject");
        project.advance_in("work", "T001", &["running"]);
        project.commit("repo", "later.rs", "later\n");
        project.git_in("work", &[verb, "main"]);
        // A side branch is the task's own work.
        project.git_in("work", &["switch", "-c", "side"]);
        project.commit("work", "second.rs", "second\n");
        project.git_in("work", &["switch", "task"]);
        project.git_in("work", &["merge", "--no-ff", "side"]);
        project.submit();
        assert_eq!(project.files("sinceRejection"), ["second.rs"], "{verb}");
        assert_eq!(project.files("whole"), ["first.rs", "second.rs"], "{verb}");

        project.git_in("repo", &["merge", "--no-ff", "task"]);
        assert_eq!(project.files("whole"), ["first.rs", "second.rs"], "{verb}");
    }
}

#[test]
fn a_task_that_main_has_caught_up_with_keeps_its_difference() {
    let project = Project::started();
    project.commit("work", "first.rs", "first\n");
    project.git_in("repo", &["merge", "--ff-only", "task"]);
    project.submit();
    assert_eq!(project.files("whole"), ["first.rs"]);
}

#[test]
fn a_branch_has_moved_on_only_by_commits_that_change_code() {
    let project = Project::started();
    project.commit("work", "note.md", project.read("T002"));
    project.commit("work", "first.rs", "first\n");
    project.submit();
    assert_eq!(project.files("whole"), ["first.rs"]);
    project.commit("work", "note.md", project.read("T001"));
    assert_eq!(project.code()["warnings"], json!([]));

    project.commit("work", "late.rs", "late\n");
    assert_eq!(project.code()["movedOn"], 1);
    assert_has(project.diff(&[]), &["`task` has moved on by 1 commit since"]);
    project.git_in("work", &["reset", "--hard", "main"]);
    assert_has(&project.code()["warnings"], &["does not hold the submitted commit"]);
    assert_eq!(project.files("whole"), ["first.rs"]);
}

#[test]
fn a_file_that_became_a_note_is_still_shown() {
    let project = Project::new();
    project.commit("repo", "guide.md", "# Guide\n");
    project.advance_in("repo", "T001", TO_RUNNING);
    project.commit("repo", "guide.md", project.read("WF001").replace("WF001", "WF009"));
    project.advance_in("repo", "T001", &["review"]);
    assert_eq!(project.files("whole"), ["guide.md"]);
}

#[test]
fn binary_and_huge_files_get_a_line_and_no_text_steers_the_terminal() {
    let project = Project::started();
    project.git_in("work", &["mv", "parse.rs", "read.rs"]);
    project.commit("work", "image.png", b"secret\0bytes");
    project.commit("work", "huge.txt", "secret\n".repeat(200_000));
    project.commit("work", "tricky.txt", b"\x1b[2Jshown\rcaf\xe9");
    project.submit();
    let patch = project.diff(&[]);
    let parts = [
        "+(Binary file: 12 bytes",
        "+(Too large to show: 1400000 bytes",
        "+‹U+001B›[2Jshown‹U+000D›caf\\xe9\n\\ No newline",
    ];
    assert_has(&patch, &parts);
    assert!(!patch.contains("secret"), "{patch}");
    let shown = project.ok(&["review", &project.name("T001")]);
    assert_has(shown, &["huge.txt  binary or large", "parse.rs → read.rs  +0 -0", "tricky.txt  +1 -0"]);
}

#[test]
fn the_repositorys_diff_settings_neither_run_nor_hide_a_file() {
    let project = Project::started();
    project.commit("work", "parse.rs", "changed\n");
    project.commit("work", "hidden.js", "visible\n");
    project.submit();
    project.commit("work", "parse.rs", "again\n");
    project.write("repo/.git/info/attributes", "*.rs diff=own\n*.js -diff\n");
    for key in ["diff.external", "diff.own.command", "diff.own.textconv"] {
        project.git_in("repo", &["config", key, "touch ran; cat"]);
    }
    assert_has(project.diff(&[]), &["+changed", "+visible", "moved on by 1 commit"]);
    assert!(!project.path("repo/ran").exists());
}

#[test]
fn a_detached_head_records_no_branch() {
    let project = Project::started();
    project.git_in("work", &["switch", "--detach"]);
    let commit = project.commit("work", "first.rs", "first\n");
    project.submit();
    assert_eq!(project.recorded(), json!([null, commit, 0]));
    assert_has(project.ok(&["review", &project.name("T001")]), &["on a detached head", "first.rs"]);
}

#[test]
fn a_bare_repositorys_worktrees_are_reviewed() {
    let project = Project::without_git(Vault::empty(), "review");
    project.git(&["init", "-b", "trunk", "seed"]);
    project.commit("seed", "parse.rs", "one\n");
    project.git(&["clone", "--bare", "seed", "bare.git"]);
    project.git_in("bare.git", &["worktree", "add", "../trunk", "trunk"]);
    project.git_in("bare.git", &["worktree", "add", "-b", "task", "../work"]);
    std::fs::rename(project.path(NOTES), project.path("trunk/plan")).unwrap();
    project.advance_in("work", "T001", TO_RUNNING);
    project.commit("work", "first.rs", "first\n");
    project.commit("trunk", "theirs.rs", "theirs\n");
    project.git_in("work", &["merge", "trunk"]);
    project.submit();
    assert_eq!(project.recorded(), json!(["task", project.head("work"), 0]));
    assert_eq!(project.files("whole"), ["first.rs"]);
}

#[test]
fn a_submodule_is_a_line_and_notes_inside_one_follow_its_commits() {
    let project = Project::new();
    project.git(&["init", "-b", "library", "library"]);
    let library = project.commit("library", "lib.rs", "one\n");
    project.advance_in("repo", "T001", TO_RUNNING);
    project.git_in("repo", &["submodule", "add", "../library", "inner"]);
    project.git_in("repo", &["commit", "-m", "Add the library"]);
    project.advance_in("repo/inner", "T001", &["review"]);
    assert_eq!(project.recorded(), json!(["main", project.head("repo"), 0]));
    assert_has(project.diff(&[]), &[&format!("+(Submodule at commit {library})")]);

    project.decide("reject");
    std::fs::rename(project.path(NOTES), project.path("repo/inner/plan")).unwrap();
    project.advance_in("repo", "T001", &["running", "review"]);
    assert_eq!(project.recorded(), json!(["library", library, 0]));
    project.assert_no_diff("is not in this repository");
}

#[test]
fn a_removed_worktree_a_deleted_branch_and_a_missing_commit_are_each_named() {
    let project = Project::started();
    let commit = project.commit("work", "first.rs", "first\n");
    project.write("work/loose.rs", "");
    project.submit();
    std::fs::remove_dir_all(project.path("work/")).unwrap();
    assert_has(&project.code()["problem"], &["The worktree of `task` was removed", "may be lost"]);
    project.git_in("repo", &["worktree", "prune"]);
    assert_has(&project.code()["problem"], &["No worktree here has `task` checked out"]);
    project.git_in("repo", &["branch", "-D", "task"]);
    assert_has(project.diff(&[]), &["The branch `task` was deleted", "+first"]);

    project.git_in("repo", &["gc", "--prune=now"]);
    project.assert_no_diff(&format!("The submitted commit `{}` is not in this repository", &commit[..10]));
    assert_eq!(project.waiting(), ["T001 review"]);
}

#[cfg(unix)]
#[test]
fn an_agent_whose_worktree_was_removed_records_no_other_worktrees_commit() {
    let project = Project::started();
    let mut agent = project.agent_in("work");
    project.git_in("repo", &["worktree", "remove", "../work"]);
    agent.call("advance_agent_state", json!({ "name": "T001", "to": "review" }));
    assert_eq!(project.recorded(), json!([null, null, null]));
}

#[test]
fn a_branch_or_a_commit_from_a_note_is_never_an_option() {
    let project = Project::started();
    let commit = project.commit("work", "first.rs", "first\n");
    project.submit();
    project.write("T001", project.read("T001").replace("\"task\", \"commit", "\"--output=x\", \"commit"));
    assert_has(project.diff(&[]), &["The branch `--output=x` was deleted", "+first"]);
    for forged in ["--output=x", "main"] {
        project.replace("T001", &commit, forged);
        project.assert_no_diff("which is not a commit id");
        project.replace("T001", &format!("\"commit\": \"{forged}"), &format!("\"commit\": \"{commit}"));
    }
    assert!(!project.path("repo/x").exists() && !project.path("./x").exists());
}

#[cfg(unix)]
#[test]
fn the_approval_prompt_sums_up_the_code() {
    let project = Project::started();
    project.commit("work", "first.rs", "first\n");
    project.submit();
    let shown = project.at_terminal(project.command(&["approve", &project.name("T001")]), 1);
    assert_has(shown, &["Whole task: 1 file, +1 -0", "first.rs", "T002 can start"]);
}

#[test]
fn an_agent_is_told_of_a_dependencys_commit_until_its_checkout_has_the_code() {
    let ways_in: [&[&str]; 3] =
        [&["merge", "task"], &["cherry-pick", "main..task"], &["merge", "--squash", "task"]];
    for way_in in ways_in {
        let project = Project::started();
        project.commit("work", "first.rs", "first\n");
        let commit = project.commit("work", "second.rs", "second\n");
        project.submit();
        project.add_worktree("yard", "next");
        project.commit("yard", "own.rs", "own\n");
        let mut agent = project.agent_in("yard");
        let context = json!({ "name": "T002" });
        assert_eq!(agent.call("get_context", context.clone())["missingCommits"], Value::Null);
        project.decide("approve");

        for reply in [
            agent.call("get_context", context.clone()),
            agent.call("claim_item", json!({ "requestId": "1" })),
            agent.call("advance_agent_state", json!({ "name": "T002", "to": "running" })),
        ] {
            assert_eq!(column(&reply["missingCommits"], "id"), ["T001"]);
            assert_has(
                &reply["missingCommits"][0]["message"],
                &["on `task`", &format!("git merge {commit}")],
            );
        }
        project.git_in("yard", way_in);
        project.commit("yard", "more.rs", "more\n");
        assert_eq!(agent.call("get_context", context)["missingCommits"], Value::Null, "{way_in:?}");
    }
}

#[test]
fn a_dependency_that_needed_no_review_is_named_on_the_command_line() {
    let project = Project::of(Vault::empty(), "autonomous");
    project.add_worktree("work", "task");
    project.advance_in("work", "T001", TO_RUNNING);
    let commit = project.commit("work", "first.rs", "first\n");
    project.advance_in("work", "T001", &["verified", "done"]);
    let reply = project.advance_in("repo", "T002", &["ready", "claimed"]);
    assert_eq!(reply["missingCommits"][0]["commit"], commit);
    assert_has(
        project.ok(&["advance", &project.name("T002"), "running"]),
        &["`T001`", "not in your checkout"],
    );
}
