//! The kinds of event that mean something to the engine. Any other type of event is a remark.

use crate::model::Kind;

named_enum! {
    EventKind {
        WorkflowStatusChanged = "WorkflowStatusChanged",
        TaskStatusChanged = "TaskStatusChanged",
        RunStatusChanged = "RunStatusChanged",
        ItemRoleChanged = "ItemRoleChanged",
        GateApproved = "GateApproved",
        GateRejected = "GateRejected",
        StateRepaired = "StateRepaired",
        ChangeApproved = "ChangeApproved",
        ChangeRejected = "ChangeRejected",
        ApprovalConfirmed = "ApprovalConfirmed",
        DecisionWithdrawn = "DecisionWithdrawn",
        ClaimTaken = "ClaimTaken",
        ClaimReleased = "ClaimReleased",
        ChecksRun = "ChecksRun",
    }
}

impl EventKind {
    pub fn advance_of(kind: Kind) -> EventKind {
        match kind {
            Kind::Workflow => EventKind::WorkflowStatusChanged,
            Kind::Run => EventKind::RunStatusChanged,
            Kind::Item => EventKind::ItemRoleChanged,
            _ => EventKind::TaskStatusChanged,
        }
    }

    pub fn is_approval(self) -> bool {
        matches!(self, EventKind::GateApproved | EventKind::ChangeApproved | EventKind::ApprovalConfirmed)
    }

    pub fn is_rejection(self) -> bool {
        matches!(self, EventKind::GateRejected | EventKind::ChangeRejected)
    }

    pub fn is_decision(self) -> bool {
        self.is_approval() || self.is_rejection()
    }

    /// Whether this event can change the status of a `kind` note.
    pub fn changes_status_of(self, kind: Kind) -> bool {
        if kind.first().is_none() {
            return false;
        }
        if matches!(self, EventKind::GateApproved | EventKind::GateRejected) {
            return kind.gate_states().next().is_some();
        }
        self == EventKind::StateRepaired || self == EventKind::advance_of(kind)
    }
}

// These only tell of a write, so anyone may append them.
pub const PLAN_REVISED: &str = "PlanRevised";
pub const SECTION_CHANGED: &str = "SectionChanged";
pub const ARCHIVED: &str = "Archived";
pub const UNARCHIVED: &str = "Unarchived";

// The log knows these by their `gate`, since agents may have used the names for remarks of their own.
pub const QUESTION_ASKED: &str = "QuestionAsked";
pub const QUESTION_ANSWERED: &str = "QuestionAnswered";

/// The reason with which a submission is withdrawn for a newer one.
pub const REPLACED: &str = "Replaced by a new submission.";
