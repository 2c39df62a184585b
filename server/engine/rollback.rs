//! Notes that git has taken back in time. Nothing may be built on them, or on the rest of their workflow.

use super::Group;
use crate::index::{NoteFile, Rollback};
use crate::model::{Code, Refusal};

impl NoteFile {
    /// What git has done to it, and the ways out.
    pub fn describe_rollback(&self) -> Option<String> {
        let loss = match self.rollback? {
            Rollback::File => "is gone, although its workflow is unfinished".to_owned(),
            Rollback::Events(1) => "lacks an event that was written to it".to_owned(),
            Rollback::Events(count) => format!("lacks {count} events that were written to it"),
        };
        Some(format!(
            "`{}` {loss}, as after `git stash`, `checkout`, `reset` or `clean`. Undo that, or ask the user to run `agent-notes repair {} --restore`, or `--accept`.",
            self.name(),
            self.name_in_project()
        ))
    }

    /// As a command takes it.
    pub fn name_in_project(&self) -> String {
        match self.workflow_id().filter(|workflow| *workflow != self.id()) {
            Some(workflow) if self.note.is_work() => format!("{workflow}/{}", self.id()),
            Some(workflow) => workflow.to_owned(),
            None => self.id().to_owned(),
        }
    }
}

impl<'a> Group<'a> {
    /// The note whose rollback holds this one up. Items do not hold up each other.
    pub fn rolled_back(&self, file: &NoteFile) -> Option<&'a NoteFile> {
        let all = self
            .rolled_back
            .get_or_init(|| self.members.iter().copied().filter(|own| own.rollback.is_some()).collect());
        let own = all.iter().find(|own| own.is_same(file));
        own.or(all.first().filter(|_| !self.is_of_items())).copied()
    }

    pub fn require_no_rollback(&self, file: &NoteFile) -> Result<(), Refusal> {
        let message = self.rolled_back(file).and_then(NoteFile::describe_rollback);
        message.map_or(Ok(()), |message| Err(Refusal::new(Code::EventsRemoved, message)))
    }
}
