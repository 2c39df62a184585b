//! What an agent may not do while the notes differ from what the user approved.

use super::PendingChange;
use crate::engine::conditions::Conditions;
use crate::engine::group::Group;
use crate::index::NoteFile;
use crate::model::{Actor, Gate, Kind, Part, PlanChanges, Reason, Refusal, RefusalDetails, Status, Subject};
use crate::note::ITSELF;

pub(in crate::engine) fn hold(group: &Group, file: &NoteFile) -> Option<Refusal> {
    let only_warns = |change: &PendingChange| {
        let mut configs = [file, change.decided].into_iter().map(|file| &file.settings.config);
        // A command that was not approved must never run.
        let may_warn = !change.is_unknown && !file.note.is(Kind::Run);
        may_warn && configs.all(|config| config.plan_changes == Some(PlanChanges::Warn))
    };
    let holding: Vec<_> =
        group.changes().iter().filter(|change| holds(change, file) && !only_warns(change)).collect();
    let Some(first) = holding.first() else { return hold_of_dropped(group, file) };
    let more = if holding.len() > 1 { ", and more" } else { "" };
    let way_on = if first.waits { "Ask them to approve the change" } else { "Submit the plan again" };
    let message = format!(
        "This is not what the user approved: {}{more}. {way_on}, and take other work meanwhile.",
        first.describe()
    );
    let mut changed: Vec<_> = holding.iter().map(|change| change.id().to_owned()).collect();
    changed.dedup();
    let details = RefusalDetails::Changed { gate: Gate::Change, changed };
    Some(Refusal::new(Reason::GateRequired, message).with_details(details))
}

/// No change shows while it stays dropped, but the move that brings it back makes one.
fn hold_of_dropped(group: &Group, file: &NoteFile) -> Option<Refusal> {
    let is_held = file.note.is_dropped() && file.settings.config.plan_changes != Some(PlanChanges::Warn);
    group.workflow().filter(|_| is_held)?.approved(Subject::Plan)?;
    let message = format!(
        "`{}` is not in the approved plan. Bring it back to `todo`, and ask the user to approve that.",
        file.id()
    );
    let details = RefusalDetails::Changed { gate: Gate::Change, changed: vec![file.id().to_owned()] };
    Some(Refusal::new(Reason::GateRequired, message).with_details(details))
}

pub(in crate::engine) fn has_unknown_approval(group: &Group, file: &NoteFile) -> bool {
    file.approved(Subject::Submission).is_some_and(|approved| approved.is_unknown)
        && group.changes_to_decide(file).any(|change| change.is_unknown)
}

fn holds(change: &PendingChange, file: &NoteFile) -> bool {
    if file.note.is(Kind::Workflow) || change.file.is_same(file) {
        return true;
    }
    let is_of_goal = change.difference.id == ITSELF && change.difference.parts.contains(&Part::Goal);
    file.note.is(Kind::Task) && change.subject == Subject::Plan && (is_of_goal || change.is_unknown)
}

impl Conditions {
    /// Stopping is always allowed, and a workflow is held only from finishing.
    pub(in crate::engine) fn require_approved_content(
        &self,
        to: Status,
        actor: &Actor,
    ) -> Result<(), Refusal> {
        let goes_on = match self.kind {
            Kind::Workflow => {
                matches!(to, Status::AwaitingReview | Status::AwaitingOutputApproval | Status::Done)
            }
            _ => !matches!(
                to,
                Status::Todo
                    | Status::Queue
                    | Status::Blocked
                    | Status::Failed
                    | Status::TimedOut
                    | Status::Cancelled
            ),
        };
        match &self.hold {
            Some(refusal) if goes_on && !actor.is_user() => Err(refusal.clone()),
            _ => Ok(()),
        }
    }
}
