//! The prose of a note, by heading. A required note is one such section.

use rustc_hash::FxHashSet;

use super::event::is_event;
use super::headings::{event_type_in_heading, is_metadata_heading};
use super::model::Section;
use super::outline::Block;
use super::{body, prose, template};
use crate::model::EventKind;
use crate::model::names::section_slug;
use crate::model::schema::{Schemas, SectionSpec};
use crate::note::change::Change;
use crate::note::document::Document;
use crate::note::lines::Span;
use crate::note::outline::Form;

/// The level of the headings that the product writes.
pub(super) const USUAL_LEVEL: u8 = 2;

impl Document<'_> {
    /// Whether the block at `index` is the metadata or an event.
    fn is_data(&self, index: usize) -> bool {
        let Some(block) = self.outline.blocks.get(index).filter(|block| block.is_code()) else {
            return false;
        };
        if index <= self.metadata[0] {
            return index == self.metadata[0];
        }
        self.source(block).root().members().is_some_and(|members| is_event(&members))
    }

    /// A type that we know spares reading the block, which every note would otherwise pay for each event.
    fn heads_event(&self, index: usize, event_type: &str) -> bool {
        let is_in_log =
            index > self.metadata[0] && self.outline.blocks.get(index + 1).is_some_and(Block::is_code);
        is_in_log && EventKind::parse(event_type).is_some() || self.is_data(index + 1)
    }

    /// Whether the block at `index` is, or introduces, the metadata or an event.
    pub(super) fn is_state(&self, index: usize) -> bool {
        let block = &self.outline.blocks[index];
        if block.is_code() {
            return self.is_data(index);
        }
        let words = self.words(block);
        is_metadata_heading(&words)
            || event_type_in_heading(&words).is_some_and(|name| self.heads_event(index, name))
    }

    /// Each section's slug, the places in the outline from its heading to its end, and its body.
    pub(super) fn bodies(&self) -> impl Iterator<Item = (String, std::ops::Range<usize>, Span)> {
        let blocks = &self.outline.blocks;
        let title = self.title_block();
        blocks.iter().enumerate().filter_map(move |(index, block)| {
            let level = block.level().filter(|_| Some(block) != title && !self.is_state(index))?;
            let ends_it =
                |next: &usize| blocks[*next].level().is_some_and(|own| own <= level) || self.is_state(*next);
            let next = (index + 1..blocks.len()).find(ends_it).unwrap_or(blocks.len());
            let end = blocks.get(next).map_or(self.text.len(), |block| block.span.start());
            Some((self.slug_of(block), index..next, Span::new(block.span.end(), end)))
        })
    }

    pub(super) fn slug_of(&self, heading: &Block) -> String {
        section_slug(&prose::plain(heading.content.of(self.text), self.outline.form))
    }

    pub fn sections(&self) -> Vec<Section> {
        let blocks = &self.outline.blocks;
        let section = |(slug, places, body): (String, std::ops::Range<usize>, Span)| Section {
            slug,
            heading: blocks[places.start].content,
            level: blocks[places.start].level().unwrap_or_default(),
            body,
            length: self.text_length(body, &blocks[places.start + 1..places.end]),
        };
        self.bodies().map(section).collect()
    }

    /// The sections that are read and written by their key. A subheading is a part of its section's text, unless
    /// its name has a meaning.
    pub fn named_sections(&self, schemas: &Schemas) -> Vec<Section> {
        let mut sections = self.sections();
        let mut end_of_outer = 0;
        sections.retain(|section| {
            if section.level > USUAL_LEVEL && section.heading.start() < end_of_outer {
                return schemas.names_section(&section.slug);
            }
            end_of_outer = end_of_outer.max(section.body.end());
            true
        });
        sections
    }

    /// Of several with this slug, the first that holds text.
    pub fn section(&self, slug: &str, schemas: &Schemas) -> Option<Section> {
        let namesakes = self.named_sections(schemas).into_iter().filter(|section| section.slug == slug);
        namesakes.min_by_key(|section| section.length == 0)
    }

    /// How many characters of text `body` holds around the headings among its `blocks`.
    fn text_length(&self, body: Span, blocks: &[Block]) -> usize {
        let mut from = body.start();
        let mut length = 0;
        for heading in blocks.iter().filter(|block| !block.is_code()) {
            length += self.length_without_rules(Span::new(from, heading.span.start()));
            from = heading.span.end();
        }
        length + self.length_without_rules(Span::new(from, body.end()))
    }

    fn length_without_rules(&self, span: Span) -> usize {
        let text = match self.outline.form {
            Form::Markdown => self.prose(span).into(),
            Form::Html => Form::Html.words(span.of(self.text)),
        };
        let lines: Vec<_> = text.lines().filter(|line| !body::is_rule(line)).collect();
        lines.join("\n").trim().chars().count()
    }

    /// The text in a span as its author wrote it, without comments.
    pub fn prose(&self, span: Span) -> String {
        body::text(span.of(self.text), self.outline.form)
    }

    /// Adds sections, given as key and markup, above the metadata.
    pub(super) fn insert_sections(&self, sections: &[(&str, String)]) -> Change {
        let form = self.outline.form;
        let gap = template::gap(form);
        let mut markup = String::new();
        for (key, body) in sections {
            markup += &template::heading(USUAL_LEVEL, &template::title_of_key(key), form);
            markup += gap;
            if !body.is_empty() {
                markup += body;
                markup += gap;
            }
        }
        self.insert_above_metadata(markup)
    }

    pub(super) fn insert_above_metadata(&self, markup: String) -> Change {
        let above = self.outline.blocks[..self.metadata[0]].iter().rfind(|block| !block.is_code());
        let heading = above.filter(|block| is_metadata_heading(&self.words(block)));
        Change::Write(Span::at(heading.unwrap_or(self.metadata_block()).span.start()), markup)
    }

    /// Adds an empty section for each note, with its guidance as a comment.
    pub fn add_sections<'s>(&self, specs: impl Iterator<Item = &'s SectionSpec>) -> Change {
        self.insert_sections(
            &specs.map(|spec| (spec.key.as_str(), guidance_comment(spec))).collect::<Vec<_>>(),
        )
    }

    /// The markup that gives a section this text. It may keep the subheadings that it has.
    pub fn markup_for(&self, existing: Option<&Section>, text: &str, schemas: &Schemas) -> String {
        let mut present = self.sections();
        present.retain(|inner| {
            existing.is_some_and(|outer| outer.body.range().contains(&inner.heading.start()))
        });
        let present: FxHashSet<_> = present.iter().map(|inner| (inner.level, inner.slug.as_str())).collect();
        let subheadings = |level, slug: &str| {
            admits_subheading(existing, level, slug, schemas) || present.contains(&(level, slug))
        };
        body::markup(text, "", self.outline.form, &subheadings)
    }

    /// Gives a section this text, adding the section if the note has none.
    pub fn fill_section(
        &self,
        existing: Option<&Section>,
        key: &str,
        text: &str,
        schemas: &Schemas,
    ) -> Change {
        let markup = self.markup_for(existing, text, schemas);
        let Some(section) = existing else { return self.insert_sections(&[(key, markup)]) };
        self.fill_body(section.body, &markup)
    }

    /// Adds this text after a blank line. What the section holds stays byte for byte.
    pub fn append_to_section(&self, section: &Section, text: &str, schemas: &Schemas) -> Change {
        let own = self.own_markup(section.body);
        let subheadings = |level, slug: &str| admits_subheading(Some(section), level, slug, schemas);
        self.write_body(section.body, own.len(), &body::markup(text, own, self.outline.form, &subheadings))
    }

    /// A body without the rule that opens the next event.
    pub(super) fn own_markup(&self, body: Span) -> &str {
        let body = body.of(self.text).trim_end();
        let rule = if self.outline.form == Form::Html { "<hr>" } else { "\n---" };
        body.strip_suffix(rule).unwrap_or(body).trim_end()
    }

    pub(super) fn fill_body(&self, body: Span, markup: &str) -> Change {
        self.write_body(body, 0, markup)
    }

    /// Puts markup in place of all but the first `kept` bytes of a body.
    fn write_body(&self, body: Span, kept: usize, markup: &str) -> Change {
        let form = self.outline.form;
        let own = self.own_markup(body);
        let start = body.start();
        let is_tight = body.of(self.text)[own.len()..].matches('\n').count() < 2 && form == Form::Markdown;
        let closing = if is_tight && body.end() < self.text.len() { "\n" } else { "" };
        let gap = if markup.is_empty() { "" } else { template::gap(form) };
        Change::Write(Span::new(start + kept, start + own.len()), format!("{gap}{markup}{closing}"))
    }
}

/// Whether a heading in someone's text would be a mere part of the section, which is `None` if it is new.
pub(super) fn admits_subheading(section: Option<&Section>, level: u8, slug: &str, schemas: &Schemas) -> bool {
    level > section.map_or(USUAL_LEVEL, |section| section.level.max(USUAL_LEVEL))
        && !schemas.names_section(slug)
}

/// What a section holds until someone fills it.
pub fn guidance_comment(spec: &SectionSpec) -> String {
    let words = if spec.guidance.is_empty() { &spec.description } else { &spec.guidance };
    match &spec.skill {
        Some(skill) => prose::comment(format!("{} (Skill: {skill})", words.trim_end()).trim_start()),
        None => prose::comment(words),
    }
}
