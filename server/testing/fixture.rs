//! Many files in one string.
//!
//! | Line | Gives |
//! |---|---|
//! | `=== a/b.md` | the start of a file |
//! | `@task A todo "owner": "me"` | a note's metadata: type, id, status and any further members |
//! | `@metadata "a": 1` | a metadata block with just these members |
//! | `@log ready claimed` | an event for each status: the user's decision at a gate, else an agent's move |
//! | `@event GateApproved ready cli "mode": "plan"` | one event: type, status, actor and any details |
//! | any other | itself, without its indent |
//!
//! A note starts a file of its own unless `===` has just named one. Unless its line says otherwise, a task
//! belongs to the workflow `W`, and a workflow is `autonomous` and mirrors every task. Each event is a second
//! later than the one above it. `«text»` marks a range, and `«text|label»` gives it a label.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::model::{EventKind, Kind, Status};
use crate::note::{Document, Span};
use crate::ops::load::Selection;
use crate::vault::{Loader, Memory};

/// The folder that a fixture's paths start from.
pub const ROOT: &str = "/notes";
const MIRROR: &str = "<mirror>";

pub struct Fixture {
    pub files: Texts,
    pub marks: Vec<Mark>,
}

pub struct Mark {
    pub path: String,
    pub span: Span,
    pub label: Option<String>,
}

/// Texts by their path from the root.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Texts(pub BTreeMap<String, String>);

impl Fixture {
    pub fn parse(source: &str) -> Fixture {
        let mut writer = Writer::default();
        for line in source.trim().lines() {
            writer.line(line.trim());
        }
        let mirror = mirror_of(&writer.files).to_string();
        let mut fixture = Fixture { files: Texts::default(), marks: Vec::new() };
        for (path, text) in writer.files {
            let text = take_marks(&path, &text.replace(MIRROR, &mirror), &mut fixture.marks);
            fixture.files.0.insert(path, text);
        }
        fixture
    }
}

impl Texts {
    /// Reads the notes from memory, under `ROOT`.
    pub fn select(&self) -> Selection {
        let root = PathBuf::from(ROOT);
        let memory = Memory(self.0.iter().map(|(path, text)| (root.join(path), text.clone())).collect());
        Selection::of(Loader::new(Arc::new(memory)), std::slice::from_ref(&root), |_, _| root.clone())
    }

    pub fn write_to(&self, folder: &Path) {
        for (path, text) in &self.0 {
            let path = folder.join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
    }

    /// Runs `work` on a copy on disk, in a folder named like `ROOT`, and reads back what it leaves.
    pub fn on_disk<T>(&self, work: impl FnOnce(&Path) -> T) -> (Texts, T) {
        let temporary = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(temporary.path()).unwrap().join(ROOT.trim_start_matches('/'));
        self.write_to(&root);
        let result = work(&root);
        let mut after = Texts::default();
        for entry in ignore::WalkBuilder::new(&root).standard_filters(false).build() {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                after.0.insert(Texts::key(&root, &path), std::fs::read_to_string(&path).unwrap());
            }
        }
        (after, result)
    }

    /// How a file under `root` is named here.
    pub fn key(root: impl AsRef<Path>, path: &Path) -> String {
        path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/")
    }

    #[track_caller]
    pub fn text(&self, path: &str) -> &str {
        self.0.get(path).unwrap_or_else(|| panic!("no {path} among {:?}", self.0.keys()))
    }
}

#[derive(Default)]
struct Writer {
    files: Vec<(String, String)>,
    /// The present note's kind, and the status that its log has reached.
    kind: Option<Kind>,
    logged: Option<Status>,
    events: i64,
}

impl Writer {
    fn line(&mut self, line: &str) {
        let (first, rest) = first_word(line);
        match first {
            "===" => self.files.push((rest.to_owned(), String::new())),
            "@metadata" => self.block("Agent Metadata", rest),
            "@log" => rest.split(' ').for_each(|status| self.step(status)),
            "@event" => {
                let (event_type, rest) = first_word(rest);
                let (status, rest) = first_word(rest);
                let (actor, details) = first_word(rest);
                self.event(event_type, status, actor, details);
            }
            _ => match first.strip_prefix('@') {
                Some(kind) => self.note(Kind::parse(kind).expect("a type of note"), rest),
                None => self.write(line),
            },
        }
    }

    fn write(&mut self, line: &str) {
        let (_, text) = self.files.last_mut().expect("a fixture starts with a file");
        *text += line;
        *text += "\n";
    }

    fn block(&mut self, heading: &str, members: &str) {
        self.write(&format!("## {heading}\n\n```json\n{{{members}}}\n```\n"));
    }

    fn note(&mut self, kind: Kind, line: &str) {
        let (id, rest) = first_word(line);
        let (status, given) = first_word(rest);
        if self.files.last().is_none_or(|(_, text)| !text.is_empty()) {
            let slug = if kind == Kind::Workflow { "-workflow" } else { "" };
            self.files.push((format!("{}-{}{slug}.md", kind.file_prefix(), unmarked(id)), String::new()));
        }
        let id_key = if kind.first().is_some() { "id" } else { "workflowId" };
        let status_key = kind.status_key();
        let mut members = format!(
            r#""notedAgent": true, "type": "{kind}", "{id_key}": "{id}", "{status_key}": "{status}""#
        );
        let defaults: &[_] = match kind {
            Kind::Workflow => &[("approvalMode", "\"autonomous\""), ("tasks", MIRROR)],
            Kind::Task | Kind::Run => &[("workflowId", "\"W\"")],
            _ => &[],
        };
        for (key, value) in defaults.iter().filter(|(key, _)| !given.contains(key)) {
            members += &format!(", \"{key}\": {value}");
        }
        if !given.is_empty() {
            members += &format!(", {given}");
        }
        self.block("Agent Metadata", &members);
        self.kind = Some(kind);
        self.logged = kind.first();
    }

    fn step(&mut self, status: &str) {
        let kind = self.kind.expect("a note above the log");
        let to = Status::parse(&unmarked(status));
        match self.logged.and_then(|from| kind.gate_state(from)) {
            Some(gate) if to == Some(gate.approved) => self.event("GateApproved", status, "user", ""),
            Some(_) => self.event("GateRejected", status, "user", ""),
            None => self.event(EventKind::advance_of(kind).name(), status, "cli", ""),
        }
    }

    fn event(&mut self, event_type: &str, status: &str, actor: &str, details: &str) {
        self.events += 1;
        let at = Timestamp::UNIX_EPOCH + SignedDuration::from_secs(self.events);
        let members = format!(
            r#""type": "{event_type}", "actor": "{actor}", "at": "{at}", "status": "{status}", "details": {{{details}}}"#
        );
        self.block(&format!("Event {event_type}"), &members);
        self.logged = Status::parse(&unmarked(status));
    }
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or((line, ""))
}

fn mirror_of(files: &[(String, String)]) -> Value {
    let mut entries: Vec<Value> = Vec::new();
    for (path, text) in files {
        let text = unmarked(text);
        let Some(note) = Document::read(path, &text).map(|document| document.note()) else { continue };
        if note.is(Kind::Task) && entries.iter().all(|entry| entry["id"] != note.id()) {
            entries.push(json!({
                "id": note.id(),
                "parentId": note.node.parent_id(),
                "dependsOn": note.node.dependency_ids().collect::<Vec<_>>(),
                "file": path,
                "status": note.node.status.as_str(),
            }));
        }
    }
    entries.into()
}

fn unmarked(text: &str) -> String {
    take_marks("", text, &mut Vec::new())
}

fn take_marks(path: &str, marked: &str, marks: &mut Vec<Mark>) -> String {
    let mut parts = marked.split('«');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (inside, after) = part.split_once('»').expect("a mark is closed");
        let (range, label) = match inside.split_once('|') {
            Some((range, label)) => (range, Some(label.to_owned())),
            None => (inside, None),
        };
        marks.push(Mark {
            path: path.to_owned(),
            span: Span::new(text.len(), text.len() + range.len()),
            label,
        });
        text += range;
        text += after;
    }
    text
}
