//! The source of each part that an approval can cover. Together they hold all of a note but its JSON blocks.

use pulldown_cmark::{Event, Parser};

use crate::model::{Kind, Part};
use crate::note::outline::Block;
use crate::note::sections::USUAL_LEVEL;
use crate::note::{
    BOM, Change, Document, Form, Note, PartText, PartValue, Span, StoredText, template, words,
};

/// No heading has this slug.
const FRONT_MATTER: &str = "(front matter)";
const FRONT_MATTER_FENCES: [&str; 2] = ["~~~yaml\n", "\n~~~"];
/// Ways to write the rule that opens an event.
const RULES: [&str; 5] = ["---", "***", "___", "<hr/>", "<hr />"];

/// One section, or one stretch of text that is in none.
pub(super) struct Piece {
    pub part: Part,
    pub heading: Option<Block>,
    pub body: Span,
    pub is_nested: bool,
}

impl Document<'_> {
    /// In the order of the note. A subsection follows the section that holds it.
    pub(super) fn pieces(&self) -> Vec<Piece> {
        let blocks = &self.outline.blocks;
        let title = self.title_block();
        let mut is_state: Vec<bool> = Vec::with_capacity(blocks.len());
        for (index, block) in blocks.iter().enumerate() {
            // JSON under an event's heading is an event or a defect. Every note is spared reading it twice.
            let follows_event_heading =
                index > self.metadata[0] && is_state[index - 1] && !blocks[index - 1].is_code();
            let is_event =
                follows_event_heading && block.is_code() && block.content.of(self.text).starts_with('{');
            is_state.push(is_event || self.is_state(index));
        }
        let mut pieces = Vec::new();
        let mut read_up_to = self.outline.body;
        for (index, block) in blocks.iter().enumerate() {
            let is_nested = block.span.start() < read_up_to;
            let level = block.level().filter(|_| Some(block) != title && !is_state[index]);
            if level.is_none() && !is_state[index] && Some(block) != title {
                continue;
            }
            if !is_nested {
                self.add_loose(&mut pieces, Span::new(read_up_to, block.span.start()));
                read_up_to = block.span.end();
            }
            let Some(level) = level else { continue };
            // A second top heading must not take in the evidence below it.
            let ends_it = |next: &usize| {
                is_state[*next] || blocks[*next].level().is_some_and(|own| own <= level.max(USUAL_LEVEL))
            };
            let next = (index + 1..blocks.len()).find(ends_it);
            let body =
                Span::new(block.span.end(), next.map_or(self.text.len(), |at| blocks[at].span.start()));
            read_up_to = read_up_to.max(body.end());
            pieces.push(Piece {
                part: Part::of_section(&self.slug_of(block)),
                heading: Some(*block),
                body,
                is_nested,
            });
        }
        self.add_loose(&mut pieces, Span::new(read_up_to.min(self.text.len()), self.text.len()));
        pieces
    }

    fn add_loose(&self, pieces: &mut Vec<Piece>, body: Span) {
        let markup = self.own_markup(body).trim_start();
        if !markup.is_empty() && !RULES.contains(&markup) {
            pieces.push(Piece { part: Part::Loose, heading: None, body, is_nested: false });
        }
    }

    /// Sets the note's `parts` for all its prose, and where their headings are.
    pub(super) fn read_prose_parts(&self, note: &mut Note, parts: &mut Vec<(Part, PartValue)>) {
        if note.is(Kind::Output) {
            let text = PartText::new(&Part::Output, self.part_text(note, &Part::Output));
            return parts.extend(text.map(|text| (Part::Output, text.into())));
        }
        if !matches!(note.kind, Some(Kind::Workflow | Kind::Task | Kind::Item)) {
            return;
        }
        let mut pieces = self.pieces();
        let may_be_named = |piece: &Piece| match piece.part {
            Part::Section(_) => note.has_schema(),
            Part::Loose => false,
            _ => true,
        };
        pieces.retain(|piece| !piece.is_nested || may_be_named(piece));
        pieces.sort_by(|a, b| a.part.cmp(&b.part));
        for namesakes in pieces.chunk_by(|a, b| a.part == b.part) {
            parts.extend(self.text_of(note, namesakes).map(|text| (namesakes[0].part.clone(), text.into())));
        }
        let heading_of = |piece: Piece| Some((piece.part, piece.heading?.content));
        note.part_headings = pieces.into_iter().filter_map(heading_of).collect();
        parts.extend(self.front_matter());
    }

    /// The plain heading of the first section is left out, as the part's name says the same.
    fn text_of(&self, note: &Note, namesakes: &[Piece]) -> Option<PartText> {
        let first = &namesakes[0];
        let is_usual = self.has_usual_heading(first);
        let with_heading = |piece: &Piece| {
            Span::new(piece.heading.map_or(piece.body, |own| own.span).start(), piece.body.end())
        };
        let opening = if is_usual { first.body } else { with_heading(first) };
        let mut stored = self.joined([opening].into_iter().chain(namesakes[1..].iter().map(with_heading)));
        let definitions = self.definitions_for(&stored.text);
        if let Some(definitions) = &definitions {
            stored.text = format!("{}\n\n{definitions}", stored.text);
        }
        let mut text = PartText::new(&first.part, stored).or_else(|| bare_heading(&first.part))?;
        text.is_nested = namesakes.iter().all(|piece| piece.is_nested);
        Some(match first.part {
            Part::Loose => text.with_v1_title(""),
            _ if is_usual && namesakes.len() == 1 && definitions.is_none() => text,
            _ => text.with_v1_text(self.part_text(note, &first.part)),
        })
    }

    pub(super) fn has_usual_heading(&self, piece: &Piece) -> bool {
        let Some(heading) = piece.heading.filter(|_| piece.part != Part::Loose) else { return false };
        let source = heading.span.of(self.text).trim_end();
        let words = match self.outline.form {
            Form::Markdown => source.strip_prefix("## "),
            Form::Html => source.strip_prefix("<h2>").and_then(|rest| rest.strip_suffix("</h2>")),
        };
        match (&piece.part, words) {
            (Part::Goal, Some("Goal")) | (Part::Evidence, Some("Evidence")) => true,
            (Part::Criteria, Some("Acceptance Criteria" | "Acceptance criteria")) => true,
            (Part::Section(slug), Some(words)) => words == template::title_of_key(slug),
            _ => false,
        }
    }

    /// The definitions elsewhere in the note that give the links in `markup` their targets.
    pub(super) fn definitions_for(&self, markup: &str) -> Option<String> {
        words::definitions_for(markup, self.text).filter(|_| self.outline.form == Form::Markdown)
    }

    /// It is shown and compared as code.
    fn front_matter(&self) -> Option<(Part, PartValue)> {
        let source = self.text[..self.outline.body].trim_start_matches(BOM).trim_end();
        if source.is_empty() {
            return None;
        }
        let [opening, closing] = FRONT_MATTER_FENCES;
        let text = format!("{opening}{}{closing}", source.replace("\r\n", "\n").replace('\r', "\n"));
        let part = Part::Section(FRONT_MATTER.into());
        PartValue::of(&part, StoredText::plain(&text)).map(|value| (part, value))
    }

    /// `None` if `part` is not the front matter.
    pub(super) fn restore_front_matter(&self, part: &Part, text: &str) -> Option<Change> {
        let [opening, closing] = FRONT_MATTER_FENCES;
        let source =
            text.strip_prefix(opening)?.strip_suffix(closing).filter(|_| part.label() == FRONT_MATTER)?;
        let start = if self.text.starts_with(BOM) { BOM.len_utf8() } else { 0 };
        Some(Change::Write(Span::new(start, self.outline.body), format!("{source}\n")))
    }

    /// The first heading as it is written, if it says more than the note's title.
    pub(super) fn heading_part(&self, note: &Note, words: &str) -> Option<PartValue> {
        let source = self.without_id(self.title_block()?.content.of(self.text), note.id());
        let is_title = words.is_empty() || words == note.node.title;
        if is_title && !has_markup(source, self.outline.form) {
            return None;
        }
        let text =
            PartText::new(&Part::Heading, StoredText { text: source.to_owned(), form: self.outline.form })?;
        Some(text.with_v1_title(if is_title { "" } else { words }).into())
    }
}

/// The text of a section that has only its heading. It is shown and covered, but counts as not yet written.
pub fn bare_heading(part: &Part) -> Option<PartText> {
    let Part::Section(slug) = part else { return None };
    let heading = template::heading(USUAL_LEVEL, &template::title_of_key(slug), Form::Markdown);
    Some(PartText::new(part, StoredText::plain(&heading))?.with_v1_title(""))
}

fn has_markup(heading: &str, form: Form) -> bool {
    match form {
        Form::Html => heading.contains('<'),
        Form::Markdown if !heading.contains(['*', '_', '`', '[', '<']) => false,
        Form::Markdown => {
            Parser::new(&format!("# {heading}")).filter(|event| !matches!(event, Event::Text(_))).count() > 2
        }
    }
}
