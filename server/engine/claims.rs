//! Claims: who holds a task or item, and until when.

use jiff::Timestamp;

use super::rework::awaits_rework;
use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::model::{Actor, EventKind, Kind, Reason, Refusal, RefusalDetails, Status};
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
