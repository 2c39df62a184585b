//! Puts back what one text of a note has lost of another.

use super::events;
use crate::note::fields::Key;
use crate::note::json::Json;
use crate::note::lines::line_break;
use crate::note::{Change, Document, Draft, template};

/// What a move or a claim writes beside its event.
const STATE: [Key; 8] = [
    Key::Status,
    Key::Role,
    Key::UpdatedAt,
    Key::Owner,
    Key::ClaimExpiresAt,
    Key::PreviousRole,
    Key::StatusLabel,
    Key::PreviousLabel,
];

/// `text` with each event of `source` that it lacks, placed after the event that it followed there.
/// `None` unless both are sound notes.
pub fn with_events_of(name: &str, text: &str, source: &str) -> Option<String> {
    let document = sound_document(name, text)?;
    let source = sound_document(name, source)?;
    let form = document.outline.form;
    let own = events::of(&document);
    let wanted = events::of(&source);

    let mut insertions = Vec::new();
    let mut offset = own.first().map_or(text.trim_end().len(), |first| first.span.start());
    for (logged, place) in wanted.iter().zip(events::places_in(&wanted, &own)) {
        match place {
            Some(at) => offset = own[at].span.end(),
            None if form == source.outline.form => {
                // With the gap that it had, so that a later merge with `source` finds no difference there.
                let spelled = logged.span.of(source.text).replace("\r\n", "\n");
                insertions
                    .push((offset, if spelled.starts_with('\n') { spelled } else { format!("\n{spelled}") }))
            }
            None => insertions.push((offset, format!("\n\n{}", template::event(&logged.event, form)))),
        }
    }
    insertions.sort_by_key(|(offset, _)| *offset);

    let mut restored = String::new();
    let mut copied = 0;
    for (offset, event) in insertions {
        restored += &text[copied..offset];
        restored += &event.replace('\n', line_break(text));
        copied = offset;
    }
    Some(restored + &text[copied..])
}

/// `text` with the events of `source`, and with its status and claim if `text` lacks the last of them
/// and has none of its own since.
pub fn with_state_of(name: &str, text: &str, source: &str) -> Option<String> {
    let restored = with_events_of(name, text, source)?;
    let document = sound_document(name, &restored)?;
    let source = sound_document(name, source)?;
    let wanted = events::of(&source);
    let own = events::of(&sound_document(name, text)?);
    let lacks_the_last = events::places_in(&wanted, &own).last() == Some(&None);
    let has_moved_since = events::beyond(own, &wanted).iter().any(|logged| logged.is_state_event);
    if !lacks_the_last || has_moved_since {
        return Some(restored);
    }

    let theirs = source.source(source.metadata_block());
    let value_of = |key: Key| {
        let Json(json) = theirs.root().get(key.name())?;
        Some(Change::set(key, serde_json::from_str::<serde_json::Value>(json).ok()?))
    };
    let changes: Vec<_> = STATE.into_iter().filter_map(value_of).collect();
    Some(Draft::new(&document, &changes)?.text)
}

pub(super) fn sound_document<'a>(name: &'a str, text: &'a str) -> Option<Document<'a>> {
    Document::read(name, text).filter(|document| document.note().is_readable())
}
