//! What the loop of `start_work` and `submit_work` costs, and how it fares in several worktrees.

use std::collections::BTreeSet;

use crate::support::*;

/// Only `init` has set it up.
fn project() -> Repo {
    let repo = Repo::new("shared");
    std::fs::remove_file(repo.root.join("main/.agent-notes.yaml")).unwrap();
    assert_eq!(repo.run_in("main", &["init"]).code, 0);
    repo.commit_all("main");
    repo
}

fn approved(tasks: Value) -> Repo {
    let repo = project();
    let plan = json!({ "title": "Coupons", "goal": "Take coupons", "tasks": tasks, "submit": true });
    assert_eq!(repo.agent_in("main").call("create_agent_workflow", plan)["status"], "awaiting_plan_approval");
    repo.as_user("main", &["approve", "WF001"]);
    repo.branch("one", "main");
    repo
}

fn one_task() -> Repo {
    approved(json!([{
        "title": "Parse", "goal": "Read a coupon's code.", "acceptanceCriteria": "- Takes lower case",
        "checks": ["grep -q five a.rs"], "paths": ["a.rs"],
    }]))
}

fn do_and_submit(repo: &Repo, agent: &mut Agent, folder: &str, line: &str) -> Value {
    repo.commit_line(folder, "a.rs", 5, line);
    assert_eq!(repo.run_in(folder, &["run", "T001"]).code, 0);
    agent.call("submit_work", json!({ "evidence": format!("It has {line}.") }))
}

#[test]
fn a_plan_takes_one_call_also_after_a_rejection() {
    let repo = project();
    let mut agent = repo.agent_in("main");
    let plan = json!({ "title": "Coupons", "goal": "Take coupons", "tasks": [{ "title": "Parse" }], "submit": true });
    assert_eq!(agent.call("create_agent_workflow", plan)["name"], "coupons/wf-WF001-coupons.md");
    repo.as_user("main", &["reject", "WF001", "--reason", "No tests"]);
    assert_has(&agent.call("start_work", json!({}))["message"], &["No tests", "revise_plan"]);
    let revised =
        agent.call("revise_plan", json!({ "name": "WF001", "add": [{ "title": "Test" }], "submit": true }));
    assert_eq!((&revised["status"], &revised["added"]), (&json!("awaiting_plan_approval"), &json!(["T002"])));
    let nothing = agent.call("start_work", json!({}));
    assert_eq!(nothing.get("id"), Some(&Value::Null));
    assert_has(&nothing["message"], &["wf-WF001"]);
}

#[test]
fn a_task_takes_two_calls_and_a_hundred_lines_and_its_workflow_one_decision_more() {
    let repo = one_task();
    let mut agent = repo.agent_in("one");
    let started = agent.call("start_work", json!({}));
    assert_has(&started, &["Takes lower case", "Take coupons", "agent-notes run WF001/T001", "a.rs"]);
    let progress = repo.json_in("main", &["inbox", "--json"])["inProgress"][0]["progress"].clone();
    assert_eq!([&progress["agent"], &progress["branch"]], ["one (mcp:robot)", "one"]);
    let submitted = do_and_submit(&repo, &mut agent, "one", "five");
    let bytes = started.to_string().len() + submitted.to_string().len();
    assert!(submitted["status"] == "review" && bytes < 1500, "{bytes} {started} {submitted}");

    repo.as_user("main", &["approve", "T001"]);
    assert_eq!(repo.inbox("main", "waiting"), ["WF001"]);
    repo.git_in("main", "merge one");
    repo.as_user("main", &["close", "WF001"]);
    assert_eq!(repo.metadata("WF001")["status"], "done");
    let note = repo.read("T001");
    assert!(note.lines().count() <= 100 && repo.metadata("T001")["status"] == "done", "{note}");
    assert_eq!(repo.run_in("main", &["check", "--base", "main"]).code, 0);

    let reviews = repo.read("main/notes/coupons/reviews-WF001.md");
    assert_has(&reviews, &["UTC: user approved T001 Parse at the review gate.\n"]);
    assert!(!reviews.contains("## Event"), "{reviews}");
    let report = repo.run_in("main", &["log"]).stdout;
    assert_has(
        &report,
        &["finished: T001 Parse (by one (mcp:robot), approved by user, 1 check passed, merged)"],
    );
    assert_eq!(report.matches("T001").count(), 1, "{report}");
}

#[test]
fn a_small_fix_takes_two_calls_one_decision_and_one_file() {
    let repo = project();
    repo.branch("one", "main");
    let mut agent = repo.agent_in("one");
    assert_eq!(agent.call("start_work", json!({ "title": "Mend a typo" }))["status"], "work");
    repo.set_line("one", "a.rs", 5, "five");
    assert_eq!(agent.refusal("submit_work", json!({}))["code"], "uncommitted_changes");
    let around = agent.refusal("advance_item", json!({ "itemId": "I001", "trigger": "complete" }));
    assert_eq!(around["code"], "gate_required");
    repo.commit_all("one");
    assert_eq!(agent.call("submit_work", json!({ "evidence": "Read it." }))["status"], "review");
    repo.as_user("main", &["approve", "I001"]);
    assert_eq!(repo.git_in("main", "status --porcelain --untracked-files=all").lines().count(), 1);
    assert_eq!(repo.metadata("I001")["role"], "terminal");
    assert_eq!(repo.objection("one", "main"), "");
}

#[test]
fn what_an_agent_tries_first_works_or_says_what_to_do() {
    let repo = project();
    let mut agent = repo.agent_in("main");
    assert_has(&agent.call("start_work", json!({}))["message"], &["no work yet", "`title`"]);
    agent.call("start_work", json!({ "title": "Mend" }));
    assert_eq!(
        agent.call("advance_agent_state", json!({ "name": "I001", "to": "blocked" }))["status"],
        "blocked"
    );
    agent.call("start_work", json!({ "name": "I001" }));
    repo.write("main/forgotten.rs", "");
    let submitted = agent.call("submit_work", json!({ "evidence": ["It builds", "- It runs"] }));
    assert_has(&submitted["warnings"], &["Untracked files (1)"]);
    assert_has(repo.read("I001"), &["- It builds\n- It runs\n"]);
}

#[test]
fn the_core_tools_fit_in_eight_kilobytes_and_the_others_still_answer() {
    let repo = project();
    assert_has(repo.read("main/.mcp.json"), &["--tools", "core"]);
    let mut agent = Agent::start_command(&mut repo.command_in("main", &["mcp", "--tools", "core"]));
    let listed = agent.request("tools/list", json!({}));
    let names = column(&listed["tools"], "name");
    assert!(names.len() == 10 && listed.to_string().len() < 8000, "{}", listed.to_string().len());
    let all = repo.agent_in("main").request("tools/list", json!({}));
    let prompts = ["plan", "next_task"].map(|name| agent.request("prompts/get", json!({ "name": name })));
    let told = format!("{listed} {} {prompts:?}", repo.read("main/AGENTS.md"));
    for other in column(&all["tools"], "name").into_iter().filter(|name| !names.contains(name)) {
        assert!(!told.contains(other), "{other}");
    }
    for spelling in ["itemId", "workflow_id", "depends_on", "parent_id", "item_type"] {
        assert!(!told.contains(spelling), "{spelling}");
    }
    assert_eq!(agent.call("get_next_item", json!({}))["total"], 0);
}

#[test]
fn a_second_submission_replaces_the_first_and_is_no_rejection() {
    let repo = one_task();
    let mut agent = repo.agent_in("one");
    agent.call("start_work", json!({}));
    assert_eq!(
        repo.agent_in("one").refusal("submit_work", json!({ "name": "T001" }))["code"],
        "not_claim_holder"
    );
    do_and_submit(&repo, &mut agent, "one", "five");
    do_and_submit(&repo, &mut agent, "one", "five again");
    let review = repo.json_in("main", &["review", "T001", "--json"]);
    assert_eq!(review["code"]["commit"], repo.git_in("one", "rev-parse HEAD"));
    assert_eq!((&review["rejection"], &review["resubmitted"]), (&Value::Null, &Value::Null));
    agent.call("reject_agent_gate", json!({ "name": "T001", "reason": "Not yet" }));
    assert_eq!(repo.json_in("main", &["log", "--json"])["rejected"], json!([]));
}

#[test]
fn rework_is_kept_for_its_worktree_for_an_hour_and_whoever_takes_it_gets_the_branch() {
    for is_named in [true, false] {
        let repo = one_task();
        repo.branch("two", "main");
        let (mut first, mut second) = (repo.agent_in("one"), repo.agent_in("two"));
        first.call("start_work", json!({}));
        do_and_submit(&repo, &mut first, "one", "five");
        repo.as_user("main", &["reject", "T001", "--remark", "a.rs:5: Spell it out"]);
        assert_has(&second.call("start_work", json!({}))["message"], &["kept for the worktree `one`"]);
        assert_eq!(second.call("wait_for_work", json!({ "timeoutSeconds": 0 }))["reason"], "timeout");
        assert_has(&first.call("start_work", json!({}))["rejection"], &["Spell it out"]);
        do_and_submit(&repo, &mut first, "one", "five, spelled");
        repo.as_user("main", &["reject", "T001"]);
        if !is_named {
            let at = format!("\"at\": {}", repo.last_event("T001")["at"]);
            repo.replace("T001", &at, "\"at\": \"2020-01-01T00:00:00.000Z\"");
            std::fs::remove_dir_all(repo.root.join("main/.git/agent-notes")).unwrap();
        }
        let earlier =
            second.call("start_work", json!({ "name": is_named.then_some("T001") }))["earlierWork"].clone();
        assert_eq!([&earlier["branch"], &earlier["commit"]], ["one", &repo.git_in("one", "rev-parse HEAD")]);
        assert_has(&earlier["message"], &["git merge"]);
    }
}

#[test]
fn a_claim_lasts_while_its_server_runs_and_no_longer() {
    let repo = one_task();
    let mut agent = repo.agent_in("one");
    let until = agent.call("start_work", json!({}))["claimExpiresAt"].clone();
    let events = repo.blocks("T001").len();
    repo.replace("T001", until.as_str().unwrap(), "2020-01-01T00:00:00.000Z");
    let mut other = repo.agent_in("main");
    assert_eq!(other.call("start_work", json!({}))["id"], Value::Null);
    assert_eq!(repo.blocks("T001").len(), events);
    agent.close_input();
    assert_eq!(other.call("wait_for_work", json!({}))["reason"], "work");
    assert_eq!(repo.inbox("main", "ready"), ["T001"]);
}

#[test]
fn eight_agents_start_no_task_twice_and_a_killed_one_leaves_its_branch() {
    let repo = approved((0..50).map(|_| json!({ "title": "Work" })).collect());
    let mut killed = repo.agent_in("one");
    let orphan = killed.call("start_work", json!({}))["id"].clone();
    repo.commit_line("one", "a.rs", 5, "half done");
    drop(killed);
    let folders: Vec<_> = (0..8).map(|number| format!("agent{number}")).collect();
    folders.iter().for_each(|folder| repo.branch(folder, "main"));
    let work = |folder: &str| {
        let (mut agent, mut started) = (repo.agent_in(folder), Vec::new());
        loop {
            let reply = agent.call("start_work", json!({}));
            if reply["id"].is_null() {
                return started;
            }
            assert_eq!(agent.call("submit_work", json!({ "evidence": "Done." }))["id"], reply["id"]);
            started.push(reply);
        }
    };
    let started: Vec<_> = std::thread::scope(|scope| {
        let agents: Vec<_> = folders.iter().map(|folder| scope.spawn(|| work(folder))).collect();
        agents.into_iter().flat_map(|agent| agent.join().unwrap()).collect()
    });
    let ids: BTreeSet<_> = started.iter().map(|reply| reply["id"].to_string()).collect();
    assert_eq!((started.len(), ids.len(), repo.inbox("main", "waiting").len()), (50, 50, 50));
    let taken_over: Vec<_> = started.iter().filter(|reply| !reply["earlierWork"].is_null()).collect();
    assert_eq!((taken_over.len(), &taken_over[0]["id"]), (1, &orphan));
    assert_eq!(taken_over[0]["earlierWork"]["commit"], repo.git_in("one", "rev-parse HEAD"));
}

#[test]
fn one_decision_closes_a_workflow_that_needs_signatures() {
    let repo = Repo::signed("shared");
    let mut agent = repo.agent_in("main");
    agent.plan("manual", 1);
    agent.call("revise_plan", json!({ "name": "WF001", "submit": true }));
    repo.as_user("main", &["approve", "WF001"]);
    agent.call("submit_work", json!({ "name": "T001", "evidence": "Done." }));
    repo.as_user("main", &["approve", "T001"]);
    repo.as_user("main", &["close", "WF001"]);
    assert_eq!(repo.metadata("WF001")["status"], "done");
    assert_has(repo.run_in("main", &["check"]).stdout, &["0 errors, 0 warnings"]);
}
