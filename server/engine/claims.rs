//! Claims: who holds a task or item, and until when.

use jiff::{SignedDuration, Timestamp};

use super::rework::awaits_rework;
use crate::index::NoteFile;
use crate::model::time::parse_time;
use crate::model::wording::excerpt;
use crate::model::{Actor, Connection, EventKind, Kind, Reason, Refusal, RefusalDetails, Status};
use crate::note::Note;

pub const DEFAULT_SECONDS: i64 = 900;
const DEFAULT_LENGTH: SignedDuration = SignedDuration::from_secs(DEFAULT_SECONDS);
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

    /// Also while its claim has run out, as long as nobody else has taken it.
    pub fn is_owned_by(&self, actor: &Actor) -> bool {
        self.note.metadata.claim_expires.is_some()
            && self.note.metadata.owner.as_deref() == Some(&actor.owner_name())
    }

    pub fn is_in_progress(&self, now: Timestamp) -> bool {
        let has_started =
            self.note.is_work() && matches!(self.note.status(), Some(Status::Running | Status::Work));
        has_started || self.claim(now).is_some()
    }

    /// The server that keeps its claim alive.
    pub fn claim_server(&self) -> Option<Connection> {
        self.note.metadata.claim_expires.and(Connection::parse(self.note.metadata.claim_server.as_deref()?))
    }

    /// When the claim ends after a write by its holder: as long from now as it was taken for.
    pub fn renewed_until(&self, now: Timestamp) -> Option<Timestamp> {
        let metadata = &self.note.metadata;
        let taken = self.note.log.iter().rfind(|event| event.is(EventKind::ClaimTaken));
        let taken = taken.filter(|event| event.details.rare().owner.as_deref() == metadata.owner.as_deref());
        let length = taken.and_then(|event| {
            Some(parse_time(event.details.rare().until.as_deref()?)?.duration_since(event.at?))
        });
        let length = length.unwrap_or(DEFAULT_LENGTH).min(SignedDuration::from_secs(*SECONDS.end()));
        Some(now.checked_add(length).ok()?.max(metadata.claim_expires?))
    }

    /// The new end of a claim that a server keeps alive, if it needs one. It is renewed seldom, as each time is a write.
    pub fn claim_end_with_server(&self, is_running: bool, now: Timestamp) -> Option<Timestamp> {
        let left = self.note.metadata.claim_expires?.duration_since(now);
        if is_running {
            return (left < DEFAULT_LENGTH / 2).then(|| now + DEFAULT_LENGTH);
        }
        left.is_positive().then_some(now)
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
