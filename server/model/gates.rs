//! Gates, and the approval modes that require them.

use super::Status::*;
use super::{Kind, Status};

named_enum! {
    Gate {
        Plan = "plan",
        Action = "action",
        Review = "review",
        Release = "release",
        Change = "change",
        Question = "question",
        Close = "close",
    }
}

named_enum! {
    Mode {
        /// No gate is required.
        Autonomous = "autonomous",
        /// The user approves the plan.
        Plan = "plan",
        /// The user approves each command run.
        Action = "action",
        /// The user reviews each task and the workflow.
        Review = "review",
        /// The user approves the final output.
        Release = "release",
        /// The user approves at all four gates.
        Manual = "manual",
    }
}

named_enum! {
    PlanChanges {
        /// Agents cannot go on with work that has changed since it was approved.
        Hold = "hold",
        /// A change is reported, and holds nothing.
        Warn = "warn",
    }
}

impl Gate {
    /// The gates that a mode or a config can require. A change waits whenever there is an approval to differ from.
    pub const REQUIRABLE: &[Gate] = &[Gate::Plan, Gate::Action, Gate::Review, Gate::Release];
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Gates(u8);

impl Gates {
    pub fn contains(self, gate: Gate) -> bool {
        self.0 & (1 << gate as u8) != 0
    }

    pub fn union(self, other: Gates) -> Gates {
        Gates(self.0 | other.0)
    }

    pub fn includes(self, other: Gates) -> bool {
        self.union(other) == self
    }

    /// The gate at a status, where these are required. An item's `review` is one only if it is required.
    pub fn state_at(self, kind: Kind, status: Status) -> Option<GateState> {
        kind.gate_state(status).filter(|state| kind != Kind::Item || self.contains(state.gate))
    }

    /// The first of these gates that the advance would go around. An item's cancel is not asked about.
    pub fn skipped_by(self, kind: Kind, from: Status, to: Status) -> Option<Gate> {
        let skipped: &[Gate] = match (kind, from, to) {
            (Kind::Workflow, Draft | Blocked | Failed, Ready) | (Kind::Workflow, Blocked, Running) => {
                &[Gate::Plan]
            }
            (Kind::Workflow, Running, AwaitingOutputApproval) | (Kind::Task, Running, Verified) => {
                &[Gate::Review]
            }
            (Kind::Workflow, Running, Done) => &[Gate::Review, Gate::Release],
            (Kind::Run, Queued, Running) => &[Gate::Action],
            (Kind::Item, _, Terminal) => &[Gate::Review],
            _ => &[],
        };
        skipped.iter().copied().find(|gate| self.contains(*gate))
    }
}

impl FromIterator<Gate> for Gates {
    fn from_iter<I: IntoIterator<Item = Gate>>(gates: I) -> Self {
        Gates(gates.into_iter().fold(0, |bits, gate| bits | 1 << gate as u8))
    }
}

impl Mode {
    pub fn gates(self) -> Gates {
        let gates: &[Gate] = match self {
            Mode::Autonomous => &[],
            Mode::Plan => &[Gate::Plan],
            Mode::Action => &[Gate::Action],
            Mode::Review => &[Gate::Review],
            Mode::Release => &[Gate::Release],
            Mode::Manual => Gate::REQUIRABLE,
        };
        gates.iter().copied().collect()
    }
}

/// What is required of a workflow today.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Policy {
    pub mode: Mode,
    /// Gates that the config requires whatever the mode.
    pub imposed: Gates,
}

impl Policy {
    /// Requires nothing. For judging a note whose real policy is unknown, never for moving it.
    pub const LENIENT: Policy = Policy { mode: Mode::Autonomous, imposed: Gates(0) };

    /// A mode that cannot be read keeps every gate shut.
    pub fn new(mode: Option<Mode>, imposed: Gates) -> Policy {
        Policy { mode: mode.unwrap_or(Mode::Manual), imposed }
    }

    pub fn required(self) -> Gates {
        self.mode.gates().union(self.imposed)
    }

    /// Who requires `gate`, as the subject of a sentence.
    pub fn source_of(self, gate: Gate) -> String {
        if self.mode.gates().contains(gate) { format!("mode `{}`", self.mode) } else { "the config".into() }
    }
}

/// A status that is left by a decision.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GateState {
    pub status: Status,
    pub gate: Gate,
    pub approved: Status,
    pub rejected: Status,
}

const GATE_STATES: &[(Kind, Status, Gate, Status, Status)] = &[
    (Kind::Workflow, AwaitingPlanApproval, Gate::Plan, Ready, Blocked),
    (Kind::Workflow, AwaitingReview, Gate::Review, AwaitingOutputApproval, Blocked),
    (Kind::Workflow, AwaitingOutputApproval, Gate::Release, Done, Blocked),
    (Kind::Task, Review, Gate::Review, Verified, Blocked),
    (Kind::Run, NeedsApproval, Gate::Action, Running, Cancelled),
    (Kind::Item, Review, Gate::Review, Terminal, Work),
];

impl Kind {
    pub fn gate_states(self) -> impl Iterator<Item = GateState> + Clone {
        GATE_STATES
            .iter()
            .filter(move |row| row.0 == self)
            .map(|&(_, status, gate, approved, rejected)| GateState { status, gate, approved, rejected })
    }

    pub fn gate_state(self, status: Status) -> Option<GateState> {
        self.gate_states().find(|state| state.status == status)
    }
}

/// What a gate is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Plan,
    /// What a note hands in at any other gate: finished work, or a run's command.
    Submission,
}

impl Gate {
    pub fn subject(self) -> Option<Subject> {
        match self {
            Gate::Plan => Some(Subject::Plan),
            Gate::Action | Gate::Review | Gate::Release | Gate::Close => Some(Subject::Submission),
            Gate::Change | Gate::Question => None,
        }
    }
}
