//! Writing the text of one section.

use std::collections::BTreeMap;
use std::path::Path;

use crate::engine::sections::may_replace_section;
use crate::index::NoteFile;
use crate::model::names::section_slug;
use crate::model::wording::excerpt;
use crate::model::{Part, Refusal, SECTION_CHANGED, Status};
use crate::note::{Change, Detail, Details, Document, Key, body, is_metadata_heading, template};
use crate::ops::show::context::{LONGEST_SECTION, shortened};
use crate::ops::write::approval::OthersChanges;
use crate::ops::write::{Moved, Request, Transaction, limits};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Placement {
    Replace,
    Append,
}

/// Texts by the keys of their sections.
pub type Sections = BTreeMap<String, String>;

pub(super) fn write_sections(
    transaction: &mut Transaction,
    path: &Path,
    sections: &Sections,
    request: &Request,
) -> Result<(), Refusal> {
    for (key, text) in sections {
        write_section(transaction, path, key, text, Placement::Replace, request)?;
    }
    Ok(())
}

/// Gives the section for `key` this text, or adds the text to it.
pub fn write_section(
    transaction: &mut Transaction,
    path: &Path,
    key: &str,
    text: &str,
    placement: Placement,
    request: &Request,
) -> Result<Moved, Refusal> {
    limits::check_section(key, text)?;
    let (group, file) = transaction.subject(path)?;
    if request.earlier_run(transaction, &file.note).is_some() {
        return Ok(Moved { replayed: true, ..Moved::of(transaction, path)? });
    }
    Refusal::if_stale(request.is_stale(file))?;
    let slug = section_slug(key);
    let document = transaction.document(path)?;
    let settings = file.settings.clone();
    let schemas = &settings.config.schemas;
    let existing = document.section(&slug, schemas);
    let is_known = existing.is_some() || file.section_specs().iter().any(|spec| spec.slug == slug);
    if slug.is_empty()
        || is_metadata_heading(&template::title_of_key(&slug))
        || !is_known && is_other_heading(file, &document, &slug)
    {
        let message = format!(
            "`{}` cannot name a section: the title, the metadata and the events are not sections.",
            excerpt(key)
        );
        return Err(Refusal::invalid(message));
    }
    let present = existing.as_ref().map(|section| document.prose(section.body)).unwrap_or_default();
    let text = body::normalized(text);
    let change = match (&existing, placement) {
        (Some(_), Placement::Append) if text.is_empty() => return Moved::of(transaction, path),
        (Some(section), Placement::Append) => {
            limits::check_section(key, &format!("{present}{text}"))?;
            document.append_to_section(section, &text, schemas)
        }
        (Some(_), Placement::Replace) if !is_new_text(key, &present, &text)? => {
            return Moved::of(transaction, path);
        }
        _ => {
            if !present.is_empty() {
                may_replace_section(&group, file, &request.actor, transaction.now)?;
            }
            document.fill_section(existing.as_ref(), key, &text, schemas)
        }
    };
    let at = transaction.stamp(&file.note);
    let mut event = request.event(SECTION_CHANGED, file, at.clone(), None, Details::default());
    event.add(Detail::Key(slug.clone()));
    if placement == Placement::Append {
        event.add(Detail::Append(true));
    } else if !present.is_empty()
        && let Some(replaced) = limits::replaced_to_keep(present.as_str().into())
    {
        event.add(replaced);
    }
    let others = OthersChanges::before_edit(transaction, path)?;
    transaction.change(path, &[change])?;
    others.marks(transaction, path, &request.actor)?.into_iter().for_each(|marks| event.add(marks));
    // The submission's own event tells of first evidence, which replaces nothing.
    if !(request.is_submission && Part::of_section(&slug) == Part::Evidence && present.is_empty()) {
        transaction.change(path, &[Change::set(Key::UpdatedAt, at), Change::Log(event)])?;
    }
    transaction.keep_within(path, limits::NOTE_BYTES_FOR_TEXT)?;
    if transaction.document(path)?.section(&slug, schemas).is_none() {
        let message = format!(
            "`{}` would not read back as a section, so nothing was written. Choose another key.",
            excerpt(key)
        );
        return Err(Refusal::invalid(message));
    }
    if transaction.note(path)?.is_planned(&Part::of_section(&slug)) {
        touch_submitted_plan(transaction, path)?;
    }
    let (group, file) = transaction.find(path)?;
    let changed = Vec::from_iter(group.shows_change(file).then(|| file.id().to_owned()));
    Ok(Moved { changed, ..Moved::of(transaction, path)? })
}

/// Whether `text` differs from the section's `present` text. Refuses one that was made from a cut reading of it.
pub(super) fn is_new_text(key: &str, present: &str, text: &str) -> Result<bool, Refusal> {
    let (present, text) = (body::normalized(present), body::normalized(text));
    let cut = shortened(present.clone(), LONGEST_SECTION);
    if !present.starts_with(&cut) && text.contains(&cut) {
        return Err(Refusal::invalid(format!(
            "This is the `truncated` text of `{}`, and writing it would lose the rest. Read all of it with the `section` of `get_context`, or use `append`.",
            excerpt(key)
        )));
    }
    Ok(text != present)
}

/// A client that decides by the workflow's `updatedAt` alone must find the plan stale too.
fn touch_submitted_plan(transaction: &mut Transaction, task: &Path) -> Result<(), Refusal> {
    let workflow = transaction
        .find(task)?
        .0
        .workflow()
        .filter(|workflow| workflow.note.status() == Some(Status::AwaitingPlanApproval));
    let Some(path) = workflow.map(|workflow| workflow.path.to_path_buf()) else { return Ok(()) };
    transaction.open_file(&path, None)?;
    let updated_at = Vec::from_iter(transaction.new_updated_at(&path)?);
    transaction.change(&path, &updated_at)
}

/// Whether the note's title or one of its events has this heading.
fn is_other_heading(file: &NoteFile, document: &Document, slug: &str) -> bool {
    let title = &file.note.node.title;
    let mut headings = vec![format!("{} {title}", file.id()), title.to_string()];
    headings.extend(document.events().into_iter().map(|(_, event)| format!("Event {}", event.kind)));
    headings.iter().any(|heading| section_slug(heading) == slug)
}
