//! Reading all of one section, page by page.

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::names::section_slug;
use crate::model::wording::{excerpt, list};
use crate::model::{Reason, Refusal};
use crate::note::{Document, revision};
use crate::ops::show::context::Prose;

/// How many characters a page holds.
const PAGE: usize = 12_000;

/// A stretch of one section. The pages, joined, are its text.
pub struct SectionPage {
    pub prose: Prose,
    /// The characters of the whole section.
    pub total: usize,
    pub next_cursor: Option<String>,
}

pub fn section_page(
    group: &Group,
    file: &NoteFile,
    document: &Document,
    key: &str,
    cursor: Option<&str>,
) -> Result<SectionPage, Refusal> {
    let (slug, schemas) = (section_slug(key), &file.settings.config.schemas);
    let Some(section) = document.section(&slug, schemas) else {
        let keys: Vec<_> = document.named_sections(schemas).iter().map(|own| excerpt(&own.slug)).collect();
        let known = if keys.is_empty() { "none".to_owned() } else { list(keys, "and") };
        let message = format!("`{}` has no section `{}`. It has {known}.", file.name(), excerpt(key));
        return Err(Refusal::new(Reason::NotFound, message));
    };
    let text = document.prose(section.body);
    let start = cursor.map_or(Ok(0), |cursor| place_of(cursor, &text))?;
    let end = text[start..].char_indices().nth(PAGE).map(|(at, _)| start + at);
    Ok(SectionPage {
        prose: Prose {
            key: slug,
            text: text[start..end.unwrap_or(text.len())].to_owned(),
            truncated: end.is_some(),
            approved: None,
        }
        .judged(group, file),
        total: text.chars().count(),
        next_cursor: end.map(|end| cursor_after(&text[..end])),
    })
}

/// It holds a hash of what has been read, so that pages of two different texts are never joined.
fn cursor_after(read: &str) -> String {
    format!("{}-{:x}", read.len(), revision(read))
}

fn place_of(cursor: &str, text: &str) -> Result<usize, Refusal> {
    let Some(place) = cursor.split_once('-').and_then(|(place, _)| place.parse().ok()) else {
        return Err(Refusal::invalid(
            "This `cursor` was not given out for a section. Leave it out to start from the first page.",
        ));
    };
    if text.get(..place).is_none_or(|read| cursor_after(read) != cursor) {
        let message =
            "The section has changed since this `cursor` was given out. Leave it out to start again.";
        return Err(Refusal::new(Reason::Stale, message));
    }
    Ok(place)
}
