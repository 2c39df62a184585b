//! All that decides whether a note may move, gathered from its group.

use compact_str::CompactString;

use crate::engine::claims::Claim;
use crate::model::schema::RequiredSections;
use crate::model::{Gate, GateState, Kind, Policy, Refusal, Status};

#[derive(Debug, Clone)]
pub struct Conditions {
    pub kind: Kind,
    /// `Err` holds a text that is no status of this lifecycle.
    pub status: Result<Status, CompactString>,
    pub policy: Policy,
    pub unmet: Vec<Unmet>,
    pub plan_passed: bool,
    /// The workflow's status, if it is over.
    pub workflow_end: Option<Status>,
    /// What an agent is told when the note's log contradicts its status.
    pub contradiction: Option<Refusal>,
    /// What an agent is told when this work differs from what the user approved.
    pub hold: Option<Refusal>,
    /// What an agent is told who hands this work in. Whoever knows where the code stands replaces it.
    pub unpassed_checks: Option<Refusal>,
    /// A change since an approval can be decided on this note.
    pub has_change: bool,
    /// The log does not show all of that change to be an agent's work.
    pub has_foreign_change: bool,
    /// It is a workflow that the user's approval would close.
    pub waits_to_be_closed: bool,
    pub sections: RequiredSections,
    pub previous_role: Option<Status>,
    pub claim: Option<Claim>,
    /// What an agent is told when another worktree has gone on with this work.
    pub taken_elsewhere: Option<Refusal>,
    /// Why an item cannot have its resources.
    pub contention: Option<Refusal>,
    /// The note has changed since whoever asks last saw it.
    pub stale: bool,
}

impl Conditions {
    pub fn status(&self) -> Option<Status> {
        self.status.as_ref().ok().copied()
    }

    /// The same note, had it legally reached `status`.
    pub fn at(&self, status: Status) -> Conditions {
        Conditions { status: Ok(status), contradiction: None, waits_to_be_closed: false, ..self.clone() }
    }

    pub fn gate_state(&self) -> Option<GateState> {
        self.policy.required().state_at(self.kind, self.status()?)
    }

    pub fn waits_for_plan(&self) -> bool {
        self.kind == Kind::Task && !self.plan_passed && self.policy.required().contains(Gate::Plan)
    }
}

/// A dependency that is not finished.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unmet {
    pub id: String,
    /// Its status, or why it has none.
    pub status: String,
    /// It is held unfinished only because of a fault that is reported elsewhere.
    pub by_fault: bool,
}
