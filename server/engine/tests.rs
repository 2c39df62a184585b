//! The engine's main rules, on whole groups. `moves` and `items` test single decisions beside themselves.

use std::path::Path;

use jiff::Timestamp;

use super::archive::require_archivable;
use super::cascade::cascade;
use super::cycles::{Link, cycles};
use super::direct_edit::{Forbidden, Version, forbidden};
use super::free_work::free_work;
use super::{Cause, Group, Tray};
use crate::index::{Index, NoteFile};
use crate::model::{Actor, Move, Status, Trigger};
use crate::note::Document;
use crate::testing::Fixture;

const CLAIMED: &str = r#""owner": "other", "claimExpiresAt": "2099-01-01T00:00:00Z""#;

fn index(source: &str) -> Index {
    Fixture::parse(source).files.select().index
}

fn note<'a>(index: &'a Index, id: &str) -> (Group<'a>, &'a NoteFile) {
    let path: &Path = &index.files().find(|file| file.id() == id).unwrap().path;
    index.find(path).unwrap()
}

fn free(source: &str) -> String {
    let index = index(source);
    index.groups().flat_map(|group| free_work(&group, Timestamp::now())).map(NoteFile::id).collect()
}

#[test]
fn work_is_free_once_its_dependencies_are_finished_by_their_logs() {
    let plan = |first: &str| format!("@workflow W draft\n{first}\n@task B todo \"dependsOn\": [\"A\"]");
    assert_eq!(free(&plan("@task A todo")), "A");
    assert_eq!(free(&plan("@task A verified\n@log ready claimed running verified")), "B");
    assert_eq!(free(&plan("@task A verified\n@log ready")), "");
}

#[test]
fn work_is_not_free_before_its_plan_is_approved() {
    let plan = |workflow: &str, log: &str| {
        free(&format!("@workflow W {workflow} \"approvalMode\": \"plan\"\n@log {log}\n@task A todo"))
    };
    assert_eq!(plan("awaiting_plan_approval", "awaiting_plan_approval"), "");
    assert_eq!(plan("ready", "awaiting_plan_approval ready"), "A");
}

#[test]
fn what_could_not_be_claimed_or_started_is_not_free() {
    assert_eq!(free("@item A queue"), "A");
    assert_eq!(free(&format!("@item A queue {CLAIMED}")), "");
    assert_eq!(free("@item A queue\n<!-- later"), "");
    assert_eq!(free("@item A queue\n<!-- later -->"), "A");
    assert_eq!(free("@item A queue\n=== item-A-again.md\n@item A queue"), "");
    assert_eq!(free("@item A queue\n=== .agent-notes.yaml\nwork_item_schemas: 5"), "");
}

#[test]
fn a_claim_that_has_run_out_frees_work_under_way() {
    let running =
        |claim: &str| format!("@workflow W draft\n@task A running {claim}\n@log ready claimed running");
    assert_eq!(free(&running(CLAIMED)), "");
    assert_eq!(free(&running(&CLAIMED.replace("2099", "2001"))), "A");
}

#[test]
fn a_parent_waits_for_its_children_unless_they_wait_for_it() {
    assert_eq!(free("@item P queue\n@item C queue \"parentId\": \"P\""), "C");
    assert_eq!(free("@item P queue\n@item C queue \"parentId\": \"P\", \"dependsOn\": [\"P\"]"), "P");
}

#[test]
fn the_inbox_sorts_notes_into_waiting_ready_and_stuck() {
    let index = index(
        r#"@workflow W draft "approvalMode": "review"
        @task A review
        @log ready claimed running review
        @task B todo
        @task C todo "dependsOn": ["D"]
        @task D todo "dependsOn": ["C"]
        @task E todo "dependsOn": ["B"]"#,
    );
    let (group, _) = note(&index, "W");
    let inbox: Vec<_> =
        group.inbox(Timestamp::now()).into_iter().map(|(tray, file)| (file.id(), tray)).collect();
    assert_eq!(inbox, [("A", Tray::Waiting), ("B", Tray::Ready), ("C", Tray::Stuck), ("D", Tray::Stuck)]);
    assert_eq!(cycles(&group, Link::Dependency), [[2, 3]]);
}

#[test]
fn a_log_vouches_only_for_a_status_that_it_reached_through_the_gates() {
    let vouches = |log: &str| {
        let index =
            index(&format!("@workflow W draft \"approvalMode\": \"review\"\n@task A verified\n{log}"));
        let (group, file) = note(&index, "A");
        group.vouches_for(file)
    };
    let submitted = "@log ready claimed running review";
    assert!(vouches(&format!("{submitted} verified")));
    assert!(!vouches(submitted));
    assert!(!vouches(&format!("{submitted}\n@event GateApproved verified cli \"mode\": \"review\"")));
}

#[test]
fn the_last_child_to_end_ends_its_parent() {
    let followers = |sibling: &str| {
        let index = index(&format!(
            "@item P work\n@log work\n@item A terminal \"parentId\": \"P\"\n@log terminal\n{sibling}"
        ));
        let (group, file) = note(&index, "A");
        let before = group.conditions(file, None).unwrap().at(Status::Queue);
        let ended = before.decide(&Move::by(Trigger::Complete), &Actor::User).unwrap();
        let steps = cascade(&group, "A", Cause::Moved(ended), &Actor::User, Timestamp::now(), None).steps;
        steps.iter().map(|(parent, step)| format!("{} {}", parent.id(), step.to)).collect::<String>()
    };
    assert_eq!(followers(""), "P terminal");
    assert_eq!(followers("@item B queue \"parentId\": \"P\""), "");
}

#[test]
fn only_finished_work_can_be_archived() {
    let index = index("@item A terminal\n@log terminal\n@item B queue\n@item C terminal\n@log work");
    let can = |id| {
        let (group, file) = note(&index, id);
        require_archivable(&group, file).is_ok()
    };
    assert_eq!(["A", "B", "C"].map(can), [true, false, false]);
}

#[test]
fn mending_a_note_brings_out_only_a_status_that_it_had() {
    let files =
        Fixture::parse("=== task-A-a.md\n@task A todo\nThe old mixer was abandoned, and is done for.").files;
    let whole = files.text("task-A-a.md");
    let broken = whole.replace("\"todo\"", "\"todo\" oops");
    let mend = |after: &str| {
        let [before, after] =
            [&broken, after].map(|text| Version::of(&Document::read("task-A-a.md", text).unwrap()));
        forbidden(Some(&before), Some(&after))
    };
    assert_eq!(mend(whole), None);
    assert_eq!(mend(&whole.replace("\"todo\"", "\"done\"")), Some(Forbidden::Status));
}
