use serde_json::json;

use crate::engine::{Conditions, Unmet};
use crate::model::schema::RequiredSections;
use crate::model::{Actor, Gates, Kind, Mode, Move, Policy, Status};

pub fn at(kind: Kind, status: &str, mode: Mode) -> Conditions {
    let policy = Policy::new(Some(mode), Gates::default());
    Conditions {
        kind,
        status: kind.status(status).ok_or(status.into()),
        policy,
        unmet: vec![],
        plan_passed: true,
        workflow_end: None,
        contradiction: None,
        hold: None,
        unpassed_checks: None,
        has_change: false,
        has_foreign_change: false,
        sections: RequiredSections::default(),
        previous_role: None,
        claim: None,
        taken_elsewhere: None,
        contention: None,
        waits_to_be_closed: false,
        stale: false,
    }
}

fn outcome(conditions: &Conditions, request: Move, actor: Actor) -> String {
    match conditions.decide(&request, &actor) {
        Ok(decision) => decision.to.name().into(),
        Err(refusal) => json!(refusal.code).as_str().unwrap().into(),
    }
}

pub fn advance(conditions: &Conditions, to: &str) -> String {
    outcome(conditions, Move::parse_advance(to), Actor::User)
}

fn agent() -> Actor {
    Actor::agent("cli")
}

#[test]
fn refusals_come_in_a_fixed_order() {
    let worst = |kind, status| Conditions {
        unmet: vec![Unmet { id: "T0".into(), status: "todo".into(), by_fault: false }],
        stale: true,
        ..at(kind, status, Mode::Manual)
    };
    assert_eq!(advance(&worst(Kind::Runs, "empty"), "done"), "ungoverned");
    assert_eq!(advance(&worst(Kind::Task, "draft"), "done"), "unknown_status");
    assert_eq!(advance(&worst(Kind::Task, "done"), "todo"), "terminal");
    assert_eq!(advance(&worst(Kind::Task, "review"), "verified"), "awaiting_approval");
    assert_eq!(advance(&worst(Kind::Task, "review"), "cancelled"), "invalid_transition");
    assert_eq!(advance(&worst(Kind::Task, "running"), "verified"), "stale");
    assert_eq!(
        advance(&Conditions { stale: false, ..worst(Kind::Task, "running") }, "verified"),
        "gate_required"
    );
    assert_eq!(
        advance(&Conditions { stale: false, ..worst(Kind::Task, "todo") }, "ready"),
        "dependencies_unmet"
    );
}

#[test]
fn each_shortcut_is_shut_by_exactly_the_modes_that_require_its_gate() {
    use Mode::*;
    let shortcuts: &[(Kind, &str, &str, &[Mode])] = &[
        (Kind::Workflow, "draft", "ready", &[Plan, Manual]),
        (Kind::Workflow, "blocked", "ready", &[Plan, Manual]),
        (Kind::Workflow, "blocked", "running", &[Plan, Manual]),
        (Kind::Workflow, "failed", "ready", &[Plan, Manual]),
        (Kind::Workflow, "running", "awaiting_output_approval", &[Review, Manual]),
        (Kind::Workflow, "running", "done", &[Review, Release, Manual]),
        (Kind::Task, "running", "verified", &[Review, Manual]),
        (Kind::Run, "queued", "running", &[Action, Manual]),
    ];
    for (kind, from, to, shut) in shortcuts {
        for mode in Mode::ALL {
            let expected = if shut.contains(mode) { "gate_required" } else { to };
            assert_eq!(advance(&at(*kind, from, *mode), to), expected, "{kind} {from} {to} {mode}");
        }
    }
}

#[test]
fn only_the_user_approves_a_required_gate() {
    let required = at(Kind::Run, "needs_approval", Mode::Action);
    assert_eq!(outcome(&required, Move::Approve, agent()), "user_approval_required");
    assert_eq!(outcome(&required, Move::Approve, Actor::User), "running");
    assert_eq!(outcome(&required, Move::Reject, agent()), "cancelled");
    assert_eq!(outcome(&at(Kind::Run, "needs_approval", Mode::Plan), Move::Approve, agent()), "running");
    assert_eq!(outcome(&at(Kind::Run, "queued", Mode::Plan), Move::Reject, agent()), "not_gate_state");
}

#[test]
fn only_the_user_starts_work_before_the_plan_has_passed() {
    let early = |mode| Conditions { plan_passed: false, ..at(Kind::Task, "claimed", mode) };
    let start = || Move::to(Status::Running);
    assert_eq!(outcome(&early(Mode::Plan), start(), agent()), "gate_required");
    assert_eq!(outcome(&early(Mode::Plan), start(), Actor::User), "running");
    assert_eq!(outcome(&early(Mode::Review), start(), agent()), "running");
}
