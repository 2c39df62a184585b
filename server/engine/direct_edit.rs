//! What an agent may not change by editing a note's text, because only a move may.

use serde_json::Value;

use crate::model::Kind;
use crate::note::{Document, Entry, Note};

/// A note before or after the edit.
pub struct Version<'a> {
    text: &'a str,
    pub note: Note,
    events: Vec<Value>,
}

impl<'a> Version<'a> {
    pub fn of(document: &Document<'a>) -> Version<'a> {
        Version { text: document.text, note: document.note(), events: document.event_values() }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Forbidden {
    Status,
    Role,
    MirroredStatus,
    Mode,
    Log,
    /// Its type, its workflow, or the id that its log names.
    Identity,
    /// It would cease to be a note.
    Removal,
    /// It could not be read, for this reason.
    Damage(String),
    /// A new note that is not at the start of its lifecycle.
    NewWithHistory,
    Config,
}

/// A side is `None` when its text is no note.
pub fn forbidden(before: Option<&Version>, after: Option<&Version>) -> Option<Forbidden> {
    let Some(after) = after else { return before.map(|_| Forbidden::Removal) };
    let damage = after.note.fatal_defect().map(|defect| Forbidden::Damage(defect.message.clone()));
    match before {
        None => damage.or_else(|| has_history(after).then_some(Forbidden::NewWithHistory)),
        Some(before) if before.note.is_readable() => damage.or_else(|| in_change(before, after)),
        Some(before) => in_mending(before, after),
    }
}

fn is_at_start(kind: Kind, entry: &Entry) -> bool {
    kind.first().is_none_or(|first| entry.status.as_str() == first.name())
}

fn has_history(Version { note, events, .. }: &Version) -> bool {
    !events.is_empty()
        || note.kind.is_some_and(|kind| !is_at_start(kind, &note.node))
        || note.tasks.iter().any(|entry| !is_at_start(Kind::Task, entry))
}

fn of_status(note: &Note) -> Forbidden {
    if note.is(Kind::Item) { Forbidden::Role } else { Forbidden::Status }
}

fn in_change(before: &Version, after: &Version) -> Option<Forbidden> {
    let (old, new) = (&before.note, &after.note);
    let changes_log_owner = old.id() != new.id() && !before.events.is_empty();
    let changes_workflow = old.metadata.workflow_id.as_str() != new.metadata.workflow_id.as_str();
    if old.kind != new.kind || changes_workflow || changes_log_owner {
        return Some(Forbidden::Identity);
    }
    let has_lifecycle = old.kind.and_then(Kind::first).is_some();
    if has_lifecycle && old.node.status.as_str() != new.node.status.as_str()
        || old.is_dropped() != new.is_dropped()
        || old.metadata.previous_role != new.metadata.previous_role
    {
        return Some(of_status(old));
    }
    if new.tasks.iter().any(|entry| changes_mirror(old, entry)) {
        return Some(Forbidden::MirroredStatus);
    }
    if old.metadata.mode != new.metadata.mode || old.has_wrong_mode != new.has_wrong_mode {
        return Some(Forbidden::Mode);
    }
    (before.events != after.events).then_some(Forbidden::Log)
}

fn changes_mirror(old: &Note, entry: &Entry) -> bool {
    let mut namesakes = old.tasks.iter().filter(|known| known.id.as_str() == entry.id.as_str()).peekable();
    if namesakes.peek().is_none() {
        return !is_at_start(Kind::Task, entry);
    }
    namesakes.all(|known| known.status.as_str() != entry.status.as_str())
}

/// No tool writes to a broken note, so an edit must be able to mend it, as after a merge. Its values cannot be
/// compared; the edit may only bring out what the text already says somewhere.
fn in_mending(before: &Version, after: &Version) -> Option<Forbidden> {
    let is_new = |key: &str, value: &str| !has_value(before.text, key, value);
    let status_key = after.note.kind.map_or("status", Kind::status_key);
    if is_new(status_key, after.note.node.status.as_str()) {
        return Some(of_status(&after.note));
    }
    if after.note.tasks.iter().any(|entry| is_new("status", entry.status.as_str())) {
        return Some(Forbidden::MirroredStatus);
    }
    if after.note.metadata.mode.is_some_and(|mode| is_new("approvalMode", mode.name())) {
        return Some(Forbidden::Mode);
    }
    let is_invented = |event: &Value| {
        ["type", "at"].iter().any(|key| event[key].as_str().is_some_and(|value| is_new(key, value)))
    };
    let loses_event = before.events.iter().any(|event| !after.events.contains(event));
    (loses_event || after.events.iter().any(is_invented)).then_some(Forbidden::Log)
}

/// Whether the word after `key` is `value` anywhere in a text, whatever has happened to the quotes between them.
fn has_value(text: &str, key: &str, value: &str) -> bool {
    let text = text.replace("&quot;", "\"");
    text.split(key).skip(1).any(|after| {
        let Some(rest) = after.trim_start_matches(['"', '\'', '“', '”', ':', ' ']).strip_prefix(value)
        else {
            return false;
        };
        after.starts_with(['"', '\'', '”', ':'])
            && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_')
    })
}
