//! Claims: who holds a task or item, who may take it, and what is free.

use jiff::Timestamp;

use super::rework::awaits_rework;
use crate::engine::{Conditions, Group};
use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::model::{Actor, EventKind, Kind, Move, Reason, Refusal, RefusalDetails, Status, Trigger};
use crate::note::Note;

pub const DEFAULT_SECONDS: i64 = 900;
pub const SECONDS: std::ops::RangeInclusive<i64> = 1..=86_400;

/// A claim that has not expired.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claim {
    pub id: String,
    pub owner: String,
    pub left_ms: u64,
    /// The other worktree in which it was taken.
    pub worktree: Option<String>,
}

impl Claim {
    pub(super) fn of(note: &Note, now: Timestamp) -> Option<Claim> {
        let left = note.metadata.claim_expires?.duration_since(now);
        if !left.is_positive() || !note.kind?.keeps_claim(note.status()?) {
            return None;
        }
        let owner = note.metadata.owner.as_ref()?.to_string();
        Some(Claim {
            id: note.id().to_owned(),
            owner,
            left_ms: (left.as_millis() as u64).max(1),
            worktree: None,
        })
    }

    /// Even its owner is held back in another worktree, where a move would fork the log.
    pub fn holds_back(&self, actor: &Actor) -> bool {
        !actor.is_user() && (actor.owner_name() != self.owner || self.worktree.is_some())
    }

    /// `reason` is `ClaimContention` for one who claims, and `NotClaimHolder` for one who moves.
    pub fn admit(&self, actor: &Actor, reason: Reason) -> Result<(), Refusal> {
        if !self.holds_back(actor) {
            return Ok(());
        }
        let (id, owner, seconds) = (&self.id, excerpt(&self.owner), self.left_ms.div_ceil(1000));
        let place =
            self.worktree.as_ref().map(|name| format!(" in the worktree `{name}`")).unwrap_or_default();
        let message = format!(
            "`{id}` is claimed by {owner}{place} for another {seconds} s. Take other work, or wait for the claim to end."
        );
        let refusal =
            Refusal::new(reason, message).with_details(RefusalDetails::Owner { owner: self.owner.clone() });
        Err(Refusal {
            retry_after_ms: (reason == Reason::ClaimContention).then_some(self.left_ms),
            contended_item_id: Some(id.clone()),
            ..refusal
        })
    }
}

impl Kind {
    /// Whether a claim lasts while the note is at `status`.
    pub fn keeps_claim(self, status: Status) -> bool {
        match self {
            Kind::Task => matches!(status, Status::Claimed | Status::Running),
            Kind::Item => !matches!(status, Status::Blocked | Status::Terminal),
            _ => false,
        }
    }
}

impl NoteFile {
    pub fn claim(&self, now: Timestamp) -> Option<Claim> {
        Claim::of(&self.note, now)
    }

    pub fn is_held_by(&self, actor: &Actor, now: Timestamp) -> bool {
        self.claim(now).is_some_and(|claim| claim.owner == actor.owner_name())
    }

    pub fn has_expired_claim(&self, now: Timestamp) -> bool {
        let keeps_claim =
            self.note.kind.zip(self.note.status()).is_some_and(|(kind, status)| kind.keeps_claim(status));
        keeps_claim && self.note.metadata.claim_expires.is_some_and(|end| end <= now)
    }
}

/// Whether its status lets an agent take it up, once no claim holds.
pub(super) fn is_open_to_claims(note: &Note) -> bool {
    match (note.kind, note.status()) {
        (Some(Kind::Task), Some(Status::Todo | Status::Ready)) | (Some(Kind::Item), Some(Status::Queue)) => {
            true
        }
        _ if awaits_rework(note) => true,
        (Some(kind), Some(status)) => kind.keeps_claim(status) && was_claimed(note),
        _ => false,
    }
}

/// Whether work under way was once claimed. Without a claim that holds, it has been given up.
fn was_claimed(note: &Note) -> bool {
    let last = note.log.iter().rfind(|event| event.is_state_event || event.is(EventKind::ClaimReleased));
    note.metadata.claim_expires.is_some() || last.is_some_and(|event| !event.is_state_event)
}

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

impl<'a> Group<'a> {
    /// Whether it is offered to agents now.
    pub fn is_free_work(&self, file: &NoteFile, now: Timestamp) -> bool {
        let is_startable = |conditions: Conditions| conditions.require_startable(&file.note).is_ok();
        is_open_to_claims(&file.note)
            && self.offers_work()
            && self.require_writable(file).is_ok()
            && self.conditions(file, Some(now)).is_some_and(is_startable)
            && !self.waits_for_children(file)
    }

    /// In the order of the plan.
    pub fn free_work(&self, now: Timestamp) -> Vec<&'a NoteFile> {
        self.nodes.iter().filter_map(|node| node.file).filter(|file| self.is_free_work(file, now)).collect()
    }
}
