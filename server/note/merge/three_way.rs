//! Merges two texts of a note that descend from a third.

use super::events::LoggedText;
use super::{events, metadata};
use crate::note::document::Document;
use crate::note::json::embed;
use crate::note::lines::{BOM, line_break};
use crate::note::merge::lines::{mark_differences, marked_conflict, merge_lines};
use crate::note::merge::restore::sound_document;
use crate::note::merge::{Merged, with_events_of, with_state_of};
use crate::note::outline::Form;

/// Stands for the metadata while the prose around it is merged.
const PLACEHOLDER: &str = "\0metadata\0";

/// One version of the note, taken apart.
struct Parts {
    form: Form,
    /// All but the metadata's JSON and the events that the base lacks.
    prose: String,
    json: String,
    escapes_quotes: bool,
    new_events: Vec<LoggedText>,
    /// How this version spells each event of the base.
    base_events: Vec<String>,
}

/// `name` is the file's. The result has the line breaks of `ours`. A text that is no sound note is merged by line.
/// An empty `base` stands for an unknown one.
pub fn merge(name: &str, base: &str, ours: &str, theirs: &str) -> Merged {
    let [base_text, our_text, their_text] = [base, ours, theirs].map(with_plain_lines);
    if base.is_empty() {
        let our_text = with_state_of(name, &our_text, &their_text).unwrap_or(our_text);
        return styled_like(ours, mark_differences(&our_text, &their_text));
    }
    let Some(merged) = merge_notes(name, &base_text, &our_text, &their_text, false) else {
        return styled_like(ours, merge_lines(&base_text, &our_text, &their_text));
    };
    styled_like(ours, merged)
}

pub(super) fn with_plain_lines(text: &str) -> String {
    let mut plain = text.trim_start_matches(BOM).replace("\r\n", "\n").replace('\r', "\n");
    if !plain.is_empty() && !plain.ends_with('\n') {
        plain.push('\n');
    }
    plain
}

pub(super) fn styled_like(model: &str, merged: Merged) -> Merged {
    let mut text = merged.text.replace('\n', line_break(model));
    if model.starts_with(BOM) {
        text.insert(0, BOM);
    }
    Merged { text, ..merged }
}

/// With `is_in_doubt`, the status is left to a person, as after two different moves.
pub(super) fn merge_notes(
    name: &str,
    base: &str,
    ours: &str,
    theirs: &str,
    is_in_doubt: bool,
) -> Option<Merged> {
    let base_document = sound_document(name, base)?;
    let ours = with_events_of(name, ours, base)?;
    let theirs = with_events_of(name, theirs, base)?;
    if ours == base || ours == theirs {
        return Some(Merged { text: theirs, has_conflicts: false });
    }
    if theirs == base {
        return Some(Merged { text: ours, has_conflicts: false });
    }
    let base_events = events::of(&base_document);
    let base = Parts::of(&base_document, &base_events)?;
    let ours = Parts::of(&sound_document(name, &ours)?, &base_events)?;
    let theirs = Parts::of(&sound_document(name, &theirs)?, &base_events)?;
    if ours.form != base.form || theirs.form != base.form {
        return None;
    }
    merge_parts(&base, &ours, &theirs, is_in_doubt)
}

fn merge_parts(base: &Parts, ours: &Parts, theirs: &Parts, is_in_doubt: bool) -> Option<Merged> {
    let prose = merge_lines(&base.prose, &ours.prose, &theirs.prose);
    if prose.text.matches(PLACEHOLDER).count() != 1 {
        return None;
    }
    let moves_differ = is_in_doubt || events::are_different_moves(&ours.new_events, &theirs.new_events);
    let json = metadata::merge(&base.json, &ours.json, &theirs.json, moves_differ)?;
    let escapes_quotes = ours.escapes_quotes && theirs.escapes_quotes;
    let embedded = |json: &str| embed(json, base.form, escapes_quotes);
    let (block, has_conflicts) = match json {
        Ok(json) => (embedded(&json), prose.has_conflicts),
        Err([ours, theirs]) => (marked_conflict(&embedded(&ours), &embedded(&theirs)), true),
    };
    let mut text = prose.text.replace(PLACEHOLDER, &block);
    for event in events::union(&ours.new_events, &theirs.new_events) {
        let spellings = [ours, theirs].map(|side| side.base_events.get(event.next_in_base));
        let next = spellings.into_iter().flatten().find_map(|spelling| text.rfind(spelling.as_str()));
        events::insert(&mut text, event, next);
    }
    Some(Merged { text, has_conflicts })
}

impl Parts {
    fn of(document: &Document, base_events: &[LoggedText]) -> Option<Parts> {
        if document.text.contains(PLACEHOLDER) {
            return None;
        }
        let source = document.source(document.metadata_block());
        let json = source.root().0;
        let json_span = source.span(json);
        let all_events = events::of(document);
        let places = events::places_in(base_events, &all_events);
        let spellings = places.into_iter().map(|place| Some(all_events[place?].text.clone()));
        let spellings = spellings.collect::<Option<_>>()?;
        let new_events = events::beyond(all_events, base_events);
        let mut prose = document.text.to_owned();
        for event in new_events.iter().rev() {
            prose.replace_range(event.span.range(), "");
        }
        prose.replace_range(json_span.range(), PLACEHOLDER);
        Some(Parts {
            form: document.outline.form,
            prose,
            json: json.to_owned(),
            escapes_quotes: json_span.of(document.text).contains("&quot;"),
            new_events,
            base_events: spellings,
        })
    }
}
