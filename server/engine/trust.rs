//! Whether a note's status can be believed, and whether the note may be written at all.

use crate::engine::history::{Audit, gate_in_the_way};
use crate::engine::{Conditions, Group, Node};
use crate::index::NoteFile;
use crate::model::time::parse_time;
use crate::model::{Actor, Code, Kind, Move, Reason, Refusal, Status, Trigger};

/// How the status in the metadata stands to the log.
#[derive(Debug, Clone, PartialEq)]
pub enum TypedStatus {
    Recorded,
    /// The log's last event, at this place, is a move that the metadata never made.
    Unapplied(usize),
    /// The log lacks this move, which would have been allowed.
    Legal(Move),
    /// The move from the recorded status would have been refused.
    Illegal(Refusal),
}

impl Group<'_> {
    pub fn audit(&self, file: &NoteFile) -> Option<Audit> {
        let kind = file.note.kind.filter(|_| file.note.is_readable())?;
        let unsigned = self.approvers(file).map(|_| self.unsigned(file));
        // With forgery in mind, a policy that is unknown is the strict one.
        let today = (unsigned.is_some() || self.knows_policy(file)).then(|| self.policy(file));
        super::history::audit(kind, &file.note, today, unsigned.as_deref())
    }

    /// Whether the note's status is the one that its log legally reached.
    pub fn vouches_for(&self, file: &NoteFile) -> bool {
        let Some(status) = file.note.status() else { return false };
        self.audit(file).is_some_and(|audit| audit.vouches_for(status))
    }

    pub(super) fn is_contradicted(&self, node: &Node) -> bool {
        let (Some(file), Some(at)) = (node.file, self.position(node.id())) else { return false };
        *self.contradicted[at].get_or_init(|| self.contradicts(file))
    }

    /// Whether the note's own log speaks against its status.
    pub fn contradicts(&self, file: &NoteFile) -> bool {
        self.audit(file).is_some_and(|audit| self.contradiction(file, &audit).is_some())
    }

    /// Whether the status was typed, and no legal move leads to it. A move from there says so in its
    /// event, because the log alone would later show a mere gap.
    pub fn has_illegal_status(&self, file: &NoteFile) -> bool {
        let (Some(audit), Some(conditions)) = (self.audit(file), self.lenient_conditions(file)) else {
            return false;
        };
        matches!(conditions.judge_status(file, &audit), TypedStatus::Illegal(_))
    }

    /// Refuses a copy, a note that cannot be read, and one whose id is not its own.
    pub fn require_writable(&self, file: &NoteFile) -> Result<(), Refusal> {
        super::require_live(&file.settings, &file.path)?;
        self.require_no_rollback(file)?;
        if let Some(defect) = file.note.defects.iter().find(|defect| defect.bars_writes()) {
            return Err(Refusal::new(
                defect.code,
                format!("`{}` must be mended first. {}", file.name(), defect.message),
            ));
        }
        let used_twice = |id: &str| {
            Err(Refusal::new(
                Code::DuplicateId,
                format!("The id `{id}` is used twice. Give one of them another id first."),
            ))
        };
        if self.node_of(file).is_some_and(|node| node.ambiguous) {
            return used_twice(file.id());
        }
        if file.note.is(Kind::Run) && self.of_kind(Kind::Run).filter(|run| run.id() == file.id()).count() > 1
        {
            return used_twice(file.id());
        }
        if self.head.is_none()
            && !self.is_of_items()
            && let Some(workflow) = self.of_kind(Kind::Workflow).next()
        {
            return used_twice(workflow.id());
        }
        Ok(())
    }

    /// Why no agent may build on this status.
    pub(super) fn contradiction(&self, file: &NoteFile, audit: &Audit) -> Option<Refusal> {
        let status = file.note.status()?;
        if audit.vouches_for(status) || self.is_taken_at_its_word(file, audit) {
            return None;
        }
        let (id, recorded) = (file.id(), audit.recorded);
        if audit.has_unsigned() {
            let message = format!(
                "An approval of `{id}` is not signed by an approver, so it opens nothing. Ask the user to check it with `agent-notes sign`."
            );
            return Some(Refusal::new(Code::UnsignedApproval, message));
        }
        if status == recorded {
            let message = format!(
                "The log of `{id}` goes round a gate, so only the user can move it on. Ask them to check it; `agent-notes check` shows where."
            );
            return Some(Refusal::new(Code::IllegalHistory, message));
        }
        let message = format!(
            "`{id}` says `{status}`, but its log records `{recorded}`. Put `{recorded}` back and make the move from there, or ask the user to accept the status."
        );
        Some(Refusal::new(Code::IllegalStatus, message))
    }

    /// Noted believes a note that has no state event. Under `approvers` that must not get it past a gate.
    fn is_taken_at_its_word(&self, file: &NoteFile, audit: &Audit) -> bool {
        let is_past_a_gate = |(kind, status)| {
            gate_in_the_way(kind, audit.recorded, status, self.required_gates(file)).is_some()
        };
        let needs_proof = self.approvers(file).is_some()
            && file.note.kind.zip(file.note.status()).is_some_and(is_past_a_gate);
        file.note.state_events().next().is_none() && !audit.has_unsigned() && !needs_proof
    }
}

/// The log's last state event, if the metadata still has the status from before it and was not written since.
pub fn unapplied_event(file: &NoteFile, audit: &Audit) -> Option<usize> {
    let (index, before) = audit.last?;
    if file.note.status() != Some(before) || before == audit.recorded {
        return None;
    }
    // A move stamps its event and `updatedAt` alike, so then the status was typed back afterwards.
    match (file.note.log[index].at, parse_time(&file.note.metadata.updated_at)) {
        (Some(at), Some(updated)) if updated >= at => None,
        _ => Some(index),
    }
}

impl Conditions {
    pub fn judge_status(&self, file: &NoteFile, audit: &Audit) -> TypedStatus {
        let recorded = audit.recorded;
        let Some(status) = self.status().filter(|status| ![recorded, audit.last_legal].contains(status))
        else {
            return TypedStatus::Recorded;
        };
        if let Some(index) = unapplied_event(file, audit) {
            return TypedStatus::Unapplied(index);
        }
        let Some(implied) = self.implied_move(file, recorded, status) else {
            let message = format!("No trigger leads from `{recorded}` to `{status}`.");
            return TypedStatus::Illegal(Refusal::new(Reason::InvalidTransition, message));
        };
        match self.at(recorded).decide(&implied, &Actor::User) {
            Ok(_) => TypedStatus::Legal(implied),
            Err(refusal) => TypedStatus::Illegal(refusal),
        }
    }

    /// The move that someone who typed `to` must have meant.
    fn implied_move(&self, file: &NoteFile, from: Status, to: Status) -> Option<Move> {
        if self.kind != Kind::Item {
            return Some(Move::to(to));
        }
        let is_cancelled = to == Status::Terminal
            && file
                .note
                .metadata
                .label
                .as_deref()
                .is_some_and(|label| file.settings.config.labels.means_cancelled(label));
        let leads_there = |trigger: &Trigger| {
            self.landing(from, *trigger) == Some(to) && (*trigger == Trigger::Cancel) == is_cancelled
        };
        Trigger::ALL.iter().copied().find(leads_there).map(Move::by)
    }
}
