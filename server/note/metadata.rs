//! Checks the metadata object against the field table and fills a `Note` from it.

use rustc_hash::FxHashMap;

use super::defect::{Defect, DefectKind};
use super::fields::{
    Field, Key, LOGS, SCHEMA_VERSION, Shape, {self},
};
use super::json::{Json, Member, Source, find};
use super::kept_mirror::KeptMirror;
use super::lines::Span;
use super::model::{Entry, Note};
use super::shapes;
use super::values::{FieldValue, Text};
use crate::model::Kind;

pub struct Reader<'a> {
    pub source: &'a Source<'a>,
    pub defects: &'a mut Vec<Defect>,
}

impl<'a> Reader<'a> {
    pub fn read(&mut self, members: &[Member<'a>], note: &mut Note, mut kept: Option<&mut KeptMirror>) {
        if let Some(version) = find(members, "schemaVersion")
            && version.0.parse::<f64>().is_ok_and(|number| number > SCHEMA_VERSION as f64)
        {
            self.report(DefectKind::NewerVersion(version.0.to_owned()), version);
            return;
        }
        note.kind = find(members, "type").and_then(|value| Kind::parse(&value.string()?));
        for (key, value) in self.usable_fields(members, fields::of(note.kind), note.kind, note.anchor) {
            let span = |value: Json| self.source.span(value.inner());
            match key {
                Key::ItemType => note.type_span = span(value),
                Key::Traits => note.trait_spans = value.elements().into_iter().flatten().map(span).collect(),
                _ => {}
            }
            match key {
                Key::Files => note.files = self.files(value),
                Key::Tasks => {
                    note.tasks = match kept.as_deref_mut() {
                        Some(kept) => self.entries_with(value, kept),
                        None => self.entries(value),
                    }
                }
                _ => {
                    note.node.store(key, self.source, value);
                    note.metadata.store(key, self.source, value);
                }
            }
        }
        let names_a_mode = find(members, "approvalMode").is_some_and(|mode| !mode.is_null());
        note.has_wrong_mode = names_a_mode && note.metadata.mode.is_none();
    }

    /// Reports what is wrong with the members of an event.
    pub fn check_event(&mut self, members: &[Member]) {
        self.check_repeated_keys(members);
        if let Some(at) = find(members, "at")
            && !shapes::fits(Shape::Time, at)
        {
            self.report_ignored("at".into(), shapes::expected(Shape::Time), at);
        }
    }

    fn report(&mut self, kind: DefectKind, value: Json) {
        self.defects.push(kind.at(self.source.span(value.inner())));
    }

    /// For a wrong value that the note can do without.
    fn report_ignored(&mut self, name: String, expected: String, value: Json) {
        self.report(DefectKind::WrongValue { name, expected, is_vital: false, better: None }, value);
    }

    fn entries(&mut self, list: Json<'a>) -> Box<[Entry]> {
        list.elements().into_iter().flatten().filter_map(|entry| self.entry(entry)).collect()
    }

    /// Reads only the entries that are not in `kept`, and leaves all the sound ones there.
    fn entries_with(&mut self, list: Json<'a>, kept: &mut KeptMirror) -> Box<[Entry]> {
        let elements = list.elements().unwrap_or_default();
        let mut earlier =
            std::mem::replace(&mut kept.0, Vec::with_capacity(elements.len())).into_iter().peekable();
        let mut entries = Vec::with_capacity(elements.len());
        for value in elements {
            let (span, defects) = (self.source.span(value.0), self.defects.len());
            while earlier.next_if(|(own, _)| *own < span).is_some() {}
            let known = earlier.next_if(|(own, _)| *own == span).map(|(_, entry)| entry);
            let Some(entry) = known.or_else(|| self.entry(value)) else { continue };
            if self.defects.len() == defects {
                kept.0.push((span, entry.clone()));
            }
            entries.push(entry);
        }
        entries.into()
    }

    fn entry(&mut self, value: Json<'a>) -> Option<Entry> {
        let Some(members) = value.members() else {
            self.report(DefectKind::EntryIsNoObject, value);
            return None;
        };
        let brace = self.source.span(&value.0[..1]);
        let mut entry = Entry::default();
        for (key, value) in self.usable_fields(&members, fields::ENTRY.iter(), Some(Kind::Task), brace) {
            entry.store(key, self.source, value);
        }
        Some(entry)
    }

    fn files(&mut self, object: Json<'a>) -> Vec<(Kind, Text)> {
        let mut files = Vec::new();
        for kind in LOGS {
            let Some(path) = object.get(kind.name()) else { continue };
            if path.string().is_some() {
                files.push((kind, Text::read(self.source, path)));
            } else if !path.is_null() {
                self.report_ignored(format!("files.{kind}"), "a path in quotes".into(), path);
            }
        }
        files
    }

    /// Reports what is wrong with an object, and returns its known fields that have a usable value.
    fn usable_fields(
        &mut self,
        members: &[Member<'a>],
        fields: impl Iterator<Item = &'static Field> + Clone,
        kind: Option<Kind>,
        opening: Span,
    ) -> Vec<(Key, Json<'a>)> {
        self.check_repeated_keys(members);
        let mut usable = Vec::with_capacity(members.len());
        let mut misspelled = Vec::new();
        for member in members {
            if let Some(field) = fields.clone().find(|field| field.name == member.name) {
                if self.is_usable(field, member.value, kind) {
                    usable.push((field.key, member.value));
                }
            } else if let Some(field) = fields.clone().find(|field| field.is_misspelled_as(&member.name)) {
                let is_absent = find(members, field.name).is_none();
                let would_suit = field.is_left_out(member.value)
                    || shapes::defect_of(self.source, field, member.value, kind).is_none();
                let defect = DefectKind::MisspelledKey {
                    typed: member.name.to_string(),
                    known: field.name,
                    is_needed: is_absent && field.is_required(),
                    can_rename: is_absent && would_suit,
                };
                self.report(defect, member.key);
                misspelled.push(field.name);
            }
        }
        let required = fields.filter(|field| field.is_required()).map(|field| field.name);
        let missing: Vec<_> =
            required.filter(|name| find(members, name).is_none() && !misspelled.contains(name)).collect();
        if !missing.is_empty() {
            self.defects.push(DefectKind::MissingFields(missing).at(opening));
        }
        usable
    }

    fn is_usable(&mut self, field: &Field, value: Json, kind: Option<Kind>) -> bool {
        if field.is_left_out(value) {
            return false;
        }
        let Some(defect) = shapes::defect_of(self.source, field, value, kind) else { return true };
        // An unknown status is kept, so that boards and refusals can show it.
        let is_kept = matches!(defect.kind, DefectKind::UnknownStatus { .. });
        self.defects.push(defect);
        is_kept
    }

    fn check_repeated_keys(&mut self, members: &[Member]) {
        // Hashing costs more than it saves on the dozen keys of a usual object.
        let repeats = |at: usize| members[..at].iter().any(|earlier| earlier.name == members[at].name);
        if members.len() <= 16 && !(1..members.len()).any(repeats) {
            return;
        }
        let mut seen = FxHashMap::default();
        for member in members {
            if let Some(first) = seen.insert(&member.name, member.key) {
                let first = self.source.span(first.inner());
                self.report(DefectKind::RepeatedKey { key: member.name.to_string(), first }, member.key);
                return;
            }
        }
    }
}
