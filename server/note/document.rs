//! The text of a note, with its metadata and its events told apart from its prose.

use std::borrow::Cow;

use super::event::{
    Event, {self},
};
use super::headings::{event_type_in_heading, is_metadata_heading};
use super::json::{Source, find};
use super::lines::Span;
use super::outline::{Block, Outline};
use super::recognize::{may_be_note, metadata_blocks};
use crate::note::Key;

pub struct Document<'a> {
    pub text: &'a str,
    pub outline: Cow<'a, Outline>,
    pub(super) name: &'a str,
    /// Places in the outline. More than one is a defect.
    pub(super) metadata: Vec<usize>,
}

impl<'a> Document<'a> {
    /// `None` when the text is not an agent note.
    pub fn read(name: &'a str, text: &'a str) -> Option<Document<'a>> {
        if !may_be_note(name, text.as_bytes()) {
            return None;
        }
        Document::new(name, text, Cow::Owned(Outline::read(text)))
    }

    pub fn new(name: &'a str, text: &'a str, outline: Cow<'a, Outline>) -> Option<Document<'a>> {
        let metadata = metadata_blocks(name, text, &outline);
        (!metadata.is_empty()).then_some(Document { text, outline, name, metadata })
    }

    pub(super) fn words(&self, block: &Block) -> Cow<'a, str> {
        self.outline.form.words(block.content.of(self.text))
    }

    pub(super) fn source(&self, block: &Block) -> Source<'a> {
        Source::new(self.text, block.content, self.outline.form)
    }

    pub fn metadata_block(&self) -> &Block {
        &self.outline.blocks[self.metadata[0]]
    }

    /// It tells a note from a later one with the same name.
    pub fn created_at(&self) -> Option<serde_json::Value> {
        self.metadata.first().and_then(|_| self.value(Key::CreatedAt))
    }

    /// One value of the metadata, whole.
    pub fn value(&self, key: Key) -> Option<serde_json::Value> {
        serde_json::from_str(self.source(self.metadata_block()).root().get(key.name())?.0).ok()
    }

    pub(super) fn title_block(&self) -> Option<&Block> {
        let first = self.outline.blocks.iter().find(|block| !block.is_code())?;
        (first.level() == Some(1) && !is_metadata_heading(&self.words(first))).then_some(first)
    }

    /// Where the title starts with this id.
    pub fn id_in_heading(&self, id: &str) -> Option<Span> {
        let content = self.title_block()?.content;
        let rest = content.of(self.text).strip_prefix(id)?;
        (rest.is_empty() || rest.starts_with([' ', ':']))
            .then(|| Span::new(content.start(), content.start() + id.len()))
    }

    /// The code blocks below the metadata, each with its place. An event above the metadata is a sample.
    pub(super) fn log_blocks(&self) -> impl Iterator<Item = (usize, &Block)> {
        self.outline.blocks.iter().enumerate().skip(self.metadata[0] + 1).filter(|(_, block)| block.is_code())
    }

    /// Whether the code block at `index` is meant as an event, so that damage to it is a defect.
    pub(super) fn is_meant_as_event(&self, index: usize) -> bool {
        let blocks = &self.outline.blocks;
        if index <= self.metadata[0] || blocks[index - 1].is_code() {
            return false;
        }
        let heading = self.words(&blocks[index - 1]);
        let Some(event_type) = event_type_in_heading(&heading) else { return false };
        event::is_meant(event_type, &self.source(&blocks[index]).text)
    }

    /// Every event, with the span of its block.
    pub fn events(&self) -> Vec<(Span, Event)> {
        self.log_blocks().filter_map(|(_, block)| Some((block.span, self.event_in(block)?))).collect()
    }

    /// The heading above each event that has one.
    pub fn event_headings(&self) -> Vec<Span> {
        let above = |(index, _): (usize, &Block)| self.outline.blocks.get(index.checked_sub(1)?);
        self.log_blocks().filter_map(above).filter(|block| !block.is_code()).map(|block| block.span).collect()
    }

    /// The whole JSON of each of `events`, with the keys that `Event` does not know.
    pub fn event_values(&self) -> Vec<serde_json::Value> {
        let value_in = |block: &Block| {
            let source = self.source(block);
            let json = source.root();
            // A number that is out of range leaves only the spelling to go by.
            let value = || serde_json::from_str(json.0).unwrap_or_else(|_| json.0.into());
            event::is_event(&json.members()?).then(value)
        };
        self.log_blocks().filter_map(|(_, block)| value_in(block)).collect()
    }

    fn event_in(&self, block: &Block) -> Option<Event> {
        event::read(&self.source(block).root().members()?)
    }

    /// Where each event's `nodeId` has this value.
    pub fn mentions(&self, id: &str) -> Vec<Span> {
        self.log_blocks().filter_map(|(_, block)| self.mention_in(block, id)).collect()
    }

    fn mention_in(&self, block: &Block, id: &str) -> Option<Span> {
        let source = self.source(block);
        let members = source.root().members()?;
        let value = find(&members, "nodeId")?;
        (event::is_event(&members) && value.string()? == id).then(|| source.span(value.inner()))
    }
}
