//! What an agent may claim, and what is offered to it. Both follow from the moves that they stand for.

use jiff::Timestamp;
use rustc_hash::FxHashMap;

use crate::engine::claims::is_open_to_claims;
use crate::engine::order::waits_for_children;
use crate::engine::rework::awaits_rework;
use crate::engine::{Conditions, Group, Node};
use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::model::{Actor, Kind, Move, Reason, Refusal, Status, Trigger};
use crate::note::Note;

impl Conditions {
    /// The moves that bring a note to where `actor` can hold it. Each is judged when it is made.
    pub fn way_to_claim(&self, note: &Note, actor: &Actor) -> Result<Vec<Move>, Refusal> {
        self.require_claimable()?;
        if let Some(claim) = &self.claim {
            claim.admit(actor, Reason::ClaimContention)?;
        }
        self.require_not_taken(actor)?;
        self.require_open_workflow(actor)?;
        let way = match self.status() {
            Some(status) if self.kind.keeps_claim(status) => Vec::new(),
            Some(Status::Todo) => vec![Move::to(Status::Ready), Move::to(Status::Claimed)],
            Some(Status::Ready) => vec![Move::to(Status::Claimed)],
            Some(Status::Blocked) if awaits_rework(note) => vec![Move::to(Status::Claimed)],
            _ => {
                let status = excerpt(note.node.status.as_str());
                let message =
                    format!("`{}` cannot be claimed while it is `{status}`. Take other work.", note.id());
                return Err(Refusal::new(Reason::InvalidTransition, message));
            }
        };
        self.require_trust(actor)?;
        self.require_approved_content(Status::Claimed, actor)?;
        Ok(way)
    }

    /// As `way_to_claim`, but work that was stopped is taken up again too.
    pub fn way_to_start(&self, note: &Note, actor: &Actor) -> Result<Vec<Move>, Refusal> {
        let way_back = match (self.kind, self.status()) {
            (Kind::Task, Some(Status::Blocked)) => Move::to(Status::Claimed),
            (Kind::Task, Some(Status::Failed)) => Move::to(Status::Ready),
            (Kind::Item, Some(Status::Blocked)) => Move::by(Trigger::Resume),
            _ => return self.way_to_claim(note, actor),
        };
        let resumed = Conditions { status: Ok(self.decide(&way_back, actor)?.to), ..self.clone() };
        Ok([vec![way_back], resumed.way_to_claim(note, actor)?].concat())
    }

    /// Whether there is a claim for `actor` to release.
    pub fn can_release(&self, actor: &Actor) -> Result<bool, Refusal> {
        self.require_claimable()?;
        let Some(claim) = &self.claim else { return Ok(false) };
        claim.admit(actor, Reason::NotClaimHolder).map(|()| true)
    }

    fn require_claimable(&self) -> Result<(), Refusal> {
        if matches!(self.kind, Kind::Task | Kind::Item) {
            return Ok(());
        }
        Err(Refusal::new(Reason::Ungoverned, "Only a task or an item can be claimed."))
    }

    /// Whether any agent could claim the note and start work on it, having filled the required notes first.
    fn require_startable(mut self, note: &Note) -> Result<(), Refusal> {
        let anyone = &Actor::agent("");
        self.sections.missing.clear();
        for step in self.way_to_claim(note, anyone)? {
            self.status = Ok(self.decide(&step, anyone)?.to);
        }
        // Work that someone else began must meet all that a new start would.
        let (from, start) = match (self.kind, self.status()) {
            (Kind::Task, _) => (Status::Claimed, Move::to(Status::Running)),
            (_, Some(Status::Review)) => (Status::Review, Move::by(Trigger::Start)),
            _ => (Status::Queue, Move::by(Trigger::Start)),
        };
        self.status = Ok(from);
        self.decide(&start, anyone).map(drop)
    }
}

/// Whether it is offered to agents now.
pub fn is_free_work(group: &Group, file: &NoteFile, now: Timestamp) -> bool {
    let is_startable = |conditions: Conditions| conditions.require_startable(&file.note).is_ok();
    is_open_to_claims(&file.note)
        && file.note.open_question().is_none()
        && group.offers_work()
        && group.require_writable(file).is_ok()
        && group.conditions(file, Some(now)).is_some_and(is_startable)
        && !waits_for_children(group, file)
}

/// In the order of the plan.
pub fn free_work<'a>(group: &Group<'a>, now: Timestamp) -> Vec<&'a NoteFile> {
    group.nodes.iter().filter_map(|node| node.file).filter(|file| is_free_work(group, file, now)).collect()
}

/// The notes that waited for one of those that `moved`, each from this status, and can now be started.
pub fn unblocked_by<'a>(group: &Group<'a>, moved: &FxHashMap<&str, Status>, now: Timestamp) -> Vec<&'a str> {
    let is_unblocked = |node: &&Node<'a>| {
        node.entry.dependency_ids().any(|id| moved.get(id).is_some_and(|from| !node.is_met_by(id, *from)))
            && node.file.is_some_and(|file| is_free_work(group, file, now))
    };
    group.planned().filter(is_unblocked).map(Node::id).collect()
}
