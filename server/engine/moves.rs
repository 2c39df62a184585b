//! Whether a move may be made, and where it lands.

use crate::engine::Conditions;
use crate::model::schema::phases_before;
use crate::model::wording::{excerpt, list};
use crate::model::{
    Actor, Code, EventKind, Gate, GateState, Kind, Move, Reason, Refusal, RefusalDetails, Status, Target,
    Trigger,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Decision {
    pub from: Status,
    pub to: Status,
    pub event: EventKind,
    pub gate: Option<Gate>,
    pub trigger: Option<Trigger>,
    /// The item moves because one of its children did.
    pub is_cascade: bool,
}

impl Decision {
    pub fn advance(kind: Kind, from: Status, to: Status) -> Decision {
        Decision {
            from,
            to,
            event: EventKind::advance_of(kind),
            gate: None,
            trigger: None,
            is_cascade: false,
        }
    }
}

impl Conditions {
    pub fn decide(&self, request: &Move, actor: &Actor) -> Result<Decision, Refusal> {
        if let Some(claim) = &self.claim {
            claim.admit(actor, Reason::NotClaimHolder)?;
        }
        let decision = match request {
            Move::Advance(target) if self.kind == Kind::Item => self.fire(target, actor),
            Move::Advance(target) => self.advance(target, actor),
            Move::Approve | Move::Reject if self.decides_change(actor) => {
                return self.settle_change(request, actor);
            }
            Move::Approve if self.closes(actor) => self.close(),
            Move::Approve => self.settle_gate(true, actor),
            Move::Reject => self.settle_gate(false, actor),
        }?;
        if decision.to == Status::Claimed || (decision.from, decision.to) == (Status::Queue, Status::Work) {
            self.require_not_taken(actor)?;
        }
        let starts_work =
            matches!(decision.to, Status::Ready | Status::Claimed | Status::Running | Status::NeedsApproval);
        if starts_work {
            self.require_open_workflow(actor)?;
        }
        self.require_trust(actor)?;
        self.require_approved_content(decision.to, actor)?;
        self.require_passed_checks(&decision, actor)?;
        self.require_resources(&decision)?;
        Ok(decision)
    }

    /// A task is dropped from any status. That opens no gate, as it can only come back to `todo` or `ready`.
    pub fn decide_drop(&self, actor: &Actor) -> Result<Decision, Refusal> {
        self.claim.as_ref().map_or(Ok(()), |claim| claim.admit(actor, Reason::NotClaimHolder))?;
        self.require_trust(actor)?;
        Ok(Decision::advance(self.kind, self.present()?, Status::Stale))
    }

    /// The user decides a note's changes before its gate, so that each decision is about one thing.
    pub fn decides_change(&self, actor: &Actor) -> bool {
        let is_at_gate = self.gate_state().is_some();
        self.has_change && (!is_at_gate || actor.is_user())
    }

    fn closes(&self, actor: &Actor) -> bool {
        self.waits_to_be_closed && actor.is_user()
    }

    /// It stands for several moves, each of which is judged when it is made.
    fn close(&self) -> Result<Decision, Refusal> {
        Refusal::if_stale(self.stale)?;
        Ok(Decision {
            gate: Some(Gate::Close),
            ..Decision::advance(self.kind, self.present()?, Status::Done)
        })
    }

    fn settle_change(&self, request: &Move, actor: &Actor) -> Result<Decision, Refusal> {
        let status = self.present()?;
        Refusal::if_stale(self.stale)?;
        if *request == Move::Approve && !actor.is_user() {
            let message = "Only the user can approve a change to what they approved. Ask them to, in their editor or with `agent-notes approve` at a terminal.";
            return Err(Refusal::new(Reason::UserApprovalRequired, message)
                .with_details(RefusalDetails::Gate { gate: Gate::Change }));
        }
        if self.has_foreign_change && !actor.is_user() {
            let message = "The log does not show this change to be an agent's, so it may be the user's own edit. Only they can put the approved text back.";
            return Err(Refusal::new(Reason::UserApprovalRequired, message)
                .with_details(RefusalDetails::Gate { gate: Gate::Change }));
        }
        let event =
            if *request == Move::Approve { EventKind::ChangeApproved } else { EventKind::ChangeRejected };
        Ok(Decision { event, gate: Some(Gate::Change), ..Decision::advance(self.kind, status, status) })
    }

    pub(super) fn require_open_workflow(&self, actor: &Actor) -> Result<(), Refusal> {
        match self.workflow_end {
            Some(end) if !actor.is_user() => Err(super::workflow::is_over(end)),
            _ => Ok(()),
        }
    }

    pub(super) fn require_not_taken(&self, actor: &Actor) -> Result<(), Refusal> {
        match &self.taken_elsewhere {
            Some(refusal) if !actor.is_user() => Err(refusal.clone()),
            _ => Ok(()),
        }
    }

    pub(super) fn require_trust(&self, actor: &Actor) -> Result<(), Refusal> {
        match &self.contradiction {
            Some(refusal) if !actor.is_user() => Err(refusal.clone()),
            _ => Ok(()),
        }
    }

    /// Every move that the lifecycle has from here, whether or not something holds it back.
    pub fn moves(&self) -> Vec<Move> {
        let Some(status) = self.status() else { return Vec::new() };
        let mut moves = Vec::new();
        if self.has_change || self.gate_state().is_some() {
            moves.extend([Move::Approve, Move::Reject]);
        }
        moves.extend(self.waits_to_be_closed.then_some(Move::Approve));
        if self.kind == Kind::Item {
            moves.extend(self.triggers(status).into_iter().map(Move::by));
            return moves;
        }
        moves.extend(self.kind.next(status).iter().copied().map(Move::to));
        moves
    }

    /// Where one of `moves` leads, whether or not something holds it back.
    pub fn destination(&self, action: &Move, actor: &Actor) -> Option<Status> {
        let from = self.status()?;
        match action {
            Move::Approve | Move::Reject if self.decides_change(actor) => Some(from),
            Move::Approve if self.closes(actor) => Some(Status::Done),
            Move::Approve => Some(self.gate_state()?.approved),
            Move::Reject => Some(self.gate_state()?.rejected),
            Move::Advance(Target::Trigger(trigger)) => self.landing(from, *trigger),
            Move::Advance(Target::Status(to)) => Some(*to),
            Move::Advance(Target::Unknown(_)) => None,
        }
    }

    pub(super) fn present(&self) -> Result<Status, Refusal> {
        let kind = self.kind;
        if kind.first().is_none() {
            let message = format!("A `{kind}` note has no lifecycle. Move a workflow, task or run instead.");
            return Err(Refusal::new(Reason::Ungoverned, message));
        }
        self.status.clone().map_err(|typed| {
            let message = format!(
                "The present {} `{}` is unknown. Correct it first.",
                kind.status_key(),
                excerpt(&typed)
            );
            Refusal::new(Code::UnknownStatus, message)
        })
    }

    fn advance(&self, target: &Target, actor: &Actor) -> Result<Decision, Refusal> {
        let kind = self.kind;
        let from = self.present()?;
        if kind.is_final(from) {
            let way_out = match (kind, from) {
                (Kind::Workflow, Status::Cancelled) if actor.is_user() => {
                    " If an agent cancelled it, `agent-notes repair NOTE --restore` reopens it."
                }
                _ => "",
            };
            let message = format!("`{from}` is final: the {kind} cannot move again.{way_out}");
            return Err(Refusal::new(Reason::Terminal, message));
        }
        if let Some(GateState { gate, .. }) = kind.gate_state(from)
            && *target != Target::Status(Status::Cancelled)
        {
            let way_on = if actor.is_user() || !self.policy.required().contains(gate) {
                "it is left by approving or rejecting"
            } else {
                "it waits for the user's decision"
            };
            let message = format!("`{from}` is the {gate} gate: {way_on}.");
            return Err(
                Refusal::new(Code::AwaitingApproval, message).with_details(RefusalDetails::Gate { gate })
            );
        }
        let to = match target {
            Target::Status(to) if kind.next(from).contains(to) => *to,
            _ => {
                let cause = format!("A {kind} cannot go from `{from}` to `{}`.", excerpt(target.name()));
                let targets = kind.next(from).iter().copied().map(Target::Status).collect();
                return Err(self.no_such_move(&cause, targets, actor));
            }
        };
        Refusal::if_stale(self.stale)?;
        self.require_gates(from, to, actor)?;
        if kind == Kind::Task && to.needs_dependencies() {
            self.require_dependencies()?;
        }
        self.sections.require(phases_before(to))?;
        Ok(Decision::advance(kind, from, to))
    }

    fn require_gates(&self, from: Status, to: Status, actor: &Actor) -> Result<(), Refusal> {
        let refuse = |gate: Gate, message| {
            Err(Refusal::new(Reason::GateRequired, message).with_details(RefusalDetails::Gate { gate }))
        };
        if let Some(gate) = self.policy.required().skipped_by(self.kind, from, to) {
            let source = self.policy.source_of(gate);
            let way_in =
                self.kind.gate_states().find(|state| state.gate == gate).map_or(from, |state| state.status);
            let message = format!(
                "`{from}` → `{to}` skips the {gate} gate, which {source} requires. Go through `{way_in}`."
            );
            return refuse(gate, message);
        }
        if to == Status::Running && !actor.is_user() && self.waits_for_plan() {
            // A plan that can no longer be approved is not what stands in the way.
            self.require_open_workflow(actor)?;
            let message = "Work cannot start before the user has approved the plan. Move the workflow to \
                           `awaiting_plan_approval` and ask the user to approve it.";
            return refuse(Gate::Plan, message.to_owned());
        }
        Ok(())
    }

    fn settle_gate(&self, approve: bool, actor: &Actor) -> Result<Decision, Refusal> {
        let Some(state) = self.gate_state() else {
            let message = format!(
                "The {} is `{}` now, which is not a gate: there is nothing to decide.",
                self.kind,
                self.status.as_ref().map_or_else(|typed| excerpt(typed), Status::to_string)
            );
            return Err(Refusal::new(Reason::NotGateState, message));
        };
        Refusal::if_stale(self.stale)?;
        let gate = state.gate;
        if approve && !actor.is_user() && self.policy.required().contains(gate) {
            let message = format!(
                "Only the user can approve the {gate} gate, because {} requires it. Ask them to approve it in \
                 their editor, or with `agent-notes approve` at a terminal.",
                self.policy.source_of(gate)
            );
            return Err(Refusal::new(Reason::UserApprovalRequired, message)
                .with_details(RefusalDetails::Gate { gate }));
        }
        let (to, event) = if approve {
            (state.approved, EventKind::GateApproved)
        } else {
            (state.rejected, EventKind::GateRejected)
        };
        if to == Status::Terminal {
            self.require_dependencies()?;
        }
        self.sections.require(phases_before(to))?;
        Ok(Decision { from: state.status, to, event, gate: Some(gate), trigger: None, is_cascade: false })
    }

    /// Names those of `targets` that `actor` could advance by now, and what holds the first one back.
    pub(super) fn no_such_move(&self, cause: &str, targets: Vec<Target>, actor: &Actor) -> Refusal {
        let fresh = Conditions { stale: false, ..self.clone() };
        let held_back = |target: &Target| fresh.decide(&Move::Advance(target.clone()), actor).err();
        let mut message = cause.to_owned();
        if let Some(refusal) = targets.first().and_then(held_back) {
            message += &format!(" {}", refusal.message);
        }
        let allowed: Vec<_> = targets.into_iter().filter(|target| held_back(target).is_none()).collect();
        if !allowed.is_empty() {
            let verb = if self.kind == Kind::Item { "Use" } else { "It can go to" };
            message += &format!(" {verb} {}.", list(allowed.iter().map(Target::name), "or"));
        }
        Refusal::new(Reason::InvalidTransition, message).with_details(RefusalDetails::Allowed { allowed })
    }
}

#[cfg(test)]
pub(super) mod tests;
