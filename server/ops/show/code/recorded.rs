//! What the log of a task or an item says of its code. Anyone may have written it.

use crate::model::{EventKind, Status};
use crate::note::{CodeState, LogEntry, Note};

#[derive(Default)]
pub(super) struct Recorded<'a> {
    /// When work on it first began. A restart carries on the same work.
    pub start: Option<&'a CodeState>,
    pub submitted: Option<&'a CodeState>,
    /// Why git could not say what was submitted.
    pub problem: Option<&'a str>,
    /// The submission that the user last rejected, if another has followed it.
    pub rejected: Option<&'a CodeState>,
}

impl<'a> Recorded<'a> {
    /// `None` unless it is work that was submitted, and its log says something of code.
    pub fn of(note: &'a Note) -> Option<Recorded<'a>> {
        let is_silent =
            |event: &LogEntry| event.details.code.is_none() && event.details.rare().code_problem.is_none();
        if !note.is_work() || note.state_events().all(|(_, event)| is_silent(event)) {
            return None;
        }
        let code = |(_, event): &(usize, &'a LogEntry)| event.details.code.as_deref();
        let entering = |status| note.state_events().filter(move |(_, event)| event.status == Some(status));
        let is_handed_in = |(_, event): &(usize, &LogEntry)| !event.resumes();
        let mut submissions: Vec<_> = entering(Status::Review).filter(is_handed_in).collect();
        let last = submissions.pop()?;
        let decision = note
            .decisions()
            .rfind(|(place, event)| *place < last.0 && event.is_state_event && event.actor.is_user());
        let rejected = decision
            .filter(|(_, event)| event.kind.is_some_and(EventKind::is_rejection))
            .and_then(|(decided, _)| submissions.iter().rfind(|(place, _)| *place < decided));
        Some(Recorded {
            start: entering(Status::Running).chain(entering(Status::Work)).next().as_ref().and_then(code),
            submitted: code(&last),
            problem: last.1.details.rare().code_problem.as_deref(),
            rejected: rejected.and_then(code),
        })
    }
}
