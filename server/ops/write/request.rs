//! Who asks for a write, and whether they have asked for it before.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::engine::{Conditions, Group};
use crate::index::NoteFile;
use crate::model::time::parse_time;
use crate::model::{Actor, EventKind, Refusal, Status};
use crate::note::{
    CodeChange, CodeState, CommandResult, Detail, Details, Event, LogEntry, Note, RareDetails, Remark,
    RequestKey,
};
use crate::ops::show::code::{CodeReading, ReviewedCode};
use crate::ops::write::Transaction;
use crate::vault::presence;

/// How long a `requestId` is remembered.
pub const MEMORY: SignedDuration = SignedDuration::from_mins(10);

/// Who asks for a write, and what they add to it.
#[derive(Debug, Clone)]
pub struct Request {
    pub actor: Actor,
    pub summary: Option<String>,
    pub reason: Option<String>,
    pub remarks: Vec<Remark>,
    pub expected_updated_at: Option<String>,
    /// `Group::coverage_revision` when the decision was offered.
    pub expected_coverage: Option<u64>,
    pub key: Option<RequestKey>,
    /// From `Caller::code_for`, which is asked before the folder is locked.
    pub code: Option<CodeReading>,
    /// The code that the user was shown, which is read before the folder is locked too.
    pub reviewed: Option<ReviewedCode>,
    /// What came of the command of a run note that this ends.
    pub result: Option<CommandResult>,
    /// It hands work to the user, so an item gets the review gate whatever its schema.
    pub is_submission: bool,
}

impl Request {
    pub fn by(actor: Actor) -> Request {
        Request {
            actor,
            summary: None,
            reason: None,
            remarks: Vec::new(),
            expected_updated_at: None,
            expected_coverage: None,
            key: None,
            code: None,
            reviewed: None,
            result: None,
            is_submission: false,
        }
    }

    pub fn code_state(&self) -> Option<&CodeState> {
        self.code.as_ref()?.as_ref().ok()
    }

    /// The conditions for a move that this request asks for.
    pub(super) fn conditions(
        &self,
        group: &Group,
        file: &NoteFile,
        now: Timestamp,
    ) -> Result<Conditions, Refusal> {
        let mut conditions = group.conditions_of(file, now)?;
        let code = self.code_state();
        if code.is_some() {
            conditions.unpassed_checks = file.unpassed_checks(code);
        }
        if self.is_submission {
            let branch =
                code.and_then(|code| code.branch.as_deref()).filter(|_| self.actor == Actor::script());
            return Ok(conditions.of_submission(&file.note, branch));
        }
        Ok(conditions)
    }

    pub(super) fn is_stale(&self, file: &NoteFile) -> bool {
        let own = file.note.metadata.updated_at.as_str();
        let is_same_instant =
            |expected| parse_time(expected).is_some_and(|expected| Some(expected) == parse_time(own));
        self.expected_updated_at
            .as_deref()
            .is_some_and(|expected| expected != own && !is_same_instant(expected))
    }

    /// Also when another note that the decision covers has changed.
    pub(super) fn is_stale_in(&self, group: &Group, file: &NoteFile) -> bool {
        self.is_stale(file)
            || self
                .expected_coverage
                .is_some_and(|seen| seen != group.coverage_revision(file).unwrap_or_default())
    }

    pub(super) fn reason(&self) -> Option<Box<str>> {
        self.reason.as_deref().filter(|reason| !reason.trim().is_empty()).map(Into::into)
    }

    /// What the reviewer said, for an event of this kind.
    pub(super) fn verdict(&self, kind: EventKind) -> RareDetails {
        let remarks =
            self.remarks.iter().filter(|remark| kind.is_decision() && !remark.text.trim().is_empty());
        RareDetails {
            reason: self.reason().filter(|_| kind.is_rejection()),
            remarks: remarks.cloned().collect(),
            ..RareDetails::default()
        }
    }

    /// Gives the user's approval of submitted code its fingerprint. Code that they were not shown is not let through.
    pub(super) fn attach_code_change(&self, event: &mut Event, code: Option<&CodeState>) {
        let Some(code) = code.filter(|_| self.actor.is_user()) else { return };
        let shown = self
            .reviewed
            .as_ref()
            .map(|reviewed| &reviewed.change)
            .filter(|change| change.commit == code.commit);
        event.add(Detail::CodeChange(shown.cloned().unwrap_or_else(|| CodeChange::unknown(&code.commit))));
    }

    /// An event about `file`.
    pub(super) fn event(
        &self,
        kind: &str,
        file: &NoteFile,
        at: String,
        status: Option<Status>,
        details: Details,
    ) -> Event {
        let details = Details { request: self.key.clone().map(Box::new), ..details };
        Event {
            kind: kind.to_owned(),
            actor: self.actor.name().to_owned(),
            at,
            status: status.map(|status| status.name().to_owned()),
            node_id: Some(file.id().to_owned()).filter(|id| !id.is_empty()),
            summary: self.summary.clone().filter(|summary| !summary.trim().is_empty()),
            details: (details != Details::default()).then(|| json!(details)),
        }
    }

    /// The event that an earlier run of this very request left in a note's log.
    pub(super) fn earlier_run<'n>(&self, transaction: &Transaction, note: &'n Note) -> Option<&'n LogEntry> {
        let key = self.key.as_ref()?;
        let is_same = |event: &LogEntry| {
            let logged = event.details.request.as_deref();
            event.actor.name() == self.actor.name()
                && logged.is_some_and(|logged| logged.request_id == key.request_id && logged.call == key.call)
        };
        let at = note.log.iter().rposition(is_same)?;
        let (event, later) = (&note.log[at], &note.log[at + 1..]);
        // An old event counts only while it is the last, so that an id may be used again.
        let is_recent = event.at.is_some_and(|at| transaction.now.duration_since(at) < MEMORY);
        if !is_recent && !later.is_empty() {
            return None;
        }
        match event.details.request.as_ref()?.connection {
            // Agents without a label share a name, and all count from 1. Another connection's request is this
            // one only after a restart: that connection is gone, and nothing has happened since.
            Some(other) if Some(other) != key.connection => {
                let is_restart =
                    !presence::is_connected(other) && !later.iter().any(|event| event.is_state_event);
                is_restart.then_some(event)
            }
            _ => Some(event),
        }
    }
}
