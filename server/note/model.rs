//! What is kept of a note: its values with their spans, and none of its text.

use std::collections::BTreeSet;

use compact_str::CompactString;

use super::values::FieldValue;
use crate::model::names::id_in_file_name;
use crate::model::schema::SchemaChoice;
use crate::model::{Code, EventKind, Kind, Part, Status};
use crate::note::defect::Defect;
use crate::note::fields::{Key, Metadata};
use crate::note::json::{Json, Source};
use crate::note::lines::{LineIndex, Span};
use crate::note::log::LogEntry;
use crate::note::outline::Form;
use crate::note::values::Text;
use crate::note::{CodeState, Parts};

/// What a task note and its mirror entry both say. Other notes use the parts they have.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Entry {
    pub id: Text,
    pub title: CompactString,
    /// For an item, its role.
    pub status: Text,
    pub parent: Option<Text>,
    pub depends_on: Box<[Text]>,
    pub file: Option<Text>,
}

impl Entry {
    pub(super) fn store(&mut self, key: Key, source: &Source, value: Json) {
        match key {
            Key::Id => self.id = FieldValue::read(source, value),
            Key::Title => self.title = FieldValue::read(source, value),
            Key::Status | Key::LogStatus | Key::Role => self.status = FieldValue::read(source, value),
            Key::ParentId => self.parent = FieldValue::read(source, value),
            Key::DependsOn => self.depends_on = FieldValue::read(source, value),
            Key::File => self.file = FieldValue::read(source, value),
            _ => {}
        }
    }

    pub fn parent_id(&self) -> Option<&str> {
        self.parent.as_ref().map(Text::as_str)
    }

    pub fn dependency_ids(&self) -> impl Iterator<Item = &str> + Clone {
        self.depends_on.iter().map(Text::as_str)
    }

    /// Whether both wait for the same ids, in any order.
    pub fn has_dependencies_of(&self, other: &Entry) -> bool {
        self.dependency_ids().eq(other.dependency_ids())
            || BTreeSet::from_iter(self.dependency_ids()) == BTreeSet::from_iter(other.dependency_ids())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Section {
    pub slug: String,
    pub heading: Span,
    pub level: u8,
    /// From the heading to the next one that is not below it, or to the metadata or the log.
    pub body: Span,
    /// How many characters of text it holds. Comments, rules and headings are not text.
    pub length: usize,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Note {
    pub form: Form,
    pub revision: u64,
    pub lines: LineIndex,
    /// The opening of the metadata block.
    pub anchor: Span,
    /// In a broken note, this and the two ids are a best guess, so that its neighbours stay quiet.
    pub kind: Option<Kind>,
    pub node: Entry,
    pub metadata: Metadata,
    /// `approvalMode` is there, but is not a mode.
    pub has_wrong_mode: bool,
    /// Where `itemType` and each of `traits` are written.
    pub type_span: Span,
    pub trait_spans: Box<[Span]>,
    pub tasks: Box<[Entry]>,
    pub files: Vec<(Kind, Text)>,
    /// Kept only for a note that has a schema.
    pub sections: Box<[Section]>,
    /// Every event, oldest first.
    pub log: Box<[LogEntry]>,
    /// What an approval can cover.
    pub parts: Parts,
    /// The heading of each part that is a section.
    pub part_headings: Box<[(Part, Span)]>,
    pub defects: Vec<Defect>,
}

impl Note {
    /// A file that is named like a note but whose text is out of reach.
    pub fn unreadable(name: &str, code: Code, message: String) -> Note {
        let mut note = Note { defects: vec![Defect::new(code, Span::default(), message)], ..Note::default() };
        note.guess_from_name(name);
        note
    }

    pub(super) fn guess_from_name(&mut self, name: &str) {
        self.kind = self.kind.or(Kind::of_file_name(name));
        if self.node.id.value.is_empty() && self.kind.and_then(Kind::first).is_some() {
            self.node.id.value = id_in_file_name(name).unwrap_or_default().into();
        }
    }

    pub fn id(&self) -> &str {
        self.node.id.as_str()
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kind == Some(kind)
    }

    /// Whether it is a task or an item.
    pub fn is_work(&self) -> bool {
        self.is(Kind::Task) || self.is(Kind::Item)
    }

    pub fn submitted_code(&self) -> Option<&CodeState> {
        self.submission()?.details.code.as_deref()
    }

    /// Where its code stood at the last move, or takeover, that recorded that.
    pub fn last_code(&self) -> Option<&CodeState> {
        let mut steps =
            self.log.iter().rev().filter(|event| event.is_state_event || event.is(EventKind::ClaimTaken));
        steps.find_map(|event| event.details.code.as_deref())
    }

    pub fn fatal_defect(&self) -> Option<&Defect> {
        self.defects.iter().find(|defect| defect.is_fatal())
    }

    pub fn is_readable(&self) -> bool {
        self.fatal_defect().is_none()
    }

    /// The status, if the note is sound and its lifecycle has it.
    pub fn status(&self) -> Option<Status> {
        self.kind.filter(|_| self.is_readable())?.status(self.node.status.as_str())
    }

    /// The section that holds a required note: the first filled one, else the first.
    pub fn section(&self, slug: &str) -> Option<&Section> {
        let named = self.sections.iter().filter(|section| section.slug == slug);
        named.min_by_key(|section| section.length == 0)
    }

    /// The events that change the note's status, each with its place in the log.
    pub fn state_events(&self) -> impl DoubleEndedIterator<Item = (usize, &LogEntry)> {
        self.log.iter().enumerate().filter(|(_, event)| event.is_state_event)
    }

    /// How many of `other`'s events this log lacks.
    pub fn count_missing(&self, other: &[LogEntry]) -> usize {
        let shared =
            other.iter().zip(&self.log).take_while(|(theirs, own)| theirs.is_same_event(own)).count();
        let mut rest: Vec<_> = self.log[shared..].iter().collect();
        let mut missing = 0;
        for theirs in other[shared..].iter().rev() {
            match rest.iter().rposition(|own| theirs.is_same_event(own)) {
                Some(at) => drop(rest.remove(at)),
                None => missing += 1,
            }
        }
        missing
    }

    /// The last rejection, unless an approval came after it.
    pub fn rejection(&self) -> Option<&LogEntry> {
        let is_verdict =
            |event: &LogEntry| !event.is(EventKind::ApprovalConfirmed) && !event.is_replacement();
        let (_, last) = self.decisions().rfind(|(_, event)| is_verdict(event))?;
        last.kind.is_some_and(EventKind::is_rejection).then_some(last)
    }

    /// The approvals and rejections that stand, each with its place in the log.
    pub fn decisions(&self) -> impl DoubleEndedIterator<Item = (usize, &LogEntry)> {
        self.log.iter().enumerate().filter(|(_, event)| event.is_decision)
    }

    /// The event by which it last came to a gate.
    pub fn submission(&self) -> Option<&LogEntry> {
        let kind = self.kind?;
        let is_at_gate =
            |event: &&LogEntry| event.status.is_some_and(|status| kind.gate_state(status).is_some());
        self.state_events().map(|(_, event)| event).filter(|event| !event.resumes()).rfind(is_at_gate)
    }

    /// A task that was taken out of the plan. Any move away from `stale` brings it back.
    pub fn is_dropped(&self) -> bool {
        self.metadata.dropped && self.status() == Some(Status::Stale)
    }

    /// Whether the config may ask it for required notes: it is an item, or a task that names an `itemType`.
    pub fn has_schema(&self) -> bool {
        self.is(Kind::Item) || self.metadata.item_type.is_some()
    }

    pub fn schema_choice(&self) -> SchemaChoice<'_> {
        let Metadata { item_type, tags, traits, .. } = &self.metadata;
        SchemaChoice { item_type: item_type.as_deref(), tags, traits }
    }
}
