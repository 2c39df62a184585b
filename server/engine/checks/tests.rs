use crate::index::{Index, NoteFile};
use crate::model::Reason;
use crate::note::CodeState;
use crate::testing::Fixture;

const TASK: &str = r#"
    @workflow W draft
    @task A running "checks": ["test"]
    @log ready claimed running
"#;

fn index(source: &str) -> Index {
    Fixture::parse(source).files.select().index
}

fn file<'a>(index: &'a Index, id: &str) -> &'a NoteFile {
    index.files().find(|file| file.id() == id).unwrap()
}

fn run(command: &str, exit_code: i32, more: &str) -> String {
    format!(
        r#"@event ChecksRun running cli "checks": [{{"command": "{command}", "exitCode": {exit_code}}}]{more}"#
    ) + "\n"
}

fn passes(log: &str, commits: &[&str]) -> bool {
    let code = commits.split_first().map(|(commit, others)| CodeState {
        commit: commit.to_string(),
        same_code_as: others.iter().map(ToString::to_string).collect(),
        ..CodeState::default()
    });
    file(&index(&format!("{TASK}{log}")), "A").unpassed_checks(code.as_ref()).is_none()
}

#[test]
fn only_the_latest_run_of_that_command_on_that_code_counts() {
    let [good, bad] = [0, 1].map(|code| run("test", code, r#", "commit": "a""#));
    assert!(passes(&good, &["a"]) && passes(&good, &["b", "a"]) && passes(&(bad.clone() + &good), &["a"]));
    assert!(!passes("", &["a"]) && !passes(&good, &["b"]) && !passes(&good, &[]));
    assert!(!passes(&(good + &bad), &["a"]));
    assert!(!passes(&run("true", 0, r#", "commit": "a""#), &["a"]));
}

#[test]
fn without_git_a_run_counts_until_the_work_is_started_again() {
    let good = run("test", 0, "");
    assert!(passes(&good, &[]) && !passes(&good, &["a"]));
    assert!(!passes(&(good + "@log blocked running"), &[]));
}

#[test]
fn the_configs_checks_come_first_and_a_broken_config_holds_the_work() {
    let with = |config: &str| index(&format!("=== .agent-notes.yaml\n{config}\n=== w.md{TASK}"));
    assert_eq!(file(&with("checks: [lint, test]"), "A").check_commands(), ["lint", "test"]);
    let refusal = file(&with("checks: [lint"), "A").unpassed_checks(None).unwrap();
    assert_eq!(refusal.code, crate::model::Code::InvalidConfig.into());
}

#[test]
fn nothing_runs_that_waits_for_an_approval() {
    let refusal = |source: &str| {
        let index = index(source);
        let (group, file) = index.find(&file(&index, "A").path).unwrap();
        group.require_approved_commands(file).err().map(|refusal| refusal.code)
    };
    let task = r#"@task A todo "checks": ["test"]"#;
    assert_eq!(refusal(&format!("@workflow W draft\n{task}")), None);
    let gated = r#"@workflow W ready "approvalMode": "manual""#;
    assert_eq!(refusal(&format!("{gated}\n{task}")), Some(Reason::GateRequired));
    let approved = format!("{gated}\n@log awaiting_plan_approval ready\n");
    // This approval has no fingerprints.
    assert_eq!(refusal(&format!("{approved}{task}")), Some(Reason::GateRequired));
    assert_eq!(refusal(&format!("{approved}@run A queued")), Some(Reason::GateRequired));
    for log in ["", "@event RunStatusChanged running cli", "@log needs_approval running"] {
        assert_eq!(refusal(&format!("{approved}@run A running\n{log}")), Some(Reason::GateRequired));
    }
}
