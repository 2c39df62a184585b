//! The command line.

use crate::support::*;

#[test]
fn check_reports_in_three_formats_and_exits_by_severity() {
    let vault = Vault::example();
    assert_has(vault.ok(&["check", "--deny-warnings"]), &["13 notes", "1 decision"]);
    vault.replace("T003", "\"running\",", "\"review\",");
    assert_eq!([vault.run(&["check"]).code, vault.run(&["check", "--deny-warnings"]).code], [0, 1]);
    vault.replace("T004", "\"todo\"", "\"done\"");
    let text = vault.run(&["check"]);
    assert_has(
        &text.stdout,
        &[
            "error[illegal_status]",
            "search/task-T004-highlight-matches.md:26:14",
            "\"status\": \"done\",",
            "^^^^",
        ],
    );
    assert_eq!((text.code, text.stdout.contains('\u{1b}')), (1, false));
    assert_has(
        vault.run(&["check", "--format", "github"]).stdout,
        &["::error file=search/task-T004-highlight-matches.md,line=26,"],
    );
    let one = vault.json(&["check", &vault.name("T004"), "--format", "json"]);
    assert_eq!(
        (&one["notes"], &one["diagnostics"][0]["range"]["start"]),
        (&json!(1), &json!({ "line": 25, "character": 13 }))
    );

    let missing = vault.run(&["check", "nowhere"]);
    assert_eq!(missing.code, 2);
    assert_has(missing.stderr, &["`nowhere` cannot be read"]);
}

#[test]
fn fix_mends_what_decides_nothing_and_leaves_the_rest() {
    let vault = Vault::example();
    vault.replace("T003", "Z\"\n}", "Z\",\n}");
    vault.replace("WF001", "\"running\"\n", "\"todo\"\n");
    vault.replace("WF001", "search/task-T001", "old/task-T001");
    vault.replace("T002", "\"review\",", "\"verified\",");
    vault.replace("T004", "createdAt", "created_at");
    assert_has(vault.run(&["check", "--fix"]).stdout, &["Mended 3 faults"]);
    assert_eq!(vault.faults(), ["T002 illegal_status verified", "T004 misspelled_field created_at"]);
    assert_eq!(vault.statuses("T002"), ["verified", "review"]);
}

#[test]
fn a_script_is_not_the_user() {
    let vault = Vault::example();
    let refused = vault.run(&["approve", &vault.name("T002")]);
    assert_eq!(refused.code, 1);
    assert_has(refused.stderr, &["user_approval_required", "in their editor"]);
    assert_eq!(vault.ok(&["reject", &vault.name("T002"), "--reason", "Slow"]), "T002: review → blocked\n");
    let event = vault.last_event("T002");
    assert_eq!([&event["actor"], &event["details"]["reason"]], ["cli", "Slow"]);
}

#[cfg(unix)]
#[test]
fn a_person_at_a_terminal_reads_the_evidence_and_confirms() {
    let vault = Vault::example();
    let answer = |word: &str, meanwhile: &dyn Fn()| {
        let mut terminal =
            rexpect::session::spawn_command(vault.command(&["approve", &vault.name("T002")]), Some(60_000))
                .unwrap();
        assert_has(terminal.exp_string("[y/N]").unwrap(), &["Acceptance criteria", "\u{1b}[1m"]);
        meanwhile();
        terminal.send_line(word).unwrap();
        terminal.exp_eof().unwrap()
    };
    assert_has(answer("", &|| ()), &["not confirmed"]);
    assert_has(answer("y", &|| vault.replace("T002", "## Evidence", "## Evidence\n\nLater.")), &["stale"]);
    assert_eq!(vault.statuses("T002"), ["review"; 2]);
    assert_has(answer("y", &|| ()), &["verified"]);
    assert_eq!(vault.last_event("T002")["actor"], "user");
}

#[test]
fn new_scaffolds_each_kind_of_note() {
    let vault = Vault::empty();
    vault.ok(&["new", "workflow", "Über plan", "--folder", "plans", "--task", "First", "--mode", "review"]);
    let workflow = "plans/wf-WF001-uber-plan.md";
    vault.ok(&["new", "task", workflow, "Second", "--depends-on", "T001"]);
    vault.ok(&["new", "run", workflow, "Migrate"]);
    vault.ok(&["new", "item", "Loose end", "--folder", "plans"]);
    assert_eq!(vault.json(&["check", "--format", "json"]), json!({ "notes": 8, "diagnostics": [] }));
    assert_eq!(vault.metadata("WF001")["tasks"][1]["file"], "plans/task-T002-second.md");
    assert_eq!(
        vault.json(&["new", "task", workflow, "Again", "--id", "T002", "--json"])["error"]["code"],
        "invalid_argument"
    );
}

#[test]
fn board_and_inbox() {
    let vault = Vault::example();
    vault.walk("T003", &["failed"]);
    assert_has(vault.ok(&["board"]), &["Offline search", "Search box", "Dark theme"]);
    assert_has(vault.ok(&["board", "search", "--format", "mermaid"]), &["flowchart", "-->", "Release notes"]);
    assert_has(vault.json(&["board", "search", "--format", "json"]), &["\"holdsBack\":[\"T004\"]"]);
    vault.replace("T004", "\"todo\"", "\"done\"");
    let inbox = vault.json(&["inbox", "--json"]);
    assert_eq!(
        ["waiting", "ready", "stuck"].map(|list| column(&inbox[list], "id")),
        [&["T002"][..], &["I003"], &["T003", "T004"]]
    );
}

#[test]
fn completions_name_the_commands() {
    assert_has(Vault::empty().ok(&["completions", "bash"]), &["approve", "--deny-warnings"]);
}
