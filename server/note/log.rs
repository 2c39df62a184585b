//! The typed log: what a note keeps of each of its events.

use std::borrow::Cow;
use std::sync::LazyLock;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::resources::Lease;
use crate::model::time::parse_time;
use crate::model::{
    Actor, Connection, EventKind, Gate, Kind, Mode, PLAN_REVISED, REPLACED, SECTION_CHANGED, Status, Trigger,
};
use crate::note::json::{Json, Member, Source, find};
use crate::note::lines::Span;
use crate::note::{CommandEnd, Covers};

#[derive(Debug, Clone, PartialEq)]
pub struct LogEntry {
    /// `None` for a remark, such as `EvidenceAdded`.
    pub kind: Option<EventKind>,
    pub actor: Actor,
    pub at: Option<Timestamp>,
    /// `None` when the event names no status of the note's lifecycle.
    pub status: Option<Status>,
    /// Its `nodeId` is the note's own, or absent.
    pub is_about_note: bool,
    /// It changes the status of this very note, rather than telling of another's.
    pub is_state_event: bool,
    /// It approves or rejects something of this very note, and was not withdrawn.
    pub is_decision: bool,
    /// It tells of a revision, or of a section that was written.
    pub is_edit: bool,
    /// For a decision that was taken back, the place of the withdrawal.
    pub withdrawn_by: Option<u32>,
    pub details: Details,
    /// The event's `status`, or its `type` if it has none.
    pub status_span: Span,
    pub actor_span: Span,
}

/// The keys of an event's `details` that agent-notes writes and reads.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger: Option<Trigger>,
    /// The item moved because one of its children did.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cascade: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Status>,
    /// The mode that was in force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// `from` was typed by hand, and no legal move led to it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub from_illegal: bool,
    /// The move takes a task out of the plan.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dropped: bool,
    #[serde(flatten)]
    pub rare: Option<Box<RareDetails>>,
    #[serde(flatten)]
    pub code: Option<Box<CodeState>>,
    /// What a decision covers, where that differs from the decision before. It is written with its texts, which
    /// are not kept here.
    #[serde(skip)]
    pub covers: Option<Box<Covers>>,
    /// Of `Note::signed_messages`, by one of the config's approvers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<Box<str>>,
    #[serde(flatten)]
    pub request: Option<Box<RequestKey>>,
}

/// The details that few events have. They are boxed apart, since an index holds every event.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct RareDetails {
    /// Why it was rejected, dropped or blocked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Box<str>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub remarks: Box<[Remark]>,
    /// The one task whose change to the plan was decided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<Box<str>>,
    /// Whose claim it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Box<str>>,
    /// When the claim ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Box<str>>,
    /// The marks of the changes to an approval that this edit made.
    #[serde(skip)]
    pub changes: Box<[Box<str>]>,
    /// The compact JSON of an approval's `CodeChange`.
    #[serde(skip)]
    pub code_change: Option<Box<str>>,
    /// Why git could not say where the code stood.
    #[serde(rename = "codeProblem", skip_serializing_if = "Option::is_none")]
    pub code_problem: Option<Box<str>>,
    /// How each check of a `ChecksRun` ended. The output is not kept here.
    #[serde(skip)]
    pub checks: Box<[CommandEnd]>,
    /// What an item leased on entering `work`.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub leases: Box<[Lease]>,
    /// What an agent asks the user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Box<str>>,
    /// The answers that it suggests.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub options: Box<[String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Box<str>>,
}

static NO_RARE_DETAILS: LazyLock<RareDetails> = LazyLock::new(RareDetails::default);

/// Where the code stood when work was started, checked or submitted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct CodeState {
    /// Absent on a detached head.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    pub commit: String,
    /// How many files, other than notes, had changes that were not committed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uncommitted: Option<usize>,
    /// The name of the worktree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    /// The commits of earlier checks and submissions from which this one differs only in notes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub same_code_as: Vec<String>,
}

impl CodeState {
    pub fn has_code_of(&self, other: &CodeState) -> bool {
        self.commits().any(|commit| other.commits().any(|own| own == commit))
    }

    fn commits(&self) -> impl Iterator<Item = &String> {
        self.same_code_as.iter().chain([&self.commit])
    }
}

/// What a reviewer says about one task, one criterion or one line of code.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Remark {
    /// The id of a task of the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// The criterion's own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
    /// Where several criteria have those words: which of them, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occurrence: Option<usize>,
    /// A file of the code's difference, from the top of the repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// In that file as it was submitted, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub text: String,
}

impl Remark {
    /// The criterion or the line, as a person is told of it.
    pub fn quote(&self) -> Option<String> {
        if let Some(path) = &self.path {
            return Some(self.line.map_or_else(|| path.clone(), |line| format!("{path}:{line}")));
        }
        let which = self.occurrence.map(|number| format!(" (no. {number})")).unwrap_or_default();
        Some(format!("{}{which}", self.criterion.as_ref()?))
    }
}

/// What tells a request that is sent again from a new one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestKey {
    pub request_id: String,
    /// A hash of the tool and its arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// Where it came from, if the actor's name does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<Connection>,
}

impl LogEntry {
    /// `members` are those of an event in the note with this kind and id. `None` if they are not.
    pub(super) fn read(
        source: &Source,
        members: &[Member],
        note_kind: Kind,
        note_id: &str,
    ) -> Option<LogEntry> {
        let event_type = find(members, "type")?;
        let actor = find(members, "actor")?;
        let status = find(members, "status");
        let type_name = event_type.string()?;
        let kind = EventKind::parse(&type_name);
        let is_about_note = string(members, "nodeId").is_none_or(|id| id == note_id);
        let details = find(members, "details").and_then(Json::members).unwrap_or_default();
        let mut details = Details::read(&details, note_kind);
        let reached = status.and_then(|status| note_kind.status(&status.string()?));
        // The move that stops work has no reason but its summary.
        if matches!(reached, Some(Status::Blocked | Status::Failed))
            && kind == Some(EventKind::advance_of(note_kind))
        {
            let reason = details.rare().reason.clone().or_else(|| string(members, "summary").map(Into::into));
            details.rare = RareDetails { reason, ..details.rare().clone() }.boxed();
        }
        Some(LogEntry {
            kind,
            actor: Actor::logged_as(&actor.string()?),
            at: parse_time(&string(members, "at")?),
            status: reached,
            is_about_note,
            is_state_event: is_about_note && kind.is_some_and(|kind| kind.changes_status_of(note_kind)),
            is_decision: is_about_note
                && note_kind.first().is_some()
                && kind.is_some_and(EventKind::is_decision),
            is_edit: matches!(&*type_name, PLAN_REVISED | SECTION_CHANGED),
            withdrawn_by: None,
            details,
            status_span: source.span(status.unwrap_or(event_type).inner()),
            actor_span: source.span(actor.inner()),
        })
    }

    pub fn is(&self, kind: EventKind) -> bool {
        self.kind == Some(kind)
    }

    /// An item that is resumed returns to where it was, and hands in nothing new.
    pub fn resumes(&self) -> bool {
        self.details.trigger == Some(Trigger::Resume)
    }

    /// An agent took its submission back only to make a newer one.
    pub fn is_replacement(&self) -> bool {
        self.is(EventKind::GateRejected)
            && !self.actor.is_user()
            && self.details.rare().reason.as_deref() == Some(REPLACED)
    }

    /// Whether both are readings of one event.
    pub fn is_same_event(&self, other: &LogEntry) -> bool {
        (self.kind, self.at, self.status) == (other.kind, other.at, other.status) && self.actor == other.actor
    }

    /// The user has accepted the status, and with it all that the log holds so far.
    pub fn is_repair(&self) -> bool {
        self.is(EventKind::StateRepaired) && self.actor.is_user()
    }
}

/// Makes the log read as if each decision that the user took back had not been made. Only a decision that
/// no move has followed can be taken back.
pub(super) fn mark_withdrawn(log: &mut [LogEntry]) {
    for at in 0..log.len() {
        if !log[at].is(EventKind::DecisionWithdrawn) || !log[at].actor.is_user() {
            continue;
        }
        let last = log[..at].iter_mut().rfind(|event| event.is_decision || event.is_state_event);
        if let Some(decision) = last.filter(|event| event.is_decision && event.actor.is_user()) {
            decision.withdrawn_by = Some(at as u32);
            decision.is_decision = false;
            decision.is_state_event = false;
        }
    }
}

impl Details {
    pub fn rare(&self) -> &RareDetails {
        self.rare.as_deref().unwrap_or(&NO_RARE_DETAILS)
    }

    /// A value of the wrong type counts as absent: other tools write details too.
    fn read(members: &[Member], note_kind: Kind) -> Details {
        let text = |name| string(members, name);
        let flag = |name| find(members, name).is_some_and(|value| value.0 == "true");
        Details {
            trigger: text("trigger").and_then(|name| Trigger::parse(&name)),
            cascade: flag("cascade"),
            gate: text("gate").and_then(|name| Gate::parse(&name)),
            from: text("from").and_then(|name| note_kind.status(&name)),
            // A mode that is named but unknown counts as `manual`, as it does in a workflow.
            mode: text("mode").map(|name| Mode::parse(&name).unwrap_or(Mode::Manual)),
            from_illegal: flag("fromIllegal"),
            dropped: flag("dropped"),
            rare: RareDetails::read(members).boxed(),
            code: text("commit").map(|commit| {
                Box::new(CodeState {
                    branch: text("branch").map(Into::into),
                    commit: commit.into(),
                    uncommitted: find(members, "uncommitted").and_then(|count| count.0.parse().ok()),
                    worktree: text("worktree").map(Into::into),
                    same_code_as: list(members, "sameCodeAs"),
                })
            }),
            covers: find(members, "covers").map(|covers| Box::new(Covers::read(covers.0))),
            signature: text("signature").map(Into::into),
            request: RequestKey::read(members).map(Box::new),
        }
    }
}

impl From<RareDetails> for Details {
    fn from(rare: RareDetails) -> Details {
        Details { rare: rare.boxed(), ..Details::default() }
    }
}

impl RareDetails {
    fn read(members: &[Member]) -> RareDetails {
        let text = |name| string(members, name);
        let is_of_question = text("gate").is_some_and(|gate| gate == Gate::Question.name());
        let of_question = if is_of_question { members } else { &[] };
        RareDetails {
            question: string(of_question, "question").map(Into::into),
            options: list(of_question, "options"),
            answer: string(of_question, "answer").map(Into::into),
            remarks: list(members, "remarks"),
            leases: list(members, "leases"),
            changes: list(members, "changes"),
            checks: list(members, "checks"),
            code_change: find(members, "codeChange").map(|json| compact(json.0).into()),
            code_problem: text("codeProblem").map(Into::into),
            task: text("task").map(Into::into),
            reason: text("reason").map(Into::into),
            owner: text("owner").map(Into::into),
            until: text("until").map(Into::into),
        }
    }

    /// `None` when there are none.
    pub fn boxed(self) -> Option<Box<RareDetails>> {
        (self != *NO_RARE_DETAILS).then(|| Box::new(self))
    }
}

impl RequestKey {
    pub(super) fn read(members: &[Member]) -> Option<RequestKey> {
        Some(RequestKey {
            request_id: string(members, "requestId")?.into(),
            call: string(members, "call").map(Into::into),
            connection: string(members, "connection").and_then(|text| Connection::parse(&text)),
        })
    }
}

/// The same for the same value, however a formatter has laid it out.
fn compact(json: &str) -> String {
    let mut value: serde_json::Value = serde_json::from_str(json).unwrap_or_default();
    value.sort_all_objects();
    value.to_string()
}

fn list<T: DeserializeOwned + Default>(members: &[Member], name: &str) -> T {
    find(members, name).and_then(|list| serde_json::from_str(list.0).ok()).unwrap_or_default()
}

fn string<'a>(members: &[Member<'a>], name: &str) -> Option<Cow<'a, str>> {
    find(members, name)?.string()
}
