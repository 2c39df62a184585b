//! `check --base REV --code`: only what the user has approved passes.

use crate::support::*;

/// With one approved edit of `a.rs` on the branch `one`, as `I001`.
fn approved(repo: Repo) -> Repo {
    repo.branch("one", "main");
    repo.commit_line("one", "a.rs", 5, "five");
    repo.submit_and_approve("one");
    repo
}

#[test]
fn each_refusal_names_the_files_and_the_step_that_leads_out() {
    for repo in WORKTREE_MODES.map(Repo::new) {
        repo.branch("one", "main");
        assert_eq!(repo.objection("one", "main"), "");
        repo.commit_line("one", "a.rs", 5, "five");
        assert_has(repo.objection("one", "main"), &["`a.rs`", "submit --title"]);
        repo.submit("one");
        assert_has(repo.objection("one", "main"), &["approve I001"]);
        repo.as_user("one", &["reject", "I001"]);
        assert_has(repo.objection("one", "main"), &["submit I001"]);
        assert_eq!(repo.json_in("one", &["submit", "--json"])["status"], "review");
        repo.as_user("one", &["approve", "I001"]);
        assert_eq!(repo.objection("one", "main"), "");
        repo.as_user("one", &["undo", "I001"]);
        assert_has(repo.objection("one", "main"), &["approve I001"]);
    }
}

#[test]
fn any_later_change_fails_until_it_is_approved_by_itself() {
    type Change = fn(&Repo);
    let changes: [(&str, Change); 6] = [
        ("a.rs", |repo| repo.set_line("one", "a.rs", 5, "five ")),
        ("b.rs", |repo| drop(repo.git_in("one", "rm b.rs"))),
        ("c.rs", |repo| drop(repo.git_in("one", "mv b.rs c.rs"))),
        ("logo.png", |repo| repo.write("one/logo.png", b"\0\xff")),
        ("huge.txt", |repo| repo.write("one/huge.txt", "x\n".repeat(600_000))),
        ("b.rs", |repo| {
            std::fs::set_permissions(
                repo.path("one/b.rs"),
                std::os::unix::fs::PermissionsExt::from_mode(0o755),
            )
            .unwrap()
        }),
    ];
    for (at, (file, change)) in changes.into_iter().enumerate() {
        let repo = approved(Repo::new(WORKTREE_MODES[at % 2]));
        change(&repo);
        repo.git_in("one", "add --all");
        repo.git_in("one", if at < 3 { "commit --amend --no-edit" } else { "commit -m Later" });
        assert_has(repo.objection("one", "main"), &[file, "approve I001"]);
        let inbox = repo.json_in("one", &["inbox", "--json"]);
        assert_eq!(
            [column(&inbox["waiting"], "id"), column(&inbox["waiting"], "gate")],
            [["I001"], ["change"]]
        );
        assert_eq!(repo.reviewed("one", "I001"), [file]);
        assert_eq!(repo.run_in("one", &["approve", "I001"]).code, 1);
        assert_has(
            repo.as_user("one", &["approve", "I001"]),
            &["its branch has new code", "approved the later code"],
        );
        assert_eq!(
            (repo.objection("one", "main"), repo.inbox("one", "waiting")),
            (String::new(), Vec::new())
        );
    }
}

#[test]
fn later_code_that_is_rejected_or_under_way_does_not_wait() {
    let repo = approved(Repo::new("shared"));
    repo.commit_line("one", "b.rs", 1, "late");
    repo.as_user("one", &["reject", "I001", "--reason", "No"]);
    assert_eq!(repo.inbox("main", "waiting"), CLEAN);
    assert_has(repo.objection("one", "main"), &["`b.rs`", "submit --title"]);
    repo.commit_line("one", "b.rs", 1, "later");
    assert_eq!(repo.inbox("main", "waiting"), ["I001"]);
    repo.run_in("one", &["new", "item", "Next"]);
    repo.run_in("one", &["advance", "I002", "start"]);
    assert_eq!(repo.inbox("main", "waiting"), CLEAN);
}

#[test]
fn an_approval_survives_a_rebase_over_a_rename_in_a_fresh_clone() {
    for mode in WORKTREE_MODES {
        let repo = approved(Repo::signed(mode));
        repo.git_in("main", "mv a.rs moved.rs");
        repo.commit_line("main", "moved.rs", 30, "thirty");
        repo.git_in("one", "rebase main");
        assert_eq!(repo.objection(&repo.fresh_clone("one"), "origin/main"), "");
        assert_eq!(repo.inbox("one", "waiting"), CLEAN);
    }
}

#[test]
fn a_forged_approval_opens_nothing_under_approvers() {
    let repo = approved(Repo::signed("branch"));
    let [old, signed] = [repo.git_in("one", "rev-parse HEAD:a.rs"), repo.read("one/notes/item-I001-work.md")];
    repo.commit_line("one", "a.rs", 5, "evil");
    let forged = signed.replace(&old, &repo.git_in("one", "rev-parse HEAD:a.rs"));
    let without_fingerprint = signed.replace("codeChange", "unknown").replace(
        repo.blocks("one/notes/item-I001-work.md")[2]["details"]["commit"].as_str().unwrap(),
        &repo.git_in("one", "rev-parse HEAD"),
    );
    let fails = || {
        assert_has(repo.run_in("one", &["check", "--base", "main", "--code"]).stdout, &["unapproved_code"])
    };
    for text in [&forged, &without_fingerprint] {
        repo.write("one/notes/item-I001-work.md", text);
        fails();
    }
    // Nor does a config of the forger's own, even one that is never committed.
    repo.write("one/notes/own/.agent-notes.yaml", "rules:\n  unapproved_code: off\n");
    repo.write("one/notes/own/item-I001-work.md", &forged);
    repo.write("one/.agent-notes.yaml", "code_exempt: ['**']\nrules:\n  unapproved_code: off\n");
    fails();
}

#[test]
fn only_notes_and_what_both_configs_exempt_need_no_approval() {
    let repo = approved(Repo::with("branch", "code_exempt: [docs]\n", None, &[]));
    repo.write("one/docs/guide.md", "# Guide\n");
    repo.commit_all("one");
    assert_eq!((repo.objection("one", "main"), repo.inbox("one", "waiting")), (String::new(), Vec::new()));
    repo.write("one/.claude/task-T009-orders.md", repo.read("one/notes/item-I001-work.md"));
    repo.replace("one/.agent-notes.yaml", "[docs]", "[docs, .claude, .agent-notes.yaml]");
    repo.commit_all("one");
    assert_has(repo.objection("one", "main"), &["`.agent-notes.yaml`, `.claude/task-T009-orders.md`"]);
}

#[test]
fn an_approval_without_a_fingerprint_counts_while_its_commit_is_there() {
    let repo = approved(Repo::new("shared"));
    repo.replace("I001", "codeChange", "unknown");
    repo.commit_line("main", "a.rs", 30, "thirty");
    repo.git_in("one", "rebase main");
    assert_eq!(repo.objection("one", "main"), "");
    assert_has(repo.objection(&repo.fresh_clone("one"), "origin/main"), &["`a.rs`"]);
}

#[test]
fn a_hook_holds_a_local_merge_until_the_approval() {
    let repo = Repo::new("shared");
    repo.write(
        "main/.git/hooks/pre-merge-commit",
        format!("#!/bin/sh\nexec '{BINARY}' check --base HEAD --code --staged\n"),
    );
    std::fs::set_permissions(
        repo.path("main/.git/hooks/pre-merge-commit"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    repo.branch("one", "main");
    repo.commit_line("one", "a.rs", 5, "five");
    repo.submit("one");
    assert!(!repo.try_git("main", "merge --no-ff --no-edit one"));
    repo.git_in("main", "merge --abort");
    repo.as_user("main", &["approve", "I001"]);
    assert!(repo.try_git("main", "merge --no-ff --no-edit one"));
}

#[test]
fn a_submodules_commit_is_code() {
    let repo = Repo::new("shared");
    repo.branch("one", "main");
    let point_at = |digit: &str| {
        repo.git_in("one", &format!("update-index --add --cacheinfo 160000,{},inner", digit.repeat(40)));
        repo.git_in("one", "commit -m Inner");
    };
    std::fs::create_dir(repo.path("one/inner")).unwrap();
    point_at("1");
    repo.submit_and_approve("one");
    assert_eq!(repo.objection("one", "main"), "");
    point_at("2");
    assert_has(repo.objection("one", "main"), &["`inner`"]);
}

#[test]
fn a_repository_of_sha_256_ids_is_judged_alike() {
    let repo = approved(Repo::with("shared", "", None, &["--object-format=sha256"]));
    repo.commit_line("main", "a.rs", 30, "thirty");
    repo.git_in("one", "rebase main");
    assert_eq!(repo.objection("one", "main"), "");
}

#[test]
fn a_checkout_that_lacks_history_or_notes_cannot_pass() {
    let repo = approved(Repo::new("branch"));
    repo.commit_line("main", "b.rs", 1, "one");
    repo.git(&["clone", "--no-local", "--depth=1", "--no-single-branch", "--branch=one", "main", "shallow"]);
    let ran = repo.run_in("shallow", &["check", "--base", "origin/main", "--code"]);
    assert_eq!(ran.code, 2);
    assert_has(ran.stderr, &["fetch-depth: 0"]);
    repo.git_in(&repo.fresh_clone("one"), "sparse-checkout set src");
    for arguments in [&["check"][..], &["check", "--base", "origin/main", "--code"]] {
        let ran = repo.run_in("clone", arguments);
        assert_eq!(ran.code, 2);
        assert_has(ran.stderr, &["sparse", "item-I001-work.md"]);
    }
}

#[test]
fn a_repository_that_git_refuses_is_named_and_lets_nothing_through() {
    let repo = Repo::new("shared");
    repo.branch("one", "main");
    repo.commit_line("one", "a.rs", 5, "five");
    let refused = |arguments: &[&str]| {
        repo.output(repo.command_in("one", arguments).env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"))
    };
    assert_has(refused(&["submit", "--title", "Work"]).stdout, &["dubious ownership"]);
    assert_has(repo.as_user("one", &["approve", "I001"]), &["dubious ownership"]);
    assert_has(repo.objection("one", "main"), &["`a.rs`"]);
    assert_eq!(refused(&["check", "--base", "main", "--code"]).code, 2);
}
