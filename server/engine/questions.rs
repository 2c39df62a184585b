//! An agent's questions to the user. They live in the log, change no status and open no gate.

use jiff::Timestamp;

use super::Group;
use super::worktrees::claim_on;
use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::model::{Actor, Code, Gate, Reason, Refusal, RefusalDetails, Status};
use crate::note::{LogEntry, Note};

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub text: &'a str,
    pub asked: &'a LogEntry,
}

pub struct Answer<'a> {
    pub question: Question<'a>,
    pub text: &'a str,
    pub given: &'a LogEntry,
    /// Its place in the log.
    pub place: usize,
}

impl<'a> Question<'a> {
    fn of(event: &'a LogEntry) -> Option<Question<'a>> {
        Some(Question { text: event.details.rare().question.as_deref()?, asked: event })
    }
}

impl Note {
    /// Nothing is asked of work that has been handed in or has ended.
    fn takes_questions_at(&self, status: Status) -> bool {
        let is_open = |kind: crate::model::Kind| kind.gate_state(status).is_none() && !kind.is_final(status);
        self.kind.is_some_and(is_open) && !status.is_finished() && status != Status::Stale
    }

    pub fn open_question(&self) -> Option<Question<'_>> {
        let ends_questions = |event: &LogEntry| {
            event.details.rare().answer.is_some()
                || event.is_state_event && event.status.is_some_and(|status| !self.takes_questions_at(status))
        };
        self.status()?;
        self.log.iter().rev().take_while(|event| !ends_questions(event)).find_map(Question::of)
    }

    /// Oldest first.
    pub fn answers(&self) -> Vec<Answer<'_>> {
        let (mut answers, mut open) = (Vec::new(), None);
        for (place, event) in self.log.iter().enumerate() {
            open = Question::of(event).or(open);
            if let Some(text) = event.details.rare().answer.as_deref() {
                answers.extend(open.take().map(|question| Answer { question, text, given: event, place }));
            }
        }
        answers
    }

    /// The last answer, unless a move, a decision or another question has followed it.
    pub fn fresh_answer(&self) -> Option<Answer<'_>> {
        let is_news =
            |event: &LogEntry| event.is_state_event || event.is_decision || Question::of(event).is_some();
        self.answers().pop().filter(|answer| !self.log[answer.place..].iter().any(is_news))
    }
}

pub fn require_askable(group: &Group, file: &NoteFile, actor: &Actor, now: Timestamp) -> Result<(), Refusal> {
    let id = file.id();
    claim_on(group, file, now).map_or(Ok(()), |claim| claim.admit(actor, Reason::NotClaimHolder))?;
    if let Some(end) = group.workflow_end() {
        return Err(super::workflow::is_over(end));
    }
    if let Some(open) = file.note.open_question() {
        let message = format!(
            "`{id}` has an open question already: \"{}\". Call `wait_for_work` for its answer, and then ask the next.",
            excerpt(open.text)
        );
        return Err(Refusal::new(Code::AwaitingApproval, message)
            .with_details(RefusalDetails::Gate { gate: Gate::Question }));
    }
    if file.note.status().is_some_and(|status| file.note.takes_questions_at(status)) {
        return Ok(());
    }
    let message = format!(
        "`{id}` is `{}`, and a question can be asked only about work that is neither handed in nor ended.",
        excerpt(file.note.node.status.as_str())
    );
    Err(Refusal::new(Reason::InvalidTransition, message))
}
