//! Writing single parts of a note.

use std::path::Path;

use serde_json::{Map, Value};

use crate::model::{Part, Refusal};
use crate::note::{PartValue, StoredText};
use crate::ops::write::sections::is_new_text;
use crate::ops::write::{Transaction, limits, mirror};

/// Gives parts of an opened note these texts. A task's mirror entry follows. Returns what the changed ones held.
pub fn set_parts(
    transaction: &mut Transaction,
    path: &Path,
    parts: &[(Part, StoredText)],
) -> Result<Map<String, Value>, Refusal> {
    let mut replaced = Map::new();
    for (part, text) in parts {
        let (note, document) = (&transaction.note(path)?.note, transaction.document(path)?);
        let present = document.part_text(note, part);
        let is_same_field =
            !part.is_prose() && PartValue::of(part, present.clone()) == PartValue::of(part, text.clone());
        if is_same_field || present == *text {
            continue;
        }
        let Some(changes) = document.set_part(note, part, text) else { continue };
        replaced.insert(part.label().to_owned(), present.text.into());
        transaction.change(path, &changes)?;
    }
    if replaced.is_empty() {
        return Ok(replaced);
    }
    let updated_at = Vec::from_iter(transaction.new_updated_at(path)?);
    transaction.change(path, &updated_at)?;
    transaction.keep_within(path, limits::NOTE_BYTES_FOR_TEXT)?;
    if !transaction.is_in_buffer(path) {
        mirror::follow_revision(transaction, path)?;
    }
    Ok(replaced)
}

/// Someone's text for each part that they gave one for, made safe for the opened note at `path`.
pub(super) fn given<'a>(
    transaction: &Transaction,
    path: &Path,
    texts: impl IntoIterator<Item = (Part, Option<&'a str>)>,
) -> Result<Vec<(Part, StoredText)>, Refusal> {
    let mut parts = Vec::new();
    for (part, text) in texts {
        let Some(text) = text else { continue };
        limits::check_section(part.label(), text)?;
        let stored = if part.is_prose() {
            stored_prose(transaction, path, &part, text)?
        } else {
            StoredText::plain(text.trim())
        };
        parts.push((part, stored));
    }
    Ok(parts)
}

/// Text that is written back as it was read leaves the markup alone, comments and all.
fn stored_prose(
    transaction: &Transaction,
    path: &Path,
    part: &Part,
    text: &str,
) -> Result<StoredText, Refusal> {
    let (file, document) = (transaction.note(path)?, transaction.document(path)?);
    let schemas = &file.settings.config.schemas;
    let existing = document.section(&part.slug().unwrap_or_default(), schemas);
    if let Some(section) = &existing
        && !is_new_text(&section.slug, &document.prose(section.body), text)?
    {
        return Ok(document.part_text(&file.note, part));
    }
    // `set_part` writes to the first of several namesakes.
    let first = document.sections().into_iter().find(|section| Part::of_section(&section.slug) == *part);
    Ok(StoredText { text: document.markup_for(first.as_ref(), text, schemas), form: file.note.form })
}

/// Tells `null` or `-`, which clear a value, from a key that is left out. Gemini CLI cannot send `null`.
pub(super) fn nullable<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Option<String>>, D::Error> {
    let value: Option<String> = serde::Deserialize::deserialize(deserializer)?;
    Ok(Some(value.filter(|value| value != "-")))
}
