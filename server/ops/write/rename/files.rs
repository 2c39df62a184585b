//! What follows an id outside the JSON: the heading, the file's name, and the workflow's links to that file.

use std::path::{Path, PathBuf};

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::Kind;
use crate::model::paths::name_of;
use crate::note::{Document, Edit, Span};
use crate::ops::show::symbols::{
    Symbol, {self},
};
use crate::vault::Files;

/// A log is named after its workflow.
fn is_named_after(file: &NoteFile, symbol: &Symbol) -> bool {
    let is_log = file.note.kind.is_some_and(|kind| kind.first().is_none());
    if is_log { symbol.kind == Kind::Workflow } else { file.note.is(symbol.kind) && file.id() == symbol.id }
}

pub fn heading_edit(file: &NoteFile, text: &str, symbol: &Symbol, new_id: &str) -> Option<Edit> {
    let document = Document::read(file.name(), text).filter(|_| is_named_after(file, symbol))?;
    Some(Edit { span: document.id_in_heading(&symbol.id)?, text: new_id.to_owned() })
}

/// `None` when the name does not hold the id, or the new one is taken.
pub fn new_path(file: &NoteFile, files: &dyn Files, symbol: &Symbol, new_id: &str) -> Option<PathBuf> {
    if !is_named_after(file, symbol) || file.link_target.is_some() {
        return None;
    }
    let prefix = file.note.kind?.file_prefix();
    let rest = file.name().strip_prefix(&format!("{prefix}-{}", symbol.id))?;
    let path = file.path.with_file_name(format!("{prefix}-{new_id}{rest}"));
    let is_whole_id = rest.starts_with('-') || rest.eq_ignore_ascii_case(".md");
    (is_whole_id && !files.exists(&path)).then_some(path)
}

/// The edits of the workflow's `text` that make its links name the renamed files.
pub fn link_edits(group: &Group, workflow: &NoteFile, text: &str, renamed: &[(&Path, PathBuf)]) -> Vec<Edit> {
    let edit = |(span, target): (Span, &NoteFile)| {
        let (_, new_path) = renamed.iter().find(|(old, _)| **old == *target.path)?;
        let folder = text.get(span.range())?.strip_suffix(target.name())?;
        Some(Edit { span, text: format!("{folder}{}", name_of(new_path)) })
    };
    symbols::file_links(group, workflow).into_iter().filter_map(edit).collect()
}

/// The edits of the tree of tasks that Noted writes into a workflow's prose, whose lines read
/// `ID Title depends on ID, ID -> FILE`.
pub fn tree_edits(
    file: &NoteFile,
    text: &str,
    symbol: &Symbol,
    new_id: &str,
    renamed: &[(&Path, PathBuf)],
) -> Vec<Edit> {
    let document = Document::read(file.name(), text).filter(|_| file.note.is(Kind::Workflow));
    let sections = document.map(|document| document.sections()).unwrap_or_default();
    let Some(tree) = sections.iter().find(|section| section.slug == "workflow-tree") else {
        return Vec::new();
    };
    let lines = tree.body.of(text);
    let edit = |at: usize, old: &str, new: &str| {
        let start = tree.body.start() + at;
        Edit { span: Span::new(start, start + old.len()), text: new.to_owned() }
    };
    let mut edits = Vec::new();
    for (at, id) in lines.match_indices(&symbol.id).filter(|_| symbol.kind == Kind::Task) {
        let follows_a_mark =
            [">", "] ", "> ", "- ", "depends on ", ", "].iter().any(|mark| lines[..at].ends_with(mark));
        if follows_a_mark && lines[at + id.len()..].starts_with([' ', ',', '<', '\r', '\n']) {
            edits.push(edit(at, id, new_id));
        }
    }
    for (old, new) in renamed {
        edits.extend(lines.match_indices(name_of(old)).map(|(at, name)| edit(at, name, name_of(new))));
    }
    edits
}
