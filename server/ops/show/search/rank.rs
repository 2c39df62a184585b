//! How well one note matches, and the place in it that shows why.

use schemars::JsonSchema;
use serde::Serialize;

use super::fold::{fold, unfolded_offset};
use super::query::{Query, occurrence, on_one_line};
use crate::model::Kind;
use crate::note::{Document, Note, Passage, Span};

const SNIPPET_CHARS: usize = 160;
const CHARS_BEFORE_MATCH: usize = 50;

/// The part of a note that a snippet is from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MatchedIn {
    Title,
    Metadata,
    Section,
    Log,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Excerpt {
    pub matched_in: MatchedIn,
    /// The section's heading, or the event's type.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub heading: String,
    /// Counted from 1.
    pub line: usize,
    /// One line of plain text around the match.
    pub snippet: String,
}

struct Field {
    place: MatchedIn,
    heading: String,
    span: Span,
    /// On one line, with single spaces.
    text: String,
    folded: String,
}

impl Field {
    fn new(place: MatchedIn, heading: String, span: Span, text: &str) -> Field {
        let text = on_one_line(text);
        Field { place, heading, span, folded: fold(&text), text }
    }

    /// The steps are wide enough that a closer match never makes up for a lesser place.
    fn weight(&self) -> u32 {
        match self.place {
            MatchedIn::Title => 64,
            MatchedIn::Metadata => 16,
            MatchedIn::Section => 4,
            MatchedIn::Log => 1,
        }
    }

    fn score(&self, word: &str) -> Option<u32> {
        Some(self.weight() * occurrence(word, &self.folded)?.closeness)
    }
}

/// `None` unless the note has every word.
pub fn rank(query: &Query, document: &Document, note: &Note) -> Option<(u32, Excerpt)> {
    let fields = fields(query, document, note);
    let best = |word: &String| fields.iter().filter_map(|field| field.score(word)).max();
    let mut score: u32 = query.words.iter().map(best).sum::<Option<u32>>()?;
    score += best(&query.phrase).unwrap_or(0);
    if fold(note.id()) == query.phrase || fold(&note.node.title) == query.phrase {
        score *= 2;
    }
    // A workflow's logs repeat the events of its other notes.
    if note.kind.is_some_and(|kind| kind.first().is_none()) {
        score /= if note.is(Kind::Reviews) { 8 } else { 2 };
    }
    let coverage = |field: &Field| {
        let words = query.words.iter().filter_map(|word| field.score(word));
        (words.clone().count(), field.score(&query.phrase), words.sum::<u32>())
    };
    let shown = fields.into_iter().rev().max_by_key(coverage)?;
    Some((score, excerpt(query, document, shown)?))
}

fn fields(query: &Query, document: &Document, note: &Note) -> Vec<Field> {
    let title = format!("{} {}", note.id(), note.node.title);
    let mut fields = vec![Field::new(MatchedIn::Title, String::new(), document.title_span(), &title)];
    let command = note.metadata.command.iter().map(|command| ("command", command.0.to_string()));
    let tags = (!note.metadata.tags.is_empty()).then(|| ("tags", note.metadata.tags.join(", ")));
    fields.extend(command.chain(tags).map(|(key, text)| {
        Field::new(MatchedIn::Metadata, key.to_owned(), document.metadata_block().content, &text)
    }));
    let passages = document.passages(|markup| query.may_be_partly_in(markup));
    fields.extend(passages.into_iter().map(|Passage { heading, is_in_log, span, text }| {
        Field::new(if is_in_log { MatchedIn::Log } else { MatchedIn::Section }, heading, span, &text)
    }));
    fields
}

fn excerpt(query: &Query, document: &Document, field: Field) -> Option<Excerpt> {
    let mut wanted = std::iter::once(&query.phrase).chain(&query.words);
    let (word, found) = wanted.find_map(|word| Some((word, occurrence(word, &field.folded)?)))?;
    Some(Excerpt {
        line: line_of(word, document, field.span),
        snippet: snippet(&field.text, unfolded_offset(&field.text, found.offset)),
        matched_in: field.place,
        heading: field.heading,
    })
}

/// The line in `span` that has `words`; else their first, as when they are wrapped; else where it starts.
fn line_of(words: &str, document: &Document, span: Span) -> usize {
    let markup = span.of(document.text);
    let first_word = words.split(' ').next().unwrap_or(words);
    let line_with = |wanted: &str| {
        let closeness = |line| occurrence(wanted, &fold(&document.outline.form.words(line)));
        let lines =
            markup.lines().enumerate().filter_map(|(at, line)| Some((at, closeness(line)?.closeness)));
        lines.min_by_key(|(_, closeness)| std::cmp::Reverse(*closeness)).map(|(at, _)| at)
    };
    let breaks = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
    let blank_lines = || breaks(&markup[..markup.len() - markup.trim_start().len()]);
    let within = line_with(words).or_else(|| line_with(first_word)).unwrap_or_else(blank_lines);
    1 + breaks(&document.text[..span.start()]) + within
}

fn snippet(text: &str, offset: usize) -> String {
    let earliest = text[..offset].char_indices().nth_back(CHARS_BEFORE_MATCH).map(|(at, _)| at);
    let start = earliest.map_or(0, |at| text[at..offset].find(' ').map_or(at, |space| at + space + 1));
    let rest = &text[start..];
    let end = rest.char_indices().nth(SNIPPET_CHARS).map_or(rest.len(), |(at, _)| at);
    let mark = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), &rest[..end], mark(end < rest.len()))
}
