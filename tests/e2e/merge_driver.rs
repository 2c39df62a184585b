//! `merge-driver`, as git runs it.

use std::process::Command;

use crate::support::*;

/// A running plan on `main`, in a repository that merges Markdown with the driver.
fn repository(form: &str) -> Vault {
    let vault = Vault::of_form(form);
    let plan = ["new", "workflow", "Plan", "--folder", "plan", "--mode", "autonomous"];
    vault.ok(&[&plan[..], &["--task", "One", "--task", "Two"]].concat());
    vault.walk("WF001", &["ready", "running"]);
    vault.write(".gitattributes", "*.md merge=agent-notes\n");
    vault.git(&["init", "-b", "main"]);
    let driver = format!("'{}' merge-driver %O %A %B %P", BINARY.replace('\\', "/"));
    vault.git(&["config", "merge.agent-notes.driver", &driver]);
    commit(&vault);
    vault
}

fn commit(vault: &Vault) {
    vault.git(&["add", "-A"]);
    vault.git(&["commit", "-m", "Work"]);
}

/// Does `theirs` on a branch and `ours` on `main`, and merges. Gives the files that conflict.
fn merge(vault: &Vault, ours: impl Fn(), theirs: impl Fn()) -> Vec<String> {
    vault.git(&["switch", "-c", "side"]);
    theirs();
    commit(vault);
    vault.git(&["switch", "main"]);
    ours();
    commit(vault);
    // A conflict is a result here, whereas `Vault::git` takes any exit status but 0 for a failure.
    vault.git(&["-c", "alias.try=!git merge side; test $? -le 1", "try"]);
    vault.git(&["diff", "--name-only", "--diff-filter=U"]).lines().map(str::to_owned).collect()
}

#[test]
fn moves_of_different_tasks_merge_cleanly() {
    for vault in FORMS.map(repository) {
        let steps = ["ready", "claimed", "running"];
        let conflicts = merge(&vault, || vault.walk("T001", &steps), || vault.walk("T002", &steps[..2]));
        assert_eq!(conflicts, CLEAN);
        assert_eq!([vault.statuses("T001"), vault.statuses("T002")], [["running"; 2], ["claimed"; 2]]);
        assert_eq!(vault.git(&["rev-list", "--count", "--merges", "HEAD"]), "1");
        for parent in ["HEAD^1", "HEAD^2"] {
            vault.ok(&["check", "--deny-warnings", "--base", parent]);
        }
    }
}

#[test]
fn two_moves_of_one_task_are_left_to_a_person_with_both_events() {
    for vault in FORMS.map(repository) {
        let walk = |to, summary| drop(vault.ok(&["advance", "T001", to, "--summary", summary]));
        let conflicts = merge(&vault, || walk("ready", "Our move"), || walk("blocked", "Their move"));
        assert!(conflicts.contains(&vault.name("T001")), "{conflicts:?}");
        assert_has(vault.read("T001"), &["<<<<<<< ours", "Our move", "Their move"]);
        assert_has(vault.run(&["check"]).stdout, &["merge_conflict"]);
    }
}

#[test]
fn a_note_that_both_sides_added_loses_nothing() {
    for vault in FORMS.map(repository) {
        let add = |summary| {
            vault.ok(&["new", "item", "Same name", "--folder", "plan"]);
            vault.ok(&["advance", "I001", "start", "--summary", summary]);
        };
        assert_eq!(merge(&vault, || add("Our start"), || add("Their start")), [vault.name("I001")]);
        assert_has(vault.read("I001"), &["Our start", "Their start"]);
    }
}

#[test]
fn anything_else_merges_as_git_merges_it() {
    let vault = Vault::example();
    let broken_note = vault.read("T004").replace("\"todo\"", "todo").into_bytes();
    for middle in [&b"plain\r\nprose\n\n"[..], b"not \xff UTF-8\n\n", b"binary \0\n\n", &broken_note] {
        for (our_end, code) in [("end", 0), ("our end", 1)] {
            let text = |start: &str, end: &str| [start.as_bytes(), b"\n\n", middle, end.as_bytes()].concat();
            vault.write("./base", text("start", "end"));
            vault.write("./ours", text("our start", our_end));
            vault.write("./expected", text("our start", our_end));
            vault.write("./theirs", text("start", "their end"));
            let labels = ["-L", "ours", "-L", "base", "-L", "theirs"];
            vault.output(
                Command::new("git").arg("merge-file").args(labels).args(["expected", "base", "theirs"]),
            );

            let ran = vault.run(&["merge-driver", "base", "ours", "theirs", "-task-T004-a.md"]);
            assert_eq!(ran.code, if middle.contains(&0) { 1 } else { code }, "{ran:?}");
            let [ours, expected] =
                ["./ours", "./expected"].map(|name| std::fs::read(vault.path(name)).unwrap());
            assert_eq!(ours, expected);
        }
    }
}

#[test]
fn a_missing_file_is_named_and_ours_stays() {
    let vault = Vault::empty();
    vault.write("./ours", "text");
    let ran = vault.run(&["merge-driver", "nowhere", "ours", "ours"]);
    assert_eq!((ran.code, vault.read("./ours").as_str()), (2, "text"));
    assert_has(ran.stderr, &["`nowhere` cannot be read"]);
}

#[test]
fn a_branch_goes_on_after_its_squash() {
    for vault in FORMS.map(repository) {
        vault.git(&["switch", "-c", "side"]);
        vault.walk("T001", &["ready", "claimed"]);
        commit(&vault);
        vault.git(&["switch", "main"]);
        vault.git(&["merge", "--squash", "side"]);
        commit(&vault);
        vault.git(&["switch", "side"]);
        vault.walk("T001", &["running", "review"]);
        commit(&vault);
        vault.git(&["switch", "main"]);
        vault.git(&["merge", "--no-edit", "side"]);
        assert_eq!(vault.statuses("T001"), ["review"; 2]);
        vault.ok(&["check", "--deny-warnings", "--base", "HEAD^1"]);
    }
}

#[test]
fn the_revert_of_a_move_that_the_log_keeps_is_left_to_a_person() {
    for vault in FORMS.map(repository) {
        vault.walk("T001", &["ready"]);
        commit(&vault);
        Agent::start(&vault).call("append_agent_event", json!({ "name": "T001", "event_type": "Remark" }));
        commit(&vault);
        vault.git(&["-c", "alias.try=!git revert --no-edit HEAD~1; test $? = 1", "try"]);
        assert_has(vault.run(&["check"]).stdout, &["merge_conflict"]);
    }
}
