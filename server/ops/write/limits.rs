//! How much one write may add to a note. What agents add stops short of the largest note that can be read,
//! so that there is always room for the user's decision.

use std::io;
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::model::paths::name_of;
use crate::model::wording::excerpt;
use crate::model::{Code, Refusal};
use crate::note::{Detail, MAX_BYTES};

const MIB: usize = 1 << 20;
const EVENT_BYTES: usize = MIB / 4;
const SECTION_BYTES: usize = MIB;
/// The size up to which text may be added to a note.
pub(super) const NOTE_BYTES_FOR_TEXT: usize = MAX_BYTES - MIB;
/// The size up to which an agent may move or claim it.
pub(super) const NOTE_BYTES_FOR_AGENTS: usize = MAX_BYTES - MIB / 2;

/// Takes bytes until it has had too many.
struct Budget(usize);

impl io::Write for Budget {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::FileTooLarge)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Measures without building the text, which indentation can make many times the size of the request.
pub(super) fn check_event(event: &impl Serialize) -> Result<(), Refusal> {
    serde_json::to_writer_pretty(Budget(EVENT_BYTES), event).map_err(|_| {
        let message = format!("The event would be over {} KiB, so nothing was written. Keep long output in a file, and name the file.", EVENT_BYTES >> 10);
        Refusal::new(Code::LimitExceeded, message)
    })
}

/// What a write replaces, for its event. `None` when that is nothing, or too much to keep.
pub(super) fn replaced_to_keep(replaced: Value) -> Option<Detail> {
    if replaced.as_object().is_some_and(Map::is_empty) {
        return None;
    }
    serde_json::to_writer_pretty(Budget(EVENT_BYTES / 4), &replaced).ok().map(|()| Detail::Replaced(replaced))
}

pub(super) fn check_section(name: &str, text: &str) -> Result<(), Refusal> {
    if text.len() <= SECTION_BYTES {
        return Ok(());
    }
    let message = format!(
        "`{}` would be over {} MiB, so nothing was written. Keep long text in a file, and name the file.",
        excerpt(name),
        SECTION_BYTES / MIB
    );
    Err(Refusal::new(Code::LimitExceeded, message))
}

pub(super) fn check_note(path: &Path, text: &str, most: usize) -> Result<(), Refusal> {
    if text.len() <= most {
        return Ok(());
    }
    let message = format!(
        "`{}` would be over {} MiB, so nothing was written. Move some of it to another file.",
        name_of(path),
        most as f64 / MIB as f64
    );
    Err(Refusal::new(Code::LimitExceeded, message))
}

/// How much approved text a decision may keep in a note of this size. Past it, only fingerprints are kept.
pub(super) fn room_for_covered_texts(note_bytes: usize) -> usize {
    // Escapes can make a text six times as long.
    (NOTE_BYTES_FOR_TEXT.saturating_sub(note_bytes) / 6).min(2 * MIB)
}
