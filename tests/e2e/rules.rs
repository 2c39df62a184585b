//! Each diagnostic: where it shows, that it shows alone, and that each of its fixes clears it.

use crate::support::*;

/// Damages the example, expects these faults from `check` and in an editor, and tries each fix on the note it names.
#[track_caller]
fn case(damage: impl Fn(&Vault), faults: &[&str], fixes: &[(&str, &str)]) {
    let damaged = || {
        let vault = Vault::example();
        damage(&vault);
        vault
    };
    let vault = damaged();
    assert_eq!(vault.faults(), faults);
    Editor::start(&vault).shows(faults);
    for (note, title) in fixes {
        let vault = damaged();
        let mut editor = Editor::start(&vault);
        editor.choose(note, title);
        editor.save();
        editor.shows(&CLEAN);
        assert_eq!(vault.faults(), CLEAN, "after {title}");
    }
}

#[track_caller]
fn typed(note: &str, old: &str, new: &str, faults: &[&str], fixes: &[&str]) {
    let fixes: Vec<_> = fixes.iter().map(|title| (note, *title)).collect();
    case(|vault| vault.replace(note, old, new), faults, &fixes);
}

const REPAIR: &str = "Accept";

#[test]
fn the_example_is_clean_and_has_a_decision_waiting() {
    let found = Value::from(Vault::example().diagnostics());
    assert_eq!(column(&found, "code"), ["notes_needed", "notes_needed", "awaiting_approval"]);
}

#[test]
fn broken_json_is_one_fault() {
    typed("T004", "Z\"\n}", "Z\",\n}", &["T004 invalid_json ,"], &["Remove the trailing comma"]);
    typed("T001", "\"done\",", "\"do", &["T001 invalid_json o"], &[]);
    typed("WF001", "\"running\",", "\"running\"", &["WF001 invalid_json \""], &[]);
    typed("T004", "}\n```", "}", &["T004 invalid_json ```json"], &[]);
    typed("T002", "}\n```", "}", &["T002 invalid_json ```json"], &[]);
    typed("T002", "\"TaskStatusChanged\",", "TaskStatusChanged,", &["T002 invalid_json T"], &[]);
}

#[test]
fn wrong_fields_and_values() {
    typed("T004", "\"todo\"", "\"tood\"", &["T004 unknown_status tood"], &["Change to `todo`"]);
    typed("I004", "\"queue\"", "\"Queue\"", &["I004 unknown_status Queue"], &["Change to `queue`"]);
    typed("WF001", "\"manual\"", "\"manul\"", &["WF001 invalid_field manul"], &["Change to `manual`"]);
    typed("T004", "\"task\"", "\"tsak\"", &["T004 invalid_field tsak"], &["Change to `task`"]);
    typed("T004", "2026-05-25T09:00:00.000Z", "today", &["T004 invalid_field today"], &[]);
    typed("T004", "\"status\": \"todo\",", "", &["T004 invalid_field ```json"], &[]);
    typed("T004", "\"todo\",", "\"todo\", \"status\": \"done\",", &["T004 invalid_field status"], &[]);
    typed("T004", "createdAt", "created_at", &["T004 misspelled_field created_at"], &["Rename"]);
    typed("T004", "\"schemaVersion\": 1", "\"schemaVersion\": 2", &["T004 unsupported_version 2"], &[]);
    typed("T004", "\"todo\",", "\"todo\", \"estimate\": [3],", &[], &[]);
}

#[test]
fn a_status_typed_past_a_gate() {
    let fixes = ["Restore `review`", "Approve properly", REPAIR];
    typed("T002", "\"review\",", "\"verified\",", &["T002 illegal_status verified"], &fixes);
    typed("T003", "\"running\",", "\"verified\",", &["T003 illegal_status verified"], &fixes[1..]);
    typed("T004", "\"todo\"", "\"done\"", &["T004 illegal_status done"], &["Restore `todo`", REPAIR]);
    typed("I004", "\"queue\"", "\"work\"", &["I004 illegal_status work"], &["Restore `queue`", REPAIR]);
}

#[test]
fn a_status_typed_in_both_files_still_shows() {
    let both = |vault: &Vault| {
        ["T002", "WF001"].into_iter().for_each(|note| vault.replace(note, "\"review\"", "\"verified\""))
    };
    case(both, &["T002 illegal_status verified"], &[("T002", "Approve properly")]);
}

#[test]
fn a_legal_move_that_is_not_recorded() {
    typed("T003", "\"running\",", "\"review\",", &["T003 unrecorded_status review"], &["Record", "Restore"]);
    let logged = event(json!({ "type": "TaskStatusChanged", "status": "review" }));
    case(|vault| vault.append("T003", &logged), &["T003 unrecorded_status running"], &[("T003", "Apply")]);
}

/// Makes a move by hand: the status in both files, and an event.
fn forge(vault: &Vault, from: &str, fields: Value) {
    let task = if from == "review" { "T002" } else { "T003" };
    let to = fields["status"].to_string();
    vault.replace(task, &format!("\"{from}\","), &format!("{to},"));
    vault.replace("WF001", &format!("\"{from}\"\n"), &format!("{to}\n"));
    vault.append(task, &event(fields));
}

#[test]
fn the_log_is_audited() {
    let manual = json!({ "mode": "manual" });
    let step = |kind, to| json!({ "type": kind, "status": to, "details": manual });
    let repair = |task| [(task, REPAIR)];
    case(
        |vault| forge(vault, "review", step("GateApproved", "verified")),
        &["T002 self_approved mcp:other"],
        &repair("T002"),
    );
    case(
        |vault| forge(vault, "review", step("TaskStatusChanged", "verified")),
        &["T002 illegal_history verified"],
        &repair("T002"),
    );
    case(
        |vault| forge(vault, "running", step("TaskStatusChanged", "done")),
        &["T003 illegal_history done"],
        &repair("T003"),
    );
    case(|vault| forge(vault, "running", step("StateRepaired", "done")), &["T003 illegal_history done"], &[]);
    case(
        |vault| forge(vault, "running", step("TaskStatusChanged", "todo")),
        &["T003 history_gap todo"],
        &repair("T003"),
    );
    case(|vault| forge(vault, "review", step("GateRejected", "blocked")), &[], &[]);
}

#[test]
fn a_step_is_judged_in_the_mode_that_it_names() {
    let severities = |details: Value| {
        let vault = Vault::example();
        forge(
            &vault,
            "running",
            json!({ "type": "TaskStatusChanged", "status": "verified", "details": details }),
        );
        let found = vault.diagnostics().into_iter().filter(|found| found["code"] == "illegal_history");
        found.map(|found| found["severity"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(severities(json!({ "mode": "review" })), ["error"]);
    assert_eq!(severities(json!({})), ["warning"]);
    assert_eq!(severities(json!({ "mode": "plan" })), CLEAN);
}

#[test]
fn links_that_lead_nowhere() {
    typed(
        "T004",
        "\"T002\"",
        "\"T0022\"",
        &["T004 missing_dependency T0022"],
        &["Change to `T002`", "Remove"],
    );
    typed("T004", "null", "\"T9\"", &["T004 missing_parent T9"], &["Remove"]);
    typed("T004", "\"WF001\"", "\"WF01\"", &["T004 workflow_not_found WF01"], &["Change to `WF001`"]);
    let both = |vault: &Vault| {
        ["T004", "WF001"].into_iter().for_each(|note| vault.replace(note, "\"T002\"\n", "\"T9\"\n"))
    };
    case(both, &["T004 missing_dependency T9"], &[("T004", "Create the task")]);
}

#[test]
fn loops_show_on_each_member() {
    let ring = ["T004 dependency_cycle T005", "T005 dependency_cycle T004"];
    typed("T004", "\"T002\"", "\"T002\", \"T005\"", &ring, &["Remove `T005`"]);
    typed("T004", "null", "\"T004\"", &["T004 parent_cycle T004"], &["Remove `T004`"]);
}

#[test]
fn work_that_starts_too_early() {
    typed(
        "T004",
        "\"todo\"",
        "\"ready\"",
        &["T004 dependencies_unmet ready"],
        &["Move it to `blocked`", "Restore"],
    );
    let fall_back = |vault: &Vault| {
        Editor::start(vault).decide("approve", "T002").unwrap();
        vault.walk("T004", &["ready"]);
        vault.walk("T002", &["blocked"]);
    };
    case(fall_back, &["T004 dependencies_unmet ready"], &[("T004", "Move it to `blocked`")]);
    case(
        |vault| vault.walk("WF001", &["blocked", "draft"]),
        &["T002 plan_not_approved review", "T003 plan_not_approved running"],
        &[],
    );
}

#[test]
fn the_mirror_and_its_links() {
    let drift = ["T002 mirror_drift review", "WF001 mirror_drift todo"];
    case(
        |vault| vault.replace("WF001", "\"review\"", "\"todo\""),
        &drift,
        &[("T002", "Update"), ("WF001", "Update")],
    );
    typed("WF001", "search/runs-", "runs/", &["WF001 broken_file_link runs/WF001.md"], &["Change to"]);
    let delete = |vault: &Vault| std::fs::remove_file(vault.path("T005")).unwrap();
    case(delete, &["WF001 missing_task_note T005"], &[("WF001", "Create the note")]);
}

#[test]
fn the_workflow_note() {
    let rename = |vault: &Vault| std::fs::rename(vault.path("WF001"), vault.path("search/plan.md")).unwrap();
    case(rename, &["plan.md misnamed_workflow WF001"], &[]);
    let finish = |vault: &Vault| {
        vault.replace("WF001", "\"manual\",", "\"autonomous\",");
        vault.walk("WF001", &["done"]);
    };
    case(finish, &["WF001 unfinished_tasks done"], &[]);

    let vault = Vault::example();
    std::fs::remove_file(vault.path("WF001")).unwrap();
    let faults = vault.faults();
    assert_eq!(faults.iter().filter(|fault| fault.ends_with("workflow_not_found WF001")).count(), 8);
    assert_eq!(faults.len(), 8);
    assert_eq!(vault.advance("T003", "verified"), "gate_required");
}

#[test]
fn two_of_a_kind() {
    let twin = |vault: &Vault| vault.write("search/task-T005-twin.md", vault.read("T005"));
    case(
        twin,
        &["T005 duplicate_id T005"; 2],
        &[("search/task-T005-twin.md", "Give this note a free id"), ("T005", "Give")],
    );
    case(|vault| vault.append("T004", &vault.read("T004")), &["T004 duplicate_metadata ```json"], &[]);
    let entry = "\"tasks\": [ {\"id\": \"T005\"},";
    typed("WF001", "\"tasks\": [", entry, &["WF001 duplicate_id T005"], &[]);

    let vault = Vault::example();
    twin(&vault);
    assert_eq!(vault.advance("T005", "blocked"), "duplicate_id");
}

#[test]
fn other_markdown_is_left_alone() {
    let vault = Vault::example();
    vault.write(
        "guide.md",
        format!("# Guide\n\nAgent Metadata looks so:\n\n````md\n{}````\n", vault.read("T002")),
    );
    vault.write("task-list.md", "# Chores\n\n```json\n{broken\n```\n");
    assert_eq!(vault.json(&["check", "--format", "json"])["notes"], 13);
    let mut editor = Editor::start(&vault);
    for name in ["guide.md", "task-list.md"] {
        editor.open(name);
        assert_eq!(
            [editor.about("codeAction", name), editor.about("codeLens", name)],
            [Value::Null, Value::Null]
        );
    }
    editor.shows(&CLEAN);
}

#[test]
fn the_config_sets_levels_and_excludes() {
    let with = |config: &'static str| {
        move |vault: &Vault| {
            vault.replace("T004", "createdAt", "created_at");
            vault.append(".agent-notes.yaml", config);
        }
    };
    case(with("rules:\n  misspelled_field: off\n"), &[], &[]);
    case(with("exclude: [search]\n"), &[], &[]);
    let vault = Vault::example();
    with("rules: {misspelled_field: error}\n")(&vault);
    assert_eq!(vault.run(&["check"]).code, 1);
}
