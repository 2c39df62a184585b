//! No fix that is offered makes a vault worse.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::model::{Code, EventKind, Kind, Mode, Reason, Severity};
use crate::note::{Change, Draft, Event, Key, Note, Pointer};
use crate::testing::{Fixture, Texts, seeded};

const VAULT: &str = r#"
    === .agent-notes.yaml
    note_schemas: {bug: [{key: steps, role: queue, required: true}]}
    @workflow WF1 running "approvalMode": "manual", "files": {"runs": "runs-WF1.md"}
    @log awaiting_plan_approval ready running
    @runs WF1 open
    @run R1 queued "workflowId": "WF1"
    @task T1 done "workflowId": "WF1"
    @log ready claimed running review verified done
    @task T2 review "workflowId": "WF1", "dependsOn": ["T1"]
    @log ready claimed running review
    @task T3 running "workflowId": "WF1", "dependsOn": ["T1"], "parentId": "T2"
    @log ready claimed running
    @task T4 todo "workflowId": "WF1", "dependsOn": ["T2", "T3"]
    @item I1 work
    @log work
    @item I2 terminal "parentId": "I1"
    @log work terminal
    @item I3 queue "parentId": "I1", "dependsOn": ["I2"], "itemType": "bug"
"#;

const IDS: &[&str] = &["T1", "T2", "T3", "T4", "T11", "T33", "T44", "I1", "I3", "I11", "I33"];

/// Slips in the text, each as what was there and what is there now.
const SLIPS: &[(&str, &str)] = &[
    ("}\n```", ",}\n```"),
    ("\"]", "\",]"),
    ("{}}", "{,},}"),
    ("dependsOn", "depends_on"),
    ("parentId", "parentID"),
    ("notedAgent", "notedagent"),
    ("approvalMode", "approval_mode"),
    ("\"status\"", "\"Status\""),
    ("\"manual\"", "\"manul\""),
    ("\"task\"", "\"tsak\""),
    ("\"item\"", "\"itme\""),
    ("true", "\"true\""),
    ("[\"T1\"]", "\"T1\""),
    ("\"user\"", "\"cli\""),
    ("\"WF1\"", "\"WF11\""),
    (".md\"", "-old.md\""),
];

#[derive(Debug, Clone)]
enum Damage {
    Delete,
    Copy,
    MoveToFolder,
    Commas,
    Slip(&'static str, &'static str),
    /// Types a status in the note, in a mirror entry, or in the log, perhaps with a letter too many.
    Status {
        status: Index,
        typo: bool,
    },
    EntryStatus {
        entry: Index,
        status: Index,
        typo: bool,
    },
    Event {
        status: Index,
        kind: Option<EventKind>,
        actor: &'static str,
        is_applied: bool,
    },
    Link {
        entry: Option<Index>,
        key: Key,
        id: &'static str,
    },
    RemoveEntry(Index),
    RepeatEntry(Index),
    Mode(Mode),
}

fn damage() -> impl Strategy<Value = Damage> {
    let typo = || prop::bool::weighted(0.3);
    let kind = select(&[None, None, Some(EventKind::GateApproved), Some(EventKind::StateRepaired)][..]);
    prop_oneof![
        3 => select(&[Damage::Delete, Damage::Copy, Damage::MoveToFolder, Damage::Commas][..]),
        4 => select(SLIPS).prop_map(|(old, new)| Damage::Slip(old, new)),
        4 => (any::<Index>(), typo()).prop_map(|(status, typo)| Damage::Status { status, typo }),
        1 => (any::<[Index; 2]>(), typo()).prop_map(|([entry, status], typo)| Damage::EntryStatus { entry, status, typo }),
        4 => (any::<Index>(), kind, select(&["user", "cli"][..]), any::<bool>())
            .prop_map(|(status, kind, actor, is_applied)| Damage::Event { status, kind, actor, is_applied }),
        4 => (any::<Option<Index>>(), select(&[Key::DependsOn, Key::ParentId][..]), select(IDS))
            .prop_map(|(entry, key, id)| Damage::Link { entry, key, id }),
        1 => any::<Index>().prop_map(Damage::RemoveEntry),
        1 => any::<Index>().prop_map(Damage::RepeatEntry),
        1 => select(Mode::ALL).prop_map(Damage::Mode),
    ]
}

impl Damage {
    /// Damages the first note that it can, counting from the chosen one.
    fn apply(&self, files: &Texts, first: Index) -> Texts {
        let mut paths: Vec<_> = files.0.keys().filter(|path| path.ends_with(".md")).collect();
        let first = first.index(paths.len());
        paths.rotate_left(first);
        let mut damaged = paths.into_iter().filter_map(|path| self.apply_to(files, path));
        damaged.find(|damaged| damaged != files).unwrap_or_else(|| files.clone())
    }

    fn apply_to(&self, files: &Texts, path: &str) -> Option<Texts> {
        let mut damaged = files.clone();
        let text = damaged.0.remove(path)?;
        match self {
            Damage::Delete => {}
            Damage::Copy => {
                damaged.0.extend([(path.replace(".md", "-copy.md"), text.clone()), (path.into(), text)])
            }
            Damage::MoveToFolder => damaged.0.extend([(format!("later/{path}"), text)]),
            Damage::Slip(old, new) => damaged.0.extend([(path.into(), text.replacen(old, new, 1))]),
            Damage::Commas => damaged.0.extend([(path.into(), text.replace('}', ",}"))]),
            _ => {
                let document = files.document(path)?;
                let draft = Draft::new(&document, &self.changes(&document.note())?)?;
                damaged.0.insert(path.into(), draft.text);
            }
        }
        Some(damaged)
    }

    fn changes(&self, note: &Note) -> Option<Vec<Change>> {
        let kind = note.kind.filter(|kind| kind.first().is_some())?;
        let name = |kind: Kind, status: &Index, typo: bool| {
            let statuses: Vec<_> = kind.statuses().collect();
            format!("{}{}", status.get(&statuses), if typo { "x" } else { "" })
        };
        let entry_id =
            |entry: &Index| (!note.tasks.is_empty()).then(|| entry.get(&note.tasks).id.value.to_string());
        let change = match self {
            Damage::Status { status, typo } => Change::set(Key::status_of(kind), name(kind, status, *typo)),
            Damage::EntryStatus { entry, status, typo } => {
                let pointer = Pointer { entry: Some(entry_id(entry)?), key: Key::Status };
                Change::Set(pointer, name(Kind::Task, status, *typo).into())
            }
            Damage::Event { status, kind: event_kind, actor, is_applied } => {
                let status = name(kind, status, false);
                let mut changes = vec![Change::Log(Event {
                    kind: event_kind.unwrap_or(EventKind::advance_of(kind)).to_string(),
                    actor: actor.to_string(),
                    at: "2026-01-01T00:00:00Z".into(),
                    status: Some(status.clone()),
                    details: Some(json!({ "mode": "manual" })),
                    ..Event::default()
                })];
                changes.extend(is_applied.then(|| Change::set(Key::status_of(kind), status)));
                return Some(changes);
            }
            Damage::Link { entry, key, id } => {
                let pointer = Pointer { entry: entry.as_ref().and_then(entry_id), key: *key };
                let id = Value::from(*id);
                if *key == Key::DependsOn { Change::Push(pointer, id) } else { Change::Set(pointer, id) }
            }
            Damage::RemoveEntry(entry) => {
                Change::Remove(Key::Tasks.into(), entry.index(note.tasks.len().max(1)))
            }
            Damage::RepeatEntry(entry) => Change::Push(Key::Tasks.into(), json!({ "id": entry_id(entry)? })),
            Damage::Mode(mode) if kind == Kind::Workflow => Change::set(Key::ApprovalMode, mode.name()),
            _ => return None,
        };
        Some(vec![change])
    }
}

/// The errors of `after` beyond those of `before`, code by code.
fn added(before: &[Code], after: &[Code]) -> Vec<Code> {
    let count = |codes: &[Code], code| codes.iter().filter(|own| *own == code).count();
    Code::ALL.iter().filter(|code| count(after, *code) > count(before, *code)).copied().collect()
}

/// Applies each fix that is offered by itself. `hidden` are errors that the vault has without showing them.
fn try_every_fix(files: &Texts, hidden: &[Code]) -> Result<(), TestCaseError> {
    let before = [&files.codes(Severity::Error), hidden].concat();
    for offer in files.offered_fixes() {
        let fixed = match files.apply(&offer) {
            Ok(fixed) => fixed,
            // No note moves while its id is used twice.
            Err(refusal) if refusal.code == Reason::Diagnostic(Code::DuplicateId) => continue,
            Err(refusal) => return Err(TestCaseError::fail(format!("{offer:?}: {}", refusal.message))),
        };
        let added = added(&before, &fixed.codes(Severity::Error));
        prop_assert!(added.is_empty(), "{} on {} adds {added:?} to {before:?}", offer.fix.title, offer.path);
    }
    Ok(())
}

#[test]
fn the_vault_starts_sound() {
    Fixture::parse(VAULT).files.leaves(&[]);
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn no_fix_adds_an_error(damage in damage(), note: Index) {
        try_every_fix(&damage.apply(&Fixture::parse(VAULT).files, note), &[])?;
    }

    /// One fault may hide another, which a fix then rightly brings to light.
    #[test]
    fn no_fix_adds_an_error_among_two_faults(first in damage(), second in damage(), notes: [Index; 2]) {
        let sound = Fixture::parse(VAULT).files;
        let with_first = first.apply(&sound, notes[0]);
        let alone = [with_first.codes(Severity::Error), second.apply(&sound, notes[1]).codes(Severity::Error)];
        try_every_fix(&second.apply(&with_first, notes[1]), &alone.concat())?;
    }
}
