//! What a note was when someone was offered an action on it.

use std::fmt;

use crate::engine::Group;
use crate::index::NoteFile;

const BUFFER_MARK: &str = "buffer:";

/// Clients pass it around as a card's `revision`.
#[derive(Debug, Clone, Copy)]
pub struct Seen {
    pub revision: u64,
    /// Of the other notes that a decision on it covers.
    pub coverage: Option<u64>,
    /// Of the code that a review showed.
    pub code: Option<u64>,
    /// It was offered on an editor's buffer, and not on the file.
    pub is_of_buffer: bool,
}

impl Seen {
    pub fn of(group: &Group, file: &NoteFile) -> Seen {
        Seen {
            revision: file.note.revision,
            coverage: group.coverage_revision(file),
            code: None,
            is_of_buffer: false,
        }
    }

    /// What is not a revision matches no note, so the action is refused as stale.
    pub fn parse(text: &str) -> Seen {
        let number = |hex| u64::from_str_radix(hex, 16).unwrap_or_default();
        let is_of_buffer = text.starts_with(BUFFER_MARK);
        let text = text.trim_start_matches(BUFFER_MARK);
        let (text, code) =
            text.split_once('+').map_or((text, None), |(text, code)| (text, Some(number(code))));
        let (revision, coverage) = text.split_once('-').unwrap_or((text, ""));
        Seen { revision: number(revision), coverage: Some(number(coverage)), code, is_of_buffer }
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:016x}", if self.is_of_buffer { BUFFER_MARK } else { "" }, self.revision)?;
        self.coverage.map_or(Ok(()), |coverage| write!(f, "-{coverage:016x}"))?;
        self.code.map_or(Ok(()), |code| write!(f, "+{code:016x}"))
    }
}
