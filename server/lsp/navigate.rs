//! Definition, references, rename and links, in the protocol's terms.

use tower_lsp::lsp_types::{DocumentLink, Location, Position, WorkspaceEdit};

use super::snapshot::View;
use crate::index::NoteFile;
use crate::lsp::editor::FileEdit;
use crate::model::Refusal;
use crate::note::Span;
use crate::ops::show::symbols::{
    Symbol, {self},
};
use crate::ops::write::rename;

pub fn symbol_at(view: &View, offset: usize) -> Option<(Symbol, Span)> {
    Symbol::at(view.group, view.file, view.document, offset)
}

fn declaration(view: &View, symbol: &Symbol) -> Option<Location> {
    let (file, span) = symbol.declaration(view.group)?;
    Some(view.editor.location(file, span))
}

pub fn definition(view: &View, position: Position) -> Option<Location> {
    let offset = view.offset(position);
    for (span, file) in symbols::file_links(view.group, view.file) {
        if span.touches(Span::at(offset)) {
            return Some(view.editor.location(file, Span::default()));
        }
    }
    let (symbol, _) = symbol_at(view, offset)?;
    declaration(view, &symbol)
}

pub fn references(view: &View, position: Position, with_declaration: bool) -> Option<Vec<Location>> {
    let (symbol, _) = symbol_at(view, view.offset(position))?;
    let mut locations = Vec::new();
    for uses in view.group.members.iter().filter_map(|file| symbol.uses_in(view.group, file, view.files)) {
        let uri = view.editor.uris.uri(&uses.file.path);
        for span in uses.spans {
            locations.push(Location { uri: uri.clone(), range: view.editor.range(&uses.lines, span) });
        }
    }
    if !with_declaration && let Some(declaration) = declaration(view, &symbol) {
        locations.retain(|location| *location != declaration);
    }
    Some(locations)
}

pub fn rename(view: &View, position: Position, new_id: &str) -> Option<Result<WorkspaceEdit, Refusal>> {
    let (symbol, _) = symbol_at(view, view.offset(position))?;
    let renames_files = view.editor.capabilities.renames_files;
    let notes = rename::rename(view.group, view.files, &symbol, new_id, renames_files);
    let convert = |note: rename::RenamedNote| {
        let path = &note.file.path;
        let edit = view.editor.file_edit(path, view.files.version(path), &note.lines, note.edits);
        FileEdit { new_uri: note.new_path.map(|path| view.editor.uris.uri(&path)), ..edit }
    };
    Some(notes.map(|notes| view.editor.workspace_edit(notes.into_iter().map(convert).collect())))
}

pub fn links(view: &View) -> Vec<DocumentLink> {
    let link = |(span, file): (Span, &NoteFile)| DocumentLink {
        range: view.range(span),
        target: Some(view.editor.uris.uri(&file.path)),
        tooltip: None,
        data: None,
    };
    symbols::file_links(view.group, view.file).into_iter().map(link).collect()
}
