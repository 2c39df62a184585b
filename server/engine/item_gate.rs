//! The gate that a schema's `approval: true` puts at the end of an item's review.

use crate::engine::Conditions;
use crate::index::NoteFile;
use crate::model::{
    Actor, Code, EventKind, Gate, Gates, Kind, Mode, Policy, Reason, Refusal, RefusalDetails, Status,
};
use crate::note::Note;

impl NoteFile {
    /// No mode applies to an item, and neither do the config's `required_gates`.
    pub(super) fn item_policy(&self) -> Policy {
        let has_gate = self.schema_needs_approval() || self.was_moved_under_gate() || self.was_submitted();
        Policy {
            mode: Mode::Autonomous,
            imposed: if has_gate { Mode::Review.gates() } else { Gates::default() },
        }
    }

    pub fn schema_needs_approval(&self) -> bool {
        self.settings.config.needs_approval(self.note.schema_choice())
    }

    /// An item that was handed to the user with `submit` has the gate, whatever its schema.
    fn was_submitted(&self) -> bool {
        self.note.state_events().any(|(_, event)| {
            event.status == Some(Status::Review) && event.details.gate == Some(Gate::Review)
        })
    }

    /// Neither another `itemType` nor an event that names another mode sheds the gate.
    /// The user's own edit does, unless it could be forged.
    fn was_moved_under_gate(&self) -> bool {
        let config = &self.settings.config;
        if !config.schemas.types.values().any(|schema| schema.approval) {
            return false;
        }
        let last = self.note.log.iter().rfind(|event| {
            let is_users_edit = event.actor.is_user() && !event.is(EventKind::ChecksRun);
            event.details.mode == Some(Mode::Review) || is_users_edit && config.approvers.is_none()
        });
        last.is_some_and(|event| event.details.mode == Some(Mode::Review))
    }

    /// Judges an update that has made the item what it is now.
    pub fn require_kept_gate(&self, had_gate: bool, actor: &Actor) -> Result<(), Refusal> {
        if !had_gate || self.schema_needs_approval() || actor.is_user() {
            return Ok(());
        }
        let message = format!(
            "That would take the user's approval away from `{}`. Ask them to change its type.",
            self.id()
        );
        Err(Refusal::new(Reason::UserApprovalRequired, message)
            .with_details(RefusalDetails::Gate { gate: Gate::Review }))
    }
}

impl Conditions {
    /// The same work, as `submit` moves it from `branch`. An agent's shell has another name than its MCP server,
    /// so a claim does not hold back a submission from the work's own branch.
    pub fn of_submission(mut self, note: &Note, branch: Option<&str>) -> Conditions {
        if self.kind == Kind::Item {
            self.policy.imposed = Mode::Review.gates();
        }
        if branch.is_some() && note.last_code().and_then(|code| code.branch.as_deref()) == branch {
            self.claim.take_if(|claim| claim.worktree.is_none());
        }
        self
    }

    pub(super) fn needs_approval_to_end(&self) -> bool {
        self.policy.required().contains(Gate::Review)
    }

    /// For a `start` or `complete` that would end the item.
    pub(super) fn require_no_gate(&self, from: Status) -> Result<(), Refusal> {
        if !self.needs_approval_to_end() {
            return Ok(());
        }
        let refusal = match from {
            Status::Review => Refusal::new(
                Code::AwaitingApproval,
                "This item waits in `review` for the user's approval, which alone completes it.",
            ),
            _ => Refusal::new(
                Reason::GateRequired,
                "Only the user's approval completes this item. Bring it to `review` with `start`.",
            ),
        };
        Err(refusal.with_details(RefusalDetails::Gate { gate: Gate::Review }))
    }
}
