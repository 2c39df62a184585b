//! Which notes need someone's attention.

use jiff::Timestamp;
use rustc_hash::FxHashSet;

use crate::engine::cycles::{Link, cycles};
use crate::engine::free_work::is_free_work;
use crate::engine::worktrees::is_copy;
use crate::engine::{Group, Node};
use crate::index::NoteFile;
use crate::model::{Actor, Gate, Kind, Status};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tray {
    /// It waits for a decision.
    Waiting,
    /// An agent could take it now.
    Ready,
    /// Nothing happens until a person looks at it.
    Stuck,
    /// Someone is working on it.
    InProgress,
}

impl<'a> Group<'a> {
    /// The gate at which the note waits for a decision.
    pub fn waiting_at(&self, file: &NoteFile) -> Option<Gate> {
        let is_shown = |_: &Gate| self.gate_of_status(file).is_some() || self.shows_change(file);
        let is_asked = || file.note.open_question().is_some() && self.workflow_end().is_none();
        self.gate_to_decide(file)
            .filter(is_shown)
            .or_else(|| is_asked().then_some(Gate::Question))
            .or_else(|| self.waits_to_be_closed(file).then_some(Gate::Close))
    }

    /// Also true for a workflow on which its tasks' changes are to be decided.
    pub fn awaits_decision(&self, file: &NoteFile) -> bool {
        self.waiting_at(file).is_some() || self.changes_to_decide(file).any(|change| change.waits)
    }

    /// No status is a gate in a workflow that is over.
    pub fn gate_of_status(&self, file: &NoteFile) -> Option<Gate> {
        let kind = file.note.kind?;
        let state = kind.gate_state(file.note.status()?)?;
        self.required_gates(file).state_at(kind, state.status)?;
        self.workflow_end().is_none().then_some(state.gate)
    }

    pub fn waiting(&self) -> impl Iterator<Item = &'a NoteFile> {
        self.members.iter().copied().filter(|file| self.waiting_at(file).is_some())
    }

    pub fn finished_count(&self) -> usize {
        let is_finished = |node: &&Node| {
            node.status().is_some_and(Status::is_finished)
                && node.file.is_none_or(|file| self.vouches_for(file))
        };
        self.nodes.iter().filter(is_finished).count()
    }

    pub fn open_tasks(&self) -> Vec<&Node<'a>> {
        self.planned().filter(|node| node.status().is_some_and(|status| !status.is_finished())).collect()
    }

    /// The workflow comes first, and then what is most urgent.
    pub fn inbox(&self, now: Timestamp) -> Vec<(Tray, &'a NoteFile)> {
        if is_copy(self) {
            return Vec::new();
        }
        if self.workflow_end().is_some() {
            let rolled_back =
                self.members.iter().filter(|file| file.rollback.is_some()).map(|file| (Tray::Stuck, *file));
            return self
                .waiting()
                .filter(|file| file.rollback.is_none())
                .map(|file| (Tray::Waiting, file))
                .chain(rolled_back)
                .collect();
        }
        let looped: FxHashSet<_> =
            cycles(self, Link::Dependency).into_iter().flatten().map(|at| self.nodes[at].id()).collect();
        let mut inbox = Vec::new();
        for file in self.members.iter().copied() {
            if file.rollback.is_some() {
                inbox.push((Tray::Stuck, file));
            } else if self.waiting_at(file).is_some() {
                inbox.push((Tray::Waiting, file));
            } else if self.is_stuck(file, &looped) {
                inbox.push((Tray::Stuck, file));
            } else if is_free_work(self, file, now) && !lacks_notes_to_start(file) {
                inbox.push((Tray::Ready, file));
            } else if file.is_in_progress(now) {
                inbox.push((Tray::InProgress, file));
            }
        }
        inbox.sort_by_cached_key(|(_, file)| (!file.note.is(Kind::Workflow), file.offer_order(&Actor::User)));
        inbox
    }

    fn is_stuck(&self, file: &NoteFile, looped: &FxHashSet<&str>) -> bool {
        if file.note.is_dropped() || file.note.kind.is_some_and(|kind| kind.first().is_none()) {
            return false;
        }
        match file.note.status() {
            None => true,
            Some(Status::Failed) if file.note.is(Kind::Run) => false,
            Some(Status::Blocked | Status::Failed | Status::Stale) => true,
            Some(status) if status.is_finished() => !self.vouches_for(file),
            Some(_) if self.contradicts(file) => true,
            Some(_) => {
                looped.contains(file.id())
                    || file.note.node.dependency_ids().any(|id| self.node(id).is_none_or(Node::is_dropped))
            }
        }
    }
}

/// It is still offered to agents, who can fill them.
fn lacks_notes_to_start(file: &NoteFile) -> bool {
    file.note.status() == Some(Status::Queue) && !file.notes_needed().is_empty()
}
