//! The fixes that need more than an edit of one note, and `check --fix`.

mod command;
mod free_id;
pub mod repair;
pub mod rollback;
mod safe;
mod shared;
#[cfg(test)]
mod tests;

pub use command::apply;
pub use safe::apply_safe;

use crate::index::NoteFile;
use crate::note::{Change, Document};
use crate::rules::FixAction;

/// The changes of a fix that only edits its note.
pub fn changes_of(action: &FixAction, document: &Document, file: &NoteFile) -> Option<Vec<Change>> {
    match action {
        FixAction::Edit(changes) => Some(changes.clone()),
        FixAction::AddSections => {
            let needed = file.notes_needed();
            let absent = needed.iter().filter(|spec| file.note.section(&spec.slug).is_none());
            Some(vec![document.add_sections(absent.map(AsRef::as_ref))])
        }
        FixAction::Move(_) | FixAction::Command(_) => None,
    }
}
