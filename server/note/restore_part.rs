//! Gives a part the text that a `v2:` approval covers, headings and all.

use std::cmp::Reverse;

use pulldown_cmark::{Event, Parser, Tag};

use crate::model::Part;
use crate::model::names::section_slug;
use crate::note::part_sources::Piece;
use crate::note::sections::USUAL_LEVEL;
use crate::note::{Change, Document, Form, Note, Span, StoredText, prose, template};

impl Document<'_> {
    /// `None` for a part that is not a text of this note.
    pub fn restore_part(&self, note: &Note, part: &Part, stored: &StoredText) -> Option<Vec<Change>> {
        let form = self.outline.form;
        if *part == Part::Heading && !stored.text.is_empty() && stored.form == form {
            let heading = format!("{} {}", note.id(), stored.text);
            return Some(vec![Change::Write(self.title_block()?.content, heading)]);
        }
        if let Some(change) = self.restore_front_matter(part, &stored.text) {
            return Some(vec![change]);
        }
        if part.slug().is_none() {
            return self.set_part(note, part, stored);
        }
        let markup = stored.markup_in(form);
        let mut pieces = self.pieces();
        pieces.retain(|piece| piece.part == *part);
        let mut pieces = pieces.iter();
        let first = match part {
            Part::Loose if markup.is_empty() => None,
            Part::Loose => Some(self.insert_under_title(&markup)),
            _ => Some(self.restore_section(part, pieces.next(), markup)),
        };
        let removals = pieces.map(|piece| Change::Write(self.span_of(piece), String::new()));
        let mut changes: Vec<_> = removals.chain(first).collect();
        changes.sort_by_key(|change| {
            Reverse(if let Change::Write(span, _) = change { span.start() } else { 0 })
        });
        Some(changes)
    }

    fn restore_section(&self, part: &Part, present: Option<&Piece>, mut markup: String) -> Change {
        let (form, gap) = (self.outline.form, template::gap(self.outline.form));
        if !opens_with_heading(&markup, form, part) {
            if let Some(present) = present.filter(|piece| self.has_usual_heading(piece)) {
                return self.fill_body(present.body, &markup);
            }
            let title = template::title_of_key(if *part == Part::Criteria {
                "Acceptance Criteria"
            } else {
                part.label()
            });
            let heading = template::heading(USUAL_LEVEL, &title, form);
            markup = format!("{heading}{gap}{markup}").trim_end().to_owned();
        }
        match present {
            Some(present) => Change::Write(self.span_of(present), markup),
            None => self.insert_above_metadata(markup + gap),
        }
    }

    fn insert_under_title(&self, markup: &str) -> Change {
        let gap = template::gap(self.outline.form);
        match self.title_block() {
            Some(title) => Change::Write(Span::at(title.span.end()), format!("{gap}{markup}{gap}")),
            None => Change::Write(Span::at(self.outline.body), format!("{markup}{gap}")),
        }
    }

    /// From its first character to its last.
    fn span_of(&self, piece: &Piece) -> Span {
        let markup = self.own_markup(piece.body);
        let end = piece.body.start() + markup.len();
        Span::new(piece.heading.map_or(end - markup.trim_start().len(), |heading| heading.span.start()), end)
    }
}

/// Whether the first line of `markup` is a heading of this very part.
fn opens_with_heading(markup: &str, form: Form, part: &Part) -> bool {
    let words = match form {
        Form::Markdown => {
            let mut events = Parser::new(markup).into_offset_iter();
            let heading =
                events.next().filter(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. })));
            heading.and_then(|(_, range)| markup[range].lines().next())
        }
        Form::Html => {
            markup.split_once("</h").map(|(heading, _)| heading).filter(|own| own.starts_with("<h"))
        }
    };
    words.is_some_and(|words| Part::of_section(&section_slug(&prose::plain(words, form))) == *part)
}
