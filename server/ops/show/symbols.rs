//! Where an id is declared and where it is used. An id means something only within its own group.

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::Kind;
use crate::note::{Document, Entry, LineIndex, Note, Span, Text};
use crate::vault::Files;

/// An id, and the kind of note that it names.
#[derive(Debug, Clone, PartialEq)]
pub struct Symbol {
    pub kind: Kind,
    pub id: String,
}

/// Where one note names a symbol.
pub struct Uses<'a> {
    pub file: &'a NoteFile,
    /// The text that the spans are of, which may be newer than the index.
    pub text: String,
    pub lines: LineIndex,
    /// In order.
    pub spans: Vec<Span>,
}

impl Symbol {
    pub fn at(group: &Group, file: &NoteFile, document: &Document, offset: usize) -> Option<(Symbol, Span)> {
        let here = Span::at(offset);
        if let Some((kind, id)) = ids(&file.note).into_iter().find(|(_, id)| id.span.touches(here)) {
            return Some((Symbol { kind, id: id.value.to_string() }, id.span));
        }
        let (_, event) = document.events().into_iter().find(|(block, _)| block.touches(here))?;
        let id = event.node_id?;
        let span = document.mentions(&id).into_iter().find(|span| span.touches(here))?;
        Some((Symbol { kind: mentioned_kind(group, file, &id)?, id }, span))
    }

    pub fn note<'a>(&self, group: &Group<'a>) -> Option<&'a NoteFile> {
        group.of_kind(self.kind).find(|file| file.id() == self.id)
    }

    /// The id in its own note, or in the mirror for a task that has none.
    pub fn declaration<'a>(&self, group: &Group<'a>) -> Option<(&'a NoteFile, Span)> {
        if let Some(file) = self.note(group) {
            return Some((file, file.note.node.id.span));
        }
        if self.kind != Kind::Task {
            return None;
        }
        let entry = group.node(&self.id)?.mirror?;
        Some((group.workflow()?, entry.id.span))
    }

    /// Reads the note afresh, because the index keeps no spans for the log. `None` when it cannot be read.
    pub fn uses_in<'a>(&self, group: &Group, file: &'a NoteFile, files: &dyn Files) -> Option<Uses<'a>> {
        let text = files.read(&file.path).ok()?;
        let document = Document::read(file.name(), &text)?;
        let note = document.note();
        let mut spans = Vec::new();
        for (kind, id) in ids(&note) {
            if kind == self.kind && id.as_str() == self.id {
                spans.push(id.span);
            }
        }
        if mentioned_kind(group, file, &self.id) == Some(self.kind) {
            spans.extend(document.mentions(&self.id));
        }
        spans.sort();
        drop(document);
        Some(Uses { file, text, lines: note.lines, spans })
    }
}

/// Every id that is written in a note's metadata.
fn ids(note: &Note) -> Vec<(Kind, &Text)> {
    let linked = if note.is(Kind::Item) { Kind::Item } else { Kind::Task };
    let mut ids = Vec::new();
    ids.extend(note.kind.map(|kind| (kind, &note.node.id)));
    ids.push((Kind::Workflow, &note.metadata.workflow_id));
    ids.extend(linked_ids(&note.node).map(|id| (linked, id)));
    ids.extend(note.metadata.relates_to.iter().map(|id| (linked, id)));
    ids.extend(note.metadata.unblock_at.iter().map(|threshold| (linked, &threshold.id)));
    for entry in &note.tasks {
        ids.push((Kind::Task, &entry.id));
        ids.extend(linked_ids(entry).map(|id| (linked, id)));
    }
    ids.retain(|(_, id)| id.span != Span::default());
    ids
}

fn linked_ids(entry: &Entry) -> impl Iterator<Item = &Text> {
    entry.parent.iter().chain(&entry.depends_on)
}

/// What an event in `file` is about: the note itself, else a task or item, else another member.
fn mentioned_kind(group: &Group, file: &NoteFile, id: &str) -> Option<Kind> {
    if file.id() == id {
        return file.note.kind;
    }
    if group.node(id).is_some() {
        return Some(if group.is_of_items() { Kind::Item } else { Kind::Task });
    }
    group.members.iter().find(|member| member.id() == id)?.note.kind
}

/// Each `file` and `files` value, with the note that it stands for.
pub fn file_links<'a>(group: &Group<'a>, file: &NoteFile) -> Vec<(Span, &'a NoteFile)> {
    let mut links = Vec::new();
    for entry in &file.note.tasks {
        if let Some(link) = &entry.file
            && let Some(task) = group.node(entry.id.as_str()).and_then(|node| node.file)
        {
            links.push((link.span, task));
        }
    }
    for (kind, link) in &file.note.files {
        links.extend(group.of_kind(*kind).next().map(|log| (link.span, log)));
    }
    links
}
