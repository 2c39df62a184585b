//! Writing one new note, once.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::model::time::spell_time;
use crate::model::{Kind, Refusal};
use crate::note::fields::SCHEMA_VERSION;
use crate::note::{Change, Details, Key, new_note};
use crate::ops::write::{Moved, Request, Transaction, limits};

/// The event by which a request that is sent again finds the note that it created.
const NOTE_CREATED: &str = "NoteCreated";

pub struct Created {
    pub path: PathBuf,
    pub note: Moved,
}

impl Created {
    pub fn of(transaction: &Transaction, path: PathBuf) -> Result<Created, Refusal> {
        Ok(Created { note: Moved::of(transaction, &path)?, path })
    }
}

/// Runs `create`, unless this request has created a note here before.
pub fn create_once(
    transaction: &mut Transaction,
    request: &Request,
    create: impl FnOnce(&mut Transaction) -> Result<Created, Refusal>,
) -> Result<Created, Refusal> {
    if request.key.is_none() {
        return create(transaction);
    }
    if let Some(earlier) =
        transaction.index.files().find(|file| request.earlier_run(transaction, &file.note).is_some())
    {
        let mut created = Created::of(transaction, earlier.path.to_path_buf())?;
        created.note.replayed = true;
        return Ok(created);
    }
    let created = create(transaction)?;
    let file = transaction.note(&created.path)?;
    let event = request.event(NOTE_CREATED, file, spell_time(transaction.now), None, Details::default());
    transaction.change(&created.path, &[Change::Log(event)])?;
    Ok(created)
}

/// Each section is a heading and someone's text. `fields` is an object.
pub(super) fn write_note(
    transaction: &mut Transaction,
    path: &Path,
    kind: Kind,
    title: &str,
    sections: &[(&str, &str)],
    fields: Value,
) -> Result<(), Refusal> {
    limits::check_section("title", title)?;
    sections.iter().try_for_each(|(name, text)| limits::check_section(name, text))?;
    let mut metadata = json!({ "notedAgent": true, "schemaVersion": SCHEMA_VERSION, "type": kind });
    for (key, value) in fields.as_object().into_iter().flatten() {
        metadata[key] = value.clone();
    }
    for key in [Key::CreatedAt, Key::UpdatedAt] {
        metadata[key.name()] = json!(spell_time(transaction.now));
    }
    let form = transaction.form_for(path.parent().unwrap_or(path));
    let settings = transaction.loader.settings_of_file(path);
    transaction.create(path, &new_note(title, sections, &metadata, form, &settings.config.schemas))
}

/// The path of `member`'s workflow, if that can still take new work.
pub fn open_workflow(transaction: &Transaction, member: &Path) -> Result<PathBuf, Refusal> {
    let (group, file) = transaction.find(member)?;
    Ok(group.workflow_for_new_work(file)?.path.to_path_buf())
}
