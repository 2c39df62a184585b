//! `ask_user` and `answer`.

use crate::support::*;

fn asked(vault: &Vault) -> Agent {
    let mut agent = Agent::start(vault);
    agent.plan("review", 2);
    agent.call("start_work", json!({}));
    agent.call("ask_user", json!({ "question": "Round <b>up</b>?\n```", "options": ["Up, always", "Down"] }));
    agent
}

#[test]
fn a_question_waits_in_the_inbox_and_its_answer_ends_the_wait() {
    for vault in FORMS.map(Vault::of_form) {
        let mut agent = asked(&vault);
        let card = vault.json(&["inbox", "--json"])["waiting"][0].clone();
        assert_eq!(
            [&card["gate"], &card["status"], &card["question"]["text"]],
            ["question", "running", "Round <b>up</b>?\n```"]
        );
        assert_has(vault.ok(&["inbox"]), &["Round <b>up</b>?", "- Up, always"]);
        assert_has(vault.ok(&["review", "T001"]), &["Round <b>up</b>?", "agent-notes answer"]);
        assert_eq!(
            agent.call("wait_for_work", json!({ "name": "T001", "timeoutSeconds": 0 }))["reason"],
            "timeout"
        );

        agent.post(1, "wait_for_work", json!({ "name": "T001" }));
        let mut editor = Editor::start(&vault);
        editor.open("T001");
        editor.choose("T001", "Answer: Down");
        editor.save();
        let waited = agent.receive()["structuredContent"].clone();
        assert_eq!([&waited["reason"], &waited["answer"], &waited["answeredBy"]], ["answer", "Down", "user"]);
        assert_eq!(agent.call("wait_for_work", json!({})), waited);
        assert_eq!(
            column(&agent.call("start_work", json!({ "name": "T001" }))["answers"], "answer"),
            ["Down"]
        );
        assert_eq!(
            agent.refusal("advance_agent_state", json!({ "name": "T001", "to": "verified" }))["code"],
            "gate_required"
        );
        assert_eq!(vault.faults(), CLEAN);
    }
}

#[test]
fn a_wrong_question_or_answer_writes_nothing() {
    let vault = Vault::empty();
    let mut agent = asked(&vault);
    let before = vault.blocks("T001");
    let again = json!({ "question": "Round <b>up</b>?\n```", "options": ["Up, always", "Down"] });
    assert_eq!(agent.call("ask_user", again)["replayed"], true);
    assert_eq!(agent.refusal("ask_user", json!({ "question": "And?" }))["code"], "awaiting_approval");
    assert_eq!(
        agent.refusal("ask_user", json!({ "name": "T002", "question": " " }))["code"],
        "invalid_argument"
    );
    let mut other = Agent::start(&vault);
    assert_eq!(
        other.refusal("ask_user", json!({ "name": "T001", "question": "Mine?" }))["code"],
        "not_claim_holder"
    );
    assert_eq!(other.refusal("ask_user", json!({ "question": "Mine?" }))["code"], "not_found");
    let forged = json!({ "name": "T001", "event_type": "QuestionAnswered", "details": { "gate": "question", "answer": "Up" } });
    assert_eq!(agent.refusal("append_agent_event", forged)["code"], "invalid_argument");
    assert_has(vault.run(&["answer", "T002", "Up"]).stderr, &["not_gate_state", "no open question"]);
    assert_has(vault.run(&["answer", "T001", " "]).stderr, &["empty"]);
    assert_eq!(vault.blocks("T001"), before);

    vault.ok(&["answer", "T001", "Up"]);
    assert_eq!(vault.run(&["answer", "T001", "Down"]).code, 1);
    assert_eq!(agent.call("wait_for_work", json!({ "name": "T001" }))["answeredBy"], "cli");
}

#[test]
fn work_with_a_question_is_not_offered_until_the_answer_and_a_submission_ends_the_question() {
    let vault = Vault::empty();
    drop(asked(&vault));
    let mut next = Agent::start(&vault);
    assert_eq!(next.call("start_work", json!({}))["id"], "T002");
    next.call("ask_user", json!({ "question": "Which?" }));
    next.call("submit_work", json!({ "evidence": "Found out." }));
    assert_eq!(column(&vault.json(&["inbox", "--json"])["waiting"], "gate"), ["question", "review"]);
    assert_eq!(
        next.refusal("ask_user", json!({ "name": "T002", "question": "Well?" }))["code"],
        "invalid_transition"
    );
    vault.ok(&["answer", "T001", "Up"]);
    assert_eq!(next.call("start_work", json!({}))["answers"][0]["answer"], "Up");
}

#[test]
fn blocked_work_shows_its_reason_and_is_no_decision() {
    let vault = Vault::empty();
    let mut agent = Agent::start(&vault);
    agent.plan("review", 1);
    agent.call("start_work", json!({}));
    agent.call(
        "advance_agent_state",
        json!({ "name": "T001", "to": "blocked", "summary": "The API is down" }),
    );
    assert_has(vault.ok(&["inbox"]), &["Stuck (1)", "Reason: The API is down"]);
    assert_eq!(agent.call("wait_for_work", json!({ "name": "T001" }))["decided"], false);
    assert_eq!(agent.call("start_work", json!({ "name": "T001" }))["status"], "running");
}
