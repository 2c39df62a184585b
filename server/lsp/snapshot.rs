//! What a request works on: the index and the open notes as they were at one moment. It holds no lock.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use ropey::Rope;
use tower_lsp::lsp_types::{Position, Range, Url};

use super::convert;
use super::editor::Editor;
use super::overlay::Overlay;
use crate::engine::Group;
use crate::index::{Index, NoteFile};
use crate::model::Actor;
use crate::model::paths::name_of;
use crate::note::{Document, Span, revision};
use crate::ops::show::Seen;
use crate::ops::show::offers::{
    Offer, {self},
};
use crate::vault::Files;

pub struct Snapshot {
    pub editor: Arc<Editor>,
    pub index: Arc<Index>,
    pub files: Arc<Overlay>,
}

/// One note of a snapshot.
pub struct View<'a> {
    pub editor: &'a Editor,
    pub files: &'a Overlay,
    pub group: &'a Group<'a>,
    pub file: &'a NoteFile,
    pub document: &'a Document<'a>,
    rope: &'a Rope,
    /// `None` for a note that is not open.
    pub version: Option<i32>,
}

impl Snapshot {
    /// Answers a request about a note; `None` for any other file.
    pub fn view<T>(&self, uri: &Url, answer: impl FnOnce(&View) -> Option<T>) -> Option<T> {
        let path = self.editor.uris.path(uri)?;
        let Some(buffer) = self.files.buffer(&path) else { return self.view_closed(&path, answer) };
        let (group, file) = self.index.find(&path)?;
        answer(&View {
            editor: &self.editor,
            files: &self.files,
            group: &group,
            file,
            document: &buffer.document(&path)?,
            rope: &buffer.rope,
            version: Some(buffer.version),
        })
    }

    fn view_closed<T>(&self, path: &Path, answer: impl FnOnce(&View) -> Option<T>) -> Option<T> {
        let indexed = self.index.get(path)?;
        let text = self.files.read(path).ok()?;
        let document = Document::read(name_of(path), &text)?;
        let mut index = self.index.clone();
        if indexed.note.revision != revision(&text) {
            // The watcher has not caught up, and the spans in the index would not fit this text.
            Arc::make_mut(&mut index).insert(NoteFile::new(path, &indexed.settings, document.note()));
        }
        let (group, file) = index.find(path)?;
        answer(&View {
            editor: &self.editor,
            files: &self.files,
            group: &group,
            file,
            document: &document,
            rope: &Rope::from_str(&text),
            version: None,
        })
    }
}

impl View<'_> {
    pub fn offset(&self, position: Position) -> usize {
        convert::offset(self.rope, position, self.editor.capabilities.encoding)
    }

    pub fn span(&self, range: Range) -> Span {
        Span::new(self.offset(range.start), self.offset(range.end))
    }

    pub fn range(&self, span: Span) -> Range {
        self.editor.range(&self.file.note.lines, span)
    }

    pub fn uri(&self) -> Url {
        self.editor.uris.uri(&self.file.path)
    }

    pub fn seen(&self) -> Seen {
        Seen { is_of_buffer: self.version.is_some(), ..Seen::of(self.group, self.file) }
    }

    pub fn offers(&self) -> Vec<Offer> {
        offers::offers(self.group, self.file, &Actor::User, Timestamp::now())
    }
}
