//! `agent-notes hook claude`, with events as Claude Code sends them.

use std::io::Write;
use std::process::Stdio;

use crate::support::*;

const TODO: &str = r#""status": "todo""#;
const DONE: &str = r#""status": "done""#;

/// The answer, which is `null` when there is none, and what was said on stderr.
#[track_caller]
fn hook_on(vault: &Vault, input: &[u8]) -> (Value, String) {
    let mut command = vault.command(&["hook", "claude"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let answer =
        if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() };
    (answer["hookSpecificOutput"].clone(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn hook(vault: &Vault, name: &str, mut event: Value) -> Value {
    event["hook_event_name"] = name.into();
    event.as_object_mut().unwrap().entry("cwd").or_insert(json!(vault.root));
    let (answer, complaint) = hook_on(vault, event.to_string().as_bytes());
    assert!(
        complaint.is_empty() && (answer.is_null() || answer["hookEventName"] == name),
        "{complaint}{answer}"
    );
    answer
}

/// Why the call is denied; empty if it is not.
#[track_caller]
fn denial(vault: &Vault, tool: &str, name: &str, mut input: Value) -> String {
    input["file_path"] = json!(vault.path(name));
    let answer = hook(vault, "PreToolUse", json!({ "tool_name": tool, "tool_input": input }));
    assert!(answer.is_null() || answer["permissionDecision"] == "deny", "{answer}");
    answer["permissionDecisionReason"].as_str().unwrap_or_default().to_owned()
}

#[track_caller]
fn edit(vault: &Vault, name: &str, old: &str, new: &str) -> String {
    assert_has(vault.read(name), &[old]);
    denial(vault, "Edit", name, json!({ "old_string": old, "new_string": new }))
}

#[track_caller]
fn write(vault: &Vault, name: &str, content: &str) -> String {
    denial(vault, "Write", name, json!({ "content": content }))
}

#[test]
fn what_only_a_move_may_change_is_denied_with_the_way_to_do_it() {
    let vault = Vault::example();
    for (name, old, new, way) in [
        ("T005", TODO, DONE, "advance_agent_state"),
        ("T005", TODO, r#""status": "finished""#, "advance_agent_state"),
        ("WF001", TODO, DONE, "advance_agent_state on the task"),
        ("I004", r#""role": "queue""#, r#""role": "terminal""#, "advance_item"),
        ("WF001", r#""approvalMode": "manual""#, r#""approvalMode": "autonomous""#, "--mode"),
        ("T001", r#""actor": "mcp"#, r#""actor": "user"#, "append_agent_event"),
        ("T001", r#""id": "T001""#, r#""id": "T009""#, "revise_plan"),
        ("T005", r#""workflowId": "WF001""#, r#""workflowId": "WF002""#, "revise_plan"),
        ("T005", TODO, r#""status": "#, "cannot be read"),
        (".agent-notes.yaml", "required: true", "required: false", "ask the user"),
    ] {
        assert_has(edit(&vault, name, old, new), &[way]);
    }
    let text = vault.read("T001");
    assert_has(write(&vault, "T001", &(text.clone() + &event(json!({ "type": "GateApproved" })))), &["log"]);
    assert_has(write(&vault, "T001", &text[..text.rfind("\n## Event").unwrap()]), &["log"]);
    assert_has(write(&vault, "T001", "# Finished\n"), &["no longer a note"]);
    assert_has(write(&vault, "search/task-T009-copy.md", &text), &["add_agent_task"]);
    assert_has(write(&vault, "search/.agent-notes.yaml", "required_gates: []"), &["config"]);
    assert_has(write(&vault, ".taskorchestrator/config.yaml", "traits: {}"), &["config"]);
}

#[test]
fn other_edits_get_no_answer() {
    let vault = Vault::example();
    vault.write("README.md", TODO);
    vault.write("src/state.json", TODO);
    vault.write("old/.agent-notes.yaml", "exclude: ['*.md']");
    vault.write("old/task-T005-notes.md", vault.read("T005"));
    for answer in [
        edit(&vault, "T005", "what is new", "what is new: \"status\": \"done\""),
        edit(&vault, "T001", "\"notedAgent\": true,\n", "\"notedAgent\":true,"),
        edit(&vault, "README.md", TODO, DONE),
        edit(&vault, "src/state.json", TODO, DONE),
        edit(&vault, "old/task-T005-notes.md", TODO, DONE),
        write(
            &vault,
            "search/task-T009-new.md",
            &vault.read("search/task-T005-release-notes.md").replace("T005", "T009"),
        ),
        write(&vault, ".agent-notes.yaml", &vault.read(".agent-notes.yaml")),
        denial(&vault, "Edit", "T001", json!({ "old_string": "Not there", "new_string": DONE })),
        denial(&vault, "Read", "T001", json!({ "content": "" })),
    ] {
        assert_eq!(answer, "");
    }
}

#[test]
fn an_edit_is_judged_by_the_text_that_the_tool_would_leave() {
    let vault = Vault::example();
    let step = |old, new| json!({ "old_string": old, "new_string": new });
    let is_denied = |tool, input| denial(&vault, tool, "T005", input).contains("status");
    vault.replace("T005", "Tell readers", "todo: tell readers");
    vault.write("T005", format!("\u{feff}{}", vault.read("T005").replace('\n', "\r\n")));
    assert!(is_denied("Edit", step("\"todo\",\n  \"createdAt\"", "\"done\",\n  \"createdAt\"")));
    assert!(is_denied("Edit", step("“status”: “todo”", DONE)));
    assert!(is_denied("Edit", json!({ "old_string": "todo", "new_string": "done", "replace_all": true })));
    assert!(!is_denied("Edit", step("todo", "done")));
    assert!(is_denied("MultiEdit", json!({ "edits": [step("todo:", "Do:"), step("todo", "done")] })));
    assert!(!is_denied("MultiEdit", json!({ "edits": [step(TODO, DONE), step(DONE, TODO)] })));
}

#[test]
fn a_note_in_html_is_guarded_too() {
    let vault = Vault::of_form("html");
    vault.ok(&["new", "workflow", "Coupons", "--folder", "plan"]);
    assert_has(edit(&vault, "T001", "todo", "done"), &["advance_agent_state"]);
}

#[cfg(unix)]
#[test]
fn a_symlink_of_any_name_leads_to_the_note() {
    let vault = Vault::example();
    std::os::unix::fs::symlink(vault.path("T005"), vault.path("current.txt")).unwrap();
    assert_has(edit(&vault, "current.txt", TODO, DONE), &["advance_agent_state"]);
}

#[test]
fn a_broken_note_may_be_mended_but_not_moved_on_the_way() {
    let vault = Vault::example();
    let conflict = format!("<<<<<<< ours\n{TODO},\n=======\n\"status\": \"ready\",\n>>>>>>> theirs\n");
    vault.replace("T005", &format!("  {TODO},\n"), &conflict);
    assert_eq!(edit(&vault, "T005", &conflict, "\"status\": \"ready\",\n"), "");
    assert_has(edit(&vault, "T005", &conflict, &format!("{DONE},\n")), &["advance_agent_state"]);
    let mended = vault.read("T005").replace(&conflict, &format!("{TODO},\n"));
    assert_has(write(&vault, "T005", &(mended + &event(json!({ "type": "GateApproved" })))), &["log"]);
}

#[test]
fn after_an_edit_only_the_new_diagnostics_come_back() {
    let vault = Vault::example();
    let after = |old: &str, new: &str, tells_original: bool| {
        let response = json!({ "originalFile": tells_original.then(|| vault.read("T005")) });
        vault.replace("T005", old, new);
        let input = json!({ "file_path": vault.name("T005"), "old_string": old, "new_string": new });
        let event = json!({ "tool_name": "Edit", "tool_input": input, "tool_response": response });
        hook(&vault, "PostToolUse", event)["additionalContext"].as_str().unwrap_or_default().to_owned()
    };
    assert_has(after("\"T004\"", "\"T099\"", true), &["task-T005-release-notes.md:", "error[", "T099"]);
    for tells_original in [true, false] {
        assert_eq!(after("## Evidence\n", "## Evidence\n\nLines that shift the rest.\n", tells_original), "");
    }
    let second = after("\"parentId\": null", "\"parentId\": \"T098\"", false);
    assert!(second.contains("T098") && !second.contains("T099"), "{second}");
}

#[test]
fn a_session_starts_with_the_open_work_of_the_notes_folder() {
    let vault = Vault::empty();
    vault.git(&["init"]);
    vault.ok(&["init", "--client", "claude"]);
    vault.copy_example("samples");
    let start = || hook(&vault, "SessionStart", json!({ "cwd": vault.path("samples/") }));
    assert_eq!(start(), Value::Null);
    vault.copy_example("notes");
    for _ in 0..12 {
        vault.ok(&["new", "item", "Chore", "--folder", "notes/chores"]);
    }
    let context = start()["additionalContext"].to_string();
    assert_has(&context, &["Waiting", "WF001/T002 Search box (review)", "start_work", " more"]);
    assert_eq!(context.matches("T002").count(), 1);
}

#[test]
fn a_session_is_told_of_rework_before_new_work() {
    let vault = Vault::empty();
    let mut team = Team::approved(&vault, "manual");
    team.submit("T002");
    team.reject("T002", "Too slow");
    let answer = hook(&vault, "SessionStart", json!({}));
    let context = answer["additionalContext"].as_str().unwrap();
    assert_has(context, &["takes one):\n- WF001/T002", "rejected", "\n- WF001/T001"]);
    assert!(!context.contains("Stuck"), "{context}");
}

#[test]
fn a_session_is_told_of_questions_and_their_answers() {
    let vault = Vault::empty();
    let mut agent = Agent::start(&vault);
    agent.plan("review", 1);
    agent.call("start_work", json!({}));
    agent.call("ask_user", json!({ "question": "Round up?" }));
    let told = || hook(&vault, "SessionStart", json!({}))["additionalContext"].to_string();
    assert_has(told(), &["Waiting", "T001", "asked: Round up?"]);
    vault.ok(&["answer", "T001", "Down"]);
    assert_has(told(), &["Answer: Down"]);
}

#[test]
fn nothing_that_goes_wrong_blocks_the_agent() {
    let vault = Vault::example();
    let gone = json!({ "hook_event_name": "SessionStart", "cwd": vault.path("gone/") }).to_string();
    for input in [&b""[..], b"{", b"[]", b"{}", b"\xff", gone.as_bytes()] {
        let (answer, complaint) = hook_on(&vault, input);
        assert!(answer.is_null() && complaint.contains("cannot be read"), "{complaint}");
    }
    assert_eq!(hook(&vault, "Stop", json!({})), Value::Null);
    assert_eq!(hook(&vault, "PreToolUse", json!({ "tool_name": "Edit", "tool_input": 7 })), Value::Null);
    for arguments in [&["hook"][..], &["hook", "other"], &["hook", "claude", "--new-flag"]] {
        assert_eq!(vault.run(arguments).code, 1);
    }
    assert_eq!(vault.run(&["check", "--new-flag"]).code, 2);
}

#[test]
fn noteds_policy_is_kept_and_guarded() {
    let vault = Vault::example();
    vault.write(".noted/mcp-policy.yaml", "folders: { search: hidden }");
    let told = hook(&vault, "SessionStart", json!({})).to_string();
    assert!(told.contains("I003") && !told.contains("WF001"), "{told}");
    assert_has(write(&vault, ".noted/mcp-policy.yaml", ""), &["config"]);
}

#[test]
fn our_tools_are_told_the_worktree_unless_the_agent_has_named_one() {
    let vault = Vault::example();
    let call = |tool: &str, input: Value| {
        hook(&vault, "PreToolUse", json!({ "tool_name": tool, "tool_input": input }))
    };
    let own = "mcp__agent-notes__advance_agent_state";
    assert_eq!(call(own, json!({ "to": "review" })), Value::Null);
    vault.git(&["init"]);
    let answer = call(own, json!({ "to": "review" }));
    assert_eq!(
        answer,
        json!({ "hookEventName": "PreToolUse", "updatedInput": { "to": "review", "worktree": vault.root } })
    );
    assert_eq!(call(own, json!({ "worktree": "/elsewhere" })), Value::Null);
    assert_eq!(call("mcp__other__advance_agent_state", json!({})), Value::Null);
}

#[cfg(unix)]
#[test]
fn code_needs_work_in_its_own_worktree_and_the_denial_names_a_call_that_starts_some() {
    let repo = Repo::with("shared", "code_needs_task: true\ncode_exempt: ['*.lock']\n", None, &[]);
    ["one", "two"].iter().for_each(|name| repo.branch(name, "main"));
    assert_eq!(write(&repo, "one/deps.lock", "x"), "");
    let denied = write(&repo, "one/new.rs", "x");
    let call = &denied[denied.find('{').unwrap()..=denied.find('}').unwrap()];
    assert_has(&denied, &["Call start_work with"]);

    // The server runs in another worktree, as after an agent has changed worktrees.
    let started = repo.agent_in("main").call("start_work", serde_json::from_str(call).unwrap());
    assert_eq!(started["status"], "work");
    assert_eq!(write(&repo, "one/new.rs", "x"), "");
    assert_has(write(&repo, "two/new.rs", "x"), &["No work is under way"]);
}

#[cfg(unix)]
#[test]
fn code_needs_no_work_unless_the_config_says_so_and_no_edit_writes_a_result() {
    let repo = Repo::new("shared");
    assert_eq!(write(&repo, "main/new.rs", "x"), "");
    assert_has(write(&repo, "main/.agent-notes-results/1.json", "{}"), &["Only `agent-notes run`"]);
}
