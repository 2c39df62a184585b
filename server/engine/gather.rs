//! Gathers the conditions of a note from its group.

use jiff::Timestamp;

use crate::engine::approval::hold::hold;
use crate::engine::leases::resource_contention;
use crate::engine::worktrees::{claim_on, taken_elsewhere};
use crate::engine::{Conditions, Group};
use crate::index::NoteFile;
use crate::model::{Kind, Policy, Reason, Refusal};

impl Group<'_> {
    /// `now` decides whether a claim still holds; without it claims are left out.
    pub fn conditions(&self, file: &NoteFile, now: Option<Timestamp>) -> Option<Conditions> {
        let note = &file.note;
        let kind = note.kind?;
        let typed = &note.node.status.value;
        let audit = self.audit(file);
        let before_last_move = audit.as_ref().and_then(|audit| audit.last).map(|(_, before)| before);
        Some(Conditions {
            kind,
            status: kind.status(typed).ok_or_else(|| typed.clone()),
            policy: self.policy(file),
            unmet: self.node_of(file).map(|node| self.unmet_of(node)).unwrap_or_default(),
            plan_passed: self.plan_passed(),
            workflow_end: self.workflow_end().filter(|_| kind != Kind::Workflow),
            contradiction: audit.and_then(|audit| self.contradiction(file, &audit)),
            hold: hold(self, file),
            unpassed_checks: file.unpassed_checks(None),
            has_change: self.has_change(file),
            has_foreign_change: self.later_code(file).is_some()
                || self.changes_to_decide(file).any(|change| !change.is_by_agent()),
            waits_to_be_closed: self.waits_to_be_closed(file),
            sections: file.required_sections(),
            previous_role: note.metadata.previous_role.or(before_last_move),
            claim: now.and_then(|now| claim_on(self, file, now)),
            taken_elsewhere: taken_elsewhere(self, file),
            contention: now.and_then(|now| resource_contention(self, file, now)),
            stale: false,
        })
    }

    /// The conditions for a move at `now`.
    pub fn conditions_of(&self, file: &NoteFile, now: Timestamp) -> Result<Conditions, Refusal> {
        self.conditions(file, Some(now))
            .ok_or_else(|| Refusal::new(Reason::Ungoverned, "This note has no lifecycle."))
    }

    /// The conditions by which a status is judged after the fact. A fault elsewhere keeps a gate shut for
    /// a move, but has its own diagnostic, and so is not held against this note.
    pub fn lenient_conditions(&self, file: &NoteFile) -> Option<Conditions> {
        let mut conditions = self.conditions(file, None)?;
        conditions.unmet.retain(|unmet| !unmet.by_fault);
        conditions.sections.unknown = false;
        if !self.knows_policy(file) {
            conditions.policy = Policy::LENIENT;
        }
        Some(conditions)
    }
}
