//! Reads a document into a `Note`.

use super::defect::{DataBlock, Defect, DefectKind};
use super::document::Document;
use super::event::is_event;
use super::json::{Source, after_key, string_after_key};
use super::kept_mirror::KeptMirror;
use super::lines::{LineIndex, Span, revision};
use super::log::{LogEntry, mark_withdrawn};
use super::metadata::Reader;
use super::model::Note;
use super::values::Text;
use super::{prose, syntax};
use crate::model::Kind;
use crate::model::names::{id_in_file_name, is_id};
use crate::note::Outline;

impl Document<'_> {
    pub fn note(&self) -> Note {
        Note { revision: revision(self.text), lines: LineIndex::new(self.text), ..self.note_without_lines() }
    }

    /// Without its `lines` and `revision`, for a reader that points at nothing and writes nothing.
    pub fn note_without_lines(&self) -> Note {
        self.note_with(None, &self.outline, |_, log| log)
    }

    /// `complete` adds the events that were left out of its own outline, and that `whole` has.
    pub(super) fn note_with(
        &self,
        mirror: Option<&mut KeptMirror>,
        whole: &Outline,
        complete: impl FnOnce(&Note, Vec<LogEntry>) -> Vec<LogEntry>,
    ) -> Note {
        let block = self.metadata_block();
        let source = self.source(block);
        let mut note =
            Note { form: self.outline.form, anchor: syntax::opening(self.text, block), ..Note::default() };
        note.defects = self.read_metadata(&source, &mut note, mirror);
        if note.is_readable() {
            let own = self.read_log(&mut note);
            let mut log = complete(&note, own);
            mark_withdrawn(&mut log);
            note.log = log.into();
            note.defects.extend(syntax::unclosed_end(self.text, whole));
        } else {
            self.guess_identity(&source, &mut note);
        }
        if note.has_schema() {
            note.sections = self.sections().into();
        }
        let heading = self.title(note.id());
        if note.node.title.is_empty() {
            note.node.title = heading.as_str().into();
        }
        if note.is_readable() {
            self.read_parts(&mut note, &heading);
        }
        note
    }

    /// The metadata and the title alone, for a list that judges nothing.
    pub fn note_without_log(&self) -> Note {
        let source = self.source(self.metadata_block());
        let mut note = Note { form: self.outline.form, ..Note::default() };
        note.defects = self.read_metadata(&source, &mut note, None);
        if !note.is_readable() {
            self.guess_identity(&source, &mut note);
        }
        if note.node.title.is_empty() {
            note.node.title = self.title(note.id()).into();
        }
        note
    }

    fn read_metadata(
        &self,
        source: &Source,
        note: &mut Note,
        mirror: Option<&mut KeptMirror>,
    ) -> Vec<Defect> {
        if let Some(defect) = self.structural_defect().or_else(|| syntax::too_deep(source)) {
            return vec![defect];
        }
        let Some(members) = source.root().members() else {
            let mut defect = syntax::not_an_object(source, DataBlock::Metadata, note.anchor);
            // The log is not read behind broken metadata, so its commas would show only after the fix.
            if let DefectKind::TrailingCommas { commas, .. } = &mut defect.kind {
                for (_, block) in self.log_blocks().filter(|(index, _)| self.is_meant_as_event(*index)) {
                    commas.extend(syntax::trailing_commas(&self.source(block)));
                }
            }
            return vec![defect];
        };
        let mut defects = Vec::new();
        Reader { source, defects: &mut defects }.read(&members, note, mirror);
        defects
    }

    /// What keeps the blocks from being told apart with certainty.
    fn structural_defect(&self) -> Option<Defect> {
        let blocks = &self.outline.blocks;
        let first = self.metadata_block();
        if let Some(conflict) = syntax::conflict(self.text, |span| self.is_in_sample(span)) {
            return Some(conflict);
        }
        if let Some(open) =
            blocks.iter().find_map(|block| syntax::unclosed(self.text, block, self.outline.form))
        {
            return Some(open);
        }
        let second = &blocks[*self.metadata.get(1)?];
        let kind = DefectKind::SecondMetadata { first: syntax::opening(self.text, first) };
        Some(kind.at(syntax::opening(self.text, second)))
    }

    fn is_in_sample(&self, span: Span) -> bool {
        let Some(index) =
            self.outline.blocks.partition_point(|block| block.span.start() < span.start()).checked_sub(1)
        else {
            return false;
        };
        let block = &self.outline.blocks[index];
        block.is_code()
            && span.end() < block.span.end()
            && index != self.metadata[0]
            && !self.is_meant_as_event(index)
    }

    fn read_log(&self, note: &mut Note) -> Vec<LogEntry> {
        let mut log = Vec::new();
        for (index, block) in self.log_blocks() {
            let source = self.source(block);
            let members = source.root().members();
            if let Some(members) = members.as_deref().filter(|members| is_event(members)) {
                note.defects.extend(syntax::too_deep(&source));
                Reader { source: &source, defects: &mut note.defects }.check_event(members);
                log.extend(note.kind.and_then(|kind| LogEntry::read(&source, members, kind, note.id())));
                continue;
            }
            if !self.is_meant_as_event(index) {
                continue;
            }
            let opening = syntax::opening(self.text, block);
            if members.is_some() {
                note.defects.push(DefectKind::IncompleteEvent.at(opening));
            } else if source.root().0.starts_with('{') || opening.of(self.text).contains("json") {
                let too_deep = syntax::too_deep(&source);
                note.defects.push(
                    too_deep.unwrap_or_else(|| syntax::not_an_object(&source, DataBlock::Event, opening)),
                );
            }
        }
        log
    }

    /// Gives a broken note its likely kind and ids, so that the notes that refer to it stay quiet.
    fn guess_identity(&self, source: &Source, note: &mut Note) {
        // In a workflow, the ids after `tasks` are not its own.
        let mirror_length = after_key(&source.text, "tasks").map_or(0, str::len);
        let own = &source.text[..source.text.len() - mirror_length];
        if note.kind.is_none() {
            note.kind = string_after_key(own, "type").and_then(Kind::parse);
        }
        for (key, text) in [("id", &mut note.node.id), ("workflowId", &mut note.metadata.workflow_id)] {
            if let Some(id) = string_after_key(own, key)
                && is_id(id)
                && text.value.is_empty()
            {
                *text = Text { value: id.into(), span: source.span(id) };
            }
        }
        note.guess_from_name(self.name);
    }

    /// The first heading, without the id that usually leads it.
    pub(super) fn title(&self, id: &str) -> String {
        let Some(block) = self.title_block() else { return String::new() };
        let words = prose::plain(block.content.of(self.text), self.outline.form);
        self.without_id(&words, id).to_owned()
    }

    pub(super) fn without_id<'h>(&self, heading: &'h str, id: &str) -> &'h str {
        // After a rename, the heading and the file name still have the old id.
        for id in [Some(id), id_in_file_name(self.name)].into_iter().flatten() {
            if let Some(rest) = heading.strip_prefix(id)
                && (rest.is_empty() || rest.starts_with([' ', ':']))
            {
                return rest.trim_start_matches(':').trim();
            }
        }
        heading.trim()
    }
}
