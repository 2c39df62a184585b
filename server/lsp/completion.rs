//! Completion of keys and values in the metadata.

use std::collections::BTreeSet;

use serde_json::json;
use tower_lsp::lsp_types::{CompletionItem, CompletionItemKind, Position, TextEdit};

use super::snapshot::View;
use crate::engine::Node;
use crate::engine::archive::is_archived;
use crate::index::NoteFile;
use crate::model::schema::{SchemaChoice, THRESHOLDS};
use crate::model::wording::excerpt;
use crate::model::{Actor, Complexity, Kind, Mode, Priority, Status};
use crate::note::fields::{
    Field, Shape, {self},
};
use crate::note::{Cursor, Key};
use crate::ops::show::item_choices::needs;

struct Choice {
    label: String,
    detail: String,
}

fn choice(label: &str, detail: &str) -> Choice {
    Choice { label: label.to_owned(), detail: detail.to_owned() }
}

pub fn fields_at(cursor: &Cursor, kind: Option<Kind>) -> Vec<&'static Field> {
    match cursor.within.as_slice() {
        [] => fields::of(kind).collect(),
        [key] if key == "tasks" => fields::ENTRY.iter().collect(),
        _ => Vec::new(),
    }
}

pub fn in_note(view: &View, position: Position) -> Option<Vec<CompletionItem>> {
    let cursor = view.document.cursor(view.offset(position))?;
    let last_readable = view.files.buffer(&view.file.path).and_then(|buffer| buffer.last_readable.as_deref());
    let file = last_readable.unwrap_or(view.file);
    if is_in_thresholds(&cursor, file) {
        return Some(thresholds(view, file, &cursor));
    }
    let mut fields = fields_at(&cursor, file.note.kind);
    let Some(key) = &cursor.key else {
        fields.retain(|field| !cursor.siblings.iter().any(|key| key == field.name));
        let keys = fields.iter().map(|field| choice(field.name, field.meaning)).collect();
        return Some(items(view, &cursor, keys, CompletionItemKind::PROPERTY, "\": "));
    };
    let field = fields.iter().find(|field| field.name == key)?;
    if matches!(field.shape, Shape::Flag | Shape::Complexity) {
        return Some(literals(view, &cursor, field));
    }
    Some(items(view, &cursor, values(view, file, &cursor, field), CompletionItemKind::ENUM_MEMBER, "\""))
}

pub fn is_in_thresholds(cursor: &Cursor, file: &NoteFile) -> bool {
    file.note.is(Kind::Item) && !cursor.in_list && cursor.within == [Key::UnblockAt.name()]
}

pub fn threshold_meaning(role: Status) -> String {
    format!("The dependency counts as met once it has reached `{role}`.")
}

/// The keys of `unblockAt` are the dependencies, and its values are roles.
fn thresholds(view: &View, file: &NoteFile, cursor: &Cursor) -> Vec<CompletionItem> {
    if cursor.key.is_some() {
        let roles = THRESHOLDS.map(|role| choice(role.name(), &threshold_meaning(role)));
        return items(view, cursor, roles.into(), CompletionItemKind::ENUM_MEMBER, "\"");
    }
    let free = file.note.node.dependency_ids().filter(|id| !cursor.siblings.iter().any(|key| key == id));
    let ids = free.map(|id| view.group.node(id).map_or_else(|| choice(id, "No such item."), node_choice));
    items(view, cursor, ids.collect(), CompletionItemKind::PROPERTY, "\": ")
}

/// Numbers and flags, which take no quotes.
fn literals(view: &View, cursor: &Cursor, field: &Field) -> Vec<CompletionItem> {
    if cursor.in_string || cursor.in_list {
        return Vec::new();
    }
    let labels = match field.shape {
        Shape::Flag => vec!["true".to_owned(), "false".to_owned()],
        _ => (0..=u8::MAX).filter(|n| Complexity::try_from(*n).is_ok()).map(|n| n.to_string()).collect(),
    };
    let choices = labels.iter().map(|label| choice(label, field.meaning)).collect();
    let unquoted = Cursor { in_string: true, ..cursor.clone() };
    items(view, &unquoted, choices, CompletionItemKind::VALUE, "")
}

/// `ending` follows each choice, unless its closing quote is already there.
fn items(
    view: &View,
    cursor: &Cursor,
    choices: Vec<Choice>,
    kind: CompletionItemKind,
    ending: &str,
) -> Vec<CompletionItem> {
    let opening = if cursor.in_string { "" } else { "\"" };
    let is_closed = cursor.in_string && view.document.text[cursor.word.end()..].starts_with(['"', '&']);
    let ending = if is_closed { "" } else { ending };
    let item = |(rank, Choice { label, detail })| {
        let quoted = json!(label).to_string();
        let new_text = format!("{opening}{}{ending}", &quoted[1..quoted.len() - 1]);
        CompletionItem {
            label,
            kind: Some(kind),
            detail: Some(detail),
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(TextEdit { range: view.range(cursor.word), new_text }.into()),
            ..CompletionItem::default()
        }
    };
    choices.into_iter().enumerate().map(item).collect()
}

fn values(view: &View, file: &NoteFile, cursor: &Cursor, field: &Field) -> Vec<Choice> {
    let schemas = &file.settings.config.schemas;
    let is_own = cursor.within.is_empty();
    match (field.name, field.shape) {
        (_, Shape::Kind) => Kind::ALL.iter().map(|kind| choice(kind.name(), kind.meaning())).collect(),
        (_, Shape::Priority) => Priority::ALL.iter().map(|own| choice(own.name(), own.meaning())).collect(),
        (_, Shape::Mode) => Mode::ALL.iter().map(|mode| choice(mode.name(), mode.meaning())).collect(),
        ("status" | "role", Shape::Status) if is_own => ranked_statuses(view, file),
        (_, Shape::Status) => {
            let kind = file.note.kind.filter(|_| is_own).unwrap_or(Kind::Task);
            kind.statuses().map(|status| choice(status.name(), status.meaning())).collect()
        }
        ("checks" | "paths", _) => used_by_neighbours(view, cursor, field),
        ("workflowId", _) => workflow_ids(view, file),
        ("id", _) if is_own => Vec::new(),
        (_, Shape::Id | Shape::Ids) => node_ids(view, cursor, field),
        ("itemType" | "tags", _) => {
            unlisted(cursor, schemas.types.keys()).map(|name| choice(name, &type_needs(file, name))).collect()
        }
        ("traits", _) => unlisted(cursor, schemas.traits.keys())
            .map(|name| choice(name, &trait_needs(file, name)))
            .collect(),
        _ => Vec::new(),
    }
}

/// The checks or paths that other work of the group has.
fn used_by_neighbours(view: &View, cursor: &Cursor, field: &Field) -> Vec<Choice> {
    let mut choices: Vec<Choice> = Vec::new();
    for other in view.group.members.iter().filter(|other| other.path != view.file.path) {
        let metadata = &other.note.metadata;
        for value in if field.key == Key::Checks { &metadata.checks } else { &metadata.paths } {
            if !cursor.listed.iter().chain(choices.iter().map(|own| &own.label)).any(|known| known == value) {
                choices.push(choice(value, &format!("As in {}.", other.id())));
            }
        }
    }
    choices
}

fn unlisted<'n>(
    cursor: &Cursor,
    names: impl Iterator<Item = &'n String>,
) -> impl Iterator<Item = &'n String> {
    names.filter(|name| !cursor.listed.contains(name))
}

fn type_needs(file: &NoteFile, name: &str) -> String {
    let choice = SchemaChoice { item_type: Some(name), ..SchemaChoice::default() };
    needs(&file.settings.config, file.note.kind.unwrap_or(Kind::Item), choice)
}

/// A task has no default schema, whose notes would be counted in.
fn trait_needs(file: &NoteFile, name: &str) -> String {
    let choice = SchemaChoice { traits: &[name.into()], ..SchemaChoice::default() };
    needs(&file.settings.config, Kind::Task, choice)
}

/// What a type, a tag that names one, or a trait asks of the note. `None` if the config has no such name.
pub fn needs_of_name(file: &NoteFile, key: &str, name: &str) -> Option<String> {
    let schemas = &file.settings.config.schemas;
    match key {
        "itemType" | "tags" => schemas.types.contains_key(name).then(|| type_needs(file, name)),
        "traits" => schemas.traits.contains_key(name).then(|| trait_needs(file, name)),
        _ => None,
    }
}

fn node_choice(node: &Node) -> Choice {
    choice(node.id(), &excerpt(&format!("{} ({})", node.entry.title, node.entry.status.value)))
}

/// Those of the note's own folder come first.
fn workflow_ids(view: &View, file: &NoteFile) -> Vec<Choice> {
    let index = view.group.index;
    let mut elsewhere: BTreeSet<_> = index.workflow_ids().collect();
    let mut choices = Vec::new();
    for workflow in index.files_in(&file.settings.folder).filter(|other| other.note.is(Kind::Workflow)) {
        elsewhere.remove(workflow.id());
        choices.push(choice(workflow.id(), &excerpt(&workflow.note.node.title)));
    }
    choices.extend(elsewhere.into_iter().map(|id| choice(id, "In another folder.")));
    choices
}

fn node_ids(view: &View, cursor: &Cursor, field: &Field) -> Vec<Choice> {
    let mut choices = Vec::new();
    for node in &view.group.nodes {
        let id = node.id();
        let is_itself = cursor.id.as_deref() == Some(id);
        let has_entry =
            field.key == Key::Id && node.mirror.is_some() && id != cursor.word.of(view.document.text);
        let is_archived =
            view.group.is_of_items() && node.file.is_some_and(|file| is_archived(view.group, file));
        if is_itself || has_entry || is_archived || cursor.listed.iter().any(|listed| listed == id) {
            continue;
        }
        choices.push(node_choice(node));
    }
    choices
}

/// Legal moves from the recorded status come first, then that status, then the rest.
fn ranked_statuses(view: &View, file: &NoteFile) -> Vec<Choice> {
    let Some(kind) = file.note.kind else { return Vec::new() };
    let recorded = view.group.audit(file).map(|audit| audit.recorded).or(kind.first());
    let legal = recorded.map(|recorded| reachable_from(view, file, recorded)).unwrap_or_default();
    let mut ranked: Vec<_> = kind.statuses().collect();
    ranked.sort_by_key(|status| {
        let rank = legal.iter().position(|own| own == status).unwrap_or(usize::MAX);
        (rank, Some(*status) != recorded)
    });
    let describe = |status: Status| {
        let standing = if legal.contains(&status) {
            "Legal move. "
        } else if Some(status) == recorded {
            "Recorded status. "
        } else {
            ""
        };
        choice(status.name(), &format!("{standing}{}", status.meaning()))
    };
    ranked.into_iter().map(describe).collect()
}

/// Where the engine would let the user go without deciding a gate, which typing cannot do.
fn reachable_from(view: &View, file: &NoteFile, status: Status) -> Vec<Status> {
    let Some(conditions) = view.group.conditions(file, None) else { return Vec::new() };
    let conditions = conditions.at(status);
    let mut reachable = Vec::new();
    for action in conditions.moves() {
        if let Ok(decision) = conditions.decide(&action, &Actor::User)
            && decision.gate.is_none()
        {
            reachable.push(decision.to);
        }
    }
    reachable
}
