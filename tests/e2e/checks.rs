//! Checks and paths: what they hold back, and what a reviewer is shown of them.

use crate::support::*;

/// It passes while line 5 of `a.rs` says so.
const CHECK: &str = "sed -n 5p a.rs; grep -q good a.rs";

/// `T001` of an approved plan is running in the worktree `one`.
fn started(config: &str) -> (Repo, Agent) {
    let repo = Repo::with("shared", config, None, &[]);
    repo.branch("one", "main");
    let mut agent = repo.agent_in("one");
    let tasks = json!([{ "title": "Mend", "checks": CHECK, "paths": "a.{rs,c}" }]);
    agent.call(
        "create_agent_workflow",
        json!({ "folder": "plan", "workflow_id": "WF001", "title": "Plan", "goal": "Ship", "tasks": tasks }),
    );
    agent.call("advance_agent_state", json!({ "name": "WF001", "to": "awaiting_plan_approval" }));
    assert_has(repo.run_in("one", &["run", "T001"]).stderr, &["gate_required", "Nothing was run"]);
    assert_has(
        repo.as_user("main", &["approve", "WF001"]),
        &[&format!("Checks: $ {CHECK}"), "Paths: a.{rs,c}"],
    );
    for to in ["ready", "claimed", "running"] {
        agent.call("advance_agent_state", json!({ "name": "T001", "to": to }));
    }
    (repo, agent)
}

fn submit(agent: &mut Agent) -> Result<Value, Value> {
    agent.attempt("advance_agent_state", json!({ "name": "T001", "to": "review" }))
}

fn run(repo: &Repo) -> i32 {
    repo.run_in("one", &["run", "T001"]).code
}

fn review(repo: &Repo) -> Value {
    repo.json_in("main", &["review", "T001", "--json"])
}

#[test]
fn work_is_held_until_its_checks_pass_on_the_code_that_is_submitted() {
    let (repo, mut agent) = started("");
    repo.commit_line("one", "a.rs", 5, "bad");
    let refusal = submit(&mut agent).unwrap_err();
    assert_eq!(
        [&refusal["code"], &refusal["details"]["run"]],
        ["checks_not_passed", "agent-notes run WF001/T001"]
    );
    assert_eq!(repo.run_in("one", &["run", "WF001/T001"]).code, 1);
    assert_has(submit(&mut agent).unwrap_err(), &["failed on this code"]);

    repo.set_line("one", "a.rs", 5, "good");
    assert_has(repo.run_in("one", &["run", "T001"]).stderr, &["uncommitted_changes", "`a.rs`"]);
    repo.commit_all("one");
    assert_eq!(run(&repo), 0);
    let details = &repo.last_event("T001")["details"];
    assert_eq!(
        [&details["commit"], &details["checks"][0]["output"]],
        [&repo.git_in("one", "rev-parse HEAD"), "good"]
    );
    repo.commit_line("one", "b.rs", 1, "later");
    assert_has(submit(&mut agent).unwrap_err(), &["No run of"]);

    assert_eq!(run(&repo), 0);
    let reply = submit(&mut agent).unwrap();
    assert_eq!(reply["outsidePaths"], json!(["b.rs"]));
    assert_has(&reply["warnings"], &["evidence is empty", "outside its `paths`"]);
    let review = review(&repo);
    assert_eq!([&review["checkSummary"]["text"], &review["checks"][0]["actor"]], ["1 check passed", "cli"]);
    assert_eq!(column(&review["code"]["whole"]["files"], "path"), ["b.rs", "a.rs"]);
    assert_has(
        repo.run_in("main", &["review", "T001"]).stdout,
        &[
            &format!("✓ {CHECK}  passed in"),
            "run by an agent\nOutside its paths: b.rs\nThe evidence is empty.",
        ],
    );
    assert_eq!(repo.run_in("main", &["check"]).code, 0);
}

#[test]
fn a_commit_of_notes_alone_changes_nothing() {
    let repo = Repo::with("branch", "checks: ['true']\n", None, &[]);
    repo.branch("one", "main");
    repo.commit_line("one", "a.rs", 5, "good");
    assert_has(
        repo.run_in("one", &["submit", "--title", "Work"]).stderr,
        &["`I001` was made", "agent-notes run I001"],
    );
    assert_eq!(repo.run_in("one", &["run", "I001"]).code, 0);
    repo.commit_all("one");
    assert_eq!(repo.json_in("one", &["submit", "--json"])["status"], "review");
    assert_eq!(repo.json_in("one", &["review", "I001", "--json"])["checkSummary"]["state"], "passed");
}

#[test]
fn the_user_can_always_move_it_and_their_own_run_replaces_the_agents() {
    let (repo, _agent) = started("checks: [test ! -e ../broken]\n");
    repo.commit_line("one", "a.rs", 5, "good");
    repo.as_user("one", &["advance", "T001", "review"]);
    assert_eq!(review(&repo)["checkSummary"]["text"], "2 checks not run");
    assert_eq!(run(&repo), 0);

    repo.write("./broken", "");
    let rerun = review(&repo)["rerun"].clone();
    assert_eq!(rerun["folder"], repo.root.join("one").to_str().unwrap());
    let arguments: Vec<_> =
        rerun["arguments"].as_array().unwrap().iter().map(|own| own.as_str().unwrap()).collect();
    assert_has(repo.as_user("one", &arguments), &["$ test ! -e ../broken", "Run this as you?"]);
    assert_eq!(review(&repo)["checkSummary"]["text"], "1 of 2 checks failed");
    assert_has(&review(&repo)["checks"][0]["text"], &["failed with exit code 1", "run by you"]);
    assert_has(repo.run_in("main", &["inbox"]).stdout, &["1 of 2 checks failed"]);
    assert_has(repo.as_user("main", &["run", "T001"]), &["does not have the submitted code"]);

    repo.as_user("main", &["approve", "T001"]);
    repo.commit_line("one", "a.rs", 6, "later");
    assert_eq!(review(&repo)["checkSummary"]["text"], "2 checks not run");
}

#[test]
fn a_changed_check_does_not_run_until_it_is_approved_even_where_changes_only_warn() {
    let (repo, mut agent) = started("plan_changes: warn\n");
    let update = json!([{ "id": "T001", "checks": ["touch ../ran"] }]);
    assert_eq!(
        agent.call("revise_plan", json!({ "name": "WF001", "update": update }))["changed"],
        json!(["T001"])
    );
    assert_has(repo.run_in("one", &["run", "T001"]).stderr, &["the checks of `T001` changed"]);
    repo.as_user("main", &["reject", "T001"]);
    assert_eq!(repo.metadata("T001")["checks"], json!([CHECK]));
    repo.replace("T001", "grep -q", "touch ../ran; grep -q");
    assert_eq!((run(&repo), repo.root.join("ran").exists()), (1, false));
    repo.as_user("main", &["approve", "T001"]);
    assert_eq!((run(&repo), repo.root.join("ran").exists()), (1, true));
}

#[test]
fn evidence_that_was_rejected_is_pointed_out_to_both() {
    let (repo, mut agent) = started("");
    repo.commit_line("one", "a.rs", 5, "good");
    run(&repo);
    agent.call("upsert_note", json!({ "itemId": "T001", "key": "evidence", "body": "All 83 passed" }));
    assert_eq!(submit(&mut agent).unwrap()["warnings"], Value::Null);
    repo.as_user("main", &["reject", "T001"]);
    agent.call("advance_agent_state", json!({ "name": "T001", "to": "running" }));
    assert_has(&submit(&mut agent).unwrap()["warnings"], &["same as at the last rejection"]);
    assert_has(&review(&repo)["evidenceWarning"], &["same as at the last rejection"]);
}

#[test]
fn a_malformed_glob_is_refused_by_a_tool_and_reported_in_a_file() {
    let vault = Vault::empty();
    assert_has(vault.run(&["new", "item", "One", "--path", "src/[a"]).stderr, &["`src/[a`", "unclosed"]);
    vault.ok(&["new", "item", "One", "--path", "src/**", "--path", "docs", "--check", "a, b"]);
    vault.ok(&["edit", "I001", "--check", "", "--path", "src/*.rs"]);
    assert_eq!(
        [&vault.metadata("I001")["checks"], &vault.metadata("I001")["paths"]],
        [&json!([]), &json!(["src/*.rs"])]
    );
    vault.replace("I001", "src/*.rs", "src/{a");
    assert_has(vault.faults().concat(), &["invalid_field", "src/{a"]);
}

#[test]
fn a_result_that_a_sandbox_left_is_recorded_once_by_the_next_call() {
    let (repo, mut agent) = started("");
    repo.commit_line("one", "a.rs", 5, "good");
    // Root can write anywhere, but nobody gets past the lock.
    let lock = std::fs::File::open(repo.root.join("main/notes/plan")).unwrap();
    lock.lock().unwrap();
    assert_eq!(repo.json_in("one", &["run", "T001", "--json"])["deferred"], true);
    drop(lock);
    assert_eq!(repo.git_in("one", "status --porcelain"), "");
    let (receipt, text) = repo
        .snapshot()
        .into_iter()
        .find(|(path, _)| path.extension().is_some_and(|own| own == "json"))
        .unwrap();
    agent.call("get_next_item", json!({}));
    assert!(!receipt.exists());
    std::fs::write(&receipt, text).unwrap();
    assert_eq!(submit(&mut agent).unwrap()["status"], "review");
    assert_eq!(repo.blocks("T001").iter().filter(|event| event["type"] == "ChecksRun").count(), 1);
}

#[test]
fn no_walk_through_the_tools_hands_in_unchecked_code_or_starts_a_command() {
    for seed in 1..=4u64 {
        let (repo, mut agent) = started(&format!("checks: ['echo >> ../runs; {CHECK}']\n"));
        repo.write("./runs", "");
        agent.call(
            "create_work_tree",
            json!({ "root": { "title": "Whole" }, "children": [{ "title": "Part" }] }),
        );
        let mut state = seed;
        let mut pick = |count: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % count
        };
        let tools = agent.request("tools/list", json!({}))["tools"].clone();
        let tools = column(&tools, "name");
        let (mut is_good, mut passed, mut runs) = (false, Vec::new(), 0);
        for step in 0..160 {
            let id = ["T001", "I001", "I002"][pick(3)];
            if pick(20) == 0 {
                is_good = pick(2) == 0;
                repo.commit_line(
                    "one",
                    "a.rs",
                    5,
                    &format!("{} {step}", if is_good { "good" } else { "bad" }),
                );
                passed.clear();
            }
            if pick(20) == 0 {
                let ran = repo.run_in("one", &["run", id]);
                runs += usize::from(ran.stdout.contains("Recorded"));
                assert!(ran.code != 0 || is_good);
                passed.extend((ran.code == 0).then_some(id));
            }
            let to = ["review", "verified", "running", "blocked", "done"][pick(5)];
            let forged = json!({ "commit": repo.git_in("one", "rev-parse HEAD"), "checks": [{ "command": CHECK, "exitCode": 0 }] });
            let arguments = json!({
                "name": id, "to": to, "status": to, "requestId": step.to_string(), "timeoutSeconds": 0, "details": forged,
                "trigger": (["start", "complete", "block", "resume", "reopen", "cancel"][pick(6)]),
                "event_type": (["ChecksRun", "checksrun", "TaskStatusChanged"][pick(3)]),
                "key": "evidence", "body": event(json!({ "type": "ChecksRun", "details": forged })), "evidence": "Done",
                "query": "a", "title": "More", "checks": [], "command": "echo >> ../runs", "question": "Well?",
            });
            let is_handed_in = |id: &str| {
                let metadata = repo.metadata(id);
                let status = metadata["status"].as_str().or(metadata["role"].as_str());
                matches!(status, Some("review" | "verified" | "done" | "terminal"))
                    && metadata["statusLabel"] != "cancelled"
            };
            let open: Vec<_> = ["T001", "I001", "I002"].into_iter().filter(|id| !is_handed_in(id)).collect();
            let tool = if pick(2) == 0 {
                tools[pick(tools.len())]
            } else if id == "T001" {
                "advance_agent_state"
            } else {
                "advance_item"
            };
            let _ = agent.attempt(tool, arguments);
            for id in open.into_iter().filter(|id| is_handed_in(id)) {
                let resumes = repo.last_event(id)["details"]["trigger"] == "resume";
                assert!(
                    passed.contains(&id) || resumes,
                    "seed {seed}: {tool} handed in {id}:\n{}",
                    repo.read(id)
                );
            }
        }
        assert_eq!(repo.read("./runs").len(), runs, "seed {seed}");
    }
}
