use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Merged, merge, merge_branches, with_state_of};
use crate::note::{Change, Document, Draft, Event, Form, Key, Note, Pointer, new_note};
use crate::testing::seeded;

const NAME: &str = "wf-W-plan.md";
const FORMS: [Form; 2] = [Form::Markdown, Form::Html];

fn workflow(form: Form) -> String {
    let entry =
        |id: &str| json!({ "id": id, "title": format!("Task {id}"), "dependsOn": [], "status": "todo" });
    let fields = json!({
        "notedAgent": true, "type": "workflow", "id": "W", "title": "A < B", "status": "draft",
        "updatedAt": time(0), "tasks": [entry("A"), entry("B"), entry("C")],
    });
    let sections = [("Goal", "first"), ("Scope", "second"), ("Risks", "third")];
    moved(&new_note("W Plan", &sections, &fields, form, &Default::default()), "ready", 1)
}

fn time(second: usize) -> String {
    format!("2026-01-01T00:{:02}:{:02}.000Z", second / 60, second % 60)
}

fn changed(text: &str, changes: &[Change]) -> String {
    Draft::new(&Document::read(NAME, text).unwrap(), changes).unwrap().text
}

fn logged(text: &str, kind: &str, status: Option<&str>, second: usize) -> String {
    let status = status.map(str::to_owned);
    let event =
        Event { kind: kind.into(), actor: "cli".into(), at: time(second), status, ..Event::default() };
    changed(text, &[Change::set(Key::UpdatedAt, time(second)), Change::Log(event)])
}

fn moved(text: &str, to: &str, second: usize) -> String {
    logged(&changed(text, &[Change::set(Key::Status, to)]), "WorkflowStatusChanged", Some(to), second)
}

fn with_entry(text: &str, id: &str, key: Key, value: impl Into<Value>, second: usize) -> String {
    let set = Change::Set(Pointer { entry: Some(id.into()), key }, value.into());
    changed(text, &[set, Change::set(Key::UpdatedAt, time(second))])
}

fn note(text: &str) -> Note {
    Document::read(NAME, text).unwrap().note()
}

fn times(text: &str) -> Vec<String> {
    Document::read(NAME, text).unwrap().events().into_iter().map(|(_, event)| event.at).collect()
}

#[track_caller]
fn clean(base: &str, ours: &str, theirs: &str) -> String {
    let Merged { text, has_conflicts } = merge(NAME, base, ours, theirs);
    assert!(!has_conflicts && note(&text).is_readable(), "{text}");
    assert_eq!(merge(NAME, base, theirs, ours).text, text);
    text
}

#[test]
fn typing_at_the_end_and_a_move_are_both_kept() {
    for base in FORMS.map(workflow) {
        let merged = clean(&base, &format!("{base}\nMy remark\n"), &moved(&base, "running", 2));
        assert!(merged.contains("My remark"));
        assert_eq!((note(&merged).node.status.as_str(), times(&merged).len()), ("running", 2));
    }
}

#[test]
fn the_mirror_merges_by_task_and_follows_a_rename() {
    for base in FORMS.map(workflow) {
        let ours = with_entry(&base, "A", Key::Id, "FIRST", 3);
        let theirs =
            with_entry(&with_entry(&base, "A", Key::Status, "ready", 2), "B", Key::Status, "blocked", 2);
        let merged = note(&clean(&base, &ours, &theirs));
        let entries: Vec<_> =
            merged.tasks.iter().map(|entry| (entry.id.as_str(), entry.status.as_str())).collect();
        assert_eq!(entries, [("FIRST", "ready"), ("B", "blocked"), ("C", "todo")]);
        assert_eq!(merged.metadata.updated_at, time(3));
    }
}

#[test]
fn tasks_that_both_sides_added_are_kept_unless_they_share_an_id() {
    let base = workflow(Form::Markdown);
    let adding = |id: &str, title: &str| {
        changed(&base, &[Change::Push(Key::Tasks.into(), json!({ "id": id, "title": title }))])
    };
    assert_eq!(note(&clean(&base, &adding("D", "One"), &adding("E", "Two"))).tasks.len(), 5);
    assert!(merge(NAME, &base, &adding("D", "One"), &adding("D", "Two")).has_conflicts);
}

#[test]
fn two_different_moves_conflict_and_keep_both_events() {
    for base in FORMS.map(workflow) {
        let merged = merge(NAME, &base, &moved(&base, "running", 2), &moved(&base, "cancelled", 3));
        assert!(merged.has_conflicts);
        assert_eq!(note(&merged.text).defects[0].code.name(), "merge_conflict");
        assert!(
            [time(2), time(3)].iter().all(|at| merged.text.matches(at.as_str()).count() == 2),
            "{}",
            merged.text
        );
    }
}

#[test]
fn a_move_and_a_round_trip_conflict_but_one_advance_made_twice_does_not() {
    let base = workflow(Form::Markdown);
    let round_trip = moved(&moved(&base, "blocked", 2), "ready", 3);
    assert!(merge(NAME, &base, &round_trip, &moved(&base, "running", 4)).has_conflicts);
    assert_eq!(times(&clean(&base, &moved(&base, "running", 2), &moved(&base, "running", 3))).len(), 3);
}

#[test]
fn two_edits_of_one_passage_conflict_with_nothing_lost() {
    let base = workflow(Form::Markdown);
    let theirs = moved(&base.replace("first", "theirs!"), "running", 2);
    let merged = merge(NAME, &base, &base.replace("first", "ours!"), &theirs);
    assert!(merged.has_conflicts);
    assert!(["ours!", "theirs!", &time(2)].iter().all(|part| merged.text.contains(part)), "{}", merged.text);
}

#[test]
fn the_result_has_our_line_breaks_and_the_layout_of_the_json() {
    let base = workflow(Form::Markdown).replace("\"dependsOn\": []", "\"dependsOn\":  [ ]");
    let ours = format!("\u{feff}{}", with_entry(&base, "A", Key::Status, "ready", 2).replace('\n', "\r\n"));
    let merged = merge(NAME, &base, &ours, &with_entry(&base, "C", Key::Status, "ready", 3)).text;
    assert!(merged.starts_with('\u{feff}') && merged.matches('\n').count() == merged.matches("\r\n").count());
    assert_eq!(merged.matches("\"dependsOn\":  [ ]").count(), 3);
}

#[test]
fn an_undone_move_is_put_back_with_its_status() {
    for before in FORMS.map(workflow) {
        let after = moved(&moved(&before, "running", 2), "blocked", 3);
        let restored = with_state_of(NAME, &before.replace("first", "typed"), &after).unwrap();
        assert_eq!(restored, after.replace("first", "typed"));
    }
}

fn decided(text: &str, kind: &str, status: Option<&str>, details: Value, second: usize) -> String {
    let event = Event {
        kind: kind.into(),
        actor: "user".into(),
        at: time(second),
        status: status.map(str::to_owned),
        node_id: Some("W".into()),
        details: Some(details),
        ..Event::default()
    };
    let mut changes = Vec::from_iter(status.map(|status| Change::set(Key::Status, status)));
    changes.extend([Change::set(Key::UpdatedAt, time(second)), Change::Log(event)]);
    changed(text, &changes)
}

fn values(text: &str) -> Vec<Value> {
    Document::read(NAME, text).unwrap().event_values()
}

/// Whether the branches conflict, which must not depend on who merges.
#[track_caller]
fn branches_conflict(base: &str, ours: &str, theirs: &str) -> bool {
    let [merged, reversed] =
        [(ours, theirs), (theirs, ours)].map(|(a, b)| merge_branches(NAME, base, a, b).unwrap().merged);
    assert_eq!(merged.has_conflicts, reversed.has_conflicts);
    assert_eq!(merged.has_conflicts, !note(&merged.text).is_readable(), "{}", merged.text);
    merged.has_conflicts
}

#[test]
fn a_withdrawal_is_a_move_and_two_decisions_conflict() {
    for start in FORMS.map(workflow) {
        let change = |text: &str, kind, second| decided(text, kind, None, json!({ "covers": [] }), second);
        let base = change(&start, "ChangeApproved", 2);
        let withdrawn = change(&base, "DecisionWithdrawn", 3);
        assert!(branches_conflict(&base, &withdrawn, &moved(&base, "running", 4)));
        assert!(branches_conflict(&base, &withdrawn, &change(&base, "ChangeApproved", 4)));
        assert!(branches_conflict(&start, &base, &change(&start, "ChangeRejected", 3)));
        assert!(!branches_conflict(&start, &base, &moved(&start, "running", 3)));
        assert!(!branches_conflict(&base, &withdrawn, &logged(&base, "Remark", None, 4)));
    }
}

#[test]
fn an_approval_without_fingerprints_conflicts_with_a_change_of_what_it_approved() {
    for start in FORMS.map(workflow) {
        let base = moved(&start, "awaiting_plan_approval", 2);
        let approved = |details| decided(&base, "GateApproved", Some("ready"), details, 3);
        let (bare, bound) = (approved(json!({})), approved(json!({ "covers": [] })));
        for other in [
            base.replace("first", "another goal"),
            base.replace("third", "another risk"),
            with_entry(&base, "A", Key::Title, "Another task", 4),
            changed(&base, &[Change::Push(Key::Tasks.into(), json!({ "id": "D", "status": "todo" }))]),
            changed(&base, &[Change::set(Key::ApprovalMode, "autonomous")]),
        ] {
            assert!(branches_conflict(&base, &bare, &other), "{other}");
            assert!(!branches_conflict(&base, &bound, &other), "{other}");
        }
        assert!(!branches_conflict(&base, &bare, &with_entry(&base, "A", Key::Status, "ready", 4)));
    }
}

#[test]
fn a_new_id_conflicts_with_a_decision_under_the_old_one() {
    let base = workflow(Form::Markdown);
    let rejected = decided(&base, "ChangeRejected", None, json!({}), 2);
    assert!(branches_conflict(&base, &rejected, &changed(&base, &[Change::set(Key::Id, "X")])));
}

#[test]
fn two_edits_of_one_event_are_not_blended() {
    let details = json!({ "a": "one", "b": 0, "c": 0, "d": "two" });
    let base = decided(&workflow(Form::Markdown), "ChangeApproved", None, details, 2);
    assert!(branches_conflict(&base, &base.replace("\"one\"", "1"), &base.replace("\"two\"", "2")));
}

#[test]
fn events_that_differ_in_a_key_of_another_tool_are_both_kept() {
    let base = workflow(Form::Markdown);
    let with_key = |key: &str| {
        logged(&base, "Remark", None, 2).replace("\"Remark\",", &format!("\"Remark\", \"{key}\": 1,"))
    };
    assert_eq!(times(&clean(&base, &with_key("x"), &with_key("y"))).len(), 3);
}

#[derive(Debug, Clone)]
enum Step {
    Remark,
    Move(&'static str),
    Entry(&'static str, &'static str),
    Type(&'static str),
    CutLog,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use proptest::sample::select;
    let step = prop_oneof![
        3 => Just(Step::Remark),
        1 => select(&["running", "blocked"][..]).prop_map(Step::Move),
        3 => (select(&["A", "B", "C"][..]), select(&["ready", "blocked"][..])).prop_map(|(id, to)| Step::Entry(id, to)),
        3 => select(&["first", "second", "third"][..]).prop_map(Step::Type),
        1 => Just(Step::CutLog),
    ];
    prop::collection::vec(step, 0..5)
}

/// The text after the steps, and the words and times that a merge must keep.
fn walk(base: &str, steps: &[Step], side: usize) -> (String, Vec<String>) {
    let (mut text, mut kept) = (base.to_owned(), Vec::new());
    for (turn, step) in steps.iter().enumerate() {
        let second = 2 + 2 * turn + side;
        let word = format!("typed{second}x");
        text = match step {
            Step::Remark => logged(&text, "Remark", None, second),
            Step::Move(to) => moved(&text, to, second),
            Step::Entry(id, to) => with_entry(&text, id, Key::Status, *to, second),
            Step::Type(place) => text.replacen(place, &format!("{place} {word}"), 1),
            Step::CutLog if turn == 0 => text[..text.find("\n---").or(text.find("<hr>")).unwrap()].to_owned(),
            Step::CutLog => text,
        };
        match step {
            Step::Remark | Step::Move(_) => kept.push(format!("\"at\": \"{}\"", time(second))),
            Step::Type(_) => kept.push(word),
            _ => {}
        }
    }
    (text, kept)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_merge_loses_nothing_and_is_the_same_from_either_side(is_html: bool, ours in steps(), theirs in steps()) {
        let base = workflow(FORMS[usize::from(is_html)]);
        let ((ours, our_parts), (theirs, their_parts)) = (walk(&base, &ours, 0), walk(&base, &theirs, 1));
        let merged = merge(NAME, &base, &ours, &theirs);
        let first_event = format!("\"at\": \"{}\"", time(1));
        for part in our_parts.iter().chain(&their_parts).chain([&first_event]) {
            prop_assert_eq!(merged.text.matches(part.as_str()).count(), 1, "{} in {}", part, merged.text);
        }
        // Between branches, two statuses of one task in the mirror are no conflict.
        if !merged.has_conflicts {
            prop_assert_eq!(&merge_branches(NAME, &base, &ours, &theirs).unwrap().merged, &merged);
        }
        let reversed = merge(NAME, &base, &theirs, &ours);
        prop_assert_eq!(merged.has_conflicts, reversed.has_conflicts);
        if !merged.has_conflicts {
            prop_assert!(note(&merged.text).is_readable() && times(&merged.text).is_sorted());
            prop_assert_eq!(merged.text, reversed.text);
        }
    }

    /// Three branches log events and are merged into a fourth, again and again.
    #[test]
    fn branches_that_keep_merging_keep_each_event_once_and_in_its_order(
        is_html: bool,
        turns in prop::collection::vec((0..3usize, any::<bool>()), 0..14),
    ) {
        let start = workflow(FORMS[usize::from(is_html)]);
        let mut main = start.clone();
        let mut branches = [(); 3].map(|()| (start.clone(), start.clone()));
        for (turn, (branch, merges)) in turns.into_iter().enumerate() {
            let (base, own) = &mut branches[branch];
            if !merges {
                *own = decided(own, "Remark", None, json!({ "text": "<é> & \"```\"\r\n", "n": 0.1 }), 2 + turn);
                continue;
            }
            let merged = merge_branches(NAME, base, &main, own).unwrap().merged;
            prop_assert!(!merged.has_conflicts, "{}", merged.text);
            prop_assert_eq!(&merge_branches(NAME, base, own, &main).unwrap().merged, &merged);
            let events = values(&merged.text);
            for side in [values(&main), values(own)] {
                prop_assert!(events.iter().filter(|event| side.contains(event)).eq(&side), "{}", merged.text);
            }
            prop_assert_eq!(events.len(), values(&main).len() + values(own).len() - values(base).len());
            // Only every other merge goes both ways, so that a branch can fall behind.
            if turn % 2 == 0 {
                own.clone_from(&merged.text);
            }
            base.clone_from(own);
            main = merged.text;
        }
    }
}
