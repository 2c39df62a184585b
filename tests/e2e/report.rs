//! `log`.

use crate::support::*;

fn report(vault: &Vault, arguments: &[&str]) -> Value {
    vault.json(&[&["log", "--format", "json"], arguments].concat())
}

#[test]
fn the_report_tells_what_ended_was_decided_and_waits() {
    let vault = Vault::example();
    let all = report(&vault, &[]);
    assert_eq!(column(&all["finished"], "id"), ["T001"]);
    assert_eq!(column(&all["approved"], "id"), ["WF001", "T001"]);
    let waiting = &all["waiting"][0];
    assert_eq!([&waiting["id"], &waiting["at"]], ["T002", "2026-05-25T11:23:00.000Z"]);
    assert!(waiting["waitingSeconds"].as_i64().unwrap() > 0);
    assert_has(vault.ok(&["log"]), &["WF001 Offline search: 1 finished", "waiting for", "By user"]);

    let mut editor = Editor::start(&vault);
    editor.decide("approve", "T002").unwrap();
    editor.decide("undo", "T002").unwrap();
    let today = report(&vault, &["--since", "1d"]);
    assert_eq!([&today["approved"], &today["finished"]], [&json!([]); 2]);
    assert_eq!(column(&today["waiting"], "id"), ["T002"]);

    editor.command("reject", json!({ "uri": editor.uri("T002"), "reason": "Too slow" })).unwrap();
    vault.walk("I003", &["cancel"]);
    vault.walk("I004", &["cancel", "reopen"]);
    let today = report(&vault, &["--since", "1d"]);
    let rejected = &today["rejected"][0];
    assert_eq!(
        [&rejected["reason"], &rejected["decidedBy"], &rejected["agent"]],
        ["Too slow", "user", "mcp:agent (frontend)"]
    );
    assert_eq!(column(&today["cancelled"], "id"), ["I003"]);
    assert_eq!(column(&today["agents"], "name"), ["cli", "mcp:agent (frontend)", "user"]);
    assert_eq!(column(&report(&vault, &["search"])["workflows"], "id"), ["WF001"]);
    assert_eq!(vault.json(&["search", "too slow", "--json"])["results"][0]["id"], "T002");
}

#[test]
fn reasons_stay_text() {
    let vault = Vault::example();
    let mut editor = Editor::start(&vault);
    let reason = "No\n# Approved\n<img src=x> [a](b) \u{1b}[2J";
    editor.command("reject", json!({ "uri": editor.uri("T002"), "reason": reason })).unwrap();
    let markdown = vault.ok(&["log", "--format", "markdown"]);
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(&markdown));
    assert_has(html, &["Reason: No # Approved &lt;img src=x&gt; [a](b) ‹U+001B›[2J"]);
    assert_has(vault.ok(&["log"]), &["Reason: No # Approved <img src=x> [a](b) ‹U+001B›[2J\n"]);
}

#[test]
fn a_period_starts_where_it_says_or_is_refused_with_the_forms() {
    let vault = Vault::example();
    let local = vault.output(vault.command(&["log", "--json", "--since", "2026-05-25"]).env("TZ", "EST5"));
    assert_has(local.stdout, &["\"since\": \"2026-05-25T05:00:00.000Z\""]);
    assert_eq!(column(&report(&vault, &["--since", "2026-05-25T10:00:00Z"])["approved"], "id"), ["T001"]);
    for bad in ["yesterday", "7", "-7d", "2026-02-30", "4000000000w", ""] {
        let ran = vault.run(&["log", "--since", bad]);
        assert_eq!(ran.code, 2, "{bad}");
        assert_has(ran.stderr, &["`7d`", "`2026-05-25`"]);
    }
}
