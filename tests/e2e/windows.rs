//! What only Windows does to files.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;

use crate::support::*;

/// As a virus scanner holds a file: others may read it, and may not replace it.
fn held_open(vault: &Vault, name: &str) -> File {
    const SHARE_READ: u32 = 1;
    File::options().read(true).share_mode(SHARE_READ).open(vault.path(name)).unwrap()
}

#[test]
fn a_name_in_another_case_is_the_same_note() {
    let vault = Vault::example();
    let [listed, typed] =
        ["search/task-T003-cache-for-offline-use.md", "search/Task-t003-Cache-For-Offline-Use.md"];
    vault.ok(&["advance", typed, "blocked"]);
    Agent::start(&vault).call("advance_agent_state", json!({ "name": typed, "to": "ready" }));
    assert_eq!(vault.statuses("T003"), ["ready"; 2]);
    assert_eq!(vault.name("T003"), listed);
    assert_eq!(vault.faults(), CLEAN);
}

/// Makes a move, which must succeed. The file is closed if the move waits for it, and this says whether it did.
fn move_beside(held: File, vault: &Vault) -> bool {
    let mut command = vault.command(&["advance", &vault.name("T003"), "review"]);
    command.env("AGENT_NOTES_LOG", "debug").stdout(Stdio::null()).stderr(Stdio::piped());
    let mut writer = command.spawn().unwrap();
    let mut log = BufReader::new(writer.stderr.take().unwrap()).lines().map_while(Result::ok);
    let has_waited = log.any(|line| line.contains("a file is in use"));
    drop(held);
    log.for_each(drop);
    assert!(writer.wait().unwrap().success());
    assert_eq!(vault.statuses("T003"), ["review"; 2]);
    has_waited
}

#[test]
fn a_move_waits_for_a_file_that_is_open() {
    let vault = Vault::example();
    assert!(move_beside(held_open(&vault, "T003"), &vault));
}

#[test]
fn a_move_waits_for_a_deleted_journal_that_is_still_open() {
    let vault = Vault::example();
    let journal = vault.path("search/.agent-notes-journal.tmp");
    let held = File::create(&journal).unwrap();
    fs::remove_file(&journal).unwrap();
    // Newer file systems free the name at once.
    let keeps_its_name = journal.exists();
    assert_eq!(move_beside(held, &vault), keeps_its_name);
}

#[test]
fn a_file_that_stays_open_refuses_the_move_whole() {
    let vault = Vault::example();
    let (before, _held) = (vault.snapshot(), held_open(&vault, "T003"));
    assert_eq!(vault.advance("T003", "review"), "write_failed");
    assert_eq!(vault.snapshot(), before);
}

#[test]
fn the_lock_is_in_the_folder_whatever_temp_is() {
    let (vault, temp) = (Vault::example(), Vault::empty());
    let advance = || {
        let mut command = vault.command(&["advance", &vault.name("T003"), "review", "--json"]);
        vault.output(command.env("TEMP", &temp.root).env("TMP", &temp.root)).stdout
    };
    let lock = File::create(vault.path("search/.agent-notes-lock.tmp")).unwrap();
    assert_has(advance(), &["\"busy\""]);
    drop(lock);
    advance();
    assert_eq!(vault.statuses("T003"), ["review"; 2]);
    assert!(!vault.path("search/.agent-notes-lock.tmp").exists());
}

#[test]
fn a_folder_with_folders_in_it_can_be_renamed_under_a_server() {
    let vault = Vault::empty();
    vault.copy_example("old");
    vault.replace("T004", "\"todo\"", "\"done\"");
    let mut editor = Editor::start(&vault);
    editor.shows(&["T004 illegal_status done"]);
    fs::rename(vault.path("./old"), vault.path("./.hidden")).unwrap();
    editor.shows(&CLEAN);
}

#[test]
fn a_check_runs_and_one_that_hangs_is_ended() {
    let vault = Vault::empty();
    vault.write(".agent-notes.yaml", "check_timeout_seconds: 5");
    vault.write("forever.bat", "@echo off\r\n:again\r\ngoto again\r\n");
    let checks = [r#"echo "two words"& exit 3"#, "echo begun& forever.bat"];
    vault.ok(&["new", "item", "One", "--check", checks[0], "--check", checks[1]]);
    assert_eq!(vault.run(&["run", "I001"]).code, 1);
    let results = &vault.last_event("I001")["details"]["checks"];
    assert_eq!(column(results, "output"), [r#""two words""#, "begun"]);
    assert_eq!([&results[0]["exitCode"], &results[1]["exitCode"]], [&json!(3), &Value::Null]);
}
