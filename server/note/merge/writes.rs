//! Makes again the writes of others that an undo or an overwrite took out of a note.

use std::sync::Arc;

use super::three_way::merge;
use crate::note::merge::restore::sound_document;
use crate::note::merge::{Merged, with_state_of};
use crate::note::revision;

/// A change that someone else made to the file of an open note.
#[derive(Clone)]
pub struct ForeignWrite {
    pub before: Arc<str>,
    pub after: Arc<str>,
}

/// `text` with these writes made again, in order.
pub fn with_writes(name: &str, text: &str, writes: &[ForeignWrite]) -> Merged {
    let mut restored = Merged { text: text.to_owned(), has_conflicts: false };
    // A text that is no sound note was read in the middle of a write.
    for write in writes.iter().filter(|write| sound_document(name, &write.after).is_some()) {
        // Its events go in first, so that a move which was made since is no conflict.
        let with_events =
            |text: &str| with_state_of(name, text, &write.after).unwrap_or_else(|| text.to_owned());
        let next = merge(name, &with_events(&write.before), &with_events(&restored.text), &write.after);
        restored = Merged { has_conflicts: restored.has_conflicts || next.has_conflicts, ..next };
    }
    restored
}

pub fn lacks_any(name: &str, text: &str, writes: &[ForeignWrite]) -> bool {
    !writes.is_empty() && revision(&with_writes(name, text, writes).text) != revision(text)
}
