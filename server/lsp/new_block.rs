//! Completion of a whole metadata block, in a Markdown file that has none.

use std::path::Path;

use serde_json::{Value, json};
use tower_lsp::lsp_types::{CompletionItem, CompletionItemKind, InsertTextFormat, Position, TextEdit, Url};

use super::convert;
use super::snapshot::Snapshot;
use crate::index::NoteFile;
use crate::model::Kind;
use crate::model::names::{free_id, id_in_file_name, is_id};
use crate::model::paths::name_of;
use crate::note::fields::{
    SCHEMA_VERSION, Shape, {self},
};
use crate::note::{Form, LineIndex, Span, line_start, may_be_note, template};
use crate::vault::Loader;

/// Offered only where the file's name or the line being typed asks for it, so other Markdown is left alone.
pub fn completions(snapshot: &Snapshot, uri: &Url, position: Position) -> Option<Vec<CompletionItem>> {
    let capabilities = snapshot.editor.capabilities;
    let path = snapshot.editor.uris.path(uri)?;
    let buffer = snapshot.files.buffer(&path)?;
    if buffer.document(&path).is_some() {
        return None;
    }
    let offset = convert::offset(&buffer.rope, position, capabilities.encoding);
    let span = Span::new(line_start(&buffer.text, offset), offset);
    let line = span.of(&buffer.text);
    let typed = line.trim_start_matches(['#', ' ']).to_lowercase();
    if !"agent metadata".starts_with(&typed) {
        return None;
    }
    let name = name_of(&path);
    // `task-T006-new.md` is about to be a note, and `task-list.md` is not.
    let has_id = id_in_file_name(name).is_some_and(|id| {
        id.starts_with(|c: char| c.is_ascii_uppercase()) && id.contains(|c: char| c.is_ascii_digit())
    });
    let is_asked_for =
        line.starts_with('#') && typed.starts_with("agent m") && may_be_note(name, b"metadata");
    if !has_id && !is_asked_for {
        return None;
    }
    let kinds = match Kind::of_file_name(name) {
        Some(kind) => vec![kind],
        None => vec![Kind::Workflow, Kind::Task, Kind::Run, Kind::Item],
    };
    // The index may not have this folder, since the file is no note yet.
    let beside = Loader::new(snapshot.files.clone()).notes_in(path.parent()?);
    let range = snapshot.editor.range(&LineIndex::new(&buffer.text), span);
    let item = |kind: Kind| {
        let new_text =
            template::metadata(&metadata(kind, &path, &beside, capabilities.snippets), Form::Markdown);
        CompletionItem {
            label: format!("Agent Metadata: {kind}"),
            kind: Some(CompletionItemKind::SNIPPET),
            detail: Some(kind.meaning().to_owned()),
            filter_text: (!line.is_empty()).then(|| line.to_owned()),
            insert_text_format: capabilities.snippets.then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit { range, new_text }.into()),
            ..CompletionItem::default()
        }
    };
    Some(kinds.into_iter().map(item).collect())
}

fn metadata(kind: Kind, path: &Path, beside: &[NoteFile], is_snippet: bool) -> Value {
    let placeholder =
        |stop: usize, usual: &str| if is_snippet { format!("${{{stop}:{usual}}}") } else { usual.to_owned() };
    let mut metadata = json!({ "notedAgent": true, "schemaVersion": SCHEMA_VERSION, "type": kind });
    for field in fields::of(Some(kind)).filter(|field| field.is_required()) {
        metadata[field.name] = match (field.name, field.shape) {
            ("id", _) => {
                let free = free_id(kind, beside.iter().map(NoteFile::id));
                json!(placeholder(1, id_in_file_name(name_of(path)).unwrap_or(&free)))
            }
            ("workflowId", _) => {
                let workflow = beside.iter().find_map(NoteFile::workflow_id).filter(|id| is_id(id));
                json!(placeholder(2, workflow.unwrap_or("WF001")))
            }
            (_, Shape::Status) => json!(kind.first()),
            _ => continue,
        };
    }
    metadata
}
