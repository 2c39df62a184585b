//! The events that the server has seen in a note's file, so that an undo or an overwrite cannot drop them unnoticed.

use std::sync::Arc;

use crate::note::merge::{ForeignWrite, with_state_of};
use crate::note::{Document, Note};

/// Kept for an open note, and for a closed one for as long as a save of it lacks events.
#[derive(Default)]
pub struct SeenLog {
    seen: Option<Seen>,
    /// What was seen before the file's last change, if that change dropped events. It is a loss only if the
    /// editor says that it saved: a checkout of another branch drops events too.
    before_change: Option<Seen>,
    /// A save dropped events, and they are not back yet.
    has_saved_loss: bool,
    /// While the note is closed: the writes that its last save took back.
    pub lost_writes: Vec<ForeignWrite>,
}

/// A text that has every event seen.
struct Seen {
    text: Arc<str>,
    note: Note,
}

impl Seen {
    fn read(name: &str, text: &str) -> Option<Seen> {
        let note = Document::read(name, text)?.note();
        note.is_readable().then(|| Seen { text: text.into(), note })
    }

    fn with_events_of(&self, name: &str, earlier: &Seen) -> Option<Seen> {
        Seen::read(name, &with_state_of(name, &self.text, &earlier.text)?)
    }
}

impl SeenLog {
    pub fn has_loss(&self) -> bool {
        self.has_saved_loss || !self.lost_writes.is_empty()
    }

    /// The file has a new text. One that is broken, as in the middle of a write, tells nothing.
    pub fn saw_file(&mut self, name: &str, text: &str) {
        let Some(file) = Seen::read(name, text) else { return };
        let dropped = self.seen.take().filter(|seen| file.note.count_missing(&seen.note.log) > 0);
        self.seen = Some(file);
        self.has_saved_loss &= dropped.is_some();
        self.before_change = dropped;
        if self.has_saved_loss {
            self.saw_save(name);
        }
    }

    pub fn saw_save(&mut self, name: &str) {
        let (Some(file), Some(earlier)) = (&self.seen, self.before_change.take()) else { return };
        self.seen = file.with_events_of(name, &earlier).or(Some(earlier));
        self.has_saved_loss = true;
    }

    /// The user accepts `text` as it is.
    pub fn forget(&mut self, name: &str, text: &str) {
        *self = SeenLog { seen: Seen::read(name, text), ..SeenLog::default() };
    }

    pub fn count_missing_from(&self, note: &Note) -> usize {
        self.seen.as_ref().filter(|_| note.is_readable()).map_or(0, |seen| note.count_missing(&seen.note.log))
    }

    pub fn text(&self) -> Option<Arc<str>> {
        self.seen.as_ref().map(|seen| seen.text.clone())
    }
}
