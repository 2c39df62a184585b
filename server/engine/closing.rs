//! Closing a workflow whose tasks are finished: one decision that stands for all its remaining moves.

use super::Group;
use crate::index::NoteFile;
use crate::model::wording::list;
use crate::model::{Gate, Gates, Kind, Move, Reason, Refusal, Status};

impl Group<'_> {
    /// Whether it is a workflow that waits for nothing but to be closed. One at a gate waits at that gate.
    pub fn waits_to_be_closed(&self, file: &NoteFile) -> bool {
        let is_under_way = match file.note.status().filter(|_| file.note.is(Kind::Workflow)) {
            Some(Status::Ready | Status::Running) => true,
            Some(Status::Draft) => !self.required_gates(file).contains(Gate::Plan),
            _ => false,
        };
        is_under_way
            && self.planned().next().is_some()
            && self.planned().all(|node| node.status().is_some_and(Status::is_finished))
            && self.require_closable(file).is_ok()
    }

    pub fn require_closable(&self, file: &NoteFile) -> Result<(), Refusal> {
        let id = file.id();
        let refuse = |message: String| Err(Refusal::new(Reason::InvalidTransition, message));
        if !file.note.is(Kind::Workflow) {
            return Err(Refusal::invalid(format!("`{}` is not a workflow.", file.name())));
        }
        if let Some(end) = self.workflow_end() {
            return Err(Refusal::new(Reason::Terminal, format!("`{id}` is `{end}` already.")));
        }
        let open: Vec<_> = self.planned().filter_map(|node| self.unmet(node.id())).collect();
        if !open.is_empty() {
            let ids = list(open.iter().map(|unmet| &unmet.id), "and");
            return refuse(format!("`{id}` cannot be closed before {ids} is finished or dropped."));
        }
        let waits = |member: &&&NoteFile| {
            self.has_change(member) || !member.is_same(file) && self.gate_of_status(member).is_some()
        };
        if let Some(waiting) = self.members.iter().find(waits) {
            return refuse(format!("`{}` waits for a decision. Decide on it first.", waiting.id()));
        }
        if self.contradicts(file) {
            return refuse(format!("The log of `{id}` does not show its status being legally reached."));
        }
        Ok(())
    }

    /// The next move on the way to `done`. `None` there, and where no move leads there.
    pub fn step_to_close(&self, workflow: &NoteFile) -> Option<Move> {
        step_to_close(workflow.note.status()?, self.required_gates(workflow))
    }
}

/// The way always passes the release gate, so that the log has a decision that can be taken back.
fn step_to_close(status: Status, required: Gates) -> Option<Move> {
    Some(match status {
        Status::Draft => Move::to(Status::Ready),
        Status::Ready => Move::to(Status::Running),
        Status::Running if required.contains(Gate::Review) => Move::to(Status::AwaitingReview),
        Status::Running => Move::to(Status::AwaitingOutputApproval),
        Status::AwaitingReview | Status::AwaitingOutputApproval => Move::Approve,
        _ => return None,
    })
}
