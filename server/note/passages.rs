//! What people and agents have written in a note, without the JSON that holds some of it.

use serde_json::Value;

use super::document::Document;
use super::json::{Member, find};
use super::lines::Span;
use super::outline::Block;
use super::{body, prose};
use crate::model::{EventKind, PLAN_REVISED, SECTION_CHANGED};

pub struct Passage {
    /// The heading of its section, or the type of its event. Empty under the title.
    pub heading: String,
    pub is_in_log: bool,
    pub span: Span,
    pub text: String,
}

impl Document<'_> {
    /// Only the stretches whose markup `is_wanted` are decoded. The title is no passage.
    pub fn passages(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Passage> {
        let blocks = &self.outline.blocks;
        let mut passages = Vec::new();
        let (mut first, mut start) = (0, self.outline.body);
        for next in (0..=blocks.len()).filter(|at| blocks.get(*at).is_none_or(|block| !block.is_code())) {
            let end = blocks.get(next).map_or(self.text.len(), |block| block.span.start());
            if is_wanted(&self.text[start..end]) {
                self.add_passages(first..next, Span::new(start, end), &mut passages);
            }
            (first, start) = (next, end);
        }
        passages
    }

    pub fn title_span(&self) -> Span {
        self.title_block().unwrap_or(self.metadata_block()).content
    }

    /// `span` runs from one heading to the next, and `places` are its blocks in the outline.
    fn add_passages(&self, places: std::ops::Range<usize>, span: Span, passages: &mut Vec<Passage>) {
        let mut heading = String::new();
        let mut from = span.start();
        for index in places {
            let block = &self.outline.blocks[index];
            if !block.is_code() {
                from = block.span.end();
                if Some(block) != self.title_block() && !self.is_state(index) {
                    heading = prose::plain(block.content.of(self.text), self.outline.form).into_owned();
                    let (heading, text) = (heading.clone(), heading.clone());
                    passages.push(Passage { heading, is_in_log: false, span: block.content, text });
                }
            } else if self.metadata.contains(&index) || self.is_meant_as_event(index) || self.is_state(index)
            {
                passages.extend(self.prose_passage(&heading, Span::new(from, block.span.start())));
                self.add_event(block, passages);
                from = block.span.end();
            }
        }
        passages.extend(self.prose_passage(&heading, Span::new(from, span.end())));
    }

    fn prose_passage(&self, heading: &str, span: Span) -> Option<Passage> {
        let markup = self.text.get(span.range())?.trim();
        if markup.is_empty() || body::is_rule(markup) {
            return None;
        }
        Some(Passage { heading: heading.to_owned(), is_in_log: false, span, text: self.prose(span) })
    }

    fn add_event(&self, block: &Block, passages: &mut Vec<Passage>) {
        let source = self.source(block);
        let members = source.root().members().unwrap_or_default();
        let Some(kind) = find(&members, "type").and_then(|kind| kind.string()) else { return };
        let details = find(&members, "details").and_then(|details| details.members()).unwrap_or_default();
        let is_own = EventKind::parse(&kind).is_some() || [PLAN_REVISED, SECTION_CHANGED].contains(&&*kind);
        let is_written = |detail: &&Member| match &*detail.name {
            "reason" | "remarks" => true,
            "requestId" | "call" | "connection" | "gate" => false,
            // The details of any other event are its author's.
            _ => !is_own,
        };
        let written = details.iter().filter(is_written).map(|detail| detail.value);
        for value in find(&members, "summary").into_iter().chain(written) {
            passages.push(Passage {
                heading: kind.to_string(),
                is_in_log: true,
                span: source.span(value.0),
                text: strings(&serde_json::from_str(value.0).unwrap_or_default()).join(" · "),
            });
        }
    }
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(elements) => elements.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
