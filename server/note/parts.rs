//! Where each part that an approval can cover stands in a note: reading it, and writing it.

use std::borrow::Cow;

use serde_json::json;

use super::checks::{commands_in, text_of_commands};
use super::{Change, Document, Entry, Key, Note, Span, StoredText, prose, template};
use crate::model::{Kind, Part};
use crate::note::PartValue;

/// The parts that a mirror entry has too.
pub fn parts_of_entry(entry: &Entry) -> Vec<(Part, PartValue)> {
    let mut parts = Vec::with_capacity(6);
    parts.extend(
        PartValue::of(&Part::Title, StoredText::plain(&entry.title)).map(|title| (Part::Title, title)),
    );
    parts.extend(
        entry.parent_id().map(|id| (Part::ParentId, PartValue::Ids { ids: id.into(), is_v1: false })),
    );
    if !entry.depends_on.is_empty() {
        parts.push((Part::DependsOn, PartValue::ids(entry.dependency_ids())));
    }
    parts
}

impl Document<'_> {
    pub(super) fn read_parts(&self, note: &mut Note, heading: &str) {
        let mut parts = parts_of_entry(&note.node);
        parts.extend(self.heading_part(note, heading).map(|value| (Part::Heading, value)));
        for part in [Part::Command, Part::Checks, Part::Paths, Part::ItemType, Part::Commit] {
            let value = field_of(note, &part).and_then(|text| PartValue::of(&part, StoredText::plain(&text)));
            parts.extend(value.map(|value| (part, value)));
        }
        self.read_prose_parts(note, &mut parts);
        note.parts = parts.into_iter().collect();
    }

    /// `note` is this document's. A section comes without its heading.
    pub fn part_text(&self, note: &Note, part: &Part) -> StoredText {
        match (part, note.parts.get(part)) {
            (_, Some(PartValue::Ids { ids, .. })) => StoredText::plain(ids),
            (Part::Heading, Some(_)) => StoredText::plain(&self.title(note.id())),
            _ if part.is_prose() => self.markup(self.part_spans(part).into_iter()),
            _ => StoredText::plain(&field_of(note, part).unwrap_or_default()),
        }
    }

    /// A second section with the same heading belongs to the part too.
    pub fn part_spans(&self, part: &Part) -> Vec<Span> {
        if *part != Part::Output {
            return self
                .bodies()
                .filter(|(slug, ..)| Part::of_section(slug) == *part)
                .map(|(.., body)| body)
                .collect();
        }
        let mut spans = Vec::new();
        let mut from = self.title_block().map_or(self.outline.body, |title| title.span.end());
        for (_, block) in self.outline.blocks.iter().enumerate().filter(|(index, _)| self.is_state(*index)) {
            spans.push(Span::new(from.min(block.span.start()), block.span.start()));
            from = block.span.end();
        }
        spans.push(Span::new(from, self.text.len()));
        spans
    }

    fn markup(&self, bodies: impl Iterator<Item = Span>) -> StoredText {
        let mut stored = self.joined(bodies);
        // The first definition of a label wins.
        if let Some(definitions) = self.definitions_for(&stored.text) {
            stored.text = format!("{definitions}\n\n{}", stored.text);
        }
        stored
    }

    pub(super) fn joined(&self, bodies: impl Iterator<Item = Span>) -> StoredText {
        let form = self.outline.form;
        let mut text = String::new();
        for markup in bodies.map(|body| self.own_markup(body).trim_start_matches(['\r', '\n'])) {
            if !text.is_empty() && !markup.is_empty() {
                text.push_str("\n\n");
            }
            text.push_str(markup);
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        StoredText { text, form }
    }

    /// The changes that give a part this text. `None` for a part that is not a text of this note.
    pub fn set_part(&self, note: &Note, part: &Part, stored: &StoredText) -> Option<Vec<Change>> {
        let text = Some(stored.text.as_str()).filter(|text| !text.is_empty());
        let change = match part {
            Part::Title => return Some(self.set_title(note, &stored.text)),
            Part::Heading => self.set_heading(note, text.unwrap_or(&note.node.title)),
            Part::Mode => Change::set(Key::ApprovalMode, text),
            Part::Command => Change::set(Key::Command, text),
            Part::Checks => Change::set(Key::Checks, json!(commands_in(&stored.text))),
            Part::Paths => Change::set(Key::Paths, json!(stored.text.lines().collect::<Vec<_>>())),
            Part::ParentId => Change::set(Key::ParentId, text),
            Part::ItemType => Change::set(Key::ItemType, text),
            Part::DependsOn => {
                Change::set(Key::DependsOn, json!(stored.text.split_whitespace().collect::<Vec<_>>()))
            }
            Part::Commit => return None,
            _ => return Some(self.set_prose(part, &stored.markup_in(self.outline.form))),
        };
        Some(vec![change])
    }

    fn set_prose(&self, part: &Part, markup: &str) -> Vec<Change> {
        let spans = self.part_spans(part);
        let Some((first, rest)) = spans.split_first() else {
            return vec![self.insert_sections(&[(&part.slug().unwrap_or_default(), markup.to_owned())])];
        };
        let others = rest
            .iter()
            .rev()
            .filter(|span| span.start() >= first.end() && !self.own_markup(**span).is_empty());
        others.map(|span| self.fill_body(*span, "")).chain([self.fill_body(*first, markup)]).collect()
    }

    fn set_title(&self, note: &Note, title: &str) -> Vec<Change> {
        let mut changes = vec![self.set_heading(note, title)];
        if !note.is(Kind::Task) && !note.is(Kind::Run) && self.value(Key::Title).is_some() {
            changes.push(Change::set(Key::Title, title));
        }
        changes
    }

    fn set_heading(&self, note: &Note, title: &str) -> Change {
        let form = self.outline.form;
        let words = format!("{} {title}", note.id());
        match self.title_block() {
            Some(block) => Change::Write(block.content, prose::inline(&words, form)),
            None => Change::Write(
                Span::at(self.outline.body),
                template::heading(1, &words, form) + template::gap(form),
            ),
        }
    }
}

fn field_of<'n>(note: &'n Note, part: &Part) -> Option<Cow<'n, str>> {
    let metadata = &note.metadata;
    Some(match part {
        Part::Title => note.node.title.as_str().into(),
        Part::Mode => metadata.mode?.name().into(),
        Part::Command => (*metadata.command.as_ref()?.0).into(),
        Part::Checks => text_of_commands(&metadata.checks).into(),
        Part::Paths => metadata.paths.join("\n").into(),
        Part::ItemType => metadata.item_type.as_deref()?.into(),
        Part::Commit => note.submitted_code()?.commit.as_str().into(),
        _ => return None,
    })
}
