//! Whether a dependency is met.

use rustc_hash::FxHashSet;

use crate::engine::approval::hold::has_unknown_approval;
use crate::engine::{Conditions, Group, Node, Unmet};
use crate::model::schema::THRESHOLDS;
use crate::model::wording::excerpt;
use crate::model::{Code, Gate, Kind, Refusal, RefusalDetails, Status};
use crate::note::Entry;

impl Node<'_> {
    /// The role from which a dependency counts as met, if that is before its end.
    pub(super) fn threshold_for(&self, id: &str) -> Option<Status> {
        let threshold = self.file?.note.metadata.unblock_at.iter().rfind(|own| own.id.as_str() == id)?;
        Some(threshold.role).filter(|role| !role.is_finished())
    }

    /// Whether it may go on while the dependency `id` is at `status`. A blocked one has reached no role.
    pub(super) fn is_met_by(&self, id: &str, status: Status) -> bool {
        let has_reached = |role| THRESHOLDS.iter().skip_while(|own| **own != role).any(|own| *own == status);
        status.is_finished() || self.threshold_for(id).is_some_and(has_reached)
    }
}

impl<'a> Group<'a> {
    /// Why a dependency holds others back, or `None` when it is finished.
    pub fn unmet(&self, id: &str) -> Option<Unmet> {
        let by_fault = |why: &str| Some(Unmet { id: id.to_owned(), status: why.to_owned(), by_fault: true });
        let Some(node) = self.node(id) else { return by_fault("unknown") };
        if node.ambiguous {
            return by_fault("its id is used twice");
        }
        let Some(status) = node.status() else { return by_fault("unreadable") };
        if !status.is_finished() {
            return Some(Unmet {
                id: id.to_owned(),
                status: if node.is_dropped() { "dropped" } else { status.name() }.to_owned(),
                by_fault: false,
            });
        }
        if self.is_contradicted(node) {
            let is_unsigned = node.file.is_some_and(|file| !self.unsigned(file).is_empty());
            return by_fault(&format!(
                "{status}, but {}",
                if is_unsigned { "not signed" } else { "not by its log" }
            ));
        }
        if node.file.is_some_and(|file| has_unknown_approval(self, file)) {
            return by_fault("its approval cannot be read");
        }
        if self.is_of_items() {
            return None;
        }
        if node.file.is_none() && self.broken_note_for(id).is_some() {
            return by_fault("unreadable");
        }
        let needs_signed_review = |workflow| {
            self.approvers(workflow).is_some() && self.required_gates(workflow).contains(Gate::Review)
        };
        if node.file.is_none() && self.workflow().is_some_and(needs_signed_review) {
            return by_fault("no note shows its review");
        }
        let Some(entry) = node.mirror else { return by_fault("not in the mirror") };
        if node.file.is_none() && self.moved_task(entry).is_some() {
            return by_fault("not where the mirror says");
        }
        let mirrored = entry.status.as_str();
        if Kind::Task.status(mirrored).is_some_and(Status::is_finished) {
            return None;
        }
        by_fault(&format!("{} in the mirror", excerpt(mirrored)))
    }

    /// The ids that a note waits for, by its own word or by the mirror's.
    pub fn dependencies(&self, node: &Node<'a>) -> Vec<&'a str> {
        let mirrored = node.mirror.into_iter().flat_map(Entry::dependency_ids);
        let mut seen = FxHashSet::default();
        node.entry.dependency_ids().chain(mirrored).filter(|id| seen.insert(*id)).collect()
    }

    pub(super) fn unmet_of(&self, node: &Node<'a>) -> Vec<Unmet> {
        self.dependencies(node).into_iter().filter_map(|id| self.unmet_for(node, id)).collect()
    }

    /// Why a dependency holds this very note back. Its `unblockAt` may ask for less than the end.
    pub fn unmet_for(&self, node: &Node, id: &str) -> Option<Unmet> {
        let unmet = self.unmet(id)?;
        let is_far_enough = |dependency: &Node| {
            dependency.status().is_some_and(|status| node.is_met_by(id, status))
                && !self.is_contradicted(dependency)
        };
        (unmet.by_fault || !self.node(id).is_some_and(is_far_enough)).then_some(unmet)
    }
}

impl Conditions {
    pub fn require_dependencies(&self) -> Result<(), Refusal> {
        const SHOWN: usize = 5;
        if self.unmet.is_empty() {
            return Ok(());
        }
        let named: Vec<_> =
            self.unmet.iter().take(SHOWN).map(|unmet| format!("`{}` ({})", unmet.id, unmet.status)).collect();
        let rest = if self.unmet.len() > SHOWN { " and more" } else { "" };
        let message = format!("It waits for {}{rest}, which must be finished first.", named.join(", "));
        let ids: Vec<_> = self.unmet.iter().map(|unmet| unmet.id.clone()).collect();
        Err(Refusal::new(Code::DependenciesUnmet, message).with_details(RefusalDetails::Unmet { unmet: ids }))
    }
}
